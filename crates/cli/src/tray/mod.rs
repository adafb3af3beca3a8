//! The host's item in the tray or the menu bar.

#[cfg(any(target_os = "macos", test))]
mod app_menu;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod menu;

use std::time::{Duration, Instant};

use host::{Controls, HostView};

#[cfg(target_os = "linux")]
use self::linux::{OPENER, keep_current};
#[cfg(target_os = "macos")]
use self::macos::{OPENER, keep_current};

const NAME: &str = "Desktop Tools";
/// While an agent is active, the item is brought up to date this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

pub fn show(controls: Controls) {
    let _ = std::thread::Builder::new().name("tray".into()).spawn(move || keep_current(&controls));
}

/// Calls `update` now and whenever the view may have changed. It returns whether an agent is
/// active, or None to end this.
fn follow(controls: &Controls, update: impl Fn() -> Option<bool>) -> Option<()> {
    let (view_changes, never) = (controls.view_changes(), host::Notifier::default());
    loop {
        let seen_version = view_changes.version();
        if update()? {
            never.wait(0, Instant::now() + REFRESH_INTERVAL);
        } else {
            view_changes.wait_long(seen_version);
        }
    }
}

fn state(view: &HostView) -> String {
    match view.active.as_slice() {
        _ if view.paused => "All input is paused".to_owned(),
        [] => "No agent is active".to_owned(),
        [agent] => format!("{agent} is active"),
        agents => format!("{} are active", agents.join(", ")),
    }
}

fn title(view: &HostView) -> String {
    format!("{NAME}: {}", state(view))
}
