//! The AT-SPI events that are kept. What apps announce: where their focus went, and what they have
//! just shown. Some menus hang in no tree, and a focused control may lie outside all that a read
//! visits.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use platform::{Notifier, Result, StopToken};

use super::bus::{Bus, BusClient};
use super::frames::registry;
use super::message::Incoming;
use super::object::Object;

const STATES: [&str; 2] = ["focused", "showing"];
const MOST_KEPT: usize = 32;
const MOST_APPS: usize = 256;

/// An app's bus name, and the notifier for its events.
type AppListener = (Arc<str>, Notifier);

/// What each app has announced, and who waits for its events.
#[derive(Default)]
pub struct EventCache {
    apps: Mutex<HashMap<Arc<str>, Announced>>,
    registered: Mutex<HashSet<Arc<str>>>,
    listeners: Mutex<Vec<Weak<AppListener>>>,
}

/// Notifies of every event of one app, until it is dropped.
pub struct EventSubscription {
    bus: Arc<Bus>,
    listener: Arc<AppListener>,
}

fn all_from(app: &str) -> String {
    format!("type='signal',sender='{app}',interface='org.a11y.atspi.Event.Object'")
}

impl Drop for EventSubscription {
    fn drop(&mut self) {
        let client =
            BusClient { bus: Arc::clone(&self.bus), stop: &StopToken::after(Duration::ZERO) };
        drop(client.ask_daemon::<()>("RemoveMatch", &all_from(&self.listener.0)));
    }
}

/// What one app has announced.
#[derive(Clone, Default)]
pub struct Announced {
    pub focused: Option<Object>,
    /// Those that had the focus, newest first.
    pub once_focused: VecDeque<Object>,
    /// Those that began to show, newest first.
    pub shown: VecDeque<Object>,
}

impl BusClient<'_> {
    /// Has the bus pass on every app's events about focus and showing.
    pub fn subscribe(&self) -> Result<()> {
        for state in STATES {
            let rule = format!(
                "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='{state}'"
            );
            self.ask_daemon::<()>("AddMatch", &rule).get()?;
        }
        Ok(())
    }

    /// Registers for an app's events. Apps announce only what someone has registered for. That
    /// nearly halves the speed at which Qt shows widgets, so it is done for each app as it is first
    /// read.
    pub fn register_with(&self, of: &Object) -> Result<()> {
        let registry = registry().at("/org/a11y/atspi/registry");
        let mut apps = self.bus.events.registered.lock();
        if apps.contains(&of.app) {
            return Ok(());
        }
        let events = STATES.map(|state| format!("object:state-changed:{state}"));
        // The registry never forgets an app that has ended.
        if apps.len() >= MOST_APPS {
            apps.clear();
            for event in &events {
                self.call::<()>(&registry, "Registry.DeregisterEvent", event).get()?;
            }
        }
        for event in &events {
            let arguments = (event, Vec::<String>::new(), &*of.app);
            self.call::<()>(&registry, "Registry.RegisterEvent", &arguments).get()?;
        }
        apps.insert(Arc::clone(&of.app));
        drop(apps);
        self.catch_up_with(of)
    }

    /// Has `notifier` notified of the app's events. It registers for no more of them, which would
    /// make work for every app. GTK and the browsers announce changed names, states and children
    /// anyway.
    pub fn listen_to(&self, of: &Object, notifier: &Notifier) -> Result<EventSubscription> {
        let listener = Arc::new((Arc::clone(&of.app), notifier.clone()));
        let mut listeners = self.bus.events.listeners.lock();
        listeners.retain(|other| other.strong_count() > 0);
        listeners.push(Arc::downgrade(&listener));
        drop(listeners);
        let listening = EventSubscription { bus: Arc::clone(&self.bus), listener };
        self.ask_daemon::<()>("AddMatch", &all_from(&of.app)).get().map(|_| listening)
    }

    /// All that the object's app has announced until now.
    pub fn announced(&self, by: &Object) -> Result<Announced> {
        self.catch_up_with(by)?;
        Ok(self.bus.events.apps.lock().get(&by.app).cloned().unwrap_or_default())
    }
}

impl EventCache {
    pub fn forget_focus(&self, app: &str) {
        if let Some(announced) = self.apps.lock().get_mut(app) {
            announced.focused = None;
        }
    }

    /// Notifies the app's listeners of a signal, and records it if it is about focus or showing.
    pub fn on_signal(&self, signal: &Incoming) {
        let listeners = self.listeners.lock();
        let own = listeners.iter().filter_map(Weak::upgrade).filter(|it| *it.0 == signal.sender);
        own.for_each(|listener| listener.1.notify());
        drop(listeners);
        let Some((state, 1)) = signal.start_of_body::<(String, i32)>() else { return };
        if signal.member != "StateChanged" || !STATES.contains(&&*state) {
            return;
        }
        let (object, mut apps) = (Object::new(&signal.sender, &signal.path), self.apps.lock());
        if apps.len() >= MOST_APPS && !apps.contains_key(&object.app) {
            apps.clear();
        }
        let announced = apps.entry(Arc::clone(&object.app)).or_default();
        if state == "focused" {
            announced.focused = Some(object.clone());
            put_first(&mut announced.once_focused, object);
        } else {
            put_first(&mut announced.shown, object);
        }
    }

    /// Records a focus that was there before anyone listened.
    pub fn note_focus(&self, object: &Object) {
        let mut apps = self.apps.lock();
        put_first(
            &mut apps.entry(Arc::clone(&object.app)).or_default().once_focused,
            object.clone(),
        );
    }
}

fn put_first(list: &mut VecDeque<Object>, object: Object) {
    list.retain(|earlier| *earlier != object);
    list.push_front(object);
    list.truncate(MOST_KEPT);
}
