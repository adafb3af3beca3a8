//! Takes out of a message whatever an agent or the person may have typed.
//!
//! Typed text gets into a message in two ways: an argument is repeated, or an app's text is quoted,
//! which may have been typed at any earlier time. So all quoted text goes, whatever its source, and
//! the call's own text goes wherever it stands.

use protocol::{Code, Error, Tool};
use serde_json::Value;

const REMOVED: &str = "…";
/// The arguments that hold text to enter or to look for, at any depth.
const TEXT_ARGUMENTS: [&str; 10] =
    ["text", "value", "key", "keys", "prefix", "suffix", "query", "url", "args", "env"];
/// The length from which a text is removed wherever it stands. A shorter one would match parts of
/// ordinary words, and is removed only where it is quoted.
const SHORTEST_TEXT: usize = 4;
/// How many of a call's texts are sought, which bounds the work for each line.
const MOST_TEXTS: usize = 256;

/// The texts among one call's arguments.
#[derive(Default)]
pub struct TypedTexts(Vec<String>);

impl TypedTexts {
    /// The texts to seek in a call's messages. A password is none of them: no message repeats one,
    /// and a gap in a fixed message would tell which it is.
    pub fn of_call(tool: &Tool, arguments: &Value) -> Self {
        if fills_password(tool.name) { Self::default() } else { Self::of(arguments) }
    }

    fn of(arguments: &Value) -> Self {
        let mut texts = Self::default();
        texts.collect(arguments, false);
        // A text that is part of another must not break the other up first.
        texts.0.sort_by_key(|text| std::cmp::Reverse(text.len()));
        texts
    }

    fn collect(&mut self, value: &Value, is_text: bool) {
        match value {
            Value::Object(step)
                if step.get("tool").and_then(Value::as_str).is_some_and(fills_password) => {}
            Value::Object(fields) => fields.iter().for_each(|(name, value)| {
                self.collect(value, is_text || TEXT_ARGUMENTS.contains(&name.as_str()));
            }),
            Value::Array(items) => items.iter().for_each(|item| self.collect(item, is_text)),
            Value::Number(number) if is_text => self.add(&number.to_string()),
            Value::String(text) if is_text => self.add(text),
            // Any object or list may come as JSON in a string.
            Value::String(json) if json.trim_start().starts_with(['{', '[']) => {
                self.collect(&serde_json::from_str(json).unwrap_or_default(), false);
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        let text = text.trim();
        if text.chars().nth(SHORTEST_TEXT - 1).is_some() && self.0.len() < MOST_TEXTS {
            self.0.push(text.to_owned());
        }
    }

    /// The message without these texts, and without anything that it quotes.
    pub fn redact(&self, message: &str) -> String {
        // Quotes go first, since a removed word would turn the apostrophe after it into one.
        self.0.iter().fold(without_quotes(message), |rest, text| rest.replace(text, REMOVED))
    }

    /// The message of an error of a call of `tool`, as a log may hold it.
    pub fn redact_error(&self, error: &Error, tool: &Tool) -> String {
        self.redact(&match error.code {
            Code::InvalidArguments => without_given_values(&error.message, tool),
            Code::HostFault => panic_message(&error.message),
            _ => error.message.clone(),
        })
    }
}

fn fills_password(tool: &str) -> bool {
    Tool::find(tool).is_ok_and(|tool| tool.short_name() == "fill_password")
}

/// A panic's message up to the first value that it shows. The standard library shows a string
/// after "of", in backticks and without escapes, so its end cannot be found.
pub fn panic_message(message: &str) -> String {
    match ["\"", " '", " of `"].iter().filter_map(|mark| message.find(mark)).min() {
        Some(end) => format!("{} {REMOVED}", message[..end].trim_end()),
        None => message.to_owned(),
    }
}

/// Empties each string and character in quotes. A quote that is never closed takes the rest.
fn without_quotes(message: &str) -> String {
    let (mut kept, mut characters) = (String::new(), message.chars());
    while let Some(character) = characters.next() {
        let is_apostrophe = character == '\'' && kept.ends_with(char::is_alphanumeric);
        kept.push(character);
        if matches!(character, '"' | '\'') && !is_apostrophe {
            while let Some(quoted) = characters.next().filter(|it| *it != character) {
                if quoted == '\\' {
                    characters.next();
                }
            }
            kept.push_str(REMOVED);
            kept.push(character);
        }
    }
    kept
}

/// A complaint about an argument, without what was given. The parser repeats a wrong value or its
/// length after ", not", and an unknown name or choice in backticks.
fn without_given_values(message: &str, tool: &Tool) -> String {
    let message =
        message.split_once(", not ").map_or(message.to_owned(), |it| format!("{}.", it.0));
    let schema = Value::from(tool.input_schema()).to_string();
    let is_declared = |part: &str| {
        let name = part.split_once('[').filter(|it| is_index(it.1)).map_or(part, |it| it.0);
        schema.contains(&format!("\"{name}\""))
    };
    let parts: Vec<_> = message.split('`').collect();
    let is_foreign = |&index: &usize| {
        let goes_on = parts.get(index + 1).is_none_or(|it| it.starts_with(char::is_alphanumeric));
        goes_on || !parts[index].split('.').all(is_declared)
    };
    let Some(first) = (1..parts.len()).step_by(2).find(is_foreign) else { return message };
    // What was given may hold backticks itself, so all up to the last one goes.
    let end = parts[first + 1..].last().unwrap_or(&"");
    format!("{}`{REMOVED}`{end}", parts[..first].join("`"))
}

/// Whether it is the end of an index, as in `keys[3]`.
fn is_index(text: &str) -> bool {
    text.strip_suffix(']').is_some_and(|number| number.parse::<u16>().is_ok())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn complaint(tool: &str, arguments: Value) -> String {
        let tool = Tool::find(tool).unwrap();
        TypedTexts::of_call(tool, &arguments)
            .redact_error(&tool.parse(arguments).err().unwrap(), tool)
    }

    #[test]
    fn a_complaint_names_the_argument_and_not_what_was_given() {
        let fill = |text| json!({"snapshot": "s", "element": "e", "text": text});
        for text in [json!(["hunter2"]), json!([123]), json!({"a\"b": "x".repeat(99)})] {
            assert_eq!(complaint("fill_password", fill(text)), "`text` must be of type string.");
        }
        assert_eq!(complaint("type", json!("hunter2")), "The arguments must be of type object.");
        for name in ["hunter2", "text`hunter2`", "!?", "1234"] {
            assert_eq!(complaint("type", json!({name: 1})), "`…` is not a known argument.");
        }
        let keys = json!({"snapshot": "s", "keys": [{"key": ["a"]}]});
        assert_eq!(complaint("key", keys), "`keys[0].key` must be of type string.");
        let choice = complaint("click", json!({"snapshot": "s", "kind": "hunter2"}));
        assert!(choice.contains("unknown variant") && !choice.contains("hunter"), "{choice}");
    }

    #[test]
    fn quoted_text_goes_and_apostrophes_stay() {
        for (message, kept) in [
            (r#"The app's row was "a \" b", not "c"."#, r#"The app's row was "…", not "…"."#),
            (r"No key types '\'' or 'é'.", "No key types '…' or '…'."),
            (r#"It is "cut sho"#, r#"It is "…""#),
        ] {
            assert_eq!(TypedTexts::default().redact(message), kept);
        }
    }

    #[test]
    fn a_calls_text_goes_without_quotes_too_however_it_was_passed() {
        let arguments =
            json!({"text": "plum", "expect": r#"{"text": "plum tree"}"#, "value": 4711});
        for arguments in [json!(arguments.to_string()), arguments] {
            assert_eq!(TypedTexts::of(&arguments).redact("plum tree, plum, 4711"), "…, …, …");
        }
    }

    #[test]
    fn a_typed_word_of_the_message_itself_uncovers_no_quoted_text() {
        let message = r#"The window's title read "Ada's notes", and now reads "PIN 4711"."#;
        let kept = TypedTexts::of(&json!({"text": "window"})).redact(message);
        assert_eq!(kept, r#"The …'s title read "…", and now reads "…"."#);
    }

    #[test]
    fn no_gap_in_a_message_gives_a_password_away() {
        let (tool, texts) = (Tool::find("fill_password").unwrap(), json!({"text": "password"}));
        let error = Error::new(Code::FillRefused, "The element is no password field.");
        assert_eq!(TypedTexts::of_call(tool, &texts).redact_error(&error, tool), error.message);
    }

    #[test]
    fn a_panics_message_ends_before_a_value() {
        let slicing = "byte index 9 is out of bounds of `a`b`";
        assert_eq!(panic_message(slicing), "byte index 9 is out of bounds …");
        let unwrapping = "called `Option::unwrap()` on a `None` value";
        assert_eq!(panic_message(unwrapping), unwrapping);
    }
}
