//! A command on a terminal of its own, at which the test is the person.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{grantpt, ptsname, unlockpt};

use crate::{Process, until};

/// A running command, with the terminal's keyboard and screen.
pub struct Terminal {
    pub process: Process,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Terminal {
    #[track_caller]
    pub fn run(mut command: Command) -> Self {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let keyboard = File::from(open("/dev/ptmx", flags, Mode::empty()).expect("a terminal"));
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).expect("its other end");
        let path = ptsname(&keyboard, []).expect("its other end");
        let end = || open(&*path, flags, Mode::empty()).expect("its other end");
        let process = Process::start(command.stdin(end()).stdout(end()).stderr(end()), "it");

        let screen = Arc::new(Mutex::new(Vec::new()));
        let (shown, mut output) = (Arc::clone(&screen), keyboard.try_clone().expect("a copy"));
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                shown.lock().extend(&chunk[..length]);
            }
        });
        Self { process, keyboard, screen, reader }
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock()).into_owned()
    }

    #[track_caller]
    pub fn asking(self) -> Self {
        until("it asks", || self.reader.is_finished() || self.screen().contains("[y/N]"));
        assert!(self.screen().contains("[y/N]"), "it did not ask: {}", self.screen());
        self
    }

    #[track_caller]
    pub fn enter(mut self, line: &str) -> Self {
        writeln!(self.keyboard, "{line}").expect("an open terminal");
        self
    }

    /// Waits for the command to end with `code`, and returns all that it showed.
    #[track_caller]
    pub fn exited(mut self, code: i32) -> String {
        let ended = self.process.wait();
        until("its output has ended", || self.reader.is_finished());
        assert_eq!(ended.code(), Some(code), "{}", self.screen());
        self.screen()
    }
}
