//! What GNOME and KDE must be given before they serve a host.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::apps::on_path;

/// The extension's two builds, each with its id, entry point and Shell versions. Shell 45 changed
/// the format of extensions, and loads only one that names its version.
const EXTENSIONS: [(&str, &str, std::ops::RangeInclusive<u32>); 2] = [
    ("host@desktop-tools", include_str!("../../compositors/gnome/extension.js"), 45..=60),
    ("host-legacy@desktop-tools", include_str!("../../compositors/gnome/legacy.js"), 42..=44),
];
const MODULES: [(&str, &str); 9] = [
    ("service.js", include_str!("../../compositors/gnome/service.js")),
    ("requests.js", include_str!("../../compositors/gnome/requests.js")),
    ("person.js", include_str!("../../compositors/gnome/person.js")),
    ("key_routes.js", include_str!("../../compositors/gnome/key_routes.js")),
    ("overlay.js", include_str!("../../compositors/gnome/overlay.js")),
    ("input_method.js", include_str!("../../compositors/gnome/input_method.js")),
    ("notifications.js", include_str!("../../compositors/gnome/notifications.js")),
    ("scene.js", include_str!("../../compositors/gnome/scene.js")),
    ("capture.js", include_str!("../../compositors/gnome/capture.js")),
];
const ENTRY_PREFIX: &str = "desktop-tools-kwin";

/// Writes the extension below `data`, admitting `program` beside those that it admits already.
pub fn write_extension(data: &Path, program: &Path) -> io::Result<PathBuf> {
    for (uuid, entry, versions) in EXTENSIONS {
        let folder = extensions(data).join(uuid);
        let mut programs = admitted_by(&folder);
        programs.retain(|other| other != program && other.exists());
        programs.push(program.to_owned());
        let metadata = json!({
            "uuid": uuid,
            "name": "Desktop Tools",
            "description": "Lets the Desktop Tools host list, arrange and capture windows for the agents that you approve.",
            "shell-version": Vec::from_iter(versions.map(|it| it.to_string())),
            "session-modes": ["user", "unlock-dialog"],
        });
        let (programs, metadata) = (serde_json::to_string(&programs)?, metadata.to_string());
        fs::create_dir_all(&folder)?;
        let own =
            [("extension.js", entry), ("programs.json", &programs), ("metadata.json", &metadata)];
        own.into_iter()
            .chain(MODULES)
            .try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    }
    Ok(extensions(data))
}

/// Whether the copy of the extension below `data` admits `program`. None if there is no copy.
pub fn extension_admits(data: &Path, program: &Path) -> Option<bool> {
    let folder = extensions(data).join(EXTENSIONS[0].0);
    folder.exists().then(|| admitted_by(&folder).iter().any(|it| it == program))
}

fn admitted_by(folder: &Path) -> Vec<PathBuf> {
    let list = fs::read(folder.join("programs.json")).unwrap_or_default();
    serde_json::from_slice(&list).unwrap_or_default()
}

/// Removes both builds of the extension from below `data`.
pub fn remove_extension(data: &Path) -> io::Result<()> {
    let folders = EXTENSIONS.map(|(uuid, ..)| extensions(data).join(uuid));
    folders.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)
}

fn extensions(data: &Path) -> PathBuf {
    data.join("gnome-shell/extensions")
}

/// Enables or disables the extension in the Shell's settings. A running Shell knows no new
/// extension, so its own command would refuse to enable this one.
pub fn enable_extension(wanted: bool) -> io::Result<()> {
    for (key, is_listed) in [("enabled-extensions", wanted), ("disabled-extensions", false)] {
        // A list of strings without quotes of their own, as in ['a', 'b'].
        let list = setting(&["get", key])?;
        let is_other = |uuid: &&str| EXTENSIONS.iter().all(|(own, ..)| own != uuid);
        let others = list.split('\'').skip(1).step_by(2).filter(is_other);
        let own = EXTENSIONS.iter().map(|(uuid, ..)| *uuid).filter(|_| is_listed);
        setting(&["set", key, &serde_json::to_string(&Vec::from_iter(others.chain(own)))?])?;
    }
    // gsettings reports no error when it cannot reach the service that stores settings.
    if wanted && !setting(&["get", "enabled-extensions"])?.contains(EXTENSIONS[0].0) {
        return Err(io::Error::other(
            "the setting was not kept. Run this inside your GNOME session",
        ));
    }
    if wanted && setting(&["get", "disable-user-extensions"])?.trim() == "true" {
        return Err(io::Error::other(
            "extensions are turned off. Turn them on in the Extensions app",
        ));
    }
    Ok(())
}

/// Runs a `gsettings` command, such as `get` with a key, on the Shell's settings.
pub fn setting(arguments: &[&str]) -> io::Result<String> {
    // One that comes first on PATH, as conda's does, may keep its settings where the Shell never looks.
    let beside_the_shell = on_path("gnome-shell").map(|shell| shell.with_file_name("gsettings"));
    let mut own = beside_the_shell.into_iter().chain(["/usr/bin/gsettings".into()]);
    let output = Command::new(own.find(|it| it.is_file()).unwrap_or("gsettings".into()))
        .arg(arguments[0])
        .arg("org.gnome.shell")
        .args(&arguments[1..])
        .output();
    let output =
        output.map_err(|cause| io::Error::other(format!("gsettings cannot be run: {cause}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned())),
    }
}

/// Writes the desktop entry below `data` by which KWin knows `program`. Each program has its own.
pub fn write_entry(data: &Path, program: &Path) -> io::Result<PathBuf> {
    let is_plain =
        |path: &&str| !path.contains(|it: char| it.is_control() || "\"\\%$`".contains(it));
    let path = program
        .to_str()
        .filter(is_plain)
        .ok_or_else(|| io::Error::other("KWin cannot be given that program's path"))?;
    let name: String =
        path.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect();
    let file = data.join(format!("applications/{ENTRY_PREFIX}{name}.desktop"));
    fs::create_dir_all(data.join("applications"))?;
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=Desktop Tools\nNoDisplay=true\nExec=\"{path}\"\n\
         X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input\n\
         X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2\n"
    );
    fs::write(&file, entry).map(|()| file)
}

/// Removes the desktop entries that [`write_entry`] made below `data`.
pub fn remove_entries(data: &Path) -> io::Result<()> {
    let files = fs::read_dir(data.join("applications")).into_iter().flatten().flatten();
    let mut own = files.filter(|it| it.file_name().to_string_lossy().starts_with(ENTRY_PREFIX));
    own.try_for_each(|file| fs::remove_file(file.path()))
}
