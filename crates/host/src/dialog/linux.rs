//! On Linux the desktop's own dialog program draws a question.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::{ALLOW, DENY, OBSERVE, Question, TITLE};
use crate::grants::Answer;

/// zenity's own exit codes are also those of a zenity that fails.
const ZENITY_ALLOWS: i32 = 70;
const ZENITY_DENIES: i32 = 71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Zenity,
    Kdialog,
}

impl Dialog {
    /// The one that suits the desktop, if both are there.
    pub fn installed(_helper: Option<&Path>) -> Option<Self> {
        let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
        let mut choices = [Self::Zenity, Self::Kdialog];
        if desktop.contains("kde") || desktop.contains("lxqt") {
            choices.reverse();
        }
        let path = std::env::var_os("PATH")?;
        let is_there =
            |it: &Self| std::env::split_paths(&path).any(|dir| dir.join(it.name()).is_file());
        choices.into_iter().find(is_there)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Zenity => "zenity",
            Self::Kdialog => "kdialog",
        }
    }

    /// In both, the answer that Return gives is to deny.
    pub(super) fn command(&self, Question { text, may_observe, .. }: &Question) -> Command {
        let mut command = Command::new(self.name());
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
        end_with_this_thread(command.stdin(Stdio::null()));
        command
    }

    pub(super) fn answer(&self, output: &Output) -> Option<Answer> {
        match (self, output.status.code()?, String::from_utf8_lossy(&output.stdout).trim()) {
            (Self::Zenity, ZENITY_ALLOWS, _) | (Self::Kdialog, 0, ALLOW) => Some(Answer::Allow),
            (Self::Zenity, _, OBSERVE) | (Self::Kdialog, 0, OBSERVE) => Some(Answer::Observe),
            (Self::Zenity, ZENITY_DENIES, _) | (Self::Kdialog, 0, DENY) => Some(Answer::Deny),
            _ => None,
        }
    }
}

/// A dialog that outlived a killed host would ask for nobody.
#[allow(unsafe_code)]
fn end_with_this_thread(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};

    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}
