//! Child processes that end with their owner.

use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};

use crate::system::state;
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

    pub fn freeze(&self) {
        freeze(self.pid());
    }

    pub fn thaw(&self) {
        signal(self.pid(), Signal::CONT);
    }

    /// Waits for the process to end by itself.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        until_some("the process ends", || self.child.try_wait().expect("the child's status"))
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

pub(crate) fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        let _ = kill_process(pid, signal);
    }
}

pub(crate) fn freeze(pid: u32) {
    signal(pid, Signal::STOP);
    until("the process has stopped", || state(pid) == Some('T'));
}
