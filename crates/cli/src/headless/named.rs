//! The private desktops that have a name: where each is recorded, and whether it runs.
//!
//! A name's folder holds its logs, a lock that its owner holds, and a link to the folder of the
//! running desktop. The Node package follows that link too.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::str::FromStr;

use protocol::timing::HOST_STOP_LIMIT;
use protocol::{Code, Error, wire};
use serde::{Deserialize, Serialize};

use super::address::FOLDER_PREFIX;
use super::{DesktopAddress, cannot_start};

const LONGEST_NAME: usize = 64;
/// How many stopped desktops keep their logs.
const MOST_STOPPED: usize = 20;
const LOCK: &str = "lock";
const LINK: &str = "running";
/// In the running desktop's folder.
const RECORD: &str = "desktop.json";
/// In the running desktop's folder. A connection to it stops the desktop.
pub const STOP_SOCKET: &str = "stop.sock";

/// A desktop's name, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name(String);

impl FromStr for Name {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let name = written.trim().to_lowercase();
        let is_valid = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
            && name.len() <= LONGEST_NAME;
        is_valid.then_some(Self(name)).ok_or_else(|| {
            format!("a desktop's name has 1 to {LONGEST_NAME} ASCII letters, digits, dots, hyphens and underscores, and starts with a letter or a digit")
        })
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&self.0)
    }
}

/// A running desktop, as `headless list` prints it.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub name: Name,
    pub size: String,
    #[serde(flatten)]
    pub address: DesktopAddress,
    pub socket: PathBuf,
    pub logs: PathBuf,
    pub trace: Option<PathBuf>,
}

/// The right to a name. Dropping it removes what is left of the desktop.
pub struct Claim {
    name: Name,
    _lock: File,
}

fn root() -> Result<PathBuf, Error> {
    Ok(wire::usual_state_folder()?.join("desktops"))
}

fn all() -> Result<Vec<Name>, Error> {
    let entries = fs::read_dir(root()?).into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.filter_map(|it| it.file_name().to_str()?.parse().ok()));
    names.sort_by(|one: &Name, other| one.0.cmp(&other.0));
    Ok(names)
}

pub fn running() -> Result<Vec<Record>, Error> {
    tidy()?;
    Ok(all()?.iter().filter_map(Name::record).collect())
}

/// Keeps claims and the removal of logs apart, until it is dropped.
fn lock_root() -> Result<File, Error> {
    let root = root()?;
    let lock = || {
        host::prepare_private_folder(&root)?;
        File::open(&root).and_then(|folder| folder.lock().map(|()| folder))
    };
    lock().map_err(|cause| cannot_start(format_args!("{}: {cause}", root.display())))
}

/// Removes what killed desktops have left, and the logs of those that stopped long ago.
fn tidy() -> Result<(), Error> {
    let _alone = lock_root()?;
    let age = |name: Name| {
        let logs = name.logs().ok()?;
        drop(name.try_claim().ok()??);
        Some((std::cmp::Reverse(fs::metadata(&logs).ok()?.modified().ok()?), logs))
    };
    let mut stopped = Vec::from_iter(all()?.into_iter().filter_map(age));
    stopped.sort();
    stopped.iter().skip(MOST_STOPPED).for_each(|(_, logs)| drop(fs::remove_dir_all(logs)));
    Ok(())
}

impl Name {
    pub fn logs(&self) -> Result<PathBuf, Error> {
        Ok(root()?.join(&self.0))
    }

    pub fn claim(&self) -> Result<Claim, Error> {
        tidy()?;
        let _alone = lock_root()?;
        self.try_claim().map_err(cannot_start)?.ok_or_else(|| {
            Error::new(Code::HostAlreadyRunning, format!("The desktop {self} is running already."))
                .with_hint(format!("Use it, or run `desktop-tools headless stop {self}` first."))
        })
    }

    fn try_claim(&self) -> io::Result<Option<Claim>> {
        let logs = self.logs().map_err(io::Error::other)?;
        host::prepare_private_folder(&logs)?;
        let lock = File::options().create(true).append(true).open(logs.join(LOCK))?;
        Ok(lock.try_lock().is_ok().then(|| Claim { name: self.clone(), _lock: lock }))
    }

    fn record(&self) -> Option<Record> {
        let file = self.logs().ok()?.join(LINK).join(RECORD);
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    pub fn find(&self) -> Result<Record, Error> {
        let (all, logs) = (running()?, self.logs()?);
        let names = Vec::from_iter(all.iter().map(|it| it.name.to_string())).join(", ");
        all.into_iter().find(|it| it.name == *self).ok_or_else(|| {
            let mut message = format!("The desktop {self} is not running.");
            if logs.is_dir() {
                message += &format!(" Its logs are in {}.", logs.display());
            }
            if !names.is_empty() {
                message += &format!(" These are: {names}.");
            }
            Error::new(Code::DesktopNotRunning, message)
                .with_hint(format!("Start it with `desktop-tools headless start {self}`."))
        })
    }

    /// Returns once nothing is left of the desktop.
    pub fn stop(&self) -> Result<(), Error> {
        let socket = self.find()?.address.folder.join(STOP_SOCKET);
        let stop = || {
            let mut owner = UnixStream::connect(socket)?;
            owner.set_read_timeout(Some(HOST_STOP_LIMIT))?;
            owner.read_to_end(&mut Vec::new())
        };
        match stop() {
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                Err(Error::new(Code::HostNotServing, format!("The desktop {self} does not stop.")))
            }
            // It may have been ending of itself.
            _ => tidy(),
        }
    }
}

impl Claim {
    /// Records where the desktop runs, which makes it known by its name.
    pub fn publish(&self, record: &Record) -> io::Result<()> {
        fs::write(record.address.folder.join(RECORD), serde_json::to_vec(record)?)?;
        std::os::unix::fs::symlink(&record.address.folder, record.logs.join(LINK))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let Ok(link) = self.name.logs().map(|logs| logs.join(LINK)) else { return };
        let is_ours = |folder: &PathBuf| {
            folder.file_name().is_some_and(|it| it.to_string_lossy().starts_with(FOLDER_PREFIX))
        };
        if let Some(folder) = fs::read_link(&link).ok().filter(is_ours) {
            let _ = fs::remove_dir_all(folder);
        }
        let _ = fs::remove_file(link);
    }
}
