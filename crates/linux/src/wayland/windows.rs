//! The compositor's windows, with what only their apps know about dialogs.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::{
    COMPOSITOR_ANSWER_LIMIT, WAYLAND_DIALOG_QUERY_LIMIT, WAYLAND_DIALOG_QUERY_RETRY_TIME,
};
use platform::{Code, Error, Presence, Result, StopToken, Window, WindowId, WindowKind};

use super::Wayland;
use super::link::Link;
use super::outputs::Output;
use super::relayed::Relayed;
use super::scene::{Scene, Surface, SurfaceKind};
use crate::apps;
use crate::atspi::{DialogFlags, SurfaceGeometry, WindowSource};
use crate::modality::{Listed, with_blockers};
use crate::toolkit::Toolkit;

/// The scene that was read last, for code that must not ask the compositor again.
#[derive(Default)]
pub struct LastScene(Mutex<Arc<Scene>>);

impl LastScene {
    pub fn is_unplaced(&self) -> bool {
        self.0.lock().is_unplaced
    }

    pub fn is_x11(&self, id: WindowId) -> bool {
        self.0.lock().surface(id).is_some_and(|surface| surface.is_x11)
    }

    /// Whether a relay has seen the person turn to the window that has the focus.
    pub fn is_focus_chosen(&self) -> bool {
        let scene = self.0.lock();
        scene.focused().and_then(|it| it.relayed.as_ref()).is_some_and(|it| it.window.is_chosen)
    }

    /// Whether that window's app has a popup open now. Only a relay knows.
    pub fn has_popup(&self, id: WindowId) -> Option<bool> {
        self.relayed(id).map(|it| it.has_popup())
    }

    pub fn relayed(&self, id: WindowId) -> Option<Relayed> {
        self.0.lock().surface(id)?.relayed.clone()
    }
}

impl WindowSource for LastScene {
    fn neighbours(&self) -> Vec<Window> {
        let scene = Arc::clone(&self.0.lock());
        scene.surfaces.iter().filter_map(|surface| window_of(&scene, surface)).collect()
    }

    fn surface_geometry(&self, window: &Window) -> Option<SurfaceGeometry> {
        let scene = Arc::clone(&self.0.lock());
        let surface = scene.surface(window.id).filter(|now| now.bounds == window.bounds);
        Some(SurfaceGeometry {
            buffer: surface.and_then(|surface| surface.buffer),
            scale: scene.display_of(window.bounds).map_or(1.0, |display| display.scale),
            is_x11: surface.is_some_and(|surface| surface.is_x11),
            is_tiled: surface.is_some_and(|surface| surface.is_tiled),
        })
    }
}

/// What an app has said about whether a window is a dialog.
#[derive(Clone, Copy)]
enum DialogInfo {
    DialogFlags(DialogFlags),
    /// The app describes no such window.
    Nothing,
    /// The app did not answer when it was asked at this time.
    NotYet(Instant),
}

/// For each window, when it was first seen and what its app has said about it.
#[derive(Default)]
pub struct DialogCache(Mutex<HashMap<WindowId, (Instant, Option<DialogInfo>)>>);

impl Wayland {
    pub(super) fn scene(&self) -> Result<Arc<Scene>> {
        let mut scene = match self.compositor.scene() {
            Err(error) if matches!(error.code, Code::Unsupported | Code::PermissionDenied) => {
                self.scene_from_apps()?
            }
            scene => scene?,
        };
        self.relays.complete(&mut scene);
        let scene = Arc::new(scene);
        *self.last_scene.0.lock() = Arc::clone(&scene);
        Ok(scene)
    }

    /// The scene, and the window in it.
    pub(super) fn find(&self, window: &Window) -> Result<(Arc<Scene>, Surface)> {
        let scene = self.scene()?;
        let surface =
            scene.surface(window.id).filter(|it| it.pid == window.app.process.pid).cloned();
        Ok((scene, surface.ok_or_else(|| Error::new(Code::WindowNotFound, "The window closed."))?))
    }

    fn scene_from_apps(&self) -> Result<Scene> {
        let outputs = Link::open(&self.socket.path)?.outputs()?;
        let ask_apps = || {
            let listed = self.atspi.top_levels(&StopToken::after(COMPOSITOR_ANSWER_LIMIT));
            listed.into_iter().flatten().filter(|it| it.pid != self.socket.pid).collect()
        };
        Ok(Scene {
            displays: outputs.iter().map(Output::screen).collect(),
            is_unplaced: true,
            ..self.compositor.unplaced_scene(&ask_apps)?
        })
    }

    pub(super) fn windows(&self) -> Result<Vec<Window>> {
        let scene = self.scene()?;
        let mut listed = self.listed(&scene);
        for window in with_siblings(&listed) {
            let is_due = match self.dialog_info(window.id) {
                None => true,
                Some(DialogInfo::NotYet(asked)) => {
                    asked.elapsed() > WAYLAND_DIALOG_QUERY_RETRY_TIME
                }
                Some(_) => false,
            };
            if is_due && !apps::is_stopped(window.app.process.pid) {
                self.ask_dialog_flags(&window, &StopToken::after(WAYLAND_DIALOG_QUERY_LIMIT));
            }
        }
        for index in 0..listed.len() {
            if let Some(DialogInfo::DialogFlags(dialog_flags)) =
                self.dialog_info(listed[index].window.id)
            {
                complete(&mut listed, index, dialog_flags);
            }
        }
        Ok(with_blockers(listed))
    }

    /// Learns what the app's windows are, with all the time that the app is given to answer.
    pub(super) fn learn_dialog_flags(&self, pid: u32, stop: &StopToken) -> Result<()> {
        for window in with_siblings(&self.listed(&*self.scene()?)) {
            let is_open = matches!(self.dialog_info(window.id), None | Some(DialogInfo::NotYet(_)));
            if window.app.process.pid == pid && is_open {
                self.ask_dialog_flags(&window, stop);
            }
        }
        Ok(())
    }

    /// Whether another window of the app may be a modal dialog, which would have it drop input.
    pub(super) fn may_be_blocked(&self, scene: &Scene, target: &Surface) -> bool {
        let omits_modal_state =
            apps::process(target.pid).is_some_and(|it| Toolkit::of(it).tree.omits_modal_state);
        let may_be_modal = |it: &Surface| match self.dialog_info(it.id) {
            Some(DialogInfo::DialogFlags(dialog_flags)) => {
                omits_modal_state && dialog_flags.is_dialog
            }
            _ => true,
        };
        let is_sibling =
            |it: &&Surface| it.pid == target.pid && it.id != target.id && it.is_window();
        let first_seen = |id| self.dialog_cache.0.lock().get(&id).map(|known| known.0);
        let is_older =
            |it: &Surface| first_seen(it.id).is_some_and(|seen| Some(seen) < first_seen(target.id));
        scene
            .surfaces
            .iter()
            .filter(is_sibling)
            .any(|it| may_be_modal(it) && it.is_drawn() && !is_older(it))
    }

    fn dialog_info(&self, id: WindowId) -> Option<DialogInfo> {
        self.dialog_cache.0.lock().get(&id)?.1
    }

    fn ask_dialog_flags(&self, window: &Window, stop: &StopToken) {
        let dialog_info = match self.atspi.dialog_flags(window, stop) {
            Ok(dialog_flags) => DialogInfo::DialogFlags(dialog_flags),
            Err(error) if error.code == Code::NoAccessibilityTree => DialogInfo::Nothing,
            Err(_) => DialogInfo::NotYet(Instant::now()),
        };
        self.dialog_cache.0.lock().entry(window.id).and_modify(|known| known.1 = Some(dialog_info));
    }

    fn listed(&self, scene: &Scene) -> Vec<Listed> {
        let mut known = self.dialog_cache.0.lock();
        known.retain(|id, _| scene.surface(*id).is_some());
        // Of those that are first seen together, the one in front counts as newer.
        for surface in scene.surfaces.iter().rev() {
            known.entry(surface.id).or_insert_with(|| (Instant::now(), None));
        }
        let listed = |surface: &Surface| {
            let (seen, _) = known.get(&surface.id)?;
            let serial = Some(known.values().filter(|(other, _)| other < seen).count());
            Some(Listed { window: window_of(scene, surface)?, modal: surface.is_modal, serial })
        };
        scene.surfaces.iter().filter_map(listed).collect()
    }
}

/// The windows that have a parent or a sibling. Only they can block a window, or be blocked by one
/// that the compositor does not call modal.
fn with_siblings(listed: &[Listed]) -> Vec<Window> {
    let windows = || listed.iter().map(|one| &one.window).filter(|it| it.kind != WindowKind::Shell);
    let has_relatives = |one: &&Window| {
        one.parent.is_some()
            || windows().any(|it| it.id != one.id && it.app.process == one.app.process)
    };
    windows().filter(has_relatives).cloned().collect()
}

/// Adds what the app says to a listed window. Where the compositor names no parent, a dialog gets
/// its app's foremost older window.
fn complete(listed: &mut [Listed], index: usize, dialog_flags: DialogFlags) {
    let one = &listed[index];
    let is_older =
        |it: &&Listed| it.window.app.process == one.window.app.process && it.serial < one.serial;
    let parent = one.window.parent.or(listed.iter().find(is_older).map(|it| it.window.id));
    let one = &mut listed[index];
    one.modal |= dialog_flags.is_modal;
    if dialog_flags.is_dialog || dialog_flags.is_modal {
        (one.window.kind, one.window.parent) = (WindowKind::Dialog, parent);
    }
}

/// A surface as a window. None for a menu, and for a window without a process on this machine.
pub fn window_of(scene: &Scene, surface: &Surface) -> Option<Window> {
    let kind = match surface.kind {
        SurfaceKind::Popup | SurfaceKind::Overlay => return None,
        SurfaceKind::Wallpaper | SurfaceKind::Panel => WindowKind::Shell,
        SurfaceKind::Splash => WindowKind::Splash,
        SurfaceKind::Normal if surface.parent.is_none() => WindowKind::Normal,
        SurfaceKind::Normal | SurfaceKind::Dialog => WindowKind::Dialog,
    };
    let presence = if surface.is_minimized {
        Presence::Minimized
    } else if surface.is_elsewhere {
        Presence::OtherSpace
    } else if scene.display_of(surface.bounds).is_none() && !scene.is_unplaced {
        Presence::OffScreen
    } else {
        Presence::Shown
    };
    Some(Window {
        id: surface.id,
        app: apps::app(surface.pid, &surface.instance, &surface.class)?,
        title: surface.title.clone(),
        bounds: surface.bounds,
        kind,
        presence,
        focused: surface.is_focused,
        maximized: surface.is_maximized,
        fullscreen: surface.is_fullscreen,
        parent: surface.parent,
        blocked_by: None,
        space: surface.space,
    })
}
