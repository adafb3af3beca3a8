//! One gesture on its way: the check before each step, and its receipt.

use std::time::{Duration, Instant};

use platform::timing::{DRAG_STEP_RECEIPT_LIMIT, RECEIPT_LIMIT};
use platform::{Chord, Code, Error, Modifier, Permit, Person, Point, Result, StopToken, Window};

use super::backlog::Backlog;
use super::{BorrowedSeat, OurButton, SeatEvent, UndoStep, button_code, covered, wheel};
use crate::action::{Action, waypoints};
use crate::toolkit::Toolkit;
use crate::trace;
use crate::wayland::Wayland;
use crate::wayland::scene::{Scene, Surface, SurfaceKind};

/// Sends one action through the borrowed seat, checking before each step that it is still ours.
pub struct SeatSender<'a> {
    pub wayland: &'a Wayland,
    pub window: &'a Window,
    pub borrowed: &'a mut BorrowedSeat,
    pub permit: &'a Permit<'a>,
    pub stop: &'a StopToken,
    /// The app's unread input. None where it cannot be seen.
    pub backlog: Option<Backlog>,
    our_button: OurButton,
    /// False once something may have kept an event from its effect without a sign.
    pub is_certain: bool,
}

impl<'a> SeatSender<'a> {
    pub fn new(
        wayland: &'a Wayland,
        window: &'a Window,
        borrowed: &'a mut BorrowedSeat,
        permit: &'a Permit<'a>,
    ) -> Self {
        let is_x11 = wayland.last_scene.is_x11(window.id);
        let backlog = Backlog::of(&wayland.socket.path, window.app.process.pid, is_x11);
        let (stop, our_button) = (permit.stop(), OurButton::Up);
        Self { wayland, window, borrowed, permit, stop, backlog, our_button, is_certain: true }
    }

    /// Sends the action, and says whether the app showed that it took in every event.
    pub fn run(mut self, action: &Action) -> Result<bool> {
        let result = match *action {
            Action::Click { aim, button, count, modifiers } => {
                self.click(aim.point, &press_and_release(button).repeat(count.into()), modifiers)
            }
            Action::Wheel { aim, button, steps } => {
                // Xwayland makes a distance of it, whose first report X11 apps take for the start.
                let needs_notches = Toolkit::of(self.window.app.process).input.needs_wheel_notches
                    || self.wayland.last_scene.is_x11(self.window.id);
                self.is_certain = self.borrowed.devices.has_notches() || !needs_notches;
                self.click(aim.point, &vec![wheel(button); steps.into()], &[])
            }
            Action::Drag { path, onto, button, modifiers, duration } => {
                self.drag(&waypoints(path, duration), onto, button, modifiers, duration)
            }
            Action::Hover(_) => Err(Code::ForegroundRequired.into()),
            Action::Key(chord) => self.chord(chord),
            Action::HoldKey { chord, duration } => self.hold_key(chord, duration),
            Action::Text { text, soft_breaks } => self.text(text, soft_breaks),
        };
        result.map(|()| self.is_certain && !self.may_have_been_interrupted())
    }

    /// Whether the person came between the last check and its events.
    fn may_have_been_interrupted(&self) -> bool {
        let Ok(scene) = self.wayland.scene() else { return true };
        let has_lost_focus = scene.focused().is_none_or(|it| it.id != self.window.id);
        scene.has_typed || (has_lost_focus && self.person_has_acted())
    }

    /// Whether the person has used a device since the seat was borrowed. Keys that are delayed do
    /// not count.
    fn person_has_acted(&self) -> bool {
        let last = self.wayland.person_input().map(|input| input.last_pointer);
        last.map_or(true, |last| last > Some(self.borrowed.since))
    }

    /// Sends the events if the seat is still with the window.
    pub fn step(&mut self, events: &[SeatEvent]) -> Result<()> {
        self.stop.check()?;
        let aim = match events {
            [SeatEvent::Move(to), ..] if self.our_button == OurButton::Up => Some(*to),
            _ => None,
        };
        aim.iter().try_for_each(|to| self.wayland.ensure_reaches(self.window, *to))?;
        let (scene, surface) = self.wayland.find(self.window)?;
        if aim.is_some() && surface.bounds != self.window.bounds {
            return Err(Error::new(Code::SnapshotStale, "The window moved as it came forward."));
        }
        self.ensure_seat_is_ours(&scene, &surface)?;
        aim.iter().try_for_each(|to| self.try_out(*to))?;
        self.is_certain &= !self.wayland.may_be_blocked(&scene, &surface);
        match events {
            [SeatEvent::Move(to), rest @ ..] if scene.pointer.is_some() => {
                let now = self.wayland.bring_pointer(
                    &mut *self.borrowed.devices,
                    *to,
                    self.our_button,
                )?;
                self.borrowed.our_pointer = Some(now);
                if now != *to {
                    return Err(Error::new(Code::SeatBusy, "The pointer is held back."));
                }
                self.send(rest)
            }
            _ => self.send(events),
        }
    }

    fn ensure_seat_is_ours(&self, scene: &Scene, surface: &Surface) -> Result<()> {
        if scene.is_locked == Some(true) {
            return Err(Code::ScreenLocked.into());
        }
        if scene.has_typed {
            return Err(Error::new(Code::PersonActive, "The person began to type."));
        }
        let pointers = scene.pointer.zip(self.borrowed.our_pointer);
        if pointers.is_some_and(|(now, ours)| now != ours) {
            return Err(Error::new(Code::PersonActive, "The person moved the pointer."));
        }
        let in_own_menu = scene
            .focused()
            .is_some_and(|it| it.kind == SurfaceKind::Popup && it.pid == surface.pid);
        if self.our_button == OurButton::Up
            && (scene.is_grabbed || !(surface.is_focused || in_own_menu))
        {
            return Err(Error::new(Code::FocusDenied, "The window lost the focus."));
        }
        Ok(())
    }

    fn try_out(&mut self, point: Point) -> Result<()> {
        let trial = &mut |events: &[SeatEvent]| self.borrowed.send(events);
        if self.wayland.compositor.intercepts_on_trial(point, trial)? {
            Err(covered())
        } else {
            Ok(())
        }
    }

    fn send(&mut self, events: &[SeatEvent]) -> Result<()> {
        let permit = self.permit;
        permit.write(|| Ok(self.pass_on(events)?))
    }

    /// Sends events without any check, as a release needs.
    fn pass_on(&mut self, events: &[SeatEvent]) -> Result<()> {
        for event in events {
            if let SeatEvent::Button { down, .. } = *event {
                self.our_button = if down { OurButton::Down } else { OurButton::Up };
            }
        }
        self.borrowed.send(events)
    }

    /// Waits for the app to take in what was sent, and says whether it showed that. A cancel does
    /// not cut this short: the window must keep the focus until then.
    pub fn receipt(&mut self) -> bool {
        let asked = Instant::now();
        let stop = StopToken::after(RECEIPT_LIMIT);
        // The compositor writes to its clients once it is through with our request.
        let answer = self.wayland.scene().and_then(|_| {
            // A relay's ping takes the same way as the input.
            let is_relayed = self.wayland.last_scene.relayed(self.window.id).is_some();
            let has_read =
                self.backlog.as_ref().map_or(Ok(is_relayed), |it| it.await_empty(&stop))?;
            // An app's answer takes another way than its input, and alone shows only that it is alive.
            self.is_certain &= has_read;
            self.wayland.await_answer(self.window, &stop)
        });
        let answered = answer == Ok(true);
        let ping = if answer == Ok(false) { "none" } else { "atspi" };
        trace::receipt(ping, asked, answered, answer.as_ref().err().map(|it| it.code));
        self.permit.receipt(answer.map(drop));
        self.is_certain &= answered;
        answered
    }

    /// The events that press the modifiers, and those that release them.
    fn modifier_events(&self, modifiers: &[Modifier]) -> Result<(Vec<SeatEvent>, Vec<SeatEvent>)> {
        if modifiers.is_empty() {
            return Ok(Default::default());
        }
        if modifiers.contains(&Modifier::Super) {
            let message = "The desktop takes a click with Super for itself.";
            return Err(Error::new(Code::Unsupported, message));
        }
        let missing = || Error::new(Code::Unsupported, "The keyboard lacks that modifier.");
        self.borrowed.layout().holding(modifiers).ok_or_else(missing)
    }

    fn click(&mut self, point: Point, clicks: &[SeatEvent], modifiers: &[Modifier]) -> Result<()> {
        let (hold, let_go) = self.modifier_events(modifiers)?;
        // Some desktops move the window on Alt and a button.
        self.is_certain &= !modifiers.contains(&Modifier::Option);
        self.permit.check()?;
        self.step(&[&[SeatEvent::Move(point)], &hold[..], clicks, &let_go].concat())?;
        self.borrowed.may_have_opened_a_menu = !self.receipt();
        Ok(())
    }

    fn drag(
        &mut self,
        points: &[Point],
        onto: Option<&Window>,
        button: u8,
        modifiers: &[Modifier],
        duration: Duration,
    ) -> Result<()> {
        let Some((start, rest)) = points.split_first() else { return Ok(()) };
        self.ensure_way_to(onto, rest)?;
        // KWin focuses a window that a drag passes over, and soon raises it above the destination.
        let source = self.window.bounds;
        let is_on_ours = |point: &&Point| {
            onto.is_none_or(|onto| onto.bounds.contains(**point) || source.contains(**point))
        };
        let rest = Vec::from_iter(rest.iter().filter(is_on_ours).copied());
        let ((hold, let_go), [press, release]) =
            (self.modifier_events(modifiers)?, press_and_release(button));
        self.is_certain &= !modifiers.contains(&Modifier::Option);
        let let_go = [&[release], &let_go[..]].concat();
        let undo = self.wayland.watchdog.entry();
        undo.set(&UndoStep::Release(let_go.clone()))?;
        let mut travel = || {
            self.permit.check()?;
            self.step(&[&[SeatEvent::Move(*start)], &hold[..], &[press]].concat())?;
            self.keep_pace();
            for point in &rest {
                self.stop.pause(duration / rest.len() as u32)?;
                self.permit.check()?;
                // A hold goes nowhere, and still heeds a pause or the person at each step.
                let is_elsewhere = Some(*point) != self.borrowed.our_pointer;
                self.step(Some(SeatEvent::Move(*point)).filter(|_| is_elsewhere).as_slice())?;
            }
            self.keep_pace();
            onto.zip(rest.last()).map_or(Ok(()), |(onto, end)| self.offer_to(onto, *start, *end))
        };
        let travelled: Result<()> = travel();
        if self.our_button == OurButton::Down {
            self.pass_on(&let_go)?;
        }
        drop(undo);
        travelled?;
        self.receipt();
        Ok(())
    }

    fn hold_key(&mut self, chord: &Chord, duration: Duration) -> Result<()> {
        let missing =
            || Error::new(Code::Unsupported, "Only a key of the keyboard layout can be held.");
        let events = self.borrowed.layout().chord(chord).ok_or_else(missing)?;
        let (press, let_go) = events.split_at(events.len() / 2);
        self.is_certain &= self.ensure_not_taken(chord)?;
        self.borrowed.devices.use_keymap(None)?;
        let undo = self.wayland.watchdog.entry();
        undo.set(&UndoStep::Release(let_go.to_vec()))?;
        let (permit, writes) = (self.permit, self.permit.writes());
        let held = self.step(press).and_then(|()| {
            permit.hold_key(duration, || {
                let (scene, surface) = self.wayland.find(self.window)?;
                self.ensure_seat_is_ours(&scene, &surface)
            })
        });
        if permit.writes() > writes {
            self.pass_on(let_go)?;
        }
        drop(undo);
        held?;
        self.receipt();
        Ok(())
    }

    /// Checks that a drag can end at its last point. A drop goes to whatever is on top at its
    /// place, so that window is raised too.
    fn ensure_way_to(&mut self, onto: Option<&Window>, points: &[Point]) -> Result<()> {
        let Some(end) = points.last() else { return Ok(()) };
        if let Some(onto) = onto.filter(|onto| onto.id != self.window.id) {
            for window in [onto, self.window] {
                self.wayland.activate(&self.wayland.find(window)?.1)?;
            }
        }
        self.wayland.ensure_reaches(onto.unwrap_or(self.window), *end)?;
        // The trial moves the pointer.
        self.permit.check()?;
        let (scene, surface) = self.wayland.find(self.window)?;
        self.ensure_seat_is_ours(&scene, &surface)?;
        self.try_out(*end)
    }

    /// Lets the destination answer the drag, since the compositor cancels one that no window has
    /// accepted. If another window has come over the destination, the drag returns to its start.
    fn offer_to(&mut self, onto: &Window, start: Point, end: Point) -> Result<()> {
        // The source may have begun the drag only after the last move.
        let x = if end.x > onto.bounds.x { end.x - 1 } else { end.x + 1 };
        self.step(&[SeatEvent::Move(Point { x, ..end })])?;
        self.step(&[SeatEvent::Move(end)])?;
        if onto.app.process == self.window.app.process {
            self.keep_pace();
        } else {
            self.wayland.await_answer(onto, &self.stop.within(RECEIPT_LIMIT))?;
        }
        self.wayland
            .ensure_reaches(onto, end)
            .or_else(|covered| self.step(&[SeatEvent::Move(start)]).and(Err(covered)))
    }

    fn keep_pace(&self) {
        // The receipt at the end is the one that counts.
        let _ = self.wayland.await_answer(self.window, &self.stop.within(DRAG_STEP_RECEIPT_LIMIT));
    }
}

/// The press and release of an X11 button: left, middle or right.
fn press_and_release(button: u8) -> [SeatEvent; 2] {
    [true, false].map(|down| SeatEvent::Button { code: button_code(button), down })
}
