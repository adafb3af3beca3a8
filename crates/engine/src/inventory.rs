//! Finding apps and windows, and their rows in results.

use platform::{
    App, AppControl, AppStates, Code, Desktop, Display, Error, Presence, Process, Rect, Result,
    Window, WindowId, WindowKind,
};
use protocol::results::{
    AppRow, AppTarget, CreatedWindows, Visibility, WindowRow, WindowTarget, flag,
};
use protocol::timing::WINDOW_SHOW_LIMIT;

use crate::Call;
use crate::guard::{self, Access};
use crate::polling::poll;
use crate::rules::{self, Rule};

/// The process with that pid. Fails with `APP_NOT_FOUND` if there is none.
pub fn find_process(desktop: &dyn Desktop, pid: u32) -> Result<Process> {
    let missing = || Error::new(Code::AppNotFound, format!("No process has the pid {pid}."));
    desktop.process(pid).ok_or_else(missing)
}

/// The window that a call names, if the caller may look at its app.
pub fn find_window(call: &Call, pid: u32, id: WindowId) -> Result<Window> {
    let desktop = call.desktop;
    find_process(desktop, pid)?;
    let found = desktop.windows()?.into_iter().find(|window| window.id == id);
    let message = match found {
        Some(window) if window.app.process.pid == pid => {
            return guard::authorize(call, &window, Access::Look).map(|_| window);
        }
        Some(window) => {
            rules::ensure(call, &rules::of_window(call, &window)?, Rule::Ask)?;
            format!("Window {id} belongs to pid {}, not {pid}.", window.app.process.pid)
        }
        None => {
            ensure_listed(desktop, pid)?;
            format!("The app with pid {pid} has no window {id}.")
        }
    };
    Err(Error::new(Code::WindowNotFound, message))
}

/// Fails if the last list of windows may lack some of this app's, so that it proves no absence.
pub fn ensure_listed(desktop: &dyn Desktop, pid: u32) -> Result<()> {
    if desktop.lists_windows_of(pid) { Ok(()) } else { Err(Code::AppNotResponding.into()) }
}

/// Whether both are the same window of the same run of an app.
pub fn same_window(one: &Window, other: &Window) -> bool {
    one.id == other.id && one.app.process == other.app.process
}

/// The window as it is now, unless it has closed.
pub fn refreshed(desktop: &dyn Desktop, earlier: &Window) -> Result<Option<Window>> {
    Ok(desktop.windows()?.into_iter().find(|window| same_window(window, earlier)))
}

/// Whether the app has that bundle id, ignoring letter case and a final `.desktop`.
pub fn has_bundle_id(app: &App, wanted: &str) -> bool {
    let plain = |id: &str| id.trim().to_lowercase().trim_end_matches(".desktop").to_owned();
    app.bundle_id.as_deref().is_some_and(|id| plain(id) == plain(wanted))
}

/// The `target` by which a result identifies an app, and a later call names it.
pub fn app_target(process: Process) -> AppTarget {
    AppTarget { pid: process.pid, process_start_identity_decimal: process.started.to_string() }
}

/// The `target` by which a result identifies a window, and a later call names it.
pub fn window_target(window: &Window) -> WindowTarget {
    WindowTarget {
        app: app_target(window.app.process),
        window_id: window.id,
        bounds: window.bounds,
        is_minimized: window.presence == Presence::Minimized,
    }
}

/// Whether the window is shown, or why not, as a result reports it.
pub fn visibility(window: &Window) -> Visibility {
    match window.presence {
        Presence::Shown => Visibility::Visible,
        Presence::Minimized => Visibility::Minimized,
        Presence::AppHidden => Visibility::AppHidden,
        Presence::OtherSpace => Visibility::OtherSpace,
        Presence::OffScreen => Visibility::OffScreen,
    }
}

/// The desktop at one moment, which rows are described against.
pub struct Survey {
    pub windows: Vec<Window>,
    pub displays: Vec<Display>,
    app_states: Option<AppStates>,
}

impl Survey {
    pub fn take(call: &Call) -> Result<Self> {
        let desktop = call.desktop;
        let app_states = desktop.app_control().map(AppControl::app_states);
        Ok(Self { windows: rules::windows(call)?, displays: desktop.displays()?, app_states })
    }

    /// The desktop once the new windows that `is_ours` accepts are shown. A window is listed a
    /// moment before that, and passes for minimised meanwhile.
    pub fn once_shown(
        call: &Call,
        earlier: &[Window],
        is_ours: impl Fn(&Window) -> bool,
    ) -> Result<Self> {
        let mut survey = Self::take(call)?;
        let is_early = |survey: &Self| {
            survey.new_windows(earlier).any(|it| it.presence == Presence::Minimized && is_ours(it))
        };
        if is_early(&survey) {
            let shown = || Self::take(call).ok().filter(|it| !is_early(it));
            survey =
                poll(call, None, WINDOW_SHOW_LIMIT, shown)?.map_or_else(|| Self::take(call), Ok)?;
        }
        call.engine
            .readiness
            .appeared(survey.new_windows(earlier).filter(|it| is_ours(it)), call.stop.now());
        Ok(survey)
    }

    pub fn windows_of(&self, process: Process) -> impl Iterator<Item = &Window> {
        self.windows.iter().filter(move |window| window.app.process == process)
    }

    /// Whether the app is hidden. Without [`AppControl`] that means that all its windows are minimised.
    pub fn is_hidden(&self, process: Process) -> bool {
        if let Some(app_states) = &self.app_states {
            return app_states.hidden.contains(&process);
        }
        let mut windows = self.windows_of(process).peekable();
        windows.peek().is_some() && windows.all(|window| window.presence == Presence::Minimized)
    }

    pub fn is_active(&self, process: Process) -> bool {
        match &self.app_states {
            Some(app_states) => app_states.active == Some(process),
            None => self.windows_of(process).any(|window| window.focused),
        }
    }

    /// The display that shows most of it.
    pub fn display_of(&self, area: Rect) -> Option<usize> {
        let shared = |(index, display): (usize, &Display)| {
            Some((display.bounds.intersection(area)?.area(), std::cmp::Reverse(index)))
        };
        self.displays.iter().enumerate().filter_map(shared).max().map(|(_, index)| index.0)
    }

    pub fn app_row(&self, app: &App) -> AppRow {
        AppRow {
            name: app.name.clone(),
            bundle_id: app.bundle_id.clone(),
            pid: app.process.pid,
            target: app_target(app.process),
            active: flag(self.is_active(app.process)),
            hidden: flag(self.is_hidden(app.process)),
        }
    }

    pub fn window_row(&self, window: &Window) -> WindowRow {
        WindowRow {
            target: window_target(window),
            title: Some(window.title.clone()).filter(|title| !title.is_empty()),
            app_name: window.app.name.clone(),
            availability: visibility(window).into(),
            key: flag(window.focused),
            space_ids: window.space.map(|space| vec![space]),
            display_index: self.display_of(window.bounds).filter(|index| *index != 0),
            sheet_of_window_id: window.parent,
        }
    }

    /// The windows that are not among `earlier`.
    pub fn new_windows<'a>(&'a self, earlier: &'a [Window]) -> impl Iterator<Item = &'a Window> {
        self.windows.iter().filter(|window| !earlier.iter().any(|known| same_window(known, window)))
    }

    /// The rows of the new windows that `is_ours` accepts.
    pub fn created(&self, earlier: &[Window], is_ours: impl Fn(&Window) -> bool) -> CreatedWindows {
        let created = self.new_windows(earlier).filter(|window| is_ours(window));
        created.map(|window| self.window_row(window)).collect()
    }
}

/// Whether `dialog` was opened for that window.
pub fn is_over(dialog: &Window, window: &Window) -> bool {
    window.blocked_by == Some(dialog.id)
        || (dialog.kind == WindowKind::Dialog && dialog.parent == Some(window.id))
}
