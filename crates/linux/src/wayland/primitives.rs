//! A compositor as a [`DisplayServer`].

use std::sync::Arc;

use platform::{
    Arrangement, Borrowed, Chord, Clipboard, Code, Devices, Diagnosis, Display, Error, Layout,
    Mode, Notifier, Permit, Person, Picture, Point, Process, Rect, Result, Space, StopToken,
    Subscription, Window, WriteError,
};
use relay::control::WindowRequest;

use super::Wayland;
use super::background::BackgroundRoute;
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

    fn capture_window_alone(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.keep_drawing(window, stop)?;
        self.capture(window, false)
    }

    fn unlisted_owners(&self) -> Result<Vec<u32>> {
        let scene = self.scene()?;
        if scene.is_unplaced || scene.surfaces.iter().any(|it| it.is_window() && it.pid == 0) {
            return Ok(crate::apps::own_processes().map(|it| it.process.pid).collect());
        }
        Ok(scene.surfaces.iter().filter(|it| !it.is_window()).map(|it| it.pid).collect())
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

    fn focus_synthesis(&self, window: &Window) -> Option<&dyn FocusSynthesis> {
        self.background_route(window).map(|_| &**self as _)
    }

    fn popup_windows(&self, window: &Window) -> Option<&dyn PopupWindows> {
        // Their places are the X server's, which differ from the desktop's at some scales.
        self.x11_window(window)
            .filter(|it| it.window.bounds == window.bounds)
            .map(|_| &self.xwayland as _)
    }

    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let pid = window.app.process.pid;
        if apps::is_stopped(pid) {
            return Err(Error::new(Code::AppNotResponding, "The app's process is stopped."));
        }
        if let Some(it) = self.x11_window(window) {
            it.server.ping(&it.window, stop)?;
        }
        if self.await_answer(window, stop)? {
            self.learn_dialog_flags(pid, stop)?;
        }
        Ok(())
    }

    fn may_be_blocked(&self, window: &Window) -> Result<bool> {
        self.find(window).map(|(scene, surface)| Wayland::may_be_blocked(self, &scene, &surface))
    }

    fn reaches_in_background(&self, window: &Window) -> bool {
        self.background_route(window).is_some()
    }

    fn prepare(&self, window: &Window, permit: &Permit) -> Result<()> {
        match self.keeps_from_person(window, permit.mode()) {
            true => self.prepare_relayed(window, permit),
            false => Ok(()),
        }
    }

    fn keeps_from_person(&self, window: &Window, mode: Mode) -> bool {
        self.last_scene
            .relayed(window.id)
            .filter(|it| it.takes_input())
            .is_some_and(|it| mode == Mode::Background || it.window.is_held)
    }

    fn display_for_app(&self, wants_relay: bool) -> Option<std::ffi::OsString> {
        Some(Wayland::display_for_app(self, wants_relay))
    }

    fn has_popup(&self, window: &Window) -> Option<bool> {
        self.last_scene.has_popup(window.id)
    }

    fn popups_need_real_input(&self) -> bool {
        true
    }

    fn can_point_at(&self, window: &Window, area: Rect, mode: Mode) -> Result<bool> {
        if mode == Mode::Background || self.keeps_from_person(window, mode) {
            return Ok(self.reaches_in_background(window));
        }
        let scene = self.scene()?;
        Ok(!scene.is_unplaced && scene.display_of(area).is_some())
    }

    fn has_keys_for(&self, window: &Window, text: &str, permit: &Permit) -> Result<bool> {
        match self.route(window, permit.mode()) {
            Some(_) => Ok(true),
            None => Wayland::has_keys_for(self, window, text, permit),
        }
    }

    fn ensure_pressable(&self, window: &Window, chords: &[Chord], permit: &Permit) -> Result<()> {
        match self.route(window, permit.mode()) {
            Some(BackgroundRoute::Relay(_)) => Ok(()),
            Some(BackgroundRoute::Xwayland(it)) => {
                it.server.ensure_pressable(&it.window, chords, permit)
            }
            None => Wayland::ensure_pressable(self, window, chords, permit),
        }
    }

    fn ensure_typeable(&self, window: &Window, text: &str, permit: &Permit) -> Result<()> {
        match self.route(window, permit.mode()) {
            Some(BackgroundRoute::Relay(_)) => Ok(()),
            Some(BackgroundRoute::Xwayland(it)) => {
                it.server.ensure_typeable(&it.window, text, permit)
            }
            None => self.deliver(window, permit, |delivery| delivery.ensure_enterable(text)),
        }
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
        match self.route(window, permit.mode()) {
            Some(BackgroundRoute::Relay(_)) => self.send_relayed(window, action, permit),
            Some(BackgroundRoute::Xwayland(it)) => it.send(window, action, permit),
            None => Wayland::send(self, window, action, permit),
        }
    }

    fn hover(&self, window: &Window, point: Point, permit: &Permit) -> Result<bool> {
        Wayland::hover(self, window, point, permit)
    }

    fn hovers_by_events(&self, window: &Window, _point: Point) -> Result<bool> {
        Ok(self.keeps_from_person(window, Mode::Background))
    }

    fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()> {
        Wayland::press_for_desktop(self, chord, permit)
    }

    fn arrange(&self, window: &Window, change: Arrangement, permit: &Permit) -> Result<()> {
        let (_, surface) = self.find(window)?;
        let Some(held) = surface.relayed.as_ref().filter(|it| it.window.is_held) else {
            return ask(permit, || self.compositor.arrange(&surface.as_listed(), change));
        };
        if change == Arrangement::Close {
            return ask(permit, || held.ask(WindowRequest::Close, permit.stop()).map(drop));
        }
        // Only a window that the compositor shows can be arranged.
        ask(permit, || held.ask(WindowRequest::Show, permit.stop()).map(drop))?;
        self.await_scene(|scene| scene.surface(window.id).is_some_and(|it| !it.is_held()))?;
        let (_, surface) = self.find(window)?;
        ask(permit, || self.compositor.arrange(&surface.as_listed(), change))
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
