//! Turns `tracing`'s events and spans into lines of the diagnostic log.

use std::fmt::{Debug, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use parking_lot::Mutex;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata};
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::SpanRef;
use tracing_subscriber::{Layer, Registry};

use super::call::{CallContext, ROUTE, TOOLKIT, milliseconds_since};
use super::redact::TypedTexts;
use crate::log_file;
use crate::text::printable;

/// How the targets of our crates start. Other crates, such as zbus, may log what a message holds.
const OWN_TARGETS: &str = "desktop_tools";
/// The length of the longest line in characters. The rest of a line is dropped.
const LONGEST_LINE: usize = 1000;

/// The subscriber that writes the log.
pub struct LogLayer {
    /// The log's file. Writers take turns by this lock.
    path: Mutex<PathBuf>,
    level: Level,
}

/// What is kept of a span until it closes.
struct OpenSpan {
    started: Instant,
    fields: Fields,
}

/// The fields of an event or a span as text, by name.
#[derive(Default)]
struct Fields(Vec<(&'static str, String)>);

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.push((field.name(), value.to_owned()));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.0.push((field.name(), format!("{value:?}")));
    }
}

impl LogLayer {
    pub fn new(path: PathBuf, level: Level) -> Self {
        Self { path: Mutex::new(path), level }
    }

    /// Writes one line, if its level is wanted. A failure loses the line and nothing else.
    fn write(&self, source: &Metadata, span: Option<&SpanRef<Registry>>, fields: &Fields) {
        if *source.level() > self.level {
            return;
        }
        let mut line = format!("{:.3} {:5}", Timestamp::now(), source.level().as_str());
        let (call, no_texts) = (span.and_then(call_around), TypedTexts::default());
        if let Some(call) = &call {
            let _ = write!(line, " [{}]", call.id);
        }
        let mut separator = ' ';
        for span in span.into_iter().flat_map(|span| span.scope().from_root()) {
            let name = call_of(&span).map_or(span.name(), |call| call.tool.short_name());
            let _ = write!(line, "{separator}{name}");
            separator = '/';
        }
        let module = source.target().trim_start_matches(OWN_TARGETS).trim_start_matches(['_', ':']);
        let _ = write!(line, " {module}:");
        let texts = call.as_ref().map_or(&no_texts, |call| &call.texts);
        for (name, value) in &fields.0 {
            let _ = match (*name, texts.redact(value)) {
                ("message", message) => write!(line, " {message}"),
                (name, value) => write!(line, " {name}={value}"),
            };
        }
        let line = format!("{:.LONGEST_LINE$}", printable(&line));
        let _ = log_file::append(&self.path.lock(), &line);
    }
}

impl Layer<Registry> for LogLayer {
    /// Whether to take an event or a span. One that names the toolkit or the route is wanted at any
    /// level, for the entry of a call that fails.
    fn enabled(&self, source: &Metadata, _: Context<Registry>) -> bool {
        let names_input = || [TOOLKIT, ROUTE].iter().any(|it| source.fields().field(it).is_some());
        source.target().starts_with(OWN_TARGETS) && (*source.level() <= self.level || names_input())
    }

    fn on_event(&self, event: &Event, context: Context<Registry>) {
        let (span, mut fields) = (context.event_span(event), Fields::default());
        event.record(&mut fields);
        span.iter().for_each(|span| note_input(span, &fields));
        self.write(event.metadata(), span.as_ref(), &fields);
    }

    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        note_input(&span, &fields);
        span.extensions_mut().replace(OpenSpan { started: Instant::now(), fields });
    }

    fn on_record(&self, id: &Id, values: &Record, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let mut fields = Fields::default();
        values.record(&mut fields);
        note_input(&span, &fields);
        if let Some(open) = span.extensions_mut().get_mut::<OpenSpan>() {
            open.fields.0.append(&mut fields.0);
        }
    }

    /// Logs how long a phase took. A call's own span has its last event for that.
    fn on_close(&self, id: Id, context: Context<Registry>) {
        let Some(span) = context.span(&id).filter(|span| call_of(span).is_none()) else { return };
        let open = span.extensions_mut().remove::<OpenSpan>();
        if let Some(OpenSpan { started, mut fields }) = open {
            fields.0.insert(0, ("message", "done".to_owned()));
            fields.0.push(("ms", milliseconds_since(started)));
            self.write(span.metadata(), Some(&span), &fields);
        }
    }
}

/// The call whose own span this is.
fn call_of(span: &SpanRef<Registry>) -> Option<Arc<CallContext>> {
    span.extensions().get().cloned()
}

/// The call that this span is part of.
fn call_around(span: &SpanRef<Registry>) -> Option<Arc<CallContext>> {
    span.scope().find_map(|span| call_of(&span))
}

/// Tells the call around `span` of a toolkit or a route among the fields.
fn note_input(span: &SpanRef<Registry>, fields: &Fields) {
    if let Some(call) = call_around(span) {
        fields.0.iter().for_each(|(name, value)| call.note(name, value));
    }
}
