//! Typing what the layout lacks, by mapping symbols to key codes that have none for a while.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use platform::timing::X11_SPARE_KEYS_WAIT;
use platform::{Code, StopToken};
use x11rb::protocol::xproto::{Keycode, Keysym};

use super::remap;
use crate::x11::X11;
use crate::x11::keymap::{Keymap, Stroke};
use crate::x11::server::{Result, Server, fault};
use crate::x11::watchdog::Undo;

/// How many spare key codes are left for other actions, so that one frozen app does not hold up
/// typing into the rest.
const LEFT_FOR_OTHERS: usize = 4;
const POLL: Duration = Duration::from_millis(20);

/// The spare key codes that one action has mapped. Dropping it clears them. Apps look a key up when
/// they get to its event, so that must wait for their receipt, and so must [`SpareKeys::assign`].
pub struct SpareKeys {
    x11: Arc<X11>,
    codes: Vec<Keycode>,
    assigned: HashMap<Keysym, Keycode>,
    give_back: Undo,
}

impl SpareKeys {
    pub fn new(x11: &Arc<X11>) -> Self {
        let (x11, give_back) = (Arc::clone(x11), Undo::new(x11));
        Self { x11, codes: Vec::new(), assigned: HashMap::new(), give_back }
    }

    pub fn in_use(&self) -> bool {
        !self.codes.is_empty()
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.assigned.get(&symbol).map(|code| Stroke { code: *code, level_mods: 0 })
    }

    /// Maps as many as possible of the first `symbols`, which are distinct, in place of earlier ones.
    pub fn assign(&mut self, symbols: &[Keysym], stop: &StopToken) -> Result<()> {
        let (x11, patience) = (Arc::clone(&self.x11), stop.within(X11_SPARE_KEYS_WAIT));
        while !x11.remapping(|server| self.try_assign(server, symbols))? {
            if patience.pause(POLL).is_err() {
                stop.check()?;
                let message =
                    "The keyboard layout lacks a character, and no key code is free for it.";
                return Err(fault(Code::Unsupported, message));
            }
        }
        Ok(())
    }

    fn try_assign(&mut self, server: &Server, symbols: &[Keysym]) -> Result<bool> {
        // With too few, the map would change again for every few characters.
        if self.codes.len() < symbols.len() {
            let mut spare = Keymap::read(server)?.spare;
            spare.retain(|code| !self.codes.contains(code));
            let share = spare.len().saturating_sub(LEFT_FOR_OTHERS);
            let share = share.max(self.codes.is_empty().into());
            self.codes.extend(spare.into_iter().take(share.min(symbols.len() - self.codes.len())));
            self.give_back.set(remap::one_by_one(server, &self.cleared())?)?;
        }
        let keys: Vec<_> = symbols.iter().copied().zip(self.codes.iter().copied()).collect();
        if !keys.is_empty() {
            remap::at_once(server, &keys)?.run(server)?;
        }
        self.assigned = keys.into_iter().collect();
        Ok(!self.codes.is_empty())
    }

    fn cleared(&self) -> Vec<(Keysym, Keycode)> {
        self.codes.iter().map(|code| (x11rb::NO_SYMBOL, *code)).collect()
    }
}

impl X11 {
    fn remapping<T>(&self, work: impl FnOnce(&Server) -> Result<T>) -> Result<T> {
        self.exclusively(|server| self.key_delays.attached(server, || work(server)))
    }
}

impl Drop for SpareKeys {
    /// `give_back` would do the same key by key, and the window manager reloads after each.
    fn drop(&mut self) {
        let clear = |server: &Server| remap::at_once(server, &self.cleared())?.run(server);
        if self.in_use() && self.x11.remapping(clear).is_ok() {
            self.give_back.withdraw();
        }
    }
}
