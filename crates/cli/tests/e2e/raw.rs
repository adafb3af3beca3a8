//! A client of the test host's socket that shares no code with ours.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;

use serde_json::Value;
use testkit::{Desk, Process};

pub struct Raw(pub UnixStream);

impl Raw {
    /// A host that admits the test's own program.
    pub fn host(desk: &Desk) -> Process {
        let program = std::env::current_exe().expect("this test's program");
        desk.start_host(desk.product(&["host", "--allow-all", "--client"]).arg(program))
    }

    pub fn connect(desk: &Desk) -> Self {
        let stream = UnixStream::connect(desk.state().join("desktop.sock")).expect("a host");
        stream.set_read_timeout(Some(testkit::PATIENCE)).expect("a timeout");
        Self(stream)
    }

    pub fn greeted(desk: &Desk) -> Self {
        let mut raw = Self::connect(desk);
        let answer = raw.ask(r#"{"type":"hello","capabilities":["desktop-tools.protocol.1"]}"#);
        assert_eq!(answer["type"], "hello");
        raw
    }

    pub fn write(&mut self, length: usize, body: &str) {
        let frame = [&(length as u32).to_be_bytes(), body.as_bytes()].concat();
        self.0.write_all(&frame).expect("the host reads");
    }

    pub fn read(&mut self) -> Value {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).expect("an answer");
        let body = (&self.0).take(u32::from_be_bytes(length).into());
        serde_json::from_reader(body).expect("JSON")
    }

    pub fn ask(&mut self, json: &str) -> Value {
        self.write(json.len(), json);
        self.read()
    }
}
