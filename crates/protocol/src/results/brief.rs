//! The shorter JSON that a model reads.
//!
//! A field's serde attribute names one of the functions here, so a type is brief in whatever result
//! holds it. `#[schemars(!…)]` beside it keeps the schema that of a program's JSON. Serde passes no
//! context to a field, so the reader is a thread's own variable while [`to_json`] runs.

use std::borrow::Cow;
use std::cell::Cell;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{
    ActionDetails, Availability, ClipboardOwnership, Completeness, MenuOwner, PageAccess, Receiver,
    Restoration, Visibility, WindowTarget,
};
use crate::{Evidence, Rendering};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Full,
    Brief,
    /// Brief, with the bounds of windows.
    Placed,
}

thread_local! {
    static FORM: Cell<Form> = const { Cell::new(Form::Full) };
}

/// A result, or a part of one, as that reader gets it.
pub fn to_json(result: &impl Serialize, rendering: Rendering) -> Value {
    let form = if rendering == Rendering::Outline { Form::Brief } else { Form::Full };
    in_form(form, || serde_json::json!(result))
}

fn in_form<T>(form: Form, write: impl FnOnce() -> T) -> T {
    struct Restore(Form);
    impl Drop for Restore {
        fn drop(&mut self) {
            FORM.set(self.0);
        }
    }
    let _restore = Restore(FORM.replace(form));
    write()
}

fn is_for_model() -> bool {
    FORM.get() != Form::Full
}

/// Skips a field that tells a model nothing.
pub(super) fn needless<T>(_: &T) -> bool {
    is_for_model()
}

/// As [`needless`], for a field that a program gets only if it has a value.
pub(super) fn needless_or_none<T>(field: &Option<T>) -> bool {
    field.is_none() || is_for_model()
}

/// Skips, for a model, a field that has its usual value.
pub(super) fn usual(field: &impl Usual) -> bool {
    is_for_model() && field.is_usual()
}

/// As [`usual`], for a field that a program gets only if it has a value.
pub(super) fn usual_or_none(field: &Option<impl Usual>) -> bool {
    field.as_ref().is_none_or(usual)
}

/// A type with a value that goes without saying.
pub(super) trait Usual {
    fn is_usual(&self) -> bool;
}

macro_rules! usual_values {
    ($($type:ty: $value:expr,)*) => {
        $(impl Usual for $type {
            fn is_usual(&self) -> bool {
                *self == $value
            }
        })*
    };
}

usual_values! {
    bool: false,
    usize: 0,
    Availability: Visibility::Visible.into(),
    ClipboardOwnership: ClipboardOwnership::Released,
    Completeness: Completeness::Complete,
    PageAccess: PageAccess::AlreadyOn,
}

impl<T> Usual for Vec<T> {
    fn is_usual(&self) -> bool {
        self.is_empty()
    }
}

/// Writes a flattened field: `target` for a program, and for a model the ids in its place.
pub(super) fn window_target<S: Serializer>(
    target: &WindowTarget,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = to.serialize_map(None)?;
    if is_for_model() {
        fields.serialize_entry("window_id", &target.window_id)?;
        fields.serialize_entry("pid", &target.app.pid)?;
    } else {
        fields.serialize_entry("target", target)?;
    }
    if FORM.get() == Form::Placed {
        fields.serialize_entry("bounds", &target.bounds)?;
    }
    fields.end()
}

/// As [`window_target`].
pub(super) fn menu_owner<S: Serializer>(owner: &MenuOwner, to: S) -> Result<S::Ok, S::Error> {
    match owner {
        MenuOwner::Window(target) => window_target(target, to),
        MenuOwner::App(target) if is_for_model() => to.collect_map([("pid", target.pid)]),
        MenuOwner::App(target) => to.collect_map([("target", target)]),
    }
}

/// Writes a field whose windows keep their bounds for a model too.
pub(super) fn placed<S: Serializer>(field: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    in_form(if is_for_model() { Form::Placed } else { Form::Full }, || field.serialize(to))
}

/// For a model, an action's details without those that its outcome or another field implies.
pub(super) fn details(all: &ActionDetails, evidence: Option<Evidence>) -> Cow<'_, ActionDetails> {
    if !is_for_model() {
        return Cow::Borrowed(all);
    }
    let mut brief = all.clone();
    if brief.keys_sent == brief.keys_requested {
        (brief.keys_sent, brief.keys_requested) = (None, None);
    }
    for restoration in [&mut brief.focus_restoration, &mut brief.cursor_restoration] {
        restoration.take_if(|it| *it == Restoration::NotNeeded);
    }
    brief.key_window = None;
    brief.pressed.take_if(|it| it.label.is_empty());
    brief.receiver.take_if(|it| *it == Receiver::ObservedControl);
    brief.read_back.take_if(|_| evidence == Some(Evidence::ReadBack));
    brief.created_windows.take_if(|it| it.windows.is_empty());
    // The result names the app beside the action.
    brief.application = None;
    if brief.target_availability == Some(Visibility::WindowGone.into()) {
        brief.observation_error = None;
    }
    Cow::Owned(brief)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Rect;
    use crate::results::{Action, AppTarget, WindowAfter, WindowRow};

    fn row(visibility: Visibility) -> WindowRow {
        let app = AppTarget { pid: 7, process_start_identity_decimal: "1".into() };
        let bounds = Rect::new(1, 2, 3, 4);
        WindowRow {
            target: WindowTarget { app, window_id: 9, bounds, is_minimized: false },
            title: Some("Notes".into()),
            app_name: "Pad".into(),
            availability: visibility.into(),
            key: None,
            space_ids: Some(vec![1]),
            display_index: None,
            sheet_of_window_id: None,
        }
    }

    #[test]
    fn a_model_gets_a_windows_ids_and_what_is_unusual_and_a_program_its_target() {
        let brief = |row: &WindowRow| to_json(row, Rendering::Outline);
        let shown = row(Visibility::Visible);
        let wanted = json!({"window_id": 9, "pid": 7, "title": "Notes", "app_name": "Pad"});
        assert_eq!(brief(&shown), wanted);
        assert_eq!(brief(&row(Visibility::Minimized))["availability"]["reason"], "minimized");

        let after = WindowAfter { window: Some(shown), application: None };
        assert_eq!(to_json(&after, Rendering::Outline)["window"]["bounds"]["height"], 4);
        let full = to_json(&after, Rendering::Json);
        assert_eq!(full["window"]["target"]["window_id"], 9);
        assert_eq!(full, json!(after));
    }

    #[test]
    fn a_model_is_told_the_count_of_keys_only_if_some_were_not_sent() {
        let mut action = Action::completed(Evidence::AppAcknowledged);
        (action.details.keys_requested, action.details.keys_sent) = (Some(3), Some(3));
        assert!(to_json(&action, Rendering::Outline)["keys_sent"].is_null());
        assert_eq!(to_json(&action, Rendering::Json)["keys_sent"], 3);
        action.details.keys_sent = Some(0);
        assert_eq!(to_json(&action, Rendering::Outline)["keys_sent"], 0);
    }
}
