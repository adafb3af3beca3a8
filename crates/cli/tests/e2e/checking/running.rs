use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Check, PYTHON, launch_step};
use crate::shell::{feed, run};

#[test]
fn do_and_call_exit_5_for_a_check_that_is_not_met() {
    let check = Check::with_app();
    let unmet = ["--until", "text_contains", "--text", "Never", "--timeout-ms", "100"];
    check.act("wait", &unmet).exited(5);
    let wait = json!({"on": "Login", "until": "text_contains", "text": "Never", "timeout_ms": 100});
    check.run(&["call", "wait", &wait.to_string()]).exited(5);
    let expect = |text| {
        [
            "--element",
            "Sign in",
            "--expect.until",
            "text_contains",
            "--expect.text",
            text,
            "--expect.timeout_ms",
            "500",
        ]
    };
    check.act("click", &expect("Never")).exited(5);
    check.act("click", &expect("Welcome")).exited(3).said("EXPECTATION_ALREADY_MET");
    check.act("click", &["--element", "Remove"]).exited(3).said("ELEMENT_AMBIGUOUS");
    check.act("click", &["--element", "Remove", "--nth", "first"]).exited(2).said("nth");
    check.run(&["do", "click", "--element", "Remove"]).exited(2).said("--on");
    assert_eq!((check.logged("signed_in"), check.logged("removed")), (json!([""]), json!([])));

    check.act("inspect", &["--save-path", "seen.png"]).exited(0).said("Picture: /");
    assert!(check.path("seen.png").is_file());
}

#[test]
fn every_tool_has_help_and_the_skill_leads_to_the_guide() {
    let desk = crate::desk();
    let help = run(&desk, &["do", "--help"]).exited(0).output;
    for tool in &protocol::TOOLS {
        assert!(help.contains(&format!("\n  {} ", tool.short_name())), "{}", tool.name);
    }
    run(&desk, &["do", "Set-Value", "--help"]).exited(0).said("--within").said("slider");
    run(&desk, &["do", "click", "--elment", "a"]).exited(2).said("--element");
    assert!(run(&desk, &["guide"]).exited(0).output.len() < 4000);

    let skill = desk.folder().join("home/.claude/skills/desktop-tools/SKILL.md");
    run(&desk, &["setup", "claude", "--skill"]).exited(0);
    assert!(fs::read_to_string(&skill).unwrap().contains("`desktop-tools guide`"));
    assert!(!desk.folder().join("home/.claude.json").exists());
    run(&desk, &["setup", "claude", "--skill", "--remove"]).exited(0);
    assert!(!skill.exists());
    fs::create_dir(skill.parent().unwrap()).unwrap();
    fs::write(&skill, "Mine").unwrap();
    run(&desk, &["setup", "claude", "--skill"]).exited(1);
    assert_eq!(fs::read_to_string(&skill).unwrap(), "Mine");
}

#[test]
fn a_long_file_stops_at_its_failure_and_shows_it() {
    let check = Check::start();
    let wait =
        r#"{"tool": "wait", "on": "Login", "until": "text_contains", "text": "Signed out"},"#;
    let lines = [
        format!("\u{feff}// A comment\r\n[{},", launch_step()),
        wait.repeat(100),
        r#"{"tool": "click", "element": "Remove", "within": "Pears"},"#.into(),
        r#"{"tool": "click", "element": "<Sing> in"},"#.into(),
        r#"{"tool": "click", "element": "Sign in"},]"#.into(),
    ];
    fs::create_dir(check.path("tests")).unwrap();
    fs::write(check.path("tests/steps.json"), lines.join("\r\n").replace("\"log\"", "\"../log\""))
        .unwrap();
    let ran = check.run(&["run", "tests/steps.json", "--junit", "out/results.xml"]).exited(3);
    let ran = ran.said("102. click").said("step 103 of 104, on line 5").said("button \"Sign in\"");
    let picture = ran.output.lines().find_map(|it| it.strip_prefix("Picture: ")).unwrap();
    assert!(Path::new(picture).is_file());
    assert_eq!((check.logged("removed"), check.logged("signed_in")), (json!(["Pears"]), json!([])));

    let count = "import sys, xml.etree.ElementTree as tree; root = tree.parse(sys.argv[1]); \
        print([len(root.findall('.//' + it)) for it in ('testcase', 'failure', 'skipped')], root.find('.//failure').get('message'))";
    let parsed = feed(check.desk.command(PYTHON).args(["-c", count, "out/results.xml"]), b"");
    parsed.exited(0).said("[104, 1, 1] No control is \"<Sing> in\"");
}

#[test]
fn a_fault_in_a_file_has_its_line_and_nothing_is_sent() {
    let check = Check::start();
    for (step, reason) in [
        (r#"{"tool": "click", "on": "Login", "elment": "a"}"#, "elment"),
        (r#"{"tool": "click", "on": ["Login"]}"#, "steps[1].on"),
        (r#"{"tool": "type", "on": "Login", "element": "a", "text_env": "NOT_SET"}"#, "NOT_SET"),
        (r#"{"tool": "click" "#, ""),
    ] {
        fs::write(check.path("steps.json"), format!("[\n{},\n{step}]", launch_step())).unwrap();
        check.run(&["run", "steps.json"]).exited(2).said("steps.json, line 3").said(reason);
    }
    fs::write(check.path("steps.json"), b"\xff\xfe[\0").unwrap();
    check.run(&["run", "steps.json"]).exited(2).said("UTF-8");
    assert!(!check.path("log").exists());
}

#[test]
fn a_crash_fails_a_run_with_the_apps_last_lines() {
    let check = Check::start();
    let steps = json!([launch_step(), {"tool": "click", "on": "Login", "element": "Crash"}]);
    let ran = feed(&mut check.desk.product(&["run", "-"]), steps.to_string().as_bytes());
    assert!(matches!(ran.code, Some(4 | 5)), "{ran:?}");
    ran.said("SIGSEGV").said("| about to crash");
}

#[test]
fn a_crash_does_not_pass_for_a_control_that_has_gone_and_no_password_is_printed() {
    let check = Check::start();
    let steps = json!([
        launch_step(),
        {"tool": "fill_password", "on": "Login", "element": "Password", "text_env": "WORD"},
        {"tool": "click", "element": "Sign in"},
        {"tool": "click", "element": "Crash", "expect": {"until": "window_gone"}},
        {"tool": "wait", "until": "element_gone", "element": "Crash"},
    ]);
    let mut command = check.desk.product(&["run", "-", "--junit", "results.xml"]);
    let ran = feed(command.env("WORD", "hunter2"), steps.to_string().as_bytes()).exited(5);
    let ran = ran.said("SIGSEGV").said("signed in with (password)");
    assert!(!(ran.output + &check.text("results.xml")).contains("hunter2"));
}

#[test]
fn an_app_that_goes_on_without_its_window_has_not_quit() {
    let check = Check::with_app();
    check.act("close", &[]).exited(0);
    check.act("wait", &["--until", "app_quit", "--timeout-ms", "200"]).exited(5);
}
