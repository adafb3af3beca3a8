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

/// The end of the text, within both limits.
pub fn last_lines(text: &str, most_lines: usize, most_bytes: usize) -> &str {
    let length = text.split_inclusive('\n').rev().take(most_lines).map(str::len).sum::<usize>();
    &text[text.ceil_char_boundary(text.len() - length.min(most_bytes))..]
}

/// The text with each CRLF and each lone CR replaced by a line feed.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The items of that title. The exact one wins over any that differs in letter case, spacing, the
/// form of an apostrophe, or its closing dots or exclamation mark.
pub fn titled<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    title: &str,
    title_of: impl Fn(&T) -> &str,
) -> Vec<&'a T> {
    let plain = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        words
            .join(" ")
            .trim_end_matches(['.', '…', '!'])
            .trim_end()
            .replace('’', "'")
            .to_lowercase()
    };
    let mut found: Vec<_> =
        items.into_iter().filter(|it| plain(title_of(it)) == plain(title)).collect();
    if found.iter().any(|it| title_of(it) == title) {
        found.retain(|it| title_of(it) == title);
    }
    found
}

/// Splits `Red #2` into the title and the position among its equals, from 1.
pub fn numbered(written: &str) -> Option<(&str, usize)> {
    let (title, position) = written.rsplit_once('#')?;
    Some((title.trim_end(), position.trim().parse().ok()?))
}

/// As [`titled`], and `Red #2` is the second "Red" unless an item really reads so.
pub fn titled_or_numbered<'a, T>(
    items: &'a [T],
    written: &str,
    title_of: impl Fn(&T) -> &str,
) -> Vec<&'a T> {
    let found = titled(items, written, &title_of);
    match numbered(written).filter(|(title, _)| found.is_empty() && !title.is_empty()) {
        Some((title, position)) => {
            let equals = titled(items, title, &title_of);
            Vec::from_iter(position.checked_sub(1).and_then(|index| equals.get(index).copied()))
        }
        None => found,
    }
}

/// Says how to name one of `count` equal titles.
pub fn how_to_number(title: &str, count: usize) -> String {
    let nth = |position: usize| quoted(&format!("{} #{position}", excerpt(title.trim(), 100)));
    format!("write {} to {} to say which", nth(1), nth(count))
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
    fn an_exclamation_mark_counts_only_between_otherwise_equal_titles() {
        assert_eq!(titled(&["Use CSV!", "Use ODF!"], "Use CSV", |it| it), [&"Use CSV!"]);
        assert_eq!(titled(&["Go!", "Go"], "Go", |it| it), [&"Go"]);
    }

    #[test]
    fn a_number_picks_among_equal_titles_unless_a_title_reads_so() {
        let items = [(0, "Red"), (1, "Red"), (2, "Track"), (3, "Track"), (4, "Track #1"), (5, "")];
        let find = |written| {
            Vec::from_iter(titled_or_numbered(&items, written, |it| it.1).iter().map(|it| it.0))
        };
        assert_eq!([find("Red #2"), find(" red# 1 "), find("Track #1")], [[1], [0], [4]]);
        assert_eq!(find("Red"), [0, 1]);
        assert!(["Red #0", "Red #3", "Red #x", "#1"].iter().all(|it| find(it).is_empty()));
    }

    #[test]
    fn quotes_what_could_forge_a_line_and_keeps_every_script() {
        assert_eq!(quoted("a\"\\\n\u{85}\u{2028}\u{202e}"), r#""a\"\\\n\u{85}\u{2028}\u{202e}""#);
        assert_eq!(quoted("हिन्दी it's e\u{301}"), "\"हिन्दी it's e\u{301}\"");
    }
}
