//! Pixels, and the text in them.

use crate::{Display, Rect, Result, Stop, Window};

/// Rows of 4-byte pixels without padding: blue, green, red and one byte to ignore.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub bgrx: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct TextLine {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// In the picture's pixels.
    pub area: Rect,
}

pub trait Camera {
    /// The window's own pixels, spanning exactly its bounds, however it is covered. Never blank
    /// filler and never another window's: fails with `NO_PICTURE` and the reason instead.
    fn capture_window(&self, window: &Window, stop: &Stop) -> Result<Picture>;

    /// The display as the person sees it.
    fn capture_display(&self, display: &Display) -> Result<Picture>;

    /// Lines in reading order, or `OCR_UNAVAILABLE`.
    fn recognize_text(&self, picture: &Picture, stop: &Stop) -> Result<Vec<TextLine>>;
}
