//! Keeps passwords out of a trace, and out of what a run prints.
//!
//! Typed text is left out until it is known to have gone to a control that is no password field.
//! Known passwords are also taken out of whatever an app shows or prints.

use serde_json::{Value, json};

use crate::results::{Action, Element, Receiver};
use crate::{Chord, Code, Error, Outcome, Tool};

const CONCEALED: &str = "(password)";
/// A shorter password would match parts of ordinary words, and the gaps would tell which it is.
const SHORTEST_SOUGHT: usize = 4;
/// The arguments that hold what is typed, at any depth but in `expect`.
const TYPED: [&str; 5] = ["text", "value", "rows", "key", "keys"];
/// How the names of variables and options end whose values are secret, with `_` before each word.
const SECRET_NAMES: [&str; 9] = [
    "_pass",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credentials",
    "apikey",
    "_key",
];

/// The passwords that are known, longest first.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

/// Whether the action's text is known to be in no password field. A terminal does not say when it
/// asks for one.
pub fn went_to_plain_control(tool: &Tool, action: Option<&Action>, is_in_terminal: bool) -> bool {
    let Some(action) = action else { return !tool.is_action };
    let is_completed = action.outcome() == Outcome::Completed;
    match tool.short_name() {
        "fill_password" | "system_key" => false,
        "insert" | "key" => {
            let is_seen = action.details.receiver == Some(Receiver::ObservedControl);
            is_completed && is_seen && !is_in_terminal
        }
        // A later field of theirs may have been refused.
        "dialog_answer" | "steps" => is_completed,
        _ => action.outcome() != Outcome::Refused,
    }
}

impl Secrets {
    pub fn add(&mut self, password: &str) {
        if password.chars().count() >= SHORTEST_SOUGHT && !self.0.iter().any(|it| it == password) {
            self.0.push(password.to_owned());
            self.0.sort_by_key(|it| std::cmp::Reverse(it.len()));
        }
    }

    /// Notes the passwords that a call or its steps bring along.
    pub fn add_from(&mut self, tool: &Tool, arguments: &Value) {
        let arguments = &parsed(arguments);
        if tool.short_name() == "fill_password" {
            leaves(&arguments["text"]).iter().for_each(|it| self.add(it));
        }
        let entries = match parsed(&arguments["env"]) {
            Value::Object(all) => Vec::from_iter(
                all.iter().map(|(name, it)| format!("{name}={}", leaves(it).concat())),
            ),
            entries => leaves(&entries),
        };
        secret_words(&entries).iter().for_each(|(_, value)| self.add(value));
        let words = leaves(&parsed(&arguments["args"]));
        secret_words(&words).iter().for_each(|(_, value)| self.add(value));
        for step in arguments["steps"].as_array().into_iter().flatten() {
            if let Some(tool) = step["tool"].as_str().and_then(|name| Tool::find(name).ok()) {
                self.add_from(tool, step.get("arguments").unwrap_or(step));
            }
        }
    }

    /// Text that was refused for being aimed at a password field is a password.
    pub fn add_refused(&mut self, arguments: &Value, error: Option<&Error>) {
        if error.is_some_and(|it| it.code == Code::SecureFieldRequiresFill) {
            leaves(&parsed(arguments)["text"]).iter().for_each(|it| self.add(it));
        }
    }

    pub fn in_text(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, password| text.replace(password, CONCEALED))
    }

    pub fn is_in(&self, value: &Value) -> bool {
        leaves(value).iter().any(|text| self.0.iter().any(|password| text.contains(password)))
    }

    /// The control without passwords, if it has any.
    pub fn in_element(&self, element: &Element) -> Option<Element> {
        self.0.first()?;
        let mut new = element.clone();
        let others = [&mut new.value, &mut new.description, &mut new.placeholder];
        for text in others.into_iter().flatten().chain([&mut new.label]) {
            *text = self.in_text(text);
        }
        (new != *element).then_some(new)
    }

    /// A message may repeat the call's text, or what a field holds.
    pub fn in_error(&self, error: Error, arguments: &Value, keeps_text: bool) -> Error {
        let mut typed = Self(self.0.clone());
        if !keeps_text {
            for_typed(&mut parsed(arguments), &mut |_, value| {
                leaves(value).iter().for_each(|it| typed.add(it));
            });
        }
        Error { message: typed.in_text(&error.message), hint: typed.in_text(&error.hint), ..error }
    }

    /// A call's arguments as a trace may hold them. Those that fit no schema could have a password
    /// anywhere, and are left out whole.
    pub fn shown_arguments(&self, tool: &'static Tool, given: &Value, keeps_text: bool) -> Value {
        if tool.takes("steps") {
            let given = parsed(given);
            return json!({"steps": given["steps"].as_array().map(Vec::len)});
        }
        let mut shown = tool.tightened(given.clone()).unwrap_or_default();
        if let Some(fields) = shown.as_object_mut() {
            fields.retain(|name, _| name != "snapshot" && name != "observe");
        }
        self.in_arguments(tool, &mut shown, keeps_text);
        shown
    }

    /// Puts null in place of each argument that may hold a password.
    pub fn in_arguments(&self, tool: &Tool, arguments: &mut Value, keeps_text: bool) {
        // A condition on one control may turn out to be about a password field.
        for path in ["", "/expect"].into_iter().filter(|_| !keeps_text) {
            let is_on_control = |it: &&mut Value| it.get("until").and(it.get("element")).is_some();
            let text =
                arguments.pointer_mut(path).filter(is_on_control).and_then(|it| it.get_mut("text"));
            text.map(Value::take);
        }
        if !keeps_text && tool.is_action {
            let modifiers = serde_json::from_value::<Vec<_>>(arguments["modifiers"].clone());
            let modifiers = modifiers.unwrap_or_default();
            for_typed(arguments, &mut |name, value| {
                let chord = value.as_str().filter(|_| name == "key");
                let chord = chord.and_then(|key| Chord::parse(key, &modifiers).ok());
                if chord.is_none_or(|it| it.types_text()) {
                    *value = Value::Null;
                }
            });
        }
        let variables = arguments.get_mut("env").and_then(Value::as_object_mut).into_iter();
        for (_, value) in
            variables.flatten().filter(|(name, value)| is_secret(name, &leaves(value).concat()))
        {
            *value = Value::Null;
        }
        for (index, _) in secret_words(&leaves(&arguments["args"])) {
            arguments["args"][index] = Value::Null;
        }
        self.in_leaves(arguments);
    }

    fn in_leaves(&self, value: &mut Value) {
        let has_password = |url: &str| url::Url::parse(url).is_ok_and(|it| it.password().is_some());
        match value {
            Value::Object(fields) => fields.values_mut().for_each(|it| self.in_leaves(it)),
            Value::Array(items) => items.iter_mut().for_each(|it| self.in_leaves(it)),
            Value::String(text) if has_password(text) || self.in_text(text) != *text => {
                *value = Value::Null;
            }
            _ => {}
        }
    }
}

/// Calls `each` with every argument that holds typed text, and its name.
fn for_typed(value: &mut Value, each: &mut dyn FnMut(&str, &mut Value)) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields.iter_mut().filter(|(name, _)| *name != "expect") {
                let is_list_of_chords = name == "keys" && field[0].is_object();
                match TYPED.contains(&name.as_str()) && !is_list_of_chords {
                    true => each(name, field),
                    false => for_typed(field, each),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| for_typed(item, each)),
        _ => {}
    }
}

/// Arguments may come as JSON in a string.
fn parsed(arguments: &Value) -> Value {
    let inside = arguments.as_str().and_then(|json| serde_json::from_str(json).ok());
    inside.unwrap_or_else(|| arguments.clone())
}

fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Bool(_) | Value::Null => Vec::new(),
    }
}

/// A name such as `--password-store` or `USE_TOKEN=true` only says how secrets are handled.
fn is_secret(name: &str, value: &str) -> bool {
    let name = format!("_{}", name.trim().to_lowercase().replace('-', "_"));
    SECRET_NAMES.iter().any(|end| name.ends_with(end))
        && value.to_lowercase().parse::<bool>().is_err()
}

/// The index and the secret of each word such as `--password=x` or `API_TOKEN=x`, or that follows
/// `--password`.
fn secret_words(words: &[String]) -> Vec<(usize, &str)> {
    let secret_of = |index: usize| match words[index].split_once('=') {
        Some((name, value)) => is_secret(name, value).then_some((index, value)),
        None => {
            let (option, value) = (&words[index], words.get(index + 1)?.as_str());
            (option.starts_with('-') && is_secret(option, value)).then_some((index + 1, value))
        }
    };
    (0..words.len()).filter_map(secret_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(tool: &str, arguments: Value) -> Value {
        let (tool, mut secrets) = (Tool::find(tool).unwrap(), Secrets::default());
        secrets.add_from(tool, &arguments);
        secrets.shown_arguments(tool, &arguments, false)
    }

    #[test]
    fn typed_text_is_left_out_and_a_shortcut_is_not() {
        let keys = json!({"snapshot": "s", "keys": ["h", "shift+u", "enter", "ctrl+s"]});
        let wanted = json!([{"key": null}, {"key": null}, {"key": "enter"}, {"key": "ctrl+s"}]);
        assert_eq!(shown("key", keys)["keys"], wanted);
        let as_string = json!(r#"{"snapshot": "s", "element": "PIN", "text": 123}"#);
        assert_eq!(shown("fill_password", as_string), json!({"element": "PIN", "text": null}));
        assert_eq!(shown("fill_password", json!({"txet": "hunter2"})), Value::Null);
    }

    #[test]
    fn a_secret_is_learnt_however_it_is_written() {
        let (launch, mut secrets) = (Tool::find("launch").unwrap(), Secrets::default());
        secrets.add_from(
            launch,
            &json!({"env": ["PGPASSWORD=first", "BYPASS=plain", "USE_TOKEN=true"]}),
        );
        secrets
            .add_from(launch, &json!({"env": r#"{"DB_PASS": 1234}"#, "args": ["API_KEY=third"]}));
        let concealed = secrets.in_text("first 1234 third plain true");
        assert_eq!(concealed, "(password) (password) (password) plain true");
    }

    #[test]
    fn a_launch_keeps_all_but_its_secrets() {
        let args = ["--password", "x", "--api-key=y", "--password-store=basic", "ftp://a:b@c"];
        let env = json!({"DB_PASSWORD": "z", "MODE": "test"});
        let shown =
            shown("launch", json!({"application": {"name": "a"}, "args": args, "env": env}));
        assert_eq!(
            shown["args"],
            json!(["--password", null, null, "--password-store=basic", null])
        );
        assert_eq!(shown["env"], json!({"DB_PASSWORD": null, "MODE": "test"}));
    }
}
