//! An executable file, and the others that are installed with it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const COMMAND: &str = "desktop-tools";
/// Our programs in the app bundle. They are signed apart, so each may be a file of its own.
const BUNDLED: [&str; 4] =
    [COMMAND, "desktop-tools-mcp", "desktop-tools-client", "desktop-tools-app"];

/// An executable file, which an upgrade may have replaced since it was started.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its path. On macOS it is only a name for a process whose file has been deleted.
    pub path: PathBuf,
    pub(super) file: Option<(u64, u64)>,
}

impl Program {
    pub fn at(path: &Path) -> Option<Self> {
        Some(Self { file: Some(file_at(path)?), path: path.canonicalize().ok()? })
    }

    /// Whether it is the same file under any name, or an earlier or later one that was installed at
    /// its path.
    pub fn is(&self, other: &Self) -> bool {
        self.path == other.path || self.file.is_some() && self.file == other.file
    }

    /// The program to run as a client: in an app bundle, the host's own is not admitted.
    pub fn client(&self) -> PathBuf {
        self.bundle_folder().map_or(self.path.clone(), |folder| folder.join(COMMAND))
    }

    pub(super) fn bundled(&self) -> impl Iterator<Item = PathBuf> {
        self.bundle_folder().into_iter().flat_map(|folder| BUNDLED.map(|name| folder.join(name)))
    }

    fn bundle_folder(&self) -> Option<&Path> {
        self.path.parent().filter(|folder| folder.ends_with("Contents/MacOS"))
    }
}

pub(super) fn file_at(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|found| (found.dev(), found.ino()))
}
