//! A compositor of no known kind: Weston, which offers no capture, input or list of windows.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc;

use serde_json::json;
use testkit::{Desk, Process, until};
use zbus::blocking::Connection;
use zbus::zvariant::{ObjectPath, OwnedValue, Value};

use super::{in_foreground, on_wayland};
use crate::shell::feed;

pub fn weston() -> (Desk, Process) {
    let mut desk = crate::desk();
    let mut weston = desk.command("weston");
    weston.args([
        "--backend=headless-backend.so",
        "--socket=other",
        "--idle-time=0",
        "--use-pixman",
    ]);
    let weston = Process::start(&mut weston, "weston");
    until("it listens", || desk.folder().join("run/other").exists());
    desk.set_variable("WAYLAND_DISPLAY", "other");
    (desk, weston)
}

on_wayland!(a_compositor_that_tells_nothing_is_served_through_accessibility);
fn a_compositor_that_tells_nothing_is_served_through_accessibility() {
    let (desk, _weston) = weston();
    let _host = desk.host();
    let (_fixture, log) = testkit::Lines::start(&mut desk.python("gtk3.py"), "python3-gi");
    let pid = log.take(|line| line["event"] == "ready").unwrap()["pid"].clone();

    let agent = desk.agent();
    let listed =
        || agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"].as_u64();
    let target = json!({"pid": pid, "window": testkit::until_some("it is listed", listed)});
    assert_eq!(agent.call("apps", json!({}))["inventory_completeness"], "partial");
    let seen = agent.call("inspect", target).succeeded();
    assert_eq!(seen["image_error"]["code"], "NO_PICTURE");
    let seen = agent.act("click", &seen, json!({"element": seen.id("Count")})).completed();
    log.take(|line| line["event"] == "clicked").unwrap();
    let seen =
        agent.act("type", &seen, json!({"element": seen.id("Notes"), "text": "é世"})).completed();
    assert_eq!(agent.act("key", &seen, in_foreground(json!({"key": "x"}))).outcome(), "refused");

    let report = feed(&mut desk.product(&["doctor"]), b"").exited(0).output;
    for missing in ["window manager", "capture", "foreground input", "clipboard"] {
        assert!(
            report.lines().any(|it| it.starts_with("warn") && it.contains(missing)),
            "{missing}: {report}"
        );
    }
}

const PORTAL: &str = "/org/freedesktop/portal/desktop";
const REQUEST: &str = "/org/freedesktop/portal/desktop/request/test";

/// A stand-in, since no portal's back end can take a picture of a headless Weston.
struct Portal(mpsc::Sender<()>);

#[zbus::interface(name = "org.freedesktop.portal.Screenshot")]
impl Portal {
    fn screenshot(&self, _parent: &str, _options: HashMap<String, OwnedValue>) -> ObjectPath<'_> {
        self.0.send(()).unwrap();
        REQUEST.try_into().unwrap()
    }
}

fn start_portal(desk: &Desk) -> (Connection, mpsc::Receiver<()>) {
    let (sender, requests) = mpsc::channel();
    let address = desk.variable("DBUS_SESSION_BUS_ADDRESS");
    let bus = zbus::blocking::connection::Builder::address(address).unwrap();
    let bus = bus.serve_at(PORTAL, Portal(sender)).unwrap();
    (bus.name("org.freedesktop.portal.Desktop").unwrap().build().unwrap(), requests)
}

on_wayland!(the_screen_comes_from_the_portal_and_its_end_leaves_the_host_up);
fn the_screen_comes_from_the_portal_and_its_end_leaves_the_host_up() {
    let (desk, _weston) = weston();
    let ((portal, requests), host, agent) = (start_portal(&desk), desk.host(), desk.agent());
    let ask = || {
        let call = agent.begin("screen", json!({}));
        requests.recv_timeout(testkit::PATIENCE).unwrap();
        call
    };
    let (call, file): (_, PathBuf) = (ask(), desk.folder().join("a shot.png"));
    image::RgbImage::from_pixel(1024, 640, [0, 255, 255].into()).save(&file).unwrap();
    let address = format!("file://{}", file.display()).replace(' ', "%20");
    let response = (0u32, HashMap::from([("uri", Value::from(address))]));
    let interface = "org.freedesktop.portal.Request";
    portal.emit_signal(None::<&str>, REQUEST, interface, "Response", &response).unwrap();
    assert!(agent.finish(call).succeeded().picture().is((50.0, 50.0), [0, 255, 255]));
    assert!(!file.exists(), "the picture was left among the person's files");

    let call = ask();
    portal.close().unwrap();
    agent.finish(call).failed("NO_PICTURE");
    agent.call("windows", json!({})).succeeded();
    assert!(host.is_running());
}
