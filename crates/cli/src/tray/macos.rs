//! The status item in the menu bar. Its menu is built each time that it opens.

#![allow(unsafe_code, reason = "AppKit calls a class of ours")]

use std::cell::RefCell;

use dispatch2::{MainThreadBound, run_on_main};
use host::{Controls, FlagGuard, HostView};
use macos::permissions::is_granted;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel};
use objc2_app_kit::{
    NSApplication, NSControlStateValueOn, NSImage, NSMenu, NSMenuDelegate, NSMenuItem, NSStatusBar,
    NSStatusItem, NSVariableStatusItemLength,
};
use objc2_foundation::{NSObject, NSObjectProtocol, NSString};

use super::app_menu::{self, AppMenuAction};
use super::menu::MenuEntry;
use crate::app::{alert, login, permissions};

pub const OPENER: &str = "/usr/bin/open";

struct MenuBarState {
    controls: Controls,
    item: Retained<NSStatusItem>,
    /// The items of the menu as it was last built, each with its action.
    actions: RefCell<Vec<(Retained<NSMenuItem>, AppMenuAction)>>,
    /// Keeps agents' keys and clicks from the menu while it is open.
    protection: RefCell<Option<FlagGuard>>,
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "DesktopToolsStatusItem"]
    #[ivars = MenuBarState]
    struct MenuBarItem;

    impl MenuBarItem {
        // SAFETY: an action takes its sender, and only menu items have this one.
        #[unsafe(method(choose:))]
        fn choose(&self, sender: &NSMenuItem) {
            let MenuBarState { controls, actions, .. } = self.ivars();
            // A key may have left just before the menu was protected, or that may have failed.
            if is_from_a_host(self.mtm()) {
                return;
            }
            if let Some((_, action)) = actions.borrow().iter().find(|it| std::ptr::eq(&*it.0, sender)) {
                perform(action.clone(), controls.clone());
            }
        }
    }

    // SAFETY: the protocol asks nothing that NSObject lacks.
    unsafe impl NSObjectProtocol for MenuBarItem {}

    // SAFETY: the methods have the protocol's signatures.
    unsafe impl NSMenuDelegate for MenuBarItem {
        #[unsafe(method(menuNeedsUpdate:))]
        fn menu_needs_update(&self, menu: &NSMenu) {
            let MenuBarState { controls, actions, .. } = self.ivars();
            menu.removeAllItems();
            actions.borrow_mut().clear();
            self.fill(menu, app_menu::build(&controls.view(), is_granted, login::is_on()));
        }

        #[unsafe(method(menuWillOpen:))]
        fn menu_will_open(&self, _menu: &NSMenu) {
            let MenuBarState { controls, protection, .. } = self.ivars();
            protection.replace(controls.protect_menu().inspect_err(|it| crate::note(it)).ok());
        }

        #[unsafe(method(menuDidClose:))]
        fn menu_did_close(&self, _menu: &NSMenu) {
            self.ivars().protection.take();
        }
    }
);

pub fn keep_current(controls: &Controls) -> Option<()> {
    let _protection = controls.protect_tray().ok()?;
    let item =
        run_on_main(|main| MainThreadBound::new(MenuBarItem::new(main, controls.clone()), main));
    super::follow(controls, || {
        let view = controls.view();
        item.get_on_main(|item| item.show(&view));
        Some(!view.active.is_empty())
    })
}

impl MenuBarItem {
    fn new(main: MainThreadMarker, controls: Controls) -> Retained<Self> {
        let item = NSStatusBar::systemStatusBar().statusItemWithLength(NSVariableStatusItemLength);
        let (actions, protection) = (RefCell::default(), RefCell::default());
        let this =
            Self::alloc(main).set_ivars(MenuBarState { controls, item, actions, protection });
        // SAFETY: this is NSObject's `init`, on an object whose variables are set.
        let this: Retained<Self> = unsafe { msg_send![super(this), init] };
        let menu = NSMenu::new(main);
        menu.setDelegate(Some(ProtocolObject::from_ref(&*this)));
        this.ivars().item.setMenu(Some(&menu));
        this
    }

    fn show(&self, view: &HostView) {
        let Some(button) = self.ivars().item.button(self.mtm()) else { return };
        let title = NSString::from_str(&super::title(view));
        // The icon changes only with it.
        if button.toolTip().as_ref() == Some(&title) {
            return;
        }
        let symbol = NSString::from_str(app_menu::symbol(view));
        match NSImage::imageWithSystemSymbolName_accessibilityDescription(&symbol, Some(&title)) {
            Some(icon) => button.setImage(Some(&icon)),
            None => button.setTitle(&title),
        }
        button.setToolTip(Some(&title));
    }

    fn fill(&self, menu: &NSMenu, entries: Vec<MenuEntry<AppMenuAction>>) {
        menu.setAutoenablesItems(false);
        for item in entries.into_iter().filter_map(|entry| self.draw(entry)) {
            menu.addItem(&item);
        }
    }

    fn draw(&self, entry: MenuEntry<AppMenuAction>) -> Option<Retained<NSMenuItem>> {
        let item = NSMenuItem::new(self.mtm());
        let label = match entry {
            MenuEntry::Blank(_) => return None,
            MenuEntry::Separator => return Some(NSMenuItem::separatorItem(self.mtm())),
            MenuEntry::Text(label) => {
                item.setEnabled(false);
                label
            }
            MenuEntry::Command(label, action) => {
                self.attach(&item, action);
                label
            }
            MenuEntry::Choice { label, checked, action } => {
                self.attach(&item, action);
                if checked {
                    item.setState(NSControlStateValueOn);
                }
                label
            }
            MenuEntry::Submenu(label, entries) => {
                let submenu = NSMenu::new(self.mtm());
                self.fill(&submenu, entries);
                item.setSubmenu(Some(&submenu));
                label
            }
        };
        item.setTitle(&NSString::from_str(&label));
        Some(item)
    }

    fn attach(&self, item: &Retained<NSMenuItem>, action: AppMenuAction) {
        self.ivars().actions.borrow_mut().push((item.clone(), action));
        // SAFETY: we have that action, and the item's reference to us is weak.
        unsafe {
            item.setTarget(Some(self));
            item.setAction(Some(sel!(choose:)));
        }
    }
}

fn is_from_a_host(main: MainThreadMarker) -> bool {
    let event = NSApplication::sharedApplication(main).currentEvent();
    event.is_some_and(|event| macos::mark_of(&event) == macos::input::events::MARK)
}

/// Performs an action off the main thread, since it may wait for a file's lock or for the system.
fn perform(action: AppMenuAction, controls: Controls) {
    std::thread::spawn(move || {
        let done = autoreleasepool(|_| match action {
            AppMenuAction::Common(action) => action.perform(&controls),
            AppMenuAction::Grant(permission) => {
                permissions::request(permission);
                Ok(())
            }
            AppMenuAction::StartAtLogin(on) => login::set(on),
        });
        done.unwrap_or_else(|error| alert::report("That did not work.", &error));
    });
}
