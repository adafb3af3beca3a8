//! What only GNOME has: an extension and a remote desktop that can end, and its own lock screen.

use serde_json::json;
use testkit::{Desk, Key, Process, Toolkit, until};

use super::{begin_typing, in_foreground, on_wayland};
use crate::shell::{feed, status};
use crate::stage::Stage;

fn tell_shell(desk: &Desk, code: &str) {
    let mut call = desk.command("gdbus");
    call.args(["call", "--session", "--dest=org.gnome.Shell", "--object-path=/org/gnome/Shell"]);
    feed(call.args(["--method=org.gnome.Shell.Eval", &format!("{code:?}")]), b"").said("(true,");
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
    // Without a GPU the Shell animates nothing.
    let settings = "imports.gi.St.Settings.get()";
    tell_shell(&stage.desk, &format!("{settings}.uninhibit_animations()"));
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

on_wayland!(a_dismissed_notification_is_no_longer_listed);
fn a_dismissed_notification_is_no_longer_listed() {
    let stage = Stage::new(Toolkit::Gtk3);
    let is_listed = || {
        stage.agent.call("notifications", json!({})).succeeded().to_string().contains("Your code")
    };
    assert!(!is_listed());
    let entry = "/usr/share/dbus-1/services/org.gnome.Shell.Notifications.service";
    let entry = std::fs::read_to_string(entry).unwrap();
    let start = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();
    let _service = Process::start(stage.desk.command("env").args(start.split(' ')), "gjs");
    let mut owner = stage.desk.command("gdbus");
    feed(owner.args(["wait", "--timeout=60", "--session", "org.freedesktop.Notifications"]), b"")
        .exited(0);
    feed(stage.desk.command("notify-send").arg("Your code"), b"").exited(0);
    until("it is listed", is_listed);
    tell_shell(&stage.desk, "Main.messageTray.getSources().forEach(it => it.destroy(2))");
    until("it has gone", || !is_listed());
}
