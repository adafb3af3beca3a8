//! The clipboard through a session of Mutter's remote desktop, which need not be started for it.

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Result, StopToken};
use zbus::Message;
use zbus::zvariant::{self, OwnedValue, Value};

use super::remote::{RemoteSession, SESSION};
use crate::wayland::bus::{CloseOnDrop, SessionBus};
use crate::wayland::clipboard::{ClipboardAccess, Contents, OwnerEvent};
use crate::wayland::spawn;

const BUSY: &str = "org.freedesktop.DBus.Error.LimitsExceeded";
const POLL: Duration = Duration::from_millis(2);

type SelectionOptions = HashMap<String, OwnedValue>;

/// The clipboard, as Mutter's remote desktop offers it.
pub struct Selection {
    session: Arc<RemoteSession>,
    /// Every message to the connection, in order, so that an answer shows that all earlier signals
    /// have been received.
    received: Receiver<Message>,
    contents: Contents,
    _closing: CloseOnDrop,
}

impl Selection {
    pub fn open() -> Result<Self> {
        let bus = SessionBus::open()?;
        let (session, (sender, received)) =
            (Arc::new(RemoteSession::create(bus.clone())?), mpsc::channel());
        let messages = zbus::blocking::MessageIterator::from(&bus.0);
        bus.add_match(&format!("type='signal',interface='{SESSION}',path='{}'", session.path))?;
        // The end of the Shell ends its session without a word.
        bus.add_match(
            "type='signal',member='NameOwnerChanged',arg0='org.gnome.Mutter.RemoteDesktop'",
        )?;
        spawn("clipboard", move || {
            let _ = messages.map_while(Result::ok).try_for_each(|message| sender.send(message));
        })?;
        let selection =
            Self { session, received, contents: Contents::default(), _closing: CloseOnDrop(bus) };
        selection.session.call::<()>("EnableClipboard", &SelectionOptions::new())?;
        Ok(selection)
    }
}

fn is_signal(message: &Message, name: &str) -> bool {
    let header = message.header();
    header.interface().is_some_and(|it| it == SESSION)
        && header.member().is_some_and(|it| it == name)
}

/// The formats on offer and whether they are ours, if the message tells of a new owner.
fn new_owner(message: &Message) -> Option<(Vec<String>, bool)> {
    let mut options: SelectionOptions = is_signal(message, "SelectionOwnerChanged")
        .then(|| message.body().deserialize().ok())??;
    let formats = options.remove("mime-types").and_then(|it| <(Vec<String>,)>::try_from(it).ok());
    let is_ours =
        options.remove("session-is-owner").is_some_and(|it| bool::try_from(it) == Ok(true));
    Some((formats.unwrap_or_default().0, is_ours))
}

/// Tells Mutter that a transfer is over, when dropped.
struct Transfer(Arc<RemoteSession>, u32);

impl Drop for Transfer {
    fn drop(&mut self) {
        let _ = self.0.call::<()>("SelectionWriteDone", &(self.1, true));
    }
}

impl ClipboardAccess for Selection {
    fn contents(&mut self) -> Result<Contents> {
        let answer = self.session.ping()?;
        let is_earlier = |it: &Message| it.recv_position() < answer.recv_position();
        for (formats, _) in
            self.received.iter().take_while(is_earlier).filter_map(|it| new_owner(&it))
        {
            self.contents = Contents { copies: self.contents.copies + 1, formats };
        }
        Ok(self.contents.clone())
    }

    fn receive(&mut self, format: &str) -> Result<OwnedFd> {
        // Mutter closes the last pipe a moment before it counts that reading as over.
        let patience = StopToken::after(COMPOSITOR_ANSWER_LIMIT);
        loop {
            match self.session.call::<zvariant::OwnedFd>("SelectionRead", &format) {
                Err(error) if error.message.contains(BUSY) && patience.pause(POLL).is_ok() => {}
                pipe => return pipe.map(Into::into),
            }
        }
    }

    fn own(
        mut self: Box<Self>,
        formats: Vec<String>,
        on_event: Box<dyn Fn(OwnerEvent) + Send>,
    ) -> Result<()> {
        self.contents()?;
        self.session
            .call::<()>("SetSelection", &HashMap::from([("mime-types", Value::from(formats))]))?;
        spawn("clipboard", move || {
            let (this, mut has_owned) = (self, false);
            for message in &this.received {
                let is_ours = new_owner(&message).map(|(_, is_ours)| is_ours);
                let has_left = message.header().member().is_some_and(|it| it == "NameOwnerChanged");
                if has_left
                    || is_signal(&message, "Closed")
                    || (has_owned && is_ours == Some(false))
                {
                    break;
                }
                has_owned |= is_ours == Some(true);
                if is_signal(&message, "SelectionTransfer")
                    && let Ok((format, serial)) = message.body().deserialize::<(String, u32)>()
                    && let Ok(pipe) =
                        this.session.call::<zvariant::OwnedFd>("SelectionWrite", &serial)
                {
                    on_event(OwnerEvent::Send(
                        format,
                        pipe.into(),
                        Box::new(Transfer(Arc::clone(&this.session), serial)),
                    ));
                }
            }
            on_event(OwnerEvent::Cancel);
        })
    }
}
