//! Our script in KWin. A script can only make calls, so it keeps one open that we answer with a request.

use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use parking_lot::Mutex;
use platform::Result;
use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use serde::de::DeserializeOwned;
use serde_json::Value;
use zbus::Message;

use crate::wayland::bus::{CloseOnDrop, RemoteObject, SessionBus};
use crate::wayland::notifiers::Notifiers;
use crate::wayland::{Socket, failed, silent, spawn};

const SOURCE: &str = include_str!("../../../compositors/kwin.js");
const SCRIPTING: RemoteObject = ("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting");

/// The stop key, and what to call when it is pressed.
pub type OnKey = Arc<Mutex<Option<(String, Box<dyn Fn() + Send>)>>>;

/// The loaded script. Dropping it unloads it.
pub struct KwinScript {
    bus: CloseOnDrop,
    name: String,
    /// The call that waits for a request.
    open_call: Arc<Mutex<Option<Message>>>,
    answers: Receiver<String>,
}

impl KwinScript {
    pub fn load(socket: &Socket, on_key: OnKey, watchers: Notifiers) -> Result<Self> {
        let bus = CloseOnDrop(SessionBus::open()?);
        let (kwin, own) = (
            bus.0.owner_of(SCRIPTING.0)?,
            bus.0.0.unique_name().map(ToString::to_string).unwrap_or_default(),
        );
        let (open_call, (sender, answers)) = (Arc::default(), mpsc::channel());
        let listener = ScriptListener {
            bus: bus.0.clone(),
            open_call: Arc::clone(&open_call),
            answers: sender,
            on_key,
            watchers,
        };
        let calls = bus.0.listen(&format!("type='method_call',sender='{kwin}'"))?;
        spawn("kwin-script", move || {
            calls.map_while(Result::ok).for_each(|call| listener.on_event(call))
        })?;

        let mut file = tempfile::Builder::new()
            .prefix("desktop-tools-")
            .suffix(".js")
            .tempfile_in(socket.folder())
            .map_err(failed)?;
        write!(file, "const HOST = \"{own}\";\n{SOURCE}").map_err(failed)?;
        let script = Self { bus, name: format!("desktop-tools{own}"), open_call, answers };
        script.bus.0.call::<i32>(
            SCRIPTING,
            "loadScript",
            &(file.path().to_string_lossy(), &script.name),
        )?;
        script.bus.0.call::<()>(SCRIPTING, "start", &())?;
        script.answers.recv_timeout(COMPOSITOR_ANSWER_LIMIT).map_err(|_| silent())?;
        Ok(script)
    }

    /// Has the script carry out a request. The outer error means that the script is of no more use.
    pub fn ask<T: DeserializeOwned>(&self, request: &Value) -> Result<Result<T>> {
        let call = self.open_call.lock().take().ok_or_else(silent)?;
        self.bus.0.0.reply(&call.header(), &request.to_string()).map_err(failed)?;
        let answer = self.answers.recv_timeout(COMPOSITOR_ANSWER_LIMIT).map_err(|_| silent())?;
        let answer: Result<T, String> = serde_json::from_str(&answer).map_err(failed)?;
        Ok(answer.map_err(failed))
    }
}

impl Drop for KwinScript {
    fn drop(&mut self) {
        let _ = self.bus.0.call::<bool>(SCRIPTING, "unloadScript", &self.name);
    }
}

struct ScriptListener {
    bus: SessionBus,
    open_call: Arc<Mutex<Option<Message>>>,
    answers: Sender<String>,
    on_key: OnKey,
    watchers: Notifiers,
}

impl ScriptListener {
    fn on_event(&self, call: Message) {
        let text: String = call.body().deserialize().unwrap_or_default();
        if call.header().member().is_some_and(|name| name == "Changed") {
            self.watchers.notify();
            return drop(self.bus.0.reply(&call.header(), &()));
        }
        if call.header().member().is_some_and(|name| name == "Pressed") {
            self.on_key
                .lock()
                .iter()
                .filter(|(keys, _)| *keys == text)
                .for_each(|(_, then)| then());
            return drop(self.bus.0.reply(&call.header(), &()));
        }
        // The script renews its call before KWin would give up on it, with no answer in it.
        if let Some(earlier) = self.open_call.lock().replace(call) {
            let _ = self.bus.0.reply(&earlier.header(), &"");
        }
        if !text.is_empty() {
            let _ = self.answers.send(text);
        }
    }
}
