//! The bundle's layout and its Info.plist.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use macos::OWN_APP_KEY;
use plist::{Dictionary, Value};

use crate::identifier::Identifiers;
use crate::{Result, path_error};

const NAME: &str = "Desktop Tools";
const HOST: &str = "desktop-tools-app";
/// The names of the bundle's commands: first the client, and then the links to it.
pub const COMMANDS: [&str; 3] = ["desktop-tools", "desktop-tools-mcp", "desktop-tools-client"];
/// The file with the dependencies' licences.
pub const NOTICES: &str = "NOTICES";
const APP_KEY: &str = "CFBundleIdentifier";
const CLIENT_KEY: &str = "DesktopToolsClientIdentifier";
const RESOURCES: [(&str, &[u8]); 2] = [
    ("AppIcon.icns", include_bytes!("../../../packaging/macos/AppIcon.icns")),
    ("LICENSE", include_bytes!("../../../LICENSE")),
];

/// A copy of `Desktop Tools.app` on disk.
pub struct AppBundle(PathBuf);

impl AppBundle {
    pub fn place_in(folder: &Path) -> PathBuf {
        folder.join(format!("{NAME}.app"))
    }

    /// Opens our bundle at `root`. Refuses any other app, which is not ours to sign or delete.
    pub fn at(root: &Path) -> Result<Self> {
        let app = Self(std::path::absolute(root).map_err(path_error(root))?);
        match app.info().is_ok_and(|info| info.get(OWN_APP_KEY) == Some(&true.into())) {
            true => Ok(app),
            false => Err(format!("{} is no copy of {NAME}.app.", root.display())),
        }
    }

    /// Writes a new, unsigned bundle in `folder`. It replaces an earlier one of ours.
    pub fn lay_out(
        folder: &Path,
        program: &Path,
        notices: &[u8],
        identifiers: &Identifiers,
    ) -> Result<Self> {
        let root = Self::place_in(folder);
        if root.exists() {
            Self::at(&root)?.remove()?;
        }
        let app = Self(std::path::absolute(&root).map_err(path_error(&root))?);
        let resources = app.0.join("Contents/Resources");
        fs::create_dir_all(&resources).map_err(path_error(&resources))?;
        // First, so that a run which fails later leaves a bundle that the next may replace.
        app.write_info(info(), identifiers)?;
        for (name, bytes) in RESOURCES.into_iter().chain([(NOTICES, notices)]) {
            fs::write(resources.join(name), bytes).map_err(path_error(&resources))?;
        }
        // A signature is part of the file, so two identifiers need two copies.
        copy(program, &app.program(HOST))?;
        copy(program, &app.client())?;
        for link in COMMANDS[1..].iter().map(|name| app.program(name)) {
            symlink(COMMANDS[0], &link).map_err(path_error(&link))?;
        }
        Ok(app)
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_dir_all(&self.0).map_err(path_error(&self.0))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.0.join("Contents/MacOS").join(name)
    }

    pub fn client(&self) -> PathBuf {
        self.program(COMMANDS[0])
    }

    pub fn identifiers(&self) -> Result<Identifiers> {
        let (info, file) = (self.info()?, self.info_file());
        let read = |key| {
            info.get(key)
                .and_then(Value::as_string)
                .unwrap_or_default()
                .parse()
                .map_err(path_error(&file))
        };
        Identifiers::new(read(APP_KEY)?, read(CLIENT_KEY)?)
    }

    /// Writes the identifiers to the Info.plist, and keeps whatever else it holds.
    pub fn set_identifiers(&self, identifiers: &Identifiers) -> Result<()> {
        self.write_info(self.info()?, identifiers)
    }

    fn info_file(&self) -> PathBuf {
        self.0.join("Contents/Info.plist")
    }

    fn info(&self) -> Result<Dictionary> {
        let file = self.info_file();
        let read = Value::from_file(&file).map_err(path_error(&file))?;
        read.into_dictionary().ok_or("it is no dictionary").map_err(path_error(&file))
    }

    fn write_info(&self, mut info: Dictionary, identifiers: &Identifiers) -> Result<()> {
        info.insert(APP_KEY.into(), identifiers.app.to_string().into());
        info.insert(CLIENT_KEY.into(), identifiers.client.to_string().into());
        let file = self.info_file();
        Value::from(info).to_file_xml(&file).map_err(path_error(&file))
    }
}

fn info() -> Dictionary {
    // A bundle's version is three numbers, without such an ending as `-rc.1`.
    let version = env!("CARGO_PKG_VERSION").split(['-', '+']).next().unwrap_or_default();
    Dictionary::from_iter([
        ("CFBundleDisplayName", Value::from(NAME)),
        ("CFBundleExecutable", HOST.into()),
        ("CFBundleIconFile", RESOURCES[0].0.into()),
        ("CFBundleInfoDictionaryVersion", "6.0".into()),
        ("CFBundleName", NAME.into()),
        ("CFBundlePackageType", "APPL".into()),
        ("CFBundleShortVersionString", version.into()),
        ("CFBundleVersion", version.into()),
        ("LSMinimumSystemVersion", "15.0".into()),
        ("LSUIElement", true.into()),
        ("NSHighResolutionCapable", true.into()),
        ("NSPrincipalClass", "NSApplication".into()),
        (OWN_APP_KEY, true.into()),
    ])
}

/// Copies a program to a new file, since macOS kills a program whose signed file was written over.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all).map_err(path_error(to))?;
    let _ = fs::remove_file(to);
    fs::copy(from, to).map(drop).map_err(path_error(from))
}

#[cfg(test)]
pub mod tests {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use super::*;

    pub fn sample(folder: &Path) -> AppBundle {
        let program = folder.join("built");
        fs::write(&program, "program").unwrap();
        fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        AppBundle::lay_out(folder, &program, b"notices", &Identifiers::usual().unwrap()).unwrap()
    }

    #[test]
    fn the_host_is_one_file_and_the_three_commands_another() {
        let folder = tempfile::tempdir().unwrap();
        let app = sample(folder.path());
        assert_eq!(app.root(), folder.path().join("Desktop Tools.app"));
        let file = |name| fs::metadata(app.program(name)).unwrap();
        assert_eq!([file(HOST).mode() & 0o111, file(COMMANDS[0]).mode() & 0o111], [0o111; 2]);
        assert_ne!(file(HOST).ino(), file(COMMANDS[0]).ino());
        for link in &COMMANDS[1..] {
            assert_eq!(fs::read_link(app.program(link)).unwrap(), Path::new("desktop-tools"));
        }
    }

    #[test]
    fn the_info_names_what_is_there_and_what_the_host_reads() {
        let folder = tempfile::tempdir().unwrap();
        let app = sample(folder.path());
        let info = app.info().unwrap();
        let text = |key: &str| info[key].as_string().unwrap();
        assert!(app.program(text("CFBundleExecutable")).is_file());
        let icon = fs::read(app.root().join("Contents/Resources").join(text("CFBundleIconFile")));
        assert!(icon.unwrap().starts_with(b"icns"));
        assert_eq!(fs::read(app.root().join("Contents/Resources/NOTICES")).unwrap(), b"notices");
        assert_eq!(text("CFBundleIdentifier"), "dev.desktop-tools.app");
        assert_eq!(text("DesktopToolsClientIdentifier"), "dev.desktop-tools.client");
        assert_eq!(text("LSMinimumSystemVersion"), "15.0");
        assert_eq!([&info["LSUIElement"], &info["DesktopToolsHost"]], [&Value::from(true); 2]);
    }

    #[test]
    fn new_identifiers_leave_the_rest_of_the_info() {
        let folder = tempfile::tempdir().unwrap();
        let app = sample(folder.path());
        let mut expected = app.info().unwrap();
        let theirs = Identifiers::new("com.x.host".parse().unwrap(), "com.x.cli".parse().unwrap());
        app.set_identifiers(theirs.as_ref().unwrap()).unwrap();
        assert_eq!(app.identifiers(), theirs);
        expected[APP_KEY] = "com.x.host".into();
        expected[CLIENT_KEY] = "com.x.cli".into();
        assert_eq!(app.info().unwrap(), expected);
    }

    #[test]
    fn our_own_bundle_is_replaced_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let stale = sample(folder.path()).program("stale");
        fs::write(&stale, "").unwrap();
        let app = sample(folder.path());
        assert!(!stale.exists());
        Value::from(Dictionary::new()).to_file_xml(app.info_file()).unwrap();
        let again =
            AppBundle::lay_out(folder.path(), &app.client(), b"", &Identifiers::usual().unwrap());
        assert!(again.err().unwrap().contains("is no copy of"));
        assert!(app.client().exists());
    }
}
