//! The formats in which contents are offered, and their way to the holder.

use std::io::{self, Read, Write};

use platform::Clip;
use x11rb::protocol::xproto::Atom;

use crate::clip;
use crate::x11::server::{Result, Server};

/// The clipboard's contents in one format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub target: Atom,
    pub kind: Atom,
    /// Bits in a unit.
    pub format: u8,
    pub bytes: Vec<u8>,
}

pub fn offers_of(server: &Server, clip: &Clip) -> Result<Vec<Offer>> {
    let offer = |(name, bytes)| {
        server.atom(name).map(|target| Offer { target, kind: target, format: 8, bytes })
    };
    clip::formats_of(clip).into_iter().map(offer).collect()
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
