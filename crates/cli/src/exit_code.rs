//! The exit codes of `call`, `do` and `run`.

use protocol::{Outcome, Reply};

pub const USAGE: u8 = 2;
pub const REFUSED: u8 = 3;
pub const UNKNOWN: u8 = 4;
pub const UNMET: u8 = 5;

pub const HELP: &str = "Exit codes: 0 completed or read, 1 error, 2 usage, 3 refused, 4 unknown, 5 wait or expect not met";

pub fn of(reply: &Reply) -> u8 {
    match reply.outcome {
        _ if reply.is_unmet => UNMET,
        Some(Outcome::Refused) => REFUSED,
        Some(Outcome::Unknown) => UNKNOWN,
        Some(Outcome::Completed) | None => u8::from(reply.is_error()),
    }
}
