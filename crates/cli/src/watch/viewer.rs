//! One open page: it gets the screen and the calls, and sends the person's input.

use std::net::{Shutdown, TcpStream};
use std::sync::Arc;

use host::remote::{Picture, Screen};
use jpeg_encoder::{ColorType, Encoder};
use parking_lot::Mutex;
use protocol::timing::WATCH_FRAME_TIME;
use protocol::trace::Event;
use protocol::{Code, Error};
use serde_json::json;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::takeover::{Input, Takeover};
use crate::control;
use crate::trace::picture_name;
use crate::trace::timeline::{Timeline, Update};

const QUALITY: u8 = 80;
/// The longest message that a page may send, which is a paste.
const MOST_BYTES: usize = 64 << 10;

/// The sending side, which several threads share. A page that takes nothing is closed.
#[derive(Clone)]
struct Outbox(Arc<Mutex<WebSocket<TcpStream>>>);

impl Outbox {
    fn send(&self, message: Message) -> bool {
        let mut socket = self.0.lock();
        let sent = socket.send(message);
        sent.inspect_err(|_| drop(socket.get_ref().shutdown(Shutdown::Both))).is_ok()
    }
}

/// Returns when the page has closed.
pub fn serve(stream: &TcpStream, takeover: &Takeover) -> Result<(), Error> {
    let copy = stream.try_clone().map_err(|it| Error::new(Code::HostBusy, it.to_string()))?;
    let outbox = Outbox(Arc::new(Mutex::new(WebSocket::from_raw_socket(copy, Role::Server, None))));
    let (screen, client) = (Screen::connect()?, control::connect()?);
    let _tracing = client.trace(true, calls_to(outbox.clone()))?;
    std::thread::scope(|threads| {
        threads.spawn(|| show(&screen, &outbox));
        take_input(stream, takeover, &outbox);
        screen.interrupt();
    });
    Ok(())
}

fn calls_to(outbox: Outbox) -> impl FnMut(Event) + Send {
    let mut timeline = Timeline::default();
    move |mut event| {
        let mut picture = None;
        if let Event::Look(look) = &mut event {
            picture = look.picture.take().map(|data| (picture_name(&data), data));
            look.picture = picture.as_ref().map(|(name, _)| name.clone());
        }
        let picture =
            picture.as_ref().map(|(name, data)| Update::Picture { name, data: data.clone() });
        let updates = Vec::from_iter(picture.into_iter().chain(timeline.add(event)));
        outbox.send(Message::text(json!(updates).to_string()));
        // The page has it now.
        timeline.looks.last_mut().map(|look| std::mem::take(&mut look.outline));
    }
}

fn show(screen: &Screen, outbox: &Outbox) {
    while let Some(file) = screen.picture().ok().and_then(|picture| jpeg(&picture)) {
        if !outbox.send(Message::binary(file)) {
            return;
        }
        std::thread::sleep(WATCH_FRAME_TIME);
        if !screen.await_change() {
            return;
        }
    }
}

fn jpeg(Picture { width, height, bgrx }: &Picture) -> Option<Vec<u8>> {
    let (mut file, width, height) =
        (Vec::new(), (*width).try_into().ok()?, (*height).try_into().ok()?);
    Encoder::new(&mut file, QUALITY).encode(bgrx, width, height, ColorType::Bgra).ok()?;
    Some(file)
}

fn take_input(stream: &TcpStream, takeover: &Takeover, outbox: &Outbox) {
    let tell = |error: Option<Error>| {
        let control = json!({"kind": "control", "taken": takeover.is_held(), "error": error.map(|it| it.message)});
        outbox.send(Message::text(control.to_string()));
    };
    tell(None);
    let limits = WebSocketConfig::default().max_message_size(Some(MOST_BYTES));
    let mut inbox = WebSocket::from_raw_socket(stream, Role::Server, Some(limits));
    while let Ok(Message::Text(text)) = inbox.read() {
        let Ok(input) = serde_json::from_str(&text) else { continue };
        // Another page may have handed back.
        let needs_answer =
            matches!(input, Input::TakeOver | Input::HandBack) || !takeover.is_held();
        let error = takeover.handle(input).err();
        if needs_answer || error.is_some() {
            tell(error);
        }
    }
}
