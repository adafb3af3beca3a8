//! Clicks, drags and the wheel.

use std::time::Duration;

use platform::{
    Button, Code, Direction, Error, Inventory, Modifier, Node, Point, Rect, Result, Role,
    SendError, Target, Window,
};

use super::events::{Motion, field, interpolate};
use super::foreground::Loan;
use super::keys;
use super::routes::{self, Clickable, Way};
use super::sending::{Sending, Sent, receipt, refusal};
use super::stream::Stream;
use super::witness::Scene;
use crate::ax::{Control, Element, Reader};
use crate::permissions::Permission;
use crate::value::Value;

const ARRIVAL: Duration = Duration::from_millis(12);
const PRESS: Duration = Duration::from_millis(28);
const BETWEEN_CLICKS: Duration = Duration::from_millis(80);
const FRAME: Duration = Duration::from_millis(16);
const POINTER_LAG: Duration = Duration::from_millis(500);
/// How far above the innermost control at a point a button may be.
const MOST_ANCESTORS: usize = 8;

/// A place that reaches the target and nothing else.
struct Aim {
    point: Point,
    /// The window, or its popover.
    surface: (u32, Rect),
    in_page: bool,
}

impl Sending<'_> {
    pub(super) fn click(
        self,
        target: &Target,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> Sent {
        if self.loan.is_none() {
            let is_plain = count == 1 && modifiers.is_empty();
            if let Some(sent) =
                self.click_without_events(target, button, is_plain).map_err(refusal)?
            {
                return sent;
            }
        }
        if let Target::Control(node) = target
            && node.visible.is_none()
        {
            let shown = Target::Control(Box::new(self.bring_into_view(node)?));
            return self
                .click_with_events(&shown, button, count, modifiers)
                .map_err(SendError::after_input);
        }
        self.click_with_events(target, button, count, modifiers)
    }

    fn click_with_events(
        self,
        target: &Target,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> Sent {
        let (aim, flags) = (self.aim(target).map_err(refusal)?, keys::flags(modifiers));
        self.with_buttons(&aim, |stream| {
            stream.hold_modifiers(flags)?;
            stream.click(aim.point, button, count, flags)
        })
    }

    /// None where events are the way.
    fn click_without_events(
        self,
        target: &Target,
        button: Button,
        is_plain: bool,
    ) -> Result<Option<Sent>> {
        let Some(reader) = self.reader_if_any()? else { return Ok(None) };
        let control = match target {
            Target::Control(node) => reader.control(&node.id)?,
            Target::Point(point) => match reader.hit(*point)? {
                Some(hit) if hit.setting.in_popover => return Err(under_a_popover()),
                Some(hit) => pressable_around(&reader, hit, *point)?,
                None => return Ok(None),
            },
        };
        let (element, actions) = (&control.element, control.element.actions()?);
        let is_plain_part = matches!(
            control.facts.role,
            Role::Row | Role::TreeItem | Role::Cell | Role::StaticText | Role::Image | Role::Group
        );
        let row = control.nearest(|it| matches!(it.role, Role::Row | Role::TreeItem));
        let row = row.map(|(row, _)| row).filter(|_| is_plain_part);
        let it = Clickable {
            role: control.facts.role,
            is_point: matches!(target, Target::Point(_)),
            in_page: control.is_in_page(),
            offers_press: actions.iter().any(|it| it == "AXPress"),
            offers_menu: actions.iter().any(|it| it == "AXShowMenu"),
            takes_focus: element.is_settable("AXFocused")?,
            in_selectable_row: row.map_or(Ok(false), |row| row.is_settable("AXSelected"))?,
        };
        let way = routes::for_click(reader.app, it, button, is_plain);
        if matches!(way, Way::Events | Way::Foreground) {
            return if way == Way::Events {
                Ok(None)
            } else {
                Err(Code::ForegroundRequired.into())
            };
        }
        if control.facts.is_disabled && it.role.is_pressable() {
            return Err(Code::ElementDisabled.into());
        }
        if let Target::Control(node) = target
            && let Some(visible) = node.visible
        {
            free_point(&reader, &control, visible, true)?;
        }
        Ok(Some(match (way, row) {
            (Way::Press, _) => self.perform(element, "AXPress", it.role == Role::PopUpButton),
            (Way::ShowMenu, _) => self.perform(element, "AXShowMenu", true),
            (Way::SelectRow, Some(row)) => self.select_row(&control, row),
            _ => self.move_focus_to(element).map(|_| receipt(true)),
        }))
    }

    /// As a click does, it ends the selection of any other row, and gives the list the focus.
    fn select_row(self, part: &Control, row: &Element) -> Sent {
        let list = part.nearest(|it| matches!(it.role, Role::Table | Role::Tree)).map(|(it, _)| it);
        match list.filter(|list| list.is_settable("AXSelectedRows") == Ok(true)) {
            Some(list) => {
                self.write(list, "AXSelectedRows", Value::List(vec![Value::Element(row.clone())]))?;
            }
            None => self.write(row, "AXSelected", true)?,
        }
        if let Some(list) = list.filter(|_| self.shares_app_with_person() == Ok(false)) {
            let _ = list.set("AXFocused", true);
        }
        let is_selected = || Ok(row.value("AXSelected")?.is_true());
        Ok(receipt(crate::comes_true(self.stop, POINTER_LAG, is_selected) == Ok(true)))
    }

    pub(super) fn hold(self, target: &Target, button: Button, duration: Duration) -> Sent {
        let aim = self.aim(target).map_err(refusal)?;
        self.with_buttons(&aim, |stream| stream.drag(&[aim.point], button, 0, duration))
    }

    pub(super) fn drag(
        self,
        path: &[Point],
        onto: Option<&Window>,
        button: Button,
        modifiers: &[Modifier],
        duration: Duration,
    ) -> Sent {
        let (start, end) =
            path.first().zip(path.last()).ok_or(refusal(Code::PointOutsideWindow))?;
        let (aim, flags) =
            (self.aim(&Target::Point(*start)).map_err(refusal)?, keys::flags(modifiers));
        if self.loan.is_some() {
            let last = Sending { window: onto.unwrap_or(self.window), ..self };
            self.refuse_covered(*end, last.surface()).map_err(refusal)?;
        } else if onto.is_some() {
            return Err(refusal(Code::ForegroundRequired));
        }
        self.with_buttons(&aim, |stream| {
            stream.hold_modifiers(flags)?;
            stream.drag(path, button, flags, duration)
        })
    }

    pub(super) fn hover(self, target: &Target) -> Sent {
        let system = &*self.mac.system;
        self.mac.require(Permission::EventSynthesizing).map_err(refusal)?;
        let loan = Loan::take(system, None).map_err(refusal)?;
        let sending = Sending { loan: Some(&loan), ..self };
        let Aim { point, surface, .. } = sending.aim(target).map_err(refusal)?;
        sending.stream(surface).run(|it| it.post(&it.address.mouse(Motion::Move, point, 0, 0)))?;
        let arrived =
            crate::comes_true(self.stop, POINTER_LAG, || Ok(system.pointer() == Some(point)));
        arrived.map(receipt).map_err(SendError::maybe_sent)
    }

    pub(super) fn scroll(self, target: &Target, direction: Direction, steps: u8) -> Sent {
        let aim = self.aim(target).map_err(refusal)?;
        let scene = Scene::Scrolled(aim.point);
        if self.loan.is_none()
            && let Some(sent) =
                self.scroll_without_events(target, &aim, direction, steps).map_err(refusal)?
        {
            return sent;
        }
        self.refuse_without_routing().map_err(refusal)?;
        let turn = |stream: &mut Stream| {
            stream.post(&stream.address.mouse(Motion::Move, aim.point, 0, 0))?;
            (0..steps).try_for_each(|_| {
                stream.pause(FRAME).and_then(|()| stream.checkpoint())?;
                stream.post(&stream.address.wheel(aim.point, direction))
            })
        };
        self.witnessed(scene, || self.stream(aim.surface).run(turn))
    }

    /// In a page, the scroll bar may not be that of the region under the point.
    fn scroll_without_events(
        self,
        target: &Target,
        aim: &Aim,
        direction: Direction,
        steps: u8,
    ) -> Result<Option<Sent>> {
        let Some(reader) = self.reader_if_any()?.filter(|_| !aim.in_page) else { return Ok(None) };
        let control = match (reader.hit(aim.point)?, target) {
            (None, Target::Control(node)) => Some(reader.control(&node.id)?),
            (hit, _) => hit,
        };
        let area = control.as_ref().and_then(|it| it.nearest(|it| it.role == Role::ScrollArea));
        let Some((area, facts)) = area else { return Ok(None) };
        let is_vertical = matches!(direction, Direction::Up | Direction::Down);
        let bar = area.element(if is_vertical {
            "AXVerticalScrollBar"
        } else {
            "AXHorizontalScrollBar"
        })?;
        let length = |it: Rect| f64::from(if is_vertical { it.height } else { it.width });
        let content = match area.optional_value("AXContentSize")? {
            Value::Size(width, height) => Some(if is_vertical { height } else { width }),
            _ => match area.optional_value("AXContents")?.elements().first() {
                Some(content) => reader.facts(content)?.bounds.map(length),
                None => None,
            },
        };
        let hidden = content.zip(facts.bounds).map(|(content, view)| content - length(view));
        if let Some((bar, hidden)) = bar.zip(hidden.filter(|hidden| *hidden > 0.0))
            && let Some(now) = bar.value("AXValue")?.number()
            && bar.is_settable("AXValue")?
        {
            let sign = if matches!(direction, Direction::Down | Direction::Right) { 1 } else { -1 };
            let wanted = routes::scrolled(now, sign * i32::from(steps), hidden);
            // At its end, it reads back as it was.
            let has_moved = || Ok(wanted == now || bar.value("AXValue")?.number() != Some(now));
            let moved =
                || receipt(crate::comes_true(self.stop, POINTER_LAG, has_moved) == Ok(true));
            return Ok(Some(self.write(&bar, "AXValue", Value::Number(wanted)).map(|()| moved())));
        }
        let page = format!("AXScroll{direction:?}ByPage");
        let turn = || self.perform(area, &page, false).map(drop);
        // One page is about ten steps.
        let turn_all = || {
            turn()?;
            (1..steps.div_ceil(10)).try_for_each(|_| turn().map_err(SendError::after_input))
        };
        Ok(area.offers(&page)?.then(|| self.witnessed(Scene::Scrolled(aim.point), turn_all)))
    }

    fn with_buttons(self, aim: &Aim, work: impl FnOnce(&mut Stream) -> Result<()>) -> Sent {
        if self.loan.is_none() {
            let app = self.mac.traits(self.window.app.process);
            if routes::for_events(app, aim.in_page) == Way::Foreground {
                return Err(refusal(Code::ForegroundRequired));
            }
            self.refuse_without_routing().map_err(refusal)?;
            // A click on the title bar would close the popover.
            if aim.surface == self.surface() {
                self.make_key().map_err(refusal)?;
            }
        }
        self.witnessed(Scene::Under(aim.point), || self.stream(aim.surface).run(work))
    }

    fn aim(self, target: &Target) -> Result<Aim> {
        let (point, control) = match (target, self.reader_if_any()?) {
            (Target::Point(point), None) => (*point, None),
            (Target::Point(point), Some(reader)) => (*point, reader.hit(*point)?),
            (Target::Control(node), reader) => {
                let reader = reader.ok_or(Code::NoAccessibilityTree)?;
                let control = reader.control(&node.id)?;
                (free_point(&reader, &control, self.reachable_part(node)?, false)?, Some(control))
            }
        };
        let mut surface = self.surface();
        if control.as_ref().is_some_and(|it| it.setting.in_popover) {
            let rows = self.mac.rows_on_screen();
            let popover = rows.iter().find(|it| it.pid == self.pid() && it.bounds.contains(point));
            surface = popover.map(|it| (it.id, it.bounds)).ok_or(Code::ElementOffScreen)?;
            if matches!(target, Target::Point(_)) {
                return Err(under_a_popover());
            }
        }
        if self.loan.is_some() {
            self.refuse_covered(point, surface)?;
        }
        Ok(Aim { point, surface, in_page: control.is_some_and(|it| it.is_in_page()) })
    }

    /// A real pointer stays on the displays.
    fn reachable_part(self, node: &Node) -> Result<Rect> {
        let (visible, displays) =
            (node.visible.ok_or(Code::ElementOffScreen)?, self.mac.displays()?);
        let parts = displays.iter().filter_map(|display| display.bounds.intersection(visible));
        Ok(parts.max_by_key(|part| part.area()).unwrap_or(visible))
    }
}

/// The picture that a point comes from does not show it.
fn under_a_popover() -> Error {
    Error::new(Code::TargetOccluded, "A popover lies over that place.")
}

/// The button or the like that a click on its label or icon is for, else the control that was hit.
fn pressable_around(reader: &Reader, hit: Control, point: Point) -> Result<Control> {
    let holds = |bounds: Option<Rect>| bounds.is_some_and(|it| it.contains(point));
    let mut lineage = hit.lineage().take(1 + MOST_ANCESTORS);
    let around = lineage.find(|(_, it)| {
        holds(it.bounds)
            && (it.role.is_pressable() || matches!(it.role, Role::TextField | Role::TextArea))
    });
    let around = around.map(|(element, _)| reader.locate(element)).transpose()?.flatten();
    drop(lineage);
    Ok(around.unwrap_or(hit))
}

/// A point of `area` where no other control of the window lies over this one. An action reaches the
/// control anyway, so for one only what the person would see as a cover counts.
fn free_point(reader: &Reader, control: &Control, area: Rect, for_action: bool) -> Result<Point> {
    let mut cover = None;
    for point in platform::aim_points(area) {
        let Some(hit) = reader.hit(point)? else { return Ok(point) };
        let is_kin = hit.is_within(&control.element)
            || control.is_within(&hit.element)
            || hit.element == reader.root;
        let is_ornament = || {
            let inside = control.facts.bounds.zip(hit.facts.bounds);
            let is_blank =
                hit.facts.role == Role::Group && reader.children(&hit.element)?.is_empty();
            Ok::<_, Error>(
                is_blank || inside.is_some_and(|(own, its)| own.intersection(its) == Some(its)),
            )
        };
        if is_kin || (for_action && is_ornament()?) {
            return Ok(point);
        }
        cover = cover.or(Some(hit.facts.role));
    }
    Err(Error::new(
        Code::TargetOccluded,
        format!("A {} lies over the control.", cover.unwrap_or_default()),
    ))
}

impl Stream<'_> {
    pub(super) fn click(&mut self, at: Point, button: Button, count: u8, flags: u64) -> Result<()> {
        let (address, held) = (self.address, self.held());
        self.post(&address.mouse(Motion::Move, at, 0, flags))?;
        for clicks in 1..=count {
            self.pause(if clicks == 1 { ARRIVAL } else { BETWEEN_CLICKS })?;
            self.checkpoint()?;
            let event = |motion| address.mouse(motion, at, clicks, flags);
            self.hold(&event(Motion::Down(button)), event(Motion::Up(button)))?;
            self.pause(PRESS)?;
            self.release_to(held)?;
        }
        Ok(())
    }

    /// With a path of one point, the button is only held.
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
        self.pause(ARRIVAL).and_then(|()| self.checkpoint())?;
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
