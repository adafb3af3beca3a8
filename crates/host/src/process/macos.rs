//! Other processes on macOS.

use macos::process;
pub use macos::process::wait_for_any;
use peer::Signer;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::ProcessInfo;

pub fn parent(pid: i32) -> Option<i32> {
    process::parent(pid.try_into().ok()?).map(u32::cast_signed)
}

pub fn children(of: i32) -> Vec<i32> {
    process::children(of.cast_unsigned()).into_iter().map(u32::cast_signed).collect()
}

/// Raises the limit on open files. A process starts with 256, which the connections alone may take.
pub fn make_room_for_descriptors() {
    const ROOM: u64 = 4096;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(ROOM, |maximum| maximum.min(ROOM));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

impl ProcessInfo {
    /// Reads what a process runs. Of another user's process, such as `login`, only the executable
    /// is known.
    pub fn of(pid: i32) -> Option<Self> {
        let number = pid.try_into().ok()?;
        let executable = match peer::Program::running_as(pid) {
            Some(program) => program.path,
            None => process::record(number)?.name.into(),
        };
        let invocation = process::invocation(number).unwrap_or_default();
        Some(Self {
            executable,
            arguments: invocation.arguments,
            folder: process::folder(number).unwrap_or_default(),
            environment: invocation.environment,
            signer: Signer::of_process(pid),
        })
    }
}
