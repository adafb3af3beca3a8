//! Desktop primitives on X11 and AT-SPI.
