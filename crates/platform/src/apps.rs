//! Apps, running and installed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{Permit, Result, Window};

/// One run of a program. The start time tells it from a later process with the same pid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Process {
    pub pid: u32,
    /// The start time, in microseconds since a moment of the back end's choice. Every host must
    /// compute the same value, at any time.
    pub started: u64,
}

/// A running app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct App {
    pub process: Process,
    pub name: String,
    /// The app's identifier. On Linux it is the desktop entry id, else the window class.
    pub bundle_id: Option<String>,
}

/// A program to start, named by its path or its identifier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// An absolute path.
    Path(PathBuf),
    BundleId(String),
}

/// A program that was just started.
pub trait Launched: Send + Sync {
    /// The process that was started.
    fn app(&self) -> App;

    /// The file that the program was started from.
    fn path(&self) -> PathBuf;

    /// Whether a new window results from this launch. It may belong to the process, to a
    /// descendant, or to a running instance that the process handed over to.
    fn owns(&self, window: &Window) -> bool;

    /// How the process ended, once it has.
    fn exit(&self) -> Option<Exit>;

    /// What it and its children have printed from the byte `from` on, as far as that is kept. None
    /// where the system gives no access to it.
    fn output(&self, _from: u64) -> Option<Printed> {
        None
    }
}

/// A part of a program's output.
pub struct Printed {
    /// How many bytes came before it.
    pub start: u64,
    pub bytes: Vec<u8>,
}

/// What a program gets besides the session's environment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    pub arguments: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub folder: Option<PathBuf>,
}

/// How a launched program ended.
#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Status(std::process::ExitStatus),
    /// The status is unknown, since only a process's parent learns it.
    Unexplained,
}

/// A file or a URL to open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// An absolute path.
    Path(PathBuf),
    Url(String),
}

/// What a program is started for.
#[derive(Clone, Copy, Debug)]
pub enum Task<'a> {
    Run(&'a Invocation),
    /// Opens the document, which the program gets as one argument.
    Open(&'a Document),
    /// Runs one of [`Installed::commands`].
    Command(&'a str),
}

impl<'a> Task<'a> {
    /// The arguments, variables and folder, if it has any.
    pub fn command(self) -> Option<&'a Invocation> {
        if let Self::Run(it) = self {
            Some(it).filter(|it| **it != Invocation::default())
        } else {
            None
        }
    }
}

/// An installed app, as its launcher describes it.
#[derive(Clone, Debug)]
pub struct Installed {
    pub name: String,
    pub bundle_id: String,
    pub program: Program,
    /// The titles in its launcher's menu, such as New Window.
    pub commands: Vec<String>,
}

/// An app that the person can start from the desktop's list of apps.
#[derive(Clone, Debug)]
pub struct Launchable {
    pub name: String,
    /// Its name in the person's language, and that of its program.
    pub aliases: Vec<String>,
    /// Words for what it does, such as "Spreadsheet".
    pub keywords: String,
    pub bundle_id: String,
    pub program: Program,
}

/// What ties an installed app to its files: a desktop entry, or a bundle.
#[derive(Clone, Debug, Default)]
pub struct AppEntry {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// The class that it says its windows have.
    pub class: String,
    /// The desktop entry or the bundle itself.
    pub file: PathBuf,
    /// What it runs. Empty for a bundle.
    pub command: Vec<String>,
    /// It is shown in the desktop's list of apps.
    pub is_listed: bool,
    pub runs_in_terminal: bool,
}

/// Finds and starts programs.
pub trait Launcher {
    /// The person's default program for this kind of document.
    fn handler(&self, document: &Document) -> Result<Program>;

    /// The installed app with this identifier. Together with [`Self::pinned`], it stands in for a
    /// dock where the desktop has no [`crate::AppControl`].
    fn installed(&self, _bundle_id: &str) -> Option<Installed> {
        None
    }

    /// Every app that can be started by name.
    fn launchable(&self) -> Result<Vec<Launchable>> {
        Err(crate::Code::Unsupported.into())
    }

    /// The program of that name in the folders of `path`, or else of the session's `PATH`.
    fn on_path(&self, _name: &str, _path: Option<&str>) -> Option<PathBuf> {
        None
    }

    /// The launchers that the person keeps on a panel.
    fn pinned(&self) -> Vec<Installed> {
        Vec::new()
    }

    /// Sets whether an app that is launched in the background gets a relay, where a desktop needs
    /// one for background input.
    fn use_relays(&self, _is_on: bool) {}

    /// Starts the program, detached from the host, and returns at once.
    fn launch(&self, program: &Program, task: Task, permit: &Permit) -> Result<Arc<dyn Launched>>;
}
