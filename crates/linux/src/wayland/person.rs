//! The person's input and focus, as far as a compositor tells of them.

use platform::{FocusHolder, Person, PersonInput, Result, Stop};

use super::Wayland;
use crate::apps;

impl Person for Wayland {
    fn person_input(&self) -> Result<PersonInput> {
        Ok(PersonInput::default())
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        let scene = self.scene()?;
        let focused = scene.focused().filter(|_| !scene.is_unplaced);
        Ok(focused.and_then(|surface| {
            Some(FocusHolder { process: apps::process(surface.pid)?, window: Some(surface.id) })
        }))
    }

    fn give_focus(&self, holder: FocusHolder, _stop: &Stop) -> Result<bool> {
        let scene = self.scene()?;
        match holder.window.and_then(|id| scene.surface(id)).filter(|_| !scene.is_grabbed) {
            Some(surface) => self.activate(surface),
            None => Ok(false),
        }
    }
}
