//! Real events, through the person's own pointer and keyboard.
//!
//! In the background a batch borrows the pointer or the focus and gives it back, all in one write
//! within a server grab. A drag spans several batches, and owns a selection meanwhile, which the
//! server frees if its host dies.

use std::sync::Arc;

use platform::timing::{
    INPUT_METHOD_KEY_GAP, INPUT_METHOD_LAG, X11_GRAB_WAIT, X11_OTHER_DRAG_WAIT,
};
use platform::{Code, Mode, Pause, Permit, Point};
use x11rb::protocol::xkb::{self, Group};
use x11rb::protocol::xproto::{
    ConnectionExt as _, InputFocus, MapState, SetSelectionOwnerRequest, Timestamp, Window,
};
use x11rb::{CURRENT_TIME, NONE};

use super::channel::{Channel, DeviceState, InputEvent};
use super::holes::Holes;
use super::writer::{Writer, has_grab, held_buttons, is_grabbed};
use crate::input_method;
use crate::x11::displays::pointer;
use crate::x11::focus_lock::FocusLock;
use crate::x11::person::marked_as_ours;
use crate::x11::script::Script;
use crate::x11::server::{CORE_KEYBOARD, Fault, Result, Server, fault};
use crate::x11::{X11, xid};

/// The route through the person's own devices.
pub struct RealChannel<'a> {
    x11: &'a Arc<X11>,
    window: &'a platform::Window,
    /// The window or its menu.
    surface: Window,
    mode: Mode,
    /// The logical button for each physical one, swapped for the left-handed.
    buttons: Vec<u8>,
    /// Where the person's pointer was before the latest batch that began with nothing held.
    their_pointer: Point,
}

impl X11 {
    /// Whether an action of any host holds a button of the person's pointer.
    pub(in crate::x11) fn is_dragging(&self, server: &Server) -> Result<bool> {
        let owner = server.conn.get_selection_owner(server.atoms._DESKTOP_TOOLS_DRAG)?;
        Ok(owner.reply()?.owner != NONE)
    }

    /// Waits while another action's drag or an app's grab has the devices. The server does not say
    /// who holds a grab, so it counts as that of `target` while that process alone has a menu open.
    pub(in crate::x11) fn await_devices(&self, target: Option<u32>, permit: &Permit) -> Result<()> {
        let is_free =
            || Ok(!is_grabbed(&self.server, self.hidden_window)? || self.has_menu(target)?);
        let is_ready = permit
            .wait_until(X11_OTHER_DRAG_WAIT, || Ok(!self.is_dragging(&self.server)?))?
            && permit.wait_until(X11_GRAB_WAIT, is_free)?;
        if is_ready { Ok(()) } else { Err(Fault(Code::SeatBusy.into())) }
    }

    pub(super) fn has_menu(&self, pid: Option<u32>) -> Result<bool> {
        let Some(pid) = pid else { return Ok(false) };
        Ok(!self.popups(pid)?.is_empty() && !self.another_has_menu(pid)?)
    }
}

impl<'a> RealChannel<'a> {
    pub fn open(
        x11: &'a Arc<X11>,
        window: &'a platform::Window,
        surface: Window,
        mode: Mode,
    ) -> Result<Self> {
        let buttons = x11.server.conn.get_pointer_mapping()?.reply()?.map;
        Ok(Self { x11, window, surface, mode, buttons, their_pointer: pointer(&x11.server)? })
    }

    /// Fails with `SEAT_BUSY`, and sends nothing, if the devices were taken since the wait for them.
    fn write_batch(
        &mut self,
        batch: (DeviceState, &[InputEvent]),
        has_menu: bool,
        permit: &Permit,
    ) -> Result<()> {
        let x11 = self.x11;
        let may_borrow_focus =
            self.mode == Mode::Background && !matches!(batch.1.first(), Some(InputEvent::Move(_)));
        let now = may_borrow_focus.then(|| x11.await_chosen_focus()).transpose()?;
        Ok(permit.write(|| {
            permit.session().watch_for_menu(self.window, permit.stop());
            let _their_keys = x11.delay_keys().map_err(Fault::rejected)?;
            let sent = x11.exclusively(|server| {
                let script = self.first_batch(server, batch, has_menu, now)?;
                Ok(script.ok_or(Fault(Code::SeatBusy.into()))?.run(server))
            });
            Ok(sent.map_err(Fault::rejected)??)
        })?)
    }

    /// A batch that starts with nothing held. None if the devices were taken since the wait for
    /// them. To be called within a server grab. `now` is given for a batch that may borrow the focus.
    fn first_batch(
        &mut self,
        server: &Server,
        (device_state, events): (DeviceState, &[InputEvent]),
        has_menu: bool,
        now: Option<Timestamp>,
    ) -> Result<Option<Script>> {
        let is_held = !held_buttons(server)?.is_empty() || self.x11.holds_modifier(server)?;
        if is_held || (!has_menu && is_grabbed(server, self.x11.hidden_window)?) {
            return Ok(None);
        }
        let (window, is_background) = (xid(self.window), self.mode == Mode::Background);
        // The server would refuse it the focus, and the keys would go to the person's window.
        // Mutter keeps a minimised window mapped.
        let states = server.property(window, server.atoms._NET_WM_STATE)?;
        if server.conn.get_window_attributes(window)?.reply()?.map_state != MapState::VIEWABLE
            || states.words()?.contains(&server.atoms._NET_WM_STATE_HIDDEN)
        {
            return Err(fault(Code::WindowUnavailable, "The window is no longer shown."));
        }
        if !is_background && server.active_window()? != Some(window) {
            return Err(fault(Code::FocusDenied, "The window lost the focus."));
        }
        let (mut writer, theirs) = (Writer::new(server), server.conn.get_input_focus()?.reply()?);
        if let Some(InputEvent::Move(to)) = events.first() {
            let holes = Holes::plan(server, self.surface, &[*to])?;
            if !is_background && !holes.open.is_empty() {
                return Err(fault(
                    Code::TargetOccluded,
                    "Another window stays on top at that place.",
                ));
            }
            self.their_pointer = pointer(server)?;
            writer.jump_to(*to, &holes.open)?;
            self.write(&mut writer, (device_state, events), theirs.focus, &holes.close)?;
        } else if let Some(now) = now
            && server.focused_client()? != Some(window)
            && !has_grab(server, CORE_KEYBOARD, self.x11.hidden_window)?
        {
            // A menu's grab takes the keys wherever the focus is.
            if FocusLock::is_taken(server)? {
                return Ok(None);
            }
            let time = self.x11.early_focus_time(server, theirs, now)?;
            writer.focus(window, InputFocus::PARENT, time)?;
            self.write(&mut writer, (device_state, events), window, &Script::default())?;
            writer.focus(theirs.focus, theirs.revert_to, time)?;
        } else {
            self.write(&mut writer, (device_state, events), theirs.focus, &Script::default())?;
        }
        marked_as_ours(server, &writer.script).map(Some)
    }

    /// Writes the requests for a batch. The person's locks, such as Caps Lock, are set aside and
    /// put back within the one write. `focus` is the X window that has the focus meanwhile.
    fn write(
        &self,
        writer: &mut Writer,
        (mut device_state, events): (DeviceState, &[InputEvent]),
        focus: Window,
        close_holes: &Script,
    ) -> Result<()> {
        let state = xkb::get_state(&writer.server.conn, CORE_KEYBOARD)?.reply()?;
        let (was_holding, is_background) =
            (device_state.keeps_pointer(), self.mode == Mode::Background);
        let points = was_holding || events.iter().any(|event| matches!(event, InputEvent::Move(_)));
        let (theirs, mut locks) = ((state.locked_mods.into(), state.locked_group), None);
        let mut lock = |writer: &mut Writer, wanted: (u16, Group)| match locks.replace(wanted) {
            earlier if earlier.unwrap_or(theirs) == wanted => Ok(()),
            _ => writer.lock(wanted.0, wanted.1),
        };
        // Without the focus, a modifier's key would go to the person's window.
        let locks_modifiers = points && is_background;
        for event in events {
            device_state.apply(*event);
            if points {
                let held = if locks_modifiers { device_state.modifiers } else { 0 };
                lock(writer, (theirs.0 | held, theirs.1))?;
            }
            match *event {
                InputEvent::Move(to) => writer.move_to(to)?,
                InputEvent::Stay(_) => {}
                InputEvent::Modifier { .. } if locks_modifiers => {}
                InputEvent::Modifier { key, down: true } => {
                    writer.key_past_grabs(key.code, focus)?
                }
                InputEvent::Modifier { key, down: false } => writer.key(key.code, false)?,
                InputEvent::Button { button, down } => {
                    let physical =
                        (1..).zip(&self.buttons).find(|(_, logical)| **logical == button);
                    let physical = physical.map_or(button, |(physical, _)| physical);
                    match down {
                        true => writer.button_past_grabs(physical, self.surface)?,
                        false => writer.button(physical, false)?,
                    }
                }
                InputEvent::Key { stroke, down: true } => {
                    lock(writer, (stroke.level_mods, Group::M1))?;
                    writer.key_past_grabs(stroke.code, focus)?;
                }
                InputEvent::Key { stroke, down: false } => writer.key(stroke.code, false)?,
                InputEvent::Tap(stroke) => {
                    lock(writer, (stroke.level_mods, Group::M1))?;
                    writer.key_past_grabs(stroke.code, focus)?;
                    writer.key(stroke.code, false)?;
                }
            }
        }
        lock(writer, theirs)?;
        if was_holding != device_state.keeps_pointer() {
            let (selection, time) = (writer.server.atoms._DESKTOP_TOOLS_DRAG, CURRENT_TIME);
            let owner = if was_holding { NONE } else { self.x11.hidden_window };
            writer
                .script
                .push(writer.server, SetSelectionOwnerRequest { owner, selection, time })?;
        }
        match points && is_background && !device_state.keeps_pointer() {
            true => writer.jump_to(self.their_pointer, close_holes),
            false => {
                writer.script.append(close_holes);
                Ok(())
            }
        }
    }

    /// Keeps track of the pointer, and has the result say what was borrowed.
    fn note_borrowing(&self, device_state: DeviceState, events: &[InputEvent], permit: &Permit) {
        let points = events.iter().any(|event| matches!(event, InputEvent::Move(_)));
        match self.mode {
            Mode::Foreground if points => {
                self.x11.note_foreground_pointer(device_state.after(events).at)
            }
            Mode::Background if points => permit.session().note_borrowed_pointer(),
            Mode::Background if !self.window.focused => permit.session().note_borrowed_focus(),
            _ => {}
        }
    }
}

impl Channel for RealChannel<'_> {
    fn send(
        &mut self,
        device_state: DeviceState,
        events: &[InputEvent],
        permit: &Permit,
    ) -> Result<()> {
        let x11 = self.x11;
        if device_state.keeps_pointer() || device_state.holds_key {
            // A button's implicit grab takes these to the window, and a key's release cannot wait.
            permit.write(|| Ok(self.release(device_state, events)?.run(&x11.server)?))?;
            if self.mode == Mode::Foreground {
                self.note_borrowing(device_state, events, permit);
            }
            return Ok(());
        }
        let pid = Some(self.window.app.process.pid);
        let is_keys = !matches!(events.first(), Some(InputEvent::Move(_)));
        // The person can press something between our look and our write, though hardly each time.
        for _ in 0..20 {
            permit.await_gap(if is_keys { Pause::Keyboard } else { Pause::Buttons })?;
            x11.await_devices(pid, permit)?;
            let is_unlocked = || Ok(!FocusLock::is_taken(&x11.server)?);
            if is_keys && !permit.wait_until(X11_OTHER_DRAG_WAIT, is_unlocked)? {
                return Err(Fault(Code::SeatBusy.into()));
            }
            let has_menu = x11.has_menu(pid)?;
            // An input method hands each key back later, and only to a window that has the focus.
            let keeps_focus = is_keys
                && !has_menu
                && self.mode == Mode::Background
                && input_method::current().is_some();
            let lend = || x11.lend_focus(self.window, Some(INPUT_METHOD_LAG), permit.stop());
            let lent = keeps_focus.then(lend).transpose()?.flatten();
            // GTK 4 reverses the keys that come back together.
            let is_text = events.iter().all(|it| matches!(it, InputEvent::Tap(_)));
            let (first, rest) = match lent.as_ref().filter(|_| is_text) {
                Some(_) => events.split_at(events.len().min(1)),
                None => (events, &[][..]),
            };
            match self.write_batch((device_state, first), has_menu, permit) {
                Err(Fault(error)) if error.code == Code::SeatBusy => continue,
                written => written?,
            }
            self.note_borrowing(device_state, events, permit);
            if let Some(lent) = lent {
                for key in rest.chunks(1) {
                    lent.dwell(INPUT_METHOD_KEY_GAP, permit.stop());
                    self.write_batch((device_state, key), has_menu, permit)?;
                }
                lent.dwell(INPUT_METHOD_LAG, permit.stop());
            }
            return Ok(());
        }
        Err(Fault(Code::PersonActive.into()))
    }

    fn release(&self, device_state: DeviceState, events: &[InputEvent]) -> Result<Script> {
        let mut writer = Writer::new(&self.x11.server);
        self.write(&mut writer, (device_state, events), xid(self.window), &Script::default())?;
        marked_as_ours(&self.x11.server, &writer.script)
    }
}

impl X11 {
    fn holds_modifier(&self, server: &Server) -> Result<bool> {
        let state = xkb::get_state(&server.conn, CORE_KEYBOARD)?.reply()?;
        Ok(u16::from(state.base_mods) != 0)
    }
}
