//! Pointer and key events for one window, by the route that reaches it.

mod channel;
mod delivery;
mod foreground;
mod holes;
mod pair;
mod person;
mod remap;
mod routes;
mod seat;
mod sent;
mod spare;

use std::sync::Arc;

use parking_lot::Mutex;
use platform::{
    Chord, Code, Error, Key, Mode, Modifier, NamedKey, Point, Presence, Receipt, Rect, SendError,
    Stop,
};
use x11rb::protocol::xproto::Window;

use self::channel::{Channel, Hand};
use self::delivery::Delivery;
use self::foreground::{Borrowed, Foreground};
use self::routes::Route;
pub use self::routes::seats_enabled;
use self::seat::{Rests, Seat};
use self::sent::Sent;
use super::keymap::Keymap;
use super::ping::RECEIPT_LIMIT;
use super::server::{CORE_KEYBOARD, Fault, Result, Server, fault};
use super::{X11, xid};
use crate::action::{Action, Kind};
use crate::toolkit::Toolkit;

/// The person's keyboard takes on this device's map when we press keys through it.
const CORE_XTEST_KEYBOARD: u16 = 5;
/// The X window that pointer events are for.
fn surface(action: &Action, window: &platform::Window) -> Window {
    match action {
        Action::Click { aim, .. } | Action::Wheel { aim, .. } => aim.popup.map(|popup| popup.id),
        _ => None,
    }
    .unwrap_or(xid(window))
}

/// What one gesture leaves for the next.
#[derive(Default)]
pub struct Shared {
    rests: Mutex<Option<Rests>>,
    /// The person's window, while a menu that foreground input opened keeps the focus from it.
    owed_focus: Mutex<Option<Window>>,
}

impl Shared {
    fn rests(&self, server: &Server) -> Result<Rests> {
        let mut rests = self.rests.lock();
        Ok(match *rests {
            Some(rests) => rests,
            None => *rests.insert(Rests::create(server)?),
        })
    }
}

impl From<Fault> for SendError {
    fn from(fault: Fault) -> Self {
        Self::NotSent(fault.0)
    }
}

type Sending<T> = std::result::Result<T, SendError>;

impl X11 {
    /// Whether background events of that kind have a route to the window.
    pub fn reaches(&self, window: &platform::Window, kind: Kind) -> Result<bool> {
        Ok(routes::choose(self.toolkit(window)?, kind, seats_enabled()).is_some())
    }

    /// Whether a click can reach some part of `area`.
    pub fn can_point_at(&self, window: &platform::Window, area: Rect, mode: Mode) -> Result<bool> {
        let route = routes::choose(self.toolkit(window)?, Kind::Buttons, seats_enabled());
        Ok(match (mode, route) {
            (Mode::Background, None) => false,
            (Mode::Background, Some(Route::Sent | Route::SentToChild)) => true,
            _ => self.display_areas()?.iter().any(|display| display.intersection(area).is_some()),
        })
    }

    /// Has the second keyboard enter the window and leave it, and returns once the app has seen that.
    pub fn visit_with_keyboard(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &Stop,
    ) -> Result<()> {
        if seats_enabled() {
            // Dropped at once, which puts the pointer of a new pair away.
            let pair = Seat::open(self, false, xid(window), window.app.process.pid, 0)?.pair;
            self.exclusively(|server| pair.visit(server, xid(window)))?;
        }
        self.ping(window, stop)
    }

    pub fn send(
        self: &Arc<Self>,
        window: &platform::Window,
        action: &Action,
        mode: Mode,
        stop: &Stop,
    ) -> Sending<Receipt> {
        if matches!(window.presence, Presence::Minimized | Presence::OtherSpace) {
            return Err(SendError::NotSent(Code::WindowUnavailable.into()));
        }
        match mode {
            Mode::Background => self.send_in_background(window, action, stop),
            Mode::Foreground => self.send_in_foreground(window, action, stop),
        }
    }

    fn send_in_background(
        self: &Arc<Self>,
        window: &platform::Window,
        action: &Action,
        stop: &Stop,
    ) -> Sending<Receipt> {
        let toolkit = self.toolkit(window)?;
        let route = routes::choose(toolkit, action.kind(), seats_enabled());
        let route = route.ok_or_else(|| SendError::NotSent(Code::ForegroundRequired.into()))?;
        let keymap = Keymap::read(&self.server, CORE_KEYBOARD)?;
        let (surface, start) = (surface(action, window), action.points().first().copied());
        let mut at = start.unwrap_or(window.bounds.center());
        let _loan = self.lend_focus(window, &stop.within(RECEIPT_LIMIT))?;
        let channel: Box<dyn Channel> = match route {
            Route::Sent => {
                let renews = toolkit.drops_keys_without_focus() && action.kind() == Kind::Keys;
                Box::new(Sent::open(self, surface, None)?.renewing_focus(renews))
            }
            Route::SentToChild => Box::new(Sent::open(self, surface, start)?),
            Route::Seat | Route::CoreSeat => {
                ensure_no_shortcut(action, &keymap)?;
                self.ensure_on_screen(action.points())?;
                at = start.map_or_else(|| self.point_for_keys(window), Ok)?;
                let (core, pid) = (route == Route::CoreSeat, window.app.process.pid);
                Box::new(Seat::open(self, core, surface, pid, keymap.shield.unwrap_or(0))?)
            }
        };
        let answered = self.deliver(window, &keymap, channel, at, stop)?.run(action)?;
        let acknowledged = answered && toolkit != Toolkit::Unknown;
        Ok(Receipt { acknowledged, focus: None, pointer: None })
    }

    fn send_in_foreground(
        self: &Arc<Self>,
        window: &platform::Window,
        action: &Action,
        stop: &Stop,
    ) -> Sending<Receipt> {
        self.ensure_on_screen(action.points())?;
        let keymap = Keymap::read(&self.server, CORE_XTEST_KEYBOARD)?;
        // So that no look at another window of the app takes its focus meanwhile.
        let _loan = self.lend_focus(window, &stop.within(RECEIPT_LIMIT))?;
        let mut devices = Borrowed::take(self, window, stop)?;
        let mut run = || {
            self.ping(window, &stop.within(RECEIPT_LIMIT))?;
            let shield = keymap.shield.unwrap_or(0);
            let channel =
                Box::new(Foreground::open(&mut devices, surface(action, window), shield)?);
            self.deliver(window, &keymap, channel, Point::default(), stop)?.run(action)
        };
        let answered = run();
        let (focus, pointer) = devices.give_back().ok().unzip();
        Ok(Receipt { acknowledged: answered?, focus, pointer })
    }

    fn deliver<'a>(
        self: &'a Arc<Self>,
        window: &'a platform::Window,
        keymap: &'a Keymap,
        channel: Box<dyn Channel + 'a>,
        at: Point,
        stop: &'a Stop,
    ) -> Result<Delivery<'a>> {
        let toolkit = self.toolkit(window)?;
        let is_dialog = |one: &platform::Window| {
            one.app.process == window.app.process && one.parent.is_some() && one.id != window.id
        };
        Ok(Delivery {
            x11: self,
            window,
            question: self.question_for(xid(window), toolkit)?,
            // Tk does not mark its modal dialogs, and drops input to other windows while one is open.
            may_be_dropped: toolkit == Toolkit::Tk && self.windows()?.iter().any(is_dialog),
            keymap,
            channel,
            stop,
            hand: Hand { at, ..Hand::default() },
            started: false,
            keys_sent: None,
        })
    }

    /// No real pointer can go beyond the displays.
    fn ensure_on_screen(&self, points: &[Point]) -> Result<()> {
        let displays = self.display_areas()?;
        match points.iter().all(|point| displays.iter().any(|display| display.contains(*point))) {
            true => Ok(()),
            false => {
                Err(fault(Code::PointOutsideWindow, "That part of the window is on no display."))
            }
        }
    }

    /// A seat's keys go to the window under its pointer. Near a corner it hovers over the least.
    fn point_for_keys(&self, window: &platform::Window) -> Result<Point> {
        let displays = self.display_areas()?;
        let shown = displays.iter().find_map(|display| display.intersection(window.bounds));
        let shown =
            shown.ok_or_else(|| fault(Code::WindowUnavailable, "The window is on no display."))?;
        Ok(Point { x: shown.x + (shown.width - 1).min(12), y: shown.y + (shown.height - 1).min(1) })
    }
}

/// Refuses what the desktop would take for itself from a second keyboard: the X server's own
/// Control+Alt keys, which switch consoles or end it, and without a shield any likely shortcut.
fn ensure_no_shortcut(action: &Action, keymap: &Keymap) -> Result<()> {
    let Action::Chords(chords) = action else { return Ok(()) };
    let is_taken = |chord: &Chord| {
        let holds = |modifier| chord.modifiers.contains(&modifier);
        let control = holds(Modifier::Control) || holds(Modifier::Command);
        let server_key = matches!(
            chord.key,
            Key::Function(_)
                | Key::Named(NamedKey::Backspace | NamedKey::KeypadPlus | NamedKey::KeypadMinus)
                | Key::Named(NamedKey::KeypadMultiply | NamedKey::KeypadDivide)
        );
        let unshielded =
            keymap.shield.is_none() && (holds(Modifier::Option) || holds(Modifier::Super));
        unshielded || (control && holds(Modifier::Option) && server_key)
    };
    match chords.iter().any(is_taken) {
        true => Err(Error::new(
            Code::ForegroundRequired,
            "The desktop might take that chord for itself.",
        )
        .into()),
        false => Ok(()),
    }
}
