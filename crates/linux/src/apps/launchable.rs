//! The apps that the desktop's menu offers.

use std::path::Path;

use platform::{Launchable, Program};

use super::entries::{self, DesktopEntry};
use super::launch::on_path;

/// Every entry that is shown in menus, and whose program is installed.
pub fn launchable() -> Vec<Launchable> {
    let mut all = entries::read_all();
    all.retain(|it| it.in_menus && it.command.first().is_some_and(|name| on_path(name).is_some()));
    let describe = |entry: &DesktopEntry| {
        // `office --calc` stands for `office` only if no entry runs that without options.
        let is_run_plainly = |name: &&str| {
            all.iter().any(|it| it.command.len() == 1 && program_name(it) == Some(name))
        };
        let program =
            program_name(entry).filter(|it| entry.command.len() == 1 || !is_run_plainly(it));
        Launchable {
            name: entry.name.clone(),
            aliases: entry.local_name.iter().cloned().chain(program.map(str::to_owned)).collect(),
            keywords: entry.keywords.clone(),
            bundle_id: entry.id.clone(),
            program: Program::BundleId(entry.id.clone()),
        }
    };
    all.iter().map(describe).collect()
}

/// None where the program only runs another, as an interpreter or `flatpak run` does.
fn program_name(entry: &DesktopEntry) -> Option<&str> {
    let (program, arguments) = entry.command.split_first()?;
    let name = Path::new(program).file_name()?.to_str()?;
    arguments.iter().all(|it| it.starts_with('-')).then_some(name)
}
