//! The person's keyboard and mouse, played where a real one's events enter the system.

use objc2_core_foundation::{
    CFPreferencesAppSynchronize, CFPreferencesCopyAppValue, CFRetained, CFString, CGPoint,
};
use objc2_core_graphics::{
    CGEvent, CGEventField, CGEventFlags, CGEventSource, CGEventSourceStateID, CGEventTapLocation,
    CGEventType, CGMouseButton,
};
use parking_lot::Mutex;

use crate::{Button, Key, until};

const HARDWARE: CGEventSourceStateID = CGEventSourceStateID::HIDSystemState;
const SESSION: CGEventSourceStateID = CGEventSourceStateID::CombinedSessionState;
const CAPS_LOCK: u16 = 57;
const BUTTONS: [(CGMouseButton, u8); 3] =
    [(CGMouseButton::Left, 1), (CGMouseButton::Center, 2), (CGMouseButton::Right, 3)];

#[derive(Default)]
pub(super) struct Devices {
    keys: Mutex<Vec<Key>>,
    buttons: Mutex<Vec<Button>>,
}

impl Devices {
    pub fn set_key(&self, key: Key, down: bool) {
        note(&self.keys, key, down);
        let event = CGEvent::new_keyboard_event(source().as_deref(), describe(key).0, down);
        self.post(&event.expect("an event"));
    }

    pub fn set_button(&self, button: Button, down: bool) {
        note(&self.buttons, button, down);
        let (kind, button) = match (button, down) {
            (Button::Left, true) => (CGEventType::LeftMouseDown, CGMouseButton::Left),
            (Button::Left, false) => (CGEventType::LeftMouseUp, CGMouseButton::Left),
            (Button::Right, true) => (CGEventType::RightMouseDown, CGMouseButton::Right),
            (Button::Right, false) => (CGEventType::RightMouseUp, CGMouseButton::Right),
        };
        let event = mouse_event(kind, pointer(), button);
        CGEvent::set_integer_value_field(Some(&event), CGEventField::MouseEventClickState, 1);
        self.post(&event);
    }

    pub fn move_pointer(&self, place: (i32, i32)) {
        self.post(&mouse_event(CGEventType::MouseMoved, place, CGMouseButton::Left));
    }

    /// Lets go of what the test left down.
    pub fn release_all(&self) {
        let (keys, buttons) = (self.keys.lock().clone(), self.buttons.lock().clone());
        keys.into_iter().for_each(|key| self.set_key(key, false));
        buttons.into_iter().for_each(|button| self.set_button(button, false));
    }

    /// Posts an event, and returns once the session has counted it.
    fn post(&self, event: &CGEvent) {
        let flags = self.keys.lock().iter().map(|key| describe(*key).1).collect();
        CGEvent::set_flags(Some(event), flags);
        let count = || CGEventSource::counter_for_event_type(SESSION, CGEvent::r#type(Some(event)));
        let before = count();
        CGEvent::post(CGEventTapLocation::HIDEventTap, Some(event));
        // A second panic would abort the whole run.
        if !std::thread::panicking() {
            until("the person's input has arrived", || count() != before);
        }
    }
}

fn note<T: PartialEq>(held: &Mutex<Vec<T>>, which: T, down: bool) {
    let mut held = held.lock();
    held.retain(|it| *it != which);
    held.extend(down.then_some(which));
}

fn source() -> Option<CFRetained<CGEventSource>> {
    let source = CGEventSource::new(HARDWARE);
    // Else the real devices would be ignored for a moment after each event.
    CGEventSource::set_local_events_suppression_interval(source.as_deref(), 0.0);
    source
}

fn mouse_event(
    kind: CGEventType,
    (x, y): (i32, i32),
    button: CGMouseButton,
) -> CFRetained<CGEvent> {
    let place = CGPoint::new(x.into(), y.into());
    CGEvent::new_mouse_event(source().as_deref(), kind, place, button).expect("an event")
}

/// A key's code, and the flag that it sets while it is down.
fn describe(key: Key) -> (u16, CGEventFlags) {
    let plain = CGEventFlags::empty();
    match key {
        Key::K => (40, plain),
        Key::A => (0, plain),
        Key::C => (8, plain),
        Key::V => (9, plain),
        Key::Y => (16, plain),
        Key::F9 => (101, plain),
        Key::Escape => (53, plain),
        Key::Return => (36, plain),
        Key::Alt => (58, CGEventFlags::MaskAlternate),
        Key::Control => (59, CGEventFlags::MaskControl),
        Key::Shift => (56, CGEventFlags::MaskShift),
        Key::CapsLock => (CAPS_LOCK, CGEventFlags::MaskAlphaShift),
    }
}

/// The pointer's position, from the top left of the main display.
pub(super) fn pointer() -> (i32, i32) {
    let place = CGEvent::location(CGEvent::new(None).as_deref());
    (place.x.round() as i32, place.y.round() as i32)
}

/// The keys and buttons that are down. This reads the hardware's table, since the session's keeps
/// keys that were released long ago.
pub(super) fn held() -> Vec<String> {
    let keys =
        (0..128).filter(|&code| code != CAPS_LOCK && CGEventSource::key_state(HARDWARE, code));
    let buttons =
        BUTTONS.iter().filter(|(button, _)| CGEventSource::button_state(HARDWARE, *button));
    let buttons = buttons.map(|(_, number)| format!("button {number}"));
    keys.map(|code| format!("key {code}")).chain(buttons).collect()
}

/// The state of Caps Lock, and the layout. The layout comes from the preferences, since the input
/// source calls would need the main thread.
pub(super) fn locks() -> String {
    let caps = CGEventSource::flags_state(HARDWARE).contains(CGEventFlags::MaskAlphaShift);
    let domain = CFString::from_str("com.apple.HIToolbox");
    CFPreferencesAppSynchronize(&domain);
    let key = CFString::from_str("AppleCurrentKeyboardLayoutInputSourceID");
    let layout = CFPreferencesCopyAppValue(&key, &domain);
    let layout = layout.and_then(|it| it.downcast::<CFString>().ok()).map(|it| it.to_string());
    format!("Caps Lock {caps}, {layout:?}")
}
