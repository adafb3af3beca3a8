//! An accessibility object in another app. Every request is a round trip to that app's main thread.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use platform::Point;
use platform::timing::APP_ANSWER_LIMIT;

use super::AxError;
use crate::value::Value;

type AxResult<T> = Result<T, AxError>;

/// The calls on an `AXUIElement`, each with its time limit.
pub trait RemoteElement: Any + Send + Sync {
    fn digest(&self) -> u64;
    fn pid(&self) -> Option<u32>;
    fn is(&self, other: &dyn RemoteElement) -> bool;
    fn value(&self, name: &str, limit: Duration) -> AxResult<Value>;
    fn values(&self, names: &[&str], limit: Duration) -> AxResult<Vec<Value>>;
    fn count(&self, name: &str, limit: Duration) -> AxResult<usize>;
    fn slice(&self, name: &str, range: Range<usize>, limit: Duration) -> AxResult<Value>;
    fn ask(&self, name: &str, parameter: &Value, limit: Duration) -> AxResult<Value>;
    fn is_settable(&self, name: &str, limit: Duration) -> AxResult<bool>;
    fn actions(&self, limit: Duration) -> AxResult<Value>;
    fn at(&self, point: Point, limit: Duration) -> AxResult<Value>;
    fn window_id(&self, limit: Duration) -> AxResult<u32>;
    fn set(&self, name: &str, value: &Value, limit: Duration) -> AxResult<()>;
    fn perform(&self, action: &str, limit: Duration) -> AxResult<()>;
}

/// A handle to an accessibility object, with a time limit for each request.
#[derive(Clone)]
pub struct AxElement {
    remote: Arc<dyn RemoteElement>,
    limit: Duration,
}

impl AxElement {
    pub fn new(remote: impl RemoteElement) -> Self {
        Self { remote: Arc::new(remote), limit: APP_ANSWER_LIMIT }
    }

    pub fn remote(&self) -> &dyn RemoteElement {
        &*self.remote
    }

    /// The same object, with another time limit.
    #[must_use]
    pub fn within(&self, limit: Duration) -> Self {
        // To the system, no time at all means its default of 6 s.
        Self { remote: Arc::clone(&self.remote), limit: limit.max(Duration::from_millis(10)) }
    }

    pub fn value(&self, name: &str) -> AxResult<Value> {
        self.optional(|it| it.value(name, self.limit))
    }

    /// Reads an attribute that only some controls have, and takes a general failure for its
    /// absence.
    pub fn optional_value(&self, name: &str) -> AxResult<Value> {
        match self.value(name) {
            Err(AxError::Failure) => Ok(Value::Absent),
            answer => answer,
        }
    }

    /// Reads several attributes, in one round trip where the app can do that.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> AxResult<[Value; N]> {
        let batch = self.optional(|it| it.values(&names, self.limit));
        let values = match batch {
            Ok(values) if values.len() == N => values,
            Ok(_) | Err(AxError::Failure) => {
                names.iter().map(|name| self.optional_value(name)).collect::<AxResult<_>>()?
            }
            Err(error) => return Err(error),
        };
        // The batch succeeds for an object that is gone.
        if matches!(values.first(), Some(Value::Failed(AxError::InvalidElement))) {
            return Err(AxError::InvalidElement);
        }
        values.try_into().map_err(|_| AxError::Failure)
    }

    pub fn element(&self, name: &str) -> AxResult<Option<Self>> {
        Ok(self.optional_value(name)?.element())
    }

    pub fn children(&self) -> AxResult<Vec<Self>> {
        Ok(self.value("AXChildren")?.elements())
    }

    pub fn role(&self) -> AxResult<String> {
        Ok(self.value("AXRole")?.text_or_empty())
    }

    pub fn count(&self, name: &str) -> AxResult<usize> {
        self.optional(|it| it.count(name, self.limit))
    }

    /// Reads part of a list attribute, which may be very long.
    pub fn slice(&self, name: &str, range: Range<usize>) -> AxResult<Vec<Self>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.optional(|it| it.slice(name, range, self.limit))?.elements())
    }

    /// Reads a parameterised attribute.
    pub fn ask(&self, name: &str, parameter: &Value) -> AxResult<Value> {
        self.optional(|it| it.ask(name, parameter, self.limit))
    }

    pub fn is_settable(&self, name: &str) -> AxResult<bool> {
        match self.optional(|it| it.is_settable(name, self.limit)) {
            Err(AxError::Failure) => Ok(false),
            answer => answer,
        }
    }

    pub fn actions(&self) -> AxResult<Vec<String>> {
        match self.optional(|it| it.actions(self.limit)) {
            Err(AxError::Failure) => Ok(Vec::new()),
            names => Ok(names?.list().iter().map(Value::text_or_empty).collect()),
        }
    }

    pub fn offers(&self, action: &str) -> AxResult<bool> {
        Ok(self.actions()?.iter().any(|name| name == action))
    }

    /// Hit-tests an app's element: the innermost control at the point, in the app's topmost window
    /// there.
    pub fn at(&self, point: Point) -> AxResult<Option<Self>> {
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

    pub fn set(&self, name: &str, value: impl Into<Value>) -> AxResult<()> {
        self.timed(|it| it.set(name, &value.into(), self.limit))
    }

    pub fn perform(&self, action: &str) -> AxResult<()> {
        self.timed(|it| it.perform(action, self.limit))
    }

    fn optional<T: Default>(
        &self,
        call: impl FnOnce(&dyn RemoteElement) -> AxResult<T>,
    ) -> AxResult<T> {
        self.timed(call).or_else(|error| error.means_absent().then(T::default).ok_or(error))
    }

    /// Makes a call, and recognises a timeout by its duration. The system uses one code both for an
    /// app that is frozen and for one that cannot be asked at all.
    fn timed<T>(&self, call: impl FnOnce(&dyn RemoteElement) -> AxResult<T>) -> AxResult<T> {
        let start = Instant::now();
        call(&*self.remote).map_err(|error| match error {
            AxError::CannotComplete if start.elapsed() >= self.limit * 3 / 4 => AxError::TimedOut,
            other => other,
        })
    }
}

impl PartialEq for AxElement {
    fn eq(&self, other: &Self) -> bool {
        self.remote.is(&*other.remote)
    }
}

impl Eq for AxElement {}

impl Hash for AxElement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.remote.digest().hash(state);
    }
}

impl fmt::Debug for AxElement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Element({:x})", self.remote.digest())
    }
}
