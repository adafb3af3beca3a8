//! Events made up by us and handed to the app with `SendEvent`. They touch no device, so no grab
//! and no global shortcut sees them.

use std::sync::Arc;
use std::time::Instant;

use platform::timing::X11_SENT_HOVER_LIFETIME;
use platform::{Code, Pause, Permit, Point, WriteError};
use x11rb::NONE;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, ENTER_NOTIFY_EVENT,
    EnterNotifyEvent, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent, LEAVE_NOTIFY_EVENT,
    MOTION_NOTIFY_EVENT, NotifyDetail, NotifyMode, Timestamp, Window,
};

use super::channel::{Channel, DeviceState, InputEvent};
use crate::x11::X11;
use crate::x11::focus_lock::FocusLock;
use crate::x11::script::Script;
use crate::x11::server::{Fault, Result, relative, short};
use crate::x11::synthetic_focus::Batch;
use crate::x11::tasks::TaskKind;
use crate::x11::watchdog::Undo;

const SAME_SCREEN: u8 = 2;

/// The route of events that are sent to one window.
pub struct SentChannel<'a> {
    x11: Arc<X11>,
    target: &'a platform::Window,
    /// The target, its menu, or a window within either.
    window: Window,
    origin: Point,
    /// Where the app last saw the pointer, once it has been told that it entered.
    hovering: Option<Point>,
    /// The hover is to outlast the action.
    stays: bool,
    time: Timestamp,
    /// Whether the action relies on a pause in the person's typing.
    has_pause: bool,
    _focus_lock: Option<FocusLock>,
}

impl<'a> SentChannel<'a> {
    /// Opens the route to `window`. With `descend_at`, events go to the innermost window at that
    /// point.
    pub fn open(
        x11: &Arc<X11>,
        target: &'a platform::Window,
        mut window: Window,
        descend_at: Option<Point>,
    ) -> Result<Self> {
        let (conn, root) = (&x11.server.conn, x11.server.root);
        let at = descend_at.unwrap_or_default();
        let origin = loop {
            let inner =
                conn.translate_coordinates(root, window, short(at.x), short(at.y))?.reply()?;
            if descend_at.is_none() || inner.child == NONE {
                break relative(at, Point { x: inner.dst_x.into(), y: inner.dst_y.into() });
            }
            window = inner.child;
        };
        Ok(Self {
            x11: Arc::clone(x11),
            target,
            window,
            origin,
            hovering: None,
            stays: false,
            time: 0,
            has_pause: false,
            _focus_lock: None,
        })
    }

    /// Renews the synthetic focus, and keeps it from being ended by a borrowed one.
    fn lock_focus(&mut self, permit: &Permit) -> Result<()> {
        self._focus_lock = Some(FocusLock::take(&self.x11)?);
        Ok(permit.waiting(|session| {
            Ok(self.x11.synthesize_focus_for_input(self.target, session, permit.stop())?)
        })?)
    }

    fn batch(&mut self, device_state: DeviceState, events: &[InputEvent]) -> Result<Script> {
        self.time = self.x11.now()?;
        let mut script = Script::default();
        for event in events {
            if let InputEvent::Move(to) = *event
                && self.hovering.replace(to).is_none()
            {
                script = self.crossing(ENTER_NOTIFY_EVENT, to)?;
            }
        }
        script.append(&self.encode(device_state, events)?);
        Ok(script)
    }

    /// Encodes a batch. Each press is one millisecond after the last, since Chromium and GLFW take
    /// two at the same time for one. All lie in the past, so that none entitles the app to the focus.
    fn encode(&self, mut device_state: DeviceState, events: &[InputEvent]) -> Result<Script> {
        let mut script = Script::default();
        let is_timed = |event: &&InputEvent| {
            matches!(event, InputEvent::Button { down: true, .. } | InputEvent::Tap(_))
        };
        let mut time = self.time.wrapping_sub(1 + events.iter().filter(is_timed).count() as u32);
        for event in events {
            time = time.wrapping_add(is_timed(&event).into());
            let state = device_state.modifiers | device_state.buttons;
            device_state.apply(*event);
            let mut push = |kind, detail, state| {
                let event = self.device_event(kind, detail, state, device_state.at, time);
                script.push_event(&self.x11.server, self.window, event)
            };
            match *event {
                InputEvent::Stay(_) => {}
                InputEvent::Move(_) => push(MOTION_NOTIFY_EVENT, 0, state)?,
                InputEvent::Button { button, down: true } => {
                    push(BUTTON_PRESS_EVENT, button, state)?
                }
                InputEvent::Button { button, down: false } => {
                    push(BUTTON_RELEASE_EVENT, button, state)?
                }
                InputEvent::Modifier { key, down: true } => push(KEY_PRESS_EVENT, key.code, state)?,
                InputEvent::Modifier { key, down: false } => {
                    push(KEY_RELEASE_EVENT, key.code, state)?
                }
                InputEvent::Key { stroke, down } => {
                    let kind = if down { KEY_PRESS_EVENT } else { KEY_RELEASE_EVENT };
                    push(kind, stroke.code, state | stroke.level_mods)?
                }
                InputEvent::Tap(stroke) => {
                    push(KEY_PRESS_EVENT, stroke.code, state | stroke.level_mods)?;
                    push(KEY_RELEASE_EVENT, stroke.code, state | stroke.level_mods)?;
                }
            }
        }
        Ok(script)
    }

    /// A key, button or motion event, which share one layout.
    fn device_event(
        &self,
        kind: u8,
        detail: u8,
        state: u16,
        at: Point,
        time: u32,
    ) -> KeyPressEvent {
        let inner = relative(at, self.origin);
        KeyPressEvent {
            response_type: kind,
            detail,
            sequence: 0,
            time,
            root: self.x11.server.root,
            event: self.window,
            child: NONE,
            root_x: short(at.x),
            root_y: short(at.y),
            event_x: short(inner.x),
            event_y: short(inner.y),
            state: state.into(),
            same_screen: true,
        }
    }

    fn crossing(&self, kind: u8, at: Point) -> Result<Script> {
        let inner = relative(at, self.origin);
        let event = EnterNotifyEvent {
            response_type: kind,
            detail: NotifyDetail::NONLINEAR,
            time: self.time,
            root: self.x11.server.root,
            event: self.window,
            root_x: short(at.x),
            root_y: short(at.y),
            event_x: short(inner.x),
            event_y: short(inner.y),
            mode: NotifyMode::NORMAL,
            same_screen_focus: SAME_SCREEN,
            ..Default::default()
        };
        let mut script = Script::default();
        script.push_event(&self.x11.server, self.window, event)?;
        Ok(script)
    }
}

impl Channel for SentChannel<'_> {
    fn send(
        &mut self,
        device_state: DeviceState,
        events: &[InputEvent],
        permit: &Permit,
    ) -> Result<()> {
        self.stays = device_state.after(events).stays;
        let batch = events.iter().find_map(|event| match event {
            InputEvent::Tap(_) | InputEvent::Key { .. } => Some(Batch::Keys),
            InputEvent::Button { down: true, .. } => Some(Batch::Press),
            _ => None,
        });
        // The first write is turned down if the person is in another window of the app.
        loop {
            let hovering = self.hovering;
            let written = permit.write(|| {
                if self.x11.has_persons_keyboard() {
                    permit.session().watch_for_menu(self.target, permit.stop());
                }
                let script = self.batch(device_state, events).map_err(Fault::rejected)?;
                let Some(batch) = batch else { return Ok(script.run(&self.x11.server)?) };
                let sent = self.x11.send_focused(self.target, (batch, &script), self.has_pause);
                let busy = WriteError::Rejected(Code::SeatBusy.into());
                Ok(sent.map_err(Fault::rejected)?.ok_or(busy)??)
            });
            match written {
                Err(error) if error.code == Code::SeatBusy && !self.has_pause => {
                    self.hovering = hovering;
                    permit.await_pause(Pause::Keyboard)?;
                    self.has_pause = true;
                    if batch == Some(Batch::Press) {
                        self.lock_focus(permit)?;
                    }
                }
                written => return Ok(written?),
            }
        }
    }

    fn release(&self, device_state: DeviceState, events: &[InputEvent]) -> Result<Script> {
        self.encode(device_state, events)
    }

    fn holds_a_device(&self) -> bool {
        false
    }
}

impl Drop for SentChannel<'_> {
    /// Ends the hover, which would soon raise a tooltip over the person's window.
    fn drop(&mut self) {
        let Some(Ok(leave)) = self.hovering.map(|at| self.crossing(LEAVE_NOTIFY_EVENT, at)) else {
            return;
        };
        let mut undo = Undo::new(&self.x11);
        if !self.stays || undo.set(leave.clone()).is_err() {
            let _ = leave.run(&self.x11.server);
            return;
        }
        let end = Instant::now() + X11_SENT_HOVER_LIFETIME;
        self.x11.tasks.set(TaskKind::Hover, move || {
            let _leaves_when_dropped = &undo;
            Some(end).filter(|end| Instant::now() < *end)
        });
    }
}
