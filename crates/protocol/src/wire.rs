//! The socket: where it is, its messages and their framing.
//!
//! A frame is a big-endian 32-bit length and that many bytes of JSON. The client says `hello`, the
//! host answers with its own, and from then on each answer repeats the id of its request.

use std::io::{self, Read};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Code, Error, Rendering, Reply, trace};

pub const CAPABILITY: &str = "desktop-tools.protocol.1";
pub const MAX_FRAME: usize = 16 << 20;
pub const STATE_VARIABLE: &str = "DESKTOP_TOOLS_STATE";
pub const DESKTOP_VARIABLE: &str = "DESKTOP_TOOLS_DESKTOP";
pub const LABEL_VARIABLE: &str = "DESKTOP_TOOLS_AGENT";

/// A message from a client to the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToHost {
    Hello {
        capabilities: Vec<String>,
    },
    Call {
        id: u64,
        tool: String,
        #[serde(default)]
        arguments: Value,
        #[serde(default)]
        rendering: Rendering,
        /// What the agent calls itself, which is only ever shown.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        /// For `steps`: the run may have any length, and each step has its own deadline and is
        /// reported as it ends.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        stepwise: bool,
    },
    /// Asks for the trace of this connection's calls, or on a private desktop of everyone's.
    Trace {
        id: u64,
        everyone: bool,
    },
    /// Ends the trace with that id. `Done` follows its last event.
    EndTrace {
        id: u64,
    },
    /// On a private desktop, shuts all agents out for a person, until it is no longer `held` or the
    /// connection closes.
    Takeover {
        id: u64,
        held: bool,
    },
    /// Cancels a call. The call still gets its reply, which says how far it came.
    Cancel {
        id: u64,
    },
    Status {
        id: u64,
    },
    #[serde(rename = "chore")]
    AdminRequest {
        id: u64,
        #[serde(rename = "chore")]
        request: AdminRequest,
    },
    /// Stops the host. It answers by closing the connection, once another host may start.
    Stop,
}

/// A message from the host to a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToClient {
    Hello {
        capabilities: Vec<String>,
        /// How long the host lets a call run.
        deadline_ms: u64,
    },
    Reply {
        id: u64,
        reply: Reply,
    },
    Status {
        id: u64,
        status: Status,
    },
    /// A step of a stepwise run has ended. The run's reply is still to come.
    Step {
        id: u64,
        step: StepEnd,
    },
    /// The first answer to a request for a trace.
    Tracing {
        id: u64,
    },
    Trace {
        id: u64,
        event: trace::Event,
    },
    /// The answer to an [`AdminRequest`], and the end of a trace.
    Done {
        id: u64,
        result: Value,
    },
    /// A frame was turned away, so nothing was done about it.
    Error {
        id: Option<u64>,
        error: Error,
    },
}

/// What became of one step of a stepwise run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepEnd {
    pub index: usize,
    pub ending: trace::Ending,
    pub error: Option<Error>,
    pub duration_ms: u64,
    /// None if it was skipped.
    pub reply: Option<Reply>,
}

/// A running host's state, as `desktop-tools status` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub version: String,
    pub pid: u32,
    pub socket: String,
    pub allow_all: bool,
    /// The agent that the asking client counts as.
    pub agent: String,
    /// What that agent may do: `allow`, `observe`, `deny` or `waiting`.
    pub approval: String,
    pub paused: bool,
    /// The key that pauses all input, if the host hears one.
    pub stop_key: Option<String>,
    /// The identity of the desktop that is served. Without one, `error` says why.
    pub desktop: Option<String>,
    pub error: Option<Error>,
    pub connections: usize,
    pub calls: usize,
    /// What the system has granted to the host. Only macOS has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Permissions>,
}

/// What macOS has granted to the host's process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Permissions {
    pub accessibility: bool,
    pub screen_recording: bool,
    pub event_synthesizing: bool,
    /// The policy for reading the clipboard, such as `ask` or `always_allow`.
    pub clipboard_read: String,
}

/// Work for one of the person's commands, which needs the host's permissions and no approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AdminRequest {
    /// Runs the checks of `doctor`, and gives a list of [`Finding`]s.
    Diagnose,
    /// Ends a paste's reservation of the clipboard, and says whether there was one.
    ReleaseClipboard,
    /// Fails for a chord that cannot be the stop key.
    TryStopKey { chord: String },
    /// Has macOS ask the person, and says whether it is granted now.
    RequestPermission { permission: String },
}

/// One line of `doctor`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub capability: String,
    /// Whether the main loop fails without it.
    pub essential: bool,
    /// What was found, or the fault with its fix as the hint.
    pub finding: Result<String, Error>,
}

/// The absolute path of this user's state folder, which need not exist.
pub fn state_folder() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os(STATE_VARIABLE).filter(|path| !path.is_empty());
    chosen.map_or_else(usual_state_folder, |folder| absolute(Some(folder.into())))
}

/// The state folder where no variable names another.
pub fn usual_state_folder() -> Result<PathBuf, Error> {
    absolute(std::env::home_dir().map(|home| home.join(".local/state/desktop-tools")))
}

fn absolute(folder: Option<PathBuf>) -> Result<PathBuf, Error> {
    folder.and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
        Error::new(Code::StateUnavailable, "There is no home folder to keep state in.")
            .with_hint(format!("Set HOME, or {STATE_VARIABLE} to an absolute path."))
    })
}

pub fn socket_path(state: &Path) -> Result<PathBuf, Error> {
    let path = state.join("desktop.sock");
    if SocketAddr::from_pathname(&path).is_err() {
        let message = format!("The path {} is too long for a Unix socket.", path.display());
        return Err(Error::new(Code::StateUnavailable, message)
            .with_hint(format!("Set {STATE_VARIABLE} to a path of at most 90 bytes.")));
    }
    Ok(path)
}

/// Checks what the other side said in its `hello`.
pub fn agree(capabilities: &[String]) -> Result<(), Error> {
    if capabilities.iter().any(|offered| offered == CAPABILITY) {
        return Ok(());
    }
    let offered = capabilities.join(", ");
    let message =
        format!("The capability {CAPABILITY} is needed, and [{offered:.200}] is offered.");
    Err(Error::new(Code::ProtocolMismatch, message))
}

/// Whether the other side offers only earlier versions of our protocol.
pub fn is_older(capabilities: &[String]) -> bool {
    let version = |name: &str| name.strip_prefix("desktop-tools.protocol.")?.parse::<u32>().ok();
    let newest = capabilities.iter().filter_map(|offered| version(offered)).max();
    newest.is_some() && newest < version(CAPABILITY)
}

pub fn too_large() -> Error {
    Code::RequestTooLarge.into()
}

/// Encodes a message as a whole frame, so that one write sends it.
pub fn encode(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message).map_err(malformed)?;
    let length = frame.len() - 4;
    if length > MAX_FRAME {
        return Err(too_large());
    }
    frame[..4].copy_from_slice(&(length as u32).to_be_bytes());
    Ok(frame)
}

pub fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(malformed)
}

/// The `id` of a message that [`decode`] may have failed on, however deeply the rest is nested.
pub fn id_of<T: DeserializeOwned>(json: &[u8]) -> Option<T> {
    #[derive(Deserialize)]
    struct Envelope<T> {
        id: T,
    }
    serde_json::from_slice(json).ok().map(|envelope: Envelope<T>| envelope.id)
}

fn malformed(cause: serde_json::Error) -> Error {
    let text = cause.to_string();
    let message = if text.starts_with("recursion limit") {
        "The JSON is nested too deeply.".to_owned()
    } else if cause.is_data() {
        format!("The JSON is not of the expected shape: {text:.300}.")
    } else {
        format!("The JSON is malformed: {text}.")
    };
    Error::new(Code::MalformedRequest, message)
}

/// Reads frames from a stream.
pub struct Frames<R> {
    stream: R,
    unread: u64,
}

impl<R: Read> Frames<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, unread: 0 }
    }

    /// The next frame's JSON. One that is too large is reported as soon as its length is known,
    /// and skipped by the next read.
    pub fn read(&mut self) -> io::Result<Result<Vec<u8>, Error>> {
        let skipped = std::mem::take(&mut self.unread);
        io::copy(&mut self.stream.by_ref().take(skipped), &mut io::sink())?;
        let mut header = [0; 4];
        self.stream.read_exact(&mut header)?;
        let length = u32::from_be_bytes(header);
        if length as usize > MAX_FRAME {
            self.unread = length.into();
            return Ok(Err(too_large()));
        }
        let mut json = vec![0; length as usize];
        self.stream.read_exact(&mut json)?;
        Ok(Ok(json))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_goes_on_after_a_frame_that_is_too_large() {
        let mut bytes = (MAX_FRAME as u32 + 1).to_be_bytes().to_vec();
        bytes.resize(4 + MAX_FRAME + 1, b' ');
        bytes.extend(encode(&ToHost::Cancel { id: 7 }).unwrap());
        let mut frames = Frames::new(bytes.as_slice());
        assert_eq!(frames.read().unwrap(), Err(too_large()));
        assert_eq!(decode(&frames.read().unwrap().unwrap()), Ok(ToHost::Cancel { id: 7 }));
        assert!(frames.read().is_err());
    }

    #[test]
    fn deep_nesting_is_named_and_its_id_is_found() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        let json = format!(r#"{{"type":"call","tool":"apps","arguments":{deep},"id":9}}"#);
        let error = decode::<ToHost>(json.as_bytes()).unwrap_err();
        assert_eq!(error.message, "The JSON is nested too deeply.");
        assert_eq!(id_of(json.as_bytes()), Some(9));
    }
}
