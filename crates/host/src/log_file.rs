//! A private file of lines with a bound on its size, as both of the host's logs are.
//!
//! The file is opened anew for each line, so one that was deleted comes back, and nothing needs a
//! thread or a timer to flush it. A missing folder is an error, because only the host may make the
//! state folder, with the right mode.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use protocol::Error;

use crate::folders::unusable;

/// The size at which a log replaces its older half, the file with `.1` after its name.
pub const ROTATION_SIZE: u64 = 1 << 20;

/// Adds a line, whole or not at all. The caller must keep two threads from doing so at once.
pub fn append(path: &Path, line: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|found| found.len() >= ROTATION_SIZE) {
        fs::rename(path, older_half(path))?;
    }
    let mut file = File::options().append(true).create(true).mode(0o600).open(path)?;
    let length = file.metadata()?.len();
    let written = file.write_all(format!("{line}\n").as_bytes());
    // Half a line, on a full disk, would spoil the next.
    written.inspect_err(|_| drop(file.set_len(length)))
}

/// The lines of both halves, oldest first. A log that does not exist has none.
pub fn read(path: &Path) -> Result<Vec<String>, Error> {
    let mut lines = Vec::new();
    for path in [&older_half(path), path] {
        match fs::read(path) {
            Ok(bytes) => lines.extend(String::from_utf8_lossy(&bytes).lines().map(str::to_owned)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(unusable(path, cause)),
        }
    }
    Ok(lines)
}

fn older_half(path: &Path) -> PathBuf {
    path.with_added_extension("1")
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn two_private_files_of_bounded_size_keep_the_newest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.log");
        (0..3500).for_each(|number| append(&path, &format!("{number:0999}")).unwrap());
        let kept: Vec<usize> = read(&path).unwrap().iter().map(|it| it.parse().unwrap()).collect();
        assert!(kept.len() > 1000 && kept.iter().copied().eq(3500 - kept.len()..3500));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        for file in [&older_half(&path), &path].map(|it| it.metadata().unwrap()) {
            assert!(file.len() < ROTATION_SIZE + 1000);
            assert_eq!(file.mode() & 0o777, 0o600);
        }
    }

    #[test]
    fn a_deleted_file_comes_back_and_a_deleted_folder_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.log");
        append(&path, "first").unwrap();
        fs::remove_file(&path).unwrap();
        append(&path, "second").unwrap();
        assert_eq!(read(&path).unwrap(), ["second"]);
        folder.close().unwrap();
        assert!(append(&path, "third").is_err());
    }
}
