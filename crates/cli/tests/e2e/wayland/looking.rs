//! The list of windows, their pixels, and where their controls are.

use serde_json::json;
use testkit::{Picture, Toolkit, until};

use super::{in_foreground, is_on, on_wayland};
use crate::stage::Stage;

on_wayland!(native_and_xwayland_windows_are_listed_once_whichever_variable_the_host_has);
fn native_and_xwayland_windows_are_listed_once_whichever_variable_the_host_has() {
    let mut desk = crate::desk();
    let (native, host) = (desk.app_with(Toolkit::Gtk3, &["--title", "Native"]), desk.host());
    desk.set_variable("GDK_BACKEND", "x11");
    let old = desk.app_with(Toolkit::Gtk3, &["--title", "Old"]);
    // The person stays native: a key that passes through Xwayland may come after their log is read.
    desk.set_variable("GDK_BACKEND", "wayland");
    let mut stage = Stage::around(old, host, desk.agent(), desk);
    for wayland_display in [stage.desk.variable("WAYLAND_DISPLAY").to_owned(), String::new()] {
        stage.desk.set_variable("WAYLAND_DISPLAY", wayland_display);
        stage.restart_host();
        let listed = stage.agent.call("windows", json!({})).succeeded();
        let titles =
            listed["windows"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap());
        let mut titles = Vec::from_iter(titles);
        titles.sort_unstable();
        assert_eq!(titles, ["Native", "Old", "The person's window"]);
        stage.act_on("click", "Count", in_foreground(json!({}))).completed();
        stage.assert_counted_once();
        native.assert_untouched();
    }
}

on_wayland!(a_covered_window_shows_its_own_pixels_or_says_why_not: Gtk3, Gtk4, Qt6, Chromium);
fn a_covered_window_shows_its_own_pixels_or_says_why_not(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (session, cover) = (&stage.desk.session, stage.person.cover.window);
    let canvas = stage.look().picture().canvas();
    if is_on("sway") {
        session.move_by(cover, 560 - session.bounds(cover).x, 0);
        let seen = stage.look();
        assert_eq!(seen["image_error"]["code"], "NO_PICTURE", "{seen}");
        assert!(seen["image"].is_null());
        seen.element("Count");
    } else {
        stage.app.run("repaint");
        until("the picture shows it", || stage.look().picture().shows(canvas, Picture::REPAINTED));
        stage.person.assert_undisturbed();
    }
}

on_wayland!(the_screen_shows_the_window_in_front_at_its_place);
fn the_screen_shows_the_window_in_front_at_its_place() {
    let stage = Stage::new(Toolkit::Gtk3);
    let screen = || stage.agent.call("screen", json!({"image_size": 4096})).succeeded().picture();
    let canvas = stage.look().bounds("Canvas");
    let cover = stage.desk.session.bounds(stage.person.cover.window);
    let inside = (f64::from(cover.x + 100), f64::from(cover.y + 100));
    until("the screen shows the person's window", || screen().is(inside, Picture::COVER));
    assert_eq!(screen().shows(canvas, [Picture::COVER; 4]), !is_on("sway"));
    stage.assert_nothing_happened();

    stage.desk.session.activate(stage.app.window);
    until("the screen shows the canvas", || screen().shows(canvas, Picture::CANVAS));
}

#[track_caller]
pub fn assert_aim_is_true(stage: &Stage) {
    let seen = stage.agent.inspect_with(&stage.app, json!({"image_size": 4096}));
    let (window, picture) = (stage.desk.session.bounds(stage.app.window), seen.picture());
    let (drawn, scale) = (picture.canvas(), f64::from(window.width) / picture.width as f64);
    let expected = [
        drawn.x * scale + f64::from(window.x),
        drawn.y * scale + f64::from(window.y),
        drawn.width * scale,
    ];
    let bounds = seen.bounds("Canvas");
    let is_near = [bounds.x, bounds.y, bounds.width]
        .iter()
        .zip(expected)
        .all(|(got, wanted)| (got - wanted).abs() <= 2.0);
    assert!(is_near, "the canvas is listed at {bounds:?} and drawn at {expected:?}");

    stage
        .agent
        .act("click", &seen, in_foreground(json!({"point": drawn.point(0.1, 0.8)})))
        .completed();
    crate::stage::assert_stroke(&stage.app, &stage.app.events(), (0.1, 0.8), (0.1, 0.8));
}

on_wayland!(bounds_and_points_are_right_with_shadows: Gtk3, Gtk4, Qt5, Qt6, Chromium);
fn bounds_and_points_are_right_with_shadows(toolkit: Toolkit) {
    assert_aim_is_true(&Stage::on(crate::desk(), toolkit, &["--csd"]));
}

on_wayland!(bounds_and_points_are_right_at_a_fractional_scale: Gtk3, Gtk4, Qt6, Chromium);
fn bounds_and_points_are_right_at_a_fractional_scale(toolkit: Toolkit) {
    let desk = testkit::Desk::with_screen(crate::BINARY, 1920, 1200);
    desk.session.set_scale(1.5);
    let stage = Stage::on(desk, toolkit, &["--csd"]);
    assert_aim_is_true(&stage);
    stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    stage.assert_counted_once();
}
