//! Apps, running and installed.

pub mod describing;
mod entries;
mod handlers;
pub mod identifying;
pub mod kinds;
mod launch;
mod launchable;
mod maps;
mod output;
mod pinned;
mod proc;
mod profiles;
mod sandbox;

use std::time::Duration;

use platform::{App, Process};
use rustix::time::{ClockId, clock_gettime};

pub use self::handlers::handler;
pub use self::launch::{in_folders, launch, on_path};
pub use self::launchable::launchable;
pub use self::maps::{MappedFile, has_library, mapped_files};
pub use self::pinned::{installed, pinned};
pub use self::proc::{Stat, own_processes, variable};
pub use self::sandbox::bus_proxy;

/// The live process with this pid. A zombie is not live.
pub fn process(pid: u32) -> Option<Process> {
    Stat::of(pid).filter(Stat::is_live).map(|stat| stat.process)
}

/// The name that the kernel has for the process. Empty if it has ended.
pub fn short_name(pid: u32) -> String {
    Stat::of(pid).map(|stat| stat.name).unwrap_or_default()
}

/// How long ago the process started.
pub fn age(process: Process) -> Duration {
    let since_boot = clock_gettime(ClockId::Boottime).try_into().unwrap_or(Duration::ZERO);
    since_boot.saturating_sub(Duration::from_micros(process.started))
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
