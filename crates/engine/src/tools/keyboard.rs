//! `desktop_type`, `desktop_insert` and `desktop_key`.

use std::time::Duration;

use platform::{Chord, Clip, Code, Error, Gesture, Node, Result, Role};
use protocol::args::{self, InsertRoute};
use protocol::results::{Action, PasteDetails, Receiver};

use super::clipboard::clip_of;
use super::paste::paste;
use super::system_keyboard::is_usual_shortcut;
use crate::action::secrets::{refuse_key_in_password_field, refuse_secure};
use crate::action::{Acted, MenuPlan, Plan, ReadBack, Wanted, act, perform, submit};
use crate::text::with_plain_line_ends;
use crate::{Call, rules};

pub fn replace(call: &Call, arguments: &args::Type) -> Result<Acted> {
    let text = plain_text(&arguments.text)?;
    act(call, &arguments.act, |checked| {
        let field = checked.element(&arguments.element)?;
        let sequel = arguments.submit.then(|| {
            let text = read_back(&field, Wanted::Exactly(text.clone()), Code::TypingUnverified);
            submit::sequel(text, checked.windows.clone())
        });
        let mut plan = Plan { sequel, ..replacement(field, text.clone())? };
        plan.menu.likely &= !arguments.submit;
        if let Gesture::ReplaceText { before_enter, .. } = &mut plan.gesture {
            *before_enter = arguments.submit;
        }
        if let Some(field) = plan.gesture.control().filter(|_| arguments.submit) {
            // The text may have a route where Enter has none.
            let enter = submit::enter_in(field.clone());
            call.desktop.check_route(&checked.window, &enter, checked.session.mode())?;
        }
        Ok(plan)
    })
}

pub fn replacement(field: Node, text: String) -> Result<Plan> {
    refuse_secure(&field)?;
    if !field.editable {
        return Err(Code::ValueNotSettable.into());
    }
    if field.role == Role::TextField && text.contains('\n') {
        return Err(Error::invalid("`text` has a line break, and the field holds one line.")
            .with_hint("Leave the line break out; `submit: true` presses Enter."));
    }
    let read_back = read_back(&field, Wanted::Exactly(text.clone()), Code::TypingUnverified);
    // A field that tells no text leaves the receipt as the only evidence.
    let proof = field.value.is_some().then(|| read_back.into_proof());
    let menu = MenuPlan { likely: field.role == Role::ComboBox, path: Vec::new() };
    let gesture =
        Gesture::ReplaceText { text: text.into(), field: Box::new(field), before_enter: false };
    Ok(Plan { proof, menu, ..Plan::new(gesture) })
}

pub fn insert(call: &Call, arguments: &args::Insert) -> Result<Acted<PasteDetails>> {
    let text = match (clip_of(&arguments.content)?, arguments.route) {
        (Clip::Text(text), _) if text.is_empty() => return Err(Error::invalid("`text` is empty.")),
        (Clip::Text(text), Some(InsertRoute::Paste)) => {
            return paste(call, arguments, &Clip::Text(plain_text(&text)?));
        }
        (Clip::Text(text), _) => plain_text(&text)?,
        (_, Some(InsertRoute::Type)) => return Err(Error::invalid("Only text can be typed.")),
        (clip, _) => return paste(call, arguments, &clip),
    };
    let as_keys = arguments.route.is_some();
    let mut performed = perform(call, &arguments.act, |checked| {
        let focused = checked.focused()?;
        let text_check = if as_keys { refuse_secure } else { refuse_textless };
        focused.as_ref().map_or(Ok(()), text_check)?;
        let receiver = receiver(focused.as_ref());
        // In a one-line field these keys submit or move on, and leave nothing to read back.
        let stays = |field: &Node| field.role == Role::TextArea || !text.contains(['\n', '\t']);
        let field = focused
            .clone()
            .filter(|field| is_field(field) && field.value.is_some() && stays(field));
        let proof = field.as_ref().map(|field| insertion(field, &text).into_proof());
        let proof = proof.or(super::sheet_entry::proof(checked, focused.as_ref(), &text)?);
        let field = field.filter(|_| !as_keys).map(Box::new);
        let gesture = Gesture::InsertText { text: text.clone().into(), field };
        let mut plan = Plan { proof, focused, text_check: Some(text_check), ..Plan::new(gesture) };
        plan.details.receiver = Some(receiver);
        Ok(plan)
    })?;
    let refusal = performed.action.error().filter(|_| performed.is_refused());
    if let Some(error) = refusal.filter(|it| it.code == Code::ForegroundRequired).cloned() {
        let hint = format!(
            "desktop_type may replace a field's whole text in the background. Otherwise: {}",
            error.hint
        );
        let details = std::mem::take(&mut performed.action.details);
        performed.action = Action::refused(error.with_hint(hint));
        performed.action.details = details;
    }
    Ok(performed.render(call.rendering, None))
}

/// Checks what can be checked before any file is there.
pub fn validate_insert(arguments: &args::Insert) -> Result<()> {
    super::clipboard::validate(&arguments.content)?;
    match &arguments.content.text {
        Some(text) if text.is_empty() => Err(Error::invalid("`text` is empty.")),
        text => text.iter().try_for_each(|text| plain_text(text).map(drop)),
    }
}

pub fn key(call: &Call, arguments: &args::Key) -> Result<Acted> {
    let chords = chords(arguments)?;
    act(call, &arguments.act, |checked| {
        if arguments.act.foreground && chords.iter().any(|it| is_usual_shortcut(call, it)) {
            rules::refuse_shortcuts(call)?;
        }
        let focused = checked.focused()?;
        // Each later key is checked when its turn comes.
        if let Some((control, first)) = focused.as_ref().zip(chords.first()) {
            refuse_key_in_password_field(call, &checked.window, control, first)?;
        }
        let mut plan = Plan::new(match (&chords[..], arguments.duration_ms) {
            ([chord], Some(milliseconds)) => {
                let duration = Duration::from_millis(milliseconds);
                Gesture::HoldKey { chord: chord.clone(), duration }
            }
            _ => Gesture::Keys(chords.clone()),
        });
        plan.details.receiver = Some(receiver(focused.as_ref()));
        plan.details.keys_requested = Some(chords.len());
        Ok(Plan { focused, ..plan })
    })
}

/// The chords to press, if the arguments fit together.
pub fn chords(arguments: &args::Key) -> Result<Vec<Chord>> {
    let args::Key { key, modifiers, repeat, keys, duration_ms, .. } = arguments;
    if duration_ms.is_some() && (!keys.is_empty() || repeat.is_some_and(|times| times > 1)) {
        return Err(Error::invalid("`duration_ms` holds one `key`, without `keys` or `repeat`."));
    }
    match key {
        Some(key) if keys.is_empty() => {
            Ok(vec![Chord::parse(key, modifiers)?; repeat.unwrap_or(1).into()])
        }
        None if !keys.is_empty()
            && modifiers.is_empty()
            && repeat.is_none_or(|times| times == 1) =>
        {
            keys.iter().map(|step| Chord::parse(&step.key, &step.modifiers)).collect()
        }
        None if !keys.is_empty() => Err(Error::invalid(
            "`modifiers` and `repeat` go with `key`; each of `keys` has its own modifiers.",
        )),
        _ => Err(Error::invalid("Give exactly one of `key` and `keys`.")),
    }
}

pub fn plain_text(written: &str) -> Result<String> {
    let text = with_plain_line_ends(written);
    match text.chars().find(|character| character.is_control() && !matches!(character, '\n' | '\t'))
    {
        Some(control) => {
            let message = format!("`text` has the control character U+{:04X}.", u32::from(control));
            Err(Error::invalid(message)
                .with_hint("Leave it out; desktop_key presses keys such as escape."))
        }
        None => Ok(text),
    }
}

pub fn is_field(control: &Node) -> bool {
    match control.role {
        Role::TextField | Role::TextArea => true,
        Role::ComboBox | Role::Stepper => control.editable,
        _ => false,
    }
}

pub fn refuse_textless(control: &Node) -> Result<()> {
    refuse_secure(control)?;
    if control.role.is_pressable() || (is_field(control) && !control.editable) {
        let message = format!("The focus is on a {} that takes no text.", control.role);
        return Err(Error::new(Code::ValueNotSettable, message).with_hint(
            "Call desktop_click on a field first, or pass `route: \"type\"` to send keys anyway.",
        ));
    }
    Ok(())
}

pub fn receiver(focused: Option<&Node>) -> Receiver {
    if focused.is_some() { Receiver::ObservedControl } else { Receiver::WindowFocus }
}

pub fn insertion(field: &Node, text: &str) -> ReadBack {
    read_back(field, with_insertion(field, text), Code::InsertionUnverified)
}

fn with_insertion(field: &Node, text: &str) -> Wanted {
    let (Some(value), Some(selection)) = (&field.value, &field.selection) else {
        return Wanted::Somewhere(text.to_owned());
    };
    let (head, tail) = (value.chars().take(selection.start), value.chars().skip(selection.end));
    Wanted::Exactly(head.chain(text.chars()).chain(tail).collect())
}

fn read_back(field: &Node, wanted: Wanted, unverified: Code) -> ReadBack {
    let before = field.value.clone().unwrap_or_default();
    ReadBack { field: field.id.clone(), before, wanted, unverified }
}
