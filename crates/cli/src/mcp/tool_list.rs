//! The tools that the MCP server lists.

use protocol::{TOOLS, Tool};
use rmcp::model::{self, ToolAnnotations};

/// The tools of the main loop.
const CORE: [&str; 8] = ["windows", "inspect", "wait", "steps", "launch", "click", "type", "key"];
/// The tools whose text can pass 25,000 tokens.
const LONG_RESULTS: [&str; 2] = ["read", "clipboard_read"];
/// In characters. It is the most that Claude Code allows.
const LONGEST_RESULT: u32 = 500_000;
/// Arguments that a step does without, or that every action has.
const UNLISTED: [&str; 11] = [
    "snapshot",
    "to_snapshot",
    "on",
    "pid",
    "window",
    "within",
    "nth",
    "foreground",
    "expect",
    "observe",
    "screenshot",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ToolList {
    /// Every tool
    All,
    /// The main loop. The other tools can be used as steps
    Core,
}

impl ToolList {
    pub fn tools(self) -> Vec<model::Tool> {
        let (listed, others): (Vec<_>, Vec<_>) =
            TOOLS.iter().partition(|tool| self == Self::All || CORE.contains(&tool.short_name()));
        let others: Vec<_> = others.into_iter().map(signature).collect();
        let described = |tool: &Tool| match tool.takes("steps") && !others.is_empty() {
            true => {
                format!("{} These tools are steps too: {}.", tool.description, others.join(", "))
            }
            false => tool.description.to_owned(),
        };
        listed.into_iter().map(|tool| listing(tool, described(tool))).collect()
    }
}

/// A tool's name with those of its own arguments, as in `type(element, text)`.
fn signature(tool: &Tool) -> String {
    let schema = tool.listed_schema();
    let names = schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
    let is_own =
        |name: &&str| !(UNLISTED.contains(name) || (*name == "target" && tool.takes("on")));
    match Vec::from_iter(names.map(String::as_str).filter(is_own)).join(", ") {
        own if own.is_empty() => tool.short_name().to_owned(),
        own => format!("{}({own})", tool.short_name()),
    }
}

fn listing(tool: &Tool, description: String) -> model::Tool {
    // Some clients skip approval for read-only tools, and replay idempotent ones.
    // MCP's defaults say that an action is neither idempotent nor confined.
    let annotations = ToolAnnotations::new().read_only(tool.is_read_only());
    let annotations = match tool.is_read_only() {
        true => annotations.idempotent(true).open_world(false),
        false => annotations.destructive(true),
    };
    let listed =
        model::Tool::new(tool.name, description, tool.listed_schema()).annotate(annotations);
    if !LONG_RESULTS.contains(&tool.short_name()) {
        return listed;
    }
    // Claude Code keeps a longer result from the model unless the tool announces it.
    let size = ("anthropic/maxResultSizeChars".to_owned(), LONGEST_RESULT.into());
    listed.with_meta(model::MetaObject(model::JsonObject::from_iter([size])))
}
