// This file is made from crates/protocol by `UPDATE_TYPES=1 cargo test --test typescript`.
export {};
