//! The window server's own list, which also holds menus, shadows and what was closed.

use platform::Rect;

use crate::geometry::Area;
use crate::value::Value;

const STATUS_ITEM_LAYER: i32 = 25;
const MENU_LAYER: i32 = 101;
/// The least width and height of a window. Smaller surfaces are parts of something else.
const SMALLEST_WINDOW: i32 = 40;

/// One entry of the window server's list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub id: u32,
    pub pid: u32,
    pub owner: String,
    /// The title, which is empty without the Screen Recording permission.
    pub title: String,
    pub bounds: Rect,
    pub layer: i32,
    pub is_on_screen: bool,
    /// The app lets the surface be captured.
    pub is_shared: bool,
}

impl Surface {
    /// Parses the window server's list, without the surfaces that are wholly transparent, and
    /// without overlays.
    pub fn all_in(list: &Value) -> Vec<Self> {
        let all = list.list().iter().filter_map(Self::parse);
        all.filter(|it| it.layer != crate::OVERLAY_LAYER).collect()
    }

    fn parse(entry: &Value) -> Option<Self> {
        if entry.get("kCGWindowAlpha").number() == Some(0.0) {
            return None;
        }
        let side = |name| entry.get("kCGWindowBounds").get(name).number();
        let area =
            Area { x: side("X")?, y: side("Y")?, width: side("Width")?, height: side("Height")? };
        Some(Self {
            id: entry.get("kCGWindowNumber").integer()?,
            pid: entry.get("kCGWindowOwnerPID").integer()?,
            owner: entry.get("kCGWindowOwnerName").text_or_empty(),
            title: entry.get("kCGWindowName").text_or_empty(),
            bounds: area.rounded(),
            layer: entry.get("kCGWindowLayer").integer()?,
            is_on_screen: entry.get("kCGWindowIsOnscreen").is_true(),
            is_shared: entry.get("kCGWindowSharingState").number() != Some(0.0),
        })
    }

    pub fn has_a_windows_size(&self) -> bool {
        self.bounds.width.min(self.bounds.height) >= SMALLEST_WINDOW
    }

    /// Whether the surface floats above the windows. In a tall menu bar a status item has the size of
    /// a small window too.
    pub fn may_be_a_prompt(&self) -> bool {
        let is_status_item =
            self.layer == STATUS_ITEM_LAYER && self.bounds.height < 2 * SMALLEST_WINDOW;
        self.layer > 0 && self.has_a_windows_size() && !is_status_item
    }

    pub fn may_be_a_menu(&self) -> bool {
        self.layer == MENU_LAYER
    }

    /// Whether the surface may be a window or a menu. Tooltips are left out: they lie above menus,
    /// and come and go by themselves.
    pub fn is_window_or_menu(&self) -> bool {
        self.may_be_a_menu() || ((0..MENU_LAYER).contains(&self.layer) && self.has_a_windows_size())
    }
}
