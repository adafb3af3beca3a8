//! What `ps` says about processes.

use std::process::Command;

fn ps(arguments: &[&str]) -> String {
    let output = Command::new("/bin/ps").arg("-ww").args(arguments).output().expect("ps runs");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub(crate) fn state(pid: u32) -> Option<char> {
    ps(&["-o", "state=", "-p", &pid.to_string()]).trim().chars().next()
}

/// A process's command line, with a space after each word.
fn command_line(pid: u32) -> String {
    format!("{} ", ps(&["-o", "command=", "-p", &pid.to_string()]).trim())
}

/// Whether the process's command line begins with these words.
pub fn runs(pid: u32, words: &[&str]) -> bool {
    command_line(pid).starts_with(&format!("{} ", words.join(" ")))
}

pub(super) fn has_argument(pid: u32, word: &str) -> bool {
    command_line(pid).contains(&format!(" {word} "))
}

/// The live processes whose environment holds `entry`. macOS hides the environment of its own
/// programs.
pub(crate) fn marked_with(entry: &str) -> Vec<u32> {
    let marked = |line: &str| {
        let mut words = line.split_whitespace();
        words.next()?.parse().ok().filter(|_| words.any(|word| word == entry))
    };
    ps(&["-x", "-E", "-o", "pid=", "-o", "command="]).lines().filter_map(marked).collect()
}

pub(super) fn all() -> Vec<u32> {
    ps(&["-A", "-o", "pid="]).split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}
