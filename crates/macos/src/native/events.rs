//! Posting events, and the state of the person's devices.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSEvent, NSEventModifierFlags, NSEventType};
use objc2_core_foundation::{CFRetained, CGPoint};
use objc2_core_graphics::{
    CGAssociateMouseAndMouseCursorPosition, CGEvent, CGEventField, CGEventFlags, CGEventSource,
    CGEventSourceStateID, CGEventTapLocation, CGEventType, CGMouseButton, CGScrollEventUnit,
    CGWarpMouseCursorPosition,
};
use platform::timing::MACOS_MAIN_THREAD_LIMIT;
use platform::{Code, Error, Journal, Layout, Point, Result, Subscription};

use super::main_thread::on_main;
use super::private::{POST_RECORD, POST_TO_PID, SERIAL_OF_PID, SET_WINDOW_LOCATION};
use super::{Native, keyboard};
use crate::input::events::{ActivationRecord, Event, EventPayload, Route};
use crate::input::keys::KeyCap;
use crate::system::{Hardware, KeyPress};

/// `NX_SUBTYPE_AUX_CONTROL_BUTTONS`.
const MEDIA_KEYS: i16 = 8;
/// The event source state of the person's devices. The combined state would keep keys down that
/// some program never released.
const PERSON: CGEventSourceStateID = CGEventSourceStateID::HIDSystemState;

impl Hardware for Native {
    fn missing_for_routing(&self) -> Option<&'static str> {
        SET_WINDOW_LOCATION
            .name_if_absent()
            .or(POST_TO_PID.name_if_absent())
            .or(POST_RECORD.name_if_absent())
            .or(SERIAL_OF_PID.name_if_absent())
    }

    fn post(&self, event: &Event) -> Result<()> {
        post(event)
    }

    fn flush_events(&self) {
        std::thread::sleep(Duration::from_millis(100));
    }

    fn post_record(&self, pid: u32, record: &ActivationRecord) -> Result<()> {
        let (find, post) = (SERIAL_OF_PID.get()?, POST_RECORD.get()?);
        let (mut serial, mut record) = ([0; 2], record.clone());
        // SAFETY: the pointers are to a serial number, and to a record of more than the length that it states.
        let is_posted = unsafe {
            find(pid.cast_signed(), &raw mut serial) == 0
                && post(&raw const serial, &raw mut record) == 0
        };
        let refusal =
            || Error::new(Code::ForegroundRequired, "The app cannot be told that it is active.");
        is_posted.then_some(()).ok_or_else(refusal)
    }

    fn pointer(&self) -> Option<Point> {
        let at = CGEvent::location(Some(&*CGEvent::new(None)?));
        Some(Point { x: at.x.floor() as i32, y: at.y.floor() as i32 })
    }

    fn warp_pointer(&self, to: Point) {
        CGWarpMouseCursorPosition(place(to));
        // Without this, the person's mouse is ignored for a quarter of a second.
        CGAssociateMouseAndMouseCursorPosition(true);
    }

    fn event_count(&self, kind: u32) -> u32 {
        CGEventSource::counter_for_event_type(
            CGEventSourceStateID::CombinedSessionState,
            CGEventType(kind),
        )
    }

    fn time_since(&self, kind: u32) -> Duration {
        let seconds = CGEventSource::seconds_since_last_event_type(PERSON, CGEventType(kind));
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    fn is_key_down(&self, code: u16) -> bool {
        CGEventSource::key_state(PERSON, code)
    }

    fn is_button_down(&self, button: u32) -> bool {
        CGEventSource::button_state(PERSON, CGMouseButton(button))
    }

    fn is_input_secured(&self) -> Result<bool> {
        keyboard::is_input_secured()
    }

    fn key_caps(&self, levels: &'static [u64]) -> Result<Vec<KeyCap>> {
        keyboard::key_caps(levels)
    }

    fn input_sources(&self) -> Result<Vec<Layout>> {
        keyboard::input_sources()
    }

    fn select_input_source(&self, id: &str) -> Result<()> {
        keyboard::select(id.to_owned())
    }

    fn watch_keys(&self, callback: Box<dyn Fn(KeyPress) + Send + Sync>) -> Result<Subscription> {
        Ok(keyboard::watch(callback.into()))
    }

    fn await_main_thread(&self) -> Result<()> {
        Ok(on_main(MACOS_MAIN_THREAD_LIMIT, |_| ())?)
    }

    fn start_watchdog(&self) -> io::Result<Journal> {
        let mut command = Command::new(&self.helper);
        command.arg0("desktop-tools").arg("watchdog").process_group(0).current_dir("/");
        platform::spawn_watchdog(command.stdout(Stdio::null()).stderr(Stdio::null()))
    }
}

fn post(Event { payload, flags, fields, route, in_window }: &Event) -> Result<()> {
    let failed = || Error::new(Code::DesktopRequestFailed, "macOS made no event.");
    let made = autoreleasepool(|_| make(payload)).ok_or_else(failed)?;
    let event = Some(&*made);
    // Otherwise the event would bear the modifiers that the person holds.
    CGEvent::set_flags(event, CGEventFlags(*flags));
    for (field, value) in fields {
        CGEvent::set_integer_value_field(event, CGEventField(*field), *value);
    }
    if let Some(at) = in_window {
        // SAFETY: it only writes to the event.
        unsafe { SET_WINDOW_LOCATION.get()?(&made, place(*at)) };
    }
    match *route {
        Route::Devices => CGEvent::post(CGEventTapLocation::HIDEventTap, event),
        Route::Process(pid) => CGEvent::post_to_pid(pid.cast_signed(), event),
        // SAFETY: it only reads the event. Any pid will do.
        Route::SkyLight(pid) => unsafe { POST_TO_PID.get()?(pid.cast_signed(), &made) },
    }
    Ok(())
}

fn make(payload: &EventPayload) -> Option<CFRetained<CGEvent>> {
    let source = CGEventSource::new(PERSON)?;
    let source = Some(&*source);
    // By default, what we post would lock the person's devices out for a moment.
    CGEventSource::set_local_events_suppression_interval(source, 0.0);
    match *payload {
        EventPayload::Mouse { kind, at, button } => {
            CGEvent::new_mouse_event(source, CGEventType(kind), place(at), CGMouseButton(button))
        }
        EventPayload::Wheel { at, up, left } => {
            CGEvent::new_scroll_wheel_event2(source, CGScrollEventUnit::Line, 2, up, left, 0)
                .inspect(|event| CGEvent::set_location(Some(event), place(at)))
        }
        EventPayload::Key { code, is_down, text } => {
            CGEvent::new_keyboard_event(source, code, is_down).inspect(|event| {
                if let Some(character) = text {
                    let mut units = [0; 2];
                    let units = character.encode_utf16(&mut units);
                    // SAFETY: that many units are there, and they are copied.
                    unsafe {
                        CGEvent::keyboard_set_unicode_string(
                            Some(event),
                            units.len() as _,
                            units.as_ptr(),
                        )
                    };
                }
            })
        }
        EventPayload::Media(data) => {
            let event = NSEvent::otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2(
                NSEventType::SystemDefined, CGPoint::ZERO, NSEventModifierFlags::empty(), 0.0, 0, None, MEDIA_KEYS, data, -1,
            );
            CGEvent::new_copy(Some(&*event?.CGEvent()?))
        }
    }
}

fn place(point: Point) -> CGPoint {
    CGPoint::new(point.x.into(), point.y.into())
}
