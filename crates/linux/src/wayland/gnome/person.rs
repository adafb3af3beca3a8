//! What the extension reports of the person's input, and of changes to windows.

use std::time::{Duration, Instant};

use platform::{Choice, Code, Notifier, PersonInput, Result, Subscription};
use serde::Deserialize;
use serde_json::json;

use super::{EXTENSION, ask};
use crate::wayland::bus::{CloseOnDrop, SessionBus};
use crate::wayland::spawn;

/// The extension's report. Each time is in milliseconds of the monotonic clock.
#[derive(Deserialize)]
struct InputReport {
    last_key: f64,
    last_pointer: f64,
    last_choice: Option<f64>,
    holds_modifier: bool,
    holds_button: bool,
}

/// The person's recent input. It is empty without the extension, but then no input can be sent
/// either.
pub fn person_input(bus: &SessionBus) -> Result<PersonInput> {
    let report: InputReport = match ask(bus, &json!({"do": "person"})) {
        Err(error) if matches!(error.code, Code::Unsupported | Code::PermissionDenied) => {
            return Ok(PersonInput::default());
        }
        report => report?,
    };
    let (now, clock) = (Instant::now(), rustix::time::ClockId::Monotonic);
    let since_boot = Duration::try_from(rustix::time::clock_gettime(clock)).unwrap_or_default();
    let instant = |time: f64| {
        let time = Duration::try_from_secs_f64(time / 1000.0).ok()?;
        now.checked_sub(since_boot.saturating_sub(time))
    };
    Ok(PersonInput {
        last_key: instant(report.last_key),
        last_pointer: instant(report.last_pointer),
        requested_window: None,
        has_chosen_focus: false,
        last_choice: report.last_choice.and_then(instant).map_or(Choice::Never, Choice::At),
        // Any other key that they hold repeats.
        holds_key: report.holds_modifier,
        holds_modifier: report.holds_modifier,
        holds_button: report.holds_button,
    })
}

struct KeyGuard(SessionBus);

/// Keeps the person's keys going to the window that has the focus now, until the result is dropped.
/// None if no window has it.
pub fn guard_keys(bus: SessionBus) -> Result<Option<Subscription>> {
    let has_window: bool = ask(&bus, &json!({"do": "guardKeys"}))?;
    Ok(has_window.then(|| Box::new(KeyGuard(bus)) as Subscription))
}

impl Drop for KeyGuard {
    fn drop(&mut self) {
        // The extension also ends it when the host has gone.
        let _ = ask::<()>(&self.0, &json!({"do": "unguardKeys"}));
    }
}

/// Notifies of changes to windows. The extension signals them to this connection for as long as
/// that lasts.
pub fn watch_windows(notifier: &Notifier) -> Result<Subscription> {
    let (bus, notifier) = (CloseOnDrop(SessionBus::open()?), notifier.clone());
    let signals =
        bus.0.listen(&format!("type='signal',interface='{}',member='Changed'", EXTENSION.2))?;
    spawn("gnome-windows", move || signals.map_while(Result::ok).for_each(|_| notifier.notify()))?;
    ask::<()>(&bus.0, &json!({"do": "watchWindows"}))?;
    Ok(Box::new(bus))
}
