//! Apps, windows and displays.

use std::collections::{BTreeSet, HashMap};

use platform::timing::MACOS_OPTIONAL_ANSWER_LIMIT;
use platform::{
    App, Code, Devices, Display, Error, Inventory, Node, Process, Rect, Result, Shell,
    Surroundings, Window, WindowId,
};

use super::Mac;
use crate::apps::PANEL_SERVICE;
use crate::ax::attrs::ControlAttrs;
use crate::geometry::is_near;
use crate::permissions::Permission;
use crate::system::{AppPresence, RunningApp, ScreenInfo};
use crate::windows::{JoinContext, Surface, SurfaceOwner, join};

impl Mac {
    /// The surfaces on screen, front first.
    pub(crate) fn surfaces_on_screen(&self) -> Vec<Surface> {
        Surface::all_in(&self.system.window_list(true))
    }

    fn surfaces(&self) -> Vec<Surface> {
        let (mut surfaces, mut others) =
            (self.surfaces_on_screen(), Surface::all_in(&self.system.window_list(false)));
        others.retain(|other| surfaces.iter().all(|surface| surface.id != other.id));
        surfaces.extend(others);
        surfaces
    }

    pub(crate) fn front_window_of(&self, pid: u32) -> Option<WindowId> {
        let is_it = |surface: &Surface| {
            surface.pid == pid && surface.layer == 0 && surface.has_a_windows_size()
        };
        self.surfaces_on_screen().into_iter().find(is_it).map(|surface| surface.id.into())
    }

    /// The surface on which a service draws the window's contents, if it is a sandboxed app's panel.
    pub(crate) fn panel_contents(&self, window: &Window) -> Option<Surface> {
        let mut surfaces = self.surfaces_on_screen().into_iter();
        surfaces.find(|it| self.draws_panel(it, window.app.process.pid, window.bounds))
    }

    /// Whether the surface is the panel service's, in the place of a window of the app `pid`.
    fn draws_panel(&self, surface: &Surface, pid: u32, place: Rect) -> bool {
        let is_service = || match self.system.running_app(surface.pid) {
            Some(app) => app.bundle_id.as_deref() == Some(PANEL_SERVICE),
            None => surface.owner.starts_with("Open and Save Panel Service"),
        };
        surface.pid != pid && is_near(surface.bounds, place, 2) && is_service()
    }

    pub(super) fn screens_now(&self) -> Result<Vec<ScreenInfo>> {
        let (now, mut cached) = (self.system.screens(), self.screens.lock());
        match now {
            Ok(now) => *cached = now,
            Err(error) if cached.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(cached.clone())
    }

    pub(super) fn app(&self, running: &RunningApp) -> Option<App> {
        let (name, bundle_id) = (running.name.clone(), running.bundle_id.clone());
        Some(App { process: self.process(running.pid)?, name, bundle_id })
    }

    pub(super) fn app_with_id(&self, bundle_id: &str) -> Result<App> {
        let mut all = self.system.running_apps().into_iter();
        let found = all.find(|it| it.bundle_id.as_deref() == Some(bundle_id));
        let missing = || Error::new(Code::Unsupported, format!("{bundle_id} is not running."));
        found.and_then(|it| self.app(&it)).ok_or_else(missing)
    }

    /// The apps that may have a window, by pid. A program without a bundle may be known only by its
    /// surfaces.
    fn owners(&self, surfaces: &[Surface]) -> HashMap<u32, SurfaceOwner> {
        let mut owners = HashMap::new();
        let pids: BTreeSet<_> = surfaces
            .iter()
            .filter(|surface| surface.layer >= 0)
            .map(|surface| surface.pid)
            .collect();
        for pid in pids {
            let mut own = surfaces.iter().filter(|surface| surface.pid == pid);
            let shown = own.find(|surface| surface.is_on_screen && surface.has_a_windows_size());
            let running = self.system.running_app(pid).or_else(|| {
                let name = shown.filter(|surface| surface.layer == 0)?.owner.clone();
                Some(RunningApp { pid, name, ..RunningApp::default() })
            });
            if let Some(running) =
                running.filter(|it| shown.is_some() || it.presence == AppPresence::InDock)
                && let Some(app) = self.app(&running)
            {
                owners.insert(
                    pid,
                    SurfaceOwner { app, is_hidden: running.is_hidden, ax_windows: Vec::new() },
                );
            }
        }
        owners
    }
}

impl Inventory for Mac {
    fn apps(&self) -> Result<Vec<App>> {
        let all = self.system.running_apps();
        Ok(all
            .iter()
            .filter(|it| it.presence != AppPresence::Faceless)
            .filter_map(|it| self.app(it))
            .collect())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.system.process(pid)
    }

    fn windows(&self) -> Result<Vec<Window>> {
        let before = self.surfaces();
        let mut owners = self.owners(&before);
        if self.system.is_granted(Permission::Accessibility) {
            let ask =
                |it: &SurfaceOwner| (it.app.process, self.system.app_element(it.app.process.pid));
            for (pid, ax_windows) in
                self.window_cache.ask(owners.values().map(ask).collect(), &before)
            {
                owners.entry(pid).and_modify(|owner| owner.ax_windows = ax_windows);
            }
        }
        // The apps were not asked about a surface that came meanwhile.
        let mut surfaces = self.surfaces();
        surfaces.retain(|surface| {
            before.iter().any(|it| it.id == surface.id && it.is_on_screen >= surface.is_on_screen)
                || owners
                    .get(&surface.pid)
                    .is_some_and(|it| it.ax_windows.iter().any(|it| it.id == surface.id))
        });
        surfaces.retain(|surface| {
            !before.iter().any(|it| self.draws_panel(surface, it.pid, it.bounds))
        });
        let spaces = self.spaces().unwrap_or_default();
        let spaces_of =
            |id| self.system.spaces_of(id).list().iter().filter_map(|it| it.integer()).collect();
        let context = JoinContext {
            owners,
            displays: &self.displays()?,
            front: self.system.front_pid(),
            current_spaces: spaces.iter().filter(|it| it.is_current).map(|it| it.id).collect(),
            spaces_of: &spaces_of,
        };
        Ok(join(&surfaces, &context))
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let screens = self.screens_now()?;
        let height = screens.first().map_or(0.0, |main| main.frame.height);
        let describe = |screen: ScreenInfo| Display {
            name: screen.name,
            bounds: screen.frame.flipped(height).rounded(),
            visible_bounds: screen.visible_frame.flipped(height).rounded(),
            scale: screen.scale,
            rotation: screen.rotation.round() as u16,
        };
        Ok(screens.into_iter().map(describe).collect())
    }

    fn are_displays_asleep(&self) -> bool {
        self.system.are_displays_asleep()
    }

    fn focused_control(&self, app: &App) -> Option<Node> {
        let root = self.system.app_element(app.process.pid).within(MACOS_OPTIONAL_ANSWER_LIMIT);
        let focused = root.element("AXFocusedUIElement").ok()??;
        let attrs = ControlAttrs::of(&focused.within(MACOS_OPTIONAL_ANSWER_LIMIT)).ok()?;
        let ControlAttrs { role, title, description, placeholder, identifier, bounds, .. } = attrs;
        let label = [title, description, placeholder].into_iter().find(|it| !it.is_empty());
        Some(Node { role, label: label.unwrap_or_default(), identifier, bounds, ..Node::default() })
    }

    fn surroundings(&self) -> Surroundings {
        self.read_surroundings()
    }

    fn devices(&self) -> Result<Devices> {
        let current = self.layouts().unwrap_or_default().into_iter().find(|it| it.is_current);
        Ok(Devices { pointer: self.system.pointer(), keyboard_layout: current.map(|it| it.id) })
    }
}
