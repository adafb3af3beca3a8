//! The environment in which an app describes its controls.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::launch::on_path;
use crate::session::Variables;

/// Variables that keep an app off the accessibility bus, each with the value that does.
pub const SWITCHES: [(&str, &str); 2] = [("NO_AT_BRIDGE", "1"), ("GTK_A11Y", "none")];

const GTK2_MODULES: [&str; 2] = ["gail", "atk-bridge"];
const JAVA_WRAPPER: &str = "/usr/share/java/java-atk-wrapper.jar";
const JAVA_OPTION: &str =
    "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper";
/// What apps call the folder of a Java of their own.
const JAVA_FOLDERS: [&str; 4] = ["jre", "jdk", "jbr", "runtime"];
const LONGEST_SCRIPT: u64 = 64 << 10;

/// Adds what `program` needs to describe itself, and removes what would keep it from that.
pub fn switch_on(variables: &mut Variables, program: &Path) {
    variables.retain(|name, value| SWITCHES.iter().all(|it| (&**name, &**value) != as_os(*it)));
    append(variables, "GTK_MODULES", ":", &GTK2_MODULES);
    // A Java that cannot load the wrapper refuses to start if it is asked to.
    let javas = javas_of(program, variables);
    if !javas.is_empty() && javas.iter().all(|java| has_wrapper(java)) {
        let classes = format!("-Xbootclasspath/a:{JAVA_WRAPPER}");
        append(variables, "JAVA_TOOL_OPTIONS", " ", &[&classes, JAVA_OPTION]);
    }
}

fn as_os<'a>((name, value): (&'a str, &'a str)) -> (&'a OsStr, &'a OsStr) {
    (name.as_ref(), value.as_ref())
}

fn append(variables: &mut Variables, name: &str, separator: &str, words: &[&str]) {
    let value: &mut OsString = variables.entry(name.into()).or_default();
    for word in words {
        if !value.to_string_lossy().split(separator).any(|it| it == *word) {
            value.push(if value.is_empty() { "" } else { separator });
            value.push(word);
        }
    }
}

/// The Javas that the program may run. Empty if it seems to run none, or one of its own.
fn javas_of(program: &Path, variables: &Variables) -> Vec<PathBuf> {
    let Ok(program) = program.canonicalize() else { return Vec::new() };
    if program.file_name() == Some("java".as_ref()) {
        return vec![program];
    }
    let chosen = variables.get(OsStr::new("JAVA_HOME")).map(|it| Path::new(it).join("bin/java"));
    let installed = on_path("java").into_iter().chain(chosen);
    installed.filter(|_| is_script_for_installed_java(&program)).collect()
}

fn is_script_for_installed_java(program: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(program).and_then(|it| it.take(LONGEST_SCRIPT).read_to_end(&mut start));
    let mut nearby = program.ancestors().skip(1).take(2);
    read.is_ok()
        && start.starts_with(b"#!")
        && String::from_utf8_lossy(&start).contains("java")
        && !nearby.any(|folder| JAVA_FOLDERS.iter().any(|name| folder.join(name).is_dir()))
}

fn has_wrapper(java: &Path) -> bool {
    let home = java.canonicalize().ok().and_then(|it| Some(it.parent()?.parent()?.to_owned()));
    Path::new(JAVA_WRAPPER).is_file()
        && home.is_some_and(|home| home.join("lib/libatk-wrapper.so").is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_persons_own_modules_stay_and_a_switch_goes() {
        let given =
            [("GTK_MODULES", "canberra:gail"), ("NO_AT_BRIDGE", "1"), ("GTK_A11Y", "atspi")];
        let mut variables = given.map(|(name, value)| (name.into(), value.into())).into();
        switch_on(&mut variables, Path::new("/bin/true"));
        let wanted = [("GTK_MODULES", "canberra:gail:atk-bridge"), ("GTK_A11Y", "atspi")];
        assert_eq!(variables, wanted.map(|(name, value)| (name.into(), value.into())).into());
    }

    #[test]
    fn an_app_with_a_java_of_its_own_is_not_asked_for_the_wrapper() {
        let app = tempfile::tempdir().unwrap();
        let script = app.path().join("bin/start");
        std::fs::create_dir(app.path().join("bin")).unwrap();
        std::fs::write(&script, "#!/bin/sh\nexec java -jar app.jar\n").unwrap();
        assert!(is_script_for_installed_java(&script));
        std::fs::create_dir(app.path().join("jbr")).unwrap();
        assert!(!is_script_for_installed_java(&script));
    }
}
