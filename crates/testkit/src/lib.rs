//! Private desktops and fixture apps for the end-to-end tests.
