//! Rules for reaching a control that all back ends share.

use crate::{Code, Error, Node, Point, Rect, Role};

/// Fails with `UNSUPPORTED` if `text` cannot be typed into `field` as keys. A tab would leave the
/// field, and a line break would submit a single-line field.
pub fn ensure_typeable(text: &str, field: &Node) -> Result<(), Error> {
    let what = if text.contains('\t') {
        "a tab"
    } else if text.contains('\n') && field.role != Role::TextArea {
        "a line break"
    } else {
        return Ok(());
    };
    let message = format!("This field is set by keys, and {what} would leave or submit it.");
    Err(Error::new(Code::Unsupported, message).with_hint("Leave it out of the text."))
}

/// The points to try when aiming at `area`: its middle, then the middle of each quarter.
pub fn aim_points(area: Rect) -> [Point; 5] {
    [(2, 2), (1, 1), (3, 1), (1, 3), (3, 3)].map(|(across, down)| Point {
        x: area.x + area.width / 4 * across + area.width % 4 / 2,
        y: area.y + area.height / 4 * down + area.height % 4 / 2,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_comes_first_and_none_lies_outside() {
        for size in 1..12 {
            let area = Rect::new(-5, 7, size, size + 1);
            assert_eq!(aim_points(area)[0], area.center());
            assert!(aim_points(area).iter().all(|point| area.contains(*point)), "{area:?}");
        }
    }
}
