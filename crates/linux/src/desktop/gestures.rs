//! Choosing between real events and accessibility for a gesture.

use std::time::Duration;

use platform::{
    Button, Chord, Code, Direction, Error, Gesture, Input, Key, Mode, Modifier, NamedKey, Node,
    Receipt, Restoration, Restored, Result, SendError, Stop, Target, Window,
};

use super::LinuxDesktop;
use crate::action::{Action, Kind};
use crate::atspi::Reader;
use crate::toolkit::Toolkit;

/// Chromium reports where a page's controls have moved to at most once in this time.
const PLACES_LAG: Duration = Duration::from_millis(550);

/// One gesture's circumstances.
#[derive(Clone, Copy)]
pub(super) struct Sending<'a> {
    pub desktop: &'a LinuxDesktop,
    pub window: &'a Window,
    pub mode: Mode,
    pub stop: &'a Stop,
}

pub(super) type Sent = Result<Receipt, SendError>;

/// For an accessibility call that the app answered.
pub(super) const ANSWERED: Receipt = Receipt { acknowledged: true, focus: None, pointer: None };

impl Input for LinuxDesktop {
    fn ping(&self, window: &Window, stop: &Stop) -> Result<()> {
        self.server.ping(window, stop)
    }

    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()> {
        let sending = Sending { desktop: self, window, mode, stop: &Stop::after(Duration::ZERO) };
        let verdict = match gesture {
            Gesture::Paste(_) => sending.ensure_pastes(),
            Gesture::PickMenuItem(_) if self.server.aiming().is_none() => {
                sending.ensure_keys_reach()
            }
            _ => Ok(()),
        };
        match verdict {
            Err(SendError::NotSent(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn borrow_devices(&self, window: &Window, stop: &Stop) -> Result<bool> {
        let is_new = self.server.borrow_devices(window, stop)?;
        if is_new {
            self.await_focus_mark(window, stop);
        }
        Ok(is_new)
    }

    fn return_devices(&self) -> Option<Restored> {
        self.server.return_devices()
    }

    fn send(&self, window: &Window, gesture: &Gesture, mode: Mode, stop: &Stop) -> Sent {
        let is_for_a_control = !matches!(gesture, Gesture::Arrange(_) | Gesture::CloseMenus);
        if mode == Mode::Background
            && is_for_a_control
            && self.server.may_be_blocked(window).map_err(SendError::NotSent)?
        {
            let message = "The app has another window open, and does not tell whether that is a modal dialog.";
            let hint = "Answer that dialog first, or call again with `foreground: true`.";
            return Err(SendError::NotSent(
                Error::new(Code::ForegroundRequired, message).with_hint(hint),
            ));
        }
        let guard = self.server.guard_against(window, mode).map_err(SendError::NotSent)?;
        let receipt = Sending { desktop: self, window, mode, stop }.gesture(gesture);
        let focus = Some(guard()).filter(|focus| *focus != Restoration::NotNeeded);
        let is_chromium = Toolkit::of(window.app.process) == Toolkit::Chromium;
        if is_chromium && receipt.is_ok() && scrolls(gesture) {
            platform::Changes::settle(self, window, stop);
            let _ = stop.pause(PLACES_LAG);
        }
        receipt.map(|receipt| Receipt { focus: receipt.focus.or(focus), ..receipt })
    }
}

fn scrolls(gesture: &Gesture) -> bool {
    let pages = |it: &Chord| matches!(it.key, Key::Named(NamedKey::PageUp | NamedKey::PageDown));
    match gesture {
        Gesture::Keys(chords) => chords.iter().any(pages),
        _ => matches!(gesture, Gesture::Scroll { .. }),
    }
}

impl Sending<'_> {
    fn gesture(self, gesture: &Gesture) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        let aim = |target| desktop.aim(window, target, stop).map_err(SendError::NotSent);
        match gesture {
            Gesture::Hold { target, button, duration } => {
                let (path, button, duration) =
                    (&[aim(target)?.point; 2], number(*button), *duration);
                self.events(&Action::Drag { path, onto: None, button, modifiers: &[], duration })
            }
            Gesture::Hover(target) => desktop.server.hover(window, aim(target)?.point, stop),
            Gesture::Paste(focused) => self.paste(focused.as_deref()),
            Gesture::KeyOn { control, chord } => self.key_on(control, chord),
            Gesture::SelectText { control, range } => self.select(control, range),
            Gesture::SetNumber { control, number } => desktop
                .atspi
                .operate(window, &control.id, stop, |app, it| app.set_number(it, *number))
                .map(|()| ANSWERED),
            Gesture::SetDate { control, year, month, day } => {
                self.set_date(control, [*year, (*month).into(), (*day).into()])
            }
            Gesture::SetCell { cell, text } => self.set_cell(cell, text),
            Gesture::ChooseFile(path) => self.choose_file(path),
            Gesture::ScrollIntoView(control) => self.bring_into_view(control).map(|_| ANSWERED),
            Gesture::Arrange(change) => {
                desktop.server.arrange(window, *change, stop).map(|()| Receipt::default())
            }
            Gesture::Click { target, button, count, modifiers } => {
                self.click(target, *button, *count, modifiers)
            }
            Gesture::Scroll { target, direction, steps } => self.scroll(target, *direction, *steps),
            Gesture::Drag { path, onto, button, modifiers, duration } => {
                let (onto, button, duration) = (onto.as_deref(), number(*button), *duration);
                self.events(&Action::Drag { path, onto, button, modifiers, duration })
            }
            Gesture::Keys(chords) => self.events(&Action::Chords(chords)),
            Gesture::InsertText { text, field } => self.insert(text, field.as_deref()),
            Gesture::ReplaceText { text, field } => self.replace(text, field),
            Gesture::PickMenuItem(item) => self.pick(item),
            Gesture::CloseMenus => self.close_menus(),
        }
    }

    pub fn events(self, action: &Action) -> Sent {
        let Self { desktop, window, mode, stop } = self;
        desktop.last_click.keep_apart(window.id, action, stop).map_err(SendError::NotSent)?;
        let receipt = desktop.server.send(window, action, mode, stop);
        if !matches!(receipt, Err(SendError::NotSent(_))) {
            desktop.last_click.note(window.id, action);
        }
        receipt
    }

    /// Whether events of that kind have a route in this mode.
    pub fn reaches(self, kind: Kind) -> Result<bool, SendError> {
        let in_background = || self.desktop.server.reaches(self.window, kind);
        Ok(self.mode == Mode::Foreground || in_background().map_err(SendError::NotSent)?)
    }

    pub fn toolkit(self) -> Result<Toolkit, SendError> {
        self.desktop.server.toolkit(self.window).map_err(SendError::NotSent)
    }

    pub fn click(self, target: &Target, button: Button, count: u8, modifiers: &[Modifier]) -> Sent {
        let Self { desktop, window, mode, stop } = self;
        let click = |target: &Target| {
            let aim = desktop.aim(window, target, stop).map_err(SendError::NotSent)?;
            self.events(&Action::Click { aim, button: number(button), count, modifiers })
        };
        let Target::Control(node) = target else { return click(target) };
        if desktop.can_point_at(window, node, mode).map_err(SendError::NotSent)? {
            return click(target);
        }
        let has_route = self.reaches(Kind::Buttons)?;
        if has_route && node.visible.is_none() {
            match self.bring_into_view(node) {
                Ok(node) => {
                    return click(&Target::Control(Box::new(node))).map_err(SendError::after_input);
                }
                Err(SendError::NotSent(error)) if error.code == Code::ElementOffScreen => {}
                Err(error) => return Err(error),
            }
        }
        let obstacle = if has_route { Code::ElementOffScreen } else { Code::ForegroundRequired };
        let is_plain = button == Button::Left && count == 1 && modifiers.is_empty();
        if !(is_plain && self.may_press(node)?) {
            return Err(SendError::NotSent(obstacle.into()));
        }
        let receipt =
            or_refuse(desktop.atspi.operate(window, &node.id, stop, Reader::press), obstacle)?;
        // The engine sees for itself if the call has ended meanwhile.
        let _ = stop.pause(self.toolkit()?.press_lag());
        Ok(receipt)
    }

    /// Whether a press through accessibility does what a click would, and no harm.
    fn may_press(self, node: &Node) -> Result<bool, SendError> {
        let Self { desktop, window, stop, .. } = self;
        let toolkit = self.toolkit()?;
        if desktop.server.aiming().is_some() {
            return Ok(node.role.is_pressable()
                && !toolkit.presses_within_the_call()
                && toolkit != Toolkit::Unknown);
        }
        // A compositor shows a menu only in answer to real input.
        let is_simple = |app: &Reader, it: &_| Ok(!app.opens_a_popup(it) && !app.is_covered(it)?);
        Ok(node.role.is_pressable()
            && toolkit != Toolkit::Unknown
            && desktop.atspi.ask(window, &node.id, stop, is_simple).map_err(SendError::NotSent)?)
    }

    /// The control as it is once the scrolling has come to rest.
    fn bring_into_view(self, node: &Node) -> Result<Node, SendError> {
        let Self { desktop, window, stop, .. } = self;
        desktop.atspi.operate(window, &node.id, stop, Reader::scroll_into_view)?;
        platform::Changes::settle(desktop, window, stop);
        let now = desktop.atspi.probe(window, &node.id, stop).map_err(SendError::maybe_sent)?;
        // Lists reuse their rows for other contents as they scroll.
        if (now.role, &now.label, now.disabled) != (node.role, &node.label, false) {
            let message = "The control changed as it was scrolled into view, and was not clicked.";
            return Err(SendError::maybe_sent(Error::new(Code::ElementChanged, message)));
        }
        Ok(now)
    }

    fn scroll(self, target: &Target, direction: Direction, steps: u8) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        let aim = desktop.aim(window, target, stop).map_err(SendError::NotSent)?;
        if !self.reaches(Kind::Wheel)? {
            let reader = desktop.atspi.reader(window, stop).map_err(SendError::NotSent);
            let scrolled = reader.and_then(|reader| reader.scroll(aim.point, direction, steps));
            return or_refuse(scrolled, Code::ForegroundRequired);
        }
        let button = match direction {
            Direction::Up => 4,
            Direction::Down => 5,
            Direction::Left => 6,
            Direction::Right => 7,
        };
        self.events(&Action::Wheel { aim, button, steps })
    }
}

fn number(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Middle => 2,
        Button::Right => 3,
    }
}

/// Whether the app lacks that part of accessibility, so that nothing has happened.
pub(super) fn is_unavailable(error: &SendError) -> bool {
    let codes = [Code::Unsupported, Code::NoAccessibilityTree];
    matches!(error, SendError::NotSent(error) if codes.contains(&error.code))
}

/// The result of an accessibility call that was the last way left.
fn or_refuse(result: Result<(), SendError>, refusal: Code) -> Sent {
    match result {
        Err(error) if is_unavailable(&error) => Err(SendError::NotSent(refusal.into())),
        result => result.map(|()| ANSWERED),
    }
}
