//! Controls as the rows of a result, within a size that a model can read.

use platform::{Node, NodeId, Window};
use protocol::results::{Element, Subrole, flag};

use super::blank_cells;
use crate::Call;
use crate::row::Row;
use crate::text::cut;

/// How much one listing of controls may hold.
#[derive(Clone, Copy)]
pub struct Limits {
    pub rows: usize,
    /// Of app text, over all rows.
    pub bytes: usize,
    /// Of one label or value.
    pub characters: usize,
    /// Whether a sheet's blank cells are kept beyond these limits, to be left out at rendering.
    pub keeps_blank_cells: bool,
}

impl Limits {
    pub const WINDOW: Self =
        Self { rows: 400, bytes: 24_000, characters: 500, keeps_blank_cells: true };
    pub const SCOPE: Self = Self { rows: 1000, bytes: 48_000, characters: 10_000, ..Self::WINDOW };
    pub const MATCHES: Self = Self { rows: 20, keeps_blank_cells: false, ..Self::WINDOW };
}

pub struct Listing {
    pub rows: Vec<Row>,
    pub omitted: usize,
}

pub fn list(
    call: &Call,
    window: &Window,
    nodes: Vec<Node>,
    focus: Option<&NodeId>,
    limits: Limits,
) -> Listing {
    let total = nodes.len();
    let mut rows: Vec<_> = nodes.into_iter().map(|node| row(node, focus, limits)).collect();
    if !limits.keeps_blank_cells {
        rows = blank_cells::within(&rows, limits.rows).into_owned();
    }
    let (mut count, mut bytes) = (0, 0);
    rows.retain(|row| {
        if blank_cells::is_blank(&row.element) {
            return true;
        }
        (count, bytes) = (count + 1, bytes + row.text_bytes());
        count == 1
            || row.element.focused.is_some()
            || (count <= limits.rows && bytes <= limits.bytes)
    });

    let ids = call.engine.numbering.ids(call.desktop, window, rows.iter().map(|row| &row.node.id));
    for (row, id) in rows.iter_mut().zip(ids) {
        row.element.id = id;
    }
    Listing { omitted: total - rows.len(), rows }
}

fn row(mut node: Node, focus: Option<&NodeId>, limits: Limits) -> Row {
    let value = node.value.take().filter(|_| !node.secure);
    let (value, value_cut) = value.as_deref().map(|text| cut(text, limits.characters)).unzip();
    let (label, label_cut) = cut(&node.label, limits.characters);
    let counted = |omitted: usize| Some(omitted).filter(|count| *count > 0);
    let brief = |text: &str| {
        Some(crate::text::excerpt(text, limits.characters))
            .filter(|text| !text.is_empty() && text != label)
    };
    let actions: Vec<_> = super::operations(&node).iter().map(ToString::to_string).collect();
    let element = Element {
        id: String::new(),
        role: node.role,
        subrole: node.secure.then_some(Subrole::Password),
        label: label.to_owned(),
        label_omitted: counted(label_cut),
        value: value.map(str::to_owned),
        value_omitted: value_cut.and_then(|omitted| counted(omitted + node.value_omitted)),
        description: brief(&node.description),
        placeholder: brief(&node.placeholder),
        identifier: brief(&node.identifier),
        bounds: node.bounds.map(|area| [area.x, area.y, area.width, area.height]),
        depth: node.depth,
        enabled: node.disabled.then_some(false),
        checked: node.checked,
        mixed: flag(node.mixed),
        selected: node.selected,
        expanded: node.expanded,
        disclosing: node.expanded,
        focused: flag(focus == Some(&node.id)),
        offscreen: flag(node.visible.is_none()),
        actionable: flag(!node.disabled && (node.role.is_pressable() || node.focusable)),
        settable: flag(node.editable && !node.disabled && !node.secure),
        actions: Some(actions.join(",")).filter(|names| !names.is_empty()),
    };
    node.selection = None;
    Row { element, node }
}
