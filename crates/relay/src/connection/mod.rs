//! One connection of an app's, and its twin to the compositor.
//!
//! Each message is parsed, shown to the parts of this module, and passed on with its ids
//! translated, unless a part keeps it. Outside a takeover none does.

mod drag;
mod drawing;
mod keyboard;
mod layers;
mod pointer;
mod popups;
mod positioner;
mod receipts;
mod selection;
mod surfaces;
mod windows;

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use rustix::event::PollFlags;
use rustix::time::{ClockId, clock_gettime};
use wayland_client::backend::protocol::{AllowNull, ArgumentType, Interface, MessageDesc};

use crate::channel::Channel;
use crate::control::{Event, Refusal, WindowNumber};
use crate::interfaces;
use crate::objects::{DISPLAY, FIRST_EVENT_ID, Id, Object, Objects};
use crate::relay::Notice;
use crate::wire::{Argument, Malformed, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    App,
    Compositor,
}

/// How the app is treated just now. By default every message is passed on.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub is_taken_over: bool,
    pub is_acting: bool,
    pub holds_windows: bool,
    pub answers_frames: bool,
}

/// What became of the next message.
pub enum Step {
    /// None has come whole.
    Idle,
    Passed,
    /// It is the person's own input, and waits until the app is theirs again.
    Person(Named),
}

/// A message in the app's ids, with its names.
pub struct Named {
    interface: &'static Interface,
    description: &'static MessageDesc,
    message: Message,
}

impl Named {
    fn names(&self) -> (&'static str, &'static str) {
        (self.interface.name, self.description.name)
    }
}

impl std::ops::Deref for Named {
    type Target = Message;

    fn deref(&self) -> &Message {
        &self.message
    }
}

/// Whether a message goes on to the other side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Pass,
    Keep,
}

impl Verdict {
    fn keep_if(condition: bool) -> Self {
        if condition { Self::Keep } else { Self::Pass }
    }
}

/// A part's handler of requests or of events.
type Handler = fn(&mut Connection, &Named, Mode) -> Verdict;

pub struct Connection {
    pub number: u64,
    app: Channel,
    compositor: Channel,
    objects: Objects,
    /// The global that each `wl_seat` was bound from. Agents use the seat that was bound first.
    seats: HashMap<Id, u32>,
    first_seat: Option<u32>,
    /// The compositor's latest serial. Our events repeat it, since an app may show it to the
    /// compositor later.
    serial: u32,
    surfaces: surfaces::Surfaces,
    windows: windows::Windows,
    popups: popups::Popups,
    drawing: drawing::Drawing,
    keyboard: keyboard::Keyboard,
    pointer: pointer::Pointer,
    selection: selection::Selection,
    drag: drag::Drags,
    pings: receipts::Pings,
    notices: Vec<Notice>,
}

impl Connection {
    pub fn new(number: u64, app: OwnedFd, compositor: OwnedFd) -> Self {
        Self {
            number,
            app: Channel::new(app),
            compositor: Channel::new(compositor),
            objects: Objects::default(),
            seats: HashMap::new(),
            first_seat: None,
            serial: 1,
            surfaces: Default::default(),
            windows: Default::default(),
            popups: Default::default(),
            drawing: Default::default(),
            keyboard: Default::default(),
            pointer: Default::default(),
            selection: Default::default(),
            drag: Default::default(),
            pings: Default::default(),
            notices: Vec::new(),
        }
    }

    /// One side's socket, and what to wait for there.
    pub fn interest(&self, side: Side) -> (BorrowedFd<'_>, PollFlags) {
        let (own, other) = match side {
            Side::App => (&self.app, &self.compositor),
            Side::Compositor => (&self.compositor, &self.app),
        };
        let mut flags = PollFlags::empty();
        flags.set(PollFlags::IN, !other.is_full());
        flags.set(PollFlags::OUT, own.is_behind);
        (own.socket.as_fd(), flags)
    }

    /// Reads from one side. False once that side has gone.
    pub fn read(&mut self, side: Side) -> bool {
        (if side == Side::App { &mut self.app } else { &mut self.compositor }).read().is_ok()
    }

    /// Handles the next message that has been read from that side.
    pub fn step(&mut self, side: Side, mode: Mode) -> Result<Step, Malformed> {
        let (channel, objects) = match side {
            Side::App => (&mut self.app, &self.objects.of_app),
            Side::Compositor => (&mut self.compositor, &self.objects.of_compositor),
        };
        let describe = |id, opcode: u16| {
            let Interface { requests, events, .. } = objects.get(&id)?.interface;
            (if side == Side::App { requests } else { events }).get(usize::from(opcode))
        };
        let Some((message, description)) = channel.unparsed.take(describe)? else {
            return Ok(Step::Idle);
        };
        let object = *objects.get(&message.object).ok_or(Malformed)?;
        let named = Named { interface: object.interface, description, message };
        if side == Side::App {
            return self.pass_request(named, object, mode).map(|()| Step::Passed);
        }
        match self.translate_event(named, object) {
            Some(event) if self.is_persons_input(&event, mode) => return Ok(Step::Person(event)),
            Some(event) => self.pass_event(event, mode),
            None => {}
        }
        Ok(Step::Passed)
    }

    fn pass_request(
        &mut self,
        request: Named,
        object: Object,
        mode: Mode,
    ) -> Result<(), Malformed> {
        const PARTS: [Handler; 10] = [
            Connection::on_surface_request,
            Connection::on_window_request,
            Connection::on_popup_request,
            Connection::on_drawing_request,
            Connection::on_keyboard_request,
            Connection::on_pointer_request,
            Connection::on_selection_request,
            Connection::on_drag_request,
            Connection::on_receipt_request,
            Connection::on_seat_request,
        ];
        self.add_new_object(&request, object)?;
        let verdict = self.judge(&PARTS, &request, mode);
        let (id, description) = (request.object, request.description);
        if verdict == Verdict::Pass {
            self.forward(request.message);
        }
        if description.is_destructor && (id >= FIRST_EVENT_ID || self.objects.remote(id).is_none())
        {
            self.delete(id);
        }
        Ok(())
    }

    /// Shows the message to every part. It is passed on unless one of them keeps it.
    fn judge(&mut self, parts: &[Handler], message: &Named, mode: Mode) -> Verdict {
        let keepers = parts.iter().filter(|part| part(self, message, mode) == Verdict::Keep);
        Verdict::keep_if(keepers.count() > 0)
    }

    fn add_new_object(&mut self, request: &Named, parent: Object) -> Result<(), Malformed> {
        for argument in &request.arguments {
            let Argument::NewId(id) = *argument else { continue };
            let (interface, version) = match request.names() {
                ("wl_registry", "bind") => {
                    (interfaces::global(&request.text(1)).map(|it| it.0), request.word(2))
                }
                _ => (interfaces::child(parent.interface, request.description), parent.version),
            };
            if !(1..FIRST_EVENT_ID).contains(&id) || self.objects.of_app.contains_key(&id) {
                return Err(Malformed);
            }
            let interface = interface.ok_or(Malformed)?;
            self.objects.of_app.insert(id, Object { interface, version, peer: None });
        }
        Ok(())
    }

    fn on_seat_request(&mut self, request: &Named, _: Mode) -> Verdict {
        match request.names() {
            ("wl_registry", "bind") if self.objects.is_a(request.word(3), "wl_seat") => {
                self.seats.insert(request.word(3), request.word(0));
                self.first_seat.get_or_insert(request.word(0));
            }
            ("wl_seat", "release") => drop(self.seats.remove(&request.object)),
            _ => {}
        }
        Verdict::Pass
    }

    fn is_agents_seat(&self, seat: Id) -> bool {
        self.seats.get(&seat).copied() == self.first_seat
    }

    /// Sends a request to the compositor in its ids. It is dropped if it names an object that only
    /// the app has, and then so is any object that it makes.
    fn forward(&mut self, mut request: Message) -> Option<()> {
        request.object = self.objects.remote(request.object)?;
        for argument in &mut request.arguments {
            if let Argument::Object(id @ 1..) = argument {
                *id = self.objects.remote(*id)?;
            }
        }
        for argument in &mut request.arguments {
            if let Argument::NewId(id) = argument {
                *id = self.objects.share(*id)?;
            }
        }
        self.compositor.queue(request);
        Some(())
    }

    /// Ends an object that the compositor does not have, or that an event made.
    fn delete(&mut self, id: Id) {
        self.objects.remove(id);
        if id < FIRST_EVENT_ID {
            self.emit(DISPLAY, "delete_id", vec![Argument::Word(id)]);
        }
    }

    /// An event in the app's ids. None if it is not for the app.
    fn translate_event(&mut self, mut event: Named, object: Object) -> Option<Named> {
        let mut is_whole = object.peer.is_some();
        let kinds = event.description.signature;
        let is_error = event.names() == ("wl_display", "error");
        for (argument, kind) in event.message.arguments.iter_mut().zip(kinds) {
            match argument {
                Argument::Object(id @ 1..) => {
                    let known = self.objects.of_compositor.get(id).and_then(|it| it.peer);
                    is_whole &= known.is_some() || is_error || is_nullable(kind);
                    *id = known.unwrap_or(u32::from(is_error));
                }
                Argument::NewId(id) => {
                    let interface = event.description.child_interface?;
                    let child = Object { interface, version: object.version, peer: Some(*id) };
                    // An object without a destructor ends unseen, and its id comes again.
                    if let Some(old) = self.objects.of_compositor.get(id).and_then(|it| it.peer) {
                        self.objects.remove(old);
                    }
                    self.objects.of_compositor.insert(*id, Object { peer: None, ..child });
                    if is_whole {
                        *id = self.objects.create(child);
                    }
                }
                _ => {}
            }
        }
        event.message.object = object.peer.filter(|_| is_whole)?;
        let (index, word) = match event.names() {
            ("wl_display", "delete_id") => (0, self.objects.release(event.word(0))?),
            ("wl_registry", "global") => {
                (2, interfaces::global(&event.text(1))?.1.min(event.word(2)))
            }
            _ => return Some(event),
        };
        *event.message.arguments.get_mut(index)? = Argument::Word(word);
        Some(event)
    }

    fn is_persons_input(&self, event: &Named, mode: Mode) -> bool {
        match event.names() {
            ("wl_keyboard", "enter" | "key") | ("wl_pointer", "button") => true,
            ("wl_touch" | "zwp_tablet_tool_v2", "down") => true,
            ("zwp_text_input_v3" | "zwp_text_input_v2", "commit_string") => true,
            ("wl_pointer", "axis") => mode.is_acting,
            _ => false,
        }
    }

    pub fn pass_event(&mut self, event: Named, mode: Mode) {
        const PARTS: [Handler; 7] = [
            Connection::on_window_event,
            Connection::on_popup_event,
            Connection::on_drawing_event,
            Connection::on_keyboard_event,
            Connection::on_pointer_event,
            Connection::on_selection_event,
            Connection::on_receipt_event,
        ];
        let (id, description) = (event.object, event.description);
        if self.judge(&PARTS, &event, mode) == Verdict::Pass {
            self.app.queue(event.message);
        }
        if description.is_destructor && id >= FIRST_EVENT_ID {
            self.objects.remove(id);
        }
    }

    /// Sends the app an event of the relay's own, if that object's version has it.
    fn emit(&mut self, object: Id, name: &str, arguments: Vec<Argument>) {
        let Some(it) = self.objects.of_app.get(&object) else { return };
        if let Some(opcode) = opcode(it.interface.events, name, it.version) {
            self.app.queue(Message { object, opcode, arguments });
        }
    }

    /// Makes a request of the relay's own, in the app's ids.
    fn request(&mut self, object: Id, name: &str, arguments: Vec<Argument>) {
        let Some(it) = self.objects.of_app.get(&object) else { return };
        if let Some(opcode) = opcode(it.interface.requests, name, it.version) {
            self.forward(Message { object, opcode, arguments });
        }
    }

    /// Refuses events that the app could not take now.
    pub fn ensure_takes(&self, events: &[Event]) -> Result<(), Refusal> {
        let has_device = |event: &Event| match event {
            Event::Keymap(_) | Event::Key { .. } => self.has_keyboard(),
            Event::Leave => true,
            _ => self.has_pointer(),
        };
        match (self.app.is_behind, events.iter().all(has_device)) {
            (true, _) => Err(Refusal::Behind),
            (_, false) => Err(Refusal::Unsupported),
            _ => Ok(()),
        }
    }

    pub fn send(&mut self, window: WindowNumber, event: &Event) {
        match *event {
            Event::Move { x, y } => self.move_pointer(window, (x, y)),
            Event::Leave => self.restore_pointer(),
            Event::Button { code, down } => self.set_button(code, down),
            Event::Wheel { is_upright, is_back } => self.turn_wheel(is_upright, is_back),
            Event::Keymap(ref keys) => self.use_keymap(keys),
            Event::Key { code, down } => self.set_key(code, down),
        }
    }

    /// Whether a key or a button of ours is down.
    pub fn holds_input(&self) -> bool {
        self.holds_key() || self.holds_button()
    }

    /// Lets go of all that is held, and closes menus. With the person in the app, their keyboard
    /// returns at once.
    pub fn end_action(&mut self, has_person: bool) {
        self.release_buttons();
        self.release_keys();
        self.dismiss_popups(|is_menu| is_menu);
        if has_person {
            self.restore_keyboard();
        }
    }

    pub fn end_takeover(&mut self) {
        self.restore_pointer();
        self.dismiss_popups(|_| true);
        self.restore_keyboard();
    }

    pub fn finish_round(&mut self, now: Instant) -> Vec<Notice> {
        self.draw_if_due(now);
        self.app.flush();
        self.compositor.flush();
        std::mem::take(&mut self.notices)
    }

    /// Tells the app that a message from that side was malformed. Its toolkit prints the reason.
    pub fn report_malformed(&mut self, side: Side) {
        const IMPLEMENTATION_ERROR: u32 = 3;
        let sender = if side == Side::App { "this app" } else { "the compositor" };
        let reason =
            Argument::text(&format!("desktop-tools-relay cannot read a message from {sender}"));
        self.emit(
            DISPLAY,
            "error",
            vec![Argument::Object(DISPLAY), Argument::Word(IMPLEMENTATION_ERROR), reason],
        );
    }

    /// Ends the connection, after its last messages, which may tell the app why.
    pub fn close(mut self) -> Vec<Notice> {
        self.abandon_pings();
        self.forget_copy();
        self.finish_round(Instant::now())
    }
}

fn is_nullable(kind: &ArgumentType) -> bool {
    matches!(kind, ArgumentType::Object(AllowNull::Yes))
}

fn opcode(all: &[MessageDesc], name: &str, version: u32) -> Option<u16> {
    all.iter().position(|it| it.name == name && it.since <= version).map(|index| index as u16)
}

/// The time for an event, on the clock that compositors use.
fn timestamp() -> Argument {
    let now = clock_gettime(ClockId::Monotonic);
    Argument::Word((now.tv_sec * 1000 + now.tv_nsec / 1_000_000) as u32)
}
