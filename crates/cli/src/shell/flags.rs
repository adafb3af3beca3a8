//! A tool's flags and help, made from its schema.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command};
use protocol::{Addressing, Error, Tool};
use serde_json::{Map, Value, json};

use super::paths;
use crate::exit_code;
use crate::headless::Name;

const COMMAND: &str = "COMMAND";

pub struct Given {
    pub arguments: Map<String, Value>,
    pub desktop: Option<Name>,
    pub is_json: bool,
}

/// An argument, or a field of one, as in `expect.until`.
struct Flag {
    path: String,
    schema: Value,
}

/// Like the rest of the command line, it ends the process on `--help` or an unknown flag.
pub fn parse(tool: &Tool, words: &[OsString]) -> Result<Given, Error> {
    let matches = command(tool).get_matches_from(words);
    let mut arguments = Map::new();
    for Flag { path, schema } in flags(tool) {
        let Some(values) = matches.get_many::<String>(&path) else { continue };
        let value = value_of(&path, &schema, values.map(String::as_str).collect());
        match path.split_once('.') {
            None => drop(arguments.insert(path, value)),
            Some((outer, field)) => match arguments.entry(outer).or_insert(json!({})) {
                Value::Object(fields) => drop(fields.insert(field.into(), value)),
                _ => return Err(Error::invalid(format!("Give --{outer} or --{path}, not both."))),
            },
        }
    }
    add_command(&matches, &mut arguments)?;
    let desktop = matches.get_one::<Name>("desktop").cloned();
    Ok(Given { arguments, desktop, is_json: matches.get_flag("json") })
}

pub fn command(tool: &Tool) -> Command {
    let name = tool.short_name();
    let desktop = Arg::new("desktop").long("desktop").value_name("NAME");
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue);
    let program = Arg::new(COMMAND).num_args(1..).last(true);
    let program =
        program.help("A program with its arguments, to run in this folder with this PATH");
    Command::new(name)
        .bin_name(format!("desktop-tools do {name}"))
        .about(tool.description)
        .term_width(0)
        .after_help(exit_code::HELP)
        .args(flags(tool).iter().map(argument))
        .args((name == "launch").then_some(program))
        .arg(desktop.value_parser(clap::value_parser!(Name)).help("Use this private desktop"))
        .arg(json.help("Print the whole result as JSON, for programs"))
}

fn flags(tool: &Tool) -> Vec<Flag> {
    let mut all = Vec::new();
    if tool.addressing() == Addressing::Snapshot {
        let help = "A window's id or title, or an app's name. It takes the place of --snapshot.";
        all.push(Flag {
            path: "on".into(),
            schema: json!({"type": "string", "description": help}),
        });
    }
    let fields = |schema: &Value| schema["properties"].as_object().cloned().unwrap_or_default();
    for (name, schema) in fields(tool.complete_schema()) {
        let is_opaque = name == "target" || schema.get("x-string-is").is_some();
        let inner = fields(&schema).into_iter().filter(|_| !is_opaque);
        let inner = Vec::from_iter(
            inner.map(|(field, schema)| Flag { path: format!("{name}.{field}"), schema }),
        );
        all.push(Flag { path: name, schema });
        all.extend(inner);
    }
    all
}

fn argument(Flag { path, schema }: &Flag) -> Arg {
    let mut help = schema["description"].as_str().unwrap_or_default().to_owned();
    let listed =
        |choices: &Vec<Value>| Vec::from_iter(choices.iter().filter_map(Value::as_str)).join(", ");
    if let Some(choices) = schema["enum"].as_array().or(schema["items"]["enum"].as_array()) {
        help += &format!(" [one of: {}]", listed(choices));
    }
    if let Some(default) = schema.get("default").filter(|it| !it.is_array()) {
        help += &format!(" [default: {default}]");
    }
    if path == "expect" {
        help += " Its fields are the flags of `wait`, as in --expect.until.";
    }
    let help = help.replace("Absolute path", "Path").replace("absolute path", "path");
    let long = path.replace('_', "-");
    let aliases = (long != *path).then(|| path.clone());
    let flag = Arg::new(path.clone()).long(long).aliases(aliases).help(help.trim().to_owned());
    // One line of the condition's own flag tells of all its fields.
    let flag = flag.hide(path.starts_with("expect."));
    let single = |name: &'static str| flag.clone().value_name(name).allow_hyphen_values(true);
    match (path.as_str(), schema["type"].as_str().unwrap_or_default()) {
        ("application", _) => single("NAME|PATH"),
        ("item", _) => single("PATH|URL"),
        ("env", _) => single("NAME=VALUE").action(ArgAction::Append),
        ("args", _) => single("WORD").action(ArgAction::Append),
        (_, "boolean") => {
            flag.value_name("true|false").num_args(0..=1).default_missing_value("true")
        }
        (_, "array") => flag.value_name("VALUE").num_args(1..).action(ArgAction::Append),
        (_, "object") if pair_of(schema).is_some() => single("A,B"),
        (_, "object") if schema.get("x-string-is").is_none() => single("JSON"),
        (_, "integer" | "number") => single("NUMBER"),
        _ => single("TEXT"),
    }
}

/// The two fields of a point or a size.
fn pair_of(schema: &Value) -> Option<[&'static str; 2]> {
    [["x", "y"], ["width", "height"]].into_iter().find(|pair| schema["required"] == json!(pair))
}

/// The host reads numbers, booleans and objects from strings.
fn value_of(path: &str, schema: &Value, values: Vec<&str>) -> Value {
    let first = values.first().copied().unwrap_or_default();
    let whole = serde_json::from_str::<Value>(first).ok().filter(|_| values.len() == 1);
    let one = |text: &str, schema: &Value| match pair_of(schema).zip(text.split_once([',', 'x'])) {
        Some(([one, other], (first, second))) if !text.trim_start().starts_with('{') => {
            json!({one: first, other: second})
        }
        _ => text.into(),
    };
    match (path, schema["type"].as_str().unwrap_or_default(), whole) {
        (_, "array", Some(list @ Value::Array(_))) => list,
        (_, "object", Some(object @ Value::Object(_))) => object,
        ("application", ..) if first.contains('/') => json!({"path": first}),
        ("application", ..) => json!({"name": first}),
        ("item", ..) if is_url(first) => json!({"url": first}),
        ("item", ..) => json!({"path": first}),
        ("env", ..) | (_, "array", _) => {
            values.iter().map(|it| one(it, &schema["items"])).collect()
        }
        _ => one(first, schema),
    }
}

fn is_url(text: &str) -> bool {
    let has_scheme = text.split_once(':').is_some_and(|(scheme, _)| !scheme.contains('/'));
    has_scheme && !std::path::Path::new(text).exists()
}

/// Turns the words after `--` into a launch of what the shell would run.
fn add_command(matches: &ArgMatches, arguments: &mut Map<String, Value>) -> Result<(), Error> {
    let Ok(Some(mut words)) = matches.try_get_many::<String>(COMMAND) else { return Ok(()) };
    if arguments.contains_key("application") || arguments.contains_key("args") {
        return Err(Error::invalid("A command after -- goes without --application and --args."));
    }
    let program = words.next().map(String::as_str).unwrap_or_default();
    let folder = std::path::Path::new(arguments.get("cwd").and_then(Value::as_str).unwrap_or("."));
    let application = match program.contains('/') {
        true => json!({"path": folder.join(program)}),
        false => json!({"name": program}),
    };
    arguments.insert("application".into(), application);
    arguments.insert("args".into(), words.cloned().collect());
    arguments.entry("cwd").or_insert(".".into());
    paths::pass_search_path(arguments);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(line: &str) -> Value {
        let words = Vec::from_iter(line.split(' ').map(OsString::from));
        let tool = Tool::find(line.split(' ').next().unwrap()).unwrap();
        tool.tightened(parse(tool, &words).unwrap().arguments.into()).unwrap()
    }

    #[test]
    fn every_tool_has_flags_that_do_not_clash() {
        protocol::TOOLS.iter().for_each(|tool| command(tool).debug_assert());
    }

    #[test]
    fn flags_take_values_as_people_write_them() {
        let click = "click --snapshot s --point 0.5,1 --animated --menu_path A B --expect.until Window-Gone";
        let wanted = json!({"snapshot": "s", "point": {"x": 0.5, "y": 1.0}, "animated": true,
            "menu_path": ["A", "B"], "expect": {"until": "window_gone"}});
        assert_eq!(given(click), wanted);
        assert_eq!(given("type --snapshot s --element 7 --text --x")["text"], "--x");
        assert_eq!(given("resize --on a --size 80x60")["size"]["height"], 60.0);
        let launch = given(r#"launch --application ./a --args {"b":1} --args -v --env C=d=e"#);
        let wanted = json!({"application": {"path": "./a"}, "args": [r#"{"b":1}"#, "-v"], "env": {"C": "d=e"}});
        assert_eq!(launch, wanted);
    }
}
