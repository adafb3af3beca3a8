//! Arranges windows through Accessibility, as a window management utility would.

use std::ptr::{self, NonNull};

use objc2_application_services::{AXError, AXUIElement, AXValue, AXValueType};
use objc2_core_foundation::{CFArray, CFBoolean, CFRetained, CFString, CFType, CGPoint, CGSize};

/// The time limit of a request, in seconds. A frozen app never answers.
const PATIENCE: f32 = 2.0;

pub(super) struct Element(CFRetained<AXUIElement>);

impl Element {
    pub fn app(pid: u32) -> Self {
        // SAFETY: Any pid will do.
        Self::new(unsafe { AXUIElement::new_application(pid.cast_signed()) })
    }

    fn new(element: CFRetained<AXUIElement>) -> Self {
        // SAFETY: The element is valid, and the time is positive.
        unsafe { element.set_messaging_timeout(PATIENCE) };
        Self(element)
    }

    fn get(&self, attribute: &str) -> Option<CFRetained<CFType>> {
        let (name, mut value) = (CFString::from_str(attribute), ptr::null());
        // SAFETY: `value` is a place for one pointer.
        let error = unsafe { self.0.copy_attribute_value(&name, NonNull::from(&mut value)) };
        let value = NonNull::new(value.cast_mut()).filter(|_| error == AXError::Success)?;
        // SAFETY: A function named Copy hands over its reference.
        Some(unsafe { CFRetained::from_raw(value) })
    }

    pub fn text(&self, attribute: &str) -> Option<String> {
        Some(self.get(attribute)?.downcast_ref::<CFString>()?.to_string())
    }

    pub fn list(&self, attribute: &str) -> Vec<Self> {
        let Some(list) = self.get(attribute).and_then(|it| it.downcast::<CFArray>().ok()) else {
            return Vec::new();
        };
        // SAFETY: An attribute's array holds Core Foundation objects.
        let list: &CFArray<CFType> = unsafe { list.cast_unchecked() };
        list.iter().filter_map(|it| it.downcast().ok()).map(Self::new).collect()
    }

    /// Sets an attribute, and ignores the answer. The caller waits for the effect, which says more.
    fn set(&self, attribute: &str, value: &CFType) {
        // SAFETY: An app checks the type of what it is given.
        unsafe { self.0.set_attribute_value(&CFString::from_str(attribute), value) };
    }

    pub fn turn_on(&self, attribute: &str) {
        self.set(attribute, CFBoolean::new(true));
    }

    pub fn raise(&self) {
        // SAFETY: An app refuses an action that it does not know.
        unsafe { self.0.perform_action(&CFString::from_str("AXRaise")) };
        self.turn_on("AXMain");
    }

    pub fn move_to(&self, mut corner: CGPoint) {
        // SAFETY: It points to a value of that type, which is copied.
        let value =
            unsafe { AXValue::new(AXValueType::CGPoint, NonNull::from(&mut corner).cast()) };
        self.set("AXPosition", &value.expect("a point"));
    }

    pub fn resize(&self, mut size: CGSize) {
        // SAFETY: It points to a value of that type, which is copied.
        let value = unsafe { AXValue::new(AXValueType::CGSize, NonNull::from(&mut size).cast()) };
        self.set("AXSize", &value.expect("a size"));
    }
}

/// The app that has the keyboard. NSWorkspace would need a run loop to keep up.
pub(super) fn front_app() -> Option<u32> {
    // SAFETY: It asks nothing of its caller.
    let system = Element::new(unsafe { AXUIElement::new_system_wide() });
    let (app, mut pid) = (system.get("AXFocusedApplication")?.downcast::<AXUIElement>().ok()?, 0);
    // SAFETY: `pid` is a place for one.
    (unsafe { app.pid(NonNull::from(&mut pid)) } == AXError::Success).then(|| pid.cast_unsigned())
}
