//! The diagnostic log, the id of a failed call, and `doctor --report`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use serde_json::json;
use testkit::{Desk, Terminal, Toolkit};

use crate::desk;
use crate::shell::{call, feed, run};
use crate::stage::Stage;

const MIB: usize = 1 << 20;

fn log_path(desk: &Desk) -> PathBuf {
    desk.state().join("diagnostic.log")
}

fn log(desk: &Desk) -> String {
    fs::read_to_string(log_path(desk)).unwrap()
}

#[track_caller]
fn assert_has_line(text: &str, words: &[&str]) {
    let has_all = |line: &str| words.iter().all(|word| line.contains(word));
    assert!(text.lines().any(has_all), "no line with {words:?} in:\n{text}");
}

#[test]
fn a_failed_call_has_one_id_in_its_result_both_logs_and_the_report() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    assert!(stage.click(&seen, "Count").completed()["call_id"].is_null());
    let refusal = stage.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    let id = refusal["call_id"].as_str().unwrap();
    let message = refusal["action"]["error"]["message"].as_str().unwrap();

    let rows = run(&stage.desk, &["log", "-n", "2"]).exited(0).rows();
    assert!(rows[0]["call_id"].is_null() && rows[0]["message"].is_null(), "{}", rows[0]);
    assert_eq!([&rows[1]["call_id"], &rows[1]["message"]], [id, message]);
    let shown = Terminal::run(stage.desk.product(&["log"])).exited(0);
    assert_has_line(&shown, &["refused (SNAPSHOT_SPENT)", id, message]);

    let end = [&format!("[{id}] click "), "finished outcome=refused code=SNAPSHOT_SPENT ms="];
    assert_has_line(&log(&stage.desk), &end);
    let report = run(&stage.desk, &["doctor", "--report"]).exited(0).output;
    let app = seen["application_name"].as_str().unwrap();
    assert_has_line(&report, &[&format!("click in {app}, refused (SNAPSHOT_SPENT)"), id, message]);
    assert_has_line(&report, &end);
    assert_has_line(&report, &["click", "finished outcome=completed"]);
    assert_has_line(&report, &["host", env!("CARGO_PKG_VERSION"), "serving"]);
}

#[test]
fn neither_typed_text_nor_a_password_is_logged_even_at_trace() {
    let mut desk = desk();
    desk.set_variable("DESKTOP_TOOLS_LOG", "trace");
    let stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    stage.act_on("type", "Name", json!({"text": "swordfish"})).completed();
    stage.act("insert", json!({"text": "swordfish", "route": "type"})).completed();
    assert_eq!(stage.app.state()["name"], "swordfish".repeat(2));
    stage.act_on("fill_password", "Name", json!({"text": "hunter2"})).refused("FILL_REFUSED");
    // Each of these errors repeats the text to the agent.
    for (reply, code) in [
        (stage.act_on("select", "Name", json!({"text": "swordfishes"})), "TEXT_NOT_FOUND"),
        (stage.act("key", json!({"key": "swordfish"})), "INVALID_ARGUMENTS"),
        (
            stage.act_on("fill_password", "Password", json!({"text": ["hunter2"]})),
            "INVALID_ARGUMENTS",
        ),
        (stage.act_on("fill_password", "Password", json!({"hunter2": true})), "INVALID_ARGUMENTS"),
    ] {
        let message = reply.refused(code)["action"]["error"]["message"].to_string();
        assert!(message.contains("swordfish") || message.contains("hunter2"), "{message}");
    }

    let activity = fs::read_to_string(stage.desk.state().join("activity.log")).unwrap();
    assert_has_line(&log(&stage.desk), &["level=TRACE"]);
    for text in [activity, log(&stage.desk), run(&stage.desk, &["doctor", "--report"]).output] {
        assert_has_line(&text, &["fill_password", "`text` must be of type string."]);
        assert!(!text.contains("swordf") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn the_level_reaches_a_host_that_mcp_starts_and_a_bad_one_is_named() {
    let mut desk = desk();
    for (setting, level) in [("", "INFO"), (" DeBug ", "DEBUG"), ("loud", "INFO")] {
        desk.set_variable("DESKTOP_TOOLS_LOG", setting);
        run(&desk, &["client", "repair"]).exited(0);
        run(&desk, &["stop"]).exited(0);
        let text = log(&desk);
        assert_has_line(&text, &["host starting", &format!("level={level}")]);
        assert_eq!(text.contains("DESKTOP_TOOLS_LOG=loud is ignored"), setting == "loud", "{text}");
        fs::remove_file(log_path(&desk)).unwrap();
    }
    desk.set_variable("DESKTOP_TOOLS_LOG", "TRACE");
    desk.approved_agent("one").call("windows", json!({})).succeeded();
    assert_has_line(&log(&desk), &["host starting", "level=TRACE"]);
}

#[test]
fn a_full_log_replaces_the_older_one_and_starts_anew() {
    let desk = desk();
    let _host = desk.host();
    let older = desk.state().join("diagnostic.log.1");
    fs::write(&older, "the oldest lines\n").unwrap();
    fs::write(log_path(&desk), "x\n".repeat(MIB / 2)).unwrap();
    call(&desk, "windows", json!({})).exited(0);
    assert_eq!(fs::read(&older).unwrap().len(), MIB);
    assert!(log(&desk).len() < MIB / 10);
    assert_has_line(&log(&desk), &["windows", "finished outcome=read"]);
    assert_eq!(log_path(&desk).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn calls_go_on_when_the_log_is_on_a_full_disk_or_deleted() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (path, link) = (log_path(&stage.desk), stage.desk.folder().join("full"));
    symlink("/dev/full", &link).and_then(|()| fs::rename(&link, &path)).unwrap();
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    fs::remove_file(&path).unwrap();
    stage.look();
    assert_has_line(&log(&stage.desk), &["inspect", "finished outcome=read"]);
}

#[test]
fn the_report_needs_neither_a_host_nor_a_display() {
    let desk = desk();
    let _host = desk.host();
    let failed = call(&desk, "inspect", json!({"pid": 1, "window": 1})).exited(1).json();
    run(&desk, &["stop"]).exited(0);
    let mut doctor = desk.product(&["doctor", "--report"]);
    let report =
        feed(doctor.env_remove("DISPLAY").env("GTK_IM_MODULE", "a\nb"), b"").exited(1).output;
    assert_has_line(&report, &["program", env!("CARGO_PKG_VERSION")]);
    assert_has_line(&report, &["host", "HOST_NOT_RUNNING"]);
    assert_has_line(&report, &["kernel", "Linux"]);
    assert_has_line(&report, &["input method", r"GTK_IM_MODULE=a\nb", "running: "]);
    assert_has_line(&report, &["FAIL  display"]);
    assert_has_line(&report, &["state folder", "~/.local/state/desktop-tools"]);
    assert_has_line(&report, &[failed["call_id"].as_str().unwrap(), "finished outcome=failed"]);
}

#[test]
fn doctor_fails_while_no_action_could_be_sent() {
    let desk = desk();
    run(&desk, &["pause"]).exited(0);
    run(&desk, &["doctor"]).exited(1).said("FAIL  input").said("desktop-tools resume");
    desk.confirm(&["resume"]);
    run(&desk, &["doctor"]).exited(0);
    fs::create_dir(desk.state().join("activity.log")).unwrap();
    run(&desk, &["doctor"]).exited(1).said("FAIL  activity log").said("Move it away");
}
