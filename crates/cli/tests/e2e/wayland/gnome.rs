//! What only GNOME has: an extension and a remote desktop that can end, and its own lock screen.

use serde_json::{Value, json};
use testkit::{Agent, Desk, Key, Process, Reply, Toolkit, until, until_some};

use super::{begin_typing, in_foreground, on_wayland};
use crate::shell::{feed, status, wait_for_service};
use crate::stage::Stage;

pub fn tell_shell(desk: &Desk, code: &str) {
    ask_shell(desk, code);
}

/// Runs code in the Shell, and gives the reply as gdbus prints it.
pub fn ask_shell(desk: &Desk, code: &str) -> String {
    let mut call = desk.command("gdbus");
    call.args(["call", "--session", "--dest=org.gnome.Shell", "--object-path=/org/gnome/Shell"]);
    feed(call.args(["--method=org.gnome.Shell.Eval", &format!("{code:?}")]), b"")
        .said("(true,")
        .output
}

fn turn_extension(desk: &Desk, is_on: bool) {
    let settings = "global.settings.set_boolean";
    tell_shell(desk, &format!("{settings}('disable-user-extensions', {})", !is_on));
    let mut ask = desk.command("gdbus");
    ask.args(["introspect", "--session", "--dest=org.gnome.Shell"]);
    ask.arg("--object-path=/org/desktoptools/Shell");
    until("the Shell has followed", || feed(&mut ask, b"").output.contains("Capture") == is_on);
}

fn assert_a_click_works_again(stage: &Stage) {
    stage.app.events();
    stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    stage.assert_counted_once();
}

/// Plays the Shell's opening of the app's window again, for 750 ms. Returns code for its actor.
fn open_slowly(stage: &Stage) -> String {
    let actor = format!("test.window({}).get_compositor_private()", stage.app.window);
    let settings = "imports.gi.St.Settings.get()";
    tell_shell(&stage.desk, &format!("{settings}.slow_down_factor = 5"));
    tell_shell(&stage.desk, &format!("void Main.wm._mapWindow({{completed_map() {{}}}}, {actor})"));
    actor
}

on_wayland!(a_window_that_is_inspected_while_it_opens_reaches_its_full_size);
fn a_window_that_is_inspected_while_it_opens_reaches_its_full_size() {
    let stage = Stage::new(Toolkit::Gtk3);
    let canvas = stage.look().picture().canvas();
    let actor = open_slowly(&stage);
    assert_eq!(stage.look().picture().canvas(), canvas);
    let is_whole = format!("{actor}.scale_x == 1 && {actor}.opacity == 255");
    tell_shell(&stage.desk, &format!("if (!({is_whole})) throw 'it is small or faint'"));
    assert_a_click_works_again(&stage);
}

on_wayland!(a_lock_while_a_picture_waits_leaves_no_picture);
fn a_lock_while_a_picture_waits_leaves_no_picture() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.look().picture().canvas();
    let opening = format!("{}.get_transition('opacity')", open_slowly(&stage));
    let lock = "() => Main.sessionMode.pushMode('unlock-dialog')";
    tell_shell(&stage.desk, &format!("{opening}.connect('stopped', {lock})"));
    let seen = stage.agent.call("inspect", stage.app.target(json!({})));
    assert!(seen.jpeg.is_none(), "{seen}");
}

on_wayland!(the_remote_desktops_end_during_an_action_is_unknown_and_the_host_goes_on);
fn the_remote_desktops_end_during_an_action_is_unknown_and_the_host_goes_on() {
    let stage = Stage::new(Toolkit::Gtk3);
    let read = || stage.agent.call("clipboard_read", json!({})).succeeded()["text"].clone();
    stage.agent.call("clipboard_write", json!({"text": "kept"})).completed();
    let (call, access) = (begin_typing(&stage), "global.backend.get_remote_access_controller()");
    tell_shell(&stage.desk, &format!("{access}.inhibit_remote_access()"));
    stage.agent.finish(call).unknown();
    stage.person.assert_restored();
    tell_shell(&stage.desk, &format!("{access}.uninhibit_remote_access()"));
    assert_a_click_works_again(&stage);
    assert_eq!(read(), "kept");
}

on_wayland!(the_extensions_end_during_an_action_is_unknown_and_the_host_goes_on);
fn the_extensions_end_during_an_action_is_unknown_and_the_host_goes_on() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    turn_extension(&stage.desk, false);
    stage.agent.finish(call).unknown();
    turn_extension(&stage.desk, true);
    assert_a_click_works_again(&stage);
}

// The Shell turns an extension off and on whenever it turns off an earlier one, as at each lock.
on_wayland!(the_stop_key_works_when_the_extension_comes_late_or_again);
fn the_stop_key_works_when_the_extension_comes_late_or_again() {
    let desk = crate::desk();
    turn_extension(&desk, false);
    let _host = desk.host();
    assert!(status(&desk)["stop_key"].is_null());
    turn_extension(&desk, true);
    until("the key is held", || status(&desk)["stop_key"].is_string());
    turn_extension(&desk, false);
    turn_extension(&desk, true);
    until("the key pauses input", || {
        desk.session.press(&[Key::Control, Key::Alt, Key::Shift, Key::Y]);
        status(&desk)["paused"] == true
    });
}

// Without a login manager the Shell has no shield, so it is put into the shield's mode.
on_wayland!(nothing_is_seen_or_sent_on_the_lock_screen);
fn nothing_is_seen_or_sent_on_the_lock_screen() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    tell_shell(&stage.desk, "Main.sessionMode.pushMode('unlock-dialog')");
    crate::trust::off_limits::assert_blind_and_still(&stage, &seen);
    tell_shell(&stage.desk, "Main.sessionMode.popMode('unlock-dialog')");
    assert_a_click_works_again(&stage);
}

on_wayland!(a_shortcut_of_the_persons_is_refused);
fn a_shortcut_of_the_persons_is_refused() {
    let stage = Stage::new(Toolkit::Gtk3);
    tell_shell(&stage.desk, "global.display.grab_accelerator('<Control>b', 0)");
    stage.act("key", in_foreground(json!({"keys": ["a", "ctrl+b"]}))).refused("UNSUPPORTED");
    assert!(stage.app.events().named("key_down").is_empty());
}

// The Shell's prompts need services that a test has not, so one of their class stands in.
on_wayland!(no_key_reaches_a_prompt_of_the_shell);
fn no_key_reaches_a_prompt_of_the_shell() {
    let stage = Stage::new(Toolkit::Gtk3);
    tell_shell(&stage.desk, "Main.openRunDialog()");
    stage.agent.call("system_key", json!({"key": "escape"})).unknown();
    let prompt = "test.prompt = new (Object.getPrototypeOf(Main.runDialog.constructor))()";
    let count = "test.keys = 0; test.prompt.connect('captured-event::key', () => void test.keys++)";
    tell_shell(&stage.desk, &format!("{prompt}; {count}; test.prompt.open()"));
    stage.agent.call("system_key", json!({"key": "enter"})).refused("SYSTEM_UI_REFUSED");
    tell_shell(&stage.desk, "if (test.keys) throw 'a key reached it'");
}

/// Starts the service that passes apps' notifications on to the Shell.
pub fn start_notification_service(desk: &Desk) -> Process {
    let entry = "/usr/share/dbus-1/services/org.gnome.Shell.Notifications.service";
    let entry = std::fs::read_to_string(entry).unwrap();
    let start = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    let service = Process::start(desk.command("env").args(start.split(' ')), "gjs");
    wait_for_service(desk, "org.freedesktop.Notifications");
    service
}

fn notification(agent: &Agent, title: &str) -> Option<Value> {
    let listed = agent.call("notifications", json!({})).succeeded();
    listed["notifications"].as_array()?.iter().find(|it| it["title"] == title).cloned()
}

fn close(agent: &Agent, title: &str) -> Reply {
    let id = &until_some("it is listed", || notification(agent, title))["id"];
    agent.call("notification_action", json!({"id": id, "action": "close"}))
}

on_wayland!(a_dismissed_notification_is_no_longer_listed);
fn a_dismissed_notification_is_no_longer_listed() {
    let desk = crate::desk();
    let (_service, _host, agent) = (start_notification_service(&desk), desk.host(), desk.agent());
    for has_extension in [true, false] {
        turn_extension(&desk, has_extension);
        assert_eq!(notification(&agent, "Your code"), None);
        feed(desk.command("notify-send").arg("Your code"), b"").exited(0);
        until_some("it is listed", || notification(&agent, "Your code"));
        tell_shell(&desk, "Main.messageTray.getSources().forEach(it => it.destroy(2))");
        until("it has gone", || notification(&agent, "Your code").is_none());
    }
}

on_wayland!(a_running_apps_notification_is_closed_through_the_extension);
fn a_running_apps_notification_is_closed_through_the_extension() {
    let desk = crate::desk();
    let (_service, _host, agent) = (start_notification_service(&desk), desk.host(), desk.agent());
    assert_eq!(notification(&agent, "Call"), None);
    let mut sender = Process::start(desk.command("notify-send").args(["--wait", "Call"]), "it");
    turn_extension(&desk, false);
    close(&agent, "Call").refused("UNSUPPORTED");
    assert!(sender.is_running());
    turn_extension(&desk, true);
    close(&agent, "Call").completed();
    sender.wait();
}

on_wayland!(a_gtk_apps_notification_is_listed_and_closed);
fn a_gtk_apps_notification_is_listed_and_closed() {
    let desk = crate::desk();
    let mut add = desk.command("gdbus");
    add.args(["call", "--session", "--dest=org.gtk.Notifications"]);
    add.args([
        "--object-path=/org/gtk/Notifications",
        "--method=org.gtk.Notifications.AddNotification",
    ]);
    add.args(["org.xfce.mousepad", "saved", "{'title': <'Saved'>, 'body': <'All of it'>}"]);
    feed(&mut add, b"").exited(0);
    let (_host, agent) = (desk.host(), desk.agent());
    let listed = notification(&agent, "Saved").unwrap();
    assert_eq!([&listed["app"], &listed["body"]], ["Mousepad", "All of it"]);
    close(&agent, "Saved").completed();
    let titles =
        "Main.messageTray.getSources().flatMap(it => it.notifications).map(it => it.title)";
    assert!(!ask_shell(&desk, titles).contains("Saved"));
}

on_wayland!(setup_uses_the_desktops_own_gsettings_and_checks_that_the_setting_was_kept);
fn setup_uses_the_desktops_own_gsettings_and_checks_that_the_setting_was_kept() {
    let desk = crate::desk();
    let enabled = || ask_shell(&desk, "global.settings.get_strv('enabled-extensions')");
    tell_shell(
        &desk,
        "global.settings.reset('enabled-extensions'); imports.gi.Gio.Settings.sync()",
    );
    let mut setup = desk.product(&["setup", "gnome"]);
    feed(setup.env("GSETTINGS_BACKEND", "memory"), b"").exited(1).said("was not kept");

    std::os::unix::fs::symlink("/bin/true", desk.folder().join("gsettings")).unwrap();
    let path = format!("{}:{}", desk.folder().display(), desk.variable("PATH"));
    feed(desk.product(&["setup", "gnome"]).env("PATH", path), b"").exited(0);
    until("the Shell has the setting", || enabled().contains("@desktop-tools"));
}
