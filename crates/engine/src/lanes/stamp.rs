//! A window's stamp, which tells whether it has had input since it was seen.
//!
//! The file's length changes in one step: it is odd while input is on its way, and two higher after
//! every action that may have sent some. The file starts with the time when it was made, so that
//! one which replaces a deleted one agrees with no earlier snapshot.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

/// A window's count of actions at one moment. A snapshot is spent once its stamp is out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(Default))]
pub struct Stamp {
    /// Nanoseconds since 1970.
    made: u64,
    length: u64,
}

impl Stamp {
    pub(super) fn is_in_flight(self) -> bool {
        !self.length.is_multiple_of(2)
    }

    /// As it was before any input that is on its way.
    pub(super) fn before_flight(self) -> Self {
        Self { length: self.length & !1, ..self }
    }
}

pub(super) struct StampFile {
    path: PathBuf,
    file: File,
    pub stamp: Stamp,
}

impl StampFile {
    /// Makes the file if there is none.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let open = || File::options().read(true).write(true).open(&path);
        let mut file = match open() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
                let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
                draft.write_all(&now.to_be_bytes())?;
                // Another call may have been quicker, and then its file counts.
                let _ = draft.persist_noclobber(&path);
                open()
            }
            opened => opened,
        }?;
        let mut start = [0; 8];
        let made = file.read_exact(&mut start).map_or(0, |()| u64::from_be_bytes(start));
        let stamp = Stamp { made, length: file.metadata()?.len() };
        Ok(Self { path, file, stamp })
    }

    /// For the lane's holder. Input that is still on its way is a killed host's, and counts as sent.
    pub fn settled(mut self) -> io::Result<Self> {
        if self.stamp.is_in_flight() {
            self.stamp.length += 1;
            self.file.set_len(self.stamp.length)?;
        }
        Ok(self)
    }

    pub fn announce(self) -> io::Result<InFlight> {
        self.file.set_len(self.stamp.length + 1)?;
        Ok(InFlight { afterwards: self.stamp.length + 2, stamp_file: self })
    }
}

/// Input on its way to a window. Dropping it spends the window's snapshots.
pub struct InFlight {
    stamp_file: StampFile,
    afterwards: u64,
}

impl InFlight {
    /// Nothing was sent after all.
    pub fn withdraw(mut self) {
        self.afterwards = self.stamp_file.stamp.length;
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        let StampFile { path, file, .. } = &self.stamp_file;
        // If this fails the stamp stays odd, which the lane's next holder counts as spent.
        let _ = file.set_len(self.afterwards);
        // Ours was deleted meanwhile, and a look that made another must be spent too.
        if file.metadata().is_ok_and(|found| found.nlink() == 0) {
            let _ = fs::remove_file(path);
        }
    }
}
