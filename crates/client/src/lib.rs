//! The Rust client of the host's socket.
