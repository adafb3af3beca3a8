//! All that the tests need from a display server. Another back end implements these traits.

use serde_json::{Value, json};

pub type WindowId = u64;

/// A rectangle on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Bounds {
    pub fn json(self) -> Value {
        json!({"x": self.x, "y": self.y, "width": self.width, "height": self.height})
    }
}

/// The keys that the person uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Types `k` on the layouts that the tests use.
    K,
    A,
    C,
    V,
    Y,
    F9,
    Escape,
    Return,
    Alt,
    Control,
    Shift,
    CapsLock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

/// What background input must leave as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub pointer: (i32, i32),
    pub focus: Option<WindowId>,
    /// The windows, back to front.
    pub order: Vec<WindowId>,
    /// Menus and tooltips that are showing.
    pub popups: Vec<Bounds>,
    /// A digest of the keyboard's map.
    pub keymap: u64,
    /// Locked modifiers and the active layout.
    pub locks: String,
    pub workspace: u32,
    /// A value that changes when something is copied.
    pub clipboard_owner: u64,
    /// Where the focused window takes pointer input.
    pub input_region: Vec<Bounds>,
}

/// A running display server and window manager. Each change has happened when its call returns.
pub trait Session: Send + Sync {
    /// The shown or minimised window whose title contains `title`.
    fn window(&self, title: &str) -> Option<WindowId>;
    /// A window's bounds, without a window manager's frame. On a Mac they include the title bar.
    fn bounds(&self, window: WindowId) -> Bounds;
    fn is_shown(&self, window: WindowId) -> bool;
    fn move_by(&self, window: WindowId, x: i32, y: i32);
    fn resize(&self, window: WindowId, width: u32, height: u32);
    fn activate(&self, window: WindowId);
    /// Asks for the window, whose dialog may get the focus in its place.
    fn turn_to(&self, window: WindowId) {
        self.activate(window);
    }
    fn minimize(&self, window: WindowId);

    /// Where the person's pointer rests, clear of every fixture.
    fn resting_place(&self) -> (i32, i32);
    fn move_pointer(&self, x: i32, y: i32);
    fn set_key(&self, key: Key, down: bool);
    fn set_button(&self, button: Button, down: bool);

    /// Presses the keys in order, and lets them go.
    fn press(&self, keys: &[Key]) {
        keys.iter().for_each(|key| self.set_key(*key, true));
        keys.iter().rev().for_each(|key| self.set_key(*key, false));
    }

    /// Presses and releases a key so quickly that it cannot repeat, however slow the desktop is.
    fn strike(&self, key: Key) {
        self.press(&[key]);
    }

    fn click(&self, x: i32, y: i32) {
        self.move_pointer(x, y);
        self.set_button(Button::Left, true);
        self.set_button(Button::Left, false);
    }

    fn surroundings(&self) -> Surroundings;
    /// Every key and button that is down, on any seat.
    fn held(&self) -> Vec<String>;

    /// Positions the person's window, on a desktop where a window cannot position itself.
    fn seat_person(&self, _window: WindowId) {}

    /// Declares that the test pauses input. A desktop that outlives the test then lifts the pause
    /// afterwards.
    fn expect_pause(&self) {}
}

/// A session that belongs to one test, which may thus change what a person's own must keep.
pub trait PrivateSession: Session {
    /// Whether the display server and the window manager still run and answer.
    fn is_healthy(&self) -> bool;

    fn send_to_other_workspace(&self, window: WindowId);
    /// Apps that start from now on may draw shadows around their own decorations.
    fn allow_shadows(&self);
    /// Divides the screen into a main monitor on the left and a second on the right.
    fn split_into_two_monitors(&self);

    /// Gives the display this many pixels for each point. X11 has no such setting.
    fn set_scale(&self, _scale: f64) {
        unimplemented!("X11 leaves scaling to each app");
    }
    /// Has the window manager focus the window that the pointer enters.
    fn let_focus_follow_pointer(&self) {
        unimplemented!("only the tests for X11 ask for it");
    }
    /// The names of the input devices, where the display server lists them.
    fn input_devices(&self) -> Vec<String> {
        Vec::new()
    }
    /// Runs `meanwhile` between the person's choice of a window and the window manager's answer.
    fn activate_late(&self, _window: WindowId, _meanwhile: &dyn Fn()) {
        unimplemented!("only X11 has a window manager apart from its server");
    }
    /// The process of the display server.
    fn server_pid(&self) -> u32;

    /// Selects a keyboard layout such as `de`.
    fn set_layout(&self, layout: &str);
    /// How often the person's key map has changed since this was last asked.
    fn keymap_changes(&self) -> usize;
}
