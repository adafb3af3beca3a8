//! Picturing one part of a window at full resolution.
//!
//! An agent that has zoomed has two pictures in mind. So a point with such a snapshot must say by
//! its unit that it means the zoomed one, and any other is refused.

use platform::{Error, Picture, Rect, Result};
use protocol::args::{Inspect, PictureOptions, Zoom, ZoomUnit};
use protocol::results::{Fractions, Size, Zoomed};

use super::recognize::rounded;
use super::{Pixels, Prepared, encode, extent, map_rect, prepare, rows};
use crate::Call;

const HOW_TO_AIM: &str = "With this snapshot, a point is in the zoomed picture and needs `unit` \
zoom_fraction or zoom_pixel. For a point in the whole picture, use that picture's snapshot.";
/// How far a part may reach past the edge, as a fraction, since agents round their numbers.
const SLACK: f64 = 0.02;

/// Checks what can be checked without the window.
pub fn validate_zoom(arguments: &Inspect) -> Result<()> {
    let Some(zoom) = arguments.zoom else { return Ok(()) };
    if !(arguments.screenshot || arguments.picture.ocr || arguments.picture.save_path.is_some()) {
        return Err(Error::invalid(
            "`zoom` needs a picture, which `screenshot: false` leaves out.",
        ));
    }
    let side = if zoom.unit == ZoomUnit::Fraction { 1.0 } else { f64::MAX };
    let advice = "Give fractions from 0 to 1, or pixels with `unit: \"pixel\"`.";
    edges(zoom, (side, side)).map(drop).ok_or_else(|| outside().with_hint(advice))
}

/// Develops that part of a picture which spans `area` of the desktop.
pub fn zoomed(
    call: &Call,
    (picture, area): (&Picture, Rect),
    zoom: Zoom,
    options: &PictureOptions,
    attach: bool,
) -> Result<(Prepared, Pixels)> {
    let part = part(picture, zoom, super::longest_side(call, options))?;
    let bgrx = rows(picture, part).flatten().copied().collect();
    let cropped = Picture { width: part.width as u32, height: part.height as u32, bgrx };
    let mut prepared =
        prepare(call, &cropped, map_rect(part, extent(picture), area), options, attach)?;
    let fraction = |pixels: i32, side: u32| rounded(f64::from(pixels) / f64::from(side));
    let fractions = Fractions {
        x: fraction(part.x, picture.width),
        y: fraction(part.y, picture.height),
        width: fraction(part.width, picture.width),
        height: fraction(part.height, picture.height),
    };
    prepared.facts.zoom = Some(Zoomed { fractions, note: HOW_TO_AIM });
    let shown =
        prepared.facts.image.or(Some(Size { width: cropped.width, height: cropped.height }));
    Ok((prepared, Pixels { zoom: Some(part), ..Pixels::pack(picture, shown) }))
}

/// The refusal of a point whose unit is not that of the snapshot's picture.
pub fn wrong_unit(is_of_zoom: bool) -> Error {
    match is_of_zoom {
        true => Error::invalid("The point's `unit` is that of a zoom, and this snapshot has none.")
            .with_hint("Use the zoomed picture's snapshot, or zoom again."),
        false => Error::invalid("This snapshot's picture is zoomed, so the point is ambiguous.")
            .with_hint(HOW_TO_AIM),
    }
}

/// The captured pixels that the zoom touches. Its own pixels are those of the whole image.
fn part(picture: &Picture, zoom: Zoom, image_size: Option<u32>) -> Result<Rect> {
    let Size { width, height } = encode::fitted(picture, image_size);
    let sides = match zoom.unit {
        ZoomUnit::Fraction => (1.0, 1.0),
        ZoomUnit::Pixel => (f64::from(width), f64::from(height)),
    };
    let found = edges(zoom, sides).and_then(|[left, top, right, bottom]| {
        let (across, down) = (f64::from(picture.width), f64::from(picture.height));
        let [x, y] = [left * across, top * down].map(|it| it.round() as i32);
        let [right, bottom] = [right * across, bottom * down].map(|it| it.round() as i32);
        Rect::new(x, y, (right - x).max(1), (bottom - y).max(1)).intersection(extent(picture))
    });
    found.ok_or_else(|| outside().with_hint(format!("The whole picture is {width}x{height}.")))
}

/// The left, top, right and bottom edges as fractions of `sides`. None unless it lies within them.
fn edges(Zoom { x, y, width, height, .. }: Zoom, (across, down): (f64, f64)) -> Option<[f64; 4]> {
    let edges = [x / across, y / down, (x + width) / across, (y + height) / down];
    let is_inside = edges.iter().all(|edge| (0.0..=1.0 + SLACK).contains(edge));
    (is_inside && width > 0.0 && height > 0.0).then_some(edges)
}

fn outside() -> Error {
    Error::invalid("`zoom` must have a size, and lie within the picture.")
}

#[cfg(test)]
mod tests {
    use platform::Point;
    use protocol::args::{PicturePoint, Unit};

    use super::*;

    #[test]
    fn a_point_of_a_zoom_lands_on_its_place_at_twice_the_scale() {
        let picture = Picture { width: 2732, height: 1000, bgrx: Vec::new() };
        let zoom = Zoom { x: 683.0, y: 100.0, width: 100.0, height: 50.0, unit: ZoomUnit::Pixel };
        let part = part(&picture, zoom, None).unwrap();
        assert_eq!(part, Rect::new(1366, 200, 200, 100));
        let shown = Some(Size { width: 200, height: 100 });
        let pixels = Pixels { zoom: Some(part), ..Pixels::pack(&picture, shown) };
        let locate =
            |x, y, unit| pixels.locate(PicturePoint { x, y, unit }, Rect::new(10, 20, 1366, 500));
        assert_eq!(locate(41.0, 99.0, Unit::ZoomPixel), Ok(Point { x: 713, y: 169 }));
        assert_eq!(locate(0.5, 0.0, Unit::ZoomFraction), Ok(Point { x: 743, y: 120 }));
        assert!(locate(200.0, 0.0, Unit::ZoomPixel).is_err());
        assert!(locate(0.5, 0.5, Unit::Fraction).is_err());
    }
}
