//! Choosing between real events and accessibility for a gesture.

use std::time::Duration;

use platform::{
    Borrowed, Button, Chord, Code, Direction, Error, Gesture, Input, InputSession, Key, Mode,
    Modifier, NamedKey, Node, Permit, Point, Receipt, Result, Role, StopToken, Target, Window,
};

use super::LinuxDesktop;
use crate::action::{Action, ActionKind};
use crate::atspi::Reader;
use crate::toolkit::{ClosedOptions, Press, Toolkit};
use crate::trace;

/// What the steps of one gesture share.
#[derive(Clone, Copy)]
pub(super) struct Sending<'a> {
    pub desktop: &'a LinuxDesktop,
    pub window: &'a Window,
    pub permit: &'a Permit<'a>,
    pub mode: Mode,
    pub stop: &'a StopToken,
}

pub(super) type SendResult = Result<Receipt>;

/// The receipt of an accessibility call. If the app did not answer it, the permit has recorded
/// that.
pub(super) const ANSWERED: Receipt = Receipt { acknowledged: true };

impl Input for LinuxDesktop {
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        self.server.ping(window, stop)
    }

    fn await_new_windows(&self, window: &Window, stop: &StopToken) {
        // Some toolkits show a window only once they are through the events at hand.
        if self.server.ping(window, stop).is_ok() {
            self.server.await_new_windows(stop);
        }
    }

    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()> {
        trace::begin(window);
        match gesture {
            Gesture::Paste(_) => self.ensure_pastes(window, mode),
            Gesture::PickMenuItem(_) | Gesture::KeyOn { .. } => {
                self.ensure_events_reach(window, mode)
            }
            Gesture::RunMenuCommand(item) => self.closed_menu_route(window, item, mode).map(drop),
            Gesture::ChooseOption { .. } => match self.server.toolkit(window)?.menus.closed_options
            {
                ClosedOptions::Unsupported => Err(Code::Unsupported.into()),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn menus_take_devices(&self, window: &Window, mode: Mode) -> bool {
        !self.server.keeps_from_person(window, mode)
    }

    fn hovers_in_background(
        &self,
        window: &Window,
        target: &Target,
        stop: &StopToken,
    ) -> Result<bool> {
        self.server.hovers_by_events(window, self.aim(window, target, stop)?.point)
    }

    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>> {
        self.server.bring_forward(window, stop)
    }

    fn reveal_focus(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        self.make_focus_known(window, session, stop)
    }

    fn send(&self, window: &Window, gesture: &Gesture, permit: &Permit) -> SendResult {
        trace::begin(window);
        let (mode, stop) = (permit.mode(), permit.stop());
        let is_for_a_control = !matches!(gesture, Gesture::Arrange(_) | Gesture::CloseMenus);
        if mode == Mode::Background && is_for_a_control && self.server.may_be_blocked(window)? {
            tracing::info!("another window of the app may be a modal dialog");
            let message = "The app has another window open, and does not tell whether that is a modal dialog.";
            let hint = "Answer that dialog first, or call again with `foreground: true`.";
            return Err(Error::new(Code::ForegroundRequired, message).with_hint(hint));
        }
        if is_for_a_control {
            self.server.prepare(window, permit)?;
        }
        let receipt = Sending { desktop: self, window, permit, mode, stop }.gesture(gesture)?;
        if let Some(lag) = Toolkit::of(window.app.process).geometry.scroll_lag
            && scrolls(gesture)
        {
            platform::Changes::settle(self, window, stop);
            let _ = stop.pause(lag);
        }
        Ok(receipt)
    }
}

fn scrolls(gesture: &Gesture) -> bool {
    let pages = |it: &Chord| matches!(it.key, Key::Named(NamedKey::PageUp | NamedKey::PageDown));
    match gesture {
        Gesture::Keys(chords) => chords.iter().any(pages),
        Gesture::HoldKey { chord, .. } => pages(chord),
        _ => matches!(gesture, Gesture::Scroll { .. }),
    }
}

impl Sending<'_> {
    fn gesture(self, gesture: &Gesture) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        let aim = |target| desktop.aim(window, target, stop);
        match gesture {
            Gesture::Hold { target, button, duration } => {
                let (path, button, duration) =
                    (&[aim(target)?.point; 2], number(*button), *duration);
                self.events(&Action::Drag { path, onto: None, button, modifiers: &[], duration })
            }
            Gesture::Hover(target) if self.mode == Mode::Background => {
                self.events(&Action::Hover(aim(target)?))
            }
            Gesture::Hover(target) => Ok(Receipt {
                acknowledged: desktop.server.hover(window, aim(target)?.point, self.permit)?,
            }),
            Gesture::Paste(focused) => self.paste(focused.as_deref()),
            Gesture::KeyOn { control, chord } => self.key_on(control, chord),
            Gesture::SelectText { control, range } => self.select(control, range),
            Gesture::SetNumber { control, number } if self.types_number_into(control)? => {
                self.replace(&number.to_string(), control)
            }
            Gesture::SetNumber { control, number } => desktop
                .atspi
                .operate(window, &control.id, self.permit, |app, it, permit| {
                    app.set_number(it, *number, permit)
                })
                .map(|()| ANSWERED),
            Gesture::SetDate { control, year, month, day } => {
                self.set_date(control, [*year, (*month).into(), (*day).into()])
            }
            Gesture::ChooseOption { control, option } => desktop
                .atspi
                .operate(window, &control.id, self.permit, |app, it, permit| {
                    app.choose_option(it, option, permit)
                })
                .map(|()| ANSWERED),
            Gesture::SetCell { cell, text } => self.set_cell(cell, text),
            Gesture::SelectCells { sheet, range } => self.select_cells(sheet, *range),
            Gesture::FillCells { sheet, entries } => self.fill_cells(sheet, entries),
            Gesture::ChooseFile(path) => self.choose_file(path),
            Gesture::ScrollIntoView(control) => self.bring_into_view(control).map(|_| ANSWERED),
            Gesture::Arrange(change) => {
                trace::route("window_manager");
                desktop.server.arrange(window, *change, self.permit).map(|()| Receipt::default())
            }
            Gesture::Click { target, button, count, modifiers } => {
                self.click(target, *button, *count, modifiers)
            }
            Gesture::Scroll { target, direction, steps } => self.scroll(target, *direction, *steps),
            Gesture::Drag { path, onto, button, modifiers, duration } => {
                let (onto, button, duration) = (onto.as_deref(), number(*button), *duration);
                self.events(&Action::Drag { path, onto, button, modifiers, duration })
            }
            Gesture::Keys(chords) => {
                desktop.server.ensure_pressable(window, chords, self.permit)?;
                let press = |chord: &Chord| Ok(self.press(chord)?.acknowledged);
                Ok(Receipt { acknowledged: self.permit.press_each(chords, press)? })
            }
            Gesture::HoldKey { chord, duration } => {
                desktop.server.ensure_pressable(
                    window,
                    std::slice::from_ref(chord),
                    self.permit,
                )?;
                self.events(&Action::HoldKey { chord, duration: *duration })
            }
            Gesture::InsertText { text, field } => self.insert(text, field.as_deref()),
            Gesture::ReplaceText { text, field, before_enter: true }
                if self.edits_directly(field)? =>
            {
                self.with_focus_on(field, || self.replace(text, field))
            }
            Gesture::ReplaceText { text, field, .. } => self.replace(text, field),
            Gesture::PickMenuItem(item) => self.pick(item),
            Gesture::RunMenuCommand(item) => self.run_menu_command(item),
            Gesture::CloseMenus => self.close_menus(),
        }
    }

    /// Sends pointer or key events through the display server.
    pub fn events(self, action: &Action) -> SendResult {
        let Self { desktop, window, permit, stop, .. } = self;
        desktop.last_click.keep_apart(window.id, action, permit)?;
        let writes = permit.writes();
        let acknowledged = desktop.server.send(window, action, permit);
        if permit.writes() > writes {
            desktop.last_click.note(window.id, action);
        }
        if acknowledged == Ok(true)
            && action.kind() == ActionKind::Keys
            && self.process_toolkit().input.holds_keys_for_registry
        {
            // An app without a tree holds no keys, and one that has just closed has let them go.
            let held = desktop.atspi.reader(window, stop).and_then(|app| app.await_held_keys());
            permit.receipt(held.or_else(|error| match error.code {
                Code::AppNotResponding => Err(error),
                _ => Ok(()),
            }));
        }
        Ok(Receipt { acknowledged: acknowledged? })
    }

    /// Presses one chord. It does none of the checks that keys from the agent get.
    pub fn press(self, chord: &Chord) -> SendResult {
        self.events(&Action::Key(chord))
    }

    /// Presses the chords in `first`, and then types the text.
    pub fn type_text(self, first: &[Chord], text: &str, soft_breaks: bool) -> SendResult {
        self.desktop.server.ensure_typeable(self.window, text, self.permit)?;
        let mut acknowledged = true;
        for chord in first {
            acknowledged &= self.press(chord)?.acknowledged;
        }
        let part = |text: &str| Ok(self.events(&Action::Text { text, soft_breaks })?.acknowledged);
        Ok(Receipt { acknowledged: self.permit.type_in_parts(text, part)? && acknowledged })
    }

    /// Whether events can reach the window in this mode.
    pub fn has_route(self) -> bool {
        self.desktop.ensure_events_reach(self.window, self.mode).is_ok()
    }

    pub fn toolkit(self) -> Result<Toolkit> {
        self.desktop.server.toolkit(self.window)
    }

    /// The toolkit of the window's process. Unlike [`Self::toolkit`], it works after the window closes.
    fn process_toolkit(self) -> Toolkit {
        Toolkit::of(self.window.app.process)
    }

    /// Clicks with the pointer, after scrolling the control into view if need be. Where the pointer
    /// cannot reach it, a plain click becomes a press through accessibility.
    pub fn click(
        self,
        target: &Target,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> SendResult {
        let Self { desktop, window, mode, stop, .. } = self;
        let click = |target: &Target| {
            let aim = desktop.aim(window, target, stop)?;
            self.events(&Action::Click { aim, button: number(button), count, modifiers })
        };
        let Target::Control(node) = target else { return click(target) };
        if desktop.can_point_at(window, node, mode)? {
            if count == 1 && self.needs_real_press(node)? {
                // A drag keeps the real button down until the app has answered.
                let from = desktop.aim(window, target, stop)?.point;
                let (path, button) = (&[from, Point { x: from.x + 1, ..from }], number(button));
                let duration = Duration::ZERO;
                return self.events(&Action::Drag {
                    path,
                    onto: None,
                    button,
                    modifiers,
                    duration,
                });
            }
            return click(target);
        }
        let has_route = self.has_route();
        let is_stretched = || desktop.atspi.reader(window, stop)?.is_sizeless_in_view(&node.id);
        if has_route && node.visible.is_none() && !(node.bounds.is_none() && is_stretched()?) {
            let writes = self.permit.writes();
            match self.bring_into_view(node) {
                Ok(node) => {
                    return click(&Target::Control(Box::new(node)));
                }
                Err(error)
                    if error.code == Code::ElementOffScreen && self.permit.writes() == writes => {}
                Err(error) => return Err(error),
            }
        }
        let obstacle = if has_route { Code::ElementOffScreen } else { Code::ForegroundRequired };
        let is_plain = button == Button::Left && count == 1 && modifiers.is_empty();
        if !(is_plain && self.may_press(node)?) {
            tracing::info!(
                has_route,
                is_plain,
                "neither the pointer nor a press reaches the control"
            );
            // A control that has gone since the checks offers no press either.
            desktop.atspi.probe(window, &node.id, stop)?;
            return Err(obstacle.into());
        }
        let (press, lag) = (Reader::press, self.toolkit()?.input.press_lag);
        let pressed = || desktop.atspi.operate(window, &node.id, self.permit, press);
        self.permit.if_supported(pressed)?.ok_or(obstacle)?;
        // The engine sees for itself if the call has ended meanwhile.
        let _ = stop.pause(lag);
        Ok(ANSWERED)
    }

    /// An empty field has no value to set.
    fn types_number_into(self, control: &Node) -> Result<bool> {
        let is_blank = control.value.as_deref() == Some("");
        Ok(control.editable && (is_blank || self.toolkit()?.input.sets_numbers_unnoticed))
    }

    fn needs_real_press(self, node: &Node) -> Result<bool> {
        let Self { desktop, window, stop, .. } = self;
        Ok(node.role == Role::Button
            && self.toolkit()?.input.tab_buttons_need_real_press
            && desktop.atspi.reader(window, stop)?.is_beside_tabs(&node.id)?)
    }

    /// Whether a press through accessibility does what a click would, and no harm.
    fn may_press(self, node: &Node) -> Result<bool> {
        let Self { desktop, window, stop, .. } = self;
        let is_safe = match self.toolkit()?.input.press {
            Press::Untrusted => false,
            Press::Safe => true,
            // It can tie up the app, so it is only for where background events have no route.
            Press::Blocking => !desktop.server.reaches_in_background(window),
        };
        let is_simple = |app: &Reader, it: &_| Ok(!app.opens_a_popup(it) && !app.is_covered(it)?);
        Ok(node.role.is_pressable()
            && is_safe
            && (!desktop.server.popups_need_real_input()
                || desktop.atspi.ask(window, &node.id, stop, is_simple)?))
    }

    /// Scrolls a control into view, and gives it as it is once the scrolling has come to rest.
    fn bring_into_view(self, node: &Node) -> Result<Node> {
        let Self { desktop, window, stop, .. } = self;
        desktop.atspi.operate(window, &node.id, self.permit, Reader::scroll_into_view)?;
        platform::Changes::settle(desktop, window, stop);
        let now = desktop.atspi.probe(window, &node.id, stop)?;
        if (now.role, &now.label, now.disabled) != (node.role, &node.label, false) {
            let message = "The control changed as it was scrolled into view, and was not clicked.";
            return Err(Error::new(Code::ElementChanged, message));
        }
        self.permit.ensure_same_row(&now).map(|()| now)
    }

    fn scroll(self, target: &Target, direction: Direction, steps: u8) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        let aim = desktop.aim(window, target, stop)?;
        if !self.has_route()
            || (self.mode == Mode::Background && self.process_toolkit().input.scrolls_by_scroll_bar)
        {
            let scroll = || {
                desktop.atspi.reader(window, stop)?.scroll(aim.point, direction, steps, self.permit)
            };
            if self.permit.if_supported(scroll)?.is_some() {
                return Ok(ANSWERED);
            }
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

/// A button's X11 number.
fn number(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Middle => 2,
        Button::Right => 3,
    }
}
