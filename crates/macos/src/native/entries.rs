//! The installed apps, for a program that is not connected to the desktop.

use std::path::PathBuf;

use platform::AppEntry;

use super::Native;
use crate::system::System;

/// Every app in the usual folders.
pub fn app_entries() -> Vec<AppEntry> {
    let system: &dyn System = &Native { helper: PathBuf::new() };
    let describe = |bundle: PathBuf| {
        let info = system.bundle_info(&bundle);
        Some(AppEntry {
            id: info.get("CFBundleIdentifier").text()?.to_owned(),
            name: bundle.file_stem()?.to_string_lossy().into_owned(),
            aliases: vec![info.get("CFBundleName").text_or_empty()],
            file: bundle.canonicalize().ok()?,
            is_listed: true,
            ..AppEntry::default()
        })
    };
    crate::desktop::launcher::installed_bundles().filter_map(describe).collect()
}
