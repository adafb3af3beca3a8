//! Keeping every host from borrowing the real focus for a moment.
//!
//! The return of a borrowed focus ends a synthetic focus in the person's app. Qt would answer a
//! press that follows by really activating its window. A `FocusIn` right before the press does not
//! prevent that, since Qt acts on it only after it has read the press.

use std::sync::Arc;

use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::{CURRENT_TIME, NONE};

use super::X11;
use super::server::{Result, Server};

/// Owns a selection, which the server frees if the host dies. Only the action on the person's app
/// takes it, and an app has one action at a time.
pub struct FocusLock(Arc<X11>);

impl FocusLock {
    pub fn take(x11: &Arc<X11>) -> Result<Self> {
        set_owner(&x11.server, x11.hidden_window).map(|()| Self(Arc::clone(x11)))
    }

    pub fn is_taken(server: &Server) -> Result<bool> {
        let owner = server.conn.get_selection_owner(server.atoms._DESKTOP_TOOLS_FOCUS_LOCK)?;
        Ok(owner.reply()?.owner != NONE)
    }
}

impl Drop for FocusLock {
    fn drop(&mut self) {
        // It fails only without a server.
        let _ = set_owner(&self.0.server, NONE);
    }
}

fn set_owner(server: &Server, owner: Window) -> Result<()> {
    let selection = server.atoms._DESKTOP_TOOLS_FOCUS_LOCK;
    Ok(server.conn.set_selection_owner(owner, selection, CURRENT_TIME)?.check()?)
}
