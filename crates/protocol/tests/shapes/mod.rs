//! The result types as plain shapes, from which the reference pages and TypeScript are written.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

use desktop_tools_protocol::TOOLS;
use desktop_tools_protocol::results::{Action, AppExit, Waited, WindowObservation};
use schemars::generate::SchemaSettings;
use serde_json::Value;

#[derive(Clone, PartialEq)]
pub enum Shape {
    /// One of [`Catalog::types`].
    Named(String),
    /// One value, in JSON.
    Literal(String),
    /// `string`, `integer`, `number` or `boolean`.
    Plain(String),
    /// With its length, if that is fixed.
    Array(Box<Shape>, Option<u64>),
    Object(Vec<Field>),
    Union(Vec<Shape>),
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub is_required: bool,
    pub meaning: String,
}

pub struct NamedType {
    pub name: String,
    pub meaning: String,
    pub shape: Shape,
}

/// As `ResultSchemas`.
pub struct ToolShapes {
    pub read: Option<Shape>,
    pub action: Option<[Shape; 2]>,
}

pub struct Catalog {
    /// In the order of their names.
    pub types: Vec<NamedType>,
    /// In the order of `TOOLS`.
    pub tools: Vec<ToolShapes>,
}

impl Catalog {
    pub fn new() -> Self {
        let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        generator.subschema_for::<Action>();
        generator.subschema_for::<AppExit>();
        generator.subschema_for::<Waited>();
        generator.subschema_for::<WindowObservation>();
        let of_tool = |tool: &desktop_tools_protocol::Tool| {
            let schemas = (tool.result_schemas)(&mut generator);
            let read = schemas.read.map(|it| shape(it.as_value()));
            let action = schemas.action.map(|parts| parts.map(|it| shape(it.as_value())));
            ToolShapes { read, action }
        };
        let tools = TOOLS.iter().map(of_tool).collect();
        let named = |(name, schema): (&String, &Value)| {
            // Objects that are each other's alternatives are described as one.
            let merged = Some(fields(schema)).filter(|fields| !fields.is_empty());
            let shape = merged.map_or_else(|| shape(schema), Shape::Object);
            NamedType { name: name.clone(), meaning: meaning(schema), shape }
        };
        let mut types: Vec<_> = generator.definitions().iter().map(named).collect();
        types.sort_by(|one, other| one.name.cmp(&other.name));
        Self { types, tools }
    }
}

fn meaning(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten()
}

fn shape(schema: &Value) -> Shape {
    if let Some(path) = schema["$ref"].as_str() {
        return Shape::Named(path.rsplit('/').next().unwrap().to_owned());
    }
    let literal = |value: &Value| Shape::Literal(value.to_string());
    let of_type = |name: &Value| match name.as_str().unwrap() {
        "null" => literal(&Value::Null),
        "object" if schema["additionalProperties"] == true => Shape::Plain("object".into()),
        "object" => Shape::Object(fields(schema)),
        "array" => Shape::Array(Box::new(shape(&schema["items"])), schema["maxItems"].as_u64()),
        plain => Shape::Plain(plain.to_owned()),
    };
    match (&schema["const"], &schema["enum"], &schema["type"]) {
        (only @ Value::String(_), ..) => literal(only),
        (_, Value::Array(choices), _) => union(choices.iter().map(literal)),
        (.., Value::Array(names)) => union(names.iter().map(of_type)),
        (.., name @ Value::String(_)) => of_type(name),
        _ => union(alternatives(schema).map(shape)),
    }
}

fn union(shapes: impl IntoIterator<Item = Shape>) -> Shape {
    let mut all: Vec<_> = shapes.into_iter().flat_map(members).collect();
    all.dedup();
    assert!(!all.is_empty(), "a schema has no known form");
    if all.len() == 1 { all.remove(0) } else { Shape::Union(all) }
}

fn members(shape: Shape) -> Vec<Shape> {
    if let Shape::Union(members) = shape { members } else { vec![shape] }
}

/// An object's fields, and as optional ones those of whatever is flattened into it only sometimes.
fn fields(schema: &Value) -> Vec<Field> {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let field = |(name, field): (&String, &Value)| {
        let is_always_written = required.iter().any(|one| one == name);
        let may_be_null = is_always_written || field["x-nullable"] == true;
        let mut members = members(shape(field));
        members.retain(|member| may_be_null || *member != Shape::Literal("null".into()));
        Field {
            name: name.clone(),
            shape: union(members),
            is_required: is_always_written || field["x-required"] == true,
            meaning: meaning(field),
        }
    };
    let sometimes = alternatives(schema).flat_map(fields);
    let sometimes = sometimes.map(|field| Field { is_required: false, ..field });
    sometimes.chain(schema["properties"].as_object().into_iter().flatten().map(field)).collect()
}
