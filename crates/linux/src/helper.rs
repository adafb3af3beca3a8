//! Starting the `desktop-tools` program in one of its hidden roles.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Names the compositor's socket to a helper. Without it the helper is on X11.
const WAYLAND_SOCKET: &str = "DESKTOP_TOOLS_HELPER_SOCKET";

/// How to start a helper process, such as the watchdog, for the current desktop.
#[derive(Clone)]
pub struct Helper {
    pub program: PathBuf,
    pub wayland_socket: Option<PathBuf>,
}

impl Helper {
    /// The command that runs the helper in that role. A helper may outlive the host, so it shares
    /// no signal with it and keeps no folder busy.
    pub fn command(&self, role: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg0("desktop-tools").arg(role).process_group(0).current_dir("/");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env_remove(WAYLAND_SOCKET);
        command.envs(self.wayland_socket.as_deref().map(|path| (WAYLAND_SOCKET, path)));
        command
    }

    pub fn watchdog<T: serde::Serialize>(&self) -> platform::Watchdog<T> {
        let helper = self.clone();
        platform::Watchdog::new(move || platform::spawn_watchdog(&mut helper.command("watchdog")))
    }
}

/// Within a helper process, the compositor's socket. None on X11.
pub fn wayland_socket() -> Option<Box<Path>> {
    std::env::var_os(WAYLAND_SOCKET).map(|path| PathBuf::from(path).into())
}
