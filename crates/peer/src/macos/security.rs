//! The Security framework's verdict on a signature. It reads the file, and never the network.

#![allow(unsafe_code)]

use std::path::Path;
use std::ptr::{self, NonNull};

use nix::sys::socket::audit_token_t;
use objc2_core_foundation::{CFData, CFDictionary, CFRetained, CFString, CFType, CFURL, Type};
use objc2_security::{
    SecCSFlags, SecCode, SecRequirement, SecStaticCode, kSecCSBasicValidateOnly,
    kSecCSSigningInformation, kSecCodeInfoIdentifier, kSecCodeInfoTeamIdentifier,
    kSecCodeInfoUnique, kSecGuestAttributeAudit,
};

use super::kernel::CodeHash;
use crate::{Requirement, Signer};

const NO_FLAGS: SecCSFlags = SecCSFlags::empty();
const SUCCESS: i32 = 0;

pub struct SignedProcess(CFRetained<SecCode>);

impl SignedProcess {
    pub fn of(token: &audit_token_t) -> Option<Self> {
        let token = CFData::from_bytes(token.val.map(u32::to_ne_bytes).as_flattened());
        // SAFETY: the key is a constant of the framework, its value is a token's bytes, and the
        // function copies its result.
        let code = unsafe {
            let attributes = CFDictionary::from_slices(&[kSecGuestAttributeAudit], &[&*token]);
            let attributes = Some(attributes.as_opaque());
            copied(|code| SecCode::copy_guest_with_attributes(None, attributes, NO_FLAGS, code))
        };
        code.map(Self)
    }

    /// The file at its path, which is read once and is then the one that is judged.
    pub fn file(&self) -> Option<SignedFile> {
        // SAFETY: the function copies its result.
        unsafe { copied(|file| self.0.copy_static_code(NO_FLAGS, file.cast())) }.map(SignedFile)
    }

    /// Whether the process's signature meets the requirement. The kernel must also hold that its
    /// pages are as they were signed.
    pub fn satisfies(&self, requirement: &Requirement) -> bool {
        // SAFETY: both are live objects.
        compile(requirement).is_some_and(|requirement| unsafe {
            self.0.check_validity(SecCSFlags::NoNetworkAccess, Some(&requirement)) == SUCCESS
        })
    }
}

pub struct SignedFile(CFRetained<SecStaticCode>);

impl SignedFile {
    pub fn at(path: &Path) -> Option<Self> {
        let url = CFURL::from_file_path(path)?;
        // SAFETY: the function creates its result.
        unsafe { copied(|file| SecStaticCode::create_with_path(&url, NO_FLAGS, file.cast())) }
            .map(Self)
    }

    pub fn hash(&self) -> Option<CodeHash> {
        // SAFETY: the key is a constant of the framework.
        let hash = self.information(NO_FLAGS)?.get(unsafe { kSecCodeInfoUnique })?;
        hash.downcast_ref::<CFData>()?.to_vec().try_into().ok()
    }

    pub fn claimed_signer(&self) -> Option<Signer> {
        let information = self.information(SecCSFlags(kSecCSSigningInformation))?;
        let text = |key| Some(information.get(key)?.downcast_ref::<CFString>()?.to_string());
        // SAFETY: the keys are constants of the framework.
        let (team, identifier) = unsafe { (kSecCodeInfoTeamIdentifier, kSecCodeInfoIdentifier) };
        Some(Signer { team: text(team)?, identifier: text(identifier)? })
    }

    /// Whether the file's signature meets the requirement. This judges the signature alone, and the
    /// kernel checks the pages when they run.
    pub fn satisfies(&self, requirement: &Requirement) -> bool {
        let flags = SecCSFlags(kSecCSBasicValidateOnly) | SecCSFlags::NoNetworkAccess;
        // SAFETY: both are live objects.
        compile(requirement).is_some_and(|requirement| unsafe {
            self.0.check_validity(flags, Some(&requirement)) == SUCCESS
        })
    }

    fn information(&self, flags: SecCSFlags) -> Option<CFRetained<CFDictionary<CFString, CFType>>> {
        // SAFETY: the function copies its result, a dictionary whose keys are strings.
        unsafe { copied(|found| SecCode::copy_signing_information(&self.0, flags, found.cast())) }
    }
}

pub fn compile(requirement: &Requirement) -> Option<CFRetained<SecRequirement>> {
    let text = CFString::from_str(&requirement.to_string());
    // SAFETY: the function creates its result.
    unsafe { copied(|compiled| SecRequirement::create_with_string(&text, NO_FLAGS, compiled)) }
}

/// # Safety
/// If `call` succeeds, it has left null or written a `T` that the caller owns.
unsafe fn copied<T: Type>(call: impl FnOnce(NonNull<*mut T>) -> i32) -> Option<CFRetained<T>> {
    let mut result = ptr::null_mut();
    let status = call(NonNull::from(&mut result));
    // SAFETY: the caller vouches for it.
    NonNull::new(result).filter(|_| status == SUCCESS).map(|it| unsafe { CFRetained::from_raw(it) })
}
