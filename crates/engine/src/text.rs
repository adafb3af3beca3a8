//! Text on its way to and from apps.

/// The first `limit` characters, and how many are left out.
pub fn cut(text: &str, limit: usize) -> (&str, usize) {
    let end = text.char_indices().nth(limit).map_or(text.len(), |(index, _)| index);
    (&text[..end], text[end..].chars().count())
}

/// At most `limit` characters, then an ellipsis if there were more.
pub fn excerpt(text: &str, limit: usize) -> String {
    match cut(text, limit) {
        (whole, 0) => whole.to_owned(),
        (start, _) => format!("{start}…"),
    }
}

/// The text with each CRLF and each lone CR replaced by a line feed.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The items of that title. The exact one wins over any that differs in letter case, spacing, the
/// form of an apostrophe or its closing dots.
pub fn titled<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    title: &str,
    title_of: impl Fn(&T) -> &str,
) -> Vec<&'a T> {
    let plain = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        words.join(" ").trim_end_matches(['.', '…']).trim_end().replace('’', "'").to_lowercase()
    };
    let mut found: Vec<_> =
        items.into_iter().filter(|it| plain(title_of(it)) == plain(title)).collect();
    if found.iter().any(|it| title_of(it) == title) {
        found.retain(|it| title_of(it) == title);
    }
    found
}

/// A short list of an app's words, for a hint.
pub fn listed<'a>(titles: impl IntoIterator<Item = &'a str>) -> String {
    let titles = titles.into_iter().filter(|title| !title.is_empty()).take(40);
    let titles: Vec<_> = titles.map(|title| quoted(&excerpt(title, 60))).collect();
    if titles.is_empty() { "none".to_owned() } else { titles.join(", ") }
}

/// The text in quotes and on one line, so that an app's text cannot pass for ours.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if protocol::breaks_or_reorders(character) || matches!(character, '"' | '\\') {
            quoted.extend(character.escape_default());
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_between_characters() {
        assert_eq!(cut("世界🙂!", 2), ("世界", 2));
        assert_eq!(excerpt("世界", 2), "世界");
        assert_eq!(excerpt("世界!", 2), "世界…");
    }

    #[test]
    fn a_title_is_found_with_either_apostrophe() {
        let titles = ["Don’t Save", "Save…"];
        assert_eq!(titled(&titles, " don't  save", |it| it), [&titles[0]]);
    }

    #[test]
    fn quotes_what_could_forge_a_line_and_keeps_every_script() {
        assert_eq!(quoted("a\"\\\n\u{85}\u{2028}\u{202e}"), r#""a\"\\\n\u{85}\u{2028}\u{202e}""#);
        assert_eq!(quoted("हिन्दी it's e\u{301}"), "\"हिन्दी it's e\u{301}\"");
    }
}
