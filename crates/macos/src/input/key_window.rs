//! Making a window the one that its app sends keys to, without raising it.
//!
//! An inactive app drops a paste and many keys, and spends a click on becoming active. It is told
//! that it is active, and a click on a blank part of the title bar then picks the window.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Button, Code, Error, Point, Result, Role, SendError};

use super::events::ActivationRecord;
use super::sending::Sending;
use crate::ax::Reader;

/// A second click on a title bar within this time zooms the window.
const DOUBLE_CLICK: Duration = Duration::from_millis(1100);
const REACTION: Duration = Duration::from_millis(50);
const LONGEST_REACTION: Duration = Duration::from_millis(500);

/// When each app last had one.
#[derive(Default)]
pub(crate) struct TitleClicks(Mutex<HashMap<u32, Instant>>);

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
        if self.shares_app_with_person()? {
            let message = "The person is working in another window of this app.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        self.refuse_without_routing()
    }

    /// It changes nothing that the window holds, so a refusal may still follow.
    pub(crate) fn make_key(self) -> Result<()> {
        let (system, pid) = (&*self.mac.system, self.pid());
        if self.loan.is_some() {
            return Ok(());
        }
        self.refuse_without_keys()?;
        let believes = system.app_element(pid).value("AXFrontmost").is_ok_and(|it| it.is_true());
        if system.front_pid() == Some(pid) || (believes && self.is_key_window()?) {
            return Ok(());
        }
        let spot = self.reader_if_any()?.as_ref().map_or(Ok(None), blank_spot)?;
        self.stop.check_before_input()?;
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

    fn click_title(self, spot: Point) -> Result<()> {
        let clicks = &self.mac.title_clicks.0;
        let last = clicks.lock().get(&self.pid()).copied();
        self.stop
            .pause(last.map_or(Duration::ZERO, |it| DOUBLE_CLICK.saturating_sub(it.elapsed())))?;
        let clicked = self.stream(self.surface()).run(|it| it.click(spot, Button::Left, 1, 0));
        clicks.lock().retain(|_, it| it.elapsed() < DOUBLE_CLICK);
        clicks.lock().insert(self.pid(), Instant::now());
        clicked.map_err(|(SendError::NotSent(error) | SendError::MaybeSent { error, .. })| error)
    }
}

/// A place beside the close button where nothing but the frame is hit. A window without that
/// button may have content anywhere.
fn blank_spot(reader: &Reader) -> Result<Option<Point>> {
    let Some(close) = reader.root.element("AXCloseButton")? else { return Ok(None) };
    let Some(close) = reader.facts_if_there(&close)?.and_then(|it| it.bounds) else {
        return Ok(None);
    };
    let bounds = reader.window.bounds;
    for sixteenths in (3..16).rev() {
        let spot = Point { x: bounds.x + bounds.width / 16 * sixteenths, y: close.center().y };
        let is_blank = reader.hit(spot)?.is_some_and(|hit| {
            let is_strip = matches!(hit.facts.role, Role::Toolbar | Role::TabGroup);
            hit.element == reader.root || (is_strip && !hit.is_in_page())
        });
        if is_blank {
            return Ok(Some(spot));
        }
    }
    Ok(None)
}
