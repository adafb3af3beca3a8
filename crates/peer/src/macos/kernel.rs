//! What the kernel holds about a running process: its path, and its signature through `csops`.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_int, c_uint, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::{io, mem};

use nix::sys::socket::audit_token_t;

use crate::{LiveSignature, Signer};

pub type CodeHash = [u8; 20];

type ByPid = unsafe extern "C" fn(c_int, c_uint, *mut c_void, usize) -> c_int;
type ByToken =
    unsafe extern "C" fn(c_int, c_uint, *mut c_void, usize, *const audit_token_t) -> c_int;

#[derive(Clone, Copy)]
enum CsOperation {
    Flags = 0,
    Hash = 5,
    Identifier = 11,
    Team = 14,
    Category = 17,
}

pub struct KernelProcess {
    pid: i32,
    token: Option<audit_token_t>,
}

impl KernelProcess {
    pub fn with_token(token: audit_token_t) -> Self {
        let [.., pid, _, _] = token.val;
        Self { pid: pid.cast_signed(), token: Some(token) }
    }

    pub fn with_pid(pid: i32) -> Self {
        Self { pid, token: None }
    }

    pub fn flags(&self) -> io::Result<u32> {
        self.ask(CsOperation::Flags).map(u32::from_ne_bytes)
    }

    pub fn hash(&self) -> io::Result<CodeHash> {
        self.ask(CsOperation::Hash)
    }

    pub fn claimed_signer(&self) -> io::Result<Signer> {
        Ok(Signer {
            team: self.text(CsOperation::Team)?,
            identifier: self.text(CsOperation::Identifier)?,
        })
    }

    pub fn verified_signer(&self) -> Option<Signer> {
        let category = self.ask(CsOperation::Category).map(u32::from_ne_bytes).ok()?;
        LiveSignature { claimed: self.claimed_signer().ok()?, category, flags: self.flags().ok()? }
            .verified()
    }

    fn text(&self, operation: CsOperation) -> io::Result<String> {
        const HEADER: usize = 8;
        let answer: [u8; 1024] = self.ask(operation)?;
        let text = CStr::from_bytes_until_nul(&answer[HEADER..]).map_err(io::Error::other)?;
        Ok(text.to_string_lossy().into_owned())
    }

    fn ask<const SIZE: usize>(&self, operation: CsOperation) -> io::Result<[u8; SIZE]> {
        let mut answer = [0; SIZE];
        let (pid, operation, buffer) = (self.pid, operation as c_uint, answer.as_mut_ptr().cast());
        let status = match &self.token {
            // SAFETY: the function has this type, and writes at most `SIZE` bytes.
            Some(token) => unsafe {
                let ask =
                    mem::transmute::<*mut c_void, ByToken>(private_function(c"csops_audittoken")?);
                ask(pid, operation, buffer, SIZE, token)
            },
            // SAFETY: as above.
            None => unsafe {
                mem::transmute::<*mut c_void, ByPid>(private_function(c"csops")?)(
                    pid, operation, buffer, SIZE,
                )
            },
        };
        if status == 0 { Ok(answer) } else { Err(io::Error::last_os_error()) }
    }
}

fn private_function(name: &CStr) -> io::Result<*mut c_void> {
    // SAFETY: the name is a C string.
    let function = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    let absent = || io::Error::other(format!("this system has no {}", name.to_string_lossy()));
    Some(function).filter(|function| !function.is_null()).ok_or_else(absent)
}

/// The path of a process's executable. None also when the file has been deleted.
pub fn executable(pid: i32) -> Option<PathBuf> {
    path_from(pid, libc::proc_pidpath)
}

/// The name that the executable had, for a process of our own user.
pub fn name(pid: i32) -> Option<PathBuf> {
    path_from(pid, libc::proc_name)
}

fn path_from(
    pid: i32,
    ask: unsafe extern "C" fn(c_int, *mut c_void, u32) -> c_int,
) -> Option<PathBuf> {
    const SIZE: u32 = libc::PROC_PIDPATHINFO_MAXSIZE.unsigned_abs();
    let mut path = [0_u8; SIZE as usize];
    // SAFETY: both functions write at most `SIZE` bytes, and need the zeros after a name.
    let length = unsafe { ask(pid, path.as_mut_ptr().cast(), SIZE) };
    let path = path.get(..length.try_into().ok()?).filter(|path| !path.is_empty())?;
    Some(OsStr::from_bytes(path).into())
}
