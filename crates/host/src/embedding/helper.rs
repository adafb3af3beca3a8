//! The `desktop-tools` program that an embedded host runs for its watchdog and the clipboard.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use peer::{ClientName, Program};
use protocol::Error;
use protocol::timing::HELPER_VERSION_LIMIT;
use rustix::process::Pid;

use crate::process;

const NAME: &str = "desktop-tools";

/// Finds the helper program for the app's client, and checks that it is ours. Without it there is
/// no watchdog, and keys could stay down.
pub fn find(client: &ClientName) -> Result<PathBuf, Error> {
    let program = match client {
        ClientName::Path(client) => {
            Some(client.with_file_name(NAME)).filter(|it| it.is_file()).unwrap_or(client.clone())
        }
        ClientName::Identifier(_) => {
            Program::own().and_then(|own| shipped_with(&own.path)).ok_or_else(|| {
                Error::invalid(format!("This app ships no {NAME}."))
                    .with_hint(format!("Put {NAME} in its Contents/MacOS or Contents/Helpers."))
            })?
        }
    };
    let why = match version(&program) {
        Ok(said) if said.starts_with(&format!("{NAME} ")) => return Ok(program),
        Ok(_) => format!("is no copy of {NAME}"),
        Err(cause) => format!("cannot be run: {cause}"),
    };
    Err(Error::invalid(format!("{} {why}.", program.display()))
        .with_hint(format!("Name a copy of {NAME} as the client, or put one beside the client.")))
}

/// The helper among the programs of `app`. An identifier names no file, so the client is sought
/// where an app keeps its programs.
fn shipped_with(app: &Path) -> Option<PathBuf> {
    let beside = app.parent()?;
    let folders = [beside.to_owned(), beside.with_file_name("Helpers")];
    let places =
        folders.iter().flat_map(|it| [NAME, "desktop-tools-client"].map(|name| it.join(name)));
    places.into_iter().find(|place| place.is_file())
}

fn version(program: &Path) -> io::Result<String> {
    let mut command = Command::new(program);
    command.arg0(NAME).arg("--version").stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let _ = process::wait_for_any(&[Pid::from_child(&child)], Some(HELPER_VERSION_LIMIT));
    if let Ok(None) = child.try_wait() {
        child.kill()?;
    }
    let said = child.stdout.take().map(io::read_to_string).transpose();
    // An app that reaps all its children may have been first.
    let _ = child.wait();
    Ok(said?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_app_ships_it_beside_its_own_program_or_among_its_helpers() {
        let contents = tempfile::tempdir().unwrap();
        let app = contents.path().join("MacOS/Editor");
        assert_eq!(shipped_with(&app), None);
        for place in ["Helpers/desktop-tools-client", "MacOS/desktop-tools"] {
            let place = contents.path().join(place);
            fs::create_dir(place.parent().unwrap()).and_then(|()| fs::write(&place, "")).unwrap();
            assert_eq!(shipped_with(&app), Some(place));
        }
    }
}
