//! A compositor as a [`DisplayServer`].

use std::sync::Arc;

use platform::{
    Arrangement, Borrowed, Chord, Clipboard, Code, Devices, Diagnosis, Display, Error, Layout,
    Mode, Notifier, Permit, Person, Picture, Point, Process, Rect, Result, Space, StopToken,
    Subscription, Window, WriteError,
};

use super::Wayland;
use super::compositor::lacks;
use super::scene::{self, Workspace};
use crate::action::Action;
use crate::apps;
use crate::display_server::{DisplayServer, FocusSynthesis, PopupWindows};
use crate::toolkit::Toolkit;

/// Makes a request to the compositor as one write. A request that the compositor does not know has
/// done nothing. Any other failure leaves that open.
fn ask(permit: &Permit, request: impl FnOnce() -> Result<()>) -> Result<()> {
    permit.write(|| {
        request().map_err(|error| match error.code {
            Code::Unsupported | Code::PermissionDenied => WriteError::Rejected(error),
            _ => WriteError::Failed(error),
        })
    })
}

impl DisplayServer for Arc<Wayland> {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        Wayland::when_lost(self, then);
    }

    fn may_return(&self) -> bool {
        true
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        Wayland::diagnose(self)
    }

    fn close(&self) {
        Wayland::close(self);
    }

    fn clipboard(&self) -> &dyn Clipboard {
        &**self
    }

    fn lists_every_window(&self) -> bool {
        !self.last_scene.is_unplaced()
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Wayland::windows(self)
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let display = |it: &scene::Screen| Display {
            name: it.name.clone(),
            bounds: it.bounds,
            visible_bounds: it.visible_bounds,
            scale: it.scale,
            rotation: it.rotation,
        };
        Ok(self.scene()?.displays.iter().map(display).collect())
    }

    fn devices(&self) -> Result<Devices> {
        let layout = self.layouts().unwrap_or_default().into_iter().find(|it| it.is_current);
        Ok(Devices { pointer: self.scene()?.pointer, keyboard_layout: layout.map(|it| it.id) })
    }

    fn watch(&self, _window: Option<&Window>, _notifier: &Notifier) -> Result<Subscription> {
        // Apps announce their own changes, and whoever waits asks again by itself.
        Ok(Box::new(()))
    }

    fn settle(&self, window: &Window, stop: &StopToken) -> Result<()> {
        Wayland::settle(self, window, stop)
    }

    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.keep_drawing(window, stop)?;
        Wayland::capture_window(self, window)
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        Wayland::capture_display(self, display)
    }

    fn cuts_windows_from_screen(&self) -> bool {
        !self.compositor.captures_windows()
    }

    fn popup_owners(&self) -> Result<Vec<u32>> {
        Ok(self.scene()?.surfaces.iter().filter(|it| !it.is_window()).map(|it| it.pid).collect())
    }

    fn overlay(&self) -> &platform::Overlay {
        &self.overlay
    }

    fn covers(&self, window: &Window) -> Result<Vec<Rect>> {
        Wayland::covers(self, window)
    }

    fn toolkit(&self, window: &Window) -> Result<Toolkit> {
        Ok(Toolkit::of(window.app.process))
    }

    fn has_file_dialog_role(&self, window: &Window) -> Result<bool> {
        Ok(self.find(window)?.1.role == "GtkFileChooserDialog")
    }

    fn uncover(&self, window: &Window, stop: &StopToken) -> Result<()> {
        self.keep_drawing(window, stop)
    }

    fn focus_synthesis(&self) -> Option<&dyn FocusSynthesis> {
        None
    }

    fn popup_windows(&self) -> Option<&dyn PopupWindows> {
        None
    }

    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let pid = window.app.process.pid;
        if apps::is_stopped(pid) {
            return Err(Error::new(Code::AppNotResponding, "The app's process is stopped."));
        }
        if self.await_answer(window, stop)? {
            self.learn_dialog_flags(pid, stop)?;
        }
        Ok(())
    }

    fn may_be_blocked(&self, window: &Window) -> Result<bool> {
        self.find(window).map(|(scene, surface)| Wayland::may_be_blocked(self, &scene, &surface))
    }

    fn reaches_in_background(&self) -> bool {
        false
    }

    fn popups_need_real_input(&self) -> bool {
        true
    }

    fn can_point_at(&self, _window: &Window, area: Rect, mode: Mode) -> Result<bool> {
        let scene = self.scene()?;
        Ok(mode == Mode::Foreground && !scene.is_unplaced && scene.display_of(area).is_some())
    }

    fn has_keys_for(&self, window: &Window, text: &str, permit: &Permit) -> Result<bool> {
        Wayland::has_keys_for(self, window, text, permit)
    }

    fn ensure_pressable(&self, window: &Window, chords: &[Chord], permit: &Permit) -> Result<()> {
        Wayland::ensure_pressable(self, window, chords, permit)
    }

    fn ensure_typeable(&self, window: &Window, text: &str, permit: &Permit) -> Result<()> {
        self.deliver(window, permit, |delivery| delivery.ensure_enterable(text))
    }

    fn await_new_windows(&self, stop: &StopToken) {
        Wayland::await_new_windows(self, stop);
    }

    fn person(&self) -> &dyn Person {
        &**self
    }

    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>> {
        Ok(Box::new(Wayland::bring_forward(self, window, stop)?))
    }

    fn send(&self, window: &Window, action: &Action, permit: &Permit) -> Result<bool> {
        Wayland::send(self, window, action, permit)
    }

    fn hover(&self, window: &Window, point: Point, permit: &Permit) -> Result<bool> {
        Wayland::hover(self, window, point, permit)
    }

    fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()> {
        Wayland::press_for_desktop(self, chord, permit)
    }

    fn arrange(&self, window: &Window, change: Arrangement, permit: &Permit) -> Result<()> {
        let (_, surface) = self.find(window)?;
        ask(permit, || self.compositor.arrange(&surface, change))
    }

    fn spaces(&self) -> Result<Vec<Space>> {
        let scene = self.scene()?;
        if scene.spaces.is_empty() {
            return Err(lacks("list of workspaces"));
        }
        let space = |(place, it): (usize, &Workspace)| {
            let earlier = scene.spaces[..place].iter().filter(|other| other.display == it.display);
            Space {
                id: it.id,
                index: earlier.count() as u32 + 1,
                name: it.name.clone(),
                is_current: it.is_current,
                is_fullscreen: false,
                display: it.display,
            }
        };
        Ok(scene.spaces.iter().enumerate().map(space).collect())
    }

    fn show_space(&self, id: u32, permit: &Permit) -> Result<()> {
        ask(permit, || self.compositor.show_space(id))
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        self.compositor.layouts()
    }

    fn select_layout(&self, index: usize, permit: &Permit) -> Result<()> {
        ask(permit, || self.compositor.select_layout(index))
    }

    fn is_locked(&self) -> Result<bool> {
        Wayland::is_locked(self)
    }

    fn has_panel(&self, process: Process) -> Result<bool> {
        Ok(self
            .scene()?
            .surfaces
            .iter()
            .any(|it| it.pid == process.pid && it.kind == scene::SurfaceKind::Panel))
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        self.compositor.on_hotkey(chord, then)
    }
}
