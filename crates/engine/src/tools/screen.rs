//! `desktop_screen`.

use platform::{Code, Display, Error, Picture, Presence, Result, Window, WindowKind};
use protocol::args;
use protocol::results::{DisplayRow, Output, ScreenView, ScreenWindow, WindowOrder};

use crate::inventory::{Survey, window_target};
use crate::{Call, picture, rules};

const ONLY_WINDOWS: &str = "The person's rules withhold an app, so the picture has only the \
    contents of the windows that you may see. The rest is grey.";

pub fn screen(call: &Call, arguments: &args::Screen) -> Result<Output<ScreenView>> {
    picture::check_destination(&arguments.picture)?;
    let survey = Survey::take(call)?;
    let (index, count) = (arguments.display, survey.displays.len());
    let display = survey.displays.get(index).ok_or_else(|| {
        Error::new(
            Code::DisplayNotFound,
            format!("There is no display {index}; the desktop has {count}."),
        )
    })?;
    let whole = whole_display(call, display)?;
    let note = whole.is_none().then_some(ONLY_WINDOWS);
    let captured = whole.map_or_else(|| picture::collage(call, display), Ok)?;
    let prepared = picture::prepare(call, &captured, display.bounds, &arguments.picture, true)?;

    let is_on_it = |window: &&Window| {
        window.presence == Presence::Shown && window.bounds.intersection(display.bounds).is_some()
    };
    let row = |window: &Window| ScreenWindow {
        target: window_target(window),
        app_name: window.app.name.clone(),
        title: window.title.clone(),
        layer: u8::from(window.kind == WindowKind::Shell),
    };
    call.engine.told.listed(call, survey.windows.iter().filter(is_on_it));
    let result = ScreenView {
        picture: prepared.facts,
        display: display_row((index, display)),
        displays: survey.displays.iter().enumerate().map(display_row).collect(),
        windows: survey.windows.iter().filter(is_on_it).map(row).collect(),
        window_order: WindowOrder::FrontToBack,
        note,
    };
    Ok(Output { result, outline: None, image: prepared.image })
}

/// The display as the person sees it. None if that could show something of a withheld app.
fn whole_display(call: &Call, display: &Display) -> Result<Option<Picture>> {
    if rules::withholds_any(call)? {
        return Ok(None);
    }
    let picture = call.desktop.capture_display(display)?;
    Ok((!rules::withholds_any(call)?).then_some(picture))
}

fn display_row((index, display): (usize, &Display)) -> DisplayRow {
    let pixels = |points: i32| (f64::from(points) * display.scale).round() as u32;
    DisplayRow {
        index,
        name: display.name.clone(),
        is_main: index == 0,
        bounds: display.bounds,
        visible_bounds: display.visible_bounds,
        scale: display.scale,
        pixel_width: pixels(display.bounds.width),
        pixel_height: pixels(display.bounds.height),
        rotation: display.rotation,
    }
}
