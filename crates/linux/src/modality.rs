//! Which windows a modal dialog keeps input from.

/// A window, with what decides whether it blocks others.
pub struct Listed {
    pub window: platform::Window,
    pub modal: bool,
    /// Greater for a window that was mapped later.
    pub serial: Option<usize>,
}

/// The windows, each with `blocked_by` filled in.
pub fn with_blockers(listed: Vec<Listed>) -> Vec<platform::Window> {
    let blockers: Vec<_> = listed.iter().map(|one| blocker(one, &listed)).collect();
    let windows = listed.into_iter().zip(blockers);
    windows.map(|(one, blocked_by)| platform::Window { blocked_by, ..one.window }).collect()
}

/// The newest modal dialog that keeps input from `target`. Nothing tells a dialog that blocks its
/// parent from one that blocks its whole app, which then drops input without a word; so every one
/// counts as blocking the app's windows, except its own children and newer modal dialogs.
fn blocker(target: &Listed, all: &[Listed]) -> Option<platform::WindowId> {
    let descends = |child: &Listed, ancestor: &Listed| {
        let parent_of = |id: &_| all.iter().find(|one| one.window.id == *id)?.window.parent;
        let mut ancestors = std::iter::successors(child.window.parent, parent_of).take(all.len());
        ancestors.any(|id| id == ancestor.window.id)
    };
    let blocks = |dialog: &&Listed| {
        let same_app = dialog.window.app.process == target.window.app.process;
        let yields = descends(target, dialog) || (target.modal && target.serial >= dialog.serial);
        descends(dialog, target) || (same_app && !yields)
    };
    let dialogs = all.iter().filter(|one| one.modal && one.window.id != target.window.id);
    dialogs.filter(blocks).max_by_key(|dialog| dialog.serial).map(|dialog| dialog.window.id)
}

#[cfg(test)]
mod tests {
    use platform::{App, Presence, Process, Rect, WindowKind};

    use super::*;

    fn listed(id: u64, pid: u32, parent: Option<u64>, modal: bool) -> Listed {
        let process = Process { pid, started: 0 };
        let window = platform::Window {
            id,
            app: App { process, name: String::new(), bundle_id: None },
            title: String::new(),
            bounds: Rect::default(),
            kind: WindowKind::Normal,
            presence: Presence::Shown,
            focused: false,
            maximized: false,
            fullscreen: false,
            parent,
            blocked_by: None,
            space: None,
        };
        Listed { window, modal, serial: Some(id as usize) }
    }

    fn blockers(all: &[Listed]) -> Vec<Option<u64>> {
        all.iter().map(|one| blocker(one, all)).collect()
    }

    #[test]
    fn the_newest_modal_dialog_blocks_its_app_and_no_other() {
        let all = [
            listed(1, 10, None, false),
            listed(2, 10, Some(1), true),
            listed(3, 10, None, true),
            listed(4, 10, Some(3), false),
            listed(5, 11, None, false),
        ];
        assert_eq!(blockers(&all[..2]), [Some(2), None]);
        assert_eq!(blockers(&all)[..3], [Some(3), Some(3), None]);
        assert_eq!(blockers(&all[2..]), [None, None, None]);
    }

    #[test]
    fn a_dialog_of_another_process_blocks_its_parent_only() {
        let all =
            [listed(1, 10, None, false), listed(2, 10, None, false), listed(3, 11, Some(1), true)];
        assert_eq!(blockers(&all), [Some(3), None, None]);
    }
}
