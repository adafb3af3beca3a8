//! The general pasteboard. Contents are named by the change count that they were written with.
//!
//! What a paste sets aside goes to a pasteboard of its own, which any host can restore it from.

use std::path::PathBuf;

use platform::{
    Clip, ClipFormat, ClipId, Clipboard, Code, Error, Permit, Result, StopToken, Window, WriteError,
};

use super::Mac;
use crate::system::{PasteItem, PasteboardId};

const TEXT: &str = "public.utf8-plain-text";
const FILE: &str = "public.file-url";
/// The pasteboard types of images with their media types, best first.
const IMAGES: [(&str, &str); 3] =
    [("public.png", "image/png"), ("public.tiff", "image/tiff"), ("public.jpeg", "image/jpeg")];
const IMAGE_TYPES: [&str; 3] = [IMAGES[0].0, IMAGES[1].0, IMAGES[2].0];
/// Marker types. By convention, password managers mark a secret as concealed, and clipboard
/// managers skip what is transient.
const CONCEALED: &str = "org.nspasteboard.ConcealedType";
const TRANSIENT: &str = "org.nspasteboard.TransientType";
/// The types of promised files, which only the app that made the promise can deliver.
const PROMISES: [&str; 2] =
    ["com.apple.pasteboard.promised-file-url", "com.apple.NSFilePromiseItemMetaData"];
const MOST_SET_ASIDE: usize = 256 << 20;

fn aside_name(clip: ClipId) -> String {
    format!("dev.desktop-tools.set-aside.{clip}")
}

fn cause((WriteError::Rejected(error) | WriteError::Failed(error)): WriteError) -> Error {
    error
}

fn unreadable(message: &str) -> Error {
    Error::new(Code::ClipboardUnreadable, message)
}

impl Mac {
    pub(super) fn refuse_unreadable(&self) -> Result<()> {
        if self.system.clipboard_policy().admits_reads() {
            return Ok(());
        }
        Err(unreadable("macOS does not let the host read the clipboard.").with_hint(
            "Ask the person to allow it in System Settings > Privacy & Security > Paste from Other Apps.",
        ))
    }

    /// The clipboard's items, with the change count that they belong to.
    fn contents(&self, only: Option<&'static [&'static str]>) -> Result<(Vec<PasteItem>, u64)> {
        self.refuse_unreadable()?;
        let count = self.system.change_count()?;
        let items = self.system.items(&PasteboardId::General, only)?;
        if self.system.change_count()? != count {
            return Err(unreadable("Something was copied while the clipboard was being read."));
        }
        Ok((items, count))
    }

    fn contents_to_keep(&self) -> Result<(Vec<PasteItem>, u64)> {
        let (mut items, count) = self.contents(None)?;
        let all = || items.iter().flatten();
        if all().any(|(kind, _)| PROMISES.contains(&&**kind)) {
            return Err(unreadable(
                "The clipboard holds promised files, which cannot be put back.",
            ));
        }
        if all().filter_map(|(_, data)| data.as_ref()).map(Vec::len).sum::<usize>() > MOST_SET_ASIDE
        {
            return Err(unreadable("The clipboard holds too much to set aside."));
        }
        // Some types are listed that nobody hands out, to the person either.
        items.iter_mut().for_each(|item| item.retain(|(_, data)| data.is_some()));
        if items.iter().any(Vec::is_empty) {
            return Err(unreadable("The clipboard's owner does not hand out what it holds."));
        }
        Ok((items, count))
    }
}

impl Clipboard for Mac {
    fn read_clipboard(&self, format: ClipFormat, _stop: &StopToken) -> Result<Option<Clip>> {
        let wanted: &[&str] = match format {
            ClipFormat::Text => &[TEXT],
            ClipFormat::Image => &IMAGE_TYPES,
            ClipFormat::Files => &[FILE],
        };
        let (items, _) = self.contents(Some(wanted))?;
        if items.iter().flatten().any(|(kind, _)| kind == CONCEALED) {
            return Err(unreadable("The clipboard holds a secret."));
        }
        let data_of = |wanted| {
            items
                .iter()
                .flatten()
                .filter(move |(kind, _)| kind == wanted)
                .flat_map(|(_, data)| data)
        };
        let texts = |kind| Vec::from_iter(data_of(kind).map(|data| String::from_utf8_lossy(data)));
        Ok(match format {
            ClipFormat::Text => {
                Some(texts(TEXT)).filter(|it| !it.is_empty()).map(|it| Clip::Text(it.join("\n")))
            }
            ClipFormat::Image => IMAGES.iter().find_map(|(kind, media_type)| {
                Some(Clip::Image(vec![(*media_type, data_of(kind).next()?.clone())]))
            }),
            ClipFormat::Files => {
                let paths: Option<Vec<_>> =
                    texts(FILE).iter().map(|it| self.system.file_path(it)).collect();
                let paths = paths.ok_or_else(|| unreadable("A file on the clipboard is gone."))?;
                (!paths.is_empty()).then_some(Clip::Files(paths))
            }
        })
    }

    fn clipboard_changes(&self) -> u64 {
        self.system.change_count().unwrap_or(0)
    }

    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId> {
        let entry = |kind: &str, data: &[u8]| (kind.to_owned(), Some(data.to_vec()));
        let mut items: Vec<PasteItem> = match clip {
            Clip::Text(text) => vec![vec![entry(TEXT, text.as_bytes())]],
            Clip::Image(encodings) => {
                let kind_of =
                    |media_type| IMAGES.iter().find(|it| it.1 == media_type).map(|it| it.0);
                vec![
                    encodings
                        .iter()
                        .filter_map(|(it, data)| Some(entry(kind_of(*it)?, data)))
                        .collect(),
                ]
            }
            Clip::Files(paths) => paths
                .iter()
                .map(|path| vec![entry(FILE, platform::file_url(path).as_bytes())])
                .collect(),
        };
        let earlier = keep_earlier.then(|| self.contents_to_keep()).transpose()?;
        let expected = earlier.as_ref().map(|(_, count)| *count);
        // Each write raises the count by one. Setting aside comes first, so that a failure loses nothing.
        let aside = expected.map(|count| aside_name(count + 1));
        if let Some(((earlier, _), name)) = earlier.zip(aside.clone()) {
            let kept = self.system.replace_items(&PasteboardId::Named(name), earlier, None);
            kept.map_err(|_| unreadable("The clipboard's contents could not be set aside."))?;
            items.iter_mut().take(1).for_each(|item| item.push(entry(TRANSIENT, &[])));
        }
        let copied = || Error::new(Code::PersonActive, "Something was copied just now.");
        let writes = permit.writes();
        let written = permit.write(|| {
            let count = self.system.replace_items(&PasteboardId::General, items, expected)?;
            count.ok_or_else(|| WriteError::Rejected(copied()))
        });
        match (&written, aside) {
            (Err(_), Some(name)) if permit.writes() == writes => self.system.discard(&name),
            (Ok(count), Some(name)) if name != aside_name(*count) => {
                let earlier = self.system.items(&PasteboardId::Named(name.clone()), None)?;
                let moved = PasteboardId::Named(aside_name(*count));
                self.system.replace_items(&moved, earlier, None).map_err(cause)?;
                self.system.discard(&name);
            }
            _ => {}
        }
        written
    }

    fn clipboard_reads(&self, clip: ClipId, _pid: u32) -> Result<Option<usize>> {
        Ok((self.system.change_count()? == clip).then_some(0))
    }

    fn counts_clipboard_reads(&self) -> bool {
        false
    }

    fn paste_folder(&self, window: &Window, stop: &StopToken) -> Option<PathBuf> {
        self.finder_folder(window, stop)
    }

    fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        let name = aside_name(clip);
        let earlier = self.system.items(&PasteboardId::Named(name.clone()), None)?;
        let restored = self
            .system
            .replace_items(&PasteboardId::General, earlier, Some(clip))
            .map_err(cause)?;
        self.system.discard(&name);
        Ok(restored.is_some())
    }

    fn forget_set_aside(&self, clip: ClipId) {
        self.system.discard(&aside_name(clip));
    }
}
