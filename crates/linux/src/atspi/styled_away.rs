//! Checkboxes and radio buttons that a page hides behind their labels.

use atspi_common::{Role as AtspiRole, State};
use platform::{Rect, Result};

use super::control::Extents;
use super::object::{Facts, Object, States};
use super::reader::Reader;

/// A box of at most this many pixels a side is not meant to be seen.
const SPECK: i32 = 2;

/// Whether a control of a page may be in view through its label, whatever its own states say.
pub fn may_be_styled_away(states: States) -> bool {
    [State::Checkable, State::Focusable, State::Visible].into_iter().all(|it| states.has(it))
}

impl Reader<'_> {
    /// Gives a page's control that cannot be seen the place of its label, if that is in view.
    pub fn place_at_label(
        &self,
        object: &Object,
        facts: &mut Facts,
        extents: &mut Extents,
    ) -> Result<()> {
        let has_size = matches!(extents, Extents::At(area) if area.width.min(area.height) > SPECK);
        if !may_be_styled_away(facts.states) || (has_size && facts.has(State::Showing)) {
            return Ok(());
        }
        let parent = self.client.parent(object).object()?;
        for near in [self.labeller(object)?, parent].into_iter().flatten() {
            let Some(shown) = self.facts_of(&near)?.filter(|it| it.has(State::Showing)) else {
                continue;
            };
            let place = self.extents(&[&near])?.pop().unwrap_or(Extents::Unknown);
            if shown.kind == AtspiRole::Label {
                *extents = place;
            } else if let Some(start) = start_of_line(*extents, place) {
                *extents = Extents::At(start);
            } else {
                continue;
            }
            facts.states = facts.states.with(State::Showing);
            break;
        }
        Ok(())
    }
}

/// Chromium leaves out a label that only names a box, and gives a box without a size the rest of its
/// line. The label's words begin there.
fn start_of_line(own: Extents, parents: Extents) -> Option<Rect> {
    let (Extents::At(own), Extents::At(line)) = (own, parents) else { return None };
    let is_rest = own.bottom() == line.bottom() && own.width > 2 * own.height && own.height > SPECK;
    is_rest.then(|| Rect { width: 2 * own.height, ..own })
}
