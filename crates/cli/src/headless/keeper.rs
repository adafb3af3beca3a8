//! The process that builds a private desktop, and takes it down again.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::ExitCode;

use protocol::{Code, Error};
use rustix::process::Pid;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{Place, Size, failed, family, parts};
use crate::receipt;

pub fn keep(size: Size) -> ExitCode {
    // Ctrl-C is for the command, which may well survive it.
    let _ = rustix::process::setsid();
    build_and_keep(size).map_or_else(
        |error| {
            receipt::give::<()>(Err(&error));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn build_and_keep(size: Size) -> Result<(), Error> {
    parts::check()?;
    let signals = Signals::new([SIGCHLD, SIGTERM, SIGINT, SIGHUP]).map_err(failed)?;
    family::adopt_orphans().map_err(failed)?;
    // Not in TMPDIR, which may be too long a path for the sockets.
    let folder = tempfile::Builder::new()
        .prefix("desktop-tools-headless-")
        .permissions(PermissionsExt::from_mode(0o700))
        .tempdir_in("/tmp")
        .map_err(failed)?;
    let kept = build(folder.path(), size).map(|(place, display_server)| {
        receipt::give(Ok(&place));
        wait_for_dismissal(signals);
        // The host and the apps end cleanly only while they still have their display.
        family::end(|child| child != display_server);
    });
    family::end(|_| true);
    kept
}

fn build(folder: &Path, size: Size) -> Result<(Place, Pid), Error> {
    let (place, display_server) = parts::display_server(folder, size)?;
    parts::session_bus(&place)?;
    parts::accessibility_bus(&place)?;
    parts::window_manager(&place)?;
    let mut host =
        receipt::ourselves(&["host", "--allow-all", "--background", "--private-desktop"]);
    receipt::start::<()>(place.enter(&mut host), Code::HeadlessFailed)?;
    Ok((place, display_server))
}

fn wait_for_dismissal(mut signals: Signals) {
    let dismissal = signals.handle();
    std::thread::spawn(move || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        dismissal.close();
    });
    for _ in signals.forever().take_while(|signal| *signal == SIGCHLD) {
        family::reap();
    }
}
