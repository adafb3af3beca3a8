//! Pointer and key events through a relay.

use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::timing::{DRAG_STEP_RECEIPT_LIMIT, RECEIPT_LIMIT, RELAY_ANSWER_LIMIT};
use platform::{
    Chord, Code, Error, Key, Modifier, Permit, Point, Presence, Result, StopToken, Window,
    WriteError,
};
use relay::control::{Event, WindowRequest};

use super::action::{self, shares_input_method};
use super::picture::Placement;
use super::{Relayed, keys};
use crate::action::{Action, waypoints};
use crate::toolkit::Toolkit;
use crate::trace;
use crate::wayland::Wayland;
use crate::wayland::input::button_code;

/// Sends one action to a relayed window.
struct RelaySender<'a> {
    wayland: &'a Wayland,
    window: &'a Window,
    relayed: Relayed,
    placement: Placement,
    action: Arc<action::Action>,
    permit: &'a Permit<'a>,
    /// False once the app has not shown that it took something in.
    is_certain: bool,
}

impl Wayland {
    /// Sends the action, and says whether the app showed that it took in every event.
    pub(in crate::wayland) fn send_relayed(
        &self,
        window: &Window,
        action: &Action,
        permit: &Permit,
    ) -> Result<bool> {
        if matches!(window.presence, Presence::Minimized | Presence::OtherSpace) {
            return Err(Code::WindowUnavailable.into());
        }
        trace::route("relay");
        let held =
            permit.waiting(|session| self.begin_relayed_action(window, session, permit.stop()))?;
        let (surface, relayed) = self.find_relayed(window)?;
        if !action.points().is_empty()
            && (surface.bounds.width, surface.bounds.height)
                != (window.bounds.width, window.bounds.height)
        {
            return Err(Error::new(Code::SnapshotStale, "The window has changed its size."));
        }
        // Points are those of the window as it was checked, wherever it has moved since.
        let surface = crate::wayland::scene::Surface { bounds: window.bounds, ..surface };
        let placement = Placement::of(&surface, relayed.window.geometry);
        let is_certain = Toolkit::of(window.app.process).input.relayed_receipt_is_proof;
        RelaySender { wayland: self, window, relayed, placement, action: held, permit, is_certain }
            .run(action)
    }
}

impl RelaySender<'_> {
    fn run(mut self, action: &Action) -> Result<bool> {
        let result = match *action {
            Action::Click { aim, button, count, modifiers } => {
                let click =
                    [true, false].map(|down| Event::Button { code: button_code(button), down });
                self.at_point(aim.point, vec![click; count.into()].concat(), modifiers)
            }
            Action::Wheel { aim, button, steps } => {
                let notch = Event::Wheel {
                    is_upright: matches!(button, 4 | 5),
                    is_back: matches!(button, 4 | 6),
                };
                // Firefox scrolls at the last point that it has handled, and reads the wheel first.
                self.deliver(vec![self.move_to(aim.point)])
                    .and_then(|()| self.at_point(aim.point, vec![notch; steps.into()], &[]))
            }
            Action::Drag { onto: Some(onto), .. } if onto.id != self.window.id => {
                let message = "A drag to another window needs the person's pointer, and they cannot see this one.";
                Err(Error::new(Code::Unsupported, message)
                    .with_hint("Call desktop_focus first, which the person will see."))
            }
            Action::Drag { path, button, modifiers, duration, .. } => {
                self.drag(&waypoints(path, duration), button, modifiers, duration)
            }
            Action::Hover(aim) => self.deliver(vec![self.move_to(aim.point)]),
            Action::Key(chord) => self.deliver(self.keys(std::slice::from_ref(chord))),
            Action::HoldKey { chord, duration } => self.hold_key(chord, duration),
            Action::Text { text, soft_breaks } => self.text(text, soft_breaks),
        };
        // A pointer that stayed would raise a tooltip, and keep its control lit.
        if !action.points().is_empty() && !matches!(action, Action::Hover(_)) {
            let _ = self.let_go(vec![Event::Leave]);
        }
        result.map(|()| self.is_certain)
    }

    fn move_to(&self, point: Point) -> Event {
        let (x, y) = self.placement.in_window(point);
        Event::Move { x, y }
    }

    fn keys(&self, chords: &[Chord]) -> Vec<Event> {
        keys::events(chords, shares_input_method(self.window.app.process.pid))
    }

    /// Sends events after the checks, and waits up to `patience` for the app to take them in. The
    /// inner result is that receipt. A cancel does not cut the wait short.
    fn write(&self, events: Vec<Event>, patience: Duration) -> Result<Result<()>> {
        let (link, relayed) = (&self.relayed.link, &self.relayed);
        self.permit.write(|| {
            let (brief, stop) = (StopToken::after(RELAY_ANSWER_LIMIT), StopToken::after(patience));
            let sent = link.begin(relayed.request(self.action.input(events)), None, &brief);
            let sent = sent.map_err(WriteError::Rejected)?;
            // The ping follows at once, before the events can close the window.
            let ping = link.begin(relayed.request(WindowRequest::Ping), None, &stop);
            sent.wait()?.answer().map_err(WriteError::Rejected)?;
            Ok(ping.and_then(|it| it.wait()?.answer()).and_then(|_| relayed.second_ping(&stop)))
        })
    }

    fn deliver(&mut self, events: Vec<Event>) -> Result<()> {
        let asked = Instant::now();
        let receipt = self.write(events, RECEIPT_LIMIT)?;
        self.note(asked, receipt);
        Ok(())
    }

    /// Waits until the app's main loop has turned, if the relay's receipt does not show that.
    fn await_main_loop(&self) -> Result<()> {
        if !Toolkit::of(self.window.app.process).input.answers_relay_early {
            return Ok(());
        }
        match self.wayland.ping_over_atspi(self.window, &StopToken::after(RECEIPT_LIMIT)) {
            Err(error) if error.code == Code::AppNotResponding => Err(error),
            // The app may have no tree, or have ended.
            _ => Ok(()),
        }
    }

    fn note(&mut self, asked: Instant, receipt: Result<()>) {
        let receipt = receipt.and_then(|()| self.await_main_loop());
        trace::receipt(
            "xdg_wm_base",
            asked,
            receipt.is_ok(),
            receipt.as_ref().err().map(|it| it.code),
        );
        self.is_certain &= receipt.is_ok();
        // A window that has closed owes no receipt.
        self.permit.receipt(
            receipt.or_else(|it| if it.code == Code::AppNotResponding { Err(it) } else { Ok(()) }),
        );
    }

    /// Sends events without any check, as a release needs.
    fn let_go(&self, events: Vec<Event>) -> Result<()> {
        self.relayed.ask(self.action.input(events), &StopToken::after(RELAY_ANSWER_LIMIT)).map(drop)
    }

    /// Releases what was pressed, and waits for the receipt if all went well until then.
    fn release_after(&mut self, held: Result<()>, releases: Vec<Event>) -> Result<()> {
        let (asked, released) = (Instant::now(), self.let_go(releases));
        held.and(released)?;
        self.note(asked, self.relayed.receipt(&StopToken::after(RECEIPT_LIMIT)));
        Ok(())
    }

    fn at_point(&mut self, point: Point, events: Vec<Event>, modifiers: &[Modifier]) -> Result<()> {
        let (hold, let_go) = keys::holding(modifiers);
        if hold.is_empty() {
            return self.deliver([vec![self.move_to(point)], events].concat());
        }
        // Qt and Chromium look at the modifiers only as they come to the click.
        let pressed =
            self.write([vec![self.move_to(point)], hold, events].concat(), RECEIPT_LIMIT).map(drop);
        self.release_after(pressed, let_go)
    }

    fn drag(
        &mut self,
        points: &[Point],
        button: u8,
        modifiers: &[Modifier],
        duration: Duration,
    ) -> Result<()> {
        let Some((start, rest)) = points.split_first() else { return Ok(()) };
        let (hold, let_go) = keys::holding(modifiers);
        let [press, release] =
            [true, false].map(|down| Event::Button { code: button_code(button), down });
        // The receipt at the end is the one that counts.
        let step = |events| self.write(events, DRAG_STEP_RECEIPT_LIMIT).map(drop);
        let (began, mut last) = (Instant::now(), *start);
        let travelled =
            step([vec![self.move_to(*start)], hold, vec![press]].concat()).and_then(|()| {
                for (done, point) in (1..).zip(rest) {
                    self.permit.stop().pause(
                        (duration * done / rest.len() as u32).saturating_sub(began.elapsed()),
                    )?;
                    let has_moved = std::mem::replace(&mut last, *point) != *point;
                    step(Vec::from_iter(has_moved.then(|| self.move_to(*point))))?;
                }
                Ok(())
            });
        // A drag that was cut short drops nothing.
        let end = if travelled.is_ok() { release } else { Event::Leave };
        self.release_after(travelled, [vec![end], let_go].concat())
    }

    fn hold_key(&mut self, chord: &Chord, duration: Duration) -> Result<()> {
        let mut presses = self.keys(std::slice::from_ref(chord));
        let releases = presses.split_off(presses.len().div_ceil(2));
        let began = Instant::now();
        let held = self.write(presses, DRAG_STEP_RECEIPT_LIMIT).and_then(|_| {
            self.permit
                .hold_key(duration.saturating_sub(began.elapsed()), || self.let_go(Vec::new()))
        });
        self.release_after(held, releases)
    }

    fn text(&mut self, text: &str, soft_breaks: bool) -> Result<()> {
        let is_cut = |it: char| {
            it > '\u{ffff}' && Toolkit::of(self.window.app.process).input.truncates_key_characters
        };
        let pasted = if text.contains(is_cut) { text.trim_end_matches(['\n', '\t']) } else { "" };
        if !pasted.is_empty() {
            self.paste(pasted)?;
        }
        let chord = |character| match character {
            '\n' if soft_breaks => Chord { modifiers: vec![Modifier::Shift], ..keys::typing('\n') },
            _ => keys::typing(character),
        };
        let chords: Vec<_> = text[pasted.len()..].chars().map(chord).collect();
        for (index, batch) in chords.chunks(keys::MOST_CHORDS).enumerate() {
            if index > 0 {
                self.permit.between_batches()?;
            }
            self.deliver(self.keys(batch))?;
        }
        Ok(())
    }

    /// Pastes text that no key would deliver whole. It never touches the person's clipboard.
    fn paste(&mut self, text: &str) -> Result<()> {
        let (wayland, stop) = (self.wayland, self.permit.stop());
        let offered = wayland.offer_text(&self.relayed, text, stop)?;
        self.deliver(
            self.keys(&[Chord { key: Key::Character('v'), modifiers: vec![Modifier::Control] }]),
        )?;
        self.is_certain &= offered.await_fetch(&stop.within(RECEIPT_LIMIT));
        // A page reads the clipboard in steps of its own, and must be through with those.
        let _ = wayland.settle(self.window, stop);
        Ok(())
    }
}
