//! When the person last used any device, as the idle protocols tell.
//!
//! A notification with a timeout of 0 resumes at each input event, and names no device. So we count
//! the events that we send, and the rest are the person's.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use platform::timing::{COMPOSITOR_ANSWER_LIMIT, PERSON_WATCH_LIFETIME};
use platform::{PersonInput, Result};
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::{
    self, ExtIdleNotificationV1,
};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout::{
    self, OrgKdeKwinIdleTimeout,
};

use super::link::{Link, NoState};
use super::{lost, silent, spawn};

/// How many round trips a probe waits. KWin calls a new notification idle only in a later turn of
/// its event loop.
const MOST_ROUND_TRIPS: usize = 3;

/// Counts the person's input events, with a listener that starts when first asked.
pub struct Activity {
    socket: PathBuf,
    listener: Mutex<Option<IdleListener>>,
}

/// The person's events so far.
#[derive(Clone, Copy)]
pub struct InputCount {
    pub count: u64,
    /// The time of the latest. It starts as the time when the host began to listen, since there may
    /// have been one at any time before.
    pub last: Instant,
}

impl From<InputCount> for PersonInput {
    fn from(InputCount { last, .. }: InputCount) -> Self {
        Self { last_key: Some(last), last_pointer: Some(last), ..Self::default() }
    }
}

struct IdleListener {
    connection: Connection,
    handle: QueueHandle<NoState>,
    idle_notifier: Option<(IdleNotifier, WlSeat)>,
    shared: Arc<Shared>,
    /// The compositor's serial number when we last asked, while it sends no notifications.
    serial: Option<u32>,
}

enum IdleNotifier {
    Standard(ExtIdleNotifierV1),
    /// All that sway 1.7 has.
    Kde(OrgKdeKwinIdle),
}

struct Shared {
    state: Mutex<ListenerState>,
    answered: Condvar,
}

struct ListenerState {
    events: InputCount,
    /// How many of the next events are ours.
    ours: usize,
    probe_is_idle: bool,
    /// The serial number in the answer to the latest round trip.
    answer: Option<u32>,
    asked: Instant,
    has_ended: bool,
}

/// What a notification is for.
enum Purpose {
    Counting(Arc<Shared>),
    /// It shows whether notifications come at all.
    Probing(Arc<Shared>),
}

impl Activity {
    pub fn new(socket: &Path) -> Self {
        Self { socket: socket.to_owned(), listener: Mutex::default() }
    }

    /// The person's events so far. An app that keeps the screen awake, as a video player does,
    /// silences older notifications. Then any rise of the compositor's serial number counts, as
    /// each key causes one. So does our own input, which is why a rise is put off until the seat is
    /// no longer borrowed.
    pub fn events(&self, is_seat_borrowed: bool) -> Result<InputCount> {
        let mut slot = self.listener.lock();
        let running = slot.take().filter(IdleListener::renew);
        let listener = slot.insert(running.map_or_else(|| IdleListener::start(&self.socket), Ok)?);
        let (is_notified, serial) = listener.probe()?;
        let mut state = listener.shared.state.lock();
        if !is_seat_borrowed {
            let earlier = std::mem::replace(&mut listener.serial, (!is_notified).then_some(serial));
            if earlier != listener.serial {
                state.events.last = Instant::now();
            }
        }
        Ok(state.events)
    }

    /// Runs `send`, which returns once the compositor has counted that many events of ours.
    pub fn excluding(&self, count: usize, send: impl FnOnce() -> Result<()>) -> Result<()> {
        let slot = self.listener.lock();
        let Some(listener) = slot.as_ref().filter(|it| it.renew()) else { return send() };
        listener.shared.state.lock().ours = count;
        let sent = send().and_then(|()| listener.round_trip().map(drop));
        listener.shared.state.lock().ours = 0;
        sent
    }
}

impl IdleListener {
    fn start(socket: &Path) -> Result<Self> {
        let mut link = Link::open(socket)?;
        let idle_notifier = link
            .bind(2)
            .map(IdleNotifier::Standard)
            .or_else(|_| link.bind(1).map(IdleNotifier::Kde));
        let state = Mutex::new(ListenerState {
            events: InputCount { count: 0, last: Instant::now() },
            ours: 0,
            probe_is_idle: false,
            answer: None,
            asked: Instant::now(),
            has_ended: false,
        });
        let listener = Self {
            connection: link.connection.clone(),
            handle: link.handle.clone(),
            idle_notifier: idle_notifier.ok().zip(link.bind(1).ok()),
            shared: Arc::new(Shared { state, answered: Condvar::new() }),
            serial: None,
        };
        let _never_ended = listener.notify(Purpose::Counting(Arc::clone(&listener.shared)));
        let shared = Arc::clone(&listener.shared);
        spawn("wayland-activity", move || {
            let has_lapsed =
                || (shared.state.lock().asked.elapsed() > PERSON_WATCH_LIFETIME).then_some(());
            while link.wait_for(Some(PERSON_WATCH_LIFETIME), has_lapsed) == Ok(None) {}
            shared.state.lock().has_ended = true;
            shared.answered.notify_all();
            hang_up(&link.connection);
        })?;
        Ok(listener)
    }

    /// Keeps the listener running for longer. False if it has ended.
    fn renew(&self) -> bool {
        let mut state = self.shared.state.lock();
        state.asked = Instant::now();
        !state.has_ended
    }

    /// Asks for an idle notification, and gives a function that ends it. None where the compositor
    /// has no such protocol.
    fn notify(&self, purpose: Purpose) -> Option<Box<dyn FnOnce()>> {
        let ((idle_notifier, seat), handle) = (self.idle_notifier.as_ref()?, &self.handle);
        Some(match idle_notifier {
            IdleNotifier::Standard(idle_notifier) => {
                let notification = match idle_notifier.version() {
                    1 => idle_notifier.get_idle_notification(0, seat, handle, purpose),
                    _ => idle_notifier.get_input_idle_notification(0, seat, handle, purpose),
                };
                Box::new(move || notification.destroy())
            }
            IdleNotifier::Kde(idle_notifier) => {
                let timeout = idle_notifier.get_idle_timeout(seat, 0, handle, purpose);
                Box::new(move || timeout.release())
            }
        })
    }

    /// Says whether notifications come, and gives the compositor's serial number.
    fn probe(&self) -> Result<(bool, u32)> {
        self.shared.state.lock().probe_is_idle = false;
        let end = self.notify(Purpose::Probing(Arc::clone(&self.shared)));
        let mut found = (false, 0);
        for _ in 0..MOST_ROUND_TRIPS {
            let serial = self.round_trip()?;
            found = (self.shared.state.lock().probe_is_idle, serial);
            if found.0 {
                break;
            }
        }
        end.into_iter().for_each(|end| end());
        Ok(found)
    }

    fn round_trip(&self) -> Result<u32> {
        self.shared.state.lock().answer = None;
        self.connection.display().sync(&self.handle, Arc::clone(&self.shared));
        self.connection.flush().map_err(lost)?;
        let mut state = self.shared.state.lock();
        let is_open = |state: &mut ListenerState| state.answer.is_none() && !state.has_ended;
        self.shared.answered.wait_while_for(&mut state, is_open, COMPOSITOR_ANSWER_LIMIT);
        // A late answer would be taken for the next one's.
        let had_ended = state.has_ended;
        state.has_ended |= state.answer.is_none();
        state.answer.ok_or_else(|| if had_ended { lost("it was closed") } else { silent() })
    }
}

impl Drop for IdleListener {
    fn drop(&mut self) {
        hang_up(&self.connection);
    }
}

/// Ends the connection for all who share it.
fn hang_up(connection: &Connection) {
    let _ = rustix::net::shutdown(connection.backend().poll_fd(), rustix::net::Shutdown::Both);
}

impl Purpose {
    fn on_event(&self, is_idle: bool) {
        match self {
            Self::Probing(shared) => shared.state.lock().probe_is_idle |= is_idle,
            Self::Counting(_) if is_idle => {}
            Self::Counting(shared) => {
                let mut state = shared.state.lock();
                match state.ours.checked_sub(1) {
                    Some(left) => state.ours = left,
                    None => {
                        state.events =
                            InputCount { count: state.events.count + 1, last: Instant::now() };
                    }
                }
            }
        }
    }
}

impl Dispatch<ExtIdleNotificationV1, Purpose> for NoState {
    fn event(
        _: &mut Self,
        _: &ExtIdleNotificationV1,
        event: ext_idle_notification_v1::Event,
        purpose: &Purpose,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        purpose.on_event(matches!(event, ext_idle_notification_v1::Event::Idled));
    }
}

impl Dispatch<OrgKdeKwinIdleTimeout, Purpose> for NoState {
    fn event(
        _: &mut Self,
        _: &OrgKdeKwinIdleTimeout,
        event: org_kde_kwin_idle_timeout::Event,
        purpose: &Purpose,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        purpose.on_event(matches!(event, org_kde_kwin_idle_timeout::Event::Idle));
    }
}

impl Dispatch<WlCallback, Arc<Shared>> for NoState {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        event: wl_callback::Event,
        shared: &Arc<Shared>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_callback::Event::Done { callback_data } = event {
            shared.state.lock().answer = Some(callback_data);
            shared.answered.notify_all();
        }
    }
}
