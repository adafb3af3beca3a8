//! A desktop for one test.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::{Agent, App, Person, Process, Terminal, Toolkit, process, system, until};

/// The variable that marks a desktop's processes. Each inherits it, however far it detaches itself.
pub(crate) const MARK: &str = "DESKTOP_TOOLS_TEST_DESK";
const FOLDERS: [(&str, &str); 8] = [
    ("HOME", "home"),
    ("TMPDIR", "tmp"),
    ("XDG_RUNTIME_DIR", "run"),
    ("XDG_CACHE_HOME", "home/.cache"),
    ("XDG_CONFIG_HOME", "home/.config"),
    ("XDG_DATA_HOME", "home/.local/share"),
    ("XDG_STATE_HOME", "home/.local/state"),
    ("DESKTOP_TOOLS_STATE", "home/.local/state/desktop-tools"),
];

/// A desktop's folder and environment. Nothing of the developer's own session leaks in.
pub(crate) struct Home {
    folder: TempDir,
    pub variables: Vec<(&'static str, String)>,
}

impl Home {
    pub fn new() -> Self {
        // Not under TMPDIR, which may be too long for the sockets inside.
        let root = Path::new("/tmp").canonicalize().expect("/tmp");
        let folder = tempfile::Builder::new().prefix("desk-").tempdir_in(root).expect("a folder");
        let mut variables = vec![
            (MARK, folder.path().display().to_string()),
            ("PATH", std::env::var("PATH").expect("PATH")),
            ("LANG", "C.UTF-8".into()),
            ("GSETTINGS_BACKEND", "memory".into()),
            ("GIO_USE_VFS", "local".into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        for (name, path) in FOLDERS {
            let path = folder.path().join(path);
            DirBuilder::new().recursive(true).mode(0o700).create(&path).expect("a folder");
            variables.push((name, path.display().to_string()));
        }
        Self { folder, variables }
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let log = File::options().create(true).append(true).open(self.log()).expect("a log");
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.clone()).current_dir(self.path());
        command.stdin(Stdio::null()).stderr(log);
        command
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn log(&self) -> PathBuf {
        self.path().join("stderr.log")
    }

    /// The `NAME=value` entry that marks this desktop's processes.
    pub fn mark(&self) -> String {
        format!("{MARK}={}", self.path().display())
    }

    fn processes(&self) -> Vec<u32> {
        system::marked_with(&self.mark())
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let diagnostics = self.path().join("home/.local/state/desktop-tools/diagnostic.log");
            for (name, path) in
                [("host's log", diagnostics), ("desktop's standard error", self.log())]
            {
                let log = fs::read(path).unwrap_or_default();
                let end = &log[log.len().saturating_sub(3000)..];
                eprintln!("The end of the {name}:\n{}", String::from_utf8_lossy(end));
            }
        }
        for pid in self.processes() {
            process::signal(pid, Signal::KILL);
        }
    }
}

/// One test's desktop: a session and a home folder. All that was started on it ends when this is
/// dropped.
pub struct Desk {
    binary: PathBuf,
    _services: Vec<Process>,
    pub session: Arc<system::AnySession>,
    home: Home,
}

impl Desk {
    /// Starts a desktop. `binary` is the `desktop-tools` under test.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        system::desk(binary.into())
    }

    pub(crate) fn of(
        binary: PathBuf,
        home: Home,
        session: Arc<system::AnySession>,
        services: Vec<Process>,
    ) -> Self {
        Self { binary, _services: services, session, home }
    }

    /// Sets a variable for all that is started from now on.
    pub fn set_variable(&mut self, name: &'static str, value: impl ToString) {
        self.home.variables.push((name, value.to_string()));
    }

    #[track_caller]
    pub fn variable(&self, name: &str) -> &str {
        &self.home.variables.iter().rfind(|(set, _)| *set == name).expect("a variable").1
    }

    /// A folder for the test's own files. `home` inside it is `HOME`.
    pub fn folder(&self) -> &Path {
        self.home.path()
    }

    /// The product's state folder, which is also the default one for this `HOME`.
    pub fn state(&self) -> PathBuf {
        self.folder().join("home/.local/state/desktop-tools")
    }

    /// All that this desktop's programs wrote to standard error.
    pub fn standard_error(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.home.log()).expect("the log")).into_owned()
    }

    /// The live processes that were started on this desktop, directly or not.
    pub fn processes(&self) -> Vec<u32> {
        self.home.processes()
    }

    /// The pids of the desktop's Wayland relays.
    pub fn relays(&self) -> Vec<u32> {
        let name = |pid| std::fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
        self.processes().into_iter().filter(|pid| name(*pid) == "wayland-relay\n").collect()
    }

    /// A command that runs on this desktop. Its standard error goes to the desktop's log.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.home.command(program)
    }

    /// `desktop-tools` with these arguments.
    pub fn product(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(arguments);
        command
    }

    /// Runs a file of `fixtures/`, or any script given by its absolute path.
    pub fn python(&self, script: impl AsRef<Path>) -> Command {
        let mut command = self.command("/usr/bin/python3");
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(script));
        command
    }

    /// Starts a host that serves everyone, and waits until it answers.
    #[track_caller]
    pub fn host(&self) -> Process {
        self.start_host(&mut self.product(&["host", "--allow-all"]))
    }

    /// Starts a host that asks for consent.
    #[track_caller]
    pub fn asking_host(&self) -> Process {
        self.start_host(&mut self.product(&["host"]))
    }

    #[track_caller]
    pub fn start_host(&self, command: &mut Command) -> Process {
        let host = Process::start(command.stdout(Stdio::null()), "it");
        until("the host answers", || {
            assert!(host.is_running(), "the host ended at once");
            let mut status = self.product(&["status"]);
            status.stderr(Stdio::null()).output().expect("status runs").status.success()
        });
        host
    }

    /// An MCP client of `mcp --json`.
    #[track_caller]
    pub fn agent(&self) -> Agent {
        Agent::start(&mut self.product(&["mcp", "--json"]))
    }

    /// An MCP client of `mcp`, which gets the outline.
    #[track_caller]
    pub fn model(&self) -> Agent {
        Agent::start(&mut self.product(&["mcp"]))
    }

    /// Like [`Self::agent`], but the host sees another program behind the client.
    #[track_caller]
    pub fn other_agent(&self) -> Agent {
        self.agent_named("other")
    }

    #[track_caller]
    pub fn agent_named(&self, name: &str) -> Agent {
        Agent::start(&mut self.product_under(name, &["mcp", "--json"]))
    }

    /// An agent that the person has allowed beforehand.
    #[track_caller]
    pub fn approved_agent(&self, name: &str) -> Agent {
        self.confirm(&["agents", "allow", &self.agent_script(name).to_string_lossy()]);
        self.agent_named(name)
    }

    /// `desktop-tools`, run by the agent of that name.
    pub fn product_under(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = self.python(self.agent_script(name));
        command.arg(&self.binary).args(arguments);
        command
    }

    /// The program of the agent of that name.
    pub fn agent_script(&self, name: &str) -> PathBuf {
        let script = self.folder().join(format!("{name}.py"));
        if !script.exists() {
            fs::create_dir_all(script.parent().expect("a folder")).expect("a folder");
            fs::write(&script, include_str!("../fixtures/other_agent.py")).expect("a script");
        }
        script
    }

    /// The person runs a command on a terminal, and answers its question with yes.
    #[track_caller]
    pub fn confirm(&self, arguments: &[&str]) {
        Terminal::run(self.product(arguments)).asking().enter("y").exited(0);
    }

    #[track_caller]
    pub fn app(&self, toolkit: Toolkit) -> App {
        self.app_with(toolkit, &[])
    }

    /// Starts a fixture app. `options` are those of `fixtures/common.py`, such as `--no-tree` or
    /// `--title`.
    #[track_caller]
    pub fn app_with(&self, toolkit: Toolkit, options: &[&str]) -> App {
        let (mut command, needs) = system::fixture(self, toolkit);
        App::start(self, command.args(options), needs)
    }

    /// Covers all windows so far with the person's own, and gives it the focus.
    #[track_caller]
    pub fn person(&self) -> Person {
        Person::arrive(self)
    }
}
