//! The host inside another app, which takes over the person's controls. `crates/ffi` exports it.

mod helper;
mod permissions;
mod summary;
mod supervisor;

pub use self::permissions::request_permission;
pub use self::supervisor::EmbeddedHost;
pub use crate::embedder::{CallerHandler, ConfirmationHandlers, Confirmations, Embedder};
