//! What must still be as the agent saw it, just before input is sent. Nothing here sends any.

use std::cell::RefCell;

use platform::{
    Code, Error, InputSession, Node, Picture, Point, Presence, Recheck, Result, Target, Window,
};
use protocol::args::{Aim, PicturePoint};
use protocol::timing::APP_ANSWER_LIMIT;
use tracing::{debug, info};

use crate::context::{self, Waited, is_same_control};
use crate::inventory::same_window;
use crate::observe::unavailable;
use crate::picture::differs_around;
use crate::row::Row;
use crate::snapshot::{Focus, Snapshot};
use crate::text::{excerpt, quoted};
use crate::{Call, rules};

const AIM_ANEW: &str =
    "Aim at an element, or in a fresh picture: the one attached, or else that of desktop_inspect.";

/// A snapshot whose window is unchanged, shows the same document or question, has had no input
/// since, and answers.
pub struct Checked<'a> {
    pub call: &'a Call<'a>,
    pub session: &'a InputSession,
    extent: Recheck,
    pub snapshot: &'a Snapshot,
    /// As it is now.
    pub window: Window,
    /// Every window, as it is now.
    pub windows: Vec<Window>,
    /// The picture that the agent saw, and the one now.
    pictures: RefCell<Option<(Picture, Picture)>>,
}

/// Fails if a modal dialog blocks the window. The hint names that dialog, which is one of `all`.
pub fn refuse_blocked(call: &Call, window: &Window, all: &[Window]) -> Result<()> {
    let Some(id) = window.blocked_by else { return Ok(()) };
    let dialog = all.iter().find(|dialog| dialog.id == id && rules::may_see(call, dialog));
    let title = dialog.map_or("", |dialog| &dialog.title);
    let title = quoted(&excerpt(title, 60));
    let hint =
        format!("Answer {title} first: call desktop_dialog or desktop_inspect with `on: {id}`.");
    Err(Error::from(Code::BlockedByDialog).with_hint(hint))
}

impl<'a> Checked<'a> {
    /// The caller holds the app's lane.
    pub(super) fn new(
        call: &'a Call<'a>,
        snapshot: &'a Snapshot,
        session: &'a InputSession,
        extent: Recheck,
    ) -> Result<Self> {
        let seen = &snapshot.window;
        let stale = |message: &str| Error::new(Code::SnapshotStale, message);
        // The app first works through what it has, which may open a dialog or close the window.
        let answer = call.desktop.ping(seen, &call.stop.within(APP_ANSWER_LIMIT));
        call.stop.check()?;
        if call.desktop.process(seen.app.process.pid) != Some(seen.app.process) {
            return Err(stale("The app has ended since the snapshot was taken."));
        }
        let windows = call.desktop.windows()?;
        let window = windows.iter().find(|window| same_window(window, seen)).cloned();
        let window = window.ok_or_else(|| stale("The window has closed."))?;
        // Once the action has announced itself, the count has moved on with the lane held.
        if !session.has_begun_sending() && call.engine.lanes.stamp(&window)? != snapshot.stamp {
            return Err(Code::SnapshotSpent.into());
        }
        debug!("checked: same process and window, snapshot unspent");
        if window.presence != Presence::Shown {
            return Err(unavailable(&window));
        }
        if window.bounds != seen.bounds {
            return Err(stale("The window has moved or changed its size."));
        }
        refuse_blocked(call, &window, &windows)?;
        answer?;
        debug!("checked: shown, same bounds, no modal dialog, app answers");
        if snapshot.context.check(call, &window)? == Waited(true) {
            return Self::new(call, snapshot, session, extent);
        }
        debug!("checked: same document or question");
        Ok(Self { call, session, extent, snapshot, window, windows, pictures: RefCell::default() })
    }

    pub fn target(&self, aim: &Aim) -> Result<Target> {
        match (&aim.element, aim.point) {
            (Some(id), None) => Ok(Target::Control(Box::new(self.element(id)?))),
            (None, Some(point)) => Ok(Target::Point(self.point(point, aim.animated)?)),
            _ => Err(Error::invalid("Give exactly one of `element` and `point`.")),
        }
    }

    /// The control as it is now, if it is what and where it was, in the same row, and enabled.
    pub fn element(&self, id: &str) -> Result<Node> {
        if let Some(listing) = self.call.engine.snapshots.listing(self.snapshot, id) {
            return Checked::new(self.call, &listing, self.session, self.extent)?.element(id);
        }
        let row = self.snapshot.row(id)?;
        let now = self.probe(row)?;
        if let (Some(was), Some(is)) = (row.node.visible, now.bounds)
            && !is.contains(was.center())
        {
            info!(role = %now.role, seen = ?was, now = ?is, window = self.window.id, "control has moved");
            return Err(Error::new(Code::ElementChanged, format!("{} has moved.", row.element.id)));
        }
        debug!(role = %now.role, "checked: control unchanged, enabled and in its place");
        match self.check_context(context::Aim::Control(&now.id)) {
            Ok(Waited(true)) => self.element(id),
            Ok(Waited(false)) => Ok(now),
            Err(error) if error.code == Code::ContextChanged && now.label != row.node.label => {
                Err(relabelled(row, &now))
            }
            Err(error) => Err(error),
        }
    }

    /// The control as it is now, if it is what it was, for what a disabled one allows too.
    pub fn element_even_if_disabled(&self, id: &str) -> Result<Node> {
        if let Some(listing) = self.call.engine.snapshots.listing(self.snapshot, id) {
            let checked = Checked::new(self.call, &listing, self.session, self.extent)?;
            return checked.element_even_if_disabled(id);
        }
        let now = self.probe_unchanged(self.snapshot.row(id)?)?;
        match self.check_context(context::Aim::Control(&now.id))? {
            Waited(true) => self.element_even_if_disabled(id),
            Waited(false) => Ok(now),
        }
    }

    /// Where the point is on the desktop. Nothing is compared.
    pub fn place(&self, point: PicturePoint) -> Result<Point> {
        let missing = || {
            Error::new(Code::NoPicture, "The snapshot has no picture to aim in.")
                .with_hint(AIM_ANEW)
        };
        self.snapshot.pixels().ok_or_else(missing)?.locate(point, self.window.bounds)
    }

    /// Where the point is on the desktop, if the window looks the same around it and has the same
    /// row there.
    pub fn point(&self, point: PicturePoint, animated: bool) -> Result<Point> {
        let place = self.place(point)?;
        if animated && self.snapshot.captured().is_some_and(|it| it.is_withheld()) {
            let message = "The snapshot came without a picture, which `animated` needs.";
            return Err(Error::new(Code::NoPicture, message).with_hint(AIM_ANEW));
        }
        // In a list that keeps moving, only a button stands for its row.
        let has_row = !animated || self.snapshot.layouts.is_pressable_at(place);
        let aim = context::Aim::Point(place);
        let row = has_row.then(|| self.check_context(aim)).transpose();
        if !animated && self.extent == Recheck::Everything && self.looks_different_around(place)? {
            return Err(Code::PixelsChanged.into());
        }
        debug!(animated, "checked: pixels around the point");
        if row? == Some(Waited(true)) { self.point(point, animated) } else { Ok(place) }
    }

    /// The button or the like that the snapshot has at a place, if it is unchanged and enabled. A
    /// wide one can be relabelled with no change near the point.
    pub fn pressable_at(&self, place: Point) -> Result<Option<Node>> {
        let rows = &self.snapshot.rows;
        let holds = |row: &Row| row.node.visible.is_some_and(|area| area.contains(place));
        let Some(topmost) = rows.iter().rposition(holds) else { return Ok(None) };
        let mut depth = usize::MAX;
        let lineage = rows[..=topmost].iter().rev().filter(|row| {
            let is_ancestor = row.node.depth < depth;
            depth = depth.min(row.node.depth);
            is_ancestor
        });
        let pressable = lineage.filter(|row| holds(row)).find(|row| row.node.role.is_pressable());
        match pressable.map(|row| self.probe(row)).transpose() {
            // Pages replace controls by equal ones, and the pixels have vouched for this one.
            Err(error) if error.code == Code::ElementNotFound => Ok(None),
            other => other,
        }
    }

    /// The control that keys would reach, if it is the one that had the focus, in the same row.
    pub fn focused(&self) -> Result<Option<Node>> {
        let Call { desktop, stop, .. } = self.call;
        desktop.reveal_focus(&self.window, self.session, stop)?;
        let was_untold = self.session.is_in_front(&self.window) && !self.snapshot.window.focused;
        let now = match (desktop.focus(&self.window, stop), &self.snapshot.focus) {
            // The window did not tell its focus while it was inactive.
            (Ok(now), Focus::Known(None)) if was_untold => now,
            // Or it named only the table or the cell that holds the focused control.
            (Ok(Some(now)), Focus::Known(Some(seen)))
                if was_untold && self.snapshot.stands_for(seen, &now) =>
            {
                Some(now)
            }
            (Ok(now), Focus::Known(seen)) if now != *seen => {
                let role = |id: &Option<_>| {
                    let row =
                        self.snapshot.rows.iter().find(|row| Some(&row.node.id) == id.as_ref());
                    row.map(|row| row.node.role)
                };
                info!(seen = ?role(seen), now = ?role(&now), "the focus has moved");
                return Err(Code::FocusChanged.into());
            }
            (Err(error), Focus::Unknown) if error.code == Code::NoAccessibilityTree => None,
            (now, _) => now?,
        };
        let Some(id) = now else { return Ok(None) };
        if self.check_context(context::Aim::Focus(&id))?.0 {
            return self.focused();
        }
        // Enter or a space presses it, so its label matters. That of a document changes by itself.
        let is_it = |row: &&Row| row.node.id == id && row.node.role.is_pressable();
        let probed = match self.snapshot.rows.iter().find(is_it) {
            Some(row) => self.probe_unchanged(row),
            None => desktop.probe(&self.window, &id, stop),
        };
        match probed {
            // The focus can rest on a control that is not shown.
            Err(error) if error.code == Code::ElementNotFound => Ok(None),
            other => other.map(Some),
        }
    }

    /// After a wait the window has been checked again, and the caller repeats its own checks.
    fn check_context(&self, aim: context::Aim) -> Result<Waited> {
        let Self { call, snapshot, .. } = self;
        let waited = snapshot.layouts.check(call, &self.window, &snapshot.context, aim)?;
        if waited == Waited(true) {
            Self::new(call, snapshot, self.session, self.extent)?;
            self.pictures.take();
        }
        Ok(waited)
    }

    fn probe(&self, row: &Row) -> Result<Node> {
        let now = self.probe_unchanged(row)?;
        if now.disabled {
            return Err(Error::new(
                Code::ElementDisabled,
                format!("{} is disabled.", row.element.id),
            ));
        }
        Ok(now)
    }

    fn probe_unchanged(&self, row: &Row) -> Result<Node> {
        let now = self.call.desktop.probe(&self.window, &row.node.id, self.call.stop)?;
        if is_same_control(&row.node, &now) { Ok(now) } else { Err(relabelled(row, &now)) }
    }

    fn looks_different_around(&self, place: Point) -> Result<bool> {
        let mut kept = self.pictures.borrow_mut();
        let (seen, now) = match &mut *kept {
            Some(pictures) => pictures,
            none => none.insert((
                self.snapshot.pixels().ok_or(Code::NoPicture)?.unpack()?,
                self.call.desktop.capture_window(&self.window, self.call.stop)?,
            )),
        };
        Ok(differs_around(seen, now, self.window.bounds, place))
    }
}

fn relabelled(row: &Row, now: &Node) -> Error {
    let label = quoted(&excerpt(&now.label, 100));
    Error::new(Code::ElementChanged, format!("{} is now {} {label}.", row.element.id, now.role))
}
