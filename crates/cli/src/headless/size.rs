//! The private screen's size.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

const SIDES: RangeInclusive<u16> = 64..=8192;

#[derive(Clone, Copy)]
pub struct Size {
    width: u16,
    height: u16,
}

impl Default for Size {
    /// The largest picture that no MCP client rescales.
    fn default() -> Self {
        Self { width: 1366, height: 768 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let read = |(width, height)| Some(Self { width: side(width)?, height: side(height)? });
        text.split_once(['x', 'X', '×']).and_then(read).ok_or_else(|| {
            format!("write it as in 1280x800, each side from {} to {}", SIDES.start(), SIDES.end())
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
