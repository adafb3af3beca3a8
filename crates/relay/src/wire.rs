//! Wayland's wire format.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;

use wayland_client::backend::protocol::{ArgumentType, MessageDesc};

const HEADER: usize = 8;

/// A request or an event.
#[derive(Debug)]
pub struct Message {
    pub object: u32,
    pub opcode: u16,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub enum Argument {
    /// An integer, or a number in fixed point.
    Word(u32),
    /// 0 is no object.
    Object(u32),
    NewId(u32),
    /// An array, or a string with its closing zero.
    Bytes(Vec<u8>),
    File(OwnedFd),
}

/// A peer has broken the protocol, which ends its connection.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed;

/// What has been read from a peer, and not yet parsed.
#[derive(Default)]
pub struct Unparsed {
    bytes: Vec<u8>,
    parsed: usize,
    files: VecDeque<OwnedFd>,
}

impl Unparsed {
    pub fn add(&mut self, bytes: &[u8], files: Vec<OwnedFd>) {
        self.bytes.drain(..std::mem::take(&mut self.parsed));
        self.bytes.extend_from_slice(bytes);
        self.files.extend(files);
    }

    /// Takes the next message, once it is whole. `describe` knows it by its object and opcode.
    pub fn take(
        &mut self,
        describe: impl FnOnce(u32, u16) -> Option<&'static MessageDesc>,
    ) -> Result<Option<(Message, &'static MessageDesc)>, Malformed> {
        let rest = self.bytes.get(self.parsed..).unwrap_or_default();
        let mut header = rest;
        let (Ok(object), Ok(word)) = (take_word(&mut header), take_word(&mut header)) else {
            return Ok(None);
        };
        let (size, opcode) = ((word >> 16) as usize, word as u16);
        let Some(whole) = rest.get(..size) else { return Ok(None) };
        let mut body = whole.get(HEADER..).ok_or(Malformed)?;
        let description = describe(object, opcode).ok_or(Malformed)?;
        let mut parse = |kind: &ArgumentType| match kind {
            ArgumentType::Int | ArgumentType::Uint | ArgumentType::Fixed => {
                take_word(&mut body).map(Argument::Word)
            }
            ArgumentType::Object(_) => take_word(&mut body).map(Argument::Object),
            ArgumentType::NewId => take_word(&mut body).map(Argument::NewId),
            ArgumentType::Str(_) | ArgumentType::Array => {
                take_bytes(&mut body).map(Argument::Bytes)
            }
            ArgumentType::Fd => self.files.pop_front().map(Argument::File).ok_or(Malformed),
        };
        let arguments = description.signature.iter().map(&mut parse).collect::<Result<_, _>>()?;
        self.parsed += size;
        Ok(Some((Message { object, opcode, arguments }, description)))
    }
}

fn take_word(bytes: &mut &[u8]) -> Result<u32, Malformed> {
    let (word, rest) = bytes.split_first_chunk().ok_or(Malformed)?;
    *bytes = rest;
    Ok(u32::from_ne_bytes(*word))
}

fn take_bytes(bytes: &mut &[u8]) -> Result<Vec<u8>, Malformed> {
    let length = take_word(bytes)? as usize;
    let taken = bytes.get(..length).ok_or(Malformed)?.to_vec();
    *bytes = bytes.get(length.next_multiple_of(4)..).unwrap_or_default();
    Ok(taken)
}

impl Argument {
    pub fn text(text: &str) -> Self {
        Self::Bytes([text.as_bytes(), &[0]].concat())
    }

    pub fn int(number: i32) -> Self {
        Self::Word(number.cast_unsigned())
    }

    pub fn fixed(number: f64) -> Self {
        Self::int((number * 256.0) as i32)
    }
}

impl Message {
    /// The number or the id at that place. 0 for any other kind of argument.
    pub fn word(&self, index: usize) -> u32 {
        match self.arguments.get(index) {
            Some(Argument::Word(word) | Argument::Object(word) | Argument::NewId(word)) => *word,
            _ => 0,
        }
    }

    pub fn int(&self, index: usize) -> i32 {
        self.word(index).cast_signed()
    }

    pub fn fixed(&self, index: usize) -> f64 {
        f64::from(self.int(index)) / 256.0
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        match self.arguments.get(index) {
            Some(Argument::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }

    pub fn text(&self, index: usize) -> String {
        let bytes = self.bytes(index).split(|byte| *byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(bytes).into_owned()
    }

    /// A copy of the file at that place.
    pub fn file(&self, index: usize) -> Option<OwnedFd> {
        match self.arguments.get(index)? {
            Argument::File(file) => file.try_clone().ok(),
            _ => None,
        }
    }

    /// Its bytes and its files. None if it is too long for its header.
    pub fn encode(self) -> Option<(Vec<u8>, Vec<OwnedFd>)> {
        let (mut body, mut files) = (Vec::new(), Vec::new());
        for argument in self.arguments {
            match argument {
                Argument::Word(word) | Argument::Object(word) | Argument::NewId(word) => {
                    body.extend(word.to_ne_bytes());
                }
                Argument::Bytes(bytes) => {
                    body.extend((bytes.len() as u32).to_ne_bytes());
                    body.extend(bytes);
                    body.resize(body.len().next_multiple_of(4), 0);
                }
                Argument::File(file) => files.push(file),
            }
        }
        let size = u32::from(u16::try_from(HEADER + body.len()).ok()?);
        let header = [self.object, size << 16 | u32::from(self.opcode)].map(u32::to_ne_bytes);
        Some(([header.as_flattened(), &body].concat(), files))
    }
}
