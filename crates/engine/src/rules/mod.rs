//! The person's rules by app: what a call is about, and whether the agent may see or use that.
//!
//! The host knows the rules and recognises the apps. An app is *withheld* while its rule is
//! [`Rule::Deny`] or [`Rule::Ask`].

mod lists;

use platform::{App, Process, Program, Result, Window, WindowId};

pub use self::lists::{
    apps, may_draw_over, may_see, may_see_app, notifications, refuse_panel, refuse_shortcuts,
    windows, withholds_any,
};
use crate::Call;

/// What an agent may do with an app, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Deny,
    /// The person is asked before a call sees or does anything there.
    Ask,
    Observe,
    Allow,
}

/// Something that a rule can be about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    App(App),
    /// An app that shows a dialog for another. Only a rule that names it counts, and no default.
    Helper(App),
    /// A process that may show something which is in no list of windows.
    Unlisted(Process),
    /// A program as such, apart from how it is started.
    Program(Program),
    /// A program that is to start with nothing but a document, if that.
    Launch {
        program: Program,
        opens_document: bool,
    },
    /// Starting a program with arguments, variables or a folder. It holds them in words.
    Command(String),
    /// What counts as a command only where those are denied, so that nobody is asked about it: a
    /// command's output, and a shortcut of the desktop.
    AnyCommand,
    /// The source of a notification: its process if that is known, and what it calls itself.
    Sender {
        process: Option<Process>,
        has_window: bool,
        name: String,
    },
    /// What belongs to no app: the clipboard, workspaces, keyboard layouts and shortcuts.
    Desktop,
}

/// One agent's rules at one moment.
pub trait Rules {
    fn rule(&self, scope: &Scope) -> Rule;

    /// The error for a call that needs more than the rule gives.
    fn refusal(&self, scope: &Scope) -> platform::Error;

    /// The hint for a refusal that any of the limits may have caused.
    fn how_to_lift_all(&self) -> String;
}

/// An agent's present rules. None if nothing restricts it by app.
pub type CurrentRules = Result<Option<Box<dyn Rules>>>;

/// What one call or step has been let at, each with the least rule that this took.
#[derive(Default)]
pub struct Admitted(parking_lot::Mutex<Vec<(Scope, Rule)>>);

/// Lets the call at these scopes if their rules give at least `needed`, asking the person where a
/// rule says so. From then on [`recheck`] watches over them.
pub fn admit(call: &Call, scopes: &[Scope], needed: Rule) -> Result<()> {
    obtain(call, scopes, needed)?;
    let mut admitted = call.admitted.0.lock();
    for entry in scopes.iter().map(|scope| (scope.clone(), needed)) {
        if !admitted.contains(&entry) {
            admitted.push(entry);
        }
    }
    Ok(())
}

/// Fails unless the rules give at least `needed`. One question covers all that the person must be
/// asked about.
pub fn obtain(call: &Call, scopes: &[Scope], needed: Rule) -> Result<()> {
    let Some(rules) = call.caller.rules()? else { return Ok(()) };
    let (open, settled): (Vec<_>, Vec<_>) =
        scopes.iter().cloned().partition(|scope| rules.rule(scope) == Rule::Ask);
    settled.iter().try_for_each(|scope| demand(&*rules, scope, needed))?;
    if open.is_empty() {
        return Ok(());
    }
    call.caller.ask_about(&open, call.stop)?;
    ensure(call, scopes, needed)
}

/// As [`obtain`], without asking.
pub fn ensure(call: &Call, scopes: &[Scope], needed: Rule) -> Result<()> {
    let Some(rules) = call.caller.rules()? else { return Ok(()) };
    scopes.iter().try_for_each(|scope| demand(&*rules, scope, needed))
}

/// Fails if the person has since withheld something that the call was let at.
pub fn recheck(call: &Call) -> Result<()> {
    let scopes = Vec::from_iter(call.admitted.0.lock().iter().map(|(scope, _)| scope.clone()));
    if scopes.is_empty() { Ok(()) } else { ensure(call, &scopes, Rule::Observe) }
}

/// Runs before each write. Input that was admitted for no app counts as the desktop's.
pub fn recheck_input(call: &Call) -> Result<()> {
    let Some(rules) = call.caller.rules()? else { return Ok(()) };
    let mut admitted = call.admitted.0.lock().clone();
    if admitted.iter().all(|(_, needed)| *needed != Rule::Allow) {
        admitted.push((Scope::Desktop, Rule::Allow));
    }
    admitted.iter().try_for_each(|(scope, needed)| demand(&*rules, scope, *needed))
}

fn demand(rules: &dyn Rules, scope: &Scope, needed: Rule) -> Result<()> {
    if rules.rule(scope) >= needed { Ok(()) } else { Err(rules.refusal(scope)) }
}

/// The scopes whose rules hold for a window.
pub fn of_window(call: &Call, window: &Window) -> Result<Vec<Scope>> {
    let all = if window.parent.is_some() { call.desktop.windows()? } else { Vec::new() };
    Ok(scopes_among(window, &all))
}

/// The scopes of that window of a process, or else of the process.
pub fn with_pid(call: &Call, pid: u32, window: Option<WindowId>) -> Result<Vec<Scope>> {
    let process = call.caller.rules()?.and_then(|_| call.desktop.process(pid));
    let Some(process) = process else { return Ok(Vec::new()) };
    let all = call.desktop.windows()?;
    let own = || all.iter().filter(|it| it.app.process == process);
    let app = own().next().map_or_else(|| bare_app(process), |it| it.app.clone());
    Ok(match (window, own().find(|it| Some(it.id) == window)) {
        (_, Some(window)) => scopes_among(window, &all),
        // It may have been a dialog that the process showed for another app.
        (Some(_), None) => vec![Scope::Helper(app)],
        (None, None) => vec![Scope::App(app)],
    })
}

/// A dialog counts as the app whose window it serves, whichever process shows it.
pub fn scopes_among(window: &Window, all: &[Window]) -> Vec<Scope> {
    let parent = |child: &&Window| all.iter().find(|it| Some(it.id) == child.parent);
    let mut apps = Vec::from_iter(
        std::iter::successors(Some(window), parent).take(all.len() + 1).map(|it| it.app.clone()),
    );
    apps.dedup_by_key(|app| app.process);
    let served = apps.pop().map(Scope::App);
    served.into_iter().chain(apps.into_iter().map(Scope::Helper)).collect()
}

/// The least that the rules give for any of the scopes.
fn least(rules: &dyn Rules, scopes: &[Scope]) -> Rule {
    scopes.iter().map(|scope| rules.rule(scope)).min().unwrap_or(Rule::Deny)
}

/// An app of which only the process is known.
pub fn bare_app(process: Process) -> App {
    App { process, name: String::new(), bundle_id: None }
}
