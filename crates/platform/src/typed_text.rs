//! Text on its way into an app, which may be a password.

use std::fmt;
use std::ops::Deref;

/// Text to be typed. It cannot be displayed, and its debug form shows neither the text nor its
/// length, so that no log of a gesture holds it.
#[derive(Clone, PartialEq, Eq)]
pub struct TypedText(String);

impl From<String> for TypedText {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Deref for TypedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for TypedText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("TypedText")
    }
}

#[cfg(test)]
mod tests {
    use crate::Gesture;

    #[test]
    fn a_gestures_debug_form_holds_no_text() {
        let text = "hunter2".to_owned().into();
        let written = format!(
            "{:?}",
            Gesture::ReplaceText { text, field: Box::default(), before_enter: false }
        );
        assert!(written.contains("ReplaceText") && !written.contains("hunter"), "{written}");
    }
}
