//! The formats in which contents are offered, and their way to the holder.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use percent_encoding::percent_decode;
use platform::Clip;
use x11rb::protocol::xproto::Atom;

use crate::x11::server::{Result, Server};

pub const TEXTS: [&str; 2] = ["UTF8_STRING", "text/plain;charset=utf-8"];
pub const URI_LIST: &str = "text/uri-list";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub target: Atom,
    pub kind: Atom,
    /// Bits in a unit.
    pub format: u8,
    pub bytes: Vec<u8>,
}

pub fn offers_of(server: &Server, clip: &Clip) -> Result<Vec<Offer>> {
    let as_text = |text: &[u8]| TEXTS.map(|name| (name, text.to_vec())).to_vec();
    let named = match clip {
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
    };
    let offer = |(name, bytes)| {
        server.atom(name).map(|target| Offer { target, kind: target, format: 8, bytes })
    };
    named.into_iter().map(offer).collect()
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

pub fn write_all(output: &mut impl Write, offers: &[Offer]) -> io::Result<()> {
    output.write_all(&(offers.len() as u32).to_ne_bytes())?;
    for Offer { target, kind, format, bytes } in offers {
        let head = [*target, *kind, (*format).into(), bytes.len() as u32];
        output.write_all(head.map(u32::to_ne_bytes).as_flattened())?;
        output.write_all(bytes)?;
    }
    Ok(())
}

pub fn read_all(input: &mut impl Read) -> io::Result<Vec<Offer>> {
    fn word(input: &mut impl Read) -> io::Result<u32> {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes).map(|()| u32::from_ne_bytes(bytes))
    }
    let count = word(input)?;
    let offer = |_| {
        let (target, kind, format) = (word(input)?, word(input)?, word(input)? as u8);
        let mut bytes = vec![0; word(input)? as usize];
        input.read_exact(&mut bytes).map(|()| Offer { target, kind, format, bytes })
    };
    (0..count).map(offer).collect()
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
