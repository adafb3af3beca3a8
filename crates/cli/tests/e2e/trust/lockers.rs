//! A screen locker that no list of names has.

use serde_json::json;
use testkit::{Process, Toolkit, until};

use super::off_limits::assert_blind_and_still;
use crate::stage::Stage;

#[test]
fn a_locker_of_any_name_counts() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (seen, copy) = (stage.look(), stage.desk.folder().join("curtain"));
    let (locker, options): (_, &[&str]) =
        if testkit::compositor().is_some() { ("swaylock", &[]) } else { ("i3lock", &["--nofork"]) };
    let copied = stage.desk.command("cp").arg(format!("/usr/bin/{locker}")).arg(&copy).status();
    assert!(copied.unwrap().success(), "Install {locker}.");
    let _locker = Process::start(stage.desk.command(copy).args(options), locker);
    until("the screen is locked", || stage.agent.call("screen", json!({})).is_error);
    assert_blind_and_still(&stage, &seen);
}
