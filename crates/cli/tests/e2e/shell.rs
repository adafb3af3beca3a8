//! Runs the binary as a person in a shell would.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use testkit::Desk;

/// A command that has ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Ran {
    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).expect(&self.output)
    }

    /// Its lines of JSON.
    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        self.output.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn said(self, text: &str) -> Self {
        assert!(self.output.contains(text) || self.errors.contains(text), "no {text:?}: {self:#?}");
        self
    }
}

pub fn run(desk: &Desk, arguments: &[&str]) -> Ran {
    feed(&mut desk.product(arguments), b"")
}

pub fn call(desk: &Desk, tool: &str, arguments: Value) -> Ran {
    run(desk, &["call", tool, &arguments.to_string()])
}

pub fn wait_for_service(desk: &Desk, name: &str) {
    feed(desk.command("gdbus").args(["wait", "--session", "--timeout", "60", name]), b"").exited(0);
}

pub fn feed(command: &mut Command, input: &[u8]) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("the program starts");
    // It may rightly stop reading.
    let _ = child.stdin.take().expect("piped input").write_all(input);
    let ended = child.wait_with_output().expect("its output");
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: ended.status.code(), output: text(&ended.stdout), errors: text(&ended.stderr) }
}

#[track_caller]
pub fn status(desk: &Desk) -> Value {
    run(desk, &["status"]).exited(0).json()
}

#[track_caller]
pub fn host_pid(desk: &Desk) -> u32 {
    status(desk)["pid"].as_u64().expect("a pid") as u32
}

/// What `agents` lists, each as its name and answer.
#[track_caller]
pub fn answers(desk: &Desk) -> Vec<String> {
    let line = |row: &Value| format!("{} {}", row["name"], row["answer"]).replace('"', "");
    run(desk, &["agents"]).exited(0).rows().iter().map(line).collect()
}

#[track_caller]
pub fn wait_for_answer(desk: &Desk, answer: &str) {
    testkit::until(answer, || answers(desk).iter().any(|listed| listed == answer));
}

/// The desktop's processes that run `desktop-tools ROLE`.
pub fn running(desk: &Desk, role: &str) -> Vec<u32> {
    let names = [crate::BINARY, "desktop-tools"];
    let has_role = |pid: &u32| names.iter().any(|name| testkit::runs(*pid, &[name, role]));
    desk.processes().into_iter().filter(has_role).collect()
}

pub fn signal(pid: u32, signal: rustix::process::Signal) {
    let pid = rustix::process::Pid::from_raw(pid.cast_signed()).expect("a pid");
    rustix::process::kill_process(pid, signal).expect("a live process");
}

/// Leaves only `HOME` and `PATH`, as Codex does, and the mark by which the desktop cleans up.
pub fn bare(command: &mut Command) -> &mut Command {
    let is_kept = |name| matches!(name, Some("HOME" | "PATH" | "DESKTOP_TOOLS_TEST_DESK"));
    let names = command.get_envs().map(|(name, _)| name.to_owned());
    let others: Vec<_> = names.collect();
    for name in others.iter().filter(|name| !is_kept(name.to_str())) {
        command.env_remove(name);
    }
    command
}

/// Puts new copies of the programs into a folder, as an upgrade does. Gives the main one's path.
pub fn install(folder: &Path) -> PathBuf {
    let programs = ["desktop-tools", "desktop-tools-relay"];
    for name in programs {
        // A copy by this process could leave the file open in another test's child, and so busy.
        let mut command = Command::new("install");
        command
            .arg("-D")
            .arg(Path::new(crate::BINARY).with_file_name(name))
            .arg(folder.join("new"));
        assert!(command.status().unwrap().success());
        std::fs::rename(folder.join("new"), folder.join(name)).unwrap();
    }
    folder.join(programs[0])
}
