//! What keeps each side of the C ABI safe from the other.

use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::ptr;
use std::sync::{Arc, LazyLock};

use host::embedding::EmbeddedHost;
use protocol::{Code, Error};

static HOST: LazyLock<Arc<EmbeddedHost>> = LazyLock::new(Arc::default);

/// Runs a function that returns nothing to C. A failure or a panic goes into the status.
pub fn run(function: &str, work: impl FnOnce(&Arc<EmbeddedHost>) -> Result<(), Error>) {
    let result = catch_unwind(AssertUnwindSafe(|| work(&HOST)));
    let report = || HOST.app.report(function, result.unwrap_or(Err(Code::HostFault.into())));
    let _ = catch_unwind(AssertUnwindSafe(report));
}

/// As [`run`], for work that cannot fail.
pub fn run_infallible(function: &str, work: impl FnOnce(&Arc<EmbeddedHost>)) {
    run(function, |host| {
        work(host);
        Ok(())
    });
}

/// Runs a function that returns a string to C, which frees it with `desktop_tools_free`.
pub fn return_string(function: &str, make: impl FnOnce(&EmbeddedHost) -> String) -> *mut c_char {
    let mut given = ptr::null_mut();
    run_infallible(function, |host| given = c_json(&make(host)).into_raw());
    given
}

/// JSON as a C string. JSON escapes NUL, so nothing is lost.
pub fn c_json(json: &str) -> CString {
    CString::new(json).unwrap_or_default()
}

/// # Safety
/// `text` is null, or a C string that lasts for `'a`.
pub unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

pub fn path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Installs a handler for SIGPIPE that does nothing, unless the app has made its own choice. The
/// host writes to sockets and pipes whose readers may have gone, which by default would kill the
/// app. A handler, unlike ignoring the signal, is not passed on to the app's children.
pub fn survive_broken_pipes() {
    extern "C" fn ignore(_signal: c_int) {}

    // SAFETY: all zeros is a valid `sigaction`, both pointers are to it or null, and the handler
    // does nothing.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        if libc::sigaction(libc::SIGPIPE, ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
        {
            action.sa_sigaction = ignore as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_RESTART;
            libc::sigaction(libc::SIGPIPE, &raw const action, ptr::null_mut());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_stays_inside_and_shows_in_the_status() {
        assert!(return_string("activity", |_| panic!("a bug")).is_null());
        assert!(HOST.status()["failed"]["activity"].is_string());
        run("activity", |_| Ok(()));
        assert!(HOST.status()["failed"].is_null());
    }
}
