//! Input through the person's own seat, which reaches only the window that they would reach.

mod backlog;
mod borrowed;
mod delivery;
mod fake_input;
mod key_grab;
mod layout;
mod seat_probe;
mod typing;
mod virtual_devices;
mod watchdog;
mod xwayland;

use std::time::Duration;

use platform::timing::{RECEIPT_LIMIT, WAYLAND_RAISE_LIMIT};
use platform::{
    Chord, Code, Error, Mode, Pause, Permit, Point, Rect, Result, StopToken, Window, WindowId,
};
use serde::{Deserialize, Serialize};

pub use self::borrowed::BorrowedSeat;
pub use self::delivery::SeatSender;
pub use self::fake_input::FakeInput;
use self::layout::KeyLayout;
pub use self::seat_probe::{draws_overlays, keymap};
pub use self::virtual_devices::VirtualDevices;
pub use self::watchdog::{UndoStep, watchdog_main};
use super::Wayland;
use super::scene::Scene;
use crate::action::Action;
use crate::apps::kinds;
use crate::trace;

const POLL: Duration = Duration::from_millis(5);
/// Enough for KWin's barrier of 2,000 points in a corner, by way of the display's middle.
const MOST_LONG_PUSHES: usize = 8;
/// Enough for its barrier of 100 points at an edge, with an aim just behind it.
const MOST_SHORT_PUSHES: usize = 128;

/// One event on the seat. Keys and buttons have the kernel's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatEvent {
    Move(Point),
    Button {
        code: u32,
        down: bool,
    },
    /// One notch, towards the right or the bottom unless it goes back.
    Wheel {
        is_upright: bool,
        is_back: bool,
    },
    /// A key. `mask` has the modifiers that it sets.
    Key {
        code: u32,
        mask: u32,
        down: bool,
    },
}

/// Whether a button of ours is down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OurButton {
    Up,
    Down,
}

/// The state of the person's keyboard.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    pub keymap: Vec<u8>,
    pub group: u32,
    /// The locked modifiers, such as Caps Lock.
    pub locks: u32,
    /// Keys go through an input method, which may make anything of them.
    pub has_input_method: bool,
    /// The compositor applies locks that could not be learned.
    pub hides_locks: bool,
}

/// An open way to the person's seat.
pub trait InputDevices: Send {
    /// Where their pointer is. `PERSON_ACTIVE` while they hold a button.
    fn pointer(&mut self, scene: &Scene) -> Result<Option<Point>>;

    /// The state of their keyboard. `PERSON_ACTIVE` while they hold a key. It may take the focus
    /// for a moment, unless `keep_focus` is set.
    fn keyboard(&mut self, keep_focus: bool) -> Result<Keyboard>;

    /// The layout in use, where the compositor may keep one for each window.
    fn group(&mut self) -> Option<u32> {
        None
    }

    /// Has later keys go to that window even if it loses the focus, where the compositor can.
    fn aim_at(&mut self, _window: WindowId) -> Result<()> {
        Ok(())
    }

    /// Returns once the compositor has passed the events on.
    fn send(&mut self, events: &[SeatEvent]) -> Result<()>;

    /// Whether the wheel reports notches. Without them, some of GTK 3's controls ignore it, and GTK
    /// 4.8's lists its first turn.
    fn has_notches(&self) -> bool {
        true
    }

    /// Whether [`Self::use_keymap`] works, so that any character can have a key.
    fn can_set_keymap(&self) -> bool {
        false
    }

    /// Later keys mean what this keymap says, or without one what the person's does.
    fn use_keymap(&mut self, _temporary: Option<&str>) -> Result<()> {
        Ok(())
    }
}

pub fn holding(what: &str) -> Error {
    Error::new(Code::PersonActive, format!("The person is holding a {what}."))
}

fn covered() -> Error {
    Error::new(Code::TargetOccluded, "Something else is on top at that place.")
}

/// The kernel's number for an X11 button: left, middle or right.
pub fn button_code(button: u8) -> u32 {
    const LEFT: u32 = 0x110;
    LEFT + u32::from(button == 3) + 2 * u32::from(button == 2)
}

/// The wheel event for an X11 button: up, down, left or right.
fn wheel(button: u8) -> SeatEvent {
    SeatEvent::Wheel { is_upright: matches!(button, 4 | 5), is_back: matches!(button, 4 | 6) }
}

impl Wayland {
    /// Sends an action in the foreground, and says whether the app showed that it took in every
    /// event.
    pub(super) fn send(&self, window: &Window, action: &Action, permit: &Permit) -> Result<bool> {
        if permit.mode() == Mode::Foreground {
            // Text names its own route, which depends on its characters.
            if !matches!(action, Action::Text { .. }) {
                trace::route("virtual_devices");
            }
            ensure_on_screen(&self.find(window)?.0, action.points())?;
        }
        self.deliver(window, permit, |delivery| delivery.run(action))
    }

    /// Brings the window forward, and has `work` use the person's seat.
    pub(super) fn deliver<T>(
        &self,
        window: &Window,
        permit: &Permit,
        work: impl FnOnce(SeatSender) -> Result<T>,
    ) -> Result<T> {
        if permit.mode() == Mode::Background {
            tracing::info!("events have no route to a background window");
            return Err(Code::ForegroundRequired.into());
        }
        permit.bring_forward(window)?;
        let mut borrowed = self.borrowed.lock();
        work(SeatSender::new(self, window, borrowed.as_mut().ok_or(Code::FocusDenied)?, permit))
    }

    pub(super) fn has_keys_for(
        &self,
        window: &Window,
        text: &str,
        permit: &Permit,
    ) -> Result<bool> {
        self.deliver(window, permit, |SeatSender { borrowed, .. }| {
            Ok(borrowed.devices.can_set_keymap()
                || text.chars().all(|it| borrowed.layout().has(it)))
        })
    }

    pub(super) fn ensure_pressable(
        &self,
        window: &Window,
        chords: &[Chord],
        permit: &Permit,
    ) -> Result<()> {
        if permit.mode() == Mode::Foreground {
            typing::ensure_no_shortcut(chords)?;
        }
        self.deliver(window, permit, |delivery| {
            delivery.ensure_on_layout(chords)?;
            chords.iter().try_for_each(|chord| delivery.ensure_not_taken(chord).map(drop))
        })
    }

    pub(super) fn hover(&self, window: &Window, point: Point, permit: &Permit) -> Result<bool> {
        trace::route("virtual_devices");
        permit.await_gap(Pause::Everything)?;
        let (scene, _) = self.find(window)?;
        ensure_on_screen(&scene, &[point])?;
        let mut devices = self.idle_devices(&scene, Some(window.app.process.pid))?;
        devices.pointer(&scene)?;
        self.ensure_reaches(window, point).map_err(|error| {
            error.with_hint("Call desktop_focus first, which the person will see.")
        })?;
        let now =
            permit.write(|| Ok(self.bring_pointer(&mut *devices, point, OurButton::Up)?))?;
        if self.compositor.intercepts_on_trial(point, &mut |events| devices.send(events))? {
            return Err(covered());
        }
        let answer = self.await_answer(window, &permit.stop().within(RECEIPT_LIMIT));
        Ok(permit.receipt(answer.clone().map(drop)) && answer == Ok(true) && now == point)
    }

    pub(super) fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()> {
        let mut devices = self.compositor.devices()?;
        let scene = self.scene()?;
        if scene.is_prompting || (scene.is_grabbed && kinds::password_prompt_runs()) {
            let message = "A prompt for a password or a permission has the keyboard.";
            return Err(Error::new(Code::SystemUiRefused, message));
        }
        // An overview or a launcher may be open, and must keep the keyboard.
        let keyboard = devices.keyboard(scene.is_grabbed)?;
        let missing = || Error::new(Code::Unsupported, "The keyboard layout has no such key.");
        let events = KeyLayout::of(&keyboard).chord(chord).ok_or_else(missing)?;
        permit.write(|| Ok(devices.send(&events)?))
    }

    /// Pings the app through its relay and over AT-SPI. False for an app that cannot be asked.
    pub(super) fn await_answer(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        let has_answered = match self.last_scene.relayed(window.id).map(|it| it.receipt(stop)) {
            Some(Err(silence)) if silence.code == Code::AppNotResponding => return Err(silence),
            receipt => receipt == Some(Ok(())),
        };
        Ok(self.ping_over_atspi(window, stop)? || has_answered)
    }

    /// Waits for the app's main loop to turn. False for an app that cannot be asked.
    pub(super) fn ping_over_atspi(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        self.atspi.ping(window, stop).map_err(|error| match error.code {
            Code::Timeout => Code::AppNotResponding.into(),
            _ => error,
        })
    }

    /// Opens the devices, unless the desktop or a menu has the seat. A menu that the process
    /// `target` has open does not count.
    fn idle_devices(&self, scene: &Scene, target: Option<u32>) -> Result<Box<dyn InputDevices>> {
        if scene.is_grabbed {
            let message =
                "An overview, a launcher or a dialog of the desktop's own has the keyboard.";
            return Err(Error::new(Code::SeatBusy, message));
        }
        if scene.popups().any(|popup| Some(popup.pid) != target) {
            return Err(Code::SeatBusy.into());
        }
        self.compositor.devices()
    }

    /// Moves the pointer, and says where it then is. KWin 6 holds it back at the edge between two
    /// displays until it has been pushed far enough. With a button down, it must not leave its path
    /// for that.
    fn bring_pointer(
        &self,
        devices: &mut dyn InputDevices,
        to: Point,
        our_button: OurButton,
    ) -> Result<Point> {
        let mut pushes = 0;
        loop {
            devices.send(&[SeatEvent::Move(to)])?;
            let scene = self.scene()?;
            let now = scene.pointer.unwrap_or(to);
            match (scene.display_of(Rect::new(to.x, to.y, 1, 1)).filter(|_| now != to), our_button)
            {
                (Some(display), OurButton::Up) if pushes < MOST_LONG_PUSHES => {
                    devices.send(&[SeatEvent::Move(display.bounds.center())])?;
                }
                (Some(_), OurButton::Down) if pushes < MOST_SHORT_PUSHES => {}
                _ => return Ok(now),
            }
            pushes += 1;
        }
    }

    /// Waits until the window is on top at the point. It has the focus a moment before it is drawn
    /// there.
    fn ensure_reaches(&self, window: &Window, point: Point) -> Result<()> {
        let patience = StopToken::after(WAYLAND_RAISE_LIMIT);
        loop {
            let (scene, surface) = self.find(window)?;
            let is_covered = scene.cover(window.id, Rect::new(point.x, point.y, 1, 1)).is_some();
            if surface.is_drawn()
                && !is_covered
                && !self.compositor.intercepts(&surface.as_listed(), point)?
            {
                return Ok(());
            }
            patience.pause(POLL).map_err(|_| covered())?;
        }
    }
}

/// Refuses points beyond the displays, where no real pointer can go.
fn ensure_on_screen(scene: &Scene, points: &[Point]) -> Result<()> {
    if scene.is_unplaced && !points.is_empty() {
        let message =
            "The compositor does not tell where the window is, so no pointer can aim at it.";
        return Err(Error::new(Code::Unsupported, message).with_hint("Run `desktop-tools doctor`."));
    }
    let is_shown = |point: &Point| scene.displays.iter().any(|it| it.bounds.contains(*point));
    match points.iter().all(is_shown) {
        true => Ok(()),
        false => {
            Err(Error::new(Code::PointOutsideWindow, "That part of the window is on no display."))
        }
    }
}
