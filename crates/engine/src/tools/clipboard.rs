//! `desktop_clipboard_read` and `desktop_clipboard_write`.

use std::path::Path;

use platform::{Clip, ClipFormat, ClipId, Code, Delivery, Error, Mode, Result};
use protocol::Evidence;
use protocol::args::{ClipboardRead, Content};
use protocol::results::{
    Action, ActionResult, ClipboardContent, ClipboardWriteDetails, CopiedFile, ImageSource, Output,
    flag,
};

use super::launch::existing_path;
use crate::picture::{self, ImageFile};
use crate::rules::{self, Rule, Scope};
use crate::{Call, guard};

const MOST_TEXT_BYTES: usize = 256 << 10;
const MOST_FILES: usize = 1000;

pub fn read(call: &Call, arguments: &ClipboardRead) -> Result<Output<ClipboardContent>> {
    let ClipboardRead { format, save_path, overwrite } = arguments;
    if let Some(path) = save_path {
        if *format != ClipFormat::Image {
            return Err(Error::invalid("`save_path` needs `format: \"image\"`."));
        }
        ImageFile::check_destination(Path::new(path), *overwrite)?;
    }
    admit_to_owner(call)?;
    let clip = call.desktop.read_clipboard(*format, call.stop)?;
    admit_to_owner(call)?;
    let (present, change_count) = (clip.is_some(), call.desktop.clipboard_changes());
    let mut content = ClipboardContent { present, change_count, ..Default::default() };
    let mut attached = None;
    let too_much = |what: String| {
        Error::new(Code::ClipboardUnreadable, format!("The clipboard holds over {what}."))
    };
    match clip {
        None => {}
        Some(Clip::Text(text)) if text.len() > MOST_TEXT_BYTES => {
            return Err(too_much(format!("{MOST_TEXT_BYTES} bytes of text")));
        }
        Some(Clip::Text(text)) => content.text = Some(text),
        Some(Clip::Files(paths)) if paths.len() > MOST_FILES => {
            return Err(too_much(format!("{MOST_FILES} files")));
        }
        Some(Clip::Files(paths)) => {
            content.files = Some(paths.iter().map(|path| describe_file(path)).collect());
        }
        Some(Clip::Image(mut encodings)) => {
            let bytes = encodings.pop().map(|(_, bytes)| bytes).unwrap_or_default();
            let image = ImageFile::decode(bytes).map_err(|why| {
                Error::new(Code::ClipboardUnreadable, format!("The clipboard's image {why}."))
            })?;
            let (size, preview) = picture::preview(&image.picture())?;
            (content.source, content.preview) = (Some(image.facts()), Some(size));
            attached = Some(preview);
            if let Some(path) = save_path {
                content.saved = Some(image.save(call, Path::new(path), *overwrite)?);
            }
        }
    }
    Ok(Output { result: content, outline: None, image: attached })
}

/// What an app has copied is that app's for as long as it hands it out.
fn admit_to_owner(call: &Call) -> Result<()> {
    if call.caller.rules()?.is_none() {
        return Ok(());
    }
    let apps = call.desktop.apps()?;
    let scope = |owner| {
        let listed = apps.iter().find(|app| app.process == owner).cloned();
        listed.map_or_else(|| Scope::Helper(rules::bare_app(owner)), Scope::App)
    };
    let scopes = Vec::from_iter(call.desktop.clipboard_owners().into_iter().map(scope));
    rules::admit(call, &scopes, Rule::Observe)
}

fn describe_file(path: &Path) -> CopiedFile {
    CopiedFile { url: platform::file_url(path), path: path.display().to_string() }
}

pub fn replace(call: &Call, content: &Content) -> Result<ActionResult<ClipboardWriteDetails>> {
    let (clip, source) = described_clip_of(content)?;
    let _lane = call.engine.reservations.claim(call.stop)?;
    let (action, is_written) = match send(call, &clip, false) {
        Delivery::Sent(_) => (Action::completed(Evidence::ReadBack), true),
        Delivery::NotSent(error) => return Err(error),
        Delivery::Unanswered(error) | Delivery::CutShort { error, .. } => {
            (Action::unverified(error), false)
        }
    };
    let file_count = if let Clip::Files(paths) = &clip { Some(paths.len()) } else { None };
    let details = ClipboardWriteDetails { clipboard_changed: flag(is_written), file_count, source };
    Ok(ActionResult::new(action, Some(details), None))
}

/// Writes the clipboard for a paste, where a failure means that no window got input. The caller holds the clipboard's lane.
pub fn write(call: &Call, clip: &Clip, keep_earlier: bool) -> Result<ClipId> {
    match send(call, clip, keep_earlier) {
        Delivery::Sent(id) => Ok(id),
        Delivery::NotSent(error)
        | Delivery::Unanswered(error)
        | Delivery::CutShort { error, .. } => Err(error),
    }
}

fn send(call: &Call, clip: &Clip, keep_earlier: bool) -> Delivery<ClipId> {
    let session = call.engine.sender.begin(Mode::Background);
    let checks = guard::Permission::new(call, Mode::Background);
    guard::send(call, &session, &checks, |permit| {
        call.desktop.write_clipboard(clip, keep_earlier, permit)
    })
}

pub fn clip_of(content: &Content) -> Result<Clip> {
    Ok(described_clip_of(content)?.0)
}

/// Checks that the arguments fit together. A file need not exist yet.
pub fn validate(content: &Content) -> Result<()> {
    match (content.format, &content.text, &content.path, &content.paths[..]) {
        (ClipFormat::Image, None, Some(_), []) | (ClipFormat::Files, None, None, [_, ..]) => Ok(()),
        _ => clip_of(content).map(drop),
    }
}

/// What is to be put on the clipboard, and for an image its facts.
fn described_clip_of(
    Content { text, format, path, paths }: &Content,
) -> Result<(Clip, Option<ImageSource>)> {
    match (format, text, path, &paths[..]) {
        (ClipFormat::Text, Some(text), None, []) => Ok((Clip::Text(text.clone()), None)),
        (ClipFormat::Image, None, Some(path), []) => {
            let image = ImageFile::open(&existing_path(path, "path")?)
                .map_err(|why| Error::invalid(format!("The image at `path` {why}.")))?;
            Ok((Clip::Image(image.encodings()?), Some(image.facts())))
        }
        (ClipFormat::Files, None, None, [_, ..]) => {
            let paths = paths.iter().map(|path| existing_path(path, "paths"));
            Ok((Clip::Files(paths.collect::<Result<_>>()?), None))
        }
        _ => Err(Error::invalid(
            "Give `text`, or `format: \"image\"` with `path`, or `format: \"files\"` with `paths`.",
        )),
    }
}
