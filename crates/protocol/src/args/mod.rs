//! Each tool's arguments. Doc comments on fields become the descriptions that models read.

mod condition;
mod input;
mod observe;

pub use condition::*;
pub use input::*;
pub use observe::*;

fn yes() -> bool {
    true
}
