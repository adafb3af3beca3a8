//! When a model gets a picture after an action, and which picture its points are checked against.

use serde_json::{Value, json};
use testkit::{Agent, Reply, Toolkit, merged};

use crate::stage::{Stage, is_at, on_canvas, on_each};

/// Clicks the control of that label in `seen`, on the snapshot of `latest`.
#[track_caller]
fn click(model: &Agent, (seen, latest): (&Reply, &Reply), label: &str, options: Value) -> Reply {
    let line = seen.outline().lines().find(|line| line.contains(&format!("{label:?}"))).unwrap();
    let element = line.split_whitespace().next();
    model.act("click", latest, merged(json!({"element": element}), options)).completed()
}

on_each!(a_picture_comes_only_with_a_change_that_the_outline_lacks: Gtk3, Qt6, Chromium);
fn a_picture_comes_only_with_a_change_that_the_outline_lacks(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let model = stage.desk.model();
    let seen = model.inspect(&stage.app);
    let mut latest = click(&model, (&seen, &seen), "Count", json!({"screenshot": true}));
    assert!(latest.jpeg.is_some());
    for label in ["Count", "Express", "Name", "Count"] {
        latest = click(&model, (&seen, &latest), label, json!({}));
        assert!(latest.jpeg.is_none(), "{label}: {}", latest.outline());
    }

    stage.app.run("repaint");
    let declined = click(&model, (&seen, &latest), "Count", json!({"screenshot": false}));
    assert!(declined.jpeg.is_none());
    let repainted = click(&model, (&seen, &declined), "Count", json!({}));
    assert!(repainted.jpeg.is_some());
    assert!(click(&model, (&seen, &repainted), "Count", json!({})).jpeg.is_none());
}

#[test]
fn a_point_is_checked_against_the_last_picture_that_the_model_saw() {
    let stage = Stage::new(Toolkit::USUAL);
    let model = stage.desk.model();
    let seen = model.inspect(&stage.app);
    let unseen = click(&model, (&seen, &seen), "Count", json!({}));
    assert!(unseen.jpeg.is_none());
    stage.app.events();

    let animated = merged(on_canvas(&seen), json!({"animated": true}));
    assert!(model.act("click", &unseen, animated).refused("NO_PICTURE").jpeg.is_some());
    stage.app.assert_untouched();
    let pointed = model.act("click", &unseen, on_canvas(&seen)).delivered();
    assert!(is_at(&stage.app, stage.app.events().only("press"), (0.25, 0.25)));
    assert!(pointed.jpeg.is_some());

    // The outline tells of the new text, so no picture does.
    stage.app.command("set_text", json!({"control": "notes", "text": "MMMM MMMM\n".repeat(4)}));
    let unseen = click(&model, (&seen, &pointed), "Count", json!({}));
    assert!(unseen.jpeg.is_none());
    stage.app.events();
    let on_notes = json!({"point": {"x": 0.08, "y": 0.35}});
    let fresh = model.act("click", &unseen, on_notes.clone()).refused("PIXELS_CHANGED");
    assert!(fresh.jpeg.is_some());
    stage.app.assert_untouched();
    model.act("click", &fresh, on_notes).delivered();
}

#[test]
fn a_scroll_tells_whether_anything_moved_and_a_declined_picture_takes_no_point() {
    let stage = Stage::new(Toolkit::USUAL);
    let list = stage.look().id("List").clone();
    let model = stage.desk.model();
    let seen = model.inspect(&stage.app);
    let scroll = |latest: &Reply, direction: &str| {
        model.act("scroll", latest, json!({"element": list, "direction": direction, "amount": 3}))
    };
    let counted = click(&model, (&seen, &seen), "Count", json!({}));
    let still = scroll(&counted, "left");
    assert_eq!(still["action"]["content_moved"], false, "{still}");
    let moved = scroll(&still, "down");
    assert_eq!(moved["action"]["content_moved"], true, "{moved}");

    let declined = click(&model, (&seen, &moved), "Count", json!({"screenshot": false}));
    model.act("click", &declined, on_canvas(&seen)).refused("NO_PICTURE");
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_without_controls_always_gets_its_picture() {
    let stage = Stage::new(Toolkit::Tk);
    let model = stage.desk.model();
    let seen = model.inspect_with(&stage.app, json!({"screenshot": false}));
    assert!(model.act("key", &seen, json!({"key": "f9"})).jpeg.is_some());
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_models_picture_is_held_to_2000_pixels() {
    let desk = testkit::Desk::with_screen(crate::BINARY, 2560, 800);
    let (_host, largest) = (desk.host(), json!({"image_size": 4096}));
    let width = |agent: Agent| agent.call("screen", largest.clone())["image"]["width"].clone();
    assert_eq!([width(desk.model()), width(desk.agent())], [2000, 2560]);
}
