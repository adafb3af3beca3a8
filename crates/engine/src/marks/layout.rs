//! Where the marks go, so that they lie only on what can be seen of a window.

use platform::{Display, Picture, Point, Rect, Sprite};

use super::Appearance;
use super::shapes::{self, Colour};

const OUTLINE_WIDTH: i32 = 3;
const NOTICE_MARGIN: i32 = 12;
const LONGEST_NAME: usize = 32;
/// A display that is this high and reports no scale, as on X11, gets marks of twice the size.
const TALL_DISPLAY: i32 = 1800;

/// The outline, the name and the cursor for the part of a window that lies on the display.
pub fn on_window(
    display: &Display,
    (bounds, covers): (Rect, &[Rect]),
    point: Option<Point>,
    appearance: &Appearance,
    colour: Colour,
) -> Vec<Sprite> {
    let visible = uncovered(bounds.intersection(display.bounds), covers);
    if visible.is_empty() {
        return Vec::new();
    }
    let mut sprites = Vec::new();
    if appearance.has_outline {
        let (Rect { x, y, width, height }, line) = (bounds, OUTLINE_WIDTH * zoom(display));
        let sides = [
            Rect::new(x, y, width, line),
            Rect::new(x, bounds.bottom() - line, width, line),
            Rect::new(x, y, line, height),
            Rect::new(bounds.right() - line, y, line, height),
        ];
        sprites.extend(sides.map(|area| Sprite { area, picture: shapes::dot(colour) }));
        let label = sized(display, shapes::label(&name_of(appearance), colour));
        sprites.extend(label_place(&label, bounds, &visible).map(|area| Sprite { area, ..label }));
    }
    let point =
        point.filter(|point| appearance.has_cursor && visible.iter().any(|it| it.contains(*point)));
    if let Some(Point { x, y }) = point {
        let cursor = sized(display, shapes::cursor(colour));
        sprites.push(Sprite { area: Rect { x, y, ..cursor.area }, ..cursor });
    }
    sprites.iter().flat_map(|sprite| visible.iter().filter_map(|part| cut(sprite, *part))).collect()
}

/// The notice at the top of a display.
pub fn notice(display: &Display, appearance: &Appearance, colour: Colour) -> Option<Sprite> {
    let how = appearance.stop_key.as_deref().unwrap_or("desktop-tools pause");
    let text =
        format!("{} is using your pointer and keyboard\nTo stop it: {how}", name_of(appearance));
    let (notice, room) = (sized(display, shapes::label(&text, colour)), display.visible_bounds);
    let (x, y) = (room.center().x - notice.area.width / 2, room.y + NOTICE_MARGIN);
    cut(&Sprite { area: Rect { x, y, ..notice.area }, ..notice }, display.bounds)
}

/// The point at that share of a path. Past its end, or with no share, it is the last.
pub fn along(path: &[Point], share: f64) -> Option<Point> {
    let position = share.min(1.0) * path.len().checked_sub(1)? as f64;
    let (from, to) = (path.get(position as usize)?, path.get(position.ceil() as usize)?);
    let between = |from: i32, to: i32| {
        (f64::from(from) + (f64::from(to) - f64::from(from)) * position.fract()) as i32
    };
    Some(Point { x: between(from.x, to.x), y: between(from.y, to.y) })
}

fn name_of(appearance: &Appearance) -> String {
    appearance.name.chars().filter(|it| !it.is_control()).take(LONGEST_NAME).collect()
}

/// The middle of the window's top edge, or else the top of its largest visible part that has room.
fn label_place(label: &Sprite, bounds: Rect, visible: &[Rect]) -> Option<Rect> {
    let Rect { width, height, .. } = label.area;
    let at_top = |part: Rect| Rect::new(part.center().x - width / 2, part.y, width, height);
    let is_whole = |area: &Rect| uncovered(Some(*area), visible).is_empty();
    let mut parts = visible.to_vec();
    parts.sort_by_key(|part| -part.area());
    std::iter::once(bounds).chain(parts).map(at_top).find(is_whole)
}

fn zoom(display: &Display) -> i32 {
    if display.scale <= 1.0 && display.bounds.height >= TALL_DISPLAY { 2 } else { 1 }
}

/// A shape at the origin, with a whole number of pixels for each point.
fn sized(display: &Display, shape: Picture) -> Sprite {
    let (zoom, density) = (zoom(display), display.scale.ceil().clamp(1.0, 4.0) as i32);
    let area = Rect::new(0, 0, shape.width as i32 * zoom, shape.height as i32 * zoom);
    Sprite { area, picture: shapes::enlarged(&shape, (zoom * density) as usize) }
}

/// The parts of `area` that no cover lies on.
fn uncovered(area: Option<Rect>, covers: &[Rect]) -> Vec<Rect> {
    let without = |whole: Rect, cover: Rect| match whole.intersection(cover) {
        None => vec![whole],
        Some(gap) => vec![
            Rect { height: gap.y - whole.y, ..whole },
            Rect { y: gap.bottom(), height: whole.bottom() - gap.bottom(), ..whole },
            Rect { x: whole.x, width: gap.x - whole.x, ..gap },
            Rect { x: gap.right(), width: whole.right() - gap.right(), ..gap },
        ],
    };
    covers.iter().fold(Vec::from_iter(area), |parts, cover| {
        parts
            .into_iter()
            .flat_map(|part| without(part, *cover))
            .filter(|it| !it.is_empty())
            .collect()
    })
}

/// The part of a sprite that lies within `part`.
fn cut(Sprite { area: whole, picture }: &Sprite, part: Rect) -> Option<Sprite> {
    let area = whole.intersection(part)?;
    if picture.width == 1 {
        return Some(Sprite { area, picture: picture.clone() });
    }
    let pixels = |points: i32| points as usize * picture.width as usize / whole.width as usize;
    let (left, width) = (pixels(area.x - whole.x), pixels(area.width));
    let rows = picture.bgrx.chunks_exact(4 * picture.width as usize);
    let rows = rows.skip(pixels(area.y - whole.y)).take(pixels(area.height));
    let bgrx = rows.flat_map(|row| &row[4 * left..4 * (left + width)]).copied().collect();
    Some(Sprite {
        area,
        picture: Picture { width: width as u32, height: pixels(area.height) as u32, bgrx },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(covers: &[Rect], scale: f64) -> Vec<Sprite> {
        let bounds = Rect::new(0, 0, 800, 600);
        let display =
            Display { name: "1".into(), bounds, visible_bounds: bounds, scale, rotation: 0 };
        let appearance =
            Appearance { name: "pi".into(), has_cursor: true, has_outline: true, stop_key: None };
        let window = Rect::new(-50, 100, 400, 300);
        on_window(&display, (window, covers), Some(Point { x: 195, y: 200 }), &appearance, [0; 3])
    }

    #[test]
    fn nothing_is_drawn_on_a_cover_or_beside_the_window() {
        let covers = [Rect::new(200, 0, 600, 600), Rect::new(100, 90, 120, 40)];
        for scale in [1.0, 1.5, 2.0] {
            let sprites = marks(&covers, scale);
            // What is left of the top and bottom sides, the name, and a part of the cursor.
            assert_eq!(sprites.len(), 4);
            for Sprite { area, picture } in sprites {
                assert!(covers.iter().all(|cover| cover.intersection(area).is_none()), "{area:?}");
                assert_eq!(Rect::new(0, 100, 350, 300).intersection(area), Some(area));
                assert_eq!(picture.bgrx.len(), 4 * (picture.width * picture.height) as usize);
            }
        }
        assert!(marks(&[Rect::new(0, 0, 800, 600)], 1.0).is_empty());
    }

    #[test]
    fn the_cursor_follows_a_drag_and_rests_at_its_end() {
        let path = [Point { x: 0, y: 0 }, Point { x: 10, y: 20 }];
        let places = [0.0, 0.5, 7.0, f64::NAN].map(|share| along(&path, share).map(|it| it.y));
        assert_eq!((places, along(&[], 0.5)), ([0, 10, 20, 20].map(Some), None));
    }
}
