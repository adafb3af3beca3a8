//! What a call gives back, before MCP or the command line dresses it.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::results::{Action, ActionResult, AppExit, Output};
use crate::{Error, Outcome};

/// Who will read the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rendering {
    /// A model: an outline takes the place of `ui_elements`, and the JSON is brief.
    Outline,
    /// A program.
    #[default]
    Json,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub mime_type: String,
    /// Base64.
    pub data: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// Set for actions, and only for them.
    pub outcome: Option<Outcome>,
    pub data: Value,
    pub outline: Option<String>,
    pub image: Option<Image>,
    /// A `wait` or an `expect` did not come true.
    #[serde(default)]
    pub is_unmet: bool,
}

impl Reply {
    fn read(data: Value) -> Self {
        Self { outcome: None, data, outline: None, image: None, is_unmet: false }
    }

    /// A read that failed.
    pub fn failed(error: Error) -> Self {
        Self::read(json!({ "error": error }))
    }

    /// An action of which nothing was sent.
    pub fn refused(error: Error) -> Self {
        Self::of_action(Action::refused(error))
    }

    /// An action that was handed on, and of which nothing more is known.
    pub fn unknown(error: Error) -> Self {
        Self::of_action(Action::unknown(error))
    }

    fn of_action(action: Action) -> Self {
        Output::<ActionResult>::from(ActionResult::from(action)).into_reply(Rendering::Json)
    }

    /// The error of a failed read, or of an action that is not `completed`.
    pub fn error(&self) -> Option<Error> {
        let holder = if self.outcome.is_some() { &self.data["action"] } else { &self.data };
        Error::deserialize(&holder["error"]).ok()
    }

    /// Adds `call_id` to the reply of a call that failed, so that it can be found in the logs.
    pub fn identify_failure(&mut self, call_id: &str) {
        if self.is_error() {
            self.data["call_id"] = call_id.into();
        }
    }

    /// Takes out all that was seen. An action keeps its outcome and the reason for it.
    pub fn withhold(&mut self, reason: Error) {
        let action = self.data["action"].as_object().into_iter().flatten();
        let is_verdict =
            |name: &str| ["outcome", "evidence", "error", "retry_safety"].contains(&name);
        let mut verdict = Value::from_iter(
            action.filter(|it| is_verdict(it.0)).map(|(name, value)| (name.clone(), value.clone())),
        );
        *self = match self.outcome {
            None => Self::failed(reason),
            Some(Outcome::Refused) => Self::refused(reason),
            outcome => {
                verdict["observation_error"] = json!(reason);
                Self { outcome, ..Self::read(json!({ "action": verdict })) }
            }
        };
    }

    /// Adds `app_exit`, which any call may have.
    pub fn report_exit(&mut self, exit: &AppExit) {
        self.data["app_exit"] = json!(exit);
    }

    pub fn app_exit(&self) -> Option<AppExit> {
        AppExit::deserialize(&self.data["app_exit"]).ok()
    }

    pub fn is_error(&self) -> bool {
        self.outcome.map_or_else(
            || self.data.get("error").is_some(),
            |outcome| outcome != Outcome::Completed,
        )
    }

    pub fn json(&self) -> String {
        json_line(&self.data)
    }

    /// The text blocks of an MCP result, in order: the outcome line, the JSON, the outline.
    pub fn text_blocks(&self) -> Vec<String> {
        let headline = self.outcome.map(|outcome| match outcome {
            Outcome::Completed => "Outcome: completed.",
            Outcome::Refused => "Outcome: refused.",
            Outcome::Unknown => "Outcome: unknown.",
        });
        [headline.map(str::to_owned), Some(self.json()), self.outline.clone()]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// The value as one line, in which an app's text can neither start another nor command a terminal.
pub fn json_line(value: &Value) -> String {
    let plain = value.to_string();
    let mut line = String::with_capacity(plain.len());
    for character in plain.chars() {
        if breaks_or_reorders(character) {
            let _ = write!(line, "\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}

/// Whether it is a control character, ends a line, or changes the direction of the text after it.
pub fn breaks_or_reorders(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apps_text_stays_on_one_line_and_reads_back_unchanged() {
        let reply = Reply::read(json!({ "title": "é\n\u{85}\u{9b}\u{2028}\u{202e}" }));
        let blocks = reply.text_blocks();
        assert_eq!(blocks, [r#"{"title":"é\n\u0085\u009b\u2028\u202e"}"#]);
        assert_eq!(serde_json::from_str::<Value>(&blocks[0]).unwrap(), reply.data);
    }
}
