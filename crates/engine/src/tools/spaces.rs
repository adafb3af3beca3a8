//! `desktop_spaces` and `desktop_switch_space`.

use platform::{Code, Error, Mode, Rect, Result, ShellCommand, Space, Window, WindowKind};
use protocol::args::SwitchSpace;
use protocol::results::{
    Action, ActionResult, DisplaySpaces, SpaceFocus, SpaceKind, SpaceList, SpaceRow, SpaceWindow,
    SwitchSpaceDetails,
};

use crate::Call;
use crate::action::{Verification, desktop_lane, send_shell_command, verify};
use crate::inventory::Survey;

const MOST_WINDOWS: usize = 50;

pub fn spaces(call: &Call) -> Result<SpaceList> {
    let (spaces, survey) = (call.desktop.spaces()?, Survey::take(call)?);
    let display_of = |area| survey.display_of(area).unwrap_or(0);
    let describe = |display: usize, space: &Space| {
        let is_there = |it: &&Window| {
            it.kind != WindowKind::Shell
                && it.space.is_none_or(|id| id == space.id)
                && display_of(it.bounds) == display
        };
        let row = |it: &Window| SpaceWindow {
            pid: it.app.process.pid,
            window_id: it.id,
            app_name: it.app.name.clone(),
        };
        let mut windows = survey.windows.iter().filter(is_there).map(row);
        SpaceRow {
            space_id: space.id,
            index: space.index,
            name: space.name.clone(),
            kind: if space.is_fullscreen { SpaceKind::Fullscreen } else { SpaceKind::Desktop },
            is_current: space.is_current,
            windows: windows.by_ref().take(MOST_WINDOWS).collect(),
            windows_truncated: windows.next().is_some(),
        }
    };
    let display = |index: usize| {
        let own = spaces.iter().filter(|space| space.display.is_none_or(|only| only == index));
        DisplaySpaces {
            display_index: index,
            current_space_id: current(&spaces, index),
            spaces: own.map(|space| describe(index, space)).collect(),
        }
    };
    let key = survey.windows.iter().find(|window| window.focused);
    let pointer = call.desktop.devices()?.pointer;
    Ok(SpaceList {
        spans_displays: spaces.iter().all(|space| space.display.is_none()),
        displays: (0..survey.displays.len()).map(display).collect(),
        focus: SpaceFocus {
            pointer_display_index: pointer.map(|at| display_of(Rect::new(at.x, at.y, 1, 1))),
            frontmost_pid: key.map(|window| window.app.process.pid),
            key_window_id: key.map(|window| window.id),
            key_window_display_index: key.map(|window| display_of(window.bounds)),
        },
    })
}

pub fn switch(
    call: &Call,
    &SwitchSpace { space_id }: &SwitchSpace,
) -> Result<ActionResult<SwitchSpaceDetails>> {
    let _lane = desktop_lane(call)?;
    let spaces = call.desktop.spaces()?;
    let Some(wanted) = spaces.iter().find(|space| space.id == space_id) else {
        return Err(Error::new(
            Code::ItemNotFound,
            format!("None of the desktop's {} workspace(s) has that id.", spaces.len()),
        ));
    };
    let display = wanted.display.unwrap_or(0);
    let now = || call.desktop.spaces().ok().and_then(|spaces| current(&spaces, display));
    let mut action = Action::already_so();
    if !wanted.is_current {
        action = send_shell_command(call, Mode::Foreground, &ShellCommand::SwitchSpace(space_id))?;
        verify(call, None, &mut action, Verification::new("Another workspace is showing."), || {
            now() == Some(space_id)
        });
    }
    Ok(ActionResult::new(action, Some(SwitchSpaceDetails { space_after: now() }), None))
}

fn current(spaces: &[Space], display: usize) -> Option<u32> {
    let is_it = |space: &&Space| space.is_current && space.display.is_none_or(|it| it == display);
    spaces.iter().find(is_it).map(|space| space.id)
}
