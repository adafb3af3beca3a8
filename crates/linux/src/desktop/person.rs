//! The person's input and focus, forwarded to the display server.

use platform::{
    FocusHolder, KeyFilter, KeyRoute, Notifier, Person, PersonInput, Result, StopToken,
    Subscription,
};

use super::LinuxDesktop;

impl Person for LinuxDesktop {
    fn person_input(&self) -> Result<PersonInput> {
        self.server.person().person_input()
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        self.server.person().focus_holder()
    }

    fn give_focus(&self, holder: FocusHolder, stop: &StopToken) -> Result<bool> {
        self.server.person().give_focus(holder, stop)
    }

    fn watch_focus(&self, notifier: &Notifier) -> Option<Subscription> {
        self.server.person().watch_focus(notifier)
    }

    fn delay_keys(&self) -> Result<Option<Subscription>> {
        self.server.person().delay_keys()
    }

    fn filter_keys(&self, route: KeyRoute) -> Option<Box<dyn KeyFilter>> {
        self.server.person().filter_keys(route)
    }
}
