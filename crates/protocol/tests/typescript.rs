//! Makes the Node package's types and lists from the tool table.
//! `UPDATE_TYPES=1 cargo test --test typescript` writes them.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod shapes;

use std::path::{Path, PathBuf};

use desktop_tools_protocol::{Chord, Code, INSTRUCTIONS, Modifier, NamedKey, Role, TOOLS, Tool};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use shapes::{Catalog, Field, NamedType, Shape};

const MADE: &str = "made from crates/protocol by `UPDATE_TYPES=1 cargo test --test typescript`";
/// `protocol.ts` may import nothing, so the lists are its last part.
const LISTS_FOLLOW: &str = "// The rest of this file is ";
/// Shapes that several tools take, each with one place where it occurs.
const NAMED: [(&str, &str, &str); 8] = [
    ("DesktopRect", "screen", "/properties/region"),
    ("DesktopPoint", "click", "/properties/point"),
    ("DesktopScope", "inspect", "/properties/scope"),
    ("DesktopModifier", "click", "/properties/modifiers/items"),
    ("DesktopAppTarget", "activate", "/properties/target"),
    ("DesktopWindowTarget", "focus", "/properties/target"),
    ("DesktopItemTarget", "menubar_click", "/properties/target"),
    ("DesktopCondition", "wait", ""),
];

#[test]
fn the_generated_sources_are_current() {
    let protocol = std::fs::read_to_string(in_repository("node/src/protocol.ts")).unwrap();
    let (by_hand, _) = protocol.split_once(LISTS_FOLLOW).unwrap();
    for (name, wanted) in [
        ("node/src/generated/arguments.ts", format!("// This file is {MADE}.\n{}", types())),
        ("node/src/generated/results.ts", format!("// This file is {MADE}.\n{}", results())),
        ("node/src/generated/table.ts", format!("// This file is {MADE}.\n\n{}", table())),
        ("node/src/protocol.ts", format!("{by_hand}{LISTS_FOLLOW}{MADE}.\n{}", lists())),
    ] {
        let path = in_repository(name);
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).is_ok_and(|source| source == wanted);
        assert!(is_current, "{name} is out of date. It is {MADE}; then run `npm run compile`.");
    }
}

#[test]
fn the_node_package_has_our_version() {
    let manifest = std::fs::read_to_string(in_repository("package.json")).unwrap();
    let manifest: Value = serde_json::from_str(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

fn op(tool: &Tool) -> String {
    tool.short_name().replace('_', "-")
}

fn schema_at(tool: &str, pointer: &str) -> Value {
    Value::Object(Tool::find(tool).unwrap().input_schema()).pointer(pointer).unwrap().clone()
}

fn types() -> String {
    let mut source = String::new();
    for (name, tool, pointer) in NAMED {
        let shape = spelled_out(&schema_at(tool, pointer), "");
        source += &format!("\nexport type {name} = {shape};\n");
    }
    source += "\n/** Its timeout has a default and a limit of its own. */\n\
        export type DesktopExpectation = Omit<DesktopCondition, \"timeout_ms\"> & { timeout_ms?: number };\n";
    source += "\n/** An op with its own arguments, as `steps` takes it. */\n\
        export type DesktopStep = {\n  \
        [Op in Exclude<keyof DesktopArguments, \"steps\">]: { tool: Op | Underscored<Op>; on?: string; optional?: boolean } &\n    \
        Omit<DesktopArguments[Op], \"snapshot\" | \"to_snapshot\">;\n\
        }[Exclude<keyof DesktopArguments, \"steps\">];\n\n\
        type Underscored<Op> = Op extends `${infer Head}-${infer Rest}` ? `${Head}_${Rest}` : never;\n";
    source += "\n/** The arguments of each op. */\nexport interface DesktopArguments {\n";
    for tool in &TOOLS {
        let shape = type_of(&Value::Object(tool.input_schema()), "  ");
        source += &format!("  /** {} */\n  {:?}: {shape};\n", tool.description, op(tool));
    }
    source + "}\n"
}

fn type_of(schema: &Value, indent: &str) -> String {
    let keywords = ["properties", "required", "enum"];
    let is_same = |named: Value| keywords.iter().all(|keyword| named[keyword] == schema[keyword]);
    match NAMED.iter().find(|(_, tool, pointer)| is_same(schema_at(tool, pointer))) {
        Some((name, ..)) => (*name).to_owned(),
        None => spelled_out(schema, indent),
    }
}

fn spelled_out(schema: &Value, indent: &str) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ");
    }
    match schema["type"].as_str().unwrap() {
        "array" => format!("ReadonlyArray<{}>", type_of(&schema["items"], indent)),
        "object" if schema.get("x-string-is").is_some() => {
            format!("string | {}", object(schema, indent))
        }
        "object" if schema["additionalProperties"].is_object() => {
            format!("Record<string, {}>", type_of(&schema["additionalProperties"], indent))
        }
        "object" => object(schema, indent),
        "integer" => "number".to_owned(),
        plain => plain.to_owned(),
    }
}

fn object(schema: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let fields = schema["properties"].as_object().unwrap();
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let line = |(name, field): (&String, &Value)| {
        let shape = match name.as_str() {
            // The schema leaves a condition's fields to `wait`.
            "expect" => "DesktopExpectation".to_owned(),
            "steps" => "ReadonlyArray<DesktopStep>".to_owned(),
            // A schema gives a field one type, and these actions take any scalar as its text.
            "value" | "column" if fields.contains_key("snapshot") => {
                "string | number | boolean".to_owned()
            }
            "rows" => "ReadonlyArray<ReadonlyArray<string | number | boolean | null>>".to_owned(),
            _ => type_of(field, &inner),
        };
        let optional = if required.contains(&json!(name)) { "" } else { "?" };
        format!("{}{inner}{name}{optional}: {shape};\n", comment(field, &inner))
    };
    if fields.is_empty() {
        return "Record<never, never>".to_owned();
    }
    format!("{{\n{}{indent}}}", fields.iter().map(line).collect::<String>())
}

fn comment(field: &Value, indent: &str) -> String {
    let default = field.get("default").filter(|value| !value.is_array());
    let parts = [
        field["description"].as_str().map(str::to_owned),
        default.map(|value| format!("@default {value}")),
    ];
    doc_comment(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "), indent)
}

fn results() -> String {
    /// Result types that are declared with the arguments, the lists, or by hand.
    const IMPORTED: [&str; 6] =
        ["AppTarget", "Fault", "ItemTarget", "Rect", "Role", "WindowTarget"];
    let Catalog { types, tools } = Catalog::new();
    let imports = IMPORTED.iter().map(|name| format!("Desktop{name}")).collect::<Vec<_>>();
    let mut source =
        format!("\nimport type {{ {} }} from \"../protocol.js\";\n", imports.join(", "));
    for NamedType { name, meaning, shape } in &types {
        let name = match name.as_str() {
            // `DesktopAction` adds each tool's own fields to these.
            "Action" => "ActionBase",
            "Code" => continue,
            name if IMPORTED.contains(&name) => continue,
            name => name,
        };
        let (doc, written) = (doc_comment(meaning, ""), result_type(shape, ""));
        source += &match shape {
            Shape::Object(_) => format!("\n{doc}export interface Desktop{name} {written}\n"),
            _ => format!("\n{doc}export type Desktop{name} = {written};\n"),
        };
    }
    let (mut reads, mut actions) = (String::new(), String::new());
    for (tool, shapes) in TOOLS.iter().zip(tools) {
        if let Some(read) = shapes.read {
            reads += &format!("  {:?}: {};\n", op(tool), result_type(&read, ""));
        }
        if let Some([own, rest]) = shapes.action.map(|parts| parts.map(|it| result_type(&it, ""))) {
            actions += &format!("  {:?}: {{ own: {own}; rest: {rest} }};\n", op(tool));
        }
    }
    format!(
        "{source}\n/** The data of each op that can read. */\nexport interface DesktopReadData {{\n{reads}}}\n\n\
         /** The fields that each action adds within `action`, and beside it. */\n\
         export interface DesktopActionData {{\n{actions}}}\n"
    )
}

fn result_type(shape: &Shape, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let line = |Field { name, shape, is_required, meaning }: &Field| {
        let (doc, optional) = (doc_comment(meaning, &inner), if *is_required { "" } else { "?" });
        format!("{doc}{inner}{name}{optional}: {};\n", result_type(shape, &inner))
    };
    match shape {
        Shape::Named(name) => format!("Desktop{name}"),
        Shape::Plain(name) if name == "integer" => "number".to_owned(),
        Shape::Plain(name) if name == "object" => "Record<string, unknown>".to_owned(),
        Shape::Literal(text) | Shape::Plain(text) => text.clone(),
        Shape::Array(item, None) => format!("Array<{}>", result_type(item, indent)),
        Shape::Array(item, Some(length)) => {
            format!("[{}]", vec![result_type(item, indent); *length as usize].join(", "))
        }
        Shape::Object(fields) if fields.is_empty() => "Record<never, never>".to_owned(),
        Shape::Object(fields) => {
            format!("{{\n{}{indent}}}", fields.iter().map(line).collect::<String>())
        }
        Shape::Union(members) => {
            members.iter().map(|it| result_type(it, indent)).collect::<Vec<_>>().join(" | ")
        }
    }
}

fn doc_comment(text: &str, indent: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{indent}/** {text} */\n") }
}

fn table() -> String {
    let row = |tool: &Tool| {
        let (description, schema) = (tool.description, tool.listed_schema());
        format!("  {:?}: {},\n", op(tool), json!({"description": description, "schema": schema}))
    };
    let modifiers: Map<_, _> = spellings::<Modifier>()
        .map(|(spelling, modifier)| (spelling, json!(format!("{modifier:?}").to_lowercase())))
        .collect();
    format!(
        "export const INSTRUCTIONS: string = {};\n\n\
         export const MODIFIER_SPELLINGS: Record<string, string> = {};\n\n\
         export const TABLE: Record<import(\"../protocol.js\").DesktopOp, \
         {{ description: string; schema: import(\"../tools.js\").DesktopSchema }}> = {{\n{}}};\n",
        json!(INSTRUCTIONS),
        json!(modifiers),
        TOOLS.iter().map(row).collect::<String>()
    )
}

fn lists() -> String {
    let ops = |is_listed: fn(&Tool) -> bool| -> Value {
        TOOLS.iter().filter(|tool| is_listed(tool)).map(op).collect()
    };
    let choices = |tool, field| schema_at(tool, &format!("/properties/{field}/enum"));
    let [keys, media_keys, aliases] = key_names();
    let exported = [
        ("OPS", "Every op.", ops(|_| true)),
        ("READ_OPS", "The ops that never send input.", ops(|tool| !tool.is_action)),
        (
            "LISTING_OPS",
            "The actions that only list when they get no arguments.",
            ops(|tool| {
                tool.is_action && tool.effect(&Value::Null) == desktop_tools_protocol::Effect::Read
            }),
        ),
        ("SNAPSHOT_OPS", "The actions on a snapshot.", ops(|tool| takes(tool, "snapshot"))),
        ("EXPECT_OPS", "The actions that take `expect`.", ops(|tool| takes(tool, "expect"))),
        ("WAIT_CONDITIONS", "What `until` can be.", choices("wait", "until")),
        ("ELEMENT_ACTIONS", "What `element-action` can do.", choices("element_action", "action")),
        ("CLICK_KINDS", "The kinds of click.", choices("click", "kind")),
        ("MODIFIERS", "On Linux `command` is Control.", choices("click", "modifiers/items")),
        ("KEYS", "The keys that have a name.", json!(keys)),
        ("SYSTEM_KEYS", "The media keys, for `system-key`.", json!(media_keys)),
        ("KEY_ALIASES", "Other names that keys answer to.", json!(aliases)),
        ("ROLES", "The roles of controls.", json!(Role::ALL)),
        ("CODES", "The host's error codes.", json!(Code::ALL)),
    ];
    let declare = |(name, meaning, items): &(&str, &str, Value)| {
        let items = wrapped(items.as_array().unwrap());
        format!("\n/** {meaning} */\nexport const DESKTOP_{name} = [\n{items}] as const;\n")
    };
    exported.iter().map(declare).collect()
}

fn takes(tool: &Tool, argument: &str) -> bool {
    tool.input_schema()["properties"].get(argument).is_some()
}

fn wrapped(items: &[Value]) -> String {
    let mut lines = Vec::<String>::new();
    for item in items.iter().map(|item| format!(" {item},")) {
        match lines.last_mut().filter(|line| line.len() + item.len() <= 100) {
            Some(line) => *line += &item,
            None => lines.push(format!(" {item}")),
        }
    }
    lines.join("\n") + "\n"
}

/// The usual names, those of the media keys, and the other spellings.
fn key_names() -> [Vec<String>; 3] {
    let mut keys = vec!["space".to_owned()];
    let mut aliases =
        ["spacebar", "plus", "minus", "comma", "period", "slash"].map(String::from).to_vec();
    let mut media_keys = Vec::new();
    for (spelling, key) in spellings::<NamedKey>() {
        let variant = format!("{key:?}");
        if spelling != variant.to_lowercase() {
            aliases.push(spelling);
        } else if key as u8 >= NamedKey::PlayPause as u8 {
            media_keys.push(snake_case(&variant));
        } else {
            keys.push(spelling);
        }
    }
    let is_key = |name: &String| Chord::parse(name, &[]).is_ok();
    for prefix in ["f", "keypad"] {
        keys.extend((0..100).map(|number| format!("{prefix}{number}")).filter(is_key));
    }
    let names = [keys, media_keys, aliases];
    assert!(names.iter().flatten().all(is_key), "{names:?}");
    names
}

fn snake_case(variant: &str) -> String {
    let words =
        variant.chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter)]);
    words.flatten().skip(1).collect::<String>().to_lowercase()
}

/// Every name and alias of an enum, which serde lists when it is given another.
fn spellings<T: DeserializeOwned>() -> impl Iterator<Item = (String, T)> {
    let read = |name: &str| serde_json::from_value::<T>(json!(name));
    let complaint = read("").err().unwrap().to_string();
    let found: Vec<_> =
        complaint.split('`').filter_map(|name| Some((name.to_owned(), read(name).ok()?))).collect();
    assert!(!found.is_empty(), "{complaint}");
    found.into_iter()
}
