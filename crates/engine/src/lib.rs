//! Every tool, written once, and the contract that they keep.

mod action;
mod condition;
mod context;
mod guard;
mod inventory;
mod lanes;
mod launches;
mod marks;
mod names;
mod number;
mod observe;
mod picture;
mod polling;
mod reservation;
mod row;
mod rules;
mod snapshot;
mod target;
mod text;
mod tools;
mod trace;

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Desktop, Process, Sender, StopToken};
use protocol::{Rendering, Reply, Tool};
use serde_json::Value;

use crate::context::Told;
pub use crate::guard::{Caller, Progress};
use crate::lanes::Lanes;
pub use crate::lanes::LanesFolder;
use crate::launches::Launches;
pub use crate::marks::Appearance;
use crate::marks::Marks;
use crate::observe::{Numbering, Readiness};
pub use crate::reservation::{Reservations, holds_a_reservation};
use crate::rules::Admitted;
pub use crate::rules::{CurrentRules, Rule, Rules, Scope};
use crate::snapshot::Snapshots;
pub use crate::trace::{TraceScope, TraceSubscription};
use crate::trace::{TracedCall, Tracer};

/// Runs tools on one desktop, for any number of callers at once.
pub struct Engine {
    desktop: Arc<dyn Desktop>,
    sender: Sender,
    /// Threads that outlast their call end when this does.
    life: Arc<()>,
    lanes: Lanes,
    snapshots: Snapshots,
    told: Told,
    numbering: Numbering,
    readiness: Readiness,
    reservations: Reservations,
    launches: Arc<Launches>,
    tracer: Tracer,
    marks: Marks,
    /// Apps that were asked to end. They may be killed even once they have no window.
    quitting: Mutex<HashSet<Process>>,
}

impl Engine {
    pub fn new(desktop: Arc<dyn Desktop>, lanes: LanesFolder) -> Self {
        let reservations = Reservations::new(Arc::clone(&desktop), Arc::clone(&lanes));
        reservations.watch();
        Self {
            reservations,
            sender: Sender::new(Arc::clone(&desktop)),
            life: Arc::default(),
            quitting: Mutex::default(),
            lanes: Lanes::new(lanes, Arc::clone(&desktop)),
            snapshots: Snapshots::new(desktop.clock()),
            desktop,
            told: Told::default(),
            numbering: Numbering::default(),
            readiness: Readiness::default(),
            launches: Arc::default(),
            tracer: Tracer::default(),
            marks: Marks::default(),
        }
    }

    /// Runs one call to its end.
    pub fn call(
        &self,
        caller: &Arc<dyn Caller>,
        tool: &'static Tool,
        arguments: Value,
        rendering: Rendering,
        stop: &StopToken,
    ) -> Reply {
        let (desktop, concerned) = (&*self.desktop, &Mutex::default());
        let call = Call {
            engine: self,
            desktop,
            caller,
            rendering,
            stop,
            is_step: false,
            concerned,
            admitted: &Admitted::default(),
            trace: None,
        };
        tools::call(&call, tool, arguments)
    }

    /// A person takes over the desktop, or hands it back.
    pub fn set_taken_over(&self, is_taken_over: bool) {
        self.launches.withhold_output(is_taken_over);
        if is_taken_over {
            self.tracer.note_takeover();
        }
    }

    /// Has `sink` get the trace of these calls, on a thread of its own. It gets no output of a
    /// program that `rules` withhold.
    pub fn trace(
        &self,
        scope: TraceScope,
        rules: Box<dyn Fn() -> CurrentRules + Send>,
        sink: Box<dyn FnMut(protocol::trace::Event) + Send>,
    ) -> platform::Result<TraceSubscription> {
        self.tracer.subscribe(scope, Arc::clone(&self.launches), rules, sink)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.reservations.leave();
    }
}

/// What every part of one call needs.
#[derive(Clone, Copy)]
struct Call<'a> {
    engine: &'a Engine,
    desktop: &'a dyn Desktop,
    caller: &'a Arc<dyn Caller>,
    rendering: Rendering,
    stop: &'a StopToken,
    /// It is a step of a run, which has one look at its end in place of one after each action.
    is_step: bool,
    /// The app that it has last looked at or acted on.
    concerned: &'a Mutex<Option<Process>>,
    admitted: &'a Admitted,
    trace: Option<&'a TracedCall>,
}
