//! What the person is asked, in words that fit a screen whatever an agent or app is called.

use std::time::Instant;

use crate::agent::Agent;
use crate::grants::Answer;

pub const TITLE: &str = "Desktop Tools";
pub const ALLOW: &str = "Allow";
pub const OBSERVE: &str = "Observe Only";
pub const DENY: &str = "Don't Allow";
/// The button that answers nothing, which is the one that a stray key may press.
pub const NOT_NOW: &str = "Not Now";

const LONGEST_NAME: usize = 40;
const COLUMNS: usize = 80;
const LONGEST_PARAGRAPH: usize = 4 * COLUMNS;

pub struct Question {
    pub text: String,
    may_observe: bool,
    pub(super) deadline: Option<Instant>,
}

/// One way to answer.
#[derive(Clone, Copy)]
pub(super) struct AnswerOption {
    pub answer: Answer,
    pub button: &'static str,
    /// What to type in place of pressing the button.
    pub word: &'static str,
}

impl Question {
    pub fn consent(Agent { name, path, .. }: &Agent) -> Self {
        let text = format!(
            "Allow {} to control this computer?\n\n{path}\n\nIt could see your windows, and click \
             and type in them.\nWith {OBSERVE} it can see them, and not act.",
            shortened(name, LONGEST_NAME)
        );
        Self { text: wrapped(&text), may_observe: true, deadline: None }
    }

    /// A question about one action, which ends at `deadline`. `action` goes on from "Allow NAME
    /// to".
    pub fn once(agent: &Agent, action: &str, deadline: Instant) -> Self {
        let text = format!("Allow {} to {action}", shortened(&agent.name, LONGEST_NAME));
        Self { text: wrapped(&text), may_observe: false, deadline: Some(deadline) }
    }

    /// The answers on offer. The one that gives least comes first.
    pub(super) fn choices(&self) -> impl Iterator<Item = AnswerOption> {
        let all = [
            AnswerOption { answer: Answer::Deny, button: DENY, word: "deny" },
            AnswerOption { answer: Answer::Observe, button: OBSERVE, word: "observe" },
            AnswerOption { answer: Answer::Allow, button: ALLOW, word: "allow" },
        ];
        all.into_iter().filter(|choice| self.may_observe || choice.answer != Answer::Observe)
    }

    pub(super) fn answer_of_button(&self, label: &str) -> Option<Answer> {
        self.choices().find(|choice| choice.button == label).map(|choice| choice.answer)
    }

    pub(super) fn answer_of_word(&self, typed: &str) -> Option<Answer> {
        self.choices().find(|choice| choice.word.eq_ignore_ascii_case(typed)).map(|it| it.answer)
    }
}

/// Shortens a text by leaving out its middle, since both ends of a path or a site's name matter.
fn shortened(text: &str, limit: usize) -> String {
    let count = text.chars().count();
    if count <= limit {
        return text.to_owned();
    }
    let (start, end) = (text.chars().take(limit / 2), text.chars().skip(count + 1 - limit / 2));
    start.chain(['…']).chain(end).collect()
}

/// Breaks a text into lines that fit a screen. Dialogs break a line only at a space, and some not
/// at all.
fn wrapped(text: &str) -> String {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let paragraph = shortened(paragraph, LONGEST_PARAGRAPH);
        let mut rest = paragraph.as_str();
        while let Some((limit, _)) = rest.char_indices().nth(COLUMNS) {
            let (line, more) = rest.split_at(rest[..limit].rfind(' ').map_or(limit, |at| at + 1));
            lines.push(line.to_owned());
            rest = more;
        }
        lines.push(rest.to_owned());
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_long_name_leaves_the_question_short_and_whole() {
        let path = format!("/home/{}/last", vec!["Ŵ".repeat(250); 14].join("/")) + &"W".repeat(99);
        let text = Question::consent(&Agent::at(Path::new(&path))).text;
        assert!(text.lines().count() < 12, "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= COLUMNS), "{text}");
        assert!(text.contains("W to control this computer?\n\n/home/Ŵ"), "{text}");
    }
}
