//! The root window's children: frames, and the popups that no window manager lists.

use platform::{Rect, StopToken};
use x11rb::protocol::xproto::{
    ConfigureWindowAux, ConnectionExt as _, MapState, StackMode, Window, WindowClass,
};

use super::X11;
use super::server::{Result, Server, unless_gone};
use super::windows::{OwnerQuery, without_shadows};
use crate::action::Popup;
use crate::toolkit::Toolkit;

/// A mapped child of the root.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub id: Window,
    /// Inside the border.
    pub area: Rect,
    pub border: i32,
    /// It draws, and is not only there for input.
    pub shows: bool,
    /// It shows something, and no window manager placed it.
    pub unmanaged: bool,
}

impl Layer {
    /// Toolkits keep tiny or off-screen helper windows mapped, which are no popups.
    fn is_popup(&self) -> bool {
        self.unmanaged && self.area.width.min(self.area.height) > 10 && self.area.right() > 0
    }
}

/// The mapped children of the root, bottom first.
pub fn layers(server: &Server) -> Result<Vec<Layer>> {
    let conn = &server.conn;
    let mut queries = Vec::new();
    for id in conn.query_tree(server.root)?.reply()?.children {
        queries.push((id, conn.get_window_attributes(id)?, conn.get_geometry(id)?));
    }
    let mut layers = Vec::new();
    for (id, attributes, geometry) in queries {
        let answers = unless_gone(attributes.reply())?.zip(unless_gone(geometry.reply())?);
        let Some((attributes, at)) = answers else { continue };
        if attributes.map_state == MapState::VIEWABLE {
            let border = i32::from(at.border_width);
            let (x, y) = (i32::from(at.x) + border, i32::from(at.y) + border);
            let area = Rect::new(x, y, at.width.into(), at.height.into());
            let shows = attributes.class == WindowClass::INPUT_OUTPUT;
            layers.push(Layer {
                id,
                area,
                border,
                shows,
                unmanaged: attributes.override_redirect && shows,
            });
        }
    }
    Ok(layers)
}

/// The child of the root that holds `window`: its frame, or the window itself.
pub fn frame_of(server: &Server, mut window: Window) -> Result<Window> {
    loop {
        let parent = server.conn.query_tree(window)?.reply()?.parent;
        if parent == server.root || parent == x11rb::NONE {
            return Ok(window);
        }
        window = parent;
    }
}

impl X11 {
    /// Whether the number of a process's open menus became a `wanted` one in time.
    pub fn await_popups(&self, pid: u32, wanted: impl Fn(usize) -> bool, stop: &StopToken) -> bool {
        let _changes = self.watch_windows(stop.notifier());
        stop.wait_for(|| wanted(self.popups(pid).ok()?.len()).then_some(())).is_ok()
    }

    /// Ends the grabs of a process's menus without its help. The server ends a grab whose window is
    /// unmapped. GTK then closes its menu by itself. For the others each is mapped again, so that
    /// it can be found and closed once the app answers.
    pub fn end_grabs(&self, pid: u32) -> Result<()> {
        let (server, conn) = (&self.server, &self.server.conn);
        let lowest = ConfigureWindowAux::new().stack_mode(StackMode::BELOW);
        let (toolkit, mut own) = (crate::apps::process(pid).map(Toolkit::of), Vec::new());
        // GTK first grabs with a helper window, which is no menu.
        for id in conn.query_tree(server.root)?.reply()?.children {
            let attributes = unless_gone(conn.get_window_attributes(id)?.reply())?;
            if attributes
                .is_some_and(|it| it.override_redirect && it.map_state == MapState::VIEWABLE)
                && OwnerQuery::ask(server, id)?.pid()? == Some(pid)
            {
                own.push(id);
            }
        }
        for id in own {
            conn.unmap_window(id)?.ignore_error();
            if !toolkit.is_some_and(|it| it.menus.close_when_unmapped) {
                conn.configure_window(id, &lowest)?.ignore_error();
                conn.map_window(id)?.ignore_error();
            }
        }
        server.sync()
    }

    /// Whether a process other than that one shows a popup that it calls a menu.
    pub fn another_has_menu(&self, pid: u32) -> Result<bool> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let menus = [
            atoms._NET_WM_WINDOW_TYPE_MENU,
            atoms._NET_WM_WINDOW_TYPE_POPUP_MENU,
            atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
            atoms._NET_WM_WINDOW_TYPE_COMBO,
        ];
        for layer in layers(server)?.into_iter().filter(|layer| layer.unmanaged) {
            let types = server.property(layer.id, atoms._NET_WM_WINDOW_TYPE)?.words()?;
            if types.iter().any(|kind| menus.contains(kind))
                && OwnerQuery::ask(server, layer.id)?.pid()? != Some(pid)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The pids of the processes that show a popup of any kind.
    pub fn popup_owners(&self) -> Result<Vec<u32>> {
        let popups = layers(&self.server)?.into_iter().filter(Layer::is_popup);
        let queries: Vec<_> =
            popups.map(|it| OwnerQuery::ask(&self.server, it.id)).collect::<Result<_>>()?;
        queries.into_iter().filter_map(|query| query.pid().transpose()).collect()
    }

    /// The menus that a process has open, outermost first.
    pub fn popups(&self, pid: u32) -> Result<Vec<Popup>> {
        let atoms = &self.server.atoms;
        let passive = [
            atoms._NET_WM_WINDOW_TYPE_TOOLTIP,
            atoms._NET_WM_WINDOW_TYPE_NOTIFICATION,
            atoms._NET_WM_WINDOW_TYPE_DND,
        ];
        self.popups_where(pid, |types| !types.iter().any(|one| passive.contains(one)))
    }

    /// A process's popups whose window types are `wanted`, lowest first.
    pub fn popups_where(&self, pid: u32, wanted: impl Fn(&[u32]) -> bool) -> Result<Vec<Popup>> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let mut queries = Vec::new();
        for layer in layers(server)?.into_iter().filter(Layer::is_popup) {
            let types = server.property(layer.id, atoms._NET_WM_WINDOW_TYPE)?;
            let shadows = server.property(layer.id, atoms._GTK_FRAME_EXTENTS)?;
            queries.push((layer, OwnerQuery::ask(server, layer.id)?, types, shadows));
        }
        let mut popups = Vec::new();
        for (layer, owner, types, shadows) in queries {
            if owner.pid()? == Some(pid) && wanted(&types.words()?) {
                let bounds = without_shadows(layer.area, &shadows.words()?);
                popups.push(Popup { id: layer.id, bounds });
            }
        }
        Ok(popups)
    }
}
