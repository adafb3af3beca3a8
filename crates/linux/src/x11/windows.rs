//! The top-level windows that the window manager lists.

use platform::{Presence, Rect, WindowKind};
use x11rb::protocol::res::{self, ClientIdMask, ClientIdSpec, QueryClientIdsReply};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, GetGeometryReply, GetWindowAttributesReply, MapState,
    TranslateCoordinatesReply, Window,
};

use super::X11;
use super::server::{Cookie, Property, Result, Server, unless_gone};
use crate::apps;
use crate::modality::{Listed, with_blockers};

const ICONIC_STATE: u32 = 3;
const ALL_WORKSPACES: u32 = u32::MAX;

impl X11 {
    /// Whether the window's role is that of GTK's file dialog.
    pub fn has_file_dialog_role(&self, window: &platform::Window) -> Result<bool> {
        let role = self.server.property(super::xid(window), self.server.atoms.WM_WINDOW_ROLE)?;
        Ok(role.text()? == "GtkFileChooserDialog")
    }

    /// The listed windows, front first.
    pub fn windows(&self) -> Result<Vec<platform::Window>> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let stacking = server.property(server.root, atoms._NET_CLIENT_LIST_STACKING)?;
        let by_age = server.property(server.root, atoms._NET_CLIENT_LIST)?;
        let workspace = server.property(server.root, atoms._NET_CURRENT_DESKTOP)?;
        let root_state = RootState {
            active: server.active_window()?,
            workspace: workspace.word()?,
            displays: self.display_areas()?,
            by_age: by_age.words()?,
        };
        let ids = stacking.words()?.into_iter().rev();
        let queries: Vec<_> = ids.map(|id| WindowQuery::ask(self, id)).collect::<Result<_>>()?;
        let mut listed = Vec::new();
        for queries in queries {
            listed.extend(queries.answers(server, &root_state)?);
        }
        Ok(with_blockers(listed))
    }
}

/// A pending query for the pid of the client that made a window. The server knows it, while
/// `_NET_WM_PID` can be wrong.
pub struct OwnerQuery<'a>(Cookie<'a, QueryClientIdsReply>);

impl<'a> OwnerQuery<'a> {
    pub fn ask(server: &'a Server, window: Window) -> Result<Self> {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        Ok(Self(res::query_client_ids(&server.conn, &[spec])?))
    }

    pub fn pid(self) -> Result<Option<u32>> {
        let reply = unless_gone(self.0.reply())?;
        Ok(reply.and_then(|reply| reply.ids.first()?.value.first().copied()))
    }
}

/// A pending query for where a window's contents lie on the desktop, shadows included.
pub struct GeometryQuery<'a>(Cookie<'a, GetGeometryReply>, Cookie<'a, TranslateCoordinatesReply>);

impl<'a> GeometryQuery<'a> {
    pub fn ask(server: &'a Server, window: Window) -> Result<Self> {
        let origin = server.conn.translate_coordinates(window, server.root, 0, 0)?;
        Ok(Self(server.conn.get_geometry(window)?, origin))
    }

    pub fn area(self) -> Result<Option<Rect>> {
        let answers = unless_gone(self.0.reply())?.zip(unless_gone(self.1.reply())?);
        Ok(answers.map(|(size, at)| {
            Rect::new(at.dst_x.into(), at.dst_y.into(), size.width.into(), size.height.into())
        }))
    }
}

/// An area without its shadows. `extents` are the left, right, top and bottom margins of
/// `_GTK_FRAME_EXTENTS`.
pub fn without_shadows(area: Rect, extents: &[u32]) -> Rect {
    let Ok(extents) = <[u32; 4]>::try_from(extents) else { return area };
    let [left, right, top, bottom] = extents.map(|margin| margin.min(u16::MAX.into()) as i32);
    let (width, height) = (area.width - left - right, area.height - top - bottom);
    let inner = Rect::new(area.x + left, area.y + top, width, height);
    if inner.is_empty() { area } else { inner }
}

/// What the root window says about the whole desktop.
struct RootState {
    active: Option<Window>,
    workspace: Option<u32>,
    displays: Vec<Rect>,
    by_age: Vec<Window>,
}

/// Everything about one window, asked before any answer is read.
struct WindowQuery<'a> {
    id: Window,
    owner: OwnerQuery<'a>,
    place: GeometryQuery<'a>,
    attributes: Cookie<'a, GetWindowAttributesReply>,
    shadows: Property<'a>,
    title: Property<'a>,
    old_title: Property<'a>,
    class: Property<'a>,
    types: Property<'a>,
    states: Property<'a>,
    old_state: Property<'a>,
    workspace: Property<'a>,
    parent: Property<'a>,
}

impl<'a> WindowQuery<'a> {
    fn ask(x11: &'a X11, id: Window) -> Result<Self> {
        let (server, atoms) = (&x11.server, &x11.server.atoms);
        x11.follow(id)?;
        Ok(Self {
            id,
            owner: OwnerQuery::ask(server, id)?,
            place: GeometryQuery::ask(server, id)?,
            attributes: server.conn.get_window_attributes(id)?,
            shadows: server.property(id, atoms._GTK_FRAME_EXTENTS)?,
            title: server.property(id, atoms._NET_WM_NAME)?,
            old_title: server.property(id, AtomEnum::WM_NAME)?,
            class: server.property(id, AtomEnum::WM_CLASS)?,
            types: server.property(id, atoms._NET_WM_WINDOW_TYPE)?,
            states: server.property(id, atoms._NET_WM_STATE)?,
            old_state: server.property(id, atoms.WM_STATE)?,
            workspace: server.property(id, atoms._NET_WM_DESKTOP)?,
            parent: server.property(id, AtomEnum::WM_TRANSIENT_FOR)?,
        })
    }

    /// Reads the replies. None for a window that has closed, or has no process on this machine.
    fn answers(self, server: &Server, root_state: &RootState) -> Result<Option<Listed>> {
        let atoms = &server.atoms;
        let class = self.class.text()?;
        let (instance, class) = class.trim_end_matches('\0').split_once('\0').unwrap_or_default();
        let app = self.owner.pid()?.and_then(|pid| apps::app(pid, instance, class));
        let attributes = unless_gone(self.attributes.reply())?;
        let (Some(app), Some(area), Some(attributes)) = (app, self.place.area()?, attributes)
        else {
            return Ok(None);
        };
        let bounds = without_shadows(area, &self.shadows.words()?);
        let states = self.states.words()?;
        let space = self.workspace.word()?.filter(|space| *space != ALL_WORKSPACES);
        let parent =
            self.parent.word()?.filter(|id| *id != self.id && root_state.by_age.contains(id));
        let presence = if states.contains(&atoms._NET_WM_STATE_HIDDEN) {
            Presence::Minimized
        } else if space.zip(root_state.workspace).is_some_and(|(own, current)| own != current) {
            Presence::OtherSpace
        } else if attributes.map_state != MapState::VIEWABLE
            || self.old_state.word()? == Some(ICONIC_STATE)
        {
            Presence::Minimized
        } else if root_state.displays.iter().all(|display| display.intersection(bounds).is_none()) {
            Presence::OffScreen
        } else {
            Presence::Shown
        };
        let title = self.title.text()?;
        let window = platform::Window {
            id: self.id.into(),
            app,
            title: if title.is_empty() { self.old_title.text()? } else { title },
            bounds,
            kind: kind(server, &self.types.words()?, parent.is_some()),
            presence,
            focused: root_state.active == Some(self.id),
            maximized: [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT]
                .iter()
                .all(|it| states.contains(it)),
            fullscreen: states.contains(&atoms._NET_WM_STATE_FULLSCREEN),
            parent: parent.map(Into::into),
            blocked_by: None,
            space: space.map(|space| space + 1),
        };
        let modal = states.contains(&atoms._NET_WM_STATE_MODAL);
        let serial = root_state.by_age.iter().position(|id| *id == self.id);
        Ok(Some(Listed { window, modal, serial }))
    }
}

fn kind(server: &Server, types: &[u32], has_parent: bool) -> WindowKind {
    let atoms = &server.atoms;
    let is = |kind| types.contains(&kind);
    if is(atoms._NET_WM_WINDOW_TYPE_DOCK) || is(atoms._NET_WM_WINDOW_TYPE_DESKTOP) {
        WindowKind::Shell
    } else if is(atoms._NET_WM_WINDOW_TYPE_SPLASH) {
        WindowKind::Splash
    } else if has_parent || is(atoms._NET_WM_WINDOW_TYPE_DIALOG) {
        WindowKind::Dialog
    } else {
        WindowKind::Normal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absurd_shadows_are_ignored() {
        let area = Rect::new(10, 10, 100, 100);
        assert_eq!(without_shadows(area, &[5, 5, 2, 8]), Rect::new(15, 12, 90, 90));
        assert_eq!(without_shadows(area, &[u32::MAX; 4]), area);
        assert_eq!(without_shadows(area, &[5]), area);
    }
}
