//! The tray item's menu.

use std::process::{Command, Stdio};

use host::{Answer, Controls, Grant, Grants, View, activity};
use ksni::menu::{CheckmarkItem, StandardItem, SubMenu};
use protocol::Error;

use super::{Item, state};
use crate::{log, note};

type Entry = ksni::MenuItem<Item>;

/// Places for agents are added so many at a time.
const AGENT_SLOTS: usize = 16;
const AGENTS_ENTRIES: usize = 5;

pub fn build(view: &View) -> Vec<Entry> {
    let paused = view.paused;
    let stop_key = view.stop_key.as_ref().map(|key| text(&format!("Stop key: {key}")));
    let quit = |controls: &Controls| {
        controls.quit();
        Ok(())
    };
    let mut entries = vec![
        text(&state(view)),
        Entry::Separator,
        choice("Pause All Input", paused, move |controls| controls.set_paused(!paused)),
    ];
    entries.extend(stop_key);
    entries.extend([
        Entry::Separator,
        submenu("Agents", agents(view)),
        submenu("Log", recent(view)),
        Entry::Separator,
        command("Quit", quit),
    ]);
    entries
}

fn agents(view: &View) -> Vec<Entry> {
    let grants = view.grants.iter().filter(|_| !view.allow_all).flat_map(Grants::listed);
    let mut agents: Vec<_> = grants.map(agent).collect();
    let remark = match &view.grants {
        _ if view.allow_all => text("This host serves every agent"),
        Err(error) => text(&error.message),
        Ok(_) if agents.is_empty() => text("No agent has asked yet"),
        Ok(_) => blank(),
    };
    let spare = || {
        let submenu = std::iter::repeat_with(blank).take(AGENTS_ENTRIES).collect();
        SubMenu { visible: false, submenu, ..Default::default() }.into()
    };
    agents.resize_with(agents.len().max(1).next_multiple_of(AGENT_SLOTS), spare);
    std::iter::once(remark).chain(agents).collect()
}

fn agent(Grant { agent, answer }: &Grant) -> Entry {
    let decide = |answer| {
        let agent = agent.clone();
        move |controls: &Controls| controls.decide(&agent, answer)
    };
    let option = |label, option| choice(label, *answer == option, decide(Some(option)));
    let standing = match answer {
        Answer::Allow => "allowed",
        Answer::Observe => "observes only",
        Answer::Deny => "denied",
        Answer::Waiting | Answer::Forgotten => "waiting",
    };
    let entries: [_; AGENTS_ENTRIES] = [
        text(&agent.path),
        option("Allow", Answer::Allow),
        option("Observe Only", Answer::Observe),
        option("Deny", Answer::Deny),
        command("Forget", decide(None)),
    ];
    submenu(&format!("{} ({standing})", agent.name), entries.into())
}

fn recent(view: &View) -> Vec<Entry> {
    let open = |controls: &Controls| {
        let mut viewer = Command::new("xdg-open");
        viewer.arg(controls.log_file()).stdin(Stdio::null()).stdout(Stdio::null());
        std::thread::spawn(move || {
            viewer.status().inspect_err(|cause| note(format!("xdg-open: {cause}")))
        });
        Ok(())
    };
    let lines = view.recent.iter().map(|entry| command(&log::line(entry, "%T"), open));
    let lines = lines.chain(std::iter::repeat_with(blank)).take(activity::RECENT);
    std::iter::once(command("Open Log", open)).chain(lines).collect()
}

/// Keeps a place. A menu whose entries change in number is rebuilt, and would meanwhile lose a
/// click on its icon or on Pause.
fn blank() -> Entry {
    StandardItem { visible: false, ..Default::default() }.into()
}

/// A single underscore would mark the next letter as the item's key.
fn literal(label: &str) -> String {
    label.replace('_', "__")
}

fn text(label: &str) -> Entry {
    StandardItem { label: literal(label), enabled: false, ..Default::default() }.into()
}

fn submenu(label: &str, submenu: Vec<Entry>) -> Entry {
    SubMenu { label: literal(label), submenu, ..Default::default() }.into()
}

trait Work: Fn(&Controls) -> Result<(), Error> + Send + 'static {}
impl<F: Fn(&Controls) -> Result<(), Error> + Send + 'static> Work for F {}

fn command(label: &str, work: impl Work) -> Entry {
    StandardItem { label: literal(label), activate: activation(work), ..Default::default() }.into()
}

fn choice(label: &str, checked: bool, work: impl Work) -> Entry {
    let (label, activate) = (literal(label), activation(work));
    CheckmarkItem { label, checked, activate, ..Default::default() }.into()
}

fn activation(work: impl Work) -> Box<dyn Fn(&mut Item) + Send> {
    Box::new(move |item| {
        work(&item.controls).unwrap_or_else(note);
        item.view = item.controls.view();
    })
}
