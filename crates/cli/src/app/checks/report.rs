//! What each check found, and the table of all of them.

use protocol::{Code, Outcome, Reply};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Works,
    /// The app shows the effect, and the host could not tell.
    Unconfirmed,
    NeedsForeground,
    Fails,
    /// The app's state contradicts the outcome.
    Wrong,
    NotTried,
}

impl Verdict {
    /// The verdict on an action, where `has_effect` is what the app itself shows.
    pub fn of(reply: &Reply, has_effect: bool) -> Self {
        let needs_foreground = reply.error().is_some_and(|it| it.code == Code::ForegroundRequired);
        match (reply.outcome, has_effect) {
            (Some(Outcome::Completed), true) => Self::Works,
            (Some(Outcome::Unknown), true) => Self::Unconfirmed,
            (Some(Outcome::Completed), false) | (Some(Outcome::Refused), true) => Self::Wrong,
            (Some(Outcome::Refused), false) if needs_foreground => Self::NeedsForeground,
            _ => Self::Fails,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Works => "works",
            Self::Unconfirmed => "works, unconfirmed",
            Self::NeedsForeground => "needs the foreground",
            Self::Fails => "FAILS",
            Self::Wrong => "WRONG OUTCOME",
            Self::NotTried => "NOT TRIED",
        }
    }
}

#[derive(Debug)]
pub struct Row {
    pub app: &'static str,
    pub check: &'static str,
    pub verdict: Verdict,
    /// The person's focus or pointer was elsewhere afterwards.
    pub disturbed: bool,
    pub detail: String,
}

impl Row {
    pub fn is_fault(&self) -> bool {
        self.disturbed
            || matches!(self.verdict, Verdict::Fails | Verdict::Wrong | Verdict::NotTried)
    }

    /// The row as a line of a Markdown table.
    pub fn line(&self) -> String {
        let moved = if self.disturbed { ", MOVED THE FOCUS OR POINTER" } else { "" };
        let detail = host::printable(&self.detail).replace('|', "\\|");
        format!("| {} | {} | {}{moved} | {detail} |", self.app, self.check, self.verdict.words())
    }
}

/// The whole report. `system` is what `doctor --report` printed.
pub fn render(rows: &[Row], system: &str) -> String {
    let faults = rows.iter().filter(|it| it.is_fault()).count();
    let table: String = rows.iter().map(|it| it.line() + "\n").collect();
    format!(
        "# Desktop Tools on real apps\n\n{faults} of {} checks found a fault.\n\n\
         | App | Check | Result | The host said |\n|---|---|---|---|\n{table}\n```\n{}\n```\n",
        rows.len(),
        system.trim_end(),
    )
}
