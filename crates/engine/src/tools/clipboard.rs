//! `desktop_clipboard_read` and `desktop_clipboard_write`.

use std::path::Path;

use platform::{Clip, ClipFormat, ClipId, Code, Delivery, Error, Mode, Result};
use protocol::args::{ClipboardRead, Content};
use protocol::results::Action;
use protocol::{Evidence, Outcome, Reply};
use serde_json::{Value, json};

use super::launch::existing_path;
use crate::action::reply;
use crate::picture::{self, ImageFile};
use crate::{Call, guard};

const MOST_TEXT_BYTES: usize = 256 << 10;
const MOST_FILES: usize = 1000;

pub fn read(call: &Call, arguments: &ClipboardRead) -> Result<Reply> {
    let ClipboardRead { format, save_path, overwrite } = arguments;
    if let Some(path) = save_path {
        if *format != ClipFormat::Image {
            return Err(Error::invalid("`save_path` needs `format: \"image\"`."));
        }
        ImageFile::check_destination(Path::new(path), *overwrite)?;
    }
    let clip = call.desktop.read_clipboard(*format, call.stop)?;
    let data =
        json!({ "present": clip.is_some(), "change_count": call.desktop.clipboard_changes() });
    let mut reply = Reply::read(data);
    let too_much = |what: String| {
        Error::new(Code::ClipboardUnreadable, format!("The clipboard holds over {what}."))
    };
    match clip {
        None => {}
        Some(Clip::Text(text)) if text.len() > MOST_TEXT_BYTES => {
            return Err(too_much(format!("{MOST_TEXT_BYTES} bytes of text")));
        }
        Some(Clip::Text(text)) => reply.data["text"] = json!(text),
        Some(Clip::Files(paths)) if paths.len() > MOST_FILES => {
            return Err(too_much(format!("{MOST_FILES} files")));
        }
        Some(Clip::Files(paths)) => {
            reply.data["files"] = paths.iter().map(|path| describe_file(path)).collect()
        }
        Some(Clip::Image(mut encodings)) => {
            let bytes = encodings.pop().map(|(_, bytes)| bytes).unwrap_or_default();
            let image = ImageFile::decode(bytes).map_err(|why| {
                Error::new(Code::ClipboardUnreadable, format!("The clipboard's image {why}."))
            })?;
            let (size, preview) = picture::preview(&image.picture())?;
            (reply.data["source"], reply.data["preview"]) = (image.facts(), json!(size));
            reply.image = Some(preview);
            if let Some(path) = save_path {
                reply.data["saved"] = image.save(call, Path::new(path), *overwrite)?;
            }
        }
    }
    Ok(reply)
}

fn describe_file(path: &Path) -> Value {
    json!({ "url": platform::file_url(path), "path": path.to_string_lossy() })
}

pub fn replace(call: &Call, content: &Content) -> Result<Reply> {
    let (clip, source) = described_clip_of(content)?;
    let _lane = call.engine.reservations.claim(call.stop)?;
    let mut action = Action::new(Outcome::Completed, Evidence::ReadBack, None);
    match send(call, &clip, false) {
        Delivery::Sent(_) => action.details.set("clipboard_changed", true),
        Delivery::NotSent(error) => return Err(error),
        Delivery::Unanswered(error) | Delivery::CutShort { error, .. } => {
            action.mark_unknown(error)
        }
    }
    match (&clip, source) {
        (Clip::Files(paths), _) => action.details.set("file_count", paths.len()),
        (_, Some(source)) => action.details.set("source", source),
        _ => {}
    }
    Ok(reply(action, Value::Null))
}

/// For a paste, where a failure means that no window got input. The caller holds the clipboard's lane.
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

/// For an image, also its facts.
fn described_clip_of(
    Content { text, format, path, paths }: &Content,
) -> Result<(Clip, Option<Value>)> {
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
