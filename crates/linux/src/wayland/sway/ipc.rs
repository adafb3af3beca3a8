//! sway's IPC socket.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Error, Result};
use serde::de::DeserializeOwned;

use crate::wayland::{failed, lost};

const MAGIC: &[u8] = b"i3-ipc";

#[derive(Clone, Copy)]
pub enum Message {
    Run = 0,
    Workspaces = 1,
    Subscribe = 2,
    Tree = 4,
    Version = 7,
    Inputs = 100,
}

pub struct Ipc(pub UnixStream);

impl Ipc {
    pub fn open(path: &Path) -> Result<Self> {
        let stream = UnixStream::connect(path).map_err(lost)?;
        stream.set_read_timeout(Some(COMPOSITOR_ANSWER_LIMIT)).map_err(lost)?;
        Ok(Self(stream))
    }

    pub fn ask<T: DeserializeOwned>(&mut self, message: Message, text: &str) -> Result<T> {
        let numbers = [text.len() as u32, message as u32].map(u32::to_ne_bytes);
        self.0
            .write_all(&[MAGIC, numbers.as_flattened(), text.as_bytes()].concat())
            .map_err(lost)?;
        self.next()
    }

    /// The next answer or event. A title need not be UTF-8.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut read = || -> io::Result<Vec<u8>> {
            let mut head = [0; 14];
            self.0.read_exact(&mut head)?;
            let mut body =
                vec![0; u32::from_ne_bytes([head[6], head[7], head[8], head[9]]) as usize];
            self.0.read_exact(&mut body).map(|()| body)
        };
        serde_json::from_str(&String::from_utf8_lossy(&read().map_err(lost)?)).map_err(failed)
    }

    /// Runs a command. No text from an app or a caller may be part of a command.
    pub fn run(&mut self, command: &str) -> Result<()> {
        let results: Vec<serde_json::Value> = self.ask(Message::Run, command)?;
        let Some(index) = results.iter().position(|result| result["success"] != true) else {
            return Ok(());
        };
        // The parts before the one that failed have had their effect.
        let code = if index == 0 { Code::Unsupported } else { Code::DesktopRequestFailed };
        Err(Error::new(code, format!("sway declined: {}.", results[index]["error"])))
    }
}
