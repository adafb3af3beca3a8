//! Starting a program, and telling its windows from the others.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::{env, io, iter};

use platform::{
    App, Code, Document, Error, Launched, Printed, Process, Program, Result, Task, Window,
    WriteError,
};

use super::describing;
use super::entries::{self, DesktopEntry};
use super::output::OutputFile;
use super::proc::{self, Stat};
use crate::session::Session;

/// Terminal emulators in order of preference, each with the arguments that come before a command.
const TERMINALS: [&[&str]; 3] =
    [&["xdg-terminal-exec"], &["x-terminal-emulator", "-e"], &["xterm", "-e"]];
/// The longest chain of parents that is followed. It is read piece by piece, so a reused pid could
/// close it into a cycle.
const MOST_ANCESTORS: usize = 64;

/// What to run.
struct LaunchPlan {
    /// The executable or desktop entry that was asked for.
    source: PathBuf,
    program: PathBuf,
    arguments: Vec<String>,
    /// What an interpreter would run.
    script: Option<String>,
    folder: Option<PathBuf>,
    variables: BTreeMap<String, String>,
    name: String,
    bundle_id: Option<String>,
}

/// A program that was launched.
#[derive(Clone)]
pub struct Started {
    plan: Arc<LaunchPlan>,
    process: Process,
    exit: Arc<OnceLock<ExitStatus>>,
    /// None if no file could be made for it, which is no reason not to start.
    output: Option<Arc<OutputFile>>,
}

/// Starts the program in a session of its own. `wayland_display` is asked only if the task names
/// none itself.
pub fn launch(
    program: &Program,
    task: Task,
    wayland_display: impl FnOnce() -> Option<OsString>,
) -> Result<Started, WriteError> {
    const WAYLAND_DISPLAY: &str = "WAYLAND_DISPLAY";
    let plan = LaunchPlan::new(program, task).map_err(WriteError::Rejected)?;
    let failed = |error: io::Error| {
        let message = format!("{} could not be started: {error}.", plan.program.display());
        Error::new(Code::LaunchFailed, message)
    };
    let mut command = plan.command();
    if !plan.variables.contains_key(WAYLAND_DISPLAY) {
        command.envs(wayland_display().map(|it| (WAYLAND_DISPLAY, it)));
    }
    let output = OutputFile::of(&mut command);
    let output = output.inspect_err(|error| tracing::warn!(%error, "the output is not kept")).ok();
    let mut child = command.spawn().map_err(|error| WriteError::Rejected(failed(error)))?;
    // It has not been reaped, so it is in /proc even if it has ended.
    let unknown = Process { pid: child.id(), started: 0 };
    let process = Stat::of(child.id()).map_or(unknown, |stat| stat.process);
    let exit = Arc::new(OnceLock::new());
    let ending = Arc::clone(&exit);
    std::thread::Builder::new()
        .name("reaper".to_owned())
        .spawn(move || child.wait().map(|status| ending.set(status)))
        .map_err(|error| WriteError::Failed(failed(error)))?;
    Ok(Started { plan: Arc::new(plan), process, exit, output })
}

impl LaunchPlan {
    fn new(program: &Program, task: Task) -> Result<Self> {
        let mut plan = Self::of_program(program, task)?;
        if let Task::Run(invocation) = task {
            let mut operands = invocation.arguments.iter().filter(|word| !word.starts_with('-'));
            plan.script = plan.script.or(operands.next().cloned());
            plan.arguments.extend_from_slice(&invocation.arguments);
            plan.variables.clone_from(&invocation.variables);
            plan.folder = invocation.folder.clone().or(plan.folder);
        }
        Ok(plan)
    }

    fn of_program(program: &Program, task: Task) -> Result<Self> {
        match program {
            Program::BundleId(id) => Self::from_entry(installed_as(id)?, task),
            Program::Path(path) if !path.exists() => {
                Err(not_found(format!("There is no file {}.", path.display())))
            }
            Program::Path(path) if path.extension().is_some_and(|end| end == "desktop") => {
                let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let message = format!("{} does not describe an app.", path.display());
                Self::from_entry(
                    DesktopEntry::read(id, path).ok_or(Error::new(Code::LaunchFailed, message))?,
                    task,
                )
            }
            Program::Path(path) => Ok(Self::from_executable(path, task)),
        }
    }

    fn from_executable(path: &Path, task: Task) -> Self {
        let installed = entries::installed();
        // An entry that needs a terminal is that of an interpreter's prompt, and not of its scripts.
        let entry = entries::for_program(&installed, path).filter(|it| !it.needs_terminal);
        let file_name = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            source: path.to_owned(),
            program: path.to_owned(),
            arguments: Vec::from_iter(document(task)),
            script: None,
            folder: None,
            variables: BTreeMap::new(),
            name: entry.map_or_else(file_name, |entry| entry.name.clone()),
            bundle_id: entry.map(|entry| entry.id.clone()),
        }
    }

    fn from_entry(entry: DesktopEntry, task: Task) -> Result<Self> {
        let failed =
            |why| Error::new(Code::LaunchFailed, format!("{} {why}.", entry.file.display()));
        let mut words = match task {
            Task::Command(title) => entry
                .actions
                .iter()
                .find(|it| it.0 == title)
                .map(|it| it.1.clone())
                .unwrap_or_default(),
            _ => match document(task) {
                None => entry.command.clone(),
                Some(document) => entry.command_for(&document).ok_or_else(|| {
                    failed("would make the document part of a command".to_owned())
                        .with_hint("Give the program's own path as `application`.")
                })?,
            },
        };
        if words.is_empty() {
            return Err(failed("has no valid Exec line".to_owned()));
        }
        if entry.needs_terminal {
            let terminal = TERMINALS.into_iter().find(|words| on_path(words[0]).is_some());
            let terminal = terminal.ok_or_else(|| failed("needs a terminal".to_owned()))?;
            words.splice(..0, terminal.iter().map(|word| (*word).to_owned()));
        }
        let name = words.remove(0);
        let missing = || failed(format!("runs {name}, which is not installed"));
        Ok(Self {
            program: on_path(&name).ok_or_else(missing)?,
            arguments: words,
            script: entry.command.into_iter().skip(1).find(|word| !word.starts_with('-')),
            source: entry.file,
            folder: entry.folder,
            variables: BTreeMap::new(),
            name: entry.name,
            bundle_id: Some(entry.id),
        })
    }

    #[allow(unsafe_code)]
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        let mut variables = Session::find().variables;
        let home = || env::home_dir().filter(|home| home.is_dir());
        let folder = self.folder.clone().or_else(home).unwrap_or("/".into());
        variables.insert("PWD".into(), folder.clone().into());
        variables.extend(self.variables.iter().map(|(name, value)| (name.into(), value.into())));
        describing::switch_on(&mut variables, &self.program);
        super::profiles::choose(&mut variables, &self.program, &self.arguments);
        command.args(&self.arguments).env_clear().envs(variables);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .current_dir(folder);
        // SAFETY: setsid is one system call, which takes no lock and allocates nothing.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        command
    }

    /// Whether the process runs this program, and for an interpreter, this script.
    fn is_run_by(&self, pid: u32) -> bool {
        let arguments = proc::arguments(pid);
        if proc::executable(pid) != self.program.canonicalize().ok() {
            return arguments.first() == Some(&self.program);
        }
        self.script.as_ref().is_none_or(|script| arguments.contains(&script.into()))
    }
}

fn document(task: Task) -> Option<String> {
    match task {
        Task::Open(Document::Path(path)) => Some(path.display().to_string()),
        Task::Open(Document::Url(url)) => Some(url.clone()),
        Task::Run(_) | Task::Command(_) => None,
    }
}

fn installed_as(id: &str) -> Result<DesktopEntry> {
    let installed = entries::read_all();
    let with_id = |id| installed.iter().find(|entry| entry.id == id);
    let entry = with_id(id)
        .or_else(|| with_id(id.strip_suffix(".desktop")?))
        .or_else(|| entries::for_class(&installed, id, ""));
    entry.cloned().ok_or_else(|| {
        let part = id.to_lowercase();
        let ids = installed.iter().map(|entry| entry.id.as_str());
        let similar: Vec<_> = ids.filter(|id| id.to_lowercase().contains(&part)).take(5).collect();
        let error = not_found(format!("No desktop entry has the id {id:?}."));
        match similar[..] {
            [] => error,
            _ => error.with_hint(format!("Similar ids: {}.", similar.join(", "))),
        }
    })
}

fn not_found(message: String) -> Error {
    let hint = "Give the absolute path of an executable, or the id of an installed desktop entry.";
    Error::new(Code::AppNotFound, message).with_hint(hint)
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    in_folders(name, &env::var_os("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin".into()))
}

/// The program of that name in a list of folders that is written as `PATH` is.
pub fn in_folders(name: &str, folders: &OsStr) -> Option<PathBuf> {
    let runs = |file: &PathBuf| {
        file.is_absolute()
            && file.is_file()
            && rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
    };
    env::split_paths(folders).map(|folder| folder.join(name)).find(runs)
}

impl Launched for Started {
    fn app(&self) -> App {
        let (name, bundle_id) = (self.plan.name.clone(), self.plan.bundle_id.clone());
        App { process: self.process, name, bundle_id }
    }

    fn path(&self) -> PathBuf {
        self.plan.source.clone()
    }

    fn owns(&self, window: &Window) -> bool {
        let owner = window.app.process;
        // Its session outlives it, and so finds the children of a wrapper that has ended.
        let mut lineage = iter::successors(Stat::of(owner.pid), |stat| Stat::of(stat.parent));
        if lineage.by_ref().take(MOST_ANCESTORS).any(|stat| stat.session == self.process.pid) {
            return true;
        }
        let handed_over = owner.started <= self.process.started || self.exit().is_some();
        let same_entry =
            self.plan.bundle_id.is_some() && self.plan.bundle_id == window.app.bundle_id;
        handed_over && (same_entry || self.plan.is_run_by(owner.pid))
    }

    fn exit(&self) -> Option<platform::Exit> {
        self.exit.get().copied().map(platform::Exit::Status)
    }

    fn output(&self, from: u64) -> Option<Printed> {
        self.output.as_ref()?.read(from).ok()
    }
}
