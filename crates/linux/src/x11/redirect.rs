//! Giving a window storage of its own, so that its covered parts have pixels.
//!
//! The server fills new storage from the screen, that is with the cover's pixels, and asks the app
//! to repaint. Nothing may be read until Damage shows that all of those have been painted over.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::X11_REDIRECTION_LIFETIME;
use platform::{Notifier, Rect};
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{self, Redirect as Update};
use x11rb::protocol::damage::{self, Damage, ReportLevel};
use x11rb::protocol::xfixes::{self, Region};
use x11rb::protocol::xproto::{ConnectionExt as _, EXPOSE_EVENT, EventMask, ExposeEvent, Window};
use x11rb::protocol::{Event, shape};

use super::X11;
use super::events::Tracker;
use super::server::{Result, ServerGrab, to_rectangle, unless_gone};
use super::stack::frame_of;
use super::tasks::TaskKind;

/// The redirected windows, each with the time at which it expires.
#[derive(Default)]
pub struct Redirects(Mutex<HashMap<Window, (Arc<Redirect>, Instant)>>);

impl Redirects {
    pub fn forget(&self) {
        self.0.lock().clear();
    }
}

/// One window's redirection, and how much of it has been repainted. It ends when dropped.
pub struct Redirect {
    x11: Arc<X11>,
    window: Window,
    /// The part of the window that is captured.
    area: Rect,
    /// Set when the server has thrown the storage away, as it does when the window is unmapped.
    lost: Tracker<bool>,
    pub damage: Damage,
    /// What was hidden, and the app has not painted since.
    unpainted: Region,
    /// The part of that which not even the window's background was painted over.
    foreign: Region,
    /// All that the app has not painted since. What is in view may have been covered until just now.
    unconfirmed: Region,
    scratch: Region,
    /// Whether the pixels are known to be the window's own. Once they are, they stay so.
    pub verified: Mutex<bool>,
}

/// How far an app has come with repainting a redirected window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repaint {
    /// Some of the cover's pixels remain.
    Foreign,
    /// Some parts show only the window's background.
    Background,
    /// What was in view already has not been painted again.
    Unconfirmed,
    Complete,
}

impl X11 {
    /// Redirects a window, or renews its redirection. `area` is in the window's coordinates.
    pub(super) fn redirect(self: &Arc<Self>, window: Window, area: Rect) -> Result<Arc<Redirect>> {
        // This brings `lost` up to date with everything that has happened so far.
        self.now()?;
        let mut redirects = self.redirects.0.lock();
        let kept = redirects.remove(&window).map(|(redirect, _)| redirect);
        let redirect = match kept.filter(|kept| kept.area == area && !kept.lost.get()) {
            Some(redirect) => redirect,
            None => Arc::new(Redirect::begin(self, window, area)?),
        };
        redirects
            .insert(window, (Arc::clone(&redirect), Instant::now() + X11_REDIRECTION_LIFETIME));
        drop(redirects);
        let x11 = Arc::clone(self);
        self.tasks.set(TaskKind::Redirects, move || {
            let mut redirects = x11.redirects.0.lock();
            redirects.retain(|_, (kept, until)| Instant::now() < *until && !kept.lost.get());
            redirects.values().map(|(_, until)| *until).min()
        });
        Ok(redirect)
    }
}

impl Redirect {
    fn begin(x11: &Arc<X11>, window: Window, area: Rect) -> Result<Self> {
        let conn = &x11.server.conn;
        x11.follow(window)?;
        let frame = frame_of(&x11.server, window)?;
        let redirect = Self {
            x11: Arc::clone(x11),
            window,
            area,
            lost: track_loss(x11, &x11.tasks.notifier, [window, frame]),
            damage: conn.generate_id()?,
            unpainted: conn.generate_id()?,
            foreign: conn.generate_id()?,
            unconfirmed: conn.generate_id()?,
            scratch: conn.generate_id()?,
            verified: Mutex::new(false),
        };
        redirect.start(!redirect.has_storage()?)?;
        Ok(redirect)
    }

    /// Whether another client has redirected the window already, so that nothing will be repainted.
    fn has_storage(&self) -> Result<bool> {
        let conn = &self.x11.server.conn;
        let pixmap = conn.generate_id()?;
        let named = unless_gone(composite::name_window_pixmap(conn, self.window, pixmap)?.check())?;
        conn.free_pixmap(pixmap)?.ignore_error();
        Ok(named.is_some())
    }

    /// Redirects the window and asks for a repaint. A server grab keeps the app's painting apart
    /// from the server's own.
    fn start(&self, expect_repaint: bool) -> Result<()> {
        let Self { window, damage, unpainted, foreign, unconfirmed, scratch, .. } = *self;
        let conn = &self.x11.server.conn;
        let grab = ServerGrab::new(&self.x11.server)?;
        let whole = to_rectangle(self.area);
        xfixes::create_region(conn, unconfirmed, &[whole])?;
        xfixes::create_region(conn, unpainted, expect_repaint.then_some(whole).as_slice())?;
        xfixes::create_region_from_window(conn, foreign, window, shape::SK::BOUNDING)?;
        xfixes::intersect_region(conn, unpainted, foreign, unpainted)?;
        composite::create_region_from_border_clip(conn, scratch, window)?;
        xfixes::subtract_region(conn, unpainted, scratch, unpainted)?;
        damage::create(conn, damage, window, ReportLevel::NON_EMPTY)?;
        damage::subtract(conn, damage, NONE, NONE)?;
        let redirected = composite::redirect_window(conn, window, Update::AUTOMATIC)?;
        damage::subtract(conn, damage, NONE, scratch)?;
        xfixes::subtract_region(conn, unpainted, scratch, foreign)?;
        let exposure = ExposeEvent {
            response_type: EXPOSE_EVENT,
            window,
            x: whole.x.cast_unsigned(),
            y: whole.y.cast_unsigned(),
            width: whole.width,
            height: whole.height,
            ..ExposeEvent::default()
        };
        conn.send_event(false, window, EventMask::EXPOSURE, exposure)?.ignore_error();
        drop(grab);
        Ok(redirected.check()?)
    }

    /// How far the repaint has come. After this, the next paint raises a `DamageNotify`.
    pub fn repaint(&self) -> Result<Repaint> {
        let Self { damage, unpainted, foreign, unconfirmed, scratch, .. } = *self;
        let conn = &self.x11.server.conn;
        damage::subtract(conn, damage, NONE, scratch)?;
        let stages = [
            (foreign, Repaint::Foreign),
            (unpainted, Repaint::Background),
            (unconfirmed, Repaint::Unconfirmed),
        ];
        for (region, _) in stages {
            xfixes::subtract_region(conn, region, scratch, region)?;
        }
        for (region, stage) in stages {
            if !xfixes::fetch_region(conn, region)?.reply()?.rectangles.is_empty() {
                return Ok(stage);
            }
        }
        Ok(Repaint::Complete)
    }
}

fn track_loss(x11: &X11, notifier: &Notifier, windows: [Window; 2]) -> Tracker<bool> {
    x11.events.track(notifier, false, move |lost, event| {
        let window = match event {
            Event::UnmapNotify(event) => event.window,
            Event::DestroyNotify(event) => event.window,
            _ => return false,
        };
        *lost |= windows.contains(&window);
        *lost
    })
}

impl Drop for Redirect {
    fn drop(&mut self) {
        // The first two went with the window if that has closed.
        let conn = &self.x11.server.conn;
        let _ = composite::unredirect_window(conn, self.window, Update::AUTOMATIC);
        let _ = damage::destroy(conn, self.damage);
        for region in [self.unpainted, self.foreign, self.unconfirmed, self.scratch] {
            let _ = xfixes::destroy_region(conn, region);
        }
        let _ = conn.flush();
    }
}
