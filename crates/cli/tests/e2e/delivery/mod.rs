//! One test for each cell of the table in `docs/delivery.md`, which is read from that page.

mod canvas;
mod sheet;

use serde_json::{Value, json};
use testkit::{Picture, Reply, Toolkit, merged};

use crate::stage::Stage;

const PAGE: &str = include_str!("../../../../../docs/delivery.md");
const UNICODE: &str = "Héllo 世界 🙂";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Click,
    PointClick,
    Drag,
    Scroll,
    Chord,
    UnicodeText,
    CoveredPicture,
}

/// In the order of [`Column`].
const HEADINGS: [&str; 7] =
    ["Click", "Point click", "Drag", "Scroll", "Chord", "Unicode text", "Covered picture"];

macro_rules! rows {
    ($($row:ident: $title:literal, $toolkit:ident, $options:expr;)*) => {
        const TITLES: &[&str] = &[$($title),*];
        $(mod $row {
            rows!(@cells $title, $toolkit, $options; click Click, point_click PointClick, drag Drag,
                scroll Scroll, chord Chord, unicode_text UnicodeText, covered_picture CoveredPicture);
        })*
    };
    (@cells $title:literal, $toolkit:ident, $options:expr; $($test:ident $column:ident),*) => {
        $(#[test]
        fn $test() {
            super::check($title, super::Column::$column, super::Toolkit::$toolkit, $options);
        })*
    };
}

#[cfg(target_os = "linux")]
rows! {
    gtk3: "GTK 3", Gtk3, &[];
    gtk4: "GTK 4", Gtk4, &[];
    qt5: "Qt 5", Qt5, &[];
    qt6: "Qt 6", Qt6, &[];
    chromium: "Chromium", Chromium, &[];
    firefox: "Firefox", Firefox, &[];
    libreoffice: "LibreOffice", LibreOffice, &[];
    xterm: "xterm", Xterm, &[];
    tk: "Tk", Tk, &[];
    gtk3_without_tree: "GTK 3, no tree", Gtk3, &["--no-tree"];
    gtk4_without_tree: "GTK 4, no tree", Gtk4, &["--no-tree"];
    qt6_without_tree: "Qt 6, no tree", Qt6, &["--no-tree"];
}

#[cfg(target_os = "macos")]
rows! {
    appkit: "AppKit", AppKit, &[];
}

/// The page's first table, with its heading and without its rule.
fn table() -> Vec<Vec<&'static str>> {
    let lines = PAGE
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let cells = |line: &'static str| line.trim_matches('|').split('|').map(str::trim).collect();
    lines.filter(|line| !line.starts_with("|-")).map(cells).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn the_page_has_no_cell_without_a_test() {
    let table = table();
    assert_eq!(table[1..].iter().map(|row| row[0]).collect::<Vec<_>>(), TITLES);
    assert_eq!(table[0][1..], HEADINGS);
}

fn check(title: &str, column: Column, toolkit: Toolkit, options: &[&str]) {
    let claim = match toolkit {
        // The page holds only what has been measured.
        Toolkit::AppKit => "yes",
        _ => table().iter().find(|row| row[0] == title).unwrap()[1 + column as usize],
    };
    let cell = Cell { stage: Stage::on(crate::desk(), toolkit, options), claim };
    match column {
        Column::CoveredPicture => cell.covered_picture(),
        Column::Click if claim == "no tree" => cell.no_tree(),
        _ if toolkit == Toolkit::LibreOffice => sheet::check(&cell, column),
        _ => canvas::check(&cell, column),
    }
    if claim == "foreground" {
        cell.stage.person.assert_restored();
    } else {
        cell.stage.person.assert_undisturbed();
    }
}

struct Cell {
    stage: Stage,
    /// What the page says.
    claim: &'static str,
}

impl Cell {
    fn covered_picture(&self) {
        assert_eq!(self.claim, "yes");
        let picture = self.stage.look().picture();
        assert!(picture.share_of(Picture::COVER) < 0.001, "the picture shows the person's window");
        let canvas = picture.canvas();
        self.stage.app.repaint();
        testkit::until("the picture follows the app", || {
            self.stage.look_at_pixels().picture().shows(canvas, Picture::REPAINTED)
        });
        self.stage.app.assert_untouched();
    }

    fn no_tree(&self) {
        let seen = self.stage.look();
        assert!(seen.elements().is_empty(), "{seen}");
        assert_eq!(seen["accessibility_error"]["code"], "NO_ACCESSIBILITY_TREE", "{seen}");
    }

    /// Acts in the way that the page claims to work.
    #[track_caller]
    fn deliver(&self, tool: &str, seen: &Reply, arguments: Value) {
        let reply = self.stage.agent.act(tool, seen, arguments.clone());
        if self.claim == "yes" {
            reply.delivered();
            return;
        }
        assert_eq!(self.claim, "foreground");
        let refusal = reply.refused("FOREGROUND_REQUIRED");
        assert!(refusal["action"]["error"]["hint"].as_str().unwrap().contains("foreground: true"));
        self.stage.assert_nothing_happened();
        self.stage
            .agent
            .act(tool, seen, merged(arguments, json!({"foreground": true})))
            .completed();
    }
}
