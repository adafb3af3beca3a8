//! The virtual pointer and keyboard of wlroots.

use std::cell::OnceCell;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{PersonInput, Point, Rect, Result, Subscription, UndoEntry};
use rustix::time::{ClockId, clock_gettime};
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::key_grab::{GrabbedInput, KeyGrab};
use super::layout::keymap_with;
use super::{InputDevices, Keyboard, SeatEvent, UndoStep, seat_probe};
use crate::wayland::activity::Activity;
use crate::wayland::compositor::lacks;
use crate::wayland::link::{Link, shared_memory};
use crate::wayland::scene::{Scene, around};

const XKB: u32 = 1;
/// What libinput reports for one notch.
const NOTCH: f64 = 15.0;

/// The virtual devices of one compositor. They are kept between actions, since the seat has no
/// keymap from when its last used keyboard goes until the next key.
pub struct VirtualDevices {
    socket: PathBuf,
    activity: Arc<Activity>,
    kept: Mutex<Option<Arc<Mutex<SharedDevices>>>>,
}

/// The connection and devices that last between actions.
struct SharedDevices {
    link: Link,
    /// None under a compositor that has only the virtual keyboard, such as COSMIC.
    pointer: Option<ZwlrVirtualPointerV1>,
    seat: WlSeat,
    keyboards: ZwpVirtualKeyboardManagerV1,
    keyboard: OnceCell<ZwpVirtualKeyboardV1>,
    keymap: Vec<u8>,
    activity: Arc<Activity>,
    /// The grab that delays the person's keys, with the number of [`KeyGrabGuard`]s.
    grab: Option<(KeyGrab, usize)>,
}

/// Delays the person's keys. They are delivered when the last of these is dropped.
struct KeyGrabGuard(Arc<Mutex<SharedDevices>>);

/// One action's use of the virtual devices.
struct OpenDevices {
    socket: PathBuf,
    kept: Arc<Mutex<SharedDevices>>,
    extent: Rect,
    theirs: Keyboard,
    has_temporary_keymap: bool,
    held: u32,
}

impl VirtualDevices {
    pub fn new(socket: &Path) -> Self {
        let activity = Arc::new(Activity::new(socket));
        Self { socket: socket.to_owned(), activity, kept: Mutex::default() }
    }

    fn kept(&self) -> Result<Arc<Mutex<SharedDevices>>> {
        let mut slot = self.kept.lock();
        let working = slot.take().filter(|kept| kept.lock().link.sync().is_ok());
        let new =
            || SharedDevices::new(&self.socket, &self.activity).map(|it| Arc::new(Mutex::new(it)));
        Ok(Arc::clone(slot.insert(working.map_or_else(new, Ok)?)))
    }

    pub fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput> {
        let events = self.activity.events(is_seat_borrowed)?;
        let Some(kept) = self.kept.lock().clone() else { return Ok(events.into()) };
        let SharedDevices { link, grab, .. } = &mut *kept.lock();
        grab.as_mut().map_or(Ok(events.into()), |(grab, _)| grab.person_input(link, events))
    }

    /// Delivers the keys that a killed host had kept.
    pub fn deliver(&self, strokes: &[GrabbedInput]) -> Result<()> {
        let (kept, mut down) = (self.kept()?, Vec::new());
        let mut kept = kept.lock();
        kept.repeat(strokes, &mut down).and_then(|()| kept.release(down))
    }

    /// Starts delaying the person's keys. None without a keyboard, and if the person has an input
    /// method.
    pub fn delay_keys(&self, undo: UndoEntry<UndoStep>) -> Result<Option<Subscription>> {
        let (shared, before) = (self.kept()?, self.activity.events(false)?);
        let SharedDevices { link, seat, grab, .. } = &mut *shared.lock();
        if grab.is_none() && !seat_probe::keymap(&self.socket)?.keymap.is_empty() {
            *grab = KeyGrab::start(link, seat, before, undo)?.map(|grab| (grab, 0));
        }
        Ok(grab.as_mut().map(|(_, delays)| {
            *delays += 1;
            Box::new(KeyGrabGuard(Arc::clone(&shared))) as Subscription
        }))
    }

    pub fn open(&self) -> Result<Box<dyn InputDevices>> {
        let outputs = Link::open(&self.socket)?.outputs()?;
        let extent = around(outputs.iter().map(|output| output.bounds));
        let (socket, kept) = (self.socket.clone(), self.kept()?);
        Ok(Box::new(OpenDevices {
            socket,
            kept,
            extent,
            theirs: Keyboard::default(),
            has_temporary_keymap: false,
            held: 0,
        }))
    }
}

impl SharedDevices {
    fn new(socket: &Path, activity: &Arc<Activity>) -> Result<Self> {
        let link = Link::open(socket)?;
        let (keyboards, seat) = (link.bind(1)?, link.bind(1)?);
        let pointers = link.bind::<ZwlrVirtualPointerManagerV1>(1).ok();
        let pointer = pointers.map(|it| it.create_virtual_pointer(Some(&seat), &link.handle, ()));
        let mut kept = Self {
            link,
            seat,
            pointer,
            keyboards,
            keyboard: OnceCell::new(),
            keymap: Vec::new(),
            activity: Arc::clone(activity),
            grab: None,
        };
        kept.link.sync().map(|()| kept)
    }

    /// Has `write` make requests, of which `count` are input events, and waits until they are handled.
    fn send(&mut self, count: usize, write: impl FnOnce(&Self)) -> Result<()> {
        Arc::clone(&self.activity).excluding(count, || {
            write(self);
            self.link.sync()
        })
    }

    /// Delivers what the grab has kept, and ends it. sway passes on no release of a key whose
    /// press went to the grab, so those that are still down are let go.
    fn end_grab(&mut self, mut grab: KeyGrab) -> Result<()> {
        let mut down = Vec::new();
        let mut deliver = |kept: &mut Self, grab: &mut KeyGrab| {
            while let Some(strokes) = grab.take_strokes(&mut kept.link)? {
                kept.repeat(&strokes, &mut down)?;
            }
            Ok(())
        };
        let delivered: Result<()> = deliver(self, &mut grab);
        grab.end();
        delivered.and(deliver(self, &mut grab))?;
        drop(grab);
        self.release(down)
    }

    fn release(&mut self, keys: Vec<u32>) -> Result<()> {
        let releases = keys.into_iter().map(|code| GrabbedInput::Key { code, down: false });
        self.repeat(&Vec::from_iter(releases), &mut Vec::new())
    }

    /// Replays grabbed input, and keeps `held` up to date with the keys that are down.
    fn repeat(&mut self, strokes: &[GrabbedInput], held: &mut Vec<u32>) -> Result<()> {
        for stroke in strokes {
            match *stroke {
                GrabbedInput::Keymap(ref keymap) => drop(self.load(keymap.as_bytes())?),
                // A virtual keyboard without a keymap may send nothing.
                _ if self.keymap.is_empty() => {}
                GrabbedInput::Modifiers([depressed, latched, locked, group]) => {
                    self.keyboard().modifiers(depressed, latched, locked, group);
                }
                GrabbedInput::Key { code, down } => {
                    held.retain(|other| *other != code);
                    held.extend(down.then_some(code));
                    self.keyboard().key(now(), code, down.into());
                }
            }
        }
        self.link.sync()
    }

    /// The virtual keyboard. It is made only once the person's has been probed, since the seat
    /// turns to a new one at once.
    fn keyboard(&self) -> &ZwpVirtualKeyboardV1 {
        self.keyboard.get_or_init(|| {
            self.keyboards.create_virtual_keyboard(&self.seat, &self.link.handle, ())
        })
    }

    /// Gives the virtual keyboard a keymap, and says whether it had another before.
    fn load(&mut self, keymap: &[u8]) -> Result<bool> {
        if keymap == self.keymap {
            return Ok(false);
        }
        let file = shared_memory(keymap, keymap.len() as u64)?;
        self.keyboard().keymap(XKB, file.as_fd(), keymap.len() as u32);
        self.keymap = keymap.to_vec();
        Ok(true)
    }
}

impl Drop for KeyGrabGuard {
    fn drop(&mut self) {
        let mut kept = self.0.lock();
        let is_last = |(_, delays): &mut (KeyGrab, usize)| {
            *delays -= 1;
            *delays == 0
        };
        if let Some((grab, _)) = kept.grab.take_if(is_last) {
            // It fails only with the connection, which takes the grab with it.
            let _ = kept.end_grab(grab);
        }
    }
}

impl OpenDevices {
    /// Sends the modifiers' state, since a virtual keyboard's keys set none by themselves.
    fn tell_modifiers(&self, kept: &SharedDevices) {
        let (locks, group) =
            if self.has_temporary_keymap { (0, 0) } else { (self.theirs.locks, self.theirs.group) };
        kept.keyboard().modifiers(self.held, 0, locks, group);
    }

    /// Writes the events. A move counts as two input events.
    fn write(&mut self, kept: &SharedDevices, events: &[SeatEvent]) {
        for event in events {
            let time = now();
            if let SeatEvent::Key { code, mask, down } = *event {
                self.tell_modifiers(kept);
                kept.keyboard().key(time, code, down.into());
                self.held = if down { self.held | mask } else { self.held & !mask };
                self.tell_modifiers(kept);
                continue;
            }
            let Some(pointer) = &kept.pointer else { continue };
            match *event {
                SeatEvent::Move(to) => {
                    let Rect { x, y, width, height } = self.extent;
                    let eighths = |length: i32| length.cast_unsigned().saturating_mul(8);
                    let (x, y) = (eighths(to.x - x), eighths(to.y - y));
                    let (width, height) = (eighths(width), eighths(height));
                    // Two steps inside the pixel. The first may only enter a window, after which
                    // Xwayland 24 would still click at the old place.
                    pointer.motion_absolute(time, x + 3, y + 2, width, height);
                    pointer.frame();
                    pointer.motion_absolute(time, x + 2, y + 2, width, height);
                }
                SeatEvent::Button { code, down } => {
                    pointer.button(
                        time,
                        code,
                        if down { ButtonState::Pressed } else { ButtonState::Released },
                    );
                }
                SeatEvent::Wheel { is_upright, is_back } => {
                    let axis =
                        if is_upright { Axis::VerticalScroll } else { Axis::HorizontalScroll };
                    let sign = if is_back { -1 } else { 1 };
                    pointer.axis_discrete(time, axis, NOTCH * f64::from(sign), sign);
                    pointer.axis_source(AxisSource::Wheel);
                }
                SeatEvent::Key { .. } => {}
            }
            pointer.frame();
        }
    }
}

impl InputDevices for OpenDevices {
    fn pointer(&mut self, scene: &Scene) -> Result<Option<Point>> {
        if scene.is_unplaced {
            return Ok(None);
        }
        seat_probe::pointer(&self.socket, || {
            self.kept.lock().send(1, |kept| {
                if let Some(pointer) = &kept.pointer {
                    pointer.motion(now(), 0.0, 0.0);
                    pointer.frame();
                }
            })
        })
    }

    fn keyboard(&mut self, keep_focus: bool) -> Result<Keyboard> {
        self.theirs = if keep_focus {
            seat_probe::keymap(&self.socket)
        } else {
            seat_probe::keyboard(&self.socket)
        }?;
        if self.theirs.keymap.is_empty() {
            self.theirs.keymap = keymap_with("").into_bytes();
        }
        self.use_keymap(None)?;
        Ok(self.theirs.clone())
    }

    fn send(&mut self, events: &[SeatEvent]) -> Result<()> {
        if self.theirs.keymap.is_empty()
            && events.iter().any(|it| matches!(it, SeatEvent::Key { .. }))
        {
            self.keyboard(true)?;
        }
        let is_pointing = events.iter().any(|it| !matches!(it, SeatEvent::Key { .. }));
        if is_pointing && self.kept.lock().pointer.is_none() {
            return Err(lacks("virtual pointer"));
        }
        let moves = events.iter().filter(|it| matches!(it, SeatEvent::Move(_))).count();
        Arc::clone(&self.kept).lock().send(events.len() + moves, |kept| self.write(kept, events))
    }

    fn can_set_keymap(&self) -> bool {
        true
    }

    fn use_keymap(&mut self, temporary: Option<&str>) -> Result<()> {
        let mut kept = self.kept.lock();
        self.has_temporary_keymap = temporary.is_some();
        if self.has_temporary_keymap {
            // A new map clears the locks without a word to the app, and Chromium would keep them.
            self.tell_modifiers(&kept);
        }
        if kept.load(temporary.map_or(&self.theirs.keymap, str::as_bytes))? {
            self.tell_modifiers(&kept);
        }
        kept.link.sync()
    }
}

impl Drop for OpenDevices {
    fn drop(&mut self) {
        if self.has_temporary_keymap {
            // Apps keep the last keyboard's map until another key is pressed.
            let _ = self.use_keymap(None);
        }
    }
}

/// The time, in the milliseconds that real devices count.
fn now() -> u32 {
    let time = clock_gettime(ClockId::Monotonic);
    (time.tv_sec * 1000 + time.tv_nsec / 1_000_000) as u32
}
