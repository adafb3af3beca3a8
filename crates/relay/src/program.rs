//! Starting a relay, and the program's entry point.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::admission::Admission;
use crate::server::Server;
use crate::{packet, paths};

const DETACH: &str = "detach";
const SERVE: &str = "serve";

/// Starts a relay for the compositor, and gives the `WAYLAND_DISPLAY` that leads to it. It obeys
/// `desktop_tools` and the running program, which differs where an app embeds the host.
pub fn start(desktop_tools: &Path, compositor: &Path) -> io::Result<OsString> {
    let own = std::process::id();
    // After an upgrade, only the link in /proc still leads to the running program's file.
    let own_file = PathBuf::from(format!("/proc/{own}/exe"));
    let hosts = [desktop_tools.canonicalize().ok(), packet::program_of(own), Some(own_file)];
    let mut command = Command::new(paths::program(desktop_tools));
    command.arg(DETACH).arg(compositor).args(hosts.iter().flatten());
    command.env_remove("WAYLAND_DISPLAY").current_dir("/");
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut line = String::new();
    let read = child.stdout.take().map(|output| BufReader::new(output).read_line(&mut line));
    child.wait()?;
    read.transpose()?;
    let pid = line.trim().parse().map_err(|_| io::Error::other(line.trim().to_owned()))?;
    Ok(paths::display_variable(&paths::display(compositor, pid)))
}

/// The body of `desktop-tools-relay`. It prints its pid once it listens, or else why it cannot.
pub fn main() -> ExitCode {
    let words: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &words[..] {
        [role, rest @ ..] if role == Path::new(DETACH) => detach(rest),
        [role, compositor, hosts @ ..] if role == Path::new(SERVE) => serve(compositor, hosts),
        _ => {
            Err(io::Error::other("Run `desktop-tools wrap -- COMMAND`, which starts this program."))
        }
    };
    outcome.map_or_else(
        |error| {
            let _ = writeln!(io::stdout(), "{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Starts the relay proper and ends, so that it is the child of neither a host nor an app.
fn detach(arguments: &[PathBuf]) -> io::Result<()> {
    Command::new(std::env::current_exe()?).arg(SERVE).args(arguments).spawn().map(drop)
}

fn serve(compositor: &Path, hosts: &[PathBuf]) -> io::Result<()> {
    let _ = rustix::process::setsid();
    // Whoever ends `desktop-tools` by name does not mean the person's apps.
    let _ = std::fs::write("/proc/self/comm", "wayland-relay");
    // It keeps a file for each of an app's pools of pixels.
    let most = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
    let server = Server::listen(compositor, Admission::new(hosts.to_vec()))?;
    writeln!(io::stdout(), "{}", std::process::id())?;
    server.run();
    Ok(())
}
