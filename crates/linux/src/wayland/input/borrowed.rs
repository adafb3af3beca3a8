//! The person's focus and pointer, from the start of a foreground action to its end.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Instant;

use platform::timing::{LINUX_ACTIVATION_LIMIT, RECEIPT_LIMIT};
use platform::{
    Arrangement, Chord, Code, Error, Key, NamedKey, Point, Presence, Restoration, Result,
    StopToken, UndoEntry, Window, WindowId,
};

use super::layout::KeyLayout;
use super::{InputDevices, Keyboard, OurButton, POLL, SeatEvent, UndoStep};
use crate::wayland::Wayland;
use crate::wayland::scene::{Scene, Surface};

/// The person's devices while a foreground action has them, and what to restore afterwards.
pub struct BorrowedSeat {
    pub devices: Box<dyn InputDevices>,
    pub keyboard: Keyboard,
    layout: OnceCell<KeyLayout>,
    window: Window,
    pub since: Instant,
    _undo: UndoEntry<UndoStep>,
    their_pointer: Option<Point>,
    pub our_pointer: Option<Point>,
    /// A click went to an app that describes no menus, so nobody else will close one that it opened.
    pub may_have_opened_a_menu: bool,
}

impl BorrowedSeat {
    pub fn layout(&self) -> &KeyLayout {
        self.layout.get_or_init(|| KeyLayout::of(&self.keyboard))
    }

    pub fn send(&mut self, events: &[SeatEvent]) -> Result<()> {
        for event in events {
            if let SeatEvent::Move(to) = *event {
                self.our_pointer = Some(to);
            }
        }
        self.devices.send(events)
    }
}

/// Frees the seat when dropped.
pub struct SeatGuard(Arc<Wayland>);

impl platform::Borrowed for SeatGuard {
    fn return_pointer(&mut self) -> Result<Option<Restoration>> {
        let mut slot = self.0.borrowed.lock();
        let Some(borrowed) = slot.as_mut() else { return Ok(None) };
        let _ = self.0.close_unlisted_menus(borrowed);
        borrowed.may_have_opened_a_menu = false;
        self.0.give_pointer_back(borrowed, &*self.0.scene()?).map(Some)
    }
}

impl Drop for SeatGuard {
    fn drop(&mut self) {
        self.0.borrowed.lock().take();
        self.0.focus_hold.suspend(false);
        self.0.new_windows.end();
    }
}

impl Wayland {
    pub fn bring_forward(self: &Arc<Self>, window: &Window, stop: &StopToken) -> Result<SeatGuard> {
        if !self.new_windows.begin(window) {
            return Err(Code::SeatBusy.into());
        }
        let foreground = SeatGuard(Arc::clone(self));
        self.focus_hold.suspend(true);
        self.borrow_seat(window, stop).map(|()| foreground)
    }

    fn borrow_seat(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let mut slot = self.borrowed.lock();
        if matches!(window.presence, Presence::Minimized | Presence::OtherSpace) {
            return Err(Code::WindowUnavailable.into());
        }
        let since = Instant::now();
        let (pid, (scene, surface)) = (window.app.process.pid, self.find(window)?);
        let can_activate = !scene.is_unplaced
            || (self.compositor.manages_unplaced_windows() && !surface.handle.is_empty());
        if !can_activate && !surface.is_focused {
            let message = "The compositor offers no way to bring this window forward.";
            return Err(Error::new(Code::FocusDenied, message));
        }
        let fills_its_space = |it: &Surface| it.is_fullscreen && it.space == surface.space;
        if surface.is_tucked_away && scene.surfaces.iter().any(fills_its_space) {
            let message = "Bringing the window forward would end another one's full screen.";
            return Err(Error::new(Code::TargetOccluded, message)
                .with_hint("Call desktop_focus first, which the person will see."));
        }
        let has_menu =
            !self.atspi.shown_menus(window, self.last_scene.has_popup(window.id), stop)?.is_empty()
                || scene.popups().next().is_some();
        let mut devices = self.idle_devices(&scene, Some(pid))?;
        // A menu has the seat to itself, and would close if it lost it.
        let their_pointer = if has_menu { scene.pointer } else { devices.pointer(&scene)? };
        let (undo, theirs) = (self.watchdog.entry(), scene.focused());
        undo.set(&match theirs.filter(|_| scene.is_unplaced) {
            Some(theirs) => {
                UndoStep::UnplacedFocus { class: surface.class.clone(), to: theirs.handle.clone() }
            }
            None => {
                let focus = theirs.map(|it| it.as_listed().id);
                UndoStep::Foreground { pid, focus, pointer: their_pointer }
            }
        })?;
        let borrowed = slot.insert(BorrowedSeat {
            keyboard: devices.keyboard(has_menu)?,
            since,
            _undo: undo,
            devices,
            layout: OnceCell::new(),
            window: window.clone(),
            their_pointer,
            our_pointer: their_pointer,
            may_have_opened_a_menu: false,
        });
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
        borrowed.devices.aim_at(surface.as_listed().id)?;
        let answered = self.await_answer(window, &stop.within(RECEIPT_LIMIT));
        if answered == Ok(true) {
            self.note_unlisted_windows(&stop.within(RECEIPT_LIMIT));
        }
        borrowed.keyboard.group = borrowed.devices.group().unwrap_or(borrowed.keyboard.group);
        answered.map(drop)
    }

    /// Whether the window became the active one in time.
    pub fn activate(&self, surface: &Surface) -> Result<bool> {
        self.compositor.arrange(&surface.as_listed(), Arrangement::Focus)?;
        self.await_focus(surface.id)
    }

    fn await_focus(&self, id: WindowId) -> Result<bool> {
        self.await_scene(|scene| {
            scene.surface(id).is_some_and(|it| it.is_focused) && !scene.is_grabbed
        })
    }

    pub fn await_scene(&self, holds: impl Fn(&Scene) -> bool) -> Result<bool> {
        let patience = StopToken::after(LINUX_ACTIVATION_LIMIT);
        while !holds(&*self.scene()?) {
            if patience.pause(POLL).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Closes a menu that a click opened in an app that describes none. Under KWin 5 it would keep
    /// the keyboard whichever window has the focus.
    fn close_unlisted_menus(&self, borrowed: &mut BorrowedSeat) -> Result<()> {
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

    fn give_pointer_back(&self, borrowed: &mut BorrowedSeat, scene: &Scene) -> Result<Restoration> {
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
        let is_back = self.bring_pointer(&mut *borrowed.devices, theirs, OurButton::Up)? == theirs;
        Ok(if is_back { Restoration::Restored } else { Restoration::PreservedNewerState })
    }
}
