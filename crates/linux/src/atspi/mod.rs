//! Controls, read and operated through AT-SPI. docs/internals/accessibility.md lists what each toolkit needs.

mod actions;
mod bus;
mod chooser;
mod collection;
mod control;
mod cover;
mod dates;
mod describe;
mod drawn;
mod events;
mod focus;
mod frames;
mod masking;
mod menu_bar;
mod menus;
mod message;
mod no_tree;
mod notifications;
mod object;
mod options;
mod placing;
mod properties;
mod reader;
mod roles;
mod rows;
mod search;
mod sheet_cells;
mod sheet_panes;
mod sheet_view;
mod sheets;
mod shortlist;
mod shown_menus;
mod space;
mod styled_away;
mod tables;
mod text;
mod top_levels;
mod walk;
mod web;
mod window_count;
mod wire;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::timing::ATSPI_FIRST_PAGE_WAIT;
use platform::{
    Node, NodeId, Notifier, PageAccess, Permit, Process, Reach, ReadOptions, Result, Role,
    StopToken, Tree, Window,
};

use self::bus::{Bus, BusClient};
pub use self::control::Address;
use self::control::Control;
use self::events::EventSubscription;
use self::frames::Frames;
pub use self::object::Object;
pub use self::placing::SurfaceGeometry;
pub use self::reader::Reader;
pub use self::sheet_panes::{CellEdit, Pane};
use self::top_levels::WindowCache;
pub use self::top_levels::{DialogFlags, TopLevel};
use self::walk::{WalkOptions, Walked};
use crate::apps;

/// An app with more objects than this is quicker read by asking about those in view.
const LARGEST_BULK: usize = 1500;

/// What only the display server knows about windows.
pub trait WindowSource: Send + Sync {
    /// All windows. They are needed only to tell apart an app's windows of one title and size.
    fn neighbours(&self) -> Vec<Window>;
    /// What places the window's controls. None where apps know their own place on the desktop.
    fn surface_geometry(&self, window: &Window) -> Option<SurfaceGeometry>;
}

/// The accessibility back end. It keeps the connection, and what it has learned about each app.
pub struct Atspi {
    bus: Mutex<Option<Arc<Bus>>>,
    frames: Frames,
    app_cache: Mutex<HashMap<Process, AppCache>>,
    listing: Mutex<WindowCache>,
    window_source: Arc<dyn WindowSource>,
}

/// What earlier reads showed about an app.
#[derive(Clone, Copy, Default)]
struct AppCache {
    bulk_size: usize,
    /// For a browser that was asked to describe its pages, whether it did.
    woke: Option<bool>,
}

impl Atspi {
    /// Connects at once, since browsers look only at their start whether anyone listens.
    pub fn new(window_source: Arc<dyn WindowSource>) -> Self {
        Self {
            bus: Mutex::new(Bus::connect().ok()),
            frames: Frames::default(),
            app_cache: Mutex::default(),
            listing: Mutex::default(),
            window_source,
        }
    }

    fn client<'a>(&self, stop: &'a StopToken) -> Result<BusClient<'a>> {
        let mut kept = self.bus.lock();
        let bus = kept.take().filter(|bus| !bus.is_closed()).map_or_else(Bus::connect, Ok)?;
        Ok(BusClient { bus: Arc::clone(kept.insert(bus)), stop })
    }

    pub fn diagnose(&self, stop: &StopToken) -> Result<String> {
        let apps = self.client(stop)?.children(&frames::registry()).objects()?;
        Ok(format!("AT-SPI, {} app(s)", apps.len()))
    }

    /// Whether the window's controls have been looked for before.
    pub fn knows(&self, window: &Window) -> bool {
        self.frames.was_sought(window)
    }

    /// Has `notifier` notified of every event of the window's app. None for a window that has not
    /// been read yet.
    pub fn listen_to(
        &self,
        window: &Window,
        notifier: &Notifier,
        stop: &StopToken,
    ) -> Option<EventSubscription> {
        let frame = self.frames.latest(window)?;
        self.client(stop).and_then(|client| client.listen_to(&frame, notifier)).ok()
    }

    /// Opens the window's tree for one call.
    pub fn reader<'a>(&self, window: &'a Window, stop: &'a StopToken) -> Result<Reader<'a>> {
        let client = self.client(stop)?;
        let frame = self.frames.find(&client, window, &*self.window_source)?;
        client.register_with(&frame.object)?;
        client.use_direct_socket(&frame.object, window.app.process.pid)?;
        Ok(Reader::new(client, window, frame))
    }

    /// Runs `work` on a control that is still in the window.
    pub fn operate<'a>(
        &self,
        window: &'a Window,
        id: &NodeId,
        permit: &Permit<'a>,
        work: impl FnOnce(&Reader<'a>, &Object, &Permit) -> Result<()>,
    ) -> Result<()> {
        let reader = self.reader(window, permit.stop())?;
        let control = reader.control(id)?;
        work(&reader, &control.handle.object, permit)
    }

    /// Asks something about a control that is still in the window.
    pub fn ask<'a, T>(
        &self,
        window: &'a Window,
        id: &NodeId,
        stop: &'a StopToken,
        question: impl FnOnce(&Reader<'a>, &Control) -> Result<T>,
    ) -> Result<T> {
        let reader = self.reader(window, stop)?;
        question(&reader, &reader.control(id)?)
    }

    pub fn probe(&self, window: &Window, id: &NodeId, stop: &StopToken) -> Result<Node> {
        let reader = self.reader(window, stop)?;
        let control = reader.control(id)?;
        let mut node = reader.describe(&[&control], usize::MAX)?.remove(0);
        // A browser may still report the selection from before the last key.
        if let Some(value) = node.value.as_ref().filter(|_| !control.inherited.in_page) {
            node.selection = reader.selection(&control.handle.object, value)?;
        }
        Ok(node)
    }

    pub fn probe_all(
        &self,
        window: &Window,
        ids: &[NodeId],
        stop: &StopToken,
    ) -> Result<Vec<Node>> {
        let reader = self.reader(window, stop)?;
        reader.describe(&reader.controls(ids)?.iter().collect::<Vec<_>>(), usize::MAX)
    }

    pub fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree> {
        let reader = self.reader(window, stop)?;
        let web = self.prepare(&reader, options)?;
        let root = options.root.as_ref().map_or_else(|| reader.root(), |id| reader.control(id))?;
        let walk_options =
            WalkOptions { reach: &options.reach, max_nodes: options.max_nodes, only_at: None };
        let walked = reader.walk(root, &walk_options)?;
        let has_met_focus = options.root.is_none()
            && (options.reach == Reach::Visible || reader.is_page_focused(&walked));
        let focus = match options.focus {
            true => reader.focus(Some(&walked).filter(|_| has_met_focus))?,
            false => None,
        };
        let controls: Vec<_> = walked.controls.iter().map(|(_, control)| control).collect();
        let mut nodes = reader.describe(&controls, options.max_value_chars)?;
        for (node, (depth, control)) in nodes.iter_mut().zip(&walked.controls) {
            node.depth = *depth;
            // It has no place to be seen or clicked at, and only holds others.
            if control.bounds.is_none() && !control.away && *depth > 0 {
                *node = Node { id: node.id.clone(), depth: *depth, ..Node::default() };
            }
        }
        clear_wrapping_labels(&mut nodes);
        let is_loading = web.is_some() && web::is_loading(&controls);
        let Walked { offscreen, unread, sheet_cells_away, is_skimmed, .. } = walked;
        Ok(Tree {
            hides_focus: false,
            nodes,
            focus,
            offscreen,
            unread,
            sheet_cells_away,
            is_skimmed,
            web,
            is_loading,
        })
    }

    /// Wakes a browser, and reads in bulk where that pays. Gives [`Tree::web`].
    fn prepare(&self, reader: &Reader, options: &ReadOptions) -> Result<Option<PageAccess>> {
        let process = reader.window.app.process;
        let mut app_cache = self.app_cache.lock().get(&process).copied().unwrap_or_default();
        let web = match app_cache.woke {
            _ if !(options.web && reader.toolkit.is_browser) => None,
            Some(true) => Some(PageAccess::AlreadyOn),
            earlier => {
                // It may be busy, or show no page at all, so only the first read waits for one.
                let patience =
                    if earlier.is_none() { ATSPI_FIRST_PAGE_WAIT } else { Duration::ZERO };
                let woke = *app_cache.woke.insert(reader.wake_browser(patience)?);
                tracing::debug!(woke, "waited for the browser to describe a page");
                Some(if woke { PageAccess::Enabled } else { PageAccess::Unknown })
            }
        };
        let has_bulk = !reader.toolkit.tree.avoids_bulk_read;
        let is_all_wanted = options.reach == Reach::Everything && options.root.is_none();
        if has_bulk && (app_cache.bulk_size <= LARGEST_BULK || is_all_wanted) {
            app_cache.bulk_size = reader.learn_in_bulk()?;
        }
        let mut all = self.app_cache.lock();
        if all.insert(process, app_cache).is_none() {
            all.retain(|known, _| apps::process(known.pid) == Some(*known));
        }
        Ok(web)
    }
}

/// Clears the text of a label that wraps its control, since it only repeats that control's name.
fn clear_wrapping_labels(nodes: &mut [Node]) {
    for index in 1..nodes.len() {
        let (outer, inner) = (&nodes[index - 1], &nodes[index]);
        if outer.role == Role::StaticText && inner.depth > outer.depth && inner.label == outer.label
        {
            let outer = &mut nodes[index - 1];
            (outer.role, outer.label) = (Role::Group, String::new());
        }
    }
}
