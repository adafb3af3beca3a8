//! Memory into which a compositor copies pixels, and the formats that they come in.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use platform::{Picture, Rect, Result};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_output::Transform;
use wayland_client::protocol::wl_shm::{Format, WlShm};

use super::capture::from_rows;
use super::compositor::lacks;
use super::failed;
use super::link::{Link, shared_memory};

/// A buffer's width and height in pixels, and the bytes in each of its rows.
type Size = (u32, u32, u32);

pub struct SharedBuffer {
    pub proxy: WlBuffer,
    file: File,
    format: Format,
    size: Size,
}

impl SharedBuffer {
    pub fn new(link: &Link, format: Format, size: Size) -> Result<Self> {
        let [width, height, stride] = <[u32; 3]>::from(size).map(u32::cast_signed);
        Picture::check_size(Rect::new(0, 0, width, height), 1.0)?;
        let length = stride.checked_mul(height).filter(|length| *length > 0);
        let length = length.ok_or_else(|| failed("its picture has no possible size"))?;
        let file = shared_memory(&[], length as u64)?;
        let pool = link.bind::<WlShm>(1)?.create_pool(file.as_fd(), length, &link.handle, ());
        let proxy = pool.create_buffer(0, width, height, stride, format, &link.handle, ());
        Ok(Self { proxy, file, format, size })
    }

    pub fn picture(&self) -> Result<Picture> {
        let mut bytes = vec![0; self.size.1 as usize * self.size.2 as usize];
        self.file.read_exact_at(&mut bytes, 0).map_err(failed)?;
        decode(bytes, self.format, self.size)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Packing {
    /// wlroots offers no other with NVIDIA's driver.
    ThreeBytes,
    FourBytes,
    TenBits,
}

/// How a format packs a pixel, and whether blue comes first. None for one that cannot be read.
fn layout_of(format: Format) -> Option<(Packing, bool)> {
    use Format::*;
    Some(match format {
        Rgb888 => (Packing::ThreeBytes, true),
        Bgr888 => (Packing::ThreeBytes, false),
        Xrgb8888 | Argb8888 => (Packing::FourBytes, true),
        Xbgr8888 | Abgr8888 => (Packing::FourBytes, false),
        Xrgb2101010 | Argb2101010 => (Packing::TenBits, true),
        Xbgr2101010 | Abgr2101010 => (Packing::TenBits, false),
        _ => return None,
    })
}

/// None for a format that cannot be read.
pub fn bytes_per_pixel(format: Format) -> Option<u32> {
    layout_of(format).map(|(packing, _)| if packing == Packing::ThreeBytes { 3 } else { 4 })
}

fn decode(mut bytes: Vec<u8>, format: Format, (width, height, stride): Size) -> Result<Picture> {
    let unknown = || lacks(&format!("pixel format but {format:?}"));
    let (packing, is_bgr) = layout_of(format).ok_or_else(unknown)?;
    match packing {
        Packing::ThreeBytes => {
            let rows = bytes.chunks_exact(stride.max(1) as usize);
            let pixels = rows.flat_map(|row| row.as_chunks().0.iter().take(width as usize));
            let padded = Vec::from_iter(pixels.flat_map(|&[one, two, three]| [one, two, three, 0]));
            return from_rows(&padded, (width, height, width * 4), is_bgr);
        }
        Packing::TenBits => {
            for pixel in bytes.as_chunks_mut().0 {
                let bits = u32::from_le_bytes(*pixel);
                *pixel = [2, 12, 22, 30].map(|shift| (bits >> shift) as u8);
            }
        }
        Packing::FourBytes => {}
    }
    from_rows(&bytes, (width, height, stride), is_bgr)
}

/// Undoes what the compositor did for a turned display: a mirroring, then turns against the clock.
pub fn upright(picture: Picture, is_inverted: bool, transform: Transform) -> Picture {
    use image::imageops::{flip_horizontal_in_place, flip_vertical_in_place, rotate90};
    let (Picture { width, height, bgrx }, transform) = (picture, u32::from(transform));
    let mut image = image::RgbaImage::from_raw(width, height, bgrx).unwrap_or_default();
    if is_inverted {
        flip_vertical_in_place(&mut image);
    }
    image = (0..transform % 4).fold(image, |image, _| rotate90(&image));
    if transform >= 4 {
        flip_horizontal_in_place(&mut image);
    }
    Picture { width: image.width(), height: image.height(), bgrx: image.into_raw() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_gives_the_same_colours_without_the_rows_padding() {
        let ten_bits = |red: u32, blue: u32| (red << 20 | blue).to_le_bytes().to_vec();
        for (format, red, blue) in [
            (Format::Bgr888, vec![255, 0, 0], vec![0, 0, 255]),
            (Format::Rgb888, vec![0, 0, 255], vec![255, 0, 0]),
            (Format::Xbgr8888, vec![255, 0, 0, 0], vec![0, 0, 255, 0]),
            (Format::Xrgb8888, vec![0, 0, 255, 0], vec![255, 0, 0, 0]),
            (Format::Xrgb2101010, ten_bits(1023, 0), ten_bits(0, 1023)),
        ] {
            let bytes = [&red[..], &blue, &[9; 4], &blue, &red, &[9; 4]].concat();
            let stride = 2 * bytes_per_pixel(format).unwrap() + 4;
            let picture = decode(bytes, format, (2, 2, stride)).unwrap();
            let (red, blue) = ([0, 0, 255, 0], [255, 0, 0, 0]);
            assert_eq!(picture.bgrx, [red, blue, blue, red].concat(), "{format:?}");
        }
    }

    #[test]
    fn rows_that_are_too_short_are_an_error() {
        assert!(decode(vec![0; 8], Format::Bgr888, (2, 2, 4)).is_err());
    }
}
