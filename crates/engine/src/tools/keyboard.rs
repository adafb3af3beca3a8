//! `desktop_type`, `desktop_insert` and `desktop_key`.

use platform::{Chord, Code, Error, Gesture, Key, Modifier, NamedKey, Node, Result, Role};
use protocol::Reply;
use protocol::args::{self, InsertRoute};

use crate::Call;
use crate::action::{Plan, ReadBack, Wanted, act};
use crate::text::with_plain_line_ends;

pub fn replace(call: &Call, arguments: &args::Type) -> Result<Reply> {
    let text = plain_text(&arguments.text)?;
    act(call, &arguments.act, |checked| {
        let field = checked.element(&arguments.element)?;
        refuse_secure(&field)?;
        if !field.editable {
            return Err(Code::ValueNotSettable.into());
        }
        if field.role == Role::TextField && text.contains('\n') {
            return Err(Error::invalid("`text` has a line break, and the field holds one line.")
                .with_hint("Leave the line break out; desktop_key can press enter afterwards."));
        }
        let read_back = read_back(&field, Wanted::Exactly(text.clone()), Code::TypingUnverified);
        let gesture = Gesture::ReplaceText { text, field: Box::new(field) };
        Ok(Plan { read_back: Some(read_back), ..Plan::new(gesture) })
    })
}

pub fn insert(call: &Call, arguments: &args::Insert) -> Result<Reply> {
    if arguments.route == Some(InsertRoute::Paste) {
        return Err(Error::new(Code::Unsupported, "Text is not inserted by pasting.")
            .with_hint("Leave `route` out."));
    }
    let (text, as_keys) = (plain_text(&arguments.text)?, arguments.route.is_some());
    act(call, &arguments.act, |checked| {
        let focused = checked.focused()?;
        if let Some(control) = &focused {
            refuse_secure(control)?;
            let takes_none =
                control.role.is_pressable() || (is_field(control) && !control.editable);
            if takes_none && !as_keys {
                let message = format!("The focus is on a {} that takes no text.", control.role);
                return Err(Error::new(Code::ValueNotSettable, message).with_hint(
                    "Call desktop_click on a field first, or pass `route: \"type\"` to send keys anyway.",
                ));
            }
        }
        let receiver = receiver(focused.as_ref());
        // In a one-line field these keys submit or move on, and leave nothing to read back.
        let stays = |field: &Node| field.role == Role::TextArea || !text.contains(['\n', '\t']);
        let field =
            focused.filter(|field| is_field(field) && field.value.is_some() && stays(field));
        let read_back = field
            .as_ref()
            .map(|field| read_back(field, with_insertion(field, &text), Code::InsertionUnverified));
        let field = field.filter(|_| !as_keys).map(Box::new);
        let mut plan = Plan { read_back, ..Plan::new(Gesture::InsertText { text, field }) };
        plan.details.receiver = Some(receiver);
        Ok(plan)
    })
}

pub fn key(call: &Call, arguments: &args::Key) -> Result<Reply> {
    let chords = chords(arguments)?;
    act(call, &arguments.act, |checked| {
        let focused = checked.focused()?;
        if let Some(control) = &focused
            && chords.iter().any(|chord| chord.types_text() || pastes(chord))
        {
            refuse_secure(control)?;
        }
        let count = chords.len();
        let mut plan = Plan::new(Gesture::Keys(chords));
        plan.details.receiver = Some(receiver(focused.as_ref()));
        plan.details.keys_requested = Some(count);
        Ok(plan)
    })
}

fn chords(arguments: &args::Key) -> Result<Vec<Chord>> {
    let args::Key { key, modifiers, repeat, keys, .. } = arguments;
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

fn pastes(chord: &Chord) -> bool {
    let holds = |modifier| chord.modifiers.contains(&modifier);
    match chord.key {
        Key::Character('v') => holds(Modifier::Command) || holds(Modifier::Control),
        Key::Named(NamedKey::Insert) => holds(Modifier::Shift),
        _ => false,
    }
}

fn plain_text(written: &str) -> Result<String> {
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

fn is_field(control: &Node) -> bool {
    match control.role {
        Role::TextField | Role::TextArea => true,
        Role::ComboBox | Role::Stepper => control.editable,
        _ => false,
    }
}

fn refuse_secure(control: &Node) -> Result<()> {
    if control.secure { Err(Code::SecureFieldRequiresFill.into()) } else { Ok(()) }
}

fn receiver(focused: Option<&Node>) -> &'static str {
    if focused.is_some() { "observed_control" } else { "window_focus" }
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
