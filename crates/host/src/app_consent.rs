//! Asking the person whether an agent may use an app, while the call waits.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use engine::Scope;
use parking_lot::Mutex;
use platform::StopToken;
use protocol::timing::{CONSENT_RETRY_TIME, DIALOG_CONFIRMATION_LIMIT};
use protocol::{Code, Error};

use crate::agent::Agent;
use crate::app::{AppIdentity, Catalogue};
use crate::app_rules::AppRules;
use crate::dialog::Question;
use crate::grant::Answer;
use crate::grants::{Grants, nobody_is_approved};
use crate::server::Server;
use crate::shared_flags::Flag;
use crate::stored::Stored;

/// How often a question that waits for another dialog's end checks whether it is still wanted.
const TURN_POLL: Duration = Duration::from_millis(200);

/// The keys of the apps that the person has allowed for one call and its steps.
pub type AllowedOnce = Mutex<HashSet<String>>;

impl Server {
    /// The agent's rules, read anew. None if nothing restricts it by app.
    pub fn app_rules(&self, agent: &Agent, once: &AllowedOnce) -> Result<Option<AppRules>, Error> {
        if self.embedder().is_some() || self.config.allow_all {
            return Ok(None);
        }
        let grants = Grants::read(&self.config.state).map_err(nobody_is_approved)?;
        self.check_answer(agent, grants.most(&agent.key), false)?;
        Ok(grants.of(&agent.key).filter(|grant| !grant.is_unrestricted()).map(|grant| AppRules {
            grant: grant.clone(),
            handle: grants.quoted_handle(agent),
            allowed_once: once.lock().clone(),
            catalogue: Catalogue::current(),
        }))
    }

    /// Asks in one dialog about all the apps of these scopes whose rule says so, and keeps the
    /// answer. Fails if there is none.
    pub fn ask_about_apps(
        &self,
        agent: &Agent,
        scopes: &[Scope],
        once: &AllowedOnce,
        stop: &StopToken,
    ) -> Result<(), Error> {
        let limit = stop.within(DIALOG_CONFIRMATION_LIMIT);
        let open =
            || Ok::<_, Error>(self.app_rules(agent, once)?.map(|it| open_question(it, scopes)));
        let is_open = || open().is_ok_and(|it| it.is_some_and(|(_, apps)| !apps.is_empty()));
        let is_wanted = || limit.check().is_ok() && !self.calls.is_draining() && is_open();
        let turn =
            std::iter::from_fn(|| is_wanted().then(|| self.prompts.turn.try_lock_for(TURN_POLL)));
        let turn = turn.flatten().next();
        let Some((rules, apps)) = open()?.filter(|(_, apps)| !apps.is_empty()) else {
            return Ok(());
        };
        let unanswered = |why: &str| {
            let subjects = Vec::from_iter(apps.iter().map(AppIdentity::in_words)).join(" and ");
            let commands = Vec::from_iter(apps.iter().map(|app| rules.command_to_allow(app)));
            let message = format!(
                "The agent {} needs the person's yes to use {subjects}, and {why}.",
                agent.name
            );
            let hint = format!(
                "Ask them to run {} in a terminal of their own. Then call again.",
                commands.join(" and ")
            );
            stop.check().and(Err(Error::new(Code::AppNotAllowed, message).with_hint(hint)))
        };
        let Some(dialog) = self.dialog() else {
            return unanswered("neither zenity nor kdialog is there to ask with");
        };
        if turn.is_none() || self.was_put_off(agent) {
            return unanswered("they have left a question unanswered within the last minute");
        }
        let attached = self.backend.attached().ok_or(Code::NoDisplay)?;
        let _flag = attached.flags.raise(Flag::Prompt)?;
        let commands = scopes.iter().filter_map(|scope| match scope {
            Scope::Command(words) => Some(words.as_str()),
            _ => None,
        });
        let acts = apps.iter().any(|app| rules.given_by_yes(app) == Answer::Allow);
        let question =
            Question::apps(agent, &apps, &Vec::from_iter(commands), acts, limit.deadline());
        match dialog.ask(&*attached.desktop, &question, &self.view_changes, &is_wanted) {
            Some(Answer::Ask) => once.lock().extend(apps.iter().map(|app| app.key.clone())),
            Some(answer) => {
                let kept =
                    |app| if answer == Answer::Allow { rules.given_by_yes(app) } else { answer };
                Grants::change(&self.config.state, |grants| {
                    apps.iter().for_each(|app| grants.decide_for(agent, app, Some(kept(app))));
                })?;
            }
            None if is_open() => {
                self.prompts.put_off.lock().insert(agent.key.clone(), Instant::now());
                return unanswered("they did not answer");
            }
            None => {}
        }
        Ok(())
    }

    /// An agent that keeps calling must not bring back at once a question that the person put off.
    fn was_put_off(&self, agent: &Agent) -> bool {
        let mut put_off = self.prompts.put_off.lock();
        put_off.retain(|_, since| since.elapsed() < CONSENT_RETRY_TIME);
        put_off.contains_key(&agent.key)
    }
}

/// The apps that the person must be asked about, each once.
fn open_question(rules: AppRules, scopes: &[Scope]) -> (AppRules, Vec<AppIdentity>) {
    let mut apps: Vec<AppIdentity> = Vec::new();
    for (app, answer) in scopes.iter().flat_map(|scope| rules.verdicts(scope)) {
        if answer == Answer::Ask && apps.iter().all(|known| known.key != app.key) {
            apps.push(app);
        }
    }
    (rules, apps)
}
