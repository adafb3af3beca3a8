//! Who may be on either end of the socket.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use testkit::{Agent, Desk};

use super::assert_served;
use crate::raw::Raw;
use crate::shell::{feed, host_pid, install, run, status};
use crate::{BINARY, desk};

const NOBODY: u32 = 65_534;

fn as_another_user(desk: &Desk, program: &Path) -> Command {
    let is_root = rustix::process::geteuid().is_root();
    let mut command = desk.command(if is_root { "env" } else { "sudo" });
    match is_root {
        true => command.uid(NOBODY).gid(NOBODY),
        false => command.args(["--non-interactive", &format!("--user=#{NOBODY}"), "env"]),
    };
    command.arg(format!("DESKTOP_TOOLS_STATE={}", desk.state().display())).arg(program);
    command
}

#[test]
fn another_program_is_dropped_unheard() {
    let desk = desk();
    let host = desk.host();
    let mut stranger = Raw::connect(&desk);
    for json in
        [r#"{"type":"hello","capabilities":["desktop-tools.protocol.1"]}"#, r#"{"type":"stop"}"#]
    {
        let _ =
            stranger.0.write_all(&[&(json.len() as u32).to_be_bytes(), json.as_bytes()].concat());
    }
    let mut answer = Vec::new();
    let _ = stranger.0.read_to_end(&mut answer);
    assert_eq!(answer, b"");
    assert_eq!((host_pid(&desk), &status(&desk)["calls"]), (host.pid(), &json!(0)));
}

#[cfg(target_os = "linux")]
#[test]
fn another_user_is_turned_away_even_where_the_folder_lets_them_in() {
    let desk = desk();
    let (ours, python) = (install(&desk.folder().join("bin")), Path::new("/usr/bin/python3"));
    let mut host = desk.command(&ours);
    host.args(["host", "--allow-all", "--client"]).arg(python);
    let _host = testkit::Process::start(&mut host, "it");
    let own_status = || feed(desk.command(&ours).arg("status"), b"");
    testkit::until("the host answers", || own_status().code == Some(0));
    let socket = desk.state().join("desktop.sock");
    for path in socket.ancestors().take_while(|path| path.starts_with(desk.folder())) {
        fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
    }
    let greet = r#"
import socket, sys
hello = b'{"type":"hello","capabilities":["desktop-tools.protocol.1"]}'
host = socket.socket(socket.AF_UNIX)
host.connect(sys.argv[1])
try:
    host.sendall(len(hello).to_bytes(4, "big") + hello)
    print("greeted" if host.recv(1) else "dropped")
except ConnectionError:
    print("dropped")"#;
    let greeting = |mut command: Command| feed(command.args(["-c", greet]).arg(&socket), b"");
    greeting(desk.command(python)).exited(0).said("greeted");
    greeting(as_another_user(&desk, python)).exited(0).said("dropped");
    let call = feed(as_another_user(&desk, &ours).args(["call", "windows"]), b"");
    call.exited(1).said("HOST_UNTRUSTED").said("another user");
}

#[test]
fn another_program_that_serves_the_socket_hears_nothing() {
    let desk = desk();
    let listener = UnixListener::bind(desk.state().join("desktop.sock")).unwrap();
    let secret = json!({"snapshot": "s", "text": "secret"});
    desk.agent().call("insert", secret).refused("HOST_UNTRUSTED");
    run(&desk, &["stop"]).exited(1).said("HOST_UNTRUSTED");
    listener.set_nonblocking(true).unwrap();
    let heard = listener.incoming().map_while(Result::ok).map(std::io::read_to_string);
    let heard: Vec<_> = heard.map(Result::unwrap).collect();
    assert!(!heard.is_empty() && heard.concat().is_empty(), "{heard:?}");
}

#[test]
fn a_wrong_capability_ends_the_connection_before_any_request() {
    let desk = desk();
    let _host = Raw::host(&desk);
    for (offered, code, hint) in [
        (json!(["desktop-tools.protocol.0"]), "CLIENT_OUTDATED", format!("{BINARY} mcp")),
        (json!(["desktop-tools.protocol.2"]), "PROTOCOL_MISMATCH", "desktop-tools stop".into()),
        (json!([]), "PROTOCOL_MISMATCH", "desktop-tools stop".into()),
    ] {
        let mut client = Raw::connect(&desk);
        let answer = client.ask(&json!({"type": "hello", "capabilities": offered}).to_string());
        assert_eq!(answer["error"]["code"], code);
        assert!(answer["error"]["hint"].as_str().unwrap().contains(&hint), "{answer}");
        assert_eq!(client.0.read(&mut [0]).ok(), Some(0));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_upgrade_in_place_leaves_old_and_new_clients_working() {
    let desk = desk();
    desk.approved_agent("one");
    let program = install(&desk.folder().join("bin"));
    let start = || {
        Agent::start(desk.python(desk.agent_script("one")).arg(&program).args(["mcp", "--json"]))
    };
    let old = start();
    assert_served(&old);
    install(&desk.folder().join("bin"));
    let new = start();
    assert_served(&new);
    feed(desk.command(&program).arg("stop"), b"").exited(0).said("has stopped");
    assert_served(&old);
    assert_served(&new);
}

#[cfg(target_os = "linux")]
#[test]
fn an_upgrade_to_another_path_says_what_to_run() {
    let desk = desk();
    desk.approved_agent("one");
    let mut old_host = desk.asking_host();
    let program = install(&desk.folder().join("2.0"));
    let mut command = desk.python(desk.agent_script("one"));
    let agent = Agent::start(command.arg(&program).args(["mcp", "--json"]));
    let refusal = agent.call("apps", json!({})).failed("HOST_UNTRUSTED").to_string();
    assert!(refusal.contains("run `desktop-tools stop`"), "{refusal}");
    feed(desk.command(&program).arg("stop"), b"").exited(0);
    assert!(old_host.wait().success());
    assert_served(&agent);
}
