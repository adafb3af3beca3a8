//! Checking that events had an effect. Posting an event gives no receipt, and an app's answers do
//! not queue behind it. So only an effect counts, and only one that does not come about by itself.

use std::ops::Range;

use platform::timing::MACOS_EVENT_EFFECT_LIMIT;
use platform::{Code, Point, Rect, Result, Role};

use super::sending::{GestureSender, SendResult, receipt};
use super::surfaces::SurfaceSnapshot;
use crate::ax::attrs::ControlAttrs;
use crate::ax::{AxElement, Reader};
use crate::value::Value;

/// Where an effect would show.
#[derive(Clone, Copy)]
pub(super) enum EffectScope {
    Focus,
    Under(Point),
    /// The content there moves.
    Scrolled(Point),
}

/// The part of an app's state that is compared before and after the events.
#[derive(Debug, Default)]
struct UiState {
    surfaces: SurfaceSnapshot,
    focus: Option<AxElement>,
    states: Vec<(AxElement, ControlState)>,
}

/// The attributes of one control in which an effect would show.
#[derive(Debug, Default, PartialEq)]
struct ControlState {
    value: Value,
    selection: Option<Range<usize>>,
    selected: Option<bool>,
    expanded: Option<bool>,
    place: Option<Rect>,
}

impl GestureSender<'_> {
    /// Runs `work`. The receipt says whether what it sent was seen to have an effect.
    pub(super) fn with_effect_check(
        self,
        scope: EffectScope,
        work: impl FnOnce() -> Result<()>,
    ) -> SendResult {
        let before = self.read_ui_state(scope)?;
        work()?;
        let has_changed = || match self.differs_from(&before, scope) {
            // A window that closes takes its controls along. The next poll sees its surface go.
            Err(error) if !matches!(error.code, Code::AppNotResponding | Code::Cancelled) => {
                Ok(false)
            }
            answer => answer,
        };
        let seen = self.permit.wait_until(MACOS_EVENT_EFFECT_LIMIT, has_changed);
        Ok(receipt(self.permit.receipt(seen.clone().map(drop)) && seen == Ok(true)))
    }

    fn read_ui_state(self, scope: EffectScope) -> Result<UiState> {
        let mut ui_state =
            UiState { surfaces: SurfaceSnapshot::of(self.mac, self.pid()), ..UiState::default() };
        let reader = match self.reader() {
            Err(error) if error.code == Code::NoAccessibilityTree => return Ok(ui_state),
            reader => reader?,
        };
        ui_state.focus = focus(&reader)?;
        let mut watched = Vec::from_iter(ui_state.focus.clone());
        if let EffectScope::Under(point) | EffectScope::Scrolled(point) = scope {
            // What has the focus elsewhere is none of a pointer's doing.
            watched.clear();
            if let Some(hit) = reader.hit(point)? {
                watched.extend(hit.lineage().take(4).map(|(element, _)| element.clone()));
                if let Some((area, _)) = hit.nearest(|it| it.role == Role::ScrollArea) {
                    let bars = area.values(["AXVerticalScrollBar", "AXHorizontalScrollBar"])?;
                    watched.extend(bars.iter().filter_map(Value::element));
                }
            }
        }
        for element in watched {
            if let Some(attrs) = reader.attrs_if_present(&element)? {
                let state = state(&reader, &element, &attrs, scope);
                ui_state.states.push((element, state));
            }
        }
        Ok(ui_state)
    }

    fn differs_from(self, before: &UiState, scope: EffectScope) -> Result<bool> {
        if before.surfaces.have_changed(self.mac) {
            return Ok(true);
        }
        let reader = self.reader()?;
        // A focus that merely comes or goes may be the window's becoming key.
        let has_moved =
            focus(&reader)?.zip(before.focus.as_ref()).is_some_and(|(now, was)| now != *was);
        if has_moved && !matches!(scope, EffectScope::Scrolled(_)) {
            return Ok(true);
        }
        for (element, was) in &before.states {
            if reader
                .attrs_if_present(element)?
                .is_some_and(|it| state(&reader, element, &it, scope) != *was)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn focus(reader: &Reader) -> Result<Option<AxElement>> {
    Ok(reader.focused()?.map(|it| it.element))
}

fn state(
    reader: &Reader,
    element: &AxElement,
    attrs: &ControlAttrs,
    scope: EffectScope,
) -> ControlState {
    use Role::*;
    if let EffectScope::Scrolled(_) = scope {
        let value = if attrs.role == ScrollBar { attrs.value.clone() } else { Value::Absent };
        let place = attrs.bounds.map(|it| Rect { width: 0, height: 0, ..it });
        return ControlState { value, place, ..ControlState::default() };
    }
    // A terminal, a log, a clock or a progress bar changes by itself.
    let is_typed_in = matches!(scope, EffectScope::Focus) && !reader.app.is_terminal;
    let (watches_value, watches_selection) = match attrs.role {
        TextField | ComboBox => (is_typed_in, true),
        TextArea => {
            (false, is_typed_in || attrs.selection.as_ref().is_some_and(|it| !it.is_empty()))
        }
        Checkbox | Switch | RadioButton | ToggleButton | Tab | PopUpButton | Stepper
        | DateField => (true, false),
        _ => (false, false),
    };
    ControlState {
        value: match attrs.role {
            Table | Tree => element.value("AXSelectedRows").unwrap_or_default(),
            _ if watches_value => attrs.value.clone(),
            _ => Value::Absent,
        },
        selection: attrs.selection.clone().filter(|_| watches_selection),
        selected: attrs.selected,
        expanded: attrs.expanded,
        place: None,
    }
}
