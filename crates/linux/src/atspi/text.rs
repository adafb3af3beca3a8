//! Reading and editing an object's text.

use std::ops::Range;

use atspi_common::Role as AtspiRole;
use platform::{Permit, Result, Text};

use super::actions::{perform, record};
use super::control::Control;
use super::object::{Object, Reference};
use super::reader::Reader;

/// Stands in a parent's text for each child that is not plain text.
pub const EMBEDDED: char = '\u{fffc}';
/// Firefox adds one after each character that UTF-16 needs two units for.
const PADDING: char = '\u{feff}';
const DEEPEST_MARKUP: usize = 8;

/// A label's words, without the marks that stand for other objects.
pub fn plain(text: &str) -> String {
    text.replace([EMBEDDED, PADDING], "").trim().to_owned()
}

impl Reader<'_> {
    /// How far a character moves this toolkit's offsets.
    fn width(&self, character: char) -> usize {
        if self.toolkit.text.counts_utf16 { character.len_utf16() } else { 1 }
    }

    pub fn without_padding(&self, mut text: String) -> String {
        if self.toolkit.text.pads_wide_characters {
            let mut last = ' ';
            text.retain(|this| {
                std::mem::replace(&mut last, this).len_utf16() == 1 || this != PADDING
            });
        }
        text
    }

    pub fn whole_text(&self, object: &Object) -> Result<String> {
        // GTK 4 takes no -1 for the end.
        let count = self.client.property::<i32>(object, "Text.CharacterCount").or_default()?;
        Ok(self
            .without_padding(self.client.call(object, "Text.GetText", &(0, count)).or_default()?))
    }

    /// The text of an editable part of a page, with that of its children in place.
    pub fn with_children(&self, object: &Object, text: &str, depth: usize) -> Result<String> {
        let (mut whole, mut index, mut after_block) = (String::new(), 0, false);
        for character in text.chars() {
            if character != EMBEDDED {
                whole.extend(std::mem::take(&mut after_block).then_some('\n'));
                whole.push(character);
                continue;
            }
            let link =
                self.client.call::<Reference>(object, "Hypertext.GetLink", &index).object()?;
            index += 1;
            let Some(link) = link.filter(|_| depth < DEEPEST_MARKUP) else { continue };
            let child = self.client.call::<Reference>(&link, "Hyperlink.GetObject", &0).object()?;
            let Some(child) = child else { continue };
            let Some(facts) = self.facts_of(&child)?.filter(|it| it.offers("Text")) else {
                continue;
            };
            let inner = self.with_children(&child, &self.whole_text(&child)?, depth + 1)?;
            let is_block =
                !matches!(facts.kind, AtspiRole::Link | AtspiRole::Static | AtspiRole::Text);
            if after_block || (is_block && !whole.is_empty() && !whole.ends_with('\n')) {
                whole.push('\n');
            }
            // An empty line is a block that holds one line break.
            whole += inner.strip_suffix('\n').filter(|_| is_block).unwrap_or(&inner);
            after_block = is_block;
        }
        Ok(whole)
    }

    /// The selection, or else the caret, in the toolkit's offsets.
    fn offsets(&self, object: &Object) -> Result<Option<Range<i32>>> {
        let caret = self.client.property::<i32>(object, "Text.CaretOffset");
        let count = self.client.call::<i32>(object, "Text.GetNSelections", &());
        if count.or_default()? > 0
            && let Some((start @ 0.., end @ 0..)) =
                self.client.call::<(i32, i32)>(object, "Text.GetSelection", &0).get()?
            && start != end
        {
            return Ok(Some(start.min(end)..start.max(end)));
        }
        Ok(caret.get()?.filter(|caret| *caret >= 0).map(|caret| caret..caret))
    }

    /// The selection, or else the caret, in characters of `text`.
    pub fn selection(&self, object: &Object, text: &str) -> Result<Option<Range<usize>>> {
        let characters = |offset: i32| {
            let mut left = offset as usize;
            let fits =
                |it: &char| left.checked_sub(self.width(*it)).map(|rest| left = rest).is_some();
            text.chars().take_while(fits).count()
        };
        Ok(self.offsets(object)?.map(|range| characters(range.start)..characters(range.end)))
    }

    pub fn text_of(&self, control: &Control) -> Result<Option<Text>> {
        let object = &control.handle.object;
        if !control.facts.offers("Text") {
            return Ok(None);
        }
        if self.describe(&[control], 1)?.iter().any(|node| node.secure) {
            let count = self.client.property::<i32>(object, "Text.CharacterCount").or_default()?;
            return Ok(Some(Text {
                characters: "•".repeat(count.clamp(0, 1 << 16) as usize),
                selection: None,
            }));
        }
        let characters = self.whole_text(object)?;
        let mut selection = self.selection(object, &characters)?;
        // The caret is right, and shows whether the selection was miscounted.
        if let Some(range) = selection
            .as_mut()
            .filter(|it| self.toolkit.text.miscounts_selection && it.start < it.end)
        {
            let caret =
                self.client.property::<i32>(object, "Text.CaretOffset").or_default()? as usize;
            let units = |count| characters.chars().take(count).map(char::len_utf16).sum();
            if caret != range.end && caret == units(range.end) {
                *range = units(range.start)..caret;
            }
        }
        Ok(Some(Text { selection, characters }))
    }

    /// Selects a range of characters, or places the caret if it is empty.
    pub fn select(&self, object: &Object, range: &Range<usize>, permit: &Permit) -> Result<()> {
        let text = self.whole_text(object)?;
        let offset =
            |count| text.chars().take(count).map(|it| self.width(it)).sum::<usize>() as i32;
        let (start, end) = (offset(range.start), offset(range.end));
        let count = || self.client.call::<i32>(object, "Text.GetNSelections", &()).or_default();
        let selections = count()?;
        record(permit, || {
            let asked = match selections {
                _ if start == end => self.client.call(object, "Text.SetCaretOffset", &start),
                0 => self.client.call(object, "Text.AddSelection", &(start, end)),
                _ => self.client.call(object, "Text.SetSelection", &(0, start, end)),
            };
            // Where this call may get no answer, the answer to the next one stands in.
            let next = self
                .toolkit
                .text
                .selects_without_answer
                .then(count)
                .filter(|_| !asked.is_answered());
            Ok(next.map_or_else(|| asked.outcome(), |next| next.map(|_| Ok(true))))
        })
    }

    /// Inserts text in place of the selection, and puts the caret after it.
    pub fn insert_text(&self, object: &Object, text: &str, permit: &Permit) -> Result<()> {
        let range = self.offsets(object)?;
        let range = range.ok_or(platform::Code::Unsupported)?;
        let advance: usize = text.chars().map(|character| self.width(character)).sum();
        let length = if self.toolkit.text.insert_length_is_offsets { advance } else { text.len() };
        if !range.is_empty() {
            let ends = (range.start, range.end);
            perform(permit, || self.client.call(object, "EditableText.DeleteText", &ends))?;
        }
        let arguments = (range.start, text, length as i32);
        perform(permit, || self.client.call(object, "EditableText.InsertText", &arguments))?;
        self.put_caret(object, range.start.saturating_add(advance as i32), permit)
    }

    pub fn replace_text(&self, object: &Object, text: &str, permit: &Permit) -> Result<()> {
        perform(permit, || self.client.call(object, "EditableText.SetTextContents", &text))?;
        self.put_caret(object, i32::MAX, permit)
    }

    /// Puts the caret at `offset`, or at the end if the field has taken less than it was given.
    fn put_caret(&self, object: &Object, offset: i32, permit: &Permit) -> Result<()> {
        let put = || {
            let end = self.client.property::<i32>(object, "Text.CharacterCount").or_default()?;
            self.client.call::<bool>(object, "Text.SetCaretOffset", &offset.min(end)).get()
        };
        permit.receipt(put().map(drop));
        Ok(())
    }
}
