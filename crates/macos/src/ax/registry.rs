//! Ids for controls. An accessibility object has none of its own that could be stored.

use std::collections::HashMap;

use parking_lot::Mutex;
use platform::NodeId;

use super::Element;

/// The most ids that are kept. Past this many, the half that was used longest ago is forgotten.
const MOST: usize = 100_000;

/// Gives elements their ids, and finds them again by those.
#[derive(Default)]
pub struct Registry(Mutex<Table>);

#[derive(Default)]
struct Table {
    entries: HashMap<Element, Entry>,
    elements: HashMap<NodeId, Element>,
    uses: usize,
}

struct Entry {
    id: NodeId,
    /// The parent under which a walk found the element.
    parent: Option<Element>,
    last_use: usize,
}

impl Registry {
    pub fn name(&self, element: &Element, parent: Option<&Element>) -> NodeId {
        let table = &mut *self.0.lock();
        table.uses += 1;
        if table.entries.len() >= MOST {
            let recent = table.uses - MOST / 2;
            for (_, entry) in table.entries.extract_if(|_, entry| entry.last_use < recent) {
                table.elements.remove(&entry.id);
            }
        }
        let entry = table.entries.entry(element.clone()).or_insert_with(|| {
            let name = format!("{}{}.{}", digest(element), std::process::id(), table.uses);
            let id = NodeId(name.into());
            table.elements.insert(id.clone(), element.clone());
            Entry { id, parent: None, last_use: 0 }
        });
        entry.last_use = table.uses;
        if parent.is_some() {
            entry.parent = parent.cloned();
        }
        entry.id.clone()
    }

    pub fn element(&self, id: &NodeId) -> Option<Element> {
        self.0.lock().elements.get(id).cloned()
    }

    pub fn parent(&self, element: &Element) -> Option<Element> {
        self.0.lock().entries.get(element)?.parent.clone()
    }

    /// Whether another host may have given the element that name, as in a reservation.
    pub fn may_name(id: &NodeId, element: &Element) -> bool {
        id.0.starts_with(&digest(element))
    }
}

fn digest(element: &Element) -> String {
    format!("{:x}:", element.remote().digest())
}
