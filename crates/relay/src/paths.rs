//! Where a relay's program and sockets are. Its sockets lie beside the compositor's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

const PROGRAM: &str = "desktop-tools-relay";
/// Sandboxes let an app reach only sockets that are named like a compositor's, so a relay's name
/// begins with that.
const MARK: &str = "-relay-";

/// The relay's program, which is installed beside `desktop-tools`.
pub fn program(desktop_tools: &Path) -> PathBuf {
    desktop_tools.canonicalize().as_deref().unwrap_or(desktop_tools).with_file_name(PROGRAM)
}

/// The socket for the apps of the relay with that pid.
pub fn display(compositor: &Path, pid: u32) -> PathBuf {
    let mut path = compositor.as_os_str().to_owned();
    path.push(format!("{MARK}{pid}"));
    path.into()
}

/// The `WAYLAND_DISPLAY` that leads to a socket. Some sandboxes take only a name without a folder.
pub fn display_variable(socket: &Path) -> OsString {
    let folder = std::env::var_os("XDG_RUNTIME_DIR").filter(|it| !it.is_empty());
    folder.and_then(|it| socket.strip_prefix(it).ok()).unwrap_or(socket).into()
}

/// The socket for hosts.
pub fn control(compositor: &Path, pid: u32) -> PathBuf {
    compositor.with_file_name(format!("{PROGRAM}-{pid}"))
}

/// The compositor's own socket, given that or a relay's.
pub fn compositor(display: &Path) -> &Path {
    split(display).map_or(display, |(compositor, _)| compositor)
}

/// The pids of the compositor's relays. One that was killed stays among them.
pub fn relays(compositor: &Path) -> Vec<u32> {
    let files = compositor.parent().and_then(|folder| folder.read_dir().ok());
    let pid_in = |file: PathBuf| split(&file).filter(|it| it.0 == compositor).map(|it| it.1);
    files.into_iter().flatten().flatten().filter_map(|file| pid_in(file.path())).collect()
}

/// Deletes the sockets of a relay.
pub fn remove(compositor: &Path, pid: u32) {
    for socket in [display(compositor, pid), control(compositor, pid)] {
        let _ = std::fs::remove_file(socket);
    }
}

fn split(display: &Path) -> Option<(&Path, u32)> {
    let (compositor, pid) = display.to_str()?.rsplit_once(MARK)?;
    Some((Path::new(compositor), pid.parse().ok()?))
}
