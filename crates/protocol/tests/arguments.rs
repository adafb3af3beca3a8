//! Arguments as models write them, and the schemas that models are shown.

use desktop_tools_protocol::{Chord, Error, Key, Modifier, NamedKey, TOOLS, Tool};
use serde_json::{Value, json};

fn parsed(tool: &str, arguments: Value) -> Result<String, Error> {
    Tool::find(tool)?.parse(arguments).map(|request| format!("{request:?}"))
}

#[test]
fn loose_arguments_mean_what_clean_ones_do() {
    let cases = [
        (
            "inspect",
            json!({"pid": 7, "window": 255, "screenshot": false, "mode": "pixels"}),
            json!({"pid": " 7 ", "window": "0xff", "screenshot": "False", "mode": "PIXELS", "query": null}),
        ),
        (
            "click",
            json!({"snapshot": "s", "point": {"x": 3, "y": 4, "unit": "pixel"}, "modifiers": ["control"]}),
            json!({"snapshot": "s", "point": r#"{"x": "3", "y": 4.0, "unit": "px"}"#, "modifiers": "Ctrl"}),
        ),
        (
            "key",
            json!({"snapshot": "s", "keys": [{"key": "a"}, {"key": "1"}]}),
            json!({"snapshot": "s", "keys": r#"["a", {"key": 1}]"#}),
        ),
        (
            "wait",
            json!({"until": "app_quit", "pid": 7, "timeout_ms": 500}),
            json!({"until": "App Quit", "pid": 7.0, "timeout_ms": "5e2"}),
        ),
        ("apps", json!({}), Value::Null),
    ];
    for (tool, clean, loose) in cases {
        let name = format!(" Desktop_{} ", tool.to_uppercase());
        assert_eq!(parsed(&name, loose), Ok(parsed(tool, clean).unwrap()));
    }
}

#[test]
fn text_that_looks_like_json_stays_text() {
    let request = parsed("insert", json!({"snapshot": "s", "text": " [1, 2] "})).unwrap();
    assert!(request.contains(r#"text: Some(" [1, 2] ")"#), "{request}");
}

#[test]
fn a_fault_is_named_with_its_place() {
    let click = |more: &str| format!(r#"{{"snapshot": "s", {more}}}"#).into();
    let cases: [(&str, Value, &str); 8] = [
        ("inspect", json!({"pid": 7}), "`window` is required"),
        ("inspect", json!({"pid": 7.5, "window": 1}), "`pid` must be a whole number"),
        ("inspect", json!({"pid": -7, "window": 1}), "`pid` must be at least 1"),
        ("inspect", json!([7]), "The arguments must be of type object"),
        ("click", click(r#""point": {"x": "NaN", "y": 1}"#), "`point.x` must be of type number"),
        ("click", click(r#""kind": "hard""#), "unknown variant `hard`"),
        ("click", click(r#""expect": {"untl": 1}"#), "`expect.untl` is not a known argument"),
        (
            "type",
            json!({"snapshot": "s", "element": 1, "text": "é".repeat(65_537)}),
            "at most 65536",
        ),
    ];
    for (tool, arguments, cause) in cases {
        let message = parsed(tool, arguments).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn keys_are_read_in_any_usual_spelling() {
    use Modifier::{Command, Control, Option, Shift};
    let cases: [(&str, Key, &[Modifier]); 10] = [
        ("Return", Key::Named(NamedKey::Enter), &[]),
        ("Page_Down", Key::Named(NamedKey::PageDown), &[]),
        ("A", Key::Character('A'), &[]),
        (" ", Key::Character(' '), &[]),
        ("space", Key::Character(' '), &[]),
        ("Ctrl+Shift+S", Key::Character('s'), &[Control, Shift]),
        ("cmd + +", Key::Character('+'), &[Command]),
        ("ctrl--", Key::Character('-'), &[Control]),
        ("alt-F4", Key::Function(4), &[Option]),
        ("é", Key::Character('é'), &[]),
    ];
    for (written, key, modifiers) in cases {
        assert_eq!(Chord::parse(written, &[]), Ok(Chord { key, modifiers: modifiers.to_vec() }));
    }
    for written in ["hello", "ctrl+", "f0", "f21", "a+b", "\u{7}"] {
        assert!(Chord::parse(written, &[]).is_err(), "{written:?}");
    }
}

/// Codex strips the descriptions from a larger schema, and several clients reject these keywords.
#[test]
fn every_schema_is_small_and_flat() {
    for tool in &TOOLS {
        let schema = Value::Object(tool.input_schema()).to_string();
        assert!(schema.len() < 5000, "{} has {} bytes", tool.name, schema.len());
        for keyword in ["$ref", "anyOf", "oneOf", "allOf", "\"null\"", "x-opaque"] {
            assert!(!schema.contains(keyword), "{} has {keyword}", tool.name);
        }
    }
}
