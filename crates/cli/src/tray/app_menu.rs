//! What the app on macOS adds to the menu, and its icon.

use host::HostView;
use macos::permissions::Permission;

use super::menu::{self, MenuAction, MenuEntry};

#[derive(Clone, Debug, PartialEq)]
pub enum AppMenuAction {
    Common(MenuAction),
    Grant(Permission),
    StartAtLogin(bool),
}

impl From<MenuAction> for AppMenuAction {
    fn from(action: MenuAction) -> Self {
        Self::Common(action)
    }
}

pub fn build(
    view: &HostView,
    is_granted: impl Fn(Permission) -> bool,
    starts_at_login: bool,
) -> Vec<MenuEntry<AppMenuAction>> {
    let missing = Permission::ALL.into_iter().filter(|permission| !is_granted(*permission));
    let grant = |it: Permission| {
        MenuEntry::Command(format!("Grant {}…", it.title()), AppMenuAction::Grant(it))
    };
    let login = MenuEntry::Choice {
        label: "Start at Login".into(),
        checked: starts_at_login,
        action: AppMenuAction::StartAtLogin(!starts_at_login),
    };
    menu::build(view, missing.map(grant).collect(), vec![login])
}

/// The icon for the host's state, as the name of one of the system's symbols.
pub fn symbol(view: &HostView) -> &'static str {
    match (view.paused, view.active.is_empty()) {
        (true, _) => "pause.circle.fill",
        (false, false) => "cursorarrow.rays",
        (false, true) => "cursorarrow",
    }
}

#[cfg(test)]
mod tests {
    use super::super::menu::tests::quiet;
    use super::*;

    #[test]
    fn only_a_missing_permission_has_an_item() {
        let lacking = build(&quiet(), |it| it != Permission::ScreenRecording, false);
        let action = AppMenuAction::Grant(Permission::ScreenRecording);
        let item = MenuEntry::Command("Grant Screen Recording…".into(), action);
        assert_eq!(lacking[1..3], [item, MenuEntry::Separator]);
        assert_eq!(build(&quiet(), |_| true, false)[1], MenuEntry::Separator);
    }

    #[test]
    fn start_at_login_is_a_toggle_above_quit() {
        let action = AppMenuAction::StartAtLogin(false);
        assert!(build(&quiet(), |_| true, true).ends_with(&[
            MenuEntry::Choice { label: "Start at Login".into(), checked: true, action },
            MenuEntry::Command("Quit".into(), MenuAction::Quit.into()),
        ]));
    }

    #[test]
    fn the_icon_shows_a_pause_before_an_active_agent() {
        let active = HostView { active: vec!["pi".into()], ..quiet() };
        let paused = HostView { paused: true, ..active.clone() };
        let symbols = [&quiet(), &active, &paused].map(symbol);
        assert_eq!(symbols, ["cursorarrow", "cursorarrow.rays", "pause.circle.fill"]);
    }
}
