//! Drag and drop within an app, with the relay in the compositor's part.

use std::collections::HashMap;

use super::pointer::Spot;
use super::selection::Origin;
use super::{Connection, Mode, Named, Verdict, timestamp};
use crate::objects::Id;
use crate::wire::Argument::{self, Object, Word};

const COPY: u32 = 1;
const MOVE: u32 = 2;

#[derive(Default)]
pub struct Drags {
    /// What each `wl_data_source` allows.
    allowed: HashMap<Id, u32>,
    current: Option<Drag>,
    /// The latest drop's offer and source, until the app has finished with it.
    dropped: Option<(Id, Id)>,
}

#[derive(Clone, Copy)]
struct Drag {
    device: Id,
    /// 0 for a drag that carries no data.
    source: Id,
    spot: Option<Spot>,
    offer: Id,
    is_accepted: bool,
    action: u32,
}

impl Connection {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.current.is_some()
    }

    pub(super) fn on_drag_request(&mut self, request: &Named, mode: Mode) -> Verdict {
        let (id, first) = (request.object, request.word(0));
        let over = self.drag.current.as_mut().filter(|it| it.offer == id);
        match (request.names(), over) {
            (("wl_data_source", "set_actions"), _) => drop(self.drag.allowed.insert(id, first)),
            (("wl_data_source", "destroy"), _) => {
                self.drag.allowed.remove(&id);
                self.drag.dropped.take_if(|it| it.1 == id);
                if let Some(drag) = self.drag.current.take_if(|it| it.source == id) {
                    self.emit(drag.device, "leave", Vec::new());
                }
            }
            (("wl_data_device", "start_drag"), _) if mode.is_taken_over => {
                self.start_drag(id, first);
                return Verdict::Keep;
            }
            (("wl_data_offer", "accept"), Some(drag)) => {
                let (format, source) = (request.bytes(1).to_vec(), drag.source);
                drag.is_accepted = !format.is_empty();
                self.emit(source, "target", vec![Argument::Bytes(format)]);
            }
            (("wl_data_offer", "set_actions"), Some(drag)) => {
                let both = first & self.drag.allowed.get(&drag.source).copied().unwrap_or(COPY);
                let choices = [request.word(1), COPY, MOVE].into_iter();
                let action = choices.map(|it| it & both).find(|it| *it != 0).unwrap_or(0);
                if std::mem::replace(&mut drag.action, action) != action {
                    [id, drag.source]
                        .into_iter()
                        .for_each(|it| self.emit(it, "action", vec![Word(action)]));
                }
            }
            (("wl_data_offer", "destroy"), Some(drag)) => {
                (drag.offer, drag.is_accepted) = (0, false)
            }
            (("wl_data_offer", name @ ("finish" | "destroy")), None) => {
                if let Some((_, source)) = self.drag.dropped.take_if(|it| it.0 == id) {
                    let is_taken = name == "finish" || self.objects.version(id) < 3;
                    self.emit(
                        source,
                        if is_taken { "dnd_finished" } else { "cancelled" },
                        Vec::new(),
                    );
                }
            }
            _ => {}
        }
        Verdict::Pass
    }

    fn start_drag(&mut self, device: Id, source: Id) {
        if !self.holds_button() || self.is_dragging() {
            return self.emit(source, "cancelled", Vec::new());
        }
        let spot = self.our_spot();
        self.point_at(None);
        self.drag.current =
            Some(Drag { device, source, spot: None, offer: 0, is_accepted: false, action: 0 });
        self.drag_to(spot);
    }

    pub(super) fn drag_to(&mut self, to: Option<Spot>) {
        let Some(mut drag) = self.drag.current else { return };
        let from = std::mem::replace(&mut drag.spot, to).map(|it| it.0);
        let is_crossing = from != to.map(|it| it.0);
        if is_crossing && from.is_some() {
            self.emit(drag.device, "leave", Vec::new());
            (drag.offer, drag.is_accepted, drag.action) = (0, false, 0);
        }
        if let Some((surface, point)) = to {
            let place = || [point.0, point.1].map(Argument::fixed);
            if is_crossing {
                drag.offer = self.offer_dragged(drag);
                let ([x, y], serial) = (place(), Word(self.serial));
                self.emit(
                    drag.device,
                    "enter",
                    vec![serial, Object(surface), x, y, Object(drag.offer)],
                );
            }
            let [x, y] = place();
            self.emit(drag.device, "motion", vec![timestamp(), x, y]);
        }
        self.drag.current = Some(drag);
    }

    fn offer_dragged(&mut self, Drag { device, source, .. }: Drag) -> Id {
        if source == 0 {
            return 0;
        }
        let formats = self.selection.formats.get(&source).cloned().unwrap_or_default();
        let offer = self.announce_offer(device, None, &formats);
        self.selection.offers.insert(offer, Origin::App { source, token: 0 });
        let allowed = self.drag.allowed.get(&source).copied().unwrap_or(COPY);
        self.emit(offer, "source_actions", vec![Word(allowed)]);
        offer
    }

    /// Ends the drag, with a drop if that is wanted and the app would take it.
    pub(super) fn end_drag(&mut self, may_drop: bool) {
        let Some(drag) = self.drag.current.take() else { return };
        let has_action = drag.action != 0 || self.objects.version(drag.device) < 3;
        let is_taken = drag.source == 0 || (drag.is_accepted && has_action);
        if may_drop && is_taken && drag.spot.is_some() {
            self.emit(drag.device, "drop", Vec::new());
            self.emit(drag.source, "dnd_drop_performed", Vec::new());
            self.drag.dropped = Some((drag.offer, drag.source));
        } else {
            self.emit(drag.source, "cancelled", Vec::new());
        }
        if drag.spot.is_some() {
            self.emit(drag.device, "leave", Vec::new());
        }
        self.forget_buttons();
        self.point_at(drag.spot.filter(|it| self.surfaces.all.contains_key(&it.0)));
    }
}
