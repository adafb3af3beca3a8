//! The input method that runs on this desktop, as far as its processes show.

use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::INPUT_METHOD_LIFETIME;

use crate::apps::{self, Stat};

/// The starts of the names of IBus's children that compose nothing.
const PLAIN_IBUS_PARTS: [&str; 7] = [
    "ibus-dconf",
    "ibus-engine-sim",
    "ibus-extension",
    "ibus-memconf",
    "ibus-portal",
    "ibus-ui-",
    "ibus-x11",
];

/// Apps hand each key to an input method, and act on it only once that has answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputMethod {
    pub name: &'static str,
    /// Whether it may turn letters into other text, as an engine for Korean or Chinese does.
    pub may_compose: bool,
    /// Whether it hands a key back as a copy of an earlier event with the same symbol. Chromium looks
    /// that event's key code up anew, so a symbol must not move between codes.
    pub repeats_old_codes: bool,
}

/// The input method as of a moment ago.
pub fn current() -> Option<InputMethod> {
    static LATEST: Mutex<Option<(Instant, Option<InputMethod>)>> = Mutex::new(None);
    let mut latest = LATEST.lock();
    latest.take_if(|(found, _)| found.elapsed() > INPUT_METHOD_LIFETIME);
    latest.get_or_insert_with(|| (Instant::now(), find())).1
}

pub fn may_compose() -> bool {
    current().is_some_and(|it| it.may_compose)
}

pub fn diagnose() -> String {
    match current() {
        None => "none".into(),
        Some(InputMethod { name, may_compose: false, .. }) => name.into(),
        Some(InputMethod { name, .. }) => format!("{name}, with an engine that composes text"),
    }
}

fn find() -> Option<InputMethod> {
    let all: Vec<_> = apps::own_processes().collect();
    let here = all.iter().filter(|it| it.name == "ibus-daemon" || it.name.starts_with("fcitx"));
    // GNOME starts IBus also for a person who types with fcitx.
    let daemon =
        here.filter(|it| is_on_our_display(it)).min_by_key(|it| it.name == "ibus-daemon")?;
    if daemon.name != "ibus-daemon" {
        // It keeps a state for each window, and people run it only to compose.
        return Some(InputMethod { name: "fcitx", may_compose: true, repeats_old_codes: true });
    }
    // IBus starts an engine when the person first switches to it.
    let is_engine = |it: &Stat| {
        it.parent == daemon.process.pid
            && !PLAIN_IBUS_PARTS.iter().any(|part| it.name.starts_with(part))
    };
    Some(InputMethod {
        name: "IBus",
        may_compose: all.iter().any(is_engine),
        repeats_old_codes: false,
    })
}

fn is_on_our_display(daemon: &Stat) -> bool {
    let is_shared = |name| {
        let theirs = apps::variable(daemon.process.pid, name);
        theirs.is_some() && theirs == std::env::var(name).ok()
    };
    ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_shared)
}
