//! The simulated Mac's other calls.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use desktop_tools_macos::ax::AxElement;
use desktop_tools_macos::geometry::Area;
use desktop_tools_macos::input::events::{ActivationRecord, Event};
use desktop_tools_macos::input::keys::{COMMAND, KeyCap, SHIFT};
use desktop_tools_macos::permissions::{ClipboardPolicy, Permission};
use desktop_tools_macos::system::*;
use desktop_tools_macos::value::Value;
use platform::{
    Code, Document, InputSourceKind, Layout, Notifier, Picture, Point, Process, Realm, Rect,
    Result, StopToken, Subscription, WriteError,
};

use crate::world::{LAYOUT, Shared};

const HEIGHT: f64 = 900.0;

#[derive(Clone)]
pub struct Simulated(pub Shared);

impl Workspace for Simulated {
    fn is_granted(&self, permission: Permission) -> bool {
        !self.0.lock().denied.contains(&permission)
    }

    fn running_apps(&self) -> Vec<RunningApp> {
        self.0.lock().apps.values().map(|app| app.attrs.clone()).collect()
    }

    fn running_app(&self, pid: u32) -> Option<RunningApp> {
        Some(self.0.lock().apps.get(&pid)?.attrs.clone())
    }

    fn front_pid(&self) -> Option<u32> {
        Some(self.0.lock().front)
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.running_app(pid).map(|_| Process { pid, started: pid.into() })
    }

    fn is_stopped(&self, _: u32) -> bool {
        false
    }

    fn has_variable(&self, pid: u32, name: &str) -> bool {
        self.0.lock().apps.get(&pid).is_some_and(|app| app.info.get(name).is_true())
    }

    fn app_element(&self, pid: u32) -> AxElement {
        let world = self.0.lock();
        let root = world.nodes.iter().position(|it| it.pid == pid).unwrap();
        world.element(root).element().unwrap()
    }

    fn request(&self, pid: u32, request: AppRequest) -> bool {
        let world = &mut *self.0.lock();
        let is_own = |it: &crate::world::SimulatedSurface| world.nodes[it.node].pid == pid;
        match request {
            // Activation is denied to an app in the background.
            AppRequest::Activate => return false,
            AppRequest::Hide | AppRequest::Unhide => {
                let hides = request == AppRequest::Hide;
                if std::mem::replace(&mut world.apps.get_mut(&pid).unwrap().attrs.is_hidden, hides)
                    != hides
                {
                    world
                        .surfaces
                        .iter_mut()
                        .filter(|it| is_own(it))
                        .for_each(|it| it.is_on_screen = !hides);
                }
            }
            AppRequest::Terminate | AppRequest::Kill => {
                world.surfaces.retain(|it| !is_own(it));
                let status = ExitStatus::from_raw(if request == AppRequest::Kill { 9 } else { 0 });
                world.apps.remove(&pid).and_then(|it| it.ending).map(|it| it.send(status));
                world.log.push(format!("{request:?} {pid}"));
            }
        }
        true
    }

    fn bundle_info(&self, bundle: &Path) -> Value {
        let world = self.0.lock();
        let app = world.apps.values().find(|it| it.attrs.bundle.as_deref() == Some(bundle));
        app.map(|app| app.info.clone()).unwrap_or_default()
    }

    fn app_with_id(&self, bundle_id: &str) -> Option<PathBuf> {
        (bundle_id == "com.example.pushy").then(|| "/Applications/Pushy.app".into())
    }

    fn app_for(&self, _: &Document) -> Option<PathBuf> {
        None
    }

    /// The app comes forward whatever it is told.
    fn open(
        &self,
        _: &Path,
        _: Option<&Document>,
        _: &platform::Invocation,
    ) -> Result<u32, WriteError> {
        let world = &mut *self.0.lock();
        let app = world.apps.get(&500).map(|it| it.root);
        let app = app.unwrap_or_else(|| world.launch(500, "Pushy", "com.example.pushy"));
        world.show(app, "AXWindow", "Welcome", [50, 50, 300, 200]);
        world.activate(500);
        Ok(500)
    }

    /// The program prints what it got. With the argument `fail` it then ends, and otherwise a child of
    /// it opens a window.
    fn spawn(&self, command: &Spawn) -> Result<(u32, EndOfProcess), WriteError> {
        let Spawn { arguments, variables, folder, output, .. } = command;
        let mode = variables.get(std::ffi::OsStr::new("MODE"));
        writeln!(&mut &**output, "{arguments:?} in {folder:?} with {mode:?}").unwrap();
        if *arguments == ["fail"] {
            return Ok((600, Box::new(|| Some(ExitStatus::from_raw(3 << 8)))));
        }
        let mut world = self.0.lock();
        world.launch(600, "Script", "");
        let child = world.launch(601, "Built", "com.example.built");
        world.app(601).session_leader = Some(600);
        world.show(child, "AXWindow", "Preview", [50, 50, 300, 200]);
        drop(world);
        Ok((600, self.watch_end(600).unwrap()))
    }

    fn watch_end(&self, pid: u32) -> Option<EndOfProcess> {
        let (ending, ended) = std::sync::mpsc::channel();
        let mut world = self.0.lock();
        world.end_watches += 1;
        world.apps.get_mut(&pid)?.ending = Some(ending);
        Some(Box::new(move || ended.recv().ok()))
    }

    fn session_leader(&self, pid: u32) -> Option<u32> {
        self.0.lock().apps.get(&pid)?.session_leader
    }

    /// The simulated programs print too little for that.
    fn free_start(&self, _: &File, _: u64) {}

    fn file_path(&self, url: &str) -> Option<PathBuf> {
        url.strip_prefix("file://").map(PathBuf::from)
    }

    fn display_name(&self, path: &Path) -> String {
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn preference(&self, _: &str, key: &str) -> Value {
        self.0.lock().preferences.get(key).cloned().unwrap_or_default()
    }

    fn observe(&self, _: Option<u32>, _: Notifier) -> Subscription {
        Box::new(())
    }
}

impl WindowServer for Simulated {
    fn session(&self) -> Value {
        Value::Map(self.0.lock().session.clone())
    }

    fn boot_id(&self) -> String {
        "1".into()
    }

    fn window_list(&self, only_on_screen: bool) -> Value {
        let world = self.0.lock();
        let rows =
            world.surfaces.iter().filter(|it| it.is_on_screen || !only_on_screen).map(|it| {
                let (bounds, number) = (world.bounds(it.node), |it: i32| Value::Number(it.into()));
                let sides = [
                    ("X", bounds.x),
                    ("Y", bounds.y),
                    ("Width", bounds.width),
                    ("Height", bounds.height),
                ];
                Value::map([
                    ("kCGWindowNumber", it.id.into()),
                    ("kCGWindowOwnerPID", world.nodes[it.node].pid.into()),
                    ("kCGWindowName", world.get(it.node, "AXTitle")),
                    ("kCGWindowLayer", it.layer.into()),
                    ("kCGWindowIsOnscreen", it.is_on_screen.into()),
                    (
                        "kCGWindowBounds",
                        Value::map(sides.map(|(side, length)| (side, number(length)))),
                    ),
                ])
            });
        Value::List(if only_on_screen { rows.collect() } else { rows.rev().collect() })
    }

    fn window_at(&self, x: f64, y: f64) -> Result<u32> {
        let point = Point { x: x as i32, y: (HEIGHT - y) as i32 };
        Ok(self.0.lock().top_at(point, None).unwrap_or(0) as u32)
    }

    fn screens(&self) -> Result<Vec<ScreenInfo>> {
        let frame = Area { x: 0.0, y: 0.0, width: 1440.0, height: HEIGHT };
        let visible_frame = Area { y: 70.0, height: HEIGHT - 95.0, ..frame };
        Ok(vec![ScreenInfo {
            uuid: Some("A".into()),
            frame,
            visible_frame,
            scale: 2.0,
            ..ScreenInfo::default()
        }])
    }

    fn managed_spaces(&self) -> Result<Value> {
        let space = |id: u32| Value::map([("ManagedSpaceID", id.into())]);
        Ok(Value::List(vec![Value::map([
            ("Display Identifier", "A".into()),
            ("Current Space", space(self.0.lock().space)),
            ("Spaces", Value::List([10, 20, 30].map(space).into())),
        ])]))
    }

    fn spaces_of(&self, window: u32) -> Value {
        let world = self.0.lock();
        Value::List(
            world
                .surfaces
                .iter()
                .filter(|it| it.id == window)
                .flat_map(|it| it.space)
                .map(Value::from)
                .collect(),
        )
    }

    fn are_displays_asleep(&self) -> bool {
        self.0.lock().displays_asleep
    }

    /// ScreenCaptureKit leaves a capture unanswered while another is under way.
    fn capture(
        &self,
        route: CaptureRoute,
        target: CaptureTarget,
        bounds: Rect,
        _: &StopToken,
    ) -> Result<Picture> {
        let mut world = self.0.lock();
        let entry = (route, target, world.log.len());
        world.captures.push(entry);
        if world.displays_asleep {
            return Err(Code::NoPicture.into());
        }
        if route == CaptureRoute::Framework && (world.has_rival_capturer || world.is_capturing) {
            return Err(Code::Timeout.into());
        }
        world.is_capturing = true;
        let meanwhile = world.during_capture.take();
        drop(world);
        meanwhile.into_iter().for_each(|work| work());
        self.0.lock().is_capturing = false;
        let (width, height) = (bounds.width as u32, bounds.height as u32);
        let is_blank = matches!(target, CaptureTarget::Window(id) if self.0.lock().get(id as usize, "draws nothing").is_true());
        Ok(Picture {
            width,
            height,
            bgrx: vec![if is_blank { 0 } else { 255 }; (width * height * 4) as usize],
        })
    }

    fn recognize(&self, _: &Picture, _: &StopToken) -> Result<Vec<VisionLine>> {
        let area = Area { x: 0.1, y: 0.9, width: 0.5, height: 0.1 };
        Ok(vec![VisionLine { text: "Orders".into(), confidence: 1.0, area }])
    }
}

impl Hardware for Simulated {
    fn missing_for_routing(&self) -> Option<&'static str> {
        self.0.lock().missing_symbol
    }

    fn post(&self, event: &Event) -> Result<()> {
        let world = &mut *self.0.lock();
        world.receive(event);
        world.meanwhile.clone().inspect(|then| then(world).unwrap());
        Ok(())
    }

    fn flush_events(&self) {}

    fn post_record(&self, pid: u32, _: &ActivationRecord) -> Result<()> {
        self.0.lock().app(pid).believes_active = true;
        Ok(())
    }

    fn pointer(&self) -> Option<Point> {
        Some(self.0.lock().pointer)
    }

    fn warp_pointer(&self, to: Point) {
        self.0.lock().pointer = to;
    }

    fn event_count(&self, kind: u32) -> u32 {
        self.0.lock().device_events.get(&kind).map_or(0, |(count, _)| *count)
    }

    fn time_since(&self, wanted: u32) -> Duration {
        let world = self.0.lock();
        if world.keeps_sending == Some(wanted) {
            return Duration::ZERO;
        }
        world.device_events.get(&wanted).map_or(Duration::MAX, |(_, at)| at.elapsed())
    }

    fn is_key_down(&self, code: u16) -> bool {
        self.0.lock().key_down == Some(code)
    }

    fn is_button_down(&self, _: u32) -> bool {
        false
    }

    fn is_input_secured(&self) -> Result<bool> {
        Ok(self.0.lock().session.contains_key("kCGSSessionSecureInputPID"))
    }

    fn key_caps(&self, _: &'static [u64]) -> Result<Vec<KeyCap>> {
        let at = |flags| {
            (0..).zip(LAYOUT.chars()).map(move |(code, character)| KeyCap {
                code,
                flags,
                character,
            })
        };
        let capitals =
            at(SHIFT).map(|it| KeyCap { character: it.character.to_ascii_uppercase(), ..it });
        Ok(at(0).chain(at(COMMAND)).chain(capitals).collect())
    }

    fn input_sources(&self) -> Result<Vec<Layout>> {
        let chosen = self.0.lock().log.last().cloned();
        let source = |(id, kind): (&str, _)| Layout {
            id: id.into(),
            name: id.into(),
            kind,
            is_current: chosen.as_deref().unwrap_or("ABC") == id,
        };
        Ok([("ABC", InputSourceKind::KeyboardLayout), ("Hiragana", InputSourceKind::InputMode)]
            .map(source)
            .into())
    }

    fn select_input_source(&self, id: &str) -> Result<()> {
        self.0.lock().log.push(id.to_owned());
        Ok(())
    }

    fn watch_keys(&self, callback: Box<dyn Fn(KeyPress) + Send + Sync>) -> Result<Subscription> {
        self.0.lock().key_watcher = Some(callback);
        Ok(Box::new(()))
    }

    fn await_main_thread(&self) -> Result<()> {
        if self.0.lock().is_main_thread_held {
            Err(Code::DesktopRequestFailed.into())
        } else {
            Ok(())
        }
    }

    fn start_watchdog(&self) -> io::Result<Box<dyn Write + Send>> {
        Ok(Box::new(self.clone()))
    }
}

impl Write for Simulated {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().journal.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Pasteboards for Simulated {
    fn clipboard_policy(&self) -> ClipboardPolicy {
        self.0.lock().policy.unwrap_or(ClipboardPolicy::Unavailable)
    }

    fn change_count(&self) -> Result<u64> {
        Ok(self.0.lock().change_count)
    }

    fn items(
        &self,
        pasteboard: &PasteboardId,
        _: Option<&'static [&'static str]>,
    ) -> Result<Vec<PasteItem>> {
        Ok(self.0.lock().pasteboards.get(pasteboard).cloned().unwrap_or_default())
    }

    fn replace_items(
        &self,
        pasteboard: &PasteboardId,
        items: Vec<PasteItem>,
        expected: Option<u64>,
    ) -> Result<Option<u64>, WriteError> {
        let world = &mut *self.0.lock();
        if expected.is_some_and(|count| count != world.change_count) {
            return Ok(None);
        }
        world.pasteboards.insert(pasteboard.clone(), items);
        world.change_count += u64::from(*pasteboard == PasteboardId::General);
        Ok(Some(world.change_count))
    }

    fn discard(&self, name: &str) {
        self.0.lock().pasteboards.remove(&PasteboardId::Named(name.into()));
    }
}

impl Keychain for Simulated {
    fn find_secrets(&self, realm: Realm, _: Option<&str>) -> Result<Value, KeychainError> {
        let item = |account: &str| Value::map([("acct", account.into())]);
        match realm {
            Realm::Service("vault") => Ok(Value::List(vec![item("ada")])),
            Realm::Service("guarded") => Ok(Value::List(vec![item("ben")])),
            _ => Err(KeychainError(-25300)),
        }
    }

    fn secret(&self, _: Realm, account: Option<&str>) -> Result<Vec<u8>, KeychainError> {
        if account == Some("ada") { Ok("s3crèt".into()) } else { Err(KeychainError(-128)) }
    }
}
