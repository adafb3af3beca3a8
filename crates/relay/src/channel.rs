//! One Wayland socket, with what has been read from it and what waits to be written.

use std::collections::VecDeque;
use std::io;
use std::os::fd::OwnedFd;

use crate::packet::{self, MOST_FILES};
use crate::wire::{Message, Unparsed};

/// The size of one write, as in libwayland.
const CHUNK: usize = 4096;
/// With this many chunks waiting, nothing more is read for this peer. The other one then finds its
/// own socket full, as it would without a relay.
const MOST_CHUNKS: usize = 64;

pub struct Channel {
    pub socket: OwnedFd,
    pub unparsed: Unparsed,
    unwritten: VecDeque<(Vec<u8>, Vec<OwnedFd>)>,
    /// The peer has left so much unread that its socket took no more.
    pub is_behind: bool,
}

impl Channel {
    /// `socket` must not block.
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, unparsed: Unparsed::default(), unwritten: VecDeque::new(), is_behind: false }
    }

    /// Reads what has come, if anything.
    pub fn read(&mut self) -> io::Result<()> {
        match packet::receive(&self.socket, &mut [0; 4 * CHUNK]) {
            Ok((bytes, files)) => self.unparsed.add(bytes, files),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn queue(&mut self, message: Message) {
        let Some((bytes, files)) = message.encode() else { return };
        match self.unwritten.back_mut() {
            Some(last)
                if last.0.len() + bytes.len() <= CHUNK
                    && last.1.len() + files.len() <= MOST_FILES =>
            {
                last.0.extend(bytes);
                last.1.extend(files);
            }
            _ => self.unwritten.push_back((bytes, files)),
        }
    }

    /// Writes as much as the socket takes. What a peer that has gone cannot take is dropped, and
    /// the next read tells of its end.
    pub fn flush(&mut self) {
        while let Some((bytes, files)) = self.unwritten.front_mut() {
            match packet::send(&self.socket, bytes, files) {
                Ok(count) if count < bytes.len() => {
                    bytes.drain(..count);
                    files.clear();
                }
                Ok(_) => drop(self.unwritten.pop_front()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => {
                    let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
                    self.unwritten.clear();
                }
            }
        }
        self.is_behind = !self.unwritten.is_empty();
    }

    pub fn is_full(&self) -> bool {
        self.unwritten.len() >= MOST_CHUNKS
    }
}
