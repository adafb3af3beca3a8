//! All that is on the fake desktop, and the changes that are scheduled for it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::{App, Choice, Notifier, PersonInput, Presence, Process, Window, WindowId};

use super::clipboard::FakeClipboard;
use super::{Control, FakeWindow, Fate, Scheduler, Stall};

/// When a scheduled change happens, counted from when it is scheduled.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    After(Duration),
    /// Just before the engine's nth question to the back end is answered, counted from 1. A write
    /// counts as a question too.
    Question(usize),
    /// Just after the nth write has reached a window, counted from 1.
    Write(usize),
}

enum Due {
    Time(Instant),
    Questions(usize),
    Writes(usize),
}

type Change = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Default)]
pub struct FakeApp {
    pub bundle_id: Option<String>,
    pub is_frozen: bool,
    /// It takes the key for Paste, and fetches nothing before [`World::paste`].
    pub defers_pastes: bool,
    pub(super) started: u64,
}

pub struct World {
    /// The window that has the person's focus.
    pub front: Option<WindowId>,
    pub person: PersonInput,
    pub clipboard: FakeClipboard,
    /// What becomes of the next gesture.
    pub fate: Fate,
    /// How the back end waits before the next gesture.
    pub stall: Option<Stall>,
    /// How many characters the back end sends in one write.
    pub batch: usize,
    /// Whether the back end can run a menu's command without opening the menu.
    pub runs_closed_menus: bool,
    /// Each input as `click > button Delete of Alice in Draft`, with the window that received it.
    /// The row and the document are named where there is one.
    pub log: Vec<(WindowId, String)>,
    pub(super) apps: BTreeMap<u32, FakeApp>,
    /// Oldest first.
    pub(super) windows: Vec<FakeWindow>,
    pub(super) watchers: Vec<Notifier>,
    scheduler: Arc<Scheduler>,
    scheduled: Vec<(Due, Change)>,
    starts: u64,
    questions: usize,
    writes: usize,
}

impl World {
    pub(super) fn new(scheduler: Arc<Scheduler>) -> Self {
        Self {
            front: None,
            person: PersonInput { last_choice: Choice::Never, ..PersonInput::default() },
            clipboard: FakeClipboard::default(),
            fate: Fate::default(),
            stall: None,
            batch: usize::MAX,
            runs_closed_menus: true,
            log: Vec::new(),
            apps: BTreeMap::new(),
            windows: Vec::new(),
            watchers: Vec::new(),
            scheduler,
            scheduled: Vec::new(),
            starts: 0,
            questions: 0,
            writes: 0,
        }
    }

    /// Shows a window, and starts its app unless that runs. Each start is another process, also
    /// with the same pid.
    pub fn open(&mut self, window: FakeWindow) {
        assert!(!self.is_open(window.id), "window {} is open already", window.id);
        self.starts += 1;
        self.apps
            .entry(window.pid)
            .or_insert(FakeApp { started: self.starts, ..FakeApp::default() });
        self.windows.push(window);
    }

    pub fn close(&mut self, id: WindowId) {
        self.windows.retain(|window| window.id != id);
    }

    pub fn kill(&mut self, pid: u32) {
        self.apps.remove(&pid);
        self.windows.retain(|window| window.pid != pid);
    }

    pub fn is_open(&self, id: WindowId) -> bool {
        self.windows.iter().any(|window| window.id == id)
    }

    #[track_caller]
    pub fn app(&mut self, pid: u32) -> &mut FakeApp {
        self.apps.get_mut(&pid).unwrap()
    }

    #[track_caller]
    pub fn window(&mut self, id: WindowId) -> &mut FakeWindow {
        self.windows.iter_mut().find(|window| window.id == id).unwrap()
    }

    /// The first control with that name, in the oldest window that has one.
    #[track_caller]
    pub fn control(&mut self, name: &str) -> &mut Control {
        let found = self.windows.iter_mut().find_map(|it| it.root.find(&|it| it.name == name));
        found.unwrap_or_else(|| panic!("no window has a control named {name:?}"))
    }

    /// The text of the field with that name.
    #[track_caller]
    pub fn text(&mut self, name: &str) -> String {
        self.control(name).text.clone().unwrap()
    }

    /// The person presses a key, after all that has happened so far.
    pub fn person_types(&mut self) {
        self.person.last_key = Some(self.scheduler.now() + Duration::from_nanos(1));
    }

    /// What one window has received.
    pub fn received(&self, id: WindowId) -> Vec<String> {
        self.log.iter().filter(|(window, _)| *window == id).map(|it| it.1.clone()).collect()
    }

    /// Makes `change` happen once, at that moment.
    pub fn schedule(&mut self, moment: Moment, change: impl FnOnce(&mut Self) + Send + 'static) {
        let due = match moment {
            Moment::After(length) => Due::Time(self.scheduler.now() + length),
            Moment::Question(count) => Due::Questions(self.questions + count),
            Moment::Write(count) => Due::Writes(self.writes + count),
        };
        self.scheduled.push((due, Box::new(change)));
    }

    /// Drops the changes whose moment has not come, and says how many there were.
    pub fn unschedule(&mut self) -> usize {
        self.scheduled.drain(..).count()
    }

    pub fn process(&self, pid: u32) -> Option<Process> {
        Some(Process { pid, started: self.apps.get(&pid)?.started })
    }

    pub(super) fn is_frozen(&self, process: Process) -> bool {
        self.process(process.pid) == Some(process) && self.apps[&process.pid].is_frozen
    }

    /// The window that the engine means, unless it has closed or its app has restarted.
    pub(super) fn find(&mut self, window: &Window) -> Option<&mut FakeWindow> {
        self.process(window.app.process.pid).filter(|it| *it == window.app.process)?;
        self.windows.iter_mut().find(|it| it.id == window.id)
    }

    pub(super) fn blocker_of(&self, id: WindowId) -> Option<WindowId> {
        let pid = self.windows.iter().find(|it| it.id == id)?.pid;
        let blocks = |it: &&FakeWindow| {
            it.is_modal && it.parent.map_or(it.pid == pid && it.id != id, |parent| parent == id)
        };
        self.windows.iter().find(blocks).map(|dialog| dialog.id)
    }

    pub(super) fn describe_app(&self, pid: u32) -> App {
        let (process, bundle_id) = (self.process(pid).unwrap(), self.apps[&pid].bundle_id.clone());
        App { process, name: "Fake".into(), bundle_id }
    }

    /// All windows: the person's, and then the newest first.
    pub(super) fn describe_windows(&self) -> Vec<Window> {
        let describe = |window: &FakeWindow| Window {
            id: window.id,
            app: self.describe_app(window.pid),
            title: window.title.clone(),
            bounds: window.bounds,
            kind: window.kind,
            presence: Presence::Shown,
            focused: self.front == Some(window.id),
            maximized: false,
            fullscreen: false,
            parent: window.parent,
            blocked_by: self.blocker_of(window.id),
            space: None,
        };
        let mut windows: Vec<_> = self.windows.iter().rev().map(describe).collect();
        windows.sort_by_key(|window| !window.focused);
        windows
    }

    pub(super) fn notify(&self) {
        self.watchers.iter().for_each(Notifier::notify);
    }

    pub(super) fn count_question(&mut self) {
        self.questions += 1;
        self.run_due_changes();
    }

    pub(super) fn count_write(&mut self) {
        self.writes += 1;
        self.notify();
        self.run_due_changes();
    }

    pub(super) fn next_timer(&self) -> Option<Instant> {
        let time = |(due, _): &(Due, _)| if let Due::Time(time) = due { Some(*time) } else { None };
        self.scheduled.iter().filter_map(time).min()
    }

    pub(super) fn run_due_changes(&mut self) {
        while let Some(index) = self.scheduled.iter().position(|(due, _)| self.has_come(due)) {
            self.scheduled.remove(index).1(self);
            self.notify();
        }
    }

    fn has_come(&self, due: &Due) -> bool {
        match *due {
            Due::Time(time) => time <= self.scheduler.now(),
            Due::Questions(count) => count <= self.questions,
            Due::Writes(count) => count <= self.writes,
        }
    }
}
