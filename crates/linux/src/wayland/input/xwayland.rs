//! Learning that Xwayland has passed the compositor's input on to its apps.

use std::sync::mpsc;
use std::time::Instant;

use platform::{Code, Error, Result, StopToken};
use x11rb::protocol::xproto::ConnectionExt as _;

use crate::wayland::spawn;

/// How many round trips flush Xwayland's input. In each turn of its loop it reads 4 KiB from the
/// compositor, and handles that before any request.
const TURNS: usize = 4;

/// Waits until Xwayland has passed its input on. False if the host cannot reach it, as without
/// `DISPLAY`.
pub fn await_delivery(stop: &StopToken) -> Result<bool> {
    let ask = || {
        let (connection, _) = x11rb::connect(None).ok()?;
        (0..TURNS).try_for_each(|_| connection.get_input_focus().ok()?.reply().ok().map(drop))
    };
    // A connection to an X server has no time limit of its own.
    let (sender, answer) = mpsc::channel();
    spawn("xwayland-receipt", move || sender.send(ask().is_some()).unwrap_or_default())?;
    answer
        .recv_timeout(stop.deadline().saturating_duration_since(Instant::now()))
        .map_err(|_| Error::new(Code::AppNotResponding, "Xwayland does not answer."))
}
