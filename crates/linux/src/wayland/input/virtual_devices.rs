//! The virtual pointer and keyboard of wlroots.

use std::cell::OnceCell;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Point, Rect, Result};
use rustix::time::{ClockId, clock_gettime};
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::layout::keymap_with;
use super::{Devices, Event, Keyboard, sounding};
use crate::wayland::link::{Link, shared_memory};
use crate::wayland::scene::{Scene, around};

const XKB: u32 = 1;
/// What libinput reports for one notch.
const NOTCH: f64 = 15.0;

/// They are kept, since the seat has no keymap from when its last used keyboard goes until the next key.
pub struct VirtualDevices {
    socket: PathBuf,
    kept: Mutex<Option<Arc<Mutex<Kept>>>>,
}

struct Kept {
    link: Link,
    pointer: ZwlrVirtualPointerV1,
    seat: WlSeat,
    keyboards: ZwpVirtualKeyboardManagerV1,
    keyboard: OnceCell<ZwpVirtualKeyboardV1>,
    keymap: Vec<u8>,
}

struct InUse {
    socket: PathBuf,
    kept: Arc<Mutex<Kept>>,
    extent: Rect,
    theirs: Keyboard,
    is_lent: bool,
    held: u32,
}

impl VirtualDevices {
    pub fn new(socket: &Path) -> Self {
        Self { socket: socket.to_owned(), kept: Mutex::default() }
    }

    pub fn open(&self) -> Result<Box<dyn Devices>> {
        let outputs = Link::open(&self.socket)?.outputs()?;
        let extent = around(outputs.iter().map(|output| output.bounds));
        let mut slot = self.kept.lock();
        let working = slot.take().filter(|kept| kept.lock().link.sync().is_ok());
        let kept = working
            .map_or_else(|| Kept::new(&self.socket).map(|it| Arc::new(Mutex::new(it))), Ok)?;
        let (theirs, is_lent, held) = Default::default();
        let (socket, kept) = (self.socket.clone(), Arc::clone(slot.insert(kept)));
        Ok(Box::new(InUse { socket, kept, extent, theirs, is_lent, held }))
    }
}

impl Kept {
    fn new(socket: &Path) -> Result<Self> {
        let link = Link::open(socket)?;
        let (pointers, keyboards, seat): (ZwlrVirtualPointerManagerV1, _, _) =
            (link.bind(1)?, link.bind(1)?, link.bind(1)?);
        let pointer = pointers.create_virtual_pointer(Some(&seat), &link.handle, ());
        let mut kept =
            Self { link, seat, pointer, keyboards, keyboard: OnceCell::new(), keymap: Vec::new() };
        kept.link.sync().map(|()| kept)
    }

    /// Made only once the person's has been sounded, since the seat turns to a new one at once.
    fn keyboard(&self) -> &ZwpVirtualKeyboardV1 {
        self.keyboard.get_or_init(|| {
            self.keyboards.create_virtual_keyboard(&self.seat, &self.link.handle, ())
        })
    }

    /// Says whether it had another before.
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

impl InUse {
    /// A virtual keyboard's keys set no modifier by themselves.
    fn tell_modifiers(&self, kept: &Kept) {
        let (locks, group) =
            if self.is_lent { (0, 0) } else { (self.theirs.locks, self.theirs.group) };
        kept.keyboard().modifiers(self.held, 0, locks, group);
    }
}

impl Devices for InUse {
    fn pointer(&mut self, scene: &Scene) -> Result<Option<Point>> {
        if scene.is_unplaced {
            return Ok(None);
        }
        sounding::pointer(&self.socket, || {
            let mut kept = self.kept.lock();
            kept.pointer.motion(now(), 0.0, 0.0);
            kept.pointer.frame();
            kept.link.sync()
        })
    }

    fn keyboard(&mut self, gently: bool) -> Result<Keyboard> {
        self.theirs =
            if gently { sounding::keymap(&self.socket) } else { sounding::keyboard(&self.socket) }?;
        if self.theirs.keymap.is_empty() {
            self.theirs.keymap = keymap_with("").into_bytes();
        }
        self.use_keymap(None)?;
        Ok(self.theirs.clone())
    }

    fn send(&mut self, events: &[Event]) -> Result<()> {
        if self.theirs.keymap.is_empty() && events.iter().any(|it| matches!(it, Event::Key { .. }))
        {
            self.keyboard(true)?;
        }
        let kept = Arc::clone(&self.kept);
        let mut kept = kept.lock();
        for event in events {
            let (pointer, time) = (&kept.pointer, now());
            match *event {
                Event::Move(to) => {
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
                Event::Button { code, down } => {
                    pointer.button(
                        time,
                        code,
                        if down { ButtonState::Pressed } else { ButtonState::Released },
                    );
                }
                Event::Wheel { is_upright, is_back } => {
                    let axis =
                        if is_upright { Axis::VerticalScroll } else { Axis::HorizontalScroll };
                    let sign = if is_back { -1 } else { 1 };
                    pointer.axis_discrete(time, axis, NOTCH * f64::from(sign), sign);
                    pointer.axis_source(AxisSource::Wheel);
                }
                Event::Key { code, mask, down } => {
                    self.tell_modifiers(&kept);
                    kept.keyboard().key(time, code, down.into());
                    self.held = if down { self.held | mask } else { self.held & !mask };
                    self.tell_modifiers(&kept);
                    continue;
                }
            }
            pointer.frame();
        }
        kept.link.sync()
    }

    fn lends_keys(&self) -> bool {
        true
    }

    fn use_keymap(&mut self, lent: Option<&str>) -> Result<()> {
        let mut kept = self.kept.lock();
        self.is_lent = lent.is_some();
        if self.is_lent {
            // A new map clears the locks without a word to the app, and Chromium would keep them.
            self.tell_modifiers(&kept);
        }
        if kept.load(lent.map_or(&self.theirs.keymap, str::as_bytes))? {
            self.tell_modifiers(&kept);
        }
        kept.link.sync()
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        if self.is_lent {
            // Apps keep the last keyboard's map until another key is pressed.
            let _ = self.use_keymap(None);
        }
    }
}

/// In the milliseconds that real devices count.
fn now() -> u32 {
    let time = clock_gettime(ClockId::Monotonic);
    (time.tv_sec * 1000 + time.tv_nsec / 1_000_000) as u32
}
