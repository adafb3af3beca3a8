//! Our questions to the person, which a child process draws.

#[cfg(any(target_os = "macos", test))]
mod alert;
#[cfg(target_os = "linux")]
mod linux;
mod question;
mod typing;

use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use platform::{Desktop, Notifier, PROMPT_MARK};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

#[cfg(target_os = "macos")]
pub use self::alert::Alert as Dialog;
#[cfg(target_os = "linux")]
pub use self::linux::Dialog;
pub use self::question::{ALLOW, DENY, Question, TERMINAL_WARNING, TITLE};
use self::typing::DialogStart;
use crate::grant::Answer;

/// How often a question shows if keys keep closing it.
const MOST_SHOWINGS: usize = 4;

impl Dialog {
    /// Asks until there is an answer, or `is_wanted` fails after a change in `view_changes` or at the
    /// question's deadline.
    ///
    /// The dialog takes the focus, so any key in it may have been meant for another window. Only a
    /// click counts at once. Someone who pressed a button by keyboard is asked to type a word.
    pub fn ask(
        &self,
        desktop: &dyn Desktop,
        question: &Question,
        view_changes: &Notifier,
        is_wanted: &dyn Fn() -> bool,
    ) -> Option<Answer> {
        let mut entry = None;
        for _ in 0..MOST_SHOWINGS {
            while let Some(rest) = typing::until_pause(desktop) {
                view_changes.wait(view_changes.version(), Instant::now() + rest);
                is_wanted().then_some(())?;
            }
            let (dialog_start, is_entry) = (DialogStart::now(desktop), entry.is_some());
            let command = entry.take().unwrap_or_else(|| self.buttons(question));
            let output = show(command, question.deadline, view_changes, is_wanted)?;
            let by_keys = dialog_start.was_ended_by_keys(desktop);
            let said = String::from_utf8_lossy(&output.stdout);
            let answer = match is_entry {
                true => question.answer_of_word(said.trim()).filter(|_| output.status.success()),
                false => self.answer(question, output.status.code(), said.trim()),
            };
            if answer.is_some() && by_keys && !is_entry {
                entry = self.entry(question);
            }
            if !by_keys || (answer.is_some() && entry.is_none()) {
                return answer;
            }
        }
        None
    }
}

/// Runs a dialog program to its end. None if it was withdrawn, or did not start.
fn show(
    mut command: Command,
    deadline: Option<Instant>,
    view_changes: &Notifier,
    is_wanted: &dyn Fn() -> bool,
) -> Option<Output> {
    command.env(PROMPT_MARK, "1").stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.process_group(0).spawn().ok()?;
    let (pid, notifier) = (Pid::from_child(&child), view_changes.clone());
    let _ = std::thread::Builder::new().spawn(move || {
        // macOS reports an exit to other waits before the child can be collected.
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), ended));
        notifier.notify();
    });
    loop {
        let seen_version = view_changes.version();
        if child.try_wait().ok()?.is_some() {
            return child.wait_with_output().ok();
        }
        if !is_wanted() {
            // The program may be a script around the real one.
            let _ = rustix::process::kill_process_group(pid, rustix::process::Signal::KILL);
            let _ = child.wait();
            return None;
        }
        match deadline {
            Some(deadline) => drop(view_changes.wait(seen_version, deadline)),
            None => view_changes.wait_long(seen_version),
        }
    }
}
