//! An agent at work in the mail app.

use std::sync::Arc;

use desktop_tools_engine::Engine;
use parking_lot::{Mutex, MutexGuard};
use platform::WindowId;
use protocol::{Rendering, Tool};
use serde_json::{Value, json};

use crate::fake::{Approved, Fake};
use crate::mail::{Mail, PID};

pub struct Agent {
    pub desktop: Arc<Fake<Mail>>,
    engine: Engine,
}

impl Agent {
    pub fn new(mail: Mail) -> Self {
        let (desktop, lanes) = (Arc::new(Fake(Mutex::new(mail))), tempfile::tempdir().unwrap());
        Self { engine: Engine::new(desktop.clone(), Arc::new(lanes)), desktop }
    }

    pub fn mail(&self) -> MutexGuard<'_, Mail> {
        self.desktop.0.lock()
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        let (caller, tool) = (Arc::new(Approved("ada")) as _, Tool::find(tool).unwrap());
        self.engine.call(&caller, tool, arguments, Rendering::Json, &crate::patience()).data
    }

    pub fn look(&self, window: WindowId) -> Value {
        self.call("inspect", json!({ "pid": PID, "window": window }))
    }

    pub fn act(&self, seen: &Value, tool: &str, mut arguments: Value) -> Value {
        (arguments["snapshot"], arguments["observe"]) =
            (seen["snapshot_id"].clone(), "none".into());
        self.call(tool, arguments)
    }
}

/// The id of the element with that label, counted from 0 among its like.
pub fn element(seen: &Value, label: &str, index: usize) -> Value {
    let all = seen["ui_elements"].as_array().unwrap_or_else(|| panic!("{seen}"));
    all.iter().filter(|it| it["label"] == label).nth(index).unwrap()["id"].clone()
}

pub fn keys(names: &[&str]) -> Value {
    json!({ "keys": Vec::from_iter(names.iter().map(|key| json!({ "key": key }))) })
}
