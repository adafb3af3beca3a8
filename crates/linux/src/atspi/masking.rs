//! Passwords that a toolkit would give away: as an entry's text, or as dots in a neighbour's name.

use atspi_common::Role as AtspiRole;
use platform::Result;

use super::describe::{LABELLED_BY, related};
use super::object::{Facts, Object};
use super::reader::Reader;

const DOTS: [char; 2] = ['•', '●'];
const DESCRIBED_BY: u32 = 18;
/// With more objects than this behind its name, a control is taken to have a password among them.
const MOST_SOURCES: usize = 200;

impl Reader<'_> {
    /// Whether a field hides its text. GTK 4 gives the real text of an entry that hides it, and the
    /// dots only in its layout.
    pub fn is_masked(&self, object: &Object, text: &str) -> Result<bool> {
        const LINE: u32 = 3;
        let drawn =
            self.client.call::<(String, i32, i32)>(object, "Text.GetStringAtOffset", &(0, LINE));
        Ok(may_hide(&drawn.or_default()?.0, text))
    }

    /// The object's name, with any sign of a password removed.
    pub fn name_of(&self, object: &Object, facts: &Facts) -> Result<String> {
        self.without_password_dots(object, self.own_name(facts))
    }

    /// Removes the dots that would show a password's length. A browser makes a name or description
    /// from the controls inside an object and from those that it refers to, with a dot for each
    /// character of a password.
    pub fn without_password_dots(&self, object: &Object, words: String) -> Result<String> {
        if !(words.contains(DOTS) && self.is_named_after_password(object)?) {
            return Ok(words);
        }
        Ok(words.replace(DOTS, "").split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn is_named_after_password(&self, object: &Object) -> Result<bool> {
        let (mut sources, mut next) = (vec![object.clone()], 0);
        while let Some(source) = sources.get(next).cloned() {
            next += 1;
            let Some(facts) = self.facts_of(&source)? else { continue };
            // These are not named after what they hold.
            if matches!(facts.kind, AtspiRole::Frame | AtspiRole::Dialog | AtspiRole::DocumentWeb) {
                continue;
            }
            if facts.kind == AtspiRole::PasswordText
                || sources.len() + facts.child_count > MOST_SOURCES
            {
                return Ok(true);
            }
            let relations = self.relations(&source).or_default()?;
            let mut more: Vec<_> = related(relations, &[LABELLED_BY, DESCRIBED_BY]).collect();
            if facts.child_count > 0 {
                more.extend(self.children_of(&source)?);
            }
            more.retain(|one| !sources.contains(one));
            sources.extend(more);
        }
        Ok(false)
    }
}

/// Whether an entry that holds `text` may hide it. `drawn` is empty if the app did not say.
fn may_hide(drawn: &str, text: &str) -> bool {
    let mut rest = drawn.chars();
    rest.next().is_none_or(|dot| rest.all(|next| next == dot) && !text.starts_with(drawn))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_plain_only_if_it_is_seen_to_draw_its_text() {
        assert!(may_hide("••••", "plum") && may_hide("", "plum"));
        assert!(!may_hide("plum", "plum") && !may_hide("aaa", "aaa"));
    }
}
