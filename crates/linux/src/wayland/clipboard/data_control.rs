//! The data-control protocol, under its standard name or its earlier one.

use std::path::Path;

use platform::{Code, Result};
use wayland_protocols::ext::data_control::v1::client as ext;
use wayland_protocols_wlr::data_control::v1::client as wlr;

use super::ClipboardAccess;
use crate::wayland::link::Link;

pub fn open(socket: &Path) -> Result<Box<dyn ClipboardAccess>> {
    match standard::DataControl::open(Link::open(socket)?) {
        Err(error) if error.code == Code::Unsupported => {
            earlier::DataControl::open(Link::open(socket)?)
        }
        opened => opened,
    }
}

/// Implements the client for one of the two protocols, which differ only in their names.
macro_rules! data_control {
    ($module:ident, $manager:ty, $device:ty, $offer:ty, $source:ty) => {
        mod $module {
            use std::os::fd::{AsFd, OwnedFd};

            use platform::{Code, Result};
            use wayland_client::protocol::wl_seat::WlSeat;
            use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, event_created_child};

            use super::super::{ClipboardAccess, Contents, OwnerEvent};
            use super::*;
            use crate::wayland::link::{Inbox, Link, NoState};
            use crate::wayland::{failed, spawn};

            type DeviceEvent = <$device as Proxy>::Event;
            type OfferEvent = <$offer as Proxy>::Event;
            type SourceEvent = <$source as Proxy>::Event;

            /// The inbox of the data device. Its events make new objects, which need an inbox each.
            struct DeviceInbox(Inbox<$device>);

            impl Dispatch<$device, DeviceInbox> for NoState {
                fn event(_: &mut Self, _: &$device, event: DeviceEvent, inbox: &DeviceInbox, _: &Connection, _: &QueueHandle<Self>) {
                    inbox.0.put(event);
                }

                event_created_child!(NoState, $device, [0 => ($offer, Inbox::<$offer>::new())]);
            }

            pub struct DataControl {
                link: Link,
                manager: $manager,
                device: $device,
                inbox: Inbox<$device>,
                offer: Option<$offer>,
                contents: Contents,
            }

            impl DataControl {
                pub fn open(link: Link) -> Result<Box<dyn ClipboardAccess>> {
                    let (manager, seat): ($manager, WlSeat) = (link.bind(1)?, link.bind(1)?);
                    let (inbox, contents) = (Inbox::new(), Contents::default());
                    let device = manager.get_data_device(&seat, &link.handle, DeviceInbox(inbox.clone()));
                    Ok(Box::new(Self { link, manager, device, inbox, offer: None, contents }))
                }
            }

            fn formats_of(offer: &$offer) -> Vec<String> {
                let events = offer.data::<Inbox<$offer>>().map(Inbox::take).unwrap_or_default();
                let format = |event| if let OfferEvent::Offer { mime_type } = event { Some(mime_type) } else { None };
                events.into_iter().filter_map(format).collect()
            }

            impl ClipboardAccess for DataControl {
                fn contents(&mut self) -> Result<Contents> {
                    self.link.sync()?;
                    for event in self.inbox.take() {
                        match event {
                            DeviceEvent::Selection { id } => {
                                self.contents.copies += 1;
                                self.contents.formats = id.as_ref().map(formats_of).unwrap_or_default();
                                std::mem::replace(&mut self.offer, id).iter().for_each(<$offer>::destroy);
                            }
                            DeviceEvent::PrimarySelection { id } => id.iter().for_each(<$offer>::destroy),
                            _ => {}
                        }
                    }
                    Ok(self.contents.clone())
                }

                fn receive(&mut self, format: &str) -> Result<OwnedFd> {
                    let (reader, writer) = std::io::pipe().map_err(failed)?;
                    self.offer.as_ref().ok_or(Code::ClipboardUnreadable)?.receive(format.to_owned(), writer.as_fd());
                    self.link.sync().map(|()| reader.into())
                }

                fn own(mut self: Box<Self>, formats: Vec<String>, on_event: Box<dyn Fn(OwnerEvent) + Send>) -> Result<()> {
                    let requests = Inbox::<$source>::new();
                    let source = self.manager.create_data_source(&self.link.handle, requests.clone());
                    formats.into_iter().for_each(|format| source.offer(format));
                    self.device.set_selection(Some(&source));
                    self.link.sync()?;
                    spawn("clipboard", move || {
                        let pass_on = |event| match event {
                            SourceEvent::Send { mime_type, fd } => {
                                on_event(OwnerEvent::Send(mime_type, fd, Box::new(())));
                                None
                            }
                            _ => Some(()),
                        };
                        let _ = self.link.wait_for(None, || requests.take().into_iter().find_map(pass_on));
                        on_event(OwnerEvent::Cancel);
                    })
                }
            }
        }
    };
}

data_control!(
    standard,
    ext::ext_data_control_manager_v1::ExtDataControlManagerV1,
    ext::ext_data_control_device_v1::ExtDataControlDeviceV1,
    ext::ext_data_control_offer_v1::ExtDataControlOfferV1,
    ext::ext_data_control_source_v1::ExtDataControlSourceV1
);
data_control!(
    earlier,
    wlr::zwlr_data_control_manager_v1::ZwlrDataControlManagerV1,
    wlr::zwlr_data_control_device_v1::ZwlrDataControlDeviceV1,
    wlr::zwlr_data_control_offer_v1::ZwlrDataControlOfferV1,
    wlr::zwlr_data_control_source_v1::ZwlrDataControlSourceV1
);
