//! Each tool's arguments. Doc comments on fields become the descriptions that models read.

mod condition;
mod controls;
mod input;
mod observe;
mod sheet;
mod steps;
mod system;
mod targets;

pub use condition::*;
pub use controls::*;
pub use input::*;
pub use observe::*;
pub use sheet::*;
pub use steps::*;
pub use system::*;
pub use targets::*;

fn yes() -> bool {
    true
}
