//! Switches the desktop's accessibility on once an agent is approved, and back at a removal.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::{Code, Error};
use serde::{Deserialize, Serialize};

use crate::backend::Backend;
use crate::config::Config;
use crate::folders::unusable;
use crate::grant::Answer;
use crate::grants::Grants;
use crate::stored::Stored;
use crate::system::session::accessibility::{switch_off, switch_on};

/// How often the setting is checked again. From at-spi2-core 2.61 it goes off by itself when
/// another listener leaves.
const RECHECK_AFTER: Duration = Duration::from_secs(30);

/// The record that a host has switched accessibility on. Its file exists until that is undone.
#[derive(Default, Serialize, Deserialize)]
struct SwitchedOn {}

impl Stored for SwitchedOn {
    const FILE: &str = "accessibility.json";
    const VERSION: u64 = 1;
}

/// The folder of the record. The setting is the user's, whichever state folder a host has.
fn folder() -> Result<PathBuf, Error> {
    let no_home = || Error::new(Code::StateUnavailable, "There is no home folder.");
    Ok(std::env::home_dir().ok_or_else(no_home)?.join(".config/desktop-tools"))
}

#[derive(Default)]
pub(crate) struct Accessibility {
    checked: Mutex<Option<Instant>>,
}

impl Accessibility {
    /// Switches accessibility on as soon as any agent is approved. Browsers look at the switch only
    /// as they start, so this does not wait for a first call.
    pub fn switch_on_once_approved(&self, config: &Config, backend: &dyn Backend) {
        if self.checked.lock().is_none() && approves_anyone(config) && self.is_due(backend) {
            check(config);
        }
    }

    /// Switches accessibility on again in the background, so that the approved agent's call does
    /// not wait for it.
    pub fn keep_on(&self, config: &Config, backend: &dyn Backend) {
        if self.is_due(backend) {
            let config = config.clone();
            let _ = std::thread::Builder::new().spawn(move || check(&config));
        }
    }

    /// Whether to check the setting now, which is true at most once in [`RECHECK_AFTER`].
    fn is_due(&self, backend: &dyn Backend) -> bool {
        let mut checked = self.checked.lock();
        let is_due = checked.is_none_or(|last| last.elapsed() >= RECHECK_AFTER)
            && backend.attached().is_some();
        if is_due {
            *checked = Some(Instant::now());
        }
        is_due
    }
}

/// Switches accessibility on if any agent is approved. Call it before the host connects to the
/// desktop, which may start the accessibility bus.
pub(crate) fn switch_on_at_start(config: &Config) {
    if approves_anyone(config) {
        check(config);
    }
}

/// Whether any agent is known to be approved. An app that asks the person itself tells only at an
/// agent's call.
fn approves_anyone(config: &Config) -> bool {
    if let Some(embedding) = &config.embedding {
        return embedding.app.serves_everyone();
    }
    let is_approval = |answer| matches!(answer, Answer::Allow | Answer::Observe | Answer::Ask);
    let has_approval = |grants: Grants| grants.listed().any(|it| is_approval(it.most()));
    config.allow_all || Grants::read(&config.state).is_ok_and(has_approval)
}

/// Switches accessibility on, and records it if it was off. A failure shows where it matters, as an
/// app that lists no controls.
fn check(config: &Config) {
    // A private desktop saves no setting.
    if switch_on() == Ok(true) && !config.private_desktop {
        let _ = folder().and_then(|folder| SwitchedOn::change(&folder, |_| ()));
    }
}

/// Switches accessibility off if a host switched it on. Gives a sentence for the person.
pub fn reset() -> Result<&'static str, Error> {
    let folder = folder()?;
    let record = folder.join(SwitchedOn::FILE);
    if !record.exists() {
        return Ok("Desktop Tools has not switched accessibility on.");
    }
    let is_off = switch_off()?;
    std::fs::remove_file(&record).map_err(|cause| unusable(&record, cause))?;
    let _ = std::fs::remove_dir(folder);
    Ok(if is_off {
        "Accessibility is off again."
    } else {
        "Accessibility stays on for the screen reader."
    })
}
