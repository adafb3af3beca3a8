//! The app's clipboard during a takeover.
//!
//! What the app copies stays in the relay, and is offered back to it. What it pastes otherwise
//! comes from the host. Both last until the person uses the app, which then has theirs again.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::os::fd::OwnedFd;
use std::rc::Rc;

use wayland_client::Proxy;
use wayland_client::protocol::wl_data_offer::WlDataOffer;

use super::{Connection, Mode, Named, Verdict};
use crate::control::{Answer, MOST_ITEMS, Message, Refusal};
use crate::objects::{Id, Object};
use crate::relay::Notice;
use crate::wire::{self, Argument};

/// A longer name of a format is ignored. A message with one must fit libwayland's buffer.
const LONGEST_FORMAT: usize = 200;

#[derive(Default)]
pub struct Selection {
    pub devices: BTreeSet<Id>,
    /// The formats of each `wl_data_source`, and of each offer of the compositor's.
    pub formats: HashMap<Id, Vec<String>>,
    /// Where the data of each offer of ours comes from.
    pub offers: HashMap<Id, Origin>,
    /// The app's source that serves the desktop's clipboard.
    real_source: Option<Id>,
    /// The compositor's offer of the desktop's clipboard, for each device.
    real_offers: HashMap<Id, RealOffer>,
    /// What the app is told is on the clipboard. None while that is what the compositor says.
    ours: Option<(Origin, Vec<String>)>,
    last_token: Option<u64>,
    /// The app's sources for the primary selection, of which the compositor was not told.
    primary_sources: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A source of the app's, and the token by which hosts know the copy.
    App {
        source: Id,
        token: u64,
    },
    Host {
        host: u64,
        token: u64,
    },
    /// Something else has been copied since.
    Nothing,
}

enum RealOffer {
    /// The app has it under this id.
    Shown(Id),
    /// The app has been given ours in its place. This is the compositor's id for it.
    SetAside(u32, Vec<String>),
}

fn is_usable(format: &str) -> bool {
    format.len() <= LONGEST_FORMAT && !format.contains('\0')
}

impl Connection {
    pub(super) fn serves_clipboard(&self) -> bool {
        self.selection.real_source.is_some()
    }

    pub(super) fn on_selection_request(&mut self, request: &Named, mode: Mode) -> Verdict {
        let (id, first) = (request.object, request.word(0));
        match request.names() {
            ("wl_data_device_manager", "get_data_device")
                if self.is_agents_seat(request.word(1)) =>
            {
                self.selection.devices.insert(first);
            }
            ("wl_data_device", "release") => {
                self.selection.devices.remove(&id);
                self.forget_real_offer(id);
            }
            ("wl_data_source", "offer") => self.selection.add_format(id, request.text(0)),
            ("wl_data_source", "destroy") => self.forget_source(id),
            ("wl_data_device", "set_selection") if mode.is_taken_over => {
                self.copy(first);
                return Verdict::Keep;
            }
            ("wl_data_device", "set_selection") => {
                self.selection.real_source = Some(first).filter(|it| *it != 0);
            }
            ("wl_data_offer", "receive") => drop(self.receive(request)),
            ("wl_data_offer", "destroy") => {
                self.selection.formats.remove(&id);
                self.selection.offers.remove(&id);
                self.selection
                    .real_offers
                    .retain(|_, it| !matches!(it, RealOffer::Shown(shown) if *shown == id));
            }
            (
                "zwp_primary_selection_device_v1" | "gtk_primary_selection_device",
                "set_selection",
            ) if mode.is_taken_over => {
                self.selection.primary_sources.extend(Some(first).filter(|it| *it != 0));
                return Verdict::Keep;
            }
            ("zwp_primary_selection_source_v1" | "gtk_primary_selection_source", "destroy") => {
                self.selection.primary_sources.retain(|it| *it != id);
            }
            _ => {}
        }
        Verdict::Pass
    }

    pub(super) fn on_selection_event(&mut self, event: &Named, _: Mode) -> Verdict {
        let id = event.object;
        match event.names() {
            ("wl_data_offer", "offer") => self.selection.add_format(id, event.text(0)),
            ("wl_data_source", "cancelled") => {
                _ = self.selection.real_source.take_if(|it| *it == id)
            }
            ("wl_data_device", "selection") if self.selection.devices.contains(&id) => {
                self.forget_copy();
                (self.selection.ours, self.selection.last_token) = (None, None);
                self.forget_real_offer(id);
                let offer = Some(event.word(0)).filter(|it| *it != 0);
                self.selection.real_offers.extend(offer.map(|it| (id, RealOffer::Shown(it))));
            }
            _ => {}
        }
        Verdict::Pass
    }

    fn forget_real_offer(&mut self, device: Id) {
        const DESTROY: u16 = 2;
        if let Some(RealOffer::SetAside(object, _)) = self.selection.real_offers.remove(&device) {
            self.compositor.queue(wire::Message { object, opcode: DESTROY, arguments: Vec::new() });
        }
    }

    fn forget_source(&mut self, source: Id) {
        let selection = &mut self.selection;
        selection.formats.remove(&source);
        selection.real_source.take_if(|it| *it == source);
        let is_its = |it: &Origin| matches!(it, Origin::App { source: own, .. } if *own == source);
        selection.offers.values_mut().filter(|it| is_its(it)).for_each(|it| *it = Origin::Nothing);
        if selection.ours.as_ref().is_some_and(|ours| is_its(&ours.0)) {
            self.take_copy();
        }
    }

    /// Ends the app's private copy, if it has one, and gives its source.
    fn take_copy(&mut self) -> Option<Id> {
        let ours = self.selection.ours.as_mut()?;
        let Origin::App { source, token } = ours.0 else { return None };
        *ours = (Origin::Nothing, Vec::new());
        self.selection.last_token = None;
        self.tell_of_copy(token, Vec::new());
        Some(source)
    }

    /// Tells the app that something else has replaced its private copy.
    pub(super) fn forget_copy(&mut self) {
        if let Some(source) = self.take_copy() {
            self.emit(source, "cancelled", Vec::new());
        }
    }

    fn tell_of_copy(&mut self, token: u64, formats: Vec<String>) {
        let message = Message::Copied { token, formats };
        self.notices.push(Notice { host: None, message, files: Vec::new() });
    }

    fn copy(&mut self, source: Id) {
        if matches!(self.selection.ours, Some((Origin::App { source: own, .. }, _)) if own == source)
        {
            return;
        }
        self.forget_copy();
        let Some(formats) = self.selection.formats.get(&source).cloned() else { return };
        let token = RandomState::new().hash_one(source);
        self.tell_of_copy(token, formats.clone());
        self.selection.ours = Some((Origin::App { source, token }, formats));
        self.present_selection();
    }

    pub fn offer(
        &mut self,
        host: u64,
        token: u64,
        mut formats: Vec<String>,
    ) -> Result<Answer, Refusal> {
        formats.retain(|it| is_usable(it));
        formats.truncate(MOST_ITEMS);
        if self.app.is_behind {
            return Err(Refusal::Behind);
        } else if !self.has_copy(token) && self.selection.last_token != Some(token) {
            self.forget_copy();
            self.selection.ours = Some((Origin::Host { host, token }, formats));
            self.selection.last_token = Some(token);
            self.present_selection();
        }
        Ok(Answer::Done)
    }

    /// Tells the app of our selection, if there is one. Apps forget it as they lose the keyboard.
    pub(super) fn present_selection(&mut self) {
        let Some((origin, formats)) = self.selection.ours.clone() else { return };
        for device in self.selection.devices.clone() {
            if let Some(&RealOffer::Shown(offer)) = self.selection.real_offers.get(&device) {
                let formats = self.selection.formats.remove(&offer).unwrap_or_default();
                let kept = self.objects.separate(offer).map(|it| RealOffer::SetAside(it, formats));
                self.selection.real_offers.extend(kept.map(|it| (device, it)));
            }
            let offer = (!formats.is_empty()).then(|| self.announce_offer(device, None, &formats));
            self.selection.offers.extend(offer.map(|it| (it, origin)));
            self.emit(device, "selection", vec![Argument::Object(offer.unwrap_or(0))]);
        }
    }

    /// Makes an offer with these formats. `remote` is the compositor's id, for one of its own.
    pub(super) fn announce_offer(
        &mut self,
        device: Id,
        remote: Option<u32>,
        formats: &[String],
    ) -> Id {
        let (interface, version) = (WlDataOffer::interface(), self.objects.version(device));
        let offer = self.objects.create(Object { interface, version, peer: remote });
        self.emit(device, "data_offer", vec![Argument::NewId(offer)]);
        formats.iter().for_each(|it| self.emit(offer, "offer", vec![Argument::text(it)]));
        offer
    }

    fn receive(&mut self, request: &Named) -> Option<()> {
        let (format, pipe) = (request.text(0), request.file(1)?);
        match *self.selection.offers.get(&request.object)? {
            Origin::App { source, .. } => {
                self.emit(source, "send", vec![Argument::text(&format), Argument::File(pipe)]);
            }
            Origin::Host { host, token } => {
                let (message, files) = (Message::Fetch { token, format }, vec![Rc::new(pipe)]);
                self.notices.push(Notice { host: Some(host), message, files });
            }
            Origin::Nothing => {}
        }
        Some(())
    }

    pub fn has_copy(&self, wanted: u64) -> bool {
        matches!(self.selection.ours, Some((Origin::App { token, .. }, _)) if token == wanted)
    }

    pub fn read_copy(&mut self, format: &str, pipe: OwnedFd) -> Result<Answer, Refusal> {
        let Some((Origin::App { source, .. }, formats)) = &self.selection.ours else {
            return Err(Refusal::Gone);
        };
        let is_pipe = rustix::fs::fstat(&pipe)
            .is_ok_and(|it| rustix::fs::FileType::from_raw_mode(it.st_mode).is_fifo());
        if !is_pipe || !formats.iter().any(|it| it == format) {
            return Err(Refusal::Invalid);
        } else if self.app.is_behind {
            return Err(Refusal::Behind);
        }
        self.emit(*source, "send", vec![Argument::text(format), Argument::File(pipe)]);
        Ok(Answer::Done)
    }

    /// Gives the app the person's own selections again.
    pub fn restore_selections(&mut self) {
        for source in std::mem::take(&mut self.selection.primary_sources) {
            self.emit(source, "cancelled", Vec::new());
        }
        self.forget_copy();
        self.selection.last_token = None;
        if self.selection.ours.take().is_none() {
            return;
        }
        for device in self.selection.devices.clone() {
            let offer = match self.selection.real_offers.remove(&device) {
                Some(RealOffer::SetAside(remote, formats)) => {
                    let offer = self.announce_offer(device, Some(remote), &formats);
                    self.selection.formats.insert(offer, formats);
                    self.selection.real_offers.insert(device, RealOffer::Shown(offer));
                    offer
                }
                _ => 0,
            };
            self.emit(device, "selection", vec![Argument::Object(offer)]);
        }
    }
}

impl Selection {
    fn add_format(&mut self, id: Id, format: String) {
        let formats = self.formats.entry(id).or_default();
        if is_usable(&format) && formats.len() < MOST_ITEMS {
            formats.push(format);
        }
    }
}
