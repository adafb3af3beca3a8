//! What the X server shows of screen lockers and panels.

use platform::{Process, WindowKind};

use super::server::Result;
use super::stack::layers;
use super::windows::OwnerQuery;
use super::{X11, xid};

impl X11 {
    /// The processes with a window that covers a whole display, and that no window manager placed.
    pub fn screen_covering_pids(&self) -> Result<Vec<u32>> {
        let mut layers = layers(&self.server)?;
        layers.retain(|layer| layer.unmanaged && layer.area.width > 1);
        if layers.is_empty() {
            return Ok(Vec::new());
        }
        let (displays, mut pids) = (self.display_areas()?, Vec::new());
        for layer in layers {
            if displays.iter().any(|display| display.intersection(layer.area) == Some(*display)) {
                pids.extend(OwnerQuery::ask(&self.server, layer.id)?.pid()?);
            }
        }
        Ok(pids)
    }

    pub fn xscreensaver_is_locked(&self) -> Result<bool> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        Ok(server.property(server.root, atoms._SCREENSAVER_STATUS)?.word()? == Some(atoms.LOCK))
    }

    pub fn has_panel(&self, process: Process) -> Result<bool> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        for window in self.windows()? {
            if window.app.process == process && window.kind == WindowKind::Shell {
                let types = server.property(xid(&window), atoms._NET_WM_WINDOW_TYPE)?.words()?;
                if types.contains(&atoms._NET_WM_WINDOW_TYPE_DOCK) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
