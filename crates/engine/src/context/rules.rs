//! Which differences make a title, a question or a row another one.

use super::difference::{self, Difference, Kind, is_number};

/// Whether a difference in a text means that the text now stands for something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    Harmless,
    /// It is a counter if it goes on changing by itself, and else a name.
    HarmlessIfTicking,
    Change,
}

/// Judges a difference in a window's title or a tab's label.
pub fn of_document(found: Difference) -> Ruling {
    match found.kind {
        Kind::Clock | Kind::Count => Ruling::Harmless,
        Kind::Number => Ruling::HarmlessIfTicking,
        Kind::Words => Ruling::Change,
    }
}

/// Judges a difference in a dialog's text. An amount is part of what is asked, unless the dialog
/// reports progress.
pub fn of_question(seen: &[String], shows_progress: bool, found: Difference) -> Ruling {
    let asks = seen[found.text].contains(['?', '？', '؟']);
    let reports = shows_progress && !asks;
    match found.kind {
        Kind::Clock if !asks => Ruling::Harmless,
        Kind::Count if reports => Ruling::Harmless,
        Kind::Words if !reports => Ruling::Change,
        _ => Ruling::HarmlessIfTicking,
    }
}

/// A row, with the other rows of its list as they were seen.
pub struct RowAmongPeers<'a> {
    pub seen: &'a [String],
    pub peers: &'a [Vec<String>],
    pub shows_progress: bool,
}

impl RowAmongPeers<'_> {
    /// A number may change only while something else still tells the row from the others.
    pub fn rule(&self, now: &[String], found: Difference) -> Ruling {
        let names_it = |index: &usize| {
            let text = &self.seen[*index];
            *text == now[*index]
                && text.contains(char::is_alphabetic)
                && !self.peers.iter().any(|peer| peer.contains(text))
        };
        // In a list of one, a button's label would pass for a name.
        let candidates = if self.peers.is_empty() { 0..found.text } else { 0..self.seen.len() };
        let name = candidates.into_iter().find(names_it);
        let is_a_column =
            is_number(&self.seen[found.text]) && name.is_some_and(|it| it < found.text);
        match found.kind {
            _ if self.is_as_like_a_peer(now) => Ruling::Change,
            Kind::Clock => Ruling::Harmless,
            Kind::Count if name.is_some() => Ruling::Harmless,
            Kind::Number if is_a_column => Ruling::Harmless,
            // As in `Inbox (3)`, where the rest of the text is the name.
            Kind::Count if found.token == Some(0) => Ruling::Harmless,
            Kind::Count => Ruling::HarmlessIfTicking,
            Kind::Number if name.is_some() || self.peers.is_empty() => Ruling::HarmlessIfTicking,
            Kind::Words if name.is_some() && self.shows_progress => Ruling::HarmlessIfTicking,
            Kind::Number | Kind::Words => Ruling::Change,
        }
    }

    fn is_as_like_a_peer(&self, now: &[String]) -> bool {
        let distance = |row: &[String]| {
            let found = difference::between(row, now)?;
            let count = |least: Kind| found.iter().filter(|it| it.kind >= least).count();
            Some([Kind::Words, Kind::Number, Kind::Clock].map(count))
        };
        let own = distance(self.seen);
        self.peers.iter().filter_map(|peer| distance(peer)).any(|other| Some(other) <= own)
    }
}

#[cfg(test)]
mod tests {
    use super::Ruling::*;
    use super::*;

    fn texts(row: &str) -> Vec<String> {
        row.split('|').map(str::to_owned).collect()
    }

    fn of_row(seen: &str, now: &str, peers: &[&str]) -> Option<Ruling> {
        let (seen, now) = (texts(seen), texts(now));
        let peers: Vec<_> = peers.iter().map(|it| texts(it)).collect();
        let row = RowAmongPeers { seen: &seen, peers: &peers, shows_progress: false };
        difference::between(&seen, &now)?.into_iter().map(|found| row.rule(&now, found)).max()
    }

    #[test]
    fn a_number_may_change_only_in_a_row_that_something_else_names() {
        let cases: [(_, _, &[_], _); 11] = [
            ("Ada|3|Delete", "Ada|4|Delete", &["Bob|4|Delete"], Harmless),
            ("Ada|3 new|Delete", "Ada|4 new|Delete", &[], Harmless),
            ("Inbox|Open", "Inbox (1)|Open", &["Sent|Open"], Harmless),
            ("Invoice 17|9%|Stop", "Invoice 17|10%|Stop", &["Invoice 18|10%|Stop"], Harmless),
            ("Invoice 17|9%|Stop", "Invoice 18|9%|Stop", &["Invoice 19|10%|Stop"], Change),
            ("Invoice 17|Delete", "Invoice 18|Delete", &["Invoice 3|Delete"], Change),
            ("Invoice 17|Delete", "Invoice 18|Delete", &[], HarmlessIfTicking),
            ("17|Acme|Delete", "18|Acme|Delete", &["19|Brix|Delete"], HarmlessIfTicking),
            ("10:00|Book", "12:00|Book", &["11:00|Book"], Change),
            ("Photo|Delete", "Photo (1)|Delete", &["Photo (1)|Delete"], Change),
            ("Ada|Delete", "Eve|Delete", &[], Change),
        ];
        for (seen, now, peers, ruling) in cases {
            assert_eq!(of_row(seen, now, peers), Some(ruling), "{seen} to {now}");
        }
    }

    #[test]
    fn an_amount_is_part_of_a_question() {
        let rule = |seen, now, shows_progress| {
            let (seen, now) = (texts(seen), texts(now));
            of_question(&seen, shows_progress, difference::between(&seen, &now).unwrap()[0])
        };
        assert_eq!(
            rule("Erase the 16 GB disk?", "Erase the 500 GB disk?", true),
            HarmlessIfTicking
        );
        assert_eq!(rule("3 files will go", "300 files will go", false), HarmlessIfTicking);
        assert_eq!(rule("Keep it?|Reverting in 9 s", "Keep it?|Reverting in 8 s", false), Harmless);
        assert_eq!(rule("Copying a.txt", "Copying b.txt", true), HarmlessIfTicking);
        assert_eq!(rule("Save the draft?", "Erase the disk?", true), Change);
    }
}
