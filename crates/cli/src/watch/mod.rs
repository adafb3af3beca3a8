//! `watch`: a private desktop and its calls in a browser, live.
//!
//! Without a viewer it only waits for a connection. The screen is read, and the calls are traced,
//! for each viewer while they are there.

mod request;
mod takeover;
mod viewer;

use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use client::Client;
use protocol::{Code, Error};
use rustix::process::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use self::request::{Access, Wish};
use self::takeover::{Input, Takeover};
use crate::trace::page;
use crate::{control, note, print};

/// Past this many at once, a connection is closed unread.
const MOST_CONNECTIONS: usize = 32;

pub fn run(port: u16) -> Result<ExitCode, Error> {
    let (host, client) = private_desktop()?;
    let failed = |cause: std::io::Error| {
        Error::invalid(format!("The port {port} cannot be used: {cause}."))
            .with_hint("Leave `--port` out, and a free one is chosen.")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let (access, takeover) =
        (Arc::new(Access { token: page::token()? }), Arc::new(Takeover::new(client)));
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGHUP]).map_err(failed)?;
    print(format_args!("http://{address}/?token={}", access.token));
    note("Open that address in a browser. Whoever has it can use the desktop. Ctrl-C ends this.");

    let end = signals.handle();
    std::thread::spawn(move || {
        let _ = host::process::wait_for_any(&[host], None);
        note("The desktop has ended.");
        end.close();
    });
    let shared = takeover.clone();
    std::thread::spawn(move || accept(&listener, &access, &shared));
    signals.forever().next();
    let _ = takeover.handle(Input::HandBack);
    Ok(ExitCode::SUCCESS)
}

/// The host's pid and a connection to it. The screen that this process would show must be that
/// of a private desktop, and never the person's.
fn private_desktop() -> Result<(Pid, Client), Error> {
    let unfit = || {
        Error::new(Code::Unsupported, "Only a private desktop can be watched.")
            .with_hint("Pass `--desktop NAME`. `desktop-tools headless list` has the names.")
    };
    let client = control::connect().map_err(|_| unfit())?;
    drop(client.trace(true, drop).map_err(|_| unfit())?);
    let status = client.status()?;
    let identity = status.desktop.filter(|it| host::desktop_identity().as_ref() == Ok(it));
    let pid = Pid::from_raw(status.pid.cast_signed());
    Ok((identity.and(pid).ok_or_else(unfit)?, client))
}

fn accept(listener: &TcpListener, access: &Arc<Access>, takeover: &Arc<Takeover>) {
    static OPEN: AtomicUsize = AtomicUsize::new(0);
    for stream in listener.incoming().flatten() {
        if OPEN.load(Ordering::Relaxed) < MOST_CONNECTIONS {
            OPEN.fetch_add(1, Ordering::Relaxed);
            let (access, takeover) = (access.clone(), takeover.clone());
            std::thread::spawn(move || {
                serve(&stream, &access, &takeover);
                let _ = stream.shutdown(Shutdown::Both);
                OPEN.fetch_sub(1, Ordering::Relaxed);
            });
        }
    }
}

fn serve(stream: &TcpStream, access: &Access, takeover: &Takeover) {
    match access.admit(stream) {
        Some(Wish::Page { host }) => {
            let _ = page::live(&host).map(|page| request::send_page(stream, &page));
        }
        Some(Wish::Live { key }) => {
            if request::accept_socket(stream, &key).is_ok() {
                let _ = viewer::serve(stream, takeover).inspect_err(|error| note(error));
            }
        }
        None => request::refuse(stream),
    }
}
