//! `next`: a look at the window where work goes on, after an action has opened or closed one.

use platform::{Presence, Result, Window, WindowId};
use protocol::results::{Output, ToolResult, WindowObservation};
use protocol::{Arguments, Outcome, Rendering};

use crate::inventory::{same_window, window_target};
use crate::observe::{self, Filter, IfNeeded, View};
use crate::text::{excerpt, quoted};
use crate::{Call, rules};

/// Tools that report no observation of their own, and get `next` even if no window came or went.
const ALWAYS_FOLLOWED: [&str; 4] = ["launch", "open", "menu", "dialog_answer"];
/// Tools that may close a window or raise a question, and do not say so in `action`.
const MAY_BE_FOLLOWED: [&str; 4] = ["close", "quit", "dock", "menubar_click"];

/// The desktop before an action, and what the action is aimed at.
pub struct Before {
    tool: &'static str,
    windows: Vec<Window>,
    pid: Option<u32>,
    window: Option<WindowId>,
}

impl Before {
    /// None for a call that gets no `next`. `on` is the window of its snapshot.
    pub fn take(call: &Call, arguments: &Arguments, on: Option<&Window>) -> Option<Self> {
        let tool = arguments.tool.short_name();
        let is_listed = ALWAYS_FOLLOWED.contains(&tool) || MAY_BE_FOLLOWED.contains(&tool);
        if call.is_step || arguments.wants_no_observation() || !(is_listed || on.is_some()) {
            return None;
        }
        let (pid, window) =
            on.map_or(arguments.address(), |it| (Some(it.app.process.pid), Some(it.id)));
        Some(Self { tool, windows: rules::windows(call).ok()?, pid, window })
    }

    /// Adds `next` to the result. A look that fails adds nothing, and the outcome stands.
    pub fn follow<T: ToolResult>(self, call: &Call, mut output: Output<T>) -> Output<T> {
        let Some(window) = self.window_after(call, &output.result) else { return output };
        // A result has room for one picture.
        let screenshot = output.image.is_some().then_some(false);
        if let Ok(mut next) = look(call, &window, Filter::None, screenshot, true) {
            let title = next.result.observation.window_title.clone().unwrap_or_default();
            // A model reads the title in the heading, and the app's name in `created_windows`.
            if call.rendering == Rendering::Outline && next.outline.is_some() {
                let facts = &mut next.result.observation;
                let created =
                    output.result.action().and_then(|it| it.details.created_windows.as_ref());
                let is_listed = created.is_some_and(|it| {
                    it.windows.iter().any(|row| row.target.window_id == window.id)
                });
                facts.window_title = None;
                facts.application_name.take_if(|_| is_listed);
            }
            let heading = format!("next: window {} {}", window.id, quoted(&excerpt(&title, 100)));
            let outlines =
                [output.outline.take(), next.outline.map(|it| format!("{heading}\n{it}"))];
            output.outline =
                outlines.into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"));
            output.image = output.image.or(next.image);
            output.result.next_mut().map(|place| place.replace(next.result));
        }
        output
    }

    fn window_after(&self, call: &Call, result: &impl ToolResult) -> Option<Window> {
        let action = result.action().filter(|it| it.outcome() != Outcome::Refused)?;
        let (details, is_always) = (&action.details, ALWAYS_FOLLOWED.contains(&self.tool));
        let has_changed =
            details.created_windows.is_some() || details.target_availability.is_some();
        if !(has_changed || is_always || MAY_BE_FOLLOWED.contains(&self.tool)) {
            return None;
        }
        let pid = details.application.as_ref().map(|app| app.target.pid).or(self.pid)?;
        let now = rules::windows(call).ok()?;
        if let Some(new) = newest(&self.windows, &now, &[pid]) {
            return Some(new.clone());
        }
        let is_open = |window: &Window| now.iter().any(|it| same_window(it, window));
        let closed =
            self.windows.iter().find(|it| is_related(it, &self.windows, &[pid]) && !is_open(it));
        let shown = now.iter().filter(|it| it.presence == Presence::Shown);
        let with_id = |id| shown.clone().find(|it| Some(it.id) == id);
        // A running app shows what was opened in a window that it had.
        let is_retitled = |it: &&Window| {
            self.windows.iter().any(|was| same_window(was, it) && was.title != it.title)
        };
        let own = shown.clone().filter(|it| it.app.process.pid == pid);
        let window = with_id(self.window)
            .or_else(|| with_id(closed?.parent))
            .or_else(|| own.clone().find(is_retitled))
            .or_else(|| own.clone().next())?;
        (is_always || closed.is_some()).then(|| unblocked(window, &now).clone())
    }
}

/// Whether it is of one of these apps, or is a dialog that another process shows for one.
pub fn is_related(window: &Window, all: &[Window], pids: &[u32]) -> bool {
    let is_own = |it: &Window| pids.contains(&it.app.process.pid);
    is_own(window) || all.iter().any(|it| Some(it.id) == window.parent && is_own(it))
}

/// The front one of these apps' new windows, or the dialog that blocks it.
pub fn newest<'a>(earlier: &[Window], now: &'a [Window], pids: &[u32]) -> Option<&'a Window> {
    let is_new = |window: &&Window| {
        window.presence == Presence::Shown
            && is_related(window, now, pids)
            && !earlier.iter().any(|known| same_window(known, window))
    };
    now.iter().find(is_new).map(|window| unblocked(window, now))
}

/// The window, or the innermost modal dialog over it.
pub fn unblocked<'a>(window: &'a Window, all: &'a [Window]) -> &'a Window {
    let blocker = |it: &&'a Window| all.iter().find(|dialog| Some(dialog.id) == it.blocked_by);
    std::iter::successors(Some(window), blocker).take(all.len()).last().unwrap_or(window)
}

/// Looks at a window that the call did not name. Without a wish for `screenshot` it has a picture if
/// it needs one. With `may_list_changes` a model gets only the changes from its last look there.
pub fn look(
    call: &Call,
    window: &Window,
    filter: Filter,
    screenshot: Option<bool>,
    may_list_changes: bool,
) -> Result<Output<WindowObservation>> {
    // The person is asked only about what a call names.
    rules::ensure(call, &rules::of_window(call, window)?, rules::Rule::Observe)?;
    // Another connection of the agent may serve another conversation, which this one has not read.
    let mut earlier = call.engine.snapshots.of_window(call.caller.key(), window).into_iter();
    let earlier = earlier
        .find(|it| it.whole && it.connection == call.caller.connection())
        .filter(|_| call.rendering == Rendering::Outline);
    let if_needed =
        || earlier.as_ref().map_or_else(IfNeeded::default, |it| IfNeeded::since(call, it));
    let view = View {
        filter,
        web: true,
        follows_input: true,
        screenshot: screenshot == Some(true),
        if_needed: screenshot.is_none().then(if_needed),
        ..View::default()
    };
    let seen = observe::inspect(call, window.app.process.pid, window.id, &view)?;
    let earlier = earlier.filter(|_| may_list_changes && seen.snapshot.whole);
    let target = window_target(&seen.snapshot.window);
    let output = seen.render(call.rendering, earlier.as_deref());
    Ok(output.map(|observation| WindowObservation { window_id: window.id, target, observation }))
}
