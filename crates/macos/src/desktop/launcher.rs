//! Starting apps, always through LaunchServices: a child of ours would share our permissions.

use std::path::PathBuf;
use std::sync::Arc;

use platform::{
    App, Code, Document, Error, Exit, Launched, Launcher, Permit, Program, Result, Task, Window,
};

use super::Mac;
use crate::system::System;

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
            Task::Run => None,
            Task::Command(_) => return Err(Code::ItemNotFound.into()),
        };
        let pid = permit.write(|| self.system.open(&bundle, document))?;
        let app = self.system.running_app(pid).and_then(|it| self.app(&it));
        let app =
            app.ok_or_else(|| Error::new(Code::LaunchFailed, "It started, and ended at once."))?;
        Ok(Arc::new(Started { system: Arc::clone(&self.system), app, bundle }))
    }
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
