//! Taking the person's desktop for one test, and giving it back.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use objc2_application_services::AXIsProcessTrusted;
use objc2_core_foundation::{CFDictionary, CFString, CFType};
use objc2_core_graphics::{
    CGPreflightPostEventAccess, CGPreflightScreenCaptureAccess, CGSessionCopyCurrentDictionary,
};
use rustix::process::{Signal, geteuid};

use super::accessibility::{Element, front_app};
use super::devices::{self, Devices};
use super::{pasteboard, processes, windows};
use crate::{is_running, process, until};

/// One test's exclusive use of the person's desktop. Dropping it restores what the test changed.
pub(super) struct Loan {
    pub devices: Devices,
    /// The processes that ran before the test, and so belong to the person.
    pub theirs: Vec<u32>,
    pub lifts_pause: AtomicBool,
    mark: String,
    clipboard: (u64, Vec<pasteboard::Item>),
    pointer: (i32, i32),
    front_app: Option<u32>,
    /// The lock on the desktop. It is closed last, which lets the next test begin.
    _turn: File,
}

impl Loan {
    /// Waits for the desktop and takes it. `mark` is in the environment of what the test starts.
    pub fn take(mark: String) -> Self {
        assert_unlocked();
        assert_granted();
        // A file, since a runner may give each test a process of its own.
        let path = format!("/tmp/desktop-tools-tests-{}.lock", geteuid().as_raw());
        let turn = File::options().create(true).append(true).open(path).expect("a lock file");
        turn.lock().expect("the desktop's turn");
        assert!(pauses().is_empty(), "input is paused. Run `desktop-tools resume` first.");
        // This connects to the window server, without which no app is found to be in front.
        windows::main_display();
        Self {
            devices: Devices::default(),
            theirs: processes::all(),
            lifts_pause: AtomicBool::new(false),
            mark,
            clipboard: (pasteboard::changes(), pasteboard::read()),
            pointer: devices::pointer(),
            front_app: front_app(),
            _turn: turn,
        }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // The watchdog is spared: it releases what a killed host held, and then ends.
        let is_watchdog = |pid| processes::has_argument(pid, "watchdog");
        let started = processes::marked_with(&self.mark);
        for &pid in started.iter().filter(|&&pid| !is_watchdog(pid)) {
            process::signal(pid, Signal::KILL);
        }
        self.devices.release_all();
        self.devices.move_pointer(self.pointer);
        if pasteboard::changes() != self.clipboard.0 && !pasteboard::write(&self.clipboard.1) {
            eprintln!("The clipboard could not be put back.");
        }
        if self.lifts_pause.load(Ordering::Relaxed) {
            pauses().into_iter().for_each(|pause| drop(fs::remove_file(pause)));
        }
        if let Some(pid) = self.front_app {
            Element::app(pid).turn_on("AXFrontmost");
        }
        // A second panic would abort the whole run.
        if !std::thread::panicking() {
            until("the test's processes have ended", || !started.iter().copied().any(is_running));
        }
    }
}

fn assert_unlocked() {
    let session = CGSessionCopyCurrentDictionary().expect("these tests need a logged-in desktop");
    // SAFETY: Its keys are names.
    let session: &CFDictionary<CFString, CFType> = unsafe { session.cast_unchecked() };
    let is_locked = session.get(&CFString::from_str("CGSSessionScreenIsLocked")).is_some();
    assert!(!is_locked, "the screen is locked");
}

/// Asserts that the terminal has the permissions, which the tests and their host inherit.
fn assert_granted() {
    let grants = [
        // SAFETY: It asks nothing of its caller.
        ("Accessibility", unsafe { AXIsProcessTrusted() }),
        ("Screen & System Audio Recording", CGPreflightScreenCaptureAccess()),
        ("Accessibility (to post events)", CGPreflightPostEventAccess()),
    ];
    let missing: Vec<_> = grants.iter().filter(|(_, has)| !has).map(|(name, _)| *name).collect();
    assert!(
        missing.is_empty(),
        "the app that runs these tests, such as your terminal, lacks a permission: {}. Turn it on \
         in System Settings > Privacy & Security, and start that app again.",
        missing.join(", ")
    );
}

/// The files that pause input. All hosts on a desktop share the pause, the person's own too.
fn pauses() -> Vec<PathBuf> {
    let desktops = fs::read_dir(format!("/var/tmp/desktop-tools-{}", geteuid().as_raw()));
    let signs = desktops.into_iter().flatten().flatten().map(|it| it.path().join("signs/paused"));
    signs.filter(|sign| sign.exists()).collect()
}
