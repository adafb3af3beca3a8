//! Makes text from outside safe to show.

/// Escapes what could forge a line in a prompt or a log, or command a terminal.
pub fn printable(text: &str) -> String {
    let show = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}
