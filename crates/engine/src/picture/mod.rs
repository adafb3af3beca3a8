//! What becomes of a captured picture: the attached image, a file, recognised text.

mod capture;
mod collage;
mod compare;
mod encode;
mod file;
mod recognize;
mod save;
mod zoom;

use std::sync::Arc;

use platform::{Code, Error, Picture, Point, Rect, Result};
use protocol::Image;
use protocol::Rendering;
use protocol::args::{PictureOptions, PicturePoint, Unit};
use protocol::results::{PictureFacts, Size};

pub use self::capture::capture_window;
pub use self::collage::collage;
pub use self::compare::{Mask, differs, differs_around, differs_outside};
pub use self::file::ImageFile;
pub use self::save::{check_destination, validate_destination};
pub use self::zoom::{validate_zoom, zoomed};
use crate::Call;

/// Anthropic's API rejects a request with many images if a side of one is longer.
const LONGEST_SIDE_FOR_MODELS: u32 = 2000;

/// What a result gets from a captured picture: the facts about it, and any image to attach.
pub struct Prepared {
    pub facts: PictureFacts,
    pub image: Option<Image>,
}

/// Encodes a picture, recognises its text and saves it, as far as `attach` and the options ask. The
/// picture spans `area` of the desktop.
pub fn prepare(
    call: &Call,
    picture: &Picture,
    area: Rect,
    options: &PictureOptions,
    attach: bool,
) -> Result<Prepared> {
    let side = longest_side(call, options);
    let (size, image) = attach.then(|| encode::jpeg(picture, side)).transpose()?.unzip();
    let recognized_text = options.ocr.then(|| recognize::text(call, picture, area)).transpose()?;
    // Last, so that a call that fails leaves no file.
    let saved = save::png(call, picture, area, options)?;
    Ok(Prepared { facts: PictureFacts { image: size, zoom: None, recognized_text, saved }, image })
}

/// The longest side that the call asks for, as far as its reader can take that.
fn longest_side(call: &Call, options: &PictureOptions) -> Option<u32> {
    let most =
        if call.rendering == Rendering::Outline { LONGEST_SIDE_FOR_MODELS } else { u32::MAX };
    options.image_size.map(|side| side.min(most))
}

/// An image to attach, of the usual size.
pub fn preview(picture: &Picture) -> Result<(Size, Image)> {
    encode::jpeg(picture, None)
}

/// A window's picture, packed.
#[derive(PartialEq, Eq)]
pub struct Pixels {
    captured: Size,
    /// The size that the agent's pixel coordinates refer to.
    shown: Size,
    /// The part of the captured pixels that the agent saw, if not all.
    zoom: Option<Rect>,
    is_blank: bool,
    packed: Vec<u8>,
    /// For a picture that the agent did not get, the last one that it did.
    last_seen: Option<Arc<Pixels>>,
}

impl Pixels {
    pub fn pack(picture: &Picture, shown: Option<Size>) -> Self {
        let captured = Size { width: picture.width, height: picture.height };
        let mut packed = lz4_flex::compress_prepend_size(&picture.bgrx);
        packed.shrink_to_fit();
        let mut colours = picture.bgrx.chunks_exact(4).map(|bgrx| &bgrx[..3]);
        let is_blank = colours.next().is_none_or(|first| colours.all(|it| it == first));
        Self {
            captured,
            shown: shown.unwrap_or(captured),
            zoom: None,
            is_blank,
            packed,
            last_seen: None,
        }
    }

    /// Whether the whole picture has one colour.
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    /// Packs a picture that the agent does not get, and that is as large as `earlier`.
    pub fn withheld(picture: &Picture, earlier: &Arc<Self>) -> Self {
        Self { last_seen: Some(earlier.seen()), ..Self::pack(picture, None) }
    }

    pub fn is_withheld(&self) -> bool {
        self.last_seen.is_some()
    }

    /// The picture that the agent aims in.
    pub fn seen(self: &Arc<Self>) -> Arc<Self> {
        Arc::clone(self.last_seen.as_ref().unwrap_or(self))
    }

    pub fn unpack(&self) -> Result<Picture> {
        let bgrx = lz4_flex::decompress_size_prepended(&self.packed).map_err(unusable)?;
        Ok(Picture { width: self.captured.width, height: self.captured.height, bgrx })
    }

    pub fn bytes(&self) -> usize {
        self.packed.len() + self.last_seen.as_ref().map_or(0, |seen| seen.bytes())
    }

    /// Where on the desktop a point of the picture is, for a window at `bounds`.
    pub fn locate(&self, point: PicturePoint, bounds: Rect) -> Result<Point> {
        let is_of_zoom = matches!(point.unit, Unit::ZoomFraction | Unit::ZoomPixel);
        if is_of_zoom != self.zoom.is_some() {
            return Err(zoom::wrong_unit(is_of_zoom));
        }
        let captured = Rect::new(0, 0, self.captured.width as i32, self.captured.height as i32);
        let area = self.zoom.and_then(|part| map_rect(part, captured, bounds).intersection(bounds));
        let area = match self.zoom {
            Some(_) => area.ok_or(Code::PointOutsideWindow)?,
            None => bounds,
        };
        let along = |value: f64, shown: u32, start: i32, length: i32| {
            let fraction = match point.unit {
                Unit::Fraction | Unit::ZoomFraction => value,
                Unit::Pixel | Unit::ZoomPixel => (value.floor() + 0.5) / f64::from(shown),
            };
            let offset = ((fraction * f64::from(length)) as i32).min(length - 1);
            (0.0..=1.0).contains(&fraction).then(|| start.saturating_add(offset))
        };
        let Size { width, height } = self.shown;
        let x = along(point.x, width, area.x, area.width);
        let y = along(point.y, height, area.y, area.height);
        x.zip(y).map(|(x, y)| Point { x, y }).ok_or_else(|| {
            let message = format!("({}, {}) is outside the picture.", point.x, point.y);
            let unit = if is_of_zoom { "zoom_pixel" } else { "pixel" };
            Error::new(Code::PointOutsideWindow, message).with_hint(format!(
                "Give fractions from 0 to 1, or pixels within {width}x{height} with `unit: \"{unit}\"`."
            ))
        })
    }
}

/// `part` of a space that spans `from`, in a space that spans `to`.
fn map_rect(part: Rect, from: Rect, to: Rect) -> Rect {
    let scale = |offset: i32, from: i32, to: i32| {
        (f64::from(offset) * f64::from(to) / f64::from(from.max(1))).round() as i32
    };
    Rect::new(
        to.x.saturating_add(scale(part.x.saturating_sub(from.x), from.width, to.width)),
        to.y.saturating_add(scale(part.y.saturating_sub(from.y), from.height, to.height)),
        scale(part.width, from.width, to.width),
        scale(part.height, from.height, to.height),
    )
}

fn extent(picture: &Picture) -> Rect {
    Rect::new(0, 0, picture.width as i32, picture.height as i32)
}

/// The rows of `part`, which lies within the picture.
fn rows(picture: &Picture, part: Rect) -> impl Iterator<Item = &[u8]> {
    let columns = part.x as usize * 4..part.right() as usize * 4;
    let all = picture.bgrx.chunks_exact(picture.width.max(1) as usize * 4);
    all.skip(part.y as usize).take(part.height as usize).map(move |row| &row[columns.clone()])
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::NoPicture, format!("The picture cannot be processed: {cause}."))
}
