//! The window list. The window server knows where windows are, and each app what they are.

mod frames;
mod join;
mod rows;

pub use frames::Roster;
pub use join::{Owner, Scene, join};
pub use rows::Row;
