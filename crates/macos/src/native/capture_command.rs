//! The system's `screencapture` command. As our child it has our permission to record the screen.

use std::process::{Command, Stdio};
use std::time::Duration;

use objc2_core_foundation::CFData;
use objc2_core_graphics::{CGColorRenderingIntent, CGDataProvider, CGImage};
use platform::{Code, Error, Picture, Rect, Result, StopToken};

use super::capture::{pixels, size_of};
use crate::system::CaptureTarget;

const POLL: Duration = Duration::from_millis(10);

pub fn capture(target: CaptureTarget, bounds: Rect, stop: &StopToken) -> Result<Picture> {
    let folder = tempfile::tempdir().map_err(failure)?;
    let (file, Rect { x, y, width, height }) = (folder.path().join("picture.png"), bounds);
    let mut command = Command::new("/usr/sbin/screencapture");
    // No sound, no shadow, and no attached sheet.
    command.args(["-x", "-o", "-a", "-tpng"]).arg(match target {
        CaptureTarget::Window(id) => format!("-l{id}"),
        CaptureTarget::Display(_) => format!("-R{x},{y},{width},{height}"),
    });
    command.arg(&file).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(failure)?;
    while child.try_wait().map_err(failure)?.is_none() {
        if let Err(error) = stop.pause(POLL) {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(error);
        }
    }
    let png = std::fs::read(&file).map_err(|_| failure("it wrote no picture"))?;
    decode(&png, bounds).ok_or_else(|| failure("its picture cannot be read"))
}

/// The command gives the display's own pixels. They are scaled down to points only by a whole factor,
/// so that a picture of another area keeps a size that shows it.
fn decode(png: &[u8], bounds: Rect) -> Option<Picture> {
    let data = CGDataProvider::with_cf_data(Some(&CFData::from_bytes(png)))?;
    let intent = CGColorRenderingIntent::RenderingIntentDefault;
    // SAFETY: there is no table for decoding.
    let image =
        unsafe { CGImage::with_png_data_provider(Some(&data), std::ptr::null(), true, intent) }?;
    let (width, height) =
        (usize::try_from(bounds.width).ok()?, usize::try_from(bounds.height).ok()?);
    let fits = (1..=3).any(|factor| size_of(&image) == (width * factor, height * factor));
    pixels(&image, if fits { (width, height) } else { size_of(&image) })
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::NoPicture, format!("screencapture failed: {cause}."))
}
