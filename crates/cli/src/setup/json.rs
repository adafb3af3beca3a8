//! Settings in JSON, with or without comments.

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::Value;

use super::{Format, NAME, Object, Result};

pub struct Json {
    /// The key that the servers are under.
    pub section: &'static str,
    pub comments: bool,
    /// Whether a comma may follow the last item.
    pub last_commas: bool,
}

impl Json {
    fn parse(&self, text: &str) -> Result<CstRootNode> {
        let options = ParseOptions {
            allow_comments: self.comments,
            allow_trailing_commas: self.last_commas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        // The editable tree takes comments whatever the options say.
        let checked = parse_to_ast(text, &CollectOptions::default(), &options);
        checked.and_then(|_| CstRootNode::parse(text, &options)).map_err(|cause| cause.to_string())
    }
}

impl Format for Json {
    fn servers(&self, text: &str) -> Result<Object> {
        let Some(root) = self.parse(text)?.value() else { return Ok(Object::new()) };
        let root = root.as_object().ok_or("it holds no JSON object")?;
        match named(&root, self.section).last().map(|section| section.to_serde_value()) {
            None | Some(Some(Value::Null)) => Ok(Object::new()),
            Some(Some(Value::Object(servers))) => Ok(servers),
            Some(_) => Err(format!("\"{}\" is not an object", self.section)),
        }
    }

    fn has_comments(&self, text: &str) -> bool {
        Self { comments: false, ..*self }.parse(text).is_err()
    }

    fn set(&self, text: &str, fields: &Object) -> Result<String> {
        let root = self.parse(text)?;
        let entry = child(&child(&root.object_value_or_set(), self.section), NAME);
        set_fields(&entry, fields);
        Ok(root.to_string())
    }

    fn remove(&self, text: &str) -> Result<String> {
        let root = self.parse(text)?;
        named(&child(&root.object_value_or_set(), self.section), NAME).for_each(|it| it.remove());
        Ok(root.to_string())
    }
}

/// The properties of that name. Of a name that is there twice, the clients read the last.
fn named(object: &CstObject, name: &str) -> impl Iterator<Item = CstObjectProp> {
    object.properties().into_iter().filter(move |it| it.decoded_name().as_deref() == Some(name))
}

fn child(object: &CstObject, name: &str) -> CstObject {
    let found = named(object, name).last();
    found.map_or_else(|| object.object_value_or_set(name), |found| found.object_value_or_set())
}

fn set_fields(object: &CstObject, fields: &Object) {
    for (name, value) in fields {
        match (named(object, name).last(), value) {
            (None, _) => drop(object.append(name, input(value))),
            (Some(field), _) if field.to_serde_value().as_ref() == Some(value) => {}
            (Some(field), Value::Object(inner)) => set_fields(&field.object_value_or_set(), inner),
            (Some(field), _) => field.set_value(input(value)),
        }
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, it)| (name.clone(), input(it))).collect(),
        ),
    }
}
