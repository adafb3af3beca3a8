// The Desktop Tools host, for an app to embed.
// Made from crates/ffi by `UPDATE_DOCS=1 cargo test --test header`.
//
// Any thread may call any function, also from a callback. Callbacks come on the host's threads.
// On macOS the host needs the app's main run loop, also to stop. Never block the main thread on it.
// A string is NULL or ends with NUL, and is needed only until the function or callback returns.
// A function that fails is listed under `failed` in the status, until it next succeeds.

#ifndef DESKTOP_TOOLS_H
#define DESKTOP_TOOLS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts the host on the socket at `socket`, and returns at once. Only the program at `client`
// may connect: a copy of `desktop-tools` under any name, or a program that has one beside it.
// On macOS a `client` without a slash is the one signing identifier, of the app's own team, that
// may connect. A start that fails is tried again after 1, 2, 4 and up to 30 seconds.
void desktop_tools_start(const char *socket, const char *client);

// Stops the host, and returns at once. Its calls settle first, within 30 seconds; then the state
// is "stopped".
void desktop_tools_stop(void);

// Tries a failed start again now. If the socket was removed, restarts the host.
void desktop_tools_check(void);

// The status as JSON, for `desktop_tools_free`. Its `state` is "stopped", "starting", "ready",
// "stopping" or "error".
char *desktop_tools_status(void);

// Asks the system for "accessibility", "screenRecording" or "eventSynthesizing". The person's
// answer shows in the status. Linux has no such permissions, so there the status lists this
// function under `notApplicable`.
void desktop_tools_permission(const char *kind);

// Refuses every action through any host on this desktop, or ends that. Reads pass. Before the
// host runs, true is kept for its start, and false ends no pause of the person's.
void desktop_tools_set_paused(bool paused);

// Draws a cursor where each agent acts. It starts false. While this or the highlight is on, a
// notice names the agent and the stop key before foreground input.
void desktop_tools_set_cursor(bool shown);

// Draws an outline with the agent's name round the window that it acts on. It starts false.
void desktop_tools_set_highlight(bool shown);

// Lets agents enter passwords that they supply without a confirmation. One from the keyring is
// always confirmed. It starts false.
void desktop_tools_set_password_autofill(bool allowed);

// Turns on consent, and puts the app's own windows off limits. `handler` gets each new caller
// once, as JSON `{key, name, path}`; answer with `desktop_tools_set_callers`. With NULL, as at
// first, every caller is served.
void desktop_tools_set_caller_handler(void (*handler)(const char *caller));

// Replaces all answers with the JSON list `[{caller, allowed, decided}]`, at once for running
// calls too. The app stores the list. One that cannot be read allows nobody.
void desktop_tools_set_callers(const char *json);

// Has the app ask before a password is entered. `ask` gets JSON `{key, title, message, allow,
// deny}`, and must return without waiting for the person. `withdraw` ends a question that got no
// answer. With NULL for `ask`, as at first, the host asks in a dialog of its own.
void desktop_tools_set_confirmation_handlers(void (*ask)(uint64_t id, const char *question),
                                             void (*withdraw)(uint64_t id));

// Gives the person's answer to a question. A late or second answer is ignored.
void desktop_tools_answer_confirmation(uint64_t id, bool allowed);

// The last 20 things that agents did, newest first, as JSON `[{time, agent, pid, operation, app,
// outcome, count}]`, for `desktop_tools_free`.
char *desktop_tools_activity(void);

// Also writes the activity to the file at `file`. While that fails, actions are refused. With
// NULL, as at first, no file is written.
void desktop_tools_set_log(const char *file);

// Adds a line of the app's own to that file.
void desktop_tools_log(const char *text);

// Frees a string from `desktop_tools_status` or `desktop_tools_activity`. NULL is ignored.
void desktop_tools_free(void *text);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DESKTOP_TOOLS_H */
