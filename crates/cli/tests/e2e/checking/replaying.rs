//! Jobs in real apps, recorded over MCP with ids, and replayed on fresh desktops. Files are the judges.

use std::fs;

use serde_json::{Value, json};
use testkit::{Agent, until};

use super::Check;
use crate::shell::feed;

const REPLAYS: usize = 20;

/// Clicks or types in the control with that role and label, by its id.
fn by_id(agent: &Agent, on: &str, (role, label): (&str, &str), tool: &str, mut others: Value) {
    let seen = agent.call("inspect", json!({"on": on})).succeeded();
    let fits = |it: &&Value| it["role"] == role && (label.is_empty() || it["label"] == label);
    others["element"] =
        seen.elements().iter().find(fits).unwrap_or_else(|| panic!("no {label} in {seen}"))["id"]
            .clone();
    agent.act(tool, &seen, others).completed();
}

/// Gives the next launch the settings of a new user. The calculator would fetch exchange rates.
fn reset(check: &Check) {
    let _ = fs::remove_dir_all(check.path("fresh"));
    let settings = check.path("fresh/glib-2.0/settings");
    fs::create_dir_all(&settings).unwrap();
    fs::write(settings.join("keyfile"), "[org/gnome/calculator]\nrefresh-interval=0\n").unwrap();
}

fn with_app(program: &str) -> (Check, Agent) {
    let check = Check::start();
    let (agent, fresh) = (check.desk.agent(), check.path("fresh"));
    reset(&check);
    let env =
        json!({"XDG_CONFIG_HOME": fresh, "XDG_DATA_HOME": fresh, "GSETTINGS_BACKEND": "keyfile"});
    agent.call("launch", json!({"application": {"name": program}, "env": env})).completed();
    (check, agent)
}

/// `judge` fails unless the job is done, and takes away what it made.
fn record_and_replay(program: &str, job: impl Fn(&Agent, &Check), judge: impl Fn(&Check)) {
    let (check, agent) = with_app(program);
    job(&agent, &check);
    judge(&check);
    let steps = check.export();
    eprintln!("{steps}");
    assert!(
        !steps.contains("elem_") && !steps.contains("//") && steps.contains("\"wait\""),
        "{steps}"
    );
    for _ in 0..REPLAYS {
        reset(&check);
        check.replay(&[]).exited(0);
        judge(&check);
    }
}

fn takes_the_note(check: &Check) {
    until("the note is saved", || check.text("note.txt").trim_end() == "Buy milk");
    fs::remove_file(check.path("note.txt")).unwrap();
}

#[test]
fn mousepad_saves_a_note() {
    let job = |agent: &Agent, check: &Check| {
        by_id(agent, "Mousepad", ("textArea", ""), "type", json!({"text": "Buy milk"}));
        agent.call("menu", json!({"on": "Mousepad", "path": ["File", "Save As"]})).completed();
        agent
            .call(
                "dialog_answer",
                json!({"on": "Save As", "path": check.path("note.txt"), "button": "Save"}),
            )
            .completed();
    };
    record_and_replay("mousepad", job, takes_the_note);
}

#[test]
fn featherpad_saves_a_note() {
    let job = |agent: &Agent, check: &Check| {
        by_id(agent, "FeatherPad", ("textArea", ""), "type", json!({"text": "Buy milk"}));
        by_id(agent, "FeatherPad", ("button", "Save"), "click", json!({}));
        agent.call("wait", json!({"on": "FeatherPad", "until": "dialog_appears"})).succeeded();
        agent
            .call(
                "dialog_answer",
                json!({"on": "FeatherPad", "path": check.path("note.txt"), "button": "Save"}),
            )
            .completed();
    };
    record_and_replay("featherpad", job, takes_the_note);
}

/// The calculator writes no file, so the exported check of its display is the judge.
#[test]
fn the_calculator_multiplies() {
    let job = |agent: &Agent, _: &Check| {
        for label in ["1", "2", "×", "3", "4", "="] {
            by_id(agent, "Calculator", ("button", label), "click", json!({}));
        }
        agent.call("inspect", json!({"on": "Calculator"})).succeeded();
    };
    let judge = |check: &Check| {
        let steps = check.text("steps.json");
        assert!(steps.is_empty() || steps.contains("\"text\":\"408\""), "{steps}");
    };
    record_and_replay("gnome-calculator", job, judge);
}

#[test]
fn a_tooltip_of_gtk_4_is_no_open_menu() {
    let (check, agent) = with_app("gnome-calculator");
    let desktop = check.run(&["headless", "list"]).json();
    let shown = || {
        let mut search = check.desk.command("xdotool");
        search.env("DISPLAY", format!(":{}", desktop["display"]));
        search.env("XAUTHORITY", format!("{}/Xauthority", desktop["folder"].as_str().unwrap()));
        feed(search.args(["search", "--onlyvisible", "--name", ".*"]), b"").output.lines().count()
    };
    let before = shown();
    by_id(&agent, "Calculator", ("button", "("), "hover", json!({}));
    until("the tooltip shows", || shown() > before);
    by_id(&agent, "Calculator", ("button", "7"), "click", json!({}));
    check
        .run(&[
            "do",
            "wait",
            "--on",
            "Calculator",
            "--until",
            "element_appears",
            "--element",
            "textArea = \"7\"",
        ])
        .exited(0);
}
