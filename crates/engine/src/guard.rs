//! What no agent may see or touch, and the host's say in each step of a call.

use std::sync::Arc;
use std::time::Duration;

use platform::{
    App, Checks, Code, Delivery, Desktop, Error, Gesture, InputSession, Mode, Permit, Protection,
    Result, StopToken, Target, Window,
};
use protocol::wire::StepEnd;
use protocol::{Reply, Tool};
use serde_json::Value;
use tracing::{info, info_span};

use crate::Call;
use crate::marks::{self, Appearance};
use crate::rules::{self, CurrentRules, Rule, Scope};

/// The agent behind one call. Its rights can change while the call runs.
pub trait Caller: Send + Sync {
    /// Snapshots belong to it.
    fn key(&self) -> &str;

    /// Tells apart the agent's connections. Each may serve another conversation.
    fn connection(&self) -> u64 {
        0
    }

    /// Checks and logs one step of a run as a call of its own. `work` gets the caller for that step,
    /// and gives no reply if the step is skipped.
    fn run_step(
        self: Arc<Self>,
        tool: &'static Tool,
        arguments: &Value,
        work: &mut dyn FnMut(&Arc<dyn Caller>) -> Option<Reply>,
    ) -> Option<Reply>;

    /// Tells which app the call is about.
    fn concerns(&self, app: &str);

    fn may_look(&self) -> Result<()>;

    fn may_send(&self, mode: Mode) -> Result<()>;

    /// The person's rules by app, as they are now.
    fn rules(&self) -> CurrentRules {
        Ok(None)
    }

    /// Puts one question to the person about all these scopes, whose rule is [`Rule::Ask`]. The
    /// answer shows in [`Self::rules`].
    fn ask_about(&self, _scopes: &[Scope], _stop: &StopToken) -> Result<()> {
        Ok(())
    }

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

    /// How the person is shown where the agent acts. None if they are not.
    fn appearance(&self) -> Option<Appearance> {
        None
    }

    /// Whether any host on this desktop has an item in a tray.
    fn tray_is_shown(&self) -> bool;

    /// Given for a stepwise run, which is a script and no agent's call.
    fn progress(&self) -> Option<&dyn Progress> {
        None
    }
}

/// The host's side of a stepwise run.
pub trait Progress {
    /// How long one step may run.
    fn step_limit(&self) -> Duration;

    fn step_ended(&self, step: StepEnd);
}

/// Fails unless the caller is approved and the screen is unlocked.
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
        self.call.caller.may_send(self.mode)?;
        rules::recheck_input(self.call)?;
        unlocked(self.call.desktop)
    }
}

/// Hands input to the sending layer. The host knows meanwhile that some is on its way.
pub fn send<T>(
    call: &Call,
    session: &InputSession,
    checks: &dyn Checks,
    send: impl FnOnce(&Permit) -> Result<T>,
) -> Delivery<T> {
    let _phase = info_span!("send", mode = ?session.mode()).entered();
    call.trace.inspect(|trace| trace.sends());
    let _notice = (session.mode() == Mode::Foreground).then(|| marks::notice(call));
    let delivery = match call.caller.begin_input() {
        Ok(_sending) => session.send(checks, call.stop, send),
        Err(error) => Delivery::NotSent(error),
    };
    match &delivery {
        Delivery::Sent(_) => info!("sent"),
        Delivery::NotSent(error) => info!(code = %error.code, "not sent"),
        Delivery::CutShort { error, .. } => info!(code = %error.code, "cut short"),
        Delivery::Unanswered(error) => info!(code = %error.code, "sent, with no receipt"),
    }
    delivery
}

/// What a call is about to do with an app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read or picture its windows.
    Look,
    /// Send input whose target is checked afterwards, as [`Authorized`] asks.
    Input,
    /// Anything else, such as closing a window or choosing from a menu.
    Unchecked,
}

/// What a caller must still heed.
pub struct Authorized {
    /// The app is a panel, so its input must pass [`refuse_way_to_tray`].
    pub may_show_our_tray_item: bool,
}

/// Decides whether the caller may look at or act on a window, and names its app in the log.
pub fn authorize(call: &Call, window: &Window, access: Access) -> Result<Authorized> {
    authorize_as(call, &window.app, &rules::of_window(call, window)?, access)
}

/// As [`authorize`], for an app as a whole.
pub fn authorize_app(call: &Call, app: &App, access: Access) -> Result<Authorized> {
    authorize_as(call, app, &[Scope::App(app.clone())], access)
}

/// Notes that the call is about that app.
pub fn note_concern(call: &Call, app: &App) {
    if !app.name.is_empty() {
        call.caller.concerns(&app.name);
    }
    *call.concerned.lock() = Some(app.process);
}

fn authorize_as(call: &Call, app: &App, scopes: &[Scope], access: Access) -> Result<Authorized> {
    note_concern(call, app);
    let (authorized, needed) = match access {
        Access::Look => (Authorized { may_show_our_tray_item: false }, Rule::Observe),
        Access::Input | Access::Unchecked => (refuse_protected(call, app, access)?, Rule::Allow),
    };
    rules::refuse_panel(call, app)?;
    rules::admit(call, scopes, needed).map(|()| authorized)
}

fn refuse_protected(call: &Call, app: &App, access: Access) -> Result<Authorized> {
    let own = |message| Err(Error::new(Code::SelfTargetRefused, message));
    if call.caller.asks_for_a_host(app.process.pid) {
        return own("The app asks the person what agents may do, so no agent may operate it.");
    }
    let may_show_our_tray_item = match call.desktop.protection(app)? {
        Some(Protection::Own) => return own("The window is Desktop Tools' own prompt."),
        Some(Protection::Authentication) => return Err(Code::SystemUiRefused.into()),
        Some(Protection::Panel) => call.caller.tray_is_shown(),
        None => false,
    };
    if may_show_our_tray_item && access == Access::Unchecked {
        return own("The panel may show Desktop Tools' own tray item.");
    }
    Ok(Authorized { may_show_our_tray_item })
}

/// Refuses input to a panel that could reach our tray item.
///
/// A panel does not say where it draws our item, so only what cannot reach that item's menu
/// passes: a click on a control with another name, which picks nothing from the menu it opens.
pub fn refuse_way_to_tray(gesture: &Gesture, menu_path: &[String]) -> Result<()> {
    if let Gesture::Click { target: Target::Control(control), .. } = gesture
        && control.role.is_pressable()
        && menu_path.is_empty()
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
