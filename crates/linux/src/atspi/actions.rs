//! Asking a control to do something, where no event can reach it.

use atspi_common::State;
use platform::{Code, Direction, Node, Permit, Point, Rect, Result, Role, Scale, WriteError};

use super::bus::{Declined, Pending, pipelined};
use super::control::{Address, Control, Handle};
use super::frames::registry;
use super::object::Object;
use super::reader::Reader;
use super::walk::WalkOptions;
use crate::toolkit::Press;
use crate::trace;

const PRESSES: &[&str] =
    &["click", "press", "activate", "toggle", "jump", "check", "uncheck", "switch", "select"];
const MOST_ACTIONS: i32 = 16;
const LINES_PER_NOTCH: f64 = 3.0;
/// Qt numbers its objects from here, in the order that they were first needed.
const FIRST_QT_NUMBER: u32 = 1 << 31;
const QT_NUMBERS: u32 = 20_000;
const QT_NUMBERS_AT_ONCE: u32 = 250;

/// Makes a call that changes something, and whose answer says whether it did.
pub fn perform<'a>(permit: &Permit, call: impl FnOnce() -> Pending<'a, bool>) -> Result<()> {
    record(permit, || Ok(call().outcome()))
}

/// Makes a changing call as one write of the permit. `UNSUPPORTED` if the app declined. A missing
/// answer is no error here, and is recorded in the permit.
pub fn record(
    permit: &Permit,
    call: impl FnOnce() -> Result<Result<Result<bool, Declined>>, WriteError>,
) -> Result<()> {
    trace::route("accessibility");
    let answer = permit.write(|| match call()? {
        Ok(Ok(false) | Err(Declined::Untouched)) => {
            Err(WriteError::Rejected(Code::Unsupported.into()))
        }
        Ok(Err(Declined::Failed)) => Ok(Err(Code::DesktopActionUnverified.into())),
        answer => Ok(answer.map(drop)),
    })?;
    permit.receipt(answer);
    Ok(())
}

impl Reader<'_> {
    /// Runs the control's action that stands for a click. `UNSUPPORTED` if it has none.
    pub fn press(&self, object: &Object, permit: &Permit) -> Result<()> {
        let index = self.action_index(object, PRESSES)?.ok_or(Code::Unsupported)?;
        let (method, pid) = ("Action.DoAction", self.window.app.process.pid);
        if self.toolkit.input.press != Press::Blocking {
            return perform(permit, || self.client.call(object, method, &index));
        }
        record(permit, || {
            let pressed =
                self.client
                    .call_on_own_connection((object, pid), method, &index, |call| call.outcome());
            pressed.and_then(|it| Ok(it.ok_or(Code::Unsupported)?)).map_err(WriteError::Rejected)
        })
    }

    /// An item of a closed menu, if it is still as it was read.
    pub fn menu_item(&self, item: &Node) -> Result<Object> {
        let Some(Address::Object(object)) = Address::of(&item.id) else {
            return Err(Code::ElementNotFound.into());
        };
        let facts = self.facts_of(&object)?.ok_or(Code::ElementNotFound)?;
        if self.words_in(&object, 0)? != item.label {
            return Err(Code::ElementChanged.into());
        }
        if !facts.has(State::Enabled) && !facts.has(State::Sensitive) {
            return Err(Code::ElementDisabled.into());
        }
        Ok(object)
    }

    /// Runs the action of an item whose menu is closed.
    pub fn run_menu_item(&self, item: &Node, permit: &Permit) -> Result<()> {
        let object = self.menu_item(item)?;
        let index = self.action_index(&object, PRESSES)?.ok_or(Code::Unsupported)?;
        // Qt answers only once a dialog that the command runs has closed, so the next answer stands in.
        record(permit, || {
            let run = self.client.call(&object, "Action.DoAction", &index);
            let next = self.client.call::<u32>(&self.frame.object, "Accessible.GetRole", &()).get();
            Ok(if run.is_answered() { run.outcome() } else { next.map(|_| Ok(true)) })
        })
    }

    /// Waits until the app has handled the keys that it holds. Qt holds each key until the registry
    /// has answered for it, and meanwhile answers a ping. The bus keeps each sender's order, so
    /// these calls follow the keys there and back.
    pub fn await_held_keys(&self) -> Result<()> {
        let ask = |object| self.client.call::<u32>(object, "Accessible.GetRole", &()).get();
        let (app, registry) = (&self.frame.object, &registry());
        [app, registry, app, app].into_iter().try_for_each(|object| ask(object).map(drop))
    }

    /// The index of the object's first action that has one of these names.
    pub fn action_index(&self, object: &Object, names: &[&str]) -> Result<Option<i32>> {
        let count = self.client.property::<i32>(object, "Action.NActions").or_default()?;
        let ask = |index| self.client.call::<String>(object, "Action.GetName", &index);
        let offered = pipelined(0..count.min(MOST_ACTIONS), ask, Pending::or_default)?;
        Ok((0..)
            .zip(offered)
            .find(|(_, name)| names.contains(&name.to_lowercase().as_str()))
            .map(|it| it.0))
    }

    /// The value and range of a slider or the like.
    pub fn scale(&self, object: &Object) -> Result<Option<Scale>> {
        let names = ["CurrentValue", "MinimumValue", "MaximumValue", "MinimumIncrement"];
        let ask = |name| self.client.property::<f64>(object, &format!("Value.{name}"));
        Ok(match pipelined(names, ask, Pending::get)?[..] {
            [Some(now), least, most, step] if now.is_finite() => {
                // A page's number field may have no bounds.
                let (least, most) = least.zip(most).unwrap_or_default();
                Some(Scale { now, least, most, step: step.unwrap_or_default() })
            }
            _ => None,
        })
    }

    pub fn set_number(&self, object: &Object, number: f64, permit: &Permit) -> Result<()> {
        let set = || self.client.set_property(object, "Value.CurrentValue", number.into());
        record(permit, || Ok(set().outcome().map(|answer| answer.map(|()| true))))
    }

    pub fn grab_focus(&self, object: &Object, permit: &Permit) -> Result<()> {
        perform(permit, || self.client.call(object, "Component.GrabFocus", &()))
    }

    pub fn scroll_into_view(&self, object: &Object, permit: &Permit) -> Result<()> {
        const ANYWHERE: u32 = 6;
        let scroll =
            || perform(permit, || self.client.call(object, "Component.ScrollTo", &ANYWHERE));
        Ok(permit.if_supported(scroll)?.ok_or(Code::ElementOffScreen)?)
    }

    /// Moves the scroll bar of the innermost view at the point, as the wheel would.
    pub fn scroll(
        &self,
        point: Point,
        direction: Direction,
        steps: u8,
        permit: &Permit,
    ) -> Result<()> {
        let is_upright = matches!(direction, Direction::Up | Direction::Down);
        let bar = self.scroll_bar(point, is_upright)?;
        let bar = bar.ok_or(Code::Unsupported)?;
        let Scale { now, least, most, step } = self.scale(&bar)?.ok_or(Code::Unsupported)?;
        let sign = if matches!(direction, Direction::Up | Direction::Left) { -1.0 } else { 1.0 };
        let to = now + sign * f64::from(steps) * LINES_PER_NOTCH * step.max(1.0);
        self.set_number(&bar, to.min(most).max(least), permit)
    }

    fn scroll_bar(&self, point: Point, is_upright: bool) -> Result<Option<Object>> {
        let only_at = Some(Rect::new(point.x, point.y, 1, 1));
        let at_point =
            self.walk(self.root()?, &WalkOptions { only_at, ..WalkOptions::IN_VIEW })?.controls;
        let holds_point =
            |view: &Object| at_point.iter().rposition(|it| it.1.handle.object == *view);
        let mut best = None;
        for bar in self.qt_scroll_bars()? {
            // A view keeps each bar in a container, so the view is the bar's grandparent.
            let Ok(path) = self.path_to(&Handle::from(bar).id) else { continue };
            let [.., view, _, bar] = &path[..] else { continue };
            let is_wanted =
                bar.visible.is_some_and(|area| (area.height > area.width) == is_upright);
            let depth = holds_point(&view.handle.object).filter(|_| is_wanted && is_usable(bar));
            if depth > best.as_ref().map(|(depth, _)| *depth) {
                best = depth.map(|depth| (depth, bar.handle.object.clone()));
            }
        }
        Ok(best.map(|(_, bar)| bar))
    }

    /// All of a Qt app's scroll bars. Its lists and tables name only their cells as children, so
    /// the bars are found by trying object numbers.
    fn qt_scroll_bars(&self) -> Result<Vec<Object>> {
        let numbered =
            |number| self.frame.object.at(&format!("/org/a11y/atspi/accessible/{number}"));
        let mut bars = Vec::new();
        for first in
            (FIRST_QT_NUMBER..FIRST_QT_NUMBER + QT_NUMBERS).step_by(QT_NUMBERS_AT_ONCE as usize)
        {
            let objects: Vec<_> = (first..first + QT_NUMBERS_AT_ONCE).map(numbered).collect();
            let ask = |object| self.client.call::<u32>(object, "Accessible.GetRole", &());
            let roles = pipelined(&objects, ask, Pending::get)?;
            if roles.iter().all(Option::is_none) {
                break;
            }
            let is_bar = |role: &Option<u32>| *role == Some(atspi_common::Role::ScrollBar as u32);
            bars.extend(objects.into_iter().zip(roles).filter(|it| is_bar(&it.1)).map(|it| it.0));
        }
        Ok(bars)
    }
}

fn is_usable(bar: &Control) -> bool {
    bar.role == Role::ScrollBar && !bar.disabled && bar.facts.has(State::Showing)
}
