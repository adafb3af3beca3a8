//! Apps as a whole: their standing, their menu bar and their place in the Dock.

use std::time::Duration;

use crate::unported::SendError;
use platform::{
    App, AppChange, AppErrand, Code, DockItem, Error, Inventory, Mode, Node, Process, Receipt,
    Result, Standings, Stop, Tree, WholeApps, Window, WindowId,
};

use super::Mac;
use crate::apps::DOCK;
use crate::ax::facts::Facts;
use crate::ax::{AxError, Element, menus};
use crate::input::{Front, Loan, Sending, Sent, refusal};
use crate::permissions::Permission;
use crate::system::{AppRequest, RunningApp};

/// AppKit enables a command some time after its window has become key.
const ENABLING: Duration = Duration::from_millis(1200);
const CLOSING: Duration = Duration::from_millis(500);

impl WholeApps for Mac {
    fn standings(&self) -> Standings {
        let hidden = self.system.running_apps().into_iter().filter(|it| it.is_hidden);
        Standings {
            active: self.system.front_pid().and_then(|pid| self.process(pid)),
            hidden: hidden.filter_map(|it| self.process(it.pid)).collect(),
        }
    }

    fn app_menu(&self, app: &App, stop: &Stop) -> Result<Tree> {
        self.require(Permission::Accessibility)?;
        let none = || Error::new(Code::MenuItemNotFound, "The app has no menu bar.");
        let bar =
            self.system.app_element(app.process.pid).element("AXMenuBar")?.ok_or_else(none)?;
        menus::read(&self.registry, &bar, menus::ALL_LEVELS, stop)
    }

    fn main_window(&self, app: Process) -> Option<WindowId> {
        let main = self.system.app_element(app.pid).element("AXMainWindow").ok()??;
        main.window_id().map(WindowId::from)
    }

    fn dock(&self, stop: &Stop) -> Result<Vec<DockItem>> {
        self.require(Permission::Accessibility)?;
        let dock = self.system.app_element(self.app_with_id(DOCK)?.process.pid);
        let (running, mut items) = (self.system.running_apps(), Vec::new());
        for list in dock.children()? {
            for element in list.children()? {
                stop.check()?;
                items.extend(self.dock_item(&element, &running)?);
            }
        }
        Ok(items)
    }

    fn shown_menu(&self, address: &str, stop: &Stop) -> Result<Option<Vec<Node>>> {
        let read =
            |menu: Element| Ok(menus::read(&self.registry, &menu, menus::ALL_LEVELS, stop)?.nodes);
        self.menu_shown_by(address)?.map(read).transpose()
    }

    fn dismiss_menu(&self, address: &str, permit: &platform::Permit) -> Result<()> {
        self.close_menu_at(address, permit.stop());
        Ok(())
    }

    fn run_app_errand(&self, errand: &AppErrand, permit: &platform::Permit) -> Result<()> {
        crate::unported::written(permit, |stop| self.do_app_errand(errand, stop))
    }
}

impl Mac {
    /// None for a separator.
    fn dock_item(&self, element: &Element, running: &[RunningApp]) -> Result<Option<DockItem>> {
        let facts = Facts::of(element)?;
        let kind = match &*facts.subrole {
            "AXSeparatorDockItem" | "AXSpacerDockItem" => return Ok(None),
            "AXApplicationDockItem" => "application",
            "AXFolderDockItem" => "folder",
            "AXDocumentDockItem" | "AXFileDockItem" => "file",
            "AXURLDockItem" => "url",
            "AXMinimizedWindowDockItem" => "minimized_window",
            "AXTrashDockItem" => "trash",
            _ => "unknown",
        };
        let url = element.optional_value("AXURL")?;
        let bundle =
            url.text().filter(|_| kind == "application").and_then(|it| self.system.file_path(it));
        let info = bundle.as_ref().map(|it| self.system.bundle_info(it)).unwrap_or_default();
        let bundle_id = info.get("CFBundleIdentifier").text().map(str::to_owned);
        let is_it = |it: &&RunningApp| match &bundle_id {
            Some(_) => it.bundle_id == bundle_id,
            None => kind == "application" && it.name == facts.title,
        };
        Ok(Some(DockItem {
            address: self.address_of(element),
            running: running.iter().find(is_it).and_then(|it| self.app(it)),
            title: facts.title,
            bounds: facts.bounds,
            kind,
            bundle_id,
        }))
    }

    /// A closed menu is there too, without a size.
    fn menu_shown_by(&self, address: &str) -> Result<Option<Element>> {
        let element = self.at_address(address)?;
        // A submenu's item may go as its menu closes.
        if element.role() == Err(AxError::InvalidElement) {
            return Ok(None);
        }
        if let Some(menu) = menus::below(&element)?
            && Facts::of(&menu)?.bounds.is_some_and(|it| !it.is_empty())
        {
            return Ok(Some(menu));
        }
        let open = element.pid().map(|pid| self.menus_of(pid)).transpose()?;
        // Where the item is itself in a menu, that one is not its own.
        let is_in_a_menu = element.role().is_ok_and(|role| role == "AXMenuItem");
        Ok(open.into_iter().flatten().next().filter(|_| !is_in_a_menu))
    }

    /// Presses an item of a menu, which need not be open.
    pub(super) fn pick_closed(&self, pid: u32, item: &Node, stop: &Stop) -> Result<(), SendError> {
        let is_enabled = || Ok(!menus::find_again(&self.registry, item)?.1.disabled);
        if !crate::comes_true(stop, ENABLING, is_enabled).map_err(refusal)? {
            let error = Error::new(Code::MenuItemNotFound, "That command is disabled.");
            return Err(refusal(error.with_hint(
                "Do what enables it first. Some apps enable a command only with `foreground: true`.",
            )));
        }
        let (element, _) = menus::find_again(&self.registry, item).map_err(refusal)?;
        self.perform(pid, (&element, "AXPress"), false, stop)
    }

    fn open_all(&self, pid: u32, trail: &[&Node], stop: &Stop) -> Sent {
        for (level, menu) in trail.iter().enumerate() {
            let found = menus::find_again(&self.registry, menu).map_err(refusal);
            let opened = found.and_then(|(it, _)| self.perform(pid, (&it, "AXPress"), true, stop));
            opened.map_err(|error| if level == 0 { error } else { error.after_input() })?;
        }
        Ok(Receipt::default())
    }

    /// A command goes to the app's key window, and is disabled without one.
    fn pick_from_bar(
        &self,
        pid: u32,
        window: Option<&Window>,
        item: &Node,
        mode: Mode,
        stop: &Stop,
    ) -> Result<(), SendError> {
        let pick = || self.pick_closed(pid, item, stop);
        let Some(window) = window else { return self.keeping_focus(pid, pick).0 };
        let sending = Sending { mac: self, window, stop, loan: None };
        match mode {
            Mode::Foreground => {
                sending.in_front(None, |_| pick().map(|()| Receipt::default())).map(drop)
            }
            Mode::Background => {
                self.keeping_focus(pid, || {
                    sending.make_main().map_err(refusal).and_then(|()| pick())
                })
                .0
            }
        }
    }
}

impl Mac {
    fn do_app_errand(&self, errand: &AppErrand, stop: &Stop) -> Result<(), SendError> {
        self.arm_hotkeys().map_err(refusal)?;
        let in_dock = |item: &DockItem, action| {
            let (dock, element) = (self.app_with_id(DOCK), self.at_address(&item.address));
            Loan::take(&*self.system, None).map_err(refusal)?;
            self.keeper.stand_down();
            let pid = dock.map_err(refusal)?.process.pid;
            self.perform(pid, (&element.map_err(refusal)?, action), action == "AXShowMenu", stop)
        };
        match errand {
            AppErrand::Change(process, AppChange::Activate) => {
                Loan::take(&*self.system, None).map_err(refusal)?;
                self.keeper.stand_down();
                self.request(*process, AppRequest::Unhide)?;
                Front { pid: process.pid, window: None }.bring_forward(&*self.system);
                Ok(())
            }
            AppErrand::Change(process, AppChange::Hide) => self.request(*process, AppRequest::Hide),
            AppErrand::Change(process, AppChange::Quit) => {
                self.keeping_focus(process.pid, || self.request(*process, AppRequest::Terminate)).0
            }
            AppErrand::PickFromBar { app, window, item, mode } => {
                self.pick_from_bar(app.process.pid, *window, item, *mode, stop)
            }
            AppErrand::OpenFromBar { window, trail } => {
                let open = |_: Sending| self.open_all(window.app.process.pid, trail, stop);
                Sending { mac: self, window, stop, loan: None }.in_front(None, open).map(drop)
            }
            AppErrand::PressInDock(item) => in_dock(item, "AXPress"),
            AppErrand::ShowDockMenu(item) => in_dock(item, "AXShowMenu"),
            AppErrand::PickShown(item) => {
                let (element, _) = menus::find_again(&self.registry, item).map_err(refusal)?;
                self.pick_closed(element.pid().ok_or(refusal(Code::MenuItemNotFound))?, item, stop)
            }
        }
    }
}

impl Mac {
    fn close_menu_at(&self, address: &str, stop: &Stop) {
        // One that is closing after a pick needs a moment.
        let pid = self.at_address(address).ok().and_then(|it| it.pid());
        let open = || {
            let mut all = pid.map_or(Ok(Vec::new()), |pid| self.menus_of(pid))?;
            all.extend(self.menu_shown_by(address)?.filter(|it| !all.contains(it)));
            Ok::<_, Error>(all)
        };
        if crate::comes_true(stop, CLOSING, || Ok(open()?.is_empty())) == Ok(false) {
            for menu in open().iter().flatten().rev() {
                let _ = menu.within(CLOSING).perform("AXCancel");
            }
        }
        pid.into_iter().for_each(|pid| self.repay_focus(pid));
    }
}
