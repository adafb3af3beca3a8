//! Images on their way to and from the clipboard.

use std::io::{Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageFormat, ImageReader, Limits};
use platform::{Error, Picture, Result};
use protocol::results::{ImageSource, SavedImage, Size};

use super::{save, unusable};
use crate::Call;

const MOST_BYTES: u64 = 32 << 20;
/// 64 million pixels of four bytes.
const MOST_DECODED_BYTES: u64 = 256_000_000;
/// The formats that are read and written, with the names that macOS has for them.
const FORMATS: [(ImageFormat, &str); 3] = [
    (ImageFormat::Png, "public.png"),
    (ImageFormat::Jpeg, "public.jpeg"),
    (ImageFormat::Tiff, "public.tiff"),
];

/// An image file's bytes, with its format and its decoded pixels.
pub struct ImageFile {
    bytes: Vec<u8>,
    format: ImageFormat,
    decoded: DynamicImage,
}

impl ImageFile {
    /// Fails with the end of a sentence about the image.
    pub fn open(path: &Path) -> Result<Self, String> {
        if !path.is_file() {
            return Err("is no file".to_owned());
        }
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|cause| format!("cannot be read: {}", cause.kind()))?;
        Self::decode(bytes)
    }

    /// Fails with the end of a sentence about the image.
    pub fn decode(bytes: Vec<u8>) -> Result<Self, String> {
        if bytes.len() as u64 > MOST_BYTES {
            return Err(format!("is over {} MiB", MOST_BYTES >> 20));
        }
        let format = image::guess_format(&bytes)
            .ok()
            .filter(|it| uti(*it).is_some())
            .ok_or("is no PNG, JPEG or TIFF")?;
        let (mut reader, mut limits) =
            (ImageReader::with_format(Cursor::new(&bytes[..]), format), Limits::default());
        limits.max_alloc = Some(MOST_DECODED_BYTES);
        reader.limits(limits);
        let decoded = reader
            .decode()
            .map_err(|cause| format!("is damaged, or has over 64 million pixels ({cause})"))?;
        Ok(Self { bytes, format, decoded })
    }

    pub fn facts(&self) -> ImageSource {
        let Size { width, height } = self.size();
        let (uti, mime_type) = (uti(self.format), self.format.to_mime_type());
        ImageSource { uti, mime_type, bytes: self.bytes.len(), width, height }
    }

    fn size(&self) -> Size {
        Size { width: self.decoded.width(), height: self.decoded.height() }
    }

    /// Its pixels, with any transparency drawn on white.
    pub fn picture(&self) -> Picture {
        let pixels = self.decoded.to_rgba8();
        let on_white = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
            [blue, green, red, 255]
                .map(|part| 255 - (u16::from(255 - part) * u16::from(alpha) / 255) as u8)
        };
        Picture {
            width: pixels.width(),
            height: pixels.height(),
            bgrx: pixels.pixels().flat_map(on_white).collect(),
        }
    }

    /// Its own, and PNG, which is all that many apps take.
    pub fn encodings(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let mut formats = vec![ImageFormat::Png, self.format];
        formats.dedup();
        formats
            .into_iter()
            .map(|format| Ok((format.to_mime_type(), self.encoded(format)?)))
            .collect()
    }

    pub fn check_destination(path: &Path, overwrite: bool) -> Result<ImageFormat> {
        let format =
            ImageFormat::from_path(path).ok().filter(|it| uti(*it).is_some() && path.is_absolute());
        let invalid = || {
            Error::invalid("`save_path` must be an absolute path that ends in .png, .jpg or .tiff.")
        };
        let format = format.ok_or_else(invalid)?;
        save::check_free(path, overwrite).map(|()| format)
    }

    /// Writes it in the format that the path's ending names.
    pub fn save(&self, call: &Call, path: &Path, overwrite: bool) -> Result<SavedImage> {
        let format = Self::check_destination(path, overwrite)?;
        let bytes = self.encoded(format)?;
        save::write(call, path, overwrite, |file| file.write_all(&bytes))?;
        Ok(SavedImage {
            path: path.display().to_string(),
            uti: uti(format),
            mime_type: format.to_mime_type(),
            bytes: bytes.len(),
            size: self.size(),
        })
    }

    fn encoded(&self, format: ImageFormat) -> Result<Vec<u8>> {
        if format == self.format {
            return Ok(self.bytes.clone());
        }
        let mut output = Cursor::new(Vec::new());
        let written = match format {
            ImageFormat::Jpeg => self.decoded.to_rgb8().write_to(&mut output, format),
            _ => self.decoded.to_rgba8().write_to(&mut output, format),
        };
        written.map(|()| output.into_inner()).map_err(unusable)
    }
}

fn uti(format: ImageFormat) -> Option<&'static str> {
    FORMATS.iter().find(|(known, _)| *known == format).map(|(_, name)| *name)
}
