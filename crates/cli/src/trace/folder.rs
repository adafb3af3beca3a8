//! A trace's folder: `events.jsonl` with one event on each line, and `pictures`.
//!
//! Each line is written whole and at once, so a trace can be read whenever and however it ends.

use std::collections::VecDeque;
use std::fs::{self, File, OpenOptions, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use parking_lot::Mutex;
use protocol::Error;
use protocol::trace::{Event, VERSION};
use serde_json::{Value, json};

const EVENTS: &str = "events.jsonl";
const PICTURES: &str = "pictures";
const FORMAT: &str = "desktop-tools-trace";
/// Past the first, the trace ends. Past the second, the oldest pictures go.
const LIMITS: Limits = Limits { events: 64 << 20, pictures: 192 << 20 };

#[derive(Clone, Copy)]
struct Limits {
    events: u64,
    pictures: u64,
}

/// What becomes of a trace that the folder has already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Earlier {
    Replace,
    Continue,
}

#[derive(Clone)]
pub struct TraceWriter(Arc<Mutex<Writer>>);

struct Writer {
    folder: PathBuf,
    /// None once the trace has ended early.
    events: Option<File>,
    limits: Limits,
    /// The pictures with their sizes, least recently seen first.
    pictures: VecDeque<(PathBuf, u64)>,
}

pub fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.create(true).mode(0o600);
    options
}

fn unusable(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("The trace folder {} cannot be used: {cause}.", folder.display()))
        .with_hint("A trace takes a folder of its own.")
}

impl TraceWriter {
    pub fn open(folder: &Path, earlier: Earlier) -> Result<Self, Error> {
        let writer = Writer::open(folder, earlier, LIMITS).map_err(|it| unusable(folder, it))?;
        Ok(Self(Arc::new(Mutex::new(writer))))
    }

    pub fn folder(&self) -> PathBuf {
        self.0.lock().folder.clone()
    }

    pub fn write(&self, event: Event) {
        let mut writer = self.0.lock();
        if let Err(cause) = writer.write(event) {
            let reason = format!("The trace has ended early: {cause}.");
            let _ = writer
                .events
                .take()
                .map(|file| append(&file, &json!(Event::Gap { reason: reason.clone() })));
            crate::note(reason);
        }
    }
}

impl Writer {
    fn open(folder: &Path, earlier: Earlier, limits: Limits) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        host::prepare_private_folder(&folder)?;
        let first_line = |file| BufReader::new(file).lines().next().transpose();
        match File::open(folder.join(EVENTS)).and_then(first_line) {
            Ok(Some(line)) => check_header(&line)?,
            Err(_) if fs::read_dir(&folder)?.next().is_some() => {
                return Err(io::Error::other("it has other files"));
            }
            _ => {}
        }
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        let events = private_file().read(true).append(true).open(folder.join(EVENTS))?;
        events.try_lock().map_err(|_| io::Error::other("another command is recording there"))?;
        host::prepare_private_folder(&folder.join(PICTURES))?;
        let mut pictures = Vec::new();
        for entry in fs::read_dir(folder.join(PICTURES))? {
            let (path, facts) = entry.and_then(|it| Ok((it.path(), it.metadata()?)))?;
            pictures.push((facts.modified()?, path, facts.len()));
        }
        pictures.sort();
        if earlier == Earlier::Replace {
            events.set_len(0)?;
            pictures.drain(..).try_for_each(|(_, path, _)| fs::remove_file(path))?;
        }
        let mut last = [b'\n'];
        match events.metadata()?.len().checked_sub(1) {
            None => append(&events, &json!({"format": FORMAT, "version": VERSION}))?,
            Some(end) => events.read_exact_at(&mut last, end)?,
        }
        if last != *b"\n" {
            (&events).write_all(b"\n")?;
        }
        let pictures = pictures.into_iter().map(|(_, path, size)| (path, size)).collect();
        Ok(Self { folder, events: Some(events), limits, pictures })
    }

    fn write(&mut self, mut event: Event) -> io::Result<()> {
        let Some(events) = &self.events else { return Ok(()) };
        if events.metadata()?.len() > self.limits.events {
            return Err(io::Error::other(format!(
                "its events take {} MiB",
                self.limits.events >> 20
            )));
        }
        if let Event::Look(look) = &mut event {
            look.picture = look.picture.as_deref().map(|it| self.keep_picture(it)).transpose()?;
        }
        self.events.iter().try_for_each(|events| append(events, &json!(event)))
    }

    fn keep_picture(&mut self, base64: &str) -> io::Result<String> {
        let name = picture_name(base64);
        let path = self.folder.join(PICTURES).join(&name);
        let known = self.pictures.iter().position(|(known, _)| *known == path);
        let entry = match known.and_then(|index| self.pictures.remove(index)) {
            Some(entry) => entry,
            None => {
                let bytes = BASE64_STANDARD.decode(base64).map_err(io::Error::other)?;
                private_file().write(true).open(&path)?.write_all(&bytes)?;
                (path, bytes.len() as u64)
            }
        };
        self.pictures.push_back(entry);
        while self.pictures.iter().map(|(_, size)| size).sum::<u64>() > self.limits.pictures {
            let _ = self.pictures.pop_front().map(|(oldest, _)| fs::remove_file(oldest));
        }
        Ok(name)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.events.as_ref().map(File::unlock);
    }
}

/// Equal pictures get one name.
pub fn picture_name(base64: &str) -> String {
    let mut hasher = DefaultHasher::new();
    base64.hash(&mut hasher);
    format!("{:016x}.jpg", hasher.finish())
}

fn append(mut file: &File, line: &Value) -> io::Result<()> {
    file.write_all(format!("{line}\n").as_bytes())
}

fn check_header(line: &str) -> io::Result<()> {
    let header: Value = serde_json::from_str(line).unwrap_or_default();
    match (header["format"] == FORMAT, header["version"].as_u64()) {
        (true, Some(version)) if version <= VERSION.into() => Ok(()),
        (true, Some(version)) => Err(io::Error::other(format!(
            "its trace has version {version}, and this program reads up to {VERSION}"
        ))),
        _ => Err(io::Error::other(format!("its {EVENTS} is no trace"))),
    }
}

/// Passes on each event. A line that was cut short becomes a gap.
pub fn read(folder: &Path, mut each: impl FnMut(Event)) -> Result<(), Error> {
    let mut read = || {
        let mut lines = BufReader::new(File::open(folder.join(EVENTS))?).split(b'\n');
        check_header(&String::from_utf8_lossy(&lines.next().transpose()?.unwrap_or_default()))?;
        for line in lines {
            let gap = |_| Event::Gap { reason: "An event was not written whole.".into() };
            each(serde_json::from_slice(&line?).unwrap_or_else(gap));
        }
        io::Result::Ok(())
    };
    read().map_err(|cause| {
        unusable(folder, cause).with_hint("Give the folder that `--trace` was given.")
    })
}

/// In base64. None for a picture that has made room for later ones.
pub fn picture(folder: &Path, name: &str) -> Option<String> {
    let path = folder.join(PICTURES).join(Path::new(name).file_name()?);
    let is_file = fs::symlink_metadata(&path).ok()?.is_file();
    Some(BASE64_STANDARD.encode(fs::read(is_file.then_some(path)?).ok()?))
}

#[cfg(test)]
mod tests {
    use protocol::trace::Look;

    use super::*;

    fn look(number: u64) -> Event {
        let picture = Some(BASE64_STANDARD.encode([number as u8; 100]));
        let (app, title, outline, open) = Default::default();
        Event::Look(Look {
            call: number,
            window: 1,
            app,
            title,
            outline,
            picture,
            checks: None,
            open,
        })
    }

    fn events(folder: &Path) -> Vec<Event> {
        let mut all = Vec::new();
        read(folder, |event| all.push(event)).unwrap();
        all
    }

    #[test]
    fn a_trace_keeps_its_latest_pictures_and_says_when_it_is_full() {
        let folder = tempfile::tempdir().unwrap();
        let limits = Limits { events: 2000, pictures: 300 };
        let writer = Writer::open(folder.path(), Earlier::Replace, limits).unwrap();
        let writer = TraceWriter(Arc::new(Mutex::new(writer)));
        (0..100).for_each(|number| writer.write(look(number)));
        let all = events(folder.path());
        let is_kept = |event: &Event| matches!(event, Event::Look(Look { picture: Some(name), .. }) if picture(folder.path(), name).is_some());
        assert!(all.len() < 30 && matches!(all.last(), Some(Event::Gap { .. })));
        assert_eq!(
            Vec::from_iter(all.iter().rev().skip(1).take(4).map(is_kept)),
            [true, true, true, false]
        );
    }

    #[test]
    fn a_line_that_was_cut_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        TraceWriter::open(folder.path(), Earlier::Replace).unwrap().write(look(1));
        let mut file = File::options().append(true).open(folder.path().join(EVENTS)).unwrap();
        file.write_all(br#"{"event": "lo"#).unwrap();
        TraceWriter::open(folder.path(), Earlier::Continue).unwrap().write(look(2));
        assert!(matches!(
            events(folder.path())[..],
            [Event::Look(_), Event::Gap { .. }, Event::Look(_)]
        ));
        TraceWriter::open(folder.path(), Earlier::Replace).unwrap();
        assert_eq!(events(folder.path()), []);
    }

    #[test]
    fn other_files_and_a_later_version_are_left_alone() {
        let later = format!(r#"{{"format": "{FORMAT}", "version": 2}}"#);
        for (name, text, reason) in [
            ("notes", "", "other files"),
            (EVENTS, "{}", "no trace"),
            (EVENTS, &later, "version 2"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(name), text).unwrap();
            let error = TraceWriter::open(folder.path(), Earlier::Replace).err().unwrap();
            assert!(error.message.contains(reason), "{error}");
            assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
        }
    }
}
