//! The calls on an `AXUIElement`.

use std::any::Any;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::time::Duration;

use objc2::rc::autoreleasepool;
use objc2_application_services::{AXCopyMultipleAttributeOptions, AXError, AXUIElement};
use objc2_core_foundation::{CFArray, CFHash, CFRetained, CFString, CFType, Type};
use platform::Point;

use super::convert::{object, owned, plain_or_absent};
use super::main_thread::on_main;
use super::private::WINDOW_OF_ELEMENT;
use crate::ax::{AxElement, AxError, RemoteElement};
use crate::value::Value;

type AxResult<T> = Result<T, AxError>;

#[derive(Clone)]
pub struct NativeElement(pub CFRetained<AXUIElement>);

// SAFETY: it is a token for an object elsewhere, which any thread may send requests with. Those for
// this process are made on the main thread.
unsafe impl Send for NativeElement {}
// SAFETY: as above. Its only state is its time limit, a plain number that any request may use.
unsafe impl Sync for NativeElement {}

pub fn application(pid: u32) -> AxElement {
    // SAFETY: any pid will do. Requests to one that is no app fail.
    AxElement::new(NativeElement(unsafe { AXUIElement::new_application(pid.cast_signed()) }))
}

impl NativeElement {
    fn call<T: Send + 'static>(
        &self,
        limit: Duration,
        request: impl FnOnce(&AXUIElement) -> AxResult<T> + Send + 'static,
    ) -> AxResult<T> {
        // Within one process, a request runs the app's own code on the thread that makes it.
        if self.pid() == Some(std::process::id()) {
            let this = self.clone();
            return on_main(limit, move |_| request(this.element()))
                .unwrap_or(Err(AxError::CannotComplete));
        }
        // SAFETY: the limit is positive.
        unsafe { self.0.set_messaging_timeout(limit.as_secs_f32()) };
        autoreleasepool(|_| request(&self.0))
    }

    fn element(&self) -> &AXUIElement {
        &self.0
    }
}

/// Calls a Copy function, and converts its result.
///
/// # Safety
///
/// `request` is a Copy function, which leaves null or a reference of ours in its argument.
unsafe fn copied<T: Type + AsRef<CFType>>(
    request: impl FnOnce(NonNull<*const T>) -> AXError,
) -> AxResult<Value> {
    let mut result = ptr::null();
    AxError::check(request(NonNull::from(&mut result)).0)?;
    // SAFETY: as the caller has promised.
    Ok(plain_or_absent(unsafe { owned(result) }))
}

impl RemoteElement for NativeElement {
    fn digest(&self) -> u64 {
        CFHash(Some(&self.0)) as u64
    }

    fn pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: the pointer is to a pid. No request is sent.
        let status = unsafe { self.0.pid(NonNull::from(&mut pid)) };
        AxError::check(status.0).ok().map(|()| pid.cast_unsigned())
    }

    fn is(&self, other: &dyn RemoteElement) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| self.0 == other.0)
    }

    fn value(&self, name: &str, limit: Duration) -> AxResult<Value> {
        let name = name.to_owned();
        // SAFETY: a Copy function.
        self.call(limit, move |it| unsafe {
            copied(|to| it.copy_attribute_value(&CFString::from_str(&name), to))
        })
    }

    fn values(&self, names: &[&str], limit: Duration) -> AxResult<Vec<Value>> {
        let names: Vec<_> = names.iter().copied().map(str::to_owned).collect();
        let all = self.call(limit, move |it| {
            let names: Vec<_> = names.iter().map(|name| CFString::from_str(name)).collect();
            let (names, go_on) =
                (CFArray::from_retained_objects(&names), AXCopyMultipleAttributeOptions(0));
            // SAFETY: a Copy function, and the names are strings.
            unsafe { copied(|to| it.copy_multiple_attribute_values(names.as_opaque(), go_on, to)) }
        })?;
        Ok(if let Value::List(all) = all { all } else { Vec::new() })
    }

    fn count(&self, name: &str, limit: Duration) -> AxResult<usize> {
        let (name, mut count) = (name.to_owned(), 0);
        self.call(limit, move |it| {
            // SAFETY: the pointer is to an index.
            let status = unsafe {
                it.attribute_value_count(&CFString::from_str(&name), NonNull::from(&mut count))
            };
            AxError::check(status.0).map(|()| count.try_into().unwrap_or(0))
        })
    }

    fn slice(&self, name: &str, range: Range<usize>, limit: Duration) -> AxResult<Value> {
        let (name, start, most) =
            (name.to_owned(), range.start.cast_signed(), range.len().cast_signed());
        // SAFETY: a Copy function. An index past the end is an error.
        self.call(limit, move |it| unsafe {
            copied(|to| it.copy_attribute_values(&CFString::from_str(&name), start, most, to))
        })
    }

    fn ask(&self, name: &str, parameter: &Value, limit: Duration) -> AxResult<Value> {
        let (name, parameter) = (name.to_owned(), parameter.clone());
        self.call(limit, move |it| {
            let (name, parameter) =
                (CFString::from_str(&name), object(&parameter).ok_or(AxError::IllegalArgument)?);
            // SAFETY: a Copy function. The app rejects a parameter of another type.
            unsafe { copied(|to| it.copy_parameterized_attribute_value(&name, &parameter, to)) }
        })
    }

    fn is_settable(&self, name: &str, limit: Duration) -> AxResult<bool> {
        let (name, mut settable) = (name.to_owned(), 0);
        self.call(limit, move |it| {
            // SAFETY: the pointer is to a Boolean.
            let status = unsafe {
                it.is_attribute_settable(&CFString::from_str(&name), NonNull::from(&mut settable))
            };
            AxError::check(status.0).map(|()| settable != 0)
        })
    }

    fn actions(&self, limit: Duration) -> AxResult<Value> {
        // SAFETY: a Copy function.
        self.call(limit, |it| unsafe { copied(|to| it.copy_action_names(to)) })
    }

    fn at(&self, Point { x, y }: Point, limit: Duration) -> AxResult<Value> {
        // SAFETY: a Copy function.
        self.call(limit, move |it| unsafe {
            copied(|to| it.copy_element_at_position(x as f32, y as f32, to))
        })
    }

    fn window_id(&self, limit: Duration) -> AxResult<u32> {
        let (function, mut id) = (WINDOW_OF_ELEMENT.function.ok_or(AxError::NotImplemented)?, 0);
        self.call(limit, move |it| {
            // SAFETY: the pointer is to a window number.
            AxError::check(unsafe { function(it, &raw mut id) }).map(|()| id)
        })
    }

    fn set(&self, name: &str, value: &Value, limit: Duration) -> AxResult<()> {
        let (name, value) = (name.to_owned(), value.clone());
        self.call(limit, move |it| {
            let value = object(&value).ok_or(AxError::IllegalArgument)?;
            // SAFETY: the app rejects a value of another type.
            AxError::check(unsafe { it.set_attribute_value(&CFString::from_str(&name), &value) }.0)
        })
    }

    fn perform(&self, action: &str, limit: Duration) -> AxResult<()> {
        let action = action.to_owned();
        self.call(limit, move |it| {
            // SAFETY: the app rejects an action that it does not know.
            AxError::check(unsafe { it.perform_action(&CFString::from_str(&action)) }.0)
        })
    }
}
