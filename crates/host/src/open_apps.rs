//! The apps that have a window, for a tray to offer rules for.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{Desktop, Notifier, WindowKind};
use protocol::timing::INSTALLED_APPS_LIFETIME;

use crate::app::{AppIdentity, Catalogue, file_of};

/// The latest list, and when it was asked for. That time is None while it is being made.
pub struct OpenApps(Arc<Mutex<(Vec<AppIdentity>, Option<Instant>)>>);

impl Default for OpenApps {
    fn default() -> Self {
        let long_ago = Instant::now().checked_sub(INSTALLED_APPS_LIFETIME);
        Self(Arc::new(Mutex::new((Vec::new(), long_ago))))
    }
}

impl OpenApps {
    /// Returns the latest list at once, since a frozen desktop must not hold up the tray. An old one
    /// is made anew meanwhile, and `changes` is notified if it differs.
    pub fn latest(&self, desktop: &Arc<dyn Desktop>, changes: &Notifier) -> Vec<AppIdentity> {
        let mut state = self.0.lock();
        if let Some(made) = state.1.take_if(|made| made.elapsed() >= INSTALLED_APPS_LIFETIME) {
            let (shared, desktop, changes) = (self.0.clone(), desktop.clone(), changes.clone());
            let renew = move || {
                let apps = list(&*desktop);
                let earlier =
                    std::mem::replace(&mut *shared.lock(), (apps.clone(), Some(Instant::now())));
                if earlier.0 != apps {
                    changes.notify();
                }
            };
            state.1 =
                std::thread::Builder::new().name("apps".into()).spawn(renew).err().map(|_| made);
        }
        state.0.clone()
    }
}

fn list(desktop: &dyn Desktop) -> Vec<AppIdentity> {
    let (catalogue, mut windows) = (Catalogue::current(), desktop.windows().unwrap_or_default());
    windows.retain(|window| window.kind == WindowKind::Normal);
    let files = windows.iter().filter_map(|window| file_of(window.app.process));
    let mut apps = Vec::from_iter(files.map(|file| catalogue.identify(&file)));
    apps.retain(|app| !app.is_unidentified());
    apps.sort_by(|one, other| one.key.cmp(&other.key));
    apps.dedup_by(|one, other| one.is(other));
    apps
}
