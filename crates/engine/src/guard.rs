//! What no agent may see or touch, and the host's say in each step of a call.

use platform::{
    App, Checks, Code, Delivery, Desktop, Error, Gesture, InputSession, Mode, Permit, Protection,
    Result, StopToken, Target,
};

use crate::Call;
use crate::action::Plan;

/// The agent behind one call. Its rights can change while the call runs.
pub trait Caller: Send + Sync {
    /// Snapshots belong to it.
    fn key(&self) -> &str;

    /// Tells which app the call is about.
    fn concerns(&self, app: &str);

    fn may_look(&self) -> Result<()>;

    fn may_send(&self, mode: Mode) -> Result<()>;

    /// Comes before any input, which is on its way until the result is dropped.
    fn begin_input(&self) -> Result<Box<dyn Send>>;

    /// Asks the person in a dialog that no agent can answer. Fails unless they agree.
    fn confirm(&self, deed: &str, stop: &StopToken) -> Result<()>;

    /// Whether a password that the agent itself supplies needs no confirmation.
    fn may_supply_passwords(&self) -> bool;

    /// Whether that process embeds a host, and asks the person questions for it.
    fn asks_for_a_host(&self, pid: u32) -> bool;

    /// False on a private desktop, where there is nobody to disturb.
    fn has_person(&self) -> bool {
        true
    }

    /// Whether any host on this desktop has an item in a tray.
    fn tray_is_shown(&self) -> bool;
}

pub fn may_look(call: &Call) -> Result<()> {
    call.caller.may_look()?;
    unlocked(call.desktop)
}

fn unlocked(desktop: &dyn Desktop) -> Result<()> {
    if desktop.screen_is_locked()? { Err(Code::ScreenLocked.into()) } else { Ok(()) }
}

/// The checks for input that has no target to compare: the person allows it, and the screen is unlocked.
pub struct Permission<'a> {
    call: &'a Call<'a>,
    mode: Mode,
}

impl<'a> Permission<'a> {
    pub fn new(call: &'a Call<'a>, mode: Mode) -> Self {
        Self { call, mode }
    }
}

impl Checks for Permission<'_> {
    fn permission(&self) -> Result<()> {
        self.call.caller.may_send(self.mode).and_then(|()| unlocked(self.call.desktop))
    }
}

/// Hands input to the sending layer. The host knows meanwhile that some is on its way.
pub fn send<T>(
    call: &Call,
    session: &InputSession,
    checks: &dyn Checks,
    send: impl FnOnce(&Permit) -> Result<T>,
) -> Delivery<T> {
    match call.caller.begin_input() {
        Ok(_sending) => session.send(checks, call.stop, send),
        Err(error) => Delivery::NotSent(error),
    }
}

/// Refuses an app that takes no input from agents. Says whether it may show our tray item.
pub fn refuse_protected(call: &Call, app: &App) -> Result<bool> {
    if call.caller.asks_for_a_host(app.process.pid) {
        let message = "The app asks the person what agents may do, so no agent may operate it.";
        return Err(Error::new(Code::SelfTargetRefused, message));
    }
    match call.desktop.protection(app)? {
        Some(Protection::Own) => {
            Err(Error::new(Code::SelfTargetRefused, "The window is Desktop Tools' own prompt."))
        }
        Some(Protection::Authentication) => Err(Code::SystemUiRefused.into()),
        Some(Protection::Panel) => Ok(call.caller.tray_is_shown()),
        None => Ok(false),
    }
}

/// For what is done to a window as a whole, which on a panel could take our tray item away.
pub fn refuse_protected_or_tray(call: &Call, app: &App) -> Result<()> {
    match refuse_protected(call, app)? {
        true => Err(Error::new(
            Code::SelfTargetRefused,
            "The panel may show Desktop Tools' own tray item.",
        )),
        false => Ok(()),
    }
}

/// A panel does not say where it draws our item, so only what cannot reach that item's menu
/// passes: a click on a control with another name, which picks nothing from the menu it opens.
pub fn refuse_way_to_tray(plan: &Plan) -> Result<()> {
    if let Gesture::Click { target: Target::Control(control), .. } = &plan.gesture
        && control.role.is_pressable()
        && plan.menu.path.is_empty()
    {
        let name = control.label.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        if !name.is_empty() && !name.contains("desktoptools") {
            return Ok(());
        }
    }
    let message = "The panel may show Desktop Tools' own tray item, and this input could reach it.";
    Err(Error::new(Code::SelfTargetRefused, message)
        .with_hint("On a panel, desktop_click a named element, without `menu_path`."))
}
