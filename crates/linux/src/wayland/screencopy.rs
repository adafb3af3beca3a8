//! A display's pixels through wlr-screencopy.

use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Picture, Rect, Result};
use wayland_client::WEnum;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{Event, Flags};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::capture::from_rows;
use super::compositor::lacks;
use super::link::{Inbox, Link, shared_memory};
use super::{failed, silent};

/// A display's pixels, upright and without the pointer.
pub fn capture(socket: &Path, display: Rect) -> Result<Picture> {
    let mut link = Link::open(socket)?;
    let (manager, memory): (ZwlrScreencopyManagerV1, WlShm) = (link.bind(1)?, link.bind(1)?);
    let output = link.outputs()?.into_iter().find(|output| output.bounds == display);
    let (output, inbox) = (output.ok_or(Code::DisplayNotFound)?, Inbox::new());
    let frame = manager.capture_output(0, &output.proxy, &link.handle, inbox.clone());
    let offer =
        link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || inbox.take().pop())?.ok_or_else(silent)?;
    let Event::Buffer { format: WEnum::Value(format), width, height, stride } = offer else {
        return Err(failed("it would not copy the display"));
    };
    let length = u64::from(stride) * u64::from(height);
    let file = shared_memory(&[], length)?;
    let pool = memory.create_pool(file.as_fd(), length as i32, &link.handle, ());
    let (size, handle) = ([width, height, stride].map(u32::cast_signed), &link.handle);
    frame.copy(&pool.create_buffer(0, size[0], size[1], size[2], format, handle, ()));
    let mut is_inverted = false;
    let mut outcome = |event| match event {
        Event::Flags { flags } => {
            is_inverted = flags == WEnum::Value(Flags::YInvert);
            None
        }
        other => Some(matches!(other, Event::Ready { .. })),
    };
    let ready = link.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || {
        inbox.take().into_iter().find_map(&mut outcome)
    })?;
    if ready != Some(true) {
        return Err(failed("it did not copy the display, which may be off"));
    }
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, 0).map_err(failed)?;
    let is_bgr = to_eight_bits(&mut bytes, format)?;
    let (bytes, stride) = match format {
        Format::Rgb888 | Format::Bgr888 => (padded(&bytes, width, stride), width * 4),
        _ => (bytes, stride),
    };
    let picture = from_rows(&bytes, (width, height, stride), is_bgr)?;
    let is_mirrored = u32::from(output.transform) >= 4;
    Ok(upright(picture, is_inverted, output.quarter_turns(), is_mirrored))
}

/// Converts 10-bit pixels to 8 bits in place, and says whether blue comes first.
fn to_eight_bits(bytes: &mut [u8], format: Format) -> Result<bool> {
    use Format::*;
    if matches!(format, Xrgb2101010 | Argb2101010 | Xbgr2101010 | Abgr2101010) {
        for pixel in bytes.as_chunks_mut().0 {
            let bits = u32::from_le_bytes(*pixel);
            *pixel = [2, 12, 22, 30].map(|shift| (bits >> shift) as u8);
        }
    }
    match format {
        Xrgb8888 | Argb8888 | Rgb888 | Xrgb2101010 | Argb2101010 => Ok(true),
        Xbgr8888 | Abgr8888 | Bgr888 | Xbgr2101010 | Abgr2101010 => Ok(false),
        other => Err(lacks(&format!("pixel format but {other:?}"))),
    }
}

/// Gives each pixel of 3 bytes a fourth. wlroots offers only such pixels with NVIDIA's driver.
fn padded(bytes: &[u8], width: u32, stride: u32) -> Vec<u8> {
    let rows = bytes.chunks_exact(stride.max(1) as usize);
    let pixels = rows.flat_map(|row| row.as_chunks().0.iter().take(width as usize));
    pixels.flat_map(|&[first, green, last]| [first, green, last, 0]).collect()
}

/// Undoes what the compositor did for a turned display: a mirroring, then turns against the clock.
fn upright(picture: Picture, is_inverted: bool, turns: u16, is_mirrored: bool) -> Picture {
    use image::imageops::{flip_horizontal_in_place, flip_vertical_in_place, rotate90};
    let Picture { width, height, bgrx } = picture;
    let mut image = image::RgbaImage::from_raw(width, height, bgrx).unwrap_or_default();
    if is_inverted {
        flip_vertical_in_place(&mut image);
    }
    image = (0..turns).fold(image, |image, _| rotate90(&image));
    if is_mirrored {
        flip_horizontal_in_place(&mut image);
    }
    Picture { width: image.width(), height: image.height(), bgrx: image.into_raw() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_of_three_bytes_keep_their_colours_and_lose_the_rows_padding() {
        let mut red_over_blue = [255, 0, 0, 9, 0, 0, 255, 9];
        let is_bgr = to_eight_bits(&mut red_over_blue, Format::Bgr888).unwrap();
        let picture = from_rows(&padded(&red_over_blue, 1, 4), (1, 2, 4), is_bgr).unwrap();
        assert_eq!(picture.bgrx, [0, 0, 255, 0, 255, 0, 0, 0]);
    }
}
