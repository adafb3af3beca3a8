//! Turns what calls hand over into the events of one trace.

use std::collections::HashMap;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Weak};
use std::time::Duration;

use platform::{Picture, Window};
use protocol::results::{Action, AppExit};
use protocol::secrets::{self, Secrets};
use protocol::trace::{Aim, CallEnd, CallStart, Ending, Event, Look};
use protocol::{Arguments, Error, Tool};
use serde_json::Value;

use super::changes::Changes;
use super::{TraceScope, replay};
use crate::launches::{Launch, Launches};
use crate::picture::{self, Pixels};
use crate::row::Row;
use crate::rules::{CurrentRules, Rule};
use crate::snapshot::Snapshot;

#[derive(Clone)]
pub enum Message {
    Begun(Begun),
    Sight(Sight),
    Target(Box<Target>),
    Ended(Box<Ended>),
    Secret(String),
    Takeover,
    Stop,
}

#[derive(Clone)]
pub struct Begun {
    pub call: u64,
    pub parent: Option<u64>,
    pub time_ms: i64,
    pub tool: &'static Tool,
    pub arguments: Value,
}

/// A look, with the desktop's windows at that time.
#[derive(Clone)]
pub struct Sight {
    call: u64,
    pub snapshot: Arc<Snapshot>,
    pixels: Option<Arc<Pixels>>,
    picture: Option<Arc<Picture>>,
    pub windows: Arc<[Window]>,
}

impl Sight {
    pub fn new(
        call: u64,
        snapshot: &Arc<Snapshot>,
        picture: Option<Picture>,
        windows: Vec<Window>,
    ) -> Self {
        let (pixels, picture) = (snapshot.captured(), picture.map(Arc::new));
        Self { call, snapshot: Arc::clone(snapshot), pixels, picture, windows: windows.into() }
    }
}

/// What a call is about.
#[derive(Clone)]
pub struct Target {
    pub call: u64,
    pub written: Arguments,
    pub resolved: Arguments,
    pub snapshot: Option<Arc<Snapshot>>,
    /// The picture that its points lie in.
    pub pixels: Option<Arc<Pixels>>,
    /// The desktop's windows. Empty where the latest look has them.
    pub windows: Vec<Window>,
    pub sends_input: bool,
}

impl Target {
    pub fn window(&self) -> Option<&Window> {
        let (pid, id) = self.resolved.address();
        let is_it = |it: &&Window| id.map_or(Some(it.app.process.pid) == pid, |id| it.id == id);
        self.snapshot.as_ref().map(|it| &it.window).or_else(|| self.windows.iter().find(is_it))
    }
}

#[derive(Clone)]
pub struct Ended {
    pub call: u64,
    pub ending: Ending,
    pub action: Option<Action>,
    pub error: Option<Error>,
    pub duration: Duration,
    pub app_exit: Option<AppExit>,
}

pub struct Recorder {
    sink: Box<dyn FnMut(Event) + Send>,
    secrets: Secrets,
    changes: Changes,
    /// The calls under way, each with the step that would repeat it once that is known.
    running: HashMap<u64, (Begun, Option<replay::Draft>)>,
    /// The latest picture and its JPEG file. Many looks show the same.
    encoded: Option<(Arc<Picture>, String)>,
    launches: Arc<Launches>,
    /// Whose programs' output it holds, if not everyone's.
    agent: Option<String>,
    rules: Box<dyn Fn() -> CurrentRules + Send>,
    /// How far each program's output has been told.
    positions: Vec<(Weak<Launch>, u64)>,
}

impl Recorder {
    pub fn new(
        scope: &TraceScope,
        launches: Arc<Launches>,
        rules: Box<dyn Fn() -> CurrentRules + Send>,
        sink: Box<dyn FnMut(Event) + Send>,
    ) -> Self {
        let agent = match scope {
            TraceScope::Connection { agent, .. } => Some(agent.clone()),
            TraceScope::Everyone => None,
        };
        // Earlier output may hold a password that this trace was never told of.
        let end = |it: &Arc<Launch>| Some((Arc::downgrade(it), it.program.output(u64::MAX)?.start));
        let positions = launches.of(None).iter().filter_map(end).collect();
        let (secrets, changes, running, encoded) = Default::default();
        Self { sink, secrets, changes, running, encoded, launches, agent, rules, positions }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        for message in messages {
            match message {
                Message::Begun(begun) => self.begin(begun),
                Message::Sight(sight) => self.look(&sight),
                Message::Target(target) => self.aim(&target),
                Message::Ended(ended) => self.end(*ended),
                Message::Secret(password) => self.secrets.add(&password),
                Message::Takeover => (self.sink)(Event::Gap {
                    reason: "A person took over, and is not recorded.".into(),
                }),
                Message::Stop => break,
            }
        }
        self.output();
    }

    fn begin(&mut self, begun: Begun) {
        let Begun { call, parent, time_ms, tool, ref arguments } = begun;
        self.secrets.add_from(tool, arguments);
        let arguments = self.secrets.shown_arguments(tool, arguments, false);
        let tool = tool.short_name().to_owned();
        (self.sink)(Event::Call(CallStart { call, parent, time_ms, tool, arguments }));
        self.running.insert(call, (begun, None));
    }

    fn look(&mut self, sight: &Sight) {
        let Snapshot { window, rows, whole, .. } = &*sight.snapshot;
        let concealed =
            Vec::from_iter(rows.iter().map(|row| self.secrets.in_element(&row.element)));
        let title = self.secrets.in_text(&window.title);
        // A window that shows a password has it in its picture too.
        let shows_secret = title != window.title || concealed.iter().any(Option::is_some);
        let rows: Vec<Row> = concealed
            .into_iter()
            .zip(&**rows)
            .map(|(new, row)| {
                new.map_or_else(|| row.clone(), |element| Row { element, ..row.clone() })
            })
            .collect();
        let mut checks = self.changes.note(sight);
        checks.iter_mut().for_each(|all| all.retain(|check| !self.secrets.is_in(check)));
        let look = Look {
            call: sight.call,
            window: window.id,
            app: window.app.name.clone(),
            outline: crate::observe::outline_of(&rows, *whole, &title),
            title,
            picture: if shows_secret { None } else { self.encode(sight) },
            checks,
            open: sight.windows.iter().map(|it| it.id).collect(),
        };
        (self.sink)(Event::Look(look));
    }

    fn encode(&mut self, sight: &Sight) -> Option<String> {
        let unpacked = || sight.pixels.as_ref()?.unpack().ok().map(Arc::new);
        let picture = sight.picture.clone().or_else(unpacked)?;
        if self.encoded.as_ref().is_none_or(|(last, _)| *last != picture) {
            let (_, image) = picture::preview(&picture).ok()?;
            self.encoded = Some((picture, image.data));
        }
        self.encoded.as_ref().map(|(_, file)| file.clone())
    }

    fn aim(&mut self, target: &Target) {
        let Target { call, sends_input, .. } = *target;
        if let Some((_, draft)) = self.running.get_mut(&call) {
            *draft = replay::Draft::of(target, &self.changes);
        }
        if sends_input {
            self.changes.input_begins(target);
        }
        if target.written.tool.is_action {
            let (window, marks) = (target.window().map(|it| it.id), replay::marks(target));
            (self.sink)(Event::Aim(Aim { call, window, marks, sends_input }));
        }
    }

    fn end(&mut self, ended: Ended) {
        let Ended { call, ending, action, error, duration, mut app_exit } = ended;
        let Some((Begun { tool, arguments, .. }, draft)) = self.running.remove(&call) else {
            return;
        };
        self.secrets.add_refused(&arguments, error.as_ref());
        let is_in_terminal = draft.as_ref().is_some_and(|it| it.is_in_terminal);
        let keeps_text = secrets::went_to_plain_control(tool, action.as_ref(), is_in_terminal);
        for output in app_exit.iter_mut().flat_map(|it| &mut it.output) {
            *output = self.secrets.in_text(output);
        }
        self.output();
        let replay = draft.and_then(|draft| draft.finish(ending, &self.secrets, keeps_text));
        (self.sink)(Event::End(Box::new(CallEnd {
            call,
            ending,
            evidence: action.as_ref().and_then(Action::evidence),
            error: error.map(|it| self.secrets.in_error(it, &arguments, keeps_text)),
            duration_ms: duration.as_millis() as u64,
            arguments: self.secrets.shown_arguments(tool, &arguments, keeps_text),
            replay,
            app_exit,
        })));
    }

    fn may_tell_of(&self, launch: &Launch) -> bool {
        (self.rules)().is_ok_and(|rules| {
            rules.is_none_or(|it| {
                launch.scopes().iter().all(|scope| it.rule(scope) >= Rule::Observe)
            })
        })
    }

    fn output(&mut self) {
        self.positions.retain(|(launch, _)| launch.strong_count() > 0);
        for launch in self.launches.of(self.agent.as_deref()).iter().rev() {
            let is_its = |it: &(Weak<Launch>, u64)| it.0.as_ptr() == Arc::as_ptr(launch);
            let known = self.positions.iter().position(is_its);
            let position = known.map_or(0, |index| self.positions.swap_remove(index).1);
            let has_ended = launch.program.exit().is_some();
            let Some(mut printed) = launch.output(position) else { continue };
            // A password must not be split between two events.
            let whole = printed.bytes.iter().rposition(|it| *it == b'\n').map_or(0, |it| it + 1);
            printed.bytes.truncate(if has_ended { usize::MAX } else { whole });
            self.positions
                .push((Arc::downgrade(launch), printed.start + printed.bytes.len() as u64));
            if !printed.bytes.is_empty() && self.may_tell_of(launch) {
                let text = self.secrets.in_text(&String::from_utf8_lossy(&printed.bytes));
                (self.sink)(Event::Output { app: launch.name(), text });
            }
        }
    }
}
