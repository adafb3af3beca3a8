//! A control's name with `within` and `nth`, and the one control that they leave.

use std::collections::HashMap;

use platform::{Code, Error, Node, NodeId, Reach, Result, Role};

use super::control::{Control, Name, Purpose, prefer};
use super::label::plain;
use crate::context::Layout;
use crate::row::Row;
use crate::text::{excerpt, quoted};

/// How many controls a refusal lists.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug)]
pub struct Selector {
    name: Name,
    within: Option<Name>,
    /// From 1.
    nth: Option<usize>,
    purpose: Purpose,
    /// A search need find only the controls that have the label themselves.
    is_by_own_label: bool,
}

impl Selector {
    pub fn new(name: &str, within: Option<&str>, nth: Option<usize>, purpose: Purpose) -> Self {
        let name = Name::new(name);
        // A field may have its neighbour's label, and a row's other controls have other words.
        let is_by_own_label = within.is_none() && purpose == Purpose::Any && !name.is_of_a_field();
        Self { name, within: within.map(Name::new), nth, purpose, is_by_own_label }
    }

    /// The name alone, for a search that is quick and complete. Whatever this selector fits, that
    /// search finds the control or its caption.
    pub fn by_own_label(&self) -> Self {
        Self { is_by_own_label: true, within: None, nth: None, ..self.clone() }
    }

    /// Whether such a search leaves nothing open, given what it found.
    pub fn is_settled_by(&self, found: &[Row]) -> bool {
        let is_plain = self.within.is_none() && self.nth.is_none();
        found.is_empty() || (is_plain && found.iter().any(|row| self.is_good(&row.node)))
    }

    fn is_good(&self, node: &Node) -> bool {
        self.purpose.is_served_by(node) && !is_caption(node.role)
    }

    /// The controls that its name or its `within` fits.
    fn fits_of(&self, name: &Name, controls: &[Control]) -> Vec<usize> {
        let is_anchor = !std::ptr::eq(name, &self.name);
        name.fits(controls, |node| is_anchor || self.is_good(node))
    }

    /// Whether it rests on an id such as `elem_7`, which means something only in a snapshot.
    pub fn has_id(&self) -> bool {
        [Some(&self.name), self.within.as_ref()].into_iter().flatten().any(|it| id_in(it).is_some())
    }

    /// The id that it is, if it is one and nothing more.
    pub fn id(&self) -> Option<String> {
        id_in(&self.name).filter(|_| self.within.is_none() && self.nth.is_none())
    }

    /// How far a read must go to find all that fit.
    pub fn reach(&self) -> Reach {
        let label =
            self.name.label().filter(|_| self.is_by_own_label).map(plain).unwrap_or_default();
        let is_common = |part: &&str| !part.contains(['\'', '_', '&']);
        let part = Some(label.as_str()).filter(is_common).filter(|it| !it.is_empty());
        part.map_or(Reach::Everything, |part| Reach::Matching(part.to_owned()))
    }

    /// The indices of the controls that fit. The layouts say how the controls are nested.
    pub fn fits(&self, controls: &[Control], layouts: &[&Layout]) -> Vec<usize> {
        let named = |name: &Name| self.fits_of(name, controls);
        let mut fits = self.narrowed(controls, layouts, &named);
        if let Some(nth) = self.nth {
            fits = Vec::from_iter(fits.get(nth.saturating_sub(1)).copied());
        }
        fits
    }

    /// The one row that fits. In a snapshot that the agent has seen, a bare number may be an id.
    pub fn one<'a>(&self, rows: &'a [Row], layouts: &[&Layout], is_told: bool) -> Result<&'a Row> {
        let controls: Vec<_> = rows.iter().map(control).collect();
        let with_id = |id: String| rows.iter().position(|row| row.element.id == id);
        let named = |name: &Name| match id_in(name) {
            Some(id) => Vec::from_iter(with_id(id)),
            None => {
                let numbered = with_id(format!("elem_{}", name.written)).filter(|_| is_told);
                let mut fits = self.fits_of(name, &controls);
                // A value that happens to be this number does not compete with the id.
                fits.retain(|it| numbered.is_none() || controls[*it].node.role.is_pressable());
                fits.extend(numbered.filter(|it| !fits.contains(it)));
                fits
            }
        };
        let fits = self.narrowed(&controls, layouts, &named);
        let listed = |indices: &[usize]| listed(indices.iter().map(|index| &rows[*index]));
        let name = quoted(&excerpt(&self.name.written, 100));
        let absent = |message: String| Error::new(Code::ElementNotFound, message);
        match (&fits[..], self.nth) {
            ([], _) => {
                let (missing, place) = match &self.within {
                    Some(within) if named(within).is_empty() => (within, String::new()),
                    Some(within) => {
                        (&self.name, format!(" within {}", quoted(&excerpt(&within.written, 100))))
                    }
                    None => (&self.name, String::new()),
                };
                let name = quoted(&excerpt(&missing.written, 100));
                if id_in(missing).is_some() {
                    return Err(absent(format!("The snapshot lists no element {name}{place}.")));
                }
                let near = missing.near_misses(&controls);
                let near = if near.is_empty() {
                    String::new()
                } else {
                    format!(" Near it are {}.", listed(&near))
                };
                Err(absent(format!("No control is {name}{place}.{near}"))
                    .with_hint("Give the whole label, as the outline has it."))
            }
            ([only], None) => Ok(&rows[*only]),
            (_, None) => Err(Error::new(
                Code::ElementAmbiguous,
                format!("{} controls fit {name}: {}.", fits.len(), listed(&fits)),
            )),
            (_, Some(nth)) => {
                fits.get(nth.saturating_sub(1)).map(|it| &rows[*it]).ok_or_else(|| {
                    absent(format!("`nth` is {nth}, and only these fit {name}: {}.", listed(&fits)))
                })
            }
        }
    }

    /// The same name, for rows that a search with this selector has left.
    pub fn after_search(&self) -> Self {
        Self { within: None, nth: None, ..self.clone() }
    }

    fn narrowed(
        &self,
        controls: &[Control],
        layouts: &[&Layout],
        named: &dyn Fn(&Name) -> Vec<usize>,
    ) -> Vec<usize> {
        let mut fits = named(&self.name);
        let takes_text = |it: &usize| Purpose::Text.is_served_by(controls[*it].node);
        let lacks_field = self.purpose == Purpose::Text && !fits.iter().any(takes_text);
        if fits.len() < 2 && self.within.is_none() && !lacks_field {
            return fits;
        }
        let places: Vec<_> = layouts.iter().map(|layout| Places::new(layout, controls)).collect();
        for fit in fits.iter_mut().filter(|_| lacks_field) {
            *fit = field_inside(*fit, controls, &places).unwrap_or(*fit);
        }
        if let Some(within) = &self.within {
            let anchors = named(within);
            let keep = |relation: fn(&Layout, usize, usize) -> bool| -> Vec<_> {
                let relates = |fit: &usize| {
                    anchors
                        .iter()
                        .any(|anchor| places.iter().any(|it| it.relate(*anchor, *fit, relation)))
                };
                fits.iter().copied().filter(relates).collect()
            };
            let inside = keep(Layout::holds);
            fits = if inside.is_empty() { keep(Layout::share_a_row) } else { inside };
        }
        let node = |index: usize| controls[index].node;
        prefer(&mut fits, |it| self.purpose.is_served_by(node(it)));
        prefer(&mut fits, |it| !is_caption(node(it).role));
        // A control and the one inside it that repeats its label are one to the reader.
        fits.dedup_by(|inner, outer| {
            let is_a_row = matches!(node(*inner).role, Role::ListItem | Role::Row | Role::TreeItem);
            let is_same =
                !is_a_row && places.iter().any(|it| it.relate(*outer, *inner, Layout::holds));
            let is_operable = |it: usize| node(it).role.is_pressable() || node(it).editable;
            let is_container = matches!(
                node(*outer).role,
                Role::ListItem | Role::Row | Role::Cell | Role::TreeItem
            );
            if is_same && is_container && is_operable(*inner) {
                *outer = *inner;
            }
            is_same && (is_container || node(*outer).role.is_pressable() || !is_operable(*inner))
        });
        fits
    }
}

/// The only text field in a drop-down or a group, if it has no label but its container's.
fn field_inside(outer: usize, controls: &[Control], places: &[Places]) -> Option<usize> {
    let Control { node, label, .. } = controls[outer];
    let is_inside = |inner: &usize| {
        Purpose::Text.is_served_by(controls[*inner].node)
            && places.iter().any(|it| it.relate(outer, *inner, Layout::holds))
    };
    let is_container = matches!(node.role, Role::ComboBox | Role::Group);
    match (0..controls.len()).filter(|_| is_container).filter(is_inside).collect::<Vec<_>>()[..] {
        [only] if ["", label].contains(&controls[only].label) => Some(only),
        _ => None,
    }
}

/// Whether a control of this role only names or holds others.
fn is_caption(role: Role) -> bool {
    matches!(
        role,
        Role::StaticText
            | Role::Heading
            | Role::Image
            | Role::Tooltip
            | Role::Group
            | Role::WebArea
            | Role::TabGroup
    )
}

/// Where the controls are in one layout.
struct Places<'a> {
    layout: &'a Layout,
    indices: Vec<Option<usize>>,
}

impl<'a> Places<'a> {
    fn new(layout: &'a Layout, controls: &[Control]) -> Self {
        let by_id: HashMap<&NodeId, usize> =
            layout.items().iter().enumerate().map(|(index, item)| (&item.id, index)).collect();
        Self {
            layout,
            indices: controls.iter().map(|it| by_id.get(&it.node.id).copied()).collect(),
        }
    }

    fn relate(
        &self,
        one: usize,
        other: usize,
        relation: fn(&Layout, usize, usize) -> bool,
    ) -> bool {
        self.indices[one]
            .zip(self.indices[other])
            .is_some_and(|(one, other)| relation(self.layout, one, other))
    }
}

/// The id that a name is or starts with, in any spelling such as `ELEM-7`.
fn id_in(name: &Name) -> Option<String> {
    let first = name.written.split_whitespace().next()?.to_lowercase();
    let number = first.strip_prefix("elem")?.trim_start_matches(['_', '-']);
    number.parse::<u64>().ok().map(|number| format!("elem_{number}"))
}

fn control(row: &Row) -> Control<'_> {
    Control { node: &row.node, label: &row.element.label, value: row.element.value.as_deref() }
}

fn listed<'a>(rows: impl ExactSizeIterator<Item = &'a Row>) -> String {
    let more = rows.len().saturating_sub(MOST_LISTED);
    let line = |Row { element, .. }: &Row| {
        format!("{} {} {}", element.id, element.role, quoted(&excerpt(&element.label, 60)))
    };
    let lines: Vec<_> = rows.take(MOST_LISTED).map(line).collect();
    lines.join(", ") + &if more > 0 { format!(", and {more} more") } else { String::new() }
}
