//! `desktop_dialog` and `desktop_dialog_answer`.

use std::path::Path;
use std::time::Duration;

use platform::{Code, Error, Gesture, Result, Role, Window, WindowKind};
use protocol::args::{self, Condition, DialogAnswer, Expect, Until};
use protocol::{Outcome, Rendering, Reply};
use serde_json::{Value, json};

use super::keyboard::{is_field, plain_text, replacement};
use super::pointer::click_on;
use crate::action::{Plan, act, unless, verify};
use crate::condition::poll;
use crate::inventory::{is_over, window_target};
use crate::observe::{self, Row, Seen, View, description};
use crate::text::{listed, quoted, titled};
use crate::{Call, guard, target};

const MOST_OTHERS: usize = 60;
const CLOSING_MS: u64 = 750;
const ENABLING: Duration = Duration::from_secs(1);

pub fn dialog(call: &Call, arguments: &args::Dialog) -> Result<Reply> {
    let window = find(call, &target::windows(call, &arguments.target)?)?;
    let seen = observe::inspect(call, window.app.process.pid, window.id, &View::default())?;
    let is_file_dialog = call.desktop.chosen_file(&window, call.stop)?.is_some();
    let button = |Row { node, element }: &Row| json!({ "title": element.label, "is_enabled": !node.disabled, "is_default": node.is_default });
    let field = |(index, Row { node, element }): (usize, &Row)| {
        json!({
            "index": index, "title": element.label, "value": element.value,
            "placeholder": element.placeholder, "is_enabled": !node.disabled,
        })
    };
    let other = |Row { element, .. }: &Row| {
        let value = element.checked.map_or(json!(element.value), Value::Bool);
        json!({ "role": element.role, "title": element.label, "value": value })
    };
    let named = seen.snapshot.rows.iter().filter(|row| !row.element.label.is_empty());
    let (texts, mut others): (Vec<_>, Vec<_>) = named
        .filter(|row| !is_button(row) && !is_field(&row.node) && row.node.role != Role::Group)
        .partition(|row| matches!(row.node.role, Role::StaticText | Role::Heading));
    // GTK's cells hold a cell with the same text.
    others.dedup_by(|Row { element: inner, .. }, Row { element: outer, .. }| {
        (inner.role, &inner.label) == (outer.role, &outer.label) && inner.depth > outer.depth
    });
    let mut data = json!({
        "target": window_target(&window),
        "application_name": window.app.name,
        "window_title": window.title,
        "dialog": { "title": window.title, "role": Role::Dialog, "is_file_dialog": is_file_dialog, "bounds": window.bounds },
        "buttons": buttons(&seen).map(button).collect::<Value>(),
        "text_fields": fields(&seen).enumerate().map(field).collect::<Value>(),
        "static_texts": texts.iter().map(|row| &*row.element.label).collect::<Value>(),
    });
    let (listed, mut outline) = (others.iter().copied().take(MOST_OTHERS), None);
    match call.rendering {
        Rendering::Json => data["other_elements"] = listed.map(other).collect(),
        Rendering::Outline => {
            let lines: Vec<_> = listed.map(|row| description(&row.element)).collect();
            outline = Some(lines.join("\n")).filter(|lines| !lines.is_empty());
            data["dialog"] = json!({ "is_file_dialog": is_file_dialog });
            for list in ["buttons", "text_fields"] {
                data[list].as_array_mut().into_iter().flatten().for_each(leave_out_the_usual);
            }
        }
    }
    if let Some(error) = &seen.facts.accessibility_error {
        data["accessibility_error"] = json!(error);
    } else if others.len() > MOST_OTHERS || seen.facts.truncated.is_some() {
        data["note"] = json!("Some elements are left out; desktop_inspect reaches them.");
    }
    Ok(Reply { outline, ..Reply::read(data) })
}

fn leave_out_the_usual(control: &mut Value) {
    if let Some(facts) = control.as_object_mut() {
        facts.retain(|name, value| match name.as_str() {
            "is_enabled" => *value == false,
            "is_default" => *value == true,
            _ => !value.is_null(),
        });
    }
}

pub fn answer(call: &Call, arguments: &DialogAnswer) -> Result<Reply> {
    let DialogAnswer { button, field, text, path, foreground, .. } = arguments;
    let look = || {
        let named = target::windows(call, &arguments.dialog.target)?;
        for window in &named {
            guard::refuse_protected_or_tray(call, &window.app)?;
        }
        let window = find(call, &named)?;
        guard::refuse_protected(call, &window.app)?;
        let meant = call.engine.told.meant_dialog(call, &window, &named)?;
        let seen = target::look_for(call, &window, meant)?;
        // Only a path can be entered without the controls.
        seen.facts.accessibility_error.clone().filter(|_| path.is_none()).map_or(Ok(seen), Err)
    };
    let (mut reply, echo, value) = match (button, field, text, path) {
        (Some(title), None, None, None) => {
            (press(call, &look()?, title, *foreground)?, "button", json!(title))
        }
        (None, Some(index), Some(text), None) => {
            let text = plain_text(text)?;
            (fill(call, &look()?, *index, text, *foreground)?, "field", json!(index))
        }
        (None, None, None, Some(path)) => {
            if !Path::new(path).is_absolute() || path.contains(char::is_control) {
                return Err(Error::invalid("`path` must be absolute, without control characters."));
            }
            (choose(call, &look()?, path, *foreground)?, "path", json!(path))
        }
        _ => return Err(Error::invalid("Give `button`, or `field` with `text`, or `path`.")),
    };
    if reply.outcome != Some(Outcome::Refused) {
        reply.data["action"][echo] = value;
    }
    // The wait for the dialog's end was ours, and `target_availability` says what came of it.
    if let (Rendering::Outline, Some(facts)) = (call.rendering, reply.data.as_object_mut()) {
        facts.shift_remove("expectation");
    }
    Ok(reply)
}

fn press(call: &Call, seen: &Seen, title: &str, foreground: bool) -> Result<Reply> {
    let missing = |code, why: &str| {
        let titles = listed(buttons(seen).map(|row| row.node.label.as_str()));
        Error::new(code, format!("The dialog has {why} {}.", quoted(title)))
            .with_hint(format!("Its buttons are {titles}."))
    };
    let row = match titled(buttons(seen), title, |row| &row.node.label)[..] {
        [only] => only,
        [] => return Err(missing(Code::ItemNotFound, "no button")),
        _ => return Err(missing(Code::TargetAmbiguous, "several buttons")),
    };
    // GTK enables a file dialog's button a moment after the last change of the name.
    let window = &seen.snapshot.window;
    let is_enabled =
        || call.desktop.probe(window, &row.node.id, call.stop).is_ok_and(|it| !it.disabled);
    if row.node.disabled {
        poll(call, Some(window), ENABLING, || is_enabled().then_some(()))?;
    }
    // An app that ends with its dialog gives no receipt.
    let expect = Expect { condition: Condition::only(Until::WindowGone), timeout_ms: CLOSING_MS };
    let how = args::Act { expect: Some(expect), ..target::act_on(seen, foreground) };
    let reply =
        act(call, &how, |checked| Ok(Plan::new(click_on(checked.element(&row.element.id)?))))?;
    if reply.outcome != Some(Outcome::Refused) {
        call.engine.told.answered(call, window);
    }
    Ok(reply)
}

fn fill(call: &Call, seen: &Seen, index: usize, text: String, foreground: bool) -> Result<Reply> {
    let count = fields(seen).count();
    let missing = || {
        Error::new(
            Code::ElementNotFound,
            format!("The dialog has {count} text field(s), counted from 0."),
        )
    };
    let row = fields(seen).nth(index).ok_or_else(missing)?;
    act(call, &target::act_on(seen, foreground), |checked| {
        replacement(checked.element(&row.element.id)?, text.clone())
    })
}

fn choose(call: &Call, seen: &Seen, path: &str, foreground: bool) -> Result<Reply> {
    let folder = Path::new(path).parent().unwrap_or(Path::new("/"));
    if !folder.is_dir() {
        return Err(Error::invalid(format!("`path` lies in {folder:?}, which is no folder.")));
    }
    act(call, &target::act_on(seen, foreground), |checked| {
        if call.desktop.chosen_file(&checked.window, call.stop)?.is_none() {
            return Err(Error::new(Code::Unsupported, "It is no file dialog.")
                .with_hint("Use `field` and `text`."));
        }
        let (mut plan, wanted) =
            (Plan::new(Gesture::ChooseFile(path.to_owned())), Some(path.to_owned()));
        let is_blind = seen.facts.accessibility_error.is_some();
        plan.proof = Some(Box::new(move |call, window, action| {
            if is_blind {
                let error = Error::new(
                    Code::DesktopActionUnverified,
                    "The path was typed, and the dialog describes no controls.",
                );
                return action.mark_unknown(error.with_hint("Do not repeat it. Check the picture with desktop_inspect, then desktop_click its button there."));
            }
            verify(
                call,
                Some(window),
                action,
                unless("The dialog's name field reads otherwise."),
                || call.desktop.chosen_file(window, call.stop).is_ok_and(|now| now == wanted),
            );
        }));
        Ok(plan)
    })
}

fn is_button(row: &Row) -> bool {
    row.node.role == Role::Button && !row.node.label.is_empty()
}

fn buttons(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_button(row))
}

fn fields(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_field(&row.node))
}

/// The innermost dialog. A portal's belongs to another process than the window that it serves.
fn find(call: &Call, named: &[Window]) -> Result<Window> {
    let all = call.desktop.windows()?;
    let belongs = |dialog: &&Window| {
        let is_named =
            |window: &Window| window.id == dialog.id && dialog.kind == WindowKind::Dialog;
        named.iter().any(|window| is_named(window) || is_over(dialog, window))
    };
    let found: Vec<_> = all.iter().filter(belongs).collect();
    let innermost = found.iter().filter(|dialog| !found.iter().any(|other| is_over(other, dialog)));
    match innermost.collect::<Vec<_>>()[..] {
        [only] => Ok((*only).clone()),
        [] => Err(Code::DialogNotFound.into()),
        _ => Err(Error::new(Code::TargetAmbiguous, "Several dialogs are open.")),
    }
}
