//! An app's accessible objects, and the plain questions that any of them answers.

use std::collections::HashMap;
use std::sync::Arc;

use atspi_common::{Role as AtspiRole, State};
use platform::{Point, Rect, Result};
use zbus::zvariant::OwnedObjectPath;

use super::bus::{BusClient, Pending, pipelined};
use super::message::Incoming;
use super::properties::{Extras, Properties};

pub const ON_SCREEN: u32 = 0;
pub const IN_WINDOW: u32 = 1;

/// An accessible object's address on the bus.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// The unique name of its app's connection, which the bus never gives out twice.
    pub app: Arc<str>,
    pub path: Arc<str>,
}

/// An object's address as D-Bus encodes it.
pub type Reference = (String, OwnedObjectPath);

impl Object {
    pub fn new(app: &str, path: &str) -> Self {
        Self { app: app.into(), path: path.into() }
    }

    /// The object that a reference names. None for a null reference.
    pub fn from((app, path): Reference) -> Option<Self> {
        Self::named(&app, &path)
    }

    fn named(app: &str, path: &str) -> Option<Self> {
        (!app.is_empty() && !path.ends_with("/null")).then(|| Self::new(app, path))
    }

    /// Another object of the same app.
    pub fn at(&self, path: &str) -> Self {
        Self { app: Arc::clone(&self.app), path: path.into() }
    }
}

/// An object's AT-SPI state set.
#[derive(Clone, Copy, Debug, Default)]
pub struct States(u64);

impl States {
    pub fn from(words: &[u32]) -> Self {
        Self(words.iter().take(2).rev().fold(0, |bits, word| bits << 32 | u64::from(*word)))
    }

    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[must_use]
    pub fn with(self, state: State) -> Self {
        Self(self.0 | state as u64)
    }

    #[must_use]
    pub fn without(self, state: State) -> Self {
        Self(self.0 & !(state as u64))
    }
}

/// The properties that are read of every object.
#[derive(Clone, Debug)]
pub struct Facts {
    pub kind: AtspiRole,
    pub states: States,
    pub name: String,
    pub description: String,
    pub child_count: usize,
    /// Its children, if a bulk read gave all of them.
    pub children: Option<Arc<[Object]>>,
    pub extras: Extras,
    interfaces: Arc<[String]>,
}

impl Facts {
    pub fn has(&self, state: State) -> bool {
        self.states.has(state)
    }

    /// The facts of an object that differs from this one only in its states and name.
    pub fn with_own(&self, states: States, name: String) -> Self {
        Self { states, name, ..self.clone() }
    }

    /// Whether it implements an interface, named without its `org.a11y.atspi.` prefix.
    pub fn offers(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|name| name.strip_prefix("org.a11y.atspi.") == Some(interface))
    }
}

/// Reads the answer to `Cache.GetItems`. An entry is the object, its app, parent, index and child
/// count, then interfaces, name, role, description and states.
fn cached_facts(answer: &Incoming) -> Option<Vec<(Object, Facts)>> {
    let (mut all, mut families) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    let mut interface_sets = HashMap::<Vec<&str>, Arc<[String]>>::new();
    answer.cursor("a((so)(so)(so)iiassusau)")?.each_struct(|item| {
        let (own, _app, parent) = (item.reference()?, item.reference()?, item.reference()?);
        let (index, count) = (item.number()?.cast_signed(), item.number()?.cast_signed());
        let interfaces = interface_sets
            .entry(item.array(|it| it.string())?)
            .or_insert_with_key(|names| names.iter().map(|it| (*it).to_owned()).collect());
        let (name, role, description) = (item.string()?, item.number()?, item.string()?);
        let states = States::from(&item.array(|it| it.number())?);
        let Some(object) = Object::named(own.0, own.1) else { return Some(()) };
        families.entry(parent).or_default().push((index, object.clone()));
        // A list that makes its rows on demand gives -1.
        let Ok(child_count) = count.try_into() else { return Some(()) };
        let facts = Facts {
            kind: kind(role),
            states,
            name: name.to_owned(),
            description: description.to_owned(),
            child_count,
            children: None,
            extras: Extras::default(),
            interfaces: Arc::clone(interfaces),
        };
        all.push((own, object, facts));
        Some(())
    })?;
    let with_children = |(own, object, mut facts): (_, _, Facts)| {
        let mut family = families.remove(&own).unwrap_or_default();
        family.sort_by_key(|(index, _)| *index);
        let is_whole = family.iter().map(|(index, _)| *index).eq(0..facts.child_count as i32);
        facts.children = is_whole.then(|| family.into_iter().map(|(_, child)| child).collect());
        (object, facts)
    };
    Some(all.into_iter().map(with_children).collect())
}

fn kind(number: u32) -> AtspiRole {
    const SWITCH: u32 = 130;
    let newer = if number == SWITCH { AtspiRole::ToggleButton } else { AtspiRole::Unknown };
    AtspiRole::try_from(number).unwrap_or(newer)
}

impl BusClient<'_> {
    pub fn states(&self, object: &Object) -> Pending<'_, Vec<u32>> {
        self.call(object, "Accessible.GetState", &())
    }

    /// Reads the facts of several objects. None for each object that is gone.
    pub fn facts<'o>(
        &self,
        objects: impl IntoIterator<Item = &'o Object>,
    ) -> Result<Vec<Option<Facts>>> {
        self.facts_beyond(objects.into_iter().map(|object| (object, None)), false)
    }

    /// As `facts`, for objects whose states may have been read already. `together` is as in
    /// [`Self::properties`].
    pub fn facts_beyond<'o>(
        &self,
        objects: impl IntoIterator<Item = (&'o Object, Option<States>)>,
        together: bool,
    ) -> Result<Vec<Option<Facts>>> {
        let ask = |(object, states): (&'o Object, Option<States>)| {
            (
                object,
                self.call::<u32>(object, "Accessible.GetRole", &()),
                states.ok_or_else(|| self.states(object)),
                self.call::<Vec<String>>(object, "Accessible.GetInterfaces", &()),
                self.properties(object, together),
            )
        };
        pipelined(objects, ask, |(object, role, states, interfaces, properties)| {
            let states = states.map_or_else(Pending::states, |known| Ok(Some(known)))?;
            let Some((role, states)) = role.get()?.zip(states) else { return Ok(None) };
            let Properties { name, description, child_count, extras } =
                properties.get(self, object)?;
            Ok(Some(Facts {
                kind: kind(role),
                states,
                name,
                description,
                child_count,
                children: None,
                extras,
                interfaces: interfaces.or_default()?.into(),
            }))
        })
    }

    /// As `facts`, for objects that differ from `model` only in name and states.
    pub fn facts_like(&self, model: &Facts, objects: &[&Object]) -> Result<Vec<Option<Facts>>> {
        let ask =
            |object: &&Object| (self.states(object), self.property(object, "Accessible.Name"));
        pipelined(objects, ask, |(states, name)| {
            let own = states.states()?.zip(name.get()?);
            Ok(own.map(|(states, name)| model.with_own(states, name)))
        })
    }

    /// The facts of many of an app's objects in one call. Which ones is the app's choice.
    pub fn facts_in_bulk(&self, of: &Object) -> Result<Vec<(Object, Facts)>> {
        let cache = of.at("/org/a11y/atspi/cache");
        self.call_with(&cache, "Cache.GetItems", &(), cached_facts).patiently().or_default()
    }

    pub fn children(&self, object: &Object) -> Pending<'_, Vec<Reference>> {
        self.call(object, "Accessible.GetChildren", &())
    }

    pub fn child(&self, object: &Object, index: usize) -> Pending<'_, Reference> {
        self.call(object, "Accessible.GetChildAtIndex", &(index as i32))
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

impl Pending<'_, Vec<u32>> {
    pub fn states(self) -> Result<Option<States>> {
        Ok(self.get()?.map(|words| States::from(&words)))
    }
}
