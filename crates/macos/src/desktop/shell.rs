//! Spaces, status items and input sources.

use platform::timing::{
    MACOS_SPACE_SWITCH_LIMIT, MACOS_STATUS_ITEM_LIST_LIMIT, MACOS_STATUS_MENU_READ_LIMIT,
};
use platform::{
    App, Code, Error, Inventory, Layout, Node, NodeId, Notification, Permit, Process, Protection,
    Realm, Result, SecurityState, Shell, ShellCommand, Space, StatusItem, StatusItemSource,
    StopToken, StoredPassword, WindowId, WriteError,
};

use super::Mac;
use crate::apps::shows_alerts;
use crate::ax::attrs::ControlAttrs;
use crate::ax::{AxElement, menus};
use crate::input::keys::Stroke;
use crate::permissions::Permission;
use crate::spaces;
use crate::system::AppRequest;

const MOST_STEPS: u32 = 16;
/// How many levels of groups may lie between a menu bar and its status items.
const MOST_GROUPS: usize = 4;

impl Shell for Mac {
    fn spaces(&self) -> Result<Vec<Space>> {
        Ok(spaces::parse(&self.system.managed_spaces()?, &self.screens_now()?))
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        self.system.input_sources()
    }

    fn status_items(&self) -> Result<Vec<StatusItem>> {
        self.require(Permission::Accessibility)?;
        // An app without any other interface can have one too.
        let mut apps =
            Vec::from_iter(self.system.running_apps().iter().filter_map(|it| self.app(it)));
        apps.sort_by_key(|app| (app.process.started, app.process.pid));
        Ok(std::thread::scope(|threads| {
            let ask =
                |app| std::thread::Builder::new().spawn_scoped(threads, move || self.items_of(app));
            let asking: Vec<_> = apps.iter().flat_map(ask).collect();
            asking.into_iter().flat_map(|it| it.join()).flatten().flatten().collect()
        }))
    }

    fn status_menu(&self, item: &StatusItem) -> Result<Vec<Node>> {
        let Some(menu) = menus::below(&self.at_address(&item.address)?)? else {
            return Ok(Vec::new());
        };
        Ok(menus::read(
            &self.registry,
            &menu,
            menus::ALL_LEVELS,
            &StopToken::after(MACOS_STATUS_MENU_READ_LIMIT),
        )?
        .nodes)
    }

    fn notifications(&self) -> Result<Vec<Notification>> {
        Ok(self.banners()?.1.into_iter().map(|it| it.notification).collect())
    }

    fn system_alerts(&self) -> Vec<WindowId> {
        let is_alerting = |pid| {
            self.system
                .running_app(pid)
                .and_then(|it| it.bundle_id)
                .is_some_and(|it| shows_alerts(&it))
        };
        let surfaces = self.surfaces_on_screen().into_iter();
        surfaces.filter(|it| is_alerting(it.pid)).map(|it| it.id.into()).collect()
    }

    /// The system itself puts the app's name on a banner.
    fn notification_sender(&self, notification: &Notification) -> Option<platform::Process> {
        let mut named = self.system.running_apps();
        named.retain(|app| app.name == notification.app);
        if let [only] = &named[..] { self.system.process(only.pid) } else { None }
    }

    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>> {
        self.passwords(realm, account)
    }

    fn reveal_password(&self, password: &StoredPassword) -> Result<String> {
        self.password(password)
    }

    fn run_shell_command(&self, command: &ShellCommand, permit: &Permit) -> Result<()> {
        self.ensure_stop_key_is_heard()?;
        match command {
            ShellCommand::SwitchSpace(id) => self.switch_space(*id, permit),
            ShellCommand::SelectLayout(index) => {
                let layouts = self.layouts()?;
                let layout = layouts.get(*index).ok_or(Code::ItemNotFound)?;
                permit.write(|| Ok(self.system.select_input_source(&layout.id)?))
            }
            ShellCommand::SystemKey(chord) => {
                let stroke = self.keyboard()?.stroke(chord)?;
                if matches!(stroke, Stroke::Text { .. }) {
                    self.refuse_secure_input(self.system.front_pid())?;
                }
                self.press_for_desktop(stroke, permit)
            }
            ShellCommand::ActivateItem(item) => {
                let element = self.at_address(&item.address)?;
                let only_shows_menu =
                    !element.offers("AXPress")? && element.offers("AXShowMenu")?;
                let action = if only_shows_menu { "AXShowMenu" } else { "AXPress" };
                self.perform(item.owner.process.pid, (&element, action), true, permit).map(drop)
            }
            ShellCommand::PickFromItem(item, picked) => {
                self.pick_closed(item.owner.process.pid, picked, permit)
            }
            ShellCommand::Respond(notification, response) => {
                self.respond(notification, response, permit)
            }
            ShellCommand::Kill(process) => self.request(*process, AppRequest::Kill, permit),
        }
    }
}

impl Mac {
    pub(super) fn request(
        &self,
        process: Process,
        request: AppRequest,
        permit: &Permit,
    ) -> Result<()> {
        permit.write(|| {
            if self.process(process.pid) != Some(process) {
                return Err(WriteError::Rejected(Code::AppNotFound.into()));
            }
            // AppKit also reports a failure for requests that it then carries out.
            if self.system.request(process.pid, request) || request != AppRequest::Kill {
                return Ok(());
            }
            Err(WriteError::Rejected(Error::new(
                Code::Unsupported,
                "The process cannot be killed.",
            )))
        })
    }

    pub(super) fn address_of(&self, element: &AxElement) -> String {
        self.registry.name(element, None).0.to_string()
    }

    pub(super) fn at_address(&self, address: &str) -> Result<AxElement> {
        Ok(self.registry.element(&NodeId(address.into())).ok_or(Code::ItemNotFound)?)
    }

    fn items_of(&self, app: &App) -> Result<Vec<StatusItem>> {
        let element = self.system.app_element(app.process.pid).within(MACOS_STATUS_ITEM_LIST_LIMIT);
        let Some(bar) = element.element("AXExtrasMenuBar")? else { return Ok(Vec::new()) };
        let is_ours = self.protection(app)? == Some(Protection::Own);
        let describe = |element: AxElement| {
            let attrs = ControlAttrs::of(&element)?;
            let menu = menus::below(&element)?.map(|menu| menu.count("AXChildren")).transpose()?;
            let titles = [&attrs.title, &attrs.description, &attrs.help, &app.name];
            Ok(StatusItem {
                address: self.address_of(&element),
                owner: app.clone(),
                title: titles
                    .into_iter()
                    .find(|it| !it.trim().is_empty())
                    .cloned()
                    .unwrap_or_default(),
                source: StatusItemSource::Accessibility,
                is_visible: attrs.bounds.is_some_and(|it| !it.is_empty()),
                is_menu: menu.is_some_and(|items| items > 0),
                makes_menu_on_press: menu.is_none_or(|items| items == 0),
                bounds: attrs.bounds,
                identifier: attrs.identifier,
                is_ours,
            })
        };
        items_in(&bar, MOST_GROUPS)?.into_iter().map(describe).collect()
    }

    /// Switches to a Space one step at a time, since a key that comes during the slide is lost.
    fn switch_space(&self, id: u32, permit: &Permit) -> Result<()> {
        let unsupported = |message: &str| Error::new(Code::Unsupported, message);
        let all = self.spaces()?;
        let goal = all.iter().find(|it| it.id == id).ok_or(Code::ItemNotFound)?;
        let place = |all: &[Space]| {
            all.iter().find(|it| it.is_current && it.display == goal.display).map(|it| it.index)
        };
        let start = place(&all).ok_or(Code::ItemNotFound)?;
        if start.abs_diff(goal.index) > MOST_STEPS {
            return Err(unsupported("That Space is over 16 steps away."));
        }
        let (displays, pointer) = (self.displays()?, self.system.pointer());
        let display = goal.display.and_then(|index| displays.get(index));
        if display.zip(pointer).is_some_and(|(display, at)| !display.bounds.contains(at)) {
            return Err(unsupported(
                "The shortcut works on the display with the pointer, which is another.",
            ));
        }
        let hotkeys = self.system.preference("com.apple.symbolichotkeys", "AppleSymbolicHotKeys");
        let stroke = spaces::step_shortcut(&hotkeys, goal.index > start).ok_or_else(|| {
            unsupported("The person has turned off the shortcut that moves between Spaces.")
        })?;
        let path = (1..=start.abs_diff(goal.index))
            .map(|it| if goal.index > start { start + it } else { start - it });
        for next in path {
            self.press_for_desktop(stroke, permit)?;
            let has_arrived = || Ok(place(&self.spaces()?) == Some(next));
            if !permit.wait_until(MACOS_SPACE_SWITCH_LIMIT, has_arrived)? {
                return Err(Code::DesktopActionUnverified.into());
            }
        }
        Ok(())
    }
}

/// The status items of a menu bar, also those inside its groups.
fn items_in(parent: &AxElement, levels: usize) -> Result<Vec<AxElement>> {
    let mut items = Vec::new();
    for child in parent.children()? {
        match levels.checked_sub(1) {
            Some(levels) if child.role()? == "AXGroup" => items.extend(items_in(&child, levels)?),
            _ => items.push(child),
        }
    }
    Ok(items)
}
