//! `windows`, `screen` and `inspect`.

use serde_json::{Value, json};
use testkit::{Picture, Reply, Toolkit};

use crate::sights::look_for;
use crate::stage::{Stage, on_canvas, on_each};
use crate::system::PLAIN;

fn titles(reply: &Reply) -> Vec<&str> {
    reply["windows"].as_array().unwrap().iter().filter_map(|row| row["title"].as_str()).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn windows_are_listed_front_first_with_their_real_process_and_bounds() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let tk = stage.add(Toolkit::Tk, "Tk 世界");
    let all = stage.agent.call("windows", json!({})).succeeded();
    assert_eq!(titles(&all), ["The person's window", "Tk 世界", "GTK 3 fixture"]);
    for (row, app) in
        all["windows"].as_array().unwrap().iter().zip([&stage.person.cover, &tk, &stage.app])
    {
        assert_eq!(row["target"]["pid"], app.pid);
        assert_eq!(row["target"]["window_id"], app.window);
        assert_eq!(row["target"]["bounds"], stage.desk.session.bounds(app.window).json());
        assert_eq!(row["key"] == true, app.pid == stage.person.cover.pid);
    }
    assert_eq!(titles(&stage.agent.call("windows", json!({"pid": tk.pid}))), ["Tk 世界"]);
    stage
        .agent
        .call("inspect", json!({"pid": tk.pid, "window": stage.app.window}))
        .failed("WINDOW_NOT_FOUND");
    stage.assert_nothing_happened();

    let dialog = stage.open_dialog();
    let own = stage.agent.call("windows", json!({"pid": stage.app.pid}));
    assert_eq!(own["windows"][0]["target"]["window_id"], dialog);
    assert_eq!(own["windows"][0]["sheet_of_window_id"], stage.app.window);
}

#[cfg(target_os = "linux")]
#[test]
fn the_screen_is_what_the_person_sees_and_gives_no_snapshot() {
    let stage = Stage::new(Toolkit::Gtk3);
    let screen = stage.agent.call("screen", json!({})).succeeded();
    assert!(screen.picture().share_of(Picture::COVER) > 0.99);
    assert_eq!(screen["image"]["height"], 768);
    assert_eq!(
        screen["displays"][0]["bounds"],
        json!({"x": 0, "y": 0, "width": 1280, "height": 800})
    );
    assert_eq!(titles(&screen), ["The person's window", "GTK 3 fixture"]);
    assert!(screen["snapshot_id"].is_null());

    stage.look();
    let screen = stage.agent.call("screen", json!({})).succeeded();
    assert!(
        screen.picture().share_of(Picture::COVER) > 0.99,
        "inspecting showed the covered window"
    );
    stage.assert_nothing_happened();
    stage.desk.session.activate(stage.app.window);
    stage.agent.call("screen", json!({})).picture().canvas();
}

on_each!(a_window_out_of_sight_gives_its_own_pixels_or_a_reason: Gtk3, Qt6);
#[cfg(target_os = "linux")]
fn a_window_out_of_sight_gives_its_own_pixels_or_a_reason(toolkit: Toolkit) {
    for reason in ["minimized", "other_space"] {
        let stage = Stage::new(toolkit);
        let before = stage.look();
        match reason {
            "minimized" => stage.desk.session.minimize(stage.app.window),
            _ => stage.desk.session.send_to_other_workspace(stage.app.window),
        }
        let listed = stage.agent.call("windows", json!({"pid": stage.app.pid}));
        assert_eq!(
            listed["windows"][0]["availability"],
            json!({"state": "unavailable", "reason": reason})
        );
        let seen = stage.agent.call("inspect", stage.app.target(json!({})));
        if seen.jpeg.is_some() {
            seen.picture().canvas();
        } else {
            let codes = [&seen["image_error"]["code"], &seen["error"]["code"]];
            assert!(codes.contains(&&json!("WINDOW_UNAVAILABLE")), "{seen}");
        }
        assert_eq!(stage.agent.act("click", &before, on_canvas(&before)).outcome(), "refused");
        stage.assert_nothing_happened();
    }
}

/// It cannot repaint what the cover hid.
#[test]
fn a_frozen_covered_window_gives_no_false_picture() {
    let stage = Stage::new(Toolkit::USUAL);
    stage.app.freeze();
    let seen = stage.agent.call("inspect", stage.app.target(json!({})));
    if seen.jpeg.is_some() {
        seen.picture().canvas();
    } else {
        assert!(seen["image_error"].is_object() || seen["error"].is_object(), "{seen}");
    }
    stage.app.thaw();
    stage.look().picture().canvas();
}

on_each!(a_window_that_was_just_raised_shows_its_own_pixels: Gtk3, Gtk4, Qt6);
fn a_window_that_was_just_raised_shows_its_own_pixels(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.freeze();
    stage.desk.session.activate(stage.app.window);
    let call = stage.agent.begin("inspect", stage.app.target(json!({"mode": "pixels"})));
    stage.app.thaw();
    stage.agent.finish(call).picture().canvas();
}

#[cfg(target_os = "linux")]
#[test]
fn pictures_are_saved_whole_or_cropped_and_replace_nothing_unasked() {
    let stage = Stage::new(Toolkit::Gtk3);
    let path = stage.desk.folder().join("a picture é.png");
    let save = |options: Value| {
        stage
            .agent
            .call("inspect", stage.app.target(testkit::merged(json!({"save_path": path}), options)))
    };
    assert_eq!(
        save(json!({"image_size": 100}))["saved"],
        json!({"path": path, "width": 640, "height": 440})
    );
    let canvas = Picture::from_png(&path).canvas();
    assert_eq!((canvas.x, canvas.y, canvas.width, canvas.height), (340.0, 220.0, 280.0, 200.0));

    save(json!({})).failed("FILE_EXISTS");
    let window = stage.desk.session.bounds(stage.app.window);
    let red = json!({"x": window.x + 340, "y": window.y + 220, "width": 140, "height": 100});
    save(json!({"overwrite": true, "region": red})).succeeded();
    let cropped = Picture::from_png(&path);
    assert_eq!(
        (cropped.width, cropped.height, cropped.share_of(Picture::CANVAS[0])),
        (140, 100, 1.0)
    );

    let link = stage.desk.folder().join("link.png");
    std::os::unix::fs::symlink(&path, &link).unwrap();
    save(json!({"save_path": link, "overwrite": true})).failed("FILE_EXISTS");
    save(json!({"save_path": stage.desk.folder().join("missing/a.png")})).failed("SAVE_FAILED");
    save(json!({"save_path": "relative.png"})).failed("INVALID_ARGUMENTS");
    assert_eq!(Picture::from_png(&path).width, 140);

    stage.agent.call("screen", json!({"save_path": path, "overwrite": true})).succeeded();
    let screen = Picture::from_png(&path);
    assert_eq!((screen.width, screen.height, screen.share_of(Picture::COVER)), (1280, 800, 1.0));
}

#[test]
fn recognised_text_can_be_clicked() {
    let stage = Stage::new(PLAIN);
    stage.app.command("hide", json!({"control": "other"}));
    stage.app.command("relabel", json!({"control": "count", "label": "Continue"}));
    let seen = stage.agent.inspect_with(&stage.app, json!({"ocr": true}));
    let lines = seen["recognized_text"]["lines"].as_array().expect("text. Install tesseract-ocr");
    let Some(line) = lines.iter().find(|line| line["text"] == "Continue") else { panic!("{seen}") };
    let middle = |start: &str, size: &str| {
        line["box"][start].as_f64().unwrap() + line["box"][size].as_f64().unwrap() / 2.0
    };
    let point = json!({"x": middle("x", "width"), "y": middle("y", "height")});
    stage.agent.act("click", &seen, json!({"point": point})).completed();
    stage.assert_counted_once();
}

on_each!(controls_have_the_same_roles_and_lasting_ids: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn controls_have_the_same_roles_and_lasting_ids(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("name", "Ada");
    let seen = stage.look();
    let roles = [
        ("Count", "button"),
        ("Express", "checkbox"),
        ("Name", "textField"),
        ("Count: 0", "staticText"),
    ];
    for (label, role) in roles {
        assert_eq!(seen.element(label)["role"], role, "{label}");
    }
    assert_eq!(seen.element("Name")["value"], "Ada");
    stage.app.command("remove", json!({"control": "other"}));
    let later = stage.look();
    for label in ["Count", "Express", "Name", "Row 2"] {
        assert_eq!(later.id(label), seen.id(label), "{label}");
    }
    stage.assert_nothing_happened();
}

on_each!(query_and_scope_reach_what_is_scrolled_away: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn query_and_scope_reach_what_is_scrolled_away(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    assert!(seen.find("Row 77").is_none());
    assert!(seen["offscreen_omitted"].as_u64() > Some(0), "the cut is not stated: {seen}");

    let scope = json!({"snapshot": seen.snapshot(), "element": seen.id("List")});
    let scoped = stage.agent.inspect_with(&stage.app, json!({"scope": scope}));
    scoped.element("Row 77");
    assert!(scoped.find("Count").is_none());

    let found = stage.agent.inspect_with(&stage.app, json!({"query": "row 77"}));
    assert_eq!(found.element("Row 77")["offscreen"], true);
    assert!(found.find("Row 7").is_none());
    let reply = stage.click(&found, "Row 77");
    if reply.outcome() == "completed" {
        assert_eq!(stage.app.events().only("selected")["row"], "Row 77");
    } else {
        reply.refused("ELEMENT_OFF_SCREEN");
    }
    stage.assert_nothing_happened();
}

#[test]
fn the_picture_or_the_controls_can_be_left_out() {
    let stage = Stage::new(Toolkit::USUAL);
    let pixels = stage.look_at_pixels();
    assert!(pixels.elements().is_empty());
    let blind = stage.agent.inspect_with(&stage.app, json!({"screenshot": false}));
    assert!(blind.jpeg.is_none());
    stage.agent.act("click", &blind, on_canvas(&pixels)).refused("NO_PICTURE");
    stage.assert_nothing_happened();

    let after = stage.agent.act(
        "click",
        &blind,
        json!({"element": blind.id("Count"), "screenshot": false}),
    );
    assert!(after.jpeg.is_none() && after.find("Count: 1").is_some(), "{after}");
    let after = stage
        .agent
        .act("click", &after, json!({"element": after.id("Count"), "observe": "none"}))
        .completed();
    assert!(after.jpeg.is_none() && after["snapshot_id"].is_null(), "{after}");
    assert_eq!(stage.app.state()["count"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn ocr_without_tesseract_names_its_package_and_writes_no_file() {
    let desk = crate::desk();
    let _host = desk.start_host(desk.product(&["host", "--allow-all"]).env("PATH", desk.folder()));
    let (agent, app, path) = (desk.agent(), desk.app(Toolkit::Tk), desk.folder().join("a.png"));
    let options = json!({"ocr": true, "save_path": path});
    for (tool, arguments) in [("inspect", app.target(options.clone())), ("screen", options)] {
        let reply = agent.call(tool, arguments).failed("OCR_UNAVAILABLE");
        assert!(reply["error"]["hint"].as_str().unwrap().contains("tesseract-ocr"), "{reply}");
    }
    assert!(!path.exists());
}

on_each!(a_look_waits_for_a_page_that_is_loading: Chromium, Firefox);
fn a_look_waits_for_a_page_that_is_loading(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    assert!(stage.look()["page_loading"].is_null());
    stage.app.command("load_slowly", json!({"seconds": 2}));
    let seen = look_for(&stage.agent, "Slow");
    seen.element("Second half");
    assert!(seen["page_loading"].is_null(), "{seen}");
}

on_each!(a_look_says_that_a_page_is_still_loading: Chromium, Firefox);
fn a_look_says_that_a_page_is_still_loading(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.look();
    stage.app.command("load_slowly", json!({"seconds": 600}));
    assert_eq!(look_for(&stage.agent, "Slow")["page_loading"], true);
}

#[test]
fn a_point_in_a_zoomed_picture_lands_where_it_was_meant_or_nowhere() {
    let stage = Stage::new(Toolkit::USUAL);
    let zoom = |more| stage.agent.inspect_with(&stage.app, more);
    let small = zoom(json!({"image_size": 320}));
    let canvas = small.picture().canvas();
    let part = json!({"x": canvas.x, "y": canvas.y, "width": canvas.width, "height": canvas.height, "unit": "px"});
    let seen = zoom(json!({"image_size": 320, "zoom": part}));
    let width = seen["image"]["width"].as_f64().unwrap();
    assert!(width > 1.8 * canvas.width && seen["zoom"]["note"].is_string(), "{seen}");

    let click = |seen, point| stage.agent.act("click", seen, json!({"point": point}));
    let meant =
        testkit::merged(seen.picture().canvas().point(0.75, 0.25), json!({"unit": "zoom_pixel"}));
    click(&seen, json!({"x": 0.75, "y": 0.25})).refused("INVALID_ARGUMENTS");
    click(&small, meant.clone()).refused("INVALID_ARGUMENTS");
    click(&seen, json!({"x": 1.1, "y": 0.2, "unit": "zoom_fraction"}))
        .refused("POINT_OUTSIDE_WINDOW");
    stage.app.assert_untouched();
    click(&seen, meant).delivered();
    crate::stage::assert_stroke(&stage.app, &stage.app.events(), (0.75, 0.25), (0.75, 0.25));

    for (x, width, unit) in [
        (0.9, 0.5, "fraction"),
        (100.0, 50.0, "fraction"),
        (5000.0, 9.0, "pixel"),
        (0.0, 0.0, "pixel"),
    ] {
        let part = json!({"x": x, "y": 0, "width": width, "height": 1, "unit": unit});
        stage
            .agent
            .call("inspect", stage.app.target(json!({"zoom": part})))
            .failed("INVALID_ARGUMENTS");
    }
}
