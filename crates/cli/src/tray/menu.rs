//! The item's menu as plain data, which each system draws.

use std::process::{Command, Stdio};

use host::{
    Agent, Answer, AppIdentity, Controls, Grant, Grants, HostView, TERMINAL_WARNING, activity,
};
use protocol::Error;

use super::{OPENER, state};
use crate::{log, note};

/// Places for agents are added so many at a time.
const AGENT_SLOTS: usize = 16;
/// Places for pairs of an agent and an app are added so many at a time.
const APP_SLOTS: usize = 32;
/// The submenu of each has a path, the answers and Forget.
const AGENTS_ENTRIES: usize = 6;

/// One entry of the menu. `D` is what choosing it does.
#[derive(Debug, PartialEq)]
pub enum MenuEntry<D> {
    Text(String),
    Command(String, D),
    Choice {
        label: String,
        checked: bool,
        action: D,
    },
    Submenu(String, Vec<Self>),
    Separator,
    /// A hidden entry that keeps a place free, with so many hidden entries below it. A tray
    /// rebuilds a menu whose entries change in number, and would meanwhile lose a click on its icon
    /// or on Pause.
    Blank(usize),
}

/// What choosing an entry does, on any system.
#[derive(Clone, Debug, PartialEq)]
pub enum MenuAction {
    SetPaused(bool),
    SetOverlay(bool),
    /// Sets the answer for an agent. Without an answer, the agent is forgotten.
    Decide(Agent, Option<Answer>),
    /// Sets the rule for an agent and an app. Without an answer, the rule is removed.
    DecideFor(Agent, AppIdentity, Option<Answer>),
    OpenLog,
    Quit,
}

impl MenuAction {
    pub fn perform(&self, controls: &Controls) -> Result<(), Error> {
        match self {
            Self::SetPaused(paused) => controls.set_paused(*paused)?,
            Self::SetOverlay(is_on) => controls.set_overlay(*is_on)?,
            Self::Decide(agent, answer) => controls.decide(agent, *answer)?,
            Self::DecideFor(agent, app, answer) => controls.decide_for(agent, app, *answer)?,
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

/// Builds the menu. A system's own entries go in two places: `needs` below the state, and `options`
/// above Quit.
pub fn build<D: From<MenuAction>>(
    view: &HostView,
    needs: Vec<MenuEntry<D>>,
    options: Vec<MenuEntry<D>>,
) -> Vec<MenuEntry<D>> {
    let mut entries = vec![MenuEntry::Text(state(view))];
    entries.extend(needs);
    entries.extend([
        MenuEntry::Separator,
        choice("Pause All Input", view.paused, MenuAction::SetPaused(!view.paused)),
    ]);
    entries.extend(view.stop_key.as_ref().map(|key| MenuEntry::Text(format!("Stop key: {key}"))));
    entries.extend([
        MenuEntry::Separator,
        MenuEntry::Submenu("Agents".into(), agents(view)),
        MenuEntry::Submenu("Rules by App".into(), apps(view)),
        MenuEntry::Submenu("Log".into(), recent(view)),
        MenuEntry::Separator,
        choice("Show on Screen", view.overlay, MenuAction::SetOverlay(!view.overlay)),
    ]);
    entries.extend(options);
    entries.push(command("Quit", MenuAction::Quit));
    entries
}

fn agents<D: From<MenuAction>>(view: &HostView) -> Vec<MenuEntry<D>> {
    let grants = view.grants.iter().filter(|_| !view.allow_all).flat_map(Grants::listed);
    let mut agents: Vec<_> = grants.map(agent).collect();
    let remark = match &view.grants {
        _ if view.allow_all => MenuEntry::Text("This host serves every agent".into()),
        Err(error) => MenuEntry::Text(error.message.clone()),
        Ok(_) if agents.is_empty() => MenuEntry::Text("No agent has asked yet".into()),
        Ok(_) => MenuEntry::Blank(0),
    };
    let places = agents.len().max(1).next_multiple_of(AGENT_SLOTS);
    agents.resize_with(places, || MenuEntry::Blank(AGENTS_ENTRIES));
    std::iter::once(remark).chain(agents).collect()
}

fn agent<D: From<MenuAction>>(Grant { agent, answer, .. }: &Grant) -> MenuEntry<D> {
    let decide = |answer| MenuAction::Decide(agent.clone(), answer);
    let entries = answers(&agent.path, Some(*answer), "Ask for Each App", decide);
    MenuEntry::Submenu(format!("{} ({})", agent.name, status(*answer)), entries)
}

/// For each agent that has an answer, the apps that have a rule or a window.
fn apps<D: From<MenuAction>>(view: &HostView) -> Vec<MenuEntry<D>> {
    let grants = view.grants.iter().filter(|_| !view.allow_all).flat_map(Grants::listed);
    let mut pairs = Vec::new();
    for grant in grants.filter(|grant| grant.answer != Answer::Waiting) {
        let without_rule = view.open_apps.iter().filter(|app| grant.rule_for(app).is_none());
        let mut apps = Vec::from_iter(grant.apps.iter().map(|rule| &rule.app).chain(without_rule));
        // An entry keeps its place when it gets a rule.
        apps.sort_by_key(|app| app.name.to_lowercase());
        pairs.extend(apps.into_iter().map(|it| app(grant, it)));
    }
    let remark = if pairs.is_empty() {
        "No agent has an answer, or no app is open"
    } else {
        TERMINAL_WARNING
    };
    let places = pairs.len().max(1).next_multiple_of(APP_SLOTS);
    pairs.resize_with(places, || MenuEntry::Blank(AGENTS_ENTRIES));
    std::iter::once(MenuEntry::Text(remark.trim_end_matches('.').into())).chain(pairs).collect()
}

fn app<D: From<MenuAction>>(grant: &Grant, app: &AppIdentity) -> MenuEntry<D> {
    let decide = |answer| MenuAction::DecideFor(grant.agent.clone(), app.clone(), answer);
    let label = format!("{} in {} ({})", grant.agent.name, app.name, status(grant.answer_for(app)));
    MenuEntry::Submenu(label, answers(&app.path, grant.rule_for(app), "Ask", decide))
}

fn answers<D: From<MenuAction>>(
    path: &str,
    chosen: Option<Answer>,
    ask: &str,
    decide: impl Fn(Option<Answer>) -> MenuAction,
) -> Vec<MenuEntry<D>> {
    let option = |label, option| choice(label, chosen == Some(option), decide(Some(option)));
    let entries: [_; AGENTS_ENTRIES] = [
        MenuEntry::Text(path.to_owned()),
        option("Allow", Answer::Allow),
        option("Observe Only", Answer::Observe),
        option(ask, Answer::Ask),
        option("Deny", Answer::Deny),
        command("Forget", decide(None)),
    ];
    entries.into()
}

fn status(answer: Answer) -> &'static str {
    match answer {
        Answer::Allow => "allowed",
        Answer::Observe => "observes only",
        Answer::Ask => "asks",
        Answer::Deny => "denied",
        Answer::Waiting | Answer::Forgotten => "waiting",
    }
}

fn recent<D: From<MenuAction>>(view: &HostView) -> Vec<MenuEntry<D>> {
    let label =
        |entry: &activity::Entry| format!("{}  {}", log::local_time(entry, "%T"), entry.summary());
    let lines = view.recent.iter().map(|entry| command(&label(entry), MenuAction::OpenLog));
    let lines = lines.chain(std::iter::repeat_with(|| MenuEntry::Blank(0))).take(activity::RECENT);
    std::iter::once(command("Open Log", MenuAction::OpenLog)).chain(lines).collect()
}

fn command<D: From<MenuAction>>(label: &str, action: MenuAction) -> MenuEntry<D> {
    MenuEntry::Command(label.to_owned(), action.into())
}

fn choice<D: From<MenuAction>>(label: &str, checked: bool, action: MenuAction) -> MenuEntry<D> {
    MenuEntry::Choice { label: label.to_owned(), checked, action: action.into() }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn quiet() -> HostView {
        HostView {
            paused: false,
            active: Vec::new(),
            allow_all: false,
            grants: Ok(Grants::default()),
            open_apps: Vec::new(),
            recent: Vec::new(),
            stop_key: None,
            overlay: true,
        }
    }

    fn pi() -> Agent {
        Agent { key: "/opt/pi".into(), name: "pi".into(), path: "/opt/pi".into() }
    }

    fn with_pi(answer: Answer) -> HostView {
        let mut grants = Grants::default();
        grants.set(&pi(), answer);
        HostView { grants: Ok(grants), ..quiet() }
    }

    fn places(entries: &[MenuEntry<MenuAction>]) -> usize {
        let below = |entry: &MenuEntry<MenuAction>| match entry {
            MenuEntry::Submenu(_, entries) => places(entries),
            MenuEntry::Blank(below) => *below,
            _ => 0,
        };
        entries.len() + entries.iter().map(below).sum::<usize>()
    }

    #[test]
    fn a_paused_menu_says_so_and_offers_to_resume() {
        let entries = build::<MenuAction>(&HostView { paused: true, ..quiet() }, vec![], vec![]);
        assert_eq!(entries[0], MenuEntry::Text("All input is paused".into()));
        assert_eq!(entries[2], choice("Pause All Input", true, MenuAction::SetPaused(false)));
    }

    #[test]
    fn an_agent_has_its_path_and_its_answers_unless_all_are_served() {
        let view = with_pi(Answer::Observe);
        let decide = |answer| MenuAction::Decide(pi(), answer);
        let entries = vec![
            MenuEntry::Text("/opt/pi".into()),
            choice("Allow", false, decide(Some(Answer::Allow))),
            choice("Observe Only", true, decide(Some(Answer::Observe))),
            choice("Ask for Each App", false, decide(Some(Answer::Ask))),
            choice("Deny", false, decide(Some(Answer::Deny))),
            command("Forget", decide(None)),
        ];
        assert_eq!(
            agents::<MenuAction>(&view)[1],
            MenuEntry::Submenu("pi (observes only)".into(), entries)
        );
        let all = agents::<MenuAction>(&HostView { allow_all: true, ..view });
        assert_eq!(
            all[..2],
            [MenuEntry::Text("This host serves every agent".into()), MenuEntry::Blank(6)]
        );
    }

    #[test]
    fn a_new_agent_takes_a_place_that_was_kept() {
        let count = |view| places(&build(&view, vec![], vec![]));
        assert_eq!(count(with_pi(Answer::Waiting)), count(quiet()));
        let open_apps = vec![AppIdentity::desktop()];
        assert_eq!(count(HostView { open_apps, ..with_pi(Answer::Allow) }), count(quiet()));
    }
}
