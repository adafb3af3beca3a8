//! Text Input Sources, which crash off the main thread, and the person's key presses.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{c_ulong, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask};
use objc2_core_foundation::{CFArray, CFData, CFDictionary, CFRetained, CFString, CFType};
use objc2_core_graphics::{CGEvent, CGEventField};
use platform::timing::MACOS_MAIN_THREAD_LIMIT;
use platform::{Code, Error, InputSourceKind, Layout, Result, Subscription};

use super::convert::{owned, plain};
use super::main_thread::{on_main, post_to_main};
use crate::input::events::field;
use crate::input::keys::{KeyCap, carbon_state};
use crate::system::KeyPress;
use crate::value::Value;

// No objc2 crate binds HIToolbox's TextInputSources.h, or CarbonCore's UnicodeUtilities.h.
#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyInputSourceCategory: &'static CFString;
    static kTISPropertyInputSourceID: &'static CFString;
    static kTISPropertyInputSourceIsSelectCapable: &'static CFString;
    static kTISPropertyInputSourceType: &'static CFString;
    static kTISPropertyLocalizedName: &'static CFString;
    static kTISPropertyUnicodeKeyLayoutData: &'static CFString;
    static kTISCategoryKeyboardInputSource: &'static CFString;
    static kTISTypeKeyboardInputMode: &'static CFString;
    static kTISTypeKeyboardLayout: &'static CFString;

    fn TISCopyCurrentKeyboardInputSource() -> *const CFType;
    fn TISCopyCurrentKeyboardLayoutInputSource() -> *const CFType;
    fn TISCreateInputSourceList(
        properties: *const CFDictionary,
        all_installed: u8,
    ) -> *const CFArray;
    fn TISGetInputSourceProperty(source: &CFType, key: &CFString) -> *const CFType;
    fn TISSelectInputSource(source: &CFType) -> i32;
    fn IsSecureEventInputEnabled() -> u8;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const c_void,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        most: c_ulong,
        length: *mut c_ulong,
        units: *mut u16,
    ) -> i32;
}

/// `kUCKeyActionDown`.
const PRESS: u16 = 0;

pub fn is_input_secured() -> Result<bool> {
    // SAFETY: it takes no argument, and this is the main thread.
    Ok(on_main(MACOS_MAIN_THREAD_LIMIT, |_| unsafe { IsSecureEventInputEnabled() } != 0)?)
}

pub fn key_caps(levels: &'static [u64]) -> Result<Vec<KeyCap>> {
    let caps = on_main(MACOS_MAIN_THREAD_LIMIT, move |_| {
        // SAFETY: a Copy function, on the main thread. The property belongs to the source, which
        // outlives this use of it.
        let source = unsafe { owned(TISCopyCurrentKeyboardLayoutInputSource()) }?;
        // SAFETY: as above.
        let layout = unsafe {
            TISGetInputSourceProperty(&source, kTISPropertyUnicodeKeyLayoutData).as_ref()
        };
        let layout = layout?.downcast_ref::<CFData>()?;
        let keys = levels.iter().flat_map(|flags| (0..128).map(move |code| (code, *flags)));
        Some(
            keys.filter_map(|(code, flags)| {
                Some(KeyCap { code, flags, character: typed(layout, code, flags)? })
            })
            .collect(),
        )
    });
    caps?.ok_or_else(|| {
        Error::new(Code::Unsupported, "The keyboard layout does not say what its keys type.")
    })
}

fn typed(layout: &CFData, code: u16, flags: u64) -> Option<char> {
    let (mut dead_keys, mut length, mut units) = (0, 0, [0; 4]);
    // SAFETY: the data is a layout, and the buffer holds four units.
    let status = unsafe {
        let (layout, keyboard) = (layout.byte_ptr().cast(), LMGetKbdType().into());
        UCKeyTranslate(
            layout,
            code,
            PRESS,
            carbon_state(flags),
            keyboard,
            0,
            &raw mut dead_keys,
            4,
            &raw mut length,
            units.as_mut_ptr(),
        )
    };
    char::from_u32(units[0].into()).filter(|_| status == 0 && length == 1)
}

pub fn input_sources() -> Result<Vec<Layout>> {
    Ok(on_main(MACOS_MAIN_THREAD_LIMIT, |_| {
        selectable().into_iter().map(|(layout, _)| layout).collect()
    })?)
}

pub fn select(id: String) -> Result<()> {
    let status = on_main(MACOS_MAIN_THREAD_LIMIT, move |_| {
        let (_, source) = selectable().into_iter().find(|(layout, _)| layout.id == id)?;
        // SAFETY: it is an input source, and this is the main thread.
        Some(unsafe { TISSelectInputSource(&source) })
    });
    match status?.ok_or(Code::ItemNotFound)? {
        0 => Ok(()),
        status => Err(Error::new(
            Code::DesktopRequestFailed,
            format!("macOS answered with status {status}."),
        )),
    }
}

/// The input sources that the person can choose from. Call it on the main thread.
fn selectable() -> Vec<(Layout, CFRetained<CFType>)> {
    // SAFETY: Copy and Create functions, whose list holds input sources. The constants are the
    // framework's own, and each property is copied while its source lives.
    unsafe {
        let property = |source: &CFType, key| {
            TISGetInputSourceProperty(source, key).as_ref().map_or(Value::Absent, plain)
        };
        let current = owned(TISCopyCurrentKeyboardInputSource())
            .map(|it| property(&it, kTISPropertyInputSourceID));
        let describe = |source: CFRetained<CFType>| {
            let is = |key, constant: &CFString| property(&source, key) == plain(constant);
            let id = property(&source, kTISPropertyInputSourceID);
            let layout = Layout {
                id: id.text_or_empty(),
                name: property(&source, kTISPropertyLocalizedName).text_or_empty(),
                kind: if is(kTISPropertyInputSourceType, kTISTypeKeyboardLayout) {
                    InputSourceKind::KeyboardLayout
                } else if is(kTISPropertyInputSourceType, kTISTypeKeyboardInputMode) {
                    InputSourceKind::InputMode
                } else {
                    InputSourceKind::InputMethod
                },
                is_current: current == Some(id),
            };
            let is_offered = is(kTISPropertyInputSourceCategory, kTISCategoryKeyboardInputSource)
                && property(&source, kTISPropertyInputSourceIsSelectCapable).is_true();
            is_offered.then_some((layout, source))
        };
        let enabled = owned(TISCreateInputSourceList(ptr::null(), 0));
        enabled
            .iter()
            .flat_map(|all| all.cast_unchecked::<CFType>().iter())
            .filter_map(describe)
            .collect()
    }
}

/// An event's user data, where a host puts its mark.
pub fn mark_of(event: &NSEvent) -> i64 {
    CGEvent::integer_value_field(event.CGEvent().as_deref(), CGEventField(field::USER_DATA))
}

type KeyCallback = Arc<dyn Fn(KeyPress) + Send + Sync>;

thread_local! {
    /// The event monitors, by the address of their callback. Only the main thread uses this.
    static MONITORS: RefCell<HashMap<usize, Vec<Retained<AnyObject>>>> = RefCell::default();
}

struct KeyMonitor(KeyCallback);

fn key_of(callback: &KeyCallback) -> usize {
    Arc::as_ptr(callback).addr()
}

/// Calls `callback` for each key press. One monitor hears other apps' keys, and one our own app's.
pub fn watch(callback: KeyCallback) -> Subscription {
    let key_monitor = KeyMonitor(Arc::clone(&callback));
    post_to_main(move |_| {
        let key = key_of(&callback);
        let on_key = move |event: NonNull<NSEvent>| {
            // SAFETY: it is a key event, which lives through this call.
            let event = unsafe { event.as_ref() };
            let mark = mark_of(event);
            callback(KeyPress {
                code: event.keyCode(),
                flags: event.modifierFlags().0 as u64,
                mark,
            });
        };
        let elsewhere = RcBlock::new(on_key.clone());
        let here = RcBlock::new(move |event: NonNull<NSEvent>| {
            on_key(event);
            event.as_ptr()
        });
        let monitors = [
            NSEvent::addGlobalMonitorForEventsMatchingMask_handler(
                NSEventMask::KeyDown,
                &elsewhere,
            ),
            // SAFETY: the block gives back the event that it was given.
            unsafe {
                NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::KeyDown, &here)
            },
        ];
        MONITORS.with_borrow_mut(|all| all.insert(key, monitors.into_iter().flatten().collect()));
    });
    Box::new(key_monitor)
}

impl Drop for KeyMonitor {
    fn drop(&mut self) {
        let callback = Arc::clone(&self.0);
        post_to_main(move |_| {
            for monitor in
                MONITORS.with_borrow_mut(|all| all.remove(&key_of(&callback))).into_iter().flatten()
            {
                // SAFETY: NSEvent gave it, and it is removed once.
                unsafe { NSEvent::removeMonitor(&monitor) };
            }
        });
    }
}
