//! What an agent must not learn: the length of a password.

use serde_json::json;
use testkit::Toolkit;

use crate::stage::Stage;

#[test]
fn a_label_that_a_browser_makes_from_a_password_has_no_dots_and_other_labels_keep_theirs() {
    let stage = Stage::new(Toolkit::Chromium);
    stage.edit("password", "plum7-ladder");
    stage.app.command("name_after_password", json!({"control": "count"}));
    stage.app.command("relabel", json!({"control": "other", "label": "Card •••• 4242"}));
    let seen = stage.look_until("Card •••• 4242");
    let read = stage.agent.call("read", stage.app.target(json!({}))).succeeded();
    for text in seen.texts.iter().chain(&read.texts) {
        assert!(!text.replace("Card •••• 4242", "").contains('•'), "{text}");
    }
    stage.click(&seen, "Count").completed();
    stage.assert_counted_once();
}
