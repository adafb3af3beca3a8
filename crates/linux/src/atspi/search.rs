//! Finding the parts of a page that may hold some text, with a few small calls for each object.

use std::collections::BTreeSet;
use std::time::Instant;

use atspi_common::Role as AtspiRole;
use platform::Result;
use platform::timing::ATSPI_SEARCH_LIMIT;

use super::bus::{Pending, pipelined};
use super::object::{Object, Reference};
use super::reader::Reader;
use super::shortlist::{Shortlist, families};
use super::text::{EMBEDDED, plain};

const SEARCHED_AT_ONCE: usize = 2000;
/// A parent with more children than this is read through its text. Chromium finds a child by
/// counting from the first, so asking for all of 10,000 freezes it for seconds. It finds those that
/// are embedded in their parent's text at once.
const LONG_LIST: usize = 2000;
/// Roles whose value is not in their name or text, so that a search always includes them.
const VALUED: [AtspiRole; 8] = [
    AtspiRole::Entry,
    AtspiRole::Text,
    AtspiRole::PasswordText,
    AtspiRole::ComboBox,
    AtspiRole::SpinButton,
    AtspiRole::DateEditor,
    AtspiRole::Slider,
    AtspiRole::ProgressBar,
];

/// What a search makes of one object.
struct SearchStep {
    may_match: bool,
    below: Below,
}

/// What to look at next.
enum Below {
    Nothing,
    Children,
    /// So many children, which leaves out those that are plain text.
    Embedded(usize),
}

impl Reader<'_> {
    /// The parts of a page that may hold `text`, at most `most` of them, with their ancestors.
    pub fn matching(&self, page: &Object, text: &str, most: usize) -> Result<Shortlist> {
        // Each object with the index of its parent, which comes before it.
        let (mut all, mut done, mut hits) = (vec![(page.clone(), 0)], 0, Vec::new());
        let deadline = Instant::now() + ATSPI_SEARCH_LIMIT;
        while done < all.len() && Instant::now() < deadline {
            let batch: Vec<_> = all[done..].iter().take(SEARCHED_AT_ONCE).map(|it| &it.0).collect();
            let mut parents = Vec::new();
            for SearchStep { may_match, below } in self.judge(&batch, text)? {
                hits.extend(may_match.then_some(done));
                match below {
                    Below::Nothing => {}
                    Below::Children => parents.push(done),
                    Below::Embedded(count) => {
                        let children = self.embedded_in(&all[done].0, count)?;
                        all.extend(children.into_iter().map(|child| (child, done)));
                    }
                }
                done += 1;
            }
            let ask = |parent: &usize| self.client.children(&all[*parent].0).patiently();
            let lists = pipelined(&parents, ask, Pending::objects)?;
            for (parent, children) in parents.into_iter().zip(lists) {
                all.extend(children.into_iter().map(|child| (child, parent)));
            }
        }
        let mut kept = BTreeSet::new();
        for mut index in hits.iter().copied().take(most) {
            while index > 0 && kept.insert(index) {
                index = all[index].1;
            }
        }
        let member = |index: usize| (all[index].0.clone(), all[all[index].1].0.clone());
        let children = families(page, kept.into_iter().map(member).collect());
        let unread = all.len() - done + hits.len().saturating_sub(most);
        Ok(Shortlist { children, unread, is_skimmed: false })
    }

    fn judge(&self, objects: &[&Object], text: &str) -> Result<Vec<SearchStep>> {
        let ask = |object: &&Object| {
            let word = |name| self.client.property::<String>(object, name);
            let content = self.client.call::<String>(object, "Text.GetText", &(0, -1));
            (word("Accessible.Name"), word("Accessible.Description"), content)
        };
        let holds = |words: &str| plain(words).to_lowercase().contains(text);
        let judged = pipelined(objects, ask, |(name, description, content)| {
            let (name, content) = (name.or_default()?, content.or_default()?);
            let may_match = holds(&name) || holds(&description.or_default()?) || holds(&content);
            // Children that are plain text are part of their parent's.
            let below = match content.matches(EMBEDDED).count() {
                count if count > LONG_LIST && !holds(&content) => Below::Embedded(count),
                0 if !may_match && !content.is_empty() => Below::Nothing,
                _ => Below::Children,
            };
            let is_only_words = !content.is_empty() && content == name;
            Ok((SearchStep { may_match, below }, !may_match && !is_only_words))
        })?;
        let ask_role = |(object, (verdict, may_have_a_value)): (&&Object, (SearchStep, bool))| {
            (
                verdict,
                may_have_a_value
                    .then(|| self.client.call::<u32>(object, "Accessible.GetRole", &())),
            )
        };
        pipelined(objects.iter().zip(judged), ask_role, |(verdict, role)| {
            let role = role.map(Pending::or_default).transpose()?;
            let has_a_value = VALUED.iter().any(|kind| Some(*kind as u32) == role);
            Ok(if has_a_value {
                SearchStep { may_match: true, below: Below::Children }
            } else {
                verdict
            })
        })
    }

    fn embedded_in(&self, parent: &Object, count: usize) -> Result<Vec<Object>> {
        let link =
            |index| self.client.call::<Reference>(parent, "Hypertext.GetLink", &(index as i32));
        let links = pipelined(0..count, link, Pending::object)?;
        let object = |link: Object| self.client.call::<Reference>(&link, "Hyperlink.GetObject", &0);
        Ok(pipelined(links.into_iter().flatten(), object, Pending::object)?
            .into_iter()
            .flatten()
            .collect())
    }
}
