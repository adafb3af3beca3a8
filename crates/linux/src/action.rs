//! Pointer and key events that any display server is asked to send.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Chord, Modifier, Permit, Point, Rect, Result, WindowId};

/// Two clicks this close in time and place are a double click to most toolkits.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(510);
const DOUBLE_CLICK_DISTANCE: u32 = 5;
const DRAG_STEP: Duration = Duration::from_millis(16);
const DRAG_STEPS: std::ops::RangeInclusive<u128> = 8..=240;

/// An open menu or the like, where the display server names and places one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Popup {
    pub id: u32,
    pub bounds: Rect,
}

/// The classes of input for which a toolkit may need different routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// A click, or a button that is held in one place.
    Buttons,
    Drag,
    Wheel,
    Keys,
}

/// Where a click or a turn of the wheel goes.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub point: Point,
    /// The window's open menu, if the events are meant for that.
    pub popup: Option<Popup>,
    /// Whether the control acts on every click, as a button does, so that it does not matter if the
    /// app joins a left click with the one before.
    pub counts_each_click: bool,
}

/// One piece of pointer or keyboard input. Buttons have their X11 numbers.
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Click {
        aim: Aim,
        button: u8,
        count: u8,
        modifiers: &'a [Modifier],
    },
    Wheel {
        aim: Aim,
        button: u8,
        steps: u8,
    },
    Drag {
        path: &'a [Point],
        onto: Option<&'a platform::Window>,
        button: u8,
        modifiers: &'a [Modifier],
        duration: Duration,
    },
    /// The pointer comes to a point, and stays there.
    Hover(Aim),
    Key(&'a Chord),
    HoldKey {
        chord: &'a Chord,
        duration: Duration,
    },
    Text {
        text: &'a str,
        /// Line breaks go as Shift+Enter, which no chat or form takes for "send".
        soft_breaks: bool,
    },
}

impl Action<'_> {
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Drag { path, .. } if path.windows(2).any(|leg| leg[0] != leg[1]) => {
                ActionKind::Drag
            }
            Self::Click { .. } | Self::Drag { .. } | Self::Hover(_) => ActionKind::Buttons,
            Self::Wheel { .. } => ActionKind::Wheel,
            Self::Key(_) | Self::HoldKey { .. } | Self::Text { .. } => ActionKind::Keys,
        }
    }

    /// The points that the pointer visits. Empty for keys.
    pub fn points(&self) -> &[Point] {
        match self {
            Self::Click { aim, .. } | Self::Wheel { aim, .. } | Self::Hover(aim) => {
                std::slice::from_ref(&aim.point)
            }
            Self::Drag { path, .. } => path,
            Self::Key(_) | Self::HoldKey { .. } | Self::Text { .. } => &[],
        }
    }
}

/// The window, place and time of the latest click, kept to avoid accidental double clicks.
#[derive(Default)]
pub struct LastClick(Mutex<Option<(WindowId, Point, Instant)>>);

impl LastClick {
    /// Waits until the app would not join the action with the click before it.
    pub fn keep_apart(&self, window: WindowId, action: &Action, permit: &Permit) -> Result<()> {
        let start = match action {
            Action::Click { aim, button, .. } if !aim.counts_each_click || *button != 1 => {
                aim.point
            }
            Action::Drag { path: [start, ..], .. } => *start,
            _ => return Ok(()),
        };
        let Some((clicked, at, when)) = *self.0.lock() else { return Ok(()) };
        let distance = at.x.abs_diff(start.x).max(at.y.abs_diff(start.y));
        if clicked == window && distance <= DOUBLE_CLICK_DISTANCE {
            permit.pause(DOUBLE_CLICK_TIME.saturating_sub(when.elapsed()))?;
        }
        Ok(())
    }

    /// Records an action that was sent, if it pressed a button.
    pub fn note(&self, window: WindowId, action: &Action) {
        if let (Action::Click { .. } | Action::Drag { .. }, Some(point)) =
            (action, action.points().first())
        {
            *self.0.lock() = Some((window, *point, Instant::now()));
        }
    }
}

/// Every point of `path`, with steps in between: toolkits start a drag only after several moves.
pub fn waypoints(path: &[Point], duration: Duration) -> Vec<Point> {
    let steps = (duration.as_millis() / DRAG_STEP.as_millis())
        .clamp(*DRAG_STEPS.start(), *DRAG_STEPS.end());
    let each = (steps as usize).div_ceil(path.len().saturating_sub(1).max(1)) as i64;
    let between = |from: i32, to: i32, step| {
        (i64::from(from) + (i64::from(to) - i64::from(from)) * step / each) as i32
    };
    let legs = path.windows(2).flat_map(|leg| {
        let (from, to) = (leg[0], leg[1]);
        (1..=each).map(move |step| Point {
            x: between(from.x, to.x, step),
            y: between(from.y, to.y, step),
        })
    });
    path.first().copied().into_iter().chain(legs).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_an_instant_drag_passes_through_every_point_in_steps() {
        let path = [(0, 0), (40, 0), (40, -8)].map(|(x, y)| Point { x, y });
        let points = waypoints(&path, Duration::ZERO);
        assert_eq!(points.len(), 9);
        assert_eq!([points[0], points[4], points[8]], path);
        assert_eq!(points[1], Point { x: 10, y: 0 });
    }
}
