//! What only sway has: tiles, turned displays, and bars and notifications that it does not list.

use serde_json::json;
use testkit::{Desk, Key, Process, Toolkit, until};

use super::looking::assert_aim_is_true;
use super::{begin_typing, in_foreground, on_wayland};
use crate::sights::target_of;
use crate::stage::{Stage, across_canvas};

fn tell_sway(desk: &Desk, command: &str) {
    let user = rustix::process::getuid().as_raw();
    let socket =
        desk.folder().join(format!("run/sway-ipc.{user}.{}.sock", desk.session.server_pid()));
    let said =
        desk.command("swaymsg").env("SWAYSOCK", socket).args(["--", command]).output().unwrap();
    assert!(said.status.success(), "{said:?}");
}

fn change_and_await_size(stage: &Stage, command: &str) {
    let size = || stage.desk.session.bounds(stage.app.window).height;
    let before = size();
    tell_sway(&stage.desk, command);
    until("the window has its new size", || size() != before);
    stage.app.events();
}

on_wayland!(a_tile_is_aimed_at_truly_and_not_moved: Gtk3, Gtk4, Qt6);
fn a_tile_is_aimed_at_truly_and_not_moved(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    tell_sway(&stage.desk, &format!("[con_id={}] floating disable", stage.person.cover.window));
    change_and_await_size(&stage, &format!("[con_id={}] floating disable", stage.app.window));
    stage.desk.session.activate(stage.person.cover.window);
    assert_aim_is_true(&stage);
    stage.on_window("move", json!({"position": {"x": 9, "y": 9}})).refused("UNSUPPORTED");
}

on_wayland!(a_picture_is_not_cut_from_a_screen_that_still_has_the_old_layout);
fn a_picture_is_not_cut_from_a_screen_that_still_has_the_old_layout() {
    let stage = Stage::new(Toolkit::Gtk3);
    let canvas =
        || stage.agent.inspect_with(&stage.app, json!({"image_size": 4096})).picture().canvas();
    let floating = canvas();
    // sway waits for every app to draw its tile.
    stage.person.cover.freeze();
    let tile = |window| format!("[con_id={window}] floating disable");
    tell_sway(&stage.desk, &[stage.person.cover.window, stage.app.window].map(tile).join(";"));
    let tiled = canvas();
    let is_same = (tiled.x - floating.x).abs() <= 2.0 && (tiled.y - floating.y).abs() <= 2.0;
    assert!(is_same, "it was at {floating:?}, and is at {tiled:?}");
}

on_wayland!(a_border_that_is_not_drawn_yet_is_no_move);
fn a_border_that_is_not_drawn_yet_is_no_move() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (window, cover) = (stage.app.window, stage.person.cover.window);
    let bounds = || target_of(&stage.agent, &stage.app.target(json!({})))["bounds"].clone();
    let before = bounds();
    // sway holds the whole change back while it waits for this app to draw its new size.
    stage.person.cover.freeze();
    for border in ["none", "pixel 6", "normal 2"] {
        let held = format!("[con_id={cover}] resize shrink height 20 px");
        tell_sway(&stage.desk, &format!("{held}; [con_id={window}] border {border}"));
        assert_eq!(bounds(), before, "{border}");
    }
}

on_wayland!(a_turned_or_mirrored_display_is_shown_upright);
fn a_turned_or_mirrored_display_is_shown_upright() {
    let desk = Desk::with_screen(crate::BINARY, 1400, 1400);
    let stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    for transform in ["90", "180", "270", "flipped", "flipped-90"] {
        println!("{transform}");
        tell_sway(&stage.desk, &format!("output * transform {transform}"));
        assert_aim_is_true(&stage);
    }
}

fn is_blue(stage: &Stage, point: (f64, f64)) -> bool {
    stage.agent.call("screen", json!({})).picture().is(point, [0, 0, 0x80])
}

/// Shows a tall blue notification, and waits until it covers `point`.
fn notify(stage: &Stage, place: &[&str], point: (f64, f64)) -> Process {
    let mut command = stage.desk.command("mako");
    command.args(place).args(["--height=700", "--padding=280,0", "--background-color=#000080"]);
    let mako = Process::start(&mut command, "mako-notifier");
    let mut owner = stage.desk.command("gdbus");
    owner.args(["wait", "--session", "org.freedesktop.Notifications"]);
    assert!(owner.status().unwrap().success());
    assert!(stage.desk.command("notify-send").arg("News").status().unwrap().success());
    until("the notification is shown", || is_blue(stage, point));
    mako
}

on_wayland!(a_click_under_a_notification_is_refused);
fn a_click_under_a_notification_is_refused() {
    let (stage, point) = (Stage::new(Toolkit::Gtk3), (330.0, 190.0));
    let mut mako = notify(&stage, &["--anchor=center", "--width=700"], point);
    let shows = || is_blue(&stage, point);

    stage.act_on("click", "Count", in_foreground(json!({}))).refused("TARGET_OCCLUDED");
    assert!(stage.app.events().named("clicked").is_empty());
    assert!(shows(), "the notification was dismissed");
    stage.person.assert_restored();

    mako.kill();
    until("the notification has gone", || !shows());
    stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    let events = stage.app.events();
    assert_eq!(events.matching(json!({"type": "press"})).len(), 1, "{events}");
    events.only("clicked");
}

on_wayland!(a_drop_under_a_notification_is_refused);
fn a_drop_under_a_notification_is_refused() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    // It covers the canvas's right half.
    let _mako = notify(&stage, &["--anchor=top-right", "--width=480"], (1000.0, 400.0));
    let drag = across_canvas(&seen, in_foreground(json!({"animated": true})));
    stage.agent.act("drag", &seen, drag).refused("TARGET_OCCLUDED");
    assert!(stage.app.events().named("press").is_empty());
}

on_wayland!(the_persons_full_screen_is_not_ended);
fn the_persons_full_screen_is_not_ended() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (session, cover) = (&stage.desk.session, stage.person.cover.window);
    tell_sway(&stage.desk, "fullscreen enable");
    until("it fills the screen", || session.bounds(cover).width == 1280);
    stage.act_on("click", "Count", in_foreground(json!({}))).refused("TARGET_OCCLUDED");
    assert_eq!(session.bounds(cover).width, 1280);
    stage.act_on("click", "Count", json!({"foreground": false})).completed();
    stage.assert_counted_once();
}

on_wayland!(the_person_is_not_pulled_back_from_an_empty_workspace);
fn the_person_is_not_pulled_back_from_an_empty_workspace() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    tell_sway(&stage.desk, "workspace 7");
    let ended = stage.agent.finish(call).unknown();
    assert_eq!(ended["action"]["focus_restoration"], "preserved_newer_state");
    assert_eq!(stage.desk.session.surroundings().focus, None);
}

on_wayland!(a_lock_on_an_empty_workspace_counts);
fn a_lock_on_an_empty_workspace_counts() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    tell_sway(&stage.desk, "workspace 7");
    let _locker = Process::start(&mut stage.desk.command("swaylock"), "swaylock");
    until("the screen is locked", || stage.agent.call("screen", json!({})).is_error);
    stage.click(&seen, "Count").refused("SCREEN_LOCKED");
}

on_wayland!(the_tray_item_is_on_the_bar_and_out_of_an_agents_reach);
fn the_tray_item_is_on_the_bar_and_out_of_an_agents_reach() {
    let stage = Stage::with_consent(crate::desk());
    tell_sway(&stage.desk, "bar one position top");
    let item = testkit::until_some("the bar has the item", || {
        stage.agent.call("menubar_items", json!({}))["items"][0].as_object().cloned()
    });
    stage
        .agent
        .call("menubar_click", json!({"target": item["target"]}))
        .refused("SELF_TARGET_REFUSED");

    let session = &stage.desk.session;
    session.move_by(stage.app.window, 0, -session.bounds(stage.app.window).y);
    until("the bar has its room", || stage.look()["image_error"]["code"] == "NO_PICTURE");
}

on_wayland!(a_key_that_a_binding_takes_is_not_completed);
fn a_key_that_a_binding_takes_is_not_completed() {
    let stage = Stage::new(Toolkit::Gtk3);
    tell_sway(&stage.desk, "bindsym Control+b nop");
    stage.act("key", in_foreground(json!({"key": "ctrl+b"}))).unknown();
    assert!(stage.app.events().matching(json!({"event": "key_down", "key": "b"})).is_empty());
    stage.person.assert_restored();
}

on_wayland!(their_typing_is_noticed_while_an_app_keeps_the_screen_awake);
fn their_typing_is_noticed_while_an_app_keeps_the_screen_awake() {
    let stage = Stage::new(Toolkit::Gtk3);
    tell_sway(&stage.desk, "inhibit_idle open");
    super::person::assert_it_waits_for_their_pause(&stage);
}

on_wayland!(a_key_that_a_killed_host_had_kept_reaches_their_window);
fn a_key_that_a_killed_host_had_kept_reaches_their_window() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.begin_long_drag(json!({"modifiers": [], "foreground": true}));
    stage.person.tap(Key::Y);
    // The host takes the key in before one of its next steps.
    for _ in 0..4 {
        assert!(stage.app.events().named("key_down").is_empty());
        stage.app.wait_for(json!({"event": "motion"}));
    }
    stage.host.kill();
    stage.person.cover.wait_for(json!({"event": "key_down", "key": "y"}));
    assert!(stage.app.events().named("key_down").is_empty());
}
