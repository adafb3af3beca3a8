//! Keeping the person's keys out of a menu that nobody expected.
//!
//! Any click or key may open a menu, which takes the keyboard at once. So while the person is
//! typing, their keys are delayed until the action has shown that it opened none.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::timing::{KEY_RELEASE_WAIT, MENU_KEY_DELAY_LIMIT, RECENT_TYPING_TIME};

use crate::{Desktop, StopToken, Subscription, Window};

const POLL: Duration = Duration::from_millis(3);

/// Starts the [`MenuWatch`]es of one desktop. Actions that overlap share one delay, so that a
/// series of them cannot prolong it for ever.
#[derive(Clone, Default)]
pub struct MenuWatches(Arc<Mutex<Weak<Delay>>>);

/// One period in which the person's keys are held back.
struct Delay {
    since: Instant,
    keys: Mutex<Option<Subscription>>,
    windows: Mutex<Vec<Window>>,
}

/// One action's watch for a menu that its input may open.
pub struct MenuWatch {
    pub since: Instant,
    window: Window,
    delay: Option<Arc<Delay>>,
}

impl MenuWatches {
    /// Starts a watch on `window`, and delays the person's keys if they have typed lately.
    pub fn begin(
        &self,
        desktop: &Arc<dyn Desktop>,
        window: &Window,
        stop: &StopToken,
    ) -> MenuWatch {
        let is_typing = |last: Instant| last.elapsed() < RECENT_TYPING_TIME;
        let is_needed =
            desktop.person_input().is_ok_and(|input| input.last_key.is_some_and(is_typing));
        let delay = is_needed.then(|| self.join(desktop, stop)).flatten();
        delay.iter().for_each(|delay| delay.windows.lock().push(window.clone()));
        MenuWatch { since: Instant::now(), window: window.clone(), delay }
    }

    fn join(&self, desktop: &Arc<dyn Desktop>, stop: &StopToken) -> Option<Arc<Delay>> {
        let mut shared = self.0.lock();
        if let Some(delay) =
            shared.upgrade().filter(|delay| delay.since.elapsed() < MENU_KEY_DELAY_LIMIT)
        {
            return Some(delay);
        }
        let patience = stop.within(KEY_RELEASE_WAIT);
        let keys = loop {
            let keys = desktop.delay_keys().ok();
            if keys.is_some() && !desktop.person_input().ok()?.holds_key {
                break keys.flatten()?;
            }
            drop(keys);
            patience.pause(POLL).ok()?;
        };
        let delay = Arc::new(Delay {
            since: Instant::now(),
            keys: Mutex::new(Some(keys)),
            windows: Mutex::default(),
        });
        let (lapsing, desktop) = (Arc::downgrade(&delay), Arc::downgrade(desktop));
        let lapse = move || -> Option<()> {
            let mut gap = MENU_KEY_DELAY_LIMIT;
            loop {
                let _ = StopToken::after(gap).pause(gap);
                let (delay, desktop) = lapsing.upgrade().zip(desktop.upgrade())?;
                let windows = delay.windows.lock().clone();
                if !windows.iter().any(|window| has_menu(&*desktop, window)) {
                    return delay.keys.lock().take().map(drop);
                }
                gap = MENU_KEY_DELAY_LIMIT / 8;
            }
        };
        std::thread::Builder::new().name("key-delay".to_owned()).spawn(lapse).ok()?;
        *shared = Arc::downgrade(&delay);
        Some(delay)
    }
}

/// Whether the window has a menu open. The items are not needed, and an app that is too slow to
/// give them counts as having one.
fn has_menu(desktop: &dyn Desktop, window: &Window) -> bool {
    desktop.open_menus(window, &StopToken::after(Duration::ZERO)) != Ok(Vec::new())
}

impl MenuWatch {
    pub fn has_menu(&self, desktop: &dyn Desktop) -> bool {
        has_menu(desktop, &self.window)
    }

    /// Whether an open menu has kept the person's keys delayed for `grace` longer than usual.
    pub fn is_overdue(&self, grace: Duration) -> bool {
        self.delays_keys() && self.since.elapsed() > MENU_KEY_DELAY_LIMIT + grace
    }

    pub fn delays_keys(&self) -> bool {
        self.delay.as_ref().is_some_and(|delay| delay.keys.lock().is_some())
    }
}
