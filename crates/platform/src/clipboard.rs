//! The clipboard, and lending it for a paste.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::{Permit, Result, StopToken};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clip {
    Text(String),
    /// The same image in one encoding or more, each with its media type.
    Image(Vec<(&'static str, Vec<u8>)>),
    Files(Vec<PathBuf>),
}

pub use protocol::args::ClipFormat;

pub fn file_url(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))
}

/// Names contents that were written, for any host and for as long as they are on the clipboard.
pub type ClipId = u64;

/// What is written stays on the clipboard when the host ends.
pub trait Clipboard {
    /// None when it holds nothing of that kind.
    fn read_clipboard(&self, format: ClipFormat, stop: &StopToken) -> Result<Option<Clip>>;

    /// Rises whenever something is copied.
    fn clipboard_changes(&self) -> u64;

    /// With `keep_earlier`, fails unless all formats of the present contents can be set aside.
    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId>;

    /// How often the process has fetched those contents. None once something else was copied.
    fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>>;

    /// False where the desktop does not tell who fetches, so that the count stays 0.
    fn counts_clipboard_reads(&self) -> bool {
        true
    }

    /// Brings back what was set aside. False, with nothing changed, once something else was copied.
    fn restore_clipboard(&self, clip: ClipId) -> Result<bool>;

    /// What was set aside is not wanted back. For a desktop where it would not end by itself.
    fn forget_set_aside(&self, _clip: ClipId) {}
}
