//! The host under faults: a frozen app, deleted files, and a window that is too large.

use std::fs;

use serde_json::json;
use testkit::{Toolkit, until};

use crate::shell::{run, status};
use crate::stage::Stage;

#[test]
fn looks_at_an_app_that_hangs_in_an_action_leave_no_thread_or_descriptor() {
    const LOOKS: usize = 24;
    let stage = Stage::with_deadline(Toolkit::Gtk3, 3000);
    let load = || {
        let count = |part| fs::read_dir(format!("/proc/{}/{part}", stage.host.pid())).unwrap();
        count("task").count() + count("fd").count()
    };
    stage.app.run("hold");
    stage.act_on("click", "Count", json!({})).unknown();
    let before = load();
    let look = || stage.agent.begin("inspect", stage.app.target(json!({"screenshot": false})));
    for call in Vec::from_iter(std::iter::repeat_with(look).take(LOOKS)) {
        stage.agent.finish(call);
    }
    until("the looks have left nothing behind", || load() < before + LOOKS / 2);
    stage.app.run("release");
    stage.assert_counted_once();
}

#[test]
fn a_deleted_lanes_folder_revives_no_snapshot_and_ends_no_pause() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (user, report) = (rustix::process::geteuid().as_raw(), status(&stage.desk));
    let lanes = format!("/tmp/desktop-tools-{user}/{}", report["desktop"].as_str().unwrap());
    let spent = stage.look();
    stage.click(&spent, "Count").completed();
    stage.assert_counted_once();
    fs::remove_dir_all(&lanes).unwrap();
    stage.click(&spent, "Count").refused("SNAPSHOT_SPENT");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();

    run(&stage.desk, &["pause"]).exited(0);
    assert_eq!(status(&stage.desk)["paused"], true);
    fs::remove_dir_all(&lanes).unwrap();
    stage.act_on("click", "Count", json!({})).refused("PAUSED");
    stage.app.assert_untouched();
    stage.desk.confirm(&["resume"]);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

#[test]
fn a_window_that_is_too_large_gives_no_picture_and_takes_no_memory() {
    let desk = crate::desk();
    let (host, agent) = (desk.host(), desk.agent());
    let source = "import tkinter; top = tkinter.Tk(); top.title('Vast'); \
        top.minsize(9000, 9000); top.maxsize(9000, 9000); top.mainloop()";
    let _app = testkit::Process::start(desk.command("/usr/bin/python3").args(["-c", source]), "Tk");
    let window = crate::sights::find_window(&agent, "Vast");
    let refusal = agent.call("inspect", window).failed("NO_PICTURE").to_string();
    assert!(refusal.contains("128 MiB"), "{refusal}");
    let facts = fs::read_to_string(format!("/proc/{}/status", host.pid())).unwrap();
    let peak = facts.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 128 << 10, "{peak}");
}
