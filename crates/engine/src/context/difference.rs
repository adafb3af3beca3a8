//! How two texts of an app differ: in a clock, a count, another number, or their words.

/// What differs, from the least likely to the most likely to name another thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A time of day, a duration or a percentage: `10:42`, `5 s ago`, `42%`.
    Clock,
    /// A number of things: `Inbox (3)`, `Errors: 3`, `3 items`, `1.2 MB`.
    Count,
    /// Any other number. It may be a name, as in `Invoice 17`.
    Number,
    Words,
}

/// One place where two lists of texts differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Which text of the list.
    pub text: usize,
    /// Which of its tokens. None when the words differ, so that tokens cannot be paired.
    pub token: Option<usize>,
    pub kind: Kind,
}

const MODIFIED: [&str; 7] =
    ["[+]", "[modified]", "(modified)", "[unsaved]", "(unsaved)", "— edited", "- edited"];
const TIME_UNITS: [&str; 14] =
    ["%", "ms", "s", "sec", "second", "m", "min", "minute", "h", "hr", "hour", "am", "pm", "fps"];
const SIZE_UNITS: [&str; 10] = ["b", "byte", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib"];
const COUNTED: [&str; 8] =
    ["of", "new", "unread", "left", "remaining", "selected", "online", "pending"];

/// The differences between two lists of texts. None when the lists differ in length.
pub fn between(was: &[String], now: &[String]) -> Option<Vec<Difference>> {
    let of_text = |(text, (was, now)): (usize, (&String, &String))| {
        let found = within(was, now).into_iter();
        found.map(move |(token, kind)| Difference { text, token, kind })
    };
    (was.len() == now.len()).then(|| was.iter().zip(now).enumerate().flat_map(of_text).collect())
}

/// The most significant kind of difference between two texts. None when they differ at most in a
/// modified mark or a spinner.
pub fn greatest(was: &str, now: &str) -> Option<Kind> {
    within(was, now).into_iter().map(|(_, kind)| kind).max()
}

fn within(was: &str, now: &str) -> Vec<(Option<usize>, Kind)> {
    if was == now {
        return Vec::new();
    }
    let (was, now) = (tokens(was), tokens(now));
    let differing = was.iter().zip(&now).enumerate().filter(|(_, (was, now))| was.text != now.text);
    let kind = |was: &Token, now: &Token| match was.kind.max(now.kind) {
        Kind::Words => Kind::Words,
        // `1 item` shows itself to be a count only as `2 items`.
        _ => was.kind.min(now.kind),
    };
    let found: Vec<_> =
        differing.map(|(index, (was, now))| (Some(index), kind(was, now))).collect();
    let has_other_words = was.len() != now.len() || found.iter().any(|it| it.1 == Kind::Words);
    if has_other_words { vec![(None, Kind::Words)] } else { found }
}

struct Token {
    text: String,
    kind: Kind,
}

/// The first token holds the counts in brackets, which come and go.
fn tokens(text: &str) -> Vec<Token> {
    let text = without_marks(text);
    let (badges, words): (Vec<_>, Vec<_>) = text.split_whitespace().partition(|it| is_badge(it));
    let mut tokens = vec![Token { text: badges.concat(), kind: Kind::Count }];
    for (index, word) in words.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| words[index]);
        let latest = tokens.len() - 1;
        let follows = Some(tokens[latest].kind).filter(|kind| latest > 0 && *kind != Kind::Words);
        let kind = kind_of(before, word, words.get(index + 1).copied());
        let is_unit = unit_kind(bare(word)).is_some() || bare(word) == "ago";
        match (follows, kind) {
            // `1 min 5 s` is one duration, as `59 s` is.
            (Some(Kind::Clock), Kind::Clock) => tokens[latest].text.push_str(word),
            (Some(_), Kind::Words) if is_unit => tokens[latest].text.push_str(word),
            (Some(_), Kind::Words) => {
                tokens.push(Token { text: word.replace(bare(word), singular(bare(word))), kind });
            }
            _ => tokens.push(Token { text: (*word).to_owned(), kind }),
        }
    }
    tokens
}

fn without_marks(text: &str) -> String {
    let mut text = text.replace("just now", "0 s ago").replace("Just now", "0 s ago");
    for mark in MODIFIED {
        if let Some(at) = text.to_ascii_lowercase().find(mark) {
            text.replace_range(at..at + mark.len(), " ");
        }
    }
    let is_spinner = |it| matches!(it, '\u{2800}'..='\u{28ff}' | '◐'..='◓' | '✳'..='✽');
    text.retain(|it| !matches!(it, '*' | '•' | '●') && !is_spinner(it));
    text.trim_end_matches(['.', '…', ' ']).to_owned()
}

/// `(3)` or `[99+]`, but not a year.
fn is_badge(word: &str) -> bool {
    let inner = word.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    inner.is_some_and(|it| is_number(it.trim_end_matches('+')) && !is_year(it))
}

fn kind_of(before: Option<&str>, word: &str, after: Option<&str>) -> Kind {
    let (word, after) = (bare(word), after.map_or("", bare));
    let (digits, suffix) = word.split_at(word.find(|it| !is_numeric(it)).unwrap_or(word.len()));
    if !is_number(digits) {
        return Kind::Words;
    }
    if suffix.contains(':') && suffix.chars().all(|it| is_numeric(it) || ":-+TZ".contains(it)) {
        return Kind::Clock;
    }
    if let Some(kind) = unit_kind(if suffix.is_empty() { after } else { suffix }) {
        return kind;
    }
    let is_fraction = suffix.strip_prefix('/').is_some_and(is_number);
    if !suffix.is_empty() && !is_fraction {
        return Kind::Words;
    }
    // After a word, as in `Invoice 17 of 20`, a number says which one.
    let starts_a_phrase = before
        .is_none_or(|it| !it.ends_with(|end: char| end.is_alphanumeric() || "#.".contains(end)));
    let is_plural = after.ends_with('s') && after.chars().all(char::is_lowercase);
    let counts = is_fraction || is_plural || COUNTED.contains(&after);
    let is_code = is_year(digits) || (digits.len() > 1 && digits.starts_with('0'));
    // `Errors: 3` counts, and `Ticket: 4711` names.
    let is_long = digits.len() > 3 && digits.chars().all(char::is_numeric);
    let is_labelled = before.is_some_and(|it| it.ends_with(':')) && !is_long;
    if !is_code && (is_labelled || (starts_a_phrase && counts)) {
        Kind::Count
    } else {
        Kind::Number
    }
}

fn unit_kind(word: &str) -> Option<Kind> {
    let word = word.trim_end_matches("/s").to_lowercase();
    let is_among = |units: &[&str]| units.contains(&&*word) || units.contains(&singular(&word));
    is_among(&TIME_UNITS).then_some(Kind::Clock).or(is_among(&SIZE_UNITS).then_some(Kind::Count))
}

/// Without the punctuation around it.
fn bare(word: &str) -> &str {
    word.trim_matches(['(', ')', '[', ']', ',', ';', '.', '?', '!'])
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn is_numeric(character: char) -> bool {
    character.is_numeric() || matches!(character, '.' | ',')
}

/// Whether the word starts with a digit, and has only digits, points and commas.
pub fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric) && word.chars().all(is_numeric)
}

fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_all(kind: Option<Kind>, pairs: &[(&str, &str)]) {
        for (was, now) in pairs {
            assert_eq!((greatest(was, now), greatest(now, was)), (kind, kind), "{was:?} {now:?}");
        }
    }

    #[test]
    fn a_modified_mark_or_a_spinner_is_no_difference() {
        assert_all(
            None,
            &[
                ("a.txt - Mousepad", "*a.txt - Mousepad"),
                ("main.rs — Code", "● main.rs — Code"),
                ("a.txt — Kate", "a.txt [Modified] — Kate"),
                ("Notes", "Notes — Edited"),
                ("⠋ Building.", "⠙ Building..."),
            ],
        );
    }

    #[test]
    fn clocks_and_counts_are_told_from_names() {
        assert_all(
            Some(Kind::Clock),
            &[
                ("Call 09:59:59", "Call 10:00:00"),
                ("Copying (9%)", "Copying (10%)"),
                ("1 min 5 s left", "59 seconds left"),
                ("Ada, just now", "Ada, 1 minute ago"),
            ],
        );
        assert_all(
            Some(Kind::Count),
            &[
                ("Inbox", "(3) Inbox"),
                ("Inbox (9) - Mail", "Inbox (10) - Mail"),
                ("Errors: 1", "Errors: 2"),
                ("Files — 1 item", "Files — 2 items"),
                ("900 KB/s", "1.1 MB/s"),
                ("3/20", "4/20"),
            ],
        );
        assert_all(
            Some(Kind::Number),
            &[
                ("Ticket: 4711", "Ticket: 4712"),
                ("Invoice 17", "Invoice 18"),
                ("Invoice 17 details", "Invoice 18 details"),
                ("Invoice 17 of 20", "Invoice 18 of 20"),
                ("*Untitled 1 - Mousepad", "Untitled 2 - Mousepad"),
                ("2024 taxes", "2025 taxes"),
                ("Delete 3 files?", "Delete 300 files?"),
            ],
        );
        assert_all(
            Some(Kind::Words),
            &[
                ("draft", "thesis"),
                ("a.txt", "a.txt~"),
                ("IMG_001.jpg", "IMG_002.jpg"),
                ("report (1).pdf", "report (2).pdf"),
                ("Order #17", "Order #18"),
                ("2024-01-01", "2024-01-02"),
                ("🍎", "🍌"),
                ("", "世界"),
            ],
        );
    }
}
