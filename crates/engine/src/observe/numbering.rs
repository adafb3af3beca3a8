//! Element ids, which stay with a control for its life.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use platform::{Desktop, Node, NodeId, Process, Window, WindowId};
use protocol::timing::ELEMENT_ID_LIFETIME;

use super::likeness::{Likeness, likenesses};

/// A page that keeps making controls would grow its table for ever. Past this size, the half that
/// was listed longest ago is forgotten; a number is never given out twice.
const MAX_CONTROLS: usize = 100_000;

#[derive(Default)]
pub struct Numbering(Mutex<HashMap<(Process, WindowId), Table>>);

struct Table {
    numbers: HashMap<NodeId, Numbered>,
    /// The controls of the last whole view that may be made anew.
    last_seen: HashMap<Likeness, NodeId>,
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
        let mut table = self.table(desktop, window);
        controls.map(|control| format!("elem_{}", table.number(control))).collect()
    }

    /// Hands the number of each control that has left the window's view to the new object that is
    /// like it in every way. `nodes` is all that the window has in view.
    pub fn follow_remade(&self, desktop: &dyn Desktop, window: &Window, nodes: &[Node]) {
        let now = likenesses(&window.title, nodes);
        let present: HashSet<_> = nodes.iter().map(|node| &node.id).collect();
        let table = &mut *self.table(desktop, window);
        for (likeness, new) in &now {
            if let Some(old) = table.last_seen.get(likeness)
                && !present.contains(old)
                && !table.numbers.contains_key(new)
                && let Some(numbered) = table.numbers.remove(old)
            {
                table.numbers.insert(new.clone(), numbered);
            }
        }
        table.last_seen = now;
    }

    fn table(&self, desktop: &dyn Desktop, window: &Window) -> MappedMutexGuard<'_, Table> {
        let (key, used) = ((window.app.process, window.id), desktop.clock().now());
        let is_new = !self.0.lock().contains_key(&key);
        if is_new && let Ok(open) = desktop.windows() {
            let is_open = |key| open.iter().any(|window| (window.app.process, window.id) == key);
            self.0
                .lock()
                .retain(|key, table| is_open(*key) || used - table.used < ELEMENT_ID_LIFETIME);
        }
        let (numbers, last_seen) = Default::default();
        let empty = Table { numbers, last_seen, issued: 0, listings: 0, used };
        let mut table = MutexGuard::map(self.0.lock(), |all| all.entry(key).or_insert(empty));
        table.used = used;
        table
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
