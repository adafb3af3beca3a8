//! A file of steps, as people save it.

use std::io::Read;
use std::path::Path;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use protocol::secrets::Secrets;
use protocol::{Tool, wire};
use serde_json::{Value, json};

use crate::shell;

/// The field of a step that names the variable which holds its `text`.
pub const TEXT_VARIABLE: &str = "text_env";

pub struct StepsFile {
    /// The arguments of `steps`.
    pub arguments: Value,
    pub steps: Vec<WrittenStep>,
    /// What must not be printed.
    pub secrets: Secrets,
}

pub struct WrittenStep {
    pub line: usize,
    /// As the file has it, without a password.
    pub shown: Value,
}

/// A fault in the file, with its line if it has one.
pub type Fault = (Option<usize>, String);

impl StepsFile {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let unreadable = |cause: std::io::Error| (None, format!("It cannot be read: {cause}."));
        let source: Box<dyn Read> = match path == "-" {
            true => Box::new(std::io::stdin()),
            false => Box::new(std::fs::File::open(path).map_err(unreadable)?),
        };
        let mut bytes = Vec::new();
        source.take(wire::MAX_FRAME as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() > wire::MAX_FRAME {
            return Err((None, format!("It is larger than {} MiB.", wire::MAX_FRAME >> 20)));
        }
        let text = std::str::from_utf8(&bytes).map_err(|fault| {
            let line = bytes[..fault.valid_up_to()].split(|it| *it == b'\n').count();
            (Some(line), "It is not in UTF-8. Save it in that encoding.".to_owned())
        })?;
        let folder = std::path::absolute(path).map_err(unreadable)?;
        Self::parse(text.trim_start_matches('\u{feff}'), folder.parent().unwrap_or(&folder))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Fault> {
        let parsed =
            jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
        let parsed = parsed.map_err(|it| (Some(it.line_display()), format!("{}.", it.kind())))?;
        let list = match &parsed.value {
            Some(ast::Value::Object(run)) => run.get_array("steps"),
            other => other.as_ref().and_then(ast::Value::as_array),
        };
        let shape = r#"It needs a list of steps, as in {"steps": [{"tool": "windows"}]}."#;
        let list = list.filter(|it| !it.elements.is_empty()).ok_or((None, shape.to_owned()))?;
        let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        let line_of = |step: &ast::Value| line_ends.partition_point(|end| *end < step.start()) + 1;
        let lines = Vec::from_iter(list.elements.iter().map(line_of));

        let mut arguments = match parsed.value.map(Value::from).unwrap_or_default() {
            list @ Value::Array(_) => json!({"steps": list}),
            run => run,
        };
        let all = arguments["steps"].as_array_mut().into_iter().flatten();
        let mut secrets = Secrets::default();
        let prepare = |(step, line): (&mut Value, usize)| {
            let shown = prepare(step, folder, &mut secrets).map_err(|fault| (Some(line), fault))?;
            Ok(WrittenStep { line, shown })
        };
        let steps = all.zip(lines).map(prepare).collect::<Result<_, _>>()?;
        // Only a failure's last look is printed, and that should be whole.
        (arguments["observe"], arguments["screenshot"]) = ("full".into(), true.into());
        Ok(Self { arguments, steps, secrets })
    }

    /// The line of the step that a message of the host's is about.
    pub fn line_in(&self, message: &str) -> Option<usize> {
        let (index, _) = message.split_once("steps[")?.1.split_once(']')?;
        Some(self.steps.get(index.parse::<usize>().ok()?)?.line)
    }
}

/// Makes a step ready for the host, and gives it as it may be printed.
fn prepare(step: &mut Value, folder: &Path, secrets: &mut Secrets) -> Result<Value, String> {
    let example = r#"A step is an object with `tool`, as in {"tool": "click", "element": "Save"}."#;
    let tool = Tool::find(step["tool"].as_str().ok_or(example)?).map_err(|it| it.to_string())?;
    let fields = step.as_object_mut().ok_or(example)?;
    if let Some(Value::Object(nested)) = fields.get("arguments").cloned() {
        fields.shift_remove("arguments");
        fields.extend(nested);
    }
    let mut shown = fields.clone();
    shown.shift_remove("env");
    if let Some(name) = fields.shift_remove(TEXT_VARIABLE) {
        let text = name.as_str().and_then(|name| std::env::var(name.trim()).ok());
        let text = text
            .ok_or_else(|| format!("The variable {name} is not set, and has this step's text."))?;
        secrets.add(&text);
        fields.insert("text".into(), text.into());
    }
    if tool.short_name() == "launch" && ["args", "cwd"].iter().any(|it| fields.contains_key(*it)) {
        fields.entry("cwd").or_insert(".".into());
        shell::paths::pass_search_path(fields);
    }
    shell::complete(tool, fields, folder);
    secrets.add_from(tool, step);
    let mut shown = shown.into();
    secrets.in_arguments(tool, &mut shown, tool.short_name() != "fill_password");
    Ok(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_line_ends_and_last_commas_change_nothing_and_lines_are_known() {
        let text = "// é\r\n[\r\n  /* a\r\n b */ {\"tool\": \"Open\", \"item\": {\"path\": \"a.txt\"}},\r\n\r\n{\"tool\": \"menu\", \"path\": \"File\"},\r\n]";
        let file = StepsFile::parse(text, Path::new("/jobs")).unwrap();
        let wanted = json!([{"tool": "Open", "item": {"path": "/jobs/a.txt"}}, {"tool": "menu", "path": "File"}]);
        assert_eq!(file.arguments["steps"], wanted);
        assert_eq!(
            [file.line_in("steps[0]: a"), file.line_in("`steps[1].on` b")],
            [Some(4), Some(6)]
        );
    }

    #[test]
    fn a_fault_has_its_line() {
        let line = |text| StepsFile::parse(text, Path::new("/")).err().unwrap().0;
        assert_eq!(line("[\n{\"tool\": \"apps\"},\n{\"tool\": \"clack\"}]"), Some(3));
        assert_eq!(line("[\n{\"tool\": \"apps}\n"), Some(2));
        assert_eq!(line("[\n\n7]"), Some(3));
        assert_eq!([line(""), line("{}"), line("[]")], [None; 3]);
    }
}
