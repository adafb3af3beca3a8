//! On macOS our own program draws a question, with its hidden command `alert`.
//!
//! In the host's process a modal alert would hold up the main queue, which calls need.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::question::{NOT_NOW, Question};
use crate::grant::Answer;
use crate::system::own_program;

pub struct Alert {
    program: PathBuf,
}

impl Alert {
    /// The alert, which is always there. An app that embeds the host is not our program, and names
    /// a `helper` that is.
    pub fn installed(helper: Option<&Path>) -> Option<Self> {
        Some(Self { program: helper.map_or_else(own_program, Path::to_owned) })
    }

    #[cfg(target_os = "macos")]
    pub fn name(&self) -> &'static str {
        "built in"
    }

    /// The command that shows the question with a button for each answer. The first button is the
    /// only one that a key presses.
    pub(super) fn buttons(&self, question: &Question) -> Command {
        let text = &question.text;
        let (headline, detail) = text.split_once("\n\n").unwrap_or((text, ""));
        let mut command = Command::new(&self.program);
        command.arg0("desktop-tools").args(["alert", "--", headline, detail, NOT_NOW]);
        command.args(question.choices().map(|choice| choice.button));
        // It ends when its input does, and so never outlives a killed host.
        command.stdin(Stdio::piped());
        command
    }

    /// The answer that [`Self::buttons`] gave.
    pub(super) fn answer(
        &self,
        question: &Question,
        code: Option<i32>,
        said: &str,
    ) -> Option<Answer> {
        question.answer_of_button(said).filter(|_| code == Some(0))
    }

    /// None, because no key gives an answer here, so none needs to be typed out.
    #[cfg(target_os = "macos")]
    pub(super) fn entry(&self, _question: &Question) -> Option<Command> {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::agent::Agent;
    use crate::dialog::question::{ALLOW, ASK, DENY, OBSERVE};

    fn alert() -> Alert {
        Alert::installed(Some(Path::new("/app/desktop-tools"))).unwrap()
    }

    fn words(question: impl Fn(&Agent) -> Question) -> Vec<String> {
        let agent = Agent { key: "key".into(), name: "pi".into(), path: "/opt/pi".into() };
        let command = alert().buttons(&question(&agent));
        assert_eq!(command.get_program(), "/app/desktop-tools");
        command.get_args().map(|word| word.display().to_string()).collect()
    }

    #[test]
    fn consent_shows_the_path_and_four_answers_after_the_button_that_a_key_presses() {
        let words = words(Question::consent);
        assert_eq!(words[..3], ["alert", "--", "Allow pi to control this computer?"]);
        assert!(words[3].starts_with("/opt/pi\n"));
        assert_eq!(words[4..], [NOT_NOW, DENY, OBSERVE, ASK, ALLOW]);
    }

    #[test]
    fn a_confirmation_has_two_answers() {
        let words = words(|agent| Question::once(agent, "fill a password?", Instant::now()));
        assert_eq!(words[2..], ["Allow pi to fill a password?", "", NOT_NOW, DENY, ALLOW]);
    }

    #[test]
    fn only_a_button_of_an_alert_that_ended_well_is_an_answer() {
        let question = Question::consent(&Agent::at(Path::new("/opt/pi")));
        let answer = |code, said| alert().answer(&question, code, said);
        assert_eq!(answer(Some(0), ALLOW), Some(Answer::Allow));
        assert_eq!(answer(Some(0), OBSERVE), Some(Answer::Observe));
        assert_eq!(answer(Some(0), DENY), Some(Answer::Deny));
        assert_eq!(
            [answer(Some(0), NOT_NOW), answer(Some(1), ALLOW), answer(None, ALLOW)],
            [None; 3]
        );
    }
}
