//! The effect and the refusals of each tool beyond the main loop.

mod apps;
pub mod clipboard;
mod controls;
mod dialogs;
mod golden;
mod jobs;
mod menus;
mod passwords;
mod system;
mod tables;
mod windows;
