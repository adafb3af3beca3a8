//! What the person is asked, in words that fit a screen whatever an agent or app is called.

use std::time::Instant;

use crate::agent::Agent;
use crate::app::AppIdentity;
use crate::grant::Answer;
use crate::text::printable;

pub const TITLE: &str = "Desktop Tools";
pub const ALLOW: &str = "Allow";
pub const OBSERVE: &str = "Observe Only";
pub const ASK: &str = "Ask for Each App";
pub const DENY: &str = "Don't Allow";
/// The button that answers nothing, which is the one that a stray key may press.
pub const NOT_NOW: &str = "Not Now";
pub const TERMINAL_WARNING: &str = "An agent that may type in a terminal can get around its rules.";

const REFUSE: AnswerOption = AnswerOption { answer: Answer::Deny, button: DENY, word: "deny" };
const AGREE: AnswerOption = AnswerOption { answer: Answer::Allow, button: ALLOW, word: "allow" };
const FOR_AN_AGENT: &[AnswerOption] = &[
    REFUSE,
    AnswerOption { answer: Answer::Observe, button: OBSERVE, word: "observe" },
    AnswerOption { answer: Answer::Ask, button: ASK, word: "ask" },
    AGREE,
];
/// Each answer is the rule that holds after this call.
const FOR_APPS: &[AnswerOption] = &[
    AnswerOption { answer: Answer::Deny, button: "Never", word: "never" },
    AnswerOption { answer: Answer::Ask, button: "Allow Once", word: "once" },
    AnswerOption { answer: Answer::Allow, button: "Always Allow", word: "always" },
];

/// How many lines a question has for its apps, and for its commands.
const MOST_LISTED: usize = 8;
const LONGEST_NAME: usize = 40;
const COLUMNS: usize = 80;
const LONGEST_PARAGRAPH: usize = 4 * COLUMNS;

pub struct Question {
    pub text: String,
    /// The one that gives least comes first, and [`Answer::Allow`] last.
    options: &'static [AnswerOption],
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
             and type in them.\nWith {OBSERVE} it can see them, and not act.\nWith {ASK} \
             you decide as it comes to each app.",
            shortened(name, LONGEST_NAME)
        );
        Self { text: wrapped(&text), options: FOR_AN_AGENT, deadline: None }
    }

    /// A question about the apps of one call, and the `commands` that it would run. `acts` is false
    /// if a yes lets the agent only look.
    pub fn apps(
        agent: &Agent,
        apps: &[AppIdentity],
        commands: &[&str],
        acts: bool,
        deadline: Instant,
    ) -> Self {
        let (name, verb) = (shortened(&agent.name, LONGEST_NAME), if acts { "use" } else { "see" });
        let subject = match apps {
            [only] => shortened(&only.in_words(), LONGEST_NAME),
            _ => format!("these {} apps", apps.len()),
        };
        let named = apps.iter().filter(|app| apps.len() > 1 || app.path != app.name);
        let commands = commands.iter().map(|words| printable(words));
        let mut parts = vec![
            format!("Allow {name} to {verb} {subject}?"),
            listed(named.map(AppIdentity::in_words_with_path).collect()),
            listed(commands.collect()),
        ];
        if apps.contains(&AppIdentity::commands()) {
            parts.push("A command can reach any app, also a password manager.".to_owned());
        }
        if acts && apps.iter().any(AppIdentity::is_terminal) {
            parts.push(TERMINAL_WARNING.to_owned());
        }
        parts.retain(|part| !part.is_empty());
        Self { text: wrapped(&parts.join("\n\n")), options: FOR_APPS, deadline: Some(deadline) }
    }

    /// A question about one action, which ends at `deadline`. `action` goes on from "Allow NAME
    /// to".
    pub fn once(agent: &Agent, action: &str, deadline: Instant) -> Self {
        let text = format!("Allow {} to {action}", shortened(&agent.name, LONGEST_NAME));
        Self { text: wrapped(&text), options: &[REFUSE, AGREE], deadline: Some(deadline) }
    }

    /// The answers on offer. The one that gives least comes first.
    pub(super) fn choices(&self) -> impl Iterator<Item = AnswerOption> {
        self.options.iter().copied()
    }

    pub(super) fn answer_of_button(&self, label: &str) -> Option<Answer> {
        self.choices().find(|choice| choice.button == label).map(|choice| choice.answer)
    }

    pub(super) fn answer_of_word(&self, typed: &str) -> Option<Answer> {
        self.choices().find(|choice| choice.word.eq_ignore_ascii_case(typed)).map(|it| it.answer)
    }
}

/// One line for each, or beyond [`MOST_LISTED`] several on each line.
fn listed(items: Vec<String>) -> String {
    let lines = items.chunks(items.len().div_ceil(MOST_LISTED).max(1));
    Vec::from_iter(lines.map(|line| line.join(", "))).join("\n")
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
