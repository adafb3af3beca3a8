//! The surfaces that make up a window, for its picture and for aiming the pointer.

use std::os::fd::OwnedFd;
use std::rc::Rc;

use super::Connection;
use super::surfaces::State;
use crate::control::{Area, Layer, Refusal, WindowNumber};
use crate::objects::Id;
use crate::packet::MOST_FILES;

/// No more surfaces are looked at, since an app can link them in a circle.
const MOST_VISITS: usize = 256;

/// A surface, and where its corner lies from the corner of the window.
#[derive(Clone, Copy)]
pub struct Placed {
    pub surface: Id,
    pub corner: (i32, i32),
}

impl Placed {
    /// A point of the window, as this surface counts it.
    pub fn local(self, (x, y): (f64, f64)) -> (f64, f64) {
        (x - f64::from(self.corner.0), y - f64::from(self.corner.1))
    }
}

fn moved((x, y): (i32, i32), by: (i32, i32)) -> (i32, i32) {
    (x.wrapping_add(by.0), y.wrapping_add(by.1))
}

impl Connection {
    /// The window's drawn surfaces with those of its popups, back to front.
    pub(super) fn placed_surfaces(&self, window: WindowNumber) -> Vec<Placed> {
        let mut shells = Vec::from_iter(self.windows.numbered(window).map(|it| (it.shell, (0, 0))));
        for popup in self.popups.all.iter().filter(|it| !it.is_dismissed) {
            if let Some((_, corner)) = shells.iter().find(|it| it.0 == popup.parent) {
                shells.push((popup.shell, moved(*corner, (popup.place.x, popup.place.y))));
            }
        }
        let (mut placed, mut visits) = (Vec::new(), 0);
        for (id, corner) in shells {
            if let Some((shell, geometry)) = self.windows.shells.get(&id).zip(self.geometry(id)) {
                let corner = moved(corner, (geometry.x.wrapping_neg(), geometry.y.wrapping_neg()));
                self.add_tree(Placed { surface: shell.surface, corner }, &mut placed, &mut visits);
            }
        }
        placed
    }

    fn add_tree(&self, root: Placed, placed: &mut Vec<Placed>, visits: &mut usize) {
        let all = &self.surfaces.all;
        let drawn = all.get(&root.surface).filter(|it| it.current.buffer.is_some());
        for &surface in drawn.iter().flat_map(|it| &it.stack) {
            *visits += 1;
            if *visits > MOST_VISITS {
                return;
            } else if surface == root.surface {
                placed.push(root);
            } else if let Some((_, place)) = all.get(&surface).and_then(|it| it.parent) {
                self.add_tree(
                    Placed { surface, corner: moved(root.corner, place) },
                    placed,
                    visits,
                );
            }
        }
    }

    fn state_of(&self, placed: Placed) -> Option<&State> {
        self.surfaces.all.get(&placed.surface).map(|it| &it.current)
    }

    /// The front surface that takes the pointer at a point of the window.
    pub(super) fn surface_at(&self, window: WindowNumber, point: (f64, f64)) -> Option<Placed> {
        let takes_it = |it: &Placed| {
            self.state_of(*it).is_some_and(|state| state.takes_input_at(it.local(point)))
        };
        self.placed_surfaces(window).into_iter().rfind(takes_it)
    }

    pub fn layers(&self, window: WindowNumber) -> Result<(Vec<Layer>, Vec<Rc<OwnedFd>>), Refusal> {
        let layer = |placed: Placed| {
            let state = self.state_of(placed).filter(|it| it.transform == 0)?;
            let (pixels, (width, height)) =
                (state.buffer.as_ref()?.1.pixels.as_ref()?, state.size()?);
            let place = Area { x: placed.corner.0, y: placed.corner.1, width, height };
            let (offset, stride, format) = (pixels.offset, pixels.stride, pixels.format);
            let layer = Layer { place, source: state.source()?, offset, stride, format };
            Some((layer, Rc::clone(&pixels.file)))
        };
        let all: Option<(Vec<_>, Vec<_>)> =
            self.placed_surfaces(window).into_iter().map(layer).collect();
        all.filter(|it| (1..=MOST_FILES).contains(&it.0.len())).ok_or(Refusal::Unsupported)
    }
}
