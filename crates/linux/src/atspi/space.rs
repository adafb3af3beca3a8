//! From the coordinates that an app reports to those of the desktop.

use platform::{Point, Rect};

use crate::toolkit::FrameExtents;

/// A title bar or a shadow is no wider than this, before scaling.
const WIDEST_MARGIN: i32 = 100;

/// A scale and a shift from an app's coordinates to the desktop's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoordinateSpace {
    scale: f64,
    /// Where the app's origin lies on the desktop.
    origin: (f64, f64),
}

impl CoordinateSpace {
    const DESKTOP: Self = Self { scale: 1.0, origin: (0.0, 0.0) };

    /// The space in which `frame` is the window at `bounds`, if there is a likely one.
    pub fn fitting(extents: FrameExtents, frame: Rect, bounds: Rect) -> Option<Self> {
        if frame.is_empty() {
            return None;
        }
        let ratio = f64::from(bounds.width) / f64::from(frame.width);
        let scaled = |scale: i32| Self { scale: scale.into(), ..Self::DESKTOP };
        match extents {
            FrameExtents::SizeOnly => Some(Self::centred(ratio.round().max(1.0), frame, bounds))
                .filter(|space| space.is_within(bounds, space.to_desktop(frame))),
            FrameExtents::Decorated => {
                (1..=4).map(scaled).find(|space| space.is_within(space.to_desktop(frame), bounds))
            }
            FrameExtents::Plain if Self::DESKTOP.is_within(frame, bounds) => Some(Self::DESKTOP),
            // Scaled apps keep the corner of their display in place, and divide the rest.
            FrameExtents::Plain => Some(Self::centred(ratio, frame, bounds)).filter(|space| {
                ratio > 1.01 && space.to_desktop(frame).height.abs_diff(bounds.height) <= 3
            }),
        }
    }

    /// The space in which the corner of `own` lies at `corner`.
    pub fn anchored(scale: f64, own: Rect, corner: Point) -> Self {
        let shift = |to: i32, from: i32| f64::from(to) - f64::from(from) * scale;
        Self { scale, origin: (shift(corner.x, own.x), shift(corner.y, own.y)) }
    }

    /// This space moved for a popup that it puts at `seeming`, and that really is at `place`.
    pub fn shifted(self, seeming: Rect, place: Rect) -> Self {
        let (x, y) = Self::centred(1.0, seeming, place).origin;
        Self { origin: (self.origin.0 + x, self.origin.1 + y), ..self }
    }

    fn centred(scale: f64, own: Rect, place: Rect) -> Self {
        let middle = |start: i32, length: i32| f64::from(start) + f64::from(length) / 2.0;
        let x = middle(place.x, place.width) - middle(own.x, own.width) * scale;
        let y = middle(place.y, place.height) - middle(own.y, own.height) * scale;
        Self { scale, origin: (x, y) }
    }

    fn is_within(self, outer: Rect, inner: Rect) -> bool {
        let scale = self.scale as i32;
        let margins = [
            inner.x.saturating_sub(outer.x),
            inner.y.saturating_sub(outer.y),
            outer.right().saturating_sub(inner.right()),
            outer.bottom().saturating_sub(inner.bottom()),
        ];
        margins.iter().all(|margin| (-2 * scale..=WIDEST_MARGIN * scale).contains(margin))
    }

    pub fn to_desktop(self, area: Rect) -> Rect {
        let place =
            |value: i32, origin: f64| (f64::from(value) * self.scale + origin).round() as i32;
        let (x, y) = (place(area.x, self.origin.0), place(area.y, self.origin.1));
        Rect::new(x, y, place(area.width, 0.0), place(area.height, 0.0))
    }

    pub fn to_app(self, point: Point) -> Point {
        let place = |value: i32, origin: f64| ((f64::from(value) - origin) / self.scale) as i32;
        Point { x: place(point.x, self.origin.0), y: place(point.y, self.origin.1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Rect = Rect::new(200, 100, 640, 440);

    fn placed(extents: FrameExtents, frame: Rect, control: Rect) -> Option<Rect> {
        CoordinateSpace::fitting(extents, frame, WINDOW).map(|space| space.to_desktop(control))
    }

    #[test]
    fn each_kind_of_extents_leads_to_the_same_place() {
        let wanted = Some(Rect::new(220, 120, 100, 40));
        let cases = [
            (FrameExtents::Decorated, Rect::new(199, 80, 642, 465), Rect::new(220, 120, 100, 40)),
            (FrameExtents::Decorated, Rect::new(99, 40, 321, 232), Rect::new(110, 60, 50, 20)),
            (FrameExtents::SizeOnly, Rect::new(0, 0, 630, 430), Rect::new(15, 15, 100, 40)),
            (FrameExtents::SizeOnly, Rect::new(0, 0, 320, 220), Rect::new(10, 10, 50, 20)),
            (FrameExtents::Plain, Rect::new(100, 50, 320, 220), Rect::new(110, 60, 50, 20)),
            (FrameExtents::Plain, Rect::new(184, 90, 672, 482), Rect::new(220, 120, 100, 40)),
        ];
        for (extents, frame, control) in cases {
            assert_eq!(placed(extents, frame, control), wanted, "{extents:?} {frame:?}");
        }
    }

    #[test]
    fn a_frame_elsewhere_or_of_another_size_is_not_the_window() {
        for frame in [Rect::new(500, 100, 640, 440), Rect::new(200, 100, 300, 440), Rect::default()]
        {
            assert_eq!(placed(FrameExtents::Decorated, frame, frame), None);
            assert_eq!(placed(FrameExtents::Plain, frame, frame), None);
        }
    }
}
