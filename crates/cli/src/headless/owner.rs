//! The process that owns a named desktop, from its start to its stop.
//!
//! The desktop's supervisor is its child. If either is killed, the other ends all the rest.

use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use client::{Client, Tracing};
use protocol::{Error, wire};
use rustix::process::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::named::{Name, Record, STOP_SOCKET};
use super::{PrivateDesktop, Size, cannot_start, descendants};
use crate::trace::{Earlier, TraceWriter};

#[derive(clap::Args)]
pub struct StartOptions {
    /// Letters, digits, dots, hyphens and underscores
    pub name: Name,
    /// The screen's size in pixels
    #[arg(long, value_name = "WxH", default_value_t)]
    pub size: Size,
    /// Record every call on it in this folder
    #[arg(long, value_name = "FOLDER")]
    pub trace: Option<PathBuf>,
}

/// Starts the desktop, passes its record to `announce`, and keeps it until it is told to stop.
/// With `is_attached`, the end of standard input stops it too.
pub fn own(options: &StartOptions, is_attached: bool, announce: fn(&Record)) -> Result<(), Error> {
    let claim = options.name.claim()?;
    let trace = options.trace.as_deref().map(|it| TraceWriter::open(it, Earlier::Replace));
    let (trace, logs) = (trace.transpose()?, options.name.logs()?);
    let signals = Signals::new([SIGTERM, SIGINT, SIGHUP]).map_err(cannot_start)?;
    descendants::adopt_orphans().map_err(cannot_start)?;
    let desktop = PrivateDesktop::start(options.size, Some(&logs))?;
    let record = Record {
        name: options.name.clone(),
        size: options.size.to_string(),
        socket: wire::socket_path(&desktop.state())?,
        address: desktop.address.clone(),
        logs,
        trace: trace.as_ref().map(TraceWriter::folder),
    };
    let tracing = trace.map(|writer| record_calls(&desktop, writer)).transpose()?;
    let listener = UnixListener::bind(desktop.address.folder.join(STOP_SOCKET));
    let supervisor = Pid::from_child(&desktop.supervisor);
    let stop = stop_requests(listener.map_err(cannot_start)?, (signals, supervisor), is_attached);
    claim.publish(&record).map_err(cannot_start)?;
    announce(&record);

    // Whoever has asked waits until their connection closes, which it does as this process ends.
    std::mem::forget(stop.recv());
    drop(tracing);
    drop(desktop);
    descendants::end(|_| true);
    drop(claim);
    Ok(())
}

fn record_calls(desktop: &PrivateDesktop, writer: TraceWriter) -> Result<(Tracing, Client), Error> {
    let client = Client::connect(&desktop.state())?;
    Ok((client.trace(true, move |event| writer.write(event))?, client))
}

fn stop_requests(
    listener: UnixListener,
    (mut signals, supervisor): (Signals, Pid),
    is_attached: bool,
) -> Receiver<Option<UnixStream>> {
    let (sender, requests) = mpsc::channel();
    let on_own_thread = |wait: Box<dyn FnOnce() -> Option<UnixStream> + Send>| {
        let sender = sender.clone();
        std::thread::spawn(move || sender.send(wait()));
    };
    on_own_thread(Box::new(move || listener.accept().ok().map(|(asker, _)| asker)));
    on_own_thread(Box::new(move || {
        let _ = host::process::wait_for_any(&[supervisor], None);
        None
    }));
    on_own_thread(Box::new(move || signals.forever().next().and(None)));
    if is_attached {
        on_own_thread(Box::new(|| {
            std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok().and(None)
        }));
    }
    requests
}
