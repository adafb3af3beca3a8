//! `check-apps`: tries the tools on real apps, and judges each by the app's own state.
//!
//! It works only in windows whose title has a random word, on files and a page of its own.

mod browser;
#[cfg(target_os = "macos")]
pub mod command;
mod finder;
mod page;
mod report;
#[cfg(test)]
mod tests;
mod textedit;
mod trial;
