//! A control's text, selection, number and date. The system counts text in UTF-16 units.

use std::ops::Range;

use platform::{Code, Error, Result, Role, Scale, StopToken, Text};

use super::reader::{Control, Reader};
use super::{AxElement, describe, roles};
use crate::value::Value;

/// Converts a range of UTF-16 units of `text` to characters.
pub fn in_characters(text: &str, units: &Range<usize>) -> Range<usize> {
    let count = |limit: usize| {
        let mut end = 0;
        let fits = |character: &char| {
            end += character.len_utf16();
            end <= limit
        };
        text.chars().take_while(fits).count()
    };
    count(units.start)..count(units.end)
}

/// Converts a range of characters of `text` to UTF-16 units.
pub fn in_units(text: &str, characters: &Range<usize>) -> Range<usize> {
    let count = |limit| text.chars().take(limit).map(char::len_utf16).sum();
    count(characters.start)..count(characters.end)
}

impl Reader<'_> {
    /// The control's text and selection. None if its role holds no text.
    pub fn text(&self, control: &Control) -> Result<Option<Text>> {
        let attrs = &control.attrs;
        if let Some(page_text) = PageText::of(control)? {
            let selection = page_text.selection()?;
            return Ok(Some(Text { characters: page_text.text, selection }));
        }
        if !roles::holds_text(attrs.role) && attrs.role != Role::StaticText {
            return Ok(None);
        }
        let characters = attrs.value.text_or_empty();
        let selection = attrs.selection.as_ref().map(|units| in_characters(&characters, units));
        Ok(Some(Text { characters, selection }))
    }

    /// The element, attribute and value to write in order to select those characters.
    pub fn selecting(
        &self,
        control: &Control,
        characters: &Range<usize>,
    ) -> Result<(AxElement, &'static str, Value)> {
        if let Some(page_text) = PageText::of(control)? {
            let [from, to] =
                [characters.start, characters.end].map(|it| page_text.marker_at(it, self.stop));
            return Ok((page_text.page, "AXSelectedTextMarkerRange", Value::Span(from?, to?)));
        }
        let units = in_units(&control.attrs.value.text_or_empty(), characters);
        if !control.element.is_settable("AXSelectedTextRange")? {
            return Err(unselectable());
        }
        Ok((control.element.clone(), "AXSelectedTextRange", Value::Range(units)))
    }

    /// The number, range and step of a control such as a slider. None if its value is no number.
    pub fn scale(&self, control: &Control) -> Result<Option<Scale>> {
        let [least, most] = control.element.values(["AXMinValue", "AXMaxValue"])?;
        let value = &control.attrs.value;
        let Some(now) = value.number().or_else(|| value.text()?.trim().parse().ok()) else {
            return Ok(None);
        };
        let (least, most) = match least.number().zip(most.number()) {
            Some((least, most)) if least < most => (least, most),
            _ if control.attrs.role == Role::ScrollBar => (0.0, 1.0),
            _ => (0.0, 0.0),
        };
        // No attribute gives the step.
        let step = if most - least <= 1.0 { (most - least) / 20.0 } else { 1.0 };
        Ok(Some(Scale { now, least, most, step }))
    }

    /// The value that gives a date field that day, and keeps its time.
    pub fn date_value(&self, control: &Control, date: jiff::civil::Date) -> Result<Value> {
        let refusal = || {
            let error = Error::new(Code::ValueNotSettable, "The field's date cannot be set whole.");
            error.with_hint("Click each part, and insert its digits.")
        };
        if !control.element.is_settable("AXValue")? {
            return Err(refusal());
        }
        let Value::Date(seconds) = control.attrs.value else {
            return Ok(Value::Text(date.to_string()));
        };
        let moved =
            describe::local_time(seconds).and_then(|now| now.with().date(date).build().ok());
        Ok(Value::Date(moved.ok_or_else(refusal)?.timestamp().as_second() as f64))
    }
}

fn unselectable() -> Error {
    Error::new(Code::Unsupported, "The control's text cannot be selected.")
}

/// Static text or a link in a web page, whose selection belongs to the page. WebKit and Chromium
/// number their text markers differently, so a marker is known only by the text between it and this
/// text's ends.
struct PageText {
    page: AxElement,
    start: Vec<u8>,
    end: Vec<u8>,
    text: String,
}

impl PageText {
    /// The control as text of a page. None unless a page has markers for it.
    fn of(control: &Control) -> Result<Option<Self>> {
        let page = control.nearest(|it| it.role == Role::WebArea);
        let Some((page, _)) =
            page.filter(|_| matches!(control.attrs.role, Role::StaticText | Role::Link))
        else {
            return Ok(None);
        };
        let whole = Value::Element(control.element.clone());
        let Value::Span(start, end) = page.ask("AXTextMarkerRangeForUIElement", &whole)? else {
            return Ok(None);
        };
        let mut found =
            Self { page: page.clone(), start, end, text: control.attrs.value.text_or_empty() };
        if control.attrs.role == Role::Link {
            found.text = found.between(&found.start, &found.end)?;
        }
        Ok(Some(found))
    }

    /// The page's selection, in characters. None unless it lies within this text.
    fn selection(&self) -> Result<Option<Range<usize>>> {
        let Value::Span(from, to) = self.page.optional_value("AXSelectedTextMarkerRange")? else {
            return Ok(None);
        };
        let ends = self.offset_of(&from)?.zip(self.offset_of(&to)?);
        Ok(ends.map(|(from, to)| from.min(to)..from.max(to)))
    }

    /// How many characters of this text come before the marker. None if it lies outside the text.
    fn offset_of(&self, marker: &[u8]) -> Result<Option<usize>> {
        let before = self.between(&self.start, marker)?;
        let Some(rest) = self.text.strip_prefix(&before) else { return Ok(None) };
        Ok((self.between(marker, &self.end)? == rest).then(|| before.chars().count()))
    }

    /// The marker after that many characters, found by stepping forward from the start.
    fn marker_at(&self, offset: usize, stop: &StopToken) -> Result<Vec<u8>> {
        /// The most characters that one step passes. A step passes a whole cluster, such as a
        /// family of emoji.
        const LONGEST_CLUSTER: usize = 16;
        if offset >= self.text.chars().count() {
            return Ok(self.end.clone());
        }
        let (mut marker, mut passed) = (self.start.clone(), 0);
        while passed < offset {
            stop.check()?;
            for _ in 0..(offset - passed).div_ceil(LONGEST_CLUSTER) {
                match self.page.ask("AXNextTextMarkerForTextMarker", &Value::Marker(marker))? {
                    Value::Marker(next) => marker = next,
                    _ => return Err(unselectable()),
                }
            }
            let now = self.offset_of(&marker)?.filter(|now| (passed + 1..=offset).contains(now));
            passed = now.ok_or_else(unselectable)?;
        }
        Ok(marker)
    }

    fn between(&self, from: &[u8], to: &[u8]) -> Result<String> {
        let span = Value::Span(from.to_vec(), to.to_vec());
        Ok(self.page.ask("AXStringForTextMarkerRange", &span)?.text_or_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emoji_is_one_character_and_two_units() {
        let text = "a😀é😀z";
        assert_eq!(in_units(text, &(1..4)), 1..6);
        assert_eq!(in_characters(text, &(1..6)), 1..4);
        assert_eq!(in_characters(text, &(2..99)), 1..5);
        assert_eq!(in_units(text, &(5..99)), 7..7);
    }
}
