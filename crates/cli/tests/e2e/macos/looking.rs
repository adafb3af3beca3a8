//! Windows and pictures, on a desktop that also has the person's own apps and any display.

use serde_json::json;
use testkit::macos::main_display;
use testkit::{Picture, Toolkit};

use super::row;
use crate::stage::{Stage, assert_stroke, on_canvas};

#[test]
fn windows_are_listed_front_first_with_their_title_bars() {
    let mut stage = Stage::new(Toolkit::AppKit);
    let other = stage.add(Toolkit::AppKit, "Other 世界");
    let listed = stage.agent.call("windows", json!({})).succeeded();
    let apps = [&stage.person.cover, &other, &stage.app];
    let mut rows = listed["windows"].as_array().unwrap().clone();
    rows.retain(|row| apps.iter().any(|app| row["target"]["pid"] == app.pid));
    let titles: Vec<_> = rows.iter().map(|row| &row["title"]).collect();
    assert_eq!(titles, ["The person's window", "Other 世界", "AppKit fixture"]);
    for (row, app) in rows.iter().zip(apps) {
        assert_eq!(row["target"]["window_id"], app.window);
        assert_eq!(row["target"]["bounds"], stage.desk.session.bounds(app.window).json());
        assert_eq!(row["key"] == true, app.pid == stage.person.cover.pid);
    }
    assert_eq!(rows[2]["target"]["bounds"]["height"].as_f64(), Some(440.0 + stage.app.title_bar));
    stage.assert_nothing_happened();
}

#[test]
fn a_point_lands_where_it_appears_in_a_picture_of_any_size() {
    const SPOT: (f64, f64) = (0.1, 0.8);
    let stage = Stage::new(Toolkit::AppKit);
    for image_size in [400, 4096] {
        let seen = stage.agent.inspect_with(&stage.app, json!({"image_size": image_size}));
        let picture = seen.picture();
        assert_eq!(seen["image"], json!({"width": picture.width, "height": picture.height}));
        let point = picture.canvas().point(SPOT.0, SPOT.1);
        stage.agent.act("click", &seen, json!({"point": point})).delivered();
        assert_stroke(&stage.app, &stage.app.events(), SPOT, SPOT);
    }
    stage.person.assert_undisturbed();
}

#[test]
fn the_screen_is_what_the_person_sees_and_vision_reads_it() {
    let stage = Stage::new(Toolkit::AppKit);
    let screen = || stage.agent.call("screen", json!({"ocr": true})).succeeded();
    let covered = screen();
    // The menu bar and the Dock lie above their window.
    assert!(covered.picture().share_of(Picture::COVER) > 0.75);
    assert_eq!(covered["displays"][0]["bounds"], main_display().json());
    assert!(!covered["recognized_text"].to_string().contains("Express"), "{covered}");
    stage.assert_nothing_happened();

    stage.desk.session.activate(stage.app.window);
    stage.app.events();
    let (shown, window) = (screen(), stage.desk.session.bounds(stage.app.window));
    let line =
        row(&shown["recognized_text"]["lines"], |it| it["text"].to_string().contains("Express"));
    // Vision counts from the bottom.
    let top = line["box"]["y"].as_f64().unwrap() * f64::from(main_display().height);
    let within = top - f64::from(window.y) - stage.app.title_bar;
    assert!((20.0..56.0).contains(&within), "{line} in {window:?}");
}

#[test]
fn a_minimised_window_says_so_and_gets_no_click() {
    let stage = Stage::new(Toolkit::AppKit);
    let before = stage.look();
    stage.desk.session.minimize(stage.app.window);
    let listed = stage.agent.call("windows", json!({"pid": stage.app.pid})).succeeded();
    assert_eq!(listed["windows"][0]["availability"]["reason"], "minimized");
    assert_eq!(stage.agent.act("click", &before, on_canvas(&before)).outcome(), "refused");
    stage.assert_nothing_happened();
    stage.on_window("focus", json!({})).completed();
    assert_eq!(stage.desk.session.surroundings().focus, Some(stage.app.window));
}
