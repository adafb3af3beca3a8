//! Who may act on an app now, and whether a window has had input since it was seen.
//!
//! Both live in files, so that they hold between hosts and end with a host that is killed. A lane
//! is a lock on a file.

mod queue;
mod stamp;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use platform::{Code, Desktop, Error, Process, Result, StopToken, Window};
use protocol::timing::LANE_WAIT_FOR_LOOK;

use self::queue::{Queues, Ticket};
use self::stamp::StampFile;
pub use self::stamp::{InFlight, Stamp};

/// A wait for a file lock cannot be cut short, so one that another host has is tried at this pace.
const LOCK_POLL: Duration = Duration::from_millis(4);

/// A private folder that all hosts on a desktop share. It may be removed once this is dropped.
pub type LanesFolder = Arc<dyn AsRef<Path> + Send + Sync>;

#[derive(Clone)]
pub struct Lanes {
    folder: LanesFolder,
    desktop: Arc<dyn Desktop>,
    queues: Queues,
}

/// Held until dropped.
pub struct Lane {
    _lock: FileLock,
    _ticket: Ticket,
    /// A lane can outlast its host, and the next host must find the same files.
    _folder: LanesFolder,
}

struct FileLock(File);

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.0.unlock();
    }
}

impl Lanes {
    pub fn new(folder: LanesFolder, desktop: Arc<dyn Desktop>) -> Self {
        Self { folder, desktop, queues: Queues::default() }
    }

    /// Waits for the app's lane, as long as `stop` allows.
    pub fn app(&self, app: Process, stop: &StopToken) -> Result<Lane> {
        self.take(&self.file_of(app, "lane"), stop)
    }

    /// Waits for the lane of the person's own devices. Take it after any app's.
    pub fn desktop(&self, stop: &StopToken) -> Result<Lane> {
        self.take(&self.folder().join("desktop.lane"), stop)
    }

    /// Waits for the clipboard's lane. Take it last.
    pub fn clipboard(&self, stop: &StopToken) -> Result<Lane> {
        self.take(&self.folder().join("clipboard.lane"), stop)
    }

    /// The stamp for a look that starts now, by one who does not hold the lane.
    pub fn stamp_for_look(&self, window: &Window, stop: &StopToken) -> Result<Stamp> {
        let stamp = self.stamp_file(window)?.stamp;
        if !stamp.is_in_flight() {
            return Ok(stamp);
        }
        match self.app(window.app.process, &stop.within(LANE_WAIT_FOR_LOOK)) {
            Ok(_lane) => self.stamp(window),
            Err(error) if error.code == Code::Timeout => {
                Ok(self.stamp_file(window)?.stamp.before_flight())
            }
            Err(error) => Err(error),
        }
    }

    /// Whether the window has had no input since that stamp.
    pub fn is_current(&self, window: &Window, stamp: Stamp) -> bool {
        self.stamp_file(window).is_ok_and(|file| file.stamp == stamp)
    }

    /// The stamp, for the lane's holder.
    pub fn stamp(&self, window: &Window) -> Result<Stamp> {
        let settled = self.stamp_file(window)?.settled();
        settled.map(|file| file.stamp).map_err(|error| self.fault(&error))
    }

    /// For the lane's holder, before it sends.
    pub fn announce(&self, window: &Window) -> Result<InFlight> {
        let settled = self.stamp_file(window)?.settled();
        settled.and_then(StampFile::announce).map_err(|error| self.fault(&error))
    }

    pub fn folder(&self) -> &Path {
        (*self.folder).as_ref()
    }

    fn take(&self, path: &Path, stop: &StopToken) -> Result<Lane> {
        let _ticket = self.queues.reach_front(path, stop)?;
        // A host that waits holds this, so that a busy one cannot take the lane again ahead of it.
        let _next_in_line = self.lock(&path.with_extension("next"), stop)?;
        Ok(Lane { _lock: self.lock(path, stop)?, _ticket, _folder: Arc::clone(&self.folder) })
    }

    fn lock(&self, path: &Path, stop: &StopToken) -> Result<FileLock> {
        loop {
            let file = File::options().create(true).truncate(false).write(true).open(path);
            let file = file.map_err(|error| self.fault(&error))?;
            match file.try_lock() {
                Ok(()) => return Ok(FileLock(file)),
                Err(TryLockError::Error(error)) => return Err(self.fault(&error)),
                Err(TryLockError::WouldBlock) => stop.pause(LOCK_POLL)?,
            }
        }
    }

    fn stamp_file(&self, window: &Window) -> Result<StampFile> {
        let path = self.file_of(window.app.process, &format!("{}.stamp", window.id));
        StampFile::open(path).map_err(|error| self.fault(&error))
    }

    /// The path of one of an app's files. Before a new one is made, those of ended apps go.
    fn file_of(&self, app: Process, ending: &str) -> PathBuf {
        let path = self.folder().join(format!("{}-{}.{ending}", app.pid, app.started));
        if !path.exists() {
            self.forget_ended_apps();
        }
        path
    }

    fn forget_ended_apps(&self) {
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let owner = entry.file_name().to_str().and_then(owner_of);
            if owner.is_some_and(|owner| self.desktop.process(owner.pid) != Some(owner)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn fault(&self, error: &io::Error) -> Error {
        let message = format!("The lanes in {} cannot be used: {error}.", self.folder().display());
        Error::new(Code::StateUnavailable, message)
    }
}

fn owner_of(file_name: &str) -> Option<Process> {
    let (pid, started) = file_name.split_once('.')?.0.split_once('-')?;
    Some(Process { pid: pid.parse().ok()?, started: started.parse().ok()? })
}
