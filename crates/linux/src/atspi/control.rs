//! One control: its lasting name, and where its ancestors leave it in view.

use atspi_common::{Role as AtspiRole, State};
use platform::{CellAddress, NodeId, Point, Rect, Role};

use super::object::{Facts, Object, States};
use super::roles::{is_menu, role_of};
use super::styled_away::may_be_styled_away;
use crate::toolkit::Toolkit;

/// An accessible object, with the id that the engine knows it by.
#[derive(Clone, Debug)]
pub struct Handle {
    pub object: Object,
    pub id: NodeId,
}

/// What a [`NodeId`] stands for.
pub enum Address {
    Object(Object),
    /// A cell by its position, because a spreadsheet makes a new object each time that a cell is
    /// asked for.
    Cell {
        table: Object,
        row: i32,
        column: i32,
    },
}

impl Address {
    pub fn of_cell(table: &Object, CellAddress { row, column }: CellAddress) -> Self {
        Self::Cell { table: table.clone(), row: row as i32, column: column as i32 }
    }

    pub fn id(&self) -> NodeId {
        let text = match self {
            Self::Object(Object { app, path }) => format!("{app} {path}"),
            Self::Cell { table: Object { app, path }, row, column } => {
                format!("{app} {path} {row} {column}")
            }
        };
        NodeId(text.into())
    }

    pub fn of(id: &NodeId) -> Option<Self> {
        Some(match id.0.split(' ').collect::<Vec<_>>()[..] {
            [app, path] => Self::Object(Object::new(app, path)),
            [app, path, row, column] => {
                let (row, column) = (row.parse().ok()?, column.parse().ok()?);
                Self::Cell { table: Object::new(app, path), row, column }
            }
            _ => return None,
        })
    }
}

impl From<Object> for Handle {
    fn from(object: Object) -> Self {
        Self { id: Address::Object(object.clone()).id(), object }
    }
}

/// What a control inherits from its ancestors.
#[derive(Clone, Copy, Debug, Default)]
pub struct InheritedState {
    /// The part of the desktop that they leave in view.
    pub clip: Option<Rect>,
    /// One of them scrolls, so what is not showing may only be out of view.
    scrolls: bool,
    disabled: bool,
    /// The parent is a socket or a plug, which join another process's tree to the app's.
    in_plug: bool,
    in_menu: bool,
    pub in_page: bool,
    pub in_sheet: bool,
    in_table: bool,
    pub parent_bounds: Option<Rect>,
    /// How far below the place that it reports the control really lies.
    pub y_offset: i32,
    pub zoom: Option<Zoom>,
}

/// The scale between a page and the view that shows it. On Wayland, Chromium places a page's
/// controls in pixels, and its own in points.
#[derive(Clone, Copy, Debug)]
pub struct Zoom {
    page: Rect,
    view: Rect,
}

impl Zoom {
    /// None unless the page is said to be larger than the view that it fills.
    pub fn of(page: Rect, view: Rect) -> Option<Self> {
        let is_larger = |page: i32, view: i32| view > 0 && f64::from(page) > f64::from(view) * 1.05;
        (is_larger(page.width, view.width) && is_larger(page.height, view.height))
            .then_some(Self { page, view })
    }

    fn between(from: Rect, to: Rect, area: Rect) -> Rect {
        let scaled = |length: i32| {
            (f64::from(length) * f64::from(to.width) / f64::from(from.width)).round() as i32
        };
        let (x, y) = (scaled(area.x.saturating_sub(from.x)), scaled(area.y.saturating_sub(from.y)));
        Rect::new(
            to.x.saturating_add(x),
            to.y.saturating_add(y),
            scaled(area.width),
            scaled(area.height),
        )
    }

    pub fn undo(self, area: Rect) -> Rect {
        Self::between(self.page, self.view, area)
    }

    pub fn apply(self, Point { x, y }: Point) -> Point {
        let Rect { x, y, .. } = Self::between(self.view, self.page, Rect::new(x, y, 0, 0));
        Point { x, y }
    }
}

impl InheritedState {
    /// False when a control's states alone show that it is hidden.
    pub fn may_show(self, toolkit: Toolkit, states: States) -> bool {
        self.shows(toolkit, states) || self.holds(toolkit, states)
    }

    /// WebKit's view, which lies in a plug, never calls itself `Showing`.
    fn shows(self, toolkit: Toolkit, states: States) -> bool {
        let may_be_open = self.in_menu && toolkit.menus.open_items_lack_showing_state;
        states.has(State::Showing)
            || (may_be_open && states.has(State::Visible))
            || is_plug(toolkit, states)
            || self.in_plug
    }

    /// True when its states, and its role if that is known, show that it is scrolled out of view.
    pub fn is_scrolled_away(self, toolkit: Toolkit, states: States, role: Option<Role>) -> bool {
        let is_unseen = !toolkit.tree.lacks_showing_state && !self.shows(toolkit, states);
        let is_unseen = is_unseen && !(self.in_page && may_be_styled_away(states));
        is_unseen && self.holds(toolkit, states) && role.map_or(self.in_table, scrolls_along)
    }

    /// Whether a control is there, if perhaps out of view.
    fn holds(self, toolkit: Toolkit, states: States) -> bool {
        let exists =
            states.has(State::Visible) || (toolkit.tree.hides_scrolled_rows && self.in_table);
        exists && (self.scrolls || toolkit.tree.lacks_showing_state)
    }

    /// The state of a root control, of which only `area` can be in view.
    pub fn within(area: Rect) -> Self {
        Self { clip: Some(area), ..Self::default() }
    }
}

/// A control that is not hidden.
#[derive(Clone, Debug)]
pub struct Control {
    pub handle: Handle,
    pub facts: Facts,
    pub role: Role,
    pub inherited: InheritedState,
    /// Its place on the desktop, or None where the app does not say.
    pub bounds: Option<Rect>,
    /// The part of that which is in view.
    pub visible: Option<Rect>,
    /// It is scrolled out of view.
    pub away: bool,
    pub disabled: bool,
}

/// What an app says about a control's place.
#[derive(Clone, Copy)]
pub enum Extents {
    At(Rect),
    /// GTK 3's word for a control that is not drawn.
    Nowhere,
    Unknown,
}

impl Control {
    /// Works out where a control is and how much of it is in view. None if it is hidden.
    pub fn place(
        toolkit: Toolkit,
        handle: Handle,
        facts: Facts,
        extents: Extents,
        inherited: InheritedState,
    ) -> Option<Self> {
        let role = role_of(&facts);
        let bounds = match extents {
            // On a page, a box without a size may have children with one.
            Extents::At(area) if area.is_empty() && !(toolkit.is_browser || inherited.in_page) => {
                return None;
            }
            Extents::At(area) => Some(area).filter(|area| !area.is_empty()),
            Extents::Nowhere | Extents::Unknown => None,
        };
        let showing = match toolkit.tree.lacks_showing_state {
            true => facts.has(State::Visible) || inherited.shows(toolkit, facts.states),
            false => inherited.shows(toolkit, facts.states) && !matches!(extents, Extents::Nowhere),
        };
        let exists = inherited.holds(toolkit, facts.states);
        let may_be_away = exists && inherited.scrolls && scrolls_along(role);
        if facts.has(State::Defunct) || !(showing || may_be_away) {
            return None;
        }
        let clip = inherited.clip.filter(|_| showing);
        let visible = bounds.zip(clip).and_then(|(area, clip)| area.intersection(clip));
        let away = clip.is_none() || (bounds.is_some() && visible.is_none());
        // Toolkits set either of the two, or both.
        let is_enabled = facts.has(State::Enabled) || facts.has(State::Sensitive);
        let disabled = inherited.disabled || !(is_enabled || is_plug(toolkit, facts.states));
        Some(Self { handle, facts, role, inherited, bounds, visible, away, disabled })
    }

    /// The state that its children inherit.
    pub fn inside(&self, toolkit: Toolkit) -> InheritedState {
        let Self { facts, role, inherited, .. } = self;
        let clips = match role {
            Role::ScrollArea | Role::WebArea | Role::Document => true,
            Role::List | Role::Tree | Role::Table => {
                !inherited.in_page || facts.kind == AtspiRole::ListBox
            }
            _ => facts.kind == AtspiRole::Viewport,
        };
        let folds = is_menu(*role)
            || *role == Role::ComboBox
            || (*role == Role::Tab && !facts.has(State::Selected));
        let is_clipping_filler = toolkit.tree.fillers_clip && facts.kind == AtspiRole::Filler;
        let is_clipped = (clips || is_clipping_filler) && (self.bounds.is_some() || self.away);
        InheritedState {
            clip: if is_clipped { self.visible } else { inherited.clip },
            scrolls: clips || (inherited.scrolls && !folds),
            disabled: self.disabled && toolkit.tree.omits_inherited_disabled,
            in_plug: is_plug(toolkit, facts.states),
            in_menu: *role == Role::Menu,
            in_page: inherited.in_page || *role == Role::WebArea,
            in_sheet: inherited.in_sheet || facts.kind == AtspiRole::DocumentSpreadsheet,
            in_table: facts.offers("Table"),
            parent_bounds: self.bounds,
            y_offset: inherited.y_offset,
            zoom: inherited.zoom,
        }
    }
}

/// Whether an object is a socket or a plug, which have no states at all.
pub fn is_plug(toolkit: Toolkit, states: States) -> bool {
    toolkit.tree.has_plugs && states.is_empty()
}

fn scrolls_along(role: Role) -> bool {
    !is_menu(role) && role != Role::ScrollBar
}
