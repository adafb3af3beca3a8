//! Sending input: through Accessibility where a control offers that, and else as events.

mod aim;
mod arrange;
mod controls;
pub mod events;
mod fields;
mod foreground;
mod hotkeys;
mod keeper;
mod key_window;
pub mod keys;
mod panels;
mod pointer;
mod routes;
mod scroll;
mod sending;
mod stream;
mod surfaces;
mod typing;
pub mod watchdog;
mod witness;

pub(crate) use foreground::{Front, Loan};
pub(crate) use hotkeys::Hotkeys;
pub(crate) use keeper::Keeper;
pub(crate) use key_window::TitleClicks;
pub(crate) use sending::{Sending, Sent, refusal};
