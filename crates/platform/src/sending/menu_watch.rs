//! Keeping the person's keys out of a menu that nobody expected.
//!
//! Any click or key may open one, and it takes the keyboard at once. So while the person is typing,
//! their keys are delayed until the action has shown that it opened none.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Desktop, Stop, Subscription, Window};

/// They count as typing for this long after a key.
const AT_THE_KEYBOARD: Duration = Duration::from_secs(10);
/// Their keys go on after this long, unless a menu is open by then.
const LONGEST_DELAY: Duration = Duration::from_millis(400);
/// A key that is down as the delay begins would repeat, so it gets this long to come up.
const RELEASE_WAIT: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(3);

/// Actions that overlap share one delay, which thus cannot last for ever.
#[derive(Clone, Default)]
pub struct MenuWatches(Arc<Mutex<Weak<Delay>>>);

#[derive(Default)]
struct Delay {
    keys: Mutex<Option<Subscription>>,
    windows: Mutex<Vec<Window>>,
}

pub struct MenuWatch {
    pub since: Instant,
    delay: Option<Arc<Delay>>,
}

impl MenuWatches {
    pub fn begin(&self, desktop: &Arc<dyn Desktop>, window: &Window, stop: &Stop) -> MenuWatch {
        let is_typing = |last: Instant| last.elapsed() < AT_THE_KEYBOARD;
        let is_needed =
            desktop.person_input().is_ok_and(|input| input.last_key.is_some_and(is_typing));
        let delay = is_needed.then(|| self.join(desktop, stop)).flatten();
        delay.iter().for_each(|delay| delay.windows.lock().push(window.clone()));
        MenuWatch { since: Instant::now(), delay }
    }

    fn join(&self, desktop: &Arc<dyn Desktop>, stop: &Stop) -> Option<Arc<Delay>> {
        let mut shared = self.0.lock();
        if let Some(delay) = shared.upgrade().filter(|delay| delay.keys.lock().is_some()) {
            return Some(delay);
        }
        let patience = stop.within(RELEASE_WAIT);
        let keys = loop {
            let keys = desktop.delay_keys().ok();
            if keys.is_some() && !desktop.person_input().ok()?.holds_key {
                break keys.flatten()?;
            }
            drop(keys);
            patience.pause(POLL).ok()?;
        };
        let delay = Arc::new(Delay { keys: Mutex::new(Some(keys)), ..Delay::default() });
        let (lapsing, desktop) = (Arc::downgrade(&delay), Arc::downgrade(desktop));
        let lapse = move || {
            let _ = Stop::after(LONGEST_DELAY).pause(LONGEST_DELAY);
            let (delay, desktop) = lapsing.upgrade().zip(desktop.upgrade())?;
            let windows = delay.windows.lock().clone();
            // A menu's items are not needed, and an app that is too slow to give them has one open.
            let has_menu =
                |window| desktop.open_menus(window, &Stop::after(Duration::ZERO)) != Ok(Vec::new());
            delay.keys.lock().take_if(|_| !windows.iter().any(has_menu)).map(drop)
        };
        std::thread::Builder::new().name("key-delay".to_owned()).spawn(lapse).ok()?;
        *shared = Arc::downgrade(&delay);
        Some(delay)
    }
}

impl MenuWatch {
    pub fn delays_keys(&self) -> bool {
        self.delay.as_ref().is_some_and(|delay| delay.keys.lock().is_some())
    }
}
