//! What all hosts on one desktop heed: the pause, and the questions that the person has open.
//!
//! Each sign is a file in the desktop's folder. The pause lasts until it is removed. Any other
//! counts only while it is locked, and so ends with a process that is killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use protocol::Error;

use crate::folders::{DesktopFolder, shared_root, unusable};

const FOLDER: &str = "signs";
/// In the state folder, the identity of the desktop that its host last served.
const SERVED: &str = "desktop";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// A consent dialog is open.
    Prompt,
    /// A command waits for confirmation on a terminal.
    Question,
    /// A host has an item in a tray.
    Tray,
    /// An app that embeds a host asks the person questions in its own windows.
    Asker,
}

#[derive(Clone)]
pub struct Signs(Arc<DesktopFolder>);

/// A lock that lasts until it is dropped.
pub struct Held {
    file: File,
    sign: Option<PathBuf>,
}

impl Drop for Held {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.file.unlock();
        self.sign.as_ref().map(fs::remove_file);
    }
}

/// Such a desktop's folder is kept when no host uses it.
pub fn marks_a_pause(desktop_folder: &Path) -> bool {
    desktop_folder.join(FOLDER).join(Signs::PAUSE).exists()
}

impl Signs {
    pub(crate) const PAUSE: &str = "paused";

    /// For a host, which also tells commands without a display where to find them.
    pub(crate) fn for_host(state: &Path, identity: &str) -> Result<Self, Error> {
        let note = state.join(SERVED);
        fs::write(&note, identity).map_err(|cause| unusable(&note, cause))?;
        Self::of(identity)
    }

    /// Those of the desktop that this process is on, and of the one that the host of `state` serves.
    pub fn within_reach(state: &Path) -> Result<Vec<Self>, Error> {
        let served = fs::read_to_string(state.join(SERVED)).ok();
        let is_plain = |name: &String| name.contains('-') && !name.contains(['/', '.']);
        let served = served.filter(|name| is_plain(name) && shared_root().join(name).is_dir());
        let own = crate::backend::desktop_identity();
        if served.is_none() {
            return Ok(vec![Self::of(&own?)?]);
        }
        let own = own.ok().filter(|own| Some(own) != served.as_ref());
        served.iter().chain(&own).map(|identity| Self::of(identity)).collect()
    }

    pub(crate) fn of(identity: &str) -> Result<Self, Error> {
        let signs = Self(Arc::new(DesktopFolder::join(&shared_root(), identity)?));
        signs.checked(fs::create_dir_all(signs.folder())).map(|()| signs)
    }

    pub(crate) fn desktop_folder(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.0.path().join(FOLDER)
    }

    pub fn is_paused(&self) -> Result<bool, Error> {
        self.checked(self.folder().join(Self::PAUSE).try_exists())
    }

    pub fn set_paused(&self, paused: bool) -> Result<(), Error> {
        let path = self.folder().join(Self::PAUSE);
        match if paused { fs::write(path, "") } else { fs::remove_file(path) } {
            Err(cause) if !paused && cause.kind() == ErrorKind::NotFound => Ok(()),
            result => self.checked(result),
        }
    }

    pub fn raise(&self, sign: Sign) -> Result<Held, Error> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let path = self.folder().join(format!("{sign:?}.{}.{serial}", std::process::id()));
        let file = self.checked(File::create(&path))?;
        self.checked(file.lock()).map(|()| Held { file, sign: Some(path) })
    }

    pub fn is_raised(&self, sign: Sign) -> Result<bool, Error> {
        self.any_is_held(&format!("{sign:?}."))
    }

    pub(crate) fn is_raised_by(&self, sign: Sign, pid: u32) -> Result<bool, Error> {
        self.any_is_held(&format!("{sign:?}.{pid}."))
    }

    fn any_is_held(&self, start: &str) -> Result<bool, Error> {
        let is_held = |path| File::open(path).is_ok_and(|file| file.try_lock_shared().is_err());
        let mut entries = self.checked(fs::read_dir(self.folder()))?.flatten();
        Ok(entries
            .any(|it| it.file_name().to_string_lossy().starts_with(start) && is_held(it.path())))
    }

    /// Held while input is on its way.
    pub(crate) fn sending(&self) -> Result<Held, Error> {
        let file = self.input_lock()?;
        self.checked(file.lock_shared()).map(|()| Held { file, sign: None })
    }

    /// Returns when no input is on its way. After a pause or a question, no more follows.
    pub fn await_silence(&self) -> Result<(), Error> {
        self.checked(self.input_lock()?.lock())
    }

    fn input_lock(&self) -> Result<File, Error> {
        self.checked(File::create(self.0.path().join("input.lock")))
    }

    fn checked<T>(&self, result: io::Result<T>) -> Result<T, Error> {
        result.map_err(|cause| unusable(self.0.path(), cause))
    }
}
