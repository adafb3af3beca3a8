//! The calls that have an app go through a whole subtree by itself.
//!
//! In Chromium their time grows with the square of a list's length, and the browser's windows freeze
//! meanwhile.

use std::collections::HashMap;

use atspi_common::State;

use super::bus::{BusClient, Pending};
use super::message::{Cursor, Incoming};
use super::object::{Object, Reference};

const IN_ORDER: u32 = 1;
const DEEP: bool = true;
const PROPERTIES: [&str; 5] =
    ["Name", "Description", "ChildCount", "Text.CharacterCount", "Attributes"];
/// The elements that a browser makes a field, a drop-down or a gauge of.
const FORM_TAGS: [&str; 5] = ["input", "textarea", "select", "progress", "meter"];

/// States, attributes, roles and interfaces, each with how it must fit, and whether to invert.
type MatchRule =
    (Vec<i32>, i32, HashMap<String, String>, i32, Vec<i32>, i32, Vec<String>, i32, bool);

/// One object of a page's subtree. The answer has neither its role nor its text.
pub struct Summary {
    pub object: Object,
    /// The index of its parent, which comes before it. None for the subtree's root.
    pub parent: Option<usize>,
    pub name: String,
    pub description: String,
    pub child_count: usize,
    /// The length of its text, in which a child that is not plain text is one character.
    pub characters: usize,
    pub markup: Markup,
}

/// What an object's attributes tell of its role.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Markup {
    /// Plain text, which is its name and part of its parent's text.
    Text,
    /// A standard element with its own role, which is not that of a form control.
    Content,
    /// Anything else.
    #[default]
    Other,
}

fn having(states: i32) -> MatchRule {
    const ALL: i32 = 1;
    (vec![states, 0], ALL, HashMap::new(), ALL, vec![0; 4], ALL, Vec::new(), ALL, false)
}

impl BusClient<'_> {
    /// What is showing below `root`.
    pub fn showing_below(&self, root: &Object) -> Pending<'_, Vec<Reference>> {
        let (rule, unlimited) = (having(State::Showing as i32), 0);
        self.call(root, "Collection.GetMatches", &(rule, IN_ORDER, unlimited, DEEP)).patiently()
    }

    /// The first objects below `root`. The app goes no further than these.
    pub fn first_below(&self, root: &Object, most: usize) -> Pending<'_, Vec<Reference>> {
        let arguments = (having(0), IN_ORDER, most as i32, DEEP);
        self.call(root, "Collection.GetMatches", &arguments).patiently()
    }

    /// `root` and all below it, in depth-first order. No value if the app leaves any of them out.
    pub fn subtree(&self, root: &Object) -> Pending<'_, Vec<Summary>> {
        let arguments = (having(0), &PROPERTIES[..]);
        self.call_with(root, "Collection.GetTree", &arguments, summaries).patiently()
    }
}

fn summaries(answer: &Incoming) -> Option<Vec<Summary>> {
    let (mut body, mut all) = (answer.cursor("a((so)a{sv})")?, Vec::<Summary>::new());
    // Each ancestor that has children to come, with their number.
    let mut open: Vec<(usize, usize)> = Vec::new();
    body.each_struct(|body| {
        let (app, path) = body.reference()?;
        let root = all.first().map(|it| &it.object).filter(|root| &*root.app == app);
        let object = root.map_or_else(|| Object::new(app, path), |root| root.at(path));
        let parent = if all.is_empty() { None } else { Some(open.last()?.0) };
        if let Some((_, to_come)) = open.last_mut() {
            *to_come -= 1;
        }
        open.pop_if(|(_, to_come)| *to_come == 0);
        let summary = summary(body, object, parent)?;
        open.extend((summary.child_count > 0).then_some((all.len(), summary.child_count)));
        all.push(summary);
        Some(())
    })?;
    (open.is_empty() && !all.is_empty()).then_some(all)
}

fn summary(body: &mut Cursor, object: Object, parent: Option<usize>) -> Option<Summary> {
    let (mut name, mut description, mut child_count) = (None, None, None);
    let (mut characters, mut markup) = (0, Markup::Other);
    body.each_struct(|body| {
        match (body.string()?, body.signature()?) {
            ("Name", "s") => name = Some(body.string()?.to_owned()),
            ("Description", "s") => description = Some(body.string()?.to_owned()),
            ("ChildCount", "i") => child_count = Some(body.count()?),
            ("Text.CharacterCount", "i") => characters = body.count()?,
            ("Attributes", "a{ss}") => markup = markup_in(body)?,
            _ => return None,
        }
        Some(())
    })?;
    let (name, description, child_count) = (name?, description?, child_count?);
    if markup == Markup::Text && (child_count > 0 || characters != name.chars().count()) {
        markup = Markup::Other;
    }
    Some(Summary { object, parent, name, description, child_count, characters, markup })
}

fn markup_in(attributes: &mut Cursor) -> Option<Markup> {
    let (mut tag, mut is_named_by_contents, mut is_special) = (None, false, false);
    attributes.each_struct(|entry| {
        match (entry.string()?, entry.string()?) {
            ("tag", name) => tag = Some(name).filter(|it| !it.is_empty()),
            ("name-from", source) => is_named_by_contents = source == "contents",
            ("xml-roles" | "placeholder" | "placeholder-text", _) => is_special = true,
            _ => {}
        }
        Some(())
    })?;
    Some(match tag {
        _ if is_special => Markup::Other,
        None if is_named_by_contents => Markup::Text,
        Some("br") => Markup::Text,
        // A page's own kind of element has a hyphen in its name, and may give itself any role.
        Some(tag) if !FORM_TAGS.contains(&tag) && !tag.contains('-') => Markup::Content,
        _ => Markup::Other,
    })
}

#[cfg(test)]
mod tests {
    use zbus::Message;
    use zbus::zvariant::{Endian, ObjectPath, Value};

    use super::*;

    /// An answer's bytes, for objects with these child counts and tags.
    fn answer(objects: &[(i32, &str)], endian: Endian) -> Vec<u8> {
        let entry = |(children, tag): &(i32, &str)| {
            let attributes =
                HashMap::from([("tag", tag.to_string()), ("name-from", "contents".into())]);
            let values: [Value; 5] =
                ["é".into(), "".into(), (*children).into(), 1.into(), attributes.into()];
            let properties: HashMap<_, _> = PROPERTIES.into_iter().zip(values).collect();
            ((":1.5", ObjectPath::try_from("/a").unwrap()), properties)
        };
        let call = Message::method_call("/a", "GetTree").unwrap().build(&()).unwrap();
        let answer = Message::method_return(&call.header()).unwrap().endian(endian);
        answer.build(&objects.iter().map(entry).collect::<Vec<_>>()).unwrap().data().to_vec()
    }

    fn read(bytes: &[u8]) -> Option<Vec<Summary>> {
        summaries(&Incoming::read(&mut &bytes[..])?)
    }

    #[test]
    fn each_object_gets_its_parent_and_its_kind() {
        let objects = [(3, "p"), (1, "a"), (0, ""), (0, "input"), (1, "my-field"), (0, "br")];
        for endian in [Endian::Big, Endian::Little] {
            let all = read(&answer(&objects, endian)).unwrap();
            let parents: Vec<_> = all.iter().map(|it| it.parent).collect();
            assert_eq!(parents, [None, Some(0), Some(1), Some(0), Some(0), Some(4)]);
            use Markup::*;
            let kinds: Vec<_> = all.iter().map(|it| it.markup).collect();
            assert_eq!(kinds, [Content, Content, Text, Other, Other, Text]);
        }
    }

    #[test]
    fn a_subtree_that_lacks_an_object_or_has_one_too_many_is_no_answer() {
        for objects in [&[(2, "p"), (1, "a"), (0, "")][..], &[(0, "p"), (0, "p")], &[]] {
            assert!(read(&answer(objects, Endian::Little)).is_none());
        }
        let bytes = answer(&[(1, "p"), (0, "")], Endian::Little);
        for spoilt in 16..bytes.len() {
            let mut bytes = bytes.clone();
            bytes[spoilt] = 0xff;
            read(&bytes);
        }
    }
}
