//! Our questions to the person, which a child process draws.

#[cfg(any(target_os = "macos", test))]
mod alert;
#[cfg(target_os = "linux")]
mod linux;

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Instant;

use platform::{Bell, PROMPT_MARK};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

#[cfg(target_os = "macos")]
pub use self::alert::Alert as Dialog;
#[cfg(target_os = "linux")]
pub use self::linux::Dialog;
use crate::agent::Agent;
use crate::grants::Answer;

pub const TITLE: &str = "Desktop Tools";
pub const ALLOW: &str = "Allow";
const OBSERVE: &str = "Observe Only";
pub const DENY: &str = "Don't Allow";
pub struct Question {
    pub text: String,
    may_observe: bool,
    deadline: Option<Instant>,
}

impl Question {
    pub fn consent(Agent { name, path, .. }: &Agent) -> Self {
        let text = format!(
            "Allow {name} to control this computer?\n\n{path}\n\nIt could see your windows, and click \
             and type in them.\nWith {OBSERVE} it can see them, and not act."
        );
        Self { text, may_observe: true, deadline: None }
    }

    /// `deed` goes on from "Allow NAME to".
    pub fn once(agent: &Agent, deed: &str, deadline: Instant) -> Self {
        Self {
            text: format!("Allow {} to {deed}", agent.name),
            may_observe: false,
            deadline: Some(deadline),
        }
    }
}

impl Dialog {
    /// Shows the dialog until it is answered, or `is_wanted` fails after a ring of `news` or at
    /// the question's deadline.
    pub fn ask(
        &self,
        question: &Question,
        news: &Bell,
        is_wanted: impl Fn() -> bool,
    ) -> Option<Answer> {
        let mut command = self.command(question);
        command.env(PROMPT_MARK, "1").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.process_group(0).spawn().ok()?;
        let (pid, bell) = (Pid::from_child(&child), news.clone());
        let _ = std::thread::Builder::new().spawn(move || {
            // macOS reports an exit to other waits before the child can be collected.
            let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), ended));
            bell.ring();
        });
        loop {
            let heard = news.rings();
            if child.try_wait().ok()?.is_some() {
                return self.answer(&child.wait_with_output().ok()?);
            }
            if !is_wanted() {
                // The program may be a script around the real one.
                let _ = rustix::process::kill_process_group(pid, rustix::process::Signal::KILL);
                let _ = child.wait();
                return None;
            }
            match question.deadline {
                Some(deadline) => drop(news.wait(heard, deadline)),
                None => news.wait_long(heard),
            }
        }
    }
}
