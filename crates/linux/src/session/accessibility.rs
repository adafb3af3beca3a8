//! The session's switch that has browsers and Qt apps describe their controls. Most desktops keep it
//! from one login to the next.

use platform::{Code, Error, Result};
use zbus::Message;
use zbus::blocking::{Connection, MessageIterator};
use zbus::zvariant::{OwnedValue, Value};

use super::{PROPERTIES, connect, property};

const LAUNCHER: (&str, &str) = ("org.a11y.Bus", "/org/a11y/bus");
const STATUS: &str = "org.a11y.Status";
const ENABLED: &str = "IsEnabled";

/// Turns accessibility on, and says whether it was off.
pub fn switch_on() -> Result<bool> {
    let switch = || {
        let (bus, (service, path)) = (connect()?, LAUNCHER);
        let question = Message::method_call(path, "Get")?.destination(service)?;
        let question = question.interface(PROPERTIES)?.build(&(STATUS, ENABLED))?;
        let (messages, serial) =
            (MessageIterator::from(&bus), question.primary_header().serial_num());
        // Both leave at once: they may start the launcher, and a running Qt app asks it only then.
        bus.send(&question)?;
        set(&bus, true)?;
        let mut replies = messages.map_while(zbus::Result::ok);
        let answer = replies.find(|message| message.header().reply_serial() == Some(serial));
        let before = answer.and_then(|answer| answer.body().deserialize::<OwnedValue>().ok());
        Ok(before.is_some_and(|before| bool::try_from(before) == Ok(false)))
    };
    switch().map_err(failed)
}

/// Turns accessibility off. If a screen reader is enabled, it stays on and this gives false.
pub fn switch_off() -> Result<bool> {
    let bus = connect().map_err(failed)?;
    if property(&bus, LAUNCHER, (STATUS, "ScreenReaderEnabled")) == Some(true) {
        return Ok(false);
    }
    // Only a change is saved, and from at-spi2-core 2.61 it starts as off whatever was saved.
    set(&bus, true).and_then(|()| set(&bus, false)).map(|()| true).map_err(failed)
}

fn set(bus: &Connection, is_on: bool) -> zbus::Result<()> {
    let ((service, path), change) = (LAUNCHER, (STATUS, ENABLED, Value::from(is_on)));
    bus.call_method(Some(service), path, Some(PROPERTIES), "Set", &change).map(drop)
}

fn failed(cause: zbus::Error) -> Error {
    Error::new(Code::DesktopRequestFailed, format!("Accessibility cannot be switched: {cause}."))
        .with_hint("Run this in the desktop session, or under `dbus-run-session`.")
}
