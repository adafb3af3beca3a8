//! The right to the socket, which one host holds at a time.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt, PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};

use peer::Program;
use protocol::{Code, Error, wire};

use crate::config::Config;
use crate::folders::{is_at, prepare_own, prepare_state, unusable};

const OWN_FOLDER: &str = match cfg!(target_os = "macos") {
    true => "Put the socket in a folder of your own, with a path of at most 103 bytes.",
    false => "Put the socket in a folder of your own, such as one in XDG_RUNTIME_DIR.",
};

/// A lock on the file beside the socket. The kernel frees it however its holder ends.
pub struct Lease {
    socket: PathBuf,
    lock_path: PathBuf,
    lock: File,
}

impl Lease {
    pub fn take(config: &Config) -> Result<(Self, UnixListener), Error> {
        match &config.embedding {
            Some(embedding) => Self::take_at(&embedding.socket),
            None => Self::take_in(&config.state),
        }
    }

    /// Gives a new listener if the socket or its lock has been deleted. Fails with
    /// `HOST_ALREADY_RUNNING` if another host has taken the place since.
    pub fn restore(&mut self, config: &Config) -> Result<Option<UnixListener>, Error> {
        if is_at(&self.lock, &self.lock_path) {
            return (!self.socket.exists()).then(|| self.listen()).transpose();
        }
        let (lease, listener) = Self::take(config)?;
        *self = lease;
        Ok(Some(listener))
    }

    fn take_in(state: &Path) -> Result<(Self, UnixListener), Error> {
        let socket = wire::socket_path(state)?;
        prepare_state(state)?;
        let taken = Self::take_at(&socket)?;
        // The launcher for npx finds the server by it, and else on PATH.
        let link = state.join("desktop-client");
        let _ = fs::remove_file(&link);
        Program::own().map(|own| symlink(own.client(), link));
        Ok(taken)
    }

    fn take_at(socket: &Path) -> Result<(Self, UnixListener), Error> {
        let (socket, state) = (socket.to_owned(), socket.parent().unwrap_or(socket));
        prepare_own(state).map_err(|cause| unusable(state, cause).with_hint(OWN_FOLDER))?;
        // Starting hosts take turns, so that one that is turned away can rely on the winner's socket.
        let turn = File::open(state).and_then(|folder| folder.lock().map(|()| folder));
        let _turn = turn.map_err(|cause| unusable(state, cause))?;
        let lock_path = socket.with_added_extension("lock");
        let failed = |cause: io::Error| unusable(&lock_path, cause);
        let mut options = File::options();
        let mut lock =
            options.append(true).create(true).mode(0o600).open(&lock_path).map_err(failed)?;
        lock.try_lock().map_err(|refusal| match refusal {
            TryLockError::WouldBlock => taken(&socket, &lock_path),
            TryLockError::Error(cause) => failed(cause),
        })?;
        lock.set_len(0).and_then(|()| write!(lock, "{}", std::process::id())).map_err(failed)?;
        let lease = Self { socket, lock_path, lock };
        lease.listen().map(|listener| (lease, listener))
    }

    pub fn socket(&self) -> &Path {
        &self.socket
    }

    fn listen(&self) -> Result<UnixListener, Error> {
        let listen = || {
            // With the lock held, a socket that is still there belongs to a host that died.
            remove_socket(&self.socket);
            let listener = UnixListener::bind(&self.socket)?;
            fs::set_permissions(&self.socket, Permissions::from_mode(0o600))?;
            listener.set_nonblocking(true)?;
            io::Result::Ok(listener)
        };
        listen().map_err(|cause| unusable(&self.socket, cause))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // If the folder was deleted and made again, the socket in it is another host's.
        if is_at(&self.lock, &self.lock_path) {
            remove_socket(&self.socket);
        }
        // Closing is not enough while a child between fork and exec shares the descriptor.
        let _ = self.lock.unlock();
    }
}

/// Removes the path only if it is a socket. An app may name any path by mistake, and a file there
/// is not ours to delete.
fn remove_socket(path: &Path) {
    if fs::symlink_metadata(path).is_ok_and(|found| found.file_type().is_socket()) {
        let _ = fs::remove_file(path);
    }
}

fn taken(socket: &Path, lock_path: &Path) -> Error {
    let pid = fs::read_to_string(lock_path).ok().and_then(|text| text.parse::<u32>().ok());
    let owner = pid.map_or("Another host".to_owned(), |pid| format!("The host with pid {pid}"));
    Error::new(Code::HostAlreadyRunning, format!("{owner} already owns {}.", socket.display()))
}
