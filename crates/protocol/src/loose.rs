//! Turns arguments as models write them into exactly what a schema describes, or says why not.

use serde_json::{Map, Number, Value};

use crate::Error;
use crate::schema::STRING_IS;

/// A name without the letter case, spaces and joiners that vary between writers.
pub(crate) fn fold(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// As much of a caller's text as is worth repeating in a message.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(60).collect()
}

pub(crate) fn tighten(value: Value, schema: &Value, path: &str) -> Result<Value, Error> {
    let kind = schema["type"].as_str().unwrap_or_default();
    match (kind, unquote(value, kind)) {
        ("object", given) if schema["additionalProperties"].is_object() => {
            map(given, &schema["additionalProperties"], path)
        }
        ("object", Value::Object(fields)) => object(fields, schema, path),
        ("object", Value::String(text)) if let Some(name) = field_for_string(schema) => {
            object(Map::from_iter([(name.to_owned(), Value::String(text))]), schema, path)
        }
        ("array", Value::Array(items)) => array(items, schema, path),
        // A cell to leave as it is.
        ("string", Value::Null) if path.starts_with("rows[") => Ok(Value::Null),
        // It could be meant as a row, or as a cell of the only row.
        ("array", Value::String(_)) if path.starts_with("rows") => {
            Err(fault(path, "must be a list, as in [[\"a\", 1], [\"b\", 2]]"))
        }
        ("array", single @ (Value::String(_) | Value::Object(_))) => {
            array(vec![single], schema, path)
        }
        ("string", Value::String(text)) => string(text, schema, path),
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => {
            string(scalar.to_string(), schema, path)
        }
        ("integer" | "number", Value::Number(given)) => number(&given, schema, path),
        ("boolean", given @ Value::Bool(_)) => Ok(given),
        (_, other) => Err(fault(
            path,
            &format!("must be of type {kind}, not {}", excerpt(&other.to_string())),
        )),
    }
}

/// Reads a value that was sent as a string of JSON.
fn unquote(value: Value, kind: &str) -> Value {
    let Value::String(text) = &value else { return value };
    let text = text.trim();
    let parsed = match kind {
        "object" | "array" if text.starts_with(['{', '[']) => serde_json::from_str(text).ok(),
        "boolean" => text.to_lowercase().parse().ok().map(Value::Bool),
        "integer" if let Some(hex) = text.strip_prefix("0x") => {
            u64::from_str_radix(hex, 16).ok().map(Value::from)
        }
        "integer" | "number" => text.parse().ok().and_then(Number::from_f64).map(Value::Number),
        _ => None,
    };
    parsed.unwrap_or(value)
}

/// The field that a bare string stands for, as in `keys: ["a", "tab"]`.
fn field_for_string(schema: &Value) -> Option<&str> {
    if let Some(name) = schema[STRING_IS].as_str() {
        return Some(name);
    }
    let [only] = schema["required"].as_array()?.as_slice() else { return None };
    only.as_str().filter(|name| *name == "key")
}

fn object(fields: Map<String, Value>, schema: &Value, path: &str) -> Result<Value, Error> {
    let known = schema["properties"].as_object().cloned().unwrap_or_default();
    let below =
        |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let mut tight = Map::new();
    for (name, value) in fields {
        let Some(field) = known.get(&name) else {
            // The rest of a step is checked against its own tool's schema.
            if schema["additionalProperties"] == true {
                tight.extend((!value.is_null()).then_some((name, value)));
                continue;
            }
            let names: Vec<_> = known.keys().map(String::as_str).collect();
            return Err(fault(&below(&excerpt(&name)), "is not a known argument")
                .with_hint(format!("The names here are {}.", names.join(", "))));
        };
        if !value.is_null() {
            let value = tighten(value, field, &below(&name))?;
            tight.insert(name, value);
        }
    }
    let mut required =
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|name| !tight.contains_key(*name)) {
        Some(missing) => Err(fault(&below(missing), "is required")),
        None => Ok(Value::Object(tight)),
    }
}

/// An object with any names, which may also be written as one `NAME=value` or a list of them.
fn map(given: Value, values: &Value, path: &str) -> Result<Value, Error> {
    let pair = |entry: Value| match entry.as_str().and_then(|it| it.split_once('=')) {
        Some((name, value)) => Ok((name.trim().to_owned(), Value::from(value))),
        None => Err(fault(path, "must be an object, or entries that are written NAME=value")),
    };
    let entries = match given {
        Value::Object(entries) => entries,
        Value::Array(entries) => entries.into_iter().map(pair).collect::<Result<_, _>>()?,
        single => Map::from_iter([pair(single)?]),
    };
    let tight = |(name, value): (String, Value)| {
        let value = tighten(value, values, &format!("{path}.{}", excerpt(&name)))?;
        Ok((name, value))
    };
    entries.into_iter().filter(|(_, value)| !value.is_null()).map(tight).collect()
}

fn array(items: Vec<Value>, schema: &Value, path: &str) -> Result<Value, Error> {
    within(items.len() as f64, &schema["minItems"], &schema["maxItems"], " items", path)?;
    let tight = |(index, item)| tighten(item, &schema["items"], &format!("{path}[{index}]"));
    items.into_iter().enumerate().map(tight).collect()
}

fn string(text: String, schema: &Value, path: &str) -> Result<Value, Error> {
    within(
        text.chars().count() as f64,
        &schema["minLength"],
        &schema["maxLength"],
        " characters",
        path,
    )?;
    let Some(choices) = schema["enum"].as_array() else { return Ok(Value::String(text)) };
    let folded = fold(&excerpt(&text));
    let listed =
        choices.iter().find(|choice| choice.as_str().is_some_and(|choice| fold(choice) == folded));
    // What is not listed may still be an alias, which the typed parser knows.
    Ok(listed.cloned().unwrap_or(Value::String(folded)))
}

fn number(given: &Number, schema: &Value, path: &str) -> Result<Value, Error> {
    let amount = given.as_f64().unwrap_or(f64::MAX);
    within(amount, &schema["minimum"], &schema["maximum"], "", path)?;
    match schema["type"].as_str() {
        Some("integer") if amount.fract() != 0.0 => {
            Err(fault(path, &format!("must be a whole number, not {given}")))
        }
        Some("integer") if given.is_f64() => Ok(Value::from(amount as i64)),
        _ => Ok(Value::Number(given.clone())),
    }
}

fn within(amount: f64, least: &Value, most: &Value, unit: &str, path: &str) -> Result<(), Error> {
    let verb = if unit.is_empty() { "be" } else { "have" };
    if least.as_f64().is_some_and(|least| amount < least) {
        Err(fault(path, &format!("must {verb} at least {least}{unit}, not {amount}")))
    } else if most.as_f64().is_some_and(|most| amount > most) {
        Err(fault(path, &format!("must {verb} at most {most}{unit}, not {amount}")))
    } else {
        Ok(())
    }
}

fn fault(path: &str, problem: &str) -> Error {
    Error::invalid(if path.is_empty() {
        format!("The arguments {problem}.")
    } else {
        format!("`{path}` {problem}.")
    })
}
