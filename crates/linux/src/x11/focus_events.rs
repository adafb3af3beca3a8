//! The events that tell an app where its focus is.
//!
//! An app believes the last such event, whether the server or a host sent it. So they are chosen
//! and sent within one server grab, where no real change of focus can come between.

use x11rb::protocol::xproto::{
    FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, NotifyDetail, NotifyMode, Window,
};

use super::script::Script;
use super::self_focus::focus_proxy;
use super::server::{Result, Server};
use super::windows::OwnerQuery;
use super::xid;
use crate::toolkit::Toolkit;

/// Where the real focus is, as seen from one window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RealFocus {
    InWindow,
    /// In this other window of the same app.
    InSibling(Window),
    Elsewhere,
}

impl RealFocus {
    pub fn of(server: &Server, window: &platform::Window) -> Result<Self> {
        Ok(match server.active_window()? {
            Some(active) if active == xid(window) => Self::InWindow,
            Some(active)
                if OwnerQuery::ask(server, active)?.pid()? == Some(window.app.process.pid) =>
            {
                Self::InSibling(active)
            }
            _ => Self::Elsewhere,
        })
    }

    pub fn is_in_sibling(self) -> bool {
        matches!(self, Self::InSibling(_))
    }
}

/// A `FocusIn` for `window`, which is of the same app as `of_app`.
pub fn focus_in(server: &Server, of_app: &platform::Window, window: Window) -> Result<Script> {
    focus_event(server, of_app, window, FOCUS_IN_EVENT)
}

/// A `FocusOut` for `window`, which is of the same app as `of_app`.
pub fn focus_out(server: &Server, of_app: &platform::Window, window: Window) -> Result<Script> {
    focus_event(server, of_app, window, FOCUS_OUT_EVENT)
}

fn focus_event(
    server: &Server,
    of_app: &platform::Window,
    mut window: Window,
    response_type: u8,
) -> Result<Script> {
    if Toolkit::of(of_app.app.process).focus.takes_focus_through_proxy {
        window = focus_proxy(server, window)?.unwrap_or(window);
    }
    let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
    let event = FocusInEvent { response_type, detail, sequence: 0, event: window, mode };
    let mut script = Script::default();
    script.push_event(server, window, event)?;
    Ok(script)
}

/// The events that move the focus to `window` from another window of the same app as `of_app`.
pub fn refocus(server: &Server, of_app: &platform::Window, window: Window) -> Result<Script> {
    let mut script = Script::default();
    if Toolkit::of(of_app.app.process).focus.needs_focus_out_first {
        script = focus_out(server, of_app, window)?;
    }
    script.append(&focus_in(server, of_app, window)?);
    Ok(script)
}

/// The events that take a synthetic focus from `from`, a window of the same app as `target`, and
/// tell the app where the real focus is. None stands for a window that has closed.
pub fn correction(
    server: &Server,
    target: &platform::Window,
    from: Option<Window>,
    real: RealFocus,
) -> Result<Script> {
    let mut script = Script::default();
    let theirs = match real {
        RealFocus::InWindow => return Ok(script),
        RealFocus::InSibling(theirs) if Some(theirs) == from => return Ok(script),
        RealFocus::InSibling(theirs) => Some(theirs),
        RealFocus::Elsewhere => None,
    };
    if let Some(from) = from {
        script = focus_out(server, target, from)?;
    }
    if let Some(theirs) = theirs {
        script.append(&refocus(server, target, theirs)?);
    }
    Ok(script)
}
