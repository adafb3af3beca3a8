//! Apps in a pid space of their own, with the accessibility bus behind a proxy, as under Flatpak.

use serde_json::json;
use testkit::{App, Desk, Process, until};

use crate::shell::feed;

/// Starts the GTK 3 fixture. Its proxy's socket is at the same path for each such app.
fn sandboxed(desk: &Desk, title: &str) -> (App, Process) {
    let mut ask = desk.command("gdbus");
    ask.args(["call", "-e", "-d", "org.a11y.Bus", "-o", "/org/a11y/bus"]);
    let answer = feed(ask.args(["-m", "org.a11y.Bus.GetAddress"]), b"").exited(0).output;
    let [outside, inside] = [title, "inside"].map(|name| desk.folder().join(name));
    std::fs::create_dir_all(&outside).and(std::fs::create_dir_all(&inside)).unwrap();
    let mut proxy = desk.command("xdg-dbus-proxy");
    proxy.arg(answer.split('\'').nth(1).unwrap()).arg(outside.join("bus"));
    let proxy = Process::start(&mut proxy, "xdg-dbus-proxy");
    until("the proxy listens", || outside.join("bus").exists());

    let (fixture, mut sandbox) = (desk.python("gtk3.py"), desk.command("bwrap"));
    sandbox.args(["--dev-bind", "/", "/", "--unshare-pid", "--die-with-parent", "--bind"]);
    sandbox.args([&outside, &inside]).arg(fixture.get_program()).args(fixture.get_args());
    sandbox.env("AT_SPI_BUS_ADDRESS", format!("unix:path={}/bus", inside.display()));
    (App::start(desk, sandbox.args(["--title", title]), "bubblewrap"), proxy)
}

#[test]
fn each_app_has_its_own_controls_and_its_password_field_is_guarded() {
    let desk = crate::desk();
    let (_host, agent) = (desk.host(), desk.agent());
    let apps = ["First", "Second"].map(|title| (title, sandboxed(&desk, title)));
    for (title, (app, _)) in &apps {
        app.command("relabel", json!({"control": "count", "label": title}));
        app.command("focus", json!({"control": "password"}));
    }
    let person = desk.person();
    for (title, (app, _)) in &apps {
        app.events();
        let seen = agent.inspect(app);
        agent.act("insert", &seen, json!({"text": "a"})).refused("SECURE_FIELD_REQUIRES_FILL");
        let count = seen.elements().iter().find(|it| it["role"] == "button").unwrap();
        assert_eq!(count["label"], *title);
        agent.act("click", &seen, json!({"element": count["id"]})).completed();
        assert_eq!(app.events().fields("clicked", "control"), json!(["count"]));
        assert_eq!(app.state()["password"], "");
    }
    person.assert_undisturbed();
}
