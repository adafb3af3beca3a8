//! KWin 5 or 6, steered by scripts that run once and call back with their result.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use zbus::blocking::{Connection, MessageIterator};

use super::devices::Fake;
use super::{Change, Compositor, Input, SOCKET, session_bus, set_up};
use crate::desk::Home;
use crate::{Process, WindowId, until};

const PRELUDE: &str = "
    const six = 'stackingOrder' in workspace;
    const all = Array.from(six ? workspace.windowList() : workspace.clientList()).filter(it => !it.deleted);
    all.sort((one, other) => one.stackingOrder - other.stackingOrder);
    const idOf = it => parseInt(String(it.internalId).replace(/[^0-9a-f]/g, '').slice(0, 12), 16);
    const current = six ? workspace.currentDesktop.x11DesktopNumber : workspace.currentDesktop;";
const VIEW: &str = "({
    windows: all.filter(it => it.closeable && !it.popupWindow && !(it.utility && !it.moveable)).map(it => ({
        id: idOf(it), title: it.caption, is_focused: it.active,
        bounds: six ? it.clientGeometry : it.bufferGeometry.height < it.height ? it.bufferGeometry : it.frameGeometry,
        is_shown: !it.minimized && (six ? it.desktops[0].x11DesktopNumber : it.desktop) == current,
    })),
    popups: all.filter(it => it.popupWindow).length,
    pointer: [workspace.cursorPos.x, workspace.cursorPos.y],
    workspace: current,
})";
/// An application menu, without which KDE 6 knows no desktop entry.
const MENU: &str =
    "<Menu><Name>Applications</Name><DefaultAppDirs/><Include><All/></Include></Menu>";

pub struct Kwin {
    devices: Fake,
    bus: Connection,
    results: MessageIterator,
    folder: PathBuf,
    scripts: usize,
    process: Process,
}

impl Kwin {
    pub fn start(home: &mut Home, product: &Path, (width, height): (u16, u16)) -> Self {
        let (folder, settings) = (home.path().to_owned(), home.path().join("home/.config"));
        std::fs::create_dir_all(settings.join("menus")).expect("a folder");
        std::fs::write(settings.join("menus/applications.menu"), MENU).expect("a menu");
        std::fs::write(
            settings.join("kwinrc"),
            "[Desktops]\nNumber=4\n[Windows]\nPlacement=Centered\nPerOutputVirtualDesktops=true\n",
        )
        .expect("its settings");
        home.variables.push(("XDG_CURRENT_DESKTOP", "KDE".into()));
        let tests = std::env::current_exe().expect("the tests' program");
        set_up(home, product, &["kde", "--program", &tests.to_string_lossy()]);
        // A copy asks for no file capability, which a container may not have to give.
        let program = folder.join("kwin_wayland");
        assert!(
            Command::new("cp")
                .arg("/usr/bin/kwin_wayland")
                .arg(&program)
                .status()
                .is_ok_and(|it| it.success()),
            "Install kwin-wayland."
        );
        let mut command = home.command(program);
        command.args(["--virtual", "--no-lockscreen", "--xwayland", "--socket", SOCKET]);
        // Its warnings at each script's run would push an app's last words out of a failure's report.
        command.env("QT_LOGGING_RULES", "default.warning=false");
        // A very wide screen is two displays.
        let count = if width > 2000 { 2 } else { 1 };
        command.args(["--output-count", &count.to_string()]);
        command.args(["--width", &(width / count).to_string(), "--height", &height.to_string()]);
        let script = "sh -c \"echo $DISPLAY > display.new; mv display.new display\"";
        let process = Process::start(command.arg(script).stdout(Stdio::null()), "kwin-wayland");
        let display = crate::until_some("KWin has started", || {
            assert!(process.is_running(), "KWin ended");
            std::fs::read_to_string(folder.join("display")).ok()
        });
        home.variables.push(("DISPLAY", display.trim().to_owned()));
        let bus = session_bus(home);
        let results =
            MessageIterator::for_match_rule("type='method_call'", &bus, None).expect("the bus");
        Self {
            devices: Fake::plug_in(&folder.join("run").join(SOCKET)),
            bus,
            results,
            folder,
            scripts: 0,
            process,
        }
    }

    fn eval(&mut self, code: &str) -> Value {
        self.scripts += 1;
        let (name, own) =
            (format!("test{}", self.scripts), self.bus.unique_name().expect("a name"));
        let file = self.folder.join("script.js");
        let result = format!(
            "(() => {{ try {{ {PRELUDE} return [{code}]; }} catch (error) {{ return String(error); }} }})()"
        );
        std::fs::write(
            &file,
            format!("callDBus('{own}', '/', 'test.Kit', 'Result', JSON.stringify({result}));"),
        )
        .expect("a script");
        let (service, scripting) = (Some("org.kde.KWin"), Some("org.kde.kwin.Scripting"));
        self.bus
            .call_method(
                service,
                "/Scripting",
                scripting,
                "loadScript",
                &(file.to_string_lossy(), &name),
            )
            .expect("KWin");
        self.bus.call_method(service, "/Scripting", scripting, "start", &()).expect("KWin");
        let call = self.results.next().and_then(Result::ok).expect("a result");
        self.bus.reply(&call.header(), &()).expect("the bus");
        self.bus
            .call_method(service, "/Scripting", scripting, "unloadScript", &name)
            .expect("KWin");
        let mut result: Value =
            serde_json::from_str(&call.body().deserialize::<String>().expect("text"))
                .expect("JSON");
        assert!(result.is_array(), "{code}: {result}");
        result[0].take()
    }
}

impl Compositor for Kwin {
    fn process(&self) -> &Process {
        &self.process
    }

    fn view(&mut self) -> Value {
        self.eval(VIEW)
    }

    fn change(&mut self, window: WindowId, change: Change) {
        let place = |[x, y, width, height]: [i32; 4]| {
            format!(
                "it.frameGeometry = {{x: it.x + {x}, y: it.y + {y}, width: it.width + {width}, height: it.height + {height}}}"
            )
        };
        let code = match change {
            Change::Activate => "workspace[six ? 'activeWindow' : 'activeClient'] = it".into(),
            Change::Minimize => "it.minimized = true".into(),
            Change::ToOtherWorkspace => {
                "six ? it.desktops = [workspace.desktops[1]] : it.desktop = 2".into()
            }
            Change::MoveBy(x, y) => place([x, y, 0, 0]),
            Change::GrowBy(width, height) => place([0, 0, width, height]),
        };
        self.eval(&format!("all.filter(it => idOf(it) == {window}).forEach(it => {code})"));
    }

    fn input(&mut self, input: Input) {
        self.devices.send(input);
    }

    /// Adds a second layout too, since KWin reports its layouts only when it has several.
    fn set_layout(&mut self, layout: &str) {
        let settings = format!("[Layout]\nUse=true\nLayoutList={layout},gr\n");
        std::fs::write(self.folder.join("home/.config/kxkbrc"), settings).expect("its settings");
        self.bus
            .emit_signal(None::<&str>, "/Layouts", "org.kde.keyboard", "reloadConfig", &())
            .expect("the bus");
        until("the layout is in use", || {
            let list = self.bus.call_method(
                Some("org.kde.keyboard"),
                "/Layouts",
                Some("org.kde.KeyboardLayouts"),
                "getLayoutsList",
                &(),
            );
            let list = list.and_then(|it| it.body().deserialize::<Vec<(String, String, String)>>());
            list.is_ok_and(|list| layout.split(',').zip(list).all(|(one, it)| it.0 == one))
        });
    }

    fn set_scale(&mut self, scale: f64) {
        let mut command = Command::new("kscreen-doctor");
        command
            .env_clear()
            .env("XDG_RUNTIME_DIR", self.folder.join("run"))
            .env("HOME", self.folder.join("home"));
        command.envs([
            ("WAYLAND_DISPLAY", SOCKET),
            ("QT_QPA_PLATFORM", "wayland"),
            ("KSCREEN_BACKEND_INPROCESS", "1"),
        ]);
        command.env(
            "DBUS_SESSION_BUS_ADDRESS",
            format!("unix:path={}/run/bus", self.folder.display()),
        );
        let before = self.eval("workspace.workspaceWidth");
        Process::start(
            command
                .arg(format!("output.1.scale.{scale}"))
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
            "libkscreen-bin",
        )
        .wait();
        until("the scale is in use", || self.eval("workspace.workspaceWidth") != before);
    }
}
