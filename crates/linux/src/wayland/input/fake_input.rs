//! KWin's input protocol.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use platform::{Point, Result};
use wayland_protocols_plasma::fake_input::client::org_kde_kwin_fake_input::OrgKdeKwinFakeInput;

use super::{InputDevices, Keyboard, SeatEvent, seat_probe};
use crate::wayland::activity::Activity;
use crate::wayland::bus::SessionBus;
use crate::wayland::kwin::LAYOUTS;
use crate::wayland::link::Link;
use crate::wayland::scene::Scene;

/// The distance that toolkits take for one notch of the wheel. The protocol has no notches.
const NOTCH: f64 = 10.0;

pub struct FakeInput {
    socket: PathBuf,
    link: Link,
    bus: SessionBus,
    activity: Arc<Activity>,
    input: OrgKdeKwinFakeInput,
    has_pressed: bool,
}

impl FakeInput {
    pub fn open(socket: &Path, bus: SessionBus, activity: Arc<Activity>) -> Result<Self> {
        let mut link = Link::open(socket)?;
        let input: OrgKdeKwinFakeInput = link.bind(4)?;
        input.authenticate(
            "Desktop Tools".into(),
            "Input from an agent that the person allowed".into(),
        );
        link.sync().map(|()| Self {
            socket: socket.to_owned(),
            link,
            bus,
            activity,
            input,
            has_pressed: false,
        })
    }

    fn write(&mut self, events: &[SeatEvent]) -> Result<()> {
        for event in events {
            match *event {
                SeatEvent::Move(to) => {
                    // Two steps inside the pixel, since the first may only enter a window.
                    self.input.pointer_motion_absolute(f64::from(to.x) + 0.25, to.y.into());
                    self.input.pointer_motion_absolute(to.x.into(), to.y.into());
                }
                SeatEvent::Button { code, down } => {
                    self.input.button(code, down.into());
                    self.has_pressed |= down;
                    if !self.has_pressed {
                        // KWin 6 lets go for a killed host, but apps hear of it with the next motion.
                        self.input.pointer_motion(0.0, 0.0);
                    }
                }
                SeatEvent::Wheel { is_upright, is_back } => {
                    self.input.axis((!is_upright).into(), if is_back { -NOTCH } else { NOTCH });
                }
                SeatEvent::Key { code, down, .. } => self.input.keyboard_key(code, down.into()),
            }
        }
        self.link.sync()
    }
}

impl InputDevices for FakeInput {
    fn pointer(&mut self, scene: &Scene) -> Result<Option<Point>> {
        seat_probe::pointer(&self.socket, || Ok(())).map(|_| scene.pointer)
    }

    fn keyboard(&mut self, keep_focus: bool) -> Result<Keyboard> {
        if !keep_focus {
            return seat_probe::keyboard(&self.socket);
        }
        let group = self.group().unwrap_or_default();
        Ok(Keyboard { group, hides_locks: true, ..seat_probe::keymap(&self.socket)? })
    }

    /// The layout in use. KWin tells none while it has a single layout.
    fn group(&mut self) -> Option<u32> {
        self.bus.call(LAYOUTS, "getLayout", &()).ok()
    }

    fn has_notches(&self) -> bool {
        false
    }

    /// Sends the events as one input event of ours, since KWin counts all that it reads at once as
    /// one activity.
    fn send(&mut self, events: &[SeatEvent]) -> Result<()> {
        Arc::clone(&self.activity).excluding(events.len().min(1), || self.write(events))
    }
}
