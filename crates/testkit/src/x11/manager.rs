//! The window manager under test: Openbox, or the one that `TEST_WINDOW_MANAGER` names. With
//! `TEST_FOCUS=mouse` its focus follows the pointer.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::Process;
use crate::desk::Home;

pub(crate) fn name() -> String {
    std::env::var("TEST_WINDOW_MANAGER").unwrap_or("openbox".into())
}

pub(super) fn start(home: &Home) -> Process {
    let name = name();
    let (mut command, settings) = (home.command(&name), home.path().join("home/.config"));
    if std::env::var("TEST_FOCUS").is_ok_and(|it| it == "mouse") {
        let_focus_follow_pointer(&settings);
    }
    match name.as_str() {
        "openbox" => {
            // Openbox runs its startup command once it handles events.
            command.args(["--sm-disable", "--startup", "echo started"]).stdout(Stdio::piped());
            let mut manager = Process::start(&mut command, &name);
            manager.first_line();
            return manager;
        }
        "xfwm4" => command.args(["--sm-client-disable", "--compositor=off"]),
        "mutter" => command.args(["--x11", "--sm-disable"]).env("GSETTINGS_BACKEND", "keyfile"),
        "i3" => {
            // The person's window must cover the others. In i3 the focus follows the mouse by
            // default.
            let floating = "font pango:monospace 8\nfor_window [all] floating enable\n";
            // With a border, Flet would move its window by that much at each update.
            let flet = "for_window [class=\"(?i)flet\"] border none\n";
            let config = format!("# i3 config file (v4)\n{floating}{flet}");
            append(&settings.join("i3/config"), &config);
            command.arg("-c").arg(settings.join("i3/config"))
        }
        "kwin_x11" => {
            append(&settings.join("kwinrc"), "[Desktops]\nNumber=4\n");
            command.env("KWIN_COMPOSE", "N")
        }
        _ => panic!("TEST_WINDOW_MANAGER must be openbox, xfwm4, mutter, kwin_x11 or i3"),
    };
    Process::start(command.stdout(Stdio::null()), &name.replace('_', "-"))
}

/// Writes the setting for focus that follows the pointer. Only Openbox can be told to read it
/// again.
pub(super) fn let_focus_follow_pointer(settings: &Path) {
    match name().as_str() {
        "openbox" => {
            let usual = fs::read_to_string("/etc/xdg/openbox/rc.xml").expect("Openbox's settings");
            let follows = usual.replace("<followMouse>no", "<followMouse>yes");
            let file = settings.join("openbox/rc.xml");
            fs::remove_file(&file).ok();
            append(&file, &follows.replace("<focusDelay>200", "<focusDelay>0"));
        }
        "xfwm4" => append(
            &settings.join("xfce4/xfconf/xfce-perchannel-xml/xfwm4.xml"),
            r#"<channel name="xfwm4" version="1.0"><property name="general" type="empty">
               <property name="click_to_focus" type="bool" value="false"/>
               <property name="focus_delay" type="int" value="0"/></property></channel>"#,
        ),
        "mutter" => append(
            &settings.join("glib-2.0/settings/keyfile"),
            "[org/gnome/desktop/wm/preferences]\nfocus-mode='sloppy'\n",
        ),
        "kwin_x11" => append(
            &settings.join("kwinrc"),
            "[Windows]\nFocusPolicy=FocusFollowsMouse\nDelayFocusInterval=0\n",
        ),
        _ => {}
    }
}

fn append(file: &Path, text: &str) {
    let all = fs::read_to_string(file).unwrap_or_default() + text;
    let folder = file.parent().expect("a folder");
    fs::create_dir_all(folder).and_then(|()| fs::write(file, all)).expect("its settings");
}
