//! What the commands do in their own way on Linux.

use protocol::Error;
use protocol::wire::{Chore, Finding};
use serde_json::Value;

use crate::{doctor, headless};

/// Any process of the session can do it, so no host needs to run.
pub fn do_chore(chore: Chore) -> Result<Value, Error> {
    host::do_chore(&chore)
}

/// The last line of `doctor`.
pub fn own_finding() -> Finding {
    doctor::line("headless", false, headless::check())
}
