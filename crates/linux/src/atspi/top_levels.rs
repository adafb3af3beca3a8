//! What apps say about their windows, where the display server does not.

use std::hash::{DefaultHasher, Hash, Hasher};

use atspi_common::{Role as AtspiRole, State};
use platform::timing::ATSPI_WINDOW_LIST_LIMIT;
use platform::{Process, Rect, Result, Role, StopToken, Window, WindowId};

use super::Atspi;
use super::bus::{BusClient, Pending, pipelined};
use super::frames::{ROOT, roots};
use super::object::{IN_WINDOW, Object};
use super::roles::role_of;
use crate::apps;
use crate::toolkit::Toolkit;

/// What an app says about whether a window is a dialog.
#[derive(Clone, Copy, Debug, Default)]
pub struct DialogFlags {
    pub is_dialog: bool,
    pub is_modal: bool,
}

/// A window as its app describes it.
#[derive(Clone)]
pub struct TopLevel {
    /// A hash of its object's address, and so the same for every host.
    pub id: WindowId,
    pub pid: u32,
    pub title: String,
    pub size: Rect,
    pub is_active: bool,
    /// False if the app did not answer the last listing, so that this is from an earlier one.
    pub is_fresh: bool,
}

/// What each app last said about its windows.
#[derive(Default)]
pub struct WindowCache(Vec<AppWindows>);

#[derive(Clone)]
struct AppWindows {
    root: Object,
    process: Process,
    windows: Vec<TopLevel>,
    /// The app did not answer the last listing, so these are from an earlier one.
    is_overdue: bool,
}

impl Atspi {
    /// Returns once the app's main loop has turned twice. False if the app cannot be asked.
    pub fn ping(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        let Ok(client) = self.client(stop) else { return Ok(false) };
        let known = self.frames.latest(window).map(|frame| frame.at(ROOT));
        let root = match known {
            Some(root) => Some(root),
            // GTK answers for an app that only borrows its theme too, on the same thread.
            None => {
                roots(&client)?.into_iter().find(|it| it.1 == window.app.process.pid).map(|it| it.0)
            }
        };
        let Some(root) = root else {
            // From at-spi2-core 2.60.1 on, the registry leaves out an app that does not answer.
            for root in unlisted_roots(&client, window.app.process.pid)? {
                client.answers(&root)?;
            }
            return Ok(false);
        };
        Ok(client.answers(&root)? && client.answers(&root)?)
    }

    pub fn dialog_flags(&self, window: &Window, stop: &StopToken) -> Result<DialogFlags> {
        let client = self.client(stop)?;
        let frame = self.frames.find(&client, window, &*self.window_source)?;
        let facts = client.facts([&frame.object])?.pop().flatten();
        let may_lack_role = Toolkit::of(window.app.process).tree.dialog_may_lack_role;
        Ok(facts.map_or_else(DialogFlags::default, |facts| DialogFlags {
            is_dialog: matches!(role_of(&facts), Role::Dialog | Role::Alert)
                || (may_lack_role && facts.kind == AtspiRole::Filler),
            is_modal: facts.has(State::Modal),
        }))
    }

    /// The windows of all apps on the bus. An app that does not answer in time keeps the windows
    /// that it last had.
    pub fn top_levels(&self, stop: &StopToken) -> Result<Vec<TopLevel>> {
        let client = self.client(stop)?;
        // The registry may be slow too, and newer ones leave out an app that does not answer them.
        let mut answers = self.listing.lock().0.clone();
        answers.retain(|it| apps::process(it.process.pid) == Some(it.process));
        for (root, pid) in roots(&client).unwrap_or_default() {
            if let Some(process) = apps::process(pid)
                && answers.iter().all(|known| known.root != root)
            {
                answers.push(AppWindows { root, process, windows: Vec::new(), is_overdue: true });
            }
        }
        for answer in &mut answers {
            let (pid, patience) = (answer.process.pid, stop.within(ATSPI_WINDOW_LIST_LIMIT));
            let ask =
                || self.client(&patience).and_then(|it| windows_of(&it, &answer.root, pid)).ok();
            let windows = (!apps::is_stopped(pid)).then(ask).flatten();
            answer.is_overdue = windows.is_none();
            match windows {
                Some(windows) => answer.windows = windows,
                None => answer.windows.iter_mut().for_each(|it| it.is_fresh = false),
            }
        }
        let all = answers.iter().flat_map(|it| it.windows.clone()).collect();
        self.listing.lock().0 = answers;
        Ok(all)
    }

    /// Whether the app answered the last [`Self::top_levels`]. True also where windows are not
    /// listed through their apps.
    pub fn answered_last_listing(&self, pid: u32) -> bool {
        !self.listing.lock().0.iter().any(|it| it.process.pid == pid && it.is_overdue)
    }
}

/// Where the process would have its roots, by its connections to the bus.
fn unlisted_roots(client: &BusClient, pid: u32) -> Result<Vec<Object>> {
    let names = client.ask_daemon::<Vec<String>>("ListNames", &()).or_default()?;
    let unique = names.iter().filter(|name| name.starts_with(':'));
    let roots = Vec::from_iter(unique.map(|name| Object::new(name, ROOT)));
    let pids = pipelined(&roots, |root| client.pid_of(root), |pid| pid.get())?;
    Ok(roots.into_iter().zip(pids).filter(|it| it.1 == Some(pid)).map(|it| it.0).collect())
}

fn windows_of(client: &BusClient, root: &Object, pid: u32) -> Result<Vec<TopLevel>> {
    let frames = client.children(root).objects()?;
    let sizes = pipelined(&frames, |frame| client.extents(frame, IN_WINDOW), Pending::rect)?;
    let described = frames.iter().zip(client.facts(&frames)?).zip(sizes);
    let listed = described.filter_map(|((frame, facts), size)| {
        // Menus and tooltips have no title.
        let facts = facts.filter(|it| it.has(State::Visible) && !it.name.is_empty())?;
        let size = size.filter(|size| !size.is_empty())?;
        let mut hasher = DefaultHasher::new();
        frame.hash(&mut hasher);
        let (id, is_active) = (hasher.finish() >> 16, facts.has(State::Active));
        let size = Rect { x: 0, y: 0, ..size };
        Some(TopLevel { id, pid, title: facts.name, size, is_active, is_fresh: true })
    });
    Ok(listed.collect())
}
