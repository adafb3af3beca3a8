//! Pages: getting a browser to describe one, and narrowing a large one down before it is walked.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use atspi_common::State;
use platform::{NodeId, Reach, Result, Role};

use super::bus::{Pending, pipelined};
use super::control::Control;
use super::object::{Facts, Object, Reference, States};
use super::reader::Reader;
use super::walk::Course;
use crate::toolkit::Toolkit;

const WAKING: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(30);
/// How many objects of a page a search asks about one by one.
const MOST_SEARCHED: usize = 30_000;
/// The values of fields are no names, so a search always looks at these.
const FIELD_STATES: [State; 4] =
    [State::Editable, State::SingleLine, State::MultiLine, State::Expandable];

pub struct Shortlist {
    /// For the page and each object that is worth a look, those of its children that are too.
    pub children: HashMap<Object, Vec<Object>>,
    pub unread: usize,
}

impl Shortlist {
    /// `members` come with their parents, in the page's order. One whose parent is not among them,
    /// as a fixed banner's may not be, counts as a child of the page, after the others.
    fn of(page: &Object, members: Vec<(Object, Option<Object>)>, unread: usize) -> Self {
        let objects = members.iter().map(|(object, _)| object).chain([page]);
        let mut children: HashMap<_, _> = objects.map(|it| (it.clone(), Vec::new())).collect();
        let mut strays = Vec::new();
        for (object, parent) in members {
            if let Some(parent) = parent {
                children.get_mut(&parent).unwrap_or(&mut strays).push(object);
            }
        }
        children.entry(page.clone()).or_default().extend(strays);
        Self { children, unread }
    }
}

impl Reader<'_> {
    /// Browsers describe a page, and each kind of fact about it, only after someone has asked, and
    /// answer that first question with nothing. Says whether a page was described in time.
    pub fn wake_browser(&self) -> Result<bool> {
        let (line, patience) = (&self.line, self.line.stop.within(WAKING));
        let attributes = |object| {
            line.call::<HashMap<String, String>>(object, "Accessible.GetAttributes", &()).get()
        };
        attributes(&self.frame.object)?;
        loop {
            let centre = self.window.bounds.center();
            let only_at = Some(platform::Rect::new(centre.x, centre.y, 1, 1));
            let walked = self.walk(self.root()?, &Course { only_at, ..Course::IN_VIEW })?;
            let page = walked.controls.into_iter().find(|(_, it)| it.role == Role::WebArea);
            if let Some((_, page)) = page {
                let object = &page.handle.object;
                line.call::<HashMap<String, String>>(object, "Accessible.GetAttributes", &())
                    .get()?;
                line.property::<i32>(object, "Text.CharacterCount").get()?;
                line.property::<i32>(object, "Action.NActions").get()?;
                self.labeller(object)?;
                let hit = self.child_at(object, centre)?;
                if page.bounds.is_some() && hit.is_some() && !page.facts.has(State::Busy) {
                    self.forget();
                    return Ok(true);
                }
            }
            self.forget();
            if patience.pause(POLL).is_err() {
                return line.stop.check().map(|()| false);
            }
        }
    }

    pub fn page_address(&self, id: &NodeId) -> Result<Option<String>> {
        let path = self.path_to(id)?;
        let Some(page) = path.iter().rfind(|it| it.role == Role::WebArea) else { return Ok(None) };
        let ask = |name| {
            self.line.call::<String>(&page.handle.object, "Document.GetAttributeValue", &name)
        };
        // Chromium's name for it, and Firefox's.
        Ok(Some(
            pipelined(["URI", "DocURL"], ask, Pending::or_default)?
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
        ))
    }

    /// The objects of a page that a course needs. None when all may matter.
    pub fn shortlist(&self, page: &Control, course: &Course) -> Result<Option<Shortlist>> {
        let page = &page.handle.object;
        match course.reach {
            Reach::Visible => self.in_view(page),
            Reach::Matching(text) => self.matching(page, text, course.max_nodes / 4),
            Reach::Everything => Ok(None),
        }
    }

    fn in_view(&self, page: &Object) -> Result<Option<Shortlist>> {
        let Some(showing) = self.descendants(page, State::Showing as u64)? else { return Ok(None) };
        let parents = pipelined(&showing, |one| self.line.parent(one), |parent| parent.object())?;
        Ok(Some(Shortlist::of(page, showing.into_iter().zip(parents).collect(), 0)))
    }

    fn matching(&self, page: &Object, text: &str, most: usize) -> Result<Option<Shortlist>> {
        let Some(all) = self.descendants(page, 0)? else { return Ok(None) };
        let holds_text = |words: &str| super::text::plain(words).to_lowercase().contains(text);
        // Chromium has an object for each run of text, which is that object's name.
        let reads_text = self.toolkit != Toolkit::Chromium;
        if !reads_text {
            self.learn_in_bulk()?;
        }
        let (mut wanted, mut unknown) = (Vec::new(), Vec::new());
        for object in &all {
            let fits = |it: &Facts| {
                holds_text(&it.name) || holds_text(&it.description) || is_like_a_field(it.states)
            };
            match self.known(object, fits).filter(|_| !reads_text) {
                Some(fits) => wanted.extend(fits.then(|| object.clone())),
                None => unknown.push(object),
            }
        }
        let mut unread = unknown.len().saturating_sub(MOST_SEARCHED);
        unknown.truncate(MOST_SEARCHED);
        let ask = |object: &&Object| {
            let word = |name| self.line.property::<String>(object, name);
            let content = reads_text.then(|| self.line.call(object, "Text.GetText", &(0, -1)));
            [Some(word("Accessible.Name")), Some(word("Accessible.Description")), content]
        };
        let fits = pipelined(&unknown, ask, |words| {
            let mut words = words.into_iter().flatten();
            words.try_fold(false, |fits, word| Ok(fits || holds_text(&word.or_default()?)))
        })?;
        wanted.extend(unknown.iter().zip(fits).filter(|it| it.1).map(|it| Object::clone(it.0)));
        for state in FIELD_STATES.into_iter().filter(|_| !unknown.is_empty()) {
            wanted.extend(self.descendants(page, state as u64)?.unwrap_or_default());
        }
        unread += wanted.len().saturating_sub(most);
        wanted.truncate(most);

        let mut parents = HashMap::from([(page.clone(), None)]);
        while !wanted.is_empty() {
            let level: HashSet<_> =
                wanted.drain(..).filter(|it| !parents.contains_key(it)).collect();
            let above = pipelined(&level, |one| self.line.parent(one), |it| it.object())?;
            wanted.extend(above.iter().flatten().cloned());
            parents.extend(level.into_iter().zip(above));
        }
        let members = all.into_iter().filter_map(|object| parents.remove_entry(&object));
        Ok(Some(Shortlist::of(page, members.collect(), unread)))
    }

    /// All below `root` that have these states, in document order, in one call.
    fn descendants(&self, root: &Object, states: u64) -> Result<Option<Vec<Object>>> {
        const ALL: i32 = 1;
        const IN_ORDER: u32 = 1;
        let states = vec![states as i32, (states >> 32) as i32];
        let (attributes, roles, interfaces) =
            (HashMap::<String, String>::new(), Vec::<i32>::new(), Vec::<String>::new());
        let rule = (states, ALL, attributes, ALL, roles, ALL, interfaces, ALL, false);
        let (unlimited, deep) = (0, true);
        let arguments = (rule, IN_ORDER, unlimited, deep);
        let found = self.line.call::<Vec<Reference>>(root, "Collection.GetMatches", &arguments);
        Ok(found
            .patiently()
            .get()?
            .map(|found| found.into_iter().filter_map(Object::from).collect()))
    }
}

fn is_like_a_field(states: States) -> bool {
    FIELD_STATES.into_iter().any(|state| states.has(state))
}
