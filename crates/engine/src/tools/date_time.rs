//! `desktop_set_value` for a date with a time of day.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use platform::{Gesture, Node, Result, Role, Window};
use protocol::results::{ControlValue, ValueChange};

use crate::Call;
use crate::action::{Findings, Plan, Verification, verify};

/// The plan that sets that moment. None unless both the value and the control have a time.
pub fn setting(
    call: &Call,
    window: &Window,
    control: &Node,
    written: &str,
    change: &Findings<ValueChange>,
) -> Result<Option<Plan>> {
    let Some(wanted) = seconds_of(written).filter(|_| control.role == Role::DateField) else {
        return Ok(None);
    };
    let Some(before) = call.desktop.date_time(window, &control.id, call.stop)? else {
        return Ok(None);
    };
    change.set(ValueChange { value: Some(shown(before)), previous_value: shown(before) });
    let gesture = Gesture::SetNumber { control: Box::new(control.clone()), number: wanted as f64 };
    let (id, change) = (control.id.clone(), change.clone());
    let mut plan = Plan { is_needless: before == wanted, ..Plan::new(gesture) };
    plan.proof = Some(Box::new(move |call, window, action| {
        let (mut latest, doubt) = (None, Verification::new("The field reads back another time."));
        verify(call, Some(window), action, doubt, || {
            latest = call.desktop.date_time(window, &id, call.stop).unwrap_or_default();
            latest == Some(wanted)
        });
        change.update(|change| change.value = latest.map(shown));
    }));
    Ok(Some(plan))
}

/// Reads a date with a time in ISO 8601. Without a zone it is local.
fn seconds_of(written: &str) -> Option<i64> {
    let local = || written.parse::<DateTime>().ok()?.to_zoned(TimeZone::system()).ok();
    let zoned = || written.parse::<Zoned>().ok().or_else(local).map(|it| it.timestamp());
    let moment = written.parse::<Timestamp>().ok().or_else(zoned);
    moment.filter(|_| written.contains(':')).map(Timestamp::as_second)
}

fn shown(seconds: i64) -> ControlValue {
    let local = Timestamp::from_second(seconds).map(|it| it.to_zoned(TimeZone::system()));
    ControlValue::Text(local.map(|it| it.strftime("%FT%T%:z").to_string()).unwrap_or_default())
}
