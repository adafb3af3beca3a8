//! GNOME Shell, steered through the `Eval` of its unsafe mode, which the product does not use.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use zbus::blocking::Connection;
use zbus::zvariant::{self, OwnedValue};

use super::{Change, Compositor, Input, SOCKET, session_bus, set_up};
use crate::desk::Home;
use crate::{Process, WindowId, until};

const SETTINGS: &str = "[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer']
dynamic-workspaces=false
center-new-windows=true
check-alive-timeout=uint32 0
[org/gnome/desktop/interface]
enable-hot-corners=false
[org/gnome/desktop/notifications]
show-banners=false
";
const PRELUDE: &str = "
    const {Clutter, Meta} = imports.gi;
    const seat = Clutter.get_default_backend().get_default_seat();
    const all = () => global.display.sort_windows_by_stacking(global.get_window_actors().filter(it => !it.is_destroyed()).map(it => it.meta_window));
    globalThis.test = {
        pointer: seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE),
        keyboard: seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE),
        window: id => all().find(it => it.get_stable_sequence() == id),
        view() {
            const isPopup = it => [Meta.WindowType.DROPDOWN_MENU, Meta.WindowType.POPUP_MENU].includes(it.window_type);
            const isListed = it => !isPopup(it) && !it.is_override_redirect() && it.get_frame_rect().width > 1;
            const describe = it => {
                const {x, y, width, height} = it.get_frame_rect();
                const is_shown = !it.minimized && it.located_on_workspace(global.workspace_manager.get_active_workspace());
                return {id: it.get_stable_sequence(), title: it.title, bounds: {x, y, width, height}, is_shown, is_focused: it.has_focus()};
            };
            const [x, y, state] = global.get_pointer();
            const workspace = global.workspace_manager.get_active_workspace_index();
            return {windows: all().filter(isListed).map(describe), popups: all().filter(isPopup).length, pointer: [x, y], workspace, held: state & 0x1fed};
        },
    };
    imports.gi.GLib.getenv('DISPLAY')";
const HAS_IBUS: &str =
    "!!(Main.inputMethod._context && Main.inputMethod._ibus.get_global_engine())";

pub struct Gnome {
    bus: Connection,
    process: Process,
}

impl Gnome {
    pub fn start(home: &mut Home, product: &Path, (width, height): (u16, u16)) -> Self {
        let folder = home.path().join("home/.config/glib-2.0/settings");
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(folder.join("keyfile"), SETTINGS))
            .expect("its settings");
        home.variables.extend([
            ("GSETTINGS_BACKEND", "keyfile".into()),
            ("XDG_CURRENT_DESKTOP", "GNOME".into()),
            // As gnome-session sets them.
            ("QT_IM_MODULE", "ibus".into()),
            ("XMODIFIERS", "@im=ibus".into()),
        ]);
        set_up(home, product, &["gnome"]);
        let mut command = home.command("gnome-shell");
        command.args(["--headless", "--wayland", "--unsafe-mode", "--wayland-display", SOCKET]);
        command
            .args(["--virtual-monitor", &format!("{width}x{height}")])
            .stdout(std::process::Stdio::null());
        let shell =
            Self { bus: session_bus(home), process: Process::start(&mut command, "gnome-shell") };
        until("the Shell has started", || {
            assert!(shell.process.is_running(), "the Shell ended");
            shell.try_eval("!Main.layoutManager._startingUp") == Ok(true.into())
        });
        let display = shell.eval(PRELUDE).as_str().expect("an Xwayland").to_owned();
        let authority = shell
            .eval("imports.gi.GLib.getenv('XAUTHORITY')")
            .as_str()
            .expect("a cookie")
            .to_owned();
        home.variables.extend([("DISPLAY", display), ("XAUTHORITY", authority)]);
        shell.eval("Main.overview.hide()");
        until("the overview has closed", || shell.eval("Main.modalCount") == 0);
        // The Shell starts ibus-daemon by itself.
        until("IBus has an engine. Install ibus", || shell.eval(HAS_IBUS) == true);
        // Without a GPU the Shell animates nothing.
        shell.eval("imports.gi.St.Settings.get().uninhibit_animations()");
        assert_eq!(shell.eval("imports.gi.St.Settings.get().enable_animations"), true);
        shell
    }

    fn try_eval(&self, code: &str) -> Result<Value, String> {
        let name = Some("org.gnome.Shell");
        let reply = self.bus.call_method(name, "/org/gnome/Shell", name, "Eval", &code);
        match reply
            .and_then(|it| it.body().deserialize::<(bool, String)>())
            .map_err(|it| it.to_string())?
        {
            (true, json) => Ok(serde_json::from_str(&json).unwrap_or_default()),
            (false, error) => Err(error),
        }
    }

    /// Plays a shortcut whose keys the Shell takes, as when a person picks a window with Alt+Tab.
    fn use_a_shortcut(&mut self) {
        const RIGHT_CONTROL: u32 = 97;
        self.eval("void (test.grab = Main.pushModal(Main.uiGroup))");
        [true, false].into_iter().for_each(|down| self.input(Input::Key(RIGHT_CONTROL, down)));
        self.eval("Main.popModal(test.grab)");
    }

    #[track_caller]
    fn eval(&self, code: &str) -> Value {
        self.try_eval(code).unwrap_or_else(|error| panic!("{code}: {error}"))
    }
}

impl Compositor for Gnome {
    fn process(&self) -> &Process {
        &self.process
    }

    fn view(&mut self) -> Value {
        self.eval("test.view()")
    }

    fn change(&mut self, window: WindowId, change: Change) {
        if matches!(change, Change::Activate) {
            self.use_a_shortcut();
        }
        let code = match change {
            Change::Activate => {
                "Main.activateWindow(it, global.display.get_current_time_roundtrip())".into()
            }
            Change::Minimize => "it.minimize()".into(),
            Change::ToOtherWorkspace => "it.change_workspace_by_index(1, false)".into(),
            Change::MoveBy(x, y) => format!("it.move_frame(true, at.x + {x}, at.y + {y})"),
            Change::GrowBy(x, y) => {
                format!("it.move_resize_frame(true, at.x, at.y, at.width + {x}, at.height + {y})")
            }
        };
        self.eval(&format!("const it = test.window({window}), at = it.get_frame_rect(); {code}"));
    }

    /// Events pass through another thread, so each is awaited by its effect.
    fn input(&mut self, input: Input) {
        let code = match input {
            Input::Move(x, y) => format!("test.pointer.notify_absolute_motion(0, {x}, {y})"),
            Input::Key(code, down) => {
                format!("test.keyboard.notify_key(0, {code}, {})", u8::from(down))
            }
            Input::Stroke(code) => {
                format!("[1, 0].forEach(down => test.keyboard.notify_key(0, {code}, down))")
            }
            Input::Button(code, down) => {
                let button = if code == 0x110 { 1 } else { 3 };
                format!("test.pointer.notify_button(0, {button}, {})", u8::from(down))
            }
        };
        let (idle, now) = (
            "global.backend.get_core_idle_monitor().get_idletime()",
            "imports.gi.GLib.get_monotonic_time() / 1000",
        );
        until("the seat has been idle", || self.eval(&format!("{idle} > 3")) == true);
        let since = self.eval(&format!("const since = {now}; {code}; since"));
        until("the event has arrived", || {
            self.eval(&format!("{now} - {idle} > {since} - 1")) == true
        });
    }

    fn set_layout(&mut self, layout: &str) {
        let settings = "new imports.gi.Gio.Settings({schema: 'org.gnome.desktop.input-sources'})";
        let sources = format!("'{layout}'.split(',').map(it => ['xkb', it])");
        self.eval(&format!(
            "{settings}.set_value('sources', new imports.gi.GLib.Variant('a(ss)', {sources}))"
        ));
        let current = "Object.values(Main.panel.statusArea.keyboard._inputSourceManager.inputSources).map(it => it.id).join()";
        until("the layout is in use", || self.eval(current) == layout);
    }

    fn set_scale(&mut self, scale: f64) {
        type Properties = HashMap<String, OwnedValue>;
        type Spec = (String, String, String, String);
        type Mode = (String, i32, i32, f64, f64, Vec<f64>, Properties);
        type Monitor = (Spec, Vec<Mode>, Properties);
        type Logical = (i32, i32, f64, u32, bool, Vec<Spec>, Properties);
        let (name, path) =
            (Some("org.gnome.Mutter.DisplayConfig"), "/org/gnome/Mutter/DisplayConfig");
        let state =
            self.bus.call_method(name, path, name, "GetCurrentState", &()).expect("its displays");
        let (serial, monitors, _, _): (u32, Vec<Monitor>, Vec<Logical>, Properties) =
            state.body().deserialize().expect("its displays");
        let (none, (spec, modes, _)) = (HashMap::<&str, zvariant::Value>::new, &monitors[0]);
        let logical = vec![(0, 0, scale, 0u32, true, vec![(&spec.0, &modes[0].0, none())])];
        self.bus
            .call_method(name, path, name, "ApplyMonitorsConfig", &(serial, 1u32, logical, none()))
            .expect("that scale");
        until("the scale is in use", || self.eval("global.display.get_monitor_scale(0)") == scale);
    }
}
