//! What each app says about its windows. A frozen app is not waited for, and its last answer is
//! used.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::MACOS_FIRST_WINDOW_LIST_LIMIT;
use platform::{Process, Rect, StopToken};

use super::Surface;
use crate::ax::{AxElement, AxError};
use crate::geometry::{Area, is_near};

/// How far a window's two descriptions may differ, in points.
const TOLERANCE: u32 = 5;

/// A window as its app describes it through Accessibility.
#[derive(Clone, Debug)]
pub struct AxWindow {
    pub id: u32,
    pub element: AxElement,
    pub title: String,
    pub bounds: Rect,
    pub is_dialog: bool,
    /// The window keeps input from all of the app's other windows.
    pub is_modal: bool,
    pub is_minimized: bool,
    pub is_fullscreen: bool,
    /// The app's keys go here.
    pub is_key: bool,
    /// For a sheet, the window that it is attached to.
    pub parent: Option<u32>,
    /// The window is known only from an earlier answer. The app lists only the windows of the
    /// current Spaces.
    pub is_remembered: bool,
}

/// Asks apps about their windows, and keeps each app's latest answer.
pub struct AxWindowCache {
    apps: Arc<Mutex<HashMap<Process, CachedApp>>>,
    /// How long a listing waits for an app that has answered before.
    timeout: Duration,
}

/// One app's latest answer, and the requests that it has yet to answer.
#[derive(Default)]
struct CachedApp {
    ax_windows: Vec<AxWindow>,
    /// When the request was made that `ax_windows` answers.
    as_of: Option<Instant>,
    /// When each unanswered request was made.
    open: Vec<Instant>,
    /// The last request ran out of time.
    timed_out: bool,
    is_asked_before: bool,
}

impl AxWindowCache {
    pub fn new(timeout: Duration) -> Self {
        Self { apps: Arc::default(), timeout }
    }

    /// Asks all the apps at once, and returns their windows by pid. `surfaces` is the window
    /// server's list.
    pub fn ask(
        &self,
        apps: Vec<(Process, AxElement)>,
        surfaces: &[Surface],
    ) -> HashMap<u32, Vec<AxWindow>> {
        let (asked, timeout) = (Instant::now(), StopToken::after(self.timeout));
        // An app takes longer over its first answer, and there is no earlier one to go by.
        let (mut awaited, mut unheard) = (Vec::new(), Vec::new());
        let first_timeout = StopToken::after(self.timeout.max(MACOS_FIRST_WINDOW_LIST_LIMIT));
        {
            let mut all = self.apps.lock();
            all.retain(|process, _| surfaces.iter().any(|surface| surface.pid == process.pid));
            for (process, app) in &apps {
                let cached = all.entry(*process).or_default();
                let is_overdue = cached.open.iter().any(|since| since.elapsed() > self.timeout);
                if is_overdue || (cached.timed_out && !cached.open.is_empty()) {
                    continue;
                }
                let own =
                    surfaces.iter().filter(|surface| surface.pid == process.pid).cloned().collect();
                let (waiter, list) = match cached.is_asked_before {
                    true => (&timeout, &mut awaited),
                    false => (&first_timeout, &mut unheard),
                };
                if self.ask_on_thread(*process, app.clone(), own, asked, waiter) {
                    cached.open.push(asked);
                    cached.is_asked_before = true;
                    list.extend((!cached.timed_out).then_some(*process));
                }
            }
        }
        for (waiter, list) in [(timeout, awaited), (first_timeout, unheard)] {
            let _late = waiter.wait_for(|| {
                let all = self.apps.lock();
                let is_open = |process| {
                    all.get(process).is_some_and(|it: &CachedApp| it.open.contains(&asked))
                };
                (!list.iter().any(is_open)).then_some(())
            });
        }
        self.apps
            .lock()
            .iter()
            .map(|(process, cached)| (process.pid, cached.ax_windows.clone()))
            .collect()
    }

    /// Asks one app on a new thread. Returns false if no thread could be started.
    fn ask_on_thread(
        &self,
        process: Process,
        app: AxElement,
        surfaces: Vec<Surface>,
        asked: Instant,
        waiter: &StopToken,
    ) -> bool {
        let (all, notifier) = (Arc::clone(&self.apps), waiter.notifier().clone());
        let work = move || {
            let answer = ax_windows_of(&app, &surfaces);
            if let Some(cached) = all.lock().get_mut(&process) {
                cached.open.retain(|since| *since != asked);
                cached.timed_out = matches!(answer, Err(AxError::TimedOut));
                if let Ok(ax_windows) = answer
                    && cached.as_of < Some(asked)
                {
                    cached.update(ax_windows, &surfaces);
                    cached.as_of = Some(asked);
                }
            }
            notifier.notify();
        };
        std::thread::Builder::new().name("windows".to_owned()).spawn(work).is_ok()
    }

    /// Records that the app has answered something, so that the next listing waits for it again.
    pub fn has_answered(&self, process: Process) {
        if let Some(cached) = self.apps.lock().get_mut(&process) {
            cached.timed_out = false;
            cached.open.retain(|since| since.elapsed() <= self.timeout);
        }
    }

    pub fn element(&self, process: Process, id: u32) -> Option<AxElement> {
        let all = self.apps.lock();
        all.get(&process)?.ax_windows.iter().find(|it| it.id == id).map(|it| it.element.clone())
    }
}

impl CachedApp {
    fn update(&mut self, mut ax_windows: Vec<AxWindow>, surfaces: &[Surface]) {
        for earlier in std::mem::take(&mut self.ax_windows) {
            if ax_windows.iter().all(|it| it.id != earlier.id)
                && surfaces.iter().any(|it| it.id == earlier.id)
            {
                ax_windows.push(AxWindow {
                    is_remembered: true,
                    is_key: false,
                    is_minimized: false,
                    ..earlier
                });
            }
        }
        self.ax_windows = ax_windows;
    }
}

fn ax_windows_of(app: &AxElement, surfaces: &[Surface]) -> Result<Vec<AxWindow>, AxError> {
    let [listed, key] = app.values(["AXWindows", "AXFocusedWindow"])?;
    let (mut windows, key) = (listed.elements(), key.element());
    let mut ax_windows: Vec<AxWindow> = Vec::new();
    // A panel, or a window on another Space, may be named only here.
    if let Some(key) = key.as_ref().filter(|key| !windows.contains(key))
        && key.role().is_ok_and(|role| role == "AXWindow")
    {
        windows.push(key.clone());
    }
    for window in &windows {
        ax_windows.extend(read_ax_window(window, None, surfaces, &ax_windows)?);
    }
    // Sheets cost a question for each child, so they are sought only while a surface is unclaimed.
    let mut next = 0;
    while let Some(parent) = ax_windows.get(next).cloned()
        && surfaces.iter().any(|surface| {
            surface.is_on_screen && surface.has_a_windows_size() && is_free(surface, &ax_windows)
        })
    {
        for child in parent.element.children().or_else(if_gone)? {
            if child.role().or_else(if_gone)? == "AXSheet" {
                ax_windows.extend(read_ax_window(&child, Some(parent.id), surfaces, &ax_windows)?);
            }
        }
        next += 1;
    }
    ax_windows
        .iter_mut()
        .for_each(|ax_window| ax_window.is_key = Some(&ax_window.element) == key.as_ref());
    Ok(ax_windows)
}

fn is_free(surface: &Surface, ax_windows: &[AxWindow]) -> bool {
    ax_windows.iter().all(|ax_window| ax_window.id != surface.id)
}

fn if_gone<T: Default>(error: AxError) -> Result<T, AxError> {
    if matches!(error, AxError::InvalidElement | AxError::Failure) {
        Ok(T::default())
    } else {
        Err(error)
    }
}

fn read_ax_window(
    element: &AxElement,
    parent: Option<u32>,
    surfaces: &[Surface],
    earlier: &[AxWindow],
) -> Result<Option<AxWindow>, AxError> {
    let [role, subrole, title, identifier, position, size, modal, minimized, fullscreen] = element
        .values([
            "AXRole",
            "AXSubrole",
            "AXTitle",
            "AXIdentifier",
            "AXPosition",
            "AXSize",
            "AXModal",
            "AXMinimized",
            "AXFullScreen",
        ])
        .or_else(if_gone)?;
    let is_window = matches!(role.text(), Some("AXWindow" | "AXSheet" | "AXDialog"));
    let Some(bounds) = Area::of(&position, &size).map(Area::rounded).filter(|_| is_window) else {
        return Ok(None);
    };
    let title = title.text_or_empty();
    // A sheet may give its parent's number, or none.
    let named = element.window_id().filter(|id| earlier.iter().all(|it| it.id != *id));
    let id = named.or_else(|| {
        let free = surfaces.iter().filter(|surface| is_free(surface, earlier));
        let mut fitting: Vec<_> =
            free.filter(|surface| is_near(surface.bounds, bounds, TOLERANCE)).collect();
        if fitting.len() > 1 {
            fitting.retain(|surface| {
                surface.title == title && surface.is_on_screen != minimized.is_true()
            });
        }
        if let [only] = fitting[..] { Some(only.id) } else { None }
    });
    // A minimised window calls itself a dialog.
    let is_dialog = role.text() != Some("AXWindow")
        || modal.is_true()
        || matches!(identifier.text(), Some("open-panel" | "save-panel"))
        || (matches!(subrole.text(), Some("AXDialog" | "AXSystemDialog" | "AXAlert"))
            && !minimized.is_true());
    Ok(id.map(|id| AxWindow {
        id,
        element: element.clone(),
        is_modal: modal.is_true() && parent.is_none(),
        is_minimized: minimized.is_true(),
        is_fullscreen: fullscreen.is_true(),
        is_key: false,
        is_remembered: false,
        title,
        bounds,
        is_dialog,
        parent,
    }))
}
