//! Who is allowed to click. See `docs/guides/security.md`.

mod activity;
mod admission;
#[cfg(target_os = "linux")]
mod app_rules;
#[cfg(target_os = "linux")]
mod consent;
#[cfg(target_os = "linux")]
pub mod denied_app;
#[cfg(target_os = "linux")]
mod files;
mod grants;
#[cfg(target_os = "linux")]
mod identity;
#[cfg(target_os = "linux")]
mod lockers;
#[cfg(target_os = "linux")]
pub mod off_limits;
mod pause;
#[cfg(target_os = "linux")]
mod secrets;
#[cfg(target_os = "linux")]
mod session;
#[cfg(target_os = "linux")]
mod stray_keys;
#[cfg(target_os = "linux")]
mod tray;

use serde_json::{Value, json};
use testkit::{Agent, Desk, Process, Reply};

#[cfg(target_os = "linux")]
pub use self::tray::start_panel;
use crate::sights::{find_window, look_until};

const PROMPT: &str = "Desktop Tools";

#[track_caller]
pub fn assert_turned_away(agent: &Agent) -> Reply {
    agent.call("apps", json!({})).failed("CALLER_NOT_APPROVED")
}

#[track_caller]
pub fn assert_served(agent: &Agent) {
    agent.call("apps", json!({})).succeeded();
}

/// The consent dialog's window, and what an approved agent sees of it.
#[track_caller]
fn open_prompt(onlooker: &Agent) -> (Value, Reply) {
    let window = find_window(onlooker, PROMPT);
    let seen = look_until(onlooker, &window, "Don't Allow");
    (window, seen)
}

/// A host that asks for consent, and finds no program to ask with.
#[track_caller]
fn host_without_dialog(desk: &Desk) -> Process {
    desk.start_host(desk.product(&["host"]).env("PATH", desk.folder().join("bin")))
}
