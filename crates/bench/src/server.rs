//! An MCP server, ours or the peer's, as a model's client sees it.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testkit::{Agent, CallId, merged};

pub struct Server(Agent);

pub struct Answer {
    pub took: Duration,
    pub result: Value,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        Self(Agent::start(command))
    }

    pub fn pid(&self) -> u32 {
        self.0.server.pid()
    }

    pub fn tools(&self) -> Value {
        self.0.response(self.0.request("tools/list", json!({})))["result"]["tools"].take()
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Answer {
        let started = Instant::now();
        self.finish(self.begin(tool, arguments), started)
    }

    pub fn begin(&self, tool: &str, arguments: Value) -> CallId {
        self.0.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn finish(&self, call: CallId, started: Instant) -> Answer {
        let result = self.0.response(call)["result"].take();
        Answer { took: started.elapsed(), result }
    }

    /// One of our actions, on the snapshot that `seen` holds.
    #[track_caller]
    pub fn act(&self, tool: &str, seen: &Answer, arguments: Value) -> Answer {
        let snapshot = json!({"snapshot": seen.json()["snapshot_id"]});
        self.call(tool, merged(snapshot, arguments)).succeeded()
    }
}

impl Answer {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(!self.is_error(), "{:.2000}", self.text());
        self
    }

    pub fn is_error(&self) -> bool {
        !self.result.is_object() || self.result["isError"] == true
    }

    fn blocks(&self) -> impl Iterator<Item = &Value> {
        self.result["content"].as_array().into_iter().flatten()
    }

    /// What a model reads. The peer's `structuredContent` comes on top of it, and is not counted.
    pub fn text(&self) -> String {
        self.blocks().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
    }

    /// Prints its text if `BENCH_SHOW` is set.
    pub fn show(&self, subject: &str) {
        if std::env::var_os("BENCH_SHOW").is_some() {
            eprintln!("{subject}:\n{}\n", self.text());
        }
    }

    pub fn has_picture(&self) -> bool {
        self.blocks().any(|block| block["type"] == "image")
    }

    /// Our block of JSON.
    pub fn json(&self) -> Value {
        let parsed = |block: &Value| serde_json::from_str(block["text"].as_str()?).ok();
        self.blocks().find_map(parsed).unwrap_or_default()
    }

    /// The id on the first line of our outline that has these words.
    #[track_caller]
    pub fn element(&self, words: &str) -> String {
        let text = self.text();
        let line = text.lines().find(|line| !line.starts_with('{') && line.contains(words));
        let id = line.and_then(|line| line.split(' ').find(|word| word.starts_with("elem_")));
        id.unwrap_or_else(|| panic!("no {words} in {text}")).to_owned()
    }

    /// The peer's token for the first row of its tree that has these words.
    #[track_caller]
    pub fn token(&self, words: &str) -> String {
        let text = self.text();
        let mut lines = text.lines().filter(|line| line.contains(words));
        let row = lines.find_map(|line| line.split_once('[')?.1.split_once(']'));
        let snapshot = self.result["structuredContent"]["snapshot_id"].as_str().zip(row);
        let (snapshot, (row, _)) = snapshot.unwrap_or_else(|| panic!("no {words} in {text}"));
        format!("{snapshot}:{row}")
    }
}
