//! Asks `sysctl`, libproc and kqueue.

#![allow(unsafe_code)]

use std::ffi::{OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, mem, ptr};

use platform::Process;
use rustix::event::kqueue::{Event, EventFilter, EventFlags, ProcessEvents, kevent, kqueue};
use rustix::io::Errno;
use rustix::process::Pid;

use super::{Invocation, Record};

/// The kernel's record of a process. None for a process that has ended. Unlike `proc_pidinfo`, this
/// sees the processes of every user.
pub fn record(pid: u32) -> Option<Record> {
    let name = &mut [libc::CTL_KERN, libc::KERN_PROC, libc::KERN_PROC_PID, pid.try_into().ok()?];
    let mut bytes = [0; Record::SIZE];
    let size = sysctl(name, Some(&mut bytes))?;
    Record::parse(bytes.get(..size)?).filter(|record| !record.has_ended())
}

pub fn identity(pid: u32) -> Option<Process> {
    Some(record(pid)?.process)
}

pub fn is_stopped(pid: u32) -> bool {
    record(pid).is_some_and(|record| record.is_stopped())
}

pub fn parent(pid: u32) -> Option<u32> {
    Some(record(pid)?.parent).filter(|parent| *parent != 0)
}

pub fn children(of: u32) -> Vec<u32> {
    let Ok(of) = of.try_into() else { return Vec::new() };
    // SAFETY: without a buffer it only counts, and it counts every process of the system.
    let most = unsafe { libc::proc_listchildpids(of, ptr::null_mut(), 0) };
    let mut pids = vec![0_u32; most.try_into().unwrap_or(0)];
    let size = size_of_val(pids.as_slice()).try_into().unwrap_or(0);
    // SAFETY: the buffer has `size` bytes, and a `pid_t` has the size of a `u32`.
    let count = unsafe { libc::proc_listchildpids(of, pids.as_mut_ptr().cast(), size) };
    pids.truncate(count.try_into().unwrap_or(0));
    pids
}

/// The path of a process's program, with links resolved. None also when the file has been deleted,
/// as by an upgrade.
pub fn executable(pid: u32) -> Option<PathBuf> {
    const SIZE: u32 = libc::PROC_PIDPATHINFO_MAXSIZE.unsigned_abs();
    let mut path = [0_u8; SIZE as usize];
    // SAFETY: the buffer has `SIZE` bytes.
    let length =
        unsafe { libc::proc_pidpath(pid.try_into().ok()?, path.as_mut_ptr().cast(), SIZE) };
    path_in(path.get(..length.try_into().ok()?)?)
}

/// The working folder of a process of our own user.
pub fn folder(pid: u32) -> Option<PathBuf> {
    // SAFETY: it is made of integers.
    let mut paths: libc::proc_vnodepathinfo = unsafe { mem::zeroed() };
    let (pid, size) = (pid.try_into().ok()?, size_of_val(&paths).try_into().ok()?);
    // SAFETY: the buffer has `size` bytes, and is of the type that this flavour fills.
    let filled = unsafe {
        libc::proc_pidinfo(pid, libc::PROC_PIDVNODEPATHINFO, 0, (&raw mut paths).cast(), size)
    };
    let path = paths.pvi_cdir.vip_path.as_flattened().iter().map(|byte| byte.cast_unsigned());
    path_in(&path.collect::<Vec<_>>()).filter(|_| filled == size)
}

/// The arguments and environment of a process. None for a process of another user.
pub fn invocation(pid: u32) -> Option<Invocation> {
    let name = &mut [libc::CTL_KERN, libc::KERN_PROCARGS2, pid.try_into().ok()?];
    let mut bytes = vec![0; sysctl(name, None)?];
    let size = sysctl(name, Some(&mut bytes))?;
    Invocation::parse(bytes.get(..size)?)
}

/// An environment variable as it was when the process started. The kernel withholds the environment
/// of a restricted process, so a mark put there cannot be relied on for one of Apple's programs,
/// such as `osascript`.
pub fn variable(pid: u32, name: &str) -> Option<String> {
    invocation(pid)?.variable(name).map(str::to_owned)
}

/// Waits until one of the processes has ended, or for `limit`.
pub fn wait_for_any(pids: &[Pid], limit: Option<Duration>) -> io::Result<()> {
    let queue = kqueue()?;
    for pid in pids {
        let exit = EventFilter::Proc { pid: *pid, flags: ProcessEvents::EXIT };
        let watch = [Event::new(exit, EventFlags::ADD, ptr::null_mut())];
        // SAFETY: the event names no descriptor.
        match unsafe { kevent(&queue, &watch, &mut [] as &mut [Event], None) } {
            // A child that has ended cannot be watched, even before it is waited for.
            Err(Errno::SRCH) => return Ok(()),
            added => added?,
        };
    }
    let end = limit.and_then(|limit| Instant::now().checked_add(limit));
    let wait = || {
        let left = end.map(|end| end.saturating_duration_since(Instant::now()));
        let ended = &mut [mem::MaybeUninit::uninit()];
        // SAFETY: no event of this queue names a descriptor.
        unsafe { kevent(&queue, &[], ended, left) }.map(drop)
    };
    Ok(rustix::io::retry_on_intr(wait)?)
}

/// Calls `sysctl`, and returns the size of the answer. Without a buffer, that is the size that a
/// buffer needs.
fn sysctl(name: &mut [c_int], answer: Option<&mut [u8]>) -> Option<usize> {
    let (buffer, mut size) = answer.map_or((ptr::null_mut(), 0), |it| (it.as_mut_ptr(), it.len()));
    let length = name.len().try_into().ok()?;
    // SAFETY: `name` has `length` numbers, the buffer is null or has `size` bytes, and nothing is set.
    let status = unsafe {
        libc::sysctl(name.as_mut_ptr(), length, buffer.cast(), &raw mut size, ptr::null_mut(), 0)
    };
    (status == 0).then_some(size)
}

fn path_in(bytes: &[u8]) -> Option<PathBuf> {
    let path = bytes.split(|byte| *byte == 0).next().filter(|path| !path.is_empty())?;
    Some(OsStr::from_bytes(path).into())
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn the_kernel_describes_this_process_as_std_does() {
        let own = std::process::id();
        assert_eq!(identity(own).unwrap().pid, own);
        assert_eq!(parent(own), Some(std::os::unix::process::parent_id()));
        assert_eq!(executable(own), std::env::current_exe().unwrap().canonicalize().ok());
        assert_eq!(folder(own), std::env::current_dir().ok());
        assert_eq!(invocation(own).unwrap().arguments, std::env::args().collect::<Vec<_>>());
        assert_eq!(variable(own, "PATH").unwrap(), std::env::var("PATH").unwrap());
    }

    #[test]
    fn a_process_of_another_user_has_an_identity_too() {
        assert_eq!(record(1).unwrap().name, "launchd");
        assert_eq!(parent(1), None);
    }

    #[test]
    fn a_child_is_listed_and_its_end_is_noticed() {
        let mut child = Command::new("/bin/cat").stdin(Stdio::piped()).spawn().unwrap();
        assert!(children(std::process::id()).contains(&child.id()));
        drop(child.stdin.take());
        wait_for_any(&[Pid::from_child(&child)], None).unwrap();
        child.wait().unwrap();
        assert_eq!(identity(child.id()), None);
    }
}
