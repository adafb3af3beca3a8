//! Where windows are listed through their apps, one that is slow to answer has not closed its own.

use serde_json::{Value, json};
use testkit::{Agent, Desk, Lines, Toolkit, merged, until_some};
use zbus::blocking::connection::Builder;
use zbus::blocking::fdo::DBusProxy;
use zbus::zvariant::OwnedObjectPath;

use super::other::weston;
use super::{in_foreground, on_wayland};
use crate::stage::Stage;

on_wayland!(nothing_of_a_busy_app_counts_as_gone);
fn nothing_of_a_busy_app_counts_as_gone() {
    let (mut desk, _weston) = weston();
    let (_host, agent) = (desk.host(), desk.agent());
    let (_fixture, app) = Lines::start(&mut desk.python("gtk3.py"), "python3-gi");
    let pid = app.take(|line| line["event"] == "ready").unwrap()["pid"].clone();
    let listed =
        || agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"].as_u64();
    let window = json!({"pid": pid, "window": until_some("it is listed", listed)});
    let seen = agent.call("inspect", window.clone()).succeeded();
    app.send(r#"{"do": "hold"}"#);
    app.take(|line| line["ack"] == "hold").unwrap();
    agent.begin("click", json!({"snapshot": seen.snapshot(), "element": seen.id("Count")}));
    app.take(|line| line["event"] == "held").unwrap();

    let status = |agent: &Agent, condition: &Value| {
        let briefly = merged(window.clone(), json!({"timeout_ms": 100}));
        agent.call("wait", merged(briefly, condition.clone()))["status"].clone()
    };
    // A host that has never had an answer from the app knows no better.
    desk.set_variable(
        "DESKTOP_TOOLS_STATE",
        desk.folder().join("second-state").display().to_string(),
    );
    let (_second_host, newcomer) = (desk.host(), desk.agent());
    for condition in [
        json!({"until": "window_gone"}),
        json!({"until": "dialog_gone"}),
        json!({"until": "element_gone", "element": {"role": "button", "title": "Other"}}),
    ] {
        assert_eq!(
            [&agent, &newcomer].map(|it| status(it, &condition)),
            ["timed_out"; 2],
            "{condition}"
        );
    }
    assert_eq!(listed(), window["window"].as_u64());

    app.send(r#"{"do": "release"}"#);
    let gone = merged(window.clone(), json!({"until": "dialog_gone", "timeout_ms": 30_000}));
    assert_eq!(agent.call("wait", gone)["status"], "matched");
}

/// Takes the process's app out of the accessibility registry, as at-spi2-core 2.60.1 and later do
/// with one that has not answered for about a minute.
fn drop_from_registry(desk: &Desk, pid: u32) {
    let connect = |address: &str| Builder::address(address).unwrap().build().unwrap();
    let launcher = Some("org.a11y.Bus");
    let session = connect(desk.variable("DBUS_SESSION_BUS_ADDRESS"));
    let address = session.call_method(launcher, "/org/a11y/bus", launcher, "GetAddress", &());
    let bus = connect(&address.unwrap().body().deserialize::<String>().unwrap());
    let (registry, root) = (Some("org.a11y.atspi.Registry"), "/org/a11y/atspi/accessible/root");
    let apps =
        bus.call_method(registry, root, Some("org.a11y.atspi.Accessible"), "GetChildren", &());
    let apps: Vec<(String, OwnedObjectPath)> = apps.unwrap().body().deserialize().unwrap();
    let daemon = DBusProxy::new(&bus).unwrap();
    let pid_of = |name: &str| daemon.get_connection_unix_process_id(name.try_into().unwrap());
    let app = apps.iter().find(|(name, _)| pid_of(name) == Ok(pid)).unwrap();
    bus.call_method(registry, root, Some("org.a11y.atspi.Socket"), "Unembed", &(app,)).unwrap();
}

on_wayland!(a_busy_app_that_the_registry_has_dropped_gets_no_key);
fn a_busy_app_that_the_registry_has_dropped_gets_no_key() {
    let stage = Stage::new(Toolkit::Gtk3);
    drop_from_registry(&stage.desk, stage.app.pid);
    let (seen, session) = (stage.look(), &stage.desk.session);
    stage.app.run("hold");
    session.activate(stage.app.window);
    let (corner, (x, y)) = (session.bounds(stage.app.window), seen.picture().canvas().at(0.5, 0.5));
    session.click(corner.x + x as i32, corner.y + y as i32);
    stage.app.wait_for(json!({"event": "held"}));
    let reply = stage.agent.act("key", &seen, in_foreground(json!({"key": "x"})));
    reply.refused("APP_NOT_RESPONDING");
    stage.app.run("release");
    assert!(stage.app.events().named("key_down").is_empty());
}
