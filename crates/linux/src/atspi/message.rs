//! D-Bus messages as bytes.
//!
//! zvariant makes and reads the bodies. The headers are done here, because its general way with
//! their variants parses a signature for each field, and took most of the time of a small call.

use std::io::Read;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::names::BusName;
use zbus::zvariant::serialized::{Context, Data};
use zbus::zvariant::{self, DynamicType, Endian, ObjectPath, Signature, Type};

use super::object::Object;

/// D-Bus's own limit.
const LARGEST_MESSAGE: usize = 1 << 27;
/// Byte order, kind, flags and version, then three numbers: the body's length, the serial, and the
/// length of the fields.
const FIXED_PART: usize = 16;
const METHOD_CALL: u8 = 1;
const NO_AUTO_START: u8 = 2;

const PATH: u8 = 1;
const INTERFACE: u8 = 2;
const MEMBER: u8 = 3;
const ERROR_NAME: u8 = 4;
const REPLY_SERIAL: u8 = 5;
const DESTINATION: u8 = 6;
const SENDER: u8 = 7;
const SIGNATURE: u8 = 8;

/// A method call, encoded.
pub struct Outgoing {
    pub serial: u32,
    pub bytes: Vec<u8>,
}

impl Outgoing {
    /// Encodes a call. None for a reference that is malformed, which would make the bus drop us.
    pub fn call(
        object: &Object,
        (interface, member): (&str, &str),
        arguments: &(impl Serialize + DynamicType),
        may_start: bool,
    ) -> Option<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        ObjectPath::try_from(&*object.path).ok().and(BusName::try_from(&*object.app).ok())?;
        let body = zvariant::to_bytes(Context::new_dbus(Endian::Little, 0), arguments).ok()?;
        let signature = arguments.signature().to_string_no_parens();

        let mut bytes = Vec::with_capacity(256);
        bytes.extend([b'l', METHOD_CALL, if may_start { 0 } else { NO_AUTO_START }, 1]);
        bytes.resize(FIXED_PART, 0);
        let fields = [
            (PATH, b'o', &*object.path),
            (INTERFACE, b's', interface),
            (MEMBER, b's', member),
            (DESTINATION, b's', &*object.app),
            (SIGNATURE, b'g', &signature),
        ];
        for (code, kind, text) in fields.into_iter().filter(|(.., text)| !text.is_empty()) {
            bytes.resize(bytes.len().next_multiple_of(8), 0);
            bytes.extend([code, 1, kind, 0]);
            let length = (text.len() as u32).to_le_bytes();
            bytes.extend(&length[..if kind == b'g' { 1 } else { 4 }]);
            bytes.extend(text.as_bytes());
            bytes.push(0);
        }
        // Zero is no serial.
        let serial = COUNT.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1;
        let numbers = [body.len() as u32, serial, (bytes.len() - FIXED_PART) as u32];
        bytes[4..FIXED_PART].copy_from_slice(numbers.map(u32::to_le_bytes).as_flattened());
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes.extend_from_slice(&body);
        Some(Self { serial, bytes })
    }
}

/// An answer or a signal.
#[derive(Default)]
pub struct Incoming {
    pub error: Option<String>,
    pub sender: String,
    pub path: String,
    pub member: String,
    /// For an answer, the serial of its call.
    pub answers: Option<u32>,
    signature: Signature,
    is_big_endian: bool,
    body: Vec<u8>,
}

impl Incoming {
    pub fn disconnected() -> Self {
        Self { error: Some("org.freedesktop.DBus.Error.Disconnected".into()), ..Self::default() }
    }

    /// Reads one message. None at the end of the input, or of what can be understood of it.
    pub fn read(input: &mut impl Read) -> Option<Self> {
        let mut head = [0; FIXED_PART];
        input.read_exact(&mut head).ok()?;
        let mut message = Self { is_big_endian: head[0] == b'B', ..Self::default() };
        let length = |at: usize| {
            Some(message.number(&head[at..])? as usize).filter(|it| *it <= LARGEST_MESSAGE)
        };
        let (body_length, fields_length) = (length(4)?, length(12)?);
        let mut fields = vec![0; fields_length.next_multiple_of(8)];
        message.body = vec![0; body_length];
        input.read_exact(&mut fields).and_then(|()| input.read_exact(&mut message.body)).ok()?;
        let mut at = 0;
        while at < fields_length {
            at += message.take_field(&fields[at..fields_length])?.next_multiple_of(8);
        }
        Some(message)
    }

    /// Reads one header field, and gives its length. Every field that D-Bus defines has one of
    /// these four types.
    fn take_field(&mut self, field: &[u8]) -> Option<usize> {
        let ([code, 1, kind, 0], value) = field.split_first_chunk()? else { return None };
        let (start, length) = match kind {
            b's' | b'o' => (4, self.number(value)? as usize),
            b'g' => (1, usize::from(*value.first()?)),
            b'u' => {
                let number = self.number(value)?;
                self.answers = if *code == REPLY_SERIAL { Some(number) } else { self.answers };
                return Some(8);
            }
            _ => return None,
        };
        let text = str::from_utf8(value.get(start..)?.get(..length)?).ok()?;
        match *code {
            PATH => self.path = text.into(),
            MEMBER => self.member = text.into(),
            ERROR_NAME => self.error = Some(text.into()),
            SENDER => self.sender = text.into(),
            SIGNATURE => self.signature = text.parse().ok()?,
            _ => {}
        }
        Some(4 + start + length + 1)
    }

    fn endian(&self) -> Endian {
        if self.is_big_endian { Endian::Big } else { Endian::Little }
    }

    fn number(&self, bytes: &[u8]) -> Option<u32> {
        Some(self.endian().read_u32(bytes.get(..4)?))
    }

    /// Decodes the body. None if it is of another type.
    pub fn body<T: DeserializeOwned + Type>(&self) -> Option<T> {
        (self.signature == *T::SIGNATURE).then(|| self.start_of_body())?
    }

    /// Decodes the first fields of the body, for signals whose later fields differ between
    /// toolkits.
    pub fn start_of_body<T: DeserializeOwned + Type>(&self) -> Option<T> {
        let body = Data::new(&self.body[..], Context::new_dbus(self.endian(), 0));
        Some(body.deserialize().ok()?.0)
    }

    /// The start of the body. None if it has another signature.
    pub fn cursor(&self, signature: &str) -> Option<Cursor<'_>> {
        (self.signature == signature).then_some(Cursor { message: self, at: 0 })
    }
}

/// Reads a body value by value, for answers that are too large or too frequent for zvariant.
pub struct Cursor<'a> {
    message: &'a Incoming,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let bytes = self.message.body.get(self.at..)?.get(..length)?;
        self.at += length;
        Some(bytes)
    }

    pub fn number(&mut self) -> Option<u32> {
        self.at = self.at.next_multiple_of(4);
        self.message.number(self.take(4)?)
    }

    /// A signed number, of which a negative one counts as zero.
    pub fn count(&mut self) -> Option<usize> {
        Some(self.number()?.cast_signed().try_into().unwrap_or(0))
    }

    fn text(&mut self, length: usize) -> Option<&'a str> {
        let bytes = self.take(length)?;
        self.take(1).and(str::from_utf8(bytes).ok())
    }

    /// A string or an object path.
    pub fn string(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        self.text(length as usize)
    }

    /// The type of a variant, which its value follows.
    pub fn signature(&mut self) -> Option<&'a str> {
        let length = self.take(1)?[0];
        self.text(length.into())
    }

    /// The app and the path of an object.
    pub fn reference(&mut self) -> Option<(&'a str, &'a str)> {
        self.at = self.at.next_multiple_of(8);
        self.string().zip(self.string())
    }

    /// Has `read` read each structure of an array, or each entry of a dictionary.
    pub fn each_struct(&mut self, read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.each(8, read)
    }

    /// An array of strings or of numbers.
    pub fn array<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        self.each(4, |body| read(body).map(|item| all.push(item)))?;
        Some(all)
    }

    fn each(
        &mut self,
        alignment: usize,
        mut read: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let length = self.number()? as usize;
        self.at = self.at.next_multiple_of(alignment);
        let end = self.at.checked_add(length)?;
        while self.at < end {
            self.at = self.at.next_multiple_of(alignment);
            read(self)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use zbus::Message;

    use super::*;

    #[test]
    fn answers_are_read_in_either_byte_order_and_only_as_their_own_type() {
        let call = Message::method_call("/a", "Ask").unwrap().build(&()).unwrap();
        for endian in [Endian::Big, Endian::Little] {
            let answer = Message::method_return(&call.header()).unwrap().endian(endian);
            let bytes = answer.build(&("é", 7)).unwrap().data().to_vec();
            let read = Incoming::read(&mut &bytes[..]).unwrap();
            assert_eq!(read.answers, Some(call.primary_header().serial_num().get()));
            assert_eq!(read.body::<(String, i32)>(), Some(("é".to_owned(), 7)));
            assert_eq!(read.body::<u32>(), None);
            assert!((0..bytes.len()).all(|cut| Incoming::read(&mut &bytes[..cut]).is_none()));
            for spoilt in FIXED_PART..bytes.len() {
                let mut bytes = bytes.clone();
                bytes[spoilt] = 0xff;
                Incoming::read(&mut &bytes[..]).map(|read| read.body::<(String, i32)>());
            }
        }
        assert!(Incoming::read(&mut &[0xff; 64][..]).is_none());
    }

    #[test]
    fn a_call_has_the_bytes_that_zbus_gives_it_unless_its_object_is_malformed() {
        let ours =
            |app, path| Outgoing::call(&Object::new(app, path), ("a.B", "C"), &("é", 7), true);
        let Outgoing { serial, bytes } = ours(":1.5", "/a/b").unwrap();
        let theirs = Message::method_call("/a/b", "C").unwrap().destination(":1.5").unwrap();
        let theirs = theirs
            .interface("a.B")
            .unwrap()
            .endian(Endian::Little)
            .serial(serial.try_into().unwrap());
        assert_eq!(bytes, theirs.build(&("é", 7)).unwrap().data().to_vec());
        assert!(ours("", "/a").or(ours(":1.5", "a b")).is_none());
    }
}
