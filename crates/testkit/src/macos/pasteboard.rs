//! The general pasteboard, as the person's own apps use it.

use std::collections::BTreeMap;

use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};

pub const TEXT: &str = "public.utf8-plain-text";

/// A pasteboard item's data by type.
pub type Item = BTreeMap<String, Vec<u8>>;

pub fn item(formats: &[(&str, &[u8])]) -> Item {
    formats.iter().map(|&(kind, data)| (kind.into(), data.into())).collect()
}

pub fn read() -> Vec<Item> {
    let formats = |item: Retained<NSPasteboardItem>| {
        let data =
            |kind: Retained<NSString>| Some((kind.to_string(), item.dataForType(&kind)?.to_vec()));
        item.types().to_vec().into_iter().filter_map(data).collect()
    };
    autoreleasepool(|_| {
        let items = NSPasteboard::generalPasteboard().pasteboardItems().unwrap_or_default();
        items.to_vec().into_iter().map(formats).collect()
    })
}

/// Replaces the pasteboard's items, and says whether it took them.
#[must_use]
pub fn write(items: &[Item]) -> bool {
    let written = |formats: &Item| {
        let item = NSPasteboardItem::new();
        for (kind, data) in formats {
            item.setData_forType(&NSData::with_bytes(data), &NSString::from_str(kind));
        }
        ProtocolObject::from_retained(item)
    };
    autoreleasepool(|_| {
        let board = NSPasteboard::generalPasteboard();
        board.clearContents();
        let items: Vec<_> = items.iter().map(written).collect();
        items.is_empty() || board.writeObjects(&NSArray::from_retained_slice(&items))
    })
}

pub(super) fn changes() -> u64 {
    autoreleasepool(|_| NSPasteboard::generalPasteboard().changeCount() as u64)
}
