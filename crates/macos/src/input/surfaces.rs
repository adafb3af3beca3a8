//! Whether an app has opened or closed a window or a menu, which it does only for a reason.

use platform::{Process, Shell};

use crate::Mac;

/// What an app has on screen at one moment.
#[derive(Debug, Default)]
pub(super) struct Surfaces {
    pid: u32,
    ids: Vec<u32>,
    setting: Setting,
}

/// The circumstances whose change makes windows come and go without the app's doing.
#[derive(Debug, Default, PartialEq)]
struct Setting {
    process: Option<Process>,
    is_hidden: bool,
    spaces: Vec<u32>,
}

impl Surfaces {
    pub fn of(mac: &Mac, pid: u32) -> Self {
        Self { pid, ids: ids(mac, pid), setting: setting(mac, pid) }
    }

    pub fn have_changed(&self, mac: &Mac) -> bool {
        let now = ids(mac, self.pid);
        // A minimised window keeps its Space.
        let has_closed = |id: &u32| {
            !now.contains(id) && mac.system.spaces_of(*id) == crate::value::Value::List(Vec::new())
        };
        let differ = now.iter().any(|id| !self.ids.contains(id)) || self.ids.iter().any(has_closed);
        differ && setting(mac, self.pid) == self.setting
    }
}

fn ids(mac: &Mac, pid: u32) -> Vec<u32> {
    let rows = mac.rows_on_screen().into_iter();
    rows.filter(|row| row.pid == pid && row.is_window_or_menu()).map(|row| row.id).collect()
}

fn setting(mac: &Mac, pid: u32) -> Setting {
    let spaces = mac.spaces().unwrap_or_default().into_iter();
    Setting {
        process: mac.system.process(pid),
        is_hidden: mac.system.running_app(pid).is_some_and(|app| app.is_hidden),
        spaces: spaces.filter(|space| space.is_current).map(|space| space.id).collect(),
    }
}
