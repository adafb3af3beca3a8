//! Making sure that it is the person who gives agents more, or lets them go on.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::Path;
use std::time::{Duration, Instant};

use host::{Flag, Grants, SharedFlags, Stored};
use protocol::timing::{
    TERMINAL_CONFIRMATION_LIMIT, TYPE_AHEAD_DISCARD_LIMIT, TYPE_AHEAD_QUIET_TIME,
};
use protocol::{Code, Error};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::termios::{QueueSelector, tcflush};

/// Asks a question on the terminal, and fails unless the person says yes.
pub fn confirm(state: &Path, question: &str) -> Result<(), Error> {
    if let Some(agent) = Grants::read(state).unwrap_or_default().agent_above_us() {
        return Err(refusal(format!("This command runs inside the agent {}.", agent.name)));
    }
    if !stdin().is_terminal() {
        return Err(refusal("This command asks for confirmation, and its input is no terminal."));
    }
    let desktops = match SharedFlags::of_reachable_desktops(state) {
        Err(error) if error.code == Code::NoDisplay => Vec::new(),
        desktops => desktops?,
    };
    let raise = |flags: &SharedFlags| flags.raise(Flag::TerminalQuestion);
    let _raised = desktops.iter().map(raise).collect::<Result<Vec<_>, _>>()?;
    desktops.iter().try_for_each(SharedFlags::wait_for_input_to_end)?;
    discard_typed_ahead()?;

    let _ = write!(stderr(), "{question} [y/N] ");
    let mut answer = String::new();
    if has_input_within(TERMINAL_CONFIRMATION_LIMIT) {
        let _ = stdin().read_line(&mut answer);
    }
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refusal("Nothing was changed.").with_hint("Run it again, and answer y.")),
    }
}

/// Discards the terminal's pending input, since an agent may have typed the command and its answer
/// in one go.
fn discard_typed_ahead() -> Result<(), Error> {
    let started = Instant::now();
    while started.elapsed() < TYPE_AHEAD_DISCARD_LIMIT {
        let had_input = has_input_within(TYPE_AHEAD_QUIET_TIME);
        tcflush(stdin(), QueueSelector::IFlush)
            .map_err(|cause| refusal(format!("The terminal cannot be read: {cause}.")))?;
        if !had_input {
            return Ok(());
        }
    }
    Err(refusal("The terminal gets input without end."))
}

fn has_input_within(limit: Duration) -> bool {
    let (input, limit) = (stdin(), limit.try_into().ok());
    let sources = &mut [PollFd::new(&input, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(sources, limit.as_ref())) != Ok(0)
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::NotConfirmed, message)
}
