//! The person's focus and pointer, from the start of a foreground action to its end.

use std::cell::OnceCell;
use std::time::Duration;

use platform::{
    Arrangement, Chord, Code, Error, Key, NamedKey, Point, Presence, Restoration, Restored, Result,
    Stop, Window, WindowId,
};

use super::layout::Layout;
use super::{Devices, Event, Grip, Keyboard, POLL, RECEIPT_LIMIT};
use crate::wayland::Wayland;
use crate::wayland::scene::{Scene, Surface};

const ACTIVATION_LIMIT: Duration = Duration::from_millis(1500);

pub struct Borrowed {
    pub devices: Box<dyn Devices>,
    pub keyboard: Keyboard,
    layout: OnceCell<Layout>,
    window: Window,
    their_window: Option<WindowId>,
    their_pointer: Option<Point>,
    pub our_pointer: Option<Point>,
    /// Another app that a drag ended in, and that may have taken the focus.
    pub dropped_on: Option<u32>,
    /// A click went to an app that describes no menus, so nobody else will close one that it opened.
    pub may_have_opened_a_menu: bool,
}

impl Borrowed {
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(&self.keyboard))
    }

    pub fn send(&mut self, events: &[Event]) -> Result<()> {
        for event in events {
            if let Event::Move(to) = *event {
                self.our_pointer = Some(to);
            }
        }
        self.devices.send(events)
    }

    fn is_ours(&self, surface: &Surface) -> bool {
        surface.pid == self.window.app.process.pid || Some(surface.pid) == self.dropped_on
    }
}

impl Wayland {
    /// Refuses while the person is busy, and else brings the window forward.
    pub fn borrow_devices(&self, window: &Window, stop: &Stop) -> Result<bool> {
        let mut slot = self.borrowed.lock();
        if let Some(borrowed) = &*slot {
            return if borrowed.window.id == window.id {
                Ok(false)
            } else {
                Err(Code::SeatBusy.into())
            };
        }
        if matches!(window.presence, Presence::Minimized | Presence::OtherSpace) {
            return Err(Code::WindowUnavailable.into());
        }
        let (pid, (scene, surface)) = (window.app.process.pid, self.find(window)?);
        if scene.is_unplaced && !surface.is_focused {
            let message = "The compositor offers no way to bring a window forward.";
            return Err(Error::new(Code::FocusDenied, message));
        }
        let fills_its_space = |it: &Surface| it.is_fullscreen && it.space == surface.space;
        if surface.is_tucked_away && scene.surfaces.iter().any(fills_its_space) {
            let message = "Bringing the window forward would end another one's full screen.";
            return Err(Error::new(Code::TargetOccluded, message)
                .with_hint("Call desktop_focus first, which the person will see."));
        }
        let has_menu =
            !self.atspi.shown_menus(window, stop)?.is_empty() || scene.popups().next().is_some();
        let mut devices = self.idle_devices(&scene, Some(pid))?;
        stop.check_before_input()?;
        self.guards.end();
        // A menu has the seat to itself, and would close if it lost it.
        let their_pointer = if has_menu { scene.pointer } else { devices.pointer(&scene)? };
        let borrowed = slot.insert(Borrowed {
            keyboard: devices.keyboard(has_menu)?,
            devices,
            layout: OnceCell::new(),
            window: window.clone(),
            their_window: scene.focused().map(|theirs| theirs.id).filter(|id| *id != window.id),
            their_pointer,
            our_pointer: their_pointer,
            dropped_on: None,
            may_have_opened_a_menu: false,
        });
        let mut come_forward = || {
            let is_on_top = scene.cover(surface.id, surface.bounds).is_none();
            let may_stay = surface.is_focused && (has_menu || is_on_top || scene.is_unplaced);
            let has_focus =
                if may_stay { self.await_focus(surface.id)? } else { self.activate(&surface)? };
            if !has_focus {
                return Err(Code::FocusDenied.into());
            }
            if scene.pointer.is_none() && !may_stay && !has_menu {
                // sway may take the pointer along with the focus.
                borrowed.our_pointer = borrowed.devices.pointer(&scene)?;
            }
            let answered = self.await_answer(window, &stop.within(RECEIPT_LIMIT));
            borrowed.keyboard.group = borrowed.devices.group().unwrap_or(borrowed.keyboard.group);
            answered
        };
        let came = come_forward();
        drop(slot);
        if came.is_err() {
            self.return_devices();
        }
        came.map(|_| true)
    }

    /// Whether the window became the active one in time.
    pub fn activate(&self, surface: &Surface) -> Result<bool> {
        self.compositor.arrange(surface, Arrangement::Focus)?;
        self.await_focus(surface.id)
    }

    fn await_focus(&self, id: WindowId) -> Result<bool> {
        self.await_scene(|scene| {
            scene.focused().is_some_and(|active| active.id == id) && !scene.is_grabbed
        })
    }

    fn await_scene(&self, holds: impl Fn(&Scene) -> bool) -> Result<bool> {
        let patience = Stop::after(ACTIVATION_LIMIT);
        while !holds(&*self.scene()?) {
            if patience.pause(POLL).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// With the pid of the app that had them.
    pub fn return_devices(&self) -> Option<(u32, Restored)> {
        let mut slot = self.borrowed.lock();
        let mut borrowed = slot.take()?;
        Some((borrowed.window.app.process.pid, self.give_back(&mut borrowed).ok()?))
    }

    fn give_back(&self, borrowed: &mut Borrowed) -> Result<Restored> {
        let _ = self.close_unlisted_menus(borrowed);
        let scene = self.scene()?;
        let is_child = |it: &Surface| it.parent == Some(borrowed.window.id);
        let has_moved_on = scene.focused().is_some_and(|it| {
            !borrowed.is_ours(it) && !is_child(it) && Some(it.id) != borrowed.their_window
        });
        // They may have gone to an empty workspace, an overview or a launcher.
        let is_due = |theirs: &Surface| !(has_moved_on || theirs.is_elsewhere || scene.is_grabbed);
        // First, since the focus may follow the pointer.
        let pointer = self.give_pointer_back(borrowed, &scene);
        let focus = match borrowed.their_window.map(|id| scene.surface(id)) {
            None => Restoration::NotNeeded,
            Some(Some(theirs)) if is_due(theirs) && self.activate(theirs)? => Restoration::Restored,
            Some(_) => Restoration::PreservedNewerState,
        };
        // An open menu hides the pointer's place until it has lost the focus.
        let pointer = pointer.or_else(|_| self.give_pointer_back(borrowed, &scene));
        Ok(Restored { focus, pointer: pointer.unwrap_or(Restoration::PreservedNewerState) })
    }

    /// Under KWin 5 a menu would keep the keyboard whichever window has the focus.
    fn close_unlisted_menus(&self, borrowed: &mut Borrowed) -> Result<()> {
        let pid = borrowed.window.app.process.pid;
        let count = |scene: &Scene| scene.popups().filter(|popup| popup.pid == pid).count();
        let open = if borrowed.may_have_opened_a_menu { count(&*self.scene()?) } else { 0 };
        if open > 0 {
            let escape = Chord { key: Key::Named(NamedKey::Escape), modifiers: Vec::new() };
            let events = borrowed.layout().chord(&escape).unwrap_or_default();
            borrowed.devices.send(&events)?;
            self.await_scene(|scene| count(scene) < open)?;
        }
        Ok(())
    }

    fn give_pointer_back(&self, borrowed: &mut Borrowed, scene: &Scene) -> Result<Restoration> {
        let Some(theirs) = borrowed.their_pointer.filter(|it| Some(*it) != borrowed.our_pointer)
        else {
            return Ok(Restoration::NotNeeded);
        };
        let now = if scene.pointer.is_some() {
            scene.pointer
        } else {
            borrowed.devices.pointer(scene)?
        };
        if now != borrowed.our_pointer {
            return Ok(Restoration::PreservedNewerState);
        }
        let is_back = self.bring_pointer(&mut *borrowed.devices, theirs, Grip::Free)? == theirs;
        Ok(if is_back { Restoration::Restored } else { Restoration::PreservedNewerState })
    }
}
