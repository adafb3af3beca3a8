//! Starting apps, always through LaunchServices: a child of ours would share our permissions.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::unported::SendError;
use platform::{
    App, Code, Document, Error, Exit, Launched, Launcher, Program, Result, Task, Window,
};

use super::Mac;
use crate::input::refusal;
use crate::system::System;

/// How long after its start an app that takes the focus does so because of us.
const STARTING: Duration = Duration::from_secs(60);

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

    fn launch(
        &self,
        program: &Program,
        task: Task,
        permit: &platform::Permit,
    ) -> Result<std::sync::Arc<dyn Launched>> {
        crate::unported::written(permit, |_| {
            self.start(program, task, permit.mode() == platform::Mode::Foreground)
        })
        .map(Into::into)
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

impl Mac {
    fn start(
        &self,
        program: &Program,
        task: Task,
        activate: bool,
    ) -> Result<Box<dyn Launched>, SendError> {
        let missing = |message: String| refusal(Error::new(Code::AppNotFound, message));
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
            Task::Command(_) => return Err(refusal(Code::ItemNotFound)),
        };
        if activate {
            self.keeper.stand_down();
        }
        let front = self.system.front_pid();
        let pid = self.system.open(&bundle, document, activate)?;
        if !activate {
            self.keeper.suspect(pid, front, STARTING);
        }
        let app = self.system.running_app(pid).and_then(|it| self.app(&it));
        let ended = || {
            SendError::maybe_sent(Error::new(Code::LaunchFailed, "It started, and ended at once."))
        };
        Ok(Box::new(Started {
            system: Arc::clone(&self.system),
            app: app.ok_or_else(ended)?,
            bundle,
        }))
    }
}
