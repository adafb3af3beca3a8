//! A relayed window's picture, made from the app's own buffers.

use std::fs::File;
use std::os::unix::fs::FileExt;

use platform::{Picture, Point, Rect, Result, StopToken};
use relay::control::{Answer, Area, Layer, WindowRequest};

use super::Relayed;
use crate::wayland::scene::Surface;

// The formats of `wl_shm` with four bytes: whether each begins with blue, and has alpha.
const FORMATS: [(u32, bool, bool); 4] =
    [(0, true, true), (1, true, false), (0x3432_4241, false, true), (0x3432_4258, false, false)];
const WHITE: u8 = 255;

/// How a window's own coordinates lie on the desktop.
#[derive(Clone, Copy)]
pub struct Placement {
    corner: (f64, f64),
    /// Desktop units for each of the window's. GNOME may count pixels.
    unit: f64,
}

impl Placement {
    pub fn of(surface: &Surface, geometry: Area) -> Self {
        let Rect { x, y, width, height } = surface.bounds;
        let ratio = |place: i32, own: i32| f64::from(place) / f64::from(own.max(1));
        let (across, down) = (ratio(width, geometry.width), ratio(height, geometry.height));
        let is_scaled =
            !surface.is_tiled && [across, down].iter().all(|it| (it - across.round()).abs() < 0.01);
        // A window that is too small for its tile lies in the middle.
        let gap = |place: i32, own: i32| {
            if surface.is_tiled { place.saturating_sub(own).max(0) / 2 } else { 0 }
        };
        let corner = (
            x.saturating_add(gap(width, geometry.width)),
            y.saturating_add(gap(height, geometry.height)),
        );
        Self {
            corner: (corner.0.into(), corner.1.into()),
            unit: if is_scaled { across.round().max(1.0) } else { 1.0 },
        }
    }

    pub fn in_window(self, point: Point) -> (f64, f64) {
        (
            (f64::from(point.x) - self.corner.0) / self.unit,
            (f64::from(point.y) - self.corner.1) / self.unit,
        )
    }
}

impl Relayed {
    /// None if the relay cannot read the app's buffers.
    pub fn picture(&self, surface: &Surface, stop: &StopToken) -> Result<Option<Picture>> {
        let reply = self.link.call(self.request(WindowRequest::Picture), None, stop)?;
        let Ok(Answer::Layers(layers)) = reply.outcome else { return Ok(None) };
        let placement = Placement::of(surface, self.window.geometry);
        let density = |it: &Layer| f64::from(it.source.width) / f64::from(it.place.width.max(1));
        let density = layers.iter().map(density).fold(1.0, f64::max).min(4.0);
        let scale = density / placement.unit;
        Picture::check_size(surface.bounds, scale)?;
        let side = |length: i32| (f64::from(length) * scale).round().max(1.0) as u32;
        let (width, height) = (side(surface.bounds.width), side(surface.bounds.height));
        let mut picture =
            Picture { width, height, bgrx: vec![WHITE; width as usize * height as usize * 4] };
        let origin = placement.in_window(Point { x: surface.bounds.x, y: surface.bounds.y });
        let pixel = |at: i32, origin: f64| ((f64::from(at) - origin) * density).round() as i32;
        for (layer, file) in layers.iter().zip(reply.files) {
            let Area { x, y, width, height } = layer.place;
            let place = Rect::new(
                pixel(x, origin.0),
                pixel(y, origin.1),
                pixel(width, 0.0),
                pixel(height, 0.0),
            );
            if paint(&mut picture, place, layer, &file.into()).is_none() {
                return Ok(None);
            }
        }
        Ok(Some(picture))
    }
}

/// Lays a surface's pixels over `place` in the picture. None if they cannot be read.
fn paint(picture: &mut Picture, place: Rect, layer: &Layer, file: &File) -> Option<()> {
    let &(_, is_bgr, has_alpha) = FORMATS.iter().find(|it| it.0 == layer.format)?;
    let Some(shown) =
        Rect::new(0, 0, picture.width as i32, picture.height as i32).intersection(place)
    else {
        return Some(());
    };
    let Area { x, y, width, height } = layer.source;
    let size = |number: i32| usize::try_from(number).ok();
    let (stride, start) = (size(layer.stride)?, size(layer.offset)?);
    Picture::check_size(Rect::new(0, 0, layer.stride / 4, height), 1.0).ok()?;
    let mut pixels = vec![0; stride * size(height)?];
    file.read_exact_at(&mut pixels, (start + size(y)? * stride) as u64).ok()?;
    let nearest = |at: i32, start: i32, length: i32, own: i32| {
        ((i64::from(at) - i64::from(start)) * i64::from(own) / i64::from(length)) as usize
    };
    let left = size(x)?;
    let columns: Vec<_> = (shown.x..shown.right())
        .map(|at| left.saturating_add(nearest(at, place.x, place.width, width)))
        .collect();
    let rows = picture.bgrx.chunks_exact_mut(picture.width as usize * 4).skip(shown.y as usize);
    for (row, at) in rows.zip(shown.y..shown.bottom()) {
        let first = nearest(at, place.y, place.height, height) * stride;
        let source = pixels.get(first..first + stride)?.as_chunks::<4>().0;
        for (pixel, column) in
            row.as_chunks_mut::<4>().0[shown.x as usize..].iter_mut().zip(&columns)
        {
            let mut over = *source.get(*column)?;
            if !is_bgr {
                over.swap(0, 2);
            }
            // Each colour is multiplied by its alpha already.
            let clear = if has_alpha { u16::from(!over[3]) } else { 0 };
            for channel in (0..3).filter(|_| clear > 0) {
                over[channel] =
                    over[channel].saturating_add((u16::from(pixel[channel]) * clear / 255) as u8);
            }
            *pixel = over;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn painted(place: Rect, layer: Layer, bytes: &[u8]) -> Option<Vec<u8>> {
        let (mut picture, mut file) =
            (Picture { width: 3, height: 1, bgrx: vec![200; 12] }, tempfile::tempfile().unwrap());
        file.write_all(bytes).unwrap();
        paint(&mut picture, place, &layer, &file)
            .map(|()| picture.bgrx.into_iter().step_by(4).collect())
    }

    const TWO: Area = Area { x: 0, y: 0, width: 2, height: 1 };
    const LAYER: Layer = Layer { place: TWO, source: TWO, offset: 0, stride: 8, format: 0 };

    #[test]
    fn a_layer_is_cut_stretched_and_blended() {
        let bytes = [10, 0, 0, 255, 20, 0, 0, 128];
        assert_eq!(painted(Rect::new(1, 0, 2, 1), LAYER, &bytes).unwrap(), [200, 10, 119]);
        assert_eq!(
            painted(Rect::new(-1, 0, 4, 1), Layer { format: 1, ..LAYER }, &bytes).unwrap(),
            [10, 20, 20]
        );
    }

    #[test]
    fn numbers_that_do_not_fit_the_file_give_no_picture() {
        let wide = Area { width: i32::MAX, ..TWO };
        let layers = [
            Layer { offset: 4, ..LAYER },
            Layer { stride: -8, ..LAYER },
            Layer { stride: i32::MAX, ..LAYER },
            Layer { source: wide, ..LAYER },
            Layer { format: 7, ..LAYER },
        ];
        layers
            .into_iter()
            .for_each(|it| assert_eq!(painted(Rect::new(0, 0, 2, 1), it, &[0; 8]), None, "{it:?}"));
    }
}
