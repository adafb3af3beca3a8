//! The tool reference, generated from the table.
