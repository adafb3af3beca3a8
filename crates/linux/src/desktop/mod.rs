//! The platform's traits, over the X server and the accessibility bus.

mod aim;
mod cells;
mod chooser;
mod controls;
mod gestures;
mod menus;
mod sentry;
mod shell;
mod text;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use platform::{
    Accessibility, App, Bell, Camera, Changes, Code, Desktop, Devices, Diagnosis, Display,
    Document, Installed, Inventory, Launched, Launcher, Node, NodeId, Picture, Presence, Process,
    Program, ReadOptions, Result, Rows, Scale, SendError, Stop, Subscription, Table, Task, Text,
    TextLine, Tree, Window,
};

use crate::atspi::Atspi;
use crate::services::{Notifications, Services};
use crate::toolkit::Toolkit;
use crate::x11::{Loan, X11};
use crate::{apps, ocr};

/// How long a read waits for an app that does not answer.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);
const FOCUS_LAG: Duration = Duration::from_millis(600);
const FOCUS_POLL: Duration = Duration::from_millis(15);

pub struct X11Desktop {
    x11: Arc<X11>,
    atspi: Atspi,
    services: Services,
    notifications: Notifications,
}

impl X11Desktop {
    pub fn connect(helper: &Path) -> Result<Self> {
        let x11 = X11::connect(helper)?;
        let lister = Arc::clone(&x11);
        let atspi = Atspi::new(move || lister.windows().unwrap_or_default());
        Ok(Self {
            x11,
            atspi,
            services: Services::default(),
            notifications: Notifications::watch(),
        })
    }

    /// Most toolkits name no focused control in a window that they believe inactive.
    fn lend_focus(&self, window: &Window, stop: &Stop) -> Result<Option<Loan>> {
        if !self.atspi.knows(window) {
            // So that the app announces where the loan puts its focus. The read names any fault.
            let _ = self.atspi.reader(window, stop);
        }
        Ok(self.x11.lend_focus(window, &stop.within(ANSWER_LIMIT))?)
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

    /// A browser stops updating the tree of a page that it believes hidden.
    fn keep_current(&self, window: &Window, stop: &Stop) {
        if Toolkit::of(window.app.process).is_browser() && window.presence == Presence::Shown {
            // The read that follows names the cause, if the window is gone or frozen.
            let _ = self.x11.uncover(window, &stop.within(ANSWER_LIMIT));
        }
    }

    /// GTK 4 believes no sent event, and so takes no loan. It announces its focused control as a
    /// real keyboard comes and goes.
    fn focus_after_a_visit(&self, window: &Window, stop: &Stop) -> Result<Option<NodeId>> {
        let visit = || Ok(self.x11.visit_with_keyboard(window, &stop.within(ANSWER_LIMIT))?);
        self.atspi.reader(window, stop)?.focus_announced_during(visit)
    }
}

impl Drop for X11Desktop {
    fn drop(&mut self) {
        self.x11.close();
    }
}

fn needs_a_visit(window: &Window) -> bool {
    let is_inactive = !window.focused && window.presence == Presence::Shown;
    is_inactive && Toolkit::of(window.app.process) == Toolkit::Gtk4
}

impl Desktop for X11Desktop {
    fn identity(&self) -> String {
        self.x11.identity()
    }

    fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        self.x11.when_lost(then);
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        let check = |capability, essential, finding| Diagnosis { capability, essential, finding };
        let mut all = self.x11.diagnose();
        all.push(check("accessibility", true, self.atspi.diagnose(&Stop::after(2 * ANSWER_LIMIT))));
        all.push(check("text recognition", false, ocr::diagnose()));
        all
    }
}

impl Inventory for X11Desktop {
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

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.x11.windows()?)
    }

    fn displays(&self) -> Result<Vec<Display>> {
        Ok(self.x11.displays()?)
    }

    fn devices(&self) -> Result<Devices> {
        Ok(self.x11.devices()?)
    }
}

impl Changes for X11Desktop {
    fn watch(&self, window: Option<&Window>, bell: Bell) -> Result<Subscription> {
        let stop = Stop::after(ANSWER_LIMIT);
        let announcements = window.and_then(|window| self.atspi.listen_to(window, &bell, &stop));
        Ok(Box::new((self.x11.watch(window, &bell)?, announcements)))
    }

    fn settle(&self, window: &Window, stop: &Stop) {
        // A window that is gone or frozen has nothing more to show.
        let _ = self.x11.settle(window, stop);
    }
}

impl Accessibility for X11Desktop {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &Stop) -> Result<Tree> {
        self.keep_current(window, stop);
        let loan = match options.focus.then(|| self.lend_focus(window, stop)).transpose() {
            // Its controls can be read all the same.
            Err(error) if error.code == Code::LaneBusy => None,
            loan => loan?.flatten(),
        };
        let mut tree = self.atspi.read(window, options, stop)?;
        if options.focus && needs_a_visit(window) {
            tree.focus = self.focus_after_a_visit(window, stop)?;
        } else if tree.focus.is_none() {
            tree.focus = self.late_focus(window, loan.as_ref(), stop)?;
        }
        Ok(tree)
    }

    fn probe(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Node> {
        self.keep_current(window, stop);
        self.atspi.probe(window, node, stop)
    }

    fn focus(&self, window: &Window, stop: &Stop) -> Result<Option<NodeId>> {
        if needs_a_visit(window) {
            return self.focus_after_a_visit(window, stop);
        }
        self.keep_current(window, stop);
        let loan = self.lend_focus(window, stop)?;
        match self.atspi.reader(window, stop)?.focus(None)? {
            None => self.late_focus(window, loan.as_ref(), stop),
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
                Ok(self.x11.is_gtks_file_dialog(window)?.then(String::new))
            }
            chooser => {
                Ok(chooser?.map(|it| it.field.and_then(|field| field.value).unwrap_or_default()))
            }
        }
    }
}

impl Camera for X11Desktop {
    fn capture_window(&self, window: &Window, stop: &Stop) -> Result<Picture> {
        Ok(self.x11.capture_window(window, stop)?)
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        Ok(self.x11.capture_display(display)?)
    }

    fn recognize_text(&self, picture: &Picture, stop: &Stop) -> Result<Vec<TextLine>> {
        ocr::recognize(picture, stop)
    }
}

impl Launcher for X11Desktop {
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
        let arrival = self.x11.expect_app(activate)?;
        let started = apps::launch(program, task)?;
        let owner = started.clone();
        arrival.receive(started.app().process.pid, Box::new(move |window| owner.owns(window)));
        Ok(Box::new(started))
    }
}
