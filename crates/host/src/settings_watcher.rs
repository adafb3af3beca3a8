//! Keeps up with what the person changes from outside: grants, settings, the pause, and files
//! of the host that were deleted.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use platform::{Notifier, Subscription};
use protocol::Error;

use crate::backend::AttachedDesktop;
use crate::folders::PAUSE_FILE;
use crate::grants::Grants;
use crate::server::Server;
use crate::settings::Settings;
use crate::stored::Stored;

/// How often to try again for a stop key. A desktop may offer shortcuts only some time after the
/// host has started, and does not say when.
const STOP_KEY_POLL: Duration = Duration::from_secs(3);
/// How long to wait after a deletion, so that a program which deletes a whole folder finishes
/// before anything is made in it again.
const DELETING_TIME: Duration = Duration::from_millis(100);

/// The thread that watches the state folder and the flags. Calls never rely on it: they read the
/// files themselves.
pub struct SettingsWatcher {
    server: Arc<Server>,
    changes: Notifier,
    files: Option<RecommendedWatcher>,
    watched: Vec<PathBuf>,
    has_seen_deletion: Arc<AtomicBool>,
    stop_key: Option<StopKeyBinding>,
}

impl SettingsWatcher {
    /// Starts watching. `changes` must also be notified when the back end finds its desktop, and
    /// when the host stops. The channel closes once the thread has ended.
    pub fn start(server: Arc<Server>, changes: Notifier) -> std::io::Result<Receiver<()>> {
        let has_seen_deletion = Arc::new(AtomicBool::new(false));
        let (notifier, deletion, socket) =
            (changes.clone(), has_seen_deletion.clone(), server.socket.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(notify::Event { kind, paths, .. }) = event else { return };
            let matters = |path: &Path| {
                let is_stored = [Grants::FILE, Settings::FILE].iter().any(|it| path.ends_with(it));
                is_stored || path.ends_with(PAUSE_FILE)
            };
            let is_move = matches!(kind, EventKind::Modify(ModifyKind::Name(_)));
            if kind.is_remove() || (is_move && !socket.exists()) {
                deletion.store(true, Ordering::SeqCst);
                notifier.notify();
            } else if !kind.is_access() && paths.iter().any(|it| matters(it)) {
                notifier.notify();
            }
        };
        let files = notify::recommended_watcher(on_event).ok();
        let (watched, stop_key) = (Vec::new(), None);
        let mut watcher = Self { server, changes, files, watched, has_seen_deletion, stop_key };
        // The stop key works before the first call is served.
        let mut seen_version = watcher.refresh();
        let (running, ended) = mpsc::channel();
        let work = move || {
            while !watcher.server.calls.is_draining() {
                watcher.wait(seen_version);
                seen_version = watcher.refresh();
                if watcher.has_seen_deletion.swap(false, Ordering::SeqCst) {
                    watcher.restore_files();
                }
            }
            drop((watcher, running));
        };
        std::thread::Builder::new().name("settings".into()).spawn(work).map(|_| ended)
    }

    fn wait(&self, seen_version: u64) {
        let lacks_key = self.server.stop_key.lock().is_none();
        if lacks_key && self.server.backend.attached().is_some() {
            self.changes.wait(seen_version, Instant::now() + STOP_KEY_POLL);
        } else {
            self.changes.wait_long(seen_version);
        }
    }

    fn refresh(&mut self) -> u64 {
        let seen_version = self.changes.version();
        self.watch_folders();
        if let Some(attached) = self.server.backend.attached() {
            // Reading the pause also has it remembered, in case its file is deleted.
            let _ = attached.flags.is_paused();
            let wanted = Settings::read(&self.server.config.state);
            attached.desktop.use_relays(wanted.as_ref().map_or(true, |settings| settings.relay));
            let binding = wanted.and_then(|settings| self.bind_stop_key(&attached, settings));
            // The person must never be left without a stop key.
            *self.server.stop_key.lock() =
                binding.or_else(|_| self.bind_stop_key(&attached, Settings::default())).ok();
        }
        #[cfg(target_os = "linux")]
        self.server
            .accessibility
            .switch_on_once_approved(&self.server.config, &*self.server.backend);
        self.server.view_changes.notify();
        seen_version
    }

    fn restore_files(&mut self) {
        std::thread::sleep(DELETING_TIME);
        self.server.restore_files();
        // A folder that was made anew needs a new watch.
        for folder in self.watched.drain(..) {
            self.files.as_mut().map(|watcher| watcher.unwatch(&folder));
        }
        self.watch_folders();
        self.changes.notify();
    }

    fn watch_folders(&mut self) {
        let Server { config, socket, backend, .. } = &*self.server;
        let flags = backend.attached().map(|attached| attached.flags.folder());
        let folders = [Some(config.state.clone()), socket.parent().map(Path::to_owned), flags];
        for folder in folders.into_iter().flatten() {
            if !self.watched.contains(&folder) {
                self.files.as_mut().map(|it| it.watch(&folder, RecursiveMode::NonRecursive));
                self.watched.push(folder);
                // No event reports what was deleted before the watch began.
                if !socket.exists() {
                    self.has_seen_deletion.store(true, Ordering::SeqCst);
                    self.changes.notify();
                }
            }
        }
    }

    /// Makes the settings' stop key pause all input, and returns the key's name.
    fn bind_stop_key(
        &mut self,
        attached: &Arc<AttachedDesktop>,
        settings: Settings,
    ) -> Result<String, Error> {
        // KWin can restart on the same socket, so its identity would not tell.
        let desktop = Arc::downgrade(attached);
        self.stop_key.take_if(|binding| !binding.desktop.ptr_eq(&desktop));
        let wanted = settings.stop_key.clone();
        if let Some(binding) = self.stop_key.as_ref().filter(|binding| binding.wanted == wanted) {
            return Ok(binding.name.clone());
        }
        let server = Arc::downgrade(&self.server);
        let pause = move || {
            let attached = server.upgrade().and_then(|server| server.backend.attached());
            attached.map(|attached| attached.flags.set_paused(true));
        };
        let (name, _held) = settings.hold_stop_key(&*attached.desktop, pause)?;
        Ok(self.stop_key.insert(StopKeyBinding { wanted, desktop, name, _held }).name.clone())
    }
}

/// The stop key as it is registered with one desktop.
struct StopKeyBinding {
    /// The key in the settings.
    wanted: String,
    desktop: Weak<AttachedDesktop>,
    name: String,
    _held: Subscription,
}
