//! A trace as a file for `run`.

use protocol::trace::{Event, Replay};
use protocol::{Error, Tool, json_line};
use serde_json::{Value, json};

use super::timeline::{Entry, Timeline};
use crate::run::file::TEXT_VARIABLE;
use crate::shell::paths;

#[derive(Default)]
struct Lines {
    /// Each step with the comments above it.
    steps: Vec<(Vec<String>, Value)>,
    comments: Vec<String>,
    variables: usize,
}

pub fn render(timeline: &Timeline) -> Result<String, Error> {
    let mut lines = Lines::default();
    // An action's checks follow the agent's own waits, which may have allowed for more time.
    let mut unchecked: Option<&Entry> = None;
    for (index, entry) in timeline.entries.iter().enumerate() {
        lines.note_gaps(timeline, index);
        let sends_input = entry.aim.as_ref().is_some_and(|it| it.sends_input);
        let replay = entry.end.as_ref().and_then(|it| it.replay.as_ref());
        if replay.is_some() && entry.aim.is_some() {
            lines.add_checks(unchecked.take());
            unchecked = Some(entry);
        }
        match replay {
            Some(replay)
                if sends_input && entry.end.as_ref().is_some_and(|it| it.app_exit.is_some()) =>
            {
                lines.add_ending(replay);
            }
            Some(replay) => lines.add(replay),
            None if entry.end.is_none() && sends_input => {
                lines
                    .comments
                    .push(format!("A `{}` that never ended is left out.", entry.start.tool));
            }
            None => {}
        }
    }
    lines.add_checks(unchecked);
    lines.note_gaps(timeline, timeline.entries.len());
    if lines.steps.is_empty() {
        return Err(Error::invalid("The trace has no action that was sent.")
            .with_hint("`desktop-tools trace html` shows what it has."));
    }
    Ok(lines.text())
}

impl Lines {
    fn note_gaps(&mut self, timeline: &Timeline, index: usize) {
        for (_, note) in timeline.notes.iter().filter(|(entries, _)| *entries == index) {
            if let Event::Gap { reason } = note {
                self.comments.push(format!("Steps may be missing here. {reason}"));
            }
        }
    }

    fn add(&mut self, Replay { step, warnings }: &Replay) {
        let (mut step, mut comments) = (step.clone(), std::mem::take(&mut self.comments));
        comments.extend_from_slice(warnings);
        if let Some(fields) = step.as_object_mut().filter(|it| it.get("text") == Some(&Value::Null))
        {
            self.variables += 1;
            let name = format!("DESKTOP_TEXT_{}", self.variables);
            comments.push(format!("Its text may be a password, and was not recorded. Set {name}."));
            fields.shift_remove("text");
            fields.insert(TEXT_VARIABLE.into(), name.into());
        }
        if let Ok(here) = std::env::current_dir() {
            paths::make_relative(&mut step, &here);
        }
        if lacks_a_value(&step) {
            comments.push("What is null may be secret, and was not recorded. Fill it in.".into());
        }
        self.steps.push((comments, step));
    }

    /// Adds an action that ended its app, which then gives no receipt.
    fn add_ending(&mut self, replay: &Replay) {
        let mut replay = replay.clone();
        let tool = replay.step["tool"].as_str().and_then(|name| Tool::find(name).ok());
        if tool.is_some_and(|it| it.takes("expect")) && replay.step["expect"].is_null() {
            replay.step["expect"] = json!({"until": "window_gone"});
        }
        self.add(&replay);
        if let Some(on) = replay.step.get("on") {
            self.steps.push((Vec::new(), json!({"tool": "wait", "on": on, "until": "app_quit"})));
        }
    }

    fn add_checks(&mut self, action: Option<&Entry>) {
        for check in action.iter().flat_map(|it| it.checks.values()).flatten().filter_map(portable)
        {
            let check = &check;
            let mut since = self.steps.iter().rev().take_while(|(_, it)| it["tool"] == "wait");
            // The agent's own wait may name the same window in other words.
            let parts = ["until", "element", "within", "text", "title"];
            let has_text = check.get("text").is_some();
            let is_same = |step: &Value| {
                step == check || (has_text && parts.iter().all(|it| step[it] == check[it]))
            };
            if !since.any(|(_, step)| is_same(step)) {
                self.steps.push((Vec::new(), check.clone()));
            }
        }
    }

    fn text(&self) -> String {
        let comment = |text: &String| format!("  // {}\n", host::printable(text));
        let step = |(comments, step): &(Vec<String>, Value)| {
            format!("{}  {}", String::from_iter(comments.iter().map(comment)), json_line(step))
        };
        let steps = Vec::from_iter(self.steps.iter().map(step)).join(",\n");
        format!(
            "{{\"steps\": [\n{steps}\n{}]}}",
            String::from_iter(self.comments.iter().map(comment))
        )
    }
}

/// The check without the current folder's path, which another checkout would not show.
fn portable(check: &Value) -> Option<Value> {
    let here = std::env::current_dir().ok().filter(|it| it.parent().is_some());
    let Some(here) = here.map(|it| it.to_string_lossy().into_owned()) else {
        return Some(check.clone());
    };
    let mut fields = check.as_object()?.clone();
    let after = |name: &str| Some(check[name].as_str()?.rsplit_once(&here)?.1.trim());
    if let Some(rest) = after("title") {
        fields.shift_remove("title");
        fields.insert("title_contains".into(), rest.into());
    } else if let Some(rest) = after("text") {
        fields.extend([("until".into(), "text_contains".into()), ("text".into(), rest.into())]);
    }
    let says_nothing = [after("title"), after("text")].contains(&Some(""));
    let names_it = ["on", "element", "within"].into_iter().any(|name| after(name).is_some());
    (!says_nothing && !names_it).then(|| fields.into())
}

/// A null among a block's rows is a cell to leave as it is.
fn lacks_a_value(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            fields.iter().any(|(name, it)| lacks_a_value(it) && !(name == "rows" && it.is_array()))
        }
        Value::Array(items) => items.iter().any(lacks_a_value),
        other => other.is_null(),
    }
}
