//! The picture of a look: taken, withheld as needless, or missing.

use platform::{Error, Picture, Presence, Result, Window};
use tracing::{info, info_span};

use super::{View, unavailable};
use crate::Call;
use crate::picture::{self, Pixels, Prepared};
use crate::row::Row;

/// What a look has of the window's pixels.
pub enum Screenshot {
    Taken(Prepared, Pixels),
    /// It shows nothing that the outline lacks, so it is only kept to compare with.
    Withheld(Pixels),
    Missing(Error),
}

/// The picture that the view asks for. A failure is an error only if a file was to be written.
pub fn take(call: &Call, window: &Window, view: &View) -> Result<Screenshot> {
    let picture = match capture(call, window) {
        Ok(picture) => picture,
        Err(error) if view.picture.save_path.is_some() => return Err(error),
        Err(error) => {
            info!(code = %error.code, "no picture");
            return Ok(Screenshot::Missing(error));
        }
    };
    if let Some(zoom) = view.zoom {
        let taken =
            picture::zoomed(call, (&picture, window.bounds), zoom, &view.picture, view.screenshot);
        return taken.map(|(prepared, pixels)| Screenshot::Taken(prepared, pixels));
    }
    let prepared = picture::prepare(call, &picture, window.bounds, &view.picture, view.screenshot)?;
    let pixels = Pixels::pack(&picture, prepared.facts.image);
    Ok(Screenshot::Taken(prepared, pixels))
}

/// A picture for a look that wants one only where the outline cannot show what happened.
/// `captured` is the picture that was taken to compare with the baseline, if there is one.
pub fn take_if_needed(
    call: &Call,
    window: &Window,
    view: &View,
    rows: Option<&[Row]>,
    captured: Option<Result<Picture>>,
) -> Option<Result<Screenshot>> {
    let baseline = view.if_needed.as_ref()?.baseline.as_ref();
    let rows = rows.filter(|rows| !rows.is_empty());
    let picture = match captured.or_else(|| rows.is_none().then(|| capture(call, window)))? {
        Ok(picture) => picture,
        Err(error) => return Some(Ok(Screenshot::Missing(error))),
    };
    if let Some((baseline, rows)) = baseline.zip(rows)
        && !info_span!("compare").in_scope(|| baseline.lacks(window, rows, &picture))
    {
        return Some(Ok(Screenshot::Withheld(Pixels::withheld(&picture, &baseline.pixels))));
    }
    Some(picture::prepare(call, &picture, window.bounds, &view.picture, true).map(|prepared| {
        let pixels = Pixels::pack(&picture, prepared.facts.image);
        Screenshot::Taken(prepared, pixels)
    }))
}

pub fn capture(call: &Call, window: &Window) -> Result<Picture> {
    picture::capture_window(call, window).map_err(|error| match window.presence {
        Presence::Shown => error,
        _ => unavailable(window),
    })
}
