//! The host's item in the desktop's tray. It appears when a tray does, and the host needs none.

mod icon;
mod menu;

use std::time::{Duration, Instant};

use host::{Controls, Held, View};
use ksni::blocking::TrayMethods;
use parking_lot::Mutex;

const NAME: &str = "Desktop Tools";
/// While an agent is active, the item is brought up to date this often.
const PACE: Duration = Duration::from_millis(250);

struct Item {
    controls: Controls,
    view: View,
    /// Keeps agents away from the panel while a tray shows us.
    protection: Mutex<Option<Held>>,
}

pub fn show(controls: Controls) {
    let _ = std::thread::Builder::new().name("tray".into()).spawn(move || keep_current(&controls));
}

fn keep_current(controls: &Controls) -> Option<()> {
    let (news, never) = (controls.news(), host::Bell::default());
    let mut heard = news.rings();
    let mut is_active = !controls.view().active.is_empty();
    let protection = Mutex::new(Some(controls.protect_tray().ok()?));
    let item = Item { controls: controls.clone(), view: controls.view(), protection };
    let tray = item.assume_sni_available(true).spawn().ok()?;
    loop {
        if is_active {
            never.wait(0, Instant::now() + PACE);
        } else {
            news.wait_long(heard);
        }
        heard = news.rings();
        is_active = tray.update(|item| {
            item.view = controls.view();
            !item.view.active.is_empty()
        })?;
    }
}

fn state(view: &View) -> String {
    match view.active.as_slice() {
        _ if view.paused => "All input is paused".to_owned(),
        [] => "No agent is active".to_owned(),
        [agent] => format!("{agent} is active"),
        agents => format!("{} are active", agents.join(", ")),
    }
}

impl ksni::Tray for Item {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        "desktop-tools".to_owned()
    }

    /// The engine knows the item on a panel by the name that this starts with.
    fn title(&self) -> String {
        // Some trays read markup in it.
        format!("{NAME}: {}", state(&self.view)).replace(['<', '>', '&'], " ")
    }

    fn tool_tip(&self) -> ksni::ToolTip {
        ksni::ToolTip { title: self.title(), ..Default::default() }
    }

    fn icon_pixmap(&self) -> Vec<ksni::Icon> {
        vec![icon::draw(self.view.paused, !self.view.active.is_empty())]
    }

    fn menu(&self) -> Vec<ksni::MenuItem<Self>> {
        menu::build(&self.view)
    }

    fn watcher_online(&self) {
        *self.protection.lock() = self.controls.protect_tray().ok();
    }

    fn watcher_offline(&self, _reason: ksni::OfflineReason) -> bool {
        *self.protection.lock() = None;
        true
    }
}
