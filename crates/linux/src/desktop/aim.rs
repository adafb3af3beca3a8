//! Finding the place where a pointer reaches a control.

use platform::{Code, Error, Mode, Node, Point, Result, Role, StopToken, Target, Window};

use super::LinuxDesktop;
use crate::action::Aim;
use crate::toolkit::{DrawnMenus, Toolkit};

impl LinuxDesktop {
    /// The point at which the pointer reaches a target. For a control, that is one that nothing
    /// covers.
    pub(super) fn aim(&self, window: &Window, target: &Target, stop: &StopToken) -> Result<Aim> {
        use Role::{Button, Checkbox, RadioButton, ToggleButton};
        let (point, counts_each_click) = match target {
            Target::Point(point) => (*point, false),
            Target::Control(node) => (
                self.point_on(window, node, stop)?,
                matches!(node.role, Button | Checkbox | RadioButton | ToggleButton),
            ),
        };
        // A click on the button that has opened a popover is meant to close it.
        let is_opener = |it: &Node| it.role == ToggleButton && it.checked == Some(true);
        if !matches!(target, Target::Control(node) if is_opener(node)) {
            self.refuse_behind_drawn_dialog(window, point, stop)?;
        }
        Ok(Aim { point, popup: None, counts_each_click })
    }

    fn refuse_behind_drawn_dialog(
        &self,
        window: &Window,
        point: Point,
        stop: &StopToken,
    ) -> Result<()> {
        let menus = Toolkit::of(window.app.process).menus;
        if menus.drawn != DrawnMenus::Overlays && !menus.has_popovers {
            return Ok(());
        }
        match self.atspi.reader(window, stop).and_then(|app| app.is_behind_dialog(point)) {
            Ok(true) => Err(Error::new(
                Code::BlockedByDialog,
                "A dialog or a popover is open inside the window.",
            )
            .with_hint("Answer it first with desktop_click, or close it with desktop_key escape.")),
            Err(error) if error.code != Code::NoAccessibilityTree => Err(error),
            _ => Ok(()),
        }
    }

    fn point_on(&self, window: &Window, node: &Node, stop: &StopToken) -> Result<Point> {
        let visible = node.visible.ok_or(Code::ElementOffScreen)?;
        // A real pointer stays on the displays, so a part that lies on one is best.
        let displays = self.server.displays()?;
        let parts = displays.iter().filter_map(|display| display.bounds.intersection(visible));
        let area = parts.max_by_key(|part| part.area()).unwrap_or(visible);
        let (reader, mut cover) = (self.atspi.reader(window, stop)?, None);
        for point in platform::aim_points(area) {
            match reader.covering(&node.id, point)? {
                None => return Ok(point),
                Some(other) => cover = cover.or(Some(other)),
            }
        }
        let message = format!("A {} lies over the control.", cover.unwrap_or_default());
        Err(Error::new(Code::TargetOccluded, message))
    }

    /// Whether pointer events in this mode can get to the control where it is now.
    pub(super) fn can_point_at(&self, window: &Window, node: &Node, mode: Mode) -> Result<bool> {
        match node.visible {
            Some(visible) => self.server.can_point_at(window, visible, mode),
            None => Ok(false),
        }
    }
}
