//! The X server as a [`DisplayServer`].

use std::sync::Arc;

use platform::{
    Arrangement, Borrowed, Chord, Clip, ClipFormat, ClipId, Clipboard, Code, Devices, Diagnosis,
    Display, FocusHolder, InputSession, KeyFilter, KeyRoute, Layout, Mode, Notifier, Permit,
    Person, PersonInput, Picture, Point, Process, Rect, Result, Space, StopToken, Subscription,
    Window,
};

use super::X11;
use super::person::NOT_THEIR_CHOICE;
use crate::action::{Action, Popup};
use crate::apps::kinds;
use crate::atspi::{SurfaceGeometry, WindowSource};
use crate::display_server::{DisplayServer, FocusSynthesis, PopupWindows, SyntheticFocusGuard};
use crate::toolkit::Toolkit;

/// [`X11`] behind the traits that the rest of the crate uses.
pub struct OnX11(pub Arc<X11>);

impl DisplayServer for OnX11 {
    fn identity(&self) -> String {
        self.0.identity()
    }

    fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        self.0.when_lost(then);
    }

    fn may_return(&self) -> bool {
        false
    }

    fn diagnose(&self) -> Vec<Diagnosis> {
        self.0.diagnose()
    }

    fn close(&self) {
        self.0.close();
    }

    fn clipboard(&self) -> &dyn Clipboard {
        self
    }

    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.0.windows()?)
    }

    fn displays(&self) -> Result<Vec<Display>> {
        Ok(self.0.displays()?)
    }

    fn devices(&self) -> Result<Devices> {
        Ok(self.0.devices()?)
    }

    fn watch(&self, window: Option<&Window>, notifier: &Notifier) -> Result<Subscription> {
        Ok(self.0.watch(window, notifier)?)
    }

    fn settle(&self, window: &Window, stop: &StopToken) -> Result<()> {
        Ok(self.0.settle(window, stop)?)
    }

    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        // An action may follow, and must know whether the pointer has been still.
        self.0.listen_to_motion()?;
        Ok(self.0.capture_window(window, stop)?)
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        self.0.overlay.cleared(|vacated| {
            if !vacated.is_empty() {
                self.0.await_vacated(vacated)?;
            }
            Ok(self.0.capture_display(display)?)
        })
    }

    fn overlay(&self) -> &platform::Overlay {
        &self.0.overlay
    }

    fn covers(&self, window: &Window) -> Result<Vec<Rect>> {
        Ok(self.0.covers(window)?)
    }

    fn unlisted_owners(&self) -> Result<Vec<u32>> {
        Ok(self.0.popup_owners()?)
    }

    fn toolkit(&self, window: &Window) -> Result<Toolkit> {
        Ok(self.0.toolkit(window)?)
    }

    fn has_file_dialog_role(&self, window: &Window) -> Result<bool> {
        Ok(self.0.has_file_dialog_role(window)?)
    }

    fn uncover(&self, window: &Window, stop: &StopToken) -> Result<()> {
        if Toolkit::of(window.app.process).is_browser {
            self.0.uncover(window, stop)?;
        }
        Ok(())
    }

    fn focus_synthesis(&self, _window: &Window) -> Option<&dyn FocusSynthesis> {
        Some(self)
    }

    fn popup_windows(&self, _window: &Window) -> Option<&dyn PopupWindows> {
        Some(self)
    }

    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()> {
        Ok(self.0.ping(window, stop)?)
    }

    fn may_be_blocked(&self, _window: &Window) -> Result<bool> {
        Ok(false)
    }

    fn reaches_in_background(&self, _window: &Window) -> bool {
        true
    }

    fn popups_need_real_input(&self) -> bool {
        false
    }

    fn can_point_at(&self, window: &Window, area: Rect, mode: Mode) -> Result<bool> {
        Ok(self.0.can_point_at(window, area, mode)?)
    }

    fn has_keys_for(&self, _window: &Window, _text: &str, _permit: &Permit) -> Result<bool> {
        Ok(true)
    }

    fn ensure_pressable(&self, window: &Window, chords: &[Chord], _: &Permit) -> Result<()> {
        Ok(self.0.ensure_whole(window, chords.iter().map(|chord| chord.key))?)
    }

    fn ensure_typeable(&self, window: &Window, text: &str, _: &Permit) -> Result<()> {
        Ok(self.0.ensure_whole(window, text.chars().map(platform::Key::Character))?)
    }

    fn await_new_windows(&self, stop: &StopToken) {
        // Without a server, the list that follows fails.
        let _ = self.0.await_manager(stop);
    }

    fn person(&self) -> &dyn Person {
        self
    }

    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>> {
        Ok(Box::new(self.0.bring_forward(window, stop)?))
    }

    fn send(&self, window: &Window, action: &Action, permit: &Permit) -> Result<bool> {
        Ok(self.0.send(window, action, permit)?)
    }

    fn hover(&self, window: &Window, point: Point, permit: &Permit) -> Result<bool> {
        Ok(self.0.hover(window, point, permit)?)
    }

    fn hovers_by_events(&self, window: &Window, point: Point) -> Result<bool> {
        Ok(self.0.hovers_by_events(window, point)?)
    }

    fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()> {
        Ok(self.0.press_for_desktop(chord, permit)?)
    }

    fn arrange(&self, window: &Window, change: Arrangement, permit: &Permit) -> Result<()> {
        Ok(self.0.arrange(window, change, permit)?)
    }

    fn spaces(&self) -> Result<Vec<Space>> {
        Ok(self.0.spaces()?)
    }

    fn show_space(&self, id: u32, permit: &Permit) -> Result<()> {
        self.0.await_devices(None, permit)?;
        permit.write(|| Ok(self.0.show_space(id)?))
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        Ok(self.0.layouts()?)
    }

    fn select_layout(&self, index: usize, permit: &Permit) -> Result<()> {
        permit.write(|| Ok(self.0.select_layout(index)?))
    }

    fn is_locked(&self) -> Result<bool> {
        Ok(self.0.screen_covering_pids()?.into_iter().any(kinds::is_locker)
            || self.0.xscreensaver_is_locked()?)
    }

    fn has_panel(&self, process: Process) -> Result<bool> {
        Ok(self.0.has_panel(process)?)
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        Ok(self.0.on_hotkey(chord, then)?)
    }
}

impl Person for OnX11 {
    fn person_input(&self) -> Result<PersonInput> {
        Ok(self.0.person_input()?)
    }

    fn focus_holder(&self) -> Result<Option<FocusHolder>> {
        Ok(self.0.focus_holder()?)
    }

    fn give_focus(&self, holder: FocusHolder, stop: &StopToken) -> Result<bool> {
        let Some(window) = holder.window else { return Ok(false) };
        Ok(self.0.activate(window as u32, NOT_THEIR_CHOICE, stop)?)
    }

    fn watch_focus(&self, notifier: &Notifier) -> Option<Subscription> {
        Some(self.0.watch_focus(notifier))
    }

    fn delay_keys(&self) -> Result<Option<Subscription>> {
        Ok(Some(Box::new(self.0.delay_keys()?.ok_or(Code::SeatBusy)?)))
    }

    fn filter_keys(&self, route: KeyRoute) -> Option<Box<dyn KeyFilter>> {
        Some(Box::new(self.0.filter_keys(route)?))
    }
}

impl WindowSource for OnX11 {
    fn neighbours(&self) -> Vec<Window> {
        self.0.windows().unwrap_or_default()
    }

    fn surface_geometry(&self, _window: &Window) -> Option<SurfaceGeometry> {
        None
    }
}

impl FocusSynthesis for OnX11 {
    fn synthesize_focus(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>> {
        let focus = self.0.synthesize_focus(window, stop)?;
        Ok(focus.map(|focus| SyntheticFocusGuard { age: focus.age, _kept: Box::new(focus) }))
    }

    fn would_disturb_person(&self, window: &Window) -> Result<bool> {
        Ok(self.0.would_disturb_person(window)?)
    }

    fn synthesize_focus_for_input(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        Ok(self.0.synthesize_focus_for_input(window, session, stop)?)
    }

    fn flash_focus(&self, window: &Window, stop: &StopToken) -> Result<()> {
        Ok(self.0.flash_focus(window, stop)?)
    }
}

impl PopupWindows for OnX11 {
    fn popups(&self, pid: u32) -> Result<Vec<Popup>> {
        Ok(self.0.popups(pid)?)
    }

    fn shows_notification(&self, pid: u32) -> Result<bool> {
        let notification = self.0.server.atoms._NET_WM_WINDOW_TYPE_NOTIFICATION;
        Ok(!self.0.popups_where(pid, |types| types.contains(&notification))?.is_empty())
    }

    fn is_grabbed(&self) -> Result<bool> {
        Ok(super::input::is_grabbed(&self.0.server, self.0.hidden_window)?)
    }

    fn end_grabs(&self, pid: u32) -> Result<()> {
        Ok(self.0.end_grabs(pid)?)
    }

    fn await_popups(&self, pid: u32, wanted: &dyn Fn(usize) -> bool, stop: &StopToken) -> bool {
        self.0.await_popups(pid, wanted, stop)
    }
}

impl Clipboard for OnX11 {
    fn read_clipboard(&self, format: ClipFormat, stop: &StopToken) -> Result<Option<Clip>> {
        Ok(self.0.read_clipboard(format, stop)?)
    }

    fn clipboard_changes(&self) -> u64 {
        self.0.copies()
    }

    fn clipboard_owners(&self) -> Vec<Process> {
        Vec::from_iter(self.0.clipboard_owner().ok().flatten().and_then(crate::apps::process))
    }

    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId> {
        self.0.write_clipboard(clip, keep_earlier, permit)
    }

    fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>> {
        Ok(self.0.clipboard_reads(clip, pid)?)
    }

    fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        Ok(self.0.restore_clipboard(clip)?)
    }
}
