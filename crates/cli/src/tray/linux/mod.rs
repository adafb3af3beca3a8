//! The StatusNotifierItem. It appears when a tray does, and the host needs none.

mod icon;

use host::{Controls, Held, View};
use ksni::blocking::TrayMethods;
use ksni::menu::{CheckmarkItem, StandardItem, SubMenu};
use parking_lot::Mutex;

use super::menu::{self, Deed, Entry};
use crate::note;

pub const OPENER: &str = "xdg-open";

struct Item {
    controls: Controls,
    view: View,
    /// Keeps agents away from the panel while a tray shows us.
    protection: Mutex<Option<Held>>,
}

pub fn keep_current(controls: &Controls) -> Option<()> {
    let protection = Mutex::new(Some(controls.protect_tray().ok()?));
    let item = Item { controls: controls.clone(), view: controls.view(), protection };
    let tray = item.assume_sni_available(true).spawn().ok()?;
    super::follow(controls, || {
        tray.update(|item| {
            item.view = controls.view();
            !item.view.active.is_empty()
        })
    })
}

impl ksni::Tray for Item {
    const MENU_ON_ACTIVATE: bool = true;

    fn id(&self) -> String {
        "desktop-tools".to_owned()
    }

    /// The engine knows the item on a panel by the name that this starts with.
    fn title(&self) -> String {
        // Some trays read markup in it.
        super::title(&self.view).replace(['<', '>', '&'], " ")
    }

    fn tool_tip(&self) -> ksni::ToolTip {
        ksni::ToolTip { title: self.title(), ..Default::default() }
    }

    fn icon_pixmap(&self) -> Vec<ksni::Icon> {
        vec![icon::draw(self.view.paused, !self.view.active.is_empty())]
    }

    fn menu(&self) -> Vec<ksni::MenuItem<Self>> {
        menu::build(&self.view, vec![], vec![]).into_iter().map(draw).collect()
    }

    fn watcher_online(&self) {
        *self.protection.lock() = self.controls.protect_tray().ok();
    }

    fn watcher_offline(&self, _reason: ksni::OfflineReason) -> bool {
        *self.protection.lock() = None;
        true
    }
}

fn draw(entry: Entry<Deed>) -> ksni::MenuItem<Item> {
    match entry {
        Entry::Text(label) => {
            StandardItem { label: literal(&label), enabled: false, ..Default::default() }.into()
        }
        Entry::Command(label, deed) => {
            let (label, activate) = (literal(&label), activation(deed));
            StandardItem { label, activate, ..Default::default() }.into()
        }
        Entry::Choice { label, checked, deed } => {
            let (label, activate) = (literal(&label), activation(deed));
            CheckmarkItem { label, checked, activate, ..Default::default() }.into()
        }
        Entry::Submenu(label, entries) => {
            let submenu = entries.into_iter().map(draw).collect();
            SubMenu { label: literal(&label), submenu, ..Default::default() }.into()
        }
        Entry::Separator => ksni::MenuItem::Separator,
        Entry::Blank(0) => StandardItem { visible: false, ..Default::default() }.into(),
        Entry::Blank(below) => {
            let submenu = (0..below).map(|_| draw(Entry::Blank(0))).collect();
            SubMenu { visible: false, submenu, ..Default::default() }.into()
        }
    }
}

/// A single underscore would mark the next letter as the item's key.
fn literal(label: &str) -> String {
    label.replace('_', "__")
}

fn activation(deed: Deed) -> Box<dyn Fn(&mut Item) + Send> {
    Box::new(move |item| {
        deed.perform(&item.controls).unwrap_or_else(note);
        item.view = item.controls.view();
    })
}
