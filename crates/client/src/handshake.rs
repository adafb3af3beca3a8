//! Opens a connection, and checks who serves it and in which protocol.

use std::io::{self, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use peer::{OwnIdentity, Peer, TrustRule};
use protocol::timing::HOST_ANSWER_LIMIT;
use protocol::wire::{self, Frames, ToClient, ToHost};
use protocol::{Code, Error};

/// How many times to connect. macOS names no peer that has hung up, which a host that turns us away
/// may do before we ask.
const CONNECT_ATTEMPTS: usize = 4;

/// Which programs of our own user may be the host. For a client that a team has signed, both mean
/// any program of that team.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    ThisProgram,
    AnyProgram,
}

/// Connects, checks the host and exchanges `hello`. Returns the stream, and how long the host lets
/// a call run.
pub fn open(socket: &Path, trust: Trust) -> Result<(UnixStream, Duration), Error> {
    let failed = |cause| failure(socket, &cause);
    let (stream, host) = connect(socket)?;
    check_host(socket, &host, trust)?;
    let hello = wire::encode(&ToHost::Hello { capabilities: vec![wire::CAPABILITY.to_owned()] })?;
    let answer = exchange(&stream, &hello).map_err(failed).map_err(|error| {
        // A host that stops has given up its socket before it hangs up.
        let still_serves = || connect(socket).is_ok_and(|(_, next)| next.pid == host.pid);
        // A host that is this program admits it. One of our team need not.
        let may_refuse = trust == Trust::AnyProgram || cfg!(target_os = "macos");
        let is_turned_away = error.code == Code::HostNotRunning && may_refuse && still_serves();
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

/// Connects and finds out which process serves the socket, without sending anything.
pub fn connect(socket: &Path) -> Result<(UnixStream, Peer), Error> {
    for _ in 0..CONNECT_ATTEMPTS {
        let stream = UnixStream::connect(socket).map_err(|cause| failure(socket, &cause))?;
        if let Some(host) = Peer::of(&stream) {
            return Ok((stream, host));
        }
    }
    let place = socket.display();
    let message =
        format!("{place} is served by another user, or by a process that is hidden from us.");
    Err(Error::new(Code::HostUntrusted, message))
}

fn check_host(socket: &Path, host: &Peer, trust: Trust) -> Result<(), Error> {
    let own = OwnIdentity::read()?;
    let rule = match trust {
        Trust::ThisProgram => TrustRule::for_own_host(&own)?,
        Trust::AnyProgram => TrustRule::for_any_host(&own)?,
    };
    if rule.admits(host) {
        return Ok(());
    }
    let (place, path, pid) = (socket.display(), host.program.path.display(), host.pid);
    let wanted = own.signer.map_or("this program".to_owned(), |signer| {
        format!("signed by this program's team, {}", signer.team)
    });
    let message = format!("{place} is served by {path} (pid {pid}), which is not {wanted}.");
    if trust == Trust::AnyProgram {
        return Err(Error::new(Code::HostUntrusted, message)
            .with_hint("Run the client that comes with that app, signed as the app is."));
    }
    Err(Error::new(Code::HostUntrusted, message).with_hint(
        "If that is another copy of Desktop Tools, run `desktop-tools stop`; the next call starts \
         this one.",
    ))
}

fn exchange(mut stream: &UnixStream, hello: &[u8]) -> io::Result<Result<Vec<u8>, Error>> {
    unless_closed(stream.set_write_timeout(Some(HOST_ANSWER_LIMIT)))?;
    unless_closed(stream.set_read_timeout(Some(HOST_ANSWER_LIMIT)))?;
    // A full host says so and hangs up without reading, so its answer matters more than this write.
    let _ = stream.write_all(hello);
    let answer = Frames::new(stream).read()?;
    unless_closed(stream.set_read_timeout(None))?;
    Ok(answer)
}

/// Ignores the failure to set an option on a closed socket. macOS sets no option once the other end
/// has hung up. What that end wrote can still be read.
fn unless_closed(setting: io::Result<()>) -> io::Result<()> {
    setting
        .or_else(|cause| if cause.kind() == ErrorKind::InvalidInput { Ok(()) } else { Err(cause) })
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
