//! The properties of an object's `Accessible` interface, read singly or in one call.

use std::collections::HashMap;
use std::sync::Arc;

use platform::Result;

use super::bus::{BusClient, Pending};
use super::message::{Cursor, Incoming};
use super::object::Object;

pub type Attributes = HashMap<String, String>;

#[derive(Default)]
pub struct Properties {
    pub name: String,
    pub description: String,
    pub child_count: usize,
    pub extras: Extras,
}

/// What comes with the other properties if all are read in one call. None for what must be asked for.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub identifier: Option<String>,
    pub attributes: Option<Arc<Attributes>>,
}

/// The calls for an object's properties.
pub enum PendingProperties<'a> {
    Together(Pending<'a, Properties>),
    Singly { name: Pending<'a, String>, description: Pending<'a, String>, count: Pending<'a, i32> },
}

impl BusClient<'_> {
    /// `GetAll` crashes Qt, which may draw a window of any app. So `together` holds only for an
    /// app with a socket of its own, which ATK's bridge alone offers.
    pub fn properties(&self, object: &Object, together: bool) -> PendingProperties<'_> {
        if together && self.has_direct_socket(object) {
            return PendingProperties::Together(self.all_properties(object, "Accessible", decode));
        }
        PendingProperties::Singly {
            name: self.property(object, "Accessible.Name"),
            description: self.property(object, "Accessible.Description"),
            count: self.property(object, "Accessible.ChildCount"),
        }
    }
}

impl PendingProperties<'_> {
    pub fn get(self, client: &BusClient, object: &Object) -> Result<Properties> {
        match self {
            Self::Together(all) => match all.get()? {
                Some(all) => Ok(all),
                None => client.properties(object, false).get(client, object),
            },
            Self::Singly { name, description, count } => Ok(Properties {
                name: name.or_default()?,
                description: description.or_default()?,
                child_count: count.or_default()?.try_into().unwrap_or(0),
                extras: Extras::default(),
            }),
        }
    }
}

fn decode(answer: &Incoming) -> Option<Properties> {
    let (mut name, mut description, mut child_count) = (None, None, None);
    let mut extras = Extras::default();
    answer.cursor("a{sv}")?.each_struct(|body| {
        match (body.string()?, body.signature()?) {
            ("Name", "s") => name = Some(body.string()?.to_owned()),
            ("Description", "s") => description = Some(body.string()?.to_owned()),
            ("ChildCount", "i") => child_count = Some(body.count()?),
            ("AccessibleId", "s") => extras.identifier = Some(body.string()?.to_owned()),
            ("Attributes", "a{ss}") => extras.attributes = Some(Arc::new(attributes(body)?)),
            (_, "s") => _ = body.string()?,
            (_, "i" | "u") => _ = body.number()?,
            (_, "(so)") => _ = body.reference()?,
            _ => return None,
        }
        Some(())
    })?;
    Some(Properties { name: name?, description: description?, child_count: child_count?, extras })
}

fn attributes(body: &mut Cursor) -> Option<Attributes> {
    let mut all = Attributes::new();
    body.each_struct(|entry| {
        all.insert(entry.string()?.to_owned(), entry.string()?.to_owned());
        Some(())
    })?;
    Some(all)
}
