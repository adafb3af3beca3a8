//! One gesture on its way: its batches and its receipts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::timing::{DRAG_STEP_RECEIPT_LIMIT, INPUT_METHOD_LAG, RECEIPT_LIMIT};
use platform::{Chord, Code, Error, Key, Modifier, Permit, Point, StopToken};
use x11rb::protocol::xproto::{Keysym, ModMask};

use super::channel::{Channel, DeviceState, InputEvent};
use super::holes::Holes;
use super::spare::SpareKeys;
use crate::action::{Action, Aim, waypoints};
use crate::input_method::InputMethod;
use crate::keysyms::{layout_symbol_of, symbol_of, uncomposed_symbol_of};
use crate::trace;
use crate::x11::keymap::{Keymap, ModifierKey, Stroke};
use crate::x11::ping::PingMethod;
use crate::x11::server::{Fault, Result, fault};
use crate::x11::watchdog::Undo;
use crate::x11::windows::OwnerQuery;
use crate::x11::{X11, xid};

/// The most keys in one batch: few enough for one write, and for a cancel to take effect soon.
const TAPS_IN_BATCH: usize = 48;
/// A pause that stands in for the receipt of an app that gives none, before its spare keys change
/// meaning.
const BLIND_PAUSE: Duration = Duration::from_millis(100);
/// How long a key or button stays down for an app that looks at them once a frame.
const FRAME_TIME: Duration = Duration::from_millis(40);

/// Turns one action into batches of events on an open route, and collects their receipts.
pub struct EventSender<'a> {
    pub x11: &'a Arc<X11>,
    pub window: &'a platform::Window,
    /// How to ask for a receipt. None for an app that gives none.
    pub ping_method: Option<PingMethod>,
    pub keymap: &'a Keymap,
    pub channel: Box<dyn Channel + 'a>,
    pub permit: &'a Permit<'a>,
    /// A borrowed pointer goes back only once the app has handled the events.
    pub pointer_stays: bool,
    /// A key or a button stays down until the app has drawn a frame.
    pub holds_for_a_frame: bool,
    pub counts_wheel_twice: bool,
    pub input_method: Option<InputMethod>,
    pub device_state: DeviceState,
}

impl EventSender<'_> {
    /// Sends the action, and says whether the app was asked for a receipt.
    pub fn run(mut self, action: &Action) -> Result<bool> {
        match *action {
            Action::Click { aim, button, count, modifiers } => {
                self.click(aim, button, count, modifiers)
            }
            Action::Wheel { aim, button, steps } => {
                let steps = if self.counts_wheel_twice { steps.div_ceil(2) } else { steps };
                self.click(aim, button, steps, &[])
            }
            Action::Drag { path, onto, button, modifiers, duration } => {
                self.drag(&waypoints(path, duration), onto, button, modifiers, duration)
            }
            Action::Hover(aim) => self
                .send(&[InputEvent::Move(aim.point), InputEvent::Stay(true)])
                .map(|()| self.receipt()),
            Action::Key(chord) => self.chord(chord),
            Action::HoldKey { chord, duration } => self.hold_key(chord, duration),
            Action::Text { text, soft_breaks } => self.text(text, soft_breaks),
        }?;
        Ok(self.ping_method.is_some())
    }

    fn send(&mut self, events: &[InputEvent]) -> Result<()> {
        if self.has_new_owner()? {
            return Err(fault(Code::WindowNotFound, "The window closed."));
        }
        self.channel.send(self.device_state, events, self.permit)?;
        self.device_state = self.device_state.after(events);
        Ok(())
    }

    fn receipt(&self) {
        let (asked, answer) = (Instant::now(), self.answer().map_err(Error::from));
        let (ping, failure) =
            (self.ping_method.map(PingMethod::name), answer.as_ref().err().map(|it| it.code));
        trace::receipt(ping.unwrap_or("none"), asked, ping.is_some() && failure.is_none(), failure);
        self.permit.receipt(answer);
    }

    /// Whether the window's id now belongs to another process. The server gives an ended app's
    /// window ids to the next app that starts.
    fn has_new_owner(&self) -> Result<bool> {
        let process = self.window.app.process;
        if crate::apps::process(process.pid) == Some(process) {
            return Ok(false);
        }
        let owner = OwnerQuery::ask(&self.x11.server, xid(self.window))?.pid()?;
        Ok(owner.is_some_and(|pid| pid != process.pid))
    }

    /// Waits for the app to take in what was sent. A cancel does not cut this short: the app's lane
    /// and borrowed keys are needed until then.
    fn answer(&self) -> Result<()> {
        let Some(ping_method) = self.ping_method else { return Ok(()) };
        let stop = StopToken::after(RECEIPT_LIMIT);
        let message = "The window closed before it gave a receipt.";
        let answer = self.x11.ask(xid(self.window), ping_method, &stop);
        if self.has_new_owner()? {
            return Err(fault(Code::DesktopActionUnverified, message));
        }
        match answer {
            // The app reads all its windows' events from one queue, so another can answer instead.
            Err(Fault(error)) if error.code == Code::WindowNotFound => {
                let creator = |window: &platform::Window| self.x11.server.creator(xid(window));
                let windows = self.x11.windows()?;
                let is_sibling = |one: &&platform::Window| creator(one) == creator(self.window);
                let mut siblings = windows.iter().filter(is_sibling);
                match siblings.any(|one| self.x11.ask(xid(one), ping_method, &stop).is_ok()) {
                    true => Ok(()),
                    false => Err(fault(Code::DesktopActionUnverified, message)),
                }
            }
            other => other,
        }
    }

    /// The events that press the modifiers, and those that release them.
    fn modifier_events(
        &self,
        modifiers: &[Modifier],
    ) -> Result<(Vec<InputEvent>, Vec<InputEvent>)> {
        let mut keys: Vec<ModifierKey> = Vec::new();
        for modifier in modifiers {
            let missing =
                || fault(Code::Unsupported, format!("The keyboard has no {modifier:?} key."));
            let key = self.keymap.modifier(*modifier).ok_or_else(missing)?;
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let event = |down| move |key: &ModifierKey| InputEvent::Modifier { key: *key, down };
        Ok((keys.iter().map(event(true)).collect(), keys.iter().rev().map(event(false)).collect()))
    }

    fn click(&mut self, aim: Aim, button: u8, count: u8, modifiers: &[Modifier]) -> Result<()> {
        let (hold, let_go) = self.modifier_events(modifiers)?;
        let mut clicks =
            [true, false].map(|down| InputEvent::Button { button, down }).repeat(count.into());
        let up = [Vec::from_iter(clicks.pop()), let_go].concat();
        let down = [vec![InputEvent::Move(aim.point)], hold, clicks].concat();
        let _holes = self.pointer_stays.then(|| self.open_holes(&[aim.point], None)).transpose()?;
        self.tap(&down, &up)?;
        self.receipt();
        Ok(())
    }

    /// Sends `down` and then `up`, in one batch unless the app needs time between them.
    fn tap(&mut self, down: &[InputEvent], up: &[InputEvent]) -> Result<()> {
        if !(self.holds_for_a_frame || self.pointer_stays) {
            return self.send(&[down, up].concat());
        }
        self.hold(down, up, |this, _| {
            let _ = this.catch_up();
            Ok(this.permit.stop().pause(FRAME_TIME)?)
        })
    }

    /// Sends `down`, runs `meanwhile`, and sends `up`, which also follows any failure. `meanwhile`
    /// gets a function to call whenever the pointer has moved.
    fn hold(
        &mut self,
        down: &[InputEvent],
        up: &[InputEvent],
        meanwhile: impl FnOnce(&mut Self, &mut dyn FnMut(&Self) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let stay = |stays| Vec::from_iter(self.pointer_stays.then_some(InputEvent::Stay(stays)));
        let (down, leave) = ([down, &stay(true)].concat(), stay(false));
        let let_go = [up, &leave].concat();
        let mut release = self.press_with_undo(&down, &let_go)?;
        let mut renew =
            |this: &Self| release.set(this.channel.release(this.device_state, &let_go)?);
        let held = meanwhile(self, &mut renew).and_then(|()| self.send(up));
        if held.is_ok() && self.pointer_stays {
            release.set(self.channel.release(self.device_state, &leave)?)?;
            // An app that is slower than this finds the pointer elsewhere.
            self.permit.receipt(self.catch_up().map_err(Error::from));
        } else if held.is_ok() || (!self.channel.holds_a_device() && self.has_new_owner()?) {
            // A release alone can act too, as the middle button's does in a terminal.
            release.withdraw();
        }
        held
    }

    fn drag(
        &mut self,
        points: &[Point],
        onto: Option<&platform::Window>,
        button: u8,
        modifiers: &[Modifier],
        duration: Duration,
    ) -> Result<()> {
        let Some((start, rest)) = points.split_first() else { return Ok(()) };
        let (hold, let_go) = self.modifier_events(modifiers)?;
        let let_go = [vec![InputEvent::Button { button, down: false }], let_go].concat();
        let press =
            [vec![InputEvent::Move(*start)], hold, vec![InputEvent::Button { button, down: true }]];
        let _holes = self.open_holes(points, onto)?;
        self.hold(&press.concat(), &let_go, |this, renew_release| {
            // The receipt at the end is the one that counts.
            let _ = this.catch_up();
            for point in rest {
                this.permit.stop().pause(duration / rest.len() as u32)?;
                // A hold goes nowhere, and still heeds a pause or the person at each step.
                let step =
                    Some(InputEvent::Move(*point)).filter(|_| *point != this.device_state.at);
                this.send(step.as_slice())?;
                renew_release(this)?;
            }
            let _ = this.catch_up();
            onto.map_or(Ok(()), |onto| this.await_destination(onto))
        })?;
        self.receipt();
        Ok(())
    }

    /// Lets another app answer the drag, since the source cancels one that nobody has accepted.
    fn await_destination(&self, onto: &platform::Window) -> Result<()> {
        let method = self.x11.ping_method(xid(onto), self.x11.toolkit(onto)?)?;
        // A ping by an empty drag would take the place of the real one.
        let method = method.filter(|it| !matches!(it, PingMethod::EmptyDrag));
        if let Some(method) = method.filter(|_| onto.app.process != self.window.app.process) {
            self.x11.ask(xid(onto), method, &self.permit.stop().within(RECEIPT_LIMIT))?;
            let _ = self.catch_up();
        }
        Ok(())
    }

    /// Opens holes along a drag's path, until the result is dropped. Drag and drop looks for the
    /// window under the pointer, and must not find the person's.
    fn open_holes(&self, points: &[Point], onto: Option<&platform::Window>) -> Result<Vec<Undo>> {
        let beyond = |point: &Point| onto.is_some_and(|onto| onto.bounds.contains(*point));
        let mut ways = vec![(self.window, vec![points[0]])];
        ways[0].1.extend(points.iter().filter(|point| !beyond(point)));
        ways.extend(
            onto.map(|onto| (onto, points[1..].iter().rev().copied().filter(beyond).collect())),
        );
        let mut undos = Vec::new();
        for (window, points) in ways {
            let mut close = Undo::new(self.x11);
            self.x11.exclusively(|server| {
                let holes = Holes::plan(server, xid(window), &points)?;
                close.set(holes.close)?;
                holes.open.run(server)
            })?;
            // Closed in reverse, since two may pierce the same window.
            undos.insert(0, close);
        }
        Ok(undos)
    }

    /// Waits briefly for the app to handle what was sent, while something is held.
    fn catch_up(&self) -> Result<()> {
        let stop = self.permit.stop().within(DRAG_STEP_RECEIPT_LIMIT);
        self.ping_method.map_or(Ok(()), |method| self.x11.ask(xid(self.window), method, &stop))
    }

    fn chord(&mut self, chord: &Chord) -> Result<()> {
        let mut spares = SpareKeys::new(self.x11, self.input_method);
        let (hold, let_go) = self.modifier_events(&chord.modifiers)?;
        // A space also presses buttons, and a game knows its keys by their place.
        let is_text = chord.modifiers.is_empty() && chord.key != Key::Character(' ');
        let strokes =
            self.strokes(&[chord.key], is_text && !self.holds_for_a_frame, &mut spares)?;
        let halves = |down| strokes.iter().map(move |&stroke| InputEvent::Key { stroke, down });
        let (down, up): (Vec<_>, Vec<_>) = match self.holds_for_a_frame {
            true => (halves(true).collect(), halves(false).collect()),
            false => (strokes.iter().copied().map(InputEvent::Tap).collect(), Vec::new()),
        };
        self.tap(&[hold, down].concat(), &[up, let_go].concat())?;
        self.receipt_for_keys(&spares);
        Ok(())
    }

    fn hold_key(&mut self, chord: &Chord, duration: Duration) -> Result<()> {
        let missing = || fault(Code::Unsupported, "Only a key of the keyboard layout can be held.");
        let mut stroke = self.keymap.stroke(layout_symbol_of(chord.key)).ok_or_else(missing)?;
        let mut modifiers = chord.modifiers.clone();
        // The server repeats a key with the modifiers that are really down.
        if stroke.level_mods == u16::from(ModMask::SHIFT) {
            stroke.level_mods = 0;
            modifiers.push(Modifier::Shift);
        }
        let (hold, let_go) = self.modifier_events(&modifiers)?;
        let press = [hold, vec![InputEvent::Key { stroke, down: true }]].concat();
        let let_go = [vec![InputEvent::Key { stroke, down: false }], let_go].concat();
        self.hold(&press, &let_go, |this, _| {
            let (server, is_real) = (&this.x11.server, this.channel.holds_a_device());
            let has_focus = || match is_real && server.active_window()? != Some(xid(this.window)) {
                true => Err(Error::new(Code::FocusDenied, "The window lost the focus.")),
                false => Ok(()),
            };
            Ok(this.permit.hold_key(duration, has_focus)?)
        })?;
        self.receipt();
        Ok(())
    }

    /// Sends `press`. Unless the result is withdrawn, `let_go` follows when it is dropped or the
    /// host dies.
    fn press_with_undo(&mut self, press: &[InputEvent], let_go: &[InputEvent]) -> Result<Undo> {
        let mut release = Undo::new(self.x11);
        release.set(self.channel.release(self.device_state.after(press), let_go)?)?;
        let writes = self.permit.writes();
        self.send(press).inspect_err(|_| {
            if self.permit.writes() == writes {
                release.withdraw();
            }
        })?;
        Ok(release)
    }

    fn text(&mut self, text: &str, soft_breaks: bool) -> Result<()> {
        let keys: Vec<_> = text.chars().map(Key::Character).collect();
        let (mut rest, mut spares) = (keys.as_slice(), SpareKeys::new(self.x11, self.input_method));
        while !rest.is_empty() {
            if rest.len() < keys.len() {
                self.permit.between_batches()?;
            }
            let mut strokes =
                self.strokes(&rest[..rest.len().min(TAPS_IN_BATCH)], true, &mut spares)?;
            for (stroke, key) in strokes.iter_mut().zip(rest) {
                if soft_breaks && *key == Key::Character('\n') {
                    stroke.level_mods |= u16::from(ModMask::SHIFT);
                }
            }
            rest = &rest[strokes.len()..];
            self.send(&strokes.into_iter().map(InputEvent::Tap).collect::<Vec<_>>())?;
            self.receipt_for_keys(&spares);
        }
        Ok(())
    }

    /// Strokes for the first of `keys`, at least one, and as many as there are spare keys for.
    fn strokes(&self, keys: &[Key], is_text: bool, spares: &mut SpareKeys) -> Result<Vec<Stroke>> {
        let avoids_composing = is_text && self.input_method.is_some_and(|it| it.may_compose);
        let uncomposed = |key: &Key| uncomposed_symbol_of(*key).filter(|_| avoids_composing);
        let symbol = |key: &Key| uncomposed(key).unwrap_or(symbol_of(*key));
        let on_layout = |key: &Key| {
            self.keymap.stroke(layout_symbol_of(*key)).filter(|_| uncomposed(key).is_none())
        };
        let mut missing: Vec<Keysym> = Vec::new();
        for symbol in keys.iter().filter(|key| on_layout(key).is_none()).map(symbol) {
            if !missing.contains(&symbol) {
                missing.push(symbol);
            }
        }
        if missing.iter().any(|symbol| spares.stroke(*symbol).is_none()) {
            spares.assign(&missing, self.permit.stop())?;
            // Some toolkits reload the map only once they are through the events at hand.
            self.answer()?;
        }
        Ok(keys.iter().map_while(|key| on_layout(key).or(spares.stroke(symbol(key)))).collect())
    }

    fn receipt_for_keys(&self, spares: &SpareKeys) {
        if self.ping_method.is_none() && spares.in_use() {
            // Not the call's own stop, for the reason given at `answer`.
            let _ = StopToken::after(BLIND_PAUSE).pause(BLIND_PAUSE);
        } else if self.input_method.is_some() && self.answer().is_ok() {
            let _ = StopToken::after(INPUT_METHOD_LAG).pause(INPUT_METHOD_LAG);
        }
        self.receipt();
    }
}
