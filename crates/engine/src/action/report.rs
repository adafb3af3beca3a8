//! What is known once an action has run, and the fresh look that follows it.

use std::sync::Arc;

use platform::{Code, Error, Result, Window};
use protocol::args::{Act, Observe, PictureOptions};
use protocol::results::{Action, Visibility, Waited};
use protocol::{Evidence, Outcome, Rendering};

use super::{Performed, Review};
use crate::Call;
use crate::context::{WindowContext, read_view};
use crate::inventory::{Survey, same_window, visibility};
use crate::observe::{IfNeeded, Seen, View, observe};
use crate::snapshot::Snapshot;

/// An action that has run, before the window is looked at again.
pub struct Report {
    pub action: Action,
    pub expectation: Option<Waited>,
    /// The desktop's windows before the input. None if nothing was sent.
    pub earlier_windows: Option<Vec<Window>>,
    pub review: Option<Review>,
    /// The input was one click, key or command, of which only the receipt is missing.
    pub lacks_only_receipt: bool,
}

impl Report {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            expectation: None,
            earlier_windows: None,
            review: None,
            lacks_only_receipt: false,
        }
    }

    /// Looks at the window again, if that can tell the agent something. The caller holds the lane.
    pub fn with_observation(
        mut self,
        call: &Call,
        act: &Act,
        acted_on: &Arc<Snapshot>,
    ) -> Performed {
        let default =
            if call.rendering == Rendering::Outline { Observe::Changes } else { Observe::Full };
        let extent = act.observe.unwrap_or(default);
        let lacks_picture = call.rendering == Rendering::Outline
            && act.screenshot != Some(false)
            && self.action.error().is_some_and(|error| error.code == Code::NoPicture);
        let wanted = extent != Observe::None && (self.window_may_differ() || lacks_picture);
        let seen = self.look(call, act, acted_on, wanted).unwrap_or_else(|error| {
            // To close its window is what an OK is for.
            let is_meant =
                error.code == Code::WindowNotFound && self.action.outcome() == Outcome::Completed;
            self.action.details.observation_error = Some(error).filter(|_| wanted && !is_meant);
            None
        });
        if let Some((review, seen)) = self.review.take().zip(seen.as_ref()) {
            review(&seen.snapshot, &mut self.action.details);
        }
        let changes_since = (extent == Observe::Changes).then(|| Arc::clone(acted_on));
        Performed { seen, changes_since, ..self.without_observation() }
    }

    pub fn without_observation(self) -> Performed {
        let Self { action, expectation, .. } = self;
        Performed { action, expectation, seen: None, changes_since: None }
    }

    fn window_may_differ(&self) -> bool {
        use Code::*;
        let refusal = self.action.error().filter(|_| self.action.outcome() == Outcome::Refused);
        refusal.is_none_or(|error| {
            matches!(
                error.code,
                SnapshotSpent
                    | SnapshotStale
                    | ElementNotFound
                    | ElementChanged
                    | ContextChanged
                    | ElementDisabled
                    | PixelsChanged
                    | FocusChanged
                    | BlockedByDialog
                    | TargetOccluded
                    | ExpectationAlreadyMet
            )
        })
    }

    fn look(
        &mut self,
        call: &Call,
        act: &Act,
        acted_on: &Arc<Snapshot>,
        wanted: bool,
    ) -> Result<Option<Seen>> {
        call.stop.check()?;
        let is_in_doubt = self.action.outcome() == Outcome::Unknown;
        let screenshot =
            act.screenshot.or((call.rendering == Rendering::Json || is_in_doubt).then_some(true));
        let before = &acted_on.window;
        let is_ours = |window: &Window| {
            window.app.process == before.app.process || window.parent == Some(before.id)
        };
        let survey = match &self.earlier_windows {
            Some(earlier) => Survey::once_shown(call, earlier, is_ours)?,
            None => Survey::take(call)?,
        };
        let (told, details) = (&call.engine.told, &mut self.action.details);
        let mut created = Vec::new();
        if let Some(earlier) = &self.earlier_windows {
            told.acted(call, before, &survey.windows);
            created.extend(survey.new_windows(earlier).filter(|window| is_ours(window)));
            if !created.is_empty() {
                tracing::info!(count = created.len(), "windows opened");
            }
            details.created_windows =
                (!created.is_empty()).then(|| survey.created(earlier, is_ours));
        }
        let window = survey.windows.iter().find(|window| same_window(window, before)).cloned();
        let state = window.as_ref().map_or(Visibility::WindowGone, visibility);
        details.target_availability = (state != Visibility::Visible).then(|| state.into());
        // A window also goes when its app is killed or hidden, and so do the app's others.
        let is_shown = |it: &Window| is_ours(it) && visibility(it) == Visibility::Visible;
        let has_closed = window.is_none() && survey.windows.iter().any(is_shown);
        if self.lacks_only_receipt && (has_closed || !created.is_empty()) {
            self.action.complete(Evidence::ObservedEffect);
        }
        let seen = match window {
            None => Err(Error::new(Code::WindowNotFound, "The window has closed.")),
            Some(window) if wanted => look_again(call, screenshot, acted_on, window).map(Some),
            Some(window) => {
                // The agent's next call without a snapshot is about what this one has left.
                let was_sent = self.earlier_windows.is_some();
                let is_own_look = acted_on.is_untold && !call.is_step;
                if was_sent && is_own_look && acted_on.context.needs_controls() {
                    told.left(
                        call,
                        &window,
                        WindowContext::of(&window, &read_view(call, &window)?),
                    );
                }
                Ok(None)
            }
        };
        told.listed(call, created);
        seen
    }
}

/// Observes the window in the way that the earlier snapshot was taken. Unless `screenshot` says,
/// the picture is attached only if it is needed.
fn look_again(
    call: &Call,
    screenshot: Option<bool>,
    earlier: &Arc<Snapshot>,
    window: Window,
) -> Result<Seen> {
    let view = View {
        follows_input: true,
        web: earlier.web,
        is_untold: earlier.is_untold,
        screenshot: screenshot == Some(true),
        if_needed: screenshot.is_none().then(|| IfNeeded::since(call, earlier)),
        picture: PictureOptions { image_size: earlier.image_size, ..PictureOptions::default() },
        ..View::default()
    };
    let stamp = call.engine.lanes.stamp(&window)?;
    observe(call, window, stamp, &view)
}
