//! The app's windows, and holding a new one back from the compositor.
//!
//! A held window has its role and its size, but the compositor gets none of its buffers, and so
//! does not show it. Attaching the latest buffer later shows it.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU32, Ordering};

use super::surfaces::area_in;
use super::{Connection, Mode, Named, Verdict};
use crate::control::{Answer, Area, Refusal, Window, WindowNumber};
use crate::objects::Id;
use crate::wire::Argument;

/// A longer title is cut, so that a list of windows fits in a packet.
const LONGEST_TITLE: usize = 512;
/// The state in which a compositor tells an app that none of a window can be seen.
const SUSPENDED: u32 = 9;

static LAST_NUMBER: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
pub struct Windows {
    /// By the id of the `xdg_surface`.
    pub shells: HashMap<Id, Shell>,
    /// By the id of the `xdg_toplevel`.
    toplevels: BTreeMap<Id, Toplevel>,
    /// The surface that each of the objects that can call a window modal is for.
    modal_hints: HashMap<Id, Id>,
}

/// What windows and popups have in common.
#[derive(Clone, Copy)]
pub struct Shell {
    pub base: Id,
    pub surface: Id,
    geometry: Option<Area>,
}

#[derive(Default)]
pub struct Toplevel {
    number: WindowNumber,
    pub shell: Id,
    pub surface: Id,
    title: String,
    app_id: String,
    parent: Id,
    is_modal: bool,
    showing: Showing,
    /// It was made at a time when new windows were held, and may be drawn long afterwards.
    is_to_be_held: bool,
    /// The compositor's latest width, height and states for it.
    configuration: (u32, u32, Vec<u32>),
    configure_serial: Option<u32>,
    acknowledged_serial: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Showing {
    #[default]
    NotDrawn,
    Held,
    /// It is held until its next commit. An older buffer might not fit what it has begun to change.
    HeldUntilCommit,
    Shown,
}

impl Toplevel {
    fn is_held(&self) -> bool {
        matches!(self.showing, Showing::Held | Showing::HeldUntilCommit)
    }

    fn configure_arguments(&self, may_suspend: bool) -> Vec<Argument> {
        let (width, height, states) = &self.configuration;
        let states = states.iter().filter(|it| may_suspend || **it != SUSPENDED);
        let states = Argument::Bytes(states.flat_map(|it| it.to_ne_bytes()).collect());
        vec![Argument::Word(*width), Argument::Word(*height), states]
    }
}

impl Windows {
    fn on_surface(&mut self, surface: Id) -> Option<&mut Toplevel> {
        self.toplevels.values_mut().find(|it| it.surface == surface)
    }

    fn on_shell(&mut self, shell: Id) -> Option<&mut Toplevel> {
        self.toplevels.values_mut().find(|it| it.shell == shell)
    }

    pub fn is_held(&self, shell: Id) -> bool {
        self.toplevels.values().any(|it| it.shell == shell && it.is_held())
    }

    pub fn is_held_surface(&self, surface: Id) -> bool {
        self.toplevels.values().any(|it| it.surface == surface && it.is_held())
    }

    pub fn numbered(&self, number: WindowNumber) -> Option<&Toplevel> {
        self.toplevels.values().find(|it| it.number == number)
    }
}

impl Connection {
    pub fn has_window(&self, number: WindowNumber) -> bool {
        self.windows.numbered(number).is_some()
    }

    pub fn shows_a_window(&self) -> bool {
        self.windows.toplevels.values().any(|it| it.showing == Showing::Shown)
    }

    pub(super) fn holds_a_window(&self) -> bool {
        self.windows.toplevels.values().any(Toplevel::is_held)
    }

    pub fn windows(&self) -> impl Iterator<Item = Window> {
        let all = &self.windows.toplevels;
        all.values().filter_map(move |it| {
            Some(Window {
                size: self.surfaces.all.get(&it.surface)?.current.size()?,
                geometry: self.geometry(it.shell)?,
                number: it.number,
                title: it.title.clone(),
                app_id: it.app_id.clone(),
                parent: all.get(&it.parent).map(|parent| parent.number),
                is_modal: it.is_modal,
                has_devices: self.has_keyboard() && self.has_pointer(),
                has_popup: self.popups.all.iter().any(|it| !it.is_dismissed),
                is_held: it.is_held(),
                serves_clipboard: self.serves_clipboard(),
                ..Window::default()
            })
        })
    }

    /// A window or a popup without its shadows, within its surface.
    pub(super) fn geometry(&self, shell: Id) -> Option<Area> {
        let shell = self.windows.shells.get(&shell)?;
        let (width, height) = self.surfaces.all.get(&shell.surface)?.current.size()?;
        Some(shell.geometry.unwrap_or(Area { x: 0, y: 0, width, height }))
    }

    pub fn ask_to_close(&mut self, number: WindowNumber) -> Result<Answer, Refusal> {
        let found = self.windows.toplevels.iter().find(|it| it.1.number == number);
        self.emit(*found.ok_or(Refusal::Gone)?.0, "close", Vec::new());
        Ok(Answer::Done)
    }

    pub(super) fn on_window_request(&mut self, request: &Named, mode: Mode) -> Verdict {
        match request.names() {
            // The compositor would answer these with the person's own pointer or focus.
            ("xdg_toplevel", "move" | "resize" | "show_window_menu")
            | ("gtk_surface1", "present" | "request_focus" | "titlebar_gesture")
            | ("xdg_activation_v1", "activate") => Verdict::keep_if(mode.is_taken_over),
            ("wl_surface", "attach" | "commit") => {
                self.on_window_frame(request, mode).unwrap_or(Verdict::Pass)
            }
            // A repeated configuration has the serial of the real one, which counts only once.
            ("xdg_surface", "ack_configure") => {
                let (window, serial) = (self.windows.on_shell(request.object), request.word(0));
                let earlier = window.and_then(|it| it.acknowledged_serial.replace(serial));
                Verdict::keep_if(earlier == Some(serial))
            }
            _ => {
                self.track_window(request, mode);
                Verdict::Pass
            }
        }
    }

    fn track_window(&mut self, request: &Named, mode: Mode) -> Option<()> {
        let (windows, id, first) = (&mut self.windows, request.object, request.word(0));
        let text = || request.text(0).chars().take(LONGEST_TITLE).collect();
        match request.names() {
            ("xdg_wm_base", "get_xdg_surface") => {
                windows
                    .shells
                    .insert(first, Shell { base: id, surface: request.word(1), geometry: None });
            }
            ("xdg_surface", "destroy") => _ = windows.shells.remove(&id),
            ("xdg_surface", "set_window_geometry") => {
                windows.shells.get_mut(&id)?.geometry = Some(area_in(request));
            }
            ("xdg_surface", "get_toplevel") => {
                let surface = windows.shells.get(&id)?.surface;
                let number = LAST_NUMBER.fetch_add(1, Ordering::Relaxed) + 1;
                let is_to_be_held = mode.holds_windows;
                let window =
                    Toplevel { number, shell: id, surface, is_to_be_held, ..Toplevel::default() };
                windows.toplevels.insert(first, window);
            }
            ("xdg_toplevel", "set_title") => windows.toplevels.get_mut(&id)?.title = text(),
            ("xdg_toplevel", "set_app_id") => windows.toplevels.get_mut(&id)?.app_id = text(),
            ("xdg_toplevel", "set_parent") => windows.toplevels.get_mut(&id)?.parent = first,
            ("xdg_toplevel", "destroy") => self.remove_window(id)?,
            ("wl_surface", "destroy") => {
                let window = *windows.toplevels.iter().find(|it| it.1.surface == id)?.0;
                self.windows.toplevels.remove(&window);
            }
            ("gtk_shell1", "get_gtk_surface") => {
                windows.modal_hints.insert(first, request.word(1));
            }
            ("xdg_wm_dialog_v1", "get_xdg_dialog") => {
                windows.modal_hints.insert(first, windows.toplevels.get(&request.word(1))?.surface);
            }
            ("gtk_surface1" | "xdg_dialog_v1", name @ ("set_modal" | "unset_modal")) => {
                let surface = *windows.modal_hints.get(&id)?;
                windows.on_surface(surface)?.is_modal = name == "set_modal";
            }
            ("gtk_surface1", "release") | ("xdg_dialog_v1", "destroy") => {
                windows.modal_hints.remove(&id);
            }
            _ => {}
        }
        Some(())
    }

    fn remove_window(&mut self, id: Id) -> Option<()> {
        let window = self.windows.toplevels.remove(&id)?;
        for child in self.windows.toplevels.values_mut().filter(|it| it.parent == id) {
            child.parent = 0;
        }
        self.leave_unmapped(window.surface);
        let buffer = self.surfaces.all.get(&window.surface)?.current.buffer_id();
        self.emit(buffer.filter(|_| window.is_held())?, "release", Vec::new());
        Some(())
    }

    /// Takes our keyboard and pointer out of a surface that is no longer shown.
    pub(super) fn leave_unmapped(&mut self, surface: Id) {
        self.unfocus(surface);
        self.take_pointer_from(surface);
    }

    fn on_window_frame(&mut self, request: &Named, mode: Mode) -> Option<Verdict> {
        let (id, surface) = (request.object, self.surfaces.all.get(&request.object)?);
        let window = self.windows.on_surface(id)?;
        let is_held = window.is_held();
        if request.description.name == "attach" {
            let is_first = window.showing == Showing::NotDrawn && request.word(0) != 0;
            let is_agents =
                is_first && (std::mem::take(&mut window.is_to_be_held) || mode.holds_windows);
            if is_agents && !surface.has_fences {
                window.showing = Showing::Held;
            }
            return Some(Verdict::keep_if(window.is_held()));
        }
        let (earlier, replaced) = (window.showing, surface.replaced);
        window.showing = match (earlier, &surface.current.buffer) {
            (_, None) => Showing::NotDrawn,
            (Showing::Held, _) => Showing::Held,
            _ => Showing::Shown,
        };
        let now = window.showing;
        if let Some(buffer) = replaced.filter(|_| is_held) {
            self.emit(buffer, "release", Vec::new());
        }
        match now {
            Showing::Shown if is_held => self.attach_latest(id),
            Showing::NotDrawn if earlier != now => self.leave_unmapped(id),
            _ => {}
        }
        Some(Verdict::keep_if(now == Showing::Held))
    }

    fn attach_latest(&mut self, surface: Id) {
        let buffer = self.surfaces.all.get(&surface).and_then(|it| it.current.buffer_id());
        buffer.into_iter().for_each(|it| self.drawing.hand_over(it));
        let [x, y] = [0, 0].map(Argument::Word);
        self.request(surface, "attach", vec![Argument::Object(buffer.unwrap_or(0)), x, y]);
        self.request(surface, "damage", [0, 0, i32::MAX, i32::MAX].map(Argument::int).into());
    }

    /// Shows the held windows, oldest first, so that the newest dialog ends up in front.
    pub fn show_held_windows(&mut self) {
        self.windows.toplevels.values_mut().for_each(|it| it.is_to_be_held = false);
        let held = self.windows.toplevels.values().filter(|it| it.showing == Showing::Held);
        let held: BTreeMap<_, _> = held.map(|it| (it.number, it.surface)).collect();
        for id in held.into_values() {
            let surface = self.surfaces.all.get(&id);
            let is_ready =
                surface.is_some_and(|it| !it.is_changing && it.current.buffer_id().is_some());
            if let Some(window) = self.windows.on_surface(id) {
                window.showing = if is_ready { Showing::Shown } else { Showing::HeldUntilCommit };
            }
            if is_ready {
                self.attach_latest(id);
                self.request(id, "commit", Vec::new());
            } else {
                self.answer_frames();
            }
        }
    }

    pub(super) fn on_window_event(&mut self, event: &Named, mode: Mode) -> Verdict {
        match event.names() {
            ("xdg_toplevel", "configure") => {
                let Some(window) = self.windows.toplevels.get_mut(&event.object) else {
                    return Verdict::Pass;
                };
                let states = event.bytes(2).as_chunks().0.iter().map(|it| u32::from_ne_bytes(*it));
                window.configuration = (event.word(0), event.word(1), states.collect());
                // Its serial follows.
                window.configure_serial = None;
                if mode.answers_frames {
                    let arguments = window.configure_arguments(false);
                    self.emit(event.object, "configure", arguments);
                    return Verdict::Keep;
                }
            }
            ("xdg_surface", "configure") => {
                self.serial = event.word(0);
                if let Some(window) = self.windows.on_shell(event.object) {
                    window.configure_serial = Some(event.word(0));
                }
            }
            _ => {}
        }
        Verdict::Pass
    }

    /// Tells each window that the compositor has suspended whether it is to believe that.
    pub(super) fn repeat_suspensions(&mut self, may_suspend: bool) {
        let suspended =
            self.windows.toplevels.iter().filter(|it| it.1.configuration.2.contains(&SUSPENDED));
        let events = suspended.filter_map(|(id, it)| {
            Some((*id, it.configure_arguments(may_suspend), it.shell, it.configure_serial?))
        });
        for (id, arguments, shell, serial) in Vec::from_iter(events) {
            self.emit(id, "configure", arguments);
            self.emit(shell, "configure", vec![Argument::Word(serial)]);
        }
    }
}
