//! A field's text and focus: edited through Accessibility where the app notices that, and else typed.

use platform::timing::MACOS_FIELD_REACTION_LIMIT;
use platform::{Code, Error, NamedKey, Node, Result, Role};

use super::sending::{GestureSender, SendResult, receipt};
use super::typing::{KeyTarget, command, named};
use crate::ax::{AxElement, Control};
use crate::value::Value;

impl GestureSender<'_> {
    pub(super) fn insert(self, text: &str, field: Option<&Node>) -> SendResult {
        let Some(field) = field else { return self.type_text(&[], text, false, KeyTarget::Window) };
        let control = self.reader().and_then(|it| it.control(&field.id))?;
        self.refuse_file_name(&control)?;
        let element = &control.element;
        // A page gets no event for a write to an attribute.
        let edits_directly = !self.uses_devices
            && !control.inherited.in_web
            && element.is_settable("AXSelectedText")?;
        if edits_directly {
            crate::log_route("ax_selected_text");
            return self.write(element, "AXSelectedText", text).map(|()| receipt(false));
        }
        let soft_breaks = control.inherited.in_web && field.role == Role::TextArea;
        self.type_text(&[], text, soft_breaks, KeyTarget::Field(element))
    }

    pub(super) fn replace(self, text: &str, field: &Node) -> SendResult {
        let control = self.reader().and_then(|it| it.control(&field.id))?;
        self.refuse_file_name(&control)?;
        let element = &control.element;
        if self.uses_devices || control.inherited.in_web {
            platform::ensure_typeable(text, field)?;
            self.ready_for_keys(true)?;
            self.move_focus_to(element)?;
            return self.type_over(element, text, control.inherited.in_web);
        }
        let can_focus = element.is_settable("AXFocused")?
            && (control.attrs.is_focused || !self.key_window().shares_app_with_person()?);
        match (can_focus, control.inherited.in_row) {
            (true, in_row) => {
                self.move_focus_to(element)?;
                self.edit(element, text, field.secure, in_row)
            }
            (false, false) => self.overwrite(element, text, field.secure),
            // The row would show the text, and the app would not have it.
            (false, true) => {
                Err(Error::new(Code::ValueNotSettable, "The row's field is not being edited.")
                    .with_hint("Start the edit with the app's own command, such as Rename."))
            }
        }
    }

    /// Fails for a file's name in a list of files. It would show what is written to it, and the file
    /// would keep its name. The editor that Rename opens is another control.
    pub(super) fn refuse_file_name(self, field: &Control) -> Result<()> {
        let is_in_finders_row = field.inherited.in_row && self.reader()?.app.is_finder;
        if is_in_finders_row || field.element.optional_value("AXFilename")?.text().is_some() {
            return Err(Error::new(Code::ValueNotSettable, "Writing there would rename no file.")
                .with_hint(
                    "Select the file, choose Rename with desktop_menu, and insert the name.",
                ));
        }
        Ok(())
    }

    /// Replaces a field's text through its selection, so that the edit reaches the field's delegate
    /// as the person's would.
    fn edit(self, field: &AxElement, text: &str, is_secure: bool, in_row: bool) -> SendResult {
        let selects = ["AXSelectedText", "AXSelectedTextRange"].map(|it| field.is_settable(it));
        let edited = if selects == [Ok(true), Ok(true)] && !is_secure {
            crate::log_route("ax_selected_text");
            let all = full_range(&field.value("AXValue")?);
            let is_all = || field.value("AXSelectedTextRange").map(|it| it == all);
            self.write(field, "AXSelectedTextRange", all.clone())?;
            let was_selected = is_all() == Ok(true);
            self.write(field, "AXSelectedText", text)?;
            // The caret shows the edit also where the text is the same as before.
            receipt(was_selected && (is_all() == Ok(false) || text.is_empty()))
        } else {
            self.overwrite(field, text, is_secure)?
        };
        // A table takes the text only as the edit ends.
        if in_row {
            if !field.offers("AXConfirm")? {
                return Err(Code::DesktopActionUnverified.into());
            }
            self.perform(field, "AXConfirm", false)?;
        }
        Ok(edited)
    }

    /// Replaces a field's value. A password field is first seen to be empty, since as many dots as
    /// before would prove nothing.
    fn overwrite(self, field: &AxElement, text: &str, is_secure: bool) -> SendResult {
        crate::log_route("ax_value");
        if !is_secure {
            return self.write(field, "AXValue", text).map(|()| receipt(false));
        }
        self.write(field, "AXValue", "")?;
        let is_empty = || Ok(field.value("AXValue")?.text_or_empty().is_empty());
        let emptied = self.permit.wait_until(MACOS_FIELD_REACTION_LIMIT, is_empty) == Ok(true);
        self.write(field, "AXValue", text)?;
        Ok(receipt(emptied))
    }

    fn type_over(self, field: &AxElement, text: &str, in_web: bool) -> SendResult {
        let all = full_range(&field.value("AXValue")?);
        let (mut first, was_empty) = (Vec::new(), all == Value::Range(0..0));
        if self.uses_devices {
            first.push(command('a'));
        } else if !was_empty {
            self.write(field, "AXSelectedTextRange", all.clone())?;
            let is_selected = || Ok(field.value("AXSelectedTextRange")? == all);
            if !self.permit.wait_until(MACOS_FIELD_REACTION_LIMIT, is_selected)? {
                let message = "The field's text could not be selected, so nothing was typed.";
                return Err(Error::new(Code::TypingUnverified, message));
            }
        }
        first.extend(text.is_empty().then(|| named(NamedKey::Backspace)));
        self.type_text(&first, text, in_web, KeyTarget::Field(field))
    }

    pub(super) fn move_focus_to(self, control: &AxElement) -> Result<()> {
        let has_focus = || {
            let focused = self.reader()?.focused()?;
            Ok(focused.is_some_and(|it| it.is_within(control))
                || control.value("AXFocused")?.is_true())
        };
        if has_focus()? {
            return Ok(());
        }
        if !control.is_settable("AXFocused")? {
            return Err(Error::new(Code::Unsupported, "The control does not take the focus."));
        }
        // A window that is not key does not show where its focus is.
        if !self.key_window().is_key()? {
            self.make_key()?;
        }
        self.write(control, "AXFocused", true)?;
        if self.permit.wait_until(MACOS_FIELD_REACTION_LIMIT, has_focus)? {
            return Ok(());
        }
        Err(Error::new(Code::FocusChanged, "The control did not take the focus."))
    }
}

pub(super) fn full_range(text: &Value) -> Value {
    Value::Range(0..text.text().unwrap_or_default().encode_utf16().count())
}
