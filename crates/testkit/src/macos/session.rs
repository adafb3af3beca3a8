//! The `Session` of the logged-in desktop.

use std::sync::atomic::Ordering;

use objc2_core_foundation::{CGPoint, CGSize};

use super::accessibility::{Element, front_app};
use super::loan::Loan;
use super::windows::{self, Window};
use super::{devices, pasteboard};
use crate::{Bounds, Button, Key, Session, Surroundings, WindowId, until};

pub(super) struct Mac(Loan);

impl Mac {
    /// Waits until no other test has the desktop.
    pub fn borrow(mark: String) -> Self {
        Self(Loan::take(mark))
    }
}

#[track_caller]
fn element(window: WindowId) -> Element {
    windows::get(window).element().expect("its app lists the window")
}

/// The front window of the app that has the keyboard.
fn focus() -> Option<WindowId> {
    let pid = front_app()?;
    windows::shown().iter().find(|it| it.pid == pid && it.is_ordinary()).map(|window| window.id)
}

impl Session for Mac {
    /// Never finds a window of the person's own apps, whatever its title.
    fn window(&self, title: &str) -> Option<WindowId> {
        let fits = |window: &Window| {
            !self.0.theirs.contains(&window.pid)
                && window.is_ordinary()
                && window.title.contains(title)
                // The server keeps a closed window for as long as its app does.
                && (window.is_shown || window.element().is_some())
        };
        windows::all().into_iter().filter(fits).map(|window| window.id).max()
    }

    fn bounds(&self, window: WindowId) -> Bounds {
        windows::get(window).bounds
    }

    fn is_shown(&self, window: WindowId) -> bool {
        windows::get(window).is_shown
    }

    fn move_by(&self, window: WindowId, x: i32, y: i32) {
        let old = self.bounds(window);
        let new = Bounds { x: old.x + x, y: old.y + y, ..old };
        element(window).move_to(CGPoint::new(new.x.into(), new.y.into()));
        until("the window has moved", || self.bounds(window) == new);
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) {
        let old = self.bounds(window);
        element(window).resize(CGSize::new(width.into(), height.into()));
        until("the window has its new size", || self.bounds(window) != old);
    }

    fn activate(&self, id: WindowId) {
        let window = windows::get(id);
        let app = Element::app(window.pid);
        // A sheet comes forward with its parent.
        let is_sheet = |it: &Element| it.text("AXRole").is_some_and(|role| role == "AXSheet");
        let has_sheet = |it: &Element| it.list("AXChildren").iter().any(is_sheet);
        let parent = || app.list("AXWindows").into_iter().max_by_key(has_sheet);
        window.element().or_else(parent).expect("its app lists a window").raise();
        app.turn_on("AXFrontmost");
        until("the window is active and in front", || {
            let front = windows::shown().into_iter().find(Window::is_ordinary);
            front.is_some_and(|front| front.id == id) && front_app() == Some(window.pid)
        });
    }

    fn minimize(&self, window: WindowId) {
        element(window).turn_on("AXMinimized");
        until("the window is hidden", || !self.is_shown(window));
    }

    /// A point below the menu bar and off the edges, where the Dock and the hot corners are.
    fn resting_place(&self) -> (i32, i32) {
        (windows::main_display().width.cast_signed() - 120, 60)
    }

    fn move_pointer(&self, x: i32, y: i32) {
        self.0.devices.move_pointer((x, y));
    }

    fn set_key(&self, key: Key, down: bool) {
        self.0.devices.set_key(key, down);
    }

    fn set_button(&self, button: Button, down: bool) {
        self.0.devices.set_button(button, down);
    }

    fn surroundings(&self) -> Surroundings {
        let shown = windows::shown();
        Surroundings {
            pointer: devices::pointer(),
            focus: focus(),
            order: shown.iter().rev().filter(|it| it.is_ordinary()).map(|it| it.id).collect(),
            popups: shown.iter().filter(|it| it.is_menu()).map(|it| it.bounds).collect(),
            locks: devices::locks(),
            workspace: windows::active_space() as u32,
            clipboard_owner: pasteboard::changes(),
            // No program can change either on a Mac.
            keymap: 0,
            input_region: Vec::new(),
        }
    }

    fn held(&self) -> Vec<String> {
        devices::held()
    }

    fn expect_pause(&self) {
        self.0.lifts_pause.store(true, Ordering::Relaxed);
    }
}
