//! `libdesktop_tools`: the host, for an app to embed. The comments here become the header's.

#![allow(unsafe_code, reason = "this crate is the foreign interface")]
#![allow(clippy::missing_safety_doc, reason = "the header states one rule for all strings")]

mod boundary;

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use host::embedding::{CallerHandler, ConfirmationHandlers, request_permission};

use crate::boundary::{
    bytes, c_json, path, return_string, run, run_infallible, survive_broken_pipes,
};

/// Starts the host on the socket at `socket`, and returns at once. Only the program at `client`
/// may connect: a copy of `desktop-tools` under any name, or a program that has one beside it.
/// On macOS a `client` without a slash is the one signing identifier, of the app's own team, that
/// may connect. A start that fails is tried again after 1, 2, 4 and up to 30 seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_start(socket: *const c_char, client: *const c_char) {
    // SAFETY: the header asks for C strings or null.
    let [socket, client] = [socket, client].map(|it| unsafe { bytes(it) }.unwrap_or_default());
    run_infallible("start", |host| {
        survive_broken_pipes();
        host.start(path(socket), path(client));
    });
}

/// Stops the host, and returns at once. Its calls settle first, within 30 seconds; then the state
/// is "stopped".
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_stop() {
    run_infallible("stop", |host| host.stop());
}

/// Tries a failed start again now. If the socket was removed, restarts the host.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_check() {
    run_infallible("check", |host| host.check());
}

/// The status as JSON, for `desktop_tools_free`. Its `state` is "stopped", "starting", "ready",
/// "stopping" or "error".
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_status() -> *mut c_char {
    return_string("status", |host| host.status().to_string())
}

/// Asks the system for "accessibility", "screenRecording" or "eventSynthesizing". The person's
/// answer shows in the status. Linux has no such permissions, so there the status lists this
/// function under `notApplicable`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_permission(kind: *const c_char) {
    // SAFETY: the header asks for a C string or null.
    let kind = unsafe { bytes(kind) }.unwrap_or_default();
    run("permission", |_| request_permission(&String::from_utf8_lossy(kind)));
}

/// Refuses every action through any host on this desktop, or ends that. Reads pass. Before the
/// host runs, true is kept for its start, and false ends no pause of the person's.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_paused(paused: bool) {
    run("set_paused", |host| host.app.set_paused(paused));
}

/// Draws a cursor where each agent acts. It starts false. While this or the highlight is on, a
/// notice names the agent and the stop key before foreground input.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_cursor(shown: bool) {
    run_infallible("set_cursor", |host| host.app.set_cursor(shown));
}

/// Draws an outline with the agent's name round the window that it acts on. It starts false.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_highlight(shown: bool) {
    run_infallible("set_highlight", |host| host.app.set_highlight(shown));
}

/// Lets agents enter passwords that they supply without a confirmation. One from the keyring is
/// always confirmed. It starts false.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_password_autofill(allowed: bool) {
    run_infallible("set_password_autofill", |host| host.app.set_password_autofill(allowed));
}

/// Turns on consent, and puts the app's own windows off limits. `handler` gets each new caller
/// once, as JSON `{key, name, path}`; answer with `desktop_tools_set_callers`. With NULL, as at
/// first, every caller is served.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_caller_handler(
    handler: Option<extern "C" fn(caller: *const c_char)>,
) {
    let handler =
        handler.map(|it| Arc::new(move |json: &str| it(c_json(json).as_ptr())) as CallerHandler);
    run("set_caller_handler", |host| host.app.set_caller_handler(handler));
}

/// Replaces all answers with the JSON list `[{caller, allowed, decided}]`, at once for running
/// calls too. The app stores the list. One that cannot be read allows nobody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_set_callers(json: *const c_char) {
    // SAFETY: the header asks for a C string or null.
    let json = unsafe { bytes(json) }.unwrap_or(b"[]");
    run("set_callers", |host| host.app.set_callers(json));
}

struct Handlers {
    ask: extern "C" fn(u64, *const c_char),
    withdraw: Option<extern "C" fn(u64)>,
}

impl ConfirmationHandlers for Handlers {
    fn ask(&self, id: u64, json: &str) {
        (self.ask)(id, c_json(json).as_ptr());
    }

    fn withdraw(&self, id: u64) {
        self.withdraw.inspect(|withdraw| withdraw(id));
    }
}

/// Has the app ask before a password is entered. `ask` gets JSON `{key, title, message, allow,
/// deny}`, and must return without waiting for the person. `withdraw` ends a question that got no
/// answer. With NULL for `ask`, as at first, the host asks in a dialog of its own.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_set_confirmation_handlers(
    ask: Option<extern "C" fn(id: u64, question: *const c_char)>,
    withdraw: Option<extern "C" fn(id: u64)>,
) {
    let handlers = ask.map(|ask| Arc::new(Handlers { ask, withdraw }) as _);
    run_infallible("set_confirmation_handlers", |host| {
        host.app.confirmations.set_handlers(handlers)
    });
}

/// Gives the person's answer to a question. A late or second answer is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_answer_confirmation(id: u64, allowed: bool) {
    run_infallible("answer_confirmation", |host| host.app.confirmations.answer(id, allowed));
}

/// The last 20 things that agents did, newest first, as JSON `[{time, agent, pid, operation, app,
/// outcome, count}]`, for `desktop_tools_free`.
#[unsafe(no_mangle)]
pub extern "C" fn desktop_tools_activity() -> *mut c_char {
    return_string("activity", |host| host.recent_activity().to_string())
}

/// Also writes the activity to the file at `file`. While that fails, actions are refused. With
/// NULL, as at first, no file is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_set_log(file: *const c_char) {
    // SAFETY: the header asks for a C string or null.
    let file = unsafe { bytes(file) };
    run("set_log", |host| host.app.set_log(file.map(|file| path(file).to_owned())));
}

/// Adds a line of the app's own to that file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_log(text: *const c_char) {
    // SAFETY: the header asks for a C string or null.
    let text = unsafe { bytes(text) };
    run("log", |host| text.map_or(Ok(()), |text| host.app.log(&String::from_utf8_lossy(text))));
}

/// Frees a string from `desktop_tools_status` or `desktop_tools_activity`. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn desktop_tools_free(text: *mut c_void) {
    if !text.is_null() {
        // SAFETY: the header allows only what `return_string` made with `CString::into_raw`.
        drop(unsafe { CString::from_raw(text.cast()) });
    }
}
