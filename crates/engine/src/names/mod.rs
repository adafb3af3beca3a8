//! Finding windows and controls by the words that an agent uses for them. Nothing here guesses:
//! several fits are a refusal.

mod control;
mod label;
mod neighbours;
mod scopes;
mod selector;
pub mod window;

pub use self::control::{Control, Purpose, is_a_field};
pub use self::label::without_shortcut;
pub use self::neighbours::NeighbourLabels;
pub use self::scopes::{refuse_denied_name, scopes_named};
pub use self::selector::Selector;
