//! The step that would repeat a call on a fresh desktop.

use platform::{Point, Rect, Role, Window};
use protocol::args::PicturePoint;
use protocol::secrets::Secrets;
use protocol::timing::LONGEST_LAUNCH_MS;
use protocol::trace::{Ending, Replay};
use protocol::{Addressing, ControlName, Tool};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::changes::Changes;
use super::naming::{self, Means};
use super::recorder::Target;
use crate::names::{Purpose, Selector};

/// Arguments that mean something only on the desktop of the recording, or only shape a result.
const FLEETING: [&str; 7] = ["on", "snapshot", "pid", "window", "target", "observe", "screenshot"];

/// A step that still has its typed text.
pub struct Draft {
    tool: &'static Tool,
    fields: Map<String, Value>,
    warnings: Vec<&'static str>,
    pub is_in_terminal: bool,
}

impl Draft {
    /// None for a read other than `wait`, which changes nothing and checks nothing.
    pub fn of(target: &Target, changes: &Changes) -> Option<Self> {
        let tool = target.written.tool;
        let Value::Object(mut fields) = target.written.to_json() else { return None };
        let windows = if target.windows.is_empty() { changes.windows() } else { &target.windows };
        if tool.addressing() == Addressing::Condition {
            let fields = condition(fields, windows)?;
            return Some(Self { tool, fields, warnings: Vec::new(), is_in_terminal: false });
        }
        if tool.effect(&fields.clone().into()).only_reads() || !tool.is_action {
            return None;
        }
        fields.retain(|name, _| !FLEETING.contains(&name.as_str()));
        // `run` passes its own, and another machine has other folders.
        if fields.contains_key("cwd") {
            fields.get_mut("env").and_then(Value::as_object_mut).map(|it| it.shift_remove("PATH"));
            fields.retain(|name, value| !(name == "env" && *value == json!({})));
            fields.retain(|name, value| !(name == "timeout_ms" && *value == LONGEST_LAUNCH_MS));
        }
        if let Some(Value::Object(expect)) = fields.shift_remove("expect") {
            fields.extend(condition(expect, windows).map(|it| ("expect".into(), it.into())));
        }
        let rows = target.snapshot.iter().flat_map(|it| &*it.rows);
        let is_in_terminal = rows.clone().any(|row| row.node.role == Role::Terminal);
        let mut draft = Self { tool, fields, warnings: Vec::new(), is_in_terminal };
        for name in target.written.controls() {
            draft.name_control(target, &name, changes);
        }
        draft.make_points_fractions(target);
        if let Some(window) = target.window() {
            draft.name_window(target, window, windows);
        }
        if draft.fields.shift_remove("to_snapshot").is_some() {
            draft.warnings.push("It ended in another window, which a step cannot do.");
        }
        if ["menubar_click", "notification_action"].contains(&tool.short_name()) {
            draft
                .warnings
                .push("It names an item by an id that holds only on the recorded desktop.");
        }
        Some(draft)
    }

    fn name_window(&mut self, target: &Target, window: &Window, all: &[Window]) {
        let mut name = naming::window(window, all);
        // A dialog without a title is answered by way of the window that it serves.
        let parent = all.iter().find(|it| Some(it.id) == window.parent).filter(|_| name.is_none());
        let button = aimed_row(target).filter(|it| it.node.role == Role::Button);
        if let Some(parent) = parent {
            if let (Some(button), "click", Ok(answer)) =
                (button, self.tool.short_name(), Tool::find("dialog_answer"))
            {
                self.tool = answer;
                self.fields = Map::from_iter([("button".into(), json!(button.element.label))]);
            }
            name = naming::window(parent, all).filter(|_| self.tool.takes("button"));
        }
        if name.is_none() && self.tool.addressing() != Addressing::AppTarget {
            self.warnings.push("No name fits only its window.");
        }
        let name = name.unwrap_or_else(|| window.app.name.clone());
        self.fields.shift_insert(0, "on".into(), name.into());
    }

    fn name_control(&mut self, target: &Target, name: &ControlName, changes: &Changes) {
        let purpose = Purpose::of(self.tool);
        let has_id = Selector::new(&name.written, name.within.as_deref(), None, purpose).has_id();
        if !has_id && name.written.trim().parse::<u64>().is_err() {
            return;
        }
        let means = if name.argument == "element" { Means::Any } else { Means::NameAlone };
        let named = target.snapshot.as_ref().and_then(|aimed_in| {
            let mut resolved = target.resolved.controls().into_iter();
            let id = resolved.find(|it| it.argument == name.argument)?.written;
            let node = &aimed_in.row(&id).ok()?.node.id;
            // A look at a part of the window does not show what else a name fits.
            let whole = changes.latest(&aimed_in.window).filter(|_| !aimed_in.whole);
            whole.into_iter().chain([aimed_in]).find_map(|snapshot| {
                let index = snapshot.rows.iter().position(|row| row.node.id == *node)?;
                naming::control(snapshot, index, purpose, means)
            })
        });
        let Some(mut named) = named else {
            return self.warnings.push("No name fits only its control, so it still has an id.");
        };
        if means == Means::Any {
            self.fields.retain(|name, _| name != "within" && name != "nth");
        }
        if named.contains_key("nth") {
            self.warnings.push("It rests on the control's position among its like.");
        }
        self.fields.extend(named.shift_remove("element").map(|it| (name.argument.into(), it)));
        self.fields.extend(named);
    }

    fn make_points_fractions(&mut self, target: &Target) {
        let mut has_point = false;
        let is_point = |name: &String| ["point", "from", "to", "path"].contains(&name.as_str());
        for (_, field) in self.fields.iter_mut().filter(|(name, _)| is_point(name)) {
            let points = match field {
                Value::Array(several) => &mut several[..],
                one => std::slice::from_mut(one),
            };
            for point in points {
                if let Some([x, y, ..]) = place_of(target, point) {
                    (*point, has_point) = (json!({"x": x, "y": y}), true);
                }
            }
        }
        self.warnings
            .extend(has_point.then_some("It rests on a point, which moves with the layout."));
    }

    /// None for a call that did nothing, or a wait that found nothing.
    pub fn finish(mut self, ending: Ending, secrets: &Secrets, keeps_text: bool) -> Option<Replay> {
        match ending {
            Ending::Completed => {}
            Ending::Unknown => self.warnings.push("Its outcome was unknown when it was recorded."),
            Ending::Unmet if self.fields.shift_remove("expect").is_some() => {}
            _ => return None,
        }
        self.fields.shift_insert(0, "tool".into(), self.tool.short_name().into());
        let mut step = Value::Object(self.fields);
        secrets.in_arguments(self.tool, &mut step, keeps_text);
        Some(Replay { step, warnings: self.warnings.into_iter().map(String::from).collect() })
    }
}

/// The condition with a name in place of its pid and window. None if it rests on a snapshot.
fn condition(mut fields: Map<String, Value>, all: &[Window]) -> Option<Map<String, Value>> {
    let number = |value: Option<&Value>| value?.as_u64().or(value?.as_str()?.trim().parse().ok());
    let id = number(fields.get("window")).or(number(fields.get("on")));
    let pid = number(fields.get("pid"));
    if id.is_some() || pid.is_some() {
        let name = match id {
            Some(id) => naming::window(all.iter().find(|it| it.id == id)?, all)?,
            None => all.iter().find(|it| Some(it.app.process.pid.into()) == pid)?.app.name.clone(),
        };
        fields.retain(|name, _| !FLEETING.contains(&name.as_str()));
        if !fields.keys().any(|name| name.starts_with("title")) {
            fields.shift_insert(0, "on".into(), name.into());
        }
    }
    let name = fields.get("element").and_then(|it| it["name"].as_str());
    let has_id = name.is_some_and(|it| Selector::new(it, None, None, Purpose::Any).has_id());
    (!has_id && !fields.contains_key("scope")).then_some(fields)
}

fn aimed_row(target: &Target) -> Option<&crate::row::Row> {
    target.snapshot.as_ref()?.row(&target.resolved.controls().last()?.written).ok()
}

/// Where the call is aimed, in fractions of its window.
pub fn marks(target: &Target) -> Vec<[f64; 4]> {
    let arguments = target.resolved.to_json();
    let snapshot = target.snapshot.as_ref();
    let labelled = |label: &str| {
        let selector = Selector::new(label, None, None, Purpose::Any);
        snapshot?.find(&selector).ok()
    };
    let focused = || {
        let is_for_focus = ["insert", "key"].contains(&target.resolved.tool.short_name());
        snapshot?.rows.iter().find(|row| is_for_focus && row.element.focused.is_some())
    };
    let title = arguments["button"].as_str().or(arguments["path"][0].as_str());
    let row = aimed_row(target).or_else(focused).or_else(|| labelled(title?));
    let area = row.and_then(|it| Some(fractions(it.node.visible?, snapshot?.window.bounds)));
    let points = ["point", "from", "to"].map(|name| place_of(target, &arguments[name]));
    points.into_iter().chain([area]).flatten().collect()
}

fn place_of(target: &Target, point: &Value) -> Option<[f64; 4]> {
    let (point, window) = (PicturePoint::deserialize(point).ok()?, target.window()?.bounds);
    let Point { x, y } = target.pixels.as_ref()?.locate(point, window).ok()?;
    // The middle of the pixel leads back to that pixel.
    let [x, y, width, height] = fractions(Rect::new(x, y, 1, 1), window);
    let rounded = |fraction: f64| (fraction * 1e4).round() / 1e4;
    Some([rounded(x + width / 2.0), rounded(y + height / 2.0), 0.0, 0.0])
}

fn fractions(area: Rect, window: Rect) -> [f64; 4] {
    let (width, height) = (f64::from(window.width.max(1)), f64::from(window.height.max(1)));
    let (x, y) = (f64::from(area.x) - f64::from(window.x), f64::from(area.y) - f64::from(window.y));
    [x / width, y / height, f64::from(area.width) / width, f64::from(area.height) / height]
}
