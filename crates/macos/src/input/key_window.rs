//! Making a window the one that its app sends keys to, without raising it.
//!
//! An inactive app drops a paste and many keys, and spends a click on becoming active. So the app
//! is told that it is active, and a click on a blank part of the title bar then picks the window.
//! Neither step changes anything that the window holds, so neither counts as a write, and a refusal
//! may still follow.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::MACOS_KEY_WINDOW_LIMIT;
use platform::{
    AppControl, Button, Code, Error, InputSession, KeyWindowState, Mode, Permit, Point, Process,
    Result, Role, StopToken, Window, WindowId,
};

use super::aim::is_blank_group;
use super::events::ActivationRecord;
use super::stream::EventStream;
use crate::Mac;
use crate::ax::attrs::ControlAttrs;
use crate::ax::{Control, Reader};
use crate::permissions::Permission;

/// A second click on a title bar within this time zooms the window.
const DOUBLE_CLICK: Duration = Duration::from_millis(1100);
const REACTION: Duration = Duration::from_millis(50);

/// Our latest click on a title bar in each app.
#[derive(Default)]
pub(crate) struct TitleClicks(Mutex<HashMap<Process, (WindowId, Instant)>>);

/// Runs just before a step that the person notices, and may refuse it.
type Check<'a> = &'a dyn Fn() -> Result<()>;

/// A window that is, or is to become, its app's key window.
#[derive(Clone, Copy)]
pub(crate) struct KeyWindow<'a> {
    pub mac: &'a Mac,
    pub window: &'a Window,
    pub stop: &'a StopToken,
}

impl Mac {
    pub(super) fn refuse_without_routing(&self) -> Result<()> {
        self.require(Permission::EventSynthesizing)?;
        self.system.missing_for_routing().map_or(Ok(()), |name| {
            let message = format!("This macOS lacks {name}, which events in the background need.");
            Err(Error::new(Code::ForegroundRequired, message))
        })
    }
}

impl<'a> KeyWindow<'a> {
    fn pid(self) -> u32 {
        self.window.app.process.pid
    }

    fn reader(self) -> Result<Option<Reader<'a>>> {
        self.mac.reader_if_any(self.window, self.stop)
    }

    /// Whether the person's keys go to another window of this app, and would follow ours.
    pub fn shares_app_with_person(self) -> Result<bool> {
        Ok(self.mac.system.front_pid() == Some(self.pid()) && !self.is_key()?)
    }

    /// Whether the window has the person's focus.
    pub fn is_in_front(self) -> Result<bool> {
        Ok(self.mac.system.front_pid() == Some(self.pid()) && self.is_key()?)
    }

    pub fn is_key(self) -> Result<bool> {
        match self.reader()? {
            Some(reader) => reader.is_focused_window(),
            None => Ok(self.mac.front_window_of(self.pid()) == Some(self.window.id)),
        }
    }

    pub fn refuse_under_sheet(self) -> Result<()> {
        let has_sheet = self.reader()?.map_or(Ok(false), |reader| reader.has_sheet())?;
        if has_sheet { Err(Code::BlockedByDialog.into()) } else { Ok(()) }
    }

    /// Fails where keys in the background cannot reach the window.
    pub fn refuse_without_keys(self) -> Result<()> {
        if self.mac.panel_contents(self.window).is_some() {
            let message =
                "This panel is drawn by another process, which takes no keys in the background.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        self.refuse_without_events()
    }

    fn refuse_without_events(self) -> Result<()> {
        if self.shares_app_with_person()? {
            let message = "The person is working in another window of this app.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        self.mac.refuse_without_routing()
    }

    /// Makes the window key before the checks, since only then does it name its focused control.
    /// Once the action sends, a window that is no longer key must stay so, for the checks to see
    /// that.
    pub fn reveal_focus(self, session: &InputSession) -> Result<()> {
        let Some(reader) = self.reader()? else { return Ok(()) };
        if session.has_begun_sending() || reader.is_focused_window()? || reader.focused()?.is_some()
        {
            return Ok(());
        }
        self.refuse_under_sheet()?;
        if session.mode() == Mode::Foreground {
            return session.bring_forward(self.window, self.stop).map(drop);
        }
        // The click on the title bar would close a menu.
        if self.mac.menus_of(self.pid())?.is_empty() {
            self.refuse_without_keys()?;
            session.guard_against_app(self.window.app.process, Some(self.window.id))?;
            self.make_key_in(session, &|| self.stop.check())?;
            session.note_wait();
        }
        Ok(())
    }

    /// Prepares the window for a menu command, which the app's main window gets once the app
    /// believes that it is active.
    pub fn make_main(self, permit: &Permit) -> Result<()> {
        if self.mac.main_window(self.window.app.process) != Some(self.window.id) {
            return self.make_key(permit);
        }
        self.refuse_under_sheet()?;
        if self.believes_it_is_active() || self.mac.system.missing_for_routing().is_some() {
            return Ok(());
        }
        permit.check()?;
        self.tell_it_is_active()?;
        self.stop.pause(REACTION)
    }

    fn believes_it_is_active(self) -> bool {
        let app = self.mac.system.app_element(self.pid());
        app.value("AXFrontmost").is_ok_and(|it| it.is_true())
    }

    fn tell_it_is_active(self) -> Result<()> {
        self.mac.system.post_record(self.pid(), &ActivationRecord::new(self.window.id as u32))
    }

    /// Makes the window key. The waits do not go through the permit, whose check of the pixels
    /// would fail for a window that is redrawn as active. The first write checks all else again.
    pub fn make_key(self, permit: &Permit) -> Result<()> {
        self.make_key_in(permit.session(), &|| permit.check())
    }

    fn make_key_in(self, session: &InputSession, check: Check) -> Result<()> {
        self.refuse_without_events()?;
        let last_click = self.mac.title_clicks.0.lock().get(&self.window.app.process).copied();
        let was_clicked = last_click.is_some_and(|(window, _)| window == self.window.id);
        if self.mac.system.front_pid() == Some(self.pid())
            || (was_clicked && self.believes_it_is_active() && self.is_key()?)
        {
            session.note_key_window(KeyWindowState::AlreadyKey);
            return Ok(());
        }
        let since = last_click.map_or(DOUBLE_CLICK, |(_, at)| at.elapsed());
        self.stop.pause(DOUBLE_CLICK.saturating_sub(since))?;
        // The person may have come to this app meanwhile.
        self.refuse_without_events()?;
        let spot = self.reader()?.as_ref().map_or(Ok(None), blank_spot)?;
        check()?;
        session.note_key_window(KeyWindowState::NotKey);
        self.tell_it_is_active()?;
        spot.map_or(Ok(()), |spot| self.click_title(spot))?;
        self.stop.pause(REACTION)?;
        if crate::poll_until(self.stop, MACOS_KEY_WINDOW_LIMIT, || self.is_key())? {
            session.note_key_window(KeyWindowState::MadeKey);
            return Ok(());
        }
        let message = "In the background, the app's keys go to another of its windows.";
        Err(Error::new(Code::ForegroundRequired, message))
    }

    /// As [`Self::make_key`]. Chromium drops clicks until its title bar has had one, although it
    /// names the window as focused before that.
    pub fn make_key_for_clicks(self, permit: &Permit) -> Result<()> {
        if let Some(reader) = self.reader()?.filter(|it| it.app.is_chromium)
            && !self.is_in_front()?
            && blank_spot(&reader)?.is_none()
        {
            let message =
                "The window has no blank title bar, so it takes no click in the background.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        self.make_key(permit)
    }

    fn click_title(self, spot: Point) -> Result<()> {
        let Self { mac, window, stop } = self;
        let address = mac.address_in(window, (window.id as u32, window.bounds));
        let clicked = EventStream::for_title_bar(mac, stop, address)
            .run(|it| it.click(spot, Button::Left, 1, 0));
        let mut clicks = mac.title_clicks.0.lock();
        clicks.retain(|process, _| mac.system.process(process.pid) == Some(*process));
        clicks.insert(window.app.process, (window.id, Instant::now()));
        clicked
    }
}

/// A point of the title bar where a click does nothing. An app may draw anything there without
/// describing it. So the window itself counts as blank only next to its own buttons, and elsewhere
/// only a toolbar or a strip of tabs does. Chromium's strip is an empty group.
fn blank_spot(reader: &Reader) -> Result<Option<Point>> {
    let mut buttons = Vec::new();
    for button in reader.root.values(["AXCloseButton", "AXMinimizeButton", "AXZoomButton"])? {
        let attrs = button.element().map(|it| reader.attrs_if_present(&it)).transpose()?;
        buttons.extend(attrs.flatten().and_then(|it| it.bounds));
    }
    let Some(last) = buttons.into_iter().max_by_key(|it| it.right()) else { return Ok(None) };
    let (bounds, beside) = (reader.window.bounds, last.right().saturating_add(5));
    let across = (3..16).rev().map(|sixteenths| bounds.x + bounds.width / 16 * sixteenths);
    for x in std::iter::once(beside).chain(across) {
        let spot = Point { x, y: last.center().y };
        let Some(hit) = reader.hit(spot)? else { continue };
        let is_strip =
            matches!(hit.attrs.role, Role::Toolbar | Role::TabGroup) && !hit.is_in_page();
        if (hit.element == reader.root && x == beside)
            || is_strip
            || (reader.app.is_chromium && is_empty_strip(reader, &hit, spot)?)
        {
            return Ok(Some(spot));
        }
    }
    Ok(None)
}

/// Whether the hit is an empty group with no control beneath it. A group much taller than a strip of
/// tabs may be a page that is not described.
fn is_empty_strip(reader: &Reader, hit: &Control, spot: Point) -> Result<bool> {
    const TALLEST: i32 = 100;
    let lies_beneath = |it: &ControlAttrs| {
        (it.role.is_pressable() || it.role == Role::WebArea)
            && it.bounds.is_some_and(|it| it.contains(spot))
    };
    Ok(hit.attrs.bounds.is_some_and(|it| it.height <= TALLEST)
        && is_blank_group(reader, hit)?
        && reader.find(lies_beneath)?.is_none())
}
