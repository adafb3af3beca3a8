//! One connection to the compositor, on which no wait is without a limit.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::backend::WaylandError;
use wayland_client::protocol::wl_callback::WlCallback;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

use super::lost;

/// The state of an event queue. Events need none: each object has an [`Inbox`], or `()` to ignore
/// them.
pub struct NoState;

/// The events of one Wayland object that have not been read yet.
pub struct Inbox<I: Proxy>(Arc<Mutex<Vec<I::Event>>>);

impl<I: Proxy> Inbox<I> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn put(&self, event: I::Event) {
        self.0.lock().push(event);
    }

    pub fn take(&self) -> Vec<I::Event> {
        std::mem::take(&mut self.0.lock())
    }
}

impl<I: Proxy> Clone for Inbox<I> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<I: Proxy> Dispatch<I, Inbox<I>> for NoState {
    fn event(
        _: &mut Self,
        _: &I,
        event: I::Event,
        inbox: &Inbox<I>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        inbox.put(event);
    }
}

impl<I: Proxy> Dispatch<I, ()> for NoState {
    fn event(_: &mut Self, _: &I, _: I::Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {}
}

struct Global {
    name: u32,
    interface: String,
    version: u32,
}

/// A Wayland connection, with its event queue and the compositor's globals.
pub struct Link {
    pub connection: Connection,
    queue: EventQueue<NoState>,
    pub handle: QueueHandle<NoState>,
    registry: WlRegistry,
    globals: Vec<Global>,
}

impl Link {
    pub fn open(socket: &Path) -> Result<Self> {
        let connection =
            Connection::from_socket(UnixStream::connect(socket).map_err(lost)?).map_err(lost)?;
        let queue = connection.new_event_queue();
        let (handle, inbox) = (queue.handle(), Inbox::new());
        let registry = connection.display().get_registry(&handle, inbox.clone());
        let mut link = Self { connection, queue, handle, registry, globals: Vec::new() };
        link.sync()?;
        for event in inbox.take() {
            if let wl_registry::Event::Global { name, interface, version } = event {
                link.globals.push(Global { name, interface, version });
            }
        }
        Ok(link)
    }

    pub fn offers(&self, interface: &str) -> bool {
        self.globals.iter().any(|global| global.interface == interface)
    }

    /// Each global of that kind, at up to that version.
    pub fn bind_each<'a, I: Proxy + 'static, Data: Send + Sync + 'static>(
        &'a self,
        version: u32,
        mut data: impl FnMut() -> Data + 'a,
    ) -> impl Iterator<Item = I> + 'a
    where
        NoState: Dispatch<I, Data>,
    {
        let offered = self.globals.iter().filter(|global| global.interface == I::interface().name);
        offered.map(move |it| {
            self.registry.bind(it.name, it.version.min(version), &self.handle, data())
        })
    }

    /// The first global of that kind, whose events are ignored.
    pub fn bind<I: Proxy + 'static>(&self, version: u32) -> Result<I> {
        self.bind_each(version, || ()).next().ok_or_else(|| {
            let message = format!("The compositor does not offer {}.", I::interface().name);
            Error::new(Code::Unsupported, message).with_hint("Run `desktop-tools doctor`.")
        })
    }

    /// Returns once the compositor has handled every request so far.
    pub fn sync(&mut self) -> Result<()> {
        let done = Inbox::<WlCallback>::new();
        self.connection.display().sync(&self.handle, done.clone());
        self.wait_for(Some(COMPOSITOR_ANSWER_LIMIT), || done.take().pop())?
            .map(drop)
            .ok_or_else(super::silent)
    }

    /// Asks `ready` now and after each event. None when the limit has passed.
    pub fn wait_for<T>(
        &mut self,
        limit: Option<Duration>,
        mut ready: impl FnMut() -> Option<T>,
    ) -> Result<Option<T>> {
        let end = limit.map(|limit| Instant::now() + limit);
        loop {
            self.queue.dispatch_pending(&mut NoState).map_err(lost)?;
            if let Some(value) = ready() {
                return Ok(Some(value));
            }
            let left = end.map(|end| end.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Ok(None);
            }
            unless_blocked(self.connection.flush())?;
            let Some(read) = self.queue.prepare_read() else { continue };
            let left = left.and_then(|left| Timespec::try_from(left).ok());
            if poll(&mut [PollFd::new(&read.connection_fd(), PollFlags::IN)], left.as_ref())
                == Ok(1)
            {
                unless_blocked(read.read().map(drop))?;
            }
        }
    }
}

fn unless_blocked(result: Result<(), WaylandError>) -> Result<()> {
    match result {
        Err(WaylandError::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => Ok(()),
        other => other.map_err(lost),
    }
}

/// Memory to share with the compositor, of `length` bytes that begin with `start`.
pub fn shared_memory(start: &[u8], length: u64) -> Result<File> {
    let make = || -> std::io::Result<File> {
        let mut file = File::from(memfd_create("desktop-tools", MemfdFlags::CLOEXEC)?);
        file.write_all(start)?;
        file.set_len(length).map(|()| file)
    };
    make().map_err(super::failed)
}
