//! The socket that serves the engine to approved agents.
