//! The clipboard, and borrowing it for a paste.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::{Permit, Result, StopToken};

/// Contents of the clipboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clip {
    Text(String),
    /// The same image in one encoding or more, each with its media type.
    Image(Vec<(&'static str, Vec<u8>)>),
    Files(Vec<PathBuf>),
}

pub use protocol::args::ClipFormat;

/// The percent-encoded `file://` URL of an absolute path.
pub fn file_url(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))
}

/// Identifies contents that a host wrote. Any host can use it, for as long as those contents are on
/// the clipboard.
pub type ClipId = u64;

/// Reads and writes the clipboard. What is written stays there when the host ends.
pub trait Clipboard {
    /// The clipboard's contents in this format. None when it holds nothing of that kind.
    fn read_clipboard(&self, format: ClipFormat, stop: &StopToken) -> Result<Option<Clip>>;

    /// A counter that rises whenever something is copied.
    fn clipboard_changes(&self) -> u64;

    /// The processes of which one hands out the clipboard's contents, where the desktop tells.
    fn clipboard_owners(&self) -> Vec<crate::Process> {
        Vec::new()
    }

    /// Puts `clip` on the clipboard. With `keep_earlier`, it first sets the present contents aside
    /// for [`Self::restore_clipboard`], and fails unless all of their formats can be kept.
    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId>;

    /// How often the process `pid` has fetched `clip`. None once something else was copied.
    fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>>;

    /// Whether the desktop tells who fetches the clipboard. If not, [`Self::clipboard_reads`] stays
    /// 0.
    fn counts_clipboard_reads(&self) -> bool {
        true
    }

    /// The folder that files are copied to when they are pasted into this window, if that is known.
    fn paste_folder(&self, _window: &crate::Window, _stop: &StopToken) -> Option<PathBuf> {
        None
    }

    /// Brings back the contents that `clip` replaced. Returns false, with nothing changed, once
    /// something else was copied.
    fn restore_clipboard(&self, clip: ClipId) -> Result<bool>;

    /// Discards the contents that `clip` replaced. Only a desktop where they would otherwise linger
    /// needs this.
    fn forget_set_aside(&self, _clip: ClipId) {}
}
