//! Where an app wants a popup, as `xdg_positioner` says it.

use super::Named;
use super::surfaces::area_in;
use crate::control::Area;

#[derive(Clone, Copy, Default)]
pub struct Positioner {
    size: (i32, i32),
    around: Area,
    anchor: u32,
    gravity: u32,
    offset: (i32, i32),
}

impl Positioner {
    pub fn change(&mut self, request: &Named) {
        let pair = (request.int(0), request.int(1));
        match request.description.name {
            "set_size" => self.size = pair,
            "set_anchor_rect" => self.around = area_in(request),
            "set_anchor" => self.anchor = request.word(0),
            "set_gravity" => self.gravity = request.word(0),
            "set_offset" => self.offset = pair,
            _ => {}
        }
    }

    /// The popup's place within its parent. No screen's edge moves it, since it is on none.
    pub fn place(self) -> Area {
        let (anchor, gravity) = (halves(self.anchor), halves(self.gravity));
        let along =
            |start: i32, length: i32, own: i32, offset: i32, (anchor, gravity): (i64, i64)| {
                let point = i64::from(start) + i64::from(length) * anchor / 2 + i64::from(offset);
                (point - i64::from(own) * (2 - gravity) / 2) as i32
            };
        let (Area { x, y, width, height }, size) = (self.around, self.size);
        Area {
            x: along(x, width, size.0, self.offset.0, (anchor.0, gravity.0)),
            y: along(y, height, size.1, self.offset.1, (anchor.1, gravity.1)),
            width: size.0,
            height: size.1,
        }
    }
}

/// How far to the right and down an anchor or a gravity points, in halves.
fn halves(direction: u32) -> (i64, i64) {
    const ALL: [(i64, i64); 9] =
        [(1, 1), (1, 0), (1, 2), (0, 1), (2, 1), (0, 0), (0, 2), (2, 0), (2, 2)];
    ALL.get(direction as usize).copied().unwrap_or((1, 1))
}
