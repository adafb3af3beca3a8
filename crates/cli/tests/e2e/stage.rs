//! The usual scene: one app, covered and unfocused, with a host, an agent and the person.

use serde_json::{Value, json};
use testkit::{Agent, App, CallId, Desk, Events, Person, Process, Reply, Toolkit, merged, until};

/// Makes one test of a scenario for each of the toolkits that this system has.
macro_rules! on_each {
    ($scenario:ident: $($toolkit:ident),+) => {
        #[allow(non_snake_case)]
        mod $scenario {
            $($crate::stage::on_each!(@where $scenario $toolkit);)+
        }
    };
    (@where $scenario:ident AppKit) => {
        #[cfg(target_os = "macos")]
        $crate::stage::on_each!(@test $scenario AppKit);
    };
    (@where $scenario:ident $toolkit:ident) => {
        #[cfg(target_os = "linux")]
        $crate::stage::on_each!(@test $scenario $toolkit);
    };
    (@test $scenario:ident $toolkit:ident) => {
        #[test]
        fn $toolkit() {
            super::$scenario(testkit::Toolkit::$toolkit);
        }
    };
}
pub(crate) use on_each;

pub struct Stage {
    pub agent: Agent,
    pub host: Process,
    pub app: App,
    pub person: Person,
    pub desk: Desk,
}

impl Stage {
    pub fn new(toolkit: Toolkit) -> Self {
        Self::on(crate::desk(), toolkit, &[])
    }

    /// With the host's deadline for a call shortened.
    pub fn with_deadline(toolkit: Toolkit, milliseconds: u32) -> Self {
        let mut desk = crate::desk();
        desk.set_variable("DESKTOP_TOOLS_DEADLINE_MS", milliseconds);
        Self::on(desk, toolkit, &[])
    }

    /// With a host that asks for consent, and an agent named `first` that has it.
    pub fn with_consent(desk: Desk) -> Self {
        let (host, agent) = (desk.asking_host(), desk.approved_agent("first"));
        Self::around(desk.app(Toolkit::USUAL), host, agent, desk)
    }

    pub fn on(desk: Desk, toolkit: Toolkit, options: &[&str]) -> Self {
        let host = desk.host();
        Self::around(desk.app_with(toolkit, options), host, desk.agent(), desk)
    }

    pub fn around(app: App, host: Process, agent: Agent, desk: Desk) -> Self {
        let stage = Self { agent, host, app, person: desk.person(), desk };
        stage.app.events();
        stage
    }

    /// With the fixture's form of a menu bar, numbers and a table as its window.
    pub fn with_form(toolkit: Toolkit) -> Self {
        let mut stage = Self::new(toolkit);
        if matches!(toolkit, Toolkit::Chromium | Toolkit::Firefox) {
            stage.app.command("form", json!({"rows": 300}));
            stage.look_until("Orders");
        } else {
            stage.app.run("form");
            stage.app.window = stage.cover_new_window("Form");
        }
        stage
    }

    #[track_caller]
    pub fn look_until(&self, label: &str) -> Reply {
        crate::sights::look_until(&self.agent, &self.app.target(json!({})), label)
    }

    /// Calls a tool with the current `target` of the app's window.
    #[track_caller]
    pub fn on_window(&self, tool: &str, arguments: Value) -> Reply {
        let target = crate::sights::target_of(&self.agent, &self.app.target(json!({})));
        self.agent.call(tool, merged(json!({"target": target}), arguments))
    }

    /// Calls a tool with the app's `target`.
    #[track_caller]
    pub fn on_app(&self, tool: &str, arguments: Value) -> Reply {
        let target = crate::sights::target_of(&self.agent, &self.app.target(json!({})));
        self.agent.call(tool, merged(json!({"target": crate::sights::app_of(&target)}), arguments))
    }

    /// Starts one more app, under the person's window like the first.
    pub fn add(&mut self, toolkit: Toolkit, title: &str) -> App {
        let app = self.desk.app_with(toolkit, &["--title", title]);
        self.person.return_to_work();
        app.events();
        self.app.events();
        app
    }

    /// Another host on this desktop, which serves everyone, and an agent of it.
    pub fn second_host(&mut self) -> (Process, Agent) {
        let state = self.desk.variable("DESKTOP_TOOLS_STATE").to_owned();
        let second_state = self.desk.folder().join("second-state");
        self.desk.set_variable("DESKTOP_TOOLS_STATE", second_state.display());
        let second = (self.desk.host(), self.desk.agent_named("guest"));
        self.desk.set_variable("DESKTOP_TOOLS_STATE", state);
        second
    }

    pub fn restart_host(&mut self) {
        self.host.kill();
        self.host = self.desk.host();
    }

    #[track_caller]
    pub fn look(&self) -> Reply {
        self.agent.inspect(&self.app)
    }

    #[track_caller]
    pub fn look_at_pixels(&self) -> Reply {
        self.agent.inspect_with(&self.app, json!({"mode": "pixels"}))
    }

    /// Acts on a fresh snapshot.
    #[track_caller]
    pub fn act(&self, tool: &str, arguments: Value) -> Reply {
        self.agent.act(tool, &self.look(), arguments)
    }

    /// Acts on the element of that label in a fresh snapshot.
    #[track_caller]
    pub fn act_on(&self, tool: &str, label: &str, arguments: Value) -> Reply {
        let seen = self.look();
        self.agent.act(tool, &seen, merged(json!({"element": seen.id(label)}), arguments))
    }

    /// Acts on the middle of the canvas's first quarter in a fresh snapshot.
    #[track_caller]
    pub fn act_on_canvas(&self, tool: &str, arguments: Value) -> Reply {
        let seen = self.look();
        self.agent.act(tool, &seen, merged(on_canvas(&seen), arguments))
    }

    #[track_caller]
    pub fn click(&self, seen: &Reply, label: &str) -> Reply {
        self.agent.act("click", seen, json!({"element": seen.id(label)}))
    }

    /// On X11 GTK 4 names its focused control only once it has had the real focus, which no look gives it.
    pub fn learn_focus(&self, toolkit: Toolkit) {
        if toolkit == Toolkit::Gtk4 && testkit::compositor().is_none() {
            self.act("key", json!({"key": "f9"})).completed();
            self.app.events();
        }
    }

    /// Puts the focus and the caret in a field, as the app itself would.
    pub fn edit(&self, control: &str, text: &str) {
        // Without a relay, a Wayland app tells of its focus only while it is active.
        let is_bare = testkit::compositor().is_some() && !testkit::has_relays();
        let theirs = is_bare.then(|| self.desk.session.surroundings().focus).flatten();
        theirs.inspect(|_| self.desk.session.activate(self.app.window));
        self.app.command("focus", json!({"control": control}));
        self.app.command("set_text", json!({"control": control, "text": text}));
        if let Some(theirs) = theirs {
            self.desk.session.activate(theirs);
            self.person.cover.events();
        }
        self.app.events();
    }

    /// Has the app open its modal dialog, which the person then covers too.
    pub fn open_dialog(&mut self) -> u64 {
        self.app.run("modal");
        self.cover_new_window("Question")
    }

    /// Lets the app finish showing a window, which asks for the focus, before the person returns.
    pub fn cover_new_window(&mut self, title: &str) -> u64 {
        let session = &self.desk.session;
        if testkit::has_relays() && session.window(title).is_none() {
            // The relay may hold it back until then.
            session.turn_to(self.app.window);
        }
        let dialog = testkit::until_some("the window is shown", || session.window(title));
        session.activate(dialog);
        self.app.events();
        self.person.return_to_work();
        self.app.events();
        dialog
    }

    pub fn dialog(&self) -> u64 {
        if testkit::has_relays() {
            // The compositor does not list a dialog that is held back.
            return crate::sights::find_window(&self.agent, "Question")["window"].as_u64().unwrap();
        }
        testkit::until_some("the dialog is shown", || self.desk.session.window("Question"))
    }

    #[track_caller]
    pub fn begin_long_drag(&self, options: Value) -> CallId {
        let seen = self.look();
        let drag =
            merged(json!({"duration_ms": 10_000, "modifiers": ["control", "shift"]}), options);
        let press = json!({"event": "press", "mods": drag["modifiers"]});
        let call = self.agent.begin_act("drag", &seen, across_canvas(&seen, drag));
        until("the app has logged the press", || {
            let result = self.agent.result_so_far(call);
            let is_pressed = self.app.has_logged(&press);
            assert!(is_pressed || result.is_none(), "the drag did not begin: {}", result.unwrap());
            is_pressed
        });
        call
    }

    #[track_caller]
    pub fn assert_released_early(&self) {
        let release = self.app.wait_for(json!({"event": "release"}));
        let x = release["x"].as_f64().unwrap();
        assert!(x < self.app.canvas.0 * 0.7, "the drag ran to its end");
        self.wait_until_nothing_is_held();
        self.app.events().only("press");
    }

    pub fn wait_until_nothing_is_held(&self) {
        until("every key and button is up", || self.desk.session.held().is_empty());
    }

    #[track_caller]
    pub fn assert_nothing_happened(&self) {
        self.app.assert_untouched();
        self.person.assert_undisturbed();
    }

    /// The Count button was clicked once since the log was last read, and no other.
    #[track_caller]
    pub fn assert_counted_once(&self) {
        let events = self.app.events();
        assert_eq!(events.fields("clicked", "control"), json!(["count"]), "{events}");
    }
}

/// Aims at the middle of the canvas's first quarter.
#[track_caller]
pub fn on_canvas(seen: &Reply) -> Value {
    json!({"point": seen.picture().canvas().point(0.25, 0.25)})
}

/// A drag from the canvas's first quarter to its last.
#[track_caller]
pub fn across_canvas(seen: &Reply, options: Value) -> Value {
    let canvas = seen.picture().canvas();
    let ends = json!({"from": canvas.point(0.25, 0.25), "to": canvas.point(0.75, 0.75), "duration_ms": 100});
    merged(ends, options)
}

/// Whether a canvas event lies at these fractions of the canvas, within what scaling can blur.
pub fn is_at(app: &App, event: &Value, (x, y): (f64, f64)) -> bool {
    let near = |field: &str, wanted: f64| {
        event[field].as_f64().is_some_and(|got| (got - wanted).abs() <= 3.0)
    };
    near("x", x * app.canvas.0) && near("y", y * app.canvas.1)
}

/// The button went down once at `from` and up once at `to`.
#[track_caller]
pub fn assert_stroke(app: &App, events: &Events, from: (f64, f64), to: (f64, f64)) {
    assert!(is_at(app, events.only("press"), from), "no press at {from:?} in {events}");
    assert!(is_at(app, events.only("release"), to), "no release at {to:?} in {events}");
}

/// The keys that went down, modifiers aside, written like `control+b`.
pub fn chords(events: &Events) -> Vec<String> {
    let chord = |event: &Value| {
        let modifiers = event["mods"].as_array()?.iter();
        let parts: Vec<_> = modifiers.chain([&event["key"]]).filter_map(Value::as_str).collect();
        Some(parts.join("+")).filter(|chord| !chord.ends_with("_l") && !chord.ends_with("_r"))
    };
    events.named("key_down").into_iter().filter_map(chord).collect()
}
