//! Starting apps and programs, none of which may share our permissions.
//!
//! An app bundle goes through LaunchServices. That gives no output and takes no folder, so any other
//! program, and an app that is to run in a folder, is started directly.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use platform::{
    App, Code, Document, Error, Invocation, Launchable, Launched, Launcher, Permit, Process,
    Program, Result, Task,
};

use super::Mac;
use super::output::OutputFile;
use super::started::Started;
use crate::system::Spawn;

const APP_FOLDERS: [&str; 2] = ["/Applications", "/System/Applications"];
const FINDER: &str = "/System/Library/CoreServices/Finder.app";
/// An app gets no PATH from the person's shell, so Homebrew's folders are added to the system's.
const PATH: &str = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
/// The host's variables that a program gets. Any other may be a secret of the host's terminal.
const PASSED_ON: [&str; 7] =
    ["HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "__CF_USER_TEXT_ENCODING"];

impl Launcher for Mac {
    fn handler(&self, document: &Document) -> Result<Program> {
        let none =
            || Error::new(Code::AppNotFound, "No app opens that.").with_hint("Give `application`.");
        self.system.app_for(document).map(Program::Path).ok_or_else(none)
    }

    fn launchable(&self) -> Result<Vec<Launchable>> {
        let bundles = installed_bundles();
        let describe = |bundle: PathBuf| {
            let info = self.system.bundle_info(&bundle);
            let stem = bundle.file_stem()?.to_string_lossy().into_owned();
            let shown = self.system.display_name(&bundle);
            Some(Launchable {
                name: shown.strip_suffix(".app").unwrap_or(&shown).to_owned(),
                aliases: vec![stem, info.get("CFBundleName").text_or_empty()],
                keywords: String::new(),
                bundle_id: info.get("CFBundleIdentifier").text()?.to_owned(),
                program: Program::Path(bundle),
            })
        };
        Ok(bundles.filter_map(describe).collect())
    }

    /// The name's letter case must fit too. The file system ignores it, and would give `mail` for Mail.
    fn on_path(&self, name: &str, path: Option<&str>) -> Option<PathBuf> {
        let folders = std::env::split_paths(path.unwrap_or(PATH)).filter(|it| it.is_absolute());
        let files = folders.flat_map(|it| std::fs::read_dir(it).into_iter().flatten().flatten());
        files.filter(|it| it.file_name() == name).map(|it| it.path()).find(|it| is_executable(it))
    }

    fn launch(&self, program: &Program, task: Task, permit: &Permit) -> Result<Arc<dyn Launched>> {
        let path = match program {
            Program::BundleId(id) => self
                .system
                .app_with_id(id)
                .ok_or_else(|| missing(format!("No app has the id {id:?}.")))?,
            Program::Path(path) if path.is_dir() && is_named_as_an_app(path) => path.clone(),
            Program::Path(path) => return self.run(path, path, task, permit),
        };
        let plain = Invocation::default();
        let (document, invocation) = match task {
            Task::Open(Document::Path(document)) if *document == path => (None, &plain),
            Task::Open(document) => (Some(document), &plain),
            Task::Run(Invocation { folder: Some(_), .. }) => {
                let name = self.system.bundle_info(&path).get("CFBundleExecutable").text_or_empty();
                return self.run(&path, &path.join("Contents/MacOS").join(name), task, permit);
            }
            Task::Run(invocation) => (None, invocation),
            Task::Command(_) => return Err(Code::ItemNotFound.into()),
        };
        let pid = permit.write(|| self.system.open(&path, document, invocation))?;
        let app = self.system.running_app(pid).and_then(|it| self.app(&it));
        let app =
            app.ok_or_else(|| Error::new(Code::LaunchFailed, "It started, and ended at once."))?;
        let status = self.endings.of(app.process, || self.system.watch_end(pid));
        Ok(Arc::new(Started { system: Arc::clone(&self.system), app, path, status, output: None }))
    }
}

impl Mac {
    /// Starts `program` directly. `source` is the app or the file that was asked for.
    fn run(
        &self,
        source: &Path,
        program: &Path,
        task: Task,
        permit: &Permit,
    ) -> Result<Arc<dyn Launched>> {
        if !is_executable(program) {
            return Err(missing(format!("{source:?} is neither an app bundle nor a program.")));
        }
        let with = |word: String| Invocation { arguments: vec![word], ..Invocation::default() };
        let invocation = match task {
            Task::Run(invocation) => invocation.clone(),
            Task::Open(Document::Path(path)) => with(path.display().to_string()),
            Task::Open(Document::Url(url)) => with(url.clone()),
            Task::Command(_) => return Err(Code::ItemNotFound.into()),
        };
        let folder = invocation.folder.clone().or_else(std::env::home_dir).unwrap_or("/".into());
        let (output, writer) = OutputFile::new(Arc::clone(&self.system)).map_err(|cause| {
            Error::new(Code::LaunchFailed, format!("Its output cannot be kept: {cause}."))
        })?;
        let command = Spawn {
            program,
            arguments: &invocation.arguments,
            variables: variables(&invocation, &folder),
            folder: &folder,
            output: &writer,
        };
        let (pid, end) = permit.write(|| self.system.spawn(&command))?;
        let bundle = program.ancestors().find(|it| is_named_as_an_app(it));
        let info = bundle.map(|it| self.system.bundle_info(it)).unwrap_or_default();
        let app = App {
            // One that has ended already is no live process any more.
            process: self.system.process(pid).unwrap_or(Process { pid, started: 0 }),
            name: program.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            bundle_id: info.get("CFBundleIdentifier").text().map(str::to_owned),
        };
        let (system, status) =
            (Arc::clone(&self.system), self.endings.of(app.process, || Some(end)));
        Ok(Arc::new(Started { system, app, path: source.to_owned(), status, output: Some(output) }))
    }
}

fn variables(invocation: &Invocation, folder: &Path) -> BTreeMap<OsString, OsString> {
    let passed_on =
        PASSED_ON.into_iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    let set = [("PATH".into(), PATH.into()), ("PWD".into(), folder.into())];
    let given = invocation.variables.iter().map(|(name, value)| (name.into(), value.into()));
    passed_on.chain(set).chain(given).collect()
}

fn missing(message: String) -> Error {
    Error::new(Code::AppNotFound, message)
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

fn is_named_as_an_app(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("app"))
}

pub(crate) fn installed_bundles() -> impl Iterator<Item = PathBuf> {
    let own = std::env::home_dir().map(|home| home.join("Applications"));
    let folders = APP_FOLDERS.iter().map(PathBuf::from).chain(own);
    folders.flat_map(|folder| bundles_in(&folder, 1)).chain([FINDER.into()])
}

/// The app bundles in a folder, and in its plain folders such as Utilities, `levels` deep.
fn bundles_in(folder: &Path, levels: usize) -> Vec<PathBuf> {
    let children = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let inside = |child: PathBuf| match levels.checked_sub(1) {
        _ if is_named_as_an_app(&child) => vec![child],
        Some(levels) => bundles_in(&child, levels),
        None => Vec::new(),
    };
    children.flat_map(inside).collect()
}
