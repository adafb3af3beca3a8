//! A desktop of a few apps, each with one window and one button, that records what it is sent.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use platform::*;

pub const APPS: usize = 2;

/// Primitives that the contract's tests never reach.
macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$result> {
            Err(Code::Unsupported.into())
        })*
    };
}

pub(crate) use unsupported;

/// What becomes of the next gesture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Acknowledged,
    NoReceipt,
    NotSent,
    CutShort,
    KillsTheApp,
    FreezesTheApp,
}

/// All that an agent can see of an app, and so all that can make its snapshot stale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Looks {
    /// Rises with each restart. The pid and the window's id stay, as they may on a real desktop.
    pub run: u64,
    pub x: i32,
    pub relabelled: bool,
    pub gestures: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FakeApp {
    pub looks: Looks,
    pub dead: bool,
    pub frozen: bool,
    pub blocked: bool,
}

#[derive(Default)]
pub struct World {
    pub apps: [FakeApp; APPS],
    pub fate: Fate,
    /// Cancels that call once the engine has asked so many more questions.
    pub fuse: Option<(usize, StopToken)>,
}

/// `W` is what is on the desktop.
#[derive(Default)]
pub struct Fake<W = World>(pub Mutex<W>);

/// The pid and the window id of an app.
pub fn number(app: usize) -> u32 {
    app as u32 + 1
}

fn index(window: &Window) -> usize {
    window.id as usize - 1
}

fn button(app: FakeApp) -> Node {
    let area = Some(Rect::new(app.looks.x, 0, 40, 20));
    let label = if app.looks.relabelled { "Delete" } else { "Send" }.to_owned();
    let (id, role) = (NodeId("button".into()), Role::Button);
    Node { id, depth: 1, role, label, bounds: area, visible: area, ..Node::default() }
}

impl Fake {
    fn asked(&self) -> MutexGuard<'_, World> {
        let mut world = self.0.lock();
        match &mut world.fuse {
            Some((0, stop)) => stop.cancel(),
            Some((left, _)) => *left -= 1,
            None => {}
        }
        world
    }

    fn answering(&self, window: &Window) -> Result<FakeApp> {
        let app = self.asked().apps[index(window)];
        match app {
            _ if app.dead || app.looks.run != window.app.process.started => {
                Err(Code::WindowNotFound.into())
            }
            _ if app.frozen => Err(Code::AppNotResponding.into()),
            _ => Ok(app),
        }
    }
}

impl Input for Fake {
    fn ping(&self, window: &Window, _: &StopToken) -> Result<()> {
        self.answering(window).map(drop)
    }

    fn check_route(&self, _: &Window, _: &Gesture, _: Mode) -> Result<()> {
        Ok(())
    }

    fn bring_forward(&self, _: &Window, _: &StopToken) -> Result<Box<dyn Borrowed>> {
        Ok(Box::new(Nothing))
    }

    /// Checks nothing itself, so that whatever the engine lets through is counted.
    fn send(&self, window: &Window, _: &Gesture, permit: &Permit) -> Result<Receipt> {
        permit.write(|| {
            let mut world = self.asked();
            let fate = world.fate;
            let app = &mut world.apps[index(window)];
            app.looks.gestures += usize::from(fate != Fate::NotSent);
            app.dead |= fate == Fate::KillsTheApp;
            app.frozen |= fate == Fate::FreezesTheApp;
            match fate {
                Fate::Acknowledged => Ok(Receipt { acknowledged: true }),
                Fate::NoReceipt => Ok(Receipt::default()),
                Fate::NotSent => Err(WriteError::Rejected(Code::PersonActive.into())),
                Fate::CutShort | Fate::KillsTheApp | Fate::FreezesTheApp => {
                    Err(WriteError::Failed(Code::Timeout.into()))
                }
            }
        })
    }
}

pub struct Nothing;

impl Borrowed for Nothing {}

/// Nobody sits at this desktop.
impl Person for Fake {
    fn person_input(&self) -> Result<PersonInput> {
        Ok(PersonInput::default())
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        Ok(None)
    }

    fn give_focus(&self, _: FocusHolder, _: &StopToken) -> Result<bool> {
        Ok(false)
    }
}

impl Inventory for Fake {
    fn apps(&self) -> Result<Vec<App>> {
        Ok(self.windows()?.into_iter().map(|window| window.app).collect())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.apps().ok()?.into_iter().map(|app| app.process).find(|process| process.pid == pid)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        let window = |(index, app): (usize, FakeApp)| Window {
            id: number(index).into(),
            app: App {
                process: Process { pid: number(index), started: app.looks.run },
                name: "Fake".into(),
                bundle_id: None,
            },
            title: "Fake".into(),
            bounds: Rect::new(app.looks.x, 0, 40, 20),
            kind: WindowKind::Normal,
            presence: Presence::Shown,
            focused: false,
            maximized: false,
            fullscreen: false,
            parent: None,
            blocked_by: app.blocked.then_some(99),
            space: None,
        };
        Ok(self.asked().apps.into_iter().enumerate().filter(|it| !it.1.dead).map(window).collect())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let bounds = Rect::new(0, 0, 800, 600);
        Ok(vec![Display {
            name: "1".into(),
            bounds,
            visible_bounds: bounds,
            scale: 1.0,
            rotation: 0,
        }])
    }

    fn devices(&self) -> Result<Devices> {
        Ok(Devices::default())
    }
}

impl Accessibility for Fake {
    fn read(&self, window: &Window, _: &ReadOptions, _: &StopToken) -> Result<Tree> {
        let button = button(self.answering(window)?);
        let focus = Some(button.id.clone());
        Ok(Tree { nodes: vec![Node::default(), button], focus, ..Tree::default() })
    }

    fn probe(&self, window: &Window, _: &NodeId, _: &StopToken) -> Result<Node> {
        self.answering(window).map(button)
    }

    fn focus(&self, window: &Window, _: &StopToken) -> Result<Option<NodeId>> {
        self.answering(window).map(|app| Some(button(app).id))
    }

    fn open_menus(&self, _: &Window, _: &StopToken) -> Result<Vec<Vec<Node>>> {
        Ok(Vec::new())
    }

    unsupported! {
        menu_bar(&Window, &StopToken) -> Tree;
        table(&Window, &NodeId, &Rows, &StopToken) -> Table;
        text(&Window, &NodeId, &StopToken) -> Option<Text>;
        scale(&Window, &NodeId, &StopToken) -> Option<Scale>;
        page_address(&Window, &NodeId, &StopToken) -> Option<String>;
        chosen_file(&Window, &StopToken) -> Option<String>;
    }
}

impl<W> Clipboard for Fake<W> {
    unsupported! {
        read_clipboard(ClipFormat, &StopToken) -> Option<Clip>;
        clipboard_reads(ClipId, u32) -> Option<usize>;
        write_clipboard(&Clip, bool, &Permit) -> ClipId;
        restore_clipboard(ClipId) -> bool;
    }

    fn clipboard_changes(&self) -> u64 {
        0
    }
}

impl<W> Shell for Fake<W> {
    unsupported! {
        spaces() -> Vec<Space>;
        layouts() -> Vec<Layout>;
        status_items() -> Vec<StatusItem>;
        status_menu(&StatusItem) -> Vec<Node>;
        notifications() -> Vec<Notification>;
        find_passwords(Realm, Option<&str>) -> Vec<StoredPassword>;
        reveal_password(&StoredPassword) -> String;
        run_shell_command(&ShellCommand, &Permit) -> ();
    }
}

impl Camera for Fake {
    fn capture_window(&self, window: &Window, _: &StopToken) -> Result<Picture> {
        let shade = if self.answering(window)?.looks.relabelled { 0 } else { 255 };
        Ok(Picture { width: 40, height: 20, bgrx: vec![shade; 40 * 20 * 4] })
    }

    fn capture_display(&self, _: &Display) -> Result<Picture> {
        Err(Code::NoPicture.into())
    }

    fn recognize_text(&self, _: &Picture, _: &StopToken) -> Result<Vec<TextLine>> {
        Err(Code::OcrUnavailable.into())
    }
}

impl<W> Changes for Fake<W> {
    fn watch(&self, _: Option<&Window>, _: Notifier) -> Result<Subscription> {
        Ok(Box::new(()))
    }

    fn settle(&self, _: &Window, _: &StopToken) {}
}

impl<W> SecurityState for Fake<W> {
    fn screen_is_locked(&self) -> Result<bool> {
        Ok(false)
    }

    fn protection(&self, _: &App) -> Result<Option<Protection>> {
        Ok(None)
    }

    fn on_hotkey(&self, _: &Chord, _: Box<dyn Fn() + Send>) -> Result<Subscription> {
        Err(Code::Unsupported.into())
    }
}

/// An agent that may do anything.
pub struct Approved(pub &'static str);

impl desktop_tools_engine::Caller for Approved {
    fn key(&self) -> &str {
        self.0
    }

    fn concerns(&self, _: &str) {}

    fn may_look(&self) -> Result<()> {
        Ok(())
    }

    fn may_send(&self, _: Mode) -> Result<()> {
        Ok(())
    }

    fn begin_input(&self) -> Result<Box<dyn Send>> {
        Ok(Box::new(()))
    }

    fn confirm(&self, _: &str, _: &StopToken) -> Result<()> {
        Ok(())
    }

    fn may_supply_passwords(&self) -> bool {
        false
    }

    fn asks_for_a_host(&self, _: u32) -> bool {
        false
    }

    fn tray_is_shown(&self) -> bool {
        false
    }
}

impl<W> Launcher for Fake<W> {
    unsupported! {
        handler(&Document) -> Program;
        launch(&Program, Task, &Permit) -> Arc<dyn Launched>;
    }
}

impl<W: Send> Desktop for Fake<W>
where
    Self: Inventory + Accessibility + Camera + Input + Person,
{
    fn identity(&self) -> String {
        "fake".into()
    }

    fn when_lost(&self, _: Box<dyn FnOnce() + Send>) {}

    fn diagnose(&self) -> Vec<Diagnosis> {
        Vec::new()
    }
}
