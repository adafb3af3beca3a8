//! Background input for the windows of X11 apps. Xwayland passes sent events on as any X server
//! does, so they take the X11 back end's routes, but never those that borrow a device.

use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Code, Permit, Point, Result, StopToken, Window};

use super::Wayland;
use crate::action::{Action, ActionKind, Aim, Popup};
use crate::display_server::{DisplayServer, PopupWindows};
use crate::helper::Helper;
use crate::toolkit::{Route, Toolkit};
use crate::x11::{OnX11, X11, xwayland_owner};

/// The connection to Xwayland, from its first use. A compositor may end Xwayland and start another.
#[derive(Default)]
pub struct Xwayland(Mutex<Option<Arc<X11>>>);

/// A window as Xwayland has it.
pub struct X11Window {
    pub server: OnX11,
    pub window: Window,
}

impl Xwayland {
    pub fn close(&self) {
        self.0.lock().take().inspect(|x11| x11.close());
    }

    fn server(&self) -> Result<OnX11> {
        Ok(OnX11(self.0.lock().clone().ok_or(Code::NoDisplay)?))
    }

    fn windows(&self, helper: &Helper) -> Option<(OnX11, Vec<Window>)> {
        let listed = |server: OnX11| server.windows().ok().map(|all| (server, all));
        self.server().ok().and_then(listed).or_else(|| {
            self.close();
            xwayland_owner()?;
            listed(OnX11(Arc::clone(self.0.lock().insert(X11::connect(helper.clone()).ok()?))))
        })
    }
}

impl Wayland {
    /// An X11 app's window as Xwayland has it, if sent events reach it safely.
    pub(super) fn x11_window(&self, window: &Window) -> Option<X11Window> {
        let is_risky = Toolkit::of(window.app.process).x11.menus_take_real_focus
            && self.compositor.strands_x11_focus();
        if !self.last_scene.is_x11(window.id) || is_risky {
            return None;
        }
        let (server, mut all) = self.xwayland.windows(&self.helper)?;
        all.retain(|it| it.app.process == window.app.process);
        let tests: [&dyn Fn(&Window) -> bool; 2] =
            [&|it| it.title.split_whitespace().eq(window.title.split_whitespace()), &|it| {
                it.bounds == window.bounds
            }];
        for fits in tests {
            if all.len() > 1 {
                all.retain(fits);
            }
        }
        let window = all.pop().filter(|_| all.is_empty())?;
        let routes = server.toolkit(&window).ok()?.routes();
        let is_sent = [ActionKind::Buttons, ActionKind::Keys]
            .into_iter()
            .all(|it| routes.of(it) != Route::Real);
        is_sent.then_some(X11Window { server, window })
    }
}

impl X11Window {
    /// Sends an action whose points are those of `listed`, the same window on the compositor.
    pub fn send(&self, listed: &Window, action: &Action, permit: &Permit) -> Result<bool> {
        if self.server.toolkit(&self.window)?.routes().of(action.kind()) == Route::Real {
            tracing::info!("the route would borrow a device, which Xwayland does not have");
            return Err(Code::ForegroundRequired.into());
        }
        let (from, to) = (listed.bounds, self.window.bounds);
        let along = |at: i32, (start, length): (i32, i32), (own_start, own_length): (i32, i32)| {
            own_start
                + (f64::from(at - start) * f64::from(own_length) / f64::from(length.max(1))) as i32
        };
        let place = |Point { x, y }| Point {
            x: along(x, (from.x, from.width), (to.x, to.width)),
            y: along(y, (from.y, from.height), (to.y, to.height)),
        };
        let (points, mut action) =
            (Vec::from_iter(action.points().iter().copied().map(place)), *action);
        match &mut action {
            Action::Click { aim, .. } | Action::Wheel { aim, .. } | Action::Hover(aim) => {
                *aim = Aim { point: place(aim.point), ..*aim };
            }
            Action::Drag { path, .. } => *path = &points,
            _ => {}
        }
        self.server.send(&self.window, &action, permit)
    }
}

impl PopupWindows for Xwayland {
    fn popups(&self, pid: u32) -> Result<Vec<Popup>> {
        self.server()?.popups(pid)
    }

    fn shows_notification(&self, pid: u32) -> Result<bool> {
        self.server()?.shows_notification(pid)
    }

    fn is_grabbed(&self) -> Result<bool> {
        self.server()?.is_grabbed()
    }

    fn end_grabs(&self, pid: u32) -> Result<()> {
        self.server()?.end_grabs(pid)
    }

    fn await_popups(&self, pid: u32, wanted: &dyn Fn(usize) -> bool, stop: &StopToken) -> bool {
        self.server().is_ok_and(|server| server.await_popups(pid, wanted, stop))
    }
}
