//! The app's pointer: where the compositor has it, and where the relay has it instead.

use std::collections::BTreeSet;

use super::{Connection, Mode, Named, Verdict, timestamp};
use crate::control::WindowNumber;
use crate::objects::Id;
use crate::wire::Argument::{self, Object, Word};

/// The kernel's numbers for the buttons of a mouse.
const BUTTONS: std::ops::RangeInclusive<u32> = 0x110..=0x117;
/// How far one notch of a wheel scrolls.
const NOTCH: f64 = 10.0;

/// A surface and a point in it.
pub type Spot = (Id, (f64, f64));

#[derive(Default)]
pub struct Pointer {
    devices: BTreeSet<Id>,
    real: Option<Spot>,
    /// The compositor takes a cursor only with the serial of its own latest `enter`.
    enter_serial: u32,
    /// None while the app is told what the compositor says.
    ours: Option<Ours>,
}

/// What the relay has told the app.
#[derive(Default)]
struct Ours {
    spot: Option<Spot>,
    down: Vec<u32>,
}

impl Connection {
    pub(super) fn has_pointer(&self) -> bool {
        !self.pointer.devices.is_empty()
    }

    pub(super) fn has_real_pointer(&self) -> bool {
        self.pointer.real.is_some() && self.pointer.ours.is_none()
    }

    pub(super) fn holds_button(&self) -> bool {
        self.pointer.ours.as_ref().is_some_and(|ours| !ours.down.is_empty())
    }

    pub(super) fn on_pointer_request(&mut self, request: &Named, _: Mode) -> Verdict {
        match request.names() {
            ("wl_seat", "get_pointer") if self.is_agents_seat(request.object) => {
                self.pointer.devices.insert(request.word(0));
            }
            ("wl_pointer", "release") => drop(self.pointer.devices.remove(&request.object)),
            ("wl_pointer", "set_cursor")
            | ("wp_cursor_shape_device_v1", "set_shape")
            | ("wp_pointer_warp_v1", "warp_pointer") => {
                return Verdict::keep_if(self.pointer.ours.is_some());
            }
            ("wl_surface", "destroy") => {
                let (pointer, is_it) = (&mut self.pointer, |it: &mut Spot| it.0 == request.object);
                pointer.real.take_if(is_it);
                pointer.ours.as_mut().map(|ours| ours.spot.take_if(is_it));
            }
            _ => {}
        }
        Verdict::Pass
    }

    pub(super) fn on_pointer_event(&mut self, event: &Named, mode: Mode) -> Verdict {
        if !self.pointer.devices.contains(&event.object) {
            return Verdict::Pass;
        } else if !mode.is_acting {
            self.restore_pointer();
        }
        let real = &mut self.pointer.real;
        match event.description.name {
            "enter" => {
                let spot = (event.word(1), (event.fixed(2), event.fixed(3)));
                *real = Some(spot).filter(|it| self.surfaces.all.contains_key(&it.0));
                self.serial = event.word(0);
                self.pointer.enter_serial = event.word(0);
            }
            "leave" => *real = None,
            "motion" => real.iter_mut().for_each(|it| it.1 = (event.fixed(1), event.fixed(2))),
            "button" => self.serial = event.word(0),
            _ => {}
        }
        Verdict::keep_if(self.pointer.ours.is_some())
    }

    /// Sends each pointer one event, in a frame of its own.
    fn emit_to_pointers(&mut self, name: &str, arguments: impl Fn() -> Vec<Argument>) {
        for device in self.pointer.devices.clone() {
            self.emit(device, name, arguments());
            self.emit(device, "frame", Vec::new());
        }
    }

    fn emit_crossing(&mut self, from: Option<Spot>, to: Option<Spot>, serial: u32) {
        if let Some((surface, _)) = from {
            self.emit_to_pointers("leave", || vec![Word(serial), Object(surface)]);
        }
        if let Some((surface, (x, y))) = to {
            let [x, y] = [x, y].map(|it| move || Argument::fixed(it));
            self.emit_to_pointers("enter", || vec![Word(serial), Object(surface), x(), y()]);
        }
    }

    /// Puts our pointer on a spot, or on none.
    pub(super) fn point_at(&mut self, to: Option<Spot>) {
        let fresh = Ours { spot: self.pointer.real, down: Vec::new() };
        let from = std::mem::replace(&mut self.pointer.ours.get_or_insert(fresh).spot, to);
        if from.map(|it| it.0) != to.map(|it| it.0) {
            self.emit_crossing(from, to, self.serial);
        }
        if let Some((_, (x, y))) = to {
            self.emit_to_pointers("motion", || {
                vec![timestamp(), Argument::fixed(x), Argument::fixed(y)]
            });
        }
    }

    pub(super) fn our_spot(&self) -> Option<Spot> {
        self.pointer.ours.as_ref()?.spot
    }

    pub(super) fn move_pointer(&mut self, window: WindowNumber, point: (f64, f64)) {
        // While a button is down, the pointer stays with the surface that got the press.
        let pressed = self.our_spot().filter(|_| self.holds_button()).map(|it| it.0);
        let grabbing =
            self.placed_surfaces(window).into_iter().find(|it| Some(it.surface) == pressed);
        let surface = grabbing.or_else(|| self.surface_at(window, point));
        let spot = surface.map(|it| (it.surface, it.local(point)));
        if self.is_dragging() { self.drag_to(spot) } else { self.point_at(spot) }
    }

    /// Takes our pointer out of that surface, if it is there.
    pub(super) fn take_pointer_from(&mut self, surface: Id) {
        if self.our_spot().is_some_and(|it| it.0 == surface) {
            self.point_at(None);
        }
    }

    /// Presses or releases a button. It does nothing that a real mouse could not.
    pub(super) fn set_button(&mut self, code: u32, down: bool) {
        let is_change =
            |ours: &&mut Ours| BUTTONS.contains(&code) && ours.down.contains(&code) != down;
        // A press beside the window reaches nothing.
        let reaches = |ours: &&mut Ours| ours.spot.is_some() || !down;
        let Some(ours) = self.pointer.ours.as_mut().filter(is_change).filter(reaches) else {
            return;
        };
        ours.down.retain(|it| *it != code);
        ours.down.extend(down.then_some(code));
        let (serial, is_inside) = (self.serial, ours.spot.is_some());
        if self.is_dragging() && !self.holds_button() {
            self.end_drag(true);
        } else if is_inside {
            self.emit_to_pointers("button", || {
                vec![Word(serial), timestamp(), Word(code), Word(down.into())]
            });
        }
    }

    /// Lets go of the buttons, and drops nothing that is being dragged.
    pub(super) fn release_buttons(&mut self) {
        self.end_drag(false);
        let down = self.pointer.ours.as_ref().map(|ours| ours.down.clone()).unwrap_or_default();
        down.into_iter().for_each(|code| self.set_button(code, false));
    }

    /// Counts the buttons as up without telling the app, as at the end of a drag.
    pub(super) fn forget_buttons(&mut self) {
        self.pointer.ours.iter_mut().for_each(|ours| ours.down.clear());
    }

    pub(super) fn turn_wheel(&mut self, is_upright: bool, is_back: bool) {
        const WHEEL: u32 = 0;
        let (axis, sign) = (u32::from(!is_upright), if is_back { -1 } else { 1 });
        if self.our_spot().is_none() {
            return;
        }
        for device in self.pointer.devices.clone() {
            self.emit(device, "axis_source", vec![Word(WHEEL)]);
            match self.objects.version(device) {
                8.. => {
                    self.emit(device, "axis_value120", vec![Word(axis), Argument::int(120 * sign)])
                }
                _ => self.emit(device, "axis_discrete", vec![Word(axis), Argument::int(sign)]),
            }
            let distance = Argument::fixed(NOTCH * f64::from(sign));
            self.emit(device, "axis", vec![timestamp(), Word(axis), distance]);
            self.emit(device, "frame", Vec::new());
        }
    }

    /// Tells the app where the compositor has the pointer.
    pub(super) fn restore_pointer(&mut self) {
        self.release_buttons();
        if let Some(ours) = self.pointer.ours.take() {
            self.emit_crossing(ours.spot, self.pointer.real, self.pointer.enter_serial);
        }
    }
}
