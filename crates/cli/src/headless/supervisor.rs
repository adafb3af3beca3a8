//! The process that builds a private desktop, and takes it down again.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::ExitCode;

use protocol::{Code, Error};
use rustix::process::Pid;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::address::FOLDER_PREFIX;
use super::{DesktopAddress, Size, cannot_start, descendants, parts};
use crate::readiness;

/// Builds a private desktop, prints its address, and keeps it until standard input closes.
pub fn run_supervisor(size: Size, logs: Option<&Path>) -> ExitCode {
    // Ctrl-C is for the command, which may well survive it.
    let _ = rustix::process::setsid();
    build_and_supervise(size, logs).map_or_else(
        |error| {
            readiness::report::<()>(Err(&error));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn build_and_supervise(size: Size, logs: Option<&Path>) -> Result<(), Error> {
    parts::check()?;
    let signals = Signals::new([SIGCHLD, SIGTERM, SIGINT, SIGHUP]).map_err(cannot_start)?;
    descendants::adopt_orphans().map_err(cannot_start)?;
    // Not in TMPDIR, which may be too long a path for the sockets.
    let folder = tempfile::Builder::new()
        .prefix(FOLDER_PREFIX)
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir_in("/tmp")
        .map_err(cannot_start)?;
    let state = DesktopAddress { folder: folder.path().to_owned(), display: 0 }.state();
    let linked = logs.map(|logs| std::os::unix::fs::symlink(logs, &state));
    linked.unwrap_or_else(|| host::prepare_private_folder(&state)).map_err(cannot_start)?;
    let kept = build(folder.path(), size).map(|(address, display_server, host)| {
        readiness::report(Ok(&address));
        wait_for_shutdown(signals, logs.and(Some(host)));
        // The host and the apps end cleanly only while they still have their display.
        descendants::end(|child| child != display_server);
    });
    descendants::end(|_| true);
    kept
}

fn build(folder: &Path, size: Size) -> Result<(DesktopAddress, Pid, Pid), Error> {
    let (address, display_server) = parts::display_server(folder, size)?;
    parts::session_bus(&address)?;
    parts::accessibility_bus(&address)?;
    parts::window_manager(&address)?;
    let mut host =
        readiness::this_program(&["host", "--allow-all", "--background", "--private-desktop"]);
    let (host, ()) = readiness::start(address.enter(&mut host), Code::HeadlessFailed)?;
    Ok((address, display_server, Pid::from_child(&host)))
}

/// Returns on a signal, at the end of standard input, or at the end of `vital`.
fn wait_for_shutdown(mut signals: Signals, vital: Option<Pid>) {
    let shutdown = signals.handle();
    std::thread::spawn(move || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        shutdown.close();
    });
    for _ in signals.forever().take_while(|signal| *signal == SIGCHLD) {
        if descendants::reap().iter().any(|(pid, _)| Some(*pid) == vital) {
            break;
        }
    }
}
