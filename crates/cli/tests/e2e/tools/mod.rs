//! The effect and the refusals of each tool beyond the main loop.

mod apps;
#[cfg(target_os = "linux")]
pub mod clipboard;
mod controls;
pub mod dialogs;
#[cfg(target_os = "linux")]
mod golden;
#[cfg(target_os = "linux")]
mod jobs;
mod menus;
#[cfg(target_os = "linux")]
mod order;
#[cfg(target_os = "linux")]
mod passwords;
#[cfg(target_os = "linux")]
mod recipes;
#[cfg(target_os = "linux")]
mod sheets;
#[cfg(target_os = "linux")]
mod system;
mod tables;
mod windows;
