//! Every tool, written once, and the contract that they keep.
