//! What a call gives back, before MCP or the command line dresses it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The input reached that exact window, and there is evidence for it.
    Completed,
    /// Nothing was sent.
    Refused,
    /// It may have landed.
    Unknown,
}

/// The proof behind an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    ReadBack,
    AppAcknowledged,
    Expectation,
    None,
}

/// Who will read the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rendering {
    /// A model: an outline takes the place of `ui_elements`.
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
}

impl Reply {
    pub fn read(data: Value) -> Self {
        Self { outcome: None, data, outline: None, image: None }
    }

    /// A read that failed.
    pub fn failed(error: Error) -> Self {
        Self::read(json!({ "error": error }))
    }

    /// An action of which nothing was sent.
    pub fn refused(error: Error) -> Self {
        Self::without_evidence(Outcome::Refused, error)
    }

    /// An action that was handed on, and of which nothing more is known.
    pub fn unknown(error: Error) -> Self {
        Self::without_evidence(Outcome::Unknown, error)
    }

    fn without_evidence(outcome: Outcome, error: Error) -> Self {
        let data =
            json!({ "action": crate::results::Action::new(outcome, Evidence::None, Some(error)) });
        Self { outcome: Some(outcome), data, outline: None, image: None }
    }

    pub fn is_error(&self) -> bool {
        self.outcome.map_or_else(
            || self.data.get("error").is_some(),
            |outcome| outcome != Outcome::Completed,
        )
    }

    /// The text blocks of an MCP result, in order: the outcome line, the JSON, the outline.
    pub fn text_blocks(&self) -> Vec<String> {
        let headline = self.outcome.map(|outcome| match outcome {
            Outcome::Completed => "Outcome: completed.",
            Outcome::Refused => "Outcome: refused.",
            Outcome::Unknown => "Outcome: unknown.",
        });
        [headline.map(str::to_owned), Some(self.data.to_string()), self.outline.clone()]
            .into_iter()
            .flatten()
            .collect()
    }
}
