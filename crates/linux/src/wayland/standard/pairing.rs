//! Which window in the compositor's list is which of those that the apps describe.
//!
//! Only an app's description has a process. A title alone proves nothing, since any app may have
//! any title, so a window that is in doubt stays without a pair.

use std::collections::HashMap;

use platform::WindowId;

use super::toplevels::Toplevel;
use crate::atspi::TopLevel as Described;

/// What is known about the process behind a description.
pub trait Processes {
    /// Whether it was running when the window was first seen.
    fn is_older_than(&self, pid: u32, window: &Toplevel) -> bool;
    /// Whether the app id is one of its names.
    fn goes_by(&self, pid: u32, app_id: &str) -> bool;
}

/// The description's id for each window's key. A pair lasts for as long as both are listed, so that
/// it survives a title that reaches the two lists at different times.
#[derive(Default)]
pub struct Pairs(HashMap<u64, WindowId>);

impl Pairs {
    pub fn id_of(&self, key: u64) -> Option<WindowId> {
        self.0.get(&key).copied()
    }

    pub fn key_of(&self, id: WindowId) -> Option<u64> {
        self.0.iter().find(|(_, paired)| **paired == id).map(|(key, _)| *key)
    }

    /// Pairs what can be paired. `active` is the key of the window that was active all the while
    /// that the apps were asked.
    pub fn update(
        &mut self,
        (windows, active): (&[Toplevel], Option<u64>),
        described: &[Described],
        processes: &impl Processes,
    ) {
        self.0.retain(|key, id| {
            windows.iter().any(|it| it.key == *key) && described.iter().any(|it| it.id == *id)
        });
        let may_be = |window: &Toplevel, it: &Described| {
            window.title == it.title && processes.is_older_than(it.pid, window)
        };
        self.add(windows, described, |window, it| {
            Some(window.key) == active && it.is_active && it.is_fresh && may_be(window, it)
        });
        self.add(windows, described, |window, it| {
            may_be(window, it) && processes.goes_by(it.pid, &window.app_id)
        });
    }

    fn add(
        &mut self,
        windows: &[Toplevel],
        described: &[Described],
        fits: impl Fn(&Toplevel, &Described) -> bool,
    ) {
        let windows = Vec::from_iter(windows.iter().filter(|it| self.id_of(it.key).is_none()));
        let described = Vec::from_iter(described.iter().filter(|it| self.key_of(it.id).is_none()));
        let found = sole_matches(&windows, &described, |window, it| fits(window, it));
        self.0
            .extend(found.into_iter().map(|(one, other)| (windows[one].key, described[other].id)));
    }
}

/// The places of the items that fit each other, and nothing else.
pub fn sole_matches<A, B>(
    ones: &[A],
    others: &[B],
    fits: impl Fn(&A, &B) -> bool,
) -> Vec<(usize, usize)> {
    let all = (0..ones.len()).flat_map(|one| (0..others.len()).map(move |other| (one, other)));
    let fitting: Vec<_> = all.filter(|(one, other)| fits(&ones[*one], &others[*other])).collect();
    let is_sole = |pair: &&(usize, usize)| {
        fitting.iter().filter(|it| it.0 == pair.0 || it.1 == pair.1).count() == 1
    };
    fitting.iter().filter(is_sole).copied().collect()
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    const LATECOMER: u32 = 9;

    /// Every process is an editor.
    struct Editors;

    impl Processes for Editors {
        fn is_older_than(&self, pid: u32, _window: &Toplevel) -> bool {
            pid != LATECOMER
        }

        fn goes_by(&self, _pid: u32, app_id: &str) -> bool {
            app_id == "editor"
        }
    }

    fn window(key: u64, app_id: &str, title: &str) -> Toplevel {
        Toplevel {
            key,
            title: title.into(),
            app_id: app_id.into(),
            identifier: String::new(),
            parent: None,
            states: Vec::new(),
            first_seen: Instant::now(),
            was_seen_opening: false,
        }
    }

    fn described(pid: u32, title: &str) -> Described {
        let (id, size) = (WindowId::from(pid) * 100, platform::Rect::default());
        Described { id, pid, title: title.into(), size, is_active: false, is_fresh: true }
    }

    fn paired(windows: &[Toplevel], active: Option<u64>, all: &[Described]) -> Vec<(u64, u64)> {
        let mut pairs = Pairs::default();
        pairs.update((windows, active), all, &Editors);
        windows.iter().filter_map(|it| Some((it.key, pairs.id_of(it.key)?))).collect()
    }

    #[test]
    fn another_apps_window_of_the_same_title_is_not_taken() {
        let windows = [window(1, "terminal", "Notes"), window(2, "editor", "Notes")];
        assert_eq!(paired(&windows[..1], None, &[described(1, "Notes")]), []);
        assert_eq!(paired(&windows, Some(1), &[described(1, "Notes")]), [(2, 100)]);
    }

    #[test]
    fn a_window_is_not_that_of_a_process_that_started_later() {
        let windows = [window(1, "editor", "Notes")];
        assert_eq!(paired(&windows, None, &[described(LATECOMER, "Notes")]), []);
    }

    #[test]
    fn equal_windows_are_told_apart_only_by_a_fresh_word_of_the_focus() {
        let windows = [window(1, "editor", "Notes"), window(2, "editor", "Notes")];
        let active = Described { is_active: true, ..described(1, "Notes") };
        let stale = Described { is_fresh: false, ..active.clone() };
        let other = || described(2, "Notes");
        assert_eq!(paired(&windows, None, &[active.clone(), other()]), []);
        assert_eq!(paired(&windows, Some(2), &[stale, other()]), []);
        assert_eq!(paired(&windows, Some(2), &[active, other()]), [(1, 200), (2, 100)]);
    }

    #[test]
    fn a_pair_outlasts_a_new_title_and_ends_with_its_window() {
        let (mut pairs, all) = (Pairs::default(), [described(1, "Notes")]);
        pairs.update((&[window(1, "editor", "Notes")], None), &all, &Editors);
        let windows = [window(1, "editor", "*Notes"), window(2, "editor", "Notes")];
        pairs.update((&windows, None), &all, &Editors);
        assert_eq!(pairs.key_of(100), Some(1));
        pairs.update((&[], None), &all, &Editors);
        assert_eq!(pairs.key_of(100), None);
    }
}
