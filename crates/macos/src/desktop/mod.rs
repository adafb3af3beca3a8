//! The platform's traits, over a [`System`].

mod accessibility;
mod app_control;
mod camera;
mod clipboard;
mod finder;
mod inventory;
mod keychain;
pub(crate) mod launcher;
mod notifications;
mod output;
mod person;
mod security;
mod shell;
mod started;
mod surroundings;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::{
    APP_ANSWER_LIMIT, MACOS_DIAGNOSIS_LIMIT, MACOS_PAGE_IDLE_TIME, MACOS_SETTLE_LIMIT,
    MACOS_SETTLE_QUIET_TIME,
};
use platform::{
    AppControl, Borrowed, Changes, Code, Desktop, Diagnosis, Error, Gesture, Input, InputSession,
    Inventory, Mode, Notifier, Permit, Process, Receipt, Result, StopToken, Subscription, Watchdog,
    Window, WindowId,
};

use crate::apps::AppTraits;
use crate::ax::web::WebAccessibility;
use crate::ax::{AxError, Registry};
use crate::input::keys::{Keyboard, LEVELS};
use crate::input::watchdog::Undo;
use crate::input::{Activity, GestureSender, Hotkeys, KeyWindow, TitleClicks};
use crate::permissions::Permission;
use crate::system::{ScreenInfo, System};
use crate::windows::AxWindowCache;

/// The macOS back end.
pub struct Mac {
    pub(crate) system: Arc<dyn System>,
    identity: String,
    pub(crate) registry: Registry,
    window_cache: AxWindowCache,
    web: WebAccessibility,
    captures: camera::Captures,
    endings: started::Endings,
    traits: Mutex<HashMap<Process, AppTraits>>,
    /// The displays as they last were, for when the main thread is busy.
    screens: Mutex<Vec<ScreenInfo>>,
    pub(crate) watchdog: Watchdog<Undo>,
    /// Numbers the gestures whose events are routed to a window.
    pub(crate) gestures: AtomicI64,
    pub(crate) activity: Arc<Activity>,
    pub(crate) hotkeys: Hotkeys,
    pub(crate) overlay: Option<platform::Overlay>,
    pub(crate) title_clicks: TitleClicks,
    /// The latest path that was entered in a panel's Go to Folder.
    pub(crate) panel_folder: Mutex<Option<(WindowId, PathBuf)>>,
}

/// The identity of this desktop. A user has one graphical session at a time, and each has an audit
/// session of its own.
pub fn identity(system: &dyn System) -> Result<String> {
    let session = system.session();
    if session == crate::value::Value::Absent {
        return Err(Error::new(Code::NoDisplay, "This process is outside any graphical session.")
            .with_hint("Log in at the Mac, and open Desktop Tools there."));
    }
    let audit: u32 = session.get("kCGSSessionAuditIDKey").integer().unwrap_or(0);
    let boot = system.boot_id().replace(|it: char| !it.is_ascii_alphanumeric(), "");
    Ok(format!("mac-{boot}-{audit}"))
}

impl Mac {
    /// Makes the back end. The window list waits at most `list_timeout` for an app to describe its
    /// windows.
    pub fn new(system: Arc<dyn System>, list_timeout: Duration) -> Result<Self> {
        Ok(Self {
            identity: identity(&*system)?,
            activity: Arc::new(Activity::new(Arc::clone(&system))),
            registry: Registry::default(),
            window_cache: AxWindowCache::new(list_timeout),
            web: WebAccessibility::new(MACOS_PAGE_IDLE_TIME),
            captures: camera::Captures::default(),
            endings: started::Endings::default(),
            traits: Mutex::default(),
            screens: Mutex::default(),
            watchdog: Watchdog::new({
                let system = Arc::clone(&system);
                move || system.start_watchdog()
            }),
            gestures: AtomicI64::default(),
            hotkeys: Hotkeys::default(),
            overlay: None,
            title_clicks: TitleClicks::default(),
            panel_folder: Mutex::default(),
            system,
        })
    }

    /// Has a browser stop describing its pages once nobody has asked about them for that long.
    #[must_use]
    pub fn with_page_idle_time(self, time: Duration) -> Self {
        Self { web: WebAccessibility::new(time), ..self }
    }

    pub(crate) fn require(&self, permission: Permission) -> Result<()> {
        if self.system.is_granted(permission) { Ok(()) } else { Err(permission.missing()) }
    }

    pub(crate) fn keyboard(&self) -> Result<Keyboard> {
        self.system.key_caps(&LEVELS).map(Keyboard::new)
    }

    pub(crate) fn traits(&self, process: Process) -> AppTraits {
        if let Some(known) = self.traits.lock().get(&process) {
            return *known;
        }
        // A process may register as an app some time after its start.
        let Some(app) = self.system.running_app(process.pid) else { return AppTraits::default() };
        let info = app.bundle.as_ref().map(|it| self.system.bundle_info(it)).unwrap_or_default();
        let traits = AppTraits::of(app.bundle_id.as_deref(), app.bundle.as_deref(), &info);
        let is_live = |it: Process| self.process(it.pid) == Some(it);
        self.web.forget_ended(is_live);
        let mut all = self.traits.lock();
        all.retain(|process, _| is_live(*process));
        *all.entry(process).or_insert(traits)
    }
}

impl Desktop for Mac {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    /// Never calls back, since macOS ends the window server's clients along with it.
    fn when_lost(&self, _then: Box<dyn FnOnce() + Send>) {}

    fn overlay(&self) -> Option<&platform::Overlay> {
        self.overlay.as_ref()
    }

    fn covers(&self, window: &Window) -> Result<Vec<platform::Rect>> {
        Ok(crate::windows::covers(&self.surfaces_on_screen(), window))
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding| Diagnosis { capability, essential, finding };
        let stop = StopToken::after(MACOS_DIAGNOSIS_LIMIT);
        let displays = self.displays();
        let main = displays
            .clone()
            .and_then(|it| it.into_iter().next().ok_or(Code::DisplayNotFound.into()));
        let picture = main.and_then(|main| platform::Camera::capture_display(self, &main));
        let dock =
            self.dock(&stop).map(|items| format!("read {} item(s) of the Dock", items.len()));
        let routing =
            self.system.missing_for_routing().map_or(Ok("routed events".into()), |name| {
                Err(Error::new(Code::Unsupported, format!("This macOS lacks {name}."))
                    .with_hint("Actions that need events take `foreground: true`."))
            });
        let blank = platform::Picture { width: 64, height: 64, bgrx: vec![255; 64 * 64 * 4] };
        let secured = self.refuse_secure_input(None).map_err(|error| {
            let holder = platform::SecurityState::secure_input_holder(self);
            let named = holder.map(|app| format!("It is on, probably for {:?}.", app.name));
            Error::new(error.code, named.unwrap_or(error.message))
                .with_hint("While it is on, no text is typed and the stop key is not heard.")
        });
        let granted = |it| self.require(it).map(|()| "granted".to_owned());
        vec![
            check("display", true, displays.map(|all| format!("{} display(s)", all.len()))),
            check("accessibility", true, dock),
            check(
                "screen recording",
                true,
                picture.map(|it| format!("captured {}x{}", it.width, it.height)),
            ),
            check("event synthesis", true, granted(Permission::EventSynthesizing)),
            check("background input", false, routing),
            check("secure keyboard entry", false, secured.map(|()| "off".into())),
            check("clipboard", false, self.refuse_unreadable().map(|()| "readable".into())),
            check(
                "spaces",
                false,
                platform::Shell::spaces(self).map(|all| format!("{} Space(s)", all.len())),
            ),
            check(
                "text recognition",
                false,
                self.system.recognize(&blank, &stop).map(|_| "Vision".into()),
            ),
        ]
    }

    fn app_control(&self) -> Option<&dyn AppControl> {
        Some(self)
    }
}

impl Changes for Mac {
    fn watch(&self, window: Option<&Window>, notifier: Notifier) -> Result<Subscription> {
        Ok(self.system.observe(window.map(|it| it.app.process.pid), notifier))
    }

    /// Waits until the app answers, announces nothing more, and its sheets and menus have stopped
    /// moving.
    fn settle(&self, window: &Window, stop: &StopToken) {
        let (timeout, changes) = (stop.within(MACOS_SETTLE_LIMIT), Notifier::default());
        if self.ping(window, &timeout).is_err() {
            return;
        }
        let pid = window.app.process.pid;
        let _observing = self.system.observe(Some(pid), changes.clone());
        let state = || {
            let surfaces =
                self.surfaces_on_screen().into_iter().filter(|surface| surface.pid == pid);
            (
                changes.version(),
                Vec::from_iter(surfaces.map(|surface| (surface.id, surface.bounds))),
            )
        };
        let mut before = state();
        while timeout.pause(MACOS_SETTLE_QUIET_TIME).is_ok()
            && std::mem::replace(&mut before, state()) != before
        {}
    }
}

impl Input for Mac {
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let process = window.app.process;
        let app = self.system.app_element(process.pid);
        while !self.system.is_stopped(process.pid) {
            let left = stop.deadline().saturating_duration_since(Instant::now());
            if app.within(left.min(APP_ANSWER_LIMIT)).role() != Err(AxError::TimedOut) {
                self.window_cache.has_answered(process);
                return Ok(());
            }
            match stop.check() {
                Err(error) if error.code == Code::Cancelled => return Err(error),
                Err(_) => break,
                Ok(()) => {}
            }
        }
        Err(Code::AppNotResponding.into())
    }

    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()> {
        use Gesture::*;
        if !matches!(gesture, Paste(_) | Keys(_) | HoldKey { .. } | KeyOn { .. }) {
            return Ok(());
        }
        let stop = &StopToken::after(APP_ANSWER_LIMIT);
        match mode {
            Mode::Background => KeyWindow { mac: self, window, stop }.refuse_without_keys(),
            Mode::Foreground => self.require(Permission::EventSynthesizing),
        }
    }

    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>> {
        self.borrow_devices(window, stop)
    }

    fn reveal_focus(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        KeyWindow { mac: self, window, stop }.reveal_focus(session)
    }

    fn send(&self, window: &Window, gesture: &Gesture, permit: &Permit) -> Result<Receipt> {
        GestureSender::new(self, window, permit).send(gesture)
    }
}
