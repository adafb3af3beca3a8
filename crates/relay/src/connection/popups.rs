//! Menus, lists and tooltips.
//!
//! One that opens during a takeover is private: the relay gives it its role and its place. To the
//! compositor it is a surface without a role, so it is never shown and takes no keyboard, and its
//! buffers pass as usual.

use std::collections::HashMap;

use super::positioner::Positioner;
use super::{Connection, Mode, Named, Verdict};
use crate::control::Area;
use crate::objects::Id;
use crate::wire::Argument;

#[derive(Default)]
pub struct Popups {
    /// Oldest first, which is also back to front.
    pub all: Vec<Popup>,
    positioners: HashMap<Id, Positioner>,
    last_serial: u32,
}

#[derive(Clone, Copy)]
pub struct Popup {
    id: Id,
    pub shell: Id,
    /// The `xdg_surface` that it belongs to.
    pub parent: Id,
    /// Its place within its parent's geometry.
    pub place: Area,
    is_private: bool,
    /// It has asked for the keyboard and the pointer.
    is_menu: bool,
    is_configured: bool,
    pub is_dismissed: bool,
}

impl Popups {
    fn get(&mut self, id: Id) -> Option<&mut Popup> {
        self.all.iter_mut().find(|it| it.id == id)
    }
}

impl Connection {
    pub(super) fn on_popup_request(&mut self, request: &Named, mode: Mode) -> Verdict {
        let (id, first) = (request.object, request.word(0));
        match request.names() {
            ("xdg_wm_base", "create_positioner") => {
                self.popups.positioners.insert(first, Positioner::default());
            }
            ("xdg_positioner", "destroy") => drop(self.popups.positioners.remove(&id)),
            ("xdg_positioner", _) => {
                self.popups.positioners.entry(id).and_modify(|it| it.change(request));
            }
            // Its role is not known yet.
            ("xdg_wm_base", "get_xdg_surface") => {
                return Verdict::keep_if(mode.is_taken_over || self.has_private_surface());
            }
            ("xdg_surface", "get_toplevel") => self.share_shell(id),
            ("xdg_surface", "get_popup") => return self.add_popup(request, mode),
            ("xdg_popup", "grab") => {
                self.popups.get(id).into_iter().for_each(|it| it.is_menu = true)
            }
            ("xdg_popup", "reposition") => drop(self.reposition(request)),
            ("xdg_popup", "destroy") => {
                let shell = self.popups.get(id).map(|it| it.shell);
                let surface =
                    shell.and_then(|it| self.windows.shells.get(&it)).map(|it| it.surface);
                surface.into_iter().for_each(|it| self.leave_unmapped(it));
                self.popups.all.retain(|it| it.id != id);
            }
            ("wl_surface", "commit") => drop(self.configure_first(id, mode)),
            _ => {}
        }
        Verdict::Pass
    }

    fn has_private_surface(&self) -> bool {
        self.popups.all.iter().any(|it| it.is_private) || self.holds_a_window()
    }

    /// Tells the compositor of an `xdg_surface` that was kept from it.
    fn share_shell(&mut self, id: Id) {
        let unshared = self.windows.shells.get(&id).filter(|_| self.objects.remote(id).is_none());
        if let Some(shell) = unshared.copied() {
            let arguments = vec![Argument::NewId(id), Argument::Object(shell.surface)];
            self.request(shell.base, "get_xdg_surface", arguments);
        }
    }

    fn add_popup(&mut self, request: &Named, mode: Mode) -> Verdict {
        let (shell, parent) = (request.object, request.word(1));
        // Between actions, a tooltip for the person's own pointer is theirs to see.
        let is_agents = mode.is_acting || (mode.is_taken_over && !self.has_real_pointer());
        let is_hidden = self.objects.remote(parent).is_none() || self.windows.is_held(parent);
        let is_private =
            parent != 0 && (is_agents || is_hidden) && self.objects.remote(shell).is_none();
        let positioner = self.popups.positioners.get(&request.word(2)).copied();
        self.popups.all.push(Popup {
            id: request.word(0),
            shell,
            parent,
            place: positioner.unwrap_or_default().place(),
            is_private,
            is_menu: false,
            is_configured: false,
            is_dismissed: false,
        });
        if !is_private {
            self.share_shell(shell);
        }
        Verdict::keep_if(is_private)
    }

    /// Answers the first commit of a private popup's surface.
    fn configure_first(&mut self, surface: Id, mode: Mode) -> Option<()> {
        let shells = &self.windows.shells;
        let mut waiting =
            self.popups.all.iter_mut().filter(|it| it.is_private && !it.is_configured);
        let popup =
            waiting.find(|it| shells.get(&it.shell).is_some_and(|it| it.surface == surface))?;
        popup.is_configured = true;
        let popup = *popup;
        self.configure(popup);
        if !mode.is_taken_over {
            self.dismiss_popups(|_| true);
        }
        Some(())
    }

    fn reposition(&mut self, request: &Named) -> Option<()> {
        let place = self.popups.positioners.get(&request.word(0))?.place();
        let popup = self.popups.get(request.object).filter(|it| it.is_private)?;
        popup.place = place;
        let popup = *popup;
        self.emit(popup.id, "repositioned", vec![Argument::Word(request.word(1))]);
        self.configure(popup);
        Some(())
    }

    fn configure(&mut self, Popup { id, shell, place, .. }: Popup) {
        self.emit(
            id,
            "configure",
            [place.x, place.y, place.width, place.height].map(Argument::int).into(),
        );
        self.popups.last_serial = self.popups.last_serial.wrapping_add(1);
        self.emit(shell, "configure", vec![Argument::Word(self.popups.last_serial)]);
    }

    pub(super) fn on_popup_event(&mut self, event: &Named, _: Mode) -> Verdict {
        if event.names() == ("xdg_popup", "configure")
            && let Some(popup) = self.popups.get(event.object)
        {
            popup.place = super::surfaces::area_in(event);
        }
        Verdict::Pass
    }

    /// Dismisses the private popups that `is_meant` picks by whether they are menus, front first.
    pub(super) fn dismiss_popups(&mut self, is_meant: impl Fn(bool) -> bool) {
        let open = self.popups.all.iter_mut().rev().filter(|it| it.is_private && !it.is_dismissed);
        let dismiss = |popup: &mut Popup| {
            popup.is_dismissed = true;
            popup.id
        };
        for id in Vec::from_iter(open.filter(|it| is_meant(it.is_menu)).map(dismiss)) {
            self.emit(id, "popup_done", Vec::new());
        }
    }
}
