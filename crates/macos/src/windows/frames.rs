//! What each app says about its windows. A frozen app is not waited for, and its last answer is
//! used.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Process, Rect, StopToken};

use super::Row;
use crate::ax::{AxError, Element};
use crate::geometry::{Area, is_near};

/// How far a window's two descriptions may differ, in points.
const SLACK: u32 = 5;

/// A window as its app describes it through Accessibility.
#[derive(Clone, Debug)]
pub struct Frame {
    pub id: u32,
    pub element: Element,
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
pub struct Roster {
    apps: Arc<Mutex<HashMap<Process, Known>>>,
    /// How long a listing waits for the apps.
    patience: Duration,
}

/// One app's latest answer, and the requests that it has yet to answer.
#[derive(Default)]
struct Known {
    frames: Vec<Frame>,
    /// When the request was made that `ax_windows` answers.
    as_of: Option<Instant>,
    /// When each unanswered request was made.
    open: Vec<Instant>,
    /// The last request ran out of time.
    is_silent: bool,
}

impl Roster {
    pub fn new(patience: Duration) -> Self {
        Self { apps: Arc::default(), patience }
    }

    /// Asks all the apps at once, and returns their windows by pid. `surfaces` is the window
    /// server's list.
    pub fn ask(&self, apps: Vec<(Process, Element)>, rows: &[Row]) -> HashMap<u32, Vec<Frame>> {
        let (asked, patience) = (Instant::now(), StopToken::after(self.patience));
        let mut awaited = Vec::new();
        {
            let mut all = self.apps.lock();
            all.retain(|process, _| rows.iter().any(|row| row.pid == process.pid));
            for (process, app) in &apps {
                let known = all.entry(*process).or_default();
                let is_overdue = known.open.iter().any(|since| since.elapsed() > self.patience);
                if is_overdue || (known.is_silent && !known.open.is_empty()) {
                    continue;
                }
                let own = rows.iter().filter(|row| row.pid == process.pid).cloned().collect();
                if self.ask_aside(*process, app.clone(), own, asked, &patience) {
                    known.open.push(asked);
                    awaited.extend((!known.is_silent).then_some(*process));
                }
            }
        }
        let _late = patience.wait_for(|| {
            let all = self.apps.lock();
            let is_open =
                |process| all.get(process).is_some_and(|it: &Known| it.open.contains(&asked));
            (!awaited.iter().any(is_open)).then_some(())
        });
        self.apps
            .lock()
            .iter()
            .map(|(process, known)| (process.pid, known.frames.clone()))
            .collect()
    }

    /// Asks one app on a new thread. Returns false if no thread could be started.
    fn ask_aside(
        &self,
        process: Process,
        app: Element,
        rows: Vec<Row>,
        asked: Instant,
        waiter: &StopToken,
    ) -> bool {
        let (all, notifier) = (Arc::clone(&self.apps), waiter.notifier().clone());
        let work = move || {
            let answer = frames_of(&app, &rows);
            if let Some(known) = all.lock().get_mut(&process) {
                known.open.retain(|since| *since != asked);
                known.is_silent = matches!(answer, Err(AxError::TimedOut));
                if let Ok(frames) = answer
                    && known.as_of < Some(asked)
                {
                    known.take(frames, &rows);
                    known.as_of = Some(asked);
                }
            }
            notifier.notify();
        };
        std::thread::Builder::new().name("windows".to_owned()).spawn(work).is_ok()
    }

    /// Records that the app has answered something, so that the next listing waits for it again.
    pub fn has_answered(&self, process: Process) {
        if let Some(known) = self.apps.lock().get_mut(&process) {
            known.is_silent = false;
            known.open.retain(|since| since.elapsed() <= self.patience);
        }
    }

    pub fn element(&self, process: Process, id: u32) -> Option<Element> {
        let all = self.apps.lock();
        all.get(&process)?.frames.iter().find(|it| it.id == id).map(|it| it.element.clone())
    }
}

impl Known {
    fn take(&mut self, mut frames: Vec<Frame>, rows: &[Row]) {
        for earlier in std::mem::take(&mut self.frames) {
            if frames.iter().all(|it| it.id != earlier.id)
                && rows.iter().any(|it| it.id == earlier.id)
            {
                frames.push(Frame {
                    is_remembered: true,
                    is_key: false,
                    is_minimized: false,
                    ..earlier
                });
            }
        }
        self.frames = frames;
    }
}

fn frames_of(app: &Element, rows: &[Row]) -> Result<Vec<Frame>, AxError> {
    let [listed, key] = app.values(["AXWindows", "AXFocusedWindow"])?;
    let (mut windows, key) = (listed.elements(), key.element());
    let mut frames: Vec<Frame> = Vec::new();
    // A panel, or a window on another Space, may be named only here.
    if let Some(key) = key.as_ref().filter(|key| !windows.contains(key))
        && key.role().is_ok_and(|role| role == "AXWindow")
    {
        windows.push(key.clone());
    }
    for window in &windows {
        frames.extend(frame(window, None, rows, &frames)?);
    }
    // Sheets cost a question for each child, so they are sought only while a surface is unclaimed.
    let mut next = 0;
    while let Some(parent) = frames.get(next).cloned()
        && rows
            .iter()
            .any(|row| row.is_on_screen && row.has_a_windows_size() && is_free(row, &frames))
    {
        for child in parent.element.children().or_else(if_gone)? {
            if child.role().or_else(if_gone)? == "AXSheet" {
                frames.extend(frame(&child, Some(parent.id), rows, &frames)?);
            }
        }
        next += 1;
    }
    frames.iter_mut().for_each(|frame| frame.is_key = Some(&frame.element) == key.as_ref());
    Ok(frames)
}

fn is_free(row: &Row, frames: &[Frame]) -> bool {
    frames.iter().all(|frame| frame.id != row.id)
}

fn if_gone<T: Default>(error: AxError) -> Result<T, AxError> {
    if matches!(error, AxError::InvalidElement | AxError::Failure) {
        Ok(T::default())
    } else {
        Err(error)
    }
}

fn frame(
    element: &Element,
    parent: Option<u32>,
    rows: &[Row],
    earlier: &[Frame],
) -> Result<Option<Frame>, AxError> {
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
    let title = title.words();
    // A sheet may give its parent's number, or none.
    let named = element.window_id().filter(|id| earlier.iter().all(|it| it.id != *id));
    let id = named.or_else(|| {
        let free = rows.iter().filter(|row| is_free(row, earlier));
        let mut fitting: Vec<_> = free.filter(|row| is_near(row.bounds, bounds, SLACK)).collect();
        if fitting.len() > 1 {
            fitting.retain(|row| row.title == title && row.is_on_screen != minimized.is_true());
        }
        if let [only] = fitting[..] { Some(only.id) } else { None }
    });
    // A minimised window calls itself a dialog.
    let is_dialog = role.text() != Some("AXWindow")
        || modal.is_true()
        || matches!(identifier.text(), Some("open-panel" | "save-panel"))
        || (matches!(subrole.text(), Some("AXDialog" | "AXSystemDialog" | "AXAlert"))
            && !minimized.is_true());
    Ok(id.map(|id| Frame {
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
