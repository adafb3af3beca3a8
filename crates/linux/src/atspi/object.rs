//! An app's accessible objects, and the plain questions that any of them answers.

use std::sync::Arc;

use atspi_common::{Role as Kind, State};
use platform::{Point, Rect, Result};
use zbus::zvariant::OwnedObjectPath;

use super::bus::{Line, Pending, pipelined};

pub const ON_SCREEN: u32 = 0;
pub const IN_WINDOW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// The unique name of its app's connection, which the bus never gives out twice.
    pub app: Arc<str>,
    pub path: Arc<str>,
}

/// An object as it travels.
pub type Reference = (String, OwnedObjectPath);

impl Object {
    pub fn new(app: &str, path: &str) -> Self {
        Self { app: app.into(), path: path.into() }
    }

    pub fn from((app, path): Reference) -> Option<Self> {
        (!app.is_empty() && !path.ends_with("/null")).then(|| Self::new(&app, &path))
    }

    pub fn at(&self, path: &str) -> Self {
        Self { app: Arc::clone(&self.app), path: path.into() }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct States(u64);

impl States {
    pub fn from(words: &[u32]) -> Self {
        Self(words.iter().take(2).rev().fold(0, |bits, word| bits << 32 | u64::from(*word)))
    }

    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }
}

/// What is asked of every object.
#[derive(Clone, Debug)]
pub struct Facts {
    pub kind: Kind,
    pub states: States,
    pub name: String,
    pub description: String,
    pub child_count: usize,
    interfaces: Vec<String>,
}

impl Facts {
    pub fn has(&self, state: State) -> bool {
        self.states.has(state)
    }

    pub fn offers(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|name| name.strip_prefix("org.a11y.atspi.") == Some(interface))
    }
}

/// An entry of `Cache.GetItems`: the object, its app, parent, index and child count, then
/// interfaces, name, role, description and states.
type Item = (Reference, Reference, Reference, i32, i32, Vec<String>, String, u32, String, Vec<u32>);

fn kind(number: u32) -> Kind {
    const SWITCH: u32 = 130;
    let newer = if number == SWITCH { Kind::ToggleButton } else { Kind::Unknown };
    Kind::try_from(number).unwrap_or(newer)
}

impl Line<'_> {
    /// None for each object that is gone.
    pub fn facts<'o>(
        &self,
        objects: impl IntoIterator<Item = &'o Object>,
    ) -> Result<Vec<Option<Facts>>> {
        let ask = |object| {
            (
                self.call::<u32>(object, "Accessible.GetRole", &()),
                self.call::<Vec<u32>>(object, "Accessible.GetState", &()),
                self.call(object, "Accessible.GetInterfaces", &()),
                self.property(object, "Accessible.Name"),
                self.property(object, "Accessible.Description"),
                self.property::<i32>(object, "Accessible.ChildCount"),
            )
        };
        pipelined(objects, ask, |(role, states, interfaces, name, description, child_count)| {
            let Some((role, states)) = role.get()?.zip(states.get()?) else { return Ok(None) };
            Ok(Some(Facts {
                kind: kind(role),
                states: States::from(&states),
                name: name.or_default()?,
                description: description.or_default()?,
                child_count: child_count.or_default()?.try_into().unwrap_or(0),
                interfaces: interfaces.or_default()?,
            }))
        })
    }

    /// The facts of many of an app's objects in one call. Which ones is the app's choice.
    pub fn facts_in_bulk(&self, of: &Object) -> Result<Vec<(Object, Facts)>> {
        let items = self.call::<Vec<Item>>(&of.at("/org/a11y/atspi/cache"), "Cache.GetItems", &());
        let entry =
            |(object, _, _, _, count, interfaces, name, role, description, states): Item| {
                // A list that makes its rows on demand gives -1.
                let (child_count, states) = (count.try_into().ok()?, States::from(&states));
                let kind = kind(role);
                let facts = Facts { kind, states, name, description, child_count, interfaces };
                Some((Object::from(object)?, facts))
            };
        Ok(items.or_default()?.into_iter().filter_map(entry).collect())
    }

    pub fn children(&self, object: &Object) -> Pending<'_, Vec<Reference>> {
        self.call(object, "Accessible.GetChildren", &())
    }

    pub fn parent(&self, object: &Object) -> Pending<'_, Reference> {
        self.property(object, "Accessible.Parent")
    }

    pub fn extents(&self, object: &Object, space: u32) -> Pending<'_, (i32, i32, i32, i32)> {
        self.call(object, "Component.GetExtents", &space)
    }

    pub fn child_at(&self, object: &Object, point: Point, space: u32) -> Pending<'_, Reference> {
        self.call(object, "Component.GetAccessibleAtPoint", &(point.x, point.y, space))
    }
}

impl Pending<'_, Reference> {
    pub fn object(self) -> Result<Option<Object>> {
        Ok(self.get()?.and_then(Object::from))
    }
}

impl Pending<'_, Vec<Reference>> {
    pub fn objects(self) -> Result<Vec<Object>> {
        Ok(self.or_default()?.into_iter().filter_map(Object::from).collect())
    }
}

impl Pending<'_, (i32, i32, i32, i32)> {
    pub fn rect(self) -> Result<Option<Rect>> {
        Ok(self.get()?.map(|(x, y, width, height)| Rect::new(x, y, width, height)))
    }
}
