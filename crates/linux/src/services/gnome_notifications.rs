//! GNOME Shell's notifications, through our extension.
//!
//! The bus shows too little of them. GTK's apps use a service of their own that never tells of a
//! closing, and only the sender of a notification may close it.

use platform::{Code, Error, Notification, WriteError};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ServiceObject, Services, failed};
use crate::wayland::GNOME_EXTENSION;

const EXTENSION: ServiceObject = ServiceObject {
    service: GNOME_EXTENSION.0,
    path: GNOME_EXTENSION.1,
    interface: GNOME_EXTENSION.2,
};

#[derive(Deserialize)]
struct Listed {
    number: u64,
    app: String,
    title: String,
    body: String,
    buttons: Vec<String>,
}

impl Services {
    fn ask_extension(&self, request: &Value) -> zbus::Result<String> {
        self.call(EXTENSION, "Ask", &request.to_string())
    }

    /// Each notification with the extension's number for it, oldest first. None where the extension
    /// does not answer.
    pub(super) fn gnome_notifications(&self) -> Option<Vec<(u64, Notification)>> {
        let listed = self.ask_extension(&json!({"do": "notifications"})).ok()?;
        let describe = |Listed { number, app, title, body, buttons }| {
            let id = format!("g{number}");
            (number, Notification { id, app, title, body, opens: false, buttons })
        };
        Some(serde_json::from_str::<Vec<_>>(&listed).ok()?.into_iter().map(describe).collect())
    }

    pub(super) fn close_gnome_notification(&self, number: u64) -> Result<(), WriteError> {
        let answer = self.ask_extension(&json!({"do": "closeNotification", "to": number}));
        match answer.map_err(failed)?.as_str() {
            "true" => Ok(()),
            _ => Err(WriteError::Rejected(Error::new(
                Code::ItemNotFound,
                "The notification has gone.",
            ))),
        }
    }
}
