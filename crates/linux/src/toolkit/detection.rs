//! Recognising a process's toolkit from what `/proc` shows.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;
use platform::Process;

use super::table::{PROFILES, UNKNOWN};
use super::{Profile, Toolkit};

const MOST_REMEMBERED: usize = 256;

/// Something that shows that a process uses a toolkit.
#[derive(Clone, Copy)]
pub(super) enum Signature {
    /// The process has this short name. It counts before any mapped file.
    ProcessName(&'static str),
    /// The process has mapped a file whose name starts like this.
    MappedFile(&'static str),
}

impl Toolkit {
    /// The toolkit of a process. The answer is cached, so ask only once the process has shown a
    /// window and so has loaded its libraries.
    pub fn of(process: Process) -> Self {
        static KNOWN: LazyLock<Mutex<HashMap<Process, Toolkit>>> = LazyLock::new(Mutex::default);
        if let Some(toolkit) = KNOWN.lock().get(&process) {
            return *toolkit;
        }
        let read = |file| {
            let bytes = std::fs::read(format!("/proc/{}/{file}", process.pid)).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let toolkit = Self::new(detect(&read("comm"), || read("maps")));
        let mut known = KNOWN.lock();
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(process, toolkit);
        toolkit
    }
}

/// The first profile that fits a process's `comm` file, or else its `maps` file.
fn detect(comm: &str, maps: impl FnOnce() -> String) -> &'static Profile {
    let name = comm.strip_suffix('\n');
    let by_name = first(|it| matches!(it, Signature::ProcessName(own) if Some(own) == name));
    let by_files = || {
        let maps = maps();
        let files: Vec<_> =
            maps.lines().filter_map(|line| Some(line.rsplit_once('/')?.1)).collect();
        let is_mapped = |start: &str| files.iter().any(|file| file.starts_with(start));
        first(|it| matches!(it, Signature::MappedFile(start) if is_mapped(start)))
    };
    by_name.or_else(by_files).unwrap_or(&UNKNOWN)
}

fn first(fits: impl Fn(Signature) -> bool) -> Option<&'static Profile> {
    PROFILES.iter().find(|profile| profile.signatures.iter().copied().any(&fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toolkit(files: &[&str]) -> &'static str {
        let line = |file| format!("7f00-7f10 r--p 00000000 08:01 42   /usr/lib/{file}\n");
        detect("app\n", || files.iter().map(line).collect()).name
    }

    #[test]
    fn gtk_counts_only_when_nothing_else_draws_the_windows() {
        assert_eq!(toolkit(&["libgtk-3.so.0.2406.32"]), "gtk3");
        for (file, name) in [
            ("libxul.so (deleted)", "firefox"),
            ("chrome_100_percent.pak", "chromium"),
            ("libvclplug_gtk3lo.so", "libreoffice"),
            ("qt5/libqxcb.so", "qt"),
            ("libQt6WaylandClient.so.6", "qt"),
            ("libawt_xawt.so", "awt"),
            ("libtk8.6.so", "tk"),
            ("libgtk-4.so.1", "gtk4"),
        ] {
            assert_eq!(toolkit(&["libgtk-3.so.0", file]), name);
        }
    }

    #[test]
    fn a_folders_name_is_no_signature() {
        assert_eq!(toolkit(&["libgtk-3.so.d/libc.so.6"]), "unknown");
    }

    #[test]
    fn xterm_is_known_by_its_exact_name_without_its_maps() {
        assert_eq!(detect("xterm\n", String::new).name, "xterm");
        assert_eq!(detect("xterminal\n", String::new).name, "unknown");
    }
}
