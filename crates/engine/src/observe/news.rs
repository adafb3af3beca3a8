//! Whether a window's picture shows a change that the outline of changes does not.

use std::collections::HashMap;
use std::sync::Arc;

use platform::{Picture, Rect, Role, Window};

use super::hierarchy::Hierarchy;
use super::render::description;
use crate::Call;
use crate::picture::{Mask, Pixels, differs_outside};
use crate::row::Row;
use crate::snapshot::Snapshot;

/// How far a control's ring and shadow reach beyond its bounds.
const RING: i32 = 6;
/// An image up to this size is an icon.
const ICON: i32 = 48;
/// The width of a sheet's row headers and the height of its column headers, which lie outside its
/// table and mark the current cell.
const HEADERS: (i32, i32) = (64, 32);

/// Asks for a picture only if the window lists no controls, or they do not account for its change.
#[derive(Clone, Default)]
pub struct IfNeeded {
    pub(super) baseline: Option<Baseline>,
}

impl IfNeeded {
    pub fn since(call: &Call, acted_on: &Arc<Snapshot>) -> Self {
        Self { baseline: Baseline::find(call, acted_on) }
    }
}

/// The agent's last pictured look at a window, which a new look is compared with.
#[derive(Clone)]
pub(super) struct Baseline {
    bounds: Rect,
    /// None if that look did not list the whole window.
    rows: Option<Arc<[Row]>>,
    pub pixels: Arc<Pixels>,
}

impl Baseline {
    /// The snapshot that was acted on, or else the agent's latest of that window with a picture.
    fn find(call: &Call, acted_on: &Arc<Snapshot>) -> Option<Self> {
        let others = call.engine.snapshots.of_window(&acted_on.agent, &acted_on.window);
        let looks = || std::iter::once(acted_on).chain(&others);
        let (pictured, pixels) =
            looks().find_map(|it| Some((it, it.captured().filter(|it| !it.is_zoomed())?)))?;
        let listed = looks().find(|it| it.whole && it.stamp == pictured.stamp);
        Some(Self {
            bounds: pictured.window.bounds,
            rows: listed.map(|it| it.rows.clone()),
            pixels,
        })
    }

    /// Whether the picture has changed where no change of the rows accounts for it.
    pub fn lacks(&self, window: &Window, rows: &[Row], picture: &Picture) -> bool {
        let size = |area: Rect| (area.width, area.height);
        if size(self.bounds) != size(window.bounds) {
            return true;
        }
        let mut mask = Mask::default();
        if let Some(before) = &self.rows {
            add_accounted(&mut mask, (before, self.bounds), (rows, window.bounds));
            add_accounted(&mut mask, (rows, window.bounds), (before, self.bounds));
        }
        let differs = |seen| differs_outside(&seen, picture, size(window.bounds), &mask);
        self.pixels.unpack().map_or(true, differs)
    }
}

/// Adds the places of one listing where a change needs no picture. Each has its window's bounds.
fn add_accounted(mask: &mut Mask, (rows, window): (&[Row], Rect), other: (&[Row], Rect)) {
    let within = |area: Rect, window: Rect| Rect {
        x: area.x.saturating_sub(window.x),
        y: area.y.saturating_sub(window.y),
        ..area
    };
    let others: HashMap<_, _> = other.0.iter().map(|row| (&row.element.id, row)).collect();
    let tree = Hierarchy::of(rows);
    for (index, Row { element, node }) in rows.iter().enumerate() {
        let Some(area) = node.visible.map(|area| within(area, window)) else { continue };
        let counterpart = others.get(&element.id);
        let has_changed = counterpart.is_none_or(|it| {
            it.node.visible.map(|area| within(area, other.1)) != Some(area)
                || description(&it.element) != description(element)
        });
        let is_accounted = match element.role {
            Role::Image if area.width.max(area.height) <= ICON => has_changed,
            Role::Image | Role::Canvas => {
                // A ruler or a swatch is too narrow to hold a drawing.
                let is_narrow = area.width.min(area.height) <= ICON / 2;
                (if is_narrow { &mut mask.ignored } else { &mut mask.kept }).push(area);
                false
            }
            // These light up under the pointer, and their state is in the outline.
            Role::Toolbar | Role::MenuBar | Role::StatusBar | Role::ScrollBar => true,
            role if role.is_pressable() => true,
            role if is_container(role) => counterpart.is_none() && !tree.is_leaf(index),
            _ => has_changed && element.value_omitted.is_none(),
        };
        if is_accounted {
            mask.ignored.push(grown(area, RING));
        }
        let table = tree.parent(index).map(|parent| &rows[parent].node);
        let table = table.filter(|it| it.role == Role::Table && is_accounted);
        if let Some(table) = table.and_then(|it| it.visible).map(|it| within(it, window)) {
            let (width, height) = HEADERS;
            mask.ignored.push(Rect { x: table.x.saturating_sub(width), width, ..table });
            mask.ignored.push(Rect { y: table.y.saturating_sub(height), height, ..table });
        }
    }
}

/// Whether its line says nothing of what is drawn in it.
fn is_container(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Group | Window | Dialog | Document | WebArea | ScrollArea | TabGroup | List | Tree | Table
    )
}

fn grown(area: Rect, by: i32) -> Rect {
    Rect::new(
        area.x.saturating_sub(by),
        area.y.saturating_sub(by),
        area.width.saturating_add(2 * by),
        area.height.saturating_add(2 * by),
    )
}
