//! Lets a client change its settings itself, where that loses nothing.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::fs::{Access, access};

use super::file::SettingsFile;
use super::{NAME, Result};
use crate::note;

/// The programs of that name, in the order of PATH.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let places = folders.into_iter().filter(|it| it.is_absolute()).map(move |it| it.join(name));
    places.filter(|place| place.is_file() && access(place, Access::EXEC_OK).is_ok())
}

/// Runs the client's own command if that is safe for its settings, and says whether it ran. A
/// client that refuses, as under a company's policy, is not overruled.
pub fn run(file: &SettingsFile, command: Option<Vec<String>>) -> Result<bool> {
    let Some([name, arguments @ ..]) = command.as_deref() else { return Ok(false) };
    let has_others = file.servers.keys().any(|server| server != NAME);
    let is_safe = file.is_plain() && (!has_others || file.client.spares_other_servers());
    let Some(program) = on_path(name).next().filter(|_| is_safe) else { return Ok(false) };
    file.prepare()?;
    let shown = format!("`{name} {}`", arguments[..arguments.len().min(2)].join(" "));
    note(format_args!("Running {shown}."));
    let ended = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let ended = ended.map_err(|cause| format!("{shown} cannot be run: {cause}."))?;
    if !ended.status.success() {
        let said = [ended.stderr, ended.stdout].concat();
        let said = String::from_utf8_lossy(&said);
        return Err(format!("{shown} failed ({}): {}", ended.status, said.trim()));
    }
    Ok(true)
}
