//! When a relay without apps ends: once no process is left that could still connect to it.

use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, PidfdFlags, pidfd_open};

/// How long after the start, or the end of a process, the others are looked at. A program that is
/// just starting shows no environment.
const GRACE: Duration = Duration::from_secs(2);

pub struct Lifetime {
    /// The end of the variable that leads a process here.
    name: Vec<u8>,
    /// A process that has the variable. It becomes readable as that process ends.
    pub watched: Option<OwnedFd>,
    pub next_check: Option<Instant>,
}

impl Lifetime {
    pub fn new(display: &Path) -> Self {
        let name = display.file_name().unwrap_or_default().as_bytes().to_vec();
        Self { name, watched: None, next_check: Some(Instant::now() + GRACE) }
    }

    /// Call this when the last app or the watched process has gone.
    pub fn check_soon(&mut self) {
        (self.watched, self.next_check) = (None, Some(Instant::now() + GRACE));
    }

    /// Whether the relay is to end, given that it has no apps.
    pub fn is_over(&mut self, now: Instant) -> bool {
        if self.next_check.take_if(|due| *due <= now).is_none() {
            return false;
        }
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut pids = processes.filter_map(|it| it.file_name().to_str()?.parse().ok());
        let Some(pid) = pids.find(|pid| self.leads_here(*pid)).and_then(Pid::from_raw) else {
            return true;
        };
        match pidfd_open(pid, PidfdFlags::empty()) {
            Ok(process) => self.watched = Some(process),
            Err(_) => self.check_soon(),
        }
        false
    }

    fn leads_here(&self, pid: i32) -> bool {
        let environment = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        let mut variables = environment.split(|byte| *byte == 0);
        variables.any(|it| it.starts_with(b"WAYLAND_DISPLAY=") && it.ends_with(&self.name))
    }
}
