//! Recorded calls and results. `UPDATE_GOLDEN=1` writes them anew.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Reply;

/// Fields whose values differ from run to run, or with the installed fonts and themes.
const VOLATILE: &str = "pid frontmost_pid window window_id key_window_id sheet_of_window_id \
    process_start_identity_decimal snapshot snapshot_id from_snapshot x y width height elapsed_ms polls \
    change_count bytes traversed_element_count offscreen_omitted call_id";
/// Fields that follow the focus, which a new window may have for a moment.
const INCIDENTAL: [&str; 3] = ["focus_restoration", "active", "focused"];
/// The start of our tray item's title. The rest changes with the clock.
const OUR_ITEM: &str = "Desktop Tools:";
const DESK: &str = "/tmp/desk-";

pub fn golden_file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../cli/tests/golden", &format!("{name}.json")].iter().collect()
}

#[track_caller]
pub fn assert_golden(name: &str, value: &Value) {
    let (path, text) = (golden_file(name), format!("{value:#}\n"));
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, &text).expect("a golden file");
    }
    let kept = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(
        kept == text,
        "{name}.json differs. If that is meant, run with UPDATE_GOLDEN=1.\n{value}"
    );
}

impl Reply {
    /// Asserts that the call and its result are the ones recorded for its tool.
    #[track_caller]
    pub fn golden(self) -> Self {
        let mut record = json!({"arguments": self.call["arguments"], "result": self.json, "has_image": self.jpeg.is_some()});
        steady("", &mut record);
        let tool = self.call["name"].as_str().expect("a tool's call");
        if crate::system::is_the_recorded_desktop() {
            assert_golden(tool, &record);
        } else {
            assert_has_recorded_fields(tool, &self.json);
        }
        self
    }
}

/// Names, places and routes differ from desktop to desktop. The fields of a result do not.
#[track_caller]
fn assert_has_recorded_fields(tool: &str, result: &Value) {
    let text = std::fs::read_to_string(golden_file(tool)).expect("a golden file");
    let recorded: Value = serde_json::from_str(&text).expect("JSON");
    for field in recorded["result"].as_object().expect("a recorded result").keys() {
        assert!(result.get(field).is_some(), "{tool} gave no `{field}`: {result}");
    }
}

fn steady(field: &str, value: &mut Value) {
    let is_volatile = VOLATILE.split_whitespace().any(|it| it == field);
    match value {
        Value::Object(fields) => {
            fields.retain(|name, value| {
                !(INCIDENTAL.contains(&name.as_str()) || (name == "key" && *value == true))
            });
            fields.iter_mut().for_each(|(name, value)| steady(name, value));
        }
        Value::Array(_) if field == "bounds" => *value = json!("[x, y, width, height]"),
        Value::Array(items) => {
            items.truncate(if field == "ui_elements" { 1 } else { usize::MAX });
            items.iter_mut().for_each(|item| steady("", item));
        }
        Value::Number(_) if is_volatile => *value = json!(0),
        Value::String(text) if is_volatile || (field == "id" && text.starts_with('n')) => {
            *text = "…".into()
        }
        Value::String(text) if text.starts_with(OUR_ITEM) => *text = format!("{OUR_ITEM} …"),
        Value::String(text) if text.starts_with("elem_") => *text = "elem_…".into(),
        Value::String(text) => {
            if let Some(at) = text.find(DESK) {
                text.replace_range(at..at + DESK.len() + 6, "/…");
            }
        }
        _ => {}
    }
}
