//! Which way background input takes to each toolkit.

use crate::action::Kind;
use crate::toolkit::Toolkit;

const SETTING: &str = "DESKTOP_TOOLS_SECOND_SEAT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// A second pointer and keyboard that raise XInput 2 events only.
    Seat,
    /// Another such pair, which raises core events too.
    CoreSeat,
    /// Core events sent to the top-level window.
    Sent,
    /// Core events sent to the innermost window at the point.
    SentToChild,
}

/// The routes that reach a toolkit, best first.
fn routes(toolkit: Toolkit, kind: Kind) -> &'static [Route] {
    use Kind::*;
    use Route::*;
    use Toolkit::*;
    match (toolkit, kind) {
        (Gtk3 | LibreOffice | FirefoxXInput, Keys) => &[Seat, Sent],
        (Gtk3 | Gtk4 | LibreOffice | FirefoxXInput, _) => &[Seat],
        // Qt takes wheel events only from a slave device, and using one can crash the server.
        (Qt, Wheel) => &[],
        (Qt | Chromium | Firefox, _) | (Tk, Keys) => &[Sent],
        (Tk, _) => &[SentToChild],
        // xterm drops sent events. For unknown apps real ones are the best guess, but only a guess.
        (Xterm | Unknown, _) => &[CoreSeat],
    }
}

pub fn choose(toolkit: Toolkit, kind: Kind, seats: bool) -> Option<Route> {
    let allowed = |route: &Route| seats || matches!(route, Route::Sent | Route::SentToChild);
    routes(toolkit, kind).iter().copied().find(allowed)
}

pub fn seats_enabled() -> bool {
    let setting = std::env::var(SETTING).unwrap_or_default().trim().to_lowercase();
    !matches!(setting.as_str(), "off" | "0" | "false" | "no")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_seats_only_sent_events_remain() {
        assert_eq!(choose(Toolkit::Gtk3, Kind::Keys, true), Some(Route::Seat));
        assert_eq!(choose(Toolkit::Gtk3, Kind::Keys, false), Some(Route::Sent));
        assert_eq!(choose(Toolkit::Gtk3, Kind::Buttons, false), None);
        assert_eq!(choose(Toolkit::Xterm, Kind::Keys, false), None);
    }
}
