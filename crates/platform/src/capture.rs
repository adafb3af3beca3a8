//! Screen capture and text recognition.

use crate::{Code, Display, Error, Process, Rect, Result, StopToken, Window};

/// An image as rows of 4-byte pixels without padding: blue, green, red and one byte to ignore.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub bgrx: Vec<u8>,
}

impl Picture {
    /// The most that one picture may take before it is encoded. A window that fills an 8K display fits.
    const MOST_BYTES: u32 = 128 << 20;

    /// Fails with `NO_PICTURE` if a picture of the area would take too much memory. `scale` is the
    /// number of pixels along one point.
    pub fn check_size(Rect { width, height, .. }: Rect, scale: f64) -> Result<()> {
        let bytes = 4.0 * f64::from(width) * f64::from(height) * scale * scale;
        if bytes <= f64::from(Self::MOST_BYTES) {
            return Ok(());
        }
        let limit = Self::MOST_BYTES >> 20;
        let message =
            format!("The window is {width}x{height}, and its picture would take over {limit} MiB.");
        Err(Error::new(Code::NoPicture, message)
            .with_hint("Aim at an element, or make the window smaller with desktop_resize."))
    }
}

/// A line of text that was recognised in a picture.
#[derive(Clone, Debug)]
pub struct TextLine {
    pub text: String,
    /// How sure the recognition is, from 0 to 1.
    pub confidence: f64,
    /// Where the line is, in the picture's pixels.
    pub area: Rect,
}

/// Captures windows and displays, and recognises text in pictures.
pub trait Camera {
    /// Captures the window's own pixels, spanning exactly its bounds, however it is covered. It
    /// never gives blank filler or another window's pixels, and fails with `NO_PICTURE` and the
    /// reason instead.
    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture>;

    /// Captures the display as the person sees it.
    fn capture_display(&self, display: &Display) -> Result<Picture>;

    /// Whether [`Self::capture_window`] may cut a window from the screen, with any menu or
    /// notification that lies over it.
    fn cuts_windows_from_screen(&self) -> bool {
        false
    }

    /// As [`Self::capture_window`], but it fails where it would have to cut.
    fn capture_window_alone(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.capture_window(window, stop)
    }

    /// The processes that may show something which the list of windows lacks, such as a menu. Where
    /// the desktop does not tell whose each window is, that is all of the person's.
    fn unlisted_owners(&self) -> Result<Vec<Process>> {
        Ok(Vec::new())
    }

    /// The picture's lines of text in reading order. Fails with `OCR_UNAVAILABLE` where text cannot
    /// be recognised.
    fn recognize_text(&self, picture: &Picture, stop: &StopToken) -> Result<Vec<TextLine>>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_pixels_and_admits_an_8k_display() {
        let fits = |width, height, scale| {
            Picture::check_size(Rect::new(0, 0, width, height), scale).is_ok()
        };
        assert!(fits(7680, 4320, 1.0) && fits(3840, 2160, 2.0));
        assert!(!fits(7680, 4320, 2.0) && !fits(i32::MAX, i32::MAX, 1.0));
    }
}
