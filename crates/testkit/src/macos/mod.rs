//! macOS: the logged-in desktop, lent to one test at a time.
//!
//! It is read and driven through Apple's interfaces directly, with none of the product's code.

#![allow(unsafe_code, reason = "the system's frameworks are called")]

mod accessibility;
mod bundle;
mod devices;
mod loan;
pub mod pasteboard;
mod processes;
mod session;
mod windows;

use std::path::PathBuf;
use std::sync::Arc;

pub use bundle::installed_fixture;
pub(crate) use bundle::{cover, fixture};
pub use processes::runs;
pub(crate) use processes::{marked_with, state};
pub use windows::{Launched, main_display};

use crate::desk::Home;
use crate::{Desk, Session, Toolkit};

pub(crate) type AnySession = dyn Session;

pub(crate) const USUAL_TOOLKIT: Toolkit = Toolkit::AppKit;
/// A macOS app gives no receipt for an event that was posted to it.
pub(crate) const APPS_GIVE_RECEIPTS: bool = false;

pub(crate) fn desk(binary: PathBuf) -> Desk {
    let home = Home::new();
    let session = session::Mac::borrow(home.mark());
    Desk::of(binary, home, Arc::new(session), Vec::new())
}

/// Always false, since the golden files are recorded on Linux.
pub(crate) fn is_the_recorded_desktop() -> bool {
    false
}
