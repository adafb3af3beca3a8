//! Pointer and key events for one window, by the route that reaches it.

mod channel;
mod delivery;
mod foreground;
mod holes;
mod real;
mod remap;
mod sent;
mod spare;
mod writer;

use std::sync::Arc;

use platform::{
    Chord, Code, Error, Key, Mode, Modifier, NamedKey, Pause, Permit, Point, Presence, Rect,
};
use x11rb::protocol::xproto::Window;

use self::channel::{Channel, DeviceState};
use self::delivery::EventSender;
use self::holes::Holes;
use self::real::RealChannel;
use self::sent::SentChannel;
pub use self::writer::{Writer, has_grab, held_buttons, is_grabbed};
use super::keymap::Keymap;
use super::server::{Fault, Result, fault};
use super::tasks::TaskKind;
use super::{X11, xid};
use crate::action::{Action, ActionKind};
use crate::toolkit::{Route, Toolkit};
use crate::trace;

/// The X window that pointer events are for.
fn surface(action: &Action, window: &platform::Window) -> Window {
    match action {
        Action::Click { aim, .. } | Action::Wheel { aim, .. } | Action::Hover(aim) => {
            aim.popup.map(|popup| popup.id)
        }
        _ => None,
    }
    .unwrap_or(xid(window))
}

fn route(toolkit: Toolkit, kind: ActionKind, mode: Mode) -> Route {
    if mode == Mode::Foreground { Route::Real } else { toolkit.routes().of(kind) }
}

/// The route's name in the diagnostic log.
fn route_name(route: Route, kind: ActionKind, mode: Mode) -> &'static str {
    match route {
        Route::Sent => "sent_events",
        Route::SentToChild => "sent_events_to_child",
        Route::Real if mode == Mode::Foreground => "foreground",
        Route::Real if kind == ActionKind::Keys => "borrowed_focus",
        Route::Real => "real_pointer",
    }
}

impl X11 {
    /// Whether a click can reach some part of `area`.
    pub fn can_point_at(&self, window: &platform::Window, area: Rect, mode: Mode) -> Result<bool> {
        Ok(route(self.toolkit(window)?, ActionKind::Buttons, mode) != Route::Real
            || self.display_areas()?.iter().any(|display| display.intersection(area).is_some()))
    }

    /// Whether the real pointer cannot hover at the point, and sent events can.
    pub fn hovers_by_events(&self, window: &platform::Window, point: Point) -> Result<bool> {
        Ok(self.takes_sent_pointer(window)?
            && !Holes::plan(&self.server, xid(window), &[point])?.open.is_empty())
    }

    /// Whether an app's grab would take the person's keys. Xwayland gets those only while they are
    /// in one of its windows.
    fn has_persons_keyboard(&self) -> bool {
        !self.is_xwayland || !matches!(self.focus_holder(), Ok(None))
    }

    fn takes_sent_pointer(&self, window: &platform::Window) -> Result<bool> {
        Ok(route(self.toolkit(window)?, ActionKind::Buttons, Mode::Background) != Route::Real)
    }

    /// Sends an action by its route, and says whether the app showed that it took in every event.
    pub fn send(
        self: &Arc<Self>,
        window: &platform::Window,
        action: &Action,
        permit: &Permit,
    ) -> Result<bool> {
        if matches!(window.presence, Presence::Minimized | Presence::OtherSpace) {
            return Err(Fault(Code::WindowUnavailable.into()));
        }
        let (toolkit, mode) = (self.toolkit(window)?, permit.mode());
        let (kind, route) = (action.kind(), route(toolkit, action.kind(), mode));
        let is_new_route = trace::route(route_name(route, kind, mode));
        if is_new_route {
            // The window's toolkit may differ from its process's.
            toolkit.trace();
        }
        if route == Route::Real {
            if mode == Mode::Background && matches!(action, Action::HoldKey { .. }) {
                let message = "The app takes only the real keyboard, whose held key would repeat in the person's window.";
                return Err(fault(Code::ForegroundRequired, message));
            }
            ensure_no_server_key(action)?;
            self.ensure_on_screen(action.points())?;
        }
        let pointer_stays =
            toolkit.x11.asks_for_pointer && mode == Mode::Background && kind != ActionKind::Keys;
        // An app that starts drag and drop grabs the person's pointer, whichever way it got the press.
        if kind == ActionKind::Drag
            || pointer_stays
            || (route == Route::Real && matches!(action, Action::Drag { .. }))
        {
            permit.await_gap(Pause::Buttons)?;
            self.await_devices(Some(window.app.process.pid), permit)?;
            match self.has_persons_keyboard() {
                true => permit.await_pause(Pause::Everything)?,
                false => permit.await_gap(Pause::Everything)?,
            }
        }
        if mode == Mode::Foreground {
            permit.bring_forward(window)?;
        }
        permit.waiting(|session| {
            Ok(self.synthesize_focus_for_input(window, session, permit.stop())?)
        })?;
        if kind != ActionKind::Keys {
            // Dropping the task ends an earlier hover.
            self.tasks.set(TaskKind::Hover, || None);
        }
        let (surface, start) = (surface(action, window), action.points().first().copied());
        let channel: Box<dyn Channel> = match route {
            Route::Sent => Box::new(SentChannel::open(self, window, surface, None)?),
            Route::SentToChild => Box::new(SentChannel::open(self, window, surface, start)?),
            Route::Real => Box::new(RealChannel::open(self, window, surface, mode)?),
        };
        let is_dialog = |one: &platform::Window| {
            one.app.process == window.app.process && one.parent.is_some() && one.id != window.id
        };
        // A borrowed focus may be gone before an engine that composes has handed a key back.
        let borrows_focus =
            (route, mode, kind) == (Route::Real, Mode::Background, ActionKind::Keys);
        let may_be_dropped = (borrows_focus && crate::input_method::may_compose())
            || (toolkit.x11.has_unmarked_modal_dialogs && self.windows()?.iter().any(is_dialog));
        let delivery = EventSender {
            x11: self,
            window,
            ping_method: self.ping_method(xid(window), toolkit)?,
            keymap: &Keymap::read(&self.server)?,
            channel,
            permit,
            pointer_stays,
            // A borrowed focus lasts for one write, so no key can stay down.
            holds_for_a_frame: toolkit.x11.polls_devices
                && (route != Route::Real || mode == Mode::Foreground || kind != ActionKind::Keys),
            counts_wheel_twice: toolkit.x11.counts_wheel_twice,
            input_method: crate::input_method::current(),
            device_state: DeviceState {
                at: start.unwrap_or(window.bounds.center()),
                ..DeviceState::default()
            },
        };
        let is_trusted = mode == Mode::Foreground || toolkit.x11.receipt_is_proof;
        if is_new_route && (!is_trusted || may_be_dropped) {
            tracing::info!(is_trusted, may_be_dropped, "a receipt will not count as proof");
        }
        Ok(delivery.run(action)? && is_trusted && !may_be_dropped)
    }

    /// Refuses keys that the app would take for other characters.
    pub fn ensure_whole(
        &self,
        window: &platform::Window,
        mut keys: impl Iterator<Item = Key>,
    ) -> Result<()> {
        if keys.any(|key| matches!(key, Key::Character('\u{10000}'..)))
            && self.toolkit(window)?.x11.truncates_key_characters
        {
            let message = "The app takes no key for a character above U+FFFF, such as an emoji.";
            let hint = "Call desktop_insert with `route: \"paste\"`.";
            return Err(Error::new(Code::Unsupported, message).with_hint(hint).into());
        }
        Ok(())
    }

    /// Refuses points beyond the displays, where no real pointer can go.
    fn ensure_on_screen(&self, points: &[Point]) -> Result<()> {
        let displays = self.display_areas()?;
        match points.iter().all(|point| displays.iter().any(|display| display.contains(*point))) {
            true => Ok(()),
            false => {
                Err(fault(Code::PointOutsideWindow, "That part of the window is on no display."))
            }
        }
    }
}

/// Refuses the X server's own Control+Alt keys, which switch consoles or end it.
fn ensure_no_server_key(action: &Action) -> Result<()> {
    let (Action::Key(chord) | Action::HoldKey { chord, .. }) = action else { return Ok(()) };
    let Chord { key, modifiers } = chord;
    let holds = |modifier| modifiers.contains(&modifier);
    let is_server_key = matches!(
        key,
        Key::Function(_)
            | Key::Named(NamedKey::Backspace | NamedKey::KeypadPlus | NamedKey::KeypadMinus)
            | Key::Named(NamedKey::KeypadMultiply | NamedKey::KeypadDivide)
    );
    if is_server_key
        && holds(Modifier::Option)
        && (holds(Modifier::Control) || holds(Modifier::Command))
    {
        let error = Error::new(Code::Unsupported, "The X server would take that chord for itself.");
        return Err(error
            .with_hint("Use the app's menu, or desktop_system_key if the desktop is meant.")
            .into());
    }
    Ok(())
}
