//! How the simulated browsers differ from other apps.

use desktop_tools_macos::input::events::Route;
use desktop_tools_macos::value::Value;
use platform::Point;

use crate::world::World;

const SCROLL_STEP: f64 = 40.0;

impl World {
    pub fn page_of(&self, node: usize) -> Option<usize> {
        let mut lineage = std::iter::successors(Some(node), |it| self.nodes[*it].parent);
        lineage.find(|it| self.is(*it, "AXWebArea"))
    }

    fn is_in_webkit(&self, node: usize) -> bool {
        self.page_of(node).is_some() && !self.apps[&self.nodes[node].pid].is_chromium
    }

    /// WebKit lists no children for a tab.
    pub fn hides_children(&self, node: usize) -> bool {
        self.is_in_webkit(node) && self.get(node, "AXSubrole") == "AXTabButton".into()
    }

    /// The control that gets a press of `node`. WebKit prefers the first button inside a menu item, a
    /// tab or a list item, and inside any other control a button at its middle. A text passes its
    /// press to its parent.
    pub fn receiver_of_press(&self, node: usize) -> usize {
        if self.is_in_webkit(node) && self.is(node, "AXStaticText") {
            return self.nodes[node].parent.unwrap();
        }
        let is_button = |it: &usize| self.is_in_webkit(node) && self.is(*it, "AXButton");
        let searches = self.is(node, "AXMenuItem")
            || self.hides_children(node)
            || self.nodes[node].parent.is_some_and(|it| self.is(it, "AXList"));
        let first = self.nodes[node].children.iter().copied().find(is_button).filter(|_| searches);
        let middle = Some(self.innermost(node, self.bounds(node).center())).filter(is_button);
        first.or(middle).unwrap_or(node)
    }

    /// In the background, WebKit's pages drop every click, and Chromium's until a title bar has had one.
    pub fn drops_click(&self, hit: usize) -> bool {
        let pid = self.nodes[hit].pid;
        let is_ready = self.apps[&pid].is_chromium && self.apps[&pid].had_title_click;
        self.page_of(hit).is_some() && pid != self.front && !is_ready
    }

    /// Chromium drops a turn of the wheel that is routed to it.
    pub fn turn_wheel(&mut self, pid: u32, at: Point, route: Route) {
        if route == Route::Devices || !self.app(pid).is_chromium {
            self.scroll_page_around(self.top_at(at, Some(pid)).map(|it| self.innermost(it, at)));
        }
    }

    pub fn scroll_page_around(&mut self, node: Option<usize>) {
        let Some(page) = node.and_then(|it| self.page_of(it)) else { return };
        for child in self.nodes[page].children.clone() {
            let was = self.bounds(child);
            self.set(
                child,
                "AXPosition",
                Value::Point(was.x.into(), f64::from(was.y) - SCROLL_STEP),
            );
        }
        self.log.push("scrolled".to_owned());
    }
}
