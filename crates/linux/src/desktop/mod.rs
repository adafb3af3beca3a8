//! The platform's traits, over the display server and the accessibility bus.

mod aim;
mod cells;
mod chooser;
mod controls;
mod focus;
mod gestures;
mod highlight;
mod menu_keys;
mod menus;
mod person;
mod security;
mod sheets;
mod shell;
mod text;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use platform::timing::APP_ANSWER_LIMIT;
use platform::{
    Accessibility, App, Camera, Cell, CellRange, Changes, Code, Desktop, Devices, Diagnosis,
    Display, Document, Installed, Inventory, Launchable, Launched, Launcher, Mode, Node, NodeId,
    Notifier, Permit, Picture, Presence, Process, Program, ReadOptions, Result, Rows, Scale, Sheet,
    StopToken, Subscription, Table, Task, Text, TextLine, Tree, Window,
};

use crate::action::LastClick;
use crate::atspi::Atspi;
use crate::display_server::DisplayServer;
use crate::services::{Notifications, Services};
use crate::toolkit::{Toolkit, TreeSupport};
use crate::{apps, input_method, ocr, trace};

const FOCUS_POLL: Duration = Duration::from_millis(15);

/// The Linux back end.
pub struct LinuxDesktop {
    server: Box<dyn DisplayServer>,
    atspi: Arc<Atspi>,
    last_click: LastClick,
    services: Services,
    notifications: Notifications,
    uses_relays: AtomicBool,
}

impl LinuxDesktop {
    pub fn new(server: Box<dyn DisplayServer>, atspi: Arc<Atspi>) -> Self {
        Self {
            server,
            atspi,
            last_click: LastClick::default(),
            services: Services::default(),
            notifications: Notifications::watch(),
            uses_relays: AtomicBool::new(true),
        }
    }

    /// Has the app keep its tree up to date. Some stop doing that for a window that they believe
    /// hidden.
    fn keep_current(&self, window: &Window, stop: &StopToken) {
        if window.presence == Presence::Shown {
            // The read that follows names the cause, if the window is gone or frozen.
            let _ = self.server.uncover(window, &stop.within(APP_ANSWER_LIMIT));
        }
    }
}

impl Drop for LinuxDesktop {
    fn drop(&mut self) {
        self.server.close();
    }
}

impl Desktop for LinuxDesktop {
    fn identity(&self) -> String {
        self.server.identity()
    }

    fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        self.server.when_lost(then);
    }

    fn may_return(&self) -> bool {
        self.server.may_return()
    }

    fn overlay(&self) -> Option<&platform::Overlay> {
        Some(self.server.overlay())
    }

    fn covers(&self, window: &Window) -> Result<Vec<platform::Rect>> {
        self.server.covers(window)
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding| Diagnosis { capability, essential, finding };
        let mut all = self.server.diagnose();
        all.push(check(
            "accessibility",
            true,
            self.atspi.diagnose(&StopToken::after(2 * APP_ANSWER_LIMIT)),
        ));
        all.push(check("input method", false, Ok(input_method::diagnose())));
        all.push(check("text recognition", false, ocr::diagnose()));
        all
    }
}

impl Inventory for LinuxDesktop {
    fn apps(&self) -> Result<Vec<App>> {
        let mut apps: Vec<App> = Vec::new();
        for window in self.windows()? {
            if apps.iter().all(|app| app.process != window.app.process) {
                apps.push(window.app);
            }
        }
        Ok(apps)
    }

    fn process(&self, pid: u32) -> Option<Process> {
        apps::process(pid)
    }

    fn lists_every_window(&self) -> bool {
        self.server.lists_every_window()
    }

    fn lists_windows_of(&self, pid: u32) -> bool {
        self.atspi.answered_last_listing(pid)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.server.windows()
    }

    fn displays(&self) -> Result<Vec<Display>> {
        self.server.displays()
    }

    fn devices(&self) -> Result<Devices> {
        self.server.devices()
    }
}

impl Changes for LinuxDesktop {
    fn watch(&self, window: Option<&Window>, notifier: Notifier) -> Result<Subscription> {
        let stop = StopToken::after(APP_ANSWER_LIMIT);
        let announcements =
            window.and_then(|window| self.atspi.listen_to(window, &notifier, &stop));
        Ok(Box::new((self.server.watch(window, &notifier)?, announcements)))
    }

    fn settle(&self, window: &Window, stop: &StopToken) {
        let started = Instant::now();
        // A window that is gone or frozen has nothing more to show.
        let has_settled = self.server.settle(window, stop).is_ok();
        tracing::debug!(
            has_settled,
            elapsed_ms = trace::elapsed_ms(started),
            "waited for the window to settle"
        );
    }
}

impl Accessibility for LinuxDesktop {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree> {
        trace::begin(window);
        self.keep_current(window, stop);
        let synthetic_focus =
            match options.focus.then(|| self.synthesize_focus(window, stop)).transpose() {
                // Its controls can be read all the same.
                Err(error) if error.code == Code::LaneBusy => None,
                synthetic_focus => synthetic_focus?.flatten(),
            };
        let mut tree = self.atspi.read(window, options, stop)?;
        if options.focus && self.hides_focus(window)? {
            tree.focus = self.atspi.reader(window, stop)?.last_focus()?;
            tree.hides_focus = tree.focus.is_none();
        } else if options.focus && tree.focus.is_none() {
            tree.focus = self.unmarked_focus(window, synthetic_focus.as_ref(), stop)?;
        }
        Ok(tree)
    }

    fn probe(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Node> {
        self.keep_current(window, stop);
        self.atspi.probe(window, node, stop)
    }

    fn probe_all(&self, window: &Window, nodes: &[NodeId], stop: &StopToken) -> Result<Vec<Node>> {
        self.keep_current(window, stop);
        self.atspi.probe_all(window, nodes, stop)
    }

    fn focus(&self, window: &Window, stop: &StopToken) -> Result<Option<NodeId>> {
        if self.hides_focus(window)? {
            return self.atspi.reader(window, stop)?.last_focus();
        }
        self.keep_current(window, stop);
        let synthetic_focus = self.synthesize_focus(window, stop)?;
        match self.atspi.reader(window, stop)?.focus(None)? {
            None => self.unmarked_focus(window, synthetic_focus.as_ref(), stop),
            found => Ok(found),
        }
    }

    fn options(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Vec<Node>> {
        self.atspi.ask(window, node, stop, |app, it| app.options(&it.handle.object))
    }

    fn may_describe(&self, window: &Window) -> bool {
        let toolkit = Toolkit::of(window.app.process);
        let is_file_dialog = || self.server.has_file_dialog_role(window) == Ok(true);
        // Chromium's file dialogs are GTK's, and have no tree.
        !(matches!(toolkit.tree.support, TreeSupport::Never)
            || (toolkit.is_browser && is_file_dialog()))
    }

    fn open_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        self.menus(window, stop)
    }

    fn menu_bar(&self, window: &Window, stop: &StopToken) -> Result<Tree> {
        trace::begin(window);
        self.atspi.reader(window, stop)?.menu_bar()
    }

    fn table(
        &self,
        window: &Window,
        table: &NodeId,
        rows: &Rows,
        stop: &StopToken,
    ) -> Result<Table> {
        trace::begin(window);
        self.keep_current(window, stop);
        self.atspi.ask(window, table, stop, |app, table| app.rows(table, rows))
    }

    fn sheet(&self, window: &Window, stop: &StopToken) -> Result<Sheet> {
        trace::begin(window);
        self.atspi.reader(window, stop)?.sheet()
    }

    fn cells(
        &self,
        window: &Window,
        sheet: &NodeId,
        range: CellRange,
        stop: &StopToken,
    ) -> Result<Vec<Cell>> {
        // Without it the cells can be read all the same, but none is known to have the cursor.
        let _focus = self.synthesize_focus(window, stop);
        self.atspi.reader(window, stop)?.cell_contents(sheet, range)
    }

    fn is_selection(
        &self,
        window: &Window,
        sheet: &NodeId,
        range: CellRange,
        stop: &StopToken,
    ) -> Result<bool> {
        let _focus = self.synthesize_focus(window, stop)?;
        self.atspi.reader(window, stop)?.is_selection(sheet, range)
    }

    fn text(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Text>> {
        self.keep_current(window, stop);
        self.atspi.ask(window, node, stop, |app, control| app.text_of(control))
    }

    fn scale(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Scale>> {
        self.atspi.ask(window, node, stop, |app, control| app.scale(&control.handle.object))
    }

    fn page_address(
        &self,
        window: &Window,
        node: &NodeId,
        stop: &StopToken,
    ) -> Result<Option<String>> {
        self.atspi.reader(window, stop)?.page_address(node)
    }

    fn chosen_file(&self, window: &Window, stop: &StopToken) -> Result<Option<String>> {
        match self.atspi.reader(window, stop).and_then(|app| app.chooser()) {
            Err(error) if error.code == Code::NoAccessibilityTree => {
                Ok(self.server.has_file_dialog_role(window)?.then(String::new))
            }
            chooser => {
                Ok(chooser?.map(|it| it.field.and_then(|field| field.value).unwrap_or_default()))
            }
        }
    }
}

impl Camera for LinuxDesktop {
    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.server.capture_window(window, stop)
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        self.server.capture_display(display)
    }

    fn cuts_windows_from_screen(&self) -> bool {
        self.server.cuts_windows_from_screen()
    }

    fn capture_window_alone(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.server.capture_window_alone(window, stop)
    }

    fn unlisted_owners(&self) -> Result<Vec<Process>> {
        Ok(self.server.unlisted_owners()?.into_iter().filter_map(apps::process).collect())
    }

    fn recognize_text(&self, picture: &Picture, stop: &StopToken) -> Result<Vec<TextLine>> {
        ocr::recognize(picture, stop)
    }
}

impl Launcher for LinuxDesktop {
    fn handler(&self, document: &Document) -> Result<Program> {
        apps::handler(document)
    }

    fn installed(&self, bundle_id: &str) -> Option<Installed> {
        apps::installed(bundle_id)
    }

    fn launchable(&self) -> Result<Vec<Launchable>> {
        Ok(apps::launchable())
    }

    fn on_path(&self, name: &str, path: Option<&str>) -> Option<std::path::PathBuf> {
        path.map_or_else(|| apps::on_path(name), |path| apps::in_folders(name, path.as_ref()))
    }

    fn pinned(&self) -> Vec<Installed> {
        apps::pinned()
    }

    fn use_relays(&self, is_on: bool) {
        self.uses_relays.store(is_on, Ordering::SeqCst);
    }

    fn launch(&self, program: &Program, task: Task, permit: &Permit) -> Result<Arc<dyn Launched>> {
        let wants_relay =
            permit.mode() == Mode::Background && self.uses_relays.load(Ordering::SeqCst);
        let display = || self.server.display_for_app(wants_relay);
        Ok(Arc::new(permit.write(|| apps::launch(program, task, display))?))
    }
}
