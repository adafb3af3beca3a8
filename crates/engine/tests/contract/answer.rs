//! The engine's reply to a call, and assertions on it.

use std::fmt;
use std::ops::Index;
use std::time::Duration;

use protocol::{Outcome, Reply};
use serde_json::{Value, json};

use crate::agent::merged;

pub struct Answer {
    pub reply: Reply,
    /// The call's length in simulated time.
    pub took: Duration,
}

impl Answer {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.reply.outcome.is_none() && self["error"].is_null(), "{self}");
        self
    }

    /// Asserts that a read failed with this code.
    #[track_caller]
    pub fn failed(self, code: &str) -> Self {
        assert_eq!(self["error"]["code"], code, "{self}");
        self
    }

    #[track_caller]
    pub fn completed(self) -> Self {
        assert_eq!(self.reply.outcome, Some(Outcome::Completed), "{self}");
        self
    }

    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        self.ended(Outcome::Refused, code)
    }

    #[track_caller]
    pub fn unknown(self, code: &str) -> Self {
        self.ended(Outcome::Unknown, code)
    }

    #[track_caller]
    fn ended(self, outcome: Outcome, code: &str) -> Self {
        let found = (self.reply.outcome, self["action"]["error"]["code"].as_str());
        assert_eq!(found, (Some(outcome), Some(code)), "{self}");
        self
    }

    /// Asserts that the message or the hint of an action's error has these words.
    #[track_caller]
    pub fn saying(self, words: &str) -> Self {
        let has_them =
            |key| self["action"]["error"][key].as_str().is_some_and(|it| it.contains(words));
        assert!(has_them("message") || has_them("hint"), "no {words:?} in {self}");
        self
    }

    /// The arguments of an action on this answer's snapshot, which asks for no picture.
    pub fn acting(&self, arguments: Value) -> Value {
        merged(json!({"snapshot": self["snapshot_id"], "screenshot": false}), arguments)
    }

    pub fn outline(&self) -> &str {
        self.reply.outline.as_deref().unwrap_or_default()
    }

    pub fn has(&self, label: &str) -> bool {
        self.labelled(label).next().is_some()
    }

    #[track_caller]
    pub fn element(&self, label: &str) -> &Value {
        self.labelled(label).next().unwrap_or_else(|| panic!("no {label:?} in {self}"))
    }

    #[track_caller]
    pub fn id(&self, label: &str) -> Value {
        self.element(label)["id"].clone()
    }

    /// The id of the element with that label, counted from 0 among its like.
    pub fn nth_id(&self, label: &str, index: usize) -> Value {
        self.labelled(label).nth(index).unwrap()["id"].clone()
    }

    fn labelled(&self, label: &str) -> impl Iterator<Item = &Value> + use<'_> {
        let (all, label) = (self["ui_elements"].as_array(), label.to_owned());
        all.unwrap_or_else(|| panic!("no elements in {self}"))
            .iter()
            .filter(move |it| it["label"] == label)
    }
}

impl Index<&str> for Answer {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        &self.reply.data[key]
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.1500}\n{}", self.reply.data.to_string(), self.outline())
    }
}
