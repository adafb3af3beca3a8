//! Recognising a process's toolkit from what `/proc` shows.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use parking_lot::Mutex;
use platform::Process;

use super::table::{PROFILES, UNKNOWN};
use super::{Profile, Toolkit};
use crate::apps::{self, MappedFile};

const MOST_REMEMBERED: usize = 256;
const MOST_BYTES_SEARCHED: u64 = 256 << 20;

/// Something that shows that a process uses a toolkit.
#[derive(Clone, Copy)]
pub(super) enum Signature {
    /// The process has this short name. It counts before any mapped file.
    ProcessName(&'static str),
    /// The process has mapped a file whose name starts like this.
    MappedFile(&'static str),
    /// The process has mapped a file whose name ends like this.
    MappedFileEnding(&'static str),
    /// The process's own code contains this text, for a toolkit that is linked statically. It counts
    /// only if no other signature fits.
    Embedded(&'static str),
    /// The app's name and version for its toolkit start like this. It counts only for a process
    /// that forbids reading its files, as password managers do.
    Declared(&'static str),
}

static KNOWN: LazyLock<Mutex<HashMap<Process, Toolkit>>> = LazyLock::new(Mutex::default);

impl Toolkit {
    /// The toolkit of a process. The answer is cached, so ask only once the process has shown a
    /// window and so has loaded its libraries.
    pub fn of(process: Process) -> Self {
        if let Some(toolkit) = KNOWN.lock().get(&process) {
            return *toolkit;
        }
        let toolkit =
            Self::new(detect(&apps::short_name(process.pid), || apps::mapped_files(process.pid)));
        let mut known = KNOWN.lock();
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(process, toolkit);
        toolkit
    }

    /// Whether only the app itself can tell its toolkit.
    pub fn is_concealed(process: Process) -> bool {
        Self::of(process).name == UNKNOWN.name && apps::mapped_files(process.pid).is_empty()
    }

    /// Takes an app's word for its toolkit, such as `Qt 5.15.8`.
    pub fn declare(process: Process, words: &str) {
        let fits = |it| matches!(it, Signature::Declared(start) if words.starts_with(start));
        if let Some(profile) = first(fits) {
            KNOWN.lock().insert(process, Self::new(profile));
        }
    }
}

/// The first profile that fits a process's short name, or else the files that it has mapped.
fn detect(name: &str, files: impl FnOnce() -> Vec<MappedFile>) -> &'static Profile {
    let by_name = first(|it| matches!(it, Signature::ProcessName(own) if own == name));
    let by_files = || {
        let files = files();
        let by_file_name = first(|signature| {
            files.iter().any(|file| match signature {
                Signature::MappedFile(start) => file.name.starts_with(start),
                Signature::MappedFileEnding(end) => file.name.ends_with(end),
                _ => false,
            })
        });
        by_file_name.or_else(|| by_contents(&files))
    };
    by_name.or_else(by_files).unwrap_or(&UNKNOWN)
}

/// Searches the program and its plug-ins. Shared libraries are known by their names.
fn by_contents(files: &[MappedFile]) -> Option<&'static Profile> {
    let signatures = PROFILES.iter().flat_map(|it| it.signatures.iter().map(move |one| (it, one)));
    let (profiles, texts): (Vec<&Profile>, Vec<&str>) = signatures
        .filter_map(|(profile, signature)| match signature {
            Signature::Embedded(text) => Some((profile, *text)),
            _ => None,
        })
        .unzip();
    let searcher = AhoCorasick::new(texts).ok()?;
    let mut own = files.iter().filter(|file| file.is_code && !file.name.starts_with("lib"));
    own.find_map(|file| {
        let contents = File::open(&file.path).ok()?.take(MOST_BYTES_SEARCHED);
        Some(profiles[searcher.stream_find_iter(contents).next()?.ok()?.pattern()])
    })
}

fn first(fits: impl Fn(Signature) -> bool) -> Option<&'static Profile> {
    PROFILES.iter().find(|profile| profile.signatures.iter().copied().any(&fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toolkit(files: &[&str]) -> &'static str {
        let file = |name: &&str| MappedFile { name: (*name).into(), ..MappedFile::default() };
        detect("app", || files.iter().map(file).collect()).name
    }

    #[test]
    fn gtk_counts_only_when_nothing_else_draws_the_windows() {
        assert_eq!(toolkit(&["libgtk-3.so.0.2406.32"]), "gtk3");
        for (file, name) in [
            ("libxul.so", "firefox"),
            ("msedge_100_percent.pak", "chromium"),
            ("libwebkit2gtk-4.1.so.0", "webkitgtk3"),
            ("libflutter_linux_gtk.so", "flutter"),
            ("libwx_gtk3u_core-3.2.so.0", "wx"),
            ("libSDL2-2.0.so.0", "gtk3"),
            ("chrome_100_percent.pak", "chromium"),
            ("libvclplug_gtk3lo.so", "libreoffice"),
            ("libqxcb.so", "qt"),
            ("libQt6WaylandClient.so.6", "qt"),
            ("libawt_xawt.so", "awt"),
            ("libtk8.6.so", "tk"),
            ("libgtk-4.so.1", "gtk4"),
        ] {
            assert_eq!(toolkit(&["libgtk-3.so.0", file]), name);
        }
    }

    #[test]
    fn a_toolkit_that_is_linked_statically_is_found_in_the_program() {
        let program = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&program, b"\x7fELF\0GLFW_SELECTION\0").unwrap();
        let file = |is_code| {
            vec![MappedFile { name: "game".into(), path: program.path().into(), is_code }]
        };
        assert_eq!(detect("game", || file(true)).name, "glfw");
        assert_eq!(detect("viewer", || file(false)).name, "unknown");
    }

    #[test]
    fn xterm_is_known_by_its_exact_name_without_its_maps() {
        assert_eq!(detect("xterm", Vec::new).name, "xterm");
        assert_eq!(detect("xterminal", Vec::new).name, "unknown");
    }
}
