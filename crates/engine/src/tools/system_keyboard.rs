//! `desktop_system_key` and `desktop_input_source`: the person's own keyboard.

use platform::{
    App, Chord, Code, Error, Key, Layout, Mode, Modifier, NamedKey, Pause, Result, ShellCommand,
    Window,
};
use protocol::args::{InputSource, SystemKey};
use protocol::results::{
    Action, ActionResult, FrontmostApp, InputSourceDetails, InputSourceList, InputSourceRow,
    ListOrAction, SystemKeyDetails,
};

use crate::action::secrets::{enters_text, refuse_secure};
use crate::action::{
    ActionLocks, Expectation, Verification, desktop_lane, refusal, send_shell_command,
    send_shell_command_in, verify,
};
use crate::guard::Access;
use crate::rules::{self, Rule};
use crate::text::{listed, quoted, titled};
use crate::{Call, guard};

pub fn system_key(call: &Call, arguments: &SystemKey) -> Result<ActionResult<SystemKeyDetails>> {
    let chord = Chord::parse(&arguments.key, &arguments.modifiers)?;
    call.caller.may_send(Mode::Foreground)?;
    refuse_way_to_withheld_app(call, &chord)?;
    let mut expectation = Expectation::new(call, arguments.expect.as_ref(), None)?;
    // A key that the desktop does not take goes to this window.
    let front = focused(call)?;
    front
        .iter()
        .try_for_each(|it| rules::obtain(call, &rules::of_window(call, it)?, Rule::Allow))?;
    let mut locks = ActionLocks::take(call, &Vec::from_iter(&front), Mode::Foreground)?;
    locks.session().await_pause(Pause::Keyboard, call.stop)?;
    let mut unmet = None;
    if let Some(Err(error)) = expectation.as_mut().map(|it| it.refuse_if_met(call, &mut unmet)) {
        return Ok(ActionResult::from(Action::refused(error)).with_expectation(unmet));
    }
    if focused(call)?.map(|window| window.id) != front.as_ref().map(|window| window.id) {
        return Err(Error::new(Code::PersonActive, "The focus has just moved to another window."));
    }
    if let Some(app) = active_app(call) {
        guard::authorize_app(call, &app, Access::Input)?;
    }
    if let Some(window) = &front {
        guard::authorize(call, window, Access::Unchecked)?;
        if enters_text(&chord) {
            refuse_password_field(call, window)?;
        }
    }
    let press =
        |session: &_| send_shell_command_in(call, session, &ShellCommand::SystemKey(&chord));
    let mut action = match locks.spending(call, front.as_slice(), press) {
        Ok(action) => action,
        Err(error) => return Ok(refusal(call, error).into()),
    };
    locks.session().end();
    front.iter().for_each(|window| call.desktop.settle(window, call.stop));
    drop(locks);
    let waited = expectation.map(|it| it.judge(call, &mut action));
    let now = rules::windows(call).unwrap_or_default().into_iter().find(|window| window.focused);
    let details = now.map(|Window { app, .. }| {
        let App { process, name, bundle_id } = app;
        SystemKeyDetails { frontmost: FrontmostApp { pid: process.pid, name, bundle_id } }
    });
    Ok(ActionResult::new(action, details, None).with_expectation(waited))
}

/// A shortcut of the desktop can switch to any app, close it, or put the screen on the clipboard.
fn refuse_way_to_withheld_app(call: &Call, chord: &Chord) -> Result<()> {
    use NamedKey::*;
    let only_adjusts = chord.modifiers.is_empty()
        && matches!(
            chord.key,
            Key::Named(
                VolumeUp
                    | VolumeDown
                    | Mute
                    | BrightnessUp
                    | BrightnessDown
                    | KeyboardBrightnessUp
                    | KeyboardBrightnessDown
            )
        );
    if only_adjusts { Ok(()) } else { rules::refuse_shortcuts(call) }
}

/// Whether desktops commonly take the chord for themselves, and do not pass it to the window.
pub fn is_usual_shortcut(call: &Call, Chord { key, modifiers }: &Chord) -> bool {
    use Modifier::*;
    let has = |wanted: &[Modifier]| modifiers.iter().any(|held| wanted.contains(held));
    let switches =
        matches!(key, Key::Named(NamedKey::Tab | NamedKey::Escape) | Key::Character(' '));
    if call.desktop.app_control().is_some() {
        let takes_picture = has(&[Shift]) && matches!(key, Key::Character('3'..='5'));
        return has(&[Command, Super]) && (switches || takes_picture);
    }
    let launches = matches!(key, Key::Function(1..=3));
    has(&[Super]) || (has(&[Option]) && (switches || launches || has(&[Command, Control])))
}

/// The active app on a desktop with [`platform::AppControl`], where one may have the keyboard without a window.
fn active_app(call: &Call) -> Option<App> {
    call.desktop.app_control()?.app_states().active.map(rules::bare_app)
}

fn focused(call: &Call) -> Result<Option<Window>> {
    Ok(call.desktop.windows()?.into_iter().find(|window| window.focused))
}

pub fn refuse_password_field(call: &Call, window: &Window) -> Result<()> {
    let probe = |id| call.desktop.probe(window, &id, call.stop);
    match call.desktop.focus(window, call.stop).and_then(|id| id.map(probe).transpose()) {
        Err(error) if matches!(error.code, Code::NoAccessibilityTree | Code::ElementNotFound) => {
            Ok(())
        }
        control => control?.as_ref().map_or(Ok(()), refuse_secure),
    }
}

pub fn input_source(
    call: &Call,
    InputSource { select }: &InputSource,
) -> Result<ListOrAction<InputSourceList, ActionResult<InputSourceDetails>>> {
    let Some(name) = select else {
        let layouts = call.desktop.layouts()?;
        let now = current(&layouts);
        let row = |Layout { id, name, kind, is_current }| InputSourceRow {
            id,
            name,
            kind,
            selected: is_current,
        };
        let sources = layouts.into_iter().map(row).collect();
        return Ok(ListOrAction::List(InputSourceList {
            sources,
            current: now.clone(),
            keyboard_layout: now,
        }));
    };
    let _lane = desktop_lane(call)?;
    let layouts = call.desktop.layouts()?;
    let found = titled(&layouts, name, |it| &it.id)
        .into_iter()
        .chain(titled(&layouts, name, |it| &it.name))
        .next();
    let index = layouts
        .iter()
        .position(|it| found.is_some_and(|found| found.id == it.id))
        .ok_or_else(|| {
            let hint =
                format!("The person has {}.", listed(layouts.iter().map(|it| it.id.as_str())));
            Error::new(Code::ItemNotFound, format!("No layout is called {}.", quoted(name)))
                .with_hint(hint)
        })?;
    let (wanted, before) = (Some(layouts[index].id.clone()), current(&layouts));
    let now = || call.desktop.layouts().ok().and_then(|layouts| current(&layouts));
    let mut action = Action::already_so();
    if before != wanted {
        action = send_shell_command(call, Mode::Background, &ShellCommand::SelectLayout(index))?;
        verify(call, None, &mut action, Verification::new("Another layout is in use."), || {
            now() == wanted
        });
    }
    let after = now();
    let details = InputSourceDetails {
        requested: name.clone(),
        changed: after != before,
        before,
        current: after,
    };
    Ok(ListOrAction::Action(ActionResult::new(action, Some(details), None)))
}

fn current(layouts: &[Layout]) -> Option<String> {
    layouts.iter().find(|layout| layout.is_current).map(|layout| layout.id.clone())
}
