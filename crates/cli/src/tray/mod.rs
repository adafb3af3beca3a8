//! The host's item in the tray or the menu bar.

#[cfg(any(target_os = "macos", test))]
mod app_menu;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod menu;

use std::time::{Duration, Instant};

use host::{Controls, View};

#[cfg(target_os = "linux")]
use self::linux::{OPENER, keep_current};
#[cfg(target_os = "macos")]
use self::macos::{OPENER, keep_current};

const NAME: &str = "Desktop Tools";
/// While an agent is active, the item is brought up to date this often.
const PACE: Duration = Duration::from_millis(250);

pub fn show(controls: Controls) {
    let _ = std::thread::Builder::new().name("tray".into()).spawn(move || keep_current(&controls));
}

/// Calls `update` now and whenever the view may have changed, until it gives nothing.
/// It says whether an agent is active.
fn follow(controls: &Controls, update: impl Fn() -> Option<bool>) -> Option<()> {
    let (news, never) = (controls.news(), host::Notifier::default());
    loop {
        let heard = news.version();
        if update()? {
            never.wait(0, Instant::now() + PACE);
        } else {
            news.wait_long(heard);
        }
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

fn title(view: &View) -> String {
    format!("{NAME}: {}", state(view))
}
