//! Moving, sizing, showing and closing a window. The caller reads the effect back.

use platform::timing::MACOS_WINDOW_MOVE_LIMIT;
use platform::{Arrangement, Code, Error, Inventory, Point, Presence, Result};

use super::FocusTarget;
use super::sending::GestureSender;
use crate::ax::AxElement;
use crate::system::AppRequest;
use crate::value::Value;

impl GestureSender<'_> {
    pub(super) fn arrange(self, change: Arrangement) -> Result<()> {
        crate::log_route("ax_window");
        let window = self.mac.element_of(self.window);
        if change == Arrangement::Focus {
            return self.focus(window.ok());
        }
        let window = &window?;
        let place =
            |to: Point| self.change(window, "AXPosition", Value::Point(to.x.into(), to.y.into()));
        let size = |width: i32, height: i32| {
            self.change(window, "AXSize", Value::Size(width.into(), height.into()))
        };
        match change {
            Arrangement::Minimize => self.change(window, "AXMinimized", true.into()),
            Arrangement::Restore | Arrangement::Focus => {
                self.change(window, "AXMinimized", false.into())
            }
            Arrangement::Fullscreen(wanted) => self.change(window, "AXFullScreen", wanted.into()),
            Arrangement::Move(to) => place(to),
            Arrangement::Resize { width, height } => size(width, height),
            Arrangement::Maximize => {
                let (displays, bounds) = (self.mac.displays()?, self.window.bounds);
                let shared =
                    |it: &&platform::Display| it.bounds.intersection(bounds).map(|it| it.area());
                let display = displays.iter().rev().max_by_key(shared);
                let area = display.ok_or(Code::DisplayNotFound)?.visible_bounds;
                self.refuse_fixed(window, "AXSize")?;
                place(Point { x: area.x, y: area.y })?;
                // An app that animates the move would take the next request for its end.
                let corner = Value::Point(area.x.into(), area.y.into());
                let has_arrived = || Ok(window.value("AXPosition")? == corner);
                self.permit.wait_until(MACOS_WINDOW_MOVE_LIMIT, has_arrived)?;
                size(area.width, area.height)
            }
            Arrangement::Close => {
                let button = window.element("AXCloseButton")?;
                let none = Error::new(Code::Unsupported, "The window has no close button.")
                    .with_hint("Press one of its own buttons with desktop_dialog_answer.");
                self.perform(&button.ok_or(none)?, "AXPress", false).map(drop)
            }
        }
    }

    fn change(self, window: &AxElement, name: &str, value: Value) -> Result<()> {
        self.refuse_fixed(window, name)?;
        self.write(window, name, value)
    }

    fn refuse_fixed(self, window: &AxElement, name: &str) -> Result<()> {
        match window.is_settable(name)? {
            true => Ok(()),
            false => {
                Err(Error::new(Code::Unsupported, "The app does not allow that for this window."))
            }
        }
    }

    /// Gives the window the focus. Without the window's element, as on a Space that was never
    /// shown, only its app can be asked.
    fn focus(self, window: Option<AxElement>) -> Result<()> {
        let system = &*self.mac.system;
        if let (Presence::Minimized, Some(window)) = (self.window.presence, &window) {
            self.write(window, "AXMinimized", false)?;
        }
        self.permit.write(|| {
            system.request(self.pid(), AppRequest::Unhide);
            FocusTarget { pid: self.pid(), window }.bring_forward(system);
            Ok(())
        })
    }
}
