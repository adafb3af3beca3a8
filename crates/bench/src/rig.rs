//! One private desktop, with both servers on it.

use std::path::PathBuf;

use serde_json::{Value, json};
use testkit::{Desk, Process, merged};

use crate::scenes::Scene;
use crate::server::{Answer, Server};

const NO_TELEMETRY: [(&str, &str); 3] = [
    ("DO_NOT_TRACK", "1"),
    ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "false"),
    ("CUA_DRIVER_RS_UPDATE_CHECK", "false"),
];

pub struct Programs {
    pub ours: PathBuf,
    pub peer: PathBuf,
    /// How often each side does each piece of work.
    pub rounds: usize,
}

impl Programs {
    pub fn desk(&self) -> Desk {
        Desk::with_screen(&self.ours, 1920, 1080)
    }

    /// In its fastest mode.
    pub fn start_peer(&self, desk: &Desk) -> Server {
        Server::start(desk.command(&self.peer).args(["mcp", "--no-overlay"]).envs(NO_TELEMETRY))
    }
}

pub struct Rig {
    pub ours: Server,
    pub host: Process,
    pub desk: Desk,
}

impl Rig {
    pub fn on(desk: Desk) -> Self {
        let host = desk.host();
        Self { ours: Server::start(&mut desk.product(&["mcp"])), host, desk }
    }

    #[track_caller]
    pub fn inspect(&self, scene: &Scene) -> Answer {
        self.ours.call("desktop_inspect", scene.ours(json!({}))).succeeded()
    }

    #[track_caller]
    pub fn query(&self, scene: &Scene, words: &str) -> Answer {
        self.ours.call("desktop_inspect", scene.ours(json!({"query": words}))).succeeded()
    }
}

/// The peer's tree and picture, with its usual limits.
#[track_caller]
pub fn window_state(peer: &Server, scene: &Scene) -> Answer {
    peer.call("get_window_state", theirs(scene, json!({"include_screenshot": true}))).succeeded()
}

pub fn theirs(scene: &Scene, others: Value) -> Value {
    merged(json!({"pid": scene.pid, "window_id": scene.window}), others)
}
