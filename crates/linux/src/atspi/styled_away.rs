//! Checkboxes and radio buttons that a page hides behind their labels.

use atspi_common::{Role as AtspiRole, State};
use platform::Result;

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
        for label in [self.labeller(object)?, parent].into_iter().flatten() {
            let is_shown = |it: Facts| it.kind == AtspiRole::Label && it.has(State::Showing);
            if self.facts_of(&label)?.is_some_and(is_shown) {
                *extents = self.extents(&[&label])?.pop().unwrap_or(Extents::Unknown);
                facts.states = facts.states.with(State::Showing);
                break;
            }
        }
        Ok(())
    }
}
