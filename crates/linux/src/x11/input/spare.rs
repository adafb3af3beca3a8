//! Typing what the layout lacks, by mapping symbols to key codes that have none for a while.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use platform::timing::X11_SPARE_KEYS_WAIT;
use platform::{Code, StopToken};
use x11rb::protocol::xproto::{Keycode, Keysym};

use super::remap;
use crate::input_method::InputMethod;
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
    /// A symbol is to get the same code each time.
    has_fixed_codes: bool,
}

impl SpareKeys {
    pub fn new(x11: &Arc<X11>, input_method: Option<InputMethod>) -> Self {
        let (x11, give_back) = (Arc::clone(x11), Undo::new(x11));
        let has_fixed_codes = input_method.is_some_and(|it| it.repeats_old_codes);
        Self { x11, codes: Vec::new(), assigned: HashMap::new(), give_back, has_fixed_codes }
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
        let (keymap, held) = (Keymap::read(server)?, self.codes.len());
        let keys = match self.has_fixed_codes {
            true => fixed_codes(&keymap, &self.codes, symbols),
            false => any_codes(&keymap, &self.codes, symbols),
        };
        for (_, code) in &keys {
            if !self.codes.contains(code) {
                self.codes.push(*code);
            }
        }
        if self.codes.len() > held {
            self.give_back.set(remap::one_by_one(server, &self.cleared())?)?;
        }
        if !keys.is_empty() {
            remap::at_once(server, &keys)?.run(server)?;
        }
        self.assigned = keys.into_iter().collect();
        Ok(!self.assigned.is_empty())
    }

    fn cleared(&self) -> Vec<(Keysym, Keycode)> {
        self.codes.iter().map(|code| (x11rb::NO_SYMBOL, *code)).collect()
    }
}

/// Pairs the first symbols with the codes that are `held` already, and with more that are free.
fn any_codes(keymap: &Keymap, held: &[Keycode], symbols: &[Keysym]) -> Vec<(Keysym, Keycode)> {
    let free = Vec::from_iter(keymap.spare.iter().filter(|code| !held.contains(code)));
    // With too few, the map would change again for every few characters.
    let share = free.len().saturating_sub(LEFT_FOR_OTHERS).max(held.is_empty().into());
    let codes = held.iter().chain(free.into_iter().take(share));
    symbols.iter().copied().zip(codes.copied()).collect()
}

/// Pairs the first symbols with codes that follow from the symbols, until two need the same one.
fn fixed_codes(keymap: &Keymap, held: &[Keycode], symbols: &[Keysym]) -> Vec<(Keysym, Keycode)> {
    let mut all = [&keymap.spare[..], &keymap.borrowed].concat();
    all.sort_unstable();
    all.truncate(all.len().saturating_sub(LEFT_FOR_OTHERS).max(1));
    let is_available = |code: &&Keycode| keymap.spare.contains(code) || held.contains(code);
    let mut keys: Vec<(Keysym, Keycode)> = Vec::new();
    for symbol in symbols {
        let (before, after) = all.split_at((*symbol as usize).checked_rem(all.len()).unwrap_or(0));
        match after.iter().chain(before).find(is_available) {
            Some(code) if keys.iter().all(|it| it.1 != *code) => keys.push((*symbol, *code)),
            _ => break,
        }
    }
    keys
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Eight codes, of which the first four are for one action.
    fn keymap(borrowed: &[Keycode]) -> Keymap {
        let mut keymap = Keymap::default();
        keymap.spare.extend((10..18).filter(|code| !borrowed.contains(code)));
        keymap.borrowed.extend(borrowed);
        keymap
    }

    #[test]
    fn a_symbol_keeps_its_code_whatever_comes_before_it() {
        assert_eq!(fixed_codes(&keymap(&[]), &[], &[401, 402]), [(401, 11), (402, 12)]);
        assert_eq!(fixed_codes(&keymap(&[11, 12]), &[11, 12], &[402, 401]), [(402, 12), (401, 11)]);
    }

    #[test]
    fn a_round_ends_before_a_symbol_whose_code_it_has_used() {
        assert_eq!(fixed_codes(&keymap(&[]), &[], &[401, 405, 402]), [(401, 11)]);
    }

    #[test]
    fn a_code_of_another_action_is_passed_over() {
        assert_eq!(fixed_codes(&keymap(&[13]), &[], &[403]), [(403, 10)]);
        assert_eq!(fixed_codes(&Keymap::default(), &[], &[403]), []);
    }
}
