//! Keeping an app from taking the real focus by itself, as Java does at each press and whenever it
//! is told that it has the focus.

use std::sync::Arc;

use x11rb::protocol::xproto::{ConnectionExt as _, MapWindowRequest, Window};

use super::X11;
use super::input::Writer;
use super::script::Script;
use super::server::{Result, Server, unless_gone};
use super::watchdog::Undo;

/// Gives the real focus to the window that has it. No app notices, and the server then ignores any
/// request for the focus that names an earlier time.
pub fn outdate_focus_requests(server: &Server) -> Result<Script> {
    let (mut writer, now) = (Writer::new(server), server.conn.get_input_focus()?.reply()?);
    writer.focus(now.focus, now.revert_to, x11rb::CURRENT_TIME)?;
    Ok(writer.script)
}

/// Unmaps the child through which a window takes the focus, until the result is dropped. The server
/// refuses the focus to an unmapped window. The child is left alone if it has the focus.
pub fn disable_focus_proxy(x11: &Arc<X11>, window: Window) -> Result<Undo> {
    let (server, mut enable) = (&x11.server, Undo::new(x11));
    if let Some(proxy) = focus_proxy(server, window)? {
        let mut script = Script::default();
        script.push(server, MapWindowRequest { window: proxy })?;
        enable.set(script)?;
        x11.exclusively(|server| {
            if server.conn.get_input_focus()?.reply()?.focus != proxy {
                server.conn.unmap_window(proxy)?.check()?;
            }
            Ok(())
        })?;
    }
    Ok(enable)
}

/// The window's child of one pixel.
pub fn focus_proxy(server: &Server, window: Window) -> Result<Option<Window>> {
    let tree = unless_gone(server.conn.query_tree(window)?.reply())?;
    for child in tree.into_iter().flat_map(|tree| tree.children) {
        let size = unless_gone(server.conn.get_geometry(child)?.reply())?;
        if size.is_some_and(|size| (size.width, size.height) == (1, 1)) {
            return Ok(Some(child));
        }
    }
    Ok(None)
}
