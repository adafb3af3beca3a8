//! Safari and Chrome, through `check-apps`, whose page judges each action.

use testkit::Toolkit;

use crate::shell::run;
use crate::stage::Stage;

/// Runs the checks behind the person's window. Those in `background` must work without the foreground.
fn check(browser: &str, background: &[&str]) {
    let stage = Stage::new(Toolkit::AppKit);
    let file = stage.desk.folder().join("report.md");
    let ran = run(&stage.desk, &["check-apps", browser, "--output", &file.to_string_lossy()]);
    let report = std::fs::read_to_string(file).unwrap_or_default();
    let always =
        ["inspect", "read", "click", "scroll", "checkbox", "type", "key", "select", "quit"];
    for name in always.iter().chain(background) {
        assert!(report.contains(&format!("| {name} | works")), "{name}: {report}");
    }
    ran.exited(0);
    stage.app.assert_untouched();
    stage.person.assert_restored();
}

#[test]
fn safari_is_used_in_the_background_and_no_inner_button_is_pressed() {
    check("safari", &["tab with a hidden button"]);
}

#[test]
fn chrome_is_used_in_the_background_and_takes_routed_clicks() {
    check("chrome", &["double click", "menu item with a button"]);
}
