//! Single questions that the app puts to the person for us.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use platform::{Notifier, StopToken};
use serde_json::json;

use crate::dialog::{ALLOW, DENY, Question, TITLE};
use crate::grant::Answer;

/// The app's callbacks for a single question.
pub trait ConfirmationHandlers: Send + Sync {
    fn ask(&self, id: u64, json: &str);

    /// Tells the app that the question has ended without an answer.
    fn withdraw(&self, id: u64);
}

#[derive(Default)]
pub struct Confirmations {
    handlers: Mutex<Option<Arc<dyn ConfirmationHandlers>>>,
    open: Mutex<HashMap<u64, (Option<Answer>, Notifier)>>,
    last_id: AtomicU64,
}

/// A way to ask the person through the app, with the handlers that it had set just then.
pub(crate) struct AppPrompt<'a>(&'a Confirmations, Arc<dyn ConfirmationHandlers>);

impl Confirmations {
    /// Sets the callbacks by which the app asks. Without handlers, the desktop's dialog program
    /// asks.
    pub fn set_handlers(&self, handlers: Option<Arc<dyn ConfirmationHandlers>>) {
        *self.handlers.lock() = handlers;
    }

    /// Takes the person's answer. Only the first answer to an open question counts.
    pub fn answer(&self, id: u64, is_allowed: bool) {
        if let Some((answer, notifier)) = self.open.lock().get_mut(&id) {
            answer.get_or_insert(if is_allowed { Answer::Allow } else { Answer::Deny });
            notifier.notify();
        }
    }

    pub(crate) fn app_prompt(&self) -> Option<AppPrompt<'_>> {
        Some(AppPrompt(self, self.handlers.lock().clone()?))
    }
}

impl AppPrompt<'_> {
    pub fn ask(&self, question: &Question, answer_limit: &StopToken) -> Option<Answer> {
        let Self(Confirmations { open, last_id, .. }, handlers) = self;
        let id = last_id.fetch_add(1, Ordering::Relaxed) + 1;
        open.lock().insert(id, (None, answer_limit.notifier().clone()));
        let request = json!({
            "key": "fill_password", "title": TITLE, "message": question.text, "allow": ALLOW, "deny": DENY,
        });
        handlers.ask(id, &request.to_string());
        let answer = answer_limit.wait_for(|| open.lock().get(&id)?.0).ok();
        open.lock().remove(&id);
        if answer.is_none() {
            handlers.withdraw(id);
        }
        answer
    }
}
