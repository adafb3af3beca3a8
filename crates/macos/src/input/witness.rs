//! Checking that events had an effect. Posting an event gives no receipt, and an app's answers do
//! not queue behind it. So only an effect counts, and only one that does not come about by itself.

use std::ops::Range;
use std::time::Duration;

use platform::{Code, Point, Rect, Result, Role};

use super::sending::{Sending, Sent, receipt};
use super::surfaces::Surfaces;
use crate::ax::facts::Facts;
use crate::ax::{Element, Reader};
use crate::value::Value;

const REACTION: Duration = Duration::from_millis(400);

/// Where an effect would show.
#[derive(Clone, Copy)]
pub(super) enum Scene {
    Focus,
    Under(Point),
    /// The content there moves.
    Scrolled(Point),
}

/// The part of an app's state that is compared before and after the events.
#[derive(Debug, Default)]
struct Sight {
    surfaces: Surfaces,
    focus: Option<Element>,
    states: Vec<(Element, State)>,
}

/// The attributes of one control in which an effect would show.
#[derive(Debug, Default, PartialEq)]
struct State {
    value: Value,
    selection: Option<Range<usize>>,
    selected: Option<bool>,
    expanded: Option<bool>,
    place: Option<Rect>,
}

impl Sending<'_> {
    /// Runs `work`. The receipt says whether what it sent was seen to have an effect.
    pub(super) fn witnessed(self, scene: Scene, work: impl FnOnce() -> Result<()>) -> Sent {
        let before = self.first_sight(scene)?;
        work()?;
        let has_changed = || match self.differs_from(&before, scene) {
            // A window that closes takes its controls along, and its surface tells the next time.
            Err(error) if !matches!(error.code, Code::AppNotResponding | Code::Cancelled) => {
                Ok(false)
            }
            answer => answer,
        };
        let seen = self.permit.wait_until(REACTION, has_changed);
        Ok(receipt(self.permit.receipt(seen.clone().map(drop)) && seen == Ok(true)))
    }

    fn first_sight(self, scene: Scene) -> Result<Sight> {
        let mut sight = Sight { surfaces: Surfaces::of(self.mac, self.pid()), ..Sight::default() };
        let reader = match self.reader() {
            Err(error) if error.code == Code::NoAccessibilityTree => return Ok(sight),
            reader => reader?,
        };
        sight.focus = focus(&reader)?;
        let mut watched = Vec::from_iter(sight.focus.clone());
        if let Scene::Under(point) | Scene::Scrolled(point) = scene {
            // What has the focus elsewhere is none of a pointer's doing.
            watched.clear();
            if let Some(hit) = reader.hit(point)? {
                watched.extend(hit.lineage().take(4).map(|(element, _)| element.clone()));
                if let Some((area, _)) = hit.nearest(|it| it.role == Role::ScrollArea) {
                    let bars = area.values(["AXVerticalScrollBar", "AXHorizontalScrollBar"])?;
                    watched.extend(bars.iter().filter_map(Value::element));
                }
            }
        }
        for element in watched {
            if let Some(facts) = reader.facts_if_there(&element)? {
                let state = state(&reader, &element, &facts, scene);
                sight.states.push((element, state));
            }
        }
        Ok(sight)
    }

    fn differs_from(self, before: &Sight, scene: Scene) -> Result<bool> {
        if before.surfaces.have_changed(self.mac) {
            return Ok(true);
        }
        let reader = self.reader()?;
        // A focus that merely comes or goes may be the window's becoming key.
        if focus(&reader)?.zip(before.focus.as_ref()).is_some_and(|(now, was)| now != *was) {
            return Ok(true);
        }
        for (element, was) in &before.states {
            if reader
                .facts_if_there(element)?
                .is_some_and(|it| state(&reader, element, &it, scene) != *was)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn focus(reader: &Reader) -> Result<Option<Element>> {
    Ok(reader.focused()?.map(|it| it.element))
}

fn state(reader: &Reader, element: &Element, facts: &Facts, scene: Scene) -> State {
    use Role::*;
    if let Scene::Scrolled(_) = scene {
        let value = if facts.role == ScrollBar { facts.value.clone() } else { Value::Absent };
        let place = facts.bounds.map(|it| Rect { width: 0, height: 0, ..it });
        return State { value, place, ..State::default() };
    }
    // A terminal, a log, a clock or a progress bar changes by itself.
    let is_typed_in = matches!(scene, Scene::Focus) && !reader.app.is_terminal;
    let (tells, selects) = match facts.role {
        TextField | ComboBox => (is_typed_in, true),
        TextArea => {
            (false, is_typed_in || facts.selection.as_ref().is_some_and(|it| !it.is_empty()))
        }
        Checkbox | Switch | RadioButton | ToggleButton | Tab | PopUpButton | Stepper
        | DateField => (true, false),
        _ => (false, false),
    };
    State {
        value: match facts.role {
            Table | Tree => element.value("AXSelectedRows").unwrap_or_default(),
            _ if tells => facts.value.clone(),
            _ => Value::Absent,
        },
        selection: facts.selection.clone().filter(|_| selects),
        selected: facts.selected,
        expanded: facts.expanded,
        place: None,
    }
}
