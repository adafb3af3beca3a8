//! Requests that are encoded now and sent later, in one write, on any connection to the same server.

use std::io::IoSlice;

use x11rb::connection::RequestConnection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::xinput::{self, XIGrabDeviceReply};
use x11rb::protocol::xproto::{EventMask, SendEventRequest, Window};
use x11rb::x11_utils::Request;

use super::server::{Result, Server};

/// A sequence of encoded X requests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script(Vec<u8>);

impl Script {
    pub fn push<R: Request>(&mut self, server: &Server, request: R) -> Result<()> {
        let opcode = match R::EXTENSION_NAME {
            None => 0,
            Some(name) => {
                let extension = server.conn.extension_information(name)?;
                extension.ok_or(ConnectionError::UnsupportedExtension)?.major_opcode
            }
        };
        self.0.extend(request.serialize(opcode).0);
        Ok(())
    }

    /// Adds an event for the client that created `window`, and for no other.
    pub fn push_event(
        &mut self,
        server: &Server,
        window: Window,
        event: impl Into<[u8; 32]>,
    ) -> Result<()> {
        let request = SendEventRequest {
            propagate: false,
            destination: window,
            event_mask: EventMask::NO_EVENT,
            event: std::borrow::Cow::Owned(event.into()),
        };
        self.push(server, request)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn append(&mut self, other: &Script) {
        self.0.extend(&other.0);
    }

    /// Sends every request and waits until the server is through. It fails with the first request
    /// that was rejected; the later ones have been carried out all the same.
    pub fn run(&self, server: &Server) -> Result<()> {
        let mut cookies = Vec::new();
        let xinput = server.conn.extension_information(xinput::X11_EXTENSION_NAME)?;
        let grab = xinput.map(|xinput| [xinput.major_opcode, xinput::XI_GRAB_DEVICE_REQUEST]);
        for request in self.requests() {
            let parts = [IoSlice::new(request)];
            // The only request in a script that has a reply, which nobody needs.
            if grab.is_some_and(|grab| request.starts_with(&grab)) {
                server.conn.send_request_with_reply::<XIGrabDeviceReply>(&parts, Vec::new())?;
            } else {
                cookies.push(server.conn.send_request_without_reply(&parts, Vec::new())?);
            }
        }
        server.sync()?;
        cookies.into_iter().try_for_each(|cookie| Ok(cookie.check()?))
    }

    /// The single requests. Each states its length in its second 16-bit field, in units of four
    /// bytes.
    fn requests(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || {
            let units = u16::from_ne_bytes([*rest.get(2)?, *rest.get(3)?]);
            let (request, tail) = rest.split_at_checked(usize::from(units.max(1)) * 4)?;
            rest = tail;
            Some(request)
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}
