//! What a launched program prints, kept in a file without a name.
//!
//! A pipe would end or block the app once the host has gone. The program only appends, and one
//! thread frees all but the end of each file.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::Printed;
use platform::timing::OUTPUT_TRIM_GAP;
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::fs::{FallocateFlags, fallocate};

/// How much of the end is kept.
const KEPT_BYTES: u64 = 256 << 10;

static TRIMMER: Mutex<Option<Trimmer>> = Mutex::new(None);

pub struct OutputFile(File);

struct Trimmer {
    changes: Arc<OwnedFd>,
    /// The files that a program may still write to, by their watches.
    files: HashMap<i32, Arc<OutputFile>>,
}

impl OutputFile {
    /// Makes a file, and leads both of the command's streams there.
    pub fn of(command: &mut Command) -> io::Result<Arc<Self>> {
        let file = Arc::new(Self(tempfile::tempfile()?));
        let path = format!("/proc/self/fd/{}", file.0.as_raw_fd());
        let writer = File::options().append(true).open(&path)?;
        // The lock lasts until the program and all its children have closed the file.
        writer.lock_shared()?;
        let mut trimmer = TRIMMER.lock();
        let trimmer = match &mut *trimmer {
            Some(running) => running,
            none => none.insert(Trimmer::start()?),
        };
        let events = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE;
        trimmer.files.insert(inotify::add_watch(&trimmer.changes, path, events)?, file.clone());
        command.stdout(writer.try_clone()?).stderr(writer);
        Ok(file)
    }

    pub fn read(&self, from: u64) -> io::Result<Printed> {
        let _not_trimmed_meanwhile = TRIMMER.lock();
        let end = self.0.metadata()?.len();
        let start = from.clamp(end.saturating_sub(KEPT_BYTES), end);
        let mut bytes = vec![0; (end - start) as usize];
        let count = self.0.read_at(&mut bytes, start)?;
        bytes.truncate(count);
        Ok(Printed { start, bytes })
    }

    fn trim(&self) -> io::Result<()> {
        let excess = self.0.metadata()?.len().saturating_sub(KEPT_BYTES);
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        // Making a hole is a change too, and must not lead to another.
        let has_excess = || rustix::fs::seek(&self.0, rustix::fs::SeekFrom::Data(0));
        if has_excess().is_ok_and(|first| first + KEPT_BYTES / 4 < excess) {
            fallocate(&self.0, hole, 0, excess)?;
        }
        Ok(())
    }
}

impl Trimmer {
    fn start() -> io::Result<Self> {
        let changes = Arc::new(inotify::init(CreateFlags::CLOEXEC)?);
        let source = Arc::clone(&changes);
        std::thread::Builder::new().name("output".into()).spawn(move || {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut events = inotify::Reader::new(&source, &mut buffer);
            while rustix::io::retry_on_intr(|| events.next().map(drop)).is_ok() {
                if events.is_buffer_empty() {
                    std::thread::sleep(OUTPUT_TRIM_GAP);
                    TRIMMER.lock().iter_mut().for_each(Self::trim_all);
                }
            }
        })?;
        Ok(Self { changes, files: HashMap::new() })
    }

    fn trim_all(&mut self) {
        self.files.retain(|watch, file| {
            let is_written = file.0.try_lock().is_err();
            let _ = file.trim().inspect_err(|error| tracing::warn!(%error, "output is not freed"));
            if !is_written {
                let _ = inotify::remove_watch(&self.changes, *watch);
            }
            is_written
        });
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn only_the_end_of_a_flood_is_kept_and_takes_room() {
        let mut command = Command::new("sh");
        let file = OutputFile::of(command.args(["-c", "seq 3000000; echo end >&2"])).unwrap();
        assert!(command.status().unwrap().success());
        let Printed { start, bytes } = file.read(0).unwrap();
        assert!(bytes.ends_with(b"3000000\nend\n") && !bytes.contains(&0));
        assert_eq!((start > 20_000_000, bytes.len() as u64), (true, KEPT_BYTES));
        let give_up = Instant::now() + Duration::from_secs(30);
        while file.0.metadata().unwrap().blocks() * 512 > 2 * KEPT_BYTES {
            assert!(Instant::now() < give_up, "the start is never freed");
            std::thread::yield_now();
        }
    }
}
