//! The simulated Mac's state, and how its apps react to events.

use std::collections::{BTreeMap, HashMap};
use std::process::ExitStatus;
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};

use desktop_tools_macos::ax::{AxElement, AxError};
use desktop_tools_macos::input::events::{Event, EventPayload, Route, field, kind};
use desktop_tools_macos::input::keys::{COMMAND, CONTROL, LEFT, MODIFIER_KEYS, RETURN, RIGHT, TAB};
use desktop_tools_macos::permissions::{ClipboardPolicy, Permission};
use desktop_tools_macos::system::{
    CaptureRoute, CaptureTarget, KeyPress, PasteItem, PasteboardId, RunningApp,
};
use desktop_tools_macos::value::Value;
use parking_lot::Mutex;
use platform::{Point, Rect};

use crate::objects::SimulatedElement;

pub type Shared = Arc<Mutex<World>>;
pub type Reaction = Arc<dyn Fn(&mut World) -> Result<(), AxError> + Send + Sync>;

/// The letters of the keys from code 0 on.
pub const LAYOUT: &str = "asdfhgzxcv§bqweryt";
pub const TITLE_BAR: i32 = 28;
const DOWN: u16 = 0x7d;

#[derive(Default)]
pub struct SimulatedNode {
    pub pid: u32,
    pub attributes: BTreeMap<&'static str, Value>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub settable: Vec<&'static str>,
    pub actions: BTreeMap<String, Reaction>,
    pub is_gone: bool,
    /// For a window, the control that gets its keys.
    pub responder: Option<usize>,
}

#[derive(Default)]
pub struct SimulatedApp {
    pub attrs: RunningApp,
    pub info: Value,
    pub root: usize,
    pub key_window: Option<usize>,
    pub believes_active: bool,
    pub is_frozen: bool,
    /// The app ignores every event that is routed to it.
    pub ignores_events: bool,
    pub is_chromium: bool,
    /// A click has reached one of its title bars.
    pub had_title_click: bool,
    /// How long it takes over each answer.
    pub delay: Duration,
    pub session_leader: Option<u32>,
    /// Tells whoever watches the process how it ended.
    pub ending: Option<mpsc::Sender<ExitStatus>>,
}

pub struct SimulatedSurface {
    pub id: u32,
    pub node: usize,
    pub layer: u32,
    pub is_on_screen: bool,
    pub space: Option<u32>,
}

#[derive(Default)]
pub struct World {
    pub this: Weak<Mutex<World>>,
    pub nodes: Vec<SimulatedNode>,
    pub apps: BTreeMap<u32, SimulatedApp>,
    /// The surfaces, front first.
    pub surfaces: Vec<SimulatedSurface>,
    pub front: u32,
    pub space: u32,
    pub pointer: Point,
    pub session: BTreeMap<String, Value>,
    pub denied: Vec<Permission>,
    pub missing_symbol: Option<&'static str>,
    pub key_down: Option<u16>,
    /// For each kind, how many came through the person's devices, ours included, and when last.
    pub device_events: HashMap<u32, (u32, Instant)>,
    /// A kind of event that the person has always just made.
    pub keeps_sending: Option<u32>,
    pub pasteboards: HashMap<PasteboardId, Vec<PasteItem>>,
    pub change_count: u64,
    pub policy: Option<ClipboardPolicy>,
    pub key_watcher: Option<Box<dyn Fn(KeyPress) + Send + Sync>>,
    /// Runs after each event.
    pub meanwhile: Option<Reaction>,
    /// What the apps did. The tests judge every action by it.
    pub log: Vec<String>,
    pub events: Vec<Event>,
    pub journal: Vec<u8>,
    /// The journal as it was at a moment that a test chose.
    pub journal_at_kill: Vec<u8>,
    pub round_trips: usize,
    /// How often the end of a process was asked for. Each time costs a descriptor while it runs.
    pub end_watches: usize,
    /// The flags of the latest event through the devices, which the system keeps.
    pub device_flags: u64,
    pub preferences: BTreeMap<&'static str, Value>,
    pub displays_asleep: bool,
    pub is_main_thread_held: bool,
    /// Another copy of the host has used ScreenCaptureKit, which then leaves this one unanswered.
    pub has_rival_capturer: bool,
    pub is_capturing: bool,
    /// Runs in the midst of the next capture.
    pub during_capture: Option<Box<dyn FnOnce() + Send>>,
    /// Each capture, with the length that the log had then.
    pub captures: Vec<(CaptureRoute, CaptureTarget, usize)>,
}

impl World {
    pub fn element(&self, node: usize) -> Value {
        Value::Element(AxElement::new(SimulatedElement { world: self.this.clone(), node }))
    }

    pub fn launch(&mut self, pid: u32, name: &str, bundle_id: &str) -> usize {
        let root = self.nodes.len();
        self.nodes.push(SimulatedNode { pid, ..SimulatedNode::default() });
        self.set(root, "AXRole", "AXApplication");
        let (name, bundle) = (name.to_owned(), Some(format!("/Applications/{name}.app").into()));
        let attrs = RunningApp {
            pid,
            name,
            bundle_id: Some(bundle_id.into()),
            bundle,
            ..RunningApp::default()
        };
        self.apps.insert(pid, SimulatedApp { attrs, root, ..SimulatedApp::default() });
        root
    }

    /// Adds a control. `role` may have a subrole after a slash.
    pub fn add(
        &mut self,
        parent: usize,
        role: &str,
        title: &str,
        [x, y, width, height]: [i32; 4],
    ) -> usize {
        let (node, (role, subrole)) =
            (self.nodes.len(), role.split_once('/').unwrap_or((role, "")));
        self.nodes.push(SimulatedNode {
            pid: self.nodes[parent].pid,
            parent: Some(parent),
            ..SimulatedNode::default()
        });
        self.nodes[parent].children.push(node);
        self.set(node, "AXRole", role);
        self.set(node, "AXSubrole", subrole);
        self.set(node, if role == "AXStaticText" { "AXValue" } else { "AXTitle" }, title);
        self.set(node, "AXPosition", Value::Point(x.into(), y.into()));
        self.set(node, "AXSize", Value::Size(width.into(), height.into()));
        if matches!(role, "AXTextField" | "AXTextArea") {
            self.set(node, "AXValue", "");
            self.set(node, "AXSelectedTextRange", Value::Range(0..0));
            self.nodes[node].settable =
                vec!["AXValue", "AXFocused", "AXSelectedText", "AXSelectedTextRange"];
        }
        if matches!(role, "AXButton" | "AXMenuItem" | "AXDockItem") {
            self.on(node, "AXPress", |_| Ok(()));
        }
        node
    }

    /// Shows a window, sheet or menu in front of its app's others. The surface's id is that of its
    /// element.
    pub fn show(&mut self, parent: usize, role: &str, title: &str, bounds: [i32; 4]) -> usize {
        let (node, pid) = (self.add(parent, role, title, bounds), self.nodes[parent].pid);
        let layer = if role == "AXMenu" { 101 } else { 0 };
        let own = self.surfaces.iter().position(|it| self.nodes[it.node].pid == pid);
        let surface = SimulatedSurface {
            id: node as u32,
            node,
            layer,
            is_on_screen: true,
            space: Some(self.space),
        };
        self.surfaces.insert(own.filter(|_| layer == 0).unwrap_or(0), surface);
        if role.starts_with("AXWindow") {
            let close = self.add(
                node,
                "AXButton/AXCloseButton",
                "",
                [bounds[0] + 8, bounds[1] + 6, 16, 16],
            );
            self.set(close, "AXRoleDescription", "close button");
            self.set(node, "AXCloseButton", self.element(close));
            self.on(close, "AXPress", move |world| {
                world.close(node);
                Ok(())
            });
            self.nodes[node].settable = vec!["AXPosition", "AXSize", "AXMinimized", "AXMain"];
            self.on(node, "AXRaise", |_| Ok(()));
        }
        if layer == 0 {
            self.app(pid).key_window = Some(node);
        }
        node
    }

    pub fn close(&mut self, node: usize) {
        self.surfaces.retain(|it| it.node != node);
        self.detach(node);
        self.nodes[node].is_gone = true;
        let pid = self.nodes[node].pid;
        let next = self.surfaces.iter().map(|it| it.node).find(|it| self.nodes[*it].pid == pid);
        self.app(pid).key_window = next;
    }

    /// Takes a control from its parent's children. Like a hidden view, it still answers and names
    /// its parent.
    pub fn detach(&mut self, node: usize) {
        let parent = self.nodes[node].parent.unwrap();
        self.nodes[parent].children.retain(|child| *child != node);
    }

    pub fn on(
        &mut self,
        node: usize,
        action: &str,
        then: impl Fn(&mut Self) -> Result<(), AxError> + Send + Sync + 'static,
    ) {
        self.nodes[node].actions.insert(action.to_owned(), Arc::new(then));
    }

    pub fn app(&mut self, pid: u32) -> &mut SimulatedApp {
        self.apps.get_mut(&pid).unwrap()
    }

    pub fn surface(&mut self, node: usize) -> &mut SimulatedSurface {
        self.surfaces.iter_mut().find(|it| it.node == node).unwrap()
    }

    pub fn set(&mut self, node: usize, name: &'static str, value: impl Into<Value>) {
        self.nodes[node].attributes.insert(name, value.into());
    }

    pub fn get(&self, node: usize, name: &str) -> Value {
        self.nodes[node].attributes.get(name).cloned().unwrap_or_default()
    }

    pub fn is(&self, node: usize, role: &str) -> bool {
        self.get(node, "AXRole").text_or_empty() == role
    }

    pub fn named(&self, title: &str) -> usize {
        (0..self.nodes.len())
            .find(|it| self.get(*it, "AXTitle").text_or_empty() == title)
            .expect(title)
    }

    pub fn bounds(&self, node: usize) -> Rect {
        let area = desktop_tools_macos::geometry::Area::of(
            &self.get(node, "AXPosition"),
            &self.get(node, "AXSize"),
        );
        area.unwrap_or_default().rounded()
    }

    pub fn window_of(&self, node: usize) -> Option<usize> {
        let mut lineage = std::iter::successors(Some(node), |it| self.nodes[*it].parent);
        lineage.find(|it| self.surfaces.iter().any(|surface| surface.node == *it))
    }

    pub fn top_at(&self, point: Point, pid: Option<u32>) -> Option<usize> {
        let shown = self.surfaces.iter().filter(|it| it.is_on_screen).map(|it| it.node);
        shown
            .filter(|it| pid.is_none_or(|pid| self.nodes[*it].pid == pid))
            .find(|it| self.bounds(*it).contains(point))
    }

    /// The innermost control at a point. Later children lie over earlier ones.
    pub fn innermost(&self, node: usize, point: Point) -> usize {
        let child = self.nodes[node].children.iter().rfind(|it| self.bounds(**it).contains(point));
        child.map_or(node, |child| self.innermost(*child, point))
    }

    pub fn activate(&mut self, pid: u32) {
        if let Some(earlier) = self.apps.get_mut(&self.front) {
            earlier.believes_active = false;
        }
        (self.front, self.app(pid).believes_active) = (pid, true);
        let nodes = &self.nodes;
        self.surfaces.sort_by_key(|it| nodes[it.node].pid != pid);
    }

    /// Replaces the selection, which counts UTF-16 units.
    pub fn edit(&mut self, field: usize, text: &str) {
        let mut units: Vec<_> = self.get(field, "AXValue").text_or_empty().encode_utf16().collect();
        let selection = self.get(field, "AXSelectedTextRange").range().unwrap();
        let caret = selection.start + text.encode_utf16().count();
        units.splice(selection, text.encode_utf16());
        self.set(field, "AXValue", &*String::from_utf16(&units).unwrap());
        self.set(field, "AXSelectedTextRange", Value::Range(caret..caret));
        let entry = format!("edited {}", self.get(field, "AXTitle").text_or_empty());
        if self.log.last() != Some(&entry) {
            self.log.push(entry);
        }
    }

    /// Counts a device event. A test calls this to play the person.
    pub fn count_event(&mut self, kind: u32) {
        let count = self.device_events.get(&kind).map_or(0, |(count, _)| *count);
        self.device_events.insert(kind, (count + 1, Instant::now()));
    }

    pub fn receive(&mut self, event: &Event) {
        self.events.push(event.clone());
        let number =
            |wanted| event.fields.iter().find(|(field, _)| *field == wanted).map(|it| it.1);
        let pid = match event.route {
            Route::Devices => {
                self.device_flags = event.flags;
                match event.payload {
                    EventPayload::Mouse { kind, .. } => self.count_event(kind),
                    EventPayload::Wheel { .. } => self.count_event(kind::WHEEL),
                    EventPayload::Key { code, .. }
                        if MODIFIER_KEYS.iter().any(|(_, key)| *key == code) =>
                    {
                        self.count_event(kind::FLAGS_CHANGED)
                    }
                    EventPayload::Key { is_down: true, .. } => self.count_event(kind::KEY_DOWN),
                    EventPayload::Key { .. } => self.count_event(kind::KEY_UP),
                    EventPayload::Media(_) => {}
                }
                self.front
            }
            Route::Process(pid) | Route::SkyLight(pid) if self.app(pid).ignores_events => return,
            Route::Process(pid) | Route::SkyLight(pid) => pid,
        };
        match event.payload {
            EventPayload::Mouse { kind, at, .. } => {
                if event.route == Route::Devices {
                    self.move_pointer(at);
                }
                let window = number(field::WINDOW).map(|id| id as usize).or(self.top_at(at, None));
                if let Some(window) =
                    window.filter(|_| matches!(kind, kind::LEFT_DOWN | kind::RIGHT_DOWN))
                {
                    self.press_button(window, at, number(field::CLICK_STATE).unwrap());
                }
            }
            EventPayload::Wheel { at, .. } => self.turn_wheel(pid, at, event.route),
            EventPayload::Key { code, is_down: true, text } => {
                if let (Route::Devices, Some(watcher)) = (event.route, &self.key_watcher) {
                    watcher(KeyPress {
                        code,
                        flags: event.flags,
                        mark: number(field::USER_DATA).unwrap(),
                    });
                }
                self.press_key(pid, code, text, event.flags);
            }
            _ => {}
        }
    }

    /// A control shows its tooltip once the pointer has moved within it.
    fn move_pointer(&mut self, to: Point) {
        let from = std::mem::replace(&mut self.pointer, to);
        let under = self.top_at(to, None).map(|window| self.innermost(window, to));
        if let Some(node) = under.filter(|it| from != to && self.bounds(*it).contains(from)) {
            self.set(node, "shows its tooltip", true);
        }
    }

    fn press_button(&mut self, window: usize, at: Point, clicks: i64) {
        let (hit, pid) = (self.innermost(window, at), self.nodes[window].pid);
        if !self.app(pid).believes_active || self.drops_click(hit) {
            return;
        }
        self.app(pid).key_window = Some(window);
        let is_blank = hit == window || self.is(hit, "AXGroup");
        if at.y - self.bounds(window).y < TITLE_BAR && is_blank {
            self.app(pid).had_title_click = true;
        } else {
            self.log
                .push(format!("click {clicks} on {}", self.get(hit, "AXTitle").text_or_empty()));
        }
        if self.is(hit, "AXCheckBox") {
            self.set(hit, "AXValue", u32::from(!self.get(hit, "AXValue").is_true()));
        }
    }

    fn select_next_row(&mut self, table: usize) {
        let rows = self.nodes[table].children.clone();
        if let Some(pair) = rows.windows(2).find(|it| self.get(it[0], "AXSelected").is_true()) {
            self.set(pair[0], "AXSelected", false);
            self.set(pair[1], "AXSelected", true);
        }
    }

    fn press_key(&mut self, pid: u32, code: u16, text: Option<char>, flags: u64) {
        if MODIFIER_KEYS.iter().any(|(_, key)| *key == code) {
            return;
        }
        if flags & CONTROL != 0 && [LEFT, RIGHT].contains(&code) {
            self.space = if code == RIGHT { self.space + 10 } else { self.space - 10 };
            return;
        }
        let app = self.app(pid);
        let Some(window) = app.key_window.filter(|_| app.believes_active) else { return };
        if pid != self.front && self.get(window, "is drawn by a service").is_true() {
            return;
        }
        let (responder, letter) = (self.nodes[window].responder, LAYOUT.chars().nth(code.into()));
        let field =
            responder.filter(|it| self.nodes[*it].settable.contains(&"AXSelectedTextRange"));
        match (field, text, letter.filter(|_| flags & COMMAND != 0)) {
            (Some(field), Some(character), _) => self.edit(field, &character.to_string()),
            (Some(field), _, Some('v')) => {
                let text = self.pasteboards[&PasteboardId::General][0][0].1.clone().unwrap();
                self.edit(field, &String::from_utf8(text).unwrap());
            }
            (Some(field), ..) if code == 0x33 => self.edit(field, ""),
            (Some(field), _, Some('a')) if pid == self.front => {
                let length = self.get(field, "AXValue").text_or_empty().encode_utf16().count();
                self.set(field, "AXSelectedTextRange", Value::Range(0..length));
            }
            (Some(field), ..) if code == TAB => self.nodes[window].responder = Some(field + 1),
            (None, ..) if code == DOWN && responder.is_some_and(|it| self.is(it, "AXTable")) => {
                responder.into_iter().for_each(|table| self.select_next_row(table));
            }
            (None, ..) if code == DOWN => self.scroll_page_around(responder),
            // A test can give a window a reaction to a key as an action.
            _ if code == RETURN || flags & COMMAND != 0 => {
                let name = format!("key {}", letter.map_or("return".to_owned(), String::from));
                self.log.push(name.clone());
                if let Some(reaction) = self.nodes[window].actions.get(&name).cloned() {
                    reaction(self).unwrap();
                }
            }
            _ => {}
        }
    }
}
