//! The wheel: a scroll bar or an action where the view has one, and else events.

use std::time::Duration;

use platform::timing::MACOS_SCROLL_REACTION_LIMIT;
use platform::{Direction, Receipt, Rect, Result, Role, Target};

use super::aim::AimPoint;
use super::effect_check::EffectScope;
use super::events::Motion;
use super::routes;
use super::sending::{GestureSender, SendResult, receipt};
use super::stream::EventStream;
use crate::value::Value;

const BETWEEN_STEPS: Duration = Duration::from_millis(16);

impl GestureSender<'_> {
    pub(super) fn scroll(self, target: &Target, direction: Direction, steps: u8) -> SendResult {
        let aim = self.aim(target)?;
        let scope = EffectScope::Scrolled(aim.point);
        if !self.uses_devices
            && let Some(receipt) = self.scroll_without_events(target, &aim, direction, steps)?
        {
            return Ok(receipt);
        }
        if !self.uses_devices {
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
        if let Some((bar, hidden)) = bar.zip(hidden.filter(|hidden| *hidden > 0.0))
            && let Some(now) = bar.value("AXValue")?.number()
            && bar.is_settable("AXValue")?
        {
            let sign = if matches!(direction, Direction::Down | Direction::Right) { 1 } else { -1 };
            let wanted = routes::scrolled(now, sign * i32::from(steps), hidden);
            // A bar that is at its end reads back as it was.
            let has_moved = || Ok(wanted == now || bar.value("AXValue")?.number() != Some(now));
            crate::log_route("ax_scroll_bar");
            self.write(&bar, "AXValue", Value::Number(wanted))?;
            return Ok(Some(receipt(
                self.permit.wait_until(MACOS_SCROLL_REACTION_LIMIT, has_moved) == Ok(true),
            )));
        }
        let page = format!("AXScroll{direction:?}ByPage");
        // One page is about ten steps.
        let turn = || {
            crate::log_route("ax_scroll_page");
            (0..steps.div_ceil(10)).try_for_each(|_| self.perform(area, &page, false).map(drop))
        };
        area.offers(&page)?
            .then(|| self.with_effect_check(EffectScope::Scrolled(aim.point), turn))
            .transpose()
    }
}
