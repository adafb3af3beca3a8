//! Why a window has no tree, and what would give it one.

use platform::{Code, Error, Process, Result};

use super::bus::{BusClient, Pending, pipelined};
use super::object::{Object, States};
use crate::apps;
use crate::apps::describing::SWITCHES;
use crate::toolkit::{Toolkit, TreeSupport};

const DEEPEST_PLUG: usize = 6;
const RESTART: &str = "Start the app again with desktop_launch.";

/// Whether it is certain that the process will describe no window.
pub fn is_ruled_out(process: Process) -> bool {
    match Toolkit::of(process).tree.support {
        TreeSupport::Never => true,
        TreeSupport::Library { names, .. } => {
            !names.iter().all(|it| apps::has_library(process.pid, it))
        }
        _ => false,
    }
}

/// Fails for a window that must not be read. It asks only for children and states.
pub fn refuse_harmful(client: &BusClient, process: Process, frame: &Object) -> Result<()> {
    let TreeSupport::NotWithPlug(reason) = Toolkit::of(process).tree.support else { return Ok(()) };
    let mut level = vec![frame.clone()];
    for _ in 0..DEEPEST_PLUG {
        level = pipelined(&level, |it| client.children(it), Pending::objects)?.concat();
        let states = pipelined(&level, |it| client.states(it), Pending::states)?;
        if states.into_iter().flatten().any(States::is_empty) {
            return Err(Error::new(Code::NoAccessibilityTree, reason));
        }
    }
    Ok(())
}

/// The error for a window without a tree. Its app describes `top_levels` windows, and `fitting` of
/// them could be this one.
pub fn no_tree_error(process: Process, top_levels: usize, fitting: usize) -> Error {
    let is_set = |(name, value): &(&str, &str)| {
        apps::variable(process.pid, name).is_some_and(|it| it == *value)
    };
    let switched_off;
    let (reason, cure) = match Toolkit::of(process).tree.support {
        _ if fitting > 0 => (
            "The app has several windows of this title and size, and their controls cannot be told apart.",
            Some("Give one of them another size with desktop_resize."),
        ),
        _ if top_levels > 0 => ("The app describes other windows, but not this one.", None),
        TreeSupport::Never => ("The app's toolkit describes no controls.", None),
        TreeSupport::Library { reason, cure, .. } if is_ruled_out(process) => (reason, Some(cure)),
        TreeSupport::DecidedAtStart(reason) => (reason, Some(RESTART)),
        _ if let Some((name, value)) = SWITCHES.into_iter().find(is_set) => {
            switched_off =
                format!("The app was started with {name}={value}, which hides its controls.");
            (switched_off.as_str(), Some(RESTART))
        }
        _ => ("The app is not on the accessibility bus.", None),
    };
    let error = Error::new(Code::NoAccessibilityTree, reason);
    match cure {
        Some(cure) => {
            let hint = format!("{cure} Until then: {}", error.hint);
            error.with_hint(hint)
        }
        None => error,
    }
}
