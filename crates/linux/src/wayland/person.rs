//! The person's input and focus, as far as a compositor tells of them.

use platform::{
    FocusHolder, KeyFilter, KeyRoute, Notifier, Person, PersonInput, Result, StopToken,
    Subscription,
};

use super::Wayland;
use crate::apps;

impl Person for Wayland {
    fn person_input(&self) -> Result<PersonInput> {
        let input = self.compositor.person_input(self.new_windows.is_seat_borrowed())?;
        Ok(PersonInput { has_chosen_focus: self.last_scene.is_focus_chosen(), ..input })
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        let scene = self.scene()?;
        let is_known = !scene.is_unplaced || self.compositor.manages_unplaced_windows();
        Ok(scene.focused().filter(|_| is_known).and_then(|surface| match surface.pid {
            // The compositor stands in for the unknown app of a window that only it lists.
            0 if scene.is_unplaced && !scene.is_grabbed => {
                Some(FocusHolder { process: apps::process(self.socket.pid)?, window: None })
            }
            pid => Some(FocusHolder { process: apps::process(pid)?, window: Some(surface.id) }),
        }))
    }

    fn give_focus(&self, holder: FocusHolder, _stop: &StopToken) -> Result<bool> {
        let scene = self.scene()?;
        let surface = match holder.window {
            Some(id) => scene.surface(id),
            // The windows come in the order in which they last had the focus.
            None => scene.surfaces.iter().find(|it| scene.is_unplaced && it.pid == 0),
        };
        match surface.filter(|_| !scene.is_grabbed).filter(|it| it.pid != 0 || !it.is_minimized) {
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
