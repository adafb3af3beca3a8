//! The person's own key combinations, such as the stop key.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::{Chord, Code, Error, Result, Subscription};

use super::events::MARK;
use super::keys::{MODIFIERS, Stroke};
use crate::Mac;
use crate::permissions::Permission;
use crate::system::KeyPress;

struct Hotkey {
    code: u16,
    flags: u64,
    then: Mutex<Box<dyn Fn() + Send>>,
}

#[derive(Default)]
pub(crate) struct Hotkeys {
    all: Arc<Mutex<Vec<Weak<Hotkey>>>>,
    watching: Mutex<Option<Subscription>>,
}

impl Mac {
    pub(crate) fn add_hotkey(
        &self,
        chord: &Chord,
        then: Box<dyn Fn() + Send>,
    ) -> Result<Subscription> {
        let Stroke::Key { code, flags } = self.keyboard()?.stroke(chord)? else {
            return Err(Error::new(Code::Unsupported, "That key cannot be a stop key."));
        };
        let hotkey = Arc::new(Hotkey { code, flags: flags & MODIFIERS, then: Mutex::new(then) });
        let mut all = self.hotkeys.all.lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&hotkey));
        drop(all);
        self.arm_hotkeys()?;
        Ok(Box::new(hotkey))
    }

    /// Call it before all input. The permission to hear keys may have been granted only just now, and
    /// the main thread, where they arrive, may be held up by macOS's question about the clipboard.
    pub(crate) fn ensure_stop_key_is_heard(&self) -> Result<()> {
        self.arm_hotkeys()?;
        self.system.await_main_thread()
    }

    /// Starts to listen for the hotkeys, if that is still due.
    fn arm_hotkeys(&self) -> Result<()> {
        let (mut watching, all) = (self.hotkeys.watching.lock(), Arc::clone(&self.hotkeys.all));
        let is_due = watching.is_none() && !all.lock().is_empty();
        if is_due && self.system.is_granted(Permission::Accessibility) {
            *watching = Some(self.system.watch_keys(Box::new(move |press| dispatch(&all, press)))?);
        }
        Ok(())
    }
}

/// Runs the callbacks of a key press, each on a new thread. This is called on the main thread,
/// which must not wait for them.
fn dispatch(all: &Mutex<Vec<Weak<Hotkey>>>, KeyPress { code, flags, mark }: KeyPress) {
    let is_it = |it: &Arc<Hotkey>| mark != MARK && (it.code, it.flags) == (code, flags & MODIFIERS);
    for hotkey in all.lock().iter().filter_map(Weak::upgrade).filter(is_it) {
        let _ = std::thread::Builder::new().spawn(move || (hotkey.then.lock())());
    }
}
