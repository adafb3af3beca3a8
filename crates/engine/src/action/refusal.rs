//! A refused action, with what stood in its way.

use platform::{App, Code, Error};
use protocol::results::{Action, SecureInputHolder};

use crate::Call;
use crate::rules::{self, Rule, Scope};

/// The refusal for an error that came before anything was sent.
pub fn refusal(call: &Call, error: Error) -> Action {
    let is_secured = error.code == Code::SecureInputActive;
    let mut action = Action::refused(error);
    if is_secured {
        action.details.secure_input_holder = secure_input_holder(call);
    }
    action
}

/// The holder with its front window, as far as the caller may be told of them.
fn secure_input_holder(call: &Call) -> Option<SecureInputHolder> {
    let app = call.desktop.secure_input_holder()?;
    rules::ensure(call, &[Scope::App(app.clone())], Rule::Ask).ok()?;
    let App { process, name, bundle_id } = app;
    let window = rules::windows(call).ok()?.into_iter().find(|it| it.app.process == process);
    Some(SecureInputHolder {
        pid: process.pid,
        name,
        bundle_id,
        window_id: window.as_ref().map(|it| it.id),
        window_title: window.map(|it| it.title).filter(|title| !title.is_empty()),
    })
}
