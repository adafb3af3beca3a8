//! `NSPasteboard`, on the main thread.

use objc2::msg_send;
use objc2::rc::Retained;
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardContentsOptions, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};
use platform::timing::{MACOS_MAIN_THREAD_LIMIT, MACOS_PASTEBOARD_LIMIT};
use platform::{Code, Result, WriteError};

use super::main_thread::on_main;
use super::{Native, permissions};
use crate::permissions::ClipboardPolicy;
use crate::system::{PasteItem, PasteboardId, Pasteboards};

impl Pasteboards for Native {
    fn clipboard_policy(&self) -> ClipboardPolicy {
        permissions::clipboard_policy()
    }

    fn change_count(&self) -> Result<u64> {
        Ok(on_main(MACOS_MAIN_THREAD_LIMIT, |_| open(&PasteboardId::General).changeCount() as u64)?)
    }

    fn items(
        &self,
        pasteboard: &PasteboardId,
        only: Option<&'static [&'static str]>,
    ) -> Result<Vec<PasteItem>> {
        let pasteboard = pasteboard.clone();
        let read = move |item: Retained<NSPasteboardItem>| {
            let entry = |kind: Retained<NSString>| {
                let name = kind.to_string();
                let is_wanted = only.is_none_or(|only| only.contains(&&*name));
                (name, is_wanted.then(|| item.dataForType(&kind)).flatten().map(|it| it.to_vec()))
            };
            item.types().iter().map(entry).collect()
        };
        Ok(on_main(MACOS_PASTEBOARD_LIMIT, move |_| {
            open(&pasteboard).pasteboardItems().iter().flatten().map(read).collect()
        })?)
    }

    fn replace_items(
        &self,
        pasteboard: &PasteboardId,
        items: Vec<PasteItem>,
        expected: Option<u64>,
    ) -> Result<Option<u64>, WriteError> {
        let pasteboard = pasteboard.clone();
        on_main(MACOS_PASTEBOARD_LIMIT, move |_| {
            let items = items.iter().map(|it| item(it).map(ProtocolObject::from_retained));
            let items: Vec<_> = items
                .collect::<Option<_>>()
                .ok_or(WriteError::Rejected(Code::ClipboardWriteFailed.into()))?;
            let pasteboard = open(&pasteboard);
            if expected.is_some_and(|count| count != pasteboard.changeCount() as u64) {
                return Ok(None);
            }
            // What is put there for a paste, or given back, must not reach the person's other
            // devices.
            let count = match expected {
                Some(_) => pasteboard
                    .prepareForNewContentsWithOptions(NSPasteboardContentsOptions::CurrentHostOnly),
                None => pasteboard.clearContents(),
            };
            match items.is_empty() || pasteboard.writeObjects(&NSArray::from_retained_slice(&items))
            {
                true => Ok(Some(count as u64)),
                false => Err(WriteError::Failed(Code::ClipboardWriteFailed.into())),
            }
        })?
    }

    fn discard(&self, name: &str) {
        let pasteboard = PasteboardId::Named(name.to_owned());
        let _ = on_main(MACOS_MAIN_THREAD_LIMIT, move |_| {
            let pasteboard = open(&pasteboard);
            pasteboard.clearContents();
            // SAFETY: the method takes and gives nothing, and the pasteboard is not a standard one.
            let (): () = unsafe { msg_send![&pasteboard, releaseGlobally] };
        });
    }
}

fn open(pasteboard: &PasteboardId) -> Retained<NSPasteboard> {
    match pasteboard {
        PasteboardId::General => NSPasteboard::generalPasteboard(),
        PasteboardId::Named(name) => NSPasteboard::pasteboardWithName(&NSString::from_str(name)),
    }
}

/// Makes a pasteboard item. None if the item takes none of the types.
fn item(entries: &PasteItem) -> Option<Retained<NSPasteboardItem>> {
    let item = NSPasteboardItem::new();
    let is_taken = |(kind, data): &&(String, Option<Vec<u8>>)| {
        data.as_ref().is_some_and(|data| {
            item.setData_forType(&NSData::with_bytes(data), &NSString::from_str(kind))
        })
    };
    (entries.iter().filter(is_taken).count() > 0).then_some(item)
}
