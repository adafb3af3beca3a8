//! The tool table, typed arguments and results, codes and framing.
