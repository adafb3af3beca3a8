//! Placing the controls of an app that does not know where its window is, as on Wayland.

use std::collections::HashMap;

use platform::{Point, Rect, Result, Window};

use super::bus::{BusClient, Pending, pipelined};
use super::frames::coordinates;
use super::object::Object;
use super::space::CoordinateSpace;
use crate::toolkit::{GeometryQuirks, Toolkit};

/// What rounding at a fractional scale can add to a side.
const SLACK: u32 = 2;
/// A shadow or a title bar is no wider than this.
const WIDEST_MARGIN: i32 = 100;
/// The part that fills the visible window lies no deeper in the tree, among no more siblings.
const DEEPEST: usize = 4;
const MOST_PARTS: usize = 16;

/// What the compositor says about a window, beyond its bounds.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceGeometry {
    /// The window's area with the app's own shadows.
    pub buffer: Option<Rect>,
    /// The scale of its display.
    pub scale: f64,
    pub is_x11: bool,
    /// Whether it is tiled. The compositor may then cut the window to its bounds, or centre it in
    /// them.
    pub is_tiled: bool,
}

impl SurfaceGeometry {
    /// The space in which `frame` is this window, if there is a likely one.
    pub(super) fn space(
        self,
        client: &BusClient,
        (object, frame): (&Object, Rect),
        window: &Window,
        name: &str,
    ) -> Result<Option<CoordinateSpace>> {
        let (toolkit, bounds) = (Toolkit::of(window.app.process), window.bounds);
        if frame.is_empty() {
            return Ok(None);
        }
        if let Some(space) = self.by_size(toolkit.geometry, frame, bounds) {
            return Ok(Some(space));
        }
        if !toolkit.geometry.frame_excludes_shadows
            && let Some(space) = self.by_parts(client, toolkit, (object, frame), bounds)?
        {
            return Ok(Some(space));
        }
        // Its size says nothing then, so only the title vouches for it.
        let is_fitted = self.is_tiled && name == window.title;
        Ok(if self.is_x11 && self.scale <= 1.0 {
            CoordinateSpace::fitting(toolkit.geometry.frame, frame, bounds)
        } else {
            is_fitted.then(|| in_tile(1.0, frame, bounds))
        })
    }

    /// The likely scales, in desktop units for each of the app's. Either side may count pixels, or
    /// points.
    fn scales(self) -> impl Iterator<Item = f64> {
        let on_this_display = [self.scale, 1.0 / self.scale, self.scale.floor() / self.scale];
        std::iter::once(1.0).chain(on_this_display.into_iter().filter(move |_| self.scale > 1.0))
    }

    fn by_size(self, quirks: GeometryQuirks, frame: Rect, bounds: Rect) -> Option<CoordinateSpace> {
        let whole = |scale| {
            let fits =
                |place: &Rect| has_width(scale, frame, *place) && has_height(scale, frame, *place);
            let place = [Some(bounds), self.buffer].into_iter().flatten().find(fits)?;
            Some(CoordinateSpace::anchored(scale, frame, corner(place)))
        };
        let decorated = |scale| within_decorations(scale, frame, bounds);
        let is_decorated = quirks.frame_excludes_decorations && !self.is_x11 && !self.is_tiled;
        let ratio = f64::from(bounds.width) / f64::from(frame.width);
        let own = Some(ratio).filter(|ratio| quirks.has_own_scale && *ratio > 1.2);
        let found = self.scales().chain(own).find_map(whole);
        found.or_else(|| self.scales().filter(|_| is_decorated).find_map(decorated))
    }

    /// Places a frame that includes shadows of unknown size, by finding a part of it that spans
    /// what is visible.
    fn by_parts(
        self,
        client: &BusClient,
        toolkit: Toolkit,
        (object, frame): (&Object, Rect),
        bounds: Rect,
    ) -> Result<Option<CoordinateSpace>> {
        let could_be = |scale: &f64| {
            let spare = |own: i32, place: i32| own - (f64::from(place) / scale) as i32;
            let margins = [spare(frame.width, bounds.width), spare(frame.height, bounds.height)];
            self.is_tiled || margins.iter().all(|margin| (0..=2 * WIDEST_MARGIN).contains(margin))
        };
        let scales: Vec<_> = self.scales().filter(could_be).collect();
        if toolkit.tree.describes_parts_on_request && !scales.is_empty() {
            client
                .call::<HashMap<String, String>>(object, "Accessible.GetAttributes", &())
                .get()?;
        }
        let mut parts = vec![object.clone()];
        for _ in (0..DEEPEST).filter(|_| !scales.is_empty()) {
            parts = pipelined(&parts, |part| client.children(part), Pending::objects)?.concat();
            parts.truncate(MOST_PARTS);
            let ask = |part| client.extents(part, coordinates(toolkit));
            let areas: Vec<_> =
                pipelined(&parts, ask, Pending::rect)?.into_iter().flatten().collect();
            if let Some(space) =
                scales.iter().find_map(|it| self.spanning(*it, frame, &areas, bounds))
            {
                return Ok(Some(space));
            }
        }
        Ok(None)
    }

    fn spanning(
        self,
        scale: f64,
        frame: Rect,
        parts: &[Rect],
        bounds: Rect,
    ) -> Option<CoordinateSpace> {
        let is_inset = |part: &&Rect| {
            let (left, right) =
                (part.x.saturating_sub(frame.x), frame.right().saturating_sub(part.right()));
            left > 0
                && left.abs_diff(right) <= SLACK
                && (frame.y..frame.y + WIDEST_MARGIN).contains(&part.y)
        };
        let spans = |part: &&Rect| {
            has_width(scale, **part, bounds) || (self.is_tiled && has_height(scale, **part, bounds))
        };
        let top = parts.iter().filter(is_inset).filter(spans).min_by_key(|part| part.y)?;
        Some(CoordinateSpace::anchored(scale, *top, corner(bounds)))
    }
}

fn corner(area: Rect) -> Point {
    Point { x: area.x, y: area.y }
}

fn scaled(length: i32, scale: f64) -> i32 {
    (f64::from(length) * scale).round() as i32
}

fn has_width(scale: f64, own: Rect, place: Rect) -> bool {
    scaled(own.width, scale).abs_diff(place.width) <= SLACK
}

fn has_height(scale: f64, own: Rect, place: Rect) -> bool {
    scaled(own.height, scale).abs_diff(place.height) <= SLACK
}

/// Places a frame that leaves out the title bar that its toolkit draws, and a border that is alike
/// on the other three sides.
fn within_decorations(scale: f64, frame: Rect, bounds: Rect) -> Option<CoordinateSpace> {
    let side = bounds.width.saturating_sub(scaled(frame.width, scale)) / 2;
    let top = bounds.height.saturating_sub(scaled(frame.height, scale)).saturating_sub(side);
    let is_likely = (0..=scaled(12, scale)).contains(&side)
        && (scaled(16, scale)..=scaled(60, scale)).contains(&top);
    is_likely.then(|| {
        CoordinateSpace::anchored(scale, frame, Point { x: bounds.x + side, y: bounds.y + top })
    })
}

/// Places a frame in its tile. Too large a window is cut at the right and the bottom, and too small
/// a one is centred.
fn in_tile(scale: f64, frame: Rect, bounds: Rect) -> CoordinateSpace {
    let gap = |place: i32, own: i32| place.saturating_sub(scaled(own, scale)).max(0) / 2;
    let (x, y) = (gap(bounds.width, frame.width), gap(bounds.height, frame.height));
    CoordinateSpace::anchored(scale, frame, Point { x: bounds.x + x, y: bounds.y + y })
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: GeometryQuirks = crate::toolkit::USUAL_GEOMETRY;
    const OWN_FRAME_AND_SCALE: GeometryQuirks =
        GeometryQuirks { frame_excludes_decorations: true, has_own_scale: true, ..USUAL };
    const BOUNDS: Rect = Rect::new(100, 132, 640, 477);
    const PLAIN: SurfaceGeometry =
        SurfaceGeometry { buffer: None, scale: 1.0, is_x11: false, is_tiled: false };

    #[test]
    fn shadows_decorations_and_scales_lead_to_the_same_place() {
        let shadowed = SurfaceGeometry { buffer: Some(Rect::new(74, 109, 692, 529)), ..PLAIN };
        let cases = [
            (USUAL, shadowed, Rect::new(0, 0, 640, 477), Rect::new(20, 50, 100, 40)),
            (USUAL, shadowed, Rect::new(0, 0, 692, 529), Rect::new(46, 73, 100, 40)),
            (USUAL, shadowed, Rect::new(10, 10, 692, 529), Rect::new(56, 83, 100, 40)),
            (OWN_FRAME_AND_SCALE, PLAIN, Rect::new(0, 0, 634, 444), Rect::new(17, 20, 100, 40)),
            (OWN_FRAME_AND_SCALE, PLAIN, Rect::new(0, 0, 320, 238), Rect::new(10, 25, 50, 20)),
            (
                USUAL,
                SurfaceGeometry { scale: 1.5, ..PLAIN },
                Rect::new(0, 0, 960, 716),
                Rect::new(30, 75, 150, 60),
            ),
        ];
        for (quirks, surface_geometry, frame, control) in cases {
            let placed =
                surface_geometry.by_size(quirks, frame, BOUNDS).map(|it| it.to_desktop(control));
            assert_eq!(placed, Some(Rect::new(120, 182, 100, 40)), "{frame:?}");
        }
    }

    #[test]
    fn a_square_with_shadows_is_not_taken_for_a_scaled_one() {
        let (frame, bounds) = (Rect::new(0, 0, 252, 252), Rect::new(0, 0, 200, 200));
        assert_eq!(PLAIN.by_size(USUAL, frame, bounds), None);
        let parts = [Rect::new(26, 60, 200, 163), Rect::new(26, 23, 200, 37)];
        let space = PLAIN.spanning(1.0, frame, &parts, bounds).unwrap();
        assert_eq!(space.to_desktop(parts[1]), Rect::new(0, 0, 200, 37));
    }
}
