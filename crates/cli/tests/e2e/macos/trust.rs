//! Signatures, the consent alert and `doctor`.

use std::fs;

use serde_json::json;
use testkit::{Toolkit, until_some};

use crate::shell::{feed, run, wait_for_answer};
use crate::sights::{click_by_hand, holding};
use crate::stage::Stage;
use crate::trust::{assert_served, assert_turned_away};
use crate::{BINARY, desk};

#[test]
fn a_client_that_signed_itself_with_the_hosts_identifier_has_no_effect() {
    let stage = Stage::new(Toolkit::AppKit);
    let codesign = |arguments: &[&str]| {
        feed(stage.desk.command("/usr/bin/codesign").args(arguments), b"").exited(0).errors
    };
    let described = codesign(&["--display", "--verbose", BINARY]);
    let identifier = described.lines().find_map(|line| line.strip_prefix("Identifier=")).unwrap();
    let foreign = stage.desk.folder().join("desktop-tools");
    fs::copy(BINARY, &foreign).unwrap();
    let path = foreign.to_str().unwrap();
    codesign(&["--force", "--sign", "-", "--identifier", identifier, path]);

    let seen = stage.look();
    let click = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")}).to_string();
    let call = |program| feed(stage.desk.command(program).args(["call", "click", &click]), b"");
    call(path).exited(3).said("HOST_UNTRUSTED");
    stage.assert_nothing_happened();
    assert!(!run(&stage.desk, &["log"]).exited(0).output.contains("desktop_click"));
    call(BINARY).exited(0);
    stage.assert_counted_once();
}

#[test]
fn only_the_person_answers_the_consent_alert() {
    let stage = Stage::with_consent(desk());
    let stranger = stage.desk.agent_named("second");
    assert_turned_away(&stranger);
    let alert = until_some("the alert is shown", || {
        let pid = *crate::shell::running(&stage.desk, "alert").first()?;
        let listed = stage.agent.call("windows", json!({"pid": pid}));
        let window = json!({"pid": pid, "window": listed["windows"][0]["target"]["window_id"]});
        Some(stage.agent.call("inspect", window)).filter(|seen| seen.find("Allow").is_some())
    });
    assert!(holding(&alert, "Allow second to control this computer?").is_some(), "{alert}");
    stage.click(&alert, "Allow").refused("SELF_TARGET_REFUSED");
    stage.act_on("click", "Count", json!({"foreground": true})).refused("SELF_TARGET_REFUSED");
    assert_turned_away(&stranger);
    stage.app.assert_untouched();

    click_by_hand(&stage.desk, &alert, "Allow");
    wait_for_answer(&stage.desk, "second allow");
    assert_served(&stranger);
}

#[test]
fn doctor_finds_the_grants_that_the_host_inherited() {
    let desk = desk();
    let _host = desk.host();
    let report = run(&desk, &["doctor"]).exited(0).output;
    assert!(
        !report.contains("FAIL") && report.to_lowercase().contains("accessibility"),
        "{report}"
    );
}
