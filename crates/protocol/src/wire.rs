//! The socket's messages and framing.
