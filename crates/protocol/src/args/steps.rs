//! Arguments of `desktop_steps`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Observe;
use crate::{Code, Error, Request, Tool};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Steps {
    /// The window to start in.
    #[schemars(length(min = 1, max = 1024))]
    pub on: Option<String>,
    /// Up to 64, such as {"tool": "click", "element": "Save"}.
    #[schemars(length(min = 1, max = 64))]
    pub steps: Vec<Step>,
    /// Use the person's pointer and focus in every step.
    #[serde(default)]
    pub foreground: bool,
    /// What to report at the end.
    pub observe: Option<Observe>,
    /// Attach a picture at the end.
    pub screenshot: Option<bool>,
}

impl Steps {
    /// Checks the arguments as the tool does, but for the number of steps.
    pub fn of_any_length(mut given: Value) -> Result<Self, Error> {
        let parse = |arguments| match Tool::find("steps")?.parse(arguments)? {
            Request::Steps(run) => Ok(run),
            _ => Err(Error::from(Code::InvalidArguments)),
        };
        let rest = match given.get_mut("steps") {
            Some(Value::Array(all)) if !all.is_empty() => all.split_off(1),
            _ => Vec::new(),
        };
        let mut run = parse(given)?;
        for step in rest {
            let place = format!("steps[{}]", run.steps.len());
            let placed = |error: Error| Error {
                message: error.message.replacen("steps[0]", &place, 1),
                ..error
            };
            run.steps.extend(parse(json!({"steps": [step]})).map_err(placed)?.steps);
        }
        Ok(run)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Step {
    /// Any other tool. Put its arguments beside it, without `snapshot`.
    #[schemars(length(min = 1, max = 64))]
    pub tool: String,
    /// The window of this step and those after it.
    #[schemars(length(min = 1, max = 1024))]
    pub on: Option<String>,
    /// Skip it if its window or control does not come.
    #[serde(default)]
    pub optional: bool,
    #[serde(flatten)]
    pub arguments: Map<String, Value>,
}

impl Step {
    /// The same step with nothing in `arguments`, where models put them as they would in a call.
    pub fn flattened(&self) -> Result<Self, Error> {
        let mut step = self.clone();
        let nested = match step.arguments.remove("arguments") {
            None => return Ok(step),
            Some(Value::String(json)) => serde_json::from_str(&json).unwrap_or_default(),
            Some(other) => other,
        };
        let Value::Object(mut nested) = nested else {
            return Err(Error::invalid("`arguments` must be of type object."));
        };
        match nested.remove("on") {
            None | Some(Value::Null) => {}
            Some(Value::String(name)) if step.on.is_none() => step.on = Some(name),
            Some(Value::Number(id)) if step.on.is_none() => step.on = Some(id.to_string()),
            Some(_) => return Err(Error::invalid("`on` must be given once, as a string.")),
        }
        step.arguments.extend(nested);
        Ok(step)
    }
}
