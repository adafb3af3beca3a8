//! Moving, sizing, showing and closing a window. The caller reads the effect back.

use std::time::Duration;

use crate::unported::SendError;
use platform::{Arrangement, Code, Error, Inventory, Point, Presence};

use super::sending::{Sending, refusal};
use super::{Front, Loan};
use crate::ax::Element;
use crate::system::AppRequest;
use crate::value::Value;

const MOVING: Duration = Duration::from_secs(1);

impl Sending<'_> {
    pub(super) fn arrange(self, change: Arrangement) -> Result<(), SendError> {
        let window = self.mac.element_of(self.window);
        if change == Arrangement::Focus {
            return self.focus(window.ok());
        }
        let window = &window.map_err(refusal)?;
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
                let (displays, bounds) =
                    (self.mac.displays().map_err(refusal)?, self.window.bounds);
                let shared =
                    |it: &&platform::Display| it.bounds.intersection(bounds).map(|it| it.area());
                let display = displays.iter().rev().max_by_key(shared);
                let area = display.ok_or(refusal(Code::DisplayNotFound))?.visible_bounds;
                self.refuse_fixed(window, "AXSize")?;
                place(Point { x: area.x, y: area.y })?;
                // An app that animates the move would take the next request for its end.
                let corner = Value::Point(area.x.into(), area.y.into());
                let has_arrived = || Ok(window.value("AXPosition")? == corner);
                crate::comes_true(self.stop, MOVING, has_arrived).map_err(SendError::maybe_sent)?;
                size(area.width, area.height).map_err(SendError::after_input)
            }
            Arrangement::Close => {
                let button = window.element("AXCloseButton").map_err(refusal)?;
                let none = Error::new(Code::Unsupported, "The window has no close button.")
                    .with_hint("Press one of its own buttons with desktop_dialog_answer.");
                self.perform(&button.ok_or(refusal(none))?, "AXPress", false).map(drop)
            }
        }
    }

    fn change(self, window: &Element, name: &str, value: Value) -> Result<(), SendError> {
        self.refuse_fixed(window, name)?;
        self.write(window, name, value)
    }

    fn refuse_fixed(self, window: &Element, name: &str) -> Result<(), SendError> {
        match window.is_settable(name).map_err(refusal)? {
            true => Ok(()),
            false => Err(refusal(Error::new(
                Code::Unsupported,
                "The app does not allow that for this window.",
            ))),
        }
    }

    /// Without its element, as on a Space that was never shown, only its app can be asked.
    fn focus(self, window: Option<Element>) -> Result<(), SendError> {
        let system = &*self.mac.system;
        Loan::take(system, None).and(self.stop.check()).map_err(refusal)?;
        self.mac.keeper.stand_down();
        if let (Presence::Minimized, Some(window)) = (self.window.presence, &window) {
            self.write(window, "AXMinimized", false)?;
        }
        system.request(self.pid(), AppRequest::Unhide);
        Front { pid: self.pid(), window }.bring_forward(system);
        Ok(())
    }
}
