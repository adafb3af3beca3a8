//! What Accessibility's errors mean: for a read, and for whether an action may have happened.

use platform::{Code, Error};

use crate::permissions::Permission;

/// An error of the Accessibility API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxError {
    Failure,
    IllegalArgument,
    InvalidElement,
    /// The app cannot be reached.
    CannotComplete,
    /// `CannotComplete` after the whole time limit. The request may still be waiting in the app.
    TimedOut,
    AttributeUnsupported,
    ActionUnsupported,
    NotImplemented,
    ApiDisabled,
    NoValue,
}

impl AxError {
    /// Converts an `AXError` code.
    pub fn check(code: i32) -> Result<(), Self> {
        Err(match code {
            0 => return Ok(()),
            -25201 => Self::IllegalArgument,
            -25202 => Self::InvalidElement,
            -25204 => Self::CannotComplete,
            -25205 | -25213 => Self::AttributeUnsupported,
            -25206 => Self::ActionUnsupported,
            -25208 => Self::NotImplemented,
            -25211 => Self::ApiDisabled,
            -25212 => Self::NoValue,
            _ => Self::Failure,
        })
    }

    /// Whether a read with this error only shows that there is no such value.
    pub fn means_absent(self) -> bool {
        use AxError::*;
        matches!(self, NoValue | AttributeUnsupported | NotImplemented | IllegalArgument)
    }

    /// Whether an action or a write with this error did nothing. Apps may report the other errors
    /// after doing the work.
    pub fn means_rejected(self) -> bool {
        matches!(self, Self::InvalidElement | Self::ActionUnsupported | Self::ApiDisabled)
    }
}

impl From<AxError> for Error {
    fn from(error: AxError) -> Self {
        match error {
            AxError::InvalidElement => Error::new(Code::ElementNotFound, "The control is gone."),
            AxError::TimedOut => Code::AppNotResponding.into(),
            AxError::ApiDisabled => Permission::Accessibility.missing(),
            AxError::CannotComplete => {
                Error::new(Code::NoAccessibilityTree, "The app takes no accessibility requests.")
            }
            AxError::Failure => {
                Error::new(Code::DesktopRequestFailed, "The app failed an accessibility request.")
            }
            _ => Error::new(Code::Unsupported, "The control does not offer that."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_action_that_cannot_have_run_is_refused() {
        let is_refused = |code: &i32| AxError::check(*code).is_err_and(AxError::means_rejected);
        let refused: Vec<_> = (-25220..=1).filter(is_refused).collect();
        assert_eq!(refused, [-25211, -25206, -25202]);
        assert!(!AxError::TimedOut.means_rejected());
    }

    #[test]
    fn a_failed_read_is_no_absence() {
        let is_absent = |code: &i32| AxError::check(*code).is_err_and(AxError::means_absent);
        let absent: Vec<_> = (-25220..=1).filter(is_absent).collect();
        assert_eq!(absent, [-25213, -25212, -25208, -25205, -25201]);
    }
}
