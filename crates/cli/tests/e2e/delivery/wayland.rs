//! The tables for Wayland: apps behind a relay, and X11 apps under Xwayland.

use serde_json::json;
use testkit::{Toolkit, merged};

use super::{Cell, HEADINGS, check_cells, table};
use crate::sights::find_window;
use crate::stage::Stage;
use crate::wayland::on_wayland;

type Check = fn(&Cell, Toolkit);

const RELAYED: &str = "Wayland, behind a relay";
const XWAYLAND: &str = "Xwayland";
/// The columns that only a relay has, each with its check.
const FURTHER: [(&str, Check); 3] =
    [("Menu", menu), ("Dialog", dialog), ("Copy, paste", copy_and_paste)];
const TITLES: [(Toolkit, &str); 7] = [
    (Toolkit::Gtk3, "GTK 3"),
    (Toolkit::Gtk4, "GTK 4"),
    (Toolkit::Qt5, "Qt 5"),
    (Toolkit::Qt6, "Qt 6"),
    (Toolkit::Chromium, "Chromium"),
    (Toolkit::Firefox, "Firefox"),
    (Toolkit::LibreOffice, "LibreOffice"),
];

fn title(toolkit: Toolkit) -> &'static str {
    TITLES.iter().find(|it| it.0 == toolkit).unwrap().1
}

#[test]
fn the_page_has_no_cell_without_a_test() {
    let titles = |heading| Vec::from_iter(table(heading)[1..].iter().map(|row| row[0]));
    assert_eq!(titles(RELAYED), TITLES.map(|it| it.1));
    assert_eq!(table(RELAYED)[0][1..], [&HEADINGS[..], &FURTHER.map(|it| it.0)].concat());
    assert_eq!(titles(XWAYLAND), ["GTK 3", "Qt 5", "Qt 6", "Chromium", "Firefox"]);
    assert_eq!(table(XWAYLAND)[0][1..], HEADINGS[..6]);
}

on_wayland!(relayed relayed_row: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, LibreOffice);
fn relayed_row(toolkit: Toolkit) {
    let (stage, row) = (Stage::new(toolkit), (RELAYED, title(toolkit)));
    check_cells(&stage, row, toolkit);
    for (column, (heading, check)) in (HEADINGS.len()..).zip(FURTHER) {
        println!("Checking {heading}");
        let cell = Cell::new(&stage, row, column);
        check(&cell, toolkit);
        stage.person.assert_undisturbed_after(cell.typed.take());
        stage.app.events();
    }
}

on_wayland!(xwayland_row: Gtk3, Qt5, Qt6, Chromium, Firefox);
fn xwayland_row(toolkit: Toolkit) {
    let mut desk = crate::desk();
    let (host, display) = (desk.host(), desk.variable("WAYLAND_DISPLAY").to_owned());
    desk.set_variable("WAYLAND_DISPLAY", "");
    for (name, value) in [
        ("GDK_BACKEND", "x11"),
        ("QT_QPA_PLATFORM", "xcb"),
        ("XDG_SESSION_TYPE", "x11"),
        ("MOZ_ENABLE_WAYLAND", "0"),
    ] {
        desk.set_variable(name, value);
    }
    // A login session names the accessibility bus there, without which Qt 5 may not join it.
    let bus = format!("unix:path={}/at-spi/bus", desk.variable("XDG_RUNTIME_DIR"));
    let mut xprop = desk.command("xprop");
    xprop.args(["-root", "-format", "AT_SPI_BUS", "8s", "-set", "AT_SPI_BUS", &bus]);
    assert!(xprop.status().unwrap().success());
    let app = desk.app(toolkit);
    desk.set_variable("WAYLAND_DISPLAY", display);
    desk.set_variable("GDK_BACKEND", "wayland");
    let stage = Stage::around(app, host, desk.agent(), desk);
    if testkit::is_on("sway") && matches!(toolkit, Toolkit::Qt5 | Toolkit::Qt6) {
        stage.act("key", json!({"key": "f5"})).refused("FOREGROUND_REQUIRED");
        return stage.assert_nothing_happened();
    }
    check_cells(&stage, (XWAYLAND, title(toolkit)), toolkit);
}

fn menu(cell: &Cell, toolkit: Toolkit) {
    let (stage, seen) = (cell.stage, cell.stage.look());
    match toolkit {
        Toolkit::LibreOffice => {
            let path = json!({"element": seen.id("Format"), "menu_path": ["Text", "Bold"]});
            assert_eq!(stage.app.command("state", json!({"cell": "D2"}))["bold"], false);
            cell.deliver("click", &seen, json!({"element": seen.id("D2")}));
            cell.deliver("click", &stage.look(), path);
            assert_eq!(stage.app.command("state", json!({"cell": "D2"}))["bold"], true);
        }
        Toolkit::Chromium | Toolkit::Firefox => {
            stage.edit("notes", "picked");
            let path =
                json!({"element": seen.id("Notes"), "kind": "right", "menu_path": ["Select all"]});
            cell.deliver("click", &stage.look(), path);
            cell.deliver("key", &stage.look(), json!({"key": "x"}));
            assert_eq!(stage.app.state()["notes"], "x");
        }
        _ => {
            let path = json!({"element": seen.id("Options"), "kind": "right", "menu_path": ["More", "Export"]});
            cell.deliver("click", &seen, path);
            assert_eq!(stage.app.events().fields("menu", "item"), json!(["Export"]));
        }
    }
}

fn dialog(cell: &Cell, toolkit: Toolkit) {
    let (stage, seen) = (cell.stage, cell.stage.look());
    let (tool, opening, title, closing) = match toolkit {
        Toolkit::LibreOffice => ("key", json!({"key": "ctrl+1"}), "Format Cells", "escape"),
        Toolkit::Chromium | Toolkit::Firefox => {
            ("key", json!({"key": "ctrl+o"}), "Open File", "escape")
        }
        _ => ("click", json!({"element": seen.id("Ask")}), "Question", "escape"),
    };
    cell.deliver(tool, &seen, opening);
    let dialog = find_window(&stage.agent, title);
    let seen = stage.agent.call("inspect", dialog).succeeded();
    assert!(seen.picture().share_of(testkit::Picture::COVER) < 0.001);
    assert_eq!(stage.desk.session.window(title), None, "the compositor shows it");
    let gone = json!({"expect": {"until": "window_gone", "timeout_ms": 10_000}});
    let typist = testkit::Typist::start(&stage.desk, testkit::Rhythm::Steady, true);
    stage.agent.act("key", &seen, merged(json!({"key": closing}), gone)).completed();
    cell.typed.borrow_mut().push_str(&typist.finish());
}

fn copy_and_paste(cell: &Cell, toolkit: Toolkit) {
    let stage = cell.stage;
    stage.agent.call("clipboard_write", json!({"text": "theirs"})).completed();
    let keys = |keys| cell.deliver("key", &stage.look(), json!({"keys": keys}));
    if toolkit == Toolkit::LibreOffice {
        stage.app.command("put", json!({"cells": {"D2": "ours"}}));
        keys(json!(["ctrl+c", "down", "ctrl+v"]));
        testkit::until("it is pasted", || {
            stage.app.command("state", json!({"cell": "D3"}))["text"] == "ours"
        });
    } else {
        stage.edit("notes", "ours ");
        keys(json!(["ctrl+end", "ctrl+v"]));
        testkit::until("theirs is pasted", || stage.app.state()["notes"] == "ours theirs");
        keys(json!(["ctrl+a", "ctrl+c", "ctrl+end", "ctrl+v"]));
        testkit::until("ours is pasted", || stage.app.state()["notes"] == "ours theirsours theirs");
    }
    let read = stage.agent.call("clipboard_read", json!({}));
    assert!(read["text"].as_str().unwrap().starts_with("ours"), "{read}");
    assert_eq!(stage.person.cover.run("clipboard")["text"], "theirs");
}
