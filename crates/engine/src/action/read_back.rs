//! Proving an edit by reading the field.

use platform::{Code, Error, NodeId, Window};
use protocol::results::Action;
use protocol::timing::READ_BACK_LIMIT;
use protocol::{Evidence, Outcome};

use super::Proof;
use crate::Call;
use crate::polling::poll;
use crate::text::excerpt;

const REPORTED_CHARACTERS: usize = 200;

pub struct ReadBack {
    pub field: NodeId,
    pub before: String,
    pub wanted: Wanted,
    /// The code when the field reads otherwise.
    pub unverified: Code,
}

pub enum Wanted {
    Exactly(String),
    /// The field does not say where its caret is, or what is selected.
    Somewhere(String),
}

impl ReadBack {
    pub fn into_proof(self) -> Proof {
        Box::new(move |call, window, action| self.judge(call, window, action))
    }

    /// Replaces the verdict of the receipt, which shows only that the app took the events in.
    pub fn judge(&self, call: &Call, window: &Window, action: &mut Action) {
        let (mut latest, mut grown) = (None::<String>, call.stop.now());
        let matched = loop {
            let matched = poll(call, Some(window), READ_BACK_LIMIT, || {
                let value = call.desktop.probe(window, &self.field, call.stop).ok()?.value?;
                if latest.as_ref().is_some_and(|earlier| value.len() > earlier.len()) {
                    grown = call.stop.now();
                }
                self.accepts(latest.insert(value)).then_some(())
            });
            // A page can be far behind its browser, and still be taking in keys.
            if !matches!(matched, Ok(None)) || call.stop.now() - grown > READ_BACK_LIMIT / 2 {
                break matched;
            }
        };
        let changed = latest.as_ref() != Some(&self.before);
        action.details.read_back = latest.map(|value| excerpt(&value, REPORTED_CHARACTERS));
        match matched {
            // A field that held the text already says nothing about the input.
            Ok(Some(())) if !changed && action.outcome() != Outcome::Completed => {}
            Ok(Some(())) => action.complete(Evidence::ReadBack),
            Ok(None) => action.mark_unknown(self.unverified.into()),
            Err(error) => action.mark_unknown(error),
        }
    }

    pub fn accepts(&self, value: &str) -> bool {
        // Editable pages keep some spaces from collapsing by making them unbreakable.
        let plain = |text: &str| text.replace('\u{a0}', " ");
        match &self.wanted {
            Wanted::Exactly(text) => plain(value) == plain(text),
            Wanted::Somewhere(text) => {
                is_inserted(&plain(&self.before), &plain(text), &plain(value))
            }
        }
    }
}

/// What an action reports if its effect does not show.
pub struct Verification(Error);

impl Verification {
    /// Fails with `DESKTOP_ACTION_UNVERIFIED` and this message.
    pub fn new(failure: &str) -> Self {
        Self(Error::new(Code::DesktopActionUnverified, failure))
    }

    pub fn failing_with(error: Error) -> Self {
        Self(error)
    }
}

/// Makes the action `completed` if `holds` comes true within [`READ_BACK_LIMIT`], and else `unknown`.
pub fn verify(
    call: &Call,
    window: Option<&Window>,
    action: &mut Action,
    Verification(failure): Verification,
    mut holds: impl FnMut() -> bool,
) {
    match poll(call, window, READ_BACK_LIMIT, || holds().then_some(())) {
        Ok(Some(())) => action.complete(Evidence::ReadBack),
        Ok(None) => action.mark_unknown(failure),
        Err(error) => action.mark_unknown(error),
    }
}

/// Whether `after` has `text` once more than `before`, or has it in place of one part.
fn is_inserted(before: &str, text: &str, after: &str) -> bool {
    let replaces_a_part = |(start, _): (usize, &str)| {
        let rest = before.strip_prefix(&after[..start]);
        rest.is_some_and(|rest| rest.ends_with(&after[start + text.len()..]))
    };
    after.matches(text).count() > before.matches(text).count()
        || (after != before && after.match_indices(text).any(replaces_a_part))
}

#[cfg(test)]
mod tests {
    use super::is_inserted;

    #[test]
    fn text_counts_as_inserted_beside_or_in_place_of_what_was_there() {
        assert!(is_inserted("a b", "b", "a bb"));
        assert!(is_inserted("renew it", "new", "new"));
        assert!(!is_inserted("renew it", "new", "renew it"));
        assert!(!is_inserted("ab", "cde", "abcd"));
    }
}
