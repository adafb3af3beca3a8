//! Conversions between macOS's coordinate spaces and ours.
//!
//! Accessibility, events and the window list count from the main display's top left, as we do.
//! AppKit counts upwards from its bottom left, and Vision does so in fractions of a picture.

use platform::{Point, Rect};

use crate::value::Value;

/// A rectangle with fractional coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn of(position: &Value, size: &Value) -> Option<Self> {
        match (position, size) {
            (&Value::Point(x, y), &Value::Size(width, height)) => {
                Some(Self { x, y, width, height })
            }
            _ => None,
        }
    }

    /// The nearest rectangle of whole points. Each edge is rounded, so that areas that touch still
    /// do.
    pub fn rounded(self) -> Rect {
        let round = |value: f64| value.round() as i32;
        let (x, y) = (round(self.x), round(self.y));
        let (right, bottom) = (round(self.x + self.width), round(self.y + self.height));
        Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }

    /// Converts an area that is measured upwards, in a space of that height.
    #[must_use]
    pub fn flipped(self, height: f64) -> Self {
        Self { y: height - self.y - self.height, ..self }
    }

    /// Converts one of Vision's boxes to the pixels of a picture of this size.
    pub fn in_pixels(self, width: u32, height: u32) -> Rect {
        let (across, down, it) = (f64::from(width), f64::from(height), self.flipped(1.0));
        Self {
            x: it.x * across,
            y: it.y * down,
            width: it.width * across,
            height: it.height * down,
        }
        .rounded()
    }
}

/// The middle of one of our points, in AppKit's coordinates. Its corner would belong to the row
/// above.
pub fn for_appkit(point: Point, main_height: i32) -> (f64, f64) {
    (f64::from(point.x) + 0.5, f64::from(main_height) - f64::from(point.y) - 0.5)
}

pub fn is_near(one: Rect, other: Rect, points: u32) -> bool {
    let edges = |it: Rect| [it.x, it.y, it.width, it.height];
    edges(one).into_iter().zip(edges(other)).all(|(one, other)| one.abs_diff(other) <= points)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(x: f64, y: f64, width: f64, height: f64) -> Area {
        Area { x, y, width, height }
    }

    #[test]
    fn appkits_screens_are_flipped_about_the_main_one() {
        let ours = |it: Area| it.flipped(900.0).rounded();
        // Without a menu bar of 25 and a Dock of 70.
        assert_eq!(ours(area(0.0, 70.0, 1440.0, 805.0)), Rect::new(0, 25, 1440, 805));
        assert_eq!(ours(area(-200.0, 900.0, 1920.0, 1080.0)), Rect::new(-200, -1080, 1920, 1080));
        assert_eq!(ours(area(0.0, -600.0, 800.0, 600.0)), Rect::new(0, 900, 800, 600));
        assert_eq!(for_appkit(Point { x: 0, y: 0 }, 900), (0.5, 899.5));
        assert_eq!(for_appkit(Point { x: -3, y: 899 }, 900), (-2.5, 0.5));
    }

    #[test]
    fn visions_fractions_become_pixels_from_the_top() {
        assert_eq!(area(0.1, 0.75, 0.5, 0.25).in_pixels(200, 400), Rect::new(20, 0, 100, 100));
    }

    #[test]
    fn half_points_leave_no_gap_and_absurd_places_do_not_overflow() {
        let (left, right) = (area(0.5, 0.0, 10.0, 1.0), area(10.5, 0.0, 10.5, 1.0));
        assert_eq!(left.rounded().right(), right.rounded().x);
        assert_eq!(area(-1e300, f64::NAN, f64::INFINITY, 1.0).rounded().width, i32::MAX);
    }
}
