//! `Desktop Tools.app`: the host as a menu bar app, which macOS grants its permissions to.

#[cfg(target_os = "macos")]
pub mod alert;
pub mod bundle;
pub mod checks;
#[cfg(target_os = "macos")]
pub mod login;
#[cfg(target_os = "macos")]
pub mod permissions;
pub mod role;
#[cfg(target_os = "macos")]
pub mod run_loop;
