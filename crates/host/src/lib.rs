//! The socket that serves the engine to approved agents.
//!
//! One thread accepts, one reads each connection, and one runs each call. All of them block, so an
//! idle host never wakes. It handles no signal and never exits: that is for the program around it.

mod accept;
#[cfg(target_os = "linux")]
pub mod accessibility;
pub mod activity;
mod admin;
mod admission;
mod agent;
mod app;
mod app_consent;
mod app_rules;
mod backend;
mod call_policy;
mod calls;
mod config;
mod connection;
mod consent;
mod controls;
pub mod diagnostics;
mod dialog;
mod embedder;
pub mod embedding;
mod folders;
mod grant;
mod grants;
mod host;
mod lease;
mod log_file;
mod open_apps;
pub mod process;
mod prompts;
mod server;
mod settings;
mod settings_watcher;
mod shared_flags;
mod stopper;
mod stored;
#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(target_os = "macos", path = "system/macos.rs")]
mod system;
#[cfg(test)]
mod tests;
mod text;

pub use admin::run_admin_request;
pub use agent::Agent;
pub use app::{AppIdentity, Catalogue};
pub use config::Config;
pub use controls::{Controls, HostView};
pub use dialog::TERMINAL_WARNING;
pub use folders::prepare_own as prepare_private_folder;
pub use grant::{Answer, AppRule, Grant};
pub use grants::Grants;
pub use host::Host;
pub use platform::Notifier;
pub use settings::Settings;
pub use shared_flags::{Flag, FlagGuard, SharedFlags};
pub use stored::Stored;
#[cfg(target_os = "linux")]
pub use system::{compositor_setup, desktop_identity, remote, session, start_relay};
pub use system::{holder_main, watchdog_main};
pub use text::printable;
