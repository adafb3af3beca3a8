//! One function for each row of the tool table.

mod inspect;
mod keyboard;
mod launch;
mod listing;
mod pointer;
mod screen;
mod wait;

use platform::Result;
use protocol::{Reply, Request};

use crate::{Call, guard};

/// An error from an action means that nothing was sent.
pub fn run(call: &Call, request: Request) -> Result<Reply> {
    call.stop.check()?;
    if !matches!(request, Request::Apps(_) | Request::Windows(_)) {
        guard::may_look(call)?;
    }
    match request {
        Request::Apps(arguments) => listing::apps(call, &arguments),
        Request::Windows(arguments) => listing::windows(call, &arguments),
        Request::Screen(arguments) => screen::screen(call, &arguments),
        Request::Inspect(arguments) => inspect::inspect(call, &arguments),
        Request::Wait(arguments) => wait::wait(call, &arguments),
        Request::Launch(arguments) => launch::launch(call, &arguments),
        Request::Click(arguments) => pointer::click(call, &arguments),
        Request::Scroll(arguments) => pointer::scroll(call, &arguments),
        Request::Drag(arguments) => pointer::drag(call, &arguments),
        Request::Type(arguments) => keyboard::replace(call, &arguments),
        Request::Insert(arguments) => keyboard::insert(call, &arguments),
        Request::Key(arguments) => keyboard::key(call, &arguments),
    }
}
