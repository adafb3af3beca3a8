//! Conversions between Core Foundation's objects and plain values.

use std::any::Any;
use std::ptr::NonNull;

use objc2_application_services::{
    AXTextMarker, AXTextMarkerRange, AXUIElement, AXValue, AXValueType,
};
use objc2_core_foundation::{
    CFArray, CFAttributedString, CFBoolean, CFDate, CFDictionary, CFNumber, CFRange, CFRetained,
    CFString, CFType, CFURL, CGPoint, CGRect, CGSize, Type,
};

use super::ax::NativeElement;
use crate::ax::{AxElement, AxError};
use crate::geometry::Area;
use crate::value::Value;

/// The seconds from 1970 to 2001, where Core Foundation's time starts.
const EPOCH: f64 = 978_307_200.0;

/// Takes over what a Copy or Create function gave.
///
/// # Safety
///
/// The pointer is null, or to an object of that type of which the caller owns one reference.
pub unsafe fn owned<T: Type>(object: *const T) -> Option<CFRetained<T>> {
    // SAFETY: as the caller has promised.
    NonNull::new(object.cast_mut()).map(|object| unsafe { CFRetained::from_raw(object) })
}

pub fn area(CGRect { origin, size }: CGRect) -> Area {
    Area { x: origin.x, y: origin.y, width: size.width, height: size.height }
}

pub fn plain_or_absent<T: Type + AsRef<CFType>>(object: Option<CFRetained<T>>) -> Value {
    object.map_or(Value::Absent, |object| plain((*object).as_ref()))
}

/// Converts an object to a plain value. One that has no plain form is absent.
pub fn plain(object: &CFType) -> Value {
    if let Some(text) = object.downcast_ref::<CFString>() {
        Value::Text(string(text))
    } else if let Some(element) = object.downcast_ref::<AXUIElement>() {
        Value::Element(AxElement::new(NativeElement(element.retain())))
    } else if let Some(value) = object.downcast_ref::<AXValue>() {
        structure(value).unwrap_or_default()
    } else if let Some(truth) = object.downcast_ref::<CFBoolean>() {
        Value::Bool(truth.as_bool())
    } else if let Some(number) = object.downcast_ref::<CFNumber>() {
        number.as_f64().or(number.as_i64().map(|it| it as f64)).map_or(Value::Absent, Value::Number)
    } else if let Some(list) = object.downcast_ref::<CFArray>() {
        // SAFETY: the lists of property lists and of Accessibility hold Core Foundation objects.
        let list = unsafe { list.cast_unchecked::<CFType>() };
        Value::List(list.iter().map(|item| plain(&item)).collect())
    } else if let Some(map) = object.downcast_ref::<CFDictionary>() {
        // SAFETY: so do their dictionaries.
        let (keys, values) = unsafe { map.cast_unchecked::<CFType, CFType>() }.to_vecs();
        Value::Map(
            keys.iter()
                .zip(values)
                .map(|(key, it)| (plain(key).text_or_empty(), plain(&it)))
                .collect(),
        )
    } else if let Some(url) = object.downcast_ref::<CFURL>() {
        url.absolute_url().map_or(Value::Absent, |url| Value::Url(string(&url.string())))
    } else if let Some(date) = object.downcast_ref::<CFDate>() {
        Value::Date(date.absolute_time() + EPOCH)
    } else if let Some(styled) = object.downcast_ref::<CFAttributedString>() {
        plain_or_absent(styled.string())
    } else if let Some(marker) = object.downcast_ref::<AXTextMarker>() {
        Value::Marker(bytes(marker))
    } else if let Some(span) = object.downcast_ref::<AXTextMarkerRange>() {
        // SAFETY: it is a range of markers, and both functions copy.
        let (start, end) = unsafe { (span.start_marker(), span.end_marker()) };
        Value::Span(bytes(&start), bytes(&end))
    } else {
        Value::Absent
    }
}

/// Converts a string through UTF-16. Apps may hold half of a surrogate pair, at which a conversion
/// to UTF-8 stops.
pub fn string(text: &CFString) -> String {
    let mut units = vec![0; usize::try_from(text.length()).unwrap_or(0)];
    // SAFETY: the range is the whole string, and the buffer has room for it.
    unsafe { text.characters(CFRange::new(0, units.len().cast_signed()), units.as_mut_ptr()) };
    String::from_utf16_lossy(&units)
}

fn bytes(marker: &AXTextMarker) -> Vec<u8> {
    // SAFETY: the marker holds that many bytes for as long as it lives.
    unsafe {
        match usize::try_from(marker.length()) {
            Ok(length @ 1..) => {
                std::slice::from_raw_parts(marker.byte_ptr().as_ptr(), length).to_vec()
            }
            _ => Vec::new(),
        }
    }
}

fn structure(value: &AXValue) -> Option<Value> {
    // SAFETY: each kind is read into the structure that it names.
    unsafe {
        match value.r#type() {
            kind @ AXValueType::CGPoint => {
                unpack(value, kind, CGPoint::ZERO).map(|it| Value::Point(it.x, it.y))
            }
            kind @ AXValueType::CGSize => {
                unpack(value, kind, CGSize::ZERO).map(|it| Value::Size(it.width, it.height))
            }
            kind @ AXValueType::CFRange => {
                let CFRange { location, length } = unpack(value, kind, CFRange::new(0, 0))?;
                // NSNotFound, the greatest index, stands for no range.
                let start = usize::try_from(location).ok().filter(|_| location != isize::MAX)?;
                Some(Value::Range(start..start.checked_add_signed(length)?))
            }
            kind @ AXValueType::AXError => {
                AxError::check(unpack(value, kind, 0_i32)?).err().map(Value::Failed)
            }
            _ => None,
        }
    }
}

/// # Safety
///
/// `T` is the structure that `kind` names.
unsafe fn unpack<T>(value: &AXValue, kind: AXValueType, mut into: T) -> Option<T> {
    // SAFETY: as the caller has promised.
    unsafe { value.value(kind, NonNull::from(&mut into).cast()) }.then_some(into)
}

/// # Safety
///
/// `T` is the structure that `kind` names.
unsafe fn pack<T>(kind: AXValueType, mut from: T) -> Option<CFRetained<CFType>> {
    // SAFETY: as the caller has promised. The structure is copied.
    unsafe { AXValue::new(kind, NonNull::from(&mut from).cast()) }.map(Into::into)
}

/// Converts a value that is written to an attribute, or is the parameter of one.
pub fn object(value: &Value) -> Option<CFRetained<CFType>> {
    let place = |bytes: &[u8]| (NonNull::from(bytes).cast::<u8>(), bytes.len().cast_signed());
    Some(match value {
        Value::Bool(truth) => CFBoolean::new(*truth).retain().into(),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            CFNumber::new_i64(*number as i64).into()
        }
        Value::Number(number) => CFNumber::new_f64(*number).into(),
        Value::Text(text) => CFString::from_str(text).into(),
        Value::Date(seconds) => CFDate::new(None, seconds - EPOCH)?.into(),
        // SAFETY: the kind names this structure.
        Value::Point(x, y) => unsafe { pack(AXValueType::CGPoint, CGPoint::new(*x, *y)) }?,
        Value::Size(width, height) => {
            // SAFETY: the kind names this structure.
            unsafe { pack(AXValueType::CGSize, CGSize::new(*width, *height)) }?
        }
        Value::Range(range) => {
            let range = CFRange::new(range.start.try_into().ok()?, range.len().try_into().ok()?);
            // SAFETY: the kind names this structure.
            unsafe { pack(AXValueType::CFRange, range) }?
        }
        Value::Element(element) => {
            (element.remote() as &dyn Any).downcast_ref::<NativeElement>()?.0.clone().into()
        }
        Value::Marker(bytes) if !bytes.is_empty() => {
            let (start, length) = place(bytes);
            // SAFETY: that many bytes are there, and they are only copied.
            unsafe { AXTextMarker::new(None, start, length) }.into()
        }
        Value::Span(from, to) if !from.is_empty() && !to.is_empty() => {
            let (from, to) = (place(from), place(to));
            // SAFETY: that many bytes are there, and they are only copied.
            unsafe { AXTextMarkerRange::with_bytes(None, from.0, from.1, to.0, to.1) }.into()
        }
        Value::List(items) => {
            let items = items.iter().map(object).collect::<Option<Vec<_>>>()?;
            CFArray::from_retained_objects(&items).as_opaque().retain().into()
        }
        _ => return None,
    })
}
