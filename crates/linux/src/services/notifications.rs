//! Notifications. Their service cannot list them, so the bus is watched for their coming and going.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use platform::timing::DBUS_ANSWER_LIMIT;
use platform::{Code, Error, Notification, Result, WriteError};
use zbus::Message;
use zbus::blocking::connection::Builder;
use zbus::blocking::{Connection, MessageIterator};
use zbus::message::Type as MessageType;
use zbus::zvariant::OwnedValue;

use super::{DAEMON, ServiceObject, Services, failed, missing};

const NAME: &str = "org.freedesktop.Notifications";
const SERVICE: ServiceObject =
    ServiceObject { service: NAME, path: "/org/freedesktop/Notifications", interface: NAME };
const MOST_KEPT: usize = 200;
/// The key of the action that a click on the notification stands for.
const DEFAULT: &str = "default";

/// The app, the id to replace, icon, title, body, actions, hints and timeout.
type NotifyArguments =
    (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

/// A notification that is on the screen.
#[derive(Clone)]
pub struct ShownNotification {
    number: Number,
    /// The bus name of the connection that posted it.
    sender: String,
    pub notification: Notification,
    /// The title of the default action, which some services draw as a button.
    pub default_title: Option<String>,
}

/// By what number a notification is closed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Number {
    OfService(u32),
    OfGnomeExtension(u64),
}

/// The notifications that the monitor has seen.
#[derive(Default)]
struct NotificationList {
    /// Requests that have no number yet, by their sender and serial.
    asked: VecDeque<(String, u32, ShownNotification)>,
    shown: VecDeque<ShownNotification>,
}

/// A monitor of the session bus that keeps track of notifications.
pub struct Notifications {
    monitor: zbus::Result<(Connection, Arc<Mutex<NotificationList>>)>,
    /// A monitor's own connection can make no calls.
    services: Services,
}

impl Drop for Notifications {
    fn drop(&mut self) {
        // This ends the thread that listens.
        if let Ok((bus, _)) = &self.monitor {
            let _ = bus.clone().close();
        }
    }
}

impl Notifications {
    pub fn watch() -> Self {
        Self { monitor: monitor(), services: Services::default() }
    }

    pub fn shown(&self) -> Result<Vec<ShownNotification>> {
        if let Some(all) = self.services.gnome_notifications() {
            let shown = |(number, notification)| ShownNotification {
                number: Number::OfGnomeExtension(number),
                sender: self.sender_of_words(&notification).unwrap_or_default(),
                notification,
                default_title: None,
            };
            return Ok(all.into_iter().map(shown).collect());
        }
        let (_, list) =
            self.monitor.as_ref().map_err(|cause| missing("notification service", cause))?;
        Ok(list.lock().shown.iter().cloned().collect())
    }

    /// GNOME's list names no sender. It is the one connection that has posted the same words.
    fn sender_of_words(&self, listed: &Notification) -> Option<String> {
        let list = self.monitor.as_ref().ok()?.1.lock();
        let mut same = list.shown.iter().filter(|ShownNotification { notification, .. }| {
            (&notification.title, &notification.body) == (&listed.title, &listed.body)
        });
        let sender = &same.next()?.sender;
        same.all(|it| it.sender == *sender).then(|| sender.clone())
    }

    pub fn find(&self, notification: &Notification) -> Result<ShownNotification> {
        let found = self.shown()?.into_iter().find(|it| it.notification.id == notification.id);
        found.ok_or(Error::new(Code::ItemNotFound, "The notification has gone."))
    }
}

fn monitor() -> zbus::Result<(Connection, Arc<Mutex<NotificationList>>)> {
    let bus = Builder::session()?.method_timeout(DBUS_ANSWER_LIMIT).build()?;
    let (messages, list) =
        (MessageIterator::from(&bus), Arc::new(Mutex::new(NotificationList::default())));
    let rules = vec![
        format!("type='method_call',interface='{NAME}',member='Notify'"),
        format!("type='method_return',sender='{NAME}'"),
        format!("type='signal',sender='{NAME}',member='NotificationClosed'"),
        // GNOME's service is a go-between, and passes the Shell's word on only to a sender that still runs.
        format!(
            "type='signal',sender='org.gnome.Shell',interface='{NAME}',member='NotificationClosed'"
        ),
        format!(
            "type='signal',sender='{}',member='NameOwnerChanged',arg0='{NAME}'",
            DAEMON.service
        ),
    ];
    let monitoring = Some("org.freedesktop.DBus.Monitoring");
    bus.call_method(
        Some(DAEMON.service),
        DAEMON.path,
        monitoring,
        "BecomeMonitor",
        &(rules, 0u32),
    )?;
    let shared = Arc::clone(&list);
    let listen = move || {
        for message in messages.map_while(Result::ok) {
            shared.lock().on_message(&message);
        }
    };
    std::thread::Builder::new().name("notifications".into()).spawn(listen)?;
    Ok((bus, list))
}

impl NotificationList {
    fn on_message(&mut self, message: &Message) -> Option<()> {
        let (header, body) = (message.header(), message.body());
        match (message.message_type(), header.member().map(|name| name.as_str())) {
            (MessageType::MethodCall, _) => {
                let (sender, serial) =
                    (header.sender()?.to_string(), header.primary().serial_num().get());
                let id = format!("n{}.{serial}", sender.trim_start_matches(':'));
                self.asked.push_back((sender, serial, describe(id, body.deserialize().ok()?)));
            }
            (MessageType::MethodReturn, _) => {
                let (sender, serial) =
                    (header.destination()?.as_str(), header.reply_serial()?.get());
                let index =
                    self.asked.iter().position(|it| (it.0.as_str(), it.1) == (sender, serial))?;
                let shown = self.asked.remove(index)?.2;
                let number = Number::OfService(body.deserialize().ok()?);
                self.shown.retain(|it| it.number != number);
                self.shown.push_back(ShownNotification {
                    number,
                    sender: sender.to_owned(),
                    ..shown
                });
            }
            (MessageType::Signal, Some("NotificationClosed")) => {
                let (number, _reason): (u32, u32) = body.deserialize().ok()?;
                self.shown.retain(|it| it.number != Number::OfService(number));
            }
            (MessageType::Signal, Some("NameOwnerChanged")) => self.shown.clear(),
            _ => {}
        }
        self.asked.drain(..self.asked.len().saturating_sub(MOST_KEPT));
        self.shown.drain(..self.shown.len().saturating_sub(MOST_KEPT));
        Some(())
    }
}

fn describe(
    id: String,
    (app, _, _, title, body, actions, ..): NotifyArguments,
) -> ShownNotification {
    let (default, others): (Vec<_>, Vec<_>) =
        actions.as_chunks().0.iter().partition(|[key, _]| key == DEFAULT);
    let default_title = default.first().map(|[_, title]| title.clone());
    let buttons = others.into_iter().map(|[_, title]| title.clone()).collect();
    let notification = Notification {
        id,
        app,
        title,
        body,
        opens: default_title.is_some(),
        buttons,
        ..Notification::default()
    };
    ShownNotification {
        number: Number::OfService(0),
        sender: String::new(),
        notification,
        default_title,
    }
}

impl Services {
    pub fn close_notification(&self, shown: &ShownNotification) -> Result<(), WriteError> {
        let number = match shown.number {
            Number::OfService(number) => number,
            Number::OfGnomeExtension(number) => return self.close_gnome_notification(number),
        };
        match self.send(SERVICE, "CloseNotification", &number) {
            // That is GNOME's answer to any but the sender.
            Err(zbus::Error::MethodError(name, ..)) if name.ends_with("InvalidArgs") => {
                let message = "The notification service lets only the app that sent it close it.";
                Err(WriteError::Rejected(Error::new(Code::Unsupported, message).with_hint(
                    "Under GNOME, run `desktop-tools setup gnome`, then log out and in again.",
                )))
            }
            answer => answer.map(drop).map_err(failed),
        }
    }

    /// The pid of the process that posted the notification, while it is still on the bus.
    pub fn sender_of(&self, shown: &ShownNotification) -> Option<u32> {
        self.pid_of(&shown.sender).ok()
    }

    /// The pid of the process that draws notifications.
    pub fn notification_service(&self) -> Result<u32> {
        self.pid_of(NAME).map_err(|cause| missing("notification service", &cause))
    }
}
