//! `desktop_spaces` and `desktop_switch_space`.

use platform::{Code, Errand, Error, Mode, Rect, Result, Space, Window, WindowKind};
use protocol::Reply;
use protocol::args::SwitchSpace;
use protocol::results::Action;
use serde_json::{Value, json};

use crate::Call;
use crate::action::{desktop_lane, errand, prove, reply, unless};
use crate::inventory::Survey;

const MOST_WINDOWS: usize = 50;

pub fn spaces(call: &Call) -> Result<Reply> {
    let (spaces, survey) = (call.desktop.spaces()?, Survey::take(call.desktop)?);
    let display_of = |area| survey.display_of(area).unwrap_or(0);
    let describe = |display: usize, space: &Space| {
        let is_there = |it: &&Window| {
            it.kind != WindowKind::Shell
                && it.space.is_none_or(|id| id == space.id)
                && display_of(it.bounds) == display
        };
        let row = |it: &Window| json!({ "pid": it.app.process.pid, "window_id": it.id, "app_name": it.app.name });
        let mut windows = survey.windows.iter().filter(is_there).map(row);
        json!({
            "space_id": space.id, "index": space.id, "name": space.name, "kind": "desktop", "is_current": space.is_current,
            "windows": windows.by_ref().take(MOST_WINDOWS).collect::<Value>(),
            "windows_truncated": windows.next().is_some(),
        })
    };
    let display = |index: usize| {
        let described: Value = spaces.iter().map(|space| describe(index, space)).collect();
        json!({ "display_index": index, "current_space_id": current(&spaces), "spaces": described })
    };
    let key = survey.windows.iter().find(|window| window.focused);
    let pointer = call.desktop.devices()?.pointer;
    Ok(Reply::read(json!({
        "spans_displays": true,
        "displays": (0..survey.displays.len()).map(display).collect::<Value>(),
        "focus": {
            "pointer_display_index": pointer.map(|at| display_of(Rect::new(at.x, at.y, 1, 1))),
            "frontmost_pid": key.map(|window| window.app.process.pid),
            "key_window_id": key.map(|window| window.id),
            "key_window_display_index": key.map(|window| display_of(window.bounds)),
        },
    })))
}

pub fn switch(call: &Call, &SwitchSpace { space_id }: &SwitchSpace) -> Result<Reply> {
    let _lane = desktop_lane(call)?;
    let spaces = call.desktop.spaces()?;
    if spaces.iter().all(|space| space.id != space_id) {
        return Err(Error::new(
            Code::ItemNotFound,
            format!("The desktop has {} workspace(s).", spaces.len()),
        ));
    }
    let now = || call.desktop.spaces().ok().and_then(|spaces| current(&spaces));
    let mut action = Action::already_so();
    if current(&spaces) != Some(space_id) {
        action = errand(call, Mode::Foreground, &Errand::SwitchSpace(space_id))?;
        prove(call, None, &mut action, unless("Another workspace is showing."), || {
            now() == Some(space_id)
        });
    }
    action.details.set("space_after", now());
    Ok(reply(action, Value::Null))
}

fn current(spaces: &[Space]) -> Option<u32> {
    spaces.iter().find(|space| space.is_current).map(|space| space.id)
}
