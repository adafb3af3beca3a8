//! Carries the results of this back end's procedures to the permit.

use platform::{Error, Permit, Result, Stop, WriteError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendError {
    NotSent(Error),
    MaybeSent { error: Error, keys_sent: Option<usize> },
}

impl SendError {
    pub fn maybe_sent(error: Error) -> Self {
        Self::MaybeSent { error, keys_sent: None }
    }

    #[must_use]
    pub fn after_input(self) -> Self {
        match self {
            Self::NotSent(error) => Self::maybe_sent(error),
            maybe_sent => maybe_sent,
        }
    }
}

pub fn written<T>(permit: &Permit, send: impl FnOnce(&Stop) -> Result<T, SendError>) -> Result<T> {
    permit.write(|| {
        send(permit.stop()).map_err(|failure| match failure {
            SendError::NotSent(error) => WriteError::Rejected(error),
            SendError::MaybeSent { error, .. } => WriteError::Failed(error),
        })
    })
}
