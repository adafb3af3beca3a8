//! The type of each tool's result. The JSON, the TypeScript types and the reference pages follow
//! from these, so each field's doc comment is its public meaning.
//!
//! A field that is absent from the JSON is false, empty or not known. Two marks in a schema say
//! otherwise: `x-required` is left out only beside an outline, and `x-nullable` may be null as well.

mod action;
mod brief;
mod condition;
mod content;
mod desktop;
mod details;
mod inventory;
mod observation;
mod steps;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde_with::skip_serializing_none;

pub use self::action::*;
pub use self::brief::to_json;
pub use self::condition::*;
pub use self::content::*;
pub use self::desktop::*;
pub use self::details::*;
pub use self::inventory::*;
pub use self::observation::*;
pub use self::steps::*;
use crate::{Image, Rendering, Reply};

/// `Some(true)` or nothing, for flags that are only written when set.
pub fn flag(set: bool) -> Option<bool> {
    set.then_some(true)
}

/// What a tool returns.
pub trait ToolResult: Serialize {
    /// None for a read.
    fn action(&self) -> Option<&Action>;

    /// How the wait for its condition ended, if it had one.
    fn waited(&self) -> Option<&Waited>;

    /// Where an action's result takes a look at the window where work goes on.
    fn next_mut(&mut self) -> Option<&mut Option<WindowObservation>> {
        None
    }

    fn schemas(generator: &mut SchemaGenerator) -> ResultSchemas;
}

/// The parts of a result that differ from tool to tool.
#[derive(Default)]
pub struct ResultSchemas {
    /// The whole result of a call that only reads.
    pub read: Option<Schema>,
    /// The fields that the tool adds to `action`, and those that it adds beside it.
    pub action: Option<[Schema; 2]>,
}

/// The result of a tool that sends no input.
pub trait ReadResult: Serialize + JsonSchema {
    fn waited(&self) -> Option<&Waited> {
        None
    }
}

impl<T: ReadResult> ToolResult for T {
    fn action(&self) -> Option<&Action> {
        None
    }

    fn waited(&self) -> Option<&Waited> {
        ReadResult::waited(self)
    }

    fn schemas(generator: &mut SchemaGenerator) -> ResultSchemas {
        ResultSchemas { read: Some(generator.subschema_for::<T>()), action: None }
    }
}

/// No further fields.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct NoFields {}

/// The result of a tool that may send input. `D` joins the fields of `action`, and `R` follows it.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct ActionResult<D = NoFields, R = NoFields> {
    action: DetailedAction<D>,
    pub expectation: Option<Waited>,
    #[serde(flatten)]
    rest: Option<R>,
    next: Option<WindowObservation>,
}

#[derive(Clone, Debug, Serialize)]
struct DetailedAction<D> {
    #[serde(flatten)]
    shared: Action,
    #[serde(flatten)]
    own: Option<D>,
}

impl<D, R> ActionResult<D, R> {
    pub fn new(action: Action, details: Option<D>, rest: Option<R>) -> Self {
        let action = DetailedAction { shared: action, own: details };
        Self { action, expectation: None, rest, next: None }
    }

    #[must_use]
    pub fn with_expectation(self, expectation: Option<Waited>) -> Self {
        Self { expectation, ..self }
    }
}

impl<D, R> From<Action> for ActionResult<D, R> {
    fn from(action: Action) -> Self {
        Self::new(action, None, None)
    }
}

impl<D: Serialize + JsonSchema, R: Serialize + JsonSchema> ToolResult for ActionResult<D, R> {
    fn action(&self) -> Option<&Action> {
        Some(&self.action.shared)
    }

    fn waited(&self) -> Option<&Waited> {
        self.expectation.as_ref()
    }

    fn next_mut(&mut self) -> Option<&mut Option<WindowObservation>> {
        Some(&mut self.next)
    }

    fn schemas(generator: &mut SchemaGenerator) -> ResultSchemas {
        let parts = [generator.subschema_for::<D>(), generator.subschema_for::<R>()];
        ResultSchemas { read: None, action: Some(parts) }
    }
}

/// The result of an action on a snapshot, which ends with a fresh observation.
pub type SnapshotResult<D = NoFields> = ActionResult<D, Observation>;

/// The result of a tool that lists when it gets no arguments, and acts otherwise.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum ListOrAction<L, A> {
    List(L),
    Action(A),
}

impl<L: ReadResult, A: ToolResult> ToolResult for ListOrAction<L, A> {
    fn action(&self) -> Option<&Action> {
        if let Self::Action(result) = self { result.action() } else { None }
    }

    fn waited(&self) -> Option<&Waited> {
        if let Self::Action(result) = self { result.waited() } else { None }
    }

    fn next_mut(&mut self) -> Option<&mut Option<WindowObservation>> {
        if let Self::Action(result) = self { result.next_mut() } else { None }
    }

    fn schemas(generator: &mut SchemaGenerator) -> ResultSchemas {
        ResultSchemas { read: L::schemas(generator).read, ..A::schemas(generator) }
    }
}

/// A result with what goes beside its JSON.
pub struct Output<T> {
    pub result: T,
    pub outline: Option<String>,
    pub image: Option<Image>,
}

impl<T> Output<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Output<U> {
        Output { result: change(self.result), outline: self.outline, image: self.image }
    }
}

impl<T> From<T> for Output<T> {
    fn from(result: T) -> Self {
        Self { result, outline: None, image: None }
    }
}

impl<T: ToolResult> Output<T> {
    pub fn into_reply(self, rendering: Rendering) -> Reply {
        let Self { result, outline, image } = self;
        let outcome = result.action().map(Action::outcome);
        let is_unmet = result.waited().is_some_and(|it| it.status != WaitStatus::Matched);
        Reply { outcome, data: to_json(&result, rendering), outline, image, is_unmet }
    }
}
