//! Mouse and keyboard events as plain data, with all that is needed to post them as `CGEvent`s.

use platform::{Button, Direction, Point};
use serde::{Deserialize, Serialize};

/// The tag in the user data of every event that any host sends. The person's events lack it.
pub const MARK: i64 = 0x6465_736b_746f_6f6c;

/// Values of `CGEventType`.
pub mod kind {
    pub const LEFT_DOWN: u32 = 1;
    pub const LEFT_UP: u32 = 2;
    pub const RIGHT_DOWN: u32 = 3;
    pub const RIGHT_UP: u32 = 4;
    pub const MOVED: u32 = 5;
    pub const LEFT_DRAGGED: u32 = 6;
    pub const RIGHT_DRAGGED: u32 = 7;
    pub const KEY_DOWN: u32 = 10;
    pub const KEY_UP: u32 = 11;
    pub const FLAGS_CHANGED: u32 = 12;
    pub const WHEEL: u32 = 22;
    pub const OTHER_DOWN: u32 = 25;
    pub const OTHER_UP: u32 = 26;
    pub const OTHER_DRAGGED: u32 = 27;
    /// A touch on a trackpad.
    pub const GESTURE: u32 = 29;
}

/// Values of `CGEventField`. Apple names neither 51 nor 58.
pub mod field {
    pub const CLICK_STATE: u32 = 1;
    pub const BUTTON: u32 = 3;
    pub const DELTA_X: u32 = 4;
    pub const DELTA_Y: u32 = 5;
    pub const SUBTYPE: u32 = 7;
    pub const TARGET_PID: u32 = 40;
    pub const USER_DATA: u32 = 42;
    pub const WINDOW: u32 = 51;
    pub const GESTURE: u32 = 58;
    pub const WINDOW_UNDER_POINTER: u32 = 91;
    pub const WINDOW_THAT_HANDLES: u32 = 92;
}

const TOUCH_SUBTYPE: i64 = 3;
const LINES_A_STEP: i32 = 3;

/// One event to post, with its `CGEventFlags` and the values of its `CGEventField`s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    // The name in the journal, which a watchdog from another build may read.
    #[serde(rename = "what")]
    pub payload: EventPayload,
    pub flags: u64,
    pub fields: Vec<(u32, i64)>,
    pub route: Route,
    /// The event's position from the window's top left.
    pub in_window: Option<Point>,
}

/// The kind of an event, with the data of that kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventPayload {
    Mouse {
        kind: u32,
        at: Point,
        button: u32,
    },
    /// A turn of the wheel, in lines up and to the left.
    Wheel {
        at: Point,
        up: i32,
        left: i32,
    },
    /// A key's press or release. With `text`, the key types that character whatever the layout
    /// says.
    Key {
        code: u16,
        is_down: bool,
        text: Option<char>,
    },
    /// A media key, as the first datum of a system-defined event of subtype 8.
    Media(isize),
}

impl EventPayload {
    /// Whether the event releases a button or a key. A key event that carries text does not count.
    pub fn is_release(&self) -> bool {
        match self {
            Self::Mouse { kind, .. } => {
                [kind::LEFT_UP, kind::RIGHT_UP, kind::OTHER_UP].contains(kind)
            }
            Self::Wheel { .. } => false,
            Self::Key { is_down, text, .. } => !is_down && text.is_none(),
            Self::Media(data) => data & 0xff00 == 0xb00,
        }
    }
}

/// How an event is posted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Route {
    /// As from the person's own devices.
    Devices,
    Process(u32),
    /// To a process, through the window server's private function.
    SkyLight(u32),
}

/// Where the events of one gesture go.
#[derive(Clone, Copy, Debug)]
pub enum EventTarget {
    Devices,
    Window { pid: u32, id: u32, origin: Point, needs_skylight: bool, gesture: i64 },
}

/// What the mouse does in one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Move,
    Down(Button),
    Drag(Button),
    Up(Button),
}

impl EventTarget {
    /// Makes a mouse event. `clicks` counts the presses so far, as for a double click.
    pub fn mouse(self, motion: Motion, at: Point, clicks: u8, flags: u64) -> Event {
        use kind::*;
        let of = |button, kinds: [u32; 3]| match button {
            Button::Left => (kinds[0], 0),
            Button::Right => (kinds[1], 1),
            Button::Middle => (kinds[2], 2),
        };
        let (kind, button) = match motion {
            Motion::Move => (MOVED, 0),
            Motion::Down(it) => of(it, [LEFT_DOWN, RIGHT_DOWN, OTHER_DOWN]),
            Motion::Drag(it) => of(it, [LEFT_DRAGGED, RIGHT_DRAGGED, OTHER_DRAGGED]),
            Motion::Up(it) => of(it, [LEFT_UP, RIGHT_UP, OTHER_UP]),
        };
        let mut event = self.pointing(EventPayload::Mouse { kind, at, button }, at, flags);
        event.fields.extend([(field::CLICK_STATE, clicks.into()), (field::BUTTON, button.into())]);
        if event.route != Route::Devices {
            event.fields.push((field::SUBTYPE, TOUCH_SUBTYPE));
        }
        event
    }

    /// Makes an event that turns the wheel by one step.
    pub fn wheel(self, at: Point, direction: Direction) -> Event {
        let (up, left) = match direction {
            Direction::Up => (LINES_A_STEP, 0),
            Direction::Down => (-LINES_A_STEP, 0),
            Direction::Left => (0, LINES_A_STEP),
            Direction::Right => (0, -LINES_A_STEP),
        };
        self.pointing(EventPayload::Wheel { at, up, left }, at, 0)
    }

    /// Makes a key's press or release. With `text`, the key types that character.
    pub fn key(self, code: u16, is_down: bool, text: Option<char>, flags: u64) -> Event {
        self.event(EventPayload::Key { code, is_down, text }, flags, true)
    }

    /// Makes the press or release of a media key, such as Play.
    pub fn media(self, key: u8, is_down: bool) -> Event {
        let state: u16 = if is_down { 0xa00 } else { 0xb00 };
        self.event(
            EventPayload::Media(isize::from(key) << 16 | state as isize),
            state.into(),
            false,
        )
    }

    /// Makes a mouse or wheel event. For a window, adds its id and the position within it.
    fn pointing(self, payload: EventPayload, at: Point, flags: u64) -> Event {
        let Self::Window { id, origin, needs_skylight, gesture, .. } = self else {
            return self.event(payload, flags, false);
        };
        let mut event = self.event(payload, flags, needs_skylight);
        let windows = [field::WINDOW, field::WINDOW_UNDER_POINTER, field::WINDOW_THAT_HANDLES];
        event.fields.extend(windows.map(|field| (field, i64::from(id))));
        event.fields.push((field::GESTURE, gesture));
        event.in_window =
            Some(Point { x: at.x.saturating_sub(origin.x), y: at.y.saturating_sub(origin.y) });
        event
    }

    fn event(self, payload: EventPayload, flags: u64, through_skylight: bool) -> Event {
        let mut fields = vec![(field::USER_DATA, MARK)];
        let route = match self {
            Self::Devices => Route::Devices,
            Self::Window { pid, .. } => {
                fields.push((field::TARGET_PID, pid.into()));
                if through_skylight { Route::SkyLight(pid) } else { Route::Process(pid) }
            }
        };
        Event { payload, flags, fields, route, in_window: None }
    }
}

/// A window server record that tells an app that it is active, although it stays in the background.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct ActivationRecord(pub [u8; 0x100]);

impl ActivationRecord {
    pub fn new(window: u32) -> Self {
        // The window server's encoder reads a little past the stated length.
        let mut bytes = [0; 0x100];
        // Its length, its type, and that it activates.
        (bytes[0x04], bytes[0x08], bytes[0x8a]) = (0xf8, 0x0d, 1);
        bytes[0x3c..0x40].copy_from_slice(&window.to_le_bytes());
        Self(bytes)
    }
}

/// About `steps` points of a drag after its start, evenly spread, through every corner of the path.
pub fn interpolate(path: &[Point], steps: usize) -> Vec<Point> {
    let legs = path.iter().zip(path.iter().skip(1));
    let length = |(from, to): (&Point, &Point)| {
        (f64::from(to.x) - f64::from(from.x)).hypot(f64::from(to.y) - f64::from(from.y))
    };
    let whole: f64 = legs.clone().map(length).sum();
    let mut places = Vec::new();
    for (from, to) in legs.filter(|leg| leg.0 != leg.1) {
        let count = (steps as f64 * length((from, to)) / whole).round().max(1.0);
        let between = |from: i32, to: i32, step: f64| {
            (f64::from(from) + (f64::from(to) - f64::from(from)) * step / count).round() as i32
        };
        places.extend(
            (1..=count as u32).map(f64::from).map(|step| Point {
                x: between(from.x, to.x, step),
                y: between(from.y, to.y, step),
            }),
        );
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    const AT: Point = Point { x: 130, y: -40 };

    fn window(needs_skylight: bool) -> EventTarget {
        EventTarget::Window {
            pid: 7,
            id: 99,
            origin: Point { x: 100, y: -50 },
            needs_skylight,
            gesture: 5,
        }
    }

    #[test]
    fn a_routed_click_names_its_process_its_window_and_its_place_in_it() {
        let mut event = window(false).mouse(Motion::Down(Button::Right), AT, 2, 0);
        event.fields.sort_unstable();
        let fields =
            [(1, 2), (3, 1), (7, 3), (40, 7), (42, MARK), (51, 99), (58, 5), (91, 99), (92, 99)];
        assert_eq!(event.fields, fields);
        assert_eq!(event.payload, EventPayload::Mouse { kind: 3, at: AT, button: 1 });
        assert_eq!(
            (event.route, event.in_window),
            (Route::Process(7), Some(Point { x: 30, y: 10 }))
        );
        assert_eq!(window(true).mouse(Motion::Move, AT, 0, 0).route, Route::SkyLight(7));
    }

    #[test]
    fn an_event_for_the_devices_names_no_window_and_still_bears_our_mark() {
        let event = EventTarget::Devices.wheel(AT, Direction::Down);
        assert_eq!(
            (event.payload, event.fields),
            (EventPayload::Wheel { at: AT, up: -3, left: 0 }, vec![(42, MARK)])
        );
        assert_eq!(EventTarget::Devices.media(16, true).payload, EventPayload::Media(0x10_0a00));
        assert_eq!(EventTarget::Devices.media(1, false).payload, EventPayload::Media(0x01_0b00));
    }

    #[test]
    fn the_activation_record_is_zero_but_for_four_places() {
        let ActivationRecord(bytes) = ActivationRecord::new(0x0102_0304);
        let set: Vec<_> = bytes.into_iter().enumerate().filter(|(_, byte)| *byte != 0).collect();
        assert_eq!(
            set,
            [(4, 0xf8), (8, 0x0d), (0x3c, 4), (0x3d, 3), (0x3e, 2), (0x3f, 1), (0x8a, 1)]
        );
    }

    #[test]
    fn a_drag_passes_every_corner_and_ends_at_its_end() {
        let path = [(0, 0), (90, 0), (90, 0), (90, 1), (90, 10)].map(|(x, y)| Point { x, y });
        let places = interpolate(&path, 20);
        assert!(path[1..].iter().all(|corner| places.contains(corner)));
        assert_eq!(
            (places.len(), places[0], places.last()),
            (21, Point { x: 5, y: 0 }, path.last())
        );
        assert_eq!(interpolate(&[AT, AT], 20), []);
    }
}
