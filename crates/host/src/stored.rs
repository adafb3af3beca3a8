//! A JSON file in the state folder that has a format version, and is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use protocol::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folders::{prepare_state, unusable};

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    content: T,
}

pub trait Stored: Serialize + DeserializeOwned + Default {
    const FILE: &str;
    const VERSION: u64;
    /// The earliest version that is read too. What it lacks must have a default.
    const OLDEST_VERSION: u64 = Self::VERSION;

    /// Reads the file, or returns the default where there is none yet.
    fn read(state: &Path) -> Result<Self, Error> {
        let path = state.join(Self::FILE);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.map_err(|cause| {
                unusable(&path, cause)
                    .with_hint("The person can make it readable, or move it away to start afresh.")
            })?,
        };
        let damaged = |cause| {
            unusable(&path, format_args!("it is damaged ({cause})"))
                .with_hint("The person can repair it, or move it away to start afresh.")
        };
        let Versioned::<()> { version, .. } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !(Self::OLDEST_VERSION..=Self::VERSION).contains(&version) {
            let known = Self::VERSION;
            let cause =
                format_args!("it has format version {version}, and this program reads {known}");
            return Err(
                unusable(&path, cause).with_hint("Use the newer Desktop Tools that wrote it.")
            );
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    /// Reads the file, edits it and replaces it. Writers take turns. A file that cannot be read is
    /// left as it is.
    fn change<T>(state: &Path, edit: impl FnOnce(&mut Self) -> T) -> Result<T, Error> {
        prepare_state(state)?;
        let path = state.join(Self::FILE);
        let failed = |cause| unusable(&path, cause);
        let folder = File::open(state).map_err(failed)?;
        folder.lock().map_err(failed)?;
        let changed = Self::read(state).and_then(|mut content| {
            let result = edit(&mut content);
            replace(&path, &Versioned { version: Self::VERSION, content }).map_err(failed)?;
            folder.sync_all().map(|()| result).map_err(failed)
        });
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = folder.unlock();
        changed
    }
}

fn replace(path: &Path, content: &impl Serialize) -> io::Result<()> {
    let draft = path.with_added_extension("new");
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
    file.write_all((serde_json::to_string_pretty(content)? + "\n").as_bytes())?;
    file.sync_all()?;
    fs::rename(draft, path)
}
