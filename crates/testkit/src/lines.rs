//! A conversation with a child in lines of JSON.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use serde_json::Value;

use crate::{PATIENCE, Process};

#[derive(Default)]
struct Received {
    lines: Vec<Value>,
    ended: bool,
}

/// A child's standard input and output, as lines of JSON.
pub struct Lines {
    input: Mutex<Option<ChildStdin>>,
    output: Arc<(Mutex<Received>, Condvar)>,
}

impl Lines {
    #[track_caller]
    pub fn start(command: &mut Command, package: &str) -> (Process, Self) {
        let mut process =
            Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()), package);
        let reader = BufReader::new(process.child.stdout.take().expect("piped output"));
        let output = Arc::new((Mutex::new(Received::default()), Condvar::new()));
        let shared = Arc::clone(&output);
        std::thread::spawn(move || {
            let (received, changed) = &*shared;
            for line in reader.lines().map_while(Result::ok) {
                let value = serde_json::from_str(&line).unwrap_or(Value::String(line));
                received.lock().lines.push(value);
                changed.notify_all();
            }
            received.lock().ended = true;
            changed.notify_all();
        });
        let input = Mutex::new(process.child.stdin.take());
        (process, Self { input, output })
    }

    #[track_caller]
    pub fn send(&self, line: &str) {
        let mut input = self.input.lock();
        writeln!(input.as_mut().expect("open input"), "{line}").expect("the child reads its input");
    }

    pub fn close_input(&self) {
        self.input.lock().take();
    }

    /// Waits until `pick` finds something among the lines so far, which it may remove.
    pub fn wait<T>(&self, mut pick: impl FnMut(&mut Vec<Value>) -> Option<T>) -> Result<T, String> {
        let (received, changed) = &*self.output;
        let deadline = Instant::now() + PATIENCE;
        let mut received = received.lock();
        loop {
            if let Some(found) = pick(&mut received.lines) {
                return Ok(found);
            }
            if received.ended || changed.wait_until(&mut received, deadline).timed_out() {
                let why = if received.ended { "it ended" } else { "time ran out" };
                return Err(format!("{why} after {}", Value::from(received.lines.clone())));
            }
        }
    }

    /// Waits for the first line that is `wanted`, and removes it.
    pub fn take(&self, wanted: impl Fn(&Value) -> bool) -> Result<Value, String> {
        self.wait(|lines| lines.iter().position(&wanted).map(|index| lines.remove(index)))
    }

    /// Waits until the child has closed its output, and takes what is left.
    pub fn rest(&self) -> Vec<Value> {
        let (received, changed) = &*self.output;
        let mut received = received.lock();
        changed.wait_while_for(&mut received, |received| !received.ended, PATIENCE);
        std::mem::take(&mut received.lines)
    }

    pub fn with<T>(&self, read: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        read(&mut self.output.0.lock().lines)
    }
}
