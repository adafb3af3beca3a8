//! The displays as the Wayland protocol tells them.

use platform::{Rect, Result};
use wayland_client::WEnum;
use wayland_client::protocol::wl_output::{self, Transform, WlOutput};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::Event;

use super::link::{Inbox, Link};
use super::scene::Screen;

pub struct Output {
    pub proxy: WlOutput,
    pub name: String,
    pub bounds: Rect,
    pub transform: Transform,
    /// Its width and height in pixels, before any rotation.
    pub pixels: (i32, i32),
}

impl Link {
    pub fn outputs(&mut self) -> Result<Vec<Output>> {
        let manager: ZxdgOutputManagerV1 = self.bind(2)?;
        let mut inboxes = Vec::new();
        let new_inbox = || {
            inboxes.push((Inbox::new(), Inbox::new()));
            inboxes[inboxes.len() - 1].0.clone()
        };
        let proxies: Vec<WlOutput> = self.bind_each(2, new_inbox).collect();
        for (proxy, (_, logical)) in proxies.iter().zip(&inboxes) {
            manager.get_xdg_output(proxy, &self.handle, logical.clone());
        }
        self.sync()?;
        let describe = |(proxy, (physical, logical)): (_, (Inbox<WlOutput>, Inbox<_>))| {
            let mut output = Output {
                proxy,
                name: String::new(),
                bounds: Rect::default(),
                transform: Transform::Normal,
                pixels: (0, 0),
            };
            physical.take().iter().for_each(|event| output.note_physical(event));
            logical.take().into_iter().for_each(|event| output.note_logical(event));
            output
        };
        Ok(proxies.into_iter().zip(inboxes).map(describe).collect())
    }
}

impl Output {
    fn note_physical(&mut self, event: &wl_output::Event) {
        match *event {
            wl_output::Event::Geometry { transform: WEnum::Value(transform), .. } => {
                self.transform = transform;
            }
            wl_output::Event::Mode { flags: WEnum::Value(flags), width, height, .. }
                if flags.contains(wl_output::Mode::Current) =>
            {
                self.pixels = (width, height);
            }
            _ => {}
        }
    }

    fn note_logical(&mut self, event: Event) {
        match event {
            Event::LogicalPosition { x, y } => (self.bounds.x, self.bounds.y) = (x, y),
            Event::LogicalSize { width, height } => {
                (self.bounds.width, self.bounds.height) = (width, height);
            }
            Event::Name { name } => self.name = name,
            _ => {}
        }
    }

    /// Its rotation, in quarter turns counter-clockwise.
    fn quarter_turns(&self) -> u16 {
        (u32::from(self.transform) % 4) as u16
    }

    pub fn screen(&self) -> Screen {
        let across = if self.quarter_turns() % 2 == 1 { self.pixels.1 } else { self.pixels.0 };
        Screen {
            name: self.name.clone(),
            bounds: self.bounds,
            visible_bounds: self.bounds,
            scale: f64::from(across) / f64::from(self.bounds.width.max(1)),
            rotation: self.quarter_turns() * 90,
        }
    }
}
