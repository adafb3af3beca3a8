//! Gestures that set one control or pick from a menu, all through Accessibility.

use std::ops::Range;

use platform::timing::MACOS_CONTROL_REACTION_LIMIT;
use platform::{Changes, Code, Error, Node, Result, Role};

use super::sending::{GestureSender, SendResult, receipt};
use crate::ax::{Control, menus};
use crate::value::Value;

const MOST_STEPS: usize = 200;

impl GestureSender<'_> {
    fn control(self, node: &Node) -> Result<Control> {
        self.reader().and_then(|reader| reader.control(&node.id))
    }

    /// Selects text. Its field or page gets the focus too, so that the next keys work on the selection.
    pub(super) fn select(self, node: &Node, range: &Range<usize>) -> SendResult {
        let control = self.control(node)?;
        let (element, name, value) = self.reader().and_then(|it| it.selecting(&control, range))?;
        crate::log_route("ax_select_text");
        if node.editable && !node.disabled {
            self.move_focus_to(&control.element)?;
        } else if element != control.element && element.is_settable("AXFocused")? {
            self.move_focus_to(&element)?;
        }
        self.write(&element, name, value).map(|()| receipt(false))
    }

    pub(super) fn set_number(self, node: &Node, wanted: f64) -> SendResult {
        let element = self.control(node)?.element;
        if element.is_settable("AXValue")? {
            crate::log_route("ax_value");
            return self.write(&element, "AXValue", Value::Number(wanted)).map(|()| receipt(false));
        }
        // A stepper can only be stepped.
        let unsettable = || Error::new(Code::ValueNotSettable, "The control cannot be set.");
        let number = || Ok::<_, Error>(element.value("AXValue")?.number());
        let mut now = number()?.ok_or_else(unsettable)?;
        let rises = now < wanted;
        let action = if rises { "AXIncrement" } else { "AXDecrement" };
        if !element.offers(action)? {
            return Err(unsettable());
        }
        crate::log_route("ax_step");
        for _ in 0..MOST_STEPS {
            if !self.perform(&element, action, false)?.acknowledged {
                // The steps that are left cannot follow.
                return Err(Code::DesktopActionUnverified.into());
            }
            let before = now;
            let has_changed = || {
                now = number()?.unwrap_or(before);
                Ok(now != before)
            };
            let changed = self.permit.wait_until(MACOS_CONTROL_REACTION_LIMIT, has_changed)?;
            // A stepper that wraps around has passed its end.
            if !changed || now == wanted || (now < wanted) != rises || (now > before) != rises {
                break;
            }
        }
        Ok(receipt(true))
    }

    pub(super) fn set_date(self, node: &Node, year: u16, month: u8, day: u8) -> SendResult {
        let date =
            jiff::civil::Date::new(year.cast_signed(), month.cast_signed(), day.cast_signed());
        let date = date.map_err(|_| Error::invalid("There is no such date."))?;
        let control = self.control(node)?;
        let value = self.reader()?.date_value(&control, date)?;
        crate::log_route("ax_value");
        self.write(&control.element, "AXValue", value).map(|()| receipt(false))
    }

    pub(super) fn set_date_time(self, node: &Node, seconds: f64) -> SendResult {
        let element = self.control(node)?.element;
        if !element.is_settable("AXValue")? {
            return Err(Error::new(Code::ValueNotSettable, "The field's time cannot be set."));
        }
        crate::log_route("ax_value");
        self.write(&element, "AXValue", Value::Date(seconds)).map(|()| receipt(false))
    }

    pub(super) fn set_cell(self, cell: &Node, text: &str) -> SendResult {
        let control = self.control(cell)?;
        self.refuse_file_name(&control)?;
        let Control { element, inherited, .. } = control;
        if inherited.in_web || !element.is_settable("AXValue")? {
            return Err(Code::CellNotEditable.into());
        }
        crate::log_route("ax_value");
        self.write(&element, "AXValue", text).map(|()| receipt(false))
    }

    /// Scrolls a control into view, and returns it as it is once the scrolling has come to rest.
    pub(super) fn bring_into_view(self, node: &Node) -> Result<Node> {
        let control = self.control(node)?;
        let mut lineage = control.lineage().map(|(element, _)| element).take(3);
        if let Some(element) = lineage.find(|it| it.offers("AXScrollToVisible") == Ok(true)) {
            crate::log_route("ax_scroll_to_visible");
            self.perform(element, "AXScrollToVisible", false)?;
        } else {
            crate::log_route("ax_scroll_bar");
            self.center(&control)?;
        }
        self.mac.settle(self.window, self.stop);
        let now = self.reader().and_then(|it| it.probe(&node.id))?;
        // Lists reuse their rows for other contents as they scroll.
        if (now.role, &now.label, now.disabled) != (node.role, &node.label, false) {
            let message = "The control changed as it was scrolled into view.";
            return Err(Error::new(Code::ElementChanged, message));
        }
        self.permit.ensure_same_row(&now).map(|()| now)
    }

    /// Centres a control by setting its scroll bar, since few of AppKit's controls offer
    /// `AXScrollToVisible`.
    fn center(self, control: &Control) -> Result<()> {
        let plan = || {
            let (area, attrs) = control.nearest(|it| it.role == Role::ScrollArea)?;
            let content = control.lineage().take_while(|(it, _)| *it != area).last()?.1.bounds?;
            let (view, place) = (attrs.bounds?, control.attrs.bounds?.center());
            let is_beside = (view.y..view.bottom()).contains(&place.y);
            let (bar, offset, seen, whole) = match is_beside {
                true => (
                    "AXHorizontalScrollBar",
                    place.x.saturating_sub(content.x),
                    view.width,
                    content.width,
                ),
                false => (
                    "AXVerticalScrollBar",
                    place.y.saturating_sub(content.y),
                    view.height,
                    content.height,
                ),
            };
            let bar = area.element(bar).ok()?.filter(|it| it.is_settable("AXValue") == Ok(true))?;
            let share =
                (f64::from(offset) - f64::from(seen / 2)) / (f64::from(whole) - f64::from(seen));
            (whole > seen).then_some((bar, share.clamp(0.0, 1.0)))
        };
        let (bar, share) = plan().ok_or(Code::ElementOffScreen)?;
        self.write(&bar, "AXValue", Value::Number(share))
    }

    pub(super) fn pick(self, item: &Node) -> SendResult {
        let (element, _) = menus::find_again(&self.mac.registry, item)?;
        crate::log_route("ax_menu_item");
        let receipt = self.perform(&element, "AXPress", item.role == Role::Menu)?;
        if item.role != Role::Menu {
            self.await_menus_closing();
        }
        Ok(receipt)
    }

    pub(super) fn close_menus(self) -> SendResult {
        self.mac.cancel_menus(&self.mac.menus_of(self.pid())?, self.permit)?;
        Ok(receipt(self.await_menus_closing()))
    }

    fn await_menus_closing(self) -> bool {
        let are_closed = || Ok(self.mac.menus_of(self.pid())?.is_empty());
        self.permit.wait_until(2 * MACOS_CONTROL_REACTION_LIMIT, are_closed) == Ok(true)
    }
}
