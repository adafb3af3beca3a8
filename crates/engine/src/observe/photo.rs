//! The picture of a look: taken, withheld as needless, or missing.

use platform::{Error, Picture, Presence, Result, Window};
use tracing::{info, info_span};

use super::{View, unavailable};
use crate::Call;
use crate::picture::{self, Developed, Pixels};
use crate::row::Row;

pub enum Photo {
    Taken(Developed, Pixels),
    Withheld(Pixels),
    Missing(Error),
}

pub fn photograph(call: &Call, window: &Window, view: &View) -> Result<Photo> {
    let picture = match capture(call, window) {
        Ok(picture) => picture,
        Err(error) if view.picture.save_path.is_some() => return Err(error),
        Err(error) => {
            info!(code = %error.code, "no picture");
            return Ok(Photo::Missing(error));
        }
    };
    if let Some(zoom) = view.zoom {
        let taken =
            picture::zoomed(call, (&picture, window.bounds), zoom, &view.picture, view.screenshot);
        return taken.map(|(developed, pixels)| Photo::Taken(developed, pixels));
    }
    let developed =
        picture::develop(call, &picture, window.bounds, &view.picture, view.screenshot)?;
    let pixels = Pixels::pack(&picture, developed.facts.image);
    Ok(Photo::Taken(developed, pixels))
}

/// `captured` is the picture that was taken to compare with the baseline, if there is one.
pub fn photograph_if_needed(
    call: &Call,
    window: &Window,
    view: &View,
    rows: Option<&[Row]>,
    captured: Option<Result<Picture>>,
) -> Option<Result<Photo>> {
    let baseline = view.if_needed.as_ref()?.baseline.as_ref();
    let rows = rows.filter(|rows| !rows.is_empty());
    let picture = match captured.or_else(|| rows.is_none().then(|| capture(call, window)))? {
        Ok(picture) => picture,
        Err(error) => return Some(Ok(Photo::Missing(error))),
    };
    if let Some((baseline, rows)) = baseline.zip(rows)
        && !info_span!("compare").in_scope(|| baseline.lacks(window, rows, &picture))
    {
        return Some(Ok(Photo::Withheld(Pixels::withheld(&picture, &baseline.pixels))));
    }
    Some(picture::develop(call, &picture, window.bounds, &view.picture, true).map(|developed| {
        let pixels = Pixels::pack(&picture, developed.facts.image);
        Photo::Taken(developed, pixels)
    }))
}

pub fn capture(call: &Call, window: &Window) -> Result<Picture> {
    picture::capture_window(call, window).map_err(|error| match window.presence {
        Presence::Shown => error,
        _ => unavailable(window),
    })
}
