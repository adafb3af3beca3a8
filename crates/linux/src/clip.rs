//! The clipboard's formats, and handing its contents to the helper process that holds them.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc;

use percent_encoding::percent_decode;
use platform::timing::CLIPBOARD_HOLDER_START_LIMIT;
use platform::{Clip, ClipFormat, ClipId, Code, Error, Permit, Result, WriteError};
use rustix::process::{Pid, Signal};

/// The most that is read from the clipboard, over all formats.
pub const MOST_BYTES: usize = 256 << 20;
const TEXTS: [&str; 2] = ["UTF8_STRING", "text/plain;charset=utf-8"];
const URI_LIST: &str = "text/uri-list";
const IMAGES: [&str; 3] = ["image/png", "image/jpeg", "image/tiff"];
/// Password managers offer this beside a password.
const SECRET_HINT: &str = "x-kde-passwordManagerHint";
/// Targets that are never saved: they are not contents, or name resources of their owner, or asking
/// for them changes something.
const NOT_CONTENTS: &str = "TARGETS TIMESTAMP MULTIPLE SAVE_TARGETS DELETE INSERT_SELECTION INSERT_PROPERTY PIXMAP BITMAP DRAWABLE COLORMAP";

/// Whether a format holds contents that can be saved and offered again.
pub fn is_contents(format: &str) -> bool {
    !NOT_CONTENTS.split(' ').any(|other| other == format)
}

pub fn too_large() -> Error {
    let message = format!("The clipboard holds over {} MiB.", MOST_BYTES >> 20);
    Error::new(Code::ClipboardUnreadable, message)
}

pub fn silent() -> Error {
    Error::new(Code::ClipboardUnreadable, "The app that owns the clipboard does not answer.")
}

/// The formats in which a clip is offered, each with its bytes.
pub fn formats_of(clip: &Clip) -> Vec<(&'static str, Vec<u8>)> {
    let as_text = |text: &[u8]| TEXTS.map(|name| (name, text.to_vec())).to_vec();
    match clip {
        Clip::Text(text) => {
            let latin: Option<_> = text.chars().map(|it| u8::try_from(it).ok()).collect();
            [as_text(text.as_bytes()), Vec::from_iter(latin.map(|bytes| ("STRING", bytes)))]
                .concat()
        }
        Clip::Image(encodings) => encodings.clone(),
        Clip::Files(paths) => {
            let urls: Vec<_> = paths.iter().map(|path| platform::file_url(path)).collect();
            let paths: Vec<_> = paths.iter().map(|path| path.as_os_str().as_bytes()).collect();
            let lists = vec![
                (URI_LIST, (urls.join("\r\n") + "\r\n").into_bytes()),
                ("x-special/gnome-copied-files", format!("copy\n{}", urls.join("\n")).into_bytes()),
            ];
            [lists, as_text(&paths.join(&b'\n'))].concat()
        }
    }
}

/// The best of the offered formats for that kind of contents. Fails if a password manager has
/// marked them as secret.
pub fn choose<T>(
    format: ClipFormat,
    offered: &[(String, T)],
) -> Result<Option<(&'static str, &T)>> {
    let find = |wanted: &str| offered.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    if find(SECRET_HINT).is_some() {
        let message = "A password manager has marked the contents as secret.";
        return Err(Error::new(Code::ClipboardUnreadable, message));
    }
    let names: &[&'static str] = match format {
        ClipFormat::Text => &[TEXTS[0], TEXTS[1], "text/plain", "STRING"],
        ClipFormat::Image => &IMAGES,
        ClipFormat::Files => &[URI_LIST],
    };
    Ok(names.iter().find_map(|name| Some((*name, &find(name)?.1))))
}

/// Makes a clip of the bytes of the format that [`choose`] picked.
pub fn decode(format: ClipFormat, name: &'static str, bytes: Vec<u8>) -> Option<Clip> {
    match format {
        ClipFormat::Text if name == "STRING" => {
            Some(Clip::Text(bytes.into_iter().map(char::from).collect()))
        }
        ClipFormat::Text => Some(Clip::Text(String::from_utf8_lossy(&bytes).into_owned())),
        ClipFormat::Image => Some(Clip::Image(vec![(name, bytes)])),
        ClipFormat::Files => {
            Some(files_in(&bytes)).filter(|files| !files.is_empty()).map(Clip::Files)
        }
    }
}

/// The local files in a `text/uri-list`.
pub fn files_in(list: &[u8]) -> Vec<PathBuf> {
    let path = |line: &[u8]| {
        let rest = line.trim_ascii().strip_prefix(b"file://")?;
        let rest = Some(rest.strip_prefix(b"localhost").unwrap_or(rest))
            .filter(|it| it.starts_with(b"/"))?;
        Some(OsStr::from_bytes(&percent_decode(rest).collect::<Vec<_>>()).into())
    };
    list.split(|byte| matches!(byte, b'\n' | 0)).filter_map(path).collect()
}

/// Starts the holder, which prints the contents' id once they are on the clipboard.
pub fn hand_to_holder(
    mut holder: Command,
    contents: impl FnOnce(&mut ChildStdin) -> io::Result<()> + Send + 'static,
    permit: &Permit,
) -> Result<ClipId> {
    permit.write(|| {
        let failed = |cause: io::Error| {
            Error::new(
                Code::ClipboardWriteFailed,
                format!("The clipboard could not be set: {cause}."),
            )
        };
        let refusal = |cause| WriteError::Rejected(failed(cause));
        let mut child = holder.stdout(Stdio::piped()).spawn().map_err(refusal)?;
        let (pid, (sender, answer)) = (Pid::from_child(&child), mpsc::channel());
        let attend = move || {
            let _ = sender.send(hand_over(&mut child, contents));
            child.wait()
        };
        std::thread::Builder::new().name("clipboard".to_owned()).spawn(attend).map_err(refusal)?;
        match answer.recv_timeout(CLIPBOARD_HOLDER_START_LIMIT) {
            Ok(id) => id.map_err(refusal),
            Err(_) => {
                let _ = rustix::process::kill_process(pid, Signal::KILL);
                Err(failed(io::ErrorKind::TimedOut.into()).into())
            }
        }
    })
}

fn hand_over(
    holder: &mut Child,
    contents: impl FnOnce(&mut ChildStdin) -> io::Result<()>,
) -> io::Result<ClipId> {
    let (mut input, output) =
        holder.stdin.take().zip(holder.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    contents(&mut input)?;
    drop(input);
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    line.trim().parse().map_err(|_| io::Error::other("its holder did not get it"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_gives_its_local_files_however_its_lines_end() {
        let list = b"# note\r\nfile:///a%20b\r\nfile://localhost/c\nhttps://d/e\nfile://other/f\nfile:///%C3%A9\0";
        assert_eq!(files_in(list), ["/a b", "/c", "/é"].map(PathBuf::from));
    }
}
