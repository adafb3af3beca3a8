//! `desktop_inspect`.

use platform::{Code, Error, Result};
use protocol::args::{Inspect, InspectMode};
use protocol::results::{Observation, Output};

use crate::inventory::find_window;
use crate::observe::{self, Filter, Scope, View};
use crate::{Call, picture};

pub fn validate(arguments: &Inspect) -> Result<()> {
    let Inspect { mode, query, scope, .. } = arguments;
    picture::validate_zoom(arguments)?;
    if *mode == InspectMode::Pixels && (query.is_some() || scope.is_some()) {
        return Err(Error::invalid(
            "`query` and `scope` select controls, which mode `pixels` leaves out.",
        ));
    }
    Ok(())
}

pub fn inspect(call: &Call, arguments: &Inspect) -> Result<Output<Observation>> {
    let Inspect { pid, window, query, scope, .. } = arguments;
    let without_controls = arguments.mode == InspectMode::Pixels;
    validate(arguments)?;
    picture::check_destination(&arguments.picture)?;
    let view = View {
        follows_input: false,
        without_controls,
        filter: query.as_deref().map_or(Filter::None, |query| Filter::containing(query.trim())),
        scope: scope
            .as_ref()
            .map(|scope| Scope::resolve(call, scope, *pid, *window))
            .transpose()?,
        web: arguments.web_accessibility,
        screenshot: arguments.screenshot,
        picture: arguments.picture.clone(),
        if_needed: None,
        zoom: arguments.zoom,
        is_untold: false,
    };
    if !arguments.web_accessibility {
        call.desktop.release_pages(&find_window(call, *pid, *window)?);
    }
    let seen = observe::inspect(call, *pid, *window, &view).map_err(with_own_hint)?;
    Ok(seen.render(call.rendering, None))
}

/// The usual hint after a timeout is to inspect.
fn with_own_hint(error: Error) -> Error {
    match error.code {
        Code::Timeout => error.with_hint("Ask for less: a `scope`, or `mode: \"pixels\"`."),
        _ => error,
    }
}
