//! Apps, running and installed.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Permit, Result, Window};

/// One run of a program: the start time tells it from a later process with the same pid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Process {
    pub pid: u32,
    /// Microseconds since a moment of the back end's choice. Every host must compute the same
    /// value, at any time.
    pub started: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct App {
    pub process: Process,
    pub name: String,
    /// On Linux the desktop entry id, else the window class.
    pub bundle_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// Absolute.
    Path(PathBuf),
    BundleId(String),
}

/// A program that was just started.
pub trait Launched: Send + Sync {
    /// The process that was started.
    fn app(&self) -> App;

    /// The file that it was started from.
    fn path(&self) -> PathBuf;

    /// Whether a new window is its doing: its own, a descendant's, or that of a running instance
    /// that it handed over to.
    fn owns(&self, window: &Window) -> bool;

    /// How the process ended, once it has.
    fn exit(&self) -> Option<Exit>;
}

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Status(std::process::ExitStatus),
    /// Only its parent learns why.
    Unexplained,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// Absolute.
    Path(PathBuf),
    Url(String),
}

/// What a program is started for.
#[derive(Clone, Copy, Debug)]
pub enum Task<'a> {
    Run,
    /// The document reaches it as one argument.
    Open(&'a Document),
    /// One of [`Installed::commands`].
    Command(&'a str),
}

#[derive(Clone, Debug)]
pub struct Installed {
    pub name: String,
    pub bundle_id: String,
    pub program: Program,
    /// The titles in its launcher's menu, such as New Window.
    pub commands: Vec<String>,
}

pub trait Launcher {
    /// The program that the person has for such documents.
    fn handler(&self, document: &Document) -> Result<Program>;

    /// This and [`Self::pinned`] make up a dock where the desktop has no [`crate::AppControl`].
    fn installed(&self, _bundle_id: &str) -> Option<Installed> {
        None
    }

    /// The launchers that the person keeps on a panel.
    fn pinned(&self) -> Vec<Installed> {
        Vec::new()
    }

    /// Starts the program, detached from the host, and returns at once.
    fn launch(&self, program: &Program, task: Task, permit: &Permit) -> Result<Arc<dyn Launched>>;
}
