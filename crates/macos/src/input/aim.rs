//! Finding the place where a pointer reaches a control, and the control at a place.

use platform::{Code, Error, Inventory, Node, Point, Rect, Result, Role, Target};

use super::nested;
use super::sending::GestureSender;
use crate::ax::{Control, Reader};

/// How far above the innermost control at a point a button may be.
const MOST_ANCESTORS: usize = 8;

/// A point at which a pointer reaches the target and nothing else.
pub(super) struct AimPoint {
    pub point: Point,
    /// The id and bounds of the window, or of its popover.
    pub surface: (u32, Rect),
    pub in_page: bool,
}

/// What a point is sought for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// An accessibility action, which reaches the control whatever lies over it.
    Action,
    /// A button of the pointer, which a control inside this one would take.
    Button,
    /// The wheel, or a resting pointer.
    Pointing,
}

impl GestureSender<'_> {
    pub(super) fn aim(self, target: &Target, purpose: Purpose) -> Result<AimPoint> {
        let (point, control) = match (target, self.reader_if_any()?) {
            (Target::Point(point), None) => (*point, None),
            (Target::Point(point), Some(reader)) => (*point, reader.hit(*point)?),
            (Target::Control(node), reader) => {
                let reader = reader.ok_or(Code::NoAccessibilityTree)?;
                let control = reader.control(&node.id)?;
                (free_point(&reader, &control, self.reachable_part(node)?, purpose)?, Some(control))
            }
        };
        let mut surface = self.surface();
        if control.as_ref().is_some_and(|it| it.inherited.in_popover) {
            let surfaces = self.mac.surfaces_on_screen();
            let popover =
                surfaces.iter().find(|it| it.pid == self.pid() && it.bounds.contains(point));
            surface = popover.map(|it| (it.id, it.bounds)).ok_or(Code::ElementOffScreen)?;
            if matches!(target, Target::Point(_)) {
                return Err(under_a_popover());
            }
        }
        if self.uses_devices {
            self.refuse_covered(point, surface)?;
        }
        Ok(AimPoint { point, surface, in_page: control.is_some_and(|it| it.is_in_page()) })
    }

    /// The visible part of a control that a real pointer can reach, which stays on the displays.
    fn reachable_part(self, node: &Node) -> Result<Rect> {
        let (visible, displays) =
            (node.visible.ok_or(Code::ElementOffScreen)?, self.mac.displays()?);
        let parts = displays.iter().filter_map(|display| display.bounds.intersection(visible));
        Ok(parts.max_by_key(|part| part.area()).unwrap_or(visible))
    }
}

/// The refusal for a point under a popover. The picture that the point comes from does not show the
/// popover.
pub(super) fn under_a_popover() -> Error {
    Error::new(Code::TargetOccluded, "A popover lies over that place.")
}

/// The button or the like that a click on its label or icon is for, else the control that was hit.
pub(super) fn pressable_around(reader: &Reader, hit: Control, point: Point) -> Result<Control> {
    let holds = |bounds: Option<Rect>| bounds.is_some_and(|it| it.contains(point));
    // Chrome lays an empty group over some of its own controls, such as vertical tabs.
    if reader.app.is_chromium && is_blank_group(reader, &hit)? {
        let beneath = reader.find(|it| it.role.is_pressable() && holds(it.bounds))?;
        return Ok(beneath.filter(|it| !it.is_in_page()).unwrap_or(hit));
    }
    let mut lineage = hit.lineage().take(1 + MOST_ANCESTORS);
    let around = lineage.find(|(_, it)| {
        holds(it.bounds)
            && (it.role.is_pressable() || matches!(it.role, Role::TextField | Role::TextArea))
    });
    let around = around.map(|(element, _)| reader.locate(element)).transpose()?.flatten();
    drop(lineage);
    Ok(around.unwrap_or(hit))
}

/// Whether it is a group outside any page, without a label, children or a press.
pub(super) fn is_blank_group(reader: &Reader, control: &Control) -> Result<bool> {
    Ok(control.attrs.ax_role == "AXGroup"
        && !control.is_in_page()
        && control.attrs.own_text().is_empty()
        && reader.children(&control.element)?.is_empty()
        && !control.element.offers("AXPress")?)
}

/// A point of `area` where no other control of the window lies over this one. For an accessibility
/// action, only what the person would see as a cover counts.
pub(super) fn free_point(
    reader: &Reader,
    control: &Control,
    area: Rect,
    purpose: Purpose,
) -> Result<Point> {
    let mut refusal = None;
    for point in platform::aim_points(area) {
        let Some(hit) = reader.hit(point)? else { return Ok(point) };
        if let Some(inner) =
            nested::inner_control(&hit, control).filter(|_| purpose == Purpose::Button)
        {
            refusal = refusal.or_else(|| Some(nested::filled_by(inner)));
            continue;
        }
        let is_related = hit.is_within(&control.element)
            || control.is_within(&hit.element)
            || hit.element == reader.root;
        let is_decoration = || {
            let inside = control.attrs.bounds.zip(hit.attrs.bounds);
            let is_blank =
                hit.attrs.role == Role::Group && reader.children(&hit.element)?.is_empty();
            Ok::<_, Error>(
                is_blank || inside.is_some_and(|(own, its)| own.intersection(its) == Some(its)),
            )
        };
        if is_related || (purpose == Purpose::Action && is_decoration()?) {
            return Ok(point);
        }
        let message = format!("A {} lies over the control.", hit.attrs.role);
        refusal = refusal.or(Some(Error::new(Code::TargetOccluded, message)));
    }
    Err(refusal.unwrap_or(Code::TargetOccluded.into()))
}
