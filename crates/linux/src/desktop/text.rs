//! Text: edited through accessibility where the app allows it, and typed elsewhere.

use platform::timing::LINUX_FIELD_FOCUS_LIMIT;
use platform::{
    Accessibility, Chord, Code, Error, Input, Key, Mode, Modifier, NamedKey, Node, NodeId, Permit,
    Result, Role,
};

use super::FOCUS_POLL;
use super::controls::named;
use super::gestures::{ANSWERED, SendResult, Sending};
use crate::atspi::{Object, Reader};
use crate::toolkit::DirectEdits;

impl Sending<'_> {
    pub fn insert(self, text: &str, field: Option<&Node>) -> SendResult {
        if let Some(field) = field {
            if self.edits_directly(field)?
                && self.try_edit(field, |app, it, permit| app.insert_text(it, text, permit))?
            {
                return Ok(ANSWERED);
            }
            if self.lacks_keys_for(text)? {
                let text = format!("{text} ");
                return self
                    .edit_and_erase(field, |app, it, permit| app.insert_text(it, &text, permit));
            }
        }
        let soft_breaks =
            field.is_some_and(|field| field.role == Role::TextArea) && self.toolkit()?.is_browser;
        self.type_text(&[], text, soft_breaks)
    }

    pub fn replace(self, text: &str, field: &Node) -> SendResult {
        if self.edits_directly(field)?
            && self.try_edit(field, |app, it, permit| app.replace_text(it, text, permit))?
        {
            return Ok(ANSWERED);
        }
        self.retype(text, field)
    }

    /// Edits a field through accessibility. False, with nothing sent, if the app takes no such
    /// edit.
    fn try_edit(
        self,
        field: &Node,
        edit: impl FnOnce(&Reader, &Object, &Permit) -> Result<()>,
    ) -> Result<bool> {
        let operate = || self.desktop.atspi.operate(self.window, &field.id, self.permit, edit);
        Ok(self.permit.if_supported(operate)?.is_some())
    }

    /// Whether to try an edit through accessibility before keys.
    pub fn edits_directly(self, field: &Node) -> Result<bool> {
        let is_noticed = match self.toolkit()?.input.direct_edits {
            DirectEdits::Never => false,
            DirectEdits::MultiLineFields => field.role == Role::TextArea,
            DirectEdits::AllFields => true,
        };
        Ok(self.mode == Mode::Background && is_noticed)
    }

    fn retype(self, text: &str, field: &Node) -> SendResult {
        platform::ensure_typeable(text, field)?;
        self.ensure_keys_reach()?;
        self.with_focus_on(field, || self.type_over(text, field))
    }

    fn type_over(self, text: &str, field: &Node) -> SendResult {
        let Self { desktop, window, mode, .. } = self;
        let select_all = Chord { key: Key::Character('a'), modifiers: vec![Modifier::Control] };
        let erase = Chord { key: Key::Named(NamedKey::Backspace), modifiers: Vec::new() };
        let chords = [select_all, erase];
        let first = &chords[..if text.is_empty() { 2 } else { 1 }];
        let soft_breaks = self.toolkit()?.is_browser;
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        if self.lacks_keys_for(text)? {
            let text = format!("{text} ");
            return self
                .edit_and_erase(field, |app, it, permit| app.replace_text(it, &text, permit));
        }
        // Only the last character need be a key. More would raise the field's list of completions.
        if self.toolkit()?.input.typing_raises_completions && mode == Mode::Background && last > 0 {
            let (head, text) = text.split_at(last);
            desktop.atspi.operate(window, &field.id, self.permit, |app, it, permit| {
                app.replace_text(it, head, permit)
            })?;
            self.type_text(&[], text, soft_breaks)
        } else {
            self.type_text(first, text, soft_breaks)
        }
    }

    /// Whether the keyboard lacks a character of the text, so that it must go in through
    /// accessibility. Never for a browser, which must get keys even then.
    pub fn lacks_keys_for(self, text: &str) -> Result<bool> {
        let has_keys = || self.desktop.server.has_keys_for(self.window, text, self.permit);
        Ok(self.mode == Mode::Foreground && !self.toolkit()?.is_browser && !has_keys()?)
    }

    /// Runs an edit that leaves one space too many, and presses Backspace, so that the app notices
    /// a key.
    fn edit_and_erase(
        self,
        field: &Node,
        edit: impl FnOnce(&Reader, &Object, &Permit) -> Result<()>,
    ) -> SendResult {
        self.desktop.atspi.operate(self.window, &field.id, self.permit, edit)?;
        self.press(&named(NamedKey::Backspace))
    }

    /// Moves the window's focus to the control, and then runs `work`.
    pub fn with_focus_on(self, control: &Node, work: impl FnOnce() -> SendResult) -> SendResult {
        self.move_focus_to(control)?;
        work()
    }

    /// The control that keys would reach, whatever it takes to learn that.
    pub fn focus(self) -> Result<Option<NodeId>> {
        let Self { desktop, window, stop, .. } = self;
        self.permit.waiting(|session| desktop.reveal_focus(window, session, stop))?;
        desktop.focus(window, stop)
    }

    fn move_focus_to(self, field: &Node) -> Result<()> {
        let has_focus = || Ok::<_, Error>(self.focus()?.as_ref() == Some(&field.id));
        if has_focus()? {
            return Ok(());
        }
        // Without a synthetic focus, only the active window shows where its focus has gone.
        self.ensure_keys_reach()?;
        let may_ask = self.toolkit()?.focus.grabs_without_activating;
        if !(may_ask && self.try_edit(field, |app, it, permit| app.grab_focus(it, permit))?) {
            self.click_on(field)?;
        }
        let patience = self.stop.within(LINUX_FIELD_FOCUS_LIMIT);
        while !has_focus()? {
            let message = "The field did not take the focus, so nothing was typed.";
            patience.pause(FOCUS_POLL).map_err(|_| Error::new(Code::FocusChanged, message))?;
        }
        Ok(())
    }
}
