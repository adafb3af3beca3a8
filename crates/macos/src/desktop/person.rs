//! The person's input, and where their focus is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::{
    FocusHolder, Inventory, Notifier, Person, PersonInput, Result, StopToken, Subscription,
};

use super::Mac;
use crate::input::FocusTarget;
use crate::system::System;
use crate::windows::Surface;

/// How often to poll the focus. The notification of an activation may come before the system names
/// the new front app, and none reports the order of windows.
const LOOK_AGAIN: Duration = Duration::from_millis(100);

impl Person for Mac {
    fn person_input(&self) -> Result<PersonInput> {
        Ok(self.activity.person_input())
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        let windows = self.windows()?;
        let front = self.system.front_pid().and_then(|pid| self.process(pid));
        Ok(front.map(|process| {
            let focused = windows.iter().find(|it| it.focused && it.app.process == process);
            FocusHolder { process, window: focused.map(|it| it.id) }
        }))
    }

    fn give_focus(&self, holder: FocusHolder, stop: &StopToken) -> Result<bool> {
        let (FocusHolder { process, window }, system) = (holder, &*self.system);
        if self.process(process.pid) != Some(process) {
            return Ok(false);
        }
        let window = window.and_then(|id| self.window_cache.element(process, id as u32));
        FocusTarget { pid: process.pid, window }.bring_forward(system);
        let is_back = || Ok(system.front_pid() == Some(process.pid));
        Ok(crate::poll_until(stop, stop.deadline().duration_since(Instant::now()), is_back)
            == Ok(true))
    }

    fn watch_focus(&self, notifier: &Notifier) -> Option<Subscription> {
        let (system, notifier, changes) =
            (Arc::clone(&self.system), notifier.clone(), Notifier::default());
        let (watching, before) = (Arc::new(()), order(&*system));
        let is_wanted = Arc::downgrade(&watching);
        let watch = move || {
            let (_observing, mut before) = (system.observe(None, changes.clone()), before);
            while is_wanted.strong_count() > 0 {
                let (seen_version, now) = (changes.version(), order(&*system));
                if now != before {
                    notifier.notify();
                }
                before = now;
                changes.wait(seen_version, Instant::now() + LOOK_AGAIN);
            }
        };
        std::thread::Builder::new().name("focus-changes".to_owned()).spawn(watch).ok()?;
        Some(Box::new(watching))
    }
}

/// The front app, and the windows on screen from front to back. It asks no app anything.
fn order(system: &dyn System) -> (Option<u32>, Vec<u32>) {
    let surfaces = Surface::all_in(&system.window_list(true)).into_iter();
    (
        system.front_pid(),
        surfaces.filter(Surface::is_window_or_menu).map(|surface| surface.id).collect(),
    )
}
