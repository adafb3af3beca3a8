//! Apps, running and installed.

mod entries;
mod handlers;
pub mod kinds;
mod launch;
mod launchable;
mod pinned;
mod proc;
mod sandbox;

use platform::{App, Process};

pub use self::handlers::handler;
pub use self::launch::launch;
pub use self::launchable::launchable;
pub use self::pinned::{installed, pinned};
use self::proc::Stat;
pub use self::sandbox::bus_proxy;

/// The live process with this pid. A zombie is not live.
pub fn process(pid: u32) -> Option<Process> {
    Stat::of(pid).filter(Stat::is_live).map(|stat| stat.process)
}

/// Whether a signal or a debugger has stopped the process.
pub fn is_stopped(pid: u32) -> bool {
    Stat::of(pid).is_some_and(|stat| stat.is_stopped())
}

/// Names a live process by its window's instance and class, either of which may be empty.
pub fn app(pid: u32, instance: &str, class: &str) -> Option<App> {
    let stat = Stat::of(pid).filter(Stat::is_live)?;
    let installed = entries::installed();
    let entry = entries::for_class(&installed, instance, class)
        .or_else(|| entries::for_program(&installed, &proc::executable(pid)?));
    let class = [class, instance].into_iter().find(|name| !name.is_empty()).map(str::to_owned);
    let (name, bundle_id) = match entry {
        Some(entry) => (entry.name.clone(), Some(entry.id.clone())),
        None => (class.clone().unwrap_or(stat.name), class),
    };
    Some(App { process: stat.process, name, bundle_id })
}
