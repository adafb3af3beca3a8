//! Getting browsers to describe their pages, which costs them speed and so is not their default.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::MACOS_ACCESSIBILITY_OFF_LIMIT;
use platform::{Node, PageAccess, Process, Role, Tree, WindowId};

use super::AxElement;
use crate::apps::AppTraits;

const MANUAL: &str = "AXManualAccessibility";
/// VoiceOver's own switch, which also makes the app animate the moves of its windows.
const ENHANCED: &str = "AXEnhancedUserInterface";
/// A web view is at least this wide and high.
const SMALLEST_PAGE: i32 = 200;

/// Switches on the accessibility of browsers' pages. It is switched off again once a browser has not
/// been asked about for some time, and when this is dropped.
pub struct WebAccessibility {
    browsers: Arc<Mutex<HashMap<Process, Browser>>>,
    idle_time: Duration,
}

#[derive(Default)]
struct Browser {
    /// The attribute that we switched on, and so must switch off.
    switch: Option<Switch>,
    /// The windows whose first page has been waited for.
    awaited: HashSet<WindowId>,
}

struct Switch {
    app: AxElement,
    name: &'static str,
    turned_on: Instant,
    last_use: Instant,
}

impl Switch {
    fn turn_off(self) {
        let _ = self.app.within(MACOS_ACCESSIBILITY_OFF_LIMIT).set(self.name, false);
    }
}

impl WebAccessibility {
    pub fn new(idle_time: Duration) -> Self {
        Self { browsers: Arc::default(), idle_time }
    }

    /// Has a browser describe its pages. Returns the value for [`Tree::web`].
    pub fn enable(
        &self,
        process: Process,
        traits: AppTraits,
        app: &AxElement,
    ) -> Option<PageAccess> {
        if traits.is_firefox {
            // Firefox starts once it is asked for its role, and cannot be stopped again.
            let is_known = self.browsers.lock().contains_key(&process);
            self.browsers.lock().entry(process).or_default();
            return Some(match app.role() {
                Err(_) => PageAccess::Unsupported,
                Ok(_) if is_known => PageAccess::AlreadyOn,
                Ok(_) => PageAccess::Enabled,
            });
        }
        traits.is_chromium.then(|| self.enable_chromium(process, app))
    }

    fn enable_chromium(&self, process: Process, app: &AxElement) -> PageAccess {
        let is_on = |name| app.value(name).is_ok_and(|it| it.is_true());
        if self.note_use(process) || is_on(MANUAL) || is_on(ENHANCED) {
            return PageAccess::AlreadyOn;
        }
        // Chrome rejects the first, and reports an error for the second although it obeys.
        let name = if app.set(MANUAL, true).is_ok() {
            MANUAL
        } else if app.set(ENHANCED, true).is_ok() || is_on(ENHANCED) {
            ENHANCED
        } else {
            return PageAccess::Unsupported;
        };
        let turned_on = Instant::now();
        let switch = Some(Switch { app: app.clone(), name, turned_on, last_use: turned_on });
        self.browsers.lock().insert(process, Browser { switch, ..Browser::default() });
        let (browsers, idle_time) = (Arc::downgrade(&self.browsers), self.idle_time);
        let watch = move || turn_off_when_idle(&browsers, process, turned_on, idle_time);
        // Without a thread, it stays on until the host ends.
        let _ = std::thread::Builder::new().name("idle-page".to_owned()).spawn(watch);
        PageAccess::Enabled
    }

    /// Switches the app off at once, if we have switched it on.
    pub fn turn_off(&self, process: Process) {
        let mut browsers = self.browsers.lock();
        if let Some(browser) = browsers.get_mut(&process)
            && let Some(switch) = browser.switch.take()
        {
            browser.awaited.clear();
            switch.turn_off();
        }
    }

    /// Records that the app is being asked about, and says whether we have switched it on.
    pub fn note_use(&self, process: Process) -> bool {
        let mut browsers = self.browsers.lock();
        let switch = browsers.get_mut(&process).and_then(|it| it.switch.as_mut());
        switch.map(|it| it.last_use = Instant::now()).is_some()
    }

    /// Whether to wait for a page. True once for each window, so that one without a page is waited
    /// for only once.
    pub fn may_wait_for(&self, process: Process, window: WindowId) -> bool {
        self.browsers.lock().entry(process).or_default().awaited.insert(window)
    }

    pub fn forget_ended(&self, is_live: impl Fn(Process) -> bool) {
        self.browsers.lock().retain(|process, _| is_live(*process));
    }
}

/// Watches the switch that was turned on at that time. A later one has its own watcher.
fn turn_off_when_idle(
    browsers: &Weak<Mutex<HashMap<Process, Browser>>>,
    process: Process,
    turned_on: Instant,
    idle_time: Duration,
) {
    while let Some(shared) = browsers.upgrade() {
        let mut all = shared.lock();
        let switch = all.get(&process).and_then(|it| it.switch.as_ref());
        let Some(switch) = switch.filter(|it| it.turned_on == turned_on) else { return };
        let Some(left) = idle_time.checked_sub(switch.last_use.elapsed()) else {
            // Under the lock, so that no read finds it still on and then loses its page.
            return all.remove(&process).and_then(|it| it.switch).map_or((), Switch::turn_off);
        };
        drop(all);
        drop(shared);
        std::thread::sleep(left);
    }
}

impl Drop for WebAccessibility {
    fn drop(&mut self) {
        self.browsers.lock().drain().filter_map(|(_, it)| it.switch).for_each(Switch::turn_off);
    }
}

/// Whether a page may be about to appear. A web view starts to describe one when first asked.
pub fn lacks_a_page(tree: &Tree, is_browser: bool) -> bool {
    let is_empty = |index: usize| {
        tree.nodes.get(index + 1).is_none_or(|next| next.depth <= tree.nodes[index].depth)
    };
    let is_large =
        |node: &Node| node.visible.is_some_and(|it| it.width.min(it.height) >= SMALLEST_PAGE);
    let mut nodes = tree.nodes.iter().enumerate();
    if nodes.clone().any(|(index, node)| node.role == Role::WebArea && !is_empty(index)) {
        return false;
    }
    is_browser
        || nodes.any(|(index, node)| {
            matches!(node.role, Role::Group | Role::WebArea) && is_large(node) && is_empty(index)
        })
}
