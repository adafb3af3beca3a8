//! A Mac with the person at work in Notes, over the window of Ledger, and an agent to call tools.

use std::sync::Arc;
use std::time::Duration;

use desktop_tools_macos::Mac;
use desktop_tools_macos::value::Value as Attribute;
use engine::{Caller, CurrentRules, Engine, Rule, Rules, Scope};
use parking_lot::{Mutex, MutexGuard};
use platform::{Code, Error, Mode, Point, Result, StopToken};
use protocol::{Rendering, Tool};
use serde_json::{Value, json};

use crate::system::Simulated;
use crate::world::{Shared, World};

pub const LEDGER: u32 = 100;
pub const NOTES: u32 = 200;
pub const CHROMIUM: &str = "Contents/Frameworks/Electron Framework.framework";
pub const FIREFOX: &str = "Contents/MacOS/XUL";
pub const POINTER: Point = Point { x: 900, y: 700 };

/// How long the window list waits: less than a request to a frozen app takes, and long enough for a
/// busy test machine.
const LIST_TIMEOUT: Duration = Duration::from_millis(1800);

pub struct Desk {
    pub shared: Shared,
    pub mac: Arc<Mac>,
    pub engine: Engine,
    lanes: Arc<tempfile::TempDir>,
    /// Ledger's window.
    pub window: usize,
    /// The person's rule for Notes. Everything else is allowed.
    pub notes_rule: Option<Rule>,
}

impl Desk {
    pub fn new() -> Self {
        let shared = Arc::new_cyclic(|this| {
            Mutex::new(World {
                this: this.clone(),
                space: 10,
                pointer: POINTER,
                ..World::default()
            })
        });
        let window = set_up(&mut shared.lock());
        Self::on(shared, Arc::new(tempfile::tempdir().unwrap()), window)
    }

    fn on(shared: Shared, lanes: Arc<tempfile::TempDir>, window: usize) -> Self {
        let mac = Arc::new(Mac::new(Arc::new(Simulated(shared.clone())), LIST_TIMEOUT).unwrap());
        Self {
            engine: Engine::new(mac.clone(), Arc::new(lanes.path().to_owned())),
            shared,
            mac,
            lanes,
            window,
            notes_rule: None,
        }
    }

    #[must_use]
    pub fn with_another_host(self) -> Self {
        let (shared, lanes, window) = (self.shared.clone(), self.lanes.clone(), self.window);
        drop(self);
        Self::on(shared, lanes, window)
    }

    /// Makes Ledger a browser, whose bundle holds the folder `inside`. Keep the result.
    #[must_use]
    pub fn bundle_with(&self, inside: &str) -> tempfile::TempDir {
        let bundle = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(bundle.path().join(inside)).unwrap();
        self.world().app(LEDGER).attrs.bundle = Some(bundle.path().into());
        self.world().app(LEDGER).is_chromium = inside == CHROMIUM;
        bundle
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let caller: Arc<dyn Caller> = Arc::new(Approved(self.notes_rule));
        let stop = StopToken::after(Duration::from_secs(60));
        self.engine.call(&caller, Tool::find(tool).unwrap(), arguments, Rendering::Json, &stop).data
    }

    pub fn inspect(&self, window: usize, more: Value) -> Value {
        let pid = self.world().nodes[window].pid;
        self.call("inspect", joined(json!({ "pid": pid, "window": window }), more))
    }

    /// Looks at Ledger's window, and acts on the element with that label, if one is given.
    pub fn act(&self, tool: &str, label: &str, more: Value) -> Value {
        self.act_on(&self.inspect(self.window, json!({})), tool, label, more)
    }

    pub fn act_on(&self, seen: &Value, tool: &str, label: &str, more: Value) -> Value {
        let mut arguments = joined(json!({ "snapshot": seen["snapshot_id"] }), more);
        if !label.is_empty() {
            arguments["element"] = element(seen, label)["id"].clone();
        }
        self.call(tool, arguments)
    }

    pub fn row(&self, window: usize) -> Value {
        let all = self.call("windows", json!({ "all": true }));
        all["windows"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["target"]["window_id"] == window)
            .cloned()
            .unwrap_or_default()
    }

    pub fn value_of(&self, title: &str) -> Attribute {
        let world = self.world();
        world.get(world.named(title), "AXValue")
    }

    pub fn focus(&self, title: &str) {
        let mut world = self.world();
        world.nodes[self.window].responder = Some(world.named(title));
    }

    #[track_caller]
    pub fn assert_log(&self, entries: &[&str]) {
        assert_eq!(std::mem::take(&mut self.world().log), entries);
    }

    #[track_caller]
    pub fn assert_undisturbed(&self) {
        let world = self.world();
        let top = world.nodes[world.surfaces[0].node].pid;
        assert_eq!((world.front, top, world.pointer), (NOTES, NOTES, POINTER));
    }
}

pub fn app(pid: u32) -> Value {
    json!({ "pid": pid, "process_start_identity_decimal": pid.to_string() })
}

pub fn element<'a>(seen: &'a Value, label: &str) -> &'a Value {
    let mut all = seen["ui_elements"].as_array().unwrap_or_else(|| panic!("{seen}")).iter();
    all.find(|it| it["label"] == label).unwrap_or_else(|| panic!("no {label} in {seen}"))
}

pub fn labels(seen: &Value) -> Vec<&str> {
    seen["ui_elements"].as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect()
}

/// Asserts the outcome, followed by the error's code or else the evidence.
#[track_caller]
pub fn assert_outcome(reply: &Value, wanted: &str) {
    let action = &reply["action"];
    let reason = action["error"]["code"].as_str().or(action["evidence"].as_str());
    assert_eq!(
        format!("{} {}", action["outcome"].as_str().unwrap(), reason.unwrap()),
        wanted,
        "{action}"
    );
}

fn joined(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

/// Sets up the apps, and returns Ledger's window, which spans 100 to 700 across and 100 to 600
/// down.
fn set_up(world: &mut World) -> usize {
    world.session.insert("kCGSSessionOnConsoleKey".into(), true.into());
    let ledger = world.launch(LEDGER, "Ledger", "com.example.ledger");
    let window = world.show(ledger, "AXWindow", "Orders", [100, 100, 600, 500]);
    let name = world.add(window, "AXTextField", "Name", [120, 140, 200, 24]);
    world.add(window, "AXTextField/AXSecureTextField", "Password", [120, 170, 200, 24]);
    world.add(window, "AXButton", "Send", [120, 200, 80, 24]);
    let express = world.add(window, "AXCheckBox", "Express", [220, 200, 80, 24]);
    world.set(express, "AXValue", 0);
    world.on(express, "AXPress", move |world| {
        world.set(express, "AXValue", u32::from(!world.get(express, "AXValue").is_true()));
        Ok(())
    });
    world.add(window, "AXImage", "Canvas", [400, 140, 280, 100]);
    world.nodes[window].responder = Some(name);

    let notes = world.launch(NOTES, "Notes", "com.example.notes");
    let page = world.show(notes, "AXWindow", "Diary", [0, 25, 1000, 800]);
    world.nodes[page].responder = Some(world.add(page, "AXTextArea", "Entry", [0, 60, 1000, 700]));
    world.activate(NOTES);
    window
}

struct NotesRule(Rule);

impl Rules for NotesRule {
    fn rule(&self, scope: &Scope) -> Rule {
        if matches!(scope, Scope::App(app) if app.process.pid == NOTES) {
            self.0
        } else {
            Rule::Allow
        }
    }

    fn refusal(&self, _: &Scope) -> Error {
        Code::AppNotAllowed.into()
    }

    fn how_to_lift_all(&self) -> String {
        String::new()
    }
}

struct Approved(Option<Rule>);

impl Caller for Approved {
    fn key(&self) -> &str {
        "agent"
    }

    fn run_step(
        self: Arc<Self>,
        _: &'static protocol::Tool,
        _: &Value,
        work: &mut dyn FnMut(&Arc<dyn Caller>) -> Option<protocol::Reply>,
    ) -> Option<protocol::Reply> {
        work(&(self as Arc<dyn Caller>))
    }

    fn concerns(&self, _: &str) {}

    fn may_look(&self) -> Result<()> {
        Ok(())
    }

    fn may_send(&self, _: Mode) -> Result<()> {
        Ok(())
    }

    fn rules(&self) -> CurrentRules {
        Ok(self.0.map(|rule| Box::new(NotesRule(rule)) as _))
    }

    fn begin_input(&self) -> Result<Box<dyn Send>> {
        Ok(Box::new(()))
    }

    fn confirm(&self, _: &str, _: &StopToken) -> Result<()> {
        Ok(())
    }

    fn may_supply_passwords(&self) -> bool {
        false
    }

    fn asks_for_a_host(&self, _: u32) -> bool {
        false
    }

    fn tray_is_shown(&self) -> bool {
        false
    }
}
