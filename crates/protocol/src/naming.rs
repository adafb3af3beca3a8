//! The arguments that name a window or a control in words.
//!
//! A tool's own type has only pids, targets and ids. Its schema also gets `on`, `within` and `nth`,
//! which the engine resolves before that type is parsed.

use serde_json::{Map, Value, json};

use crate::args::Step;
use crate::results::WindowTarget;
use crate::{Error, Rect, Request, Tool};

/// How a tool's own type says which window it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    None,
    Snapshot,
    PidAndWindow,
    AppTarget,
    WindowTarget,
    /// A window's target, or its app's.
    AnyTarget,
    /// A condition resolves `on` itself, since its window may have yet to come.
    Condition,
}

impl Addressing {
    pub(crate) fn of(schema: &Value) -> Self {
        let has = |name| schema["properties"].get(name).is_some();
        let target = &schema["properties"]["target"];
        let needs =
            |name: &str| target["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
        match () {
            () if has("snapshot") => Self::Snapshot,
            () if has("until") => Self::Condition,
            () if has("pid") && has("window") => Self::PidAndWindow,
            () if !has("target") || needs("index") => Self::None,
            () if needs("window_id") => Self::WindowTarget,
            () if target["properties"].get("window_id").is_some() => Self::AnyTarget,
            () => Self::AppTarget,
        }
    }

    /// The arguments that `on` stands for.
    fn replaced(self) -> &'static [&'static str] {
        match self {
            Self::None | Self::Snapshot | Self::Condition => &[],
            Self::PidAndWindow => &["pid", "window"],
            Self::AppTarget | Self::WindowTarget | Self::AnyTarget => &["target"],
        }
    }

    /// Adds the arguments for names to the schema of a tool's own type.
    pub(crate) fn extend(self, schema: &mut Value) {
        let text = |description| json!({"description": description, "type": "string", "minLength": 1, "maxLength": 1024});
        let Some(own) = schema["properties"].as_object_mut().map(std::mem::take) else { return };
        let mut all = Map::new();
        if !self.replaced().is_empty() {
            all.insert("on".into(), text("A window's id or title, or an app's name."));
        }
        for (name, field) in own {
            let is_aim = self == Self::Snapshot && name == "element";
            all.insert(name, field);
            if is_aim {
                all.insert("within".into(), text("Its container, or a control in its row."));
                let nth = json!({"description": "Which of several, from 1.", "type": "integer", "minimum": 1});
                all.insert("nth".into(), nth);
            }
        }
        schema["properties"] = all.into();
        // A snapshot says which window it is of.
        let implied = if self == Self::Snapshot { &["pid", "window"] } else { self.replaced() };
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| !implied.iter().any(|it| name == it));
        }
    }
}

/// A control as a call names it.
#[derive(Clone, Debug)]
pub struct ControlName {
    /// The argument that holds it.
    pub argument: &'static str,
    pub written: String,
    pub within: Option<String>,
    pub nth: Option<usize>,
}

/// A call's arguments, which fit its tool's schema and may still hold names.
#[derive(Clone)]
pub struct Arguments {
    pub tool: &'static Tool,
    fields: Map<String, Value>,
}

impl Arguments {
    pub(crate) fn new(tool: &'static Tool, given: Value) -> Result<Self, Error> {
        let arguments = Self::tightened(tool, given)?;
        let replaced = tool.addressing().replaced();
        match replaced.iter().find(|name| !arguments.has(name)) {
            Some(missing) if !arguments.has("on") && !arguments.reads_output() => {
                Err(Error::invalid(format!("`{missing}` is required, or else `on`.")))
            }
            _ => Ok(arguments),
        }
    }

    /// The arguments of a step, which get their window and snapshot as it runs.
    pub fn of_step(step: &Step, foreground: bool) -> Result<Self, Error> {
        let (tool, mut given) = (Tool::find(&step.tool)?, step.arguments.clone());
        if tool.takes("steps") {
            return Err(Error::invalid("A step cannot be another run of steps."));
        }
        if let Some(name) = ["snapshot", "to_snapshot"].iter().find(|it| given.contains_key(**it)) {
            return Err(Error::invalid(format!(
                "A step takes no `{name}`, since it looks for itself."
            )));
        }
        if let Some(on) = step.on.as_ref().filter(|_| tool.takes("on")) {
            given.insert("on".into(), json!(on));
        }
        if tool.addressing() == Addressing::Snapshot {
            given.extend(
                [("snapshot", "none"), ("observe", "none")]
                    .map(|(name, value)| (name.into(), json!(value))),
            );
        }
        if foreground && tool.takes("foreground") {
            given.entry("foreground").or_insert(json!(true));
        }
        Self::tightened(tool, given.into())
    }

    /// Leaves a step's picture to the run, unless it is a zoomed one. Returns `screenshot` as it
    /// was given.
    pub fn take_screenshot(&mut self) -> Option<bool> {
        let given = self.fields.get("screenshot").and_then(Value::as_bool);
        if self.tool.takes("screenshot") && !self.has("zoom") {
            self.fields.insert("screenshot".into(), json!(false));
        }
        given
    }

    fn tightened(tool: &'static Tool, given: Value) -> Result<Self, Error> {
        if tool.addressing() == Addressing::Snapshot
            && given.get("on").is_some_and(|it| !it.is_null())
        {
            let hint = format!(
                r#"Pass a `snapshot` alone, or call desktop_steps with `on` and the step {{"tool": "{}", …}}."#,
                tool.short_name()
            );
            return Err(Error::invalid(
                "This tool acts on a snapshot, and takes `on` only as a step.",
            )
            .with_hint(hint));
        }
        let fields = match tool.tightened(given)? {
            Value::Object(fields) => fields,
            _ => Map::new(),
        };
        let arguments = Self { tool, fields };
        let twice = tool.addressing().replaced().iter().find(|name| arguments.has(name));
        if let Some(name) = twice.filter(|_| arguments.has("on")) {
            return Err(Error::invalid(format!("Give `on` or `{name}`, not both.")));
        }
        if !arguments.has("element") && (arguments.has("within") || arguments.has("nth")) {
            return Err(Error::invalid("`within` and `nth` go with `element`."));
        }
        Ok(arguments)
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    /// Whether that argument is true.
    pub fn is_set(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|it| *it == true)
    }

    /// Whether it reads a launched program's output, which needs no window.
    pub fn reads_output(&self) -> bool {
        self.is_set("output")
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.fields.get(name)?.as_str()
    }

    /// The name of the window, where the engine is to resolve it.
    pub fn on(&self) -> Option<&str> {
        self.text("on").filter(|_| !self.tool.addressing().replaced().is_empty())
    }

    pub fn snapshot(&self) -> Option<&str> {
        self.text("snapshot")
    }

    /// The pid of the app, and the id of the window, as far as they are given.
    pub fn address(&self) -> (Option<u32>, Option<u64>) {
        let number = |name: &str, in_target: &str| {
            self.fields
                .get(name)
                .or(self.fields.get("target").and_then(|it| it.get(in_target)))?
                .as_u64()
        };
        (number("pid", "pid").and_then(|pid| pid.try_into().ok()), number("window", "window_id"))
    }

    /// Whether the caller wants no observation after the action.
    pub fn wants_no_observation(&self) -> bool {
        self.text("observe") == Some("none")
    }

    /// The controls of the snapshot that the call names.
    pub fn controls(&self) -> Vec<ControlName> {
        let named = |argument: &'static str| {
            let is_aim = argument == "element";
            let nth = self.fields.get("nth").and_then(Value::as_u64).filter(|_| is_aim);
            Some(ControlName {
                argument,
                written: self.text(argument)?.to_owned(),
                within: self.text("within").filter(|_| is_aim).map(str::to_owned),
                nth: nth.map(|nth| nth.try_into().unwrap_or(usize::MAX)),
            })
        };
        let arguments = ["element", "table", "row"].into_iter();
        arguments.filter(|_| self.snapshot().is_some()).filter_map(named).collect()
    }

    /// Puts an id in place of a control's name.
    pub fn set_control(&mut self, name: &ControlName, id: &str) {
        self.fields.insert(name.argument.into(), json!(id));
    }

    pub fn set_on(&mut self, name: &str) {
        self.fields.insert("on".into(), json!(name));
    }

    pub fn set_snapshot(&mut self, id: &str) {
        self.fields.insert("snapshot".into(), json!(id));
    }

    /// Says which window is meant, unless the arguments do so already.
    pub fn set_window(&mut self, target: &WindowTarget) {
        let parts = match self.tool.addressing() {
            Addressing::None | Addressing::Condition => return,
            Addressing::Snapshot if !self.tool.takes("pid") => return,
            Addressing::Snapshot | Addressing::PidAndWindow => {
                vec![("pid", json!(target.app.pid)), ("window", json!(target.window_id))]
            }
            Addressing::AppTarget => vec![("target", json!(target.app))],
            Addressing::WindowTarget => vec![("target", json!(target))],
            Addressing::AnyTarget => {
                let mut window = json!(target.app);
                window["window_id"] = json!(target.window_id);
                vec![("target", window)]
            }
        };
        for (name, value) in parts {
            self.fields.entry(name).or_insert(value);
        }
    }

    /// Says which app is meant, to a tool that takes an app's target.
    pub fn set_app(&mut self, target: &crate::results::AppTarget) {
        self.fields.insert("target".into(), json!(target));
    }

    /// The request, once its names are resolved.
    pub fn into_request(self) -> Result<Request, Error> {
        self.tool.read(self.fields.into())
    }

    /// The request for a window that does not exist, which shows whether the rest is valid.
    pub fn trial(&self) -> Result<Request, Error> {
        let app = crate::results::AppTarget { pid: 1, process_start_identity_decimal: "0".into() };
        let mut trial = self.clone();
        trial.set_window(&WindowTarget {
            app,
            window_id: 1,
            bounds: Rect::default(),
            is_minimized: false,
        });
        trial.into_request()
    }

    /// The arguments as JSON, for a log that must know which texts to leave out.
    pub fn to_json(&self) -> Value {
        self.fields.clone().into()
    }
}
