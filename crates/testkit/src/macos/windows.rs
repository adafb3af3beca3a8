//! What the window server shows.

use std::ffi::{CStr, c_void};

use objc2_core_foundation::{CFArray, CFBoolean, CFDictionary, CFNumber, CFString, CFType};
use objc2_core_graphics::{
    CGDisplayBounds, CGMainDisplayID, CGWindowListCopyWindowInfo, CGWindowListOption,
};
use rustix::process::Signal;

use super::accessibility::Element;
use crate::{Bounds, Desk, WindowId, is_running, process, until_some};

const MENU_LAYER: i64 = 101;
/// The least side of a window. Apps own smaller strips and badges, which are no windows to a
/// person.
const SMALLEST_SIDE: u32 = 60;

type Facts = CFDictionary<CFString, CFType>;

pub(super) struct Window {
    pub id: WindowId,
    pub pid: u32,
    pub title: String,
    pub bounds: Bounds,
    pub is_shown: bool,
    layer: i64,
}

impl Window {
    fn read(facts: &Facts) -> Option<Self> {
        let get = |facts: &Facts, key: &str| facts.get(&CFString::from_str(key));
        let number =
            |facts: &Facts, key: &str| get(facts, key)?.downcast::<CFNumber>().ok()?.as_f64();
        let place = get(facts, "kCGWindowBounds")?.downcast::<CFDictionary>().ok()?;
        // SAFETY: It holds numbers by name.
        let place: &Facts = unsafe { place.cast_unchecked() };
        let title = get(facts, "kCGWindowName").and_then(|it| it.downcast::<CFString>().ok());
        let shown =
            get(facts, "kCGWindowIsOnscreen").and_then(|it| it.downcast::<CFBoolean>().ok());
        Some(Self {
            id: number(facts, "kCGWindowNumber")? as WindowId,
            pid: number(facts, "kCGWindowOwnerPID")? as u32,
            title: title.map(|title| title.to_string()).unwrap_or_default(),
            bounds: Bounds {
                x: number(place, "X")? as i32,
                y: number(place, "Y")? as i32,
                width: number(place, "Width")? as u32,
                height: number(place, "Height")? as u32,
            },
            is_shown: shown.is_some_and(|shown| shown.as_bool()),
            layer: number(facts, "kCGWindowLayer")? as i64,
        })
    }

    pub fn is_ordinary(&self) -> bool {
        self.layer == 0 && self.bounds.width.min(self.bounds.height) >= SMALLEST_SIDE
    }

    pub fn is_menu(&self) -> bool {
        self.layer == MENU_LAYER
    }

    /// The window's accessibility element. None for a sheet or a closed window, which the app does
    /// not list.
    pub fn element(&self) -> Option<Element> {
        let has_title = |it: &Element| it.text("AXTitle").is_some_and(|it| it == self.title);
        Element::app(self.pid).list("AXWindows").into_iter().find(has_title)
    }
}

fn list(which: CGWindowListOption) -> Vec<Window> {
    let rows = CGWindowListCopyWindowInfo(which, 0).expect("the window server answers");
    // SAFETY: It is documented to hold dictionaries with names for keys.
    let rows: &CFArray<Facts> = unsafe { rows.cast_unchecked() };
    rows.iter().filter_map(|facts| Window::read(&facts)).collect()
}

pub(super) fn all() -> Vec<Window> {
    list(CGWindowListOption::OptionAll)
}

/// The windows on screen, front to back.
pub(super) fn shown() -> Vec<Window> {
    list(CGWindowListOption::OptionOnScreenOnly)
}

#[track_caller]
pub(super) fn get(id: WindowId) -> Window {
    all().into_iter().find(|window| window.id == id).expect("the window exists")
}

/// The main display's bounds, in points.
pub fn main_display() -> Bounds {
    let size = CGDisplayBounds(CGMainDisplayID()).size;
    Bounds { x: 0, y: 0, width: size.width as u32, height: size.height as u32 }
}

/// The id of the current Space, from private functions, since no public call gives it.
pub(super) fn active_space() -> u64 {
    let find = |name: &CStr| {
        // SAFETY: The name ends with a zero.
        let symbol = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
        assert!(!symbol.is_null(), "this macOS has no {name:?}");
        symbol
    };
    let (connection, space) = (find(c"CGSMainConnectionID"), find(c"CGSGetActiveSpace"));
    // SAFETY: These are the functions' types.
    unsafe {
        let connection = std::mem::transmute::<*mut c_void, extern "C" fn() -> i32>(connection);
        std::mem::transmute::<*mut c_void, extern "C" fn(i32) -> u64>(space)(connection())
    }
}

/// One of Apple's apps, which the test had LaunchServices start. It is killed when this is dropped.
pub struct Launched {
    pub pid: u32,
    pub window: WindowId,
}

impl Launched {
    /// Waits for its window. An app that ran before the test is the person's, and is never found.
    #[track_caller]
    pub fn showing(desk: &Desk, title: &str) -> Self {
        let window = until_some("the app's window is shown", || desk.session.window(title));
        Self { pid: get(window).pid, window }
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        if is_running(self.pid) {
            process::signal(self.pid, Signal::KILL);
        }
    }
}
