//! Pressing Enter in a field whose new text has read back.

use platform::{
    Checks, Chord, Code, Delivery, Error, Gesture, Key, NamedKey, Node, Receipt, Recheck, Result,
    Window,
};
use protocol::results::Action;
use protocol::timing::APP_ANSWER_LIMIT;
use protocol::{Evidence, Outcome};

use super::secrets::refuse_secure;
use super::{ActionLocks, ReadBack, Sequel, refuse_blocked};
use crate::Call;
use crate::guard::Permission;
use crate::inventory::same_window;

/// `earlier` has the desktop's windows before the text was sent.
pub fn sequel(text: ReadBack, earlier: Vec<Window>) -> Sequel {
    Box::new(move |call, locks, window, action| {
        if let Some(error) = action.error().cloned() {
            let message = format!("{} Enter was not pressed.", error.message);
            return action.cut_short(Error { message, ..error });
        }
        let permission = Permission::new(call, locks.session().mode());
        let checks = FieldChecks { call, window, earlier: &earlier, text: &text, permission };
        judge(press_enter(&checks, locks), action);
        if action.outcome() == Outcome::Completed {
            call.desktop.settle(window, call.stop);
        }
    })
}

fn press_enter(checks: &FieldChecks, locks: &ActionLocks) -> Delivery<Receipt> {
    match checks.field() {
        Ok(field) => locks.send(checks.call, checks.window, &enter_in(field), checks),
        Err(error) => Delivery::NotSent(error),
    }
}

pub fn enter_in(field: Node) -> Gesture {
    let chord = Chord { key: Key::Named(NamedKey::Enter), modifiers: Vec::new() };
    Gesture::KeyOn { control: Box::new(field), chord }
}

fn judge(delivery: Delivery<Receipt>, action: &mut Action) {
    let stopped = |what: &str, error: Error| {
        let message = format!("The text was entered, and Enter {what}. {}", error.message);
        Error { message, ..error }
    };
    match delivery {
        Delivery::Sent(receipt) if receipt.acknowledged => {
            action.complete(Evidence::AppAcknowledged);
        }
        Delivery::Sent(_) => action.mark_unknown(Code::DesktopActionUnverified.into()),
        Delivery::Unanswered(error) => action.mark_unknown(error),
        Delivery::NotSent(error) => action.cut_short(stopped("was not pressed", error)),
        Delivery::CutShort { error, .. } => {
            action.cut_short(stopped("may not have been pressed", error));
        }
    }
}

/// What must hold until Enter goes out, also once the field has been given the focus.
struct FieldChecks<'a> {
    call: &'a Call<'a>,
    window: &'a Window,
    earlier: &'a [Window],
    text: &'a ReadBack,
    permission: Permission<'a>,
}

impl FieldChecks<'_> {
    /// The field, if it still holds the text and the app has opened no window over it.
    fn field(&self) -> Result<Node> {
        let (Call { desktop, stop, .. }, window) = (self.call, self.window);
        desktop.await_new_windows(window, &stop.within(APP_ANSWER_LIMIT));
        let windows = desktop.windows()?;
        let now = windows.iter().find(|now| same_window(now, window));
        refuse_blocked(self.call, now.ok_or(Code::WindowNotFound)?, &windows)?;
        let is_new = |one: &Window| {
            (one.app.process == window.app.process || one.parent == Some(window.id))
                && !self.earlier.iter().any(|known| same_window(known, one))
        };
        if windows.iter().any(is_new) {
            return Err(Error::new(Code::FocusChanged, "The app opened another window."));
        }
        let field = desktop.probe(window, &self.text.field, stop)?;
        refuse_secure(&field)?;
        if field.disabled || field.value.as_ref().is_some_and(|it| !self.text.accepts(it)) {
            return Err(Error::new(Code::ElementChanged, "The field has changed since."));
        }
        Ok(field)
    }
}

impl Checks for FieldChecks<'_> {
    fn permission(&self) -> Result<()> {
        self.permission.permission()
    }

    fn target(&self, _: Recheck) -> Result<()> {
        self.field().map(drop)
    }

    fn between_batches(&self) -> Result<()> {
        self.field().map(drop)
    }
}
