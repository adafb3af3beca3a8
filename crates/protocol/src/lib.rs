//! The public interface as data: the tool table, typed arguments and results, codes, framing and
//! time limits.

pub mod args;
mod error;
mod geometry;
mod keys;
mod loose;
mod naming;
mod reply;
pub mod results;
mod role;
mod schema;
pub mod secrets;
pub mod timing;
mod tools;
pub mod trace;
pub mod wire;

pub use error::{Code, Error};
pub use geometry::{Point, Rect};
pub use keys::{Chord, Key, Modifier, NamedKey};
pub use naming::{Addressing, Arguments, ControlName};
pub use reply::{Image, Rendering, Reply, breaks_or_reorders, json_line};
pub use results::{Evidence, Outcome};
pub use role::Role;
pub use tools::{Effect, INSTRUCTIONS, Request, TOOLS, Tool, returns};
