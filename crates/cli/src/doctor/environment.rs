//! What a bug report says about the computer and the desktop session.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

const UNKNOWN: &str = "unknown";
const SESSION_VARIABLES: [&str; 4] =
    ["XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "DISPLAY", "WAYLAND_DISPLAY"];
const INPUT_METHOD_VARIABLES: [&str; 3] = ["GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS"];
const INPUT_METHOD_PROGRAMS: [&str; 3] = ["ibus-daemon", "fcitx", "fcitx5"];

/// Each fact with its name. The variables are this process's, which may differ from the host's.
pub fn facts() -> Vec<(&'static str, String)> {
    let architecture = std::env::consts::ARCH;
    if cfg!(target_os = "macos") {
        return vec![
            ("system", format!("macOS {}", output_of("/usr/bin/sw_vers", "-productVersion"))),
            ("kernel", format!("Darwin {} {architecture}", output_of("/usr/bin/uname", "-r"))),
        ];
    }
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or(UNKNOWN.into());
    let running = running_input_methods();
    let running = if running.is_empty() { "neither IBus nor fcitx".into() } else { running };
    vec![
        ("system", distribution().unwrap_or(UNKNOWN.into())),
        ("kernel", format!("Linux {} {architecture}", kernel.trim())),
        ("desktop", variables(&SESSION_VARIABLES)),
        ("input method", format!("{}; running: {running}", variables(&INPUT_METHOD_VARIABLES))),
    ]
}

fn variables(names: &[&str]) -> String {
    let shown = |name: &&str| match std::env::var_os(name) {
        Some(value) => format!("{name}={}", value.display()),
        None => format!("{name} unset"),
    };
    names.iter().map(shown).collect::<Vec<_>>().join(", ")
}

fn distribution() -> Option<String> {
    let files = ["/etc/os-release", "/usr/lib/os-release"];
    let release = files.iter().find_map(|file| fs::read_to_string(file).ok())?;
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?;
    Some(name.trim_matches(['"', '\'']).to_owned())
}

/// The input methods that run as this user, with commas between them.
fn running_input_methods() -> String {
    let user = rustix::process::geteuid().as_raw();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let own = processes.filter(|it| it.metadata().is_ok_and(|found| found.uid() == user));
    let names: Vec<_> =
        own.filter_map(|it| fs::read_to_string(it.path().join("comm")).ok()).collect();
    let runs = |program: &&str| names.iter().any(|name| name.trim_end() == *program);
    INPUT_METHOD_PROGRAMS.into_iter().filter(runs).collect::<Vec<_>>().join(", ")
}

fn output_of(program: &str, option: &str) -> String {
    let output = Command::new(program).arg(option).output();
    output.map_or(UNKNOWN.into(), |it| String::from_utf8_lossy(&it.stdout).trim().to_owned())
}
