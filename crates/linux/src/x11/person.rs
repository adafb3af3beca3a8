//! Observing the person's own input, and moving their focus.
//!
//! Raw events reach every host, whoever holds a grab. A key of ours names the master keyboard as
//! its source, which no real key does. Our pointer events come between two marks on the root window.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::{FOCUS_CHOICE_TIME, PERSON_WATCH_LIFETIME};
use platform::{Choice, FocusHolder, Notifier, PersonInput, StopToken, Subscription};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, Device, RawKeyPressEvent, XIEventMask};
use x11rb::protocol::xproto::{
    AtomEnum, ChangePropertyRequest, ConnectionExt as _, DeletePropertyRequest, Keycode,
    NotifyDetail, NotifyMode, PropMode, Property, Timestamp, Window,
};

use super::X11;
use super::events::{EventDispatcher, Tracker};
use super::input::held_buttons;
use super::script::Script;
use super::server::{CORE_KEYBOARD, Result, Server};
use super::tasks::TaskKind;
use super::windows::OwnerQuery;

/// Marks an activation as the person's wish, which window managers do not second-guess.
pub const FROM_PAGER: u32 = 2;
/// Marks an activation that no host may take for the person's, in a field that the request leaves unused.
pub const NOT_THEIR_CHOICE: u32 = u32::from_be_bytes(*b"dtls");
/// A mark whose host was killed before the second one lapses after so many milliseconds.
const LONGEST_MARK: Timestamp = 1000;
/// How many milliseconds after a move the crossing that it causes may be stamped. A crossing has
/// the server's time of handling.
const CROSSING_LAG: Timestamp = 30;
/// Higher numbers are the wheel and the side buttons, which pick no window.
const LAST_BUTTON: u32 = 3;
/// The rows of the modifier map whose keys start shortcuts: Control, Alt and Super.
const SHORTCUT_ROWS: [usize; 3] = [2, 3, 6];

/// When the person last used each device.
#[derive(Default)]
struct RecentInput {
    marked_at: Option<Timestamp>,
    keys: HashMap<Keycode, Instant>,
    pointer: Option<Instant>,
    /// The server's time of their last move.
    moved_at: Option<Timestamp>,
    choice: Option<Instant>,
    activation: Option<Activation>,
}

/// The person's request to the window manager for a window.
#[derive(Clone, Copy)]
struct Activation {
    window: Window,
    asked: Instant,
    /// When the active window next changed.
    answered: Option<Instant>,
}

/// Follows the person's input through raw events.
pub struct InputListener {
    recent: Tracker<RecentInput>,
    /// Since and until when the pointer's moves are watched.
    motion: Mutex<Option<(Instant, Instant)>>,
}

impl InputListener {
    pub fn start(server: &Server, events: &Arc<EventDispatcher>) -> Result<Self> {
        let atoms = server.atoms;
        let recent =
            events.track(&Notifier::default(), RecentInput::default(), move |recent, event| {
                let now = Instant::now();
                let is_theirs = |time: Timestamp| {
                    recent.marked_at.is_none_or(|at| time.wrapping_sub(at) > LONGEST_MARK)
                };
                match event {
                    Event::PropertyNotify(change)
                        if change.atom == atoms._DESKTOP_TOOLS_POINTER =>
                    {
                        recent.marked_at =
                            (change.state == Property::NEW_VALUE).then_some(change.time);
                    }
                    Event::XinputRawKeyPress(key) | Event::XinputRawKeyRelease(key)
                        if is_real(key) =>
                    {
                        recent.keys.insert(key.detail as Keycode, now);
                    }
                    Event::XinputRawButtonPress(press) if is_theirs(press.time) => {
                        recent.pointer = Some(now);
                        if press.detail <= LAST_BUTTON {
                            (recent.choice, recent.activation) = (Some(now), None);
                        }
                    }
                    // An action may begin between their press and the window manager's answer.
                    Event::XinputRawButtonRelease(release)
                        if is_theirs(release.time) && release.detail <= LAST_BUTTON =>
                    {
                        recent.choice = Some(now);
                    }
                    Event::XinputRawMotion(motion) if is_theirs(motion.time) => {
                        (recent.pointer, recent.moved_at) = (Some(now), Some(motion.time));
                    }

                    // The focus may follow their pointer. A window that rises under it is no choice of theirs.
                    Event::EnterNotify(enter)
                        if enter.mode == NotifyMode::NORMAL
                            && enter.detail != NotifyDetail::INFERIOR
                            && recent
                                .moved_at
                                .is_some_and(|at| enter.time.wrapping_sub(at) <= CROSSING_LAG) =>
                    {
                        recent.choice = Some(now);
                    }
                    Event::ClientMessage(request) if request.type_ == atoms._NET_ACTIVE_WINDOW => {
                        let [source, .., mark] = request.data.as_data32();
                        if source == FROM_PAGER && mark != NOT_THEIR_CHOICE {
                            recent.choice = Some(now);
                            recent.activation = Some(Activation {
                                window: request.window,
                                asked: now,
                                answered: None,
                            });
                        }
                    }
                    Event::PropertyNotify(change) if change.atom == atoms._NET_ACTIVE_WINDOW => {
                        if let Some(activation) = &mut recent.activation {
                            activation.answered.get_or_insert(now);
                        }
                    }
                    _ => {}
                }
                false
            });
        select(server, false)?;
        Ok(Self { recent, motion: Mutex::default() })
    }

    /// Whether they may have picked a window a moment ago.
    pub fn has_just_chosen(&self) -> bool {
        self.recent.state().choice.is_some_and(|at| at.elapsed() < FOCUS_CHOICE_TIME)
    }
}

/// Whether a raw key event is a keyboard's own, and not the master's copy or a key of ours.
pub fn is_real(key: &RawKeyPressEvent) -> bool {
    key.deviceid == key.sourceid && key.sourceid != CORE_KEYBOARD
}

fn select(server: &Server, with_motion: bool) -> Result<()> {
    let mut mask = XIEventMask::RAW_KEY_PRESS
        | XIEventMask::RAW_KEY_RELEASE
        | XIEventMask::RAW_BUTTON_PRESS
        | XIEventMask::RAW_BUTTON_RELEASE;
    if with_motion {
        mask |= XIEventMask::RAW_MOTION;
    }
    let masks = [xinput::EventMask { deviceid: Device::ALL.into(), mask: vec![mask] }];
    Ok(xinput::xi_select_events(&server.conn, server.root, &masks)?.check()?)
}

/// Wraps requests that use the person's pointer in marks, so that no host takes their events for
/// the person's.
pub fn marked_as_ours(server: &Server, requests: &Script) -> Result<Script> {
    let (window, property) = (server.root, server.atoms._DESKTOP_TOOLS_POINTER);
    let (mode, type_, data) = (PropMode::REPLACE, AtomEnum::STRING.into(), Cow::default());
    let mut script = Script::default();
    let mark =
        ChangePropertyRequest { mode, window, property, type_, format: 8, data_len: 0, data };
    script.push(server, mark)?;
    script.append(requests);
    script.push(server, DeletePropertyRequest { window, property })?;
    Ok(script)
}

impl X11 {
    pub fn person_input(self: &Arc<Self>) -> Result<PersonInput> {
        let server = &self.server;
        let watched_since = self.listen_to_motion()?;
        let (keys, map) = (server.conn.query_keymap()?, server.conn.get_modifier_mapping()?);
        // What is down during a drag of any host's is that host's.
        let (has_button, is_dragging) =
            (!held_buttons(server)?.is_empty(), self.is_dragging(server)?);
        let (keys, map) = (keys.reply()?.keys, map.reply()?);
        let is_down = |code: &Keycode| keys[usize::from(code / 8)] & (1 << (code % 8)) != 0;
        self.now()?;
        let recent = self.person.recent.state();
        let rows = map.keycodes.chunks(usize::from(map.keycodes_per_modifier()).max(1));
        let shortcut_keys = rows.enumerate().filter(|(row, _)| SHORTCUT_ROWS.contains(row));
        let last_shortcut = shortcut_keys
            .flat_map(|(_, codes)| codes)
            .filter_map(|it| recent.keys.get(it))
            .max()
            .copied();
        let activation = recent.activation.filter(|it| {
            Some(it.asked) > last_shortcut
                && it.answered.is_none_or(|at| at.elapsed() < FOCUS_CHOICE_TIME)
        });
        Ok(PersonInput {
            last_key: recent.keys.values().max().copied(),
            last_pointer: recent.pointer.max(Some(watched_since)),
            requested_window: activation.map(|it| it.window.into()),
            has_chosen_focus: false,
            last_choice: last_shortcut.max(recent.choice).map_or(Choice::Never, Choice::At),
            holds_key: !is_dragging && keys != [0; 32],
            holds_modifier: !is_dragging && map.keycodes.iter().any(is_down),
            holds_button: !is_dragging && has_button,
        })
    }

    /// Watches the pointer's moves for a while, and says since when. Before that it may have moved
    /// at any time.
    pub(super) fn listen_to_motion(self: &Arc<Self>) -> Result<Instant> {
        let (mut motion, now) = (self.person.motion.lock(), Instant::now());
        let is_new = motion.is_none();
        if is_new {
            select(&self.server, true)?;
        }
        let (since, until) = motion.get_or_insert((now, now));
        *until = now + PERSON_WATCH_LIFETIME;
        let since = *since;
        drop(motion);
        if is_new {
            let x11 = Arc::clone(self);
            self.tasks.set(TaskKind::Motion, move || {
                let mut motion = x11.person.motion.lock();
                if motion.take_if(|(_, until)| *until <= Instant::now()).is_some() {
                    let _ = select(&x11.server, false);
                }
                motion.map(|(_, until)| until)
            });
        }
        Ok(since)
    }

    pub fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        let Some(active) = self.server.active_window()? else { return Ok(None) };
        let process = OwnerQuery::ask(&self.server, active)?.pid()?.and_then(crate::apps::process);
        Ok(process.map(|process| FocusHolder { process, window: Some(active.into()) }))
    }

    /// Notifies when the focus or the order of windows changes.
    pub fn watch_focus(&self, notifier: &Notifier) -> Subscription {
        let atoms = &self.server.atoms;
        let watched = [atoms._NET_ACTIVE_WINDOW, atoms._NET_CLIENT_LIST_STACKING];
        Box::new(self.events.track(notifier, (), move |(), event| {
            matches!(event, Event::PropertyNotify(change) if watched.contains(&change.atom))
        }))
    }

    /// Asks the window manager to raise and focus a window.
    pub(super) fn request_activation(&self, window: Window, mark: u32) -> Result<()> {
        let data = [FROM_PAGER, self.now()?, 0, 0, mark];
        self.server.ask_manager(window, self.server.atoms._NET_ACTIVE_WINDOW, data)
    }

    /// Whether the window became the active one in time.
    pub(super) fn activate(&self, window: Window, mark: u32, stop: &StopToken) -> Result<bool> {
        let _changes = self.watch_focus(stop.notifier());
        self.request_activation(window, mark)?;
        self.await_manager(stop)?;
        let active =
            || self.server.managers_active_window().ok()?.filter(|active| *active == window);
        Ok(stop.wait_for(active).is_ok())
    }
}
