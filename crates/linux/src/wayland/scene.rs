//! The desktop at one moment, as a compositor tells it. The scripts in `compositors/` write it as JSON.

use platform::{Arrangement, Point, Rect, WindowId};
use serde::Deserialize;
use serde_json::{Value, json};

use super::relayed::Relayed;

/// The windows, displays and workspaces at one moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    /// All that the compositor shows, front first.
    pub surfaces: Vec<Surface>,
    /// The main one first.
    pub displays: Vec<Screen>,
    pub spaces: Vec<Workspace>,
    pub pointer: Option<Point>,
    /// None where another program locks the screen, and the compositor does not tell.
    pub is_locked: Option<bool>,
    /// Something of the desktop's own has the keyboard, such as an overview or a launcher.
    pub is_grabbed: bool,
    /// What has the keyboard is a prompt for a password or a permission.
    pub is_prompting: bool,
    /// A key of the person's was not delayed, and was sent to their own window with the focus.
    pub has_typed: bool,
    /// The apps alone have listed their windows, so neither places nor order are known.
    #[serde(skip)]
    pub is_unplaced: bool,
}

/// A window, menu or panel.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Surface {
    pub id: WindowId,
    /// The compositor's name for it, where that is no number.
    pub handle: String,
    pub pid: u32,
    pub kind: SurfaceKind,
    pub title: String,
    pub class: String,
    pub instance: String,
    pub role: String,
    /// What the app draws, without its shadows.
    pub bounds: Rect,
    /// With its shadows.
    pub buffer: Option<Rect>,
    /// With the compositor's decorations.
    pub frame: Rect,
    pub parent: Option<WindowId>,
    pub space: Option<u32>,
    pub is_x11: bool,
    pub is_tiled: bool,
    pub is_modal: bool,
    pub is_minimized: bool,
    /// On a workspace that is not shown.
    pub is_elsewhere: bool,
    /// Behind a tab, or a window in full screen.
    pub is_tucked_away: bool,
    pub is_focused: bool,
    pub is_maximized: bool,
    pub is_fullscreen: bool,
    #[serde(skip)]
    pub relayed: Option<Relayed>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceKind {
    #[default]
    Normal,
    Dialog,
    Splash,
    Wallpaper,
    Panel,
    /// A menu or a tooltip.
    Popup,
    /// A notification or the like.
    Overlay,
}

/// A display.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub name: String,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    pub scale: f64,
    pub rotation: u16,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Workspace {
    pub id: u32,
    pub name: String,
    pub is_current: bool,
    pub display: Option<usize>,
}

impl Surface {
    pub fn is_window(&self) -> bool {
        !matches!(self.kind, SurfaceKind::Popup | SurfaceKind::Overlay)
    }

    pub fn is_drawn(&self) -> bool {
        !(self.is_minimized || self.is_elsewhere || self.is_tucked_away)
    }

    /// Whether a relay holds it back, so that the compositor does not show it.
    pub fn is_held(&self) -> bool {
        self.relayed.as_ref().is_some_and(|it| it.window.is_held)
    }

    /// It, with the compositor's own id. That differs for a window that was held back at first.
    pub fn as_listed(&self) -> Self {
        let listed_as = self.relayed.as_ref().and_then(|it| it.listed_as);
        Self { id: listed_as.unwrap_or(self.id), ..self.clone() }
    }

    /// The request that has either compositor's script change this window. A script places the
    /// whole frame.
    pub fn request(&self, change: Arrangement) -> Value {
        let (Self { bounds, frame, .. }, plain) = (self, |name| (name, Value::Null));
        let (name, to) = match change {
            Arrangement::Focus => plain("focus"),
            Arrangement::Minimize => plain("minimize"),
            Arrangement::Restore => plain("restore"),
            Arrangement::Maximize => plain("maximize"),
            Arrangement::Close => plain("close"),
            Arrangement::Fullscreen(wanted) => ("fullscreen", json!(wanted)),
            Arrangement::Move(to) => {
                ("place", json!({"x": to.x + frame.x - bounds.x, "y": to.y + frame.y - bounds.y}))
            }
            Arrangement::Resize { width, height } => (
                "place",
                json!({"width": width + frame.width - bounds.width, "height": height + frame.height - bounds.height}),
            ),
        };
        json!({"do": name, "id": self.id, "to": to})
    }
}

impl Scene {
    pub fn surface(&self, id: WindowId) -> Option<&Surface> {
        self.surfaces.iter().find(|surface| surface.id == id)
    }

    pub fn focused(&self) -> Option<&Surface> {
        self.surfaces.iter().find(|surface| surface.is_focused)
    }

    /// The first surface that lies over some of `area`, in front of that window.
    pub fn cover(&self, id: WindowId, area: Rect) -> Option<&Surface> {
        let mut in_front = self.surfaces.iter().take_while(|surface| surface.id != id);
        in_front.find(|it| it.is_drawn() && !it.is_held() && it.frame.intersection(area).is_some())
    }

    pub fn popups(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces
            .iter()
            .filter(|surface| surface.kind == SurfaceKind::Popup && surface.is_drawn())
    }

    /// The display that shows most of `area`.
    pub fn display_of(&self, area: Rect) -> Option<&Screen> {
        let share = |display: &Screen| display.bounds.intersection(area).map(Rect::area);
        self.displays.iter().filter(|it| share(it).is_some()).max_by_key(|it| share(it))
    }
}

/// The smallest area that holds them all.
pub fn around(areas: impl Iterator<Item = Rect>) -> Rect {
    areas.reduce(Rect::union).unwrap_or_default()
}
