//! The image that is attached to a result.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fast_image_resize::images::{Image as Buffer, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use jpeg_encoder::{ColorType, Encoder};
use platform::{Picture, Result};
use protocol::Image;
use protocol::results::Size;

use super::unusable;

/// No client rescales a picture within this, so its pixels mean the same to the model and to us.
const DEFAULT_BOX: Size = Size { width: 1366, height: 768 };
const QUALITY: u8 = 75;

pub fn jpeg(picture: &Picture, longest_side: Option<u32>) -> Result<(Size, Image)> {
    let size = fitted(picture, longest_side);
    let unscaled = (size.width, size.height) == (picture.width, picture.height);
    let pixels = if unscaled { &picture.bgrx } else { &scaled(picture, size)? };

    let mut file = Vec::new();
    Encoder::new(&mut file, QUALITY)
        .encode(pixels, size.width as u16, size.height as u16, ColorType::Bgra)
        .map_err(unusable)?;
    Ok((size, Image { mime_type: "image/jpeg".to_owned(), data: BASE64_STANDARD.encode(file) }))
}

/// The size of the attached image. A picture is never enlarged.
pub fn fitted(picture: &Picture, longest_side: Option<u32>) -> Size {
    let limit = longest_side.map_or(DEFAULT_BOX, |side| Size { width: side, height: side });
    let ratio = |most: u32, side: u32| f64::from(most) / f64::from(side);
    let scale = ratio(limit.width, picture.width).min(ratio(limit.height, picture.height)).min(1.0);
    let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
    Size { width: side(picture.width), height: side(picture.height) }
}

fn scaled(picture: &Picture, size: Size) -> Result<Vec<u8>> {
    let source = ImageRef::new(picture.width, picture.height, &picture.bgrx, PixelType::U8x4)
        .map_err(unusable)?;
    let mut target = Buffer::new(size.width, size.height, PixelType::U8x4);
    let filter = ResizeAlg::Convolution(FilterType::CatmullRom);
    let options = ResizeOptions::new().resize_alg(filter).use_alpha(false);
    Resizer::new().resize(&source, &mut target, &options).map_err(unusable)?;
    Ok(target.into_vec())
}
