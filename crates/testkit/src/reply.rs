//! A tool's result, and assertions on it.

use std::fmt;
use std::ops::Index;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::{Area, Picture, system};

/// A tool's result. Indexing it reads its JSON.
pub struct Reply {
    pub json: Value,
    /// Every text block, in order.
    pub texts: Vec<String>,
    pub is_error: bool,
    pub jpeg: Option<Vec<u8>>,
    /// The tool's name and arguments.
    pub(crate) call: Value,
}

impl Reply {
    #[track_caller]
    pub(crate) fn from_response(response: &Value) -> Self {
        let Some(content) = response["result"]["content"].as_array() else {
            panic!("not a tool's result: {response}");
        };
        let strings = |field| content.iter().filter_map(move |block: &Value| block[field].as_str());
        Self {
            json: strings("text")
                .find_map(|text| serde_json::from_str(text).ok())
                .expect("a block of JSON"),
            texts: strings("text").map(str::to_owned).collect(),
            call: Value::Null,
            is_error: response["result"]["isError"] == true,
            jpeg: strings("data").next().map(|data| BASE64_STANDARD.decode(data).expect("base64")),
        }
    }

    /// Asserts that a read succeeded.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(!self.is_error && self["error"].is_null(), "the call failed: {self}");
        self
    }

    /// Asserts that a read failed with `code`.
    #[track_caller]
    pub fn failed(self, code: &str) -> Self {
        assert!(self.is_error && self["error"]["code"] == code, "expected {code}: {self}");
        self
    }

    #[track_caller]
    pub fn completed(self) -> Self {
        self.assert_outcome("completed");
        assert_ne!(self["action"]["evidence"], "none", "completed without evidence: {self}");
        self
    }

    /// Asserts that events were sent, where the app need not give a receipt. The test must go on to
    /// read the app's log.
    ///
    /// Where apps do give one, this asserts `completed`. Elsewhere `unknown` passes too, if the
    /// receipt is all that is missing.
    #[track_caller]
    pub fn delivered(self) -> Self {
        if !system::APPS_GIVE_RECEIPTS && self.code() == "DESKTOP_ACTION_UNVERIFIED" {
            return self.unknown();
        }
        self.completed()
    }

    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        self.assert_outcome("refused");
        assert_eq!(self.code(), code, "{self}");
        assert!(
            self["action"]["error"]["hint"].as_str().is_some_and(|hint| !hint.is_empty()),
            "{self}"
        );
        self
    }

    #[track_caller]
    pub fn unknown(self) -> Self {
        self.assert_outcome("unknown");
        self
    }

    #[track_caller]
    fn assert_outcome(&self, outcome: &str) {
        assert_eq!(self.outcome(), outcome, "{self}");
        assert_eq!(self.texts[0], format!("Outcome: {outcome}."));
        assert_eq!(self.is_error, outcome != "completed", "{self}");
    }

    pub fn outcome(&self) -> &str {
        self["action"]["outcome"].as_str().unwrap_or_default()
    }

    /// The code of an action's error, or an empty string.
    pub fn code(&self) -> &str {
        self["action"]["error"]["code"].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn snapshot(&self) -> &str {
        let Some(snapshot) = self["snapshot_id"].as_str() else { panic!("no snapshot in {self}") };
        snapshot
    }

    pub fn elements(&self) -> &[Value] {
        self["ui_elements"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The first element with that label.
    pub fn find(&self, label: &str) -> Option<&Value> {
        self.elements().iter().find(|element| element["label"] == label)
    }

    #[track_caller]
    pub fn element(&self, label: &str) -> &Value {
        let labels: Vec<_> =
            self.elements().iter().filter_map(|element| element["label"].as_str()).collect();
        let Some(element) = self.find(label) else {
            panic!("no {label:?} among {labels:?} in {self}")
        };
        element
    }

    #[track_caller]
    pub fn id(&self, label: &str) -> &Value {
        &self.element(label)["id"]
    }

    /// Where an element is listed on the screen.
    #[track_caller]
    pub fn bounds(&self, label: &str) -> Area {
        let listed = self.element(label)["bounds"].clone();
        let [x, y, width, height] = serde_json::from_value(listed).expect("four numbers");
        Area { x, y, width, height }
    }

    /// The text block after the JSON.
    pub fn outline(&self) -> &str {
        self.texts
            .iter()
            .skip_while(|text| !text.starts_with('{'))
            .nth(1)
            .map_or("", String::as_str)
    }

    #[track_caller]
    pub fn picture(&self) -> Picture {
        let Some(jpeg) = &self.jpeg else { panic!("no picture in {self}") };
        Picture::from_jpeg(jpeg)
    }
}

impl Index<&str> for Reply {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.json[field]
    }
}

/// Leaves out the elements, which would bury the rest.
impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = self.json.clone();
        if let Some(elements) = json.get_mut("ui_elements") {
            *elements = self.elements().len().into();
        }
        write!(formatter, "{json}")
    }
}

/// The fields of both objects.
pub fn merged(mut first: Value, second: Value) -> Value {
    let Value::Object(fields) = second else { panic!("not an object: {second}") };
    first.as_object_mut().expect("an object").extend(fields);
    first
}
