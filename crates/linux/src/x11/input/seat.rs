//! Real events from a second pointer and keyboard, which all hosts on the desktop share.
//!
//! A batch is one server grab, so batches never mix. A drag spans several, and owns a selection
//! meanwhile, which the server frees if its host dies.

use std::sync::Arc;
use std::time::Duration;

use platform::{Code, Point, Stop};
use x11rb::protocol::xkb::Group;
use x11rb::protocol::xproto::{
    ConfigureWindowAux, ConfigureWindowRequest, ConnectionExt as _, EventMask,
    SetSelectionOwnerRequest, StackMode, Window,
};
use x11rb::{CURRENT_TIME, NONE};

use super::channel::{Channel, Event, Failure, Hand};
use super::holes::Holes;
use super::pair::{Pair, Writer};
use crate::x11::X11;
use crate::x11::script::Script;
use crate::x11::server::{Fault, Result, Server, fault};

/// How long to wait for another action's drag, and for an app's grab, which may be just ending.
const DRAG_PATIENCE: Duration = Duration::from_secs(12);
const GRAB_PATIENCE: Duration = Duration::from_millis(700);
/// The end of a grab raises no event that we could wait for.
const POLL: Duration = Duration::from_millis(10);
const NOWHERE: Point = Point { x: -1, y: -1 };

/// Invisible windows of one pixel that our pointers rest on, so that they hover over nobody's app.
#[derive(Clone, Copy)]
pub struct Rests {
    /// At the screen's edge, for between gestures.
    home: Window,
    /// At the point of a gesture, where the app may still look for the pointer until its receipt.
    lid: Window,
}

impl Rests {
    pub fn create(server: &Server) -> Result<Self> {
        let speck = || server.create_speck(EventMask::NO_EVENT);
        let rests = Self { home: speck()?, lid: speck()? };
        server.conn.map_window(rests.home)?;
        server.conn.map_window(rests.lid)?.check()?;
        Ok(rests)
    }
}

pub struct Seat {
    x11: Arc<X11>,
    core: bool,
    pub pair: Pair,
    rests: Rests,
    home: Point,
    window: Window,
    pid: u32,
    shield: u16,
    /// A button of ours is down, and the seat is ours until it is up.
    dragging: bool,
}

enum Attempt {
    Sent(Result<()>),
    Dragged,
    Grabbed,
}

impl Seat {
    pub fn open(x11: &Arc<X11>, core: bool, window: Window, pid: u32, shield: u16) -> Result<Self> {
        let rests = x11.input.rests(&x11.server)?;
        let main = x11.display_areas()?[0];
        // Clear of the corner, which desktops give a meaning.
        let home = Point { x: main.x + 7, y: main.bottom() - 1 };
        let pair = x11.exclusively(|server| Pair::ours(server, core))?;
        let x11 = Arc::clone(x11);
        Ok(Self { x11, core, pair, rests, home, window, pid, shield, dragging: false })
    }

    fn attempt(&self, hand: Hand, events: &[Event], may_be_grabbed: bool) -> Result<Attempt> {
        self.x11.exclusively(|server| {
            if self.is_claimed(server)? {
                return Ok(Attempt::Dragged);
            }
            self.release_leftovers(server)?;
            if !may_be_grabbed && self.pair.is_grabbed(server, self.x11.mailbox)? {
                return Ok(Attempt::Grabbed);
            }
            self.pair.focus_on_pointer(server)?;
            Ok(Attempt::Sent(self.first_batch(server, hand, events)?.run(server)))
        })
    }

    fn is_claimed(&self, server: &Server) -> Result<bool> {
        let owner = server.conn.get_selection_owner(server.atoms._DESKTOP_TOOLS_SEAT)?;
        Ok(owner.reply()?.owner != NONE)
    }

    /// A host that was killed together with its watchdog may have left a button down.
    fn release_leftovers(&self, server: &Server) -> Result<()> {
        let mut writer = Writer::new(server, self.pair);
        self.pair
            .held_buttons(server)?
            .into_iter()
            .try_for_each(|held| writer.button(held, false))?;
        writer.script.run(server)
    }

    /// A batch that starts with nothing held.
    fn first_batch(&self, server: &Server, hand: Hand, events: &[Event]) -> Result<Script> {
        let mut after = hand;
        events.iter().for_each(|event| after.apply(*event));
        let holes = Holes::plan(server, self.window, &[after.at])?;
        let mut writer = Writer::new(server, self.pair);
        self.go_home(&mut writer)?;
        writer.script.append(&holes.open);
        writer.move_to(after.at)?;
        self.write(&mut writer, hand, events)?;
        if after.buttons == 0 {
            place(&mut writer, self.rests.lid, after.at)?;
        } else {
            claim(&mut writer, self.rests.home)?;
        }
        writer.script.append(&holes.close);
        Ok(writer.script)
    }

    /// Modifiers are locked instead of pressed, because this keyboard's own map may not be the person's.
    fn write(&self, writer: &mut Writer, mut hand: Hand, events: &[Event]) -> Result<()> {
        let mut position = None;
        for event in events {
            hand.apply(*event);
            match *event {
                Event::Move(to) => position = Some(to),
                Event::Modifier { .. } => {}
                Event::Button { button, down } => {
                    // The core seat passes over grabs, and xterm minds extra modifiers.
                    let shield = if self.core || hand.modifiers == 0 { 0 } else { self.shield };
                    writer.lock(hand.modifiers | shield, Group::M1)?;
                    match down && self.core {
                        true => writer.press_past_grabs(button, self.window)?,
                        false => writer.button(button, down)?,
                    }
                }
                Event::Tap(stroke) => {
                    writer.lock(hand.modifiers | stroke.level_mods | self.shield, Group::M1)?;
                    writer.key(stroke.code, true)?;
                    writer.key(stroke.code, false)?;
                }
            }
            if let Some(to) = position.take().filter(|_| hand.buttons != 0) {
                writer.move_to(to)?;
            }
        }
        if hand.buttons == 0 {
            writer.lock(0, Group::M1)?;
        }
        Ok(())
    }

    fn go_home(&self, writer: &mut Writer) -> Result<()> {
        place(writer, self.rests.home, self.home)?;
        writer.move_to(self.home)?;
        place(writer, self.rests.lid, NOWHERE)
    }

    /// A batch within a drag, which the press's implicit grab takes to the window.
    fn later_batch(&self, hand: Hand, events: &[Event]) -> Result<Script> {
        let mut writer = Writer::new(&self.x11.server, self.pair);
        self.write(&mut writer, hand, events)?;
        Ok(writer.script)
    }
}

impl Channel for Seat {
    fn send(
        &mut self,
        hand: Hand,
        events: &[Event],
        stop: &Stop,
    ) -> std::result::Result<(), Failure> {
        if hand.buttons != 0 {
            return self.later_batch(hand, events)?.run(&self.x11.server).map_err(Failure::During);
        }
        let (drag_over, grab_over) = (stop.within(DRAG_PATIENCE), stop.within(GRAB_PATIENCE));
        loop {
            // The server does not say who holds a grab. An app with an open menu does.
            let own_menu = !self.x11.popups(self.pid)?.is_empty();
            let patience = match self.attempt(hand, events, own_menu)? {
                Attempt::Sent(result) => {
                    let mut after = hand;
                    events.iter().for_each(|event| after.apply(*event));
                    self.dragging = after.buttons != 0;
                    return result.map_err(Failure::During);
                }
                Attempt::Dragged => &drag_over,
                Attempt::Grabbed => &grab_over,
            };
            if patience.pause(POLL).is_err() {
                let busy = stop.check().err().unwrap_or_else(|| Code::SeatBusy.into());
                return Err(fault(busy.code, busy.message).into());
            }
            stop.check_before_input().map_err(Fault)?;
        }
    }

    fn release(&self, hand: Hand, events: &[Event]) -> Result<Script> {
        self.later_batch(hand, events)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        // This fails only without a server, where no pointer is left to put away.
        let _ = self.x11.exclusively(|server| {
            let mut writer = Writer::new(server, self.pair);
            if self.dragging {
                claim(&mut writer, NONE)?;
            } else if self.is_claimed(server)? {
                return Ok(());
            }
            self.go_home(&mut writer)?;
            writer.script.run(server)
        });
    }
}

fn place(writer: &mut Writer, rest: Window, at: Point) -> Result<()> {
    let values = ConfigureWindowAux::new().x(at.x).y(at.y).stack_mode(StackMode::ABOVE);
    let value_list = std::borrow::Cow::Owned(values);
    writer.script.push(writer.server, ConfigureWindowRequest { window: rest, value_list })
}

fn claim(writer: &mut Writer, owner: Window) -> Result<()> {
    let selection = writer.server.atoms._DESKTOP_TOOLS_SEAT;
    let request = SetSelectionOwnerRequest { owner, selection, time: CURRENT_TIME };
    writer.script.push(writer.server, request)
}
