//! Our questions to the person, which the desktop's own dialog program draws.

use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use platform::{Bell, PROMPT_MARK};
use rustix::process::Pid;

use crate::agent::Agent;
use crate::grants::Answer;
use crate::process;

pub const TITLE: &str = "Desktop Tools";
pub const ALLOW: &str = "Allow";
const OBSERVE: &str = "Observe Only";
pub const DENY: &str = "Don't Allow";
/// zenity's own exit codes are also those of a zenity that fails.
const ZENITY_ALLOWS: i32 = 70;
const ZENITY_DENIES: i32 = 71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Zenity,
    Kdialog,
}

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
    /// The one that suits the desktop, if both are there.
    pub fn installed() -> Option<Self> {
        let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
        let mut choices = [Self::Zenity, Self::Kdialog];
        if desktop.contains("kde") || desktop.contains("lxqt") {
            choices.reverse();
        }
        let path = std::env::var_os("PATH")?;
        let is_there =
            |it: &Self| std::env::split_paths(&path).any(|dir| dir.join(it.program()).is_file());
        choices.into_iter().find(is_there)
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Zenity => "zenity",
            Self::Kdialog => "kdialog",
        }
    }

    /// Shows the dialog until it is answered, or `is_wanted` fails after a ring of `news` or at
    /// the question's deadline.
    pub fn ask(
        self,
        question: &Question,
        news: &Bell,
        is_wanted: impl Fn() -> bool,
    ) -> Option<Answer> {
        let mut command = self.command(question);
        command
            .env(PROMPT_MARK, "1")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        end_with_this_thread(&mut command);
        let mut child = command.process_group(0).spawn().ok()?;
        let (pid, bell) = (Pid::from_child(&child), news.clone());
        let _ = std::thread::Builder::new().spawn(move || {
            let _ = process::wait_for_any(&[pid], None);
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

    /// In both, the answer that Return gives is to deny.
    fn command(self, Question { text, may_observe, .. }: &Question) -> Command {
        let mut command = Command::new(self.program());
        command.args(["--title", TITLE]);
        match self {
            Self::Zenity => {
                command.args(["--question", "--default-cancel", "--no-markup", "--width", "480"]);
                command.args(["--ok-label", ALLOW, "--cancel-label", DENY]);
                command
                    .args(may_observe.then_some(["--extra-button", OBSERVE]).into_iter().flatten());
                command.args(["--text", text]).env("ZENITY_OK", ZENITY_ALLOWS.to_string());
                command.envs(
                    ["ZENITY_CANCEL", "ZENITY_ESC"].map(|it| (it, ZENITY_DENIES.to_string())),
                );
                // It takes its arguments in the locale's encoding, and fails on what that lacks.
                command.env_remove("LC_ALL").env("LC_CTYPE", "C.UTF-8")
            }
            // Its message boxes make the granting button the default, or share its code with failure.
            Self::Kdialog => {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('\\', "&#92;");
                command.args(["--radiolist", &format!("<p>{}</p>", text.replace('\n', "<br>"))]);
                // A list jumps to the entry that starts with a typed letter.
                let entry = |label: &str, state: &str| {
                    [label, &format!("\u{2009}{label}"), state].map(str::to_owned)
                };
                let observe = may_observe.then(|| entry(OBSERVE, "off"));
                command.args(
                    [Some(entry(DENY, "on")), observe, Some(entry(ALLOW, "off"))]
                        .into_iter()
                        .flatten()
                        .flatten(),
                )
            }
        };
        command
    }

    fn answer(self, output: &Output) -> Option<Answer> {
        match (self, output.status.code()?, String::from_utf8_lossy(&output.stdout).trim()) {
            (Self::Zenity, ZENITY_ALLOWS, _) | (Self::Kdialog, 0, ALLOW) => Some(Answer::Allow),
            (Self::Zenity, _, OBSERVE) | (Self::Kdialog, 0, OBSERVE) => Some(Answer::Observe),
            (Self::Zenity, ZENITY_DENIES, _) | (Self::Kdialog, 0, DENY) => Some(Answer::Deny),
            _ => None,
        }
    }
}

/// A dialog that outlived a killed host would ask for nobody.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_this_thread(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};

    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_this_thread(_command: &mut Command) {}
