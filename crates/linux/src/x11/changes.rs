//! News of windows and their pixels.

use std::sync::Arc;
use std::time::Duration;

use platform::{Bell, Stop, Subscription};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{self, Damage, ReportLevel};
use x11rb::protocol::xproto::Window;

use super::events::Tracker;
use super::server::Result;
use super::windows::follow;
use super::{X11, xid};

/// A window has settled when it has painted nothing for about two frames.
const QUIET: Duration = Duration::from_millis(35);
/// A browser answers a ping before its page has seen the input, so its first paint comes later.
const BROWSER_LAG: Duration = Duration::from_millis(150);
/// An animation never settles.
const SETTLE_LIMIT: Duration = Duration::from_millis(400);

impl X11 {
    pub fn watch(
        self: &Arc<Self>,
        window: Option<&platform::Window>,
        bell: &Bell,
    ) -> Result<Subscription> {
        let server = &self.server;
        let news = self.watch_windows(bell);
        for id in server.property(server.root, server.atoms._NET_CLIENT_LIST)?.words()? {
            follow(server, id)?;
        }
        let paints = window.map(|window| self.watch_paints(xid(window), bell)).transpose()?;
        server.sync()?;
        Ok(Box::new((news, paints)))
    }

    /// Rings when a window that was listed before, or a popup, comes, goes or changes.
    pub(super) fn watch_windows(&self, bell: &Bell) -> Tracker<()> {
        let mailbox = self.mailbox;
        self.events.track(bell, (), move |(), event| match event {
            Event::PropertyNotify(change) => change.window != mailbox,
            Event::MapNotify(_) | Event::UnmapNotify(_) => true,
            Event::ConfigureNotify(_) | Event::DestroyNotify(_) => true,
            _ => false,
        })
    }

    fn watch_paints(self: &Arc<Self>, window: Window, bell: &Bell) -> Result<Paints> {
        let (x11, damage) = (Arc::clone(self), self.server.conn.generate_id()?);
        let count = self.events.track(bell, 0, move |count, event| {
            let painted = matches!(event, Event::DamageNotify(paint) if paint.damage == damage);
            if painted {
                *count += 1;
                // Only an emptied damage reports again.
                let _ = damage::subtract(&x11.server.conn, damage, x11rb::NONE, x11rb::NONE);
                let _ = x11.server.conn.flush();
            }
            painted
        });
        damage::create(&self.server.conn, damage, window, ReportLevel::NON_EMPTY)?.ignore_error();
        Ok(Paints { x11: Arc::clone(self), damage, count })
    }

    /// Returns when the app has worked through its events and stopped painting.
    pub fn settle(self: &Arc<Self>, window: &platform::Window, stop: &Stop) -> Result<()> {
        let stop = stop.within(SETTLE_LIMIT);
        let paints = self.watch_paints(xid(window), stop.bell())?;
        // A new damage reports once without any paint.
        self.now()?;
        let mut seen = paints.count.get();
        self.ping(window, &stop)?;
        let mut patience = if self.toolkit(window)?.is_browser() { BROWSER_LAG } else { QUIET };
        let newer = |seen| Some(paints.count.get()).filter(|count| *count != seen);
        while let Ok(count) = stop.within(patience).wait_for(|| newer(seen)) {
            stop.check()?;
            (seen, patience) = (count, QUIET);
        }
        Ok(())
    }
}

struct Paints {
    x11: Arc<X11>,
    damage: Damage,
    count: Tracker<u64>,
}

impl Drop for Paints {
    fn drop(&mut self) {
        // It is gone already if its window is.
        let _ = damage::destroy(&self.x11.server.conn, self.damage);
        let _ = self.x11.server.conn.flush();
    }
}
