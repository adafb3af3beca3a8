//! A client's settings on disk, and how they are replaced without loss.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{McpClient, NAME, Object, Result};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct SettingsFile {
    pub client: McpClient,
    pub path: PathBuf,
    pub servers: Object,
    /// The text as it is on disk. None if there is no file.
    stored: Option<String>,
}

impl SettingsFile {
    pub fn read(client: McpClient) -> Result<Self> {
        let path = client.settings()?;
        let mut file = Self { client, path, servers: Object::new(), stored: None };
        file.stored = match fs::read_to_string(&file.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            text => Some(text.map_err(|cause| file.failure("read", cause))?),
        };
        if file.has_mark() && !client.takes_byte_order_mark() {
            let cause = format!("it starts with a byte order mark (BOM), which {client} rejects");
            return Err(file.failure("parsed", cause));
        }
        let servers = client.format().servers(&file.text());
        file.servers = servers.map_err(|cause| file.failure("parsed", cause))?;
        Ok(file)
    }

    pub fn entry(&self) -> Option<&Value> {
        self.servers.get(NAME)
    }

    /// Whether a program that writes it anew from its values would lose nothing, and find no fault.
    pub fn is_plain(&self) -> bool {
        let is_as_usual = |stored: &String| *stored == self.text() && !stored.trim().is_empty();
        self.stored.as_ref().is_none_or(is_as_usual)
            && !self.client.format().has_comments(&self.text())
            && !self.path.is_symlink()
    }

    /// Makes its folder, and fails for a file that the person has protected.
    pub fn prepare(&self) -> Result<()> {
        if fs::metadata(&self.path).is_ok_and(|found| found.permissions().readonly()) {
            return Err(self.failure("written", "it is read-only"));
        }
        let made = behind_links(&self.path).parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|cause| self.failure("written", cause))
    }

    /// Sets our entry to `wanted`, or removes it for None.
    pub fn write(&self, wanted: Option<&Object>) -> Result<()> {
        if self.entry() == wanted.cloned().map(Value::Object).as_ref() {
            return Ok(());
        }
        let text = self.edited(wanted).map_err(|cause| self.failure("changed", cause))?;
        let text = if self.has_crlf() { text.replace('\n', "\r\n") } else { text };
        let mark = if self.has_mark() { BYTE_ORDER_MARK } else { "" };
        self.prepare()?;
        replace(&behind_links(&self.path), &format!("{mark}{text}"))
            .map_err(|cause| self.failure("written", cause))
    }

    fn edited(&self, wanted: Option<&Object>) -> Result<String> {
        let (format, mut expected) = (self.client.format(), self.servers.clone());
        let text = if let Some(wanted) = wanted {
            expected.insert(NAME.into(), wanted.clone().into());
            let mut changes = wanted.clone();
            changes.retain(|name, value| self.entry().and_then(|it| it.get(name)) != Some(value));
            format.set(&self.text(), &changes)?
        } else {
            expected.remove(NAME);
            format.remove(&self.text())?
        };
        match format.servers(&text) {
            Ok(servers) if servers == expected => Ok(text),
            _ => Err("it would not read back as intended".into()),
        }
    }

    fn stored(&self) -> &str {
        self.stored.as_deref().unwrap_or_default()
    }

    /// The text without a byte order mark or CRLF line ends, which `write` puts back.
    fn text(&self) -> String {
        let text = self.stored().strip_prefix(BYTE_ORDER_MARK).unwrap_or(self.stored());
        if self.has_crlf() { text.replace("\r\n", "\n") } else { text.to_owned() }
    }

    fn has_mark(&self) -> bool {
        self.stored().starts_with(BYTE_ORDER_MARK)
    }

    fn has_crlf(&self) -> bool {
        let count = |ending| self.stored().matches(ending).count();
        count("\n") > 0 && count("\r\n") == count("\n")
    }

    fn failure(&self, verb: &str, cause: impl Display) -> String {
        let (path, cause) = (self.path.display(), cause.to_string());
        format!("{path} cannot be {verb}, and is left as it is: {}", cause.trim_end())
    }
}

/// The file that a path leads to. Unlike `canonicalize`, this also follows a link to a file that is
/// yet to be made.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(40).last().unwrap_or_default()
}

/// Replaces the file's text, by a rename where that loses nothing. A new file is private, because
/// clients keep keys in their settings.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    if let Ok(old) = fs::metadata(path) {
        // Another file could not take over its further names, or its owner.
        if old.nlink() > 1 || fchown(&draft, Some(old.uid()), Some(old.gid())).is_err() {
            return fs::write(path, text);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    match draft.persist(path) {
        // It is mounted by itself, as into a container.
        Err(failed) if failed.error.kind() == ErrorKind::ResourceBusy => fs::write(path, text),
        moved => Ok(moved.map(drop)?),
    }
}
