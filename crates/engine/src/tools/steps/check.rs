//! Checks every step before the first is sent.

use std::time::Duration;

use platform::{Error, Result};
use protocol::args::{self, Condition, Until};
use protocol::timing::{OPTIONAL_STEP_TARGET_LIMIT, STEP_TARGET_LIMIT};
use protocol::{Addressing, Arguments, Request};

use crate::Call;
use crate::names::Selector;
use crate::tools::{resolve, validate};

/// A step whose arguments are valid.
pub struct Step {
    pub arguments: Arguments,
    /// The window that it names itself, by `on` or by an id among its arguments.
    pub on: Option<String>,
    pub optional: bool,
    pub aim: Aim,
    /// For a `wait`, its condition.
    pub condition: Option<Condition>,
    /// It changes text or scrolls, and leads to no other document, page or window.
    pub only_edits: bool,
    /// How long it says that it takes.
    pub duration: Duration,
    /// It was written with `screenshot: true`.
    pub wants_picture: bool,
    /// It is a read with a picture of its own.
    gives_picture: bool,
}

/// What a step on a snapshot is aimed at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The control with the focus, or nothing.
    Focus,
    Name,
    /// This and a point mean something only in a look that the agent has seen.
    Id,
    Point,
}

pub fn all(call: &Call, run: &args::Steps) -> Result<Vec<Step>> {
    let (mut steps, mut has_window) = (Vec::new(), run.on.is_some());
    for (index, written) in run.steps.iter().enumerate() {
        let step = Step::new(call, written, run.foreground, has_window).map_err(|error| Error {
            message: format!("steps[{index}]: {} Nothing was sent.", error.message),
            ..error
        })?;
        has_window |= step.on.is_some() && !step.optional;
        steps.push(step);
    }
    let pictures = steps.iter().filter(|step| step.gives_picture).count();
    let wants_last = run.screenshot.unwrap_or(steps.iter().any(Step::asks_for_last_picture));
    if pictures + usize::from(wants_last) > 1 && call.caller.progress().is_none() {
        return Err(Error::invalid(
            "A run gives one picture, and this asks for more. Nothing was sent.",
        )
        .with_hint("Keep one of `zoom`, `screen` and `screenshot: true`, or split the run."));
    }
    Ok(steps)
}

impl Step {
    fn new(call: &Call, written: &args::Step, foreground: bool, has_window: bool) -> Result<Self> {
        let written = &written.flattened()?;
        let mut arguments = Arguments::of_step(written, foreground)?;
        let screenshot = arguments.take_screenshot();
        let request = arguments.trial()?;
        let (pid, window) = arguments.address();
        let on = written.on.clone().or(window.map(|id| id.to_string()));
        let has_window = has_window || on.is_some();
        let needs_window =
            !matches!(arguments.tool.addressing(), Addressing::None | Addressing::Condition)
                && !arguments.reads_output();
        if needs_window && !has_window && pid.is_none() {
            return Err(Error::invalid(
                "It needs a window, and neither it nor a step before it has `on`.",
            ));
        }
        if pid.is_some()
            && needs_window
            && window.is_none()
            && arguments.tool.addressing() == Addressing::PidAndWindow
        {
            return Err(Error::invalid("`pid` goes with `window`."));
        }
        if on.is_some() && matches!(request, Request::SystemKey(_)) {
            return Err(Error::invalid(
                "`system_key` goes to the person's own window, and takes no `on`.",
            )
            .with_hint("Use the tool `key`."));
        }
        validate::request(call, &request, has_window)?;
        let selectors: Vec<_> =
            arguments.controls().iter().map(|it| resolve::selector(&arguments, it)).collect();
        let aim = match () {
            () if arguments.has("point") || arguments.has("from") => Aim::Point,
            () if selectors.iter().any(Selector::has_id) => Aim::Id,
            () if selectors.is_empty() => Aim::Focus,
            () => Aim::Name,
        };
        let condition =
            if let Request::Wait(wait) = &request { Some(wait.condition.clone()) } else { None };
        let gives_picture = match &request {
            Request::Screen(_) => true,
            Request::Inspect(_) => arguments.has("zoom") && screenshot != Some(false),
            _ => false,
        };
        Ok(Self {
            gives_picture,
            arguments,
            on,
            optional: written.optional,
            aim,
            condition,
            only_edits: only_edits(&request),
            duration: duration(&request),
            wants_picture: screenshot == Some(true),
        })
    }

    /// How long it waits for its window and its control.
    pub fn patience(&self) -> Duration {
        if self.optional { OPTIONAL_STEP_TARGET_LIMIT } else { STEP_TARGET_LIMIT }
    }

    fn asks_for_last_picture(&self) -> bool {
        self.wants_picture && !self.gives_picture
    }

    /// Whether it waits for a window, a dialog or an app to go.
    pub fn awaits_an_end(&self) -> bool {
        let until = self.condition.as_ref().map(|it| it.until);
        matches!(until, Some(Until::WindowGone | Until::DialogGone | Until::AppQuit))
    }
}

fn only_edits(request: &Request) -> bool {
    match request {
        Request::Insert(insert) => {
            insert.content.text.as_ref().is_some_and(|it| !it.contains(['\n', '\r']))
        }
        Request::Type(it) => !it.submit,
        Request::Select(_) | Request::SetCell(_) | Request::SetCells(_) | Request::Scroll(_) => {
            true
        }
        _ => false,
    }
}

fn duration(request: &Request) -> Duration {
    Duration::from_millis(match request {
        Request::Drag(drag) => drag.duration_ms,
        Request::Key(key) => key.duration_ms.unwrap_or(0),
        Request::Press(press) => press.duration_ms,
        Request::Launch(launch) => launch.timeout_ms.unwrap_or(0),
        _ => 0,
    })
}
