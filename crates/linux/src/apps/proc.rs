//! What `/proc` says about a process.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use platform::Process;

/// The fields that are used of `/proc/PID/stat`.
#[derive(Debug)]
pub struct Stat {
    /// The pid and start time. The start is counted from boot, because the time of day of the boot
    /// moves when the clock is set.
    pub process: Process,
    pub name: String,
    pub parent: u32,
    pub session: u32,
    state: char,
}

impl Stat {
    pub fn of(pid: u32) -> Option<Self> {
        Self::parse(pid, &String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/stat")).ok()?))
    }

    fn parse(pid: u32, line: &str) -> Option<Self> {
        // The name is the process's own choice, spaces and brackets included.
        let (name, fields) = line.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<_> = fields.split_whitespace().collect();
        let ticks: u64 = fields.get(19)?.parse().ok()?;
        let started = ticks * 1_000_000 / rustix::param::clock_ticks_per_second();
        Some(Self {
            process: Process { pid, started },
            name: name.to_owned(),
            parent: fields[1].parse().ok()?,
            session: fields[3].parse().ok()?,
            state: fields[0].chars().next()?,
        })
    }

    pub fn is_live(&self) -> bool {
        !matches!(self.state, 'Z' | 'X')
    }

    /// Whether its main thread has work, and waits for nothing but a processor.
    pub fn is_busy(&self) -> bool {
        matches!(self.state, 'R' | 'D')
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.state, 'T' | 't')
    }
}

/// The live processes of this user.
pub fn own_processes() -> impl Iterator<Item = Stat> {
    let is_own = |folder: &fs::DirEntry| {
        folder.metadata().is_ok_and(|it| it.uid() == rustix::process::getuid().as_raw())
    };
    let folders = fs::read_dir("/proc").into_iter().flatten().flatten().filter(is_own);
    folders.filter_map(|it| Stat::of(it.file_name().to_str()?.parse().ok()?)).filter(Stat::is_live)
}

pub fn executable(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/exe")).ok()
}

/// A variable of the environment that the process started with.
pub fn variable(pid: u32, name: &str) -> Option<String> {
    let environment = fs::read(format!("/proc/{pid}/environ")).ok()?;
    let start = format!("{name}=");
    let mut entries = environment.split(|byte| *byte == 0);
    let value = entries.find_map(|entry| entry.strip_prefix(start.as_bytes()))?;
    Some(String::from_utf8_lossy(value).into_owned())
}

/// The command line without the program's name.
pub fn arguments(pid: u32) -> Vec<PathBuf> {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    line.split(|byte| *byte == 0).skip(1).map(|word| OsStr::from_bytes(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    use super::*;

    #[test]
    fn a_name_cannot_forge_the_fields_after_it() {
        let line = "7 (a) Z 1 (b) S 5 7 6 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 300 0 0";
        let stat = Stat::parse(7, line).unwrap();
        assert_eq!((stat.name.as_str(), stat.parent, stat.session), ("a) Z 1 (b", 5, 6));
        assert_eq!(stat.process.started, 3_000_000);
        assert!(stat.is_live());
    }

    #[test]
    fn a_zombie_is_not_live() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        let unreaped = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&child)), unreaped).unwrap();
        assert!(!Stat::of(child.id()).unwrap().is_live());
        child.wait().unwrap();
    }
}
