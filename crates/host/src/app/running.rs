//! The file that stands for a running app.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;
use platform::Process;

use crate::agent::app_run_by;
use crate::process::ProcessInfo;
use crate::system;

const MOST_REMEMBERED: usize = 1024;

/// The program, script or package that the process runs. None for one that ended unseen.
///
/// A process can rewrite the command line that names its script, so the first answer stands for as
/// long as it runs the same executable.
pub fn file_of(process: Process) -> Option<PathBuf> {
    static SEEN: LazyLock<Mutex<HashMap<Process, [PathBuf; 2]>>> = LazyLock::new(Mutex::default);
    let pid = process.pid.cast_signed();
    let executable = peer::Program::running_as(pid).map(|program| program.path);
    if let Some([earlier, file]) = SEEN.lock().get(&process)
        && executable.is_none_or(|now| now == *earlier)
    {
        return Some(file.clone());
    }
    let program = ProcessInfo::of(pid)?;
    let file = system::package_of(process.pid)
        .or_else(|| app_image(&program))
        .or_else(|| app_run_by(&program))
        .unwrap_or_else(|| program.executable.clone());
    let mut seen = SEEN.lock();
    if seen.len() >= MOST_REMEMBERED {
        seen.retain(|known, _| crate::process::parent(known.pid.cast_signed()).is_some());
    }
    seen.insert(process, [program.executable, file.clone()]);
    Some(file)
}

/// An AppImage runs from a folder that is mounted anew each time.
fn app_image(program: &ProcessInfo) -> Option<PathBuf> {
    let mount = Path::new(program.variable("APPDIR")?);
    let is_mounted = mount.file_name()?.to_str()?.starts_with(".mount_");
    (is_mounted && program.executable.starts_with(mount))
        .then(|| program.variable("APPIMAGE").map(PathBuf::from))?
}
