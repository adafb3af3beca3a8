//! What a launched program prints, kept in a file without a name.
//!
//! A pipe would end or block the program once the host has gone.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::Printed;

use crate::system::System;

/// How much of the end is kept. It is a whole number of any file system's blocks.
const KEPT_BYTES: u64 = 256 << 10;
const TRIM_GAP: Duration = Duration::from_secs(1);

/// The lock keeps a read from meeting a part that is being freed.
pub(super) struct OutputFile(Mutex<File>);

impl OutputFile {
    /// Makes the file, and a handle for the program to append through. A thread frees all but the
    /// file's end, until the program and all its children have closed that handle.
    pub fn new(system: Arc<dyn System>) -> io::Result<(Arc<Self>, File)> {
        let named = tempfile::NamedTempFile::new()?;
        let writer = File::options().append(true).open(named.path())?;
        writer.lock_shared()?;
        let output = Arc::new(Self(Mutex::new(named.into_file())));
        let trimmed = Arc::clone(&output);
        let trim = move || {
            while trimmed.trim(&*system) {
                std::thread::sleep(TRIM_GAP);
            }
        };
        std::thread::Builder::new().name("output".to_owned()).spawn(trim)?;
        Ok((output, writer))
    }

    /// Frees the start, and says whether a program can still write.
    fn trim(&self, system: &dyn System) -> bool {
        let file = self.0.lock();
        let is_written = file.try_lock().is_err();
        let excess = file.metadata().map_or(0, |it| it.len()).saturating_sub(KEPT_BYTES);
        if excess >= KEPT_BYTES {
            system.free_start(&file, excess - excess % KEPT_BYTES);
        }
        is_written
    }

    pub fn read(&self, from: u64) -> io::Result<Printed> {
        let file = self.0.lock();
        let end = file.metadata()?.len();
        let start = from.clamp(end.saturating_sub(KEPT_BYTES), end);
        let mut bytes = vec![0; (end - start) as usize];
        file.read_exact_at(&mut bytes, start)?;
        Ok(Printed { start, bytes })
    }
}
