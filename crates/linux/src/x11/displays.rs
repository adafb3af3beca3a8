//! Monitors, and the person's pointer and keyboard layout.

use platform::{Devices, Display, Point, Rect};
use x11rb::protocol::randr::{self, MonitorInfo, Rotation};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::X11;
use super::server::{Result, Server, unless_gone};

impl X11 {
    /// The displays, the main one first.
    pub fn displays(&self) -> Result<Vec<Display>> {
        let work_area = self.work_area()?;
        let display = |name, bounds: Rect, rotation| Display {
            name,
            bounds,
            visible_bounds: work_area.and_then(|area| area.intersection(bounds)).unwrap_or(bounds),
            scale: 1.0,
            rotation,
        };
        let mut displays = Vec::new();
        for monitor in self.monitors()? {
            let name = self.server.atom_name(monitor.name)?;
            displays.push(display(name, area_of(&monitor), self.rotation(&monitor)?));
        }
        if displays.is_empty() {
            displays.push(display("screen".to_owned(), self.screen_area()?, 0));
        }
        Ok(displays)
    }

    /// The bounds of [`Self::displays`], never empty.
    pub fn display_areas(&self) -> Result<Vec<Rect>> {
        let areas: Vec<_> = self.monitors()?.iter().map(area_of).collect();
        Ok(if areas.is_empty() { vec![self.screen_area()?] } else { areas })
    }

    pub fn devices(&self) -> Result<Devices> {
        let layout = self.layouts()?.into_iter().find(|layout| layout.is_current);
        Ok(Devices {
            pointer: Some(pointer(&self.server)?),
            keyboard_layout: layout.map(|it| it.id),
        })
    }

    fn monitors(&self) -> Result<Vec<MonitorInfo>> {
        let reply = randr::get_monitors(&self.server.conn, self.server.root, true)?.reply();
        let mut monitors = unless_gone(reply)?.map(|reply| reply.monitors).unwrap_or_default();
        monitors.sort_by_key(|monitor| !monitor.primary);
        Ok(monitors)
    }

    fn screen_area(&self) -> Result<Rect> {
        let size = self.server.conn.get_geometry(self.server.root)?.reply()?;
        Ok(Rect::new(0, 0, size.width.into(), size.height.into()))
    }

    fn work_area(&self) -> Result<Option<Rect>> {
        let server = &self.server;
        let areas = server.property(server.root, server.atoms._NET_WORKAREA)?;
        let current = server.property(server.root, server.atoms._NET_CURRENT_DESKTOP)?.word()?;
        let areas = areas.words()?;
        let area = areas.chunks_exact(4).nth(current.unwrap_or(0) as usize);
        Ok(area.map(|at| Rect::new(at[0] as i32, at[1] as i32, at[2] as i32, at[3] as i32)))
    }

    fn rotation(&self, monitor: &MonitorInfo) -> Result<u16> {
        let (conn, now) = (&self.server.conn, x11rb::CURRENT_TIME);
        let Some(output) = monitor.outputs.first() else { return Ok(0) };
        let Some(output) = unless_gone(randr::get_output_info(conn, *output, now)?.reply())? else {
            return Ok(0);
        };
        let crtc = unless_gone(randr::get_crtc_info(conn, output.crtc, now)?.reply())?;
        let turns =
            [(Rotation::ROTATE90, 90), (Rotation::ROTATE180, 180), (Rotation::ROTATE270, 270)];
        let turn =
            crtc.and_then(|crtc| turns.into_iter().find(|turn| crtc.rotation.contains(turn.0)));
        Ok(turn.map_or(0, |turn| turn.1))
    }
}

/// Where the person's pointer is.
pub fn pointer(server: &Server) -> Result<Point> {
    let pointer = server.conn.query_pointer(server.root)?.reply()?;
    Ok(Point { x: pointer.root_x.into(), y: pointer.root_y.into() })
}

fn area_of(monitor: &MonitorInfo) -> Rect {
    Rect::new(monitor.x.into(), monitor.y.into(), monitor.width.into(), monitor.height.into())
}
