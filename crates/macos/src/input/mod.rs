//! Sending input: through Accessibility where a control offers that, and else as events.

mod activity;
mod aim;
mod arrange;
mod controls;
mod effect_check;
pub mod events;
mod fields;
mod foreground;
mod hotkeys;
mod key_window;
pub mod keys;
mod main_list;
mod nested;
mod panels;
mod pointer;
mod routes;
mod scroll;
mod sending;
mod stream;
mod surfaces;
mod typing;
pub mod watchdog;

pub(crate) use activity::Activity;
pub(crate) use foreground::FocusTarget;
pub(crate) use hotkeys::Hotkeys;
pub(crate) use key_window::{KeyWindow, TitleClicks};
pub(crate) use sending::GestureSender;
