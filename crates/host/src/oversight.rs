//! One call under the person's eye: their say in each step, and its lines in the log.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use engine::Caller;
use parking_lot::Mutex;
use platform::{Mode, StopToken};
use protocol::{Code, Effect, Error, Reply, Tool};

use crate::activity::Entry;
use crate::agent::{Agent, printable};
use crate::backend::Attached;
use crate::dialog::Question;
use crate::grants::Answer;
use crate::server::Server;
use crate::signs::{Sign, Signs};

/// They show nothing of a window's content, and would crowd out the rest.
const UNLOGGED: [&str; 2] = ["desktop_apps", "desktop_windows"];

/// It leaves the rest of a call's usual deadline for the input.
const ANSWERING_TIME: Duration = Duration::from_secs(40);

pub struct Oversight {
    pub effect: Effect,
    server: Arc<Server>,
    agent: Arc<Agent>,
    /// The agent's name, with what it calls itself.
    shown_name: String,
    entry: Mutex<Entry>,
    intent_is_logged: AtomicBool,
}

impl Oversight {
    pub fn new(
        server: &Arc<Server>,
        (agent, pid): (&Arc<Agent>, i32),
        label: Option<&str>,
        tool: &Tool,
        effect: Effect,
    ) -> Self {
        let label = label.map(|label| printable(&format!("{:.40}", label.trim())));
        let label = label.filter(|label| !label.is_empty() && *label != agent.name);
        let name = &agent.name;
        Self {
            effect,
            shown_name: label.as_ref().map_or(name.clone(), |label| format!("{name} ({label})")),
            entry: Mutex::new(Entry::intent(agent, pid, label, tool.name)),
            server: server.clone(),
            agent: agent.clone(),
            intent_is_logged: AtomicBool::new(false),
        }
    }

    pub fn shown_name(&self) -> &str {
        &self.shown_name
    }

    pub fn conclude(&self, reply: &Reply) {
        let mut entry = self.entry.lock();
        entry.conclude(reply);
        if self.effect == Effect::Save {
            entry.conclude_saving(reply, self.intent_is_logged.load(Ordering::Relaxed));
        }
        if !UNLOGGED.contains(&entry.tool.as_str()) || entry.code.is_some() {
            // Where input was sent, its intent stands, and reads as unknown.
            let _ = self.server.activity.record(&entry);
        }
        self.server.news.notify();
    }

    fn signs(&self) -> Result<Signs, Error> {
        Ok(self.server.backend.attached().ok_or(Code::NoDisplay)?.signs.clone())
    }
}

impl Caller for Oversight {
    fn key(&self) -> &str {
        &self.agent.key
    }

    fn concerns(&self, app: &str) {
        self.entry.lock().app = Some(format!("{app:.100}"));
    }

    fn may_look(&self) -> Result<(), Error> {
        self.server.check_rights(&self.agent, false)
    }

    fn may_send(&self, mode: Mode) -> Result<(), Error> {
        self.server.check_rights(&self.agent, true)?;
        let signs = self.signs()?;
        if signs.is_paused()? {
            return Err(Code::Paused.into());
        }
        let message = if signs.is_raised(Sign::Question)? {
            "No input is sent while Desktop Tools asks the person a question on a terminal."
        } else if mode == Mode::Foreground && signs.is_raised(Sign::Prompt)? {
            "No foreground input is sent while Desktop Tools' own prompt or menu is open."
        } else {
            return Ok(());
        };
        Err(Error::new(Code::SelfTargetRefused, message)
            .with_hint("Call again once the person has answered."))
    }

    fn begin_input(&self) -> Result<Box<dyn Send>, Error> {
        if !self.intent_is_logged.swap(true, Ordering::Relaxed) {
            self.server.activity.record(&self.entry.lock())?;
        }
        Ok(Box::new(self.signs()?.sending()?))
    }

    /// Also with `--allow-all`, which is about who may act and not about secrets.
    fn confirm(&self, deed: &str, stop: &StopToken) -> Result<(), Error> {
        let refusal = |message: &str| Error::new(Code::FillRefused, message);
        let attached = self.server.backend.attached().ok_or(Code::NoDisplay)?;
        let Attached { desktop, signs, .. } = &*attached;
        let _sign = signs.raise(Sign::Prompt)?;
        let patience = stop.within(ANSWERING_TIME);
        let question = Question::once(&self.agent, deed, patience.deadline());
        let answer = match self.server.embedder().and_then(|app| app.confirmations.asker()) {
            Some(asker) => {
                let _guard = signs.raise(Sign::Asker)?;
                asker.ask(&question, &patience)
            }
            None => self
                .server
                .dialog()
                .ok_or_else(|| {
                    refusal("Neither zenity nor kdialog is there to ask the person with.")
                })?
                .ask(&**desktop, &question, stop.notifier(), &|| patience.check().is_ok()),
        };
        match answer {
            Some(Answer::Allow) => Ok(()),
            Some(_) => Err(refusal("The person said no.")),
            None => stop.check().and(Err(refusal("The person did not answer."))),
        }
    }

    fn may_supply_passwords(&self) -> bool {
        self.server.embedder().is_some_and(|app| app.autofills_passwords())
    }

    fn asks_for_a_host(&self, pid: u32) -> bool {
        self.signs().and_then(|signs| signs.is_raised_by(Sign::Asker, pid)).unwrap_or(true)
    }

    fn has_person(&self) -> bool {
        !self.server.config.private_desktop
    }

    fn tray_is_shown(&self) -> bool {
        self.signs().and_then(|signs| signs.is_raised(Sign::Tray)).unwrap_or(true)
    }
}
