//! One agent's rules, applied to what a call is about.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use engine::{Rule, Rules, Scope};
use platform::{App, Process, Program};
use protocol::{Code, Error};

use crate::app::{AppIdentity, Catalogue, UNKNOWN, file_of, names_password_manager};
use crate::grant::{Answer, Grant};

/// An agent's rules at one moment.
pub struct AppRules {
    pub grant: Grant,
    /// What to call the agent in a command.
    pub handle: String,
    /// The keys of the apps that the person has allowed for this one call.
    pub allowed_once: HashSet<String>,
    pub catalogue: Arc<Catalogue>,
}

/// An app that a scope concerns, with what holds for it.
pub type Verdict = (AppIdentity, Answer);

impl AppRules {
    /// All that has a say about the scope. The least of the answers holds.
    pub fn verdicts(&self, scope: &Scope) -> Vec<Verdict> {
        let mut verdicts = match scope {
            Scope::App(app) => {
                let own = self.usual(self.running(app.process));
                std::iter::once(own).chain(self.claim_of(app)).collect()
            }
            Scope::Helper(app) => {
                let own = self.exception(self.running(app.process));
                own.into_iter().chain(self.claim_of(app)).collect()
            }
            // Portals and relays run all the time, and show only what another process asks for.
            Scope::Unlisted(process) => Some(self.running(*process))
                .filter(|app| !app.is_portal() && !app.is_unidentified())
                .map_or_else(Vec::new, |app| vec![self.usual(app)]),
            Scope::Program(program) => vec![self.usual(self.catalogue.launched(program).0)],
            Scope::Launch { program, opens_document } => self.launch(program, *opens_document),
            Scope::Command(_) => vec![self.usual(AppIdentity::commands())],
            Scope::AnyCommand => {
                let commands = self.usual(AppIdentity::commands());
                Vec::from_iter((commands.1 == Answer::Deny).then_some(commands))
            }
            Scope::Sender { process, has_window, name } => self.sender(*process, *has_window, name),
            Scope::Desktop => vec![self.usual(AppIdentity::desktop())],
        };
        for (app, answer) in &mut verdicts {
            if *answer == Answer::Ask && self.allowed_once.contains(&app.key) {
                *answer = self.given_by_yes(app);
            }
        }
        verdicts
    }

    /// What the person's yes to a question about the app gives. It makes no observer act.
    pub fn given_by_yes(&self, app: &AppIdentity) -> Answer {
        let observes = self.grant.answer == Answer::Observe && self.grant.rule_for(app).is_none();
        if observes { Answer::Observe } else { Answer::Allow }
    }

    fn running(&self, process: Process) -> AppIdentity {
        self.catalogue.identify(file_of(process).as_deref().unwrap_or(Path::new(UNKNOWN)))
    }

    fn usual(&self, app: AppIdentity) -> Verdict {
        let answer = self.grant.answer_for(&app);
        (app, answer)
    }

    fn exception(&self, app: AppIdentity) -> Option<Verdict> {
        self.grant.exception_for(&app).map(|answer| (app, answer))
    }

    /// The rule of the installed app that a window says it belongs to. It can only take away, and
    /// covers an app whose starter hands over in a way that is not recognised.
    fn claim_of(&self, app: &App) -> Option<Verdict> {
        self.exception(self.catalogue.claimed(app.bundle_id.as_deref()?)?)
    }

    fn launch(&self, program: &Program, opens_document: bool) -> Vec<Verdict> {
        let (app, entry) = self.catalogue.launched(program);
        // The agent may have written that entry, and such a program may take a document for a script.
        let is_own_entry = entry.is_none() && app.path.ends_with(".desktop");
        let runs_scripts = app.is_terminal() || entry.is_none_or(|it| it.runs_in_terminal);
        let commands = self.usual(AppIdentity::commands());
        if is_own_entry {
            return vec![commands];
        }
        if opens_document && runs_scripts {
            return vec![self.usual(app), commands];
        }
        // A program that is no installed app may print what other apps show.
        let is_unknown = entry.is_none() && self.grant.rule_for(&app).is_none();
        match self.usual(app) {
            (app, Answer::Allow) if is_unknown && commands.1 != Answer::Allow => {
                vec![(app, Answer::Ask)]
            }
            verdict => vec![verdict],
        }
    }

    /// A tool or a portal posts notifications for any app, so those of no known app are withheld
    /// whenever the person withholds some app.
    fn sender(&self, process: Option<Process>, has_window: bool, name: &str) -> Vec<Verdict> {
        let is_app = |app: &AppIdentity| {
            let is_known =
                has_window || self.catalogue.lists(app) || self.grant.rule_for(app).is_some();
            is_known && !app.is_portal()
        };
        let own = match process.map(|it| self.running(it)) {
            Some(app) if is_app(&app) => self.usual(app),
            _ if self.grant.withholds() => (AppIdentity::desktop(), Answer::Deny),
            _ if self.grant.asks_for_password_managers && names_password_manager(name) => {
                (AppIdentity::desktop(), Answer::Deny)
            }
            _ => self.usual(AppIdentity::desktop()),
        };
        let claims = self.catalogue.called(name).into_iter().filter_map(|app| self.exception(app));
        std::iter::once(own).chain(claims).collect()
    }

    fn least(&self, scope: &Scope) -> Option<Verdict> {
        self.verdicts(scope).into_iter().min_by_key(|(_, answer)| answer.rule())
    }

    /// The command that allows the agent an app.
    pub fn command_to_allow(&self, app: &AppIdentity) -> String {
        let is_clear = !app.name.starts_with('-')
            && matches!(&self.catalogue.called(&app.name)[..], [only] if only.is(app));
        let app = shlex::try_quote(if is_clear { &app.name } else { &app.path });
        format!("`desktop-tools agents allow {} --app {}`", self.handle, app.unwrap_or_default())
    }
}

impl Rules for AppRules {
    fn rule(&self, scope: &Scope) -> Rule {
        self.least(scope).map_or(Rule::Allow, |(_, answer)| answer.rule())
    }

    fn how_to_lift_all(&self) -> String {
        let (grant, allow) = (&self.grant, format!("desktop-tools agents allow {}", self.handle));
        let limits = grant.apps.iter().filter(|rule| rule.answer != Answer::Allow);
        let mut commands = Vec::from_iter(limits.map(|rule| self.command_to_allow(&rule.app)));
        commands.extend((grant.answer != Answer::Allow).then(|| format!("`{allow}`")));
        let for_managers = format!("`{allow} --app APP` for a password manager that is open");
        commands.extend(grant.asks_for_password_managers.then_some(for_managers));
        format!("Only the person can lift the limits, with {}.", commands.join(" and "))
    }

    fn refusal(&self, scope: &Scope) -> Error {
        let Some((app, answer)) = self.least(scope) else { return Code::AppNotAllowed.into() };
        let (agent, subject) = (&self.grant.agent.name, app.in_words());
        if app.is_unidentified() {
            let message = format!(
                "The person limits the agent {agent} by app, and nothing tells which app this is."
            );
            return Error::new(Code::AppNotAllowed, message).with_hint(self.how_to_lift_all());
        }
        if app == AppIdentity::commands() && self.grant.is_limited() {
            let message = format!(
                "The person limits the agent {agent} by app, and a command could reach any app."
            );
            return Error::new(Code::AppNotAllowed, message).with_hint(format!(
                "Launch an installed app by its name, without `args`, `env` or `cwd`. {}",
                self.how_to_lift_all()
            ));
        }
        let message = match answer {
            Answer::Observe => {
                format!("The person lets the agent {agent} see {subject}, and not act there.")
            }
            Answer::Ask => {
                format!("The person has not allowed the agent {agent} to use {subject}.")
            }
            _ => format!("The person has denied the agent {agent} the use of {subject}."),
        };
        let command = self.command_to_allow(&app);
        Error::new(Code::AppNotAllowed, message).with_hint(format!(
            "Only they can change that, in the tray or with {command} in a terminal of their own."
        ))
    }
}

#[cfg(test)]
mod tests {
    use platform::AppEntry;

    use super::*;
    use crate::agent::Agent;

    fn rules_that_deny_mail() -> AppRules {
        let entry = |id: &str, runs_in_terminal| AppEntry {
            id: id.to_owned(),
            name: id.to_owned(),
            file: format!("/apps/{id}.desktop").into(),
            is_listed: true,
            runs_in_terminal,
            ..AppEntry::default()
        };
        let entries = vec![entry("mail", false), entry("pad", false), entry("prompt", true)];
        let catalogue = Arc::new(Catalogue::of(entries));
        let mut grant = Grant::new(&Agent::at(Path::new("/opt/pi")), Answer::Allow);
        grant.set_for(&catalogue.claimed("mail").unwrap(), Some(Answer::Deny));
        AppRules { grant, handle: "pi".into(), allowed_once: HashSet::new(), catalogue }
    }

    #[test]
    fn a_limited_agent_starts_only_installed_apps_unasked() {
        let rules = rules_that_deny_mail();
        let (id, path) =
            (|id: &str| Program::BundleId(id.into()), |it: &str| Program::Path(it.into()));
        for (program, opens_document, rule) in [
            (id("pad"), true, Rule::Allow),
            (path("/apps/pad.desktop"), false, Rule::Allow),
            (id("Mail"), false, Rule::Deny),
            (path("/apps/mail.desktop"), true, Rule::Deny),
            (id("prompt"), true, Rule::Deny),
            (path("/home/pad.desktop"), false, Rule::Deny),
            (path("/opt/tool"), true, Rule::Deny),
            (path("/opt/tool"), false, Rule::Ask),
        ] {
            let scope = Scope::Launch { program, opens_document };
            assert_eq!(rules.rule(&scope), rule, "{scope:?}");
        }
    }

    #[test]
    fn a_name_that_an_app_gives_itself_only_takes_away() {
        let mut rules = rules_that_deny_mail();
        let process = Process { pid: std::process::id(), started: 0 };
        let calling_itself =
            |id: &str| Scope::App(App { process, name: id.into(), bundle_id: Some(id.into()) });
        assert_eq!(rules.rule(&calling_itself("mail")), Rule::Deny);
        rules.grant.set_for(&rules.catalogue.claimed("pad").unwrap(), Some(Answer::Allow));
        rules.grant.set_for(&rules.running(process), Some(Answer::Observe));
        assert_eq!(rules.rule(&calling_itself("pad")), Rule::Observe);
    }
}
