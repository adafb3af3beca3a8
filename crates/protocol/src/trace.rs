//! The events of a trace, as the host sends them and as a trace's folder stores them.
//!
//! Text that may be a password is null wherever arguments appear.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::Error;
use crate::results::{AppExit, Evidence};

/// The version of the stored format.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Call(CallStart),
    Look(Look),
    Aim(Aim),
    End(Box<CallEnd>),
    /// Whole lines that a launched program has printed since its last such event.
    Output {
        app: String,
        text: String,
    },
    /// Why events are missing from here on.
    Gap {
        reason: String,
    },
}

/// A call or a step has begun.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallStart {
    /// Other events name the latest call with this id.
    pub call: u64,
    /// For a step, its run.
    pub parent: Option<u64>,
    /// Milliseconds since 1970.
    pub time_ms: i64,
    pub tool: String,
    pub arguments: Value,
}

/// One look at a window.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub call: u64,
    pub window: u64,
    pub app: String,
    pub title: String,
    pub outline: String,
    /// A JPEG file. It is in base64 on the socket, and a name in `pictures` in a folder.
    pub picture: Option<String>,
    /// `wait` steps that hold now, and did not before the latest input. None for a look at only a
    /// part of the window.
    pub checks: Option<Vec<Value>>,
    /// The ids of all open windows.
    pub open: Vec<u64>,
}

/// An action's target. It comes just before the input, or at the end of an action that sent none.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub call: u64,
    pub window: Option<u64>,
    /// The x, y, width and height of each target, in fractions of the window. A point has no size.
    pub marks: Vec<[f64; 4]>,
    pub sends_input: bool,
}

/// A call or a step has ended.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallEnd {
    pub call: u64,
    pub ending: Ending,
    pub evidence: Option<Evidence>,
    pub error: Option<Error>,
    pub duration_ms: u64,
    /// With the text that is now known to be no password.
    pub arguments: Value,
    /// The step that would do the same on a fresh desktop.
    pub replay: Option<Replay>,
    pub app_exit: Option<AppExit>,
}

/// How a call or a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Completed,
    Refused,
    Unknown,
    /// A read that failed.
    Failed,
    /// Its `wait` or `expect` did not come true.
    Unmet,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub step: Value,
    /// Why it may not do the same.
    pub warnings: Vec<String>,
}
