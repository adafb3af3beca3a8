//! The simulated Mac's state, and how its apps react to events.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};
use std::time::Instant;

use desktop_tools_macos::ax::{AxError, Element};
use desktop_tools_macos::input::events::{Event, Route, What, field, kind};
use desktop_tools_macos::input::keys::{COMMAND, CONTROL, LEFT, MODIFIER_KEYS, RETURN, RIGHT, TAB};
use desktop_tools_macos::permissions::{ClipboardPolicy, Permission};
use desktop_tools_macos::system::{Board, KeyPress, PasteItem, RunningApp};
use desktop_tools_macos::value::Value;
use parking_lot::Mutex;
use platform::{Point, Rect};

use crate::objects::Object;

pub type Shared = Arc<Mutex<World>>;
pub type Reaction = Arc<dyn Fn(&mut World) -> Result<(), AxError> + Send + Sync>;

/// The letters of the keys from code 0 on.
pub const LAYOUT: &str = "asdfhgzxcv§bqweryt";
pub const TITLE_BAR: i32 = 28;

#[derive(Default)]
pub struct Thing {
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
pub struct App {
    pub facts: RunningApp,
    pub info: Value,
    pub root: usize,
    pub key_window: Option<usize>,
    pub believes_active: bool,
    pub is_frozen: bool,
    /// The app ignores every event that is routed to it.
    pub is_deaf: bool,
}

pub struct Surface {
    pub id: u32,
    pub thing: usize,
    pub layer: u32,
    pub is_on_screen: bool,
    pub space: Option<u32>,
}

#[derive(Default)]
pub struct World {
    pub this: Weak<Mutex<World>>,
    pub things: Vec<Thing>,
    pub apps: BTreeMap<u32, App>,
    /// The surfaces, front first.
    pub surfaces: Vec<Surface>,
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
    pub boards: HashMap<Board, Vec<PasteItem>>,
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
}

impl World {
    pub fn element(&self, thing: usize) -> Value {
        Value::Element(Element::new(Object { world: self.this.clone(), thing }))
    }

    pub fn launch(&mut self, pid: u32, name: &str, bundle_id: &str) -> usize {
        let root = self.things.len();
        self.things.push(Thing { pid, ..Thing::default() });
        self.set(root, "AXRole", "AXApplication");
        let (name, bundle) = (name.to_owned(), Some(format!("/Applications/{name}.app").into()));
        let facts = RunningApp {
            pid,
            name,
            bundle_id: Some(bundle_id.into()),
            bundle,
            ..RunningApp::default()
        };
        self.apps.insert(pid, App { facts, root, ..App::default() });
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
        let (thing, (role, subrole)) =
            (self.things.len(), role.split_once('/').unwrap_or((role, "")));
        self.things.push(Thing {
            pid: self.things[parent].pid,
            parent: Some(parent),
            ..Thing::default()
        });
        self.things[parent].children.push(thing);
        self.set(thing, "AXRole", role);
        self.set(thing, "AXSubrole", subrole);
        self.set(thing, if role == "AXStaticText" { "AXValue" } else { "AXTitle" }, title);
        self.set(thing, "AXPosition", Value::Point(x.into(), y.into()));
        self.set(thing, "AXSize", Value::Size(width.into(), height.into()));
        if matches!(role, "AXTextField" | "AXTextArea") {
            self.set(thing, "AXValue", "");
            self.set(thing, "AXSelectedTextRange", Value::Range(0..0));
            self.things[thing].settable =
                vec!["AXValue", "AXFocused", "AXSelectedText", "AXSelectedTextRange"];
        }
        if matches!(role, "AXButton" | "AXMenuItem" | "AXDockItem") {
            self.on(thing, "AXPress", |_| Ok(()));
        }
        thing
    }

    /// Shows a window, sheet or menu in front of its app's others. The surface's id is that of its
    /// element.
    pub fn show(&mut self, parent: usize, role: &str, title: &str, bounds: [i32; 4]) -> usize {
        let (thing, pid) = (self.add(parent, role, title, bounds), self.things[parent].pid);
        let layer = if role == "AXMenu" { 101 } else { 0 };
        let own = self.surfaces.iter().position(|it| self.things[it.thing].pid == pid);
        let surface =
            Surface { id: thing as u32, thing, layer, is_on_screen: true, space: Some(self.space) };
        self.surfaces.insert(own.filter(|_| layer == 0).unwrap_or(0), surface);
        if role.starts_with("AXWindow") {
            let close = self.add(
                thing,
                "AXButton/AXCloseButton",
                "",
                [bounds[0] + 8, bounds[1] + 6, 16, 16],
            );
            self.set(close, "AXRoleDescription", "close button");
            self.set(thing, "AXCloseButton", self.element(close));
            self.on(close, "AXPress", move |world| {
                world.close(thing);
                Ok(())
            });
            self.things[thing].settable = vec!["AXPosition", "AXSize", "AXMinimized", "AXMain"];
            self.on(thing, "AXRaise", |_| Ok(()));
        }
        if layer == 0 {
            self.app(pid).key_window = Some(thing);
        }
        thing
    }

    pub fn close(&mut self, thing: usize) {
        self.surfaces.retain(|it| it.thing != thing);
        self.detach(thing);
        self.things[thing].is_gone = true;
        let pid = self.things[thing].pid;
        let next = self.surfaces.iter().map(|it| it.thing).find(|it| self.things[*it].pid == pid);
        self.app(pid).key_window = next;
    }

    /// Takes a control from its parent's children. Like a hidden view, it still answers and names
    /// its parent.
    pub fn detach(&mut self, thing: usize) {
        let parent = self.things[thing].parent.unwrap();
        self.things[parent].children.retain(|child| *child != thing);
    }

    pub fn on(
        &mut self,
        thing: usize,
        action: &str,
        then: impl Fn(&mut Self) -> Result<(), AxError> + Send + Sync + 'static,
    ) {
        self.things[thing].actions.insert(action.to_owned(), Arc::new(then));
    }

    pub fn app(&mut self, pid: u32) -> &mut App {
        self.apps.get_mut(&pid).unwrap()
    }

    pub fn surface(&mut self, thing: usize) -> &mut Surface {
        self.surfaces.iter_mut().find(|it| it.thing == thing).unwrap()
    }

    pub fn set(&mut self, thing: usize, name: &'static str, value: impl Into<Value>) {
        self.things[thing].attributes.insert(name, value.into());
    }

    pub fn get(&self, thing: usize, name: &str) -> Value {
        self.things[thing].attributes.get(name).cloned().unwrap_or_default()
    }

    pub fn is(&self, thing: usize, role: &str) -> bool {
        self.get(thing, "AXRole").words() == role
    }

    pub fn named(&self, title: &str) -> usize {
        (0..self.things.len()).find(|it| self.get(*it, "AXTitle").words() == title).expect(title)
    }

    pub fn bounds(&self, thing: usize) -> Rect {
        let area = desktop_tools_macos::geometry::Area::of(
            &self.get(thing, "AXPosition"),
            &self.get(thing, "AXSize"),
        );
        area.unwrap_or_default().rounded()
    }

    pub fn window_of(&self, thing: usize) -> Option<usize> {
        let mut lineage = std::iter::successors(Some(thing), |it| self.things[*it].parent);
        lineage.find(|it| self.surfaces.iter().any(|surface| surface.thing == *it))
    }

    pub fn top_at(&self, point: Point, pid: Option<u32>) -> Option<usize> {
        let shown = self.surfaces.iter().filter(|it| it.is_on_screen).map(|it| it.thing);
        shown
            .filter(|it| pid.is_none_or(|pid| self.things[*it].pid == pid))
            .find(|it| self.bounds(*it).contains(point))
    }

    /// The innermost control at a point. Later children lie over earlier ones.
    pub fn innermost(&self, thing: usize, point: Point) -> usize {
        let child =
            self.things[thing].children.iter().rfind(|it| self.bounds(**it).contains(point));
        child.map_or(thing, |child| self.innermost(*child, point))
    }

    pub fn activate(&mut self, pid: u32) {
        if let Some(earlier) = self.apps.get_mut(&self.front) {
            earlier.believes_active = false;
        }
        (self.front, self.app(pid).believes_active) = (pid, true);
        let things = &self.things;
        self.surfaces.sort_by_key(|it| things[it.thing].pid != pid);
    }

    /// Replaces the selection, which counts UTF-16 units.
    pub fn edit(&mut self, field: usize, text: &str) {
        let mut units: Vec<_> = self.get(field, "AXValue").words().encode_utf16().collect();
        let selection = self.get(field, "AXSelectedTextRange").range().unwrap();
        let caret = selection.start + text.encode_utf16().count();
        units.splice(selection, text.encode_utf16());
        self.set(field, "AXValue", &*String::from_utf16(&units).unwrap());
        self.set(field, "AXSelectedTextRange", Value::Range(caret..caret));
        let entry = format!("edited {}", self.get(field, "AXTitle").words());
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
                match event.what {
                    What::Mouse { kind, .. } => self.count_event(kind),
                    What::Wheel { .. } => self.count_event(kind::WHEEL),
                    What::Key { code, .. } if MODIFIER_KEYS.iter().any(|(_, key)| *key == code) => {
                        self.count_event(kind::FLAGS_CHANGED)
                    }
                    What::Key { is_down: true, .. } => self.count_event(kind::KEY_DOWN),
                    What::Key { .. } => self.count_event(kind::KEY_UP),
                    What::Media(_) => {}
                }
                self.front
            }
            Route::Process(pid) | Route::SkyLight(pid) if self.app(pid).is_deaf => return,
            Route::Process(pid) | Route::SkyLight(pid) => pid,
        };
        match event.what {
            What::Mouse { kind, at, .. } => {
                if event.route == Route::Devices {
                    self.pointer = at;
                }
                let window = number(field::WINDOW).map(|id| id as usize).or(self.top_at(at, None));
                if let Some(window) =
                    window.filter(|_| matches!(kind, kind::LEFT_DOWN | kind::RIGHT_DOWN))
                {
                    self.press_button(window, at, number(field::CLICK_STATE).unwrap());
                }
            }
            What::Key { code, is_down: true, text } => {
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

    fn press_button(&mut self, window: usize, at: Point, clicks: i64) {
        let (hit, pid) = (self.innermost(window, at), self.things[window].pid);
        if !self.app(pid).believes_active {
            return;
        }
        self.app(pid).key_window = Some(window);
        if at.y - self.bounds(window).y >= TITLE_BAR || hit != window {
            self.log.push(format!("click {clicks} on {}", self.get(hit, "AXTitle").words()));
        }
        if self.is(hit, "AXCheckBox") {
            self.set(hit, "AXValue", u32::from(!self.get(hit, "AXValue").is_true()));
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
        let (responder, letter) = (self.things[window].responder, LAYOUT.chars().nth(code.into()));
        let field =
            responder.filter(|it| self.things[*it].settable.contains(&"AXSelectedTextRange"));
        match (field, text, letter.filter(|_| flags & COMMAND != 0)) {
            (Some(field), Some(character), _) => self.edit(field, &character.to_string()),
            (Some(field), _, Some('v')) => {
                let text = self.boards[&Board::General][0][0].1.clone().unwrap();
                self.edit(field, &String::from_utf8(text).unwrap());
            }
            (Some(field), ..) if code == 0x33 => self.edit(field, ""),
            (Some(field), _, Some('a')) if pid == self.front => {
                let length = self.get(field, "AXValue").words().encode_utf16().count();
                self.set(field, "AXSelectedTextRange", Value::Range(0..length));
            }
            (Some(field), ..) if code == TAB => self.things[window].responder = Some(field + 1),
            // A test can give a window a reaction to a key as an action.
            _ if code == RETURN || flags & COMMAND != 0 => {
                let name = format!("key {}", letter.map_or("return".to_owned(), String::from));
                self.log.push(name.clone());
                if let Some(reaction) = self.things[window].actions.get(&name).cloned() {
                    reaction(self).unwrap();
                }
            }
            _ => {}
        }
    }
}
