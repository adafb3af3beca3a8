//! On macOS our own program draws a question, with its hidden command `alert`.
//!
//! In the host's process a modal alert would hold up the main queue, which calls need.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{ALLOW, DENY, OBSERVE, Question};
use crate::backend::system::own_program;
use crate::grants::Answer;

pub struct Alert {
    program: PathBuf,
}

impl Alert {
    /// An app that embeds the host is not our program, and names a `helper` that is.
    pub fn installed(helper: Option<&Path>) -> Option<Self> {
        Some(Self { program: helper.map_or_else(own_program, Path::to_owned) })
    }

    #[cfg(target_os = "macos")]
    pub fn name(&self) -> &'static str {
        "built in"
    }

    /// The first button is the only one that a key presses.
    pub(super) fn command(&self, Question { text, may_observe, .. }: &Question) -> Command {
        let (headline, detail) = text.split_once("\n\n").unwrap_or((text, ""));
        let mut command = Command::new(&self.program);
        command.arg0("desktop-tools").args(["alert", "--", headline, detail, DENY]);
        command.args(may_observe.then_some(OBSERVE)).arg(ALLOW);
        // It ends when its input does, and so never outlives a killed host.
        command.stdin(Stdio::piped());
        command
    }

    pub(super) fn answer(&self, output: &Output) -> Option<Answer> {
        match (output.status.code()?, String::from_utf8_lossy(&output.stdout).trim()) {
            (0, ALLOW) => Some(Answer::Allow),
            (0, OBSERVE) => Some(Answer::Observe),
            (0, DENY) => Some(Answer::Deny),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Instant;

    use super::*;
    use crate::agent::Agent;

    fn alert() -> Alert {
        Alert::installed(Some(Path::new("/app/desktop-tools"))).unwrap()
    }

    fn words(question: impl Fn(&Agent) -> Question) -> Vec<String> {
        let agent = Agent { key: "key".into(), name: "pi".into(), path: "/opt/pi".into() };
        let command = alert().command(&question(&agent));
        assert_eq!(command.get_program(), "/app/desktop-tools");
        command.get_args().map(|word| word.display().to_string()).collect()
    }

    #[test]
    fn consent_shows_the_path_and_three_answers_with_the_refusal_first() {
        let words = words(Question::consent);
        assert_eq!(words[..3], ["alert", "--", "Allow pi to control this computer?"]);
        assert!(words[3].starts_with("/opt/pi\n"));
        assert_eq!(words[4..], [DENY, OBSERVE, ALLOW]);
    }

    #[test]
    fn a_confirmation_has_two_answers() {
        let words = words(|agent| Question::once(agent, "fill a password?", Instant::now()));
        assert_eq!(words[2..], ["Allow pi to fill a password?", "", DENY, ALLOW]);
    }

    #[test]
    fn only_a_button_of_an_alert_that_ended_well_is_an_answer() {
        let answer = |status, said: &str| {
            let status = ExitStatus::from_raw(status);
            alert().answer(&Output { status, stdout: said.into(), stderr: Vec::new() })
        };
        assert_eq!(answer(0, "Allow\n"), Some(Answer::Allow));
        assert_eq!(answer(0, "Observe Only\n"), Some(Answer::Observe));
        assert_eq!(answer(0, "Don't Allow\n"), Some(Answer::Deny));
        assert_eq!([answer(0, ""), answer(1 << 8, "Allow\n"), answer(9, "Allow\n")], [None; 3]);
    }
}
