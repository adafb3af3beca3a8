//! Matches a program against a list of names with spaces between them.

use std::path::Path;

/// Whether `word` is one of `words`.
pub fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

/// Whether the program's name, without its version and extension, is one of `names`.
pub fn is_among(program: &Path, names: &str) -> bool {
    let name = program.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase();
    lists(names, name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'))
}
