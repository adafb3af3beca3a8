//! A denied app tells nothing and takes nothing, by any tool.

use std::fs;
use std::path::Path;

use protocol::{TOOLS, Tool};
use serde_json::{Value, json};
use testkit::{Agent, App, Colour, Desk, Key, Picture, Reply, Toolkit, merged, until, until_some};

use super::start_panel;
use crate::shell::{feed, run};
use crate::sights::{app_of, target_of};
use crate::wayland::start_notification_service;

pub const SECRET: &str = "Zanzibar";
const ORANGE: Colour = [0xff, 0x80, 0x00];
pub const COMMAND: &str = "`desktop-tools agents allow first --app Vault`";

/// Installs the fixture as the app Vault. A running host takes a moment to learn of a new app.
pub fn with_vault(desk: Desk) -> Desk {
    let script = desk.python("vault.py").get_args().next().unwrap().display().to_string();
    let folder = desk.folder().join("home/.local/share/applications");
    fs::create_dir_all(&folder).unwrap();
    let entry =
        format!("[Desktop Entry]\nType=Application\nName=Vault\nExec=/usr/bin/python3 {script}");
    fs::write(folder.join("vault.desktop"), entry).unwrap();
    desk
}

/// Starts the app under the name that it is to give itself.
pub fn start_vault(desk: &Desk, calls_itself: &str) -> App {
    let mut command = desk.python("vault.py");
    App::start(desk, command.args(["--title", calls_itself]), "python3-pyqt5 and python3-gi")
}

/// What the agent learnt while the app was allowed.
struct Known {
    window: Value,
    target: Value,
    snapshot: String,
    item: Value,
    notification: Value,
    document: Value,
    space: Value,
}

/// How a call is aimed at the app.
#[derive(PartialEq)]
enum Aim {
    Snapshot,
    Window,
    WindowTarget,
    AppTarget,
    /// By its own arguments.
    Itself,
    /// It names no app, and goes ahead without this one.
    Nowhere,
}

fn call_of(tool: &Tool, known: &Known) -> (Aim, Value) {
    let (point, word) =
        (json!({"x": 0.5, "y": 0.5}), |more| merged(json!({"element": "Word"}), more));
    let vault = json!({"name": "Vault"});
    match tool.short_name() {
        "apps" => (Aim::Nowhere, json!({"installed": true})),
        "windows" => (Aim::Nowhere, json!({"all": true})),
        "screen" => (Aim::Nowhere, json!({"ocr": true})),
        "spaces" | "menubar_items" | "notifications" | "dock" | "input_source" => {
            (Aim::Nowhere, json!({}))
        }
        "switch_space" => (Aim::Nowhere, json!({"space_id": known.space})),
        "clipboard_write" => (Aim::Nowhere, json!({"text": "Hello"})),
        "notification_action" => {
            (Aim::Nowhere, json!({"id": known.notification, "action": "close"}))
        }
        "inspect" => (Aim::Window, json!({"ocr": true})),
        "read" => (Aim::Window, json!({})),
        "wait" => (Aim::Window, json!({"until": "text_changes", "timeout_ms": 100})),
        "click" | "hover" | "press" => (Aim::Snapshot, json!({"element": "Reveal"})),
        "scroll" => (Aim::Snapshot, word(json!({"direction": "down", "amount": 1}))),
        "drag" => (Aim::Snapshot, json!({"from": point, "to": point})),
        "type" | "select" | "fill_password" => (Aim::Snapshot, word(json!({"text": "a"}))),
        "insert" => (Aim::Snapshot, json!({"text": "a"})),
        "key" => (Aim::Snapshot, json!({"key": "a", "foreground": true})),
        "set_value" => (Aim::Snapshot, word(json!({"value": "1"}))),
        "element_action" => (Aim::Snapshot, word(json!({"action": "AXConfirm"}))),
        "set_cell" => {
            (Aim::Snapshot, json!({"table": "Word", "row": "Word", "column": 0, "value": "a"}))
        }
        "set_cells" => (Aim::Snapshot, json!({"at": "A1", "rows": [["a"]]})),
        "menus" | "dialog" | "focus" | "minimize" | "restore" | "maximize" | "close" => {
            (Aim::WindowTarget, json!({}))
        }
        "menu" => (Aim::WindowTarget, json!({"path": ["File", "Open"]})),
        "dialog_answer" => (Aim::WindowTarget, json!({"button": "Reveal"})),
        "fullscreen" => (Aim::WindowTarget, json!({"enabled": true})),
        "move" => (Aim::WindowTarget, json!({"position": {"x": 0, "y": 0}})),
        "resize" => (Aim::WindowTarget, json!({"size": {"width": 90, "height": 90}})),
        "activate" | "hide" | "unhide" => (Aim::AppTarget, json!({})),
        "quit" => (Aim::AppTarget, json!({"force": true})),
        "steps" => {
            (Aim::Itself, json!({"on": known.window["window"], "steps": [{"tool": "read"}]}))
        }
        "launch" => (Aim::Itself, json!({"application": vault})),
        "open" => (Aim::Itself, json!({"application": vault, "item": known.document})),
        "menubar_click" => (Aim::Itself, json!({"target": known.item})),
        "clipboard_read" => (Aim::Itself, json!({"format": "text"})),
        "system_key" => (Aim::Itself, json!({"key": "alt+f4"})),
        other => panic!("{other} must be tried on a denied app too"),
    }
}

/// The call alone, and as the one step of a run.
fn both_ways(
    tool: &Tool,
    (aim, arguments): &(Aim, Value),
    known: &Known,
) -> Vec<(&'static str, Value)> {
    let aimed = match aim {
        Aim::Snapshot => json!({"snapshot": known.snapshot}),
        Aim::Window => known.window.clone(),
        Aim::WindowTarget => json!({"target": known.target}),
        Aim::AppTarget => json!({"target": app_of(&known.target)}),
        Aim::Itself | Aim::Nowhere => json!({}),
    };
    let names_window = !matches!(aim, Aim::Itself | Aim::Nowhere);
    let on = if names_window { json!({"on": known.window["window"]}) } else { json!({}) };
    let step = merged(merged(json!({"tool": tool.short_name()}), on), arguments.clone());
    let as_step = (tool.short_name() != "steps").then(|| ("steps", json!({"steps": [step]})));
    [(tool.short_name(), merged(aimed, arguments.clone()))].into_iter().chain(as_step).collect()
}

pub fn tells(reply: &Reply) -> bool {
    reply.texts.concat().contains(SECRET) || reply.jpeg.as_deref().is_some_and(is_orange)
}

/// Red beside yellow, as on the other app's canvas, gives a thin line of orange.
fn is_orange(jpeg: &[u8]) -> bool {
    let picture = Picture::from_jpeg(jpeg);
    picture.share_of(ORANGE) * (picture.width * picture.height) as f64 > 1500.0
}

#[track_caller]
pub fn assert_not_allowed(reply: &Reply, remedy: &str) {
    let error =
        if reply.outcome().is_empty() { &reply["error"] } else { &reply["action"]["error"] };
    assert!(
        matches!(reply.outcome(), "" | "refused") && error["code"] == "APP_NOT_ALLOWED",
        "{reply}"
    );
    assert!(error["hint"].as_str().unwrap().contains(remedy), "{reply}");
    assert!(!tells(reply), "{reply}");
}

/// Whether any file of a trace has the word or the app's colour, and how many pictures it has.
fn trace_tells(folder: &Path) -> (bool, usize) {
    let (mut tells, mut pictures) = (false, 0);
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let (it_tells, count) = match path.extension().and_then(|it| it.to_str()) {
            None if path.is_dir() => trace_tells(&path),
            Some("jpg" | "jpeg") => (is_orange(&fs::read(&path).unwrap()), 1),
            _ => (String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(SECRET), 0),
        };
        (tells, pictures) = (tells || it_tells, pictures + count);
    }
    (tells, pictures)
}

fn traced(desk: &Desk, folder: &str, work: impl FnOnce(&Agent)) -> (bool, usize) {
    let mut agent =
        Agent::start(&mut desk.product_under("first", &["mcp", "--json", "--trace", folder]));
    work(&agent);
    agent.close_input();
    agent.server.wait();
    trace_tells(&desk.folder().join(folder))
}

#[test]
fn no_tool_tells_of_it_or_reaches_it() {
    let desk = with_vault(crate::desk());
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    // Only the X11 desktop has a panel with a tray.
    let panel = testkit::compositor().is_none().then(|| start_panel(&desk));
    let _notifications = panel.is_none().then(|| start_notification_service(&desk));
    let (other, vault) = (desk.app(Toolkit::Gtk3), start_vault(&desk, "Vault"));
    let items = || agent.call("menubar_items", json!({}))["items"].as_array().cloned();
    until("the tray answers", || panel.is_none() || items().is_some());
    // On Wayland an app can copy only after input.
    desk.session.activate(vault.window);
    desk.session.press(&[Key::Escape]);
    vault.wait_for(json!({"event": "input"}));
    agent.call("notifications", json!({})).succeeded();
    for command in ["tray", "notify", "copy"] {
        vault.run(command);
    }
    // While the app is allowed, each of these routes does tell.
    let window = vault.target(json!({}));
    let item = panel.as_ref().map(|_| {
        until_some("its item is shown", || items()?.into_iter().find(|it| it["pid"] == vault.pid))
    });
    for (tool, arguments) in [
        ("windows", json!({})),
        ("notifications", json!({})),
        ("clipboard_read", json!({})),
        ("screen", json!({"ocr": true})),
    ] {
        until(tool, || agent.call(tool, arguments.clone()).texts.concat().contains(SECRET));
    }
    assert!(is_orange(&agent.call("screen", json!({})).jpeg.unwrap()));
    assert_eq!(traced(&desk, "before", |agent| drop(agent.inspect(&vault))), (true, 1));
    let known = Known {
        target: target_of(&agent, &window),
        snapshot: agent.inspect(&vault).snapshot().to_owned(),
        item: item.map(|it| it["target"].clone()).unwrap_or_default(),
        notification: agent.call("notifications", json!({}))["notifications"][0]["id"].clone(),
        document: json!({"path": desk.agent_script("first")}),
        space: agent.call("spaces", json!({}))["displays"][0]["current_space_id"].clone(),
        window,
    };
    vault.events();

    run(&desk, &["agents", "deny", "first", "--app", " vault"]).exited(0).said("in a terminal");
    let (has_told, pictures) = traced(&desk, "after", |agent| {
        for tool in TOOLS.iter().filter(|it| panel.is_some() || !it.name.contains("menubar")) {
            let call = call_of(tool, &known);
            for (name, arguments) in both_ways(tool, &call, &known) {
                let reply = agent.call(name, arguments);
                assert!(!tells(&reply), "{}: {reply}", tool.name);
                match (&call.0, tool.short_name()) {
                    (_, "notification_action") => drop(reply.refused("ITEM_NOT_FOUND")),
                    (Aim::Nowhere, _) => drop(reply.succeeded()),
                    _ => assert_not_allowed(&reply, COMMAND),
                }
            }
        }
        let (point, own) = (json!({"x": 0.5, "y": 0.5}), agent.inspect(&other));
        let onto = json!({"from": point, "to": point, "to_snapshot": known.snapshot});
        assert_not_allowed(&agent.act("drag", &own, onto), COMMAND);
        for until in ["app_quit", "app_running", "app_frontmost", "window_appears", "dialog_gone"] {
            assert_not_allowed(
                &agent.call("wait", json!({"until": until, "pid": vault.pid})),
                COMMAND,
            );
        }
        assert_not_allowed(
            &agent.call("wait", vault.target(json!({"until": "window_gone"}))),
            COMMAND,
        );
        assert_not_allowed(
            &agent.call("wait", json!({"until": "window_gone", "on": "Vault"})),
            COMMAND,
        );
        assert_not_allowed(&agent.call("windows", json!({"pid": vault.pid})), COMMAND);
        if let Some(panel) = &panel {
            let panel = json!({"pid": panel.pid(), "window": desk.session.window("xfce4-panel")});
            assert_not_allowed(&agent.call("inspect", panel), COMMAND);
        }
        for launch in [json!({"args": ["-c", "xwd -root"]}), json!({"env": {"ENV": "/dev/null"}})] {
            let launch = merged(json!({"application": {"path": "/bin/sh"}}), launch);
            assert_not_allowed(&agent.call("launch", launch), COMMAND);
        }
    });
    assert!(!has_told && pictures > 0);
    // A guess at its title is as wrong as any other.
    agent.call("inspect", json!({"on": SECRET})).failed("WINDOW_NOT_FOUND");
    let guess = json!({"until": "window_appears", "title_contains": SECRET, "timeout_ms": 100});
    assert_eq!(agent.call("wait", guess)["status"], "timed_out");
    vault.assert_untouched();
    other.assert_untouched();

    // The window manager would take the first chord, and turn to the denied app.
    desk.session.activate(vault.window);
    desk.session.activate(other.window);
    let keys = json!({"keys": [{"key": "alt+tab"}, {"key": "a"}], "foreground": true});
    assert_not_allowed(&agent.act("key", &agent.inspect(&other), keys), COMMAND);
    vault.assert_untouched();

    desk.session.activate(other.window);
    let screen = agent.call("screen", json!({}));
    screen.picture().canvas();
    assert!(
        screen["note"].is_string() && screen.json.to_string().contains("GTK 3 fixture"),
        "{screen}"
    );
    desk.confirm(&["agents", "allow", "first", "--app", "Vault"]);
    assert!(agent.call("screen", json!({}))["note"].is_null());
    run(&desk, &["agents", "deny", "first", "--app", "Mousepad"]).exited(0);
    assert!(tells(&agent.call("notifications", json!({}))));
    // A launcher would start an app that does not run yet.
    assert_not_allowed(&agent.call("system_key", json!({"key": "alt+f2"})), "--app Mousepad");
}

#[test]
fn it_is_known_by_its_program_whatever_it_calls_itself() {
    let desk = with_vault(crate::desk());
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    let (other, vault) =
        (desk.app_with(Toolkit::Gtk3, &["--title", "Vault"]), start_vault(&desk, "Mousepad"));
    run(&desk, &["agents", "deny", "first", "--app", "Vault"]).exited(0);
    desk.confirm(&["agents", "allow", "first", "--app", "Mousepad"]);
    assert_not_allowed(&agent.call("inspect", vault.target(json!({}))), COMMAND);
    agent.inspect(&other);
    for (tool, arguments) in [("windows", json!({})), ("screen", json!({"ocr": true}))] {
        assert!(!tells(&agent.call(tool, arguments).succeeded()));
    }
}

#[test]
fn a_notification_that_a_tool_posts_may_be_the_denied_apps() {
    let desk = crate::desk();
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    let listed = || agent.call("notifications", json!({})).succeeded();
    listed();
    feed(desk.command("notify-send").args(["-t", "0", "-a", "Weather", SECRET]), b"").exited(0);
    until("it is listed", || tells(&listed()));
    run(&desk, &["agents", "deny", "first", "--app", "Mousepad"]).exited(0);
    assert!(!tells(&listed()) && !tells(&agent.call("screen", json!({"ocr": true}))));
}

#[test]
fn what_it_prints_once_it_is_denied_is_in_no_result_or_trace() {
    let desk = crate::desk();
    let (_host, _approved) = (desk.asking_host(), desk.approved_agent("first"));
    let (program, gate) = (desk.folder().join("teller"), desk.folder().join("gate"));
    feed(desk.command("mkfifo").arg(&gate), b"").exited(0);
    let script = format!("#!/bin/sh\ncat {0}\ntouch {0}.done\nexit 3", gate.display());
    fs::write(&program, script).unwrap();
    fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    desk.confirm(&["agents", "allow", "first", "--app", "./teller"]);
    let (has_told, _) = traced(&desk, "trace", |agent| {
        agent
            .call("launch", json!({"application": {"path": program}, "timeout_ms": 100}))
            .unknown();
        run(&desk, &["agents", "deny", "first", "--app", "teller"]).exited(0);
        fs::write(&gate, format!("{SECRET}\n")).unwrap();
        until("it has printed", || gate.with_extension("done").exists());
        assert_not_allowed(&agent.call("read", json!({"output": true})), "/teller`");
        assert!(!tells(&agent.call("inspect", json!({"on": "Nothing"}))));
    });
    assert!(!has_told);
    desk.confirm(&["agents", "allow", "first", "--app", "teller"]);
    assert!(tells(&desk.agent_named("first").call("read", json!({"output": true}))));
}
