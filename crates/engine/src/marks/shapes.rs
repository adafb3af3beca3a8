//! The pixels of the marks, and each agent's colour.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_9X18_BOLD;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Polyline, PrimitiveStyle, Triangle};
use embedded_graphics::text::{Baseline, Text};
use platform::Picture;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// White text can be read on each. Claude and Codex have the first two.
const PALETTE: [Colour; 8] = [
    [0xd9, 0x5f, 0x1e],
    [0x1f, 0x66, 0xe0],
    [0x8a, 0x3f, 0xd1],
    [0x0f, 0x8a, 0x5f],
    [0xc9, 0x2a, 0x72],
    [0x0e, 0x7f, 0x99],
    [0x7d, 0x6b, 0x08],
    [0x4a, 0x55, 0x68],
];
const KNOWN_AGENTS: [&str; 2] = ["claude", "codex"];
const PADDING: Point = Point::new(8, 2);

/// The agents that have had a colour, each with its place in the palette.
#[derive(Default)]
pub struct Colours(Vec<(String, usize)>);

impl Colours {
    /// The colour that goes with the agent's name, or else the next that no other agent has.
    pub fn of(&mut self, key: &str, name: &str) -> Colour {
        if let Some((_, index)) = self.0.iter().find(|(known, _)| known == key) {
            return PALETTE[*index];
        }
        if self.0.len() == PALETTE.len() {
            self.0.remove(0);
        }
        let (name, others) = (name.to_lowercase(), PALETTE.len() - KNOWN_AGENTS.len());
        let by_name = || KNOWN_AGENTS.len() + name.bytes().map(usize::from).sum::<usize>() % others;
        let own = KNOWN_AGENTS.iter().position(|it| name.contains(it)).unwrap_or_else(by_name);
        let is_free = |index: &usize| self.0.iter().all(|(_, taken)| taken != index);
        let index = (own..PALETTE.len()).chain((0..own).rev()).find(is_free).unwrap_or(own);
        self.0.push((key.to_owned(), index));
        PALETTE[index]
    }
}

/// One pixel, to be stretched.
pub fn dot([red, green, blue]: Colour) -> Picture {
    Picture { width: 1, height: 1, bgrx: vec![blue, green, red, 255] }
}

/// White text on the colour. A letter beyond Latin-1 shows as a question mark.
pub fn label(text: &str, colour: Colour) -> Picture {
    let style = MonoTextStyle::new(&FONT_9X18_BOLD, Rgb888::WHITE);
    let text = Text::with_baseline(text, PADDING, style, Baseline::Top);
    let Size { width, height } =
        text.bounding_box().size + Size::new(PADDING.x as u32, PADDING.y as u32) * 2;
    let bgrx = dot(colour).bgrx.repeat((width * height) as usize);
    let mut sheet = Sheet(Picture { width, height, bgrx });
    let Ok(_) = text.draw(&mut sheet);
    sheet.0
}

/// An arrowhead with a white rim, whose tip is the top left corner.
pub fn cursor([red, green, blue]: Colour) -> Picture {
    let [tip, right, notch, bottom] = [(1, 1), (22, 11), (13, 14), (9, 24)].map(Point::from);
    let mut sheet = Sheet(Picture { width: 25, height: 27, bgrx: vec![0; 4 * 25 * 27] });
    let fill = PrimitiveStyle::with_fill(Rgb888::new(red, green, blue));
    for corner in [right, bottom] {
        let Ok(()) = Triangle::new(tip, notch, corner).into_styled(fill).draw(&mut sheet);
    }
    let (rim, white) =
        ([tip, right, notch, bottom, tip], PrimitiveStyle::with_stroke(Rgb888::WHITE, 2));
    let Ok(()) = Polyline::new(&rim).into_styled(white).draw(&mut sheet);
    sheet.0
}

/// The picture with each pixel repeated `factor` times, across and down.
pub fn enlarged(picture: &Picture, factor: usize) -> Picture {
    let widened = |row: &[u8]| Vec::from_iter(row.chunks_exact(4).flat_map(|it| it.repeat(factor)));
    let rows = picture.bgrx.chunks_exact(4 * picture.width as usize);
    let bgrx = rows.flat_map(|row| widened(row).repeat(factor)).collect();
    Picture { width: picture.width * factor as u32, height: picture.height * factor as u32, bgrx }
}

struct Sheet(Picture);

impl OriginDimensions for Sheet {
    fn size(&self) -> Size {
        Size::new(self.0.width, self.0.height)
    }
}

impl DrawTarget for Sheet {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let whole = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|it| whole.contains(it.0)) {
            let index = at.y as usize * self.0.width as usize + at.x as usize;
            self.0.bgrx.as_chunks_mut().0[index] = [colour.b(), colour.g(), colour.r(), 255];
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_agents_of_one_name_have_eight_colours_and_keep_them() {
        let mut colours = Colours::default();
        let mut all = || Vec::from_iter((0..8).map(|key| colours.of(&key.to_string(), "Codex")));
        let (mut first, second) = (all(), all());
        assert_eq!((&first, first[0]), (&second, PALETTE[1]));
        first.sort_unstable();
        first.dedup();
        assert_eq!(first.len(), 8);
    }
}
