//! Opens a connection, and checks who serves it and in which protocol.

use std::io::{self, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use protocol::peer::{Peer, Program};
use protocol::wire::{self, Frames, ToClient, ToHost};
use protocol::{Code, Error};

use crate::PATIENCE;

/// Which programs of our own user may be the host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    ThisProgram,
    AnyProgram,
}

/// Gives the stream, and how long the host lets a call run.
pub fn open(socket: &Path, trust: Trust) -> Result<(UnixStream, Duration), Error> {
    let failed = |cause| failure(socket, &cause);
    let stream = UnixStream::connect(socket).map_err(failed)?;
    let host = check_host(socket, &stream, trust)?;
    let hello = wire::encode(&ToHost::Hello { capabilities: vec![wire::CAPABILITY.to_owned()] })?;
    let answer = exchange(&stream, &hello).map_err(failed).map_err(|error| {
        // A host that stops has given up its socket before it hangs up.
        let still_serves = || {
            let next = UnixStream::connect(socket).ok().and_then(|it| Peer::of(&it));
            next.is_some_and(|next| next.pid == host.pid)
        };
        let is_turned_away =
            error.code == Code::HostNotRunning && trust == Trust::AnyProgram && still_serves();
        if is_turned_away { Code::ClientNotAdmitted.into() } else { error }
    })?;
    match answer.and_then(|json| wire::decode(&json)) {
        Ok(ToClient::Hello { capabilities, deadline_ms }) => {
            wire::agree(&capabilities).map(|()| (stream, Duration::from_millis(deadline_ms)))
        }
        Ok(ToClient::Error { error, .. }) => Err(error),
        _ => Err(Code::ProtocolMismatch.into()),
    }
}

fn check_host(socket: &Path, stream: &UnixStream, trust: Trust) -> Result<Peer, Error> {
    let place = socket.display();
    let Some(host) = Peer::of(stream) else {
        if UnixStream::connect(socket).is_err() {
            return Err(failure(socket, &ErrorKind::ConnectionReset.into()));
        }
        let message =
            format!("{place} is served by another user, or by a process that is hidden from us.");
        return Err(Error::new(Code::HostUntrusted, message));
    };
    if trust == Trust::AnyProgram || Program::own().is_some_and(|own| own.is(&host.program)) {
        return Ok(host);
    }
    let (path, pid) = (host.program.path.display(), host.pid);
    let message = format!("{place} is served by {path} (pid {pid}), which is not this program.");
    Err(Error::new(Code::HostUntrusted, message).with_hint(
        "If that is another copy of Desktop Tools, run `desktop-tools stop`; the next call starts \
         this one.",
    ))
}

fn exchange(mut stream: &UnixStream, hello: &[u8]) -> io::Result<Result<Vec<u8>, Error>> {
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    // A full host says so and hangs up without reading, so its answer matters more than this write.
    let _ = stream.write_all(hello);
    let answer = Frames::new(stream).read()?;
    stream.set_read_timeout(None)?;
    Ok(answer)
}

fn failure(socket: &Path, cause: &io::Error) -> Error {
    let socket = socket.display();
    match cause.kind() {
        // The last two come from a host that stopped while we were connecting.
        ErrorKind::NotFound
        | ErrorKind::ConnectionRefused
        | ErrorKind::ConnectionReset
        | ErrorKind::UnexpectedEof => {
            Error::new(Code::HostNotRunning, format!("No host answers on {socket}."))
        }
        ErrorKind::WouldBlock | ErrorKind::TimedOut => {
            Error::new(Code::HostNotServing, format!("The host on {socket} does not answer."))
                .with_hint(format!("End it; its pid is in {socket}.lock."))
        }
        _ => Error::new(Code::StateUnavailable, format!("{socket} cannot be reached: {cause}.")),
    }
}
