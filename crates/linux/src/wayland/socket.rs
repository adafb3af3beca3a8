//! Finding the compositor of the running desktop.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use platform::{Code, Error, Result};

use crate::x11::xwayland_owner;

/// A compositor's Wayland socket.
#[derive(Clone, Debug)]
pub struct Socket {
    pub path: PathBuf,
    /// The process that listens there.
    pub pid: u32,
}

impl Socket {
    /// The running desktop's socket, or None for an X11 desktop. A `WAYLAND_DISPLAY` that nothing
    /// serves is left from an earlier login. One that names a relay stands for its compositor.
    pub fn of_desktop() -> Result<Option<Self>> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let own_folder = || format!("/run/user/{}", rustix::process::getuid().as_raw()).into();
        let folder: PathBuf = set("XDG_RUNTIME_DIR").unwrap_or_else(own_folder).into();
        let named =
            set("WAYLAND_DISPLAY").map(|name| folder.join(relay::paths::compositor(name.as_ref())));
        match (named.as_deref().map(Self::at), set("DISPLAY")) {
            (Some(Ok(socket)), _) => Ok(Some(socket)),
            (Some(Err(error)), None) => Err(error),
            (_, Some(_)) => xwayland_owner().map(|pid| Self::beside(&folder, pid)).transpose(),
            (None, None) => {
                Err(Error::new(Code::NoDisplay, "DISPLAY is not set, nor is WAYLAND_DISPLAY."))
            }
        }
    }

    pub fn at(path: &Path) -> Result<Self> {
        let reach = || -> std::io::Result<_> {
            Ok(rustix::net::sockopt::socket_peercred(UnixStream::connect(path)?)?.pid)
        };
        let pid = reach().map_err(|cause| {
            let message =
                format!("The compositor at {} cannot be reached: {cause}.", path.display());
            Error::new(Code::NoDisplay, message)
        })?;
        Ok(Self { path: path.to_owned(), pid: pid.as_raw_nonzero().get().cast_unsigned() })
    }

    /// The compositor that opened Xwayland's socket, for a host that was given `DISPLAY` alone.
    fn beside(folder: &Path, pid: u32) -> Result<Self> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let named = entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"wayland-"));
        named.filter_map(|it| Self::at(&it.path()).ok()).find(|it| it.pid == pid).ok_or_else(|| {
            let message = "DISPLAY names Xwayland, which shows only part of a Wayland desktop.";
            Error::new(Code::NoDisplay, message)
                .with_hint("Pass WAYLAND_DISPLAY and XDG_RUNTIME_DIR to the host too.")
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The desktop's identity. A later compositor makes its socket anew, and so has another.
    pub fn identity(&self) -> Result<String> {
        let file = self.path.metadata().map_err(super::lost)?;
        Ok(format!("wayland-{:x}-{:x}{:08x}", self.pid, file.mtime(), file.mtime_nsec()))
    }
}
