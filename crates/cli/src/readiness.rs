//! How a child says that it is ready: with its first line of output, the readiness line.

use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use peer::Program;
use protocol::timing::CHILD_START_LIMIT;
use protocol::{Code, Error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

/// Waits for the first line of a child whose output is piped. A child that gives none is killed.
pub fn first_line(child: &mut Child) -> Option<String> {
    let line = first_line_of(Box::new(child.stdout.take()?));
    if line.is_none() {
        let _ = child.kill();
        let _ = child.wait();
    }
    line
}

pub fn first_line_of(output: Box<dyn Read + Send>) -> Option<String> {
    let mut output = BufReader::new(output);
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut line = String::new();
        let _ = output.read_line(&mut line);
        let _ = sender.send(line);
        // A closed pipe would kill whatever prints later.
        io::copy(&mut output, &mut io::sink())
    });
    receiver.recv_timeout(CHILD_START_LIMIT).ok().filter(|line| !line.is_empty())
}

/// A command that runs this program again, with its output piped and none of our own streams.
pub fn this_program(arguments: &[&str]) -> Command {
    let mut command = Command::new(Program::own().map_or("desktop-tools".into(), |own| own.path));
    // A copy under another of our names would take that role.
    command.arg0("desktop-tools");
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// Prints the readiness line, for which the parent waits in [`start`].
pub fn report<T: Serialize>(readiness: Result<T, &Error>) {
    crate::print(json!(readiness));
}

/// Runs a command made by [`this_program`] until it is ready. `code` is for a child that says nothing.
pub fn start<T: DeserializeOwned>(command: &mut Command, code: Code) -> Result<(Child, T), Error> {
    let mut child = command.spawn().map_err(|cause| {
        Error::new(code, format!("{} cannot be run: {cause}.", command.get_program().display()))
    })?;
    let reported = first_line(&mut child).and_then(|line| serde_json::from_str(&line).ok());
    let silent = || {
        let role = command.get_args().next().unwrap_or_default().display();
        Err(Error::new(code, format!("`desktop-tools {role}` ended or hung while starting.")))
    };
    match reported.unwrap_or_else(silent) {
        Ok(value) => Ok((child, value)),
        Err(error) => {
            let _ = child.wait();
            Err(error)
        }
    }
}
