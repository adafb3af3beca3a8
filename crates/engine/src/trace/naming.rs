//! Names that fit exactly one window or control, to stand for ids that do not last.

use platform::{Role, Window, WindowKind};
use serde_json::{Map, Value, json};

use crate::names::window::Fits;
use crate::names::{Purpose, Selector};
use crate::row::Row;
use crate::snapshot::Snapshot;
use crate::text::quoted;

/// How many rows before and after a control are tried as its `within`.
const NEIGHBOURS: usize = 12;

/// The app's name if that is enough, since a title changes with the document.
pub fn window(window: &Window, all: &[Window]) -> Option<String> {
    let (app, title) = (&window.app.name, &window.title);
    let names = if window.kind == WindowKind::Dialog { [title, app] } else { [app, title] };
    let fits_only_it =
        |name: &&String| Fits::new(all, name).one().is_ok_and(|it| it.id == window.id);
    names.into_iter().find(fits_only_it).cloned()
}

/// What a name may rest on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Means {
    Any,
    /// Not the control's value, as for a check of that value.
    NoValue,
    /// Neither `within` nor `nth`.
    NameAlone,
}

/// The arguments `element`, and `within` or `nth` if they are needed.
pub fn control(
    snapshot: &Snapshot,
    index: usize,
    purpose: Purpose,
    means: Means,
) -> Option<Map<String, Value>> {
    let rows = &snapshot.rows;
    let fits_only_it = |name: &str, within: Option<&str>, nth: Option<usize>| {
        let found = snapshot.find(&Selector::new(name, within, nth, purpose));
        found.is_ok_and(|found| found.node.id == rows[index].node.id)
    };
    let own = names(&rows[index], means);
    let alone = own.iter().find(|name| fits_only_it(name, None, None));
    let beside = || {
        let near = (1..=NEIGHBOURS).flat_map(|away| [index.wrapping_sub(away), index + away]);
        let depth = rows[index].element.depth;
        let outer = (0..index).rev().filter(|it| rows[*it].element.depth < depth).take(NEIGHBOURS);
        let mut anchors = (near.chain(outer).filter_map(|it| rows.get(it)))
            .flat_map(|row| names(row, Means::Any).into_iter().take(1))
            .filter(|name| name.contains('"'));
        let name = own.first()?;
        let anchor = anchors.find(|anchor| fits_only_it(name, Some(anchor), None))?;
        Some(json!({"element": name, "within": anchor}))
    };
    let counted = || {
        let name = own.first()?;
        let nth = (1..=index + 1).find(|nth| fits_only_it(name, None, Some(*nth)))?;
        Some(json!({"element": name, "nth": nth}))
    };
    let found = match alone {
        Some(name) => json!({"element": name}),
        None if means == Means::NameAlone => return None,
        None => beside().or_else(counted)?,
    };
    found.as_object().cloned()
}

/// The ways to name a control, best first.
fn names(Row { element, node }: &Row, means: Means) -> Vec<String> {
    let is_fixed = !node.editable && !matches!(node.role, Role::Slider | Role::Stepper);
    let value = element.value.as_ref().filter(|_| is_fixed && means != Means::NoValue);
    let others = [&element.description, &element.placeholder, &element.identifier];
    let words = [&element.label].into_iter().chain(others.into_iter().flatten()).chain(value);
    let worded = words.filter(|it| !it.trim().is_empty());
    let worded = worded.map(|words| format!("{} {}", element.role, quoted(words)));
    worded.chain([element.role.to_string()]).collect()
}
