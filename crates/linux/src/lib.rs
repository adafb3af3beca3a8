//! Desktop primitives on X11 and AT-SPI.

pub mod apps;
pub mod ocr;
