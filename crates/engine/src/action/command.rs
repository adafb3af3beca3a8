//! Actions on the desktop itself, which no window's snapshot stands behind.

use platform::{
    AppChange, AppCommand, Code, Delivery, InputSession, Mode, Pause, Permit, Result, ShellCommand,
};
use protocol::Evidence;
use protocol::results::Action;

use crate::{Call, guard};

/// Sends the request once. For the foreground, the caller holds the desktop's lane.
pub fn send_shell_command(call: &Call, mode: Mode, command: &ShellCommand) -> Result<Action> {
    send_shell_command_in(call, &call.engine.sender.begin(mode), command)
}

/// As [`send_shell_command`], as a part of an action that has begun.
pub fn send_shell_command_in(
    call: &Call,
    session: &InputSession,
    command: &ShellCommand,
) -> Result<Action> {
    let checks = guard::Permission::new(call, session.mode());
    let delivery = guard::send(call, session, &checks, |permit| {
        match command {
            ShellCommand::SwitchSpace(_) | ShellCommand::SystemKey(_) => move_their_focus(permit)?,
            ShellCommand::SelectLayout(_) => permit.await_pause(Pause::Keyboard)?,
            // Such requests often bring a window forward, of whichever app.
            ShellCommand::ActivateItem(item) | ShellCommand::PickFromItem(item, _) => {
                session.guard_against_all(item.owner.process.pid)?;
            }
            ShellCommand::Respond(..) => session.guard_against_all(std::process::id())?,
            ShellCommand::Kill(_) => {}
        }
        call.desktop.run_shell_command(command, permit)
    });
    // An app takes these requests itself, so its answer is a receipt.
    let is_answered = matches!(
        command,
        ShellCommand::ActivateItem(_) | ShellCommand::PickFromItem(..) | ShellCommand::Respond(..)
    );
    if is_answered { answered(delivery) } else { sent(delivery) }
}

/// As [`send_shell_command_in`], on a desktop with [`platform::AppControl`].
pub fn send_app_command(
    call: &Call,
    session: &InputSession,
    command: &AppCommand,
) -> Result<Action> {
    let apps = call.desktop.app_control().ok_or(Code::Unsupported)?;
    let checks = guard::Permission::new(call, session.mode());
    let delivery = guard::send(call, session, &checks, |permit| {
        match command {
            AppCommand::Change(_, AppChange::Activate)
            | AppCommand::PressInDock(_)
            | AppCommand::ShowDockMenu(_) => move_their_focus(permit)?,
            AppCommand::Change(process, _) => session.guard_against_app(*process, None)?,
            AppCommand::PickFromBar { app, .. } if permit.mode() == Mode::Background => {
                session.guard_against_app(app.process, None)?;
            }
            _ => {}
        }
        apps.run_app_command(command, permit)
    });
    if matches!(command, AppCommand::Change(..)) { sent(delivery) } else { answered(delivery) }
}

/// For a request whose purpose is to take the person somewhere else.
fn move_their_focus(permit: &Permit) -> Result<()> {
    permit.await_pause(Pause::Keyboard)?;
    permit.session().end_guards();
    Ok(())
}

fn answered(delivery: Delivery<()>) -> Result<Action> {
    match delivery {
        Delivery::Sent(()) => Ok(Action::completed(Evidence::AppAcknowledged)),
        failed => sent(failed),
    }
}

/// A request that has left is `unknown` until its effect is seen. One that has not is an error.
pub fn sent<T>(delivery: Delivery<T>) -> Result<Action> {
    let error = match delivery {
        Delivery::Sent(_) => Code::DesktopActionUnverified.into(),
        Delivery::Unanswered(error) | Delivery::CutShort { error, .. } => error,
        Delivery::NotSent(error) => return Err(error),
    };
    Ok(Action::unverified(error))
}
