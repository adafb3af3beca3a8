//! Moving a menu's highlight to an item, key by key. An app reports the highlight some time after
//! it moves, so a key is pressed only once the one before it has shown its effect.

use std::time::Duration;

use platform::timing::{MENU_HIGHLIGHT_LIMIT, MENU_REACTION_LIMIT};
use platform::{NamedKey, Result, StopToken};

use super::FOCUS_POLL;

/// From this many items on, a page key is tried.
const FAR: usize = 16;

/// The index of the highlighted item, if exactly one of the items is highlighted.
pub type Place = Option<usize>;

/// The highlight of one open menu.
pub struct Highlight<'a> {
    pub read: &'a dyn Fn() -> Result<Place>,
    pub press: &'a dyn Fn(NamedKey) -> Result<()>,
    pub stop: &'a StopToken,
}

impl Highlight<'_> {
    /// Says whether the highlight is on `goal`, and will stay there. The menu has `count` items.
    pub fn move_to(&self, goal: usize, count: usize, mut at: Place) -> Result<bool> {
        let mut far = FAR;
        // A key has shown no effect, so what seemed the effect of the next one may have been that.
        let mut may_lag = false;
        let mut page_was_ignored = false;
        for _ in 0..=count {
            if at == Some(goal) && may_lag {
                (at, may_lag) = (self.await_move(at, MENU_REACTION_LIMIT)?, false);
            }
            if at == Some(goal) {
                return Ok(true);
            }
            let pages = at.is_some_and(|at| at.abs_diff(goal) > far);
            (self.press)(match (at > Some(goal), pages) {
                (true, true) => NamedKey::PageUp,
                (true, false) => NamedKey::Up,
                (false, true) => NamedKey::PageDown,
                (false, false) => NamedKey::Down,
            })?;
            let before = at;
            let limit = if pages { MENU_HIGHLIGHT_LIMIT } else { MENU_REACTION_LIMIT };
            at = self.await_move(before, limit)?;
            tracing::info!(?before, ?at, goal, "moved the highlight");
            let distance = at.zip(before).map_or(0, |(now, was)| now.abs_diff(was));
            // A late page would have moved further than one item.
            may_lag |= at.is_none() || (page_was_ignored && distance != 1);
            page_was_ignored = pages && distance == 0;
            if pages {
                // Another page pays only if it ends nearer than it began.
                far = if distance == 0 { usize::MAX } else { far.max(distance / 2) };
            } else if at == before {
                break;
            }
        }
        Ok(false)
    }

    /// Where the highlight is once it has come to another item, or after `limit`. The items are
    /// read one by one, so a read during a move may find any item, or none. A second read tells.
    pub fn await_move(&self, from: Place, limit: Duration) -> Result<Place> {
        let patience = self.stop.within(limit);
        loop {
            let now = (self.read)()?;
            let has_moved = now.is_some() && now != from && (self.read)()? == now;
            if has_moved || patience.pause(FOCUS_POLL).is_err() {
                return Ok(now);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::VecDeque;

    use super::*;

    /// Where Enter would land in a menu of 40 items, which starts at the first. `reports` says what
    /// the app reports before each key's real effect, one entry for each read.
    fn lands_on(goal: usize, reports: impl Fn(NamedKey, usize) -> Vec<Place>) -> usize {
        let (real, reported) = (RefCell::new(0), RefCell::new(VecDeque::from([Some(0)])));
        let read = || {
            let mut reported = reported.borrow_mut();
            Ok(if reported.len() > 1 { reported.pop_front().unwrap() } else { reported[0] })
        };
        let press = |key| {
            let step = match key {
                NamedKey::Down => 1,
                NamedKey::Up => -1,
                NamedKey::PageDown => 20,
                _ => -20,
            };
            let before = real.replace_with(|it: &mut usize| it.saturating_add_signed(step).min(39));
            let mut reported = reported.borrow_mut();
            reported.extend(reports(key, before));
            reported.extend([Some(*real.borrow()); 2]);
            Ok(())
        };
        let stop = StopToken::after(Duration::from_secs(60));
        let highlight = Highlight { read: &read, press: &press, stop: &stop };
        assert!(highlight.move_to(goal, 40, Some(0)).unwrap());
        real.into_inner()
    }

    #[test]
    fn a_moment_without_a_highlight_is_no_move() {
        assert_eq!(lands_on(1, |_, _| vec![None, None]), 1);
        assert_eq!(lands_on(3, |_, _| vec![None]), 3);
    }

    #[test]
    fn one_read_that_finds_another_item_is_no_move() {
        assert_eq!(lands_on(3, |_, _| vec![Some(3), None]), 3);
    }

    #[test]
    fn a_page_that_shows_late_is_not_taken_for_the_next_keys_move() {
        let too_many = (MENU_HIGHLIGHT_LIMIT.as_millis() / FOCUS_POLL.as_millis()) as usize + 2;
        let late =
            |key, before| vec![Some(before); if key == NamedKey::PageDown { too_many } else { 0 }];
        assert_eq!(lands_on(20, late), 20);
    }
}
