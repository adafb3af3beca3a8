//! Locks that only a service tells of.

use serde_json::json;
use testkit::{Desk, Toolkit};
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::OwnedObjectPath;

use super::on_wayland;
use crate::stage::Stage;
use crate::trust::off_limits::assert_blind_and_still;

const SESSION: &str = "/org/freedesktop/login1/session/one";

struct User(String);

#[zbus::interface(name = "org.freedesktop.login1.User")]
impl User {
    #[zbus(property)]
    fn runtime_path(&self) -> String {
        self.0.clone()
    }

    #[zbus(property)]
    fn display(&self) -> (String, OwnedObjectPath) {
        ("one".into(), SESSION.try_into().unwrap())
    }
}

struct LockedSession;

#[zbus::interface(name = "org.freedesktop.login1.Session")]
impl LockedSession {
    #[zbus(property)]
    fn locked_hint(&self) -> bool {
        true
    }
}

fn stand_in_for_logind(desk: &Desk, runtime_folder: &str) -> Connection {
    let user = format!("/org/freedesktop/login1/user/_{}", rustix::process::getuid().as_raw());
    let bus = Builder::address(desk.variable("DBUS_SYSTEM_BUS_ADDRESS")).unwrap();
    let bus = bus.serve_at(user, User(runtime_folder.into())).unwrap();
    let bus = bus.serve_at(SESSION, LockedSession).unwrap();
    bus.name("org.freedesktop.login1").unwrap().build().unwrap()
}

on_wayland!(loginds_hint_counts_for_the_desktop_of_its_session_alone);
fn loginds_hint_counts_for_the_desktop_of_its_session_alone() {
    let stage = Stage::new(Toolkit::Gtk3);
    let elsewhere = stand_in_for_logind(&stage.desk, "/run/user/another");
    let seen = stage.look();
    elsewhere.release_name("org.freedesktop.login1").unwrap();
    let _here = stand_in_for_logind(&stage.desk, stage.desk.variable("XDG_RUNTIME_DIR"));
    assert_blind_and_still(&stage, &seen);
}

on_wayland!(a_screen_saver_service_that_does_not_answer_counts_as_a_lock);
fn a_screen_saver_service_that_does_not_answer_counts_as_a_lock() {
    let stage = Stage::new(Toolkit::Gtk3);
    let bus = Builder::address(stage.desk.variable("DBUS_SESSION_BUS_ADDRESS")).unwrap();
    // With no object, nothing answers on this connection.
    let silent = bus.build().unwrap();
    silent.request_name("org.mate.ScreenSaver").unwrap();
    stage.agent.call("inspect", stage.app.target(json!({}))).failed("SCREEN_LOCKED");
}
