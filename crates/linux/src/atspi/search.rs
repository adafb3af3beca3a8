//! Finding the parts of a page that may hold some text.
//!
//! A call costs a browser about as much as describing one more object in a call. So small subtrees
//! are read in one call each, and only the objects above them one by one.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use atspi_common::Role as AtspiRole;
use platform::Result;
use platform::timing::ATSPI_SEARCH_LIMIT;

use super::bus::{Pending, pipelined};
use super::collection::{Markup, Summary};
use super::control::Control;
use super::object::{Object, Reference};
use super::reader::Reader;
use super::shortlist::{Shortlist, families};
use super::text::{EMBEDDED, plain};

const SEARCHED_AT_ONCE: usize = 2000;
/// A parent with more children than this is read through its text. Chromium finds a child by
/// counting from the first, so asking for all of 10,000 freezes it for seconds. It finds those that
/// are embedded in their parent's text at once.
const LONG_LIST: usize = 2000;
/// A subtree of fewer objects than this has no list that would freeze the browser.
const SMALL_SUBTREE: usize = 300;
/// More children than this are taken for the rows of a list, which are alike and small.
const ROWS: usize = 1000;
/// Up to so many rows, Chromium's counting takes less time than the calls that avoid it.
const ROWS_IN_ONE_CALL: usize = 4500;
/// For a row of so many objects, those calls add little.
const SMALL_ROW: usize = 8;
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

/// What a search makes of an object's summary.
enum Verdict {
    Hit,
    /// No hit, unless its text or its role makes it one. Each is set if it must be asked for.
    Unless {
        text: bool,
        role: bool,
    },
}

/// What to look at next.
enum Below {
    Nothing,
    Children,
    /// So many children, which leaves out those that are plain text.
    Embedded(usize),
}

/// An object that has yet to be searched, with all below it.
struct Waiting {
    index: usize,
    /// Whether it is one of a long list, and so taken to be small.
    is_row: bool,
}

/// What a search has met so far.
#[derive(Default)]
struct Met {
    /// Each object with the index of its parent, which comes before it.
    all: Vec<(Object, usize)>,
    waiting: VecDeque<Waiting>,
    hits: Vec<usize>,
}

impl Met {
    fn add_children(&mut self, parent: usize, children: Vec<Object>) {
        let (first, is_row) = (self.all.len(), children.len() > ROWS);
        self.all.extend(children.into_iter().map(|child| (child, parent)));
        self.waiting.extend((first..self.all.len()).map(|index| Waiting { index, is_row }));
    }
}

impl Reader<'_> {
    /// The parts of a page that may hold `text`, at most `most` of them, with their ancestors.
    pub fn matching(&self, page: &Control, text: &str, most: usize) -> Result<Shortlist> {
        let has_subtrees = self.toolkit.is_browser && page.facts.offers("Collection");
        let (page, mut met) = (&page.handle.object, Met::default());
        met.add_children(0, vec![page.clone()]);
        let deadline = Instant::now() + ATSPI_SEARCH_LIMIT;
        while !met.waiting.is_empty() && Instant::now() < deadline {
            let count = met.waiting.len().min(SEARCHED_AT_ONCE);
            let batch: Vec<_> = met.waiting.drain(..count).collect();
            let rest = match has_subtrees {
                true => self.search_subtrees(&mut met, batch, text)?,
                false => batch.into_iter().map(|it| it.index).collect(),
            };
            self.search_singly(&mut met, rest, text)?;
        }
        let (Met { all, waiting, hits }, mut kept) = (met, BTreeSet::new());
        for mut index in hits.iter().copied().take(most) {
            while index > 0 && kept.insert(index) {
                index = all[index].1;
            }
        }
        let member = |index: usize| (all[index].0.clone(), all[all[index].1].0.clone());
        let children = families(page, kept.into_iter().map(member).collect());
        let unread = waiting.len() + hits.len().saturating_sub(most);
        Ok(Shortlist { children, unread, is_skimmed: false })
    }

    /// Searches each subtree that the browser can describe in one short call, and gives the others.
    fn search_subtrees(
        &self,
        met: &mut Met,
        batch: Vec<Waiting>,
        text: &str,
    ) -> Result<Vec<usize>> {
        let object = |it: &Waiting| &met.all[it.index].0;
        let measure =
            |it: &Waiting| (!it.is_row).then(|| self.client.first_below(object(it), SMALL_SUBTREE));
        let are_small = pipelined(&batch, measure, |below| match below {
            Some(below) => Ok(below.get()?.is_some_and(|all| all.len() < SMALL_SUBTREE)),
            None => Ok(true),
        })?;
        let (mut whole, mut rest) = (Vec::new(), Vec::new());
        for (it, is_small) in batch.iter().zip(are_small) {
            let is_quick = is_small || self.is_list_of_small_rows(object(it))?;
            if is_quick { &mut whole } else { &mut rest }.push(it.index);
        }
        let ask = |index: &usize| self.client.subtree(&met.all[*index].0);
        let subtrees = pipelined(&whole, ask, Pending::get)?;
        let mut doubts = Vec::new();
        for (root, subtree) in whole.into_iter().zip(subtrees) {
            let Some(subtree) = subtree else {
                rest.push(root);
                continue;
            };
            let last = met.all.len() - 1;
            let index = |within: usize| if within == 0 { root } else { last + within };
            for (within, verdict) in verdicts(&subtree, text).enumerate() {
                match verdict {
                    Verdict::Hit => met.hits.push(index(within)),
                    Verdict::Unless { text: false, role: false } => {}
                    Verdict::Unless { text, role } => doubts.push((index(within), text, role)),
                }
            }
            met.all
                .extend(subtree.into_iter().filter_map(|it| Some((it.object, index(it.parent?)))));
        }
        let ask = |(index, of_text, of_role): (usize, bool, bool)| {
            let object = &met.all[index].0;
            (index, of_text.then(|| self.content(object)), of_role.then(|| self.role(object)))
        };
        let hits = pipelined(doubts, ask, |(index, content, role)| {
            let content = content.map(Pending::or_default).transpose()?.unwrap_or_default();
            Ok((holds(&content, text) || has_a_value(role)?).then_some(index))
        })?;
        met.hits.extend(hits.into_iter().flatten());
        Ok(rest)
    }

    /// Whether it is a long list for which one call takes less time than three for each row.
    fn is_list_of_small_rows(&self, list: &Object) -> Result<bool> {
        let count = self.client.property::<i32>(list, "Accessible.ChildCount").or_default()?;
        let count = usize::try_from(count).unwrap_or(0);
        if !(ROWS..=ROWS_IN_ONE_CALL).contains(&count) {
            return Ok(false);
        }
        let Some(row) = self.client.child(list, count / 2).object()? else { return Ok(false) };
        let parts = self.client.first_below(&row, SMALL_ROW).get()?;
        Ok(parts.is_some_and(|all| all.len() < SMALL_ROW))
    }

    /// Searches the objects themselves, and leaves their children waiting.
    fn search_singly(&self, met: &mut Met, batch: Vec<usize>, text: &str) -> Result<()> {
        let objects: Vec<_> = batch.iter().map(|index| &met.all[*index].0).collect();
        let (steps, mut parents) = (self.judge(&objects, text)?, Vec::new());
        for (index, SearchStep { may_match, below }) in batch.into_iter().zip(steps) {
            met.hits.extend(may_match.then_some(index));
            match below {
                Below::Nothing => {}
                Below::Children => parents.push(index),
                Below::Embedded(count) => {
                    met.add_children(index, self.embedded_in(&met.all[index].0, count)?);
                }
            }
        }
        let ask = |parent: &usize| self.client.children(&met.all[*parent].0).patiently();
        let lists = pipelined(&parents, ask, Pending::objects)?;
        for (parent, children) in parents.into_iter().zip(lists) {
            met.add_children(parent, children);
        }
        Ok(())
    }

    fn content(&self, object: &Object) -> Pending<'_, String> {
        self.client.call(object, "Text.GetText", &(0, -1))
    }

    fn role(&self, object: &Object) -> Pending<'_, u32> {
        self.client.call(object, "Accessible.GetRole", &())
    }

    fn judge(&self, objects: &[&Object], text: &str) -> Result<Vec<SearchStep>> {
        let ask = |object: &&Object| {
            let word = |name| self.client.property::<String>(object, name);
            (word("Accessible.Name"), word("Accessible.Description"), self.content(object))
        };
        let holds = |words: &str| holds(words, text);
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
            (verdict, may_have_a_value.then(|| self.role(object)))
        };
        pipelined(objects.iter().zip(judged), ask_role, |(verdict, role)| {
            Ok(if has_a_value(role)? {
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

fn holds(words: &str, text: &str) -> bool {
    !words.is_empty() && plain(words).to_lowercase().contains(text)
}

fn has_a_value(role: Option<Pending<u32>>) -> Result<bool> {
    let role = role.map(Pending::or_default).transpose()?;
    Ok(VALUED.iter().any(|kind| Some(*kind as u32) == role))
}

/// Judges each object of a subtree. An object's text is known if its children account for its whole
/// length.
fn verdicts(subtree: &[Summary], text: &str) -> impl Iterator<Item = Verdict> {
    let mut contents = vec![(0, String::new()); subtree.len()];
    for (child, parent) in subtree.iter().filter_map(|it| Some((it, it.parent?))) {
        let (length, words) = &mut contents[parent];
        if child.markup == Markup::Text {
            *length += child.characters;
            *words += &child.name;
        } else {
            *length += 1;
        }
    }
    subtree.iter().zip(contents).map(|(it, (length, content))| {
        if [&it.name, &it.description, &content].iter().any(|words| holds(words, text)) {
            return Verdict::Hit;
        }
        let is_known = it.markup == Markup::Text || it.characters == length;
        Verdict::Unless { text: !is_known, role: it.markup == Markup::Other }
    })
}
