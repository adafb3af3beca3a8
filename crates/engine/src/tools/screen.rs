//! `desktop_screen`.

use platform::{Code, Display, Error, Presence, Result, Window, WindowKind};
use protocol::args;
use protocol::results::{DisplayRow, Output, ScreenView, ScreenWindow, WindowOrder};

use crate::inventory::{Survey, window_target};
use crate::{Call, picture};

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
    let captured = call.desktop.capture_display(display)?;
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
    };
    Ok(Output { result, outline: None, image: prepared.image })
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
