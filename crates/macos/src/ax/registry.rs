//! Ids for controls. An accessibility object has none of its own that could be stored.

use std::collections::HashMap;

use parking_lot::Mutex;
use platform::NodeId;

use super::AxElement;

/// The most ids that are kept. Past this many, the half that was used longest ago is forgotten.
const MOST: usize = 100_000;

/// Gives elements their ids, and finds them again by those.
#[derive(Default)]
pub struct Registry(Mutex<RegistryState>);

#[derive(Default)]
struct RegistryState {
    entries: HashMap<AxElement, Entry>,
    elements: HashMap<NodeId, AxElement>,
    uses: usize,
}

struct Entry {
    id: NodeId,
    /// The parent under which a walk found the element.
    parent: Option<AxElement>,
    last_use: usize,
}

impl Registry {
    pub fn name(&self, element: &AxElement, parent: Option<&AxElement>) -> NodeId {
        let state = &mut *self.0.lock();
        state.uses += 1;
        if state.entries.len() >= MOST {
            let recent = state.uses - MOST / 2;
            for (_, entry) in state.entries.extract_if(|_, entry| entry.last_use < recent) {
                state.elements.remove(&entry.id);
            }
        }
        let entry = state.entries.entry(element.clone()).or_insert_with(|| {
            let name = format!("{}{}.{}", digest(element), std::process::id(), state.uses);
            let id = NodeId(name.into());
            state.elements.insert(id.clone(), element.clone());
            Entry { id, parent: None, last_use: 0 }
        });
        entry.last_use = state.uses;
        if parent.is_some() {
            entry.parent = parent.cloned();
        }
        entry.id.clone()
    }

    pub fn element(&self, id: &NodeId) -> Option<AxElement> {
        self.0.lock().elements.get(id).cloned()
    }

    pub fn parent(&self, element: &AxElement) -> Option<AxElement> {
        self.0.lock().entries.get(element)?.parent.clone()
    }

    /// Whether another host may have given the element that name, as in a reservation.
    pub fn may_name(id: &NodeId, element: &AxElement) -> bool {
        id.0.starts_with(&digest(element))
    }
}

fn digest(element: &AxElement) -> String {
    format!("{:x}:", element.remote().digest())
}
