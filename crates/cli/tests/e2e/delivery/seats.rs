//! The table's rows again, with the person in Chromium, or in another window of the target's own app.

use serde_json::json;
use testkit::{Key, Rhythm, Toolkit, Typist, until, until_some};

use super::{Cell, Column, canvas};
use crate::stage::{Stage, on_each};

fn title(toolkit: Toolkit) -> &'static str {
    match toolkit {
        Toolkit::Gtk3 => "GTK 3",
        Toolkit::Gtk4 => "GTK 4",
        Toolkit::Qt6 => "Qt 6",
        Toolkit::Chromium => "Chromium",
        Toolkit::Firefox => "Firefox",
        Toolkit::Tk => "Tk",
        _ => "xterm",
    }
}

/// Looks and acts in every way, and gives what the person typed meanwhile.
fn work(stage: &Stage, toolkit: Toolkit, always_waits: bool) -> String {
    let typist = Typist::start(&stage.desk, Rhythm::Steady, true);
    stage.look();
    stage.look_at_pixels();
    stage.look();
    let mut typed = typist.finish();
    use Column::*;
    for column in [Chord, UnicodeText, Click, PointClick, Scroll, Drag] {
        let mut cell = Cell::new(stage, ("X11", title(toolkit)), column as usize);
        if cell.claim != "no tree" {
            cell.waits |= always_waits;
            stage.app.events();
            canvas::check(&cell, column);
            typed += &cell.typed.take();
        }
    }
    // A focus that was lent and not put right would take these.
    typed + &Typist::start(&stage.desk, Rhythm::Once, false).finish()
}

on_each!(the_person_types_in_chromium: Gtk3, Gtk4, Qt6, Xterm);
fn the_person_types_in_chromium(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "");
    let browser = stage.desk.app_with(Toolkit::Chromium, &["--title", "Theirs"]);
    stage.desk.session.activate(browser.window);
    browser.command("focus", json!({"control": "notes"}));
    let devices = stage.desk.session.input_devices();
    let typed = work(&stage, toolkit, false);
    assert_eq!(browser.state()["notes"], typed);
    assert_eq!(stage.desk.session.input_devices(), devices);
}

on_each!(the_person_types_in_the_same_app: Gtk3, Gtk4, Qt6, Tk, Chromium, Firefox);
fn the_person_types_in_the_same_app(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "");
    stage.app.run("their_window");
    let session = &stage.desk.session;
    let theirs = until_some("their window is shown", || session.window("Their window"));
    session.activate(theirs);
    // An app that has only just shown a window may drop the first keys for it.
    let their_text = || stage.app.run("their_text")["text"].as_str().unwrap().to_owned();
    until("their window takes keys", || {
        session.press(&[Key::A]);
        !their_text().is_empty()
    });
    stage.app.events();
    let typed = work(&stage, toolkit, !matches!(toolkit, Toolkit::Gtk3 | Toolkit::Gtk4));
    assert_eq!(their_text().trim_start_matches('a'), typed);
    assert_eq!(session.surroundings().focus, Some(theirs));
}

// Each return of a borrowed focus ends a synthetic focus in the person's app. These toolkits answer
// a press in a window that they believe unfocused by activating it.
on_each!(a_focus_borrowed_meanwhile_makes_no_click_activate_its_window: Qt6, Chromium);
fn a_focus_borrowed_meanwhile_makes_no_click_activate_its_window(toolkit: Toolkit) {
    const CLICKS: usize = 12;
    let stage = Stage::new(toolkit);
    let other = stage.desk.app_with(Toolkit::Gtk4, &["--title", "Other"]);
    other.command("focus", json!({"control": "notes"}));
    stage.app.run("their_window");
    let session = &stage.desk.session;
    session.activate(until_some("their window is shown", || session.window("Their window")));
    let (before, typist) = (session.surroundings(), stage.desk.agent());
    let text = json!({"text": "x ".repeat(15_000), "route": "type"});
    let seen = typist.call("inspect", other.target(json!({})));
    let typing = typist.begin_act("insert", &seen, text);
    other.wait_for(json!({"event": "key_down"}));
    for _ in 0..CLICKS / 2 {
        stage.act_on("click", "Count", json!({})).completed();
        stage.act_on("click", "Express", json!({})).completed();
    }
    typist.cancel(typing);
    assert_eq!(stage.app.state()["count"], CLICKS / 2);
    assert_eq!(session.surroundings(), before);
}
