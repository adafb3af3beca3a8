//! Who may command a relay: only a process of this user that runs a host's very program file.

use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::packet;

/// A file's device and inode.
type FileId = (u64, u64);

pub struct Admission {
    /// An upgrade puts a new file at the same path.
    programs: Vec<PathBuf>,
    /// The files that have been there. A host of before an upgrade still runs one of them.
    seen: Vec<FileId>,
}

impl Admission {
    pub fn new(programs: Vec<PathBuf>) -> Self {
        Self { seen: programs.iter().filter_map(|it| file_id(it)).collect(), programs }
    }

    pub fn admits(&self, socket: impl AsFd) -> bool {
        let Some(pid) = packet::peer(socket) else { return false };
        // The inode of a deleted file may be given to another, so its name must fit too.
        let path = packet::program_of(pid).filter(|it| self.programs.contains(it));
        let running = file_id(Path::new(&format!("/proc/{pid}/exe")));
        path.zip(running)
            .is_some_and(|(path, it)| Some(it) == file_id(&path) || self.seen.contains(&it))
    }
}

fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}
