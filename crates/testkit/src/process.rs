//! Child processes that end with their owner.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};

use crate::{until, until_some};

/// A child that is killed when this is dropped.
pub struct Process {
    pub child: Child,
}

impl Process {
    /// Starts `command`, or fails the test and names the `package` that provides it.
    #[track_caller]
    pub fn start(command: &mut Command, package: &str) -> Self {
        match command.spawn() {
            Ok(child) => Self { child },
            Err(error) => {
                panic!("cannot run {:?}: {error}. Install {package}.", command.get_program())
            }
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&self) -> bool {
        is_running(self.pid())
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        until_some("the process ends", || self.child.try_wait().expect("the child's status"))
    }

    /// The first line of its standard output, where servers announce their address.
    #[track_caller]
    pub(crate) fn first_line(&mut self) -> String {
        let mut line = String::new();
        let output = self.child.stdout.as_mut().expect("piped output");
        BufReader::new(output).read_line(&mut line).expect("a line of output");
        assert!(!line.is_empty(), "a server ended before it announced its address");
        line.trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Whether the process exists and has not ended. One that nobody has reaped has ended.
pub fn is_running(pid: u32) -> bool {
    state(pid).is_some_and(|state| !matches!(state, 'Z' | 'X'))
}

fn state(pid: u32) -> Option<char> {
    fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.chars().next()
}

pub(crate) fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        let _ = kill_process(pid, signal);
    }
}

pub(crate) fn freeze(pid: u32) {
    signal(pid, Signal::STOP);
    until("the process has stopped", || state(pid) == Some('T'));
}

/// The live processes whose environment holds `entry`, such as `NAME=value`.
pub(crate) fn marked_with(entry: &str) -> Vec<u32> {
    let is_marked = |pid: &u32| {
        let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|found| found == entry.as_bytes())
    };
    let folders = fs::read_dir("/proc").into_iter().flatten().flatten();
    folders
        .filter_map(|folder| folder.file_name().to_str()?.parse().ok())
        .filter(is_marked)
        .collect()
}
