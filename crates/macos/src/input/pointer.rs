//! Clicks, holds and drags.

use std::time::Duration;

use platform::timing::MACOS_POINTER_EFFECT_LIMIT;
use platform::{
    Button, Code, Modifier, NamedKey, Pause, Point, Receipt, Result, Role, Target, Window,
};

use super::aim::{AimPoint, Purpose, free_point, pressable_around, under_a_popover};
use super::effect_check::EffectScope;
use super::events::{Motion, field, interpolate};
use super::keys;
use super::nested::{PressGoal, press_goal};
use super::routes::{self, ClickRoute, Clickable};
use super::sending::{GestureSender, SendResult, receipt};
use super::stream::EventStream;
use super::typing::named;
use crate::ax::{AxElement, Control};
use crate::permissions::Permission;
use crate::value::Value;

const ARRIVAL: Duration = Duration::from_millis(12);
const PRESS: Duration = Duration::from_millis(28);
const BETWEEN_CLICKS: Duration = Duration::from_millis(80);
const FRAME: Duration = Duration::from_millis(16);
/// In how many moves of one point a hover arrives.
const GLIDE: i32 = 4;

impl GestureSender<'_> {
    pub(super) fn click(
        self,
        target: &Target,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> SendResult {
        let is_plain = count == 1 && modifiers.is_empty();
        if !self.uses_devices
            && let Some(receipt) = self.click_without_events(target, button, is_plain)?
        {
            return Ok(receipt);
        }
        if let Target::Control(node) = target
            && node.visible.is_none()
        {
            let shown = Target::Control(Box::new(self.bring_into_view(node)?));
            return self.click_with_events(&shown, button, count, modifiers);
        }
        self.click_with_events(target, button, count, modifiers)
    }

    fn click_with_events(
        self,
        target: &Target,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> SendResult {
        let (aim, flags) = (self.aim(target, Purpose::Button)?, keys::flags(modifiers));
        self.with_buttons(&aim, |stream| {
            stream.hold_modifiers(flags)?;
            stream.click(aim.point, button, count, flags)
        })
    }

    /// Clicks through Accessibility. None where the click must be sent as events.
    fn click_without_events(
        self,
        target: &Target,
        button: Button,
        is_plain: bool,
    ) -> Result<Option<Receipt>> {
        let Some(reader) = self.reader_if_any()? else { return Ok(None) };
        let control = match target {
            Target::Control(node) => reader.control(&node.id)?,
            Target::Point(point) => match reader.hit(*point)? {
                Some(hit) if hit.inherited.in_popover => return Err(under_a_popover()),
                Some(hit) => pressable_around(&reader, hit, *point)?,
                None => return Ok(None),
            },
        };
        let (element, actions) = (&control.element, control.element.actions()?);
        let is_plain_part = matches!(
            control.attrs.role,
            Role::Row | Role::TreeItem | Role::Cell | Role::StaticText | Role::Image | Role::Group
        );
        let row = control.nearest(|it| matches!(it.role, Role::Row | Role::TreeItem));
        let row = row.map(|(row, _)| row).filter(|_| is_plain_part);
        let goal = press_goal(&reader, &control)?;
        let it = Clickable {
            role: control.attrs.role,
            is_point: matches!(target, Target::Point(_)),
            in_page: control.is_in_page(),
            is_in_front: self.key_window().is_in_front()?,
            passes_press_on: matches!(goal, PressGoal::Missed(_)),
            offers_press: actions.iter().any(|it| it == "AXPress"),
            offers_menu: actions.iter().any(|it| it == "AXShowMenu"),
            takes_focus: element.is_settable("AXFocused")?,
            in_selectable_row: row.map_or(Ok(false), |row| row.is_settable("AXSelected"))?,
        };
        let route = routes::for_click(reader.app, it, button, is_plain);
        match (route, &goal) {
            (ClickRoute::Events, _) => return Ok(None),
            (ClickRoute::Foreground, PressGoal::Missed(refusal)) if it.offers_press => {
                return Err(refusal.clone());
            }
            (ClickRoute::Foreground, _) => return Err(Code::ForegroundRequired.into()),
            _ => {}
        }
        if control.attrs.is_disabled && it.role.is_pressable() {
            return Err(Code::ElementDisabled.into());
        }
        if let Target::Control(node) = target
            && let Some(visible) = node.visible
        {
            free_point(&reader, &control, visible, Purpose::Action)?;
        }
        crate::log_route(route.name());
        let sent = match (route, &goal, row) {
            (ClickRoute::Press, PressGoal::Reached(pressed), _) => {
                self.perform(pressed, "AXPress", it.role == Role::PopUpButton)
            }
            (ClickRoute::ShowMenu, ..) => self.perform(element, "AXShowMenu", true),
            (ClickRoute::SelectRow, _, Some(row)) => self.select_row(&control, row),
            (ClickRoute::SelectTab, ..) => self.select_tab(element),
            _ => self.move_focus_to(element).map(|()| receipt(true)),
        };
        sent.map(Some)
    }

    /// Selects a row. As a click does, this deselects every other row and gives the list the focus.
    fn select_row(self, part: &Control, row: &AxElement) -> SendResult {
        let list = part.nearest(|it| matches!(it.role, Role::Table | Role::Tree)).map(|(it, _)| it);
        match list.filter(|list| list.is_settable("AXSelectedRows") == Ok(true)) {
            Some(list) => {
                self.write(list, "AXSelectedRows", Value::List(vec![Value::Element(row.clone())]))?;
            }
            None => self.write(row, "AXSelected", true)?,
        }
        if let Some(list) = list.filter(|_| self.key_window().shares_app_with_person() == Ok(false))
        {
            // The row is selected whether or not its list takes the focus.
            let _answer = self.permit.write(|| Ok(list.set("AXFocused", true)))?;
        }
        let is_selected = || Ok(row.value("AXSelected")?.is_true());
        Ok(receipt(self.permit.wait_until(MACOS_POINTER_EFFECT_LIMIT, is_selected) == Ok(true)))
    }

    /// Selects a page's tab as a person does with the keyboard. Only its being selected proves that.
    fn select_tab(self, tab: &AxElement) -> SendResult {
        let is_selected = || Ok(tab.values(["AXValue", "AXSelected"])?.iter().any(Value::is_true));
        self.ready_for_keys(false)?;
        self.move_focus_to(tab)?;
        // Many pages select a tab as it gets the focus.
        if !is_selected()? {
            self.press_on(tab, &named(NamedKey::Enter))?;
        }
        Ok(receipt(self.permit.wait_until(MACOS_POINTER_EFFECT_LIMIT, is_selected) == Ok(true)))
    }

    pub(super) fn hold(self, target: &Target, button: Button, duration: Duration) -> SendResult {
        let aim = self.aim(target, Purpose::Button)?;
        self.with_buttons(&aim, |stream| stream.drag(&[aim.point], button, 0, duration))
    }

    pub(super) fn drag(
        self,
        path: &[Point],
        onto: Option<&Window>,
        button: Button,
        modifiers: &[Modifier],
        duration: Duration,
    ) -> SendResult {
        let (start, end) = path.first().zip(path.last()).ok_or(Code::PointOutsideWindow)?;
        let (aim, flags) =
            (self.aim(&Target::Point(*start), Purpose::Button)?, keys::flags(modifiers));
        if self.uses_devices {
            let last = GestureSender { window: onto.unwrap_or(self.window), ..self };
            self.refuse_covered(*end, last.surface())?;
        } else if onto.is_some() {
            return Err(Code::ForegroundRequired.into());
        }
        self.with_buttons(&aim, |stream| {
            stream.hold_modifiers(flags)?;
            stream.drag(path, button, flags, duration)
        })
    }

    pub(super) fn hover(self, target: &Target) -> SendResult {
        let system = &*self.mac.system;
        self.mac.require(Permission::EventSynthesizing)?;
        self.permit.await_pause(Pause::Everything)?;
        let sending = GestureSender { uses_devices: true, ..self };
        let AimPoint { point, surface, .. } = sending.aim(target, Purpose::Pointing)?;
        sending.log_event_route();
        // Some tooltips wait for a pointer that moves within their control, and not for a jump.
        sending.stream(surface).run(|stream| {
            for short in (0..GLIDE).rev() {
                let at = Point { x: point.x.saturating_sub(short).max(surface.1.x), ..point };
                stream.post(&stream.address.mouse(Motion::Move, at, 0, 0))?;
                stream.pause(FRAME)?;
            }
            Ok(())
        })?;
        let arrived = self
            .permit
            .wait_until(MACOS_POINTER_EFFECT_LIMIT, || Ok(system.pointer() == Some(point)));
        arrived.map(receipt)
    }

    fn with_buttons(
        self,
        aim: &AimPoint,
        work: impl FnOnce(&mut EventStream) -> Result<()>,
    ) -> SendResult {
        if !self.uses_devices {
            let app = self.mac.traits(self.window.app.process);
            let is_in_front = self.key_window().is_in_front()?;
            if routes::for_events(app, aim.in_page, is_in_front) == ClickRoute::Foreground {
                return Err(Code::ForegroundRequired.into());
            }
            self.mac.refuse_without_routing()?;
            // A click on the title bar would close the popover.
            if aim.surface == self.surface() {
                self.key_window().make_key_for_clicks(self.permit)?;
            }
        }
        self.log_event_route();
        self.with_effect_check(EffectScope::Under(aim.point), || self.stream(aim.surface).run(work))
    }
}

impl EventStream<'_> {
    pub(super) fn click(&mut self, at: Point, button: Button, count: u8, flags: u64) -> Result<()> {
        let (address, held) = (self.address, self.held());
        self.post(&address.mouse(Motion::Move, at, 0, flags))?;
        for clicks in 1..=count {
            self.pause(if clicks == 1 { ARRIVAL } else { BETWEEN_CLICKS })?;
            let event = |motion| address.mouse(motion, at, clicks, flags);
            self.hold(&event(Motion::Down(button)), event(Motion::Up(button)))?;
            self.pause(PRESS)?;
            self.release_to(held)?;
        }
        Ok(())
    }

    /// Presses the button, and drags along `path`. With a path of one point, the button is only
    /// held.
    fn drag(
        &mut self,
        path: &[Point],
        button: Button,
        flags: u64,
        duration: Duration,
    ) -> Result<()> {
        let (address, mut at) = (self.address, *path.first().ok_or(Code::PointOutsideWindow)?);
        let event = |motion, at| address.mouse(motion, at, 1, flags);
        self.post(&address.mouse(Motion::Move, at, 0, flags))?;
        self.pause(ARRIVAL)?;
        self.hold(&event(Motion::Down(button), at), event(Motion::Up(button), at))?;
        let steps = (duration.as_millis() / FRAME.as_millis()).clamp(20, 96) as usize;
        let mut places = interpolate(path, steps);
        if places.is_empty() {
            places = vec![at; steps];
        }
        for place in &places {
            self.pause(duration / places.len() as u32).and_then(|()| self.checkpoint())?;
            if *place != at {
                let mut step = event(Motion::Drag(button), *place);
                let deltas = [(field::DELTA_X, place.x - at.x), (field::DELTA_Y, place.y - at.y)];
                step.fields.extend(deltas.map(|(field, delta)| (field, i64::from(delta))));
                self.release_instead(event(Motion::Up(button), *place))?;
                self.post(&step)?;
                at = *place;
            }
        }
        self.pause(PRESS)
    }
}
