//! The stop key, and whom GNOME and KDE serve.

use serde_json::json;
use testkit::{Key, Toolkit, until};

use super::{is_on, on_wayland};
use crate::shell::feed;
use crate::stage::Stage;

on_wayland!(the_stop_key_pauses_input);
fn the_stop_key_pauses_input() {
    let stage = Stage::new(Toolkit::Gtk3);
    let status = || feed(&mut stage.desk.product(&["status"]), b"").exited(0).json();
    until("the key is held", || status()["stop_key"].is_string());
    stage.desk.session.press(&[
        Key::Control,
        Key::Alt,
        Key::Shift,
        if is_on("gnome") { Key::Y } else { Key::Escape },
    ]);
    until("input is paused", || status()["paused"] == true);
    stage.act_on("click", "Count", json!({})).refused("PAUSED");
    stage.app.assert_untouched();
}

on_wayland!(a_copy_of_the_program_is_served_only_as_setup_allows);
fn a_copy_of_the_program_is_served_only_as_setup_allows() {
    let desk = crate::desk();
    let copy = desk.folder().join("desktop-tools");
    assert!(desk.command("cp").arg(crate::BINARY).arg(&copy).status().unwrap().success());
    let has_input = || {
        let ran = feed(desk.command(&copy).arg("doctor"), b"");
        let report = ran.output;
        let is_ok =
            report.lines().any(|it| it.starts_with("ok") && it.contains("foreground input"));
        assert!(is_ok || report.contains("Run `desktop-tools setup"), "{report}");
        assert!(is_ok || ran.code == Some(1), "{report}");
        is_ok && ran.code == Some(0)
    };
    assert_eq!(has_input(), is_on("sway"));
    let desktop = if is_on("gnome") { "gnome" } else { "kde" };
    feed(desk.product(&["setup", desktop, "--program"]).arg(&copy), b"").exited(0);
    until("the desktop has noticed", has_input);
}
