//! `setup gnome` and `setup kde`: what those desktops need before they serve a host on Wayland.

use std::path::{Path, PathBuf};
use std::{env, io};

use host::compositor_setup as files;
use protocol::Code;
use protocol::wire::Finding;

use super::Result;

/// Where the .deb puts the extension.
const PACKAGED: &str = "/usr/share";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum WaylandDesktop {
    Gnome,
    #[value(aliases = ["plasma", "kwin"])]
    Kde,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct DesktopOptions {
    /// For gnome and kde: admit this program, such as an app that embeds the host
    #[arg(long, value_name = "PATH", conflicts_with_all = ["print", "remove"])]
    pub program: Option<PathBuf>,
    /// Only write the extension below this folder, for a package
    #[arg(long, hide = true, requires = "program")]
    into: Option<PathBuf>,
}

impl DesktopOptions {
    /// Writes the extension for a package, if that is what was asked.
    pub fn pack(&self) -> Option<io::Result<PathBuf>> {
        Some(files::write_extension(self.into.as_ref()?, self.program.as_ref()?))
    }

    /// The programs to admit: this one, and the one that `--program` names. An app that embeds the
    /// host runs this program as its helper, so it needs both.
    fn programs(&self) -> io::Result<Vec<PathBuf>> {
        let named = |path: &PathBuf| {
            path.canonicalize()
                .map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))
        };
        [env::current_exe()].into_iter().chain(self.program.iter().map(named)).collect()
    }
}

impl WaylandDesktop {
    /// What remains to be done after an agent's set-up, if this runs on such a desktop.
    pub fn reminder() -> Option<String> {
        env::var_os("WAYLAND_DISPLAY")?;
        let current = env::var("XDG_CURRENT_DESKTOP").ok()?.to_lowercase();
        let word = current.split(':').find(|name| ["gnome", "kde"].contains(name))?;
        Some(format!("This desktop also needs `desktop-tools setup {word}`, once."))
    }

    pub fn set_up(self, options: &super::SetupOptions) -> Result<String> {
        if options.print {
            return Err(
                "--print is for an agent's settings. A desktop has no entry to print.".into()
            );
        }
        let change = |data: PathBuf| match (self, options.remove) {
            (Self::Gnome, false) => add_extension(&data, &options.desktop.programs()?),
            (Self::Kde, false) => add_entries(&data, &options.desktop.programs()?),
            (Self::Gnome, true) => {
                files::remove_extension(&data)?;
                files::enable_extension(false)?;
                Ok("Disabled the extension, and removed your copy of it.".into())
            }
            (Self::Kde, true) => {
                files::remove_entries(&data).map(|()| "Removed the entries for KWin.".into())
            }
        };
        data_folder()
            .and_then(change)
            .map_err(|cause| format!("The desktop was not set up: {cause}."))
    }
}

/// Corrects a finding of `doctor` whose fix is `setup gnome` or `setup kde`.
///
/// On a compositor that has no window list, pictures or input to offer, lacking them is a warning.
/// Here the desktop withholds them until it is set up, so the check fails.
pub fn explain_missing_setup(found: &mut Finding) {
    const MAIN_LOOP: [&str; 3] = ["window manager", "capture", "foreground input"];
    let Err(error) = &mut found.finding else { return };
    if !error.hint.contains("`desktop-tools setup ") {
        return;
    }
    found.essential |= MAIN_LOOP.contains(&found.capability.as_str());
    let is_not_running = error.code == Code::Unsupported && error.hint.contains("setup gnome");
    if let Some(step) = is_not_running.then(step_after_gnome_setup).flatten() {
        error.hint = step.to_owned();
    }
}

/// What is left to do for an extension that does not run. None if it is yet to be set up.
fn step_after_gnome_setup() -> Option<&'static str> {
    let program = env::current_exe().ok()?;
    let own = data_folder().ok().and_then(|data| files::extension_admits(&data, &program));
    let is_installed = own.or_else(|| files::extension_admits(Path::new(PACKAGED), &program))?;
    let setting = |key| files::setting(&["get", key]).ok();
    let lists_it = |key| Some(setting(key)?.contains("@desktop-tools'"));
    if !is_installed || !lists_it("enabled-extensions")? || lists_it("disabled-extensions")? {
        return None;
    }
    Some(match setting("disable-user-extensions")?.trim() {
        "true" => "Extensions are turned off. Turn them on in the Extensions app.",
        _ => "It is set up already. Log out and in again, so that GNOME Shell loads it.",
    })
}

fn data_folder() -> io::Result<PathBuf> {
    let own = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    own.or_else(|| Some(env::home_dir()?.join(".local/share")))
        .ok_or_else(|| io::Error::other("HOME is not set"))
}

fn add_extension(data: &Path, programs: &[PathBuf]) -> io::Result<String> {
    // A copy of the person's own would hide the package's, and miss its upgrades.
    let is_served = |program: &PathBuf| {
        files::extension_admits(data, program).is_none()
            && files::extension_admits(Path::new(PACKAGED), program) == Some(true)
    };
    let mut place = "the package".to_owned();
    if !programs.iter().all(is_served) {
        for program in programs {
            place = files::write_extension(data, program)?.display().to_string();
        }
    }
    files::enable_extension(true)?;
    Ok(format!("Enabled the extension in {place}. GNOME Shell loads a new one at your next login."))
}

fn add_entries(data: &Path, programs: &[PathBuf]) -> io::Result<String> {
    let written = |program: &PathBuf| {
        let file = files::write_entry(data, program)?;
        Ok(format!("Wrote {}, which has KWin allow input and pictures.", file.display()))
    };
    Ok(programs.iter().map(written).collect::<io::Result<Vec<_>>>()?.join("\n"))
}

#[cfg(test)]
mod tests {
    use protocol::Error;

    use super::*;

    #[test]
    fn only_a_part_of_the_main_loop_that_setup_would_bring_becomes_essential() {
        let is_essential = |capability, hint: &str| {
            let error = Error::from(Code::PermissionDenied).with_hint(hint);
            let mut found = crate::doctor::line(capability, false, Err(error));
            explain_missing_setup(&mut found);
            found.essential
        };
        let setup = "Run `desktop-tools setup kde --program /a`.";
        assert!(is_essential("capture", setup));
        assert!(!is_essential("clipboard", setup) && !is_essential("capture", "Use another tool."));
    }
}
