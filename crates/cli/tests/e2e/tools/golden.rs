//! What a model sees of the tools, kept in `tests/golden`. Other tests record the remaining calls.

use serde_json::json;
use testkit::{Toolkit, assert_golden, golden_file};

use crate::stage::{Stage, across_canvas};

#[test]
fn the_tool_list_is_as_recorded_and_each_tool_has_a_recorded_call() {
    let desk = crate::desk();
    let (_host, model) = (desk.host(), desk.model());
    let tools = model.response(model.request("tools/list", json!({})))["result"]["tools"].clone();
    assert_golden("tools", &json!({"instructions": protocol::INSTRUCTIONS, "tools": tools}));
    assert_eq!(protocol::TOOLS.len(), 50);
    for tool in &protocol::TOOLS {
        assert!(golden_file(tool.name).exists(), "{} has no recorded call", tool.name);
    }
}

#[test]
fn calls_on_a_window() {
    let stage = Stage::new(Toolkit::Gtk3);
    for tool in ["apps", "windows", "screen"] {
        stage.agent.call(tool, json!({})).golden();
    }
    stage.look().golden();
    stage.act_on("click", "Count", json!({})).golden();
    stage
        .agent
        .call("wait", stage.app.target(json!({"until": "text_contains", "text": "Count: 1"})))
        .golden();
    stage
        .act_on("scroll", "List", json!({"direction": "down", "amount": 2, "observe": "none"}))
        .golden();
    stage.act_on("press", "Other", json!({"duration_ms": 100})).golden();
    let seen = stage.look();
    stage.agent.act("drag", &seen, across_canvas(&seen, json!({}))).golden();
    stage.act_on("type", "Name", json!({"text": "Ada"})).golden();
    stage.act_on("select", "Name", json!({"text": "da"})).golden();
    stage.act("insert", json!({"text": "nna", "route": "paste"})).golden();
    stage.act("key", json!({"key": "home"})).golden();
    stage.act_on("set_value", "Express", json!({"value": true})).golden();
    for tool in ["hide", "unhide", "activate"] {
        stage.on_app(tool, json!({})).golden();
    }
    stage.act_on("hover", "Count", json!({})).golden();
    stage.agent.call("launch", json!({"application": {"bundle_id": "debian-xterm"}})).golden();
}

#[test]
fn calls_on_a_form() {
    let stage = Stage::with_form(Toolkit::Gtk3);
    stage.act_on("element_action", "Volume", json!({"action": "AXIncrement"})).golden();
    stage.on_window("menus", json!({})).golden();
    stage.on_window("menu", json!({"path": ["File", "New"]})).golden();
    super::dialogs::open(&stage, ["View", "Rename"]);
    stage.person.assert_restored();
    stage.on_app("dialog", json!({})).golden();
    stage.on_app("dialog_answer", json!({"field": 0, "text": "new"})).golden();
}
