//! Comparing labels as a person reads them.

use platform::Chord;

/// A label without letter case, extra spaces, its mnemonic, its shortcut, and its closing punctuation.
pub fn plain(label: &str) -> String {
    let closing = |it: char| it.is_whitespace() || matches!(it, ':' | '：' | '.' | '…' | '!');
    let label = label.trim();
    let bare = without_shortcut(label.trim_end_matches(closing)).trim_end_matches(closing);
    // Some labels are nothing else, such as a calculator's "." or the "…" of a menu button.
    let bare = if bare.is_empty() { label } else { bare };
    let words: Vec<_> = bare.split_whitespace().collect();
    words.join(" ").replace('’', "'").to_lowercase()
}

/// Whether both read the same, one of them perhaps with the mark of a mnemonic. Both are [`plain`].
pub fn are_alike(one: &str, other: &str) -> bool {
    one == other || is_with_mnemonic(one, other) || is_with_mnemonic(other, one)
}

fn is_with_mnemonic(marked: &str, bare: &str) -> bool {
    let is_letter_next = |(_, after): &(&str, &str)| after.starts_with(char::is_alphanumeric);
    let parts = marked.split_once(['_', '&']).filter(is_letter_next);
    parts.is_some_and(|(before, after)| bare.strip_prefix(before) == Some(after))
}

/// Takes off an ending such as `(Ctrl+S)`, a tab and `F5`, or the `(S)` that is a mnemonic in Japanese.
pub fn without_shortcut(label: &str) -> &str {
    let is_shortcut = |keys: &str| {
        let is_function_key = keys.strip_prefix('F').is_some_and(|it| it.parse::<u8>().is_ok());
        is_function_key || (keys.len() > 3 && keys.contains('+') && Chord::parse(keys, &[]).is_ok())
    };
    if let Some((rest, inside)) = label.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        let letter = inside.trim_start_matches(['_', '&']);
        let is_marked = letter != inside || rest.ends_with(|it: char| !it.is_ascii());
        let is_mnemonic = is_marked && letter.len() == 1 && letter.starts_with(char::is_alphabetic);
        if is_mnemonic || is_shortcut(inside) {
            return rest;
        }
    }
    match (label.rsplit_once('\t'), label.rsplit_once(' ')) {
        (Some((rest, keys)), _) if Chord::parse(keys, &[]).is_ok() => rest,
        (_, Some((rest, keys))) if keys.contains('+') && is_shortcut(keys) => rest,
        _ => label,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(label: &str, name: &str) -> bool {
        are_alike(&plain(label), &plain(name))
    }

    #[test]
    fn what_a_person_would_not_say_does_not_count() {
        let labels = [
            "SAVE  as",
            "Save _As…",
            "&Save As...",
            "Save As:",
            "Save As (Ctrl+Shift+S)",
            "Save As…\tF12",
            "Save As Ctrl+S",
            "Save As(_A)",
        ];
        for label in labels {
            assert!(fits(label, "save as") && fits("Save As", label), "{label}");
        }
        assert!(fits("保存(S)", "保存"));
    }

    #[test]
    fn the_rest_of_a_label_counts() {
        let pairs = [
            ("Save As", "Save"),
            ("Plan (B)", "Plan"),
            ("Inbox (3)", "Inbox"),
            (".", "…"),
            ("Cell F5", "Cell"),
            ("Add 1+2", "Add"),
            ("R & D", "R D"),
        ];
        for (label, name) in pairs {
            assert!(!fits(label, name), "{label}");
        }
    }
}
