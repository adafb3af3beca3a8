//! The table of synthetic focuses, which all hosts share in a property of the root window.
//!
//! An app has one focus. Giving it to a second window, or ending a synthetic focus that another
//! host relies on, would make the app drop keys.

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::X11;
use super::server::{Result, Server, unless_gone};

/// One host's synthetic focus for one window.
#[derive(Clone, Copy)]
pub struct SyntheticFocusEntry {
    pub pid: u32,
    pub window: Window,
    /// The host's hidden window, which goes when the host does.
    host_window: Window,
    /// A call relies on it now. Otherwise it only lingers.
    pub is_held: bool,
}

impl X11 {
    /// Edits the table while no other host runs. `edit` gets this host's entry for `window`, as
    /// whether it is held or None if there is none, and all other entries.
    pub(super) fn with_focus_table<T>(
        &self,
        (pid, window): (u32, Window),
        edit: impl FnOnce(&Server, &mut Option<bool>, &mut Vec<SyntheticFocusEntry>) -> Result<T>,
    ) -> Result<T> {
        self.exclusively(|server| {
            let name = server.atoms._DESKTOP_TOOLS_LOANS;
            let (mut ours, mut others) = (None, Vec::new());
            for &[pid, target, host_window, held] in
                server.property(server.root, name)?.words()?.as_chunks().0
            {
                if [target, host_window] == [window, self.hidden_window] {
                    ours = Some(held != 0);
                } else if unless_gone(server.conn.get_window_attributes(host_window)?.reply())?
                    .is_some()
                {
                    others.push(SyntheticFocusEntry {
                        pid,
                        window: target,
                        host_window,
                        is_held: held != 0,
                    });
                }
            }
            let result = edit(server, &mut ours, &mut others);
            others.extend(ours.map(|is_held| SyntheticFocusEntry {
                pid,
                window,
                host_window: self.hidden_window,
                is_held,
            }));
            let words =
                others.iter().flat_map(|it| [it.pid, it.window, it.host_window, it.is_held.into()]);
            let (root, words) = (server.root, words.collect::<Vec<_>>());
            server
                .conn
                .change_property32(PropMode::REPLACE, root, name, AtomEnum::CARDINAL, &words)?
                .check()?;
            result
        })
    }
}
