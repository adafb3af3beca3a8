//! The file of the person's answers.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Instant;

use testkit::{Process, Terminal};

use super::{assert_served, assert_turned_away, host_without_dialog};
use crate::desk;
use crate::shell::{answers, run};

#[test]
fn a_damaged_or_newer_file_allows_nobody_and_is_kept() {
    let desk = desk();
    let (_host, agent) = (host_without_dialog(&desk), desk.approved_agent("one"));
    let file = desk.state().join("grants.json");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let good = fs::read_to_string(&file).unwrap();
    for (text, cause) in [
        (good.replace("\"version\": 2", "\"version\": 3"), "format version 3"),
        (good.replace("\"version\": 2,", ""), "damaged"),
        (good.replace("\"allow\"", "\"always\""), "damaged"),
        (good[..good.len() - 3].to_owned(), "damaged"),
        (String::new(), "damaged"),
    ] {
        fs::write(&file, &text).unwrap();
        let refusal = assert_turned_away(&agent).to_string();
        assert!(refusal.contains(file.to_str().unwrap()) && refusal.contains(cause), "{refusal}");
        run(&desk, &["agents"]).exited(1).said("grants.json").said(cause);
        run(&desk, &["agents", "deny", "one"]).exited(1).said("grants.json");
        Terminal::run(desk.product(&["agents", "allow", "./one.py"])).exited(1);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::write(&file, good).unwrap();
    assert_served(&agent);
}

#[test]
fn a_writer_that_is_killed_at_any_point_loses_no_answer() {
    const KILLS: u32 = 300;
    let desk = desk();
    desk.approved_agent("kept");
    desk.agent_script("other");
    let change = |round: u32| {
        desk.product(&["agents", ["deny", "forget"][round as usize % 2], "./other.py"])
    };
    let started = Instant::now();
    assert!(change(0).status().unwrap().success());
    let whole = started.elapsed();
    for round in 0..KILLS {
        let (mut writer, started) = (Process::start(&mut change(round), "it"), Instant::now());
        while started.elapsed() < whole * round / KILLS {
            std::hint::spin_loop();
        }
        writer.kill();
        let listed = answers(&desk);
        assert!(listed == ["kept allow"] || listed == ["kept allow", "other deny"], "{listed:?}");
    }
}
