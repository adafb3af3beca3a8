//! Lists of the desktop without what is withheld, and the places where it would show indirectly.

use platform::{App, Code, Error, Notification, Protection, Result, Window};

use super::{Rule, Rules, Scope, least, scopes_among};
use crate::Call;

/// The windows that the caller may be told of, front first. Those that the person must be asked
/// about come without their titles.
pub fn windows(call: &Call) -> Result<Vec<Window>> {
    let all = call.desktop.windows()?;
    let Some(rules) = call.caller.rules()? else { return Ok(all) };
    let told = |window: &Window| match least(&*rules, &scopes_among(window, &all)) {
        Rule::Deny => None,
        Rule::Ask => Some(Window { title: String::new(), ..window.clone() }),
        Rule::Observe | Rule::Allow => Some(window.clone()),
    };
    Ok(all.iter().filter_map(told).collect())
}

/// The running apps that the caller may be told of.
pub fn apps(call: &Call) -> Result<Vec<App>> {
    let mut all = call.desktop.apps()?;
    if let Some(rules) = call.caller.rules()? {
        all.retain(|app| rules.rule(&Scope::App(app.clone())) != Rule::Deny);
    }
    Ok(all)
}

/// Whether the caller may be told more of an app than its name, with nobody being asked.
pub fn may_see_app(call: &Call, app: &App) -> bool {
    super::ensure(call, &[Scope::App(app.clone())], Rule::Observe).is_ok()
}

/// As [`may_see_app`], for a window.
pub fn may_see(call: &Call, window: &Window) -> bool {
    super::of_window(call, window).and_then(|it| super::ensure(call, &it, Rule::Observe)).is_ok()
}

/// The notifications that the caller may be told of, each with the scope of its sender.
pub fn notifications(call: &Call) -> Result<Vec<(Notification, Scope)>> {
    let mut all = with_senders(call)?;
    if let Some(rules) = call.caller.rules()? {
        all.retain(|(_, sender)| rules.rule(sender) >= Rule::Observe);
    }
    Ok(all)
}

fn with_senders(call: &Call) -> Result<Vec<(Notification, Scope)>> {
    let is_restricted = call.caller.rules()?.is_some();
    let windows = if is_restricted { call.desktop.windows()? } else { Vec::new() };
    let with_sender = |notification: Notification| {
        let process =
            is_restricted.then(|| call.desktop.notification_sender(&notification)).flatten();
        let has_window = windows.iter().any(|window| Some(window.app.process) == process);
        let name = notification.app.clone();
        (notification, Scope::Sender { process, has_window, name })
    };
    Ok(call.desktop.notifications()?.into_iter().map(with_sender).collect())
}

/// Whether a withheld app has a window, a popup, a tray item or a notification. The desktop may
/// then show its words anywhere: in a taskbar, a window switcher or a tray's menu.
pub fn withholds_any(call: &Call) -> Result<bool> {
    let Some(rules) = call.caller.rules()? else { return Ok(false) };
    let (desktop, all) = (call.desktop, call.desktop.windows()?);
    let is_withheld = |app: App| rules.rule(&Scope::App(app)) < Rule::Observe;
    let is_windowless = |app: &App| all.iter().all(|it| it.app.process != app.process);
    // The host's own popups are its overlay.
    let unlisted = desktop.unlisted_owners()?.into_iter().filter(|it| it.pid != std::process::id());
    let in_tray =
        || desktop.status_items().unwrap_or_default().into_iter().filter(|it| !it.is_ours);
    Ok(all.iter().any(|window| least(&*rules, &scopes_among(window, &all)) < Rule::Observe)
        || desktop.apps()?.into_iter().filter(is_windowless).any(is_withheld)
        || unlisted.map(Scope::Unlisted).any(|scope| rules.rule(&scope) < Rule::Observe)
        || in_tray().any(|item| is_withheld(item.owner))
        || withholds_a_notification(call, &*rules))
}

fn withholds_a_notification(call: &Call, rules: &dyn Rules) -> bool {
    let all = with_senders(call).unwrap_or_default();
    all.iter().any(|(_, sender)| rules.rule(sender) < Rule::Observe)
}

/// Refuses a panel while it may list a withheld app's windows, and offer to close them.
pub fn refuse_panel(call: &Call, app: &App) -> Result<()> {
    let Some(rules) = call.caller.rules()? else { return Ok(()) };
    if call.desktop.protection(app)? != Some(Protection::Panel) || !withholds_any(call)? {
        return Ok(());
    }
    let message = "The panel may show an app that the person keeps from this agent.";
    Err(Error::new(Code::AppNotAllowed, message).with_hint(rules.how_to_lift_all()))
}

/// Refuses the desktop's shortcuts while a withheld app is there for them to reach, and to an agent
/// that may run no command. They can close any window, and open a launcher.
pub fn refuse_shortcuts(call: &Call) -> Result<()> {
    let Some(rules) = call.caller.rules()? else { return Ok(()) };
    if rules.rule(&Scope::AnyCommand) == Rule::Allow && !withholds_any(call)? {
        return Ok(());
    }
    let message =
        "A shortcut of the desktop could reach an app that the person keeps from this agent.";
    Err(Error::new(Code::AppNotAllowed, message).with_hint(rules.how_to_lift_all()))
}

/// Whether a withheld app's notification or menu may lie over other windows.
pub fn may_draw_over(call: &Call) -> Result<bool> {
    let Some(rules) = call.caller.rules()? else { return Ok(false) };
    let all = call.desktop.windows()?;
    let may_have_menu = |window: &Window| {
        window.focused && least(&*rules, &scopes_among(window, &all)) < Rule::Observe
    };
    Ok(all.iter().any(may_have_menu) || withholds_a_notification(call, &*rules))
}
