//! The runs of steps in `docs/guides/recipes.md`, read from that page. Files and logs are the judges.

use std::fs;

use serde_json::{Value, json};
use testkit::{Agent, Desk, Reply, Toolkit, merged, until};

use super::jobs::Job;
use crate::stage::{Stage, on_each};

const PAGE: &str = include_str!("../../../../../docs/guides/recipes.md");

/// Runs the recipe under that heading, with the test's home folder for Ada's.
#[track_caller]
fn run(desk: &Desk, agent: &Agent, heading: &str) -> Reply {
    let section = PAGE.split("\n## ").find(|it| it.starts_with(heading)).expect(heading);
    let block = section.split("```").nth(1).unwrap().trim_start_matches("json");
    let home = desk.folder().join("home");
    let arguments: Value =
        serde_json::from_str(&block.replace("/home/ada", home.to_str().unwrap())).unwrap();
    agent.call("steps", arguments).completed()
}

#[test]
fn each_recipe_has_a_test() {
    let source = include_str!("recipes.rs");
    for section in PAGE.split("\n## ").filter(|it| it.contains("```json")) {
        let heading = section.lines().next().unwrap();
        assert!(source.contains(&format!("{heading:?}")), "{heading}");
    }
}

#[test]
fn a_note_is_saved_and_a_question_answered() {
    let desk = crate::desk();
    let (_host, agent, person) = (desk.host(), desk.agent(), super::jobs::at_work(desk.person()));
    let holds = |text| {
        fs::read_to_string(desk.folder().join("home/my notes.txt"))
            .is_ok_and(|it| it.trim_end() == text)
    };
    run(&desk, &agent, "Write a note and save it");
    until("it is saved", || holds("Buy milk"));
    run(&desk, &agent, "Answer a question that may not come");
    until("it is saved again", || holds("Buy milk and bread"));
    person.assert_restored();
}

#[test]
fn a_sheet_is_filled_in_and_saved() {
    let (job, _app) = Job::of(Stage::new(Toolkit::LibreOffice));
    let reply = run(&job.desk, &job.agent, "Fill in a sheet and save it as CSV");
    assert!(reply["steps"][1]["data"].to_string().contains("42"), "{reply}");
    job.wait_for_file("fruit.csv", "Apples,3,,,\nPears,39,,,\nSum,42,,,\n,,,,\n,,,,Total");
    job.person.assert_restored();
}

on_each!(a_form_is_sent_and_a_link_followed: Chromium, Firefox);
fn a_form_is_sent_and_a_link_followed(toolkit: Toolkit) {
    let (job, page) = Job::of(Stage::with_form(toolkit));
    run(&job.desk, &job.agent, "Fill in a web form");
    let sent = json!({"customer": "Zoë", "size": "Large", "gift": "on", "day": "2031-02-09"});
    page.wait_for(merged(json!({"event": "submitted"}), sent));
    run(&job.desk, &job.agent, "Follow a link far down a page");
    page.wait_for(json!({"event": "followed", "link": "#299"}));
    job.person.assert_restored();
}

#[test]
fn a_file_is_renamed_and_moved() {
    let job = Job::new(|agent, home| {
        fs::create_dir_all(home.join("work/Done"))
            .and(fs::write(home.join("work/draft.txt"), "kept"))
            .unwrap();
        agent.call(
            "open",
            json!({"item": {"path": home.join("work")}, "application": {"bundle_id": "thunar"}}),
        )
    });
    run(&job.desk, &job.agent, "Rename and move a file in Thunar");
    job.wait_for_file("work/Done/final.txt", "kept");
}

#[test]
fn a_command_is_run() {
    let job = Job::launch("xfce4-terminal");
    let reply = run(&job.desk, &job.agent, "Run a command in a terminal");
    assert!(reply["steps"][2]["data"]["text"].as_str().unwrap().contains("total 408"), "{reply}");
    job.wait_for_file("out", "total 408");
}
