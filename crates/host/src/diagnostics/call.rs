//! One call in the diagnostic log: its id, its span, and its first and last line.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use parking_lot::Mutex;
use protocol::{Reply, Tool};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::Span;
use tracing_subscriber::Registry;
use tracing_subscriber::registry::LookupSpan;

use super::redact::TypedTexts;

/// The field by which any event names the toolkit of the app.
pub const TOOLKIT: &str = "toolkit";
/// The field by which any event names the way that input took.
pub const ROUTE: &str = "route";

/// What the activity log records of a failed call, besides its code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailureDetails {
    /// The error's message, without typed or quoted text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The id that the call has in its result and in the diagnostic log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolkit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
}

/// What the log needs to know of a call. The call's span holds it.
pub struct CallContext {
    pub id: String,
    pub tool: &'static Tool,
    pub texts: TypedTexts,
    toolkit: Mutex<Option<String>>,
    route: Mutex<Option<String>>,
}

impl CallContext {
    /// Keeps the value of a field that names the toolkit or the route. The latest counts.
    pub fn note(&self, field: &str, value: &str) {
        let kept = match field {
            TOOLKIT => &self.toolkit,
            ROUTE => &self.route,
            _ => return,
        };
        *kept.lock() = Some(format!("{:.100}", value.trim_matches('"')));
    }
}

/// A call from its arrival to its reply. Without a diagnostic log it still has an id.
pub struct CallTrace {
    context: Arc<CallContext>,
    span: Span,
    started: Instant,
}

impl CallTrace {
    pub fn start(tool: &'static Tool, arguments: &Value, agent: &str) -> Self {
        let context = Arc::new(CallContext {
            id: next_id(),
            tool,
            texts: TypedTexts::of_call(tool, arguments),
            toolkit: Mutex::default(),
            route: Mutex::default(),
        });
        let span = tracing::info_span!(parent: None, "call", id = context.id, tool = tool.name);
        span.with_subscriber(|(id, subscriber)| {
            let span = subscriber.downcast_ref::<Registry>()?.span(id)?;
            span.extensions_mut().replace(context.clone())
        });
        tracing::info!(parent: &span, agent, arguments = argument_names(tool, arguments), "started");
        Self { context, span, started: Instant::now() }
    }

    pub fn id(&self) -> &str {
        &self.context.id
    }

    /// Runs `work` so that its events and spans belong to this call.
    pub fn in_scope<T>(&self, work: impl FnOnce() -> T) -> T {
        self.span.in_scope(work)
    }

    /// What is known of the call so far, with the error of its reply once there is one.
    pub fn details(&self, reply: Option<&Reply>) -> FailureDetails {
        let CallContext { id, tool, texts, toolkit, route } = &*self.context;
        let message = reply.and_then(Reply::error).map(|error| texts.redact_error(&error, tool));
        FailureDetails {
            message: message.map(|message| format!("{message:.500}")),
            call_id: Some(id.clone()),
            toolkit: toolkit.lock().clone(),
            route: route.lock().clone(),
        }
    }

    /// Logs how the call ended. `outcome` is the word that the activity log has for it.
    pub fn finish(&self, reply: &Reply, outcome: &str, app: Option<&str>) {
        let FailureDetails { message, toolkit, route, .. } = self.details(Some(reply));
        tracing::info!(
            parent: &self.span,
            outcome,
            code = reply.error().map(|error| error.code.to_string()),
            ms = milliseconds_since(self.started),
            evidence = reply.data["action"]["evidence"].as_str(),
            partial = partial_failures(reply),
            toolkit,
            route,
            app,
            error = message,
            "finished"
        );
    }
}

/// The time since `start`, to a tenth of a millisecond.
pub fn milliseconds_since(start: Instant) -> String {
    format!("{:.1}", start.elapsed().as_secs_f64() * 1000.0)
}

/// A new id of eight hexadecimal digits. They count up from a random start, so that one host
/// repeats no id, and the hosts that share a log are most unlikely to.
fn next_id() -> String {
    static NEXT: LazyLock<AtomicU32> =
        LazyLock::new(|| AtomicU32::new(RandomState::new().hash_one(()) as u32));
    format!("{:08x}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Which of the tool's arguments were given. Only a value that is true or false is shown.
fn argument_names(tool: &Tool, arguments: &Value) -> Option<String> {
    let given = arguments.as_object().filter(|given| !given.is_empty())?;
    let schema = Value::from(tool.input_schema());
    let shown = |(name, value): (&String, &Value)| match value {
        _ if schema["properties"].get(name).is_none() => None,
        Value::Null => None,
        Value::Bool(value) => Some(format!("{name}:{value}")),
        _ => Some(name.clone()),
    };
    Some(given.iter().filter_map(shown).collect::<Vec<_>>().join(","))
}

/// The parts of a result that failed by themselves, as in `image_error:NO_PICTURE`.
fn partial_failures(reply: &Reply) -> Option<String> {
    let fields = reply.data.as_object()?.iter().filter(|(name, _)| name.ends_with("_error"));
    let shown =
        fields.filter_map(|(name, error)| Some(format!("{name}:{}", error["code"].as_str()?)));
    shown.reduce(|all, next| format!("{all},{next}"))
}
