//! What all hosts on one desktop heed: the pause, and the questions that the person has open.
//!
//! Each flag is a file in the desktop's folder. The pause lasts until the person ends it. Any other
//! counts only while it is locked, and so ends with a process that is killed. A process remembers
//! the pause and its own flags, so deleting the folder ends neither.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use protocol::Error;

use crate::folders::{DesktopFolder, FLAGS_FOLDER, PAUSE_FILE, is_at, shared_root, unusable};
use crate::system;

/// The file in the state folder that names the desktop which its host last served.
const SERVED: &str = "desktop";
/// The file that tells a pause which the person has ended from one whose file was deleted.
const RESUMED: &str = "resumed";

/// A state that one process announces to all hosts on the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// A consent dialog is open.
    Prompt,
    /// A command waits for confirmation on a terminal.
    TerminalQuestion,
    /// A host has an item in a tray.
    Tray,
    /// An app that embeds a host asks the person questions in its own windows.
    EmbedderPrompt,
}

impl Flag {
    /// How the names of its files start. Hosts of other versions read them, so these never change.
    fn file_prefix(self) -> &'static str {
        match self {
            Self::Prompt => "Prompt",
            Self::TerminalQuestion => "Question",
            Self::Tray => "Tray",
            Self::EmbedderPrompt => "Asker",
        }
    }
}

/// The pause and the flags of one desktop.
#[derive(Clone)]
pub struct SharedFlags(Arc<FlagState>);

struct FlagState {
    folder: Arc<DesktopFolder>,
    was_paused: AtomicBool,
    /// The flags that were raised through this value, by their files' names.
    own: Mutex<HashMap<String, FileLock>>,
}

/// Keeps a flag raised until it is dropped.
pub struct FlagGuard {
    flags: SharedFlags,
    name: String,
}

impl Drop for FlagGuard {
    fn drop(&mut self) {
        self.flags.0.own.lock().remove(&self.name);
        let _ = fs::remove_file(self.flags.folder().join(&self.name));
    }
}

/// A lock that lasts until it is dropped.
pub(crate) struct FileLock(File);

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.0.unlock();
    }
}

impl SharedFlags {
    /// Records the desktop in the state folder, which tells commands without a display where its
    /// flags are.
    pub(crate) fn record_desktop_in(&self, state: &Path) -> Result<(), Error> {
        let (note, identity) = (state.join(SERVED), self.desktop_folder().file_name());
        let identity = identity.unwrap_or_default().as_encoded_bytes();
        if fs::read(&note).is_ok_and(|noted| noted == identity) {
            return Ok(());
        }
        fs::write(&note, identity).map_err(|cause| unusable(&note, cause))
    }

    /// The flags of the desktop that this process is on, and of the one that the host of `state`
    /// serves.
    pub fn of_reachable_desktops(state: &Path) -> Result<Vec<Self>, Error> {
        let served = fs::read_to_string(state.join(SERVED)).ok();
        let is_plain = |name: &String| name.contains('-') && !name.contains(['/', '.']);
        let served = served.filter(|name| is_plain(name) && shared_root().join(name).is_dir());
        let own = system::desktop_identity();
        if served.is_none() {
            return Ok(vec![Self::of(&own?)?]);
        }
        let own = own.ok().filter(|own| Some(own) != served.as_ref());
        served.iter().chain(&own).map(|identity| Self::of(identity)).collect()
    }

    pub(crate) fn of(identity: &str) -> Result<Self, Error> {
        Self::in_folder(DesktopFolder::join(&shared_root(), identity)?)
    }

    fn in_folder(folder: DesktopFolder) -> Result<Self, Error> {
        let shared = FlagState {
            folder: Arc::new(folder),
            was_paused: AtomicBool::new(false),
            own: Mutex::default(),
        };
        let flags = Self(Arc::new(shared));
        flags.restore().map(|()| flags)
    }

    /// Makes anew whatever has been deleted: the folders, the pause and this value's own flags.
    pub(crate) fn restore(&self) -> Result<(), Error> {
        self.0.folder.restore()?;
        let folder = self.folder();
        self.checked(fs::create_dir_all(&folder))?;
        if self.stored_pause()?.is_none() && self.0.was_paused.load(Ordering::SeqCst) {
            self.checked(fs::write(folder.join(PAUSE_FILE), ""))?;
        }
        for (name, lock) in self.0.own.lock().iter_mut() {
            if !is_at(&lock.0, &folder.join(name)) {
                *lock = self.lock_flag(name)?;
            }
        }
        Ok(())
    }

    pub(crate) fn desktop_folder(&self) -> &Path {
        self.0.folder.path()
    }

    /// The desktop's folder, which is not removed while the value lives.
    pub(crate) fn keep_desktop_folder(&self) -> Arc<DesktopFolder> {
        Arc::clone(&self.0.folder)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.desktop_folder().join(FLAGS_FOLDER)
    }

    pub fn is_paused(&self) -> Result<bool, Error> {
        Ok(self.stored_pause()?.unwrap_or_else(|| self.0.was_paused.load(Ordering::SeqCst)))
    }

    /// Whether the files say that input is paused. None if no file tells.
    fn stored_pause(&self) -> Result<Option<bool>, Error> {
        for (name, paused) in [(PAUSE_FILE, true), (RESUMED, false)] {
            if self.checked(self.folder().join(name).try_exists())? {
                self.0.was_paused.store(paused, Ordering::SeqCst);
                return Ok(Some(paused));
            }
        }
        Ok(None)
    }

    pub fn set_paused(&self, paused: bool) -> Result<(), Error> {
        self.restore()?;
        let (new, old) = if paused { (PAUSE_FILE, RESUMED) } else { (RESUMED, PAUSE_FILE) };
        self.checked(fs::write(self.folder().join(new), ""))?;
        match fs::remove_file(self.folder().join(old)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => self.checked(Err(cause)),
            _ => self.stored_pause().map(drop),
        }
    }

    /// Raises a flag for all hosts on the desktop, until the result is dropped.
    pub fn raise(&self, flag: Flag) -> Result<FlagGuard, Error> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let name = format!("{}.{}.{serial}", flag.file_prefix(), std::process::id());
        self.restore()?;
        let lock = self.lock_flag(&name)?;
        self.0.own.lock().insert(name.clone(), lock);
        Ok(FlagGuard { flags: self.clone(), name })
    }

    fn lock_flag(&self, name: &str) -> Result<FileLock, Error> {
        let file = self.checked(File::create(self.folder().join(name)))?;
        self.checked(file.lock()).map(|()| FileLock(file))
    }

    pub fn is_raised(&self, flag: Flag) -> Result<bool, Error> {
        self.any_is_held(&format!("{}.", flag.file_prefix()))
    }

    pub(crate) fn is_raised_by(&self, flag: Flag, pid: u32) -> Result<bool, Error> {
        self.any_is_held(&format!("{}.{pid}.", flag.file_prefix()))
    }

    fn any_is_held(&self, start: &str) -> Result<bool, Error> {
        if self.0.own.lock().keys().any(|name| name.starts_with(start)) {
            return Ok(true);
        }
        let is_held = |path| File::open(path).is_ok_and(|file| file.try_lock_shared().is_err());
        let mut entries = match fs::read_dir(self.folder()) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            entries => self.checked(entries)?.flatten(),
        };
        Ok(entries
            .any(|it| it.file_name().to_string_lossy().starts_with(start) && is_held(it.path())))
    }

    /// Takes the lock that is held while input is on its way.
    pub(crate) fn sending(&self) -> Result<FileLock, Error> {
        let file = self.input_lock()?;
        self.checked(file.lock_shared()).map(|()| FileLock(file))
    }

    /// Returns when no input is on its way. After a pause or a question, no more follows.
    pub fn wait_for_input_to_end(&self) -> Result<(), Error> {
        self.checked(self.input_lock()?.lock())
    }

    fn input_lock(&self) -> Result<File, Error> {
        self.0.folder.restore()?;
        self.checked(File::create(self.desktop_folder().join("input.lock")))
    }

    fn checked<T>(&self, result: io::Result<T>) -> Result<T, Error> {
        result.map_err(|cause| unusable(self.desktop_folder(), cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_the_folder_ends_neither_a_pause_nor_a_flag() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("root");
        let join = || SharedFlags::in_folder(DesktopFolder::join(&root, "now").unwrap()).unwrap();
        let host = join();
        let _tray = host.raise(Flag::Tray).unwrap();
        host.set_paused(true).unwrap();
        fs::remove_dir_all(&root).unwrap();
        assert_eq!((host.is_paused(), host.is_raised(Flag::Tray)), (Ok(true), Ok(true)));

        host.restore().unwrap();
        let command = join();
        assert_eq!((command.is_paused(), command.is_raised(Flag::Tray)), (Ok(true), Ok(true)));
        command.set_paused(false).unwrap();
        host.restore().unwrap();
        assert_eq!(host.is_paused(), Ok(false));
    }
}
