//! Starting, stopping and failing to start, in one process.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;
use testkit::{Toolkit, until};

use super::app::{Embedder, client, holdings, socket, stage};
use crate::desk;
use crate::shell::run;
use crate::tools::clipboard::{leave_a_paste_unresolved, wait_until_it_holds};

#[test]
fn a_restart_rejects_old_snapshots_and_keeps_a_reservation() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let (stage, theirs) = leave_a_paste_unresolved(stage);
    let seen = stage.look();
    embedder.stop();
    assert_eq!(stage.agent.call("windows", json!({}))["thrown"]["code"], "HOST_NOT_RUNNING");
    embedder.start();
    stage.app.events();
    stage.click(&seen, "Count").refused("SNAPSHOT_UNKNOWN");
    stage.agent.call("clipboard_write", json!({"text": "other"})).refused("CLIPBOARD_RESERVED");
    stage.app.assert_untouched();
    stage.app.run("paste_now");
    wait_until_it_holds(&theirs, "theirs");
    assert_eq!(stage.app.state()["notes"], "late");
}

#[test]
fn twenty_runs_leave_no_thread_file_child_or_memory_behind() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let pid = stage.host.pid();
    let (unused, never_started) =
        Embedder::open(&stage.desk, &socket(&stage.desk), &client(&stage.desk));
    never_started.reach("stopped");
    let mut kept = holdings(unused.pid());
    // The D-Bus library keeps these for the life of the process.
    kept.extend(
        ["async-io", "anon_inode:[eventfd]", "anon_inode:[eventpoll]", "anon_inode:[timerfd]"]
            .map(String::from),
    );
    kept.sort();
    let work = |runs| {
        for _ in 0..runs {
            embedder.start();
            stage.act_on_canvas("click", json!({})).completed();
            stage.act("key", json!({"key": "x"})).completed();
            embedder.stop();
        }
        let mut earlier = Vec::new();
        until("nothing else is left", || {
            let now = holdings(pid);
            if now != earlier {
                println!("{now:?}");
            }
            earlier = now;
            earlier == kept
        });
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<i64>().unwrap()
    };
    let (warm, later) = (work(5), work(15));
    assert!(later - warm < 1024, "it grew from {warm} to {later} kB");
    assert_eq!(stage.app.events().named("press").len(), 20);
    stage.person.assert_undisturbed();
}

#[test]
fn a_stop_or_the_apps_death_during_a_drag_releases_the_button() {
    let (mut stage, embedder) = stage(Toolkit::Gtk3);
    let drag = stage.begin_long_drag(json!({}));
    assert_eq!(embedder.tell("stop")["state"], "stopping");
    stage.agent.finish(drag).unknown();
    stage.assert_released_early();
    embedder.start();
    let drag = stage.begin_long_drag(json!({}));
    stage.host.kill();
    stage.agent.finish(drag).unknown();
    stage.assert_released_early();
}

#[test]
fn a_start_that_fails_names_its_cause_and_harms_nothing() {
    let desk = desk();
    let (client, precious) = (client(&desk), desk.folder().join("home/notes.txt"));
    fs::write(&precious, "mine").unwrap();
    let home = precious.parent().unwrap();
    fs::set_permissions(home, fs::Permissions::from_mode(0o755)).unwrap();
    let shared = desk.folder().join("shared");
    fs::create_dir(&shared).unwrap();
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o1777)).unwrap();
    let other = desk.folder().join("other");
    fs::copy("/bin/true", &other).unwrap();
    for (socket, client, cause) in [
        (&*socket(&desk), Path::new("missing"), "missing cannot be used"),
        (&socket(&desk), Path::new(""), "must each be a path"),
        (&socket(&desk), &precious, "cannot be run"),
        (&socket(&desk), &other, "no copy of desktop-tools"),
        (&precious, &client, "in use"),
        (&shared.join("a.sock"), &client, "shared between users"),
        (&home.join("a".repeat(120)), &client, "cannot be used"),
    ] {
        let (_host, embedder) = Embedder::open(&desk, socket, client);
        embedder.tell("start");
        let status = embedder.reach("error");
        assert!(status["error"].as_str().unwrap().contains(cause), "{status}");
        embedder.stop();
    }
    assert_eq!(fs::read_to_string(&precious).unwrap(), "mine");
    assert_eq!(home.metadata().unwrap().permissions().mode() & 0o777, 0o755);
}

#[test]
fn a_taken_socket_is_waited_for_and_a_removed_one_comes_back() {
    let (stage, first) = stage(Toolkit::Gtk3);
    let (_host, second) = Embedder::open(&stage.desk, &socket(&stage.desk), &client(&stage.desk));
    second.tell("start");
    assert_eq!(second.reach("error")["code"], "HOST_ALREADY_RUNNING");
    first.stop();
    second.reach("ready");
    let seen = stage.look();
    second.tell("check");
    second.tell("start");
    stage.click(&seen, "Count").completed();
    fs::remove_file(socket(&stage.desk)).unwrap();
    second.tell("check");
    second.reach("ready");
    assert!(socket(&stage.desk).exists());
    stage.look();
}

#[test]
fn the_pause_is_the_desktops_and_an_apps_defaults_do_not_end_it() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let (_standalone, other) = (stage.desk.host(), stage.desk.agent());
    let seen = other.inspect(&stage.app);
    assert_eq!(embedder.tell("pause on")["paused"], true);
    other.act("click", &seen, json!({"element": seen.id("Count")})).refused("PAUSED");
    assert_eq!(embedder.tell("pause off")["paused"], false);

    embedder.stop();
    run(&stage.desk, &["pause"]).exited(0);
    embedder.tell("pause off");
    embedder.start();
    stage.act_on("click", "Count", json!({})).refused("PAUSED");
    assert_eq!(embedder.show("activity")[0]["outcome"], "paused");

    embedder.tell("pause off");
    embedder.stop();
    embedder.tell("pause on");
    embedder.start();
    stage.act_on("click", "Count", json!({})).refused("PAUSED");
    stage.assert_nothing_happened();
}

#[test]
fn the_log_is_written_only_where_the_app_says() {
    let (stage, embedder) = stage(Toolkit::Gtk3);
    let status = embedder.tell("permission Accessibility");
    assert_eq!(
        (&status["notApplicable"], &status["failed"]),
        (&json!(["permission"]), &json!(null))
    );
    embedder.tell("log my.log");
    embedder.tell("remark a \"test\" begins");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    embedder.tell("log no/such/folder.log");
    assert!(embedder.tell("remark lost")["failed"]["log"].is_string());
    stage.act_on("click", "Count", json!({})).refused("STATE_UNAVAILABLE");
    embedder.tell("log");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    let log = fs::read_to_string(stage.desk.folder().join("my.log")).unwrap();
    let lines: Vec<serde_json::Value> =
        log.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(
        (lines.len(), &lines[0]["remark"], &lines[3]["outcome"]),
        (4, &json!("a \"test\" begins"), &json!("completed"))
    );
}
