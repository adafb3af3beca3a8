//! Apps: which are active or hidden, their menu bars and their places in the Dock.

use platform::timing::{MACOS_COMMAND_ENABLE_LIMIT, MACOS_MENU_CLOSE_WAIT};
use platform::{
    App, AppChange, AppCommand, AppControl, AppStates, Code, DockItem, DockItemKind, Error,
    Inventory, Mode, Node, Pause, Permit, Process, Result, StopToken, Tree, Window, WindowId,
};

use super::Mac;
use crate::apps::DOCK;
use crate::ax::attrs::ControlAttrs;
use crate::ax::{AxElement, AxError, menus};
use crate::input::{FocusTarget, KeyWindow};
use crate::permissions::Permission;
use crate::system::{AppRequest, RunningApp};

impl AppControl for Mac {
    fn app_states(&self) -> AppStates {
        let hidden = self.system.running_apps().into_iter().filter(|it| it.is_hidden);
        AppStates {
            active: self.system.front_pid().and_then(|pid| self.process(pid)),
            hidden: hidden.filter_map(|it| self.process(it.pid)).collect(),
        }
    }

    fn app_menu(&self, app: &App, stop: &StopToken) -> Result<Tree> {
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

    fn dock(&self, stop: &StopToken) -> Result<Vec<DockItem>> {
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

    fn shown_menu(&self, address: &str, stop: &StopToken) -> Result<Option<Vec<Node>>> {
        let read = |menu: AxElement| {
            Ok(menus::read(&self.registry, &menu, menus::ALL_LEVELS, stop)?.nodes)
        };
        self.menu_shown_by(address)?.map(read).transpose()
    }

    fn dismiss_menu(&self, address: &str, permit: &Permit) -> Result<()> {
        let pid = self.at_address(address)?.pid();
        let open = || {
            let mut all = pid.map_or(Ok(Vec::new()), |pid| self.menus_of(pid))?;
            all.extend(self.menu_shown_by(address)?.filter(|it| !all.contains(it)));
            Ok::<_, Error>(all)
        };
        // A menu that is closing after a pick needs a moment.
        if !permit.wait_until(MACOS_MENU_CLOSE_WAIT, || Ok(open()?.is_empty()))? {
            self.cancel_menus(&open()?, permit)?;
        }
        Ok(())
    }

    fn run_app_command(&self, command: &AppCommand, permit: &Permit) -> Result<()> {
        self.ensure_stop_key_is_heard()?;
        let in_dock = |item: &DockItem, action| {
            let (dock, element) = (self.app_with_id(DOCK)?, self.at_address(&item.address)?);
            self.perform(dock.process.pid, (&element, action), action == "AXShowMenu", permit)
                .map(drop)
        };
        match *command {
            AppCommand::Change(process, AppChange::Activate) => {
                self.request(process, AppRequest::Unhide, permit)?;
                permit.write(|| {
                    FocusTarget { pid: process.pid, window: None }.bring_forward(&*self.system);
                    Ok(())
                })
            }
            AppCommand::Change(process, AppChange::Hide) => {
                self.request(process, AppRequest::Hide, permit)
            }
            AppCommand::Change(process, AppChange::Quit) => {
                self.request(process, AppRequest::Terminate, permit)
            }
            AppCommand::PickFromBar { app, window, item, .. } => {
                match window {
                    Some(window) => self.aim_commands_at(window, permit)?,
                    None => permit.session().guard_against_app(app.process, None)?,
                }
                self.pick_closed(app.process.pid, item, permit)
            }
            AppCommand::OpenFromBar { window, trail } => {
                self.aim_commands_at(window, permit)?;
                trail.iter().try_for_each(|menu| {
                    let (element, _) = menus::find_again(&self.registry, menu)?;
                    self.perform(window.app.process.pid, (&element, "AXPress"), true, permit)
                        .map(drop)
                })
            }
            AppCommand::PressInDock(item) => in_dock(item, "AXPress"),
            AppCommand::ShowDockMenu(item) => in_dock(item, "AXShowMenu"),
            AppCommand::PickShown(item) => {
                let (element, _) = menus::find_again(&self.registry, item)?;
                self.pick_closed(element.pid().ok_or(Code::MenuItemNotFound)?, item, permit)
            }
        }
    }
}

impl Mac {
    /// Describes an item of the Dock. None for a separator.
    fn dock_item(&self, element: &AxElement, running: &[RunningApp]) -> Result<Option<DockItem>> {
        let attrs = ControlAttrs::of(element)?;
        let kind = match &*attrs.subrole {
            "AXSeparatorDockItem" | "AXSpacerDockItem" => return Ok(None),
            "AXApplicationDockItem" => DockItemKind::Application,
            "AXFolderDockItem" => DockItemKind::Folder,
            "AXDocumentDockItem" | "AXFileDockItem" => DockItemKind::File,
            "AXURLDockItem" => DockItemKind::Url,
            "AXMinimizedWindowDockItem" => DockItemKind::MinimizedWindow,
            "AXTrashDockItem" => DockItemKind::Trash,
            _ => DockItemKind::Unknown,
        };
        let url = element.optional_value("AXURL")?;
        let bundle = url
            .text()
            .filter(|_| kind == DockItemKind::Application)
            .and_then(|it| self.system.file_path(it));
        let info = bundle.as_ref().map(|it| self.system.bundle_info(it)).unwrap_or_default();
        let bundle_id = info.get("CFBundleIdentifier").text().map(str::to_owned);
        let is_it = |it: &&RunningApp| match &bundle_id {
            Some(_) => it.bundle_id == bundle_id,
            None => kind == DockItemKind::Application && it.name == attrs.title,
        };
        Ok(Some(DockItem {
            address: self.address_of(element),
            running: running.iter().find(is_it).and_then(|it| self.app(it)),
            title: attrs.title,
            bounds: attrs.bounds,
            kind,
            bundle_id,
        }))
    }

    /// The menu that the item at `address` has open. A closed menu is in the tree too, without a
    /// size.
    fn menu_shown_by(&self, address: &str) -> Result<Option<AxElement>> {
        let element = self.at_address(address)?;
        // A submenu's item may go as its menu closes.
        if element.role() == Err(AxError::InvalidElement) {
            return Ok(None);
        }
        if let Some(menu) = menus::below(&element)?
            && ControlAttrs::of(&menu)?.bounds.is_some_and(|it| !it.is_empty())
        {
            return Ok(Some(menu));
        }
        let open = element.pid().map(|pid| self.menus_of(pid)).transpose()?;
        // Where the item is itself in a menu, that one is not its own.
        let is_in_a_menu = element.role().is_ok_and(|role| role == "AXMenuItem");
        Ok(open.into_iter().flatten().next().filter(|_| !is_in_a_menu))
    }

    /// Presses an item of a menu, which need not be open.
    pub(super) fn pick_closed(&self, pid: u32, item: &Node, permit: &Permit) -> Result<()> {
        let is_enabled = || Ok(!menus::find_again(&self.registry, item)?.1.disabled);
        if !permit.wait_until(MACOS_COMMAND_ENABLE_LIMIT, is_enabled)? {
            return Err(Error::new(Code::MenuItemNotFound, "That command is disabled.").with_hint(
                "Do what enables it first. Some apps enable a command only with `foreground: true`.",
            ));
        }
        let (element, _) = menus::find_again(&self.registry, item)?;
        crate::log_route("ax_menu_item");
        self.perform(pid, (&element, "AXPress"), false, permit).map(drop)
    }

    /// Has the app's menu commands go to `window`. Without a window they are disabled.
    fn aim_commands_at(&self, window: &Window, permit: &Permit) -> Result<()> {
        let (mode, stop) = (permit.mode(), permit.stop());
        if mode == Mode::Foreground || window.focused {
            // The caller chose the command for the control that had the focus before this wait.
            let focused = || {
                Ok::<_, Error>(
                    self.reader_if_any(window, stop)?
                        .map(|it| it.focused())
                        .transpose()?
                        .flatten()
                        .map(|it| it.element),
                )
            };
            let before = focused()?;
            permit.await_pause(if mode == Mode::Foreground {
                Pause::Everything
            } else {
                Pause::Keyboard
            })?;
            if focused()? != before {
                return Err(Code::FocusChanged.into());
            }
        }
        match mode {
            Mode::Foreground => permit.bring_forward(window),
            Mode::Background => KeyWindow { mac: self, window, stop }.make_main(permit),
        }
    }
}
