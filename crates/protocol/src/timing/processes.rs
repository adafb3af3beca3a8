//! Limits on calls, on the socket, and on starting and stopping our own processes.

use std::time::Duration;

/// How long a call may run by default. It is under the 60 s after which several MCP clients give
/// up.
pub const DEFAULT_CALL_DEADLINE: Duration = Duration::from_secs(50);

/// The most milliseconds that a call's deadline can be set to.
pub const LONGEST_CALL_DEADLINE_MS: u64 = 3_600_000;

/// How long a client has to send its `hello`.
pub const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);

/// How long a host may be silent when it owes an answer, before it counts as frozen.
pub const HOST_ANSWER_LIMIT: Duration = Duration::from_secs(8);

/// How long a client gives a host to replace a socket that was deleted.
pub const SOCKET_RESTORE_WAIT: Duration = Duration::from_millis(200);

/// How long closing a client waits for another thread that is using its connection.
pub const CLIENT_CLOSE_WAIT: Duration = Duration::from_millis(50);

/// How long calls may go on after the MCP server's input has ended, so that piped requests get
/// their replies.
pub const MCP_LAST_REPLIES_LIMIT: Duration = Duration::from_secs(2);

/// How long an agent counts as active after a call, since it thinks between its calls.
pub const AGENT_ACTIVE_TIME: Duration = Duration::from_secs(5);

/// How long the host must be idle before it gives memory back. Between calls that follow more
/// closely, getting the memory again would cost time.
pub const IDLE_TIME_BEFORE_FREEING_MEMORY: Duration = Duration::from_secs(2);

/// How long the host waits for a display server that may restart. A host that stayed for good would
/// keep the socket from that of the next login.
pub const DISPLAY_SERVER_RETURN_LIMIT: Duration = Duration::from_secs(60);

/// How long a child process may take to become ready. It is generous, for a cold disk on a loaded
/// machine. A child that fails is noticed at once.
pub const CHILD_START_LIMIT: Duration = Duration::from_secs(40);

/// How long to wait for the macOS app's readiness line, before a host that listens counts as ready
/// without one.
pub const READINESS_LINE_WAIT: Duration = Duration::from_secs(2);

/// How long an embedded host's helper program may take to print its version. It is generous, for a
/// cold disk.
pub const HELPER_VERSION_LIMIT: Duration = Duration::from_secs(10);

/// How long a signal waits for a host that is still starting, before it just ends the process.
pub const STARTING_HOST_SIGNAL_WAIT: Duration = Duration::from_secs(2);

/// How long a stopping host lets actions finish, since cancelling one leaves it `unknown`.
pub const SHUTDOWN_FINISH_LIMIT: Duration = Duration::from_secs(2);

/// How long a stopping host waits for the calls that it has cancelled to end.
pub const SHUTDOWN_CANCEL_LIMIT: Duration = Duration::from_secs(28);

/// How long a stopping host waits for its last replies to be written.
pub const SHUTDOWN_REPLY_LIMIT: Duration = Duration::from_secs(1);

/// How long a client waits for a host to stop. It is a little over the sum of
/// [`SHUTDOWN_FINISH_LIMIT`], [`SHUTDOWN_CANCEL_LIMIT`] and [`SHUTDOWN_REPLY_LIMIT`].
pub const HOST_STOP_LIMIT: Duration = Duration::from_secs(35);

/// How long a process of a private desktop has between being asked to end and being killed.
pub const GRACE_BEFORE_KILL: Duration = Duration::from_secs(3);

/// How long to keep trying to end a private desktop's processes. One that is stuck in the kernel,
/// or that changed its user, cannot be ended.
pub const PRIVATE_DESKTOP_END_LIMIT: Duration = Duration::from_secs(8);

/// How long a host that stops waits for the thread that watches its settings.
pub const WATCHER_END_LIMIT: Duration = Duration::from_secs(3);

/// How long a client may leave a trace's events unread, before the host closes its connection.
pub const TRACE_WRITE_LIMIT: Duration = Duration::from_secs(5);

/// How long a browser has to send its request to `watch`, or to take what it is sent.
pub const VIEWER_LIMIT: Duration = Duration::from_secs(10);

/// The shortest time between two pictures of a watched screen.
pub const WATCH_FRAME_TIME: Duration = Duration::from_millis(60);

/// The shortest time between two cuts of a launched program's output.
pub const OUTPUT_TRIM_GAP: Duration = Duration::from_millis(50);
