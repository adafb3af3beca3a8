//! Making a window the one that its app sends keys to, without raising it.
//!
//! An inactive app drops a paste and many keys, and spends a click on becoming active. It is told
//! that it is active, and a click on a blank part of the title bar then picks the window.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::unported::SendError;
use parking_lot::Mutex;
use platform::{Button, Code, Error, Point, Process, Result, Role, WholeApps, WindowId};

use super::events::ActivationRecord;
use super::sending::Sending;
use crate::ax::Reader;

/// A second click on a title bar within this time zooms the window.
const DOUBLE_CLICK: Duration = Duration::from_millis(1100);
const REACTION: Duration = Duration::from_millis(50);
const LONGEST_REACTION: Duration = Duration::from_millis(500);

/// Each app's latest.
#[derive(Default)]
pub(crate) struct TitleClicks(Mutex<HashMap<Process, (WindowId, Instant)>>);

impl Sending<'_> {
    /// Whether the person's keys go to another window of this app, and would follow ours.
    pub(super) fn shares_app_with_person(self) -> Result<bool> {
        if self.mac.system.front_pid() != Some(self.pid()) {
            return Ok(false);
        }
        Ok(!self.is_key_window()?)
    }

    pub(super) fn is_key_window(self) -> Result<bool> {
        match self.reader_if_any()? {
            Some(reader) => reader.is_focused_window(),
            None => Ok(self.mac.front_window_of(self.pid()) == Some(self.window.id)),
        }
    }

    pub(crate) fn refuse_without_keys(self) -> Result<()> {
        if self.loan.is_none() && self.shares_app_with_person()? {
            let message = "The person is working in another window of this app.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        self.refuse_without_routing()
    }

    /// For a menu command, which the app's main window gets once the app believes it is active.
    pub(crate) fn make_main(self) -> Result<()> {
        let system = &*self.mac.system;
        if self.mac.main_window(self.window.app.process) != Some(self.window.id) {
            return self.make_key();
        }
        self.refuse_under_sheet()?;
        if self.believes_it_is_active() || system.missing_for_routing().is_some() {
            return Ok(());
        }
        self.stop.check()?;
        system.post_record(self.pid(), &ActivationRecord::new(self.surface().0))?;
        self.stop.pause(REACTION)
    }

    fn believes_it_is_active(self) -> bool {
        let app = self.mac.system.app_element(self.pid());
        app.value("AXFrontmost").is_ok_and(|it| it.is_true())
    }

    /// It changes nothing that the window holds, so a refusal may still follow.
    pub(super) fn make_key(self) -> Result<()> {
        let (system, pid) = (&*self.mac.system, self.pid());
        if self.loan.is_some() {
            return Ok(());
        }
        self.refuse_without_keys()?;
        let clicked = self.last_title_click().map(|(window, _)| window);
        let is_so = clicked == Some(self.window.id) && self.believes_it_is_active();
        if system.front_pid() == Some(pid) || (is_so && self.is_key_window()?) {
            return Ok(());
        }
        let spot = self.reader_if_any()?.as_ref().map_or(Ok(None), blank_spot)?;
        self.stop.check()?;
        system.post_record(pid, &ActivationRecord::new(self.surface().0))?;
        if let Some(spot) = spot {
            self.click_title(spot)?;
        }
        self.stop.pause(REACTION)?;
        if crate::comes_true(self.stop, LONGEST_REACTION, || self.is_key_window())? {
            return Ok(());
        }
        let message = "In the background, the app's keys go to another of its windows.";
        Err(Error::new(Code::ForegroundRequired, message))
    }

    fn last_title_click(self) -> Option<(WindowId, Instant)> {
        self.mac.title_clicks.0.lock().get(&self.window.app.process).copied()
    }

    fn click_title(self, spot: Point) -> Result<()> {
        let since = self.last_title_click().map_or(DOUBLE_CLICK, |(_, at)| at.elapsed());
        self.stop.pause(DOUBLE_CLICK.saturating_sub(since))?;
        let clicked = self.stream(self.surface()).run(|it| it.click(spot, Button::Left, 1, 0));
        let mut clicks = self.mac.title_clicks.0.lock();
        clicks.retain(|process, _| self.mac.system.process(process.pid) == Some(*process));
        clicks.insert(self.window.app.process, (self.window.id, Instant::now()));
        clicked.map_err(|(SendError::NotSent(error) | SendError::MaybeSent { error, .. })| error)
    }
}

/// An app may draw anything in its title bar without describing it. So the window itself counts as
/// blank only next to its own buttons, and elsewhere only a toolbar or a strip of tabs does.
fn blank_spot(reader: &Reader) -> Result<Option<Point>> {
    let mut buttons = Vec::new();
    for button in reader.root.values(["AXCloseButton", "AXMinimizeButton", "AXZoomButton"])? {
        let facts = button.element().map(|it| reader.facts_if_there(&it)).transpose()?;
        buttons.extend(facts.flatten().and_then(|it| it.bounds));
    }
    let Some(last) = buttons.into_iter().max_by_key(|it| it.right()) else { return Ok(None) };
    let (bounds, beside) = (reader.window.bounds, last.right().saturating_add(5));
    let across = (3..16).rev().map(|sixteenths| bounds.x + bounds.width / 16 * sixteenths);
    for x in std::iter::once(beside).chain(across) {
        let spot = Point { x, y: last.center().y };
        let is_blank = reader.hit(spot)?.is_some_and(|hit| {
            let is_strip = matches!(hit.facts.role, Role::Toolbar | Role::TabGroup);
            (hit.element == reader.root && x == beside) || (is_strip && !hit.is_in_page())
        });
        if is_blank {
            return Ok(Some(spot));
        }
    }
    Ok(None)
}
