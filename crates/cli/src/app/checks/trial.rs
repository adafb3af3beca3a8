//! The checks on one app: calling tools in its window, and recording what came of each.

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use protocol::{Outcome, Reply};
use serde_json::{Value, json};

use super::report::{Row, Verdict};

const POLL: Duration = Duration::from_millis(100);
/// How many times the usual wait an app gets to start.
const START_WAITS: u32 = 6;

/// What the checks use of the Mac.
pub trait Machine {
    fn call(&self, tool: &str, arguments: Value) -> Reply;

    /// Runs one of the system's programs, and says whether it succeeded.
    fn run(&self, command: &mut Command) -> bool;

    /// Whether the process runs, by the kernel's word.
    fn is_running(&self, pid: u32) -> bool;

    fn show(&self, row: &Row);
}

/// A window that the checks have opened.
#[derive(Clone, Copy)]
pub struct OwnWindow {
    pub pid: u32,
    pub id: u64,
}

pub struct Trial<'a> {
    pub machine: &'a dyn Machine,
    pub app: &'static str,
    /// The random word in the title of the window to work in.
    pub word: String,
    /// An empty folder for the checks' own files.
    pub folder: PathBuf,
    /// How long an app gets to show an effect.
    pub patience: Duration,
    pub rows: RefCell<Vec<Row>>,
}

impl Trial<'_> {
    /// Runs an action, and judges it by `shows`, which asks the app and not the host. Says whether the
    /// effect came.
    pub fn check(
        &self,
        check: &'static str,
        act: impl FnOnce() -> Reply,
        shows: impl Fn() -> bool,
    ) -> bool {
        self.check_within(self.patience, check, act, shows)
    }

    /// As [`Self::check`], for an action that starts an app.
    pub fn check_start(
        &self,
        check: &'static str,
        act: impl FnOnce() -> Reply,
        shows: impl Fn() -> bool,
    ) -> bool {
        self.check_within(START_WAITS * self.patience, check, act, shows)
    }

    fn check_within(
        &self,
        limit: Duration,
        check: &'static str,
        act: impl FnOnce() -> Reply,
        shows: impl Fn() -> bool,
    ) -> bool {
        if shows() {
            self.record(check, Verdict::NotTried, "The app showed the effect beforehand.");
            return false;
        }
        let (before, reply) = (self.person(), act());
        let has_effect = wait(limit, || shows().then_some(())).is_some();
        let disturbed = wait(self.patience, || (self.person() == before).then_some(())).is_none();
        let verdict = Verdict::of(&reply, has_effect);
        self.add(Row { app: self.app, check, verdict, disturbed, detail: said(&reply) });
        has_effect
    }

    /// Runs a read, whose `field` must hold the text that the checks have put in the window.
    pub fn check_read(
        &self,
        check: &'static str,
        read: impl Fn() -> Reply,
        field: &str,
        text: &str,
    ) {
        let holds = |reply: &Reply| reply.data[field].to_string().contains(text);
        let reply = wait(self.patience, || Some(read()).filter(holds)).unwrap_or_else(read);
        let verdict = if holds(&reply) { Verdict::Works } else { Verdict::Fails };
        self.record(check, verdict, &said(&reply));
    }

    pub fn record(&self, check: &'static str, verdict: Verdict, detail: &str) {
        self.add(Row {
            app: self.app,
            check,
            verdict,
            disturbed: false,
            detail: detail.to_owned(),
        });
    }

    /// Records why the app's other checks are left out.
    pub fn give_up(&self, reason: &str) {
        self.record("the other checks", Verdict::NotTried, reason);
    }

    fn add(&self, row: Row) {
        self.machine.show(&row);
        self.rows.borrow_mut().push(row);
    }

    /// Where the person's focus and pointer are.
    fn person(&self) -> [Value; 3] {
        let system = self.machine.call("apps", json!({})).data["system"].take();
        [&system["focus"]["pid"], &system["focus"]["window_id"], &system["input"]["pointer"]]
            .map(Value::clone)
    }

    pub fn windows(&self) -> Vec<Value> {
        list(&self.machine.call("windows", json!({})).data["windows"])
    }

    /// The window with our word in its title, unless it is among `earlier`, and so the person's.
    pub fn new_window(&self, earlier: &[Value]) -> Option<OwnWindow> {
        let id = |row: &Value| row["target"]["window_id"].as_u64();
        let is_it = |row: &Value| {
            row["title"].as_str().is_some_and(|it| it.contains(&self.word))
                && earlier.iter().all(|known| id(known) != id(row))
        };
        let row = self.windows().into_iter().find(is_it)?;
        Some(OwnWindow { pid: row["target"]["pid"].as_u64()?.try_into().ok()?, id: id(&row)? })
    }

    /// Waits for [`Self::new_window`], and gives up without one.
    pub fn await_window(&self, earlier: &[Value]) -> Option<OwnWindow> {
        let found = wait(START_WAITS * self.patience, || self.new_window(earlier));
        found.or_else(|| {
            self.give_up("No new window of the checks was listed.");
            None
        })
    }

    /// Calls a tool that names the window.
    pub fn on(&self, window: OwnWindow, tool: &str, mut arguments: Value) -> Reply {
        arguments["on"] = window.id.to_string().into();
        self.machine.call(tool, arguments)
    }

    /// Looks at the window, and calls a tool with that snapshot.
    pub fn act(&self, window: OwnWindow, tool: &str, mut arguments: Value) -> Reply {
        let seen = self.on(window, "inspect", json!({}));
        if let Some(error) = seen.error() {
            return Reply::refused(error);
        }
        arguments["snapshot"] = seen.data["snapshot_id"].clone();
        self.machine.call(tool, arguments)
    }

    /// Chooses the menu command with that shortcut, whatever the person's language calls it.
    pub fn choose(&self, window: OwnWindow, shortcut: &str) -> Reply {
        let listed = self.on(window, "menus", json!({}));
        match list(&listed.data["menus"]).iter().find(|it| it["shortcut"] == shortcut) {
            Some(item) => self.on(window, "menu", json!({ "path": item["path"] })),
            None => {
                Reply::refused(listed.error().unwrap_or(protocol::Code::MenuItemNotFound.into()))
            }
        }
    }

    /// Quits an app that the checks have started.
    pub fn check_quit(&self, window: OwnWindow) {
        self.check(
            "quit",
            || self.on(window, "quit", json!({})),
            || !self.machine.is_running(window.pid),
        );
    }
}

/// Runs `second` unless `first` was refused, and gives the first reply that is not `completed`.
pub fn then(first: Reply, second: impl FnOnce() -> Reply) -> Reply {
    match first.outcome {
        Some(Outcome::Completed) => second(),
        Some(Outcome::Unknown) => (first, second()).0,
        _ => first,
    }
}

pub fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

/// A reply's verdict and errors, without anything that was seen.
fn said(reply: &Reply) -> String {
    let action = &reply.data["action"];
    let verdict = ["outcome", "evidence"].map(|it| action[it].as_str().filter(|it| *it != "none"));
    let errors = [
        &action["error"],
        &reply.data["error"],
        &reply.data["accessibility_error"],
        &reply.data["image_error"],
    ];
    let parts = errors.into_iter().flat_map(|it| [it["code"].as_str(), it["message"].as_str()]);
    Vec::from_iter(verdict.into_iter().chain(parts).flatten()).join(" ")
}

fn wait<T>(limit: Duration, ready: impl Fn() -> Option<T>) -> Option<T> {
    let end = Instant::now() + limit;
    loop {
        match ready() {
            None if Instant::now() < end => std::thread::sleep(POLL),
            found => return found,
        }
    }
}
