//! Asking the window manager to change a window or the workspace.

use platform::timing::X11_WINDOW_MANAGER_STEP_LIMIT;
use platform::{Arrangement, Code, Error, Permit, Presence, Space, StopToken};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, EventMask,
    MapState, Window, WindowClass,
};

use super::person::{FROM_PAGER, NOT_THEIR_CHOICE};
use super::server::{Result, fault};
use super::{X11, xid};

const ICONIC_STATE: u32 = 3;
/// Has a position mean the window's own corner, and not its frame's.
const STATIC_GRAVITY: u32 = 10;
const MOST_SPACES: u32 = 256;

impl X11 {
    pub fn arrange(
        &self,
        window: &platform::Window,
        change: Arrangement,
        permit: &Permit,
    ) -> Result<()> {
        match change {
            Arrangement::Focus => self.await_devices(None, permit)?,
            Arrangement::Close => self.ensure_closable(xid(window))?,
            _ => {}
        }
        Ok(permit.write(|| Ok(self.request(window, change, permit.stop())?))?)
    }

    fn request(
        &self,
        window: &platform::Window,
        change: Arrangement,
        stop: &StopToken,
    ) -> Result<()> {
        let (id, atoms) = (xid(window), &self.server.atoms);
        let maximized = [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT];
        if window.maximized && matches!(change, Arrangement::Move(_) | Arrangement::Resize { .. }) {
            self.set_state(id, maximized, false)?;
            self.await_window(window, stop, |now| now.bounds != window.bounds);
        }
        match change {
            Arrangement::Focus => {
                if let (Presence::OtherSpace, Some(space)) = (window.presence, window.space) {
                    self.show_space(space)?;
                }
                self.request_activation(id, 0)
            }
            Arrangement::Minimize => {
                self.server.ask_manager(id, atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0])
            }
            Arrangement::Restore => self.restore(window, stop),
            Arrangement::Maximize => self.set_state(id, maximized, true),
            Arrangement::Fullscreen(wanted) => {
                self.set_state(id, [atoms._NET_WM_STATE_FULLSCREEN, 0], wanted)
            }
            Arrangement::Move(to) => {
                let [left, _, top, _] = self.shadows(id)?;
                self.place(id, 0b0011, [to.x - left, to.y - top, 0, 0])
            }
            Arrangement::Resize { width, height } => {
                let [left, right, top, bottom] = self.shadows(id)?;
                self.place(id, 0b1100, [0, 0, width + left + right, height + top + bottom])
            }
            Arrangement::Close => self.ask_to_close(id),
        }
    }

    /// Restores a minimised window. Openbox drops the hidden state on request, which leaves the
    /// focus alone. Others need the window mapped, or activated where it has stayed mapped, and may
    /// give it the focus.
    fn restore(&self, window: &platform::Window, stop: &StopToken) -> Result<()> {
        let (conn, id) = (&self.server.conn, xid(window));
        self.set_state(id, [self.server.atoms._NET_WM_STATE_HIDDEN, 0], false)?;
        if self.await_window(window, stop, |now| now.presence != Presence::Minimized) {
            return Ok(());
        }
        if conn.get_window_attributes(id)?.reply()?.map_state == MapState::UNMAPPED {
            return Ok(conn.map_window(id)?.check()?);
        }
        let is_elsewhere = |space: &Space| window.space == Some(space.id) && !space.is_current;
        if self.spaces()?.iter().any(is_elsewhere) {
            let error = Error::new(Code::Unsupported, "Restoring it would switch the workspace.");
            return Err(error.with_hint("Call desktop_focus, which the person will see.").into());
        }
        self.request_activation(id, NOT_THEIR_CHOICE)
    }

    fn ensure_closable(&self, id: Window) -> Result<()> {
        let atoms = &self.server.atoms;
        if !self.server.property(id, atoms.WM_PROTOCOLS)?.words()?.contains(&atoms.WM_DELETE_WINDOW)
        {
            let error = Error::new(Code::Unsupported, "The window takes no request to close.");
            return Err(error
                .with_hint("Use the app's own command, or desktop_quit with `force`.")
                .into());
        }
        Ok(())
    }

    /// Asks the app to close a window. This bypasses the window manager, which would kill an app
    /// that does not take the request.
    fn ask_to_close(&self, id: Window) -> Result<()> {
        let (conn, atoms) = (&self.server.conn, &self.server.atoms);
        let message = ClientMessageEvent::new(
            32,
            id,
            atoms.WM_PROTOCOLS,
            [atoms.WM_DELETE_WINDOW, self.now()?, 0, 0, 0],
        );
        conn.send_event(false, id, EventMask::NO_EVENT, message)?.check()?;
        Ok(conn.flush()?)
    }

    fn set_state(&self, id: Window, [first, second]: [Atom; 2], wanted: bool) -> Result<()> {
        self.server.ask_manager(
            id,
            self.server.atoms._NET_WM_STATE,
            [wanted.into(), first, second, FROM_PAGER, 0],
        )
    }

    /// Moves or resizes a window. `given` has a bit for each of x, y, width and height.
    fn place(&self, id: Window, given: u32, values: [i32; 4]) -> Result<()> {
        let [x, y, width, height] = values.map(i32::cast_unsigned);
        let flags = STATIC_GRAVITY | given << 8 | FROM_PAGER << 12;
        self.server.ask_manager(
            id,
            self.server.atoms._NET_MOVERESIZE_WINDOW,
            [flags, x, y, width, height],
        )
    }

    /// The widths of the window's own shadows: left, right, top and bottom.
    fn shadows(&self, id: Window) -> Result<[i32; 4]> {
        let margins = self.server.property(id, self.server.atoms._GTK_FRAME_EXTENTS)?.words()?;
        Ok(<[u32; 4]>::try_from(margins)
            .unwrap_or_default()
            .map(|it| it.min(u16::MAX.into()) as i32))
    }

    fn await_window(
        &self,
        window: &platform::Window,
        stop: &StopToken,
        wanted: impl Fn(&platform::Window) -> bool,
    ) -> bool {
        let _changes = self.watch_windows(stop.notifier());
        let found =
            || self.windows().ok()?.into_iter().find(|now| now.id == window.id && wanted(now));
        stop.within(X11_WINDOW_MANAGER_STEP_LIMIT).wait_for(found).is_ok()
    }

    /// Returns once the window manager has handled all that was asked of it so far. It gets a
    /// request to resize a window of ours, and grants it in its turn.
    pub(super) fn await_manager(&self, stop: &StopToken) -> Result<()> {
        let (conn, root) = (&self.server.conn, self.server.root);
        let (probe, class) = (conn.generate_id()?, WindowClass::INPUT_OUTPUT);
        let granted = self.events.first(stop.notifier(), move |event| {
            matches!(event, Event::ConfigureNotify(change) if change.window == probe).then_some(())
        });
        conn.create_window(0, probe, root, 0, 0, 1, 1, 0, class, 0, &CreateWindowAux::new())?;
        conn.configure_window(probe, &ConfigureWindowAux::new().width(2))?;
        conn.flush()?;
        // One that is stuck holds up nothing of ours for long.
        let _ = stop.within(X11_WINDOW_MANAGER_STEP_LIMIT).wait_for(|| granted.get());
        conn.destroy_window(probe)?;
        Ok(conn.flush()?)
    }

    pub fn spaces(&self) -> Result<Vec<Space>> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let count = server.property(server.root, atoms._NET_NUMBER_OF_DESKTOPS)?.word()?;
        let count = count
            .ok_or_else(|| fault(Code::Unsupported, "The window manager has no workspaces."))?;
        let current = server.property(server.root, atoms._NET_CURRENT_DESKTOP)?.word()?;
        let names = server.property(server.root, atoms._NET_DESKTOP_NAMES)?.text()?;
        let names = names.split('\0').chain(std::iter::repeat(""));
        let space = |(index, name): (u32, &str)| Space {
            id: index + 1,
            index: index + 1,
            is_fullscreen: false,
            display: None,
            name: name.to_owned(),
            is_current: current == Some(index),
        };
        Ok((0..count.min(MOST_SPACES)).zip(names).map(space).collect())
    }

    pub fn show_space(&self, id: u32) -> Result<()> {
        let data = [id.saturating_sub(1), self.now()?, 0, 0, 0];
        self.server.ask_manager(self.server.root, self.server.atoms._NET_CURRENT_DESKTOP, data)
    }
}
