//! The StatusNotifierItem. It appears when a tray does, and the host needs none.

mod icon;

use host::{Controls, FlagGuard, HostView};
use ksni::blocking::TrayMethods;
use ksni::menu::{CheckmarkItem, StandardItem, SubMenu};
use parking_lot::Mutex;

use super::menu::{self, MenuAction, MenuEntry};
use crate::note;

pub const OPENER: &str = "xdg-open";

struct TrayItem {
    controls: Controls,
    view: HostView,
    /// Keeps agents away from the panel while a tray shows us.
    protection: Mutex<Option<FlagGuard>>,
}

pub fn keep_current(controls: &Controls) -> Option<()> {
    let protection = Mutex::new(Some(controls.protect_tray().ok()?));
    let item = TrayItem { controls: controls.clone(), view: controls.view(), protection };
    let tray = item.assume_sni_available(true).spawn().ok()?;
    super::follow(controls, || {
        tray.update(|item| {
            item.view = controls.view();
            !item.view.active.is_empty()
        })
    })
}

impl ksni::Tray for TrayItem {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        "desktop-tools".to_owned()
    }

    /// The item's title. The engine knows the item on a panel by the name that this starts with.
    fn title(&self) -> String {
        // Some trays read markup in it.
        super::title(&self.view).replace(['<', '>', '&'], " ")
    }

    fn tool_tip(&self) -> ksni::ToolTip {
        ksni::ToolTip { title: self.title(), ..Default::default() }
    }

    fn icon_pixmap(&self) -> Vec<ksni::Icon> {
        vec![icon::get(self.view.paused, !self.view.active.is_empty())]
    }

    fn menu(&self) -> Vec<ksni::MenuItem<Self>> {
        menu::build(&self.view, vec![], vec![]).into_iter().map(draw).collect()
    }

    fn menu_about_to_show(&mut self) {
        self.view = self.controls.view();
    }

    fn watcher_online(&self) {
        *self.protection.lock() = self.controls.protect_tray().ok();
    }

    fn watcher_offline(&self, _reason: ksni::OfflineReason) -> bool {
        *self.protection.lock() = None;
        true
    }
}

fn draw(entry: MenuEntry<MenuAction>) -> ksni::MenuItem<TrayItem> {
    match entry {
        MenuEntry::Text(label) => {
            StandardItem { label: literal(&label), enabled: false, ..Default::default() }.into()
        }
        MenuEntry::Command(label, action) => {
            let (label, activate) = (literal(&label), activation(action));
            StandardItem { label, activate, ..Default::default() }.into()
        }
        MenuEntry::Choice { label, checked, action } => {
            let (label, activate) = (literal(&label), activation(action));
            CheckmarkItem { label, checked, activate, ..Default::default() }.into()
        }
        MenuEntry::Submenu(label, entries) => {
            let submenu = entries.into_iter().map(draw).collect();
            SubMenu { label: literal(&label), submenu, ..Default::default() }.into()
        }
        MenuEntry::Separator => ksni::MenuItem::Separator,
        MenuEntry::Blank(0) => StandardItem { visible: false, ..Default::default() }.into(),
        MenuEntry::Blank(below) => {
            let submenu = (0..below).map(|_| draw(MenuEntry::Blank(0))).collect();
            SubMenu { visible: false, submenu, ..Default::default() }.into()
        }
    }
}

/// Escapes a label, in which a single underscore would mark the next letter as the item's key.
fn literal(label: &str) -> String {
    label.replace('_', "__")
}

fn activation(action: MenuAction) -> Box<dyn Fn(&mut TrayItem) + Send> {
    Box::new(move |item| {
        action.perform(&item.controls).unwrap_or_else(note);
        item.view = item.controls.view();
    })
}
