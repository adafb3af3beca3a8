//! A point in the picture, and an element, land where they appear.

use serde_json::{Value, json};
use testkit::Toolkit;

use crate::stage::{Stage, assert_stroke, on_each};

const SPOT: (f64, f64) = (0.1, 0.8);

#[track_caller]
fn assert_aim_is_true(stage: &Stage, inspect: &Value) {
    for as_fractions in [false, true] {
        let seen = stage.agent.inspect_with(&stage.app, inspect.clone());
        let picture = seen.picture();
        assert_eq!(seen["image"], json!({"width": picture.width, "height": picture.height}));
        let (x, y) = picture.canvas().at(SPOT.0, SPOT.1);
        let fractions = json!({"x": x / picture.width as f64, "y": y / picture.height as f64});
        let point = if as_fractions { fractions } else { picture.canvas().point(SPOT.0, SPOT.1) };
        stage.agent.act("click", &seen, json!({"point": point})).completed();
        assert_stroke(&stage.app, &stage.app.events(), SPOT, SPOT);
    }
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    assert_bounds_match_the_picture(stage);
    stage.person.assert_undisturbed();
}

/// The canvas's own bounds are where its colours are.
#[track_caller]
fn assert_bounds_match_the_picture(stage: &Stage) {
    let seen = stage.agent.inspect_with(&stage.app, json!({"image_size": 4096}));
    let windows = stage.agent.call("windows", json!({"pid": stage.app.pid})).succeeded();
    let (window, drawn) = (&windows["windows"][0]["target"]["bounds"], seen.picture().canvas());
    let expected = [
        drawn.x + window["x"].as_f64().unwrap(),
        drawn.y + window["y"].as_f64().unwrap(),
        drawn.width,
    ];
    let bounds = seen.bounds("Canvas");
    let near = [bounds.x, bounds.y, bounds.width]
        .iter()
        .zip(expected)
        .all(|(got, wanted)| (got - wanted).abs() <= 2.0);
    assert!(near, "the canvas is listed at {bounds:?} and drawn at {expected:?}");
}

on_each!(in_a_smaller_picture: Gtk3, Qt6);
fn in_a_smaller_picture(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let small = json!({"image_size": 400});
    assert_eq!(
        stage.agent.inspect_with(&stage.app, small.clone())["image"],
        json!({"width": 400, "height": 275})
    );
    assert_aim_is_true(&stage, &small);
}

on_each!(with_decorations_and_shadows_of_the_apps_own: Gtk3, Gtk4);
fn with_decorations_and_shadows_of_the_apps_own(toolkit: Toolkit) {
    let desk = crate::desk();
    desk.session.allow_shadows();
    let stage = Stage::on(desk, toolkit, &["--csd"]);
    assert!(stage.desk.session.bounds(stage.app.window).width > 660, "the app drew no shadow");
    assert_eq!(stage.look()["image"]["width"], 640);
    assert_aim_is_true(&stage, &json!({}));
}

on_each!(in_an_app_scaled_twice: Gtk3, Gtk4, Qt5, Qt6);
fn in_an_app_scaled_twice(toolkit: Toolkit) {
    let mut desk = testkit::Desk::with_screen(crate::BINARY, 1600, 1200);
    let host = desk.host();
    let person = desk.person();
    desk.set_variable("GDK_SCALE", 2);
    desk.set_variable("QT_SCALE_FACTOR", 2);
    let mut stage = Stage { app: desk.app(toolkit), agent: desk.agent(), host, person, desk };
    stage.person.return_to_work();
    assert_eq!(stage.desk.session.bounds(stage.app.window).width, 1280);
    assert_eq!(stage.look()["image"]["height"], 768);
    assert_aim_is_true(&stage, &json!({}));
}

on_each!(on_a_second_monitor: Gtk3, Qt6);
fn on_a_second_monitor(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.desk.session.split_into_two_monitors();
    let left = stage.desk.session.bounds(stage.app.window).x;
    stage.desk.session.move_by(stage.app.window, 640 - left, 0);
    stage.person.return_to_work();
    assert_aim_is_true(&stage, &json!({}));

    let windows = stage.agent.call("windows", json!({"pid": stage.app.pid}));
    assert_eq!(windows["windows"][0]["display_index"], 1);
    stage.desk.session.activate(stage.app.window);
    let second = stage.agent.call("screen", json!({"display": 1})).succeeded();
    assert_eq!(
        second["displays"][1]["bounds"],
        json!({"x": 640, "y": 0, "width": 640, "height": 800})
    );
    assert!(second.picture().canvas().x < 400.0);
    stage.agent.call("screen", json!({"display": 2})).failed("DISPLAY_NOT_FOUND");
}

on_each!(in_a_window_partly_off_screen: Gtk3, Qt6);
fn in_a_window_partly_off_screen(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let session = &stage.desk.session;
    session.move_by(stage.app.window, -session.bounds(stage.app.window).x - 60, 0);
    assert_eq!(session.bounds(stage.app.window).x, -60);
    assert_aim_is_true(&stage, &json!({}));

    // Beyond the screen's edge a click either lands on its spot or is not sent at all.
    session.move_by(stage.app.window, 1000, 0);
    let reply = stage.act_on_canvas("click", json!({}));
    if reply.outcome() == "completed" {
        assert_stroke(&stage.app, &stage.app.events(), (0.25, 0.25), (0.25, 0.25));
    } else {
        reply.refused("POINT_OUTSIDE_WINDOW");
    }
    stage.assert_nothing_happened();
}
