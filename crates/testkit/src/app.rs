//! A fixture app, and its log of what it received.

use std::fmt;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::lines::Lines;
use crate::{Desk, Process, WindowId, is_running, process, system, until, until_some};

/// The toolkit or program that a fixture app is built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt5,
    Qt6,
    Chromium,
    Firefox,
    LibreOffice,
    Xterm,
    Tk,
    Gtk2,
    Adwaita,
    WebKit,
    Flutter,
    Wx,
    QtQuick,
    Swing,
    Slint,
    Sdl,
    Glfw,
    AppKit,
}

impl Toolkit {
    /// The toolkit for a test in which the toolkit is not the subject.
    pub const USUAL: Self = system::USUAL_TOOLKIT;
}

/// The height of `SIZE` in `fixtures/common.py`.
const LAYOUT_HEIGHT: u32 = 440;

/// A running fixture app. It is killed when this is dropped.
pub struct App {
    /// The process that owns the window.
    pub pid: u32,
    pub window: WindowId,
    /// The size of the app's canvas, in the units that the app logs.
    pub canvas: (f64, f64),
    /// How far below the top of the window's bounds the layout begins.
    pub title_bar: f64,
    lines: Lines,
    script: Process,
}

impl App {
    /// Starts a program that behaves as `fixtures/common.py` says, and waits until it has painted.
    #[track_caller]
    pub fn start(desk: &Desk, command: &mut Command, packages: &str) -> Self {
        if crate::has_relays() {
            let output = desk.product(&["wrap", "--", "printenv", "WAYLAND_DISPLAY"]).output();
            let display = String::from_utf8(output.expect("wrap runs").stdout).expect("a name");
            assert!(display.contains("relay"), "no relay started");
            command.env("WAYLAND_DISPLAY", display.trim());
        }
        Self::start_without_relay(desk, command, packages)
    }

    #[track_caller]
    pub fn start_without_relay(desk: &Desk, command: &mut Command, packages: &str) -> Self {
        let (script, lines) = Lines::start(command, "python3");
        let ready = match lines.take(|line| line["event"] == "ready") {
            Ok(ready) => ready,
            Err(why) => panic!("the fixture did not start: {why}. It needs {packages}."),
        };
        let title = ready["title"].as_str().expect("a title");
        let window = until_some("the fixture's window is shown", || desk.session.window(title));
        let side = |index: usize| ready["canvas"][index].as_f64().expect("a size");
        let pid = ready["pid"].as_u64().expect("a pid") as u32;
        let title_bar = match crate::compositor() {
            // On Wayland an app may draw its own title bar.
            Some(_) => f64::from(desk.session.bounds(window).height.saturating_sub(LAYOUT_HEIGHT)),
            None => ready["title_bar"].as_f64().unwrap_or_default(),
        };
        let app = Self { pid, window, canvas: (side(0), side(1)), title_bar, lines, script };
        // Wayland has no order between one client's requests and another's, so the focus may come late.
        if crate::compositor().is_some() {
            desk.session.activate(window);
        }
        app.events();
        app
    }

    /// The `pid` and `window` arguments that name the app's window, merged with `others`.
    pub fn target(&self, others: Value) -> Value {
        crate::reply::merged(json!({"pid": self.pid, "window": self.window}), others)
    }

    /// Runs one of the fixture's `do_` methods, and gives its answer.
    #[track_caller]
    pub fn command(&self, name: &str, arguments: Value) -> Value {
        self.lines.send(&crate::reply::merged(json!({"do": name}), arguments).to_string());
        match self.lines.take(|line| line["ack"] == name) {
            Ok(answer) if answer["error"].is_null() => answer,
            Ok(answer) => panic!("the fixture failed: {answer}"),
            Err(why) => panic!("the fixture did not answer `{name}`: {why}"),
        }
    }

    /// Runs a command that takes no arguments.
    #[track_caller]
    pub fn run(&self, name: &str) -> Value {
        self.command(name, json!({}))
    }

    /// What the app's controls hold.
    #[track_caller]
    pub fn state(&self) -> Value {
        self.run("state")
    }

    /// Takes all that happened since the last call, once the app has emptied its queue.
    #[track_caller]
    pub fn events(&self) -> Events {
        self.run("sync");
        let mut events = self.lines.with(std::mem::take);
        events.retain(|line| line["event"] != "painted");
        Events(events)
    }

    /// Kills the app, and takes all that it logged until then.
    pub fn last_events(&mut self) -> Events {
        self.kill();
        Events(self.lines.rest())
    }

    /// Waits until the log has an event with all the fields of `pattern`, and leaves it there.
    #[track_caller]
    pub fn wait_for(&self, pattern: Value) -> Value {
        match self.lines.wait(|lines| lines.iter().find(|line| fits(line, &pattern)).cloned()) {
            Ok(event) => event,
            Err(why) => panic!("the app did not log {pattern}: {why}"),
        }
    }

    /// Whether the log so far has an event with all the fields of `pattern`.
    pub fn has_logged(&self, pattern: &Value) -> bool {
        self.lines.with(|lines| lines.iter().any(|line| fits(line, pattern)))
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        let events = self.events();
        assert!(events.0.is_empty(), "the app should have got nothing, and logged {events}");
    }

    /// Gives the canvas its other colours, and waits until they are drawn.
    #[track_caller]
    pub fn repaint(&self) {
        self.run("repaint");
        self.wait_for(json!({"event": "painted", "first": "#00ffff"}));
    }

    pub fn freeze(&self) {
        process::freeze(self.pid);
    }

    pub fn thaw(&self) {
        process::signal(self.pid, Signal::CONT);
    }

    pub fn kill(&mut self) {
        if self.script.is_running() {
            process::signal(self.pid, Signal::KILL);
            self.script.kill();
        }
        until("the app has ended", || !is_running(self.pid));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.kill();
    }
}

fn fits(event: &Value, pattern: &Value) -> bool {
    pattern.as_object().expect("an object").iter().all(|(name, value)| event[name] == *value)
}

/// Part of an app's log, oldest first.
pub struct Events(pub Vec<Value>);

impl Events {
    /// The events with all the fields of `pattern`.
    pub fn matching(&self, pattern: Value) -> Vec<&Value> {
        self.0.iter().filter(|event| fits(event, &pattern)).collect()
    }

    pub fn named(&self, name: &str) -> Vec<&Value> {
        self.matching(json!({"event": name}))
    }

    /// One field of each event of that name, as a JSON array.
    pub fn fields(&self, name: &str, field: &str) -> Value {
        self.named(name).iter().map(|event| event[field].clone()).collect()
    }

    #[track_caller]
    pub fn only(&self, name: &str) -> &Value {
        let found = self.named(name);
        assert_eq!(found.len(), 1, "expected one `{name}` in {self}");
        found[0]
    }
}

impl fmt::Display for Events {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first: Value = self.0.iter().take(60).cloned().collect();
        write!(formatter, "{} events: {first}", self.0.len())
    }
}
