//! `NSPasteboard`, on the main thread.

use std::time::Duration;

use objc2::msg_send;
use objc2::rc::Retained;
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardContentsOptions, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};
use platform::{Code, Result, WriteError};

use super::main_thread::{PATIENCE, on_main};
use super::{Native, permissions};
use crate::permissions::ClipboardPolicy;
use crate::system::{Board, PasteItem, Pasteboards};

/// The time limit of a read. The app that copied may make its data only now.
const READING: Duration = Duration::from_secs(10);

impl Pasteboards for Native {
    fn clipboard_policy(&self) -> ClipboardPolicy {
        permissions::clipboard_policy()
    }

    fn change_count(&self) -> Result<u64> {
        Ok(on_main(PATIENCE, |_| open(&Board::General).changeCount() as u64)?)
    }

    fn items(
        &self,
        board: &Board,
        only: Option<&'static [&'static str]>,
    ) -> Result<Vec<PasteItem>> {
        let board = board.clone();
        let read = move |item: Retained<NSPasteboardItem>| {
            let entry = |kind: Retained<NSString>| {
                let name = kind.to_string();
                let is_wanted = only.is_none_or(|only| only.contains(&&*name));
                (name, is_wanted.then(|| item.dataForType(&kind)).flatten().map(|it| it.to_vec()))
            };
            item.types().iter().map(entry).collect()
        };
        Ok(on_main(READING, move |_| {
            open(&board).pasteboardItems().iter().flatten().map(read).collect()
        })?)
    }

    fn replace_items(
        &self,
        board: &Board,
        items: Vec<PasteItem>,
        expected: Option<u64>,
    ) -> Result<Option<u64>, WriteError> {
        let board = board.clone();
        on_main(READING, move |_| {
            let items = items.iter().map(|it| item(it).map(ProtocolObject::from_retained));
            let items: Vec<_> = items
                .collect::<Option<_>>()
                .ok_or(WriteError::Rejected(Code::ClipboardWriteFailed.into()))?;
            let board = open(&board);
            if expected.is_some_and(|count| count != board.changeCount() as u64) {
                return Ok(None);
            }
            // What is put there for a paste, or given back, must not reach the person's other
            // devices.
            let count = match expected {
                Some(_) => board
                    .prepareForNewContentsWithOptions(NSPasteboardContentsOptions::CurrentHostOnly),
                None => board.clearContents(),
            };
            match items.is_empty() || board.writeObjects(&NSArray::from_retained_slice(&items)) {
                true => Ok(Some(count as u64)),
                false => Err(WriteError::Failed(Code::ClipboardWriteFailed.into())),
            }
        })?
    }

    fn discard(&self, name: &str) {
        let board = Board::Named(name.to_owned());
        let _ = on_main(PATIENCE, move |_| {
            let board = open(&board);
            board.clearContents();
            // SAFETY: the method takes and gives nothing, and the pasteboard is not a standard one.
            let (): () = unsafe { msg_send![&board, releaseGlobally] };
        });
    }
}

fn open(board: &Board) -> Retained<NSPasteboard> {
    match board {
        Board::General => NSPasteboard::generalPasteboard(),
        Board::Named(name) => NSPasteboard::pasteboardWithName(&NSString::from_str(name)),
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
