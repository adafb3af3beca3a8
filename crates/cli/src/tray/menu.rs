//! The item's menu as plain data, which each system draws.

use std::process::{Command, Stdio};

use host::{Agent, Answer, Controls, Grant, Grants, View, activity};
use protocol::Error;

use super::{OPENER, state};
use crate::{log, note};

/// Places for agents are added so many at a time.
const AGENT_SLOTS: usize = 16;
const AGENTS_ENTRIES: usize = 5;

/// `D` is what choosing an entry does.
#[derive(Debug, PartialEq)]
pub enum Entry<D> {
    Text(String),
    Command(String, D),
    Choice {
        label: String,
        checked: bool,
        deed: D,
    },
    Submenu(String, Vec<Self>),
    Separator,
    /// Keeps a place unseen, with so many places below it. A tray rebuilds a menu whose entries
    /// change in number, and would meanwhile lose a click on its icon or on Pause.
    Blank(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    SetPaused(bool),
    /// Without an answer, the agent is forgotten.
    Decide(Agent, Option<Answer>),
    OpenLog,
    Quit,
}

impl Deed {
    pub fn perform(&self, controls: &Controls) -> Result<(), Error> {
        match self {
            Self::SetPaused(paused) => controls.set_paused(*paused)?,
            Self::Decide(agent, answer) => controls.decide(agent, *answer)?,
            Self::OpenLog => open_log(controls),
            Self::Quit => controls.quit(),
        }
        Ok(())
    }
}

fn open_log(controls: &Controls) {
    let mut viewer = Command::new(OPENER);
    viewer.arg(controls.log_file()).stdin(Stdio::null()).stdout(Stdio::null());
    std::thread::spawn(move || {
        viewer.status().inspect_err(|cause| note(format!("{OPENER}: {cause}")))
    });
}

/// A system's own entries go in two places: `needs` below the state, and `options` above Quit.
pub fn build<D: From<Deed>>(
    view: &View,
    needs: Vec<Entry<D>>,
    options: Vec<Entry<D>>,
) -> Vec<Entry<D>> {
    let mut entries = vec![Entry::Text(state(view))];
    entries.extend(needs);
    entries.extend([
        Entry::Separator,
        choice("Pause All Input", view.paused, Deed::SetPaused(!view.paused)),
    ]);
    entries.extend(view.stop_key.as_ref().map(|key| Entry::Text(format!("Stop key: {key}"))));
    entries.extend([
        Entry::Separator,
        Entry::Submenu("Agents".into(), agents(view)),
        Entry::Submenu("Log".into(), recent(view)),
        Entry::Separator,
    ]);
    entries.extend(options);
    entries.push(command("Quit", Deed::Quit));
    entries
}

fn agents<D: From<Deed>>(view: &View) -> Vec<Entry<D>> {
    let grants = view.grants.iter().filter(|_| !view.allow_all).flat_map(Grants::listed);
    let mut agents: Vec<_> = grants.map(agent).collect();
    let remark = match &view.grants {
        _ if view.allow_all => Entry::Text("This host serves every agent".into()),
        Err(error) => Entry::Text(error.message.clone()),
        Ok(_) if agents.is_empty() => Entry::Text("No agent has asked yet".into()),
        Ok(_) => Entry::Blank(0),
    };
    let places = agents.len().max(1).next_multiple_of(AGENT_SLOTS);
    agents.resize_with(places, || Entry::Blank(AGENTS_ENTRIES));
    std::iter::once(remark).chain(agents).collect()
}

fn agent<D: From<Deed>>(Grant { agent, answer }: &Grant) -> Entry<D> {
    let decide = |answer| Deed::Decide(agent.clone(), answer);
    let option = |label, option| choice(label, *answer == option, decide(Some(option)));
    let standing = match answer {
        Answer::Allow => "allowed",
        Answer::Observe => "observes only",
        Answer::Deny => "denied",
        Answer::Waiting | Answer::Forgotten => "waiting",
    };
    let entries: [_; AGENTS_ENTRIES] = [
        Entry::Text(agent.path.clone()),
        option("Allow", Answer::Allow),
        option("Observe Only", Answer::Observe),
        option("Deny", Answer::Deny),
        command("Forget", decide(None)),
    ];
    Entry::Submenu(format!("{} ({standing})", agent.name), entries.into())
}

fn recent<D: From<Deed>>(view: &View) -> Vec<Entry<D>> {
    let lines = view.recent.iter().map(|entry| command(&log::line(entry, "%T"), Deed::OpenLog));
    let lines = lines.chain(std::iter::repeat_with(|| Entry::Blank(0))).take(activity::RECENT);
    std::iter::once(command("Open Log", Deed::OpenLog)).chain(lines).collect()
}

fn command<D: From<Deed>>(label: &str, deed: Deed) -> Entry<D> {
    Entry::Command(label.to_owned(), deed.into())
}

fn choice<D: From<Deed>>(label: &str, checked: bool, deed: Deed) -> Entry<D> {
    Entry::Choice { label: label.to_owned(), checked, deed: deed.into() }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn quiet() -> View {
        View {
            paused: false,
            active: Vec::new(),
            allow_all: false,
            grants: Ok(Grants::default()),
            recent: Vec::new(),
            stop_key: None,
        }
    }

    fn pi() -> Agent {
        Agent { key: "/opt/pi".into(), name: "pi".into(), path: "/opt/pi".into() }
    }

    fn with_pi(answer: Answer) -> View {
        let mut grants = Grants::default();
        grants.set(&pi(), answer);
        View { grants: Ok(grants), ..quiet() }
    }

    fn places(entries: &[Entry<Deed>]) -> usize {
        let below = |entry: &Entry<Deed>| match entry {
            Entry::Submenu(_, entries) => places(entries),
            Entry::Blank(below) => *below,
            _ => 0,
        };
        entries.len() + entries.iter().map(below).sum::<usize>()
    }

    #[test]
    fn a_paused_menu_says_so_and_offers_to_resume() {
        let entries = build::<Deed>(&View { paused: true, ..quiet() }, vec![], vec![]);
        assert_eq!(entries[0], Entry::Text("All input is paused".into()));
        assert_eq!(entries[2], choice("Pause All Input", true, Deed::SetPaused(false)));
    }

    #[test]
    fn an_agent_has_its_path_and_its_answers_unless_all_are_served() {
        let view = with_pi(Answer::Observe);
        let decide = |answer| Deed::Decide(pi(), answer);
        let entries = vec![
            Entry::Text("/opt/pi".into()),
            choice("Allow", false, decide(Some(Answer::Allow))),
            choice("Observe Only", true, decide(Some(Answer::Observe))),
            choice("Deny", false, decide(Some(Answer::Deny))),
            command("Forget", decide(None)),
        ];
        assert_eq!(agents::<Deed>(&view)[1], Entry::Submenu("pi (observes only)".into(), entries));
        let all = agents::<Deed>(&View { allow_all: true, ..view });
        assert_eq!(all[..2], [Entry::Text("This host serves every agent".into()), Entry::Blank(5)]);
    }

    #[test]
    fn a_new_agent_takes_a_place_that_was_kept() {
        let count = |view| places(&build(&view, vec![], vec![]));
        assert_eq!(count(with_pi(Answer::Waiting)), count(quiet()));
    }
}
