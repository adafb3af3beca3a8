//! Which way background input takes to each toolkit.

use crate::action::Kind;
use crate::toolkit::Toolkit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Core events sent to the top-level window.
    Sent,
    /// Core events sent to the innermost window at the point.
    SentToChild,
    /// The person's pointer or focus, borrowed for an instant.
    Real,
}

pub fn choose(toolkit: Toolkit, kind: Kind) -> Route {
    use Toolkit::*;
    match (toolkit, kind) {
        // Qt takes wheel events only from a device.
        (Qt, Kind::Wheel) => Route::Real,
        // GTK asks the server where the pointer is during a drag.
        (Gtk3 | LibreOffice | FirefoxXInput, Kind::Drag) => Route::Real,
        (Qt | Chromium | Firefox, _) | (Gtk3 | LibreOffice | FirefoxXInput | Tk, Kind::Keys) => {
            Route::Sent
        }
        (Gtk3 | LibreOffice | FirefoxXInput | Tk, _) => Route::SentToChild,
        // These drop sent events. For unknown apps real ones are the best guess, but only a guess.
        (Gtk4 | Xterm | Unknown, _) => Route::Real,
    }
}
