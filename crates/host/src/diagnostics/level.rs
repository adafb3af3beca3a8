//! The setting for how much the diagnostic log holds.

use tracing::Level;

pub const LEVEL_VARIABLE: &str = "DESKTOP_TOOLS_LOG";

/// Reads the variable's value, in any letter case and spacing. It cannot go below `info`, which
/// a bug report needs.
pub fn parse(setting: &str) -> Option<Level> {
    match setting.replace(char::is_whitespace, "").to_lowercase().as_str() {
        "" | "info" => Some(Level::INFO),
        "debug" => Some(Level::DEBUG),
        "trace" => Some(Level::TRACE),
        _ => None,
    }
}
