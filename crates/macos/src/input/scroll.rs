//! Scrolling: by a scroll bar or an action where the view has one, and else by events.

use std::time::Duration;

use platform::timing::MACOS_SCROLL_REACTION_LIMIT;
use platform::{Code, Direction, Error, NamedKey, Receipt, Rect, Result, Role, Target};

use super::aim::{AimPoint, Purpose};
use super::effect_check::EffectScope;
use super::events::Motion;
use super::routes;
use super::sending::{GestureSender, SendResult, receipt};
use super::stream::EventStream;
use super::typing::named;
use crate::ax::Control;
use crate::value::Value;

const BETWEEN_STEPS: Duration = Duration::from_millis(16);

impl GestureSender<'_> {
    pub(super) fn scroll(self, target: &Target, direction: Direction, steps: u8) -> SendResult {
        let aim = self.aim(target, Purpose::Pointing)?;
        let scope = EffectScope::Scrolled(aim.point);
        if !self.uses_devices
            && let Some(receipt) = self.scroll_without_events(target, &aim, direction, steps)?
        {
            return Ok(receipt);
        }
        if !self.uses_devices {
            if self.mac.traits(self.window.app.process).is_chromium {
                return self.scroll_with_arrows(target, scope, direction, steps);
            }
            self.mac.refuse_without_routing()?;
        }
        self.log_event_route();
        let turn = |stream: &mut EventStream| {
            stream.post(&stream.address.mouse(Motion::Move, aim.point, 0, 0))?;
            (0..steps).try_for_each(|_| {
                stream.pause(BETWEEN_STEPS)?;
                stream.post(&stream.address.wheel(aim.point, direction))
            })
        };
        self.with_effect_check(scope, || self.stream(aim.surface).run(turn))
    }

    /// Scrolls a page of Chromium, which drops the wheel in the background. The keys go to the focus
    /// and not to a point, so they stand in for the wheel only on a whole page.
    fn scroll_with_arrows(
        self,
        target: &Target,
        scope: EffectScope,
        direction: Direction,
        steps: u8,
    ) -> SendResult {
        let refusal = || {
            let message = "In the background, this app scrolls only a whole page, and only while \
                the page, a link or a button in it has the focus.";
            Error::new(Code::ForegroundRequired, message).with_hint(
                "Give the webArea as `element`, use desktop_element_action with `AXScrollToVisible`, \
                 or call again with `foreground: true`.",
            )
        };
        let page = match target {
            Target::Control(node) if node.role == Role::WebArea => {
                self.reader()?.control(&node.id)?
            }
            _ => return Err(refusal()),
        };
        self.ready_for_keys(false)?;
        let leaves_arrows_to_page = |it: &Control| {
            let mut inside = it.lineage().take_while(|(element, _)| **element != page.element);
            it.is_within(&page.element)
                && inside.all(|(_, it)| matches!(it.role, Role::Link | Role::Button | Role::Group))
                && it.attrs.role != Role::Group
        };
        let focused =
            self.reader()?.focused()?.filter(leaves_arrows_to_page).ok_or_else(refusal)?;
        let arrow = named(match direction {
            Direction::Up => NamedKey::Up,
            Direction::Down => NamedKey::Down,
            Direction::Left => NamedKey::Left,
            Direction::Right => NamedKey::Right,
        });
        crate::log_route("arrow_keys");
        self.with_effect_check(scope, || {
            (0..steps).try_for_each(|_| {
                self.press_on(&focused.element, &arrow)?;
                self.permit.pause(BETWEEN_STEPS)
            })
        })
    }

    /// Scrolls through Accessibility. None where events are needed, as in a page, whose scroll bar
    /// may not be that of the region under the point.
    fn scroll_without_events(
        self,
        target: &Target,
        aim: &AimPoint,
        direction: Direction,
        steps: u8,
    ) -> Result<Option<Receipt>> {
        let Some(reader) = self.reader_if_any()?.filter(|_| !aim.in_page) else { return Ok(None) };
        let control = match (reader.hit(aim.point)?, target) {
            (None, Target::Control(node)) => Some(reader.control(&node.id)?),
            (hit, _) => hit,
        };
        let area = control.as_ref().and_then(|it| it.nearest(|it| it.role == Role::ScrollArea));
        let Some((area, attrs)) = area else { return Ok(None) };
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
                Some(content) => reader.attrs(content)?.bounds.map(length),
                None => None,
            },
        };
        let hidden = content.zip(attrs.bounds).map(|(content, view)| content - length(view));
        let is_forward = matches!(direction, Direction::Down | Direction::Right);
        if let Some((bar, hidden)) = bar.as_ref().zip(hidden.filter(|hidden| *hidden > 0.0))
            && let Some(now) = bar.value("AXValue")?.number()
            && bar.is_settable("AXValue")?
        {
            let sign = if is_forward { 1 } else { -1 };
            let wanted = routes::scrolled(now, sign * i32::from(steps), hidden);
            // A bar that is at its end reads back as it was.
            let has_moved = || Ok(wanted == now || bar.value("AXValue")?.number() != Some(now));
            crate::log_route("ax_scroll_bar");
            self.write(bar, "AXValue", Value::Number(wanted))?;
            return Ok(Some(receipt(
                self.permit.wait_until(MACOS_SCROLL_REACTION_LIMIT, has_moved) == Ok(true),
            )));
        }
        let (page, step) = (
            format!("AXScroll{direction:?}ByPage"),
            if is_forward { "AXIncrement" } else { "AXDecrement" },
        );
        let (element, action, times, route) = match &bar {
            // One page is about ten steps.
            _ if area.offers(&page)? => (area, &*page, steps.div_ceil(10), "ax_scroll_page"),
            Some(bar) if bar.offers(step)? => (bar, step, steps, "ax_step"),
            _ => return Ok(None),
        };
        crate::log_route(route);
        let turn = || (0..times).try_for_each(|_| self.perform(element, action, false).map(drop));
        self.with_effect_check(EffectScope::Scrolled(aim.point), turn).map(Some)
    }
}
