//! Makes the reference pages from the tool table. `UPDATE_DOCS=1 cargo test --test manual` writes them.

use desktop_tools_protocol::{Code, Error, Role, TOOLS, Tool};
use serde_json::{Map, Value};

const MADE: &str =
    "<!-- Made from crates/protocol by `UPDATE_DOCS=1 cargo test --test manual`. -->";
/// Every action on a snapshot takes these, so they are listed once.
const SHARED: [&str; 5] = ["snapshot", "foreground", "expect", "observe", "screenshot"];

#[test]
fn the_pages_are_current() {
    for (name, wanted) in [("tools.md", tools_page()), ("codes.md", codes_page())] {
        let path = format!("{}/../../docs/{name}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).is_ok_and(|page| page == wanted);
        assert!(is_current, "docs/{name} is out of date: {MADE}");
    }
}

fn tools_page() -> String {
    let roles: Vec<_> = Role::ALL.iter().map(|role| format!("`{role}`")).collect();
    let click = TOOLS.iter().find(|tool| tool.short_name() == "click").map(Tool::input_schema);
    let mut page = format!(
        "{MADE}\n\n# Tools\n\n[The contract](contract.md) says what results mean, and \
         [the codes](codes.md) what can go wrong. Required arguments are in bold.\n\n\
         ## Every action on a snapshot\n\n{}",
        arguments(&click.unwrap_or_default(), |name| SHARED.contains(&name)),
    );
    for tool in &TOOLS {
        let schema = tool.input_schema();
        let is_shared =
            |name: &str| SHARED.contains(&name) && schema["properties"].get("snapshot").is_some();
        let table = arguments(&schema, |name| !is_shared(name));
        let Tool { name, description, returns, .. } = tool;
        page += &format!("\n## {name}\n\n{description}\n\n{table}\nReturns {returns}.\n");
    }
    page + &format!("\n## Roles\n\n{}.\n", roles.join(", "))
}

fn arguments(schema: &Map<String, Value>, is_listed: impl Fn(&str) -> bool) -> String {
    let required = schema.get("required").and_then(Value::as_array);
    let fields = schema["properties"].as_object().into_iter().flatten();
    let row = |(name, field): (&String, &Value)| {
        let is_required = required.is_some_and(|names| names.iter().any(|one| one == name));
        let bold = if is_required { "**" } else { "" };
        let default = field.get("default").map(|value| format!("; default {value}"));
        let (shape, default) = (shape(field), default.unwrap_or_default());
        let meaning = field["description"].as_str().unwrap_or_default();
        format!("| {bold}`{name}`{bold} | {shape}{default} | {meaning} |\n")
    };
    let rows: String = fields.filter(|(name, _)| is_listed(name)).map(row).collect();
    if rows.is_empty() {
        return "It takes no arguments.\n".to_owned();
    }
    format!("| Argument | Type | Meaning |\n|---|---|---|\n{rows}")
}

fn shape(field: &Value) -> String {
    if let Some(choices) = field["enum"].as_array() {
        let names = choices.iter().filter_map(Value::as_str);
        return names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    }
    if let Some(fields) = field["properties"].as_object() {
        return format!("`{{{}}}`", fields.keys().cloned().collect::<Vec<_>>().join(", "));
    }
    match (field["type"].as_str().unwrap_or_default(), &field["maximum"], &field["maxLength"]) {
        ("array", ..) => format!("up to {} of {}", field["maxItems"], shape(&field["items"])),
        (kind, Value::Number(most), _) => format!("{kind}, {} to {most}", field["minimum"]),
        (kind, _, Value::Number(most)) => format!("{kind}, up to {most} characters"),
        (kind, ..) => kind.to_owned(),
    }
}

fn codes_page() -> String {
    let row = |code: &Code| {
        let Error { message, hint, .. } = (*code).into();
        format!("| `{code}` | {message} | {hint} |\n")
    };
    format!(
        "{MADE}\n\n# Codes\n\nAn error is `{{code, message, hint}}`, at `action.error` for an action \
         and at `error` for a read. Only the outcome says whether input may have been sent.\n\n\
         | Code | Cause | Usual hint |\n|---|---|---|\n{}",
        Code::ALL.iter().map(row).collect::<String>()
    )
}
