//! Keeps the host small under glibc, whose allocator holds on to what pictures have used.

#![allow(unsafe_code, reason = "the allocator is tuned through its C interface")]

use std::time::Instant;

use host::Notifier;
use protocol::timing::IDLE_TIME_BEFORE_FREEING_MEMORY;

/// Limits the allocator to one heap. Each call has a new thread, and would otherwise leave the
/// memory of its pictures in one of 8 heaps for each core.
pub fn use_one_heap() {
    // SAFETY: it takes two numbers, and locks the allocator itself.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

/// Gives free memory back to the system each time that `view_changes` has been quiet for
/// [`IDLE_TIME_BEFORE_FREEING_MEMORY`].
pub fn shrink_when_idle(view_changes: Notifier) {
    std::thread::spawn(move || {
        loop {
            let seen_version = view_changes.version();
            if !view_changes.wait(seen_version, Instant::now() + IDLE_TIME_BEFORE_FREEING_MEMORY) {
                // SAFETY: it takes a number, and locks the allocator itself.
                unsafe { libc::malloc_trim(0) };
                view_changes.wait_long(seen_version);
            }
        }
    });
}
