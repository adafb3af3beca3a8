//! The reference host in C, built as its users would build it, and the Node program that calls it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use testkit::{Agent, Desk, Lines, Process, Toolkit, until_some};

use crate::shell::feed;
use crate::stage::Stage;

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Cargo builds it beside the tests.
pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libdesktop_tools.so")
}

pub fn socket(desk: &Desk) -> PathBuf {
    desk.folder().join("run/my-app/desktop.sock")
}

/// The app's own copy of our program, under a name of its choice.
pub fn client(desk: &Desk) -> PathBuf {
    let copy = desk.folder().join("my-app/my-client");
    if !copy.exists() {
        feed(desk.command("install").args(["-D", crate::BINARY]).arg(&copy), b"").exited(0);
    }
    copy
}

/// Gives the command that runs the program.
pub fn compile(desk: &Desk, code: &Path) -> Command {
    let (folder, program) = (desk.folder(), desk.folder().join("my-host"));
    if !program.exists() {
        symlink(library(), folder.join("libdesktop_tools.so.0")).unwrap();
        let mut cc = desk.command("cc");
        cc.args([
            "-std=c11",
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Werror",
            "-fanalyzer",
            "-Wl,-rpath,$ORIGIN",
        ]);
        cc.arg("-I").arg(source("crates/ffi/include")).arg("-o").args([&program, code, &library()]);
        feed(&mut cc, b"").exited(0);
    }
    desk.command(program)
}

pub fn consumer(desk: &Desk, client: &Path, deadline: Option<u32>) -> Agent {
    let mut node = desk.command("node");
    node.args([&source("crates/cli/tests/sdk/consumer.js"), client, &socket(desk)]);
    Agent::without_handshake(node.args(deadline.map(|it| it.to_string())))
}

/// The usual scene, with the C host and the Node program in it.
pub fn stage(toolkit: Toolkit) -> (Stage, Embedder) {
    let desk = crate::desk();
    let (host, embedder) = Embedder::open(&desk, &socket(&desk), &client(&desk));
    embedder.start();
    let agent = consumer(&desk, &client(&desk), None);
    (Stage::around(desk.app(toolkit), host, agent, desk), embedder)
}

pub struct Embedder(pub Lines);

impl Embedder {
    /// Its host is not started yet.
    pub fn open(desk: &Desk, socket: &Path, client: &Path) -> (Process, Self) {
        let mut command = compile(desk, &source("crates/ffi/examples/host.c"));
        // So that resident memory is what is in use, and not what the allocator keeps.
        command.env("MALLOC_ARENA_MAX", "1").env("MALLOC_MMAP_THRESHOLD_", "32768");
        let (process, lines) = Lines::start(command.args([socket, client]), "it");
        (process, Self(lines))
    }

    /// Gives the status after the command.
    #[track_caller]
    pub fn tell(&self, command: &str) -> Value {
        self.0.send(command);
        self.show("status")
    }

    #[track_caller]
    pub fn show(&self, subject: &str) -> Value {
        self.0.send(subject);
        self.hear(subject)[subject].take()
    }

    #[track_caller]
    pub fn hear(&self, field: &str) -> Value {
        self.0.take(|line| !line[field].is_null()).unwrap()
    }

    #[track_caller]
    pub fn reach(&self, state: &str) -> Value {
        until_some(state, || Some(self.show("status")).filter(|it| it["state"] == state))
    }

    #[track_caller]
    pub fn start(&self) {
        self.tell("start");
        self.reach("ready");
    }

    #[track_caller]
    pub fn stop(&self) {
        self.tell("stop");
        self.reach("stopped");
    }
}

/// A process's threads and children, and its open files beyond the standard three.
pub fn holdings(pid: u32) -> Vec<String> {
    let list = |part| fs::read_dir(format!("/proc/{pid}/{part}")).unwrap().flatten();
    let read = |task: fs::DirEntry| {
        ["comm", "children"].map(|it| fs::read_to_string(task.path().join(it)))
    };
    let tasks = list("task").flat_map(read).flatten().map(|text| text.trim().to_owned());
    let files = list("fd").skip(3).flat_map(|file| fs::read_link(file.path()));
    let mut all: Vec<_> = tasks.chain(files.map(|it| it.display().to_string())).collect();
    all.retain(|name| !name.is_empty());
    all.sort();
    all
}
