//! A check of each cell of the table in `docs/reference/delivery.md`, which is read from that page.

mod canvas;
#[cfg(target_os = "linux")]
mod seats;
mod sheet;
#[cfg(target_os = "linux")]
mod wayland;

use std::cell::RefCell;

use serde_json::Value;
use testkit::{Picture, Reply, Rhythm, Toolkit, Typist};

use crate::stage::Stage;

const PAGE: &str = include_str!("../../../../../docs/reference/delivery.md");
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
        $(#[test]
        fn $row() {
            check_row($title, Toolkit::$toolkit, $options);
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
    gtk2: "GTK 2", Gtk2, &[];
    adwaita: "libadwaita", Adwaita, &[];
    webkit: "WebKitGTK", WebKit, &[];
    flutter: "Flutter", Flutter, &[];
    wx: "wxWidgets", Wx, &[];
    qt_quick: "Qt Quick", QtQuick, &[];
    swing: "Java Swing", Swing, &[];
    slint: "winit (Slint)", Slint, &[];
    sdl: "SDL 2", Sdl, &[];
    glfw: "GLFW", Glfw, &[];
    gtk3_without_tree: "GTK 3, no tree", Gtk3, &["--no-tree"];
    gtk4_without_tree: "GTK 4, no tree", Gtk4, &["--no-tree"];
    qt6_without_tree: "Qt 6, no tree", Qt6, &["--no-tree"];
}

#[cfg(target_os = "macos")]
rows! {
    appkit: "AppKit", AppKit, &[];
}

/// The first table below that heading of the page, with its own heading and without its rule.
fn table(heading: &str) -> Vec<Vec<&'static str>> {
    let lines = PAGE
        .lines()
        .skip_while(|line| line.strip_prefix("## ") != Some(heading))
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let cells = |line: &'static str| line.trim_matches('|').split('|').map(str::trim).collect();
    lines.filter(|line| !line.starts_with("|-")).map(cells).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn the_page_has_no_cell_without_a_test() {
    let table = table("X11");
    assert_eq!(table[1..].iter().map(|row| row[0]).collect::<Vec<_>>(), TITLES);
    assert_eq!(table[0][1..], HEADINGS);
}

fn claim((heading, title): (&str, &str), column: usize) -> &'static str {
    match title {
        // The page holds only what has been measured.
        "AppKit" => "yes",
        _ => table(heading).iter().find(|row| row[0] == title).unwrap()[1 + column],
    }
}

fn check_row(title: &str, toolkit: Toolkit, options: &[&str]) {
    let desk = match toolkit {
        #[cfg(target_os = "linux")]
        Toolkit::Flutter | Toolkit::Glfw => testkit::Desk::with_opengl(crate::BINARY),
        _ => crate::desk(),
    };
    check_cells(&Stage::on(desk, toolkit, options), ("X11", title), toolkit);
}

/// The cells share a desktop. Each leaves the app as the next needs it, so the repainting comes last.
fn check_cells(stage: &Stage, row: (&str, &str), toolkit: Toolkit) {
    use Column::*;
    let columns = [Chord, UnicodeText, PointClick, Drag, Click, Scroll, CoveredPicture];
    // Under Xwayland the picture is the compositor's.
    for column in columns.into_iter().filter(|it| *it != CoveredPicture || row.0 != "Xwayland") {
        println!("Checking {column:?}");
        let cell = Cell::new(stage, row, column as usize);
        match column {
            CoveredPicture => cell.covered_picture(),
            Click if cell.claim == "no tree" => cell.no_tree(),
            _ if toolkit == Toolkit::LibreOffice => sheet::check(&cell, column),
            _ => {
                stage.edit("notes", "");
                canvas::check(&cell, column);
            }
        }
        stage.person.assert_undisturbed_after(cell.typed.take());
        stage.app.events();
    }
}

struct Cell<'a> {
    stage: &'a Stage,
    /// What the page says.
    claim: &'static str,
    /// The action goes ahead only once the person pauses.
    waits: bool,
    /// What the person typed during the actions.
    typed: RefCell<String>,
}

impl<'a> Cell<'a> {
    fn new(stage: &'a Stage, row @ (_, title): (&str, &str), column: usize) -> Self {
        let claim = claim(row, column);
        let waits = (column == Column::Drag as usize && !testkit::has_relays())
            || claim == "yes, focus"
            || claim == "yes, pause"
            || title == "AppKit";
        Self { stage, claim, waits, typed: RefCell::default() }
    }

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

    /// Acts while the person types and moves the pointer. The result must say what the page does.
    #[track_caller]
    fn deliver(&self, tool: &str, seen: &Reply, arguments: Value) {
        let rhythm = if self.waits { Rhythm::Once } else { Rhythm::Steady };
        let typist = Typist::start(&self.stage.desk, rhythm, true);
        if self.claim == "foreground" {
            self.stage.agent.act(tool, seen, arguments.clone()).refused("FOREGROUND_REQUIRED");
            self.stage.person.assert_undisturbed_after(typist.finish());
            self.stage.app.assert_untouched();
            let arguments = testkit::merged(arguments, serde_json::json!({"foreground": true}));
            // Foreground input has tests of its own. The app's log judges it here.
            assert_ne!(self.stage.agent.act(tool, seen, arguments).outcome(), "refused");
            return self.stage.person.assert_restored();
        }
        let reply = self.stage.agent.act(tool, seen, arguments).delivered();
        self.typed.borrow_mut().push_str(&typist.finish());
        let said =
            ["focus_restoration", "cursor_restoration"].map(|it| reply["action"][it] == "restored");
        let borrowed = match self.claim {
            "yes" | "yes, emoji pasted" => [false, false],
            "yes, focus" => [true, false],
            "yes, pointer" | "yes, pause" | "twice, pointer" => [false, true],
            other => panic!("the page says {other}"),
        };
        assert_eq!(said, borrowed, "{reply}");
    }
}
