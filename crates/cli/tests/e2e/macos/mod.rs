//! What is particular to a Mac.

mod apps;
mod browsers;
mod dialogs;
mod input;
mod looking;
mod pasteboard;
mod shell;
mod trust;

use serde_json::Value;

/// The first row of a list that fits.
#[track_caller]
fn row(list: &Value, fits: impl Fn(&Value) -> bool) -> &Value {
    let found = list.as_array().and_then(|rows| rows.iter().find(|row| fits(row)));
    let Some(row) = found else { panic!("no such row in {list}") };
    row
}
