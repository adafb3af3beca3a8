//! What the host needs to tell which installed app a process is.

use std::fs;
use std::path::PathBuf;

use platform::AppEntry;

use super::entries::{self, DesktopEntry};

/// Every desktop entry.
pub fn app_entries() -> Vec<AppEntry> {
    let describe = |entry: &DesktopEntry| AppEntry {
        id: entry.id.clone(),
        name: entry.name.clone(),
        aliases: Vec::from_iter(entry.local_name.clone()),
        class: entry.class.clone(),
        file: entry.file.clone(),
        command: entry.command.clone(),
        is_listed: entry.in_menus,
        runs_in_terminal: entry.needs_terminal,
    };
    entries::installed().iter().map(describe).collect()
}

/// `flatpak:ID` for a process in a Flatpak, whose paths mean nothing outside it. The app cannot
/// change the file that names it.
pub fn package_of(pid: u32) -> Option<PathBuf> {
    let facts = fs::read_to_string(format!("/proc/{pid}/root/.flatpak-info")).ok()?;
    Some(format!("flatpak:{}", entries::group(&facts, "Application").get("name")?).into())
}
