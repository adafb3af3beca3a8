//! Runs the person's command on a private desktop.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::{Command, ExitCode};

use protocol::Error;
use protocol::timing::GRACE_BEFORE_KILL;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use super::address::REMOVED;
use super::{PrivateDesktop, Size, cannot_start, descendants};
use crate::{note, print};

type Signals = SignalsInfo<WithRawSiginfo>;

pub fn run(size: Size, command: &[OsString]) -> Result<ExitCode, Error> {
    let mut signals =
        Signals::new([SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT]).map_err(cannot_start)?;
    descendants::adopt_orphans().map_err(cannot_start)?;
    let desktop = PrivateDesktop::start(size, None)?;
    let interruption = signals.pending().find(|signal| signal.si_signo != SIGCHLD);
    let code = match (interruption, command) {
        (Some(signal), _) => killed_by(signal.si_signo),
        (None, []) => print_variables_and_wait(&desktop, &mut signals),
        (None, [program, arguments @ ..]) => {
            run_to_end(desktop.address.enter(Command::new(program).args(arguments)), &mut signals)
        }
    };
    descendants::end(|child| child != Pid::from_child(&desktop.supervisor));
    drop(desktop);
    descendants::end(|_| true);
    Ok(code.into())
}

/// Prints shell commands that lead to the desktop, and keeps it until a signal.
fn print_variables_and_wait(desktop: &PrivateDesktop, signals: &mut Signals) -> u8 {
    print(format_args!("unset {}", REMOVED.join(" ")));
    for (name, value) in desktop.address.variables() {
        print(format_args!("export {name}={value}"));
    }
    note("The private desktop is ready. Use those lines in another shell; Ctrl-C ends it.");
    // The only child is the supervisor.
    signals.forever().next().map_or(1, |signal| u8::from(signal.si_signo == SIGCHLD))
}

/// Runs the command to its end and passes signals on to it. Returns the exit code that a shell
/// would.
fn run_to_end(command: &mut Command, signals: &mut Signals) -> u8 {
    #[cfg(target_os = "linux")]
    host::process::end_with_this_thread(command, Signal::KILL);
    let child = match command.spawn() {
        Ok(child) => Pid::from_child(&child),
        Err(cause) => {
            note(format_args!("{} cannot be run: {cause}.", command.get_program().display()));
            return if cause.kind() == ErrorKind::NotFound { 127 } else { 126 };
        }
    };
    for signal in signals.forever() {
        if let Some(code) = exit_code(child) {
            return code;
        }
        // A key on the terminal has signalled the command too, which decides what it means.
        let from_keyboard = signal.si_code > 0 && matches!(signal.si_signo, SIGINT | SIGQUIT);
        if signal.si_signo != SIGCHLD && !from_keyboard {
            let passed_on = Signal::from_named_raw(signal.si_signo).unwrap_or(Signal::TERM);
            let _ = kill_process(child, passed_on);
            let _ = host::process::wait_for_any(&[child], Some(GRACE_BEFORE_KILL));
            return exit_code(child).unwrap_or(killed_by(signal.si_signo));
        }
    }
    killed_by(SIGTERM)
}

/// The child's exit code, or None while it runs.
fn exit_code(child: Pid) -> Option<u8> {
    let (_, status) = descendants::reap().into_iter().find(|(pid, _)| *pid == child)?;
    status.exit_status().map(|code| code as u8).or(status.terminating_signal().map(killed_by))
}

fn killed_by(signal: i32) -> u8 {
    128 + signal as u8
}
