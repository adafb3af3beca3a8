//! The screen through the desktop portal, for a compositor that offers no protocol for it.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use platform::timing::PORTAL_SCREENSHOT_LIMIT;
use platform::{Code, Error, Picture, Result, StopToken};
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};

use super::bus::{CloseOnDrop, SessionBus};
use super::capture::{crop, from_png};
use super::scene::{Scene, Screen, around};
use super::{failed, spawn};
use crate::clip::files_in;

const SERVICE: &str = "org.freedesktop.portal.Desktop";
const SCREENSHOT: super::bus::RemoteObject =
    (SERVICE, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Screenshot");
/// How soon a portal that has ended is noticed.
const POLL: Duration = Duration::from_millis(200);

pub fn capture(display: &Screen, scene: &Scene) -> Result<Picture> {
    let bus = CloseOnDrop(SessionBus::open()?);
    let responses = bus.0.listen("type='signal',interface='org.freedesktop.portal.Request'")?;
    let (sender, received) = mpsc::channel();
    spawn("portal", move || {
        drop(responses.map_while(Result::ok).try_for_each(|it| sender.send(it)))
    })?;
    let options = HashMap::from([("interactive", Value::from(false))]);
    let request: OwnedObjectPath =
        bus.0.call(SCREENSHOT, "Screenshot", &("", options)).map_err(|error| {
            let message =
                "The compositor offers no capture protocol, and no portal takes screenshots.";
            let none = Error::new(Code::Unsupported, message)
                .with_hint("Install its xdg-desktop-portal back end.");
            if error.code == Code::Unsupported { none } else { no_screenshot() }
        })?;
    let portal = bus.0.owner_of(SERVICE).map_err(|_| no_screenshot())?;
    let is_answer = |message: &zbus::Message| {
        let header = message.header();
        header.path() == Some(&request) && header.sender().is_some_and(|it| **it == *portal)
    };
    let patience = StopToken::after(PORTAL_SCREENSHOT_LIMIT);
    let response = loop {
        let received = received.recv_timeout(POLL).ok();
        let is_over =
            || patience.check().is_err() || bus.0.owner_of(SERVICE).as_ref() != Ok(&portal);
        if received.as_ref().map_or_else(is_over, is_answer) {
            break received;
        }
    };
    let read =
        |it: zbus::Message| it.body().deserialize::<(u32, HashMap<String, OwnedValue>)>().ok();
    let address =
        response.and_then(read).and_then(|(_, mut it)| String::try_from(it.remove("uri")?).ok());
    let file = address.and_then(|it| files_in(it.as_bytes()).pop()).ok_or_else(no_screenshot)?;
    let bytes = std::fs::read(&file).map_err(failed)?;
    // It was made for this request, often among the person's own pictures.
    let _ = std::fs::remove_file(&file);
    crop(&from_png(&bytes)?, around(scene.displays.iter().map(|it| it.bounds)), display.bounds)
}

fn no_screenshot() -> Error {
    let message = "The portal gave no screenshot. It ended, or the person did not allow it.";
    Error::new(Code::NoPicture, message)
}
