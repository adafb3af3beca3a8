//! Looks at pictures as an agent would, to find the fixtures' canvas in them.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use serde_json::{Value, json};

pub type Colour = [u8; 3];

/// A rectangle in a picture's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    /// The pixel at these fractions of the area.
    pub fn at(self, x: f64, y: f64) -> (f64, f64) {
        ((self.x + x * self.width).floor(), (self.y + y * self.height).floor())
    }

    /// The pixel of [`Self::at`], as a tool's argument.
    pub fn point(self, x: f64, y: f64) -> Value {
        let (x, y) = self.at(x, y);
        json!({"x": x, "y": y, "unit": "pixel"})
    }
}

/// A decoded picture.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pixels: Vec<Colour>,
}

impl Picture {
    /// The canvas's quarters in reading order, before and after `App::repaint`.
    pub const CANVAS: [Colour; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    pub const REPAINTED: [Colour; 4] = [[0, 255, 255], [0, 0, 0], [255, 255, 255], [128, 0, 128]];
    /// The colour of the person's window.
    pub const COVER: Colour = [255, 0, 255];

    pub fn from_jpeg(jpeg: &[u8]) -> Self {
        let mut decoder = zune_jpeg::JpegDecoder::new(Cursor::new(jpeg));
        let bytes = decoder.decode().expect("a JPEG");
        let (width, height) = decoder.dimensions().expect("a size");
        Self { width, height, pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn from_png(path: &Path) -> Self {
        let file = BufReader::new(File::open(path).expect("a saved picture"));
        let mut reader = png::Decoder::new(file).read_info().expect("a PNG");
        let mut bytes = vec![0; reader.output_buffer_size().expect("a size")];
        let frame = reader.next_frame(&mut bytes).expect("a PNG");
        let pixels =
            bytes.chunks(frame.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        Self {
            width: frame.width as usize,
            height: frame.height as usize,
            pixels: pixels.collect(),
        }
    }

    pub fn is(&self, (x, y): (f64, f64), colour: Colour) -> bool {
        alike(self.pixels[y as usize * self.width + x as usize], colour)
    }

    /// The pixels of all rows from `top` on.
    pub fn rows_from(&self, top: usize) -> &[Colour] {
        &self.pixels[top * self.width..]
    }

    /// The share of the picture that has this colour.
    pub fn share_of(&self, colour: Colour) -> f64 {
        self.pixels.iter().filter(|&&pixel| alike(pixel, colour)).count() as f64
            / self.pixels.len() as f64
    }

    /// Whether the quarters of `area` have these colours.
    pub fn shows(&self, area: Area, colours: [Colour; 4]) -> bool {
        let centres = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)];
        centres.iter().zip(colours).all(|(&(x, y), colour)| self.is(area.at(x, y), colour))
    }

    /// Where the canvas appears.
    #[track_caller]
    pub fn canvas(&self) -> Area {
        let (Some(first), Some(last)) = (self.block(Self::CANVAS[0]), self.block(Self::CANVAS[3]))
        else {
            panic!("the picture shows no canvas");
        };
        let area = Area {
            width: last.x + last.width - first.x,
            height: last.y + last.height - first.y,
            ..first
        };
        assert!(self.shows(area, Self::CANVAS), "the canvas at {area:?} has the wrong colours");
        area
    }

    /// The solid block of a colour. Runs as short as an icon do not count.
    fn block(&self, colour: Colour) -> Option<Area> {
        let mut runs = Vec::new();
        for (y, row) in self.pixels.chunks(self.width).enumerate() {
            let mut start = 0;
            for run in row.split(|&pixel| !alike(pixel, colour)) {
                if run.len() >= 32 {
                    runs.push((start, y, run.len()));
                }
                start += run.len() + 1;
            }
        }
        let (top, bottom, (x, _, width)) = (runs.first()?.1, runs.last()?.1, runs[runs.len() / 2]);
        Some(Area {
            x: x as f64,
            y: top as f64,
            width: width as f64,
            height: (bottom - top + 1) as f64,
        })
    }
}

/// Whether two colours match, allowing for JPEG's losses.
fn alike(one: Colour, other: Colour) -> bool {
    one[0].abs_diff(other[0]) < 80
        && one[1].abs_diff(other[1]) < 80
        && one[2].abs_diff(other[2]) < 80
}
