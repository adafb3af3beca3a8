//! An agent that calls an engine on a fake desktop.

use std::sync::Arc;
use std::time::Duration;

use desktop_tools_engine::{Engine, LanesFolder, Reservations};
use parking_lot::MutexGuard;
use platform::{Clock, Desktop, StopToken, WindowId};
use protocol::{Rendering, Tool};
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::caller::{Approved, RulesByPid};
use crate::fake::{FakeDesktop, World, ms};

/// The deadline of a call, unless a test sets another.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Agent {
    pub desktop: FakeDesktop,
    pub rendering: Rendering,
    pub rules: RulesByPid,
    /// None only while the agent is dropped.
    engine: Option<Engine>,
    lanes: LanesFolder,
}

impl Agent {
    /// Starts an engine on a desktop that `build` fills.
    pub fn new(build: impl FnOnce(&mut World)) -> Self {
        let (desktop, lanes) = (FakeDesktop::new(), Arc::new(tempfile::tempdir().unwrap()));
        build(&mut desktop.world());
        let mut agent = Self {
            desktop,
            rendering: Rendering::Json,
            rules: RulesByPid::default(),
            engine: None,
            lanes,
        };
        agent.restart_host();
        agent
    }

    pub fn restart_host(&mut self) {
        self.engine = Some(Engine::new(Arc::new(self.desktop.clone()), Arc::clone(&self.lanes)));
    }

    /// The clipboard's reservations, as the person's own commands reach them.
    pub fn reservations(&self) -> Reservations {
        Reservations::new(Arc::new(self.desktop.clone()), Arc::clone(&self.lanes))
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.desktop.world()
    }

    /// Asserts what all windows have received since this was last asserted.
    #[track_caller]
    pub fn assert_received(&self, inputs: &[&str]) {
        let log: Vec<_> = self.world().log.drain(..).map(|(_, input)| input).collect();
        assert_eq!(log, inputs);
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.call_until(&self.desktop.stop_after(PATIENCE), tool, arguments)
    }

    /// Calls a tool under a token of the test's, which must come from this desktop.
    pub fn call_until(&self, stop: &StopToken, tool: &str, arguments: Value) -> Answer {
        let (caller, tool) =
            (Arc::new(Approved("ada", self.rules.clone())) as _, Tool::find(tool).unwrap());
        let (engine, start) = (self.engine.as_ref().unwrap(), self.desktop.now());
        let reply = engine.call(&caller, tool, arguments, self.rendering, stop);
        Answer { reply, took: self.desktop.now() - start }
    }

    /// Calls a tool that names a window by `pid` and `window`.
    pub fn call_in(&self, tool: &str, window: WindowId, arguments: Value) -> Answer {
        let pid = self.world().window(window).pid;
        self.call(tool, merged(json!({"pid": pid, "window": window}), arguments))
    }

    /// Calls a tool whose `target` is the app.
    pub fn on_app(&self, tool: &str, pid: u32, arguments: Value) -> Answer {
        self.call(tool, merged(json!({"target": self.app_target(pid)}), arguments))
    }

    /// Calls a tool whose `target` is the window.
    pub fn on_window(&self, tool: &str, window: WindowId, arguments: Value) -> Answer {
        let pid = self.world().window(window).pid;
        let bounds = self.world().window(window).bounds;
        let place = json!({"window_id": window, "bounds": bounds, "is_minimized": false});
        let target = merged(self.app_target(pid), place);
        self.call(tool, merged(json!({"target": target}), arguments))
    }

    fn app_target(&self, pid: u32) -> Value {
        let started = self.world().process(pid).unwrap().started;
        json!({"pid": pid, "process_start_identity_decimal": started.to_string()})
    }

    /// Inspects a window, without a picture.
    #[track_caller]
    pub fn look(&self, window: WindowId) -> Answer {
        self.look_with(window, json!({"screenshot": false}))
    }

    #[track_caller]
    pub fn look_with(&self, window: WindowId, options: Value) -> Answer {
        self.call_in("inspect", window, options).succeeded()
    }

    /// Acts on the snapshot of an earlier answer.
    pub fn act(&self, tool: &str, seen: &Answer, arguments: Value) -> Answer {
        self.call(tool, seen.acting(arguments))
    }

    /// Looks at the window, and acts on the control with that label.
    #[track_caller]
    pub fn act_on(&self, tool: &str, window: WindowId, label: &str, arguments: Value) -> Answer {
        let seen = self.look(window);
        self.act(tool, &seen, merged(json!({"element": seen.id(label)}), arguments))
    }

    #[track_caller]
    pub fn click(&self, seen: &Answer, label: &str) -> Answer {
        self.act("click", seen, json!({"element": seen.id(label)}))
    }

    /// Runs two calls at once. The second starts 1 ms after the first.
    pub fn overlapping(
        &self,
        first: impl Fn() -> Answer + Sync,
        second: impl Fn() -> Answer + Sync,
    ) -> (Answer, Answer) {
        let mut answers = self.desktop.in_parallel(2, |index| {
            if index == 0 {
                return first();
            }
            self.desktop.pass(ms(1));
            second()
        });
        (answers.remove(0), answers.remove(0))
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.engine = None;
        self.desktop.join_threads();
    }
}

/// The fields of both objects. Those of `more` win.
pub fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub fn keys(names: &[&str]) -> Value {
    json!({ "keys": Vec::from_iter(names.iter().map(|key| json!({ "key": key }))) })
}
