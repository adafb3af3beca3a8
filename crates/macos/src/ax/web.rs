//! Getting browsers to describe their pages, which costs them speed and so is not their default.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;
use platform::timing::MACOS_ACCESSIBILITY_OFF_LIMIT;
use platform::{Node, PageAccess, Process, Role, Tree, WindowId};

use super::AxElement;

const MANUAL: &str = "AXManualAccessibility";
/// VoiceOver's own switch, which also makes the app animate the moves of its windows.
const ENHANCED: &str = "AXEnhancedUserInterface";
/// A web view is at least this wide and high.
const SMALLEST_PAGE: i32 = 200;

/// Switches on the accessibility of browsers' pages, and off again when dropped.
#[derive(Default)]
pub struct WebAccessibility {
    /// The attribute that we switched on in each app, and so must switch off.
    switched: Mutex<HashMap<Process, (AxElement, &'static str)>>,
    awaited: Mutex<HashSet<(Process, WindowId)>>,
}

impl WebAccessibility {
    /// Has a Chromium app describe its pages. Returns the value for [`Tree::web`].
    pub fn enable(&self, process: Process, app: &AxElement) -> PageAccess {
        let is_on = |name| app.value(name).is_ok_and(|it| it.is_true());
        if self.switched.lock().contains_key(&process) || is_on(MANUAL) || is_on(ENHANCED) {
            return PageAccess::AlreadyOn;
        }
        // Chrome rejects the first, and reports an error for the second although it obeys.
        let switch = if app.set(MANUAL, true).is_ok() {
            MANUAL
        } else if app.set(ENHANCED, true).is_ok() || is_on(ENHANCED) {
            ENHANCED
        } else {
            return PageAccess::Unsupported;
        };
        self.switched.lock().insert(process, (app.clone(), switch));
        PageAccess::Enabled
    }

    /// Whether to wait for a page. True once for each window, so that one without a page is waited
    /// for only once.
    pub fn may_wait_for(&self, process: Process, window: WindowId) -> bool {
        self.awaited.lock().insert((process, window))
    }

    pub fn forget_ended(&self, is_live: impl Fn(Process) -> bool) {
        self.switched.lock().retain(|process, _| is_live(*process));
        self.awaited.lock().retain(|(process, _)| is_live(*process));
    }
}

impl Drop for WebAccessibility {
    fn drop(&mut self) {
        for (app, switch) in self.switched.get_mut().values() {
            let _ = app.within(MACOS_ACCESSIBILITY_OFF_LIMIT).set(switch, false);
        }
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
