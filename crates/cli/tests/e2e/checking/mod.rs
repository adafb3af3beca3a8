//! Checking an app from a shell: named desktops, `do`, `run` and traces. The app's own log is the judge.

mod desktops;
mod launching;
mod replaying;
mod running;
mod tracing;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use testkit::Desk;

use crate::shell::{Ran, feed, run};

const APP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/fixtures/login.py");
const PYTHON: &str = "/usr/bin/python3";

/// A named desktop with a trace. Commands go there by the variable.
struct Check {
    desk: Desk,
}

impl Check {
    fn start() -> Self {
        Self::on(crate::desk())
    }

    fn on(mut desk: Desk) -> Self {
        run(&desk, &["headless", "start", "check", "--trace", "trace"]).exited(0);
        desk.set_variable("DESKTOP_TOOLS_DESKTOP", "check");
        Self { desk }
    }

    fn with_app() -> Self {
        let check = Self::start();
        check.run(&["do", "launch", "--", PYTHON, APP, "log"]).exited(0);
        check
    }

    fn run(&self, words: &[&str]) -> Ran {
        run(&self.desk, words)
    }

    /// `do`, in the app's window.
    fn act(&self, tool: &str, flags: &[&str]) -> Ran {
        self.run(&[&["do", tool, "--on", "Login"], flags].concat())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.desk.folder().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The values that the app has logged under that name.
    fn logged(&self, name: &str) -> Value {
        let value = |line| serde_json::from_str::<Value>(line).unwrap().get(name).cloned();
        self.text("log").lines().filter_map(value).collect()
    }

    fn stop(&self) {
        self.run(&["headless", "stop", "check"]).exited(0);
    }

    /// Stops the desktop, and saves its trace as `steps.json`.
    fn export(&self) -> String {
        self.stop();
        let steps = self.run(&["trace", "steps", "trace"]).exited(0).output;
        fs::write(self.path("steps.json"), &steps).unwrap();
        steps
    }

    /// Runs `steps.json` on a fresh desktop, with a fresh log.
    fn replay(&self, variables: &[(&str, &str)]) -> Ran {
        let _ = fs::remove_file(self.path("log"));
        let mut command = self.desk.product(&["run", "steps.json", "--headless"]);
        let names = Vec::from_iter(variables.iter().map(|it| it.0)).join(",");
        feed(command.envs(variables.iter().copied()).env("DESKTOP_TOOLS_PASS_ENV", names), b"")
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.run(&["headless", "stop", "check"]);
    }
}

fn launch_step() -> Value {
    json!({"tool": "launch", "application": {"path": PYTHON}, "args": [APP, "log"]})
}
