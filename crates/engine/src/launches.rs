//! The programs that agents have launched: their output, and how they ended.

use std::collections::VecDeque;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{App, Exit, Launched, Printed, Program, Window};
use protocol::results::AppExit;
use protocol::timing::{APP_END_WAIT, WRAPPER_END_WAIT};

use crate::names::window::{Fits, names_app};
use crate::polling::poll;
use crate::rules::{self, Rule, Scope};
use crate::text::last_lines;
use crate::{Call, guard};

/// Past this many, the oldest that has ended is forgotten, or else the oldest.
const MOST_LAUNCHES: usize = 32;
const LINES_AT_EXIT: usize = 20;
const BYTES_AT_EXIT: usize = 4000;

/// Oldest first.
#[derive(Default)]
pub struct Launches(Mutex<VecDeque<Arc<Launch>>>);

pub struct Launch {
    pub program: Arc<dyn Launched>,
    agent: String,
    /// It was given arguments, variables or a folder.
    is_command: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The windows that it was last seen to have. A wrapper's are those of the app that it runs.
    windows: Vec<Window>,
    /// The program ended while its app went on, so its status is not the app's.
    was_outlived: bool,
    was_windowless: bool,
    is_reported: bool,
    /// The output before this byte is told to nobody.
    withheld: u64,
}

impl Launches {
    pub fn add(&self, agent: &str, program: Arc<dyn Launched>, is_command: bool) -> Arc<Launch> {
        let launch = Arc::new(Launch {
            program,
            agent: agent.to_owned(),
            is_command,
            state: Mutex::default(),
        });
        let mut all = self.0.lock();
        if all.len() == MOST_LAUNCHES {
            let ended = all.iter().position(|it| it.state.lock().is_reported);
            all.remove(ended.unwrap_or(0));
        }
        all.push_back(Arc::clone(&launch));
        launch
    }

    /// An app may print what a person types into it. So all output is withheld while a person has
    /// taken over, and afterwards all up to then.
    pub fn withhold_output(&self, is_taken_over: bool) {
        for launch in self.of(None) {
            let end = launch.program.output(u64::MAX).filter(|_| !is_taken_over);
            launch.state.lock().withheld = end.map_or(u64::MAX, |it| it.start);
        }
    }

    /// Newest first. Without `agent`, everyone's.
    pub fn of(&self, agent: Option<&str>) -> Vec<Arc<Launch>> {
        let is_wanted = |it: &&Arc<Launch>| agent.is_none_or(|agent| it.agent == agent);
        self.0.lock().iter().rev().filter(is_wanted).cloned().collect()
    }
}

/// The end of an app that the call has met, which is told once. With `is_about_any`, that of
/// any app counts, as for a call that has not found what it named.
pub fn exit_met(call: &Call, is_about_any: bool) -> Option<AppExit> {
    let concerned = *call.concerned.lock();
    let mut launches = call.engine.launches.of(Some(call.caller.key()));
    launches.retain(|launch| {
        let is_concerned = || launch.apps().iter().any(|app| Some(app.process) == concerned);
        let is_reported = launch.state.lock().is_reported;
        !is_reported && (is_about_any || is_concerned())
    });
    if launches.is_empty() {
        return None;
    }
    let windows = guard::may_look(call).and_then(|()| rules::windows(call)).ok()?;
    launches.iter().find_map(|launch| {
        launch.await_end(call, &windows);
        rules::ensure(call, &launch.scopes(), Rule::Observe).ok()?;
        launch.exit(call).inspect(|_| launch.state.lock().is_reported = true)
    })
}

impl Launch {
    /// The apps of its windows, and then the program itself.
    pub fn apps(&self) -> Vec<App> {
        let of_windows = Vec::from_iter(self.state.lock().windows.iter().map(|it| it.app.clone()));
        of_windows.into_iter().chain([self.program.app()]).collect()
    }

    /// The scopes whose rules hold for its output.
    pub fn scopes(&self) -> Vec<Scope> {
        let program = Program::Path(self.program.path());
        let of_windows = self.windows().into_iter().map(|it| Scope::App(it.app));
        let of_command = self.is_command.then_some(Scope::AnyCommand);
        of_windows.chain([Scope::Program(program)]).chain(of_command).collect()
    }

    pub fn name(&self) -> String {
        self.apps().swap_remove(0).name
    }

    /// Whether `on` names it, or a window that it has had.
    pub fn is_named(&self, on: &str) -> bool {
        self.apps().iter().any(|app| names_app(app, on))
            || !Fits::new(&self.windows(), on).windows.is_empty()
    }

    pub fn output(&self, from: u64) -> Option<Printed> {
        let withheld = self.state.lock().withheld;
        self.program.output(from.max(withheld))
    }

    pub fn windows(&self) -> Vec<Window> {
        self.state.lock().windows.clone()
    }

    /// Notes which of the desktop's windows are its own, and says whether any is.
    pub fn follow(&self, all: &[Window]) -> bool {
        let has_ended = self.program.exit().is_some();
        let mut state = self.state.lock();
        let is_own = |window: &&Window| {
            state.windows.iter().any(|it| it.app.process == window.app.process)
                || self.program.owns(window)
        };
        let own = Vec::from_iter(all.iter().filter(is_own).cloned());
        if own.is_empty() {
            return false;
        }
        let program = self.program.app().process;
        state.was_outlived |= has_ended && own.iter().all(|it| it.app.process != program);
        (state.windows, state.was_windowless) = (own, false);
        true
    }

    /// An app's windows go a moment before it does, and its wrapper a moment after.
    fn await_end(&self, call: &Call, windows: &[Window]) {
        let is_shown = self.follow(windows) && !self.has_lost_its_apps(call);
        if is_shown || std::mem::replace(&mut self.state.lock().was_windowless, true) {
            return;
        }
        let waited = poll(call, None, APP_END_WAIT, || self.has_lost_its_apps(call).then_some(()));
        if waited == Ok(Some(())) {
            let _ = poll(call, None, WRAPPER_END_WAIT, || self.program.exit());
        }
    }

    fn has_lost_its_apps(&self, call: &Call) -> bool {
        let has_ended =
            |it: &Window| call.desktop.process(it.app.process.pid) != Some(it.app.process);
        let windows = self.windows();
        !windows.is_empty() && windows.iter().all(has_ended)
    }

    /// How it has ended. A program that never had a window may have left the work to another, so it
    /// counts only if it failed.
    pub fn exit(&self, call: &Call) -> Option<AppExit> {
        let exit = self.program.exit().filter(|_| !self.state.lock().was_outlived);
        let status = if let Some(Exit::Status(status)) = exit { Some(status) } else { None };
        let has_failed = self.windows().is_empty() && status.is_some_and(|it| !it.success());
        if !(has_failed || self.has_lost_its_apps(call)) {
            return None;
        }
        let printed = self.output(0).filter(|_| !status.is_some_and(|it| it.success()));
        let output = printed.map(|printed| {
            let text = String::from_utf8_lossy(&printed.bytes);
            last_lines(&text, LINES_AT_EXIT, BYTES_AT_EXIT).to_owned()
        });
        Some(AppExit {
            name: self.name(),
            status: status.and_then(|it| it.code()),
            signal: status.and_then(|it| it.signal()),
            message: match status {
                Some(status) => format!("The app has ended with {status}."),
                None => "The app has ended, and its status is not known.".to_owned(),
            },
            output: output.filter(|it| !it.is_empty()),
        })
    }
}
