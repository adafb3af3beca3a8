//! Starting a program that answers for its own permissions, and learning how a process ended.

use std::ffi::{CString, OsStr, c_char, c_int};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr;

use platform::{Code, Error, WriteError};
use rustix::event::kqueue::{Event, EventFilter, EventFlags, ProcessEvents, kevent, kqueue};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};

use super::private::DISCLAIM;
use crate::system::{EndOfProcess, Spawn};

/// `POSIX_SPAWN_SETSID`, which the libc crate lacks for macOS.
const NEW_SESSION: c_int = 0x400;
/// The program gets no other descriptor of ours, and none of our settings for signals.
const FLAGS: c_int = NEW_SESSION
    | libc::POSIX_SPAWN_CLOEXEC_DEFAULT
    | libc::POSIX_SPAWN_SETSIGDEF
    | libc::POSIX_SPAWN_SETSIGMASK;

type Disclaim = unsafe extern "C" fn(*mut libc::posix_spawnattr_t, i32) -> i32;

/// The two objects that `posix_spawn` takes. Each is null until it has been made.
struct Settings(libc::posix_spawnattr_t, libc::posix_spawn_file_actions_t);

impl Drop for Settings {
    fn drop(&mut self) {
        // SAFETY: each function rejects an object that is null, and frees one that was made.
        unsafe {
            libc::posix_spawnattr_destroy(&raw mut self.0);
            libc::posix_spawn_file_actions_destroy(&raw mut self.1);
        }
    }
}

pub fn spawn(command: &Spawn) -> Result<(u32, EndOfProcess), WriteError> {
    // Without this function the program would have our permissions, so it is not started.
    let disclaim = DISCLAIM.get().map_err(WriteError::Rejected)?;
    let pid = start(command, disclaim).map_err(|cause| {
        let message = format!("{} could not be started: {cause}.", command.program.display());
        WriteError::Rejected(Error::new(Code::LaunchFailed, message))
    })?;
    let end = move || {
        let child = Pid::from_raw(pid)?;
        let (_, status) = retry_on_intr(|| waitpid(Some(child), WaitOptions::empty())).ok()??;
        Some(ExitStatus::from_raw(status.as_raw()))
    };
    Ok((pid.cast_unsigned(), Box::new(end)))
}

fn start(command: &Spawn, disclaim: Disclaim) -> io::Result<libc::pid_t> {
    let text = |it: &OsStr| CString::new(it.as_bytes());
    let (program, folder) = (text(command.program.as_os_str())?, text(command.folder.as_os_str())?);
    let words = std::iter::once(command.program.as_os_str())
        .chain(command.arguments.iter().map(OsStr::new));
    let words = words.map(text).collect::<Result<Vec<_>, _>>()?;
    let variables =
        command.variables.iter().map(|(name, value)| text(&[&**name, value].join(OsStr::new("="))));
    let variables = variables.collect::<Result<Vec<_>, _>>()?;
    let (argv, envp) = (pointers(&words), pointers(&variables));
    let (mut settings, mut pid) = (Settings(ptr::null_mut(), ptr::null_mut()), 0);
    let (attributes, actions) = (&raw mut settings.0, &raw mut settings.1);
    let (output, all_signals, no_signal) = (command.output.as_raw_fd(), libc::sigset_t::MAX, 0);
    // SAFETY: each object is made before it is used. The strings, the lists that end with null and
    // the descriptor all outlive these calls.
    unsafe {
        check(libc::posix_spawnattr_init(attributes))?;
        check(libc::posix_spawnattr_setflags(attributes, FLAGS as libc::c_short))?;
        check(libc::posix_spawnattr_setsigdefault(attributes, &raw const all_signals))?;
        check(libc::posix_spawnattr_setsigmask(attributes, &raw const no_signal))?;
        check(disclaim(attributes, 1))?;
        check(libc::posix_spawn_file_actions_init(actions))?;
        check(libc::posix_spawn_file_actions_adddup2(actions, output, 1))?;
        check(libc::posix_spawn_file_actions_adddup2(actions, output, 2))?;
        check(libc::posix_spawn_file_actions_addopen(
            actions,
            0,
            c"/dev/null".as_ptr(),
            libc::O_RDONLY,
            0,
        ))?;
        check(libc::posix_spawn_file_actions_addchdir_np(actions, folder.as_ptr()))?;
        check(libc::posix_spawn(
            &raw mut pid,
            program.as_ptr(),
            actions,
            attributes,
            argv.as_ptr(),
            envp.as_ptr(),
        ))?;
    }
    Ok(pid)
}

fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings.iter().map(|it| it.as_ptr().cast_mut()).chain([ptr::null_mut()]).collect()
}

/// These functions return the error's number.
fn check(status: c_int) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(status)) }
}

/// The kernel tells the status to any process that may kill this one.
pub fn watch_end(pid: u32) -> Option<EndOfProcess> {
    let (queue, pid) = (kqueue().ok()?, Pid::from_raw(pid.try_into().ok()?)?);
    let flags = ProcessEvents::EXIT | ProcessEvents::from_bits_retain(libc::NOTE_EXITSTATUS);
    let watch = [Event::new(EventFilter::Proc { pid, flags }, EventFlags::ADD, ptr::null_mut())];
    // SAFETY: the event names no descriptor.
    unsafe { kevent(&queue, &watch, &mut [] as &mut [Event], None) }.ok()?;
    let wait = move || {
        let next = || {
            let room = &mut [MaybeUninit::uninit()];
            // SAFETY: no event of this queue names a descriptor.
            unsafe { kevent(&queue, &[], room, None) }
                .map(|(ended, _)| ended.first().map(Event::data))
        };
        Some(ExitStatus::from_raw(retry_on_intr(next).ok()??.try_into().ok()?))
    };
    Some(Box::new(wait))
}

/// A failure only leaves the file as large as it was.
pub fn free_start(file: &File, length: u64) {
    let Ok(fp_length) = length.try_into() else { return };
    let hole = libc::fpunchhole_t { fp_flags: 0, reserved: 0, fp_offset: 0, fp_length };
    // SAFETY: the descriptor is open, and this command only reads the structure.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_PUNCHHOLE, &raw const hole) };
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};
    use std::path::Path;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_program_gets_its_folder_and_variables_and_gives_its_output_and_status() {
        let mut output = tempfile::tempfile().unwrap();
        let command = Spawn {
            program: Path::new("/bin/sh"),
            arguments: &["-c".into(), "/bin/pwd; echo $WORD >&2; exit 3".into()],
            variables: [("WORD".into(), "given".into())].into(),
            folder: Path::new("/usr"),
            output: &output,
        };
        let (_, end) = spawn(&command).unwrap();
        assert_eq!(end().unwrap().code(), Some(3));
        let mut printed = String::new();
        output.rewind().and_then(|()| output.read_to_string(&mut printed)).unwrap();
        assert_eq!(printed, "/usr\ngiven\n");
    }

    #[test]
    fn the_kernel_tells_how_a_watched_process_ended() {
        let mut child = Command::new("/bin/cat").stdin(Stdio::piped()).spawn().unwrap();
        let end = watch_end(child.id()).unwrap();
        child.kill().unwrap();
        assert_eq!(end(), Some(child.wait().unwrap()));
    }
}
