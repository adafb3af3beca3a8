//! Keeps track of every descendant of this process, in order to end them all.

use std::collections::HashSet;
use std::time::Instant;

use protocol::timing::{GRACE_BEFORE_KILL, PRIVATE_DESKTOP_END_LIMIT};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, getpid, kill_process, wait};

/// Makes this process the parent of any descendant whose own parent ends, daemons included.
#[cfg(target_os = "linux")]
pub fn adopt_orphans() -> std::io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
}

#[cfg(not(target_os = "linux"))]
pub fn adopt_orphans() -> std::io::Result<()> {
    Err(std::io::Error::other("it needs Linux"))
}

/// Collects the children that have ended.
pub fn reap() -> Vec<(Pid, WaitStatus)> {
    std::iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten()).collect()
}

/// Ends the chosen children, and those that we inherit from them. A child keeps its pid until this
/// thread reaps it, so no signal can reach a stranger.
pub fn end(chosen: impl Fn(Pid) -> bool) {
    let started = Instant::now();
    let mut asked = HashSet::new();
    while started.elapsed() < PRIVATE_DESKTOP_END_LIMIT {
        reap();
        let children = host::process::children(getpid().as_raw_pid());
        let left: Vec<_> =
            children.into_iter().filter_map(Pid::from_raw).filter(|pid| chosen(*pid)).collect();
        if left.is_empty() {
            return;
        }
        let grace = GRACE_BEFORE_KILL.checked_sub(started.elapsed());
        for &pid in &left {
            if grace.is_none() {
                let _ = kill_process(pid, Signal::KILL);
            } else if asked.insert(pid) {
                let _ = kill_process(pid, Signal::TERM).and(kill_process(pid, Signal::CONT));
            }
        }
        let _ = host::process::wait_for_any(&left, grace.or(Some(GRACE_BEFORE_KILL)));
    }
}
