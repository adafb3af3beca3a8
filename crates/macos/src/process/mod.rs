//! What the kernel says about a pid. It needs no permission, and any thread may ask.

#[cfg(target_os = "macos")]
mod calls;
mod records;

#[cfg(target_os = "macos")]
pub use calls::{
    children, executable, folder, identity, invocation, is_stopped, parent, record, variable,
    wait_for_any,
};
pub use records::{Invocation, Record};
