//! Element ids, which stay with a control for its life.

use std::collections::HashMap;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{Desktop, NodeId, Process, Window, WindowId};
use protocol::timing::ELEMENT_ID_LIFETIME;

/// A page that keeps making controls would grow its table for ever. Past this size, the half that
/// was listed longest ago is forgotten; a number is never given out twice.
const MAX_CONTROLS: usize = 100_000;

#[derive(Default)]
pub struct Numbering(Mutex<HashMap<(Process, WindowId), Table>>);

struct Table {
    numbers: HashMap<NodeId, Numbered>,
    issued: u64,
    listings: u64,
    used: Instant,
}

struct Numbered {
    number: u64,
    last_listing: u64,
}

impl Numbering {
    pub fn ids<'a>(
        &self,
        desktop: &dyn Desktop,
        window: &Window,
        controls: impl Iterator<Item = &'a NodeId>,
    ) -> Vec<String> {
        let (key, used) = ((window.app.process, window.id), desktop.clock().now());
        let is_new = !self.0.lock().contains_key(&key);
        if is_new && let Ok(open) = desktop.windows() {
            let is_open = |key| open.iter().any(|window| (window.app.process, window.id) == key);
            self.0
                .lock()
                .retain(|key, table| is_open(*key) || used - table.used < ELEMENT_ID_LIFETIME);
        }
        let mut tables = self.0.lock();
        let empty = || Table { numbers: HashMap::new(), issued: 0, listings: 0, used };
        let table = tables.entry(key).or_insert_with(empty);
        table.used = used;
        controls.map(|control| format!("elem_{}", table.number(control))).collect()
    }
}

impl Table {
    fn number(&mut self, control: &NodeId) -> u64 {
        self.listings += 1;
        if self.numbers.len() >= MAX_CONTROLS {
            let recent = self.listings - MAX_CONTROLS as u64 / 2;
            self.numbers.retain(|_, numbered| numbered.last_listing >= recent);
        }
        let numbered = self.numbers.entry(control.clone()).or_insert_with(|| {
            self.issued += 1;
            Numbered { number: self.issued, last_listing: 0 }
        });
        numbered.last_listing = self.listings;
        numbered.number
    }
}
