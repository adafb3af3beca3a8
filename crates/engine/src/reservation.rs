//! The hold that a paste has on the clipboard until its app has taken the contents.
//!
//! It is a file that all hosts share, written before the paste's key goes out. It holds no text.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use platform::{ClipId, Code, Desktop, Error, Node, NodeId, Result, StopToken, Window};
use protocol::timing::{LANE_WAIT, PASTE_CHECK_LIMIT};
use serde::{Deserialize, Serialize};

use crate::lanes::{Lane, Lanes, LanesFolder};

const FILE: &str = "clipboard.json";
const VERSION: u32 = 1;
const WATCH_GAP: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reservation {
    version: u32,
    clip: ClipId,
    pid: u32,
    started: u64,
    window: u64,
    /// The field that should change, with a digest of what it held.
    field: Option<(String, u64)>,
    /// How often the app had fetched the contents before the key. Some do at every copy.
    reads: usize,
    /// Whether the earlier contents come back at its end.
    pub restores: bool,
}

impl Reservation {
    pub fn new(
        desktop: &dyn Desktop,
        clip: ClipId,
        window: &Window,
        field: Option<&Node>,
        restores: bool,
    ) -> Self {
        let platform::Process { pid, started } = window.app.process;
        let reads = desktop.clipboard_reads(clip, pid).ok().flatten().unwrap_or(0);
        let field = field.map(|field| (field.id.0.to_string(), digest(field)));
        Self { version: VERSION, clip, pid, started, window: window.id, field, reads, restores }
    }

    /// Whether the app has fetched the contents since the key. None once something else was copied.
    pub fn was_fetched(&self, desktop: &dyn Desktop) -> Option<bool> {
        let reads = desktop.clipboard_reads(self.clip, self.pid).unwrap_or(Some(0));
        reads.map(|reads| reads > self.reads)
    }

    fn is_over(&self, desktop: &dyn Desktop) -> Result<bool> {
        let is_it = |it: &Window| {
            (it.id, it.app.process.pid, it.app.process.started)
                == (self.window, self.pid, self.started)
        };
        let Some(window) = desktop.windows()?.into_iter().find(is_it) else { return Ok(true) };
        let stop = desktop.stop_after(PASTE_CHECK_LIMIT);
        // Where fetches cannot be seen, the field alone tells.
        let field_tells = self.field.is_some() && !desktop.counts_clipboard_reads();
        let is_awaited = self.was_fetched(desktop) == Some(false) && !field_tells;
        if is_awaited || desktop.ping(&window, &stop).is_err() {
            return Ok(false);
        }
        let Some((id, before)) = &self.field else { return Ok(true) };
        Ok(match desktop.probe(&window, &NodeId(id.as_str().into()), &stop) {
            Ok(now) => digest(&now) != *before,
            Err(error) => error.code == Code::ElementNotFound,
        })
    }
}

/// Another release may hash otherwise. Then the fetch alone ends the reservation.
fn digest(field: &Node) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&field.value, &field.selection).hash(&mut hasher);
    hasher.finish()
}

/// Such a desktop's folder must be kept when no host uses it.
pub fn holds_a_reservation(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

#[derive(Clone)]
pub struct Reservations {
    is_left: Arc<AtomicBool>,
    desktop: Arc<dyn Desktop>,
    lanes: Lanes,
}

impl Reservations {
    pub fn new(desktop: Arc<dyn Desktop>, folder: LanesFolder) -> Self {
        Self { is_left: Arc::default(), lanes: Lanes::new(folder, Arc::clone(&desktop)), desktop }
    }

    /// Ends any reservation at the person's word, and says whether there was one.
    pub fn release(&self) -> Result<bool> {
        let _lane = self.lanes.clipboard(&self.desktop.stop_after(LANE_WAIT))?;
        let was_held = holds_a_reservation(self.lanes.folder());
        match self.current() {
            Ok(Some(reservation)) => drop(self.end(&reservation)?),
            _ if was_held => self.remove()?,
            _ => {}
        }
        Ok(was_held)
    }

    /// The clipboard's lane, unless an earlier paste still needs the clipboard.
    pub(crate) fn claim(&self, stop: &StopToken) -> Result<Lane> {
        let lane =
            self.lanes.clipboard(&stop.within(LANE_WAIT)).map_err(|error| match stop.check() {
                Ok(()) if error.code == Code::Timeout => Code::ClipboardReserved.into(),
                _ => error,
            })?;
        if self.resolve()? { Ok(lane) } else { Err(Code::ClipboardReserved.into()) }
    }

    /// For the lane's holder.
    pub(crate) fn reserve(&self, reservation: &Reservation) -> Result<()> {
        let write = || {
            let draft = tempfile::NamedTempFile::new_in(self.lanes.folder())?;
            serde_json::to_writer(&draft, reservation)?;
            draft.persist(self.lanes.folder().join(FILE))?;
            Ok(())
        };
        write().map_err(|error: io::Error| self.lanes.fault(&error))
    }

    /// For the lane's holder. False when the person has copied since, and keeps that.
    pub(crate) fn end(&self, reservation: &Reservation) -> Result<bool> {
        let restored = if reservation.restores {
            self.desktop.restore_clipboard(reservation.clip)
        } else {
            self.desktop.forget_set_aside(reservation.clip);
            Ok(true)
        };
        self.remove().and(restored)
    }

    /// Ends the present reservation, on a thread, as soon as it is over.
    pub(crate) fn watch(&self) {
        let this = self.clone();
        let work = move || {
            let resolve = || {
                this.lanes
                    .clipboard(&this.desktop.stop_after(6 * LANE_WAIT))
                    .and_then(|_lane| this.resolve())
            };
            while !this.is_left.load(Ordering::Relaxed) && resolve() == Ok(false) {
                let _ = this.desktop.stop_after(WATCH_GAP).pause(WATCH_GAP);
            }
        };
        if holds_a_reservation(self.lanes.folder()) {
            // Without a thread, the next use of the clipboard looks.
            let _ = self.desktop.clock().spawn("reservation", Box::new(work));
        }
    }

    /// Stops watching. The reservation stands, for the next host.
    pub(crate) fn leave(&self) {
        self.is_left.store(true, Ordering::Relaxed);
    }

    /// Whether the clipboard is free now.
    fn resolve(&self) -> Result<bool> {
        match self.current()? {
            Some(reservation) if reservation.is_over(&*self.desktop)? => {
                self.end(&reservation).map(|_| true)
            }
            held => Ok(held.is_none()),
        }
    }

    fn current(&self) -> Result<Option<Reservation>> {
        let path = self.lanes.folder().join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| self.lanes.fault(&error))?,
        };
        let known =
            serde_json::from_slice(&bytes).ok().filter(|it: &Reservation| it.version == VERSION);
        let message = format!("{} is damaged, or comes from a newer version.", path.display());
        known.map(Some).ok_or(Error::new(Code::ClipboardReserved, message))
    }

    fn remove(&self) -> Result<()> {
        match fs::remove_file(self.lanes.folder().join(FILE)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.lanes.fault(&error)),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_version_1_is_read() {
        let stored = r#"{"version":1,"clip":7,"pid":8,"started":9,"window":10,"field":[":1.2 /a",11],"reads":1,"restores":true}"#;
        let field = Some((":1.2 /a".to_owned(), 11));
        let wanted = Reservation {
            version: 1,
            clip: 7,
            pid: 8,
            started: 9,
            window: 10,
            field,
            reads: 1,
            restores: true,
        };
        assert_eq!(serde_json::from_str::<Reservation>(stored).unwrap(), wanted);
    }
}
