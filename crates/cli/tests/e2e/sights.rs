//! Windows that are no fixture: finding them, and using them as the person or as an agent.

use serde_json::{Value, json};
use testkit::{Agent, Desk, Reply, merged, until_some};

/// The `pid` and `window` of the first listed window whose title starts so.
#[track_caller]
pub fn find_window(agent: &Agent, title: &str) -> Value {
    let has_title = |row: &Value| row["title"].as_str().is_some_and(|it| it.starts_with(title));
    until_some(title, || {
        let listed = agent.call("windows", json!({})).succeeded();
        let found = listed["windows"].as_array()?.iter().find(|it| has_title(it))?;
        Some(json!({"pid": found["target"]["pid"], "window": found["target"]["window_id"]}))
    })
}

/// The current `target` of a window that is named by `pid` and `window`.
#[track_caller]
pub fn target_of(agent: &Agent, window: &Value) -> Value {
    let listed = agent.call("windows", json!({"pid": window["pid"], "all": true})).succeeded();
    let mut targets = listed["windows"].as_array().unwrap().iter().map(|row| &row["target"]);
    targets.find(|target| target["window_id"] == window["window"]).expect("the window").clone()
}

pub fn app_of(target: &Value) -> Value {
    json!({"pid": target["pid"], "process_start_identity_decimal": target["process_start_identity_decimal"]})
}

#[track_caller]
pub fn look_for(agent: &Agent, title: &str) -> Reply {
    agent.call("inspect", find_window(agent, title)).succeeded()
}

/// Looks until the window lists an element whose label holds `label`.
#[track_caller]
pub fn look_until(agent: &Agent, window: &Value, label: &str) -> Reply {
    until_some(label, || {
        Some(agent.call("inspect", window.clone())).filter(|seen| holding(seen, label).is_some())
    })
}

pub fn holding<'a>(seen: &'a Reply, label: &str) -> Option<&'a Value> {
    let labelled = |exact: bool| {
        let fits = |text: &str| if exact { text.trim() == label } else { text.contains(label) };
        seen.elements().iter().find(|it| it["label"].as_str().is_some_and(fits))
    };
    labelled(true).or_else(|| labelled(false))
}

/// The person's own click, which does not pass through the product.
#[track_caller]
pub fn click_by_hand(desk: &Desk, seen: &Reply, label: &str) {
    let bounds = &holding(seen, label).expect(label)["bounds"];
    let middle = |at: usize| bounds[at].as_i64().unwrap() + bounds[at + 2].as_i64().unwrap() / 2;
    desk.session.click(middle(0) as i32, middle(1) as i32);
}

/// Tries every action on a window, in the background and the foreground, each after a new look.
#[track_caller]
pub fn assert_every_route_refused(agent: &Agent, window: &Value, code: &str) {
    let look = || agent.call("inspect", window.clone()).succeeded();
    let point = json!({"x": 0.8, "y": 0.85});
    let mut tried = Vec::new();
    for foreground in [false, true] {
        let element = look().elements().last().map_or(json!("elem_1"), |last| last["id"].clone());
        for (tool, arguments) in [
            ("click", json!({"element": element})),
            ("click", json!({"point": point, "animated": true})),
            ("click", json!({"point": point, "kind": "right", "menu_path": ["Allow"]})),
            ("scroll", json!({"point": point, "direction": "down", "amount": 1})),
            ("drag", json!({"from": point, "to": {"x": 0.81, "y": 0.85}})),
            ("type", json!({"element": element, "text": "a"})),
            ("insert", json!({"text": " \n"})),
            ("key", json!({"key": "alt+a"})),
            ("key", json!({"key": "return"})),
            ("insert", json!({"text": "a", "route": "paste"})),
            ("hover", json!({"point": point})),
            ("press", json!({"point": point})),
            ("select", json!({"element": element, "text": "a"})),
            ("set_cells", json!({"at": "A1", "rows": [["a"]]})),
            ("set_value", json!({"element": element, "value": true})),
            ("element_action", json!({"element": element, "action": "AXPick"})),
            ("fill_password", json!({"element": element, "text": "a"})),
            (
                "set_cell",
                merged(
                    json!({"table": element, "row": element, "column": 0, "value": "a"}),
                    window.clone(),
                ),
            ),
        ] {
            let arguments = merged(arguments, json!({"foreground": foreground}));
            agent.act(tool, &look(), arguments).refused(code);
            tried.push(tool);
        }
    }
    let target = target_of(agent, window);
    let (on_window, on_app) = (json!({"target": target}), json!({"target": app_of(&target)}));
    let plain = |tools: &'static str, on: &Value| {
        tools.split(' ').map(|tool| (tool, on.clone())).collect::<Vec<_>>()
    };
    let with_more = [
        ("quit", merged(on_app.clone(), json!({"force": true}))),
        ("fullscreen", merged(on_window.clone(), json!({"enabled": true}))),
        ("move", merged(on_window.clone(), json!({"position": {"x": 0, "y": 0}}))),
        ("resize", merged(on_window.clone(), json!({"size": {"width": 9, "height": 9}}))),
        ("steps", json!({"on": target["window_id"], "steps": [{"tool": "key", "key": "enter"}]})),
        ("menu", merged(on_window.clone(), json!({"path": ["Allow"]}))),
        ("dialog_answer", merged(on_window.clone(), json!({"button": "Allow"}))),
    ];
    let all = [
        plain("focus minimize restore maximize close", &on_window),
        plain("activate hide unhide quit", &on_app),
        with_more.into(),
    ];
    for (tool, arguments) in all.concat() {
        agent.call(tool, arguments).refused(code);
        tried.push(tool);
    }
    // An action that is added later must be tried here too, unless it names no window or app.
    let others = "launch open switch_space clipboard_write menubar_click dock notification_action system_key input_source";
    let on_a_window = |tool: &&protocol::Tool| {
        tool.is_action && others.split(' ').all(|it| it != tool.short_name())
    };
    for tool in protocol::TOOLS.iter().filter(on_a_window) {
        assert!(tried.contains(&tool.short_name()), "{} was not tried", tool.name);
    }
}
