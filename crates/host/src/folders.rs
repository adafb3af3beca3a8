//! The private folders: one for a host's state, and one that all hosts on a desktop share.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use protocol::{Code, Error};
use rustix::process::geteuid;

/// The folder of the shared flags, inside a desktop's folder.
pub const FLAGS_FOLDER: &str = "signs";
/// The file among the flags that exists while input is paused.
pub const PAUSE_FILE: &str = "paused";
const PRIVATE: u32 = 0o700;
const STICKY: u32 = 0o1000;

pub fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::StateUnavailable, format!("{} cannot be used: {cause}.", path.display()))
}

/// Creates the state folder, or makes private the one that is there.
pub fn prepare_state(state: &Path) -> Result<(), Error> {
    let private = || fs::set_permissions(state, Permissions::from_mode(PRIVATE));
    prepare_own(state).and_then(|()| private()).map_err(|cause| {
        unusable(state, cause).with_hint("Set DESKTOP_TOOLS_STATE to a folder of your own.")
    })
}

/// Creates a private folder, or checks that the one that is there is the user's alone.
pub fn prepare_own(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(PRIVATE).create(folder)?;
    let found = fs::metadata(folder)?;
    check_owner(&found)?;
    if found.mode() & STICKY != 0 {
        return Err(io::Error::other("it is shared between users"));
    }
    Ok(())
}

fn check_owner(found: &Metadata) -> io::Result<()> {
    if found.uid() == geteuid().as_raw() {
        return Ok(());
    }
    Err(io::Error::other(format!("it belongs to user {}", found.uid())))
}

/// The folder that holds the folder of each of this user's desktops. No setting moves it: hosts
/// that disagreed about the place would not share their lanes.
pub fn shared_root() -> PathBuf {
    // Each night macOS deletes from /tmp what lay unused for three days, as a pause or a lock may.
    let place = if cfg!(target_os = "macos") { "/var/tmp" } else { "/tmp" };
    PathBuf::from(format!("{place}/desktop-tools-{}", geteuid().as_raw()))
}

/// A desktop's folder. Each host that uses it holds a shared lock on it, and a folder that nobody
/// holds is removed unless it records a pause, since lanes mean nothing without a host.
pub struct DesktopFolder {
    root: PathBuf,
    path: PathBuf,
    in_use: Mutex<File>,
}

impl DesktopFolder {
    pub fn join(root: &Path, identity: &str) -> Result<Self, Error> {
        let path = root.join(identity);
        Ok(Self { in_use: Mutex::new(hold(root, &path)?), root: root.to_owned(), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes or joins the folder anew, if it has been deleted.
    pub fn restore(&self) -> Result<(), Error> {
        let mut in_use = self.in_use.lock();
        if !is_at(&in_use, &self.path) {
            *in_use = hold(&self.root, &self.path)?;
        }
        Ok(())
    }
}

impl AsRef<Path> for DesktopFolder {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Drop for DesktopFolder {
    fn drop(&mut self) {
        if let Ok(_alone) = lock_root(&self.root) {
            let _ = self.in_use.get_mut().unlock();
            let _ = sweep(&self.root);
        }
    }
}

/// Whether the path still leads to this open file.
pub fn is_at(file: &File, path: &Path) -> bool {
    let place = |found: io::Result<Metadata>| found.map(|found| (found.dev(), found.ino())).ok();
    place(file.metadata()).is_some_and(|own| Some(own) == place(fs::metadata(path)))
}

fn hold(root: &Path, path: &Path) -> Result<File, Error> {
    let hold = || {
        let _alone = lock_root(root)?;
        DirBuilder::new().recursive(true).mode(PRIVATE).create(path)?;
        let in_use = File::open(path)?;
        in_use.lock_shared()?;
        sweep(root)?;
        io::Result::Ok(in_use)
    };
    hold().map_err(|cause| {
        unusable(root, cause).with_hint("Remove it, and the next call will create it afresh.")
    })
}

/// Locks the root, which keeps a sweep from removing a folder between its creation and its lock.
fn lock_root(root: &Path) -> io::Result<File> {
    DirBuilder::new().recursive(true).mode(PRIVATE).create(root)?;
    // Anyone may have made this name first, so a link is not followed and a mode is not repaired.
    let found = fs::symlink_metadata(root)?;
    check_owner(&found)?;
    if !found.is_dir() || found.mode() & 0o777 != PRIVATE {
        return Err(io::Error::other("it is not a folder of mode 0700"));
    }
    let lock = File::open(root)?;
    lock.lock()?;
    Ok(lock)
}

fn sweep(root: &Path) -> io::Result<()> {
    for entry in fs::read_dir(root)?.flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let is_unused = || File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok());
        let lasts = entry.path().join(FLAGS_FOLDER).join(PAUSE_FILE).exists()
            || engine::holds_a_reservation(&entry.path());
        if is_folder && !lasts && is_unused() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_desktop_folder_lasts_as_long_as_a_host_uses_it() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("root");
        let first = DesktopFolder::join(&root, "now").unwrap();
        fs::create_dir(root.join("crashed")).unwrap();
        let second = DesktopFolder::join(&root, "now").unwrap();
        assert!(!root.join("crashed").exists());
        drop(first);
        assert!(second.path().is_dir());
        drop(second);
        assert!(!root.join("now").exists());
    }

    #[test]
    fn a_root_that_is_open_to_others_or_a_link_is_refused() {
        let scratch = tempfile::tempdir().unwrap();
        let [open, private, link] = ["open", "private", "link"].map(|n| scratch.path().join(n));
        fs::create_dir(&open).unwrap();
        fs::set_permissions(&open, Permissions::from_mode(0o777)).unwrap();
        prepare_state(&private).unwrap();
        std::os::unix::fs::symlink(&private, &link).unwrap();
        for root in [open, link] {
            let error = DesktopFolder::join(&root, "now").err().unwrap();
            assert!(error.message.contains("mode 0700"), "{error}");
            assert!(!root.join("now").exists());
        }
    }
}
