//! What `run` prints for each step, and at the end.

use protocol::secrets::Secrets;
use protocol::trace::Ending;
use protocol::wire::StepEnd;
use protocol::{Code, Error, Reply, Tool, json_line};
use serde_json::json;

use super::file::{StepsFile, WrittenStep};
use super::junit::{Case, Verdict};
use crate::shell::pictures;
use crate::{exit_code, print};

const LONGEST_SUMMARY: usize = 100;

pub struct Report<'a> {
    file: &'a StepsFile,
    secrets: Secrets,
    cases: Vec<Case>,
    last: Option<StepEnd>,
}

impl<'a> Report<'a> {
    pub fn new(file: &'a StepsFile) -> Self {
        Self { file, secrets: file.secrets.clone(), cases: Vec::new(), last: None }
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    pub fn step(&mut self, step: StepEnd) {
        let given = &self.file.arguments["steps"][step.index];
        self.secrets.add_refused(given, step.error.as_ref());
        let (name, duration_ms) = (self.name(step.index), step.duration_ms);
        let word = json!(step.ending);
        print(format_args!("{:<9} {duration_ms:>5} ms  {name}", word.as_str().unwrap_or_default()));
        let tool =
            self.written(step.index).and_then(|it| Tool::find(it.shown["tool"].as_str()?).ok());
        let tells_something = tool.is_some_and(|it| !it.is_action && it.short_name() != "wait");
        if let Some(reply) = step.reply.as_ref().filter(|_| tells_something && step.error.is_none())
        {
            print(indented(&self.secrets.in_text(&reply.text_blocks().join("\n"))));
            picture_line(reply).inspect(|line| print(indented(line)));
        }
        let verdict =
            if step.ending == Ending::Skipped { Verdict::Skipped } else { Verdict::Passed };
        self.cases.push(Case { name, duration_ms, verdict });
        self.last = Some(step);
    }

    /// Prints how the run ended, and gives the exit code and the test cases.
    pub fn finish(mut self, reply: &Reply) -> (u8, Vec<Case>) {
        let (total, begun) = (self.file.steps.len(), self.cases.len());
        let Some(of_run) = reply.error() else {
            let skipped = self.cases.iter().filter(|it| matches!(it.verdict, Verdict::Skipped));
            let skipped = skipped.count();
            print(format_args!("{} passed, {skipped} skipped.", total - skipped));
            return (0, self.cases);
        };
        let (index, code, error) = self.failure(of_run, reply);
        let mut details = vec![format!("{}: {}", error.code, error.message), error.hint];
        details.extend(self.written(index).map(|it| format!("The step: {}", json_line(&it.shown))));
        let of_step =
            self.last.as_ref().filter(|it| it.index == index).and_then(|it| it.reply.as_ref());
        details.extend(of_step.and_then(last_seen));
        if let Some(exit) = of_step.and_then(Reply::app_exit).or(reply.app_exit()) {
            details.push(format!("{}: {}", host::printable(&exit.name), exit.message));
            details.extend(exit.output.map(|it| format!("Its last lines:\n{}", indented(&it))));
        }
        details
            .extend(reply.outline.as_ref().map(|it| format!("The window now:\n{}", indented(it))));
        details.extend(picture_line(reply));
        let details = self.secrets.in_text(&details.join("\n"));
        let line = self.written(index).map_or(0, |it| it.line);
        print(format_args!(
            "\nFailed at step {} of {total}, on line {line}. No later step was sent.\n{details}",
            index + 1
        ));

        let unsent =
            |index| Case { name: self.name(index), duration_ms: 0, verdict: Verdict::Skipped };
        let unsent = Vec::from_iter((begun..total).map(unsent));
        self.cases.extend(unsent);
        if let Some(case) = self.cases.get_mut(index) {
            case.verdict = Verdict::Failed {
                code: error.code.to_string(),
                message: self.secrets.in_text(&error.message),
                details,
            };
        }
        (code, self.cases)
    }

    /// The step that failed, the exit code, and why.
    fn failure(&self, of_run: Error, reply: &Reply) -> (usize, u8, Error) {
        let next = self.cases.len().min(self.file.steps.len() - 1);
        let Some(StepEnd { index, ending, error, reply: of_step, .. }) = &self.last else {
            return (next, exit_code::of(reply), of_run);
        };
        let exit = of_step.as_ref().and_then(Reply::app_exit).filter(|it| it.is_failure());
        match (error.clone(), ending, exit) {
            (Some(error), Ending::Unmet, _) => (*index, exit_code::UNMET, error),
            (Some(error), Ending::Unknown, _) => (*index, exit_code::UNKNOWN, error),
            (Some(error), ..) => (*index, exit_code::REFUSED, error),
            (None, _, Some(exit)) if of_run.code == Code::StepsStopped => {
                let hint = "If its status is meant, follow the step with a wait for `app_quit`.";
                (
                    *index,
                    exit_code::UNMET,
                    Error::new(Code::AppNotFound, exit.message).with_hint(hint),
                )
            }
            (None, ..) => (next, exit_code::of(reply), of_run),
        }
    }

    fn written(&self, index: usize) -> Option<&WrittenStep> {
        self.file.steps.get(index)
    }

    fn name(&self, index: usize) -> String {
        let fields = self.written(index).and_then(|it| it.shown.as_object()).into_iter().flatten();
        let (tool, others): (Vec<_>, Vec<_>) = fields.partition(|(name, _)| *name == "tool");
        let tool = tool.iter().filter_map(|(_, name)| name.as_str()).map(str::to_owned);
        let others = others.iter().map(|(name, value)| format!("{name}={}", json_line(value)));
        let summary =
            host::printable(&self.secrets.in_text(&Vec::from_iter(tool.chain(others)).join(" ")));
        let more = if summary.chars().count() > LONGEST_SUMMARY { "…" } else { "" };
        format!("{}. {summary:.LONGEST_SUMMARY$}{more}", index + 1)
    }
}

/// What a condition that was not met found instead.
fn last_seen(reply: &Reply) -> Option<String> {
    let waited = reply.data.get("expectation").unwrap_or(&reply.data);
    let found = waited.get("last_error").or(waited.get("last_observation"))?;
    Some(format!("Last seen: {}", json_line(found)))
}

fn picture_line(reply: &Reply) -> Option<String> {
    Some(match pictures::save(reply.image.as_ref()?) {
        Ok(path) => format!("Picture: {}", path.display()),
        Err(error) => error.message,
    })
}

/// Behind a bar, so that an app's lines can pass neither for ours nor for a CI system's commands.
fn indented(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| format!("  | {}", host::printable(line)))).join("\n")
}
