//! Spaces, status items and input sources.

use std::time::Duration;

use crate::unported::SendError;
use platform::{
    App, Code, Errand, Error, Inventory, Layout, Node, NodeId, Notification, Process, Protection,
    Realm, Result, Sentry, Shell, Space, StatusItem, Stop, StoredPassword,
};

use super::Mac;
use crate::ax::facts::Facts;
use crate::ax::{Element, menus};
use crate::input::keys::Stroke;
use crate::input::refusal;
use crate::permissions::Permission;
use crate::spaces;
use crate::system::AppRequest;

/// Every app is asked for its status items, and a frozen one is left out.
const BRIEFLY: Duration = Duration::from_millis(500);
const LONGEST_READ: Duration = Duration::from_secs(8);
const MOST_STEPS: u32 = 16;
const SLIDE: Duration = Duration::from_secs(2);

impl Shell for Mac {
    fn spaces(&self) -> Result<Vec<Space>> {
        Ok(spaces::parse(&self.system.managed_spaces()?, &self.screens_now()?))
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        self.system.input_sources()
    }

    fn status_items(&self) -> Result<Vec<StatusItem>> {
        self.require(Permission::Accessibility)?;
        let mut apps = self.apps()?;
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
        Ok(menus::read(&self.registry, &menu, menus::ALL_LEVELS, &Stop::after(LONGEST_READ))?.nodes)
    }

    fn notifications(&self) -> Result<Vec<Notification>> {
        Ok(self.banners()?.1.into_iter().map(|it| it.notification).collect())
    }

    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>> {
        self.passwords(realm, account)
    }

    fn reveal_password(&self, password: &StoredPassword) -> Result<String> {
        self.password(password)
    }

    fn run_errand(&self, errand: &Errand, permit: &platform::Permit) -> Result<()> {
        crate::unported::written(permit, |stop| self.do_errand(errand, stop))
    }
}

impl Mac {
    pub(super) fn request(&self, process: Process, request: AppRequest) -> Result<(), SendError> {
        if self.process(process.pid) != Some(process) {
            return Err(refusal(Code::AppNotFound));
        }
        // AppKit also reports a failure for requests that it then carries out.
        let is_out = self.system.request(process.pid, request) || request != AppRequest::Kill;
        if is_out {
            Ok(())
        } else {
            Err(refusal(Error::new(Code::Unsupported, "The process cannot be killed.")))
        }
    }

    pub(super) fn address_of(&self, element: &Element) -> String {
        self.registry.name(element, None).0.to_string()
    }

    pub(super) fn at_address(&self, address: &str) -> Result<Element> {
        Ok(self.registry.element(&NodeId(address.into())).ok_or(Code::ItemNotFound)?)
    }

    fn items_of(&self, app: &App) -> Result<Vec<StatusItem>> {
        let element = self.system.app_element(app.process.pid).within(BRIEFLY);
        let Some(bar) = element.element("AXExtrasMenuBar")? else { return Ok(Vec::new()) };
        let is_ours = self.protection(app)? == Some(Protection::Own);
        let describe = |element: Element| {
            let facts = Facts::of(&element)?;
            let menu = menus::below(&element)?.map(|menu| menu.count("AXChildren")).transpose()?;
            let titles = [&facts.title, &facts.description, &facts.help, &app.name];
            Ok(StatusItem {
                address: self.address_of(&element),
                owner: app.clone(),
                title: titles
                    .into_iter()
                    .find(|it| !it.trim().is_empty())
                    .cloned()
                    .unwrap_or_default(),
                source: "accessibility",
                is_visible: facts.bounds.is_some_and(|it| !it.is_empty()),
                is_menu: menu.is_some_and(|items| items > 0),
                bounds: facts.bounds,
                identifier: facts.identifier,
                is_ours,
            })
        };
        bar.children()?.into_iter().map(describe).collect()
    }

    /// One step at a time, since a key that comes during the slide is lost.
    fn switch_space(&self, id: u32, stop: &Stop) -> Result<(), SendError> {
        let unsupported = |message: &str| refusal(Error::new(Code::Unsupported, message));
        let all = self.spaces().map_err(refusal)?;
        let goal = all.iter().find(|it| it.id == id).ok_or(refusal(Code::ItemNotFound))?;
        let place = |all: &[Space]| {
            all.iter().find(|it| it.is_current && it.display == goal.display).map(|it| it.index)
        };
        let start = place(&all).ok_or(refusal(Code::ItemNotFound))?;
        if start.abs_diff(goal.index) > MOST_STEPS {
            return Err(unsupported("That Space is over 16 steps away."));
        }
        let (displays, pointer) = (self.displays().map_err(refusal)?, self.system.pointer());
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
        for (step, next) in path.enumerate() {
            let pressed = self.press_for_desktop(stroke, stop);
            pressed.map_err(|error| if step == 0 { error } else { error.after_input() })?;
            let has_arrived = || Ok(place(&self.spaces()?) == Some(next));
            if !crate::comes_true(stop, SLIDE, has_arrived).map_err(SendError::maybe_sent)? {
                return Err(SendError::maybe_sent(Code::DesktopActionUnverified.into()));
            }
        }
        Ok(())
    }
}

impl Mac {
    fn do_errand(&self, errand: &Errand, stop: &Stop) -> Result<(), SendError> {
        self.arm_hotkeys().map_err(refusal)?;
        match errand {
            Errand::SwitchSpace(id) => self.switch_space(*id, stop),
            Errand::SelectLayout(index) => {
                let layouts = self.layouts().map_err(refusal)?;
                let layout = layouts.get(*index).ok_or(refusal(Code::ItemNotFound))?;
                self.system.select_input_source(&layout.id).map_err(SendError::maybe_sent)
            }
            Errand::SystemKey(chord) => {
                let stroke = self.keyboard().and_then(|it| it.stroke(chord)).map_err(refusal)?;
                if matches!(stroke, Stroke::Text { .. }) {
                    self.refuse_secure_input(self.system.front_pid()).map_err(refusal)?;
                }
                self.press_for_desktop(stroke, stop)
            }
            Errand::ActivateItem(item) => {
                let (pid, element) =
                    (item.owner.process.pid, self.at_address(&item.address).map_err(refusal)?);
                // What it shows closes when its app loses the focus, so that is not taken back.
                self.perform(pid, (&element, "AXPress"), true, stop)
            }
            Errand::PickFromItem(item, picked) => {
                let pid = item.owner.process.pid;
                self.keeping_focus(pid, || self.pick_closed(pid, picked, stop)).0
            }
            Errand::Respond(notification, response) => self.respond(notification, response, stop),
            Errand::Kill(process) => self.request(*process, AppRequest::Kill),
        }
    }
}
