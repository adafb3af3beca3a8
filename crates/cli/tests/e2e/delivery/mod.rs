//! One test for each cell of the table in `docs/delivery.md`, which is read from that page.

mod canvas;
mod sheet;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use serde_json::{Value, json};
use testkit::{Picture, Reply, Toolkit, merged};

use crate::stage::Stage;

const PAGE: &str = include_str!("../../../../../docs/delivery.md");
const UNICODE: &str = "Héllo 世界 🙂";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    // First, so that it is the first that the host sees of the window.
    CoveredPicture,
    Click,
    PointClick,
    Drag,
    Scroll,
    Chord,
    UnicodeText,
}

const COLUMNS: [(Column, &str); 7] = [
    (Column::CoveredPicture, "Covered picture"),
    (Column::Click, "Click"),
    (Column::PointClick, "Point click"),
    (Column::Drag, "Drag"),
    (Column::Scroll, "Scroll"),
    (Column::Chord, "Chord"),
    (Column::UnicodeText, "Unicode text"),
];

macro_rules! rows {
    ($($row:ident: $title:literal, $toolkit:ident, $options:expr;)*) => {
        const TITLES: &[&str] = &[$($title),*];
        // The app starts once, for whichever of its cells is tested first.
        $(fn $row() -> &'static Verdicts {
            static VERDICTS: OnceLock<Verdicts> = OnceLock::new();
            VERDICTS.get_or_init(|| try_row($title, Toolkit::$toolkit, $options))
        })*
        rows!(@column covered_picture CoveredPicture $($row)*);
        rows!(@column click Click $($row)*);
        rows!(@column point_click PointClick $($row)*);
        rows!(@column drag Drag $($row)*);
        rows!(@column scroll Scroll $($row)*);
        rows!(@column chord Chord $($row)*);
        rows!(@column unicode_text UnicodeText $($row)*);
    };
    (@column $module:ident $column:ident $($row:ident)*) => {
        mod $module {
            $(#[test]
            fn $row() {
                if let Err(failure) = &super::$row()[super::Column::$column as usize] {
                    panic!("{failure}");
                }
            })*
        }
    };
}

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

/// The page's first table, with its heading and without its rule.
fn table() -> Vec<Vec<&'static str>> {
    let lines = PAGE
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let cells = |line: &'static str| line.trim_matches('|').split('|').map(str::trim).collect();
    lines.filter(|line| !line.starts_with("|-")).map(cells).collect()
}

#[test]
fn the_page_has_no_cell_without_a_test() {
    let table = table();
    assert_eq!(table[1..].iter().map(|row| row[0]).collect::<Vec<_>>(), TITLES);
    assert!(table.iter().all(|row| row.len() == COLUMNS.len() + 1));
}

type Verdicts = [Result<(), String>; 7];

fn try_row(title: &str, toolkit: Toolkit, options: &[&str]) -> Verdicts {
    let table = table();
    let row = table.iter().find(|row| row[0] == title).unwrap();
    let mut stage = Stage::on(crate::desk(), toolkit, options);
    COLUMNS.map(|(column, heading)| {
        let claim = row[table[0].iter().position(|found| *found == heading).unwrap()];
        let verdict = catch_unwind(AssertUnwindSafe(|| {
            stage.person.return_to_work();
            Cell { stage: &stage, claim }.check(column, toolkit);
        }));
        verdict.map_err(|panic| {
            panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "it panicked".into())
        })
    })
}

struct Cell<'a> {
    stage: &'a Stage,
    /// What the page says.
    claim: &'a str,
}

impl Cell<'_> {
    fn check(&self, column: Column, toolkit: Toolkit) {
        self.stage.app.events();
        match column {
            Column::CoveredPicture => self.covered_picture(),
            Column::Click if self.claim == "no tree" => self.no_tree(),
            _ if toolkit == Toolkit::LibreOffice => sheet::check(self, column),
            _ => canvas::check(self, column),
        }
        if self.claim == "foreground" {
            self.stage.person.assert_restored();
        } else {
            self.stage.person.assert_undisturbed();
        }
    }

    fn covered_picture(&self) {
        assert_eq!(self.claim, "yes");
        let picture = self.stage.look().picture();
        assert!(picture.share_of(Picture::COVER) < 0.001, "the picture shows the person's window");
        let canvas = picture.canvas();
        self.stage.app.repaint();
        let shows = |colours| self.stage.look_at_pixels().picture().shows(canvas, colours);
        testkit::until("the picture follows the app", || shows(Picture::REPAINTED));
        self.stage.app.command("repaint", json!({"original": true}));
        testkit::until("the picture follows the app back", || shows(Picture::CANVAS));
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
            reply.completed();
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
