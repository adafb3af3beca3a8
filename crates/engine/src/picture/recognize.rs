//! Recognised text, placed in the picture and on the desktop.

use platform::{Picture, Rect, Result, TextLine};
use protocol::results::{Fractions, RecognizedLine, RecognizedText, TextSource, flag};

use super::{extent, map_rect};
use crate::Call;

const MAX_LINES: usize = 300;

pub fn text(call: &Call, picture: &Picture, area: Rect) -> Result<RecognizedText> {
    let found = call.desktop.recognize_text(picture, call.stop)?;
    let omitted = found.len().saturating_sub(MAX_LINES);
    let fraction = |pixels: i32, side: u32| rounded(f64::from(pixels) / f64::from(side));
    let placed = |line: TextLine| RecognizedLine {
        text: line.text,
        confidence: rounded(line.confidence),
        fractions: Fractions {
            x: fraction(line.area.x, picture.width),
            y: fraction(line.area.y, picture.height),
            width: fraction(line.area.width, picture.width),
            height: fraction(line.area.height, picture.height),
        },
        bounds: map_rect(line.area, extent(picture), area),
    };
    Ok(RecognizedText {
        source: TextSource::Ocr,
        lines: found.into_iter().take(MAX_LINES).map(placed).collect(),
        truncated: flag(omitted > 0),
        omitted: Some(omitted).filter(|count| *count > 0),
    })
}

pub fn rounded(fraction: f64) -> f64 {
    (fraction * 10_000.0).round() / 10_000.0
}
