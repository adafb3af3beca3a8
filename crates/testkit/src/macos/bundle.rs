//! Builds the AppKit fixture, and wraps it as apps that have a name and an identifier.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use plist::Dictionary;
use serde_json::Value;

use crate::desk::MARK;
use crate::{Desk, Toolkit};

const PROGRAM: &str = "appkit-fixture";
const INSIDE: &str = "Contents/MacOS/appkit-fixture";
const NEEDS: &str = "a logged-in desktop";

/// The fixture's program. Cargo does not build another package's program for a test, so this runs
/// Cargo.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--locked", "--package", "desktop-tools-fixture"]);
    cargo.arg("--message-format=json-render-diagnostics").current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = cargo.stderr(Stdio::inherit()).output().expect("cargo runs");
    assert!(output.status.success(), "the AppKit fixture could not be built");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut programs = messages.flatten().filter_map(|it| Some(it["executable"].as_str()?.into()));
    programs.next().expect("cargo names the program")
});
static FIXTURE: LazyLock<PathBuf> = LazyLock::new(|| beside_the_build("Fixture"));
static PERSON: LazyLock<PathBuf> = LazyLock::new(|| beside_the_build("Person"));

fn beside_the_build(name: &str) -> PathBuf {
    wrap(&BUILT.with_file_name("fixtures"), name, Dictionary::new()).join(INSIDE)
}

/// Wraps the fixture as an app whose identifier is `test.desktop-tools.NAME`, in lower case.
fn wrap(folder: &Path, name: &str, environment: Dictionary) -> PathBuf {
    let app = folder.join(format!("{name}.app"));
    // macOS kills a program whose file was written over after it has run.
    let _ = fs::remove_dir_all(&app);
    fs::create_dir_all(app.join("Contents/MacOS")).expect("a folder");
    fs::copy(&*BUILT, app.join(INSIDE)).expect("a copy");
    let info = Dictionary::from_iter([
        ("CFBundleExecutable", plist::Value::from(PROGRAM)),
        ("CFBundleIdentifier", format!("test.desktop-tools.{}", name.to_lowercase()).into()),
        ("CFBundleName", name.into()),
        ("CFBundlePackageType", "APPL".into()),
        ("LSEnvironment", environment.into()),
    ]);
    plist::Value::from(info).to_file_xml(app.join("Contents/Info.plist")).expect("an Info.plist");
    let mut codesign = Command::new("/usr/bin/codesign");
    let signed = codesign.args(["--force", "--sign", "-"]).arg(&app).output().expect("codesign");
    assert!(signed.status.success(), "{}", String::from_utf8_lossy(&signed.stderr));
    app
}

/// The fixture as an app for LaunchServices to start. It takes no commands, and ends with `desk`.
pub fn installed_fixture(desk: &Desk, name: &str) -> PathBuf {
    wrap(desk.folder(), name, Dictionary::from_iter([(MARK, desk.variable(MARK))]))
}

pub(crate) fn fixture(desk: &Desk, toolkit: Toolkit) -> (Command, &'static str) {
    assert_eq!(toolkit, Toolkit::AppKit, "no other fixture runs on macOS");
    (desk.command(&*FIXTURE), NEEDS)
}

pub(crate) fn cover(desk: &Desk) -> (Command, &'static str) {
    let mut command = desk.command(&*PERSON);
    command.arg("--cover");
    (command, NEEDS)
}
