//! Pictures from KWin's ScreenShot2.

use std::collections::HashMap;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Error, Picture, Rect, Result};
use serde::Serialize;
use zbus::zvariant::{DynamicType, Fd, OwnedValue, Value};

use crate::wayland::bus::{RemoteObject, SessionBus, read_pipe};
use crate::wayland::capture::{crop, from_rows};
use crate::wayland::scene::Surface;
use crate::wayland::{failed, silent};

const SCREENSHOT: RemoteObject =
    ("org.kde.KWin", "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2");
/// Qt's image formats of four bytes, in which blue or else red comes first.
const BLUE_FIRST: [u32; 3] = [4, 5, 6];
const RED_FIRST: [u32; 3] = [16, 17, 18];

type CaptureOptions = HashMap<&'static str, Value<'static>>;

/// A window's pixels, cut to its bounds. KWin 5 includes the app's own shadows whatever it is
/// asked.
pub fn window(bus: &SessionBus, surface: &Surface) -> Result<Picture> {
    let (picture, scale) =
        take(bus, "CaptureWindow", |options, pipe| (&surface.handle, options, pipe))?;
    let spans = |area: &Rect| {
        let is_near =
            |length: i32, pixels: u32| (f64::from(length) * scale - f64::from(pixels)).abs() <= 2.0;
        is_near(area.width, picture.width) && is_near(area.height, picture.height)
    };
    let whole = [Some(surface.bounds), surface.buffer].into_iter().flatten().find(spans);
    let whole = whole.ok_or_else(|| {
        Error::new(Code::NoPicture, "KWin's picture has another size than the window.")
    })?;
    crop(&picture, whole, surface.bounds)
}

pub fn area(bus: &SessionBus, Rect { x, y, width, height }: Rect) -> Result<Picture> {
    let (width, height) = (width.cast_unsigned(), height.cast_unsigned());
    Ok(take(bus, "CaptureArea", |options, pipe| (x, y, width, height, options, pipe))?.0)
}

/// Takes a screenshot, and gives it with its number of pixels for each point.
fn take<T: Serialize + DynamicType>(
    bus: &SessionBus,
    method: &str,
    arguments: impl FnOnce(CaptureOptions, Fd<'static>) -> T,
) -> Result<(Picture, f64)> {
    let (reader, writer) = std::io::pipe().map_err(failed)?;
    let options =
        HashMap::from([("native-resolution", true.into()), ("include-shadow", false.into())]);
    let reply = bus.call(SCREENSHOT, method, &arguments(options, Fd::Owned(writer.into())));
    let reply: HashMap<String, OwnedValue> = reply.map_err(|error| match error.code {
        Code::PermissionDenied => super::unregistered("take pictures"),
        Code::Unsupported => Error::new(
            Code::Unsupported,
            "KWin takes no screenshots, as when it draws without OpenGL.",
        )
        .with_hint("Install a graphics driver, and leave KWin's screenshot effect on."),
        // Newer KWin gives one answer for both causes.
        _ if error.message.contains("Error.Cancelled") => Error::new(
            Code::NoPicture,
            "KWin gives no picture: the window is hidden from capture, or KWin draws without OpenGL.",
        ),
        _ => error,
    })?;
    let number = |name| reply.get(name).and_then(|it| u32::try_from(it).ok()).unwrap_or_default();
    let (format, size) = (number("format"), (number("width"), number("height"), number("stride")));
    if !BLUE_FIRST.contains(&format) && !RED_FIRST.contains(&format) {
        return Err(failed(format!("its picture has the unknown format {format}")));
    }
    let bytes =
        read_pipe(reader.into(), size.1 as usize * size.2 as usize, COMPOSITOR_ANSWER_LIMIT)?
            .ok_or_else(silent)?;
    let scale = reply.get("scale").and_then(|it| f64::try_from(it).ok()).unwrap_or(1.0);
    Ok((from_rows(&bytes, size, BLUE_FIRST.contains(&format))?, scale))
}
