//! `SecItemCopyMatching`.

use std::ptr;

use objc2_core_foundation::{CFBoolean, CFData, CFDictionary, CFRetained, CFString, CFType};
use objc2_security::{
    SecItemCopyMatching, kSecAttrAccount, kSecAttrServer, kSecAttrService, kSecClass,
    kSecClassGenericPassword, kSecClassInternetPassword, kSecMatchLimit, kSecMatchLimitAll,
    kSecMatchLimitOne, kSecReturnAttributes, kSecReturnData,
};
use platform::Realm;

use super::Native;
use super::convert::{owned, plain_or_absent};
use crate::system::{Keychain, KeychainError};
use crate::value::Value;

impl Keychain for Native {
    fn find_secrets(&self, realm: Realm, account: Option<&str>) -> Result<Value, KeychainError> {
        matching(realm, account, false).map(plain_or_absent)
    }

    fn secret(&self, realm: Realm, account: Option<&str>) -> Result<Vec<u8>, KeychainError> {
        let found = matching(realm, account, true)?;
        Ok(found.and_then(|it| it.downcast_ref().map(CFData::to_vec)).unwrap_or_default())
    }
}

/// The data of one item, or the attributes of all.
fn matching(
    realm: Realm,
    account: Option<&str>,
    wants_data: bool,
) -> Result<Option<CFRetained<CFType>>, KeychainError> {
    let (Realm::Service(name) | Realm::Server(name)) = realm;
    let (name, account, mut result) =
        (CFString::from_str(name), account.map(CFString::from_str), ptr::null());
    // SAFETY: the constants are the framework's own, each key has a value of its type, and this is
    // a Copy function.
    unsafe {
        let (class, name_key) = match realm {
            Realm::Service(_) => (kSecClassGenericPassword, kSecAttrService),
            Realm::Server(_) => (kSecClassInternetPassword, kSecAttrServer),
        };
        let (wanted, limit) = match wants_data {
            true => (kSecReturnData, kSecMatchLimitOne),
            false => (kSecReturnAttributes, kSecMatchLimitAll),
        };
        let mut query: Vec<(&CFString, &CFType)> = vec![
            (kSecClass, class),
            (name_key, &name),
            (wanted, CFBoolean::new(true)),
            (kSecMatchLimit, limit),
        ];
        query.extend(account.as_deref().map(|account| (kSecAttrAccount, &**account)));
        let (keys, values): (Vec<_>, Vec<_>) = query.into_iter().unzip();
        match SecItemCopyMatching(
            CFDictionary::from_slices(&keys, &values).as_opaque(),
            &raw mut result,
        ) {
            0 => Ok(owned(result)),
            status => Err(KeychainError(status)),
        }
    }
}
