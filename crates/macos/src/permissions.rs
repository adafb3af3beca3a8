//! What the person grants in System Settings.

use platform::{Code, Error};

#[cfg(target_os = "macos")]
pub use crate::native::permissions::{clipboard_policy, is_granted, request};

/// A privacy permission that the host needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
    EventSynthesizing,
}

impl Permission {
    pub const ALL: [Self; 3] =
        [Self::Accessibility, Self::ScreenRecording, Self::EventSynthesizing];

    /// The permission's name in JSON and in the C ABI.
    pub fn key(self) -> &'static str {
        match self {
            Self::Accessibility => "accessibility",
            Self::ScreenRecording => "screenRecording",
            Self::EventSynthesizing => "eventSynthesizing",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::ScreenRecording => "Screen Recording",
            Self::EventSynthesizing => "Event Synthesis",
        }
    }

    /// The error for a call that lacks this permission.
    pub fn missing(self) -> Error {
        // Event synthesis has no list of its own.
        let list = match self {
            Self::ScreenRecording => "Screen & System Audio Recording",
            Self::Accessibility | Self::EventSynthesizing => "Accessibility",
        };
        let message = format!("The app that runs the host lacks the {} permission.", self.title());
        // A process may keep the first answer that it got about any of them.
        Error::new(Code::PermissionDenied, message).with_hint(format!(
            "Ask the person to turn it on in System Settings > Privacy & Security > {list}, and then \
             to restart that app, as `desktop-tools stop` does for ours."
        ))
    }
}

/// Whether an app may read the clipboard without a paste by the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipboardPolicy {
    Default,
    Ask,
    AlwaysAllow,
    AlwaysDeny,
    Unknown,
    /// There is no such policy before macOS 15.4.
    Unavailable,
}

impl ClipboardPolicy {
    /// The policy's name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Ask => "ask",
            Self::AlwaysAllow => "always_allow",
            Self::AlwaysDeny => "always_deny",
            Self::Unknown => "unknown",
            Self::Unavailable => "unavailable_on_this_os",
        }
    }

    /// Whether the host may read the clipboard. The other policies would put a question on the
    /// person's screen each time, or fail. By default macOS may ask once, and only then lists the
    /// app in its settings.
    pub fn admits_reads(self) -> bool {
        matches!(self, Self::Default | Self::AlwaysAllow | Self::Unavailable)
    }
}
