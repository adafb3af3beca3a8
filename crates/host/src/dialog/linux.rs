//! On Linux the desktop's own dialog program draws a question.

use std::path::Path;
use std::process::{Command, Stdio};

use super::question::{NOT_NOW, Question, TITLE};
use crate::grant::Answer;

/// The exit code that zenity is told to give for Allow, since its own codes are also those of a
/// zenity that fails.
const ZENITY_ALLOWS: i32 = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Zenity,
    Kdialog,
}

impl Dialog {
    /// The dialog program that is installed. If both are, the one that suits the desktop.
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

    /// The command that shows the question with its answers. In both programs, Return, Space and
    /// Escape answer nothing.
    pub(super) fn buttons(&self, question: &Question) -> Command {
        let (mut command, labels) = (self.command(), question.choices().map(|it| it.button));
        match self {
            Self::Zenity => {
                command.args(["--question", "--default-cancel", "--no-markup", "--width", "480"]);
                command.args(["--cancel-label", NOT_NOW]);
                for choice in question.choices() {
                    let is_ok = choice.answer == Answer::Allow;
                    command
                        .args([if is_ok { "--ok-label" } else { "--extra-button" }, choice.button]);
                }
                command
                    .args(["--text", &question.text])
                    .env("ZENITY_OK", ZENITY_ALLOWS.to_string());
            }
            // Its message boxes make the granting button the default, or share its code with failure.
            Self::Kdialog => {
                command.args(["--radiolist", &as_html(&question.text)]);
                for label in [NOT_NOW].into_iter().chain(labels) {
                    // A list jumps to the entry that starts with a typed letter.
                    let shown = format!("\u{2009}{label}");
                    command.args([label, &shown, if label == NOT_NOW { "on" } else { "off" }]);
                }
            }
        }
        command
    }

    /// The answer that [`Self::buttons`] gave.
    pub(super) fn answer(
        &self,
        question: &Question,
        code: Option<i32>,
        said: &str,
    ) -> Option<Answer> {
        match (self, code?) {
            (Self::Zenity, ZENITY_ALLOWS) => Some(Answer::Allow),
            (Self::Zenity, _) | (Self::Kdialog, 0) => question.answer_of_button(said),
            (Self::Kdialog, _) => None,
        }
    }

    /// The command that asks for the answer as a word, and prints what was typed.
    pub(super) fn entry(&self, question: &Question) -> Option<Command> {
        let words: Vec<_> = question.choices().map(|choice| choice.word).collect();
        let text = format!(
            "{}\n\nTo answer by keyboard, type one of these words: {}",
            question.text,
            words.join(", ")
        );
        let mut command = self.command();
        match self {
            // It reads escapes, and takes an underscore for the mark of a mnemonic.
            Self::Zenity => {
                command.args(["--entry", "--text", &text.replace('\\', "\\\\").replace('_', "__")])
            }
            Self::Kdialog => command.args(["--inputbox", &as_html(&text)]),
        };
        Some(command)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.name());
        command.args(["--title", TITLE]).stdin(Stdio::null());
        if *self == Self::Zenity {
            // It takes its arguments in the locale's encoding, and fails on what that lacks.
            command.env_remove("LC_ALL").env("LC_CTYPE", "C.UTF-8");
        }
        // A dialog that outlived a killed host would ask for nobody.
        crate::process::end_with_this_thread(&mut command, rustix::process::Signal::KILL);
        command
    }
}

fn as_html(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('\\', "&#92;");
    format!("<p>{}</p>", text.replace('\n', "<br>"))
}
