//! The window manager under test: Openbox, or the one that `TEST_WINDOW_MANAGER` names.

use std::process::Stdio;

use crate::Process;
use crate::desk::Home;

pub(crate) fn name() -> String {
    std::env::var("TEST_WINDOW_MANAGER").unwrap_or("openbox".into())
}

pub(super) fn start(home: &Home) -> Process {
    let name = name();
    let mut command = home.command(&name);
    match name.as_str() {
        "openbox" => {
            // It runs its startup command once it handles events.
            command.args(["--sm-disable", "--startup", "echo started"]).stdout(Stdio::piped());
            let mut manager = Process::start(&mut command, &name);
            manager.first_line();
            return manager;
        }
        "xfwm4" => command.args(["--sm-client-disable", "--compositor=off"]),
        "mutter" => command.args(["--x11", "--sm-disable"]),
        "kwin_x11" => {
            let settings = home.path().join("home/.config/kwinrc");
            std::fs::write(settings, "[Desktops]\nNumber=4\n").expect("its settings");
            command.env("KWIN_COMPOSE", "N")
        }
        _ => panic!("TEST_WINDOW_MANAGER must be openbox, xfwm4, mutter or kwin_x11"),
    };
    Process::start(command.stdout(Stdio::null()), &name.replace('_', "-"))
}
