//! An accessibility object in another app. Every request is a round trip to that app's main thread.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::Point;

use super::AxError;
use crate::value::Value;

type Answer<T> = Result<T, AxError>;

/// An app that takes longer to answer counts as frozen.
const PATIENCE: Duration = Duration::from_secs(2);

/// The calls on an `AXUIElement`, each with its time limit.
pub trait Remote: Any + Send + Sync {
    fn digest(&self) -> u64;
    fn pid(&self) -> Option<u32>;
    fn is(&self, other: &dyn Remote) -> bool;
    fn value(&self, name: &str, limit: Duration) -> Answer<Value>;
    fn values(&self, names: &[&str], limit: Duration) -> Answer<Vec<Value>>;
    fn count(&self, name: &str, limit: Duration) -> Answer<usize>;
    fn slice(&self, name: &str, range: Range<usize>, limit: Duration) -> Answer<Value>;
    fn ask(&self, name: &str, parameter: &Value, limit: Duration) -> Answer<Value>;
    fn is_settable(&self, name: &str, limit: Duration) -> Answer<bool>;
    fn actions(&self, limit: Duration) -> Answer<Value>;
    fn at(&self, point: Point, limit: Duration) -> Answer<Value>;
    fn window_id(&self, limit: Duration) -> Answer<u32>;
    fn set(&self, name: &str, value: &Value, limit: Duration) -> Answer<()>;
    fn perform(&self, action: &str, limit: Duration) -> Answer<()>;
}

/// A handle to an accessibility object, with a time limit for each request.
#[derive(Clone)]
pub struct Element {
    remote: Arc<dyn Remote>,
    limit: Duration,
}

impl Element {
    pub fn new(remote: impl Remote) -> Self {
        Self { remote: Arc::new(remote), limit: PATIENCE }
    }

    pub fn remote(&self) -> &dyn Remote {
        &*self.remote
    }

    /// The same object, with another time limit.
    #[must_use]
    pub fn within(&self, limit: Duration) -> Self {
        // To the system, no time at all means its default of 6 s.
        Self { remote: Arc::clone(&self.remote), limit: limit.max(Duration::from_millis(10)) }
    }

    pub fn value(&self, name: &str) -> Answer<Value> {
        self.optional(|it| it.value(name, self.limit))
    }

    /// Reads an attribute that only some controls have, and takes a general failure for its
    /// absence.
    pub fn optional_value(&self, name: &str) -> Answer<Value> {
        match self.value(name) {
            Err(AxError::Failure) => Ok(Value::Absent),
            answer => answer,
        }
    }

    /// Reads several attributes, in one round trip where the app can do that.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> Answer<[Value; N]> {
        let batch = self.optional(|it| it.values(&names, self.limit));
        let values = match batch {
            Ok(values) if values.len() == N => values,
            Ok(_) | Err(AxError::Failure) => {
                names.iter().map(|name| self.optional_value(name)).collect::<Answer<_>>()?
            }
            Err(error) => return Err(error),
        };
        // The batch succeeds for an object that is gone.
        if matches!(values.first(), Some(Value::Failed(AxError::InvalidElement))) {
            return Err(AxError::InvalidElement);
        }
        values.try_into().map_err(|_| AxError::Failure)
    }

    pub fn element(&self, name: &str) -> Answer<Option<Self>> {
        Ok(self.optional_value(name)?.element())
    }

    pub fn children(&self) -> Answer<Vec<Self>> {
        Ok(self.value("AXChildren")?.elements())
    }

    pub fn role(&self) -> Answer<String> {
        Ok(self.value("AXRole")?.words())
    }

    pub fn count(&self, name: &str) -> Answer<usize> {
        self.optional(|it| it.count(name, self.limit))
    }

    /// Reads part of a list attribute, which may be very long.
    pub fn slice(&self, name: &str, range: Range<usize>) -> Answer<Vec<Self>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.optional(|it| it.slice(name, range, self.limit))?.elements())
    }

    /// Reads a parameterised attribute.
    pub fn ask(&self, name: &str, parameter: &Value) -> Answer<Value> {
        self.optional(|it| it.ask(name, parameter, self.limit))
    }

    pub fn is_settable(&self, name: &str) -> Answer<bool> {
        match self.optional(|it| it.is_settable(name, self.limit)) {
            Err(AxError::Failure) => Ok(false),
            answer => answer,
        }
    }

    pub fn actions(&self) -> Answer<Vec<String>> {
        match self.optional(|it| it.actions(self.limit)) {
            Err(AxError::Failure) => Ok(Vec::new()),
            names => Ok(names?.list().iter().map(Value::words).collect()),
        }
    }

    pub fn offers(&self, action: &str) -> Answer<bool> {
        Ok(self.actions()?.iter().any(|name| name == action))
    }

    /// Hit-tests an app's element: the innermost control at the point, in the app's topmost window
    /// there.
    pub fn at(&self, point: Point) -> Answer<Option<Self>> {
        match self.optional(|it| it.at(point, self.limit)) {
            Err(AxError::Failure | AxError::InvalidElement | AxError::CannotComplete) => Ok(None),
            hit => Ok(hit?.element()),
        }
    }

    pub fn pid(&self) -> Option<u32> {
        self.remote.pid()
    }

    pub fn window_id(&self) -> Option<u32> {
        self.remote.window_id(self.limit).ok().filter(|id| *id != 0)
    }

    pub fn set(&self, name: &str, value: impl Into<Value>) -> Answer<()> {
        self.timed(|it| it.set(name, &value.into(), self.limit))
    }

    pub fn perform(&self, action: &str) -> Answer<()> {
        self.timed(|it| it.perform(action, self.limit))
    }

    fn optional<T: Default>(&self, call: impl FnOnce(&dyn Remote) -> Answer<T>) -> Answer<T> {
        self.timed(call).or_else(|error| error.means_absent().then(T::default).ok_or(error))
    }

    /// Makes a call, and recognises a timeout by its duration. The system uses one code both for an
    /// app that is frozen and for one that cannot be asked at all.
    fn timed<T>(&self, call: impl FnOnce(&dyn Remote) -> Answer<T>) -> Answer<T> {
        let start = Instant::now();
        call(&*self.remote).map_err(|error| match error {
            AxError::CannotComplete if start.elapsed() >= self.limit * 3 / 4 => AxError::TimedOut,
            other => other,
        })
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.remote.is(&*other.remote)
    }
}

impl Eq for Element {}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.remote.digest().hash(state);
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Element({:x})", self.remote.digest())
    }
}
