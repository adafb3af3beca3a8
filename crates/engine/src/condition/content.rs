//! Conditions on the controls and text of a window.

use platform::{Code, Error, Node, PageAccess, ReadOptions, Result, Window};
use protocol::results::{ConditionFacts, Element, GoneReason};

use super::Reading;
use super::parse::{Place, TextTest};
use crate::Call;
use crate::inventory::find_window;
use crate::observe::{Filter, Limits, SEARCHED_CHARACTERS, elements, list, select};
use crate::row::MAX_NODES;
use crate::text::excerpt;

const REPORTED_CHARACTERS: usize = 2000;

/// The controls that fit a filter, and their window.
struct Found {
    window: Window,
    nodes: Vec<Node>,
    /// Whether nothing went unread.
    complete: bool,
}

fn find(call: &Call, place: &Place, filter: &Filter) -> Result<Found> {
    let window = find_window(call, place.pid, place.window)?;
    let options = ReadOptions {
        root: place.scope.as_ref().map(|scope| scope.root.clone()),
        reach: filter.reach(),
        max_nodes: MAX_NODES,
        max_value_chars: SEARCHED_CHARACTERS,
        web: place.web,
        focus: false,
    };
    let tree = call.desktop.read(&window, &options, call.stop)?;
    // A browser that has yet to describe its page lists none of it.
    let complete = tree.unread == 0 && tree.web != Some(PageAccess::Unknown);
    Ok(Found { window, nodes: select(tree, filter, place.scope.is_some()), complete })
}

/// Checks once whether a control fits `place`, or with `present` false, that none does. Absence
/// counts only if the whole window was read, or if the app, window or scope is gone.
pub fn element(call: &Call, present: bool, place: &Place) -> Result<Reading> {
    let found = match find(call, place, &place.filter) {
        Ok(found) => found,
        Err(error) => {
            let reason = match error.code {
                Code::AppNotFound => GoneReason::AppNotRunning,
                Code::WindowNotFound => GoneReason::WindowClosed,
                Code::ElementNotFound if place.scope.is_some() => GoneReason::ScopeGone,
                _ => return Err(error),
            };
            let facts = ConditionFacts { reason: Some(reason), ..matches(Vec::new(), 0) };
            return if present { Err(error) } else { Ok(Reading { holds: true, facts }) };
        }
    };
    let count = found.nodes.len();
    if count == 0 && !found.complete && !present {
        return Err(Code::ReadIncomplete.into());
    }
    let listing = list(call, &found.window, found.nodes, None, Limits::MATCHES);
    let facts = matches(elements(&listing.rows), count);
    Ok(Reading { holds: (count > 0) == present, facts })
}

fn matches(first: Vec<Element>, count: usize) -> ConditionFacts {
    ConditionFacts { matches: Some(first), match_count: Some(count), ..Default::default() }
}

/// Checks a condition on text once. `first` keeps the text of the first check, which `text_changes`
/// compares with.
pub fn text(
    call: &Call,
    test: &TextTest,
    place: &Place,
    first: &mut Option<String>,
) -> Result<Reading> {
    let of_element = matches!(place.filter, Filter::Like(_) | Filter::Named(_));
    // A search reaches further into a huge window than a read of everything does.
    let filter = match test {
        TextTest::Contains(part) if !of_element && !part.contains('\n') => {
            &Filter::containing(part)
        }
        _ => &place.filter,
    };
    let found = find(call, place, filter)?;
    if matches!(place.filter, Filter::Named(_)) && found.nodes.len() > 1 {
        let message = format!("{} controls fit `element`.", found.nodes.len());
        return Err(
            Error::new(Code::ElementAmbiguous, message).with_hint("Add a role, `within` or `nth`.")
        );
    }
    if let TextTest::Contains(text) | TextTest::Equals(text) = test
        && of_element
        && found.nodes.iter().any(|node| node.secure)
    {
        call.engine.tracer.conceal(text);
    }
    let texts: Vec<&str> = if of_element {
        texts_of_matches(&found.nodes)?
    } else {
        let words = found.nodes.iter().flat_map(|node| [Some(&node.label), node.value.as_ref()]);
        words.flatten().map(String::as_str).filter(|text| !text.is_empty()).collect()
    };
    let needs_all = !of_element && !matches!(test, TextTest::Contains(_));
    if needs_all && !found.complete {
        return Err(Code::ReadIncomplete.into());
    }

    let whole = texts.join("\n");
    let mut facts =
        ConditionFacts { text: Some(excerpt(&whole, REPORTED_CHARACTERS)), ..Default::default() };
    let holds = match test {
        TextTest::Contains(part) => whole.contains(part),
        TextTest::Equals(wanted) if of_element => texts.contains(&wanted.as_str()),
        TextTest::Equals(wanted) => whole == *wanted,
        TextTest::Changes => {
            let before = first.get_or_insert_with(|| whole.clone());
            facts.before = Some(excerpt(before, REPORTED_CHARACTERS));
            *before != whole
        }
    };
    Ok(Reading { holds, facts })
}

/// The value, or else the label, of each control that is not a password field.
fn texts_of_matches(nodes: &[Node]) -> Result<Vec<&str>> {
    if nodes.is_empty() {
        return Err(Error::new(Code::ElementNotFound, "No control fits `element`."));
    }
    if nodes.iter().all(|node| node.secure) {
        return Err(Error::new(Code::Unsupported, "A password field's text is never read."));
    }
    let readable = nodes.iter().filter(|node| !node.secure);
    Ok(readable.map(|node| node.value.as_deref().unwrap_or(&node.label)).collect())
}
