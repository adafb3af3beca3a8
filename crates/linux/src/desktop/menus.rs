//! Open menus: an X server knows their windows, and accessibility their items.

use platform::timing::{MENU_REACTION_LIMIT, OPEN_MENU_ANSWER_LIMIT};
use platform::{
    Chord, Code, Error, Key, Mode, Modifier, NamedKey, Node, Point, Result, Role, StopToken, Window,
};

use super::LinuxDesktop;
use super::controls::named;
use super::gestures::{ANSWERED, SendResult, Sending};
use crate::action::{Action, Aim};
use crate::display_server::PopupWindows;
use crate::toolkit::{ClosedMenuCommands, DrawnMenus, Toolkit};
use crate::trace;

/// How a menu's command runs while the menu stays closed.
pub(super) enum ClosedMenuRoute {
    Accessibility,
    Shortcut(Chord),
}

impl LinuxDesktop {
    /// How to run an item's command without opening its menu. `UNSUPPORTED` where no way is safe,
    /// as for foreground input on Wayland, where a command such as Copy needs real input.
    pub(super) fn closed_menu_route(
        &self,
        window: &Window,
        item: &Node,
        mode: Mode,
    ) -> Result<ClosedMenuRoute> {
        let needs_real_input = mode == Mode::Foreground && self.server.popups_need_real_input();
        let route = match self.server.toolkit(window)?.menus.closed_commands {
            _ if needs_real_input || !self.server.reaches_in_background(window) => None,
            ClosedMenuCommands::Action => Some(ClosedMenuRoute::Accessibility),
            ClosedMenuCommands::Shortcut => reliable_shortcut(item).map(ClosedMenuRoute::Shortcut),
            ClosedMenuCommands::Unsupported => None,
        };
        Ok(route.ok_or(Code::Unsupported)?)
    }

    /// The items of each open menu, outermost first.
    pub(super) fn menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        let mut menus = self.drawn_menus(window, stop)?;
        menus.extend(self.popup_menus(window, stop)?);
        Ok(menus)
    }

    fn drawn_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        let may_have_one = match (
            Toolkit::of(window.app.process).menus.drawn,
            self.server.popup_windows(window),
        ) {
            (DrawnMenus::None, _) | (DrawnMenus::Suggestions, None) => false,
            (DrawnMenus::Suggestions, Some(server)) => {
                server.shows_notification(window.app.process.pid)?
            }
            (DrawnMenus::Grabbing, Some(server)) => server.is_grabbed()?,
            // A caller without time asks only for a menu that would take the person's keys.
            _ => stop.check().is_ok(),
        };
        let read = || self.atspi.reader(window, stop)?.drawn_menus();
        match may_have_one.then(read) {
            Some(Err(error)) if error.code == Code::NoAccessibilityTree => Ok(Vec::new()),
            menus => menus.unwrap_or(Ok(Vec::new())),
        }
    }

    fn popup_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>> {
        let Some(server) = self.server.popup_windows(window) else {
            return self.atspi.shown_menus(window, self.server.has_popup(window), stop);
        };
        let popups = server.popups(window.app.process.pid)?;
        let places: Vec<_> = popups.iter().map(|popup| popup.bounds).collect();
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let menus = match self.atspi.reader(window, stop).and_then(|mut it| it.menu_items(&places))
        {
            Err(error) if error.code == Code::NoAccessibilityTree => vec![Vec::new(); places.len()],
            menus => menus?,
        };
        // A tooltip has no items, and leaves the pointer and the keyboard alone.
        let is_tooltip = Toolkit::of(window.app.process).menus.types_tooltips_as_menus
            && menus.iter().all(Vec::is_empty)
            && !server.is_grabbed()?;
        Ok(if is_tooltip { Vec::new() } else { menus })
    }
}

impl Sending<'_> {
    /// Picks an item of an open menu.
    pub fn pick(self, item: &Node) -> SendResult {
        let by_action = self.toolkit()?.menus.picks_by_action && item.role != Role::Menu;
        if by_action && item.visible.is_none() {
            self.desktop.atspi.reader(self.window, self.stop)?.run_menu_item(item, self.permit)?;
            return Ok(ANSWERED);
        }
        // A compositor's pointer is aimed only at windows.
        let by_compositor =
            self.mode == Mode::Foreground && self.desktop.server.popups_need_real_input();
        let area = item.visible.filter(|_| !by_compositor);
        let (Some(server), Some(area)) = (self.desktop.server.popup_windows(self.window), area)
        else {
            return self.pick_by_keys(item);
        };
        let (pid, point) = (self.window.app.process.pid, area.center());
        let popups = server.popups(pid)?;
        let level = popups.iter().rposition(|popup| popup.bounds.contains(point));
        let Some(level) = level else { return self.pick_drawn(item, point) };
        let aim = Aim { point, popup: Some(popups[level]), counts_each_click: true };
        let hovers = item.role == Role::Menu
            && self.mode == Mode::Background
            && self.toolkit()?.menus.submenus_need_hover;
        let receipt = self.events(&match hovers {
            true => Action::Hover(aim),
            false => Action::Click { aim, button: 1, count: 1, modifiers: &[] },
        })?;
        // Some items leave their menu open, which whoever asks next will see.
        let has_reacted = |open| if item.role == Role::Menu { open > level + 1 } else { open == 0 };
        server.await_popups(pid, &has_reacted, &self.stop.within(MENU_REACTION_LIMIT));
        Ok(receipt)
    }

    fn pick_drawn(self, item: &Node, point: Point) -> SendResult {
        let menus = self.desktop.drawn_menus(self.window, self.stop)?;
        // Java makes new objects each time that a list is read.
        let is_it = |it: &&Node| (&it.label, it.visible) == (&item.label, item.visible);
        menus.iter().flatten().find(is_it).ok_or(Code::ElementNotFound)?;
        let aim = Aim { point, popup: None, counts_each_click: true };
        match item.role == Role::Menu && item.may_be_menu {
            true => self.hover_at(point),
            false => self.events(&Action::Click { aim, button: 1, count: 1, modifiers: &[] }),
        }
    }

    pub(super) fn hover_at(self, point: Point) -> SendResult {
        self.events(&Action::Hover(Aim { point, popup: None, counts_each_click: true }))
    }

    /// Moves the pointer into an overlay menu. A bar that has the pointer as its menu closes stays
    /// armed, and takes the next click for closing.
    pub fn leave_menu_bar(self) -> Result<()> {
        if self.toolkit()?.menus.drawn != DrawnMenus::Overlays || self.mode == Mode::Foreground {
            return Ok(());
        }
        let menus = self.desktop.drawn_menus(self.window, self.stop)?;
        let first = menus.last().and_then(|items| items.first()?.visible);
        first.map_or(Ok(()), |area| self.hover_at(area.center()).map(drop))
    }

    pub fn close_menus(self) -> SendResult {
        if let Some(server) = self.desktop.server.popup_windows(self.window) {
            self.close_popups(server)?;
        }
        self.close_shown_menus()
    }

    /// Closes them with one Escape at a time, since one too many would reach the window and could
    /// close it.
    fn close_popups(self, server: &dyn PopupWindows) -> SendResult {
        let pid = self.window.app.process.pid;
        loop {
            let open = server.popups(pid)?.len();
            if open == 0 {
                return Ok(ANSWERED);
            }
            if let Err(silence) =
                self.desktop.server.ping(self.window, &self.stop.within(OPEN_MENU_ANSWER_LIMIT))
            {
                tracing::info!(open, "ending the grabs of an app that does not answer");
                self.permit.write(|| Ok(server.end_grabs(pid)?))?;
                return Err(silence);
            }
            self.press(&named(NamedKey::Escape))?;
            if !server.await_popups(pid, &|now| now < open, &self.stop.within(MENU_REACTION_LIMIT))
            {
                return Err(stayed_open());
            }
        }
    }

    pub fn run_menu_command(self, item: &Node) -> SendResult {
        let Self { desktop, window, permit, mode, stop } = self;
        if let ClosedMenuRoute::Shortcut(chord) = desktop.closed_menu_route(window, item, mode)? {
            trace::route("closed_menu_shortcut");
            desktop.atspi.reader(window, stop)?.menu_item(item)?;
            return self.press(&chord);
        }
        trace::route("closed_menu_action");
        // A command applies to the window that the app believes active.
        if mode == Mode::Foreground {
            permit.bring_forward(window)?;
        } else if let Some(synthesis) = desktop.server.focus_synthesis(window) {
            permit
                .waiting(|session| synthesis.synthesize_focus_for_input(window, session, stop))?;
        }
        desktop.atspi.reader(window, stop)?.run_menu_item(item, permit)?;
        Ok(ANSWERED)
    }
}

/// The item's Control and letter, unless a focused text field might take that for its own editing.
fn reliable_shortcut(item: &Node) -> Option<Chord> {
    let chord = Chord::parse(&item.shortcut.to_lowercase(), &[]).ok()?;
    let is_free =
        matches!(chord.key, Key::Character(letter @ 'a'..='z') if !"acuvxyz".contains(letter));
    (is_free && chord.modifiers.contains(&Modifier::Control)).then_some(chord)
}

pub fn stayed_open() -> Error {
    Error::new(Code::DesktopActionUnverified, "A menu stayed open.")
}
