//! The host inside another app, through the C ABI.

mod app;
mod consent;
mod lifecycle;

use std::fs;
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde_json::json;
use testkit::{Agent, Lines, Toolkit, until};

use self::app::{Embedder, client, compile, consumer, library, socket, source, stage};
use crate::settling::{assert_one_effect_follows, click_and_hang};
use crate::shell::{feed, run};
use crate::sights::look_for;
use crate::stage::{Stage, on_each};
use crate::{BINARY, desk};

#[test]
fn one_click_has_one_effect_and_a_spent_or_stale_snapshot_none() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let seen = stage.look();
    let next = stage.click(&seen, "Count").completed();
    stage.assert_counted_once();
    stage.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    stage.desk.session.move_by(stage.app.window, 1, 0);
    stage.click(&next, "Count").refused("SNAPSHOT_STALE");
    stage.assert_nothing_happened();

    let rows = embedder.show("activity");
    let brief = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["operation"], it["outcome"], it["count"]]));
    let wanted =
        json!([["click", "refused", 2], ["click", "completed", 1], ["inspect", "completed", 1]]);
    assert_eq!(brief.collect::<serde_json::Value>(), wanted, "{rows}");
    assert_eq!(
        (&rows[0]["agent"], &rows[0]["pid"]),
        (&json!("consumer"), &json!(stage.agent.server.pid()))
    );
    assert_eq!(fs::read_dir(stage.desk.state()).unwrap().count(), 0, "it used our state folder");
}

#[test]
fn each_step_of_a_run_reaches_the_app_and_the_embedders_log() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let steps = json!([{"tool": "click", "element": "Count"}]);
    stage.agent.call("steps", json!({"on": stage.app.window, "steps": steps})).completed();
    stage.assert_counted_once();
    let rows = embedder.show("activity");
    assert!(rows.as_array().unwrap().iter().any(|it| it["operation"] == "click"), "{rows}");
}

#[test]
fn the_cursor_and_the_highlight_start_off_and_are_switched_apart() {
    let (mut stage, embedder) = stage(Toolkit::Gtk3);
    let (_second_host, witness) = stage.second_host();
    stage.desk.session.activate(stage.app.window);
    let (file, window) =
        (stage.desk.folder().join("screen.png"), stage.desk.session.bounds(stage.app.window));
    let (x, y) = stage.look().bounds("Count").at(0.5, 0.5);
    let places = [(x + 10.0, y + 11.0), (f64::from(window.x + 1), f64::from(window.y + 100))];
    // The fixture is light at both places, and every agent's colour is dark.
    let marked = || {
        witness.call("screen", json!({"save_path": file, "overwrite": true})).succeeded();
        let screen = testkit::Picture::from_png(&file);
        places.map(|place| !screen.is(place, [0xf0; 3]))
    };
    for (commands, wanted) in [
        (["check", "check"], [false, false]),
        (["cursor on", "highlight off"], [true, false]),
        (["cursor off", "highlight on"], [false, true]),
    ] {
        let [_, status] = commands.map(|command| embedder.tell(command));
        assert_eq!(
            [&status["cursor"], &status["highlight"]],
            wanted.map(|it| json!(it)).each_ref()
        );
        stage.click(&stage.look(), "Count").completed();
        until("just those marks show", || marked() == wanted);
    }
}

#[test]
fn another_client_program_has_no_effect() {
    let (stage, _embedder) = stage(Toolkit::Gtk3);
    let seen = stage.look();
    let stranger = consumer(&stage.desk, Path::new(BINARY), None);
    let reply = stranger.act("click", &seen, json!({"element": seen.id("Count")}));
    assert_eq!(reply["thrown"]["code"], "CLIENT_NOT_ADMITTED", "{reply}");
    let socket = socket(&stage.desk);
    let status = run(&stage.desk, &["client", socket.to_str().unwrap(), "status"]).json();
    assert_eq!(status["data"]["reach"], "refused");
    stage.assert_nothing_happened();
    stage.click(&seen, "Count").completed();
}

/// A copy of Python stands for a client of the app's own making.
#[test]
fn a_client_with_another_capability_has_no_effect() {
    let desk = desk();
    let own = desk.folder().join("my-app/own-client");
    fs::rename(client(&desk), own.with_file_name("desktop-tools")).unwrap();
    fs::copy("/usr/bin/python3", &own).unwrap();
    let (_host, embedder) = Embedder::open(&desk, &socket(&desk), &own);
    embedder.start();
    let app = desk.app(Toolkit::Gtk3);
    let talk = r#"
import json, socket, struct, sys
line = socket.socket(socket.AF_UNIX)
line.connect(sys.argv[1])
frames = [json.dumps(it).encode() for it in json.loads(sys.argv[2])]
line.sendall(b"".join(struct.pack(">I", len(it)) + it for it in frames))
answers = line.makefile("rb")
for _ in frames:
    print(answers.read(struct.unpack(">I", answers.read(4))[0]).decode(), flush=True)
"#;
    let send = |version: u32, request: serde_json::Value| {
        let hello =
            json!({"type": "hello", "capabilities": [format!("desktop-tools.protocol.{version}")]});
        let mut python = desk.command(&own);
        feed(
            python.args(["-c", talk]).arg(socket(&desk)).arg(json!([hello, request]).to_string()),
            b"",
        )
        .rows()
    };
    let call = |tool: &str, arguments| json!({"type": "call", "id": 1, "tool": tool, "arguments": arguments});
    let seen = &send(1, call("inspect", app.target(json!({}))))[1]["reply"]["data"];
    let count = seen["ui_elements"].as_array().unwrap().iter().find(|it| it["label"] == "Count");
    let click =
        call("click", json!({"snapshot": seen["snapshot_id"], "element": count.unwrap()["id"]}));
    app.events();
    for (version, code) in [(2, "PROTOCOL_MISMATCH"), (0, "CLIENT_OUTDATED")] {
        let answers = send(version, click.clone());
        assert_eq!((answers.len(), &answers[0]["error"]["code"]), (1, &json!(code)));
    }
    app.assert_untouched();
    assert_eq!(send(1, json!({"type": "stop"}))[1]["error"]["code"], "UNSUPPORTED");
    assert_eq!(send(1, click)[1]["reply"]["outcome"], "completed");
    assert_eq!(app.events().named("clicked").len(), 1);
}

#[test]
fn an_abort_after_dispatch_is_no_refusal() {
    let (stage, _embedder) = stage(Toolkit::Gtk3);
    let seen = stage.look();
    let call = click_and_hang(&stage, &stage.agent, &seen);
    stage.agent.cancel(call);
    let reply = stage.agent.finish(call);
    assert!(reply["thrown"]["name"] == "AbortError" || reply.outcome() == "unknown", "{reply}");
    assert_one_effect_follows(&stage, &seen);
}

#[test]
fn a_deadline_after_dispatch_is_unknown() {
    let (stage, _embedder) = stage(Toolkit::Gtk3);
    let (seen, hasty) = (stage.look(), consumer(&stage.desk, &client(&stage.desk), Some(3000)));
    hasty.finish(click_and_hang(&stage, &hasty, &seen)).unknown();
    assert_one_effect_follows(&stage, &seen);
}

#[test]
fn the_embedded_and_the_standalone_host_share_a_lane() {
    let (mut stage, _embedder) = stage(Toolkit::Gtk3);
    let (_standalone, other) = (stage.desk.host(), stage.desk.agent());
    stage.app.run("second_window");
    stage.cover_new_window("Second window");
    let (seen, first) = (look_for(&other, "Second window"), other.inspect(&stage.app));
    let drag = stage.begin_long_drag(json!({"duration_ms": 1500}));
    other.act("click", &seen, json!({"element": seen.id("Second")})).completed();
    stage.agent.finish(drag).completed();
    other.act("click", &first, json!({"element": first.id("Count")})).refused("SNAPSHOT_SPENT");
    let events = stage.app.events().0;
    let place = |name: &str| events.iter().position(|event| event["event"] == name).unwrap();
    assert!(place("release") < place("clicked"), "the click came during the drag");
}

/// The fixture app runs the host, and an MCP client comes through the app's client.
fn inside(toolkit: Toolkit) -> Stage {
    let desk = desk();
    let (app, socket, client) = (desk.app(toolkit), socket(&desk), client(&desk));
    app.command("embed", json!({"library": library(), "socket": socket, "client": client}));
    until("it serves", || UnixStream::connect(&socket).is_ok());
    let agent = Agent::start(desk.command(client).args(["mcp", "--json", "--socket"]).arg(socket));
    Stage::around(app, desk.host(), agent, desk)
}

on_each!(an_agent_operates_the_embedding_app_itself: Gtk3, Gtk4, Qt6);
fn an_agent_operates_the_embedding_app_itself(toolkit: Toolkit) {
    let stage = inside(toolkit);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    stage.edit("name", "");
    stage.act("insert", json!({"text": "né", "route": "type"})).completed();
    assert_eq!(stage.app.state()["name"], "né");
    stage.person.assert_undisturbed();
}

#[test]
fn the_manuals_example_serves_a_client() {
    let desk = desk();
    let page = fs::read_to_string(source("docs/guides/embedding.md")).unwrap();
    let block = |start: &str| {
        let from = &page[page.find(start).unwrap()..];
        from.split_once('\n').unwrap().1.split("```").next().unwrap()
    };
    let code = desk.folder().join("app.c");
    fs::write(&code, block("```c\n")).unwrap();
    let client = client(&desk);
    let (mut host, lines) =
        Lines::start(compile(&desk, &code).args([&socket(&desk), &client]), "it");
    until("it serves", || UnixStream::connect(socket(&desk)).is_ok());
    let _app = desk.app(Toolkit::Gtk3);
    let mut shell = desk.command("sh");
    shell
        .env("CLIENT", client)
        .env("SOCKET", socket(&desk))
        .args(["-ec", block("```sh\n\"$CLIENT")]);
    let answers = feed(&mut shell, b"").exited(0).rows();
    assert_eq!(answers[0]["data"]["reach"], "serving");
    assert!(
        answers[1]["result"]["content"][0]["text"].as_str().unwrap().contains("fixture"),
        "{answers:?}"
    );
    lines.close_input();
    assert!(host.wait().success());
    assert!(!socket(&desk).exists());
}
