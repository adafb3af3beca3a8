//! The session's switch that has browsers and Qt apps describe their controls. Most desktops keep it
//! from one login to the next.

use platform::{Code, Error, Result};
use zbus::blocking::Connection;
use zbus::zvariant::Value;

use super::{PROPERTIES, connect, property};

const LAUNCHER: (&str, &str) = ("org.a11y.Bus", "/org/a11y/bus");
const STATUS: &str = "org.a11y.Status";
const ENABLED: &str = "IsEnabled";

/// Calls `before_change` first, if it is off.
pub fn switch_on(before_change: impl FnOnce()) -> Result<()> {
    let bus = connect().map_err(failed)?;
    if property(&bus, LAUNCHER, (STATUS, ENABLED)) != Some(false) {
        return Ok(());
    }
    before_change();
    set(&bus, true)
}

/// Leaves it on for a screen reader, and then gives false.
pub fn switch_off() -> Result<bool> {
    let bus = connect().map_err(failed)?;
    if property(&bus, LAUNCHER, (STATUS, "ScreenReaderEnabled")) == Some(true) {
        return Ok(false);
    }
    // Only a change is saved, and from at-spi2-core 2.61 it starts as off whatever was saved.
    set(&bus, true).and_then(|()| set(&bus, false)).map(|()| true)
}

fn set(bus: &Connection, is_on: bool) -> Result<()> {
    let ((service, path), change) = (LAUNCHER, (STATUS, ENABLED, Value::from(is_on)));
    bus.call_method(Some(service), path, Some(PROPERTIES), "Set", &change).map(drop).map_err(failed)
}

fn failed(cause: zbus::Error) -> Error {
    Error::new(Code::DesktopRequestFailed, format!("Accessibility cannot be switched: {cause}."))
        .with_hint("Run this in the desktop session, or under `dbus-run-session`.")
}
