//! What only sway has: tiles, turned displays, and bars and notifications that it does not list.

use serde_json::json;
use testkit::{Desk, Process, Toolkit, until};

use super::looking::assert_aim_is_true;
use super::{in_foreground, on_wayland};
use crate::stage::Stage;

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

on_wayland!(a_click_under_a_notification_is_refused);
fn a_click_under_a_notification_is_refused() {
    const BLUE: testkit::Colour = [0, 0, 0x80];
    let stage = Stage::new(Toolkit::Gtk3);
    let mut command = stage.desk.command("mako");
    command.args(["--anchor=center", "--width=700", "--height=700", "--padding=280,0"]);
    let mut mako = Process::start(command.arg("--background-color=#000080"), "mako-notifier");
    let shows = || stage.agent.call("screen", json!({})).picture().is((330.0, 190.0), BLUE);
    let mut owner = stage.desk.command("gdbus");
    assert!(
        owner
            .args(["wait", "--session", "org.freedesktop.Notifications"])
            .status()
            .unwrap()
            .success()
    );
    assert!(stage.desk.command("notify-send").arg("News").status().unwrap().success());
    until("the notification is shown", shows);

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
