//! What the app on macOS adds to the menu, and its icon.

use host::View;
use macos::permissions::Permission;

use super::menu::{self, Deed, Entry};

#[derive(Clone, Debug, PartialEq)]
pub enum AppDeed {
    Common(Deed),
    Grant(Permission),
    StartAtLogin(bool),
}

impl From<Deed> for AppDeed {
    fn from(deed: Deed) -> Self {
        Self::Common(deed)
    }
}

pub fn build(
    view: &View,
    is_granted: impl Fn(Permission) -> bool,
    starts_at_login: bool,
) -> Vec<Entry<AppDeed>> {
    let missing = Permission::ALL.into_iter().filter(|permission| !is_granted(*permission));
    let grant =
        |it: Permission| Entry::Command(format!("Grant {}…", it.title()), AppDeed::Grant(it));
    let login = Entry::Choice {
        label: "Start at Login".into(),
        checked: starts_at_login,
        deed: AppDeed::StartAtLogin(!starts_at_login),
    };
    menu::build(view, missing.map(grant).collect(), vec![login])
}

/// The name of one of the system's symbols.
pub fn symbol(view: &View) -> &'static str {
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
        let deed = AppDeed::Grant(Permission::ScreenRecording);
        let item = Entry::Command("Grant Screen Recording…".into(), deed);
        assert_eq!(lacking[1..3], [item, Entry::Separator]);
        assert_eq!(build(&quiet(), |_| true, false)[1], Entry::Separator);
    }

    #[test]
    fn start_at_login_is_a_toggle_above_quit() {
        let deed = AppDeed::StartAtLogin(false);
        assert!(build(&quiet(), |_| true, true).ends_with(&[
            Entry::Choice { label: "Start at Login".into(), checked: true, deed },
            Entry::Command("Quit".into(), Deed::Quit.into()),
        ]));
    }

    #[test]
    fn the_icon_shows_a_pause_before_an_active_agent() {
        let active = View { active: vec!["pi".into()], ..quiet() };
        let paused = View { paused: true, ..active.clone() };
        let symbols = [&quiet(), &active, &paused].map(symbol);
        assert_eq!(symbols, ["cursorarrow", "cursorarrow.rays", "pause.circle.fill"]);
    }
}
