//! Stored passwords, from the Secret Service.

use std::collections::HashMap;

use platform::{Code, Error, Realm, Result, StoredPassword};
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};

use super::{ServiceObject, Services, missing};

const SERVICE: ServiceObject = ServiceObject {
    service: "org.freedesktop.secrets",
    path: "/org/freedesktop/secrets",
    interface: "org.freedesktop.Secret.Service",
};
const ITEM: &str = "org.freedesktop.Secret.Item";
/// The attributes that may hold an account. The standard names none, and these are what libraries
/// use.
const ACCOUNT_NAMES: [&str; 3] = ["account", "username", "user"];

impl Services {
    pub fn find_passwords(
        &self,
        realm: Realm,
        account: Option<&str>,
    ) -> Result<Vec<StoredPassword>> {
        let attribute = match realm {
            Realm::Service(name) => ("service", name),
            Realm::Server(name) => ("server", name),
        };
        let (mut paths, mut is_locked) = (Vec::new(), false);
        for name in ACCOUNT_NAMES {
            let wanted: HashMap<_, _> =
                [attribute].into_iter().chain(account.map(|it| (name, it))).collect();
            let (open, locked): (Vec<OwnedObjectPath>, Vec<OwnedObjectPath>) =
                self.call(SERVICE, "SearchItems", &wanted).map_err(unreachable)?;
            is_locked |= !locked.is_empty();
            paths.extend(open.iter().map(|path| path.to_string()));
        }
        if is_locked {
            return Err(Error::new(Code::FillRefused, "The keyring is locked.")
                .with_hint("Ask the person to unlock it."));
        }
        paths.sort();
        paths.dedup();
        let describe = |address: String| {
            let label = self
                .property(ServiceObject { path: &address, interface: ITEM, ..SERVICE }, "Label");
            Ok(StoredPassword { label: label.map_err(unreachable)?, address })
        };
        paths.into_iter().map(describe).collect()
    }

    /// Reads a password. It crosses the session bus unencrypted, but any program of this user could
    /// ask for it anyway.
    pub fn reveal_password(&self, password: &StoredPassword) -> Result<String> {
        let (_, session): (OwnedValue, OwnedObjectPath) =
            self.call(SERVICE, "OpenSession", &("plain", Value::from(""))).map_err(unreachable)?;
        let secret = self.call(
            ServiceObject { path: &password.address, interface: ITEM, ..SERVICE },
            "GetSecret",
            &session,
        );
        let _ = self.send(
            ServiceObject {
                path: &session,
                interface: "org.freedesktop.Secret.Session",
                ..SERVICE
            },
            "Close",
            &(),
        );
        let ((_, _, bytes, _),): ((OwnedObjectPath, Vec<u8>, Vec<u8>, String),) =
            secret.map_err(unreachable)?;
        String::from_utf8(bytes)
            .map_err(|_| Error::new(Code::FillRefused, "The stored secret is no text."))
    }
}

fn unreachable(cause: zbus::Error) -> Error {
    missing("keyring", &cause).with_hint("Ask the person to enter the password.")
}
