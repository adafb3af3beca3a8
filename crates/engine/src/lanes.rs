//! Who may act on an app now, and whether a window has had input since it was seen.
//!
//! Both live in files, so that they hold between hosts and end with a host that is killed. A lane
//! is a lock on a file. A window's stamp is the length of a file, which changes in one step: odd
//! while input is on its way, and two higher after every action that may have sent some.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use platform::{Code, Desktop, Error, Process, Result, Stop, Window};

/// How long a look waits for input that is on its way, which would spend its snapshot.
const LANDING: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Lanes {
    folder: PathBuf,
    desktop: Arc<dyn Desktop>,
}

/// Held until dropped.
pub struct Lane(File);

impl Drop for Lane {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.0.unlock();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(Default))]
pub struct Stamp(u64);

/// Input on its way to a window. Dropping it spends the window's snapshots.
pub struct InFlight {
    file: File,
    afterwards: u64,
    before: u64,
}

impl InFlight {
    /// Nothing was sent after all.
    pub fn withdraw(mut self) {
        self.afterwards = self.before;
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // If this fails the stamp stays odd, which the lane's next holder counts as spent.
        let _ = self.file.set_len(self.afterwards);
    }
}

impl Lanes {
    pub fn new(folder: PathBuf, desktop: Arc<dyn Desktop>) -> Self {
        Self { folder, desktop }
    }

    /// Waits for the app's lane, as long as `stop` allows.
    pub fn app(&self, app: Process, stop: &Stop) -> Result<Lane> {
        let path = self.folder.join(format!("{}-{}.lane", app.pid, app.started));
        if !path.exists() {
            self.forget_ended_apps();
        }
        self.take(&path, stop)
    }

    /// Waits for the lane of the person's own devices. Take it after any app's.
    pub fn desktop(&self, stop: &Stop) -> Result<Lane> {
        self.take(&self.folder.join("desktop.lane"), stop)
    }

    /// Waits for the clipboard's lane. Take it last.
    pub fn clipboard(&self, stop: &Stop) -> Result<Lane> {
        self.take(&self.folder.join("clipboard.lane"), stop)
    }

    /// The stamp for a look that starts now, by one who does not hold the lane.
    pub fn stamp_for_look(&self, window: &Window, stop: &Stop) -> Result<Stamp> {
        let length = self.stamp_length(window)?;
        if length.is_multiple_of(2) {
            return Ok(Stamp(length));
        }
        match self.app(window.app.process, &stop.within(LANDING)) {
            Ok(_lane) => self.stamp(window),
            Err(error) if error.code == Code::Timeout => Ok(Stamp(self.stamp_length(window)? & !1)),
            Err(error) => Err(error),
        }
    }

    /// The stamp, for the lane's holder. An odd one is what a killed host left behind.
    pub fn stamp(&self, window: &Window) -> Result<Stamp> {
        let length = self.stamp_length(window)?;
        let even = length.next_multiple_of(2);
        if even != length {
            let repaired = open(&self.stamp_path(window)).and_then(|file| file.set_len(even));
            repaired.map_err(|error| self.fault(&error))?;
        }
        Ok(Stamp(even))
    }

    /// For the lane's holder, before it sends.
    pub fn announce(&self, window: &Window) -> Result<InFlight> {
        let Stamp(before) = self.stamp(window)?;
        let file = open(&self.stamp_path(window)).map_err(|error| self.fault(&error))?;
        file.set_len(before + 1).map_err(|error| self.fault(&error))?;
        Ok(InFlight { file, afterwards: before + 2, before })
    }

    fn take(&self, path: &Path, stop: &Stop) -> Result<Lane> {
        let file = open(path).map_err(|error| self.fault(&error))?;
        match file.try_lock() {
            Ok(()) => return Ok(Lane(file)),
            Err(TryLockError::Error(error)) => return Err(self.fault(&error)),
            Err(TryLockError::WouldBlock) => {}
        }
        // A wait for a file lock cannot be cut short, so a thread waits. If the caller has left by
        // then, the lane is dropped with the channel.
        let (sender, receiver) = mpsc::channel();
        let bell = stop.bell().clone();
        let waiter = move || {
            let _ = sender.send(file.lock().map(|()| Lane(file)));
            bell.ring();
        };
        std::thread::Builder::new().spawn(waiter).map_err(|error| self.fault(&error))?;
        stop.wait_for(|| receiver.try_recv().ok())?.map_err(|error| self.fault(&error))
    }

    fn stamp_path(&self, window: &Window) -> PathBuf {
        let Process { pid, started } = window.app.process;
        self.folder.join(format!("{pid}-{started}.{}.stamp", window.id))
    }

    fn stamp_length(&self, window: &Window) -> Result<u64> {
        match fs::metadata(self.stamp_path(window)) {
            Ok(facts) => Ok(facts.len()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            Err(error) => Err(self.fault(&error)),
        }
    }

    fn forget_ended_apps(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let owner = entry.file_name().to_str().and_then(owner_of);
            if owner.is_some_and(|owner| self.desktop.process(owner.pid) != Some(owner)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn fault(&self, error: &io::Error) -> Error {
        let message = format!("The lanes in {} cannot be used: {error}.", self.folder.display());
        Error::new(Code::StateUnavailable, message)
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).write(true).open(path)
}

fn owner_of(file_name: &str) -> Option<Process> {
    let (pid, started) = file_name.split_once('.')?.0.split_once('-')?;
    Some(Process { pid: pid.parse().ok()?, started: started.parse().ok()? })
}
