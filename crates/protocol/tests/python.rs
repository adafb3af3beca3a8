//! Makes the Python package's types from the tool table.
//! `UPDATE_TYPES=1 cargo test --test python` writes them.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod shapes;

use std::path::Path;

use desktop_tools_protocol::{Addressing, TOOLS, Tool};
use serde_json::{Value, json};
use shapes::{Catalog, Field, NamedType, Shape};

const MADE: &str = "made from crates/protocol by `UPDATE_TYPES=1 cargo test --test python`";
const HEAD: &str = "from __future__ import annotations\n\nfrom abc import ABC, abstractmethod\n\
    from collections.abc import Mapping, Sequence\n\
    from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, Unpack, cast\n";
const SCALAR: &str = "str | float | bool";

#[test]
fn the_generated_source_is_current() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python");
    let (path, wanted) = (package.join("src/desktop_tools/tools.py"), source());
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).is_ok_and(|it| it == wanted),
        "tools.py is out of date. It is {MADE}."
    );
    let manifest = std::fs::read_to_string(package.join("pyproject.toml")).unwrap();
    assert!(manifest.contains(concat!("\nversion = \"", env!("CARGO_PKG_VERSION"), "\"\n")));
}

fn source() -> String {
    let Catalog { types, tools } = Catalog::new();
    let mut module = Module::default();
    for NamedType { name, meaning, shape } in &types {
        match shape {
            Shape::Object(fields) => module.class(name, meaning, fields),
            other => module.alias(name, other),
        }
    }
    let fields_of = |shape: &Shape| {
        let is_it = |it: &&NamedType| *shape == Shape::Named(it.name.clone());
        match types.iter().find(is_it).map_or(shape, |it| &it.shape) {
            Shape::Object(fields) => fields.clone(),
            _ => Vec::new(),
        }
    };
    let optional =
        |fields: Vec<Field>| fields.into_iter().map(|it| Field { is_required: false, ..it });
    let (mut methods, mut steps) = (String::new(), Vec::new());
    for (tool, shapes) in TOOLS.iter().zip(tools) {
        let (short, name) = (tool.short_name(), capitalized(tool.short_name()));
        let mut result = shapes.read.as_ref().map(fields_of).unwrap_or_default();
        if let Some([own, rest]) = &shapes.action {
            let action = fields_of(&Shape::Named("Action".into()))
                .into_iter()
                .chain(optional(fields_of(own)));
            let action = Field {
                is_required: result.is_empty(),
                ..field("action", Shape::Object(action.collect()))
            };
            let beside =
                [("expectation", "Waited"), ("next", "WindowObservation")].map(named_field);
            result = optional(result)
                .chain(optional(fields_of(rest)))
                .chain([action])
                .chain(beside)
                .collect();
        }
        result.push(named_field(("app_exit", "AppExit")));
        let arguments = argument_fields(tool.complete_schema());
        module.class(&format!("{name}Arguments"), "", &arguments);
        module.class(&format!("{name}Reply"), "", &result);
        if !tool.takes("steps") {
            module.class(&format!("{name}Step"), "", &step_fields(tool, arguments));
            steps.push(Shape::Named(format!("{name}Step")));
        }
        methods += &format!(
            "\n    def {short}(self, **arguments: Unpack[{name}Arguments]) -> {name}Reply:\n        \
             \"\"\"{}\"\"\"\n        return cast({name}Reply, self._call(\"{short}\", arguments))\n",
            tool.description
        );
    }
    module.alias("Step", &Shape::Union(steps));
    format!(
        "\"\"\"The tools' arguments and results. This file is {MADE}.\"\"\"\n\n{HEAD}{}\n\n\
         class Tools(ABC):\n    @abstractmethod\n    \
         def _call(self, tool: str, arguments: Mapping[str, object]) -> Any: ...\n{methods}",
        module.source
    )
}

fn field(name: &str, shape: Shape) -> Field {
    Field { name: name.into(), shape, is_required: false, meaning: String::new() }
}

fn named_field((name, of_type): (&str, &str)) -> Field {
    field(name, Shape::Named(of_type.into()))
}

fn step_fields(tool: &Tool, mut fields: Vec<Field>) -> Vec<Field> {
    let is_implied = |name: &str| {
        name.ends_with("snapshot")
            || (tool.addressing() == Addressing::Snapshot && name == "observe")
    };
    fields.retain(|it| !is_implied(&it.name));
    let name = Field {
        is_required: true,
        ..field("tool", Shape::Literal(json!(tool.short_name()).to_string()))
    };
    let shared = [
        field("on", Shape::Plain("string".into())),
        field("optional", Shape::Plain("boolean".into())),
    ];
    [name].into_iter().chain(fields).chain(shared).collect()
}

fn argument_fields(schema: &Value) -> Vec<Field> {
    let fields = schema["properties"].as_object().unwrap();
    let one = |(name, inner): (&String, &Value)| Field {
        name: name.clone(),
        shape: match name.as_str() {
            "steps" => Shape::Plain("Sequence[Step]".into()),
            // A schema gives a field one type, and these actions take any scalar as its text.
            "value" | "column" if fields.contains_key("snapshot") => Shape::Plain(SCALAR.into()),
            "rows" => Shape::Plain(format!("Sequence[Sequence[{SCALAR} | None]]")),
            // It is copied whole from a result.
            "target" => Shape::Plain("Mapping[str, object]".into()),
            _ => argument_shape(inner),
        },
        is_required: schema["required"].as_array().is_some_and(|it| it.contains(&json!(name))),
        meaning: inner["description"].as_str().unwrap_or_default().into(),
    };
    fields.iter().map(one).collect()
}

fn argument_shape(schema: &Value) -> Shape {
    if let Some(choices) = schema["enum"].as_array() {
        return Shape::Union(choices.iter().map(|it| Shape::Literal(it.to_string())).collect());
    }
    match schema["type"].as_str().unwrap() {
        "array" => Shape::Array(Box::new(argument_shape(&schema["items"])), None),
        "object" if schema["additionalProperties"].is_object() => {
            Shape::Plain("Mapping[str, str]".into())
        }
        "object" if schema.get("x-string-is").is_some() => Shape::Union(vec![
            Shape::Plain("string".into()),
            Shape::Object(argument_fields(schema)),
        ]),
        "object" => Shape::Object(argument_fields(schema)),
        plain => Shape::Plain(plain.into()),
    }
}

#[derive(Default)]
struct Module {
    source: String,
    /// The classes that were made for objects inside others. Equal objects share one.
    inner: Vec<(Vec<Field>, String)>,
}

impl Module {
    fn class(&mut self, name: &str, meaning: &str, fields: &[Field]) {
        let mut lines = Vec::<(&Field, String)>::new();
        for field in fields {
            if lines.iter().all(|(earlier, _)| earlier.name != field.name) {
                lines.push((
                    field,
                    self.written(&field.shape, &(name.to_owned() + &capitalized(&field.name))),
                ));
            }
        }
        let marked = |field: &Field, text: String| {
            if field.is_required { text } else { format!("NotRequired[{text}]") }
        };
        // A class cannot have a field that is named as a keyword.
        if fields.iter().any(|it| it.name == "from") {
            let entry = |(field, text): (&Field, String)| {
                format!("    {:?}: {},\n", field.name, marked(field, text))
            };
            let entries = String::from_iter(lines.into_iter().map(entry));
            return self.source += &format!("\n\n{name} = TypedDict({name:?}, {{\n{entries}}})\n");
        }
        let doc = |text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                format!("    \"\"\"{} \"\"\"\n", text).replace(". \"\"\"", ".\"\"\"")
            }
        };
        let line = |(field, text): (&Field, String)| {
            format!("    {}: {}\n{}", field.name, marked(field, text), doc(&field.meaning))
        };
        let body = doc(meaning) + &String::from_iter(lines.into_iter().map(line));
        let body = if body.is_empty() { "    pass\n" } else { &body };
        self.source += &format!("\n\nclass {name}(TypedDict):\n{body}");
    }

    fn alias(&mut self, name: &str, shape: &Shape) {
        let written = self.written(shape, name);
        self.source += &format!("\n\n{name}: TypeAlias = {written}\n");
    }

    /// `name` is for a class that the shape may need.
    fn written(&mut self, shape: &Shape, name: &str) -> String {
        let literal = |shape: &Shape| match shape {
            Shape::Literal(text) if text != "null" => Some(text.clone()),
            _ => None,
        };
        match shape {
            Shape::Named(name) => name.clone(),
            Shape::Literal(_) => {
                literal(shape).map_or("None".into(), |it| format!("Literal[{it}]"))
            }
            Shape::Plain(plain) => match plain.as_str() {
                "string" => "str",
                "integer" => "int",
                "number" => "float",
                "boolean" => "bool",
                "object" => "dict[str, Any]",
                python => python,
            }
            .into(),
            Shape::Array(item, _) => format!("Sequence[{}]", self.written(item, name)),
            Shape::Object(fields) => match self.inner.iter().find(|(known, _)| known == fields) {
                Some((_, name)) => name.clone(),
                None => {
                    self.class(name, "", fields);
                    self.inner.push((fields.clone(), name.into()));
                    name.into()
                }
            },
            Shape::Union(members) => {
                let literals = Vec::from_iter(members.iter().filter_map(literal)).join(", ");
                let literals = (!literals.is_empty()).then(|| format!("Literal[{literals}]"));
                let others = members.iter().filter(|it| literal(it).is_none());
                Vec::from_iter(literals.into_iter().chain(others.map(|it| self.written(it, name))))
                    .join(" | ")
            }
        }
    }
}

fn capitalized(snake_case: &str) -> String {
    snake_case.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
