//! The platform's traits, over the display server and the accessibility bus.

mod aim;
mod cells;
mod chooser;
mod controls;
mod gestures;
mod menu_keys;
mod menus;
mod sentry;
mod shell;
mod text;

use std::sync::Arc;
use std::time::Duration;

use platform::{
    Accessibility, App, Bell, Camera, Changes, Code, Desktop, Devices, Diagnosis, Display,
    Document, Installed, Inventory, Launched, Launcher, Node, NodeId, Picture, Presence, Process,
    Program, ReadOptions, Result, Rows, Scale, SendError, Stop, Subscription, Table, Task, Text,
    TextLine, Tree, Window,
};

use crate::action::LastClick;
use crate::atspi::Atspi;
use crate::display_server::{DisplayServer, Loan};
use crate::services::{Notifications, Services};
use crate::toolkit::Toolkit;
use crate::{apps, ocr};

/// How long a read waits for an app that does not answer.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);
const FOCUS_LAG: Duration = Duration::from_millis(600);
const FOCUS_POLL: Duration = Duration::from_millis(15);

pub struct LinuxDesktop {
    server: Box<dyn DisplayServer>,
    atspi: Arc<Atspi>,
    last_click: LastClick,
    services: Services,
    notifications: Notifications,
}

impl LinuxDesktop {
    pub fn new(server: Box<dyn DisplayServer>, atspi: Arc<Atspi>) -> Self {
        let (last_click, services) = Default::default();
        Self { server, atspi, last_click, services, notifications: Notifications::watch() }
    }

    /// Most toolkits name no focused control in a window that they believe inactive.
    fn lend_focus(&self, window: &Window, stop: &Stop) -> Result<Option<Loan>> {
        let Some(aiming) = self.server.aiming() else { return Ok(None) };
        if !self.atspi.knows(window) {
            // So that the app announces where the loan puts its focus. The read names any fault.
            let _ = self.atspi.reader(window, stop);
        }
        aiming.lend_focus(window, &stop.within(ANSWER_LIMIT))
    }

    /// GTK 3 marks its focused control only once it is idle, and painting as active comes first.
    fn late_focus(
        &self,
        window: &Window,
        loan: Option<&Loan>,
        stop: &Stop,
    ) -> Result<Option<NodeId>> {
        let lags = |_: &&Loan| Toolkit::of(window.app.process) == Toolkit::Gtk3;
        let Some(loan) = loan.filter(lags) else { return Ok(None) };
        let patience = stop.within(FOCUS_LAG.saturating_sub(loan.age));
        while patience.pause(FOCUS_POLL).is_ok() {
            if let Some(focus) = self.atspi.reader(window, stop)?.focus(None)? {
                return Ok(Some(focus));
            }
        }
        Ok(None)
    }

    /// Some apps stop updating the tree of a window that they believe hidden.
    fn keep_current(&self, window: &Window, stop: &Stop) {
        if window.presence == Presence::Shown {
            // The read that follows names the cause, if the window is gone or frozen.
            let _ = self.server.uncover(window, &stop.within(ANSWER_LIMIT));
        }
    }

    /// GTK 4 believes no sent event, and so takes no loan. It announces its focused control as a
    /// real keyboard comes and goes.
    fn focus_after_a_visit(&self, window: &Window, stop: &Stop) -> Result<Option<NodeId>> {
        let Some(aiming) = self.server.aiming() else { return Ok(None) };
        let visit = || aiming.visit_with_keyboard(window, &stop.within(ANSWER_LIMIT));
        self.atspi.reader(window, stop)?.focus_announced_during(visit)
    }

    fn needs_a_visit(&self, window: &Window) -> bool {
        let is_inactive = !window.focused && window.presence == Presence::Shown;
        let is_gtk4 = Toolkit::of(window.app.process) == Toolkit::Gtk4;
        is_inactive && is_gtk4 && self.server.aiming().is_some()
    }

    /// An app that has just got the focus marks its focused control a moment later, if it has one.
    fn await_focus_mark(&self, window: &Window, stop: &Stop) {
        let patience = stop.within(FOCUS_LAG);
        let marked = || self.atspi.reader(window, stop).and_then(|app| app.focus(None));
        while marked() == Ok(None) && patience.pause(FOCUS_POLL).is_ok() {}
    }

    /// For a window in which the app marks no control as focused.
    fn unmarked_focus(
        &self,
        window: &Window,
        loan: Option<&Loan>,
        stop: &Stop,
    ) -> Result<Option<NodeId>> {
        if self.server.aiming().is_some() {
            return self.late_focus(window, loan, stop);
        }
        let is_active = self.server.windows()?.iter().any(|now| now.id == window.id && now.focused);
        if is_active { Ok(None) } else { self.atspi.reader(window, stop)?.last_focus() }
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

    fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding| Diagnosis { capability, essential, finding };
        let mut all = self.server.diagnose();
        all.push(check("accessibility", true, self.atspi.diagnose(&Stop::after(2 * ANSWER_LIMIT))));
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
    fn watch(&self, window: Option<&Window>, bell: Bell) -> Result<Subscription> {
        let stop = Stop::after(ANSWER_LIMIT);
        let announcements = window.and_then(|window| self.atspi.listen_to(window, &bell, &stop));
        Ok(Box::new((self.server.watch(window, &bell)?, announcements)))
    }

    fn settle(&self, window: &Window, stop: &Stop) {
        // A window that is gone or frozen has nothing more to show.
        let _ = self.server.settle(window, stop);
    }
}

impl Accessibility for LinuxDesktop {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &Stop) -> Result<Tree> {
        self.keep_current(window, stop);
        let loan = match options.focus.then(|| self.lend_focus(window, stop)).transpose() {
            // Its controls can be read all the same.
            Err(error) if error.code == Code::LaneBusy => None,
            loan => loan?.flatten(),
        };
        let mut tree = self.atspi.read(window, options, stop)?;
        if options.focus && self.needs_a_visit(window) {
            tree.focus = self.focus_after_a_visit(window, stop)?;
        } else if options.focus && tree.focus.is_none() {
            tree.focus = self.unmarked_focus(window, loan.as_ref(), stop)?;
        }
        Ok(tree)
    }

    fn probe(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Node> {
        self.keep_current(window, stop);
        self.atspi.probe(window, node, stop)
    }

    fn focus(&self, window: &Window, stop: &Stop) -> Result<Option<NodeId>> {
        if self.needs_a_visit(window) {
            return self.focus_after_a_visit(window, stop);
        }
        self.keep_current(window, stop);
        let loan = self.lend_focus(window, stop)?;
        match self.atspi.reader(window, stop)?.focus(None)? {
            None => self.unmarked_focus(window, loan.as_ref(), stop),
            found => Ok(found),
        }
    }

    fn open_menus(&self, window: &Window, stop: &Stop) -> Result<Vec<Vec<Node>>> {
        self.menus(window, stop)
    }

    fn menu_bar(&self, window: &Window, stop: &Stop) -> Result<Tree> {
        self.atspi.reader(window, stop)?.menu_bar()
    }

    fn table(&self, window: &Window, table: &NodeId, rows: &Rows, stop: &Stop) -> Result<Table> {
        self.keep_current(window, stop);
        self.atspi.ask(window, table, stop, |app, table| app.rows(table, rows))
    }

    fn text(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Option<Text>> {
        self.keep_current(window, stop);
        self.atspi.ask(window, node, stop, |app, control| app.text_of(control))
    }

    fn scale(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Option<Scale>> {
        self.atspi.ask(window, node, stop, |app, control| app.scale(&control.handle.object))
    }

    fn page_address(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Option<String>> {
        self.atspi.reader(window, stop)?.page_address(node)
    }

    fn chosen_file(&self, window: &Window, stop: &Stop) -> Result<Option<String>> {
        match self.atspi.reader(window, stop).and_then(|app| app.chooser()) {
            Err(error) if error.code == Code::NoAccessibilityTree => {
                Ok(self.server.is_gtks_file_dialog(window)?.then(String::new))
            }
            chooser => {
                Ok(chooser?.map(|it| it.field.and_then(|field| field.value).unwrap_or_default()))
            }
        }
    }
}

impl Camera for LinuxDesktop {
    fn capture_window(&self, window: &Window, stop: &Stop) -> Result<Picture> {
        self.server.capture_window(window, stop)
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        self.server.capture_display(display)
    }

    fn recognize_text(&self, picture: &Picture, stop: &Stop) -> Result<Vec<TextLine>> {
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

    fn pinned(&self) -> Vec<Installed> {
        apps::pinned()
    }

    fn launch(
        &self,
        program: &Program,
        task: Task,
        activate: bool,
    ) -> Result<Box<dyn Launched>, SendError> {
        let arrival = self.server.expect_app(activate).map_err(SendError::NotSent)?;
        let started = apps::launch(program, task)?;
        let owner = started.clone();
        arrival(started.app().process.pid, Box::new(move |window| owner.owns(window)));
        Ok(Box::new(started))
    }
}
