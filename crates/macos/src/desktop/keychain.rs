//! Stored passwords. macOS itself asks the person before it hands one out.

use std::sync::{Arc, mpsc};

use platform::timing::MACOS_KEYCHAIN_PROMPT_LIMIT;
use platform::{Code, Error, Realm, Result, StoredPassword};

use super::Mac;
use crate::system::KeychainError;
use crate::value::Value;

const NOT_FOUND: KeychainError = KeychainError(-25300);

/// Identifies a stored password: whether it is a server's, the server's or service's name, and the
/// account.
type PasswordKey = (bool, String, Option<String>);

impl Mac {
    pub(super) fn passwords(
        &self,
        realm: Realm,
        account: Option<&str>,
    ) -> Result<Vec<StoredPassword>> {
        let found = match self.system.find_secrets(realm, account) {
            Err(NOT_FOUND) => Value::Absent,
            found => found?,
        };
        let (Realm::Service(name) | Realm::Server(name)) = realm;
        // The keys are the values of kSecAttrAccount and kSecAttrLabel.
        let describe = |item: &Value| {
            let address = (matches!(realm, Realm::Server(_)), name, item.get("acct").text());
            let label = item.get("labl").text().unwrap_or(name).to_owned();
            StoredPassword { address: serde_json::json!(address).to_string(), label }
        };
        Ok(found.list().iter().map(describe).collect())
    }

    pub(super) fn password(&self, stored: &StoredPassword) -> Result<String> {
        let refusal = |message| Error::new(Code::FillRefused, message);
        let (is_server, name, account): PasswordKey =
            serde_json::from_str(&stored.address).map_err(|_| NOT_FOUND)?;
        let (system, (sender, receiver)) = (Arc::clone(&self.system), mpsc::channel());
        let ask = move || {
            let realm = if is_server { Realm::Server(&name) } else { Realm::Service(&name) };
            let _ = sender.send(system.secret(realm, account.as_deref()));
        };
        // Without a thread the channel is closed at once.
        let _ = std::thread::Builder::new().name("keychain".to_owned()).spawn(ask);
        let secret = receiver
            .recv_timeout(MACOS_KEYCHAIN_PROMPT_LIMIT)
            .map_err(|_| refusal("The Keychain's question was not answered."))?;
        String::from_utf8(secret?).map_err(|_| refusal("The stored password is no text."))
    }
}

impl From<KeychainError> for Error {
    fn from(KeychainError(status): KeychainError) -> Self {
        let message = match status {
            -128 | -25293 => {
                "The person did not let the Keychain hand out the password.".to_owned()
            }
            -25300 => "The password is no longer in the Keychain.".to_owned(),
            -25308 => "The Keychain is locked, and cannot ask the person.".to_owned(),
            _ => format!("The Keychain failed with status {status}."),
        };
        Self::new(Code::FillRefused, message)
    }
}
