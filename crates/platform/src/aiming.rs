//! What every back end decides alike about reaching a control.

use crate::{Code, Error, Node, Point, Rect, Role};

/// As keys, a tab would leave the field, and a line break would submit a field of one line.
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

/// The middle, then the middle of each quarter.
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
