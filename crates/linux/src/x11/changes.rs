//! Watching for changes to windows and their pixels.

use std::sync::Arc;

use platform::{Notifier, Rect, Subscription};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{self, Damage, ReportLevel};
use x11rb::protocol::xproto::Window;

use super::events::Tracker;
use super::server::{Result, to_rect};
use super::{X11, xid};

impl X11 {
    pub fn watch(
        self: &Arc<Self>,
        window: Option<&platform::Window>,
        notifier: &Notifier,
    ) -> Result<Subscription> {
        let server = &self.server;
        let changes = self.watch_windows(notifier);
        for id in server.property(server.root, server.atoms._NET_CLIENT_LIST)?.words()? {
            self.follow(id)?;
        }
        let paints = window.map(|window| self.watch_paints(xid(window), notifier)).transpose()?;
        server.sync()?;
        Ok(Box::new((changes, paints)))
    }

    /// Notifies when a window that was listed before, or a popup, comes, goes or changes.
    pub(super) fn watch_windows(&self, notifier: &Notifier) -> Tracker<()> {
        let hidden_window = self.hidden_window;
        self.events.track(notifier, (), move |(), event| match event {
            Event::PropertyNotify(change) => change.window != hidden_window,
            Event::MapNotify(_) | Event::UnmapNotify(_) => true,
            Event::ConfigureNotify(_) | Event::DestroyNotify(_) => true,
            _ => false,
        })
    }

    pub(super) fn watch_paints(
        self: &Arc<Self>,
        window: Window,
        notifier: &Notifier,
    ) -> Result<Paints> {
        let (x11, damage) = (Arc::clone(self), self.server.conn.generate_id()?);
        let areas = self.events.track(notifier, None, move |all: &mut Option<Rect>, event| {
            let Event::DamageNotify(paint) = event else { return false };
            if paint.damage == damage {
                let area = to_rect(paint.area);
                *all = Some(all.map_or(area, |all| all.union(area)));
                // Only an emptied damage reports the same area again.
                let _ = damage::subtract(&x11.server.conn, damage, x11rb::NONE, x11rb::NONE);
                let _ = x11.server.conn.flush();
            }
            paint.damage == damage
        });
        damage::create(&self.server.conn, damage, window, ReportLevel::BOUNDING_BOX)?
            .ignore_error();
        Ok(Paints { x11: Arc::clone(self), damage, areas })
    }
}

/// Collects the areas that are painted in one window, until it is dropped.
pub struct Paints {
    x11: Arc<X11>,
    damage: Damage,
    areas: Tracker<Option<Rect>>,
}

impl Paints {
    /// The area that holds all that was painted since this was last asked.
    pub fn take(&self) -> Option<Rect> {
        self.areas.state().take()
    }
}

impl Drop for Paints {
    fn drop(&mut self) {
        // It is gone already if its window is.
        let _ = damage::destroy(&self.x11.server.conn, self.damage);
        let _ = self.x11.server.conn.flush();
    }
}
