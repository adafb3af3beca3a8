//! The product's time limits: how long something is waited for, or kept, before we give up or
//! decide.
//!
//! Pacing is no limit, and stays where it is used: a poll's interval, or the gap between the events
//! of a gesture. One toolkit's lag is in that toolkit's profile.

mod actions;
mod linux;
mod macos;
mod overlay;
mod person;
mod processes;
mod steps;
mod wayland;
mod x11;

pub use self::actions::*;
pub use self::linux::*;
pub use self::macos::*;
pub use self::overlay::*;
pub use self::person::*;
pub use self::processes::*;
pub use self::steps::*;
pub use self::wayland::*;
pub use self::x11::*;
