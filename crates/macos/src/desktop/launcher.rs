//! Starting apps, always through LaunchServices: a child of ours would share our permissions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use platform::{
    App, Code, Document, Error, Exit, Invocation, Launchable, Launched, Launcher, Permit, Program,
    Result, Task, Window,
};

use super::Mac;
use crate::system::System;

const APP_FOLDERS: [&str; 2] = ["/Applications", "/System/Applications"];
const FINDER: &str = "/System/Library/CoreServices/Finder.app";

struct Started {
    system: Arc<dyn System>,
    app: App,
    bundle: PathBuf,
}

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

    fn launch(&self, program: &Program, task: Task, permit: &Permit) -> Result<Arc<dyn Launched>> {
        let missing = |message: String| Error::new(Code::AppNotFound, message);
        let bundle = match program {
            Program::BundleId(id) => self
                .system
                .app_with_id(id)
                .ok_or_else(|| missing(format!("No app has the id {id:?}.")))?,
            Program::Path(path)
                if path.is_dir()
                    && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("app")) =>
            {
                path.clone()
            }
            Program::Path(path) => return Err(missing(format!("{path:?} is no app bundle."))),
        };
        let document = match task {
            Task::Open(Document::Path(path)) if *path == bundle => None,
            Task::Open(document) => Some(document),
            Task::Run(Invocation { folder: Some(_), .. }) => {
                let message = "macOS starts an app in no folder of the caller's choice.";
                return Err(Error::new(Code::Unsupported, message).with_hint("Leave `cwd` out."));
            }
            Task::Run(_) => None,
            Task::Command(_) => return Err(Code::ItemNotFound.into()),
        };
        let plain = Invocation::default();
        let invocation = if let Task::Run(invocation) = task { invocation } else { &plain };
        let pid = permit.write(|| self.system.open(&bundle, document, invocation))?;
        let app = self.system.running_app(pid).and_then(|it| self.app(&it));
        let app =
            app.ok_or_else(|| Error::new(Code::LaunchFailed, "It started, and ended at once."))?;
        Ok(Arc::new(Started { system: Arc::clone(&self.system), app, bundle }))
    }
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
        _ if child.extension().is_some_and(|it| it.eq_ignore_ascii_case("app")) => vec![child],
        Some(levels) => bundles_in(&child, levels),
        None => Vec::new(),
    };
    children.flat_map(inside).collect()
}

impl Launched for Started {
    fn app(&self) -> App {
        self.app.clone()
    }

    fn path(&self) -> PathBuf {
        self.bundle.clone()
    }

    fn owns(&self, window: &Window) -> bool {
        window.app.process == self.app.process
    }

    fn exit(&self) -> Option<Exit> {
        (self.system.process(self.app.process.pid) != Some(self.app.process))
            .then_some(Exit::Unexplained)
    }
}
