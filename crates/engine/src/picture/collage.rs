//! A display's picture that is put together from the windows which the agent may see.
//!
//! Painting over the others would not do. Their words also show in title bars, taskbars, menus and
//! notifications, and through translucent windows.

use platform::{Display, Picture, Presence, Rect, Result, Window};

use super::capture_window;
use crate::Call;
use crate::rules::{self, Rule};

const BACKGROUND: [u8; 4] = [0x80, 0x80, 0x80, 0];
const BLANK_WINDOW: [u8; 4] = [0x50, 0x50, 0x50, 0];

pub fn collage(call: &Call, display: &Display) -> Result<Picture> {
    Picture::check_size(display.bounds, display.scale)?;
    let pixels = |points: i32| (f64::from(points) * display.scale).round() as u32;
    let (width, height) = (pixels(display.bounds.width), pixels(display.bounds.height));
    let bgrx = BACKGROUND.repeat(width as usize * height as usize);
    let mut whole = Picture { width, height, bgrx };
    let mut shown = call.desktop.windows()?;
    shown.retain(|window| window.presence == Presence::Shown);
    for (index, window) in shown.iter().enumerate().rev() {
        let Some(part) = window.bounds.intersection(display.bounds) else { continue };
        if shown[..index].iter().all(|above| above.bounds.intersection(part) != Some(part)) {
            call.stop.check()?;
            let blank = || Picture { width: 1, height: 1, bgrx: BLANK_WINDOW.into() };
            let own = own_picture(call, window).unwrap_or_else(|_| blank());
            paint(&mut whole, display.bounds, &own, window.bounds);
        }
    }
    Ok(whole)
}

fn own_picture(call: &Call, window: &Window) -> Result<Picture> {
    let scopes = rules::of_window(call, window)?;
    rules::ensure(call, &scopes, Rule::Observe)?;
    rules::refuse_panel(call, &window.app)?;
    let picture = capture_window(call, window)?;
    rules::admit(call, &scopes, Rule::Observe).map(|()| picture)
}

/// Paints `part`, which spans `area`, into `whole`, which spans `bounds`. Their scales may differ.
fn paint(whole: &mut Picture, bounds: Rect, part: &Picture, area: Rect) {
    // For each pixel along one side of `whole`, the pixel of `part` that lies there.
    let sources = |(start, length, count): (i32, i32, u32),
                   (from, span, within): (i32, i32, u32)| {
        let source = |pixel: u32| {
            let along = (f64::from(pixel) + 0.5) * f64::from(length) / f64::from(count);
            let share = (f64::from(start) + along - f64::from(from)) / f64::from(span);
            (0.0..1.0).contains(&share).then(|| (share * f64::from(within)) as usize)
        };
        Vec::from_iter((0..count).map(source))
    };
    let columns = sources((bounds.x, bounds.width, whole.width), (area.x, area.width, part.width));
    let rows = sources((bounds.y, bounds.height, whole.height), (area.y, area.height, part.height));
    let (targets, pixels) = (whole.bgrx.as_chunks_mut::<4>().0, part.bgrx.as_chunks::<4>().0);
    for (line, row) in targets.chunks_mut(columns.len().max(1)).zip(rows) {
        let Some(row) = row else { continue };
        for (target, column) in line.iter_mut().zip(&columns) {
            let source = column.and_then(|column| pixels.get(row * part.width as usize + column));
            *target = *source.unwrap_or(target);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_cut_at_the_displays_edge_and_scaled() {
        let mut whole = Picture { width: 4, height: 2, bgrx: vec![0; 32] };
        let part = Picture { width: 2, height: 1, bgrx: [[1; 4], [2; 4]].concat() };
        paint(&mut whole, Rect::new(10, 0, 2, 1), &part, Rect::new(9, 0, 2, 1));
        assert_eq!(Vec::from_iter(whole.bgrx.into_iter().step_by(4)), [2, 2, 0, 0, 2, 2, 0, 0]);
    }
}
