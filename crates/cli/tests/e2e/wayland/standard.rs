//! A compositor that is served through the standard protocols alone: labwc, or a sway whose own
//! interface is hidden.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use testkit::{
    App, CallId, Picture, Process, Reply, Rhythm, Toolkit, Typist, is_on, merged, until, until_some,
};

use super::{in_background, in_foreground, on_wayland};
use crate::shell::{feed, run};
use crate::stage::{Stage, across_canvas, assert_stroke, chords};
use crate::trust::off_limits::assert_blind_and_still;

/// The app's first row in the list of windows. The host has other ids for windows than the harness.
fn row(stage: &Stage, app: &App) -> Value {
    until_some("the window is listed", || {
        let listed = stage.agent.call("windows", json!({"pid": app.pid, "all": true})).succeeded();
        listed["windows"].get(0).cloned()
    })
}

fn look(stage: &Stage, app: &App) -> Reply {
    let window = &row(stage, app)["target"]["window_id"];
    stage.agent.call("inspect", json!({"pid": app.pid, "window": window})).succeeded()
}

fn arrange(stage: &Stage, app: &App, tool: &str, arguments: Value) -> Reply {
    stage.agent.call(tool, merged(json!({"target": row(stage, app)["target"]}), arguments))
}

fn press(stage: &Stage, app: &App, key: &str) -> Reply {
    stage.agent.act("key", &look(stage, app), in_foreground(json!({"key": key})))
}

/// The fixtures for GTK 4 have no app id of their own, so the host must see them active once.
fn stage_with(toolkit: Toolkit) -> Stage {
    let mut stage = Stage::new(toolkit);
    if matches!(toolkit, Toolkit::Gtk4 | Toolkit::Adwaita) {
        stage.desk.session.activate(stage.app.window);
        stage.app.events();
        row(&stage, &stage.app);
        stage.person.return_to_work();
        stage.app.events();
    }
    stage
}

on_wayland!(a_window_is_arranged_focused_and_closed: Gtk3, Gtk4, Qt6);
fn a_window_is_arranged_focused_and_closed(toolkit: Toolkit) {
    let stage = stage_with(toolkit);
    let (session, app) = (&stage.desk.session, &stage.app);
    let width = || row(&stage, app)["target"]["bounds"]["width"].as_f64().unwrap();
    let usual = width();
    arrange(&stage, app, "move", json!({"position": {"x": 9, "y": 9}})).refused("UNSUPPORTED");
    let minimized = arrange(&stage, app, "minimize", json!({}));
    if is_on("labwc") {
        minimized.completed();
        assert!(!session.is_shown(app.window));
        arrange(&stage, app, "restore", json!({})).completed();
        assert!(session.is_shown(app.window));
        arrange(&stage, app, "maximize", json!({})).completed();
        until("the app has grown", || width() > usual);
    } else {
        // sway ignores the request.
        minimized.unknown();
    }
    stage.person.assert_restored();
    arrange(&stage, app, "focus", json!({})).completed();
    assert_eq!(session.surroundings().focus, Some(app.window));
    arrange(&stage, app, "fullscreen", json!({"enabled": true})).completed();
    until("the app fills the screen", || width() >= 1280.0);
    arrange(&stage, app, "fullscreen", json!({"enabled": false})).completed();
    until("the app has left full screen", || is_on("labwc") || width() < 1280.0);
    arrange(&stage, app, "close", json!({})).completed();
    until("it has closed", || !session.is_shown(app.window));
    assert!(session.is_shown(stage.person.cover.window));
}

on_wayland!(keys_reach_a_covered_window_and_the_focus_comes_back: Gtk3, Gtk4, Qt6, Chromium);
fn keys_reach_a_covered_window_and_the_focus_comes_back(toolkit: Toolkit) {
    let stage = stage_with(toolkit);
    stage.edit("notes", "");
    let (seen, text) = (look(&stage, &stage.app), "Zoë 世界 42");
    let typing = json!({"text": text, "route": "type"});
    stage.agent.act("insert", &seen, in_background(typing.clone())).refused("FOREGROUND_REQUIRED");
    let after = stage.agent.act("insert", &seen, in_foreground(typing)).completed();
    assert_eq!(stage.app.state()["notes"], text);
    assert_eq!(after["action"]["focus_restoration"], "restored");
    stage.person.assert_restored();

    // The compositor does not tell whether it has a shortcut on these keys.
    stage.app.events();
    press(&stage, &stage.app, "ctrl+a").unknown();
    assert_eq!(chords(&stage.app.events()), ["control+a"]);
    let double = json!({"element": "Count", "kind": "double"});
    let reply = stage.agent.act("click", &look(&stage, &stage.app), in_foreground(double));
    assert_eq!(reply.outcome(), "refused", "{reply}");
    stage.person.assert_restored();
}

on_wayland!(relayed an_app_behind_a_relay_takes_input_in_the_background: Gtk3, Gtk4, Qt6, Chromium);
fn an_app_behind_a_relay_takes_input_in_the_background(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.edit("notes", "");
    stage.person.start_typing(Rhythm::Steady, false);
    let (agent, app, text) = (&stage.agent, &stage.app, "Zoë 世界 42");
    agent.act("insert", &look(&stage, app), json!({"text": text, "route": "type"})).completed();
    assert_eq!(app.state()["notes"], text);
    app.events();
    let seen = look(&stage, app);
    assert!(seen.picture().share_of(Picture::COVER) < 0.001);
    agent.act("drag", &seen, across_canvas(&seen, json!({}))).completed();
    assert_stroke(app, &app.events(), (0.25, 0.25), (0.75, 0.75));
    stage.person.assert_undisturbed();
}

on_wayland!(a_covered_window_has_a_picture_where_the_compositor_offers_one: Gtk3, Gtk4, Adwaita, Qt6);
fn a_covered_window_has_a_picture_where_the_compositor_offers_one(toolkit: Toolkit) {
    let stage = stage_with(toolkit);
    let globals = feed(&mut stage.desk.command("wayland-info"), b"").exited(0).output;
    let seen = look(&stage, &stage.app);
    if globals.contains("ext_foreign_toplevel_image_capture_source_manager_v1") {
        let (picture, canvas) = (seen.picture(), seen.picture().canvas());
        assert!(picture.shows(canvas, Picture::CANVAS), "{seen}");
    } else {
        assert_eq!(seen["image_error"]["code"], "NO_PICTURE");
    }
    let screen = stage.agent.call("screen", json!({})).succeeded().picture();
    assert!(screen.is((600.0, 400.0), Picture::COVER));
    stage.assert_nothing_happened();
}

on_wayland!(a_window_without_accessibility_is_not_taken_for_its_namesake);
fn a_window_without_accessibility_is_not_taken_for_its_namesake() {
    let mut stage = Stage::on(crate::desk(), Toolkit::Gtk3, &["--no-tree", "--title", "Twin"]);
    let described = stage.add(Toolkit::Gtk3, "Twin (new)");
    described.command("title", json!({"title": "Twin"}));
    let session = &stage.desk.session;
    until("the titles are equal", || session.window("(new)").is_none());
    arrange(&stage, &described, "close", json!({})).refused("UNSUPPORTED");
    press(&stage, &described, "x").refused("FOCUS_DENIED");

    // While the other one has the focus, nothing says more.
    session.activate(stage.app.window);
    arrange(&stage, &described, "close", json!({})).refused("UNSUPPORTED");
    session.activate(described.window);
    described.events();
    row(&stage, &described);
    session.activate(stage.app.window);
    arrange(&stage, &described, "close", json!({})).completed();
    until("it has closed", || !session.is_shown(described.window));
    assert!(session.is_shown(stage.app.window));
    assert!(stage.app.events().named("key_down").is_empty());
}

on_wayland!(the_focus_returns_to_one_of_two_equal_windows_without_accessibility);
fn the_focus_returns_to_one_of_two_equal_windows_without_accessibility() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.edit("notes", "");
    let start = |title| stage.desk.app_with(Toolkit::Gtk3, &["--no-tree", "--title", title]);
    let terminals = [start("First"), start("Second")];
    terminals.iter().for_each(|it| drop(it.command("title", json!({"title": "Terminal"}))));
    for theirs in &terminals {
        stage.desk.session.activate(theirs.window);
        press(&stage, &stage.app, "x").completed();
        assert_eq!(stage.desk.session.surroundings().focus, Some(theirs.window));
        assert!(theirs.events().named("key_down").is_empty());
    }
    assert_eq!(stage.app.state()["notes"], "xx");
}

/// Returns once the first of very many keys has arrived.
fn begin_typing(stage: &Stage) -> CallId {
    stage.edit("notes", "");
    let text = json!({"text": "x".repeat(20_000), "route": "type"});
    let call = stage.agent.begin_act("insert", &look(stage, &stage.app), in_foreground(text));
    stage.app.wait_for(json!({"event": "edited"}));
    call
}

on_wayland!(typing_ends_when_the_person_types_and_they_lose_no_key);
fn typing_ends_when_the_person_types_and_they_lose_no_key() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    let typist = Typist::start(&stage.desk, Rhythm::Steady, false);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    assert_eq!(typist.finish(), chords(&stage.person.cover.events()).concat());
    assert!(!stage.app.state()["notes"].as_str().unwrap().contains(['k', 'y']));
    stage.person.assert_restored();
}

on_wayland!(a_killed_host_gives_the_focus_back);
fn a_killed_host_gives_the_focus_back() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    begin_typing(&stage);
    stage.host.kill();
    stage.person.assert_restored();
}

on_wayland!(a_launched_app_gives_the_focus_back);
fn a_launched_app_gives_the_focus_back() {
    let stage = Stage::new(Toolkit::Gtk3);
    let mousepad = json!({"application": {"bundle_id": "org.xfce.mousepad"}});
    stage.agent.call("launch", mousepad).completed();
    until_some("it has a window", || stage.desk.session.window("Mousepad"));
    stage.person.assert_restored();
}

on_wayland!(no_key_goes_to_a_launcher_over_the_active_window);
fn no_key_goes_to_a_launcher_over_the_active_window() {
    let stage = Stage::new(Toolkit::Gtk3);
    let active = &stage.person.cover;
    let seen = look(&stage, active);
    let launcher = Process::start(&mut stage.desk.command("fuzzel"), "fuzzel");
    active.wait_for(json!({"event": "focus_out"}));
    let reply = stage.agent.act("key", &seen, in_foreground(json!({"key": "escape"})));
    assert_eq!(reply.outcome(), "refused", "{reply}");
    assert!(launcher.is_running());
}

on_wayland!(a_locker_of_any_name_counts);
fn a_locker_of_any_name_counts() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.app.window = row(&stage, &stage.app)["target"]["window_id"].as_u64().unwrap();
    let (seen, curtain) = (look(&stage, &stage.app), stage.desk.folder().join("curtain"));
    symlink("/usr/bin/swaylock", &curtain).unwrap();
    let _locker = Process::start(&mut stage.desk.command(curtain), "swaylock");
    until("the screen is locked", || stage.agent.call("screen", json!({})).is_error);
    assert_blind_and_still(&stage, &seen);
}

on_wayland!(a_denied_app_is_withheld_with_and_without_accessibility);
fn a_denied_app_is_withheld_with_and_without_accessibility() {
    for options in [&[][..], &["--no-tree"]] {
        let desk = crate::desk();
        let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
        let app = desk.app_with(Toolkit::Gtk3, options);
        let shows_canvas = || {
            let screen = agent.call("screen", json!({})).succeeded();
            screen.picture().share_of(Picture::CANVAS[0]) > 0.005
        };
        let deny = |app: &str| run(&desk, &["agents", "deny", "first", "--app", app]).exited(0);
        deny("swaylock");
        until("it is on the screen", shows_canvas);
        deny(&desk.python("gtk3.py").get_args().next().unwrap().to_string_lossy());
        assert!(!shows_canvas());
        let listed = agent.call("windows", json!({"all": true})).succeeded();
        assert!(!listed.json.to_string().contains("fixture"), "{listed}");
        agent.call("system_key", json!({"key": "x"})).refused("APP_NOT_ALLOWED");
        assert!(app.events().named("key_down").is_empty());
    }
}

on_wayland!(doctor_says_what_works);
fn doctor_says_what_works() {
    let report = feed(&mut crate::desk().product(&["doctor"]), b"").exited(0).output;
    for words in ["without places", "keys for any character, and no pointer", "clipboard"] {
        assert!(report.lines().any(|it| it.starts_with("ok") && it.contains(words)), "{report}");
    }
}
