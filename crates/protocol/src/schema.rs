//! JSON Schemas in the flat, typed form that every MCP client accepts.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

/// Marks an object whose fields are checked but not listed, to keep the tool list small.
const OPAQUE: &str = "x-opaque";
/// Marks an object that may be given as a string, and names the field that the string stands for.
/// The tool list shows only the string.
pub(crate) const STRING_IS: &str = "x-string-is";

/// The schema that arguments are checked against.
pub(crate) fn complete<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(simplify));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    schema.to_value()
}

/// Drops what only says "optional" or names a Rust type.
fn simplify(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        schema.insert("type".to_owned(), only);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if schema.get("default").is_some_and(|default| default.is_null() || *default == false) {
        schema.remove("default");
    }
}

pub(crate) fn published(complete: &Value) -> Map<String, Value> {
    let mut schema = complete.as_object().cloned().unwrap_or_default();
    if schema.contains_key(OPAQUE) {
        schema.retain(|keyword, _| keyword == "type" || keyword == "description");
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            *property = Value::Object(published(property));
        }
    }
    schema
}

/// Leaves out what a model pays for in every request and never needs: limits that no sensible
/// value comes near, and the rules for a `target`, which it copies whole from a result.
pub(crate) fn abridge(name: &str, schema: &mut Map<String, Value>) {
    const SHORT_TEXT: u64 = 4096;
    if schema.contains_key(STRING_IS) {
        schema.retain(|keyword, _| keyword == "description");
        schema.insert("type".into(), "string".into());
    }
    let is_unbounded = !schema.contains_key("maximum");
    schema.retain(|keyword, value| match (name, keyword.as_str()) {
        (_, "minLength") | ("target", "required") | ("bounds", "properties" | "required") => false,
        (_, "maxLength") => value.as_u64() > Some(SHORT_TEXT),
        (_, "minimum") => !is_unbounded,
        (_, "required") => value.as_array().is_none_or(|list| !list.is_empty()),
        (_, "default") => value.as_array().is_none_or(|list| !list.is_empty()),
        _ => true,
    });
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("items", Value::Object(items)) => abridge(name, items),
            ("properties", Value::Object(fields)) => {
                for (name, field) in fields {
                    field.as_object_mut().into_iter().for_each(|field| abridge(name, field));
                }
            }
            _ => {}
        }
    }
}
