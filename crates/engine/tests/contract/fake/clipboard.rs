//! The fake desktop's clipboard.

use platform::{Clip, ClipFormat, ClipId, Clipboard, Code, Permit, Result, StopToken};

use super::FakeDesktop;

#[derive(Default)]
pub struct FakeClipboard {
    /// The owner of the present contents does not hand them over.
    pub is_unreadable: bool,
    contents: Option<Clip>,
    /// Rises with each copy, and so is the id of the present contents.
    changes: u64,
    set_aside: Option<Clip>,
    /// The pid of each app that has fetched the present contents, once for each fetch.
    fetches: Vec<u32>,
}

impl FakeClipboard {
    /// The person copies text.
    pub fn copy(&mut self, text: &str) {
        self.replace(Some(Clip::Text(text.to_owned())));
    }

    pub fn text(&self) -> Option<String> {
        if let Some(Clip::Text(text)) = &self.contents { Some(text.clone()) } else { None }
    }

    pub(super) fn fetch(&mut self, pid: u32) -> String {
        self.fetches.push(pid);
        self.text().unwrap_or_default()
    }

    fn replace(&mut self, contents: Option<Clip>) {
        *self = Self { contents, changes: self.changes + 1, ..Self::default() };
    }

    fn read(&self) -> Result<Option<Clip>> {
        if self.is_unreadable {
            Err(Code::ClipboardUnreadable.into())
        } else {
            Ok(self.contents.clone())
        }
    }
}

impl Clipboard for FakeDesktop {
    fn read_clipboard(&self, format: ClipFormat, _: &StopToken) -> Result<Option<Clip>> {
        let format_of = |clip: &Clip| match clip {
            Clip::Text(_) => ClipFormat::Text,
            Clip::Image(_) => ClipFormat::Image,
            Clip::Files(_) => ClipFormat::Files,
        };
        Ok(self.asked().clipboard.read()?.filter(|clip| format_of(clip) == format))
    }

    fn clipboard_changes(&self) -> u64 {
        self.asked().clipboard.changes
    }

    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId> {
        let earlier = if keep_earlier { self.asked().clipboard.read()? } else { None };
        permit.write(|| {
            let clipboard = &mut self.asked().clipboard;
            clipboard.replace(Some(clip.clone()));
            clipboard.set_aside = earlier;
            Ok(clipboard.changes)
        })
    }

    fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>> {
        let clipboard = &self.asked().clipboard;
        let count = clipboard.fetches.iter().filter(|it| **it == pid).count();
        Ok((clipboard.changes == clip).then_some(count))
    }

    fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        let clipboard = &mut self.asked().clipboard;
        let is_ours = clipboard.changes == clip;
        if is_ours {
            let earlier = clipboard.set_aside.take();
            clipboard.replace(earlier);
        }
        Ok(is_ours)
    }
}
