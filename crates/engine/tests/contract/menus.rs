//! Menu bars, and the menus that a click opens.

use platform::Role;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, DIALOG, FORM, PID};

fn bar() -> Control {
    let ask_later = |world: &mut World| world.schedule(Moment::After(ms(800)), form::ask);
    let file = [
        item("New").with(|it| it.shortcut = "Control+N".into()),
        item("Save As…").on_press(ask_later),
        Control::new(Role::Separator, ""),
        item("Print").with(|it| it.disabled = true),
        menu("Recent", [item("a.txt"), item("Twin"), item("Twin")]),
    ];
    let wrap = item("Wrap").with(|it| it.checked = Some(true));
    menu_bar([menu("File", file), menu("Edit", [item("Paste"), wrap])])
}

fn agent() -> Agent {
    let context =
        [item("Rename"), item("Share").with(|it| it.disabled = true), menu("Move", [item("Up")])];
    form::agent_with([bar(), button("Options").offering(context), password_field("Password")])
}

fn choose(agent: &Agent, path: &[&str]) -> Answer {
    agent.on_window("menu", FORM, json!({"path": path}))
}

fn right_click(agent: &Agent, path: &[&str]) -> Answer {
    let mut arguments = json!({"kind": "right"});
    if !path.is_empty() {
        arguments["menu_path"] = json!(path);
    }
    agent.act_on("click", FORM, "Options", arguments)
}

#[test]
fn the_bar_is_listed_without_opening_it() {
    let agent = agent();
    let listed = agent.on_app("menus", PID, json!({})).succeeded();
    let row = |path: Value| {
        listed["menus"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap()
    };
    assert_eq!(row(json!(["File"]))["kind"], "menu");
    assert_eq!(
        *row(json!(["File", "New"])),
        json!({"path": ["File", "New"], "kind": "item", "shortcut": "Control+N", "enabled": true})
    );
    assert_eq!(row(json!(["File", "Print"]))["enabled"], false);
    assert_eq!(row(json!(["File", ""]))["kind"], "separator");
    assert_eq!(row(json!(["File", "Recent", "a.txt"]))["kind"], "item");
    assert_eq!(row(json!(["Edit", "Wrap"]))["checked"], true);
    let part = agent.on_window("menus", FORM, json!({"path": ["file", "RECENT"]})).succeeded();
    assert_eq!(part["menus"].as_array().unwrap().len(), 4);
    agent.on_window("menus", FORM, json!({"path": ["Tools"]})).failed("MENU_ITEM_NOT_FOUND");
    agent.assert_received(&[]);
}

#[test]
fn a_wrong_path_sends_nothing_and_says_why() {
    let agent = agent();
    for (path, why) in [
        (&["File", "Quit"][..], "\"Save As…\""),
        (&["File", "Print"], "is disabled"),
        (&["File", "Recent"], "is a menu"),
        (&["File", "New", "x"], "has no submenu"),
        (&["File", "Recent", "Twin"], "more than once"),
    ] {
        choose(&agent, path).refused("MENU_ITEM_NOT_FOUND").saying(why);
    }
    agent.assert_received(&[]);
}

#[test]
fn a_command_runs_once_and_opens_its_menus_only_where_it_must() {
    let agent = agent();
    choose(&agent, &[" file", "recent", "A.TXT"]).completed();
    agent.assert_received(&["run > menuItem a.txt"]);

    agent.world().runs_closed_menus = false;
    choose(&agent, &["File", "Recent", "a.txt"]).completed();
    agent.assert_received(&["click > menu File", "pick > menu Recent", "pick > menuItem a.txt"]);
    assert!(!agent.world().window(FORM).has_open_menu());
}

#[test]
fn a_command_with_an_ellipsis_waits_for_its_dialog_which_then_blocks_the_bar() {
    let agent = agent();
    let answer = choose(&agent, &["File", "Save As..."]).completed();
    assert_eq!(
        answer["action"]["created_windows"]["windows"][0]["target"]["window_id"], DIALOG,
        "{answer}"
    );
    choose(&agent, &["File", "New"]).refused("BLOCKED_BY_DIALOG");
    agent.assert_received(&["run > menuItem Save As…"]);
}

#[test]
fn an_app_with_two_menu_bars_needs_a_windows_target() {
    let agent = agent();
    agent.world().open(FakeWindow::new(PID, 3, "Form", [bar()]));
    agent.on_app("menu", PID, json!({"path": ["File", "New"]})).refused("TARGET_AMBIGUOUS");
    agent.assert_received(&[]);
    agent.on_window("menu", 3, json!({"path": ["File", "New"]})).completed();
    assert_eq!(agent.world().log, [(3, "run > menuItem New".to_owned())]);
}

#[test]
fn a_command_is_refused_once_the_window_shows_another_document() {
    let agent = agent();
    agent.look(FORM);
    agent.world().window(FORM).title = "Invoice".into();
    choose(&agent, &["File", "New"]).refused("CONTEXT_CHANGED");
    agent.assert_received(&[]);
}

#[test]
fn no_command_that_may_paste_runs_while_a_password_field_has_the_focus() {
    let agent = agent();
    agent.world().window(FORM).focus_on("Password");
    choose(&agent, &["Edit", "Paste"]).refused("SECURE_FIELD_REQUIRES_FILL");
    choose(&agent, &["File", "New"]).completed();
    agent.assert_received(&["run > menuItem New"]);
}

#[test]
fn a_context_menu_is_listed_or_followed_and_never_left_open() {
    const OPENED: &str = "right click > button Options";
    let agent = agent();
    let items = json!([{"title": "Rename"}, {"title": "Share", "enabled": false}, {"title": "Move", "submenu": true}]);
    assert_eq!(right_click(&agent, &[]).completed()["action"]["context_menu"]["items"], items);
    agent.assert_received(&[OPENED, "close menus > window"]);

    right_click(&agent, &["Move", "Up"]).completed();
    agent.assert_received(&[OPENED, "pick > menu Move", "pick > menuItem Up"]);

    for title in ["Share", "Absent"] {
        let answer = right_click(&agent, &[title]).unknown("MENU_ITEM_NOT_FOUND");
        assert_eq!(answer["action"]["context_menu"]["items"], items);
        agent.assert_received(&[OPENED, "close menus > window"]);
    }
}

#[test]
fn the_persons_open_menu_refuses_a_click_and_takes_escape() {
    let agent = agent();
    agent.world().window(FORM).open_menu("Options");
    let refusal = agent.click(&agent.look(FORM), "Options").refused("TARGET_OCCLUDED");
    agent.act("key", &refusal, json!({"key": "escape"})).completed();
    agent.assert_received(&["escape > button Options"]);
}
