//! A look at a window, and its rendering for a model or a program.

use std::borrow::Cow;
use std::sync::Arc;

use protocol::results::{Observation, Output};
use protocol::{Image, Rendering};

use super::blank_cells::{self, UncountedCells};
use super::{changes, outline, render};
use crate::row::Row;
use crate::snapshot::Snapshot;

/// One look at a window, before it is rendered for a reader.
pub struct Seen {
    pub snapshot: Arc<Snapshot>,
    /// All but the controls, which depend on the reader.
    pub facts: Observation,
    pub image: Option<Image>,
    pub(super) has_controls: bool,
    pub(super) nested: bool,
    pub(super) most_rows: usize,
    pub(super) uncounted: UncountedCells,
}

impl Seen {
    pub fn outline(&self) -> String {
        outline::outline(&self.rows(Rendering::Outline), self.nested, &self.snapshot.window.title)
    }

    /// Whether a limit kept controls in view out of the snapshot.
    pub fn is_cut(&self) -> bool {
        self.facts.omitted.is_some_and(|omitted| omitted > self.uncounted.blank)
    }

    /// The rows that the reader is told of.
    pub fn rows(&self, rendering: Rendering) -> Cow<'_, [Row]> {
        self.told_of(&self.snapshot.rows, rendering)
    }

    fn told_of<'a>(&self, rows: &'a [Row], rendering: Rendering) -> Cow<'a, [Row]> {
        match rendering {
            Rendering::Outline if self.nested => blank_cells::summarized(rows),
            _ => blank_cells::within(rows, self.most_rows),
        }
    }

    /// The observation for that reader. With `since` it has only the changes from that snapshot, if
    /// that showed the same part of the window.
    pub fn render(mut self, rendering: Rendering, since: Option<&Snapshot>) -> Output<Observation> {
        let before = since.filter(|earlier| earlier.whole);
        let now = &*self.told_of(&self.snapshot.rows, rendering);
        let rows_before = before.map(|earlier| self.told_of(&earlier.rows, rendering));
        let mut outline = None;
        match (rendering, rows_before.as_deref()) {
            (Rendering::Outline, _) if !self.has_controls => {}
            (Rendering::Outline, None) => outline = Some(self.outline()),
            (Rendering::Outline, Some(rows)) => {
                let old_title = before.map_or("", |earlier| &earlier.window.title);
                let title = &self.snapshot.window.title;
                outline = Some(changes::outline_of_changes((rows, old_title), (now, title)));
            }
            (Rendering::Json, Some(before)) if self.has_controls => {
                self.facts.ui_elements = Some(render::changed_elements(before, now));
                self.facts.removed = Some(render::removed_ids(before, now));
            }
            (Rendering::Json, _) => self.facts.ui_elements = Some(render::elements(now)),
        }
        if let (Rendering::Outline, Some(before)) = (rendering, before) {
            leave_out_unchanged(&mut self.facts, before);
        }
        if rendering == Rendering::Outline {
            self.uncounted.take_from(&mut self.facts, self.snapshot.whole);
        }
        Output { result: self.facts, outline, image: self.image }
    }
}

fn leave_out_unchanged(facts: &mut Observation, before: &Snapshot) {
    let (window, was) = (&before.window, &before.steady_facts);
    facts.application_name.take_if(|now| *now == window.app.name);
    facts.window_title.take_if(|now| *now == window.title);
    facts.offscreen_omitted.take_if(|now| Some(*now) == was.offscreen_omitted);
    facts.web_accessibility.take_if(|now| Some(*now) == was.web_accessibility);
    facts.picture.image.take_if(|now| Some(*now) == was.image);
    facts.note.take_if(|now| Some(&*now) == was.note.as_ref());
}
