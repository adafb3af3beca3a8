//! Whether an app has opened or closed a window or a menu, which it does only for a reason.

use platform::{Process, Shell};

use crate::Mac;

/// What an app has on screen at one moment.
#[derive(Debug, Default)]
pub(super) struct SurfaceSnapshot {
    pid: u32,
    ids: Vec<u32>,
    circumstances: Circumstances,
}

/// The circumstances whose change makes windows come and go without the app's doing.
#[derive(Debug, Default, PartialEq)]
struct Circumstances {
    process: Option<Process>,
    is_hidden: bool,
    spaces: Vec<u32>,
}

impl SurfaceSnapshot {
    pub fn of(mac: &Mac, pid: u32) -> Self {
        Self { pid, ids: ids(mac, pid), circumstances: circumstances(mac, pid) }
    }

    pub fn have_changed(&self, mac: &Mac) -> bool {
        let now = ids(mac, self.pid);
        // A minimised window keeps its Space.
        let has_closed = |id: &u32| {
            !now.contains(id) && mac.system.spaces_of(*id) == crate::value::Value::List(Vec::new())
        };
        let differ = now.iter().any(|id| !self.ids.contains(id)) || self.ids.iter().any(has_closed);
        differ && circumstances(mac, self.pid) == self.circumstances
    }
}

fn ids(mac: &Mac, pid: u32) -> Vec<u32> {
    let surfaces = mac.surfaces_on_screen().into_iter();
    surfaces
        .filter(|surface| surface.pid == pid && surface.is_window_or_menu())
        .map(|surface| surface.id)
        .collect()
}

fn circumstances(mac: &Mac, pid: u32) -> Circumstances {
    let spaces = mac.spaces().unwrap_or_default().into_iter();
    Circumstances {
        process: mac.system.process(pid),
        is_hidden: mac.system.running_app(pid).is_some_and(|app| app.is_hidden),
        spaces: spaces.filter(|space| space.is_current).map(|space| space.id).collect(),
    }
}
