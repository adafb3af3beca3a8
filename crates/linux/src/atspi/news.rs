//! What apps announce: where their focus went, and what they have just shown. Some menus hang in
//! no tree, and a focused control may lie outside all that a read visits.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use zbus::Message;
use zbus::blocking::Connection;
use zbus::zvariant::{Structure, Value};

use super::object::Object;

const MOST_SHOWN: usize = 32;
const MOST_APPS: usize = 256;

#[derive(Default)]
pub struct News(Mutex<HashMap<Arc<str>, Announced>>);

#[derive(Clone, Default)]
pub struct Announced {
    pub focused: Option<Object>,
    /// Newest first.
    pub shown: VecDeque<Object>,
}

/// Apps announce only what someone has registered for.
pub fn subscribe(bus: &Connection) -> zbus::Result<()> {
    let (daemon, registry) = (Some("org.freedesktop.DBus"), Some("org.a11y.atspi.Registry"));
    for state in ["focused", "showing"] {
        let rule = format!(
            "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='{state}'"
        );
        bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "AddMatch", &rule)?;
        let event = (format!("object:state-changed:{state}"), Vec::<String>::new(), "");
        bus.call_method(registry, "/org/a11y/atspi/registry", registry, "RegisterEvent", &event)?;
    }
    Ok(())
}

impl News {
    pub fn of(&self, app: &str) -> Announced {
        self.0.lock().get(app).cloned().unwrap_or_default()
    }

    pub fn forget_focus(&self, app: &str) {
        if let Some(announced) = self.0.lock().get_mut(app) {
            announced.focused = None;
        }
    }

    pub fn hear(&self, signal: &Message) {
        let (header, body) = (signal.header(), signal.body());
        // The later fields differ between toolkits.
        let (Some(app), Some(path), Ok(fields)) =
            (header.sender(), header.path(), body.deserialize::<Structure>())
        else {
            return;
        };
        let [Value::Str(state), Value::I32(1), ..] = fields.fields() else { return };
        let (object, mut apps) = (Object::new(app, path), self.0.lock());
        if apps.len() == MOST_APPS && !apps.contains_key(&object.app) {
            apps.clear();
        }
        let announced = apps.entry(Arc::clone(&object.app)).or_default();
        if state == "focused" {
            announced.focused = Some(object);
        } else {
            announced.shown.retain(|earlier| *earlier != object);
            announced.shown.push_front(object);
            announced.shown.truncate(MOST_SHOWN);
        }
    }
}
