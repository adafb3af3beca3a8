//! The launchers on the person's panel, which each desktop stores in its own way.

use std::fs;
use std::path::{Path, PathBuf};

use platform::{Installed, Program};

use super::entries::{self, DesktopEntry, config_folders};

/// The installed app with this desktop entry id.
pub fn installed(bundle_id: &str) -> Option<Installed> {
    entries::installed().iter().find(|entry| entry.id == bundle_id).map(describe)
}

/// The apps that are pinned to the panel of Xfce or Plasma.
pub fn pinned() -> Vec<Installed> {
    let Some(config) = config_folders().into_iter().next() else { return Vec::new() };
    let mut all = [of_xfce(&config), of_plasma(&config)].concat();
    let mut seen = std::collections::HashSet::new();
    all.retain(|app| seen.insert(app.bundle_id.clone()));
    all
}

/// Xfce's launchers. Each has a folder with copies of desktop entries, under made-up names.
fn of_xfce(config: &Path) -> Vec<Installed> {
    let is_launcher = |folder: &PathBuf| {
        folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"launcher-"))
    };
    let files = children(&config.join("xfce4/panel"))
        .into_iter()
        .filter(is_launcher)
        .flat_map(|folder| children(&folder));
    let copies = files.filter_map(|file| {
        DesktopEntry::read(file.file_stem()?.to_string_lossy().into_owned(), &file)
    });
    let originals = entries::installed();
    copies
        .map(|copy| {
            describe(originals.iter().find(|it| it.command == copy.command).unwrap_or(&copy))
        })
        .collect()
}

fn of_plasma(config: &Path) -> Vec<Installed> {
    let settings = fs::read_to_string(config.join("plasma-org.kde.plasma.desktop-appletsrc"))
        .unwrap_or_default();
    let launchers = settings
        .lines()
        .filter_map(|line| line.strip_prefix("launchers="))
        .flat_map(|list| list.split(','));
    launchers
        .filter_map(|it| {
            installed(it.trim().strip_prefix("applications:")?.strip_suffix(".desktop")?)
        })
        .collect()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn describe(entry: &DesktopEntry) -> Installed {
    Installed {
        name: entry.name.clone(),
        bundle_id: entry.id.clone(),
        program: Program::Path(entry.file.clone()),
        commands: entry.actions.iter().map(|(title, _)| title.clone()).collect(),
    }
}
