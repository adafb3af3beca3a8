//! Checks that are drawn from what an action has changed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use platform::{NodeId, Role, Window, WindowId, WindowKind};
use serde_json::{Value, json};

use super::naming::{self, Means};
use super::recorder::{Sight, Target};
use crate::names::Purpose;
use crate::names::window::Fits;
use crate::row::Row;
use crate::snapshot::Snapshot;

/// How many checks one window's controls give.
const MOST_CHECKS: usize = 3;
/// A control that changes more often than this between two inputs is a clock or the like.
const MOST_IDLE_CHANGES: usize = 1;
const LONGEST_TEXT: usize = 400;

/// The latest looks, and those before the latest input.
#[derive(Default)]
pub struct Changes {
    latest: HashMap<WindowId, Arc<Snapshot>>,
    windows: Arc<[Window]>,
    before: HashMap<WindowId, Arc<Snapshot>>,
    windows_before: Arc<[Window]>,
    /// The window that got the latest input.
    target: Option<Window>,
    /// The windows that have been seen since.
    seen: HashSet<WindowId>,
    /// How often each control has changed by itself.
    idle_changes: HashMap<NodeId, usize>,
}

impl Changes {
    pub fn windows(&self) -> &[Window] {
        &self.windows
    }

    pub fn latest(&self, window: &Window) -> Option<&Arc<Snapshot>> {
        self.latest.get(&window.id)
    }

    pub fn input_begins(&mut self, target: &Target) {
        if target.snapshot.is_none() {
            self.windows = target.windows.as_slice().into();
        }
        (self.before, self.windows_before) = (self.latest.clone(), Arc::clone(&self.windows));
        self.target = target.window().cloned();
        self.seen.clear();
        self.idle_changes.retain(|_, count| *count > MOST_IDLE_CHANGES);
    }

    /// Notes a look, and gives its checks unless it is of only a part of the window.
    pub fn note(&mut self, Sight { snapshot, windows, .. }: &Sight) -> Option<Vec<Value>> {
        self.windows = Arc::clone(windows);
        self.latest.retain(|id, _| windows.iter().any(|it| it.id == *id));
        if !snapshot.whole && !snapshot.rows.is_empty() {
            return None;
        }
        let id = snapshot.window.id;
        let previous = self.latest.insert(id, Arc::clone(snapshot));
        let is_idle = !self.seen.insert(id);
        if let Some(previous) = &previous {
            // The input may be why a control has changed at first. A clock's digits then go on changing.
            let has_ticked = |row: &Row| {
                let was = previous.rows.iter().find(|it| it.node.id == row.node.id);
                was.is_some_and(|was| shape(text(was)) == shape(text(row)))
            };
            let changed = differing(previous, snapshot).map(|index| &snapshot.rows[index]);
            for row in changed.filter(|row| is_idle || has_ticked(row)) {
                *self.idle_changes.entry(row.node.id.clone()).or_default() += 1;
            }
        }
        let Some(target) = &self.target else { return Some(Vec::new()) };
        let window = &snapshot.window;
        let is_related =
            window.app.process == target.app.process || window.parent == Some(target.id);
        let mut checks = Vec::from_iter(self.closing(target));
        if is_related {
            checks.extend(self.of_window(snapshot).into_iter().flatten());
        }
        Some(checks)
    }

    fn closing(&self, target: &Window) -> Option<Value> {
        let name = naming::window(target, &self.windows_before)?;
        let has_gone = self.windows.iter().all(|it| it.id != target.id)
            && Fits::new(&self.windows, &name).windows.is_empty();
        has_gone.then(|| check(&name, "window_gone", json!({})))
    }

    fn of_window(&self, now: &Snapshot) -> Option<Vec<Value>> {
        let window = &now.window;
        let on = naming::window(window, &self.windows).filter(|name| !is_fleeting(name));
        let Some(was) = self.windows_before.iter().find(|it| it.id == window.id) else {
            let parent = self.windows.iter().find(|it| Some(it.id) == window.parent);
            return Some(vec![match on {
                Some(on) => check(&on, "window_appears", json!({})),
                None if window.kind == WindowKind::Dialog => {
                    check(&naming::window(parent?, &self.windows)?, "dialog_appears", json!({}))
                }
                None => return None,
            }]);
        };
        let (on, mut checks) = (on?, Vec::new());
        if was.title != window.title && !is_fleeting(&window.title) && !window.title.is_empty() {
            checks.push(json!({"tool": "wait", "until": "window_appears", "title": window.title}));
        }
        if let Some(before) = self.before.get(&window.id) {
            checks.extend(self.of_controls(&on, before, now));
        }
        Some(checks)
    }

    fn of_controls(&self, on: &str, before: &Snapshot, now: &Snapshot) -> Vec<Value> {
        let is_steady = |row: &Row| {
            self.idle_changes.get(&row.node.id).is_none_or(|count| *count <= MOST_IDLE_CHANGES)
                && !matches!(row.node.role, Role::ProgressBar | Role::ScrollBar | Role::Tooltip)
                && !row.node.secure
                && row.element.value_omitted.or(row.element.label_omitted).is_none()
                && !is_fleeting(text(row))
                && text(row).len() <= LONGEST_TEXT
        };
        let changed = differing(before, now).filter(|index| is_steady(&now.rows[*index]));
        let (values, others): (Vec<_>, Vec<_>) = changed.partition(|index| {
            let row = &now.rows[*index];
            row.element.value.is_some() && before.element_id(&row.node.id).is_some()
        });
        let of_value = |index: &usize| {
            let mut fields = naming::control(now, *index, Purpose::Any, Means::NoValue)?;
            fields.insert("text".into(), text(&now.rows[*index]).into());
            (!fields.contains_key("nth")).then(|| check(on, "text_equals", fields.into()))
        };
        let mut told = HashSet::new();
        let of_text = |index: &usize| {
            let text = text(&now.rows[*index]).trim();
            let had_it = |Row { element, .. }: &Row| {
                element.label.contains(text) || element.value.iter().any(|it| it.contains(text))
            };
            (!before.rows.iter().any(had_it) && told.insert(text))
                .then(|| check(on, "text_contains", json!({"text": text})))
        };
        let gone = |index: usize| {
            let row = &before.rows[index];
            let is_like = |it: &Row| it.node.id == row.node.id || text(it) == text(row);
            let is_gone = is_steady(row) && !text(row).is_empty() && !now.rows.iter().any(is_like);
            let name =
                is_gone.then(|| naming::control(before, index, Purpose::Any, Means::NameAlone));
            let name = name??.shift_remove("element")?;
            name.as_str()?
                .contains('"')
                .then(|| check(on, "element_gone", json!({"element": name})))
        };
        let unnamed = values.iter().filter(|index| of_value(index).is_none());
        let mut checks = Vec::from_iter(values.iter().filter_map(of_value).take(MOST_CHECKS));
        checks.extend(others.iter().chain(unnamed).filter_map(of_text).take(MOST_CHECKS));
        // What has left the view may only be scrolled away.
        if checks.is_empty() && now.steady_facts.offscreen_omitted.is_none() {
            checks.extend((0..before.rows.len()).find_map(gone));
        }
        checks.truncate(MOST_CHECKS);
        checks
    }
}

fn check(on: &str, until: &str, fields: Value) -> Value {
    let head = [("tool", "wait"), ("on", on), ("until", until)];
    let head = head.into_iter().map(|(name, value)| (name.to_owned(), json!(value)));
    head.chain(fields.as_object().cloned().unwrap_or_default()).collect()
}

fn text(row: &Row) -> &str {
    row.element.value.as_deref().unwrap_or(&row.element.label)
}

/// The indices of the controls that are new, or have another text.
fn differing(before: &Snapshot, now: &Snapshot) -> impl Iterator<Item = usize> {
    let known: HashMap<_, _> = before.rows.iter().map(|row| (&row.node.id, text(row))).collect();
    let differs = move |(_, row): &(usize, &Row)| known.get(&row.node.id) != Some(&text(row));
    now.rows.iter().enumerate().filter(differs).map(|(index, _)| index)
}

/// The text with a 0 for each digit.
fn shape(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_digit(), "0")
}

/// Whether the text looks like a time, a date, a duration or work in progress, which another run
/// would not show.
fn is_fleeting(text: &str) -> bool {
    let shape = shape(text);
    let shapes =
        ["0:00", "0000-00-00", "0/00/00", "0/0/00", "0.00.00", "0 ms", "0ms", "0.0 s", " ago"];
    shapes.iter().any(|it| shape.contains(it))
        || shape.trim_end().ends_with('…')
        || shape.ends_with("...")
}
