//! What the system's property lists and accessibility attributes hold, as plain data.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::ax::{AxElement, AxError};

/// A Core Foundation object or an accessibility value, as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Absent,
    Bool(bool),
    Number(f64),
    Text(String),
    Url(String),
    /// Seconds since 1970.
    Date(f64),
    Point(f64, f64),
    Size(f64, f64),
    /// A range of text, in UTF-16 units.
    Range(Range<usize>),
    Element(AxElement),
    /// A place in a page's text, which only its app can interpret.
    Marker(Vec<u8>),
    /// From one marker to another.
    Span(Vec<u8>, Vec<u8>),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    /// In a batch, the place of an attribute that could not be read.
    Failed(AxError),
}

impl Value {
    pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Map(entries) => entries.get(key).unwrap_or(&Self::Absent),
            _ => &Self::Absent,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Url(text) => Some(text),
            _ => None,
        }
    }

    /// The text, or an empty string for a value that is not text.
    pub fn text_or_empty(&self) -> String {
        self.text().unwrap_or_default().to_owned()
    }

    /// The value as a number. Apps give truth values as numbers, and the other way round.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number).filter(|number| number.is_finite()),
            Self::Bool(truth) => Some(f64::from(*truth)),
            _ => None,
        }
    }

    pub fn integer<T: TryFrom<i64>>(&self) -> Option<T> {
        T::try_from(self.number()? as i64).ok()
    }

    pub fn truth(&self) -> Option<bool> {
        self.number().map(|number| number != 0.0)
    }

    pub fn is_true(&self) -> bool {
        self.truth() == Some(true)
    }

    pub fn range(&self) -> Option<Range<usize>> {
        if let Self::Range(range) = self { Some(range.clone()) } else { None }
    }

    pub fn element(&self) -> Option<AxElement> {
        if let Self::Element(element) = self { Some(element.clone()) } else { None }
    }

    pub fn list(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn elements(&self) -> Vec<AxElement> {
        self.list().iter().filter_map(Self::element).collect()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}
