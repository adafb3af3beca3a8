//! The `desktop-tools` program that an embedded host runs for its watchdog and the clipboard.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use protocol::Error;
use rustix::process::Pid;

use crate::process;

const NAME: &str = "desktop-tools";
/// Generous, for a cold disk.
const ANSWERING_TIME: Duration = Duration::from_secs(10);

/// The one beside the client, or else the client itself. Without it, keys could stay down.
pub fn find(client: &Path) -> Result<PathBuf, Error> {
    let program = Some(client.with_file_name(NAME)).filter(|it| it.is_file());
    let program = program.unwrap_or(client.to_owned());
    let why = match version(&program) {
        Ok(said) if said.starts_with(&format!("{NAME} ")) => return Ok(program),
        Ok(_) => format!("is no copy of {NAME}"),
        Err(cause) => format!("cannot be run: {cause}"),
    };
    Err(Error::invalid(format!("{} {why}.", program.display()))
        .with_hint(format!("Name a copy of {NAME} as the client, or put one beside the client.")))
}

fn version(program: &Path) -> io::Result<String> {
    let mut command = Command::new(program);
    command.arg0(NAME).arg("--version").stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let _ = process::wait_for_any(&[Pid::from_child(&child)], Some(ANSWERING_TIME));
    if let Ok(None) = child.try_wait() {
        child.kill()?;
    }
    let said = child.stdout.take().map(io::read_to_string).transpose();
    // An app that reaps all its children may have been first.
    let _ = child.wait();
    Ok(said?.unwrap_or_default())
}
