//! The socket's behaviour, through the real client, over a back end that does as a call tells it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use client::Client;
use engine::Caller;
use platform::StopToken;
use protocol::wire::{self, Frames, ToClient, ToHost};
use protocol::{Code, Error, Outcome, Rendering, Reply, Tool};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::accept::MAX_CONNECTIONS;
use crate::backend::{AttachedDesktop, Backend, ToolCall};
use crate::calls::MAX_CALLS_PER_CONNECTION;
use crate::config::Config;
use crate::host::Host;

struct Scripted(Sender<String>);

impl Backend for Scripted {
    fn attached(&self) -> Option<Arc<AttachedDesktop>> {
        None
    }

    fn call(&self, _: Arc<dyn Caller>, call: ToolCall, stop: &StopToken) -> Reply {
        let _ = self.0.send("started".into());
        if call.arguments == "panic" {
            panic!("on purpose");
        }
        if call.arguments == "block" {
            let error = stop.wait_for(|| None::<()>).unwrap_err();
            let _ = self.0.send(error.code.to_string());
            return Reply::unknown(error);
        }
        let padding = "x".repeat(call.arguments.as_u64().unwrap_or(0) as usize);
        let data = json!({ "action": { "evidence": "read_back" }, "padding": padding });
        Reply {
            outcome: Some(Outcome::Completed),
            data,
            outline: None,
            image: None,
            is_unmet: false,
        }
    }

    fn desktop(&self) -> Result<String, Error> {
        Ok("scripted".into())
    }

    fn close(&self) {}
}

struct Served {
    host: Host,
    events: Receiver<String>,
    state: TempDir,
}

fn start(config: Config) -> Result<(Host, Receiver<String>), Error> {
    let (sender, events) = channel();
    Ok((Host::start_with(config, |_, _| Ok(Box::new(Scripted(sender))))?, events))
}

fn serve(adjust: impl FnOnce(&mut Config)) -> Served {
    let state = tempfile::tempdir().unwrap();
    let mut config = Config { allow_all: true, ..Config::new(state.path().into()) };
    adjust(&mut config);
    let (host, events) = start(config).unwrap();
    Served { host, events, state }
}

impl Served {
    fn client(&self) -> Client {
        Client::connect(self.state.path()).unwrap()
    }

    fn raw(&self, capability: &str) -> UnixStream {
        let stream = UnixStream::connect(wire::socket_path(self.state.path()).unwrap()).unwrap();
        write(&stream, &ToHost::Hello { capabilities: vec![capability.into()] });
        stream
    }

    fn event(&self) -> String {
        self.events.recv_timeout(Duration::from_secs(20)).unwrap()
    }
}

fn write(mut stream: &UnixStream, message: &ToHost) {
    stream.write_all(&wire::encode(message).unwrap()).unwrap();
}

fn click(client: &Client, script: impl Into<Value>) -> client::PendingCall {
    client.send(Tool::find("click").unwrap(), script.into(), Rendering::Json)
}

fn failure(reply: &Reply) -> (Option<Outcome>, &str) {
    (reply.outcome, reply.data["action"]["error"]["code"].as_str().unwrap())
}

#[test]
fn an_agent_that_is_not_approved_never_reaches_the_back_end() {
    let served = serve(|config| config.allow_all = false);
    let reply = click(&served.client(), 0).wait();
    assert_eq!(failure(&reply), (Some(Outcome::Refused), "CALLER_NOT_APPROVED"));
    assert!(served.events.try_recv().is_err());
}

#[test]
fn a_panic_is_unknown_and_the_host_lives_on() {
    let served = serve(|_| {});
    let client = served.client();
    let reply = click(&client, "panic").wait();
    assert_eq!(failure(&reply), (Some(Outcome::Unknown), "HOST_FAULT"));
    let logged = crate::activity::read(served.state.path()).unwrap().remove(0).failure;
    assert_eq!(logged.message.unwrap(), "The call panicked: on purpose.");
    assert_eq!(reply.data["call_id"], logged.call_id.unwrap());
    assert_eq!(click(&client, 0).wait().outcome, Some(Outcome::Completed));
}

#[test]
fn calls_overlap_and_a_cancel_reaches_only_its_own() {
    let served = serve(|_| {});
    let client = served.client();
    let (first, _second) = (click(&client, "block"), click(&client, "block"));
    assert_eq!([served.event(), served.event()], ["started", "started"]);
    first.canceller().cancel();
    assert_eq!(failure(&first.wait()), (Some(Outcome::Unknown), "CANCELLED"));
    assert_eq!(client.status().unwrap().calls, 1);
}

#[test]
fn a_dropped_connection_cancels_its_calls() {
    let served = serve(|_| {});
    let client = served.client();
    let call = click(&client, "block");
    assert_eq!(served.event(), "started");
    drop(client);
    assert_eq!(served.event(), "CANCELLED");
    assert_eq!(failure(&call.wait()), (Some(Outcome::Unknown), "HOST_NOT_SERVING"));
}

#[test]
fn a_call_ends_at_the_deadline() {
    let served = serve(|config| config.deadline = Duration::from_millis(20));
    let reply = click(&served.client(), "block").wait();
    assert_eq!(failure(&reply), (Some(Outcome::Unknown), "TIMEOUT"));
}

#[test]
fn a_reply_that_fits_no_frame_keeps_its_outcome() {
    let served = serve(|_| {});
    let reply = click(&served.client(), wire::MAX_FRAME).wait();
    assert_eq!(reply.outcome, Some(Outcome::Completed));
    assert_eq!(reply.data["action"]["evidence"], "read_back");
    assert_eq!(reply.data["observation_error"]["code"], "RESULT_TOO_LARGE");
}

#[test]
fn a_client_that_never_reads_stalls_neither_others_nor_the_stop() {
    let served = serve(|_| {});
    let deaf = served.raw(wire::CAPABILITY);
    for id in 0..4 {
        let (tool, arguments) = ("click".into(), json!(1 << 20));
        write(
            &deaf,
            &ToHost::Call {
                id,
                tool,
                arguments,
                rendering: Rendering::Json,
                label: None,
                stepwise: false,
            },
        );
        assert_eq!(served.event(), "started");
    }
    let client = served.client();
    assert_eq!(click(&client, 0).wait().outcome, Some(Outcome::Completed));
    client.stop().unwrap();
    served.host.wait();
}

#[test]
fn a_stop_answers_running_calls_and_frees_the_socket() {
    let served = serve(|_| {});
    let client = served.client();
    let call = click(&client, "block");
    assert_eq!(served.event(), "started");
    served.client().stop().unwrap();
    assert!(start(Config::new(served.state.path().into())).is_ok());
    assert_eq!(failure(&call.wait()), (Some(Outcome::Unknown), "CANCELLED"));
    served.host.wait();
    assert_eq!(failure(&click(&client, 0).wait()), (Some(Outcome::Refused), "HOST_NOT_SERVING"));
}

#[test]
fn calls_and_connections_past_their_limits_are_refused() {
    let served = serve(|_| {});
    let client = served.client();
    let _open: Vec<_> = (0..MAX_CALLS_PER_CONNECTION).map(|_| click(&client, "block")).collect();
    assert_eq!(failure(&click(&client, 0).wait()), (Some(Outcome::Refused), "HOST_BUSY"));
    let _others: Vec<_> = (1..MAX_CONNECTIONS).map(|_| served.client()).collect();
    assert_eq!(Client::connect(served.state.path()).err().unwrap().code, Code::HostBusy);
}

#[test]
fn another_capability_is_turned_away() {
    let served = serve(|_| {});
    let mut frames = Frames::new(served.raw("desktop-tools.protocol.2"));
    let answer = wire::decode(&frames.read().unwrap().unwrap()).unwrap();
    assert!(
        matches!(answer, ToClient::Error { error, .. } if error.code == Code::ProtocolMismatch)
    );
    assert!(frames.read().is_err());
}

#[test]
fn one_host_owns_a_private_socket_and_recovers_a_stale_one() {
    let state = tempfile::tempdir().unwrap();
    let socket = wire::socket_path(state.path()).unwrap();
    drop(UnixListener::bind(&socket).unwrap());
    let config = Config::new(state.path().into());
    let first = start(config.clone()).unwrap();
    assert_eq!(start(config).err().unwrap().code, Code::HostAlreadyRunning);
    assert!(Client::connect(state.path()).is_ok());
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(state.path()), mode(&socket)), (0o700, 0o600));
    drop(first);
    assert!(!socket.exists());
}

#[test]
fn a_deleted_socket_or_state_folder_is_made_anew() {
    let served = serve(|_| {});
    let (state, earlier) = (served.state.path(), served.client());
    let await_socket = || {
        let answer_limit = StopToken::after(Duration::from_secs(20));
        while Client::connect(state).is_err() {
            answer_limit.pause(Duration::from_millis(10)).unwrap();
        }
    };
    std::fs::remove_file(wire::socket_path(state).unwrap()).unwrap();
    await_socket();
    std::fs::remove_dir_all(state).unwrap();
    await_socket();
    assert_eq!(start(Config::new(state.into())).err().unwrap().code, Code::HostAlreadyRunning);
    assert_eq!(click(&earlier, 0).wait().outcome, Some(Outcome::Completed));
    served.client().stop().unwrap();
    served.host.wait();
}
