//! The person's input and focus, as far as a compositor tells of them.

use platform::{
    FocusHolder, KeyFilter, KeyRoute, Notifier, Person, PersonInput, Result, StopToken,
    Subscription,
};

use super::Wayland;
use crate::apps;

impl Person for Wayland {
    fn person_input(&self) -> Result<PersonInput> {
        self.compositor.person_input(self.new_windows.is_seat_borrowed())
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        let scene = self.scene()?;
        let focused = scene.focused().filter(|_| !scene.is_unplaced);
        Ok(focused.and_then(|surface| {
            Some(FocusHolder { process: apps::process(surface.pid)?, window: Some(surface.id) })
        }))
    }

    fn give_focus(&self, holder: FocusHolder, _stop: &StopToken) -> Result<bool> {
        let scene = self.scene()?;
        match holder.window.and_then(|id| scene.surface(id)).filter(|_| !scene.is_grabbed) {
            Some(surface) => self.activate(surface),
            None => Ok(false),
        }
    }

    fn watch_focus(&self, notifier: &Notifier) -> Option<Subscription> {
        self.compositor.watch_windows(notifier).ok()
    }

    fn delay_keys(&self) -> Result<Option<Subscription>> {
        // An error here would say that another host delays them.
        Ok(self.compositor.delay_keys(self.watchdog.entry()).unwrap_or_default())
    }

    fn filter_keys(&self, route: KeyRoute) -> Option<Box<dyn KeyFilter>> {
        self.focus_hold.filter(route).ok()
    }
}
