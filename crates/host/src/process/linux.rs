//! Other processes on Linux, from `/proc` and pidfds.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, set_parent_process_death_signal};

use super::ProcessInfo;

pub fn parent(pid: i32) -> Option<i32> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name before these fields may itself hold spaces and brackets.
    let stat = String::from_utf8_lossy(&stat);
    let (_name, fields) = stat.rsplit_once(')')?;
    fields.split_whitespace().nth(1)?.parse().ok().filter(|parent| *parent != 0)
}

pub fn children(of: i32) -> Vec<i32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|pid| parent(*pid) == Some(of)).collect()
}

/// Waits until one of the processes has ended, or for `limit`.
pub fn wait_for_any(pids: &[Pid], limit: Option<Duration>) -> io::Result<()> {
    let open = |pid: &Pid| pidfd_open(*pid, PidfdFlags::empty());
    let processes = pids.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let mut ends: Vec<_> = processes.iter().map(|each| PollFd::new(each, PollFlags::IN)).collect();
    let limit = limit.and_then(|limit| limit.try_into().ok());
    Ok(rustix::io::retry_on_intr(|| poll(&mut ends, limit.as_ref())).map(drop)?)
}

/// Has the child get the signal when the thread that starts it ends, however that happens.
#[allow(unsafe_code)]
pub fn end_with_this_thread(command: &mut Command, signal: Signal) {
    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(move || Ok(set_parent_process_death_signal(Some(signal))?)) };
}

impl ProcessInfo {
    pub fn of(pid: i32) -> Option<Self> {
        let process = PathBuf::from(format!("/proc/{pid}"));
        let executable = match peer::Program::running_as(pid) {
            Some(program) => program.path,
            None => {
                fs::read_to_string(process.join("comm")).ok()?.trim_end().replace('/', "_").into()
            }
        };
        let words = |file| {
            let bytes = fs::read(process.join(file)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            text.trim_end_matches('\0').split('\0').map(str::to_owned).collect()
        };
        let folder = fs::read_link(process.join("cwd")).unwrap_or_default();
        Some(Self {
            executable,
            arguments: words("cmdline"),
            folder,
            environment: words("environ"),
            signer: None,
        })
    }
}
