//! Starts each program of a private desktop, and returns once it says that it is ready.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use protocol::{Code, Error};
use rustix::process::Pid;

use super::{DesktopAddress, Size, cannot_start};
use crate::readiness;

/// Each program with its package on Debian and Ubuntu.
const PROGRAMS: [(&str, &str); 3] =
    [("Xvfb", "xvfb"), ("dbus-daemon", "dbus-daemon"), ("openbox", "openbox")];
const DISPLAY_ATTEMPTS: usize = 3;

/// Says whether the programs are installed.
pub fn check() -> Result<String, Error> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found =
        |program: &str| std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    let (programs, packages): (Vec<_>, Vec<_>) =
        PROGRAMS.into_iter().filter(|(program, _)| !found(program)).unzip();
    if programs.is_empty() {
        return Ok(PROGRAMS.map(|(program, _)| program).join(", "));
    }
    Err(missing(&programs.join(", "), &packages.join(" ")))
}

fn missing(what: &str, packages: &str) -> Error {
    Error::new(Code::HeadlessFailed, format!("A private desktop needs {what}."))
        .with_hint(format!("On Debian or Ubuntu, run `sudo apt-get install {packages}`."))
}

pub fn display_server(folder: &Path, size: Size) -> Result<(DesktopAddress, Pid), Error> {
    let mut started = Err(cannot_start("no display number is free"));
    // Two desktops that start at once may pick one number, and then one server gives up.
    for display in free_displays().take(DISPLAY_ATTEMPTS) {
        let address = DesktopAddress { folder: folder.to_owned(), display };
        write_cookie(&address)?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.arg(format!(":{display}")).arg("-auth").arg(address.cookie());
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-s", "0"]);
        xvfb.args(["-screen", "0", &format!("{size}x24")]);
        started = start(&address, &mut xvfb).map(|pid| (address, pid));
        if started.is_ok() {
            break;
        }
    }
    started
}

/// Display numbers that no server seems to use. Left to choose, Xvfb starts at :0 and replaces the
/// socket file of any server that it cannot see listening, such as the person's own when we run in
/// a container.
fn free_displays() -> impl Iterator<Item = u32> {
    (100 + std::process::id() % 800..2000).filter(|number| {
        let traces = [format!("/tmp/.X11-unix/X{number}"), format!("/tmp/.X{number}-lock")];
        !traces.iter().any(|trace| Path::new(trace).exists())
    })
}

/// Writes the display's cookie as one Xauthority entry: an address family, then counted address,
/// display, scheme and secret.
fn write_cookie(address: &DesktopAddress) -> Result<(), Error> {
    const ANY_FAMILY: u16 = 0xffff;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(cannot_start)?;
    let mut entry = ANY_FAMILY.to_be_bytes().to_vec();
    for field in [b"", address.display.to_string().as_bytes(), b"MIT-MAGIC-COOKIE-1", &secret] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    fs::write(address.cookie(), entry).map_err(cannot_start)
}

pub fn session_bus(address: &DesktopAddress) -> Result<(), Error> {
    let mut daemon = Command::new("dbus-daemon");
    daemon.args(["--session", "--nofork", "--print-address", "--address", &address.bus_address()]);
    // For the services that it starts: dbus-broker needs systemd, and a mount would outlive us.
    daemon.env("ATSPI_DBUS_IMPLEMENTATION", "dbus-daemon").env("GVFS_DISABLE_FUSE", "1");
    // The apps that the host launches get this process's variables.
    daemon.envs(address.own_profiles().map_err(cannot_start)?);
    start(address, &mut daemon).map(drop)
}

/// Starts the accessibility bus by asking for its address. The session bus starts it on demand,
/// from wherever the system keeps its launcher.
pub fn accessibility_bus(address: &DesktopAddress) -> Result<(), Error> {
    let ask = || {
        let bus = zbus::blocking::connection::Builder::address(&*address.bus_address())?.build()?;
        let name = Some("org.a11y.Bus");
        bus.call_method(name, "/org/a11y/bus", name, "GetAddress", &())
    };
    ask().map(drop).map_err(|cause| missing(&format!("AT-SPI ({cause})"), "at-spi2-core"))
}

pub fn window_manager(address: &DesktopAddress) -> Result<(), Error> {
    let mut openbox = Command::new("openbox");
    openbox.args(["--sm-disable", "--startup", "echo ready"]);
    openbox.env("XDG_CONFIG_HOME", &address.folder).env("XDG_CACHE_HOME", &address.folder);
    start(address, &mut openbox).map(drop)
}

fn start(address: &DesktopAddress, command: &mut Command) -> Result<Pid, Error> {
    let name = command.get_program().display().to_string();
    let log = address.state().join(format!("{name}.log"));
    let errors = File::create(&log).map_err(cannot_start)?;
    address.enter(command).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors);
    // Apps end with their display, even if all our own processes are killed at once.
    #[cfg(target_os = "linux")]
    host::process::end_with_this_thread(command, rustix::process::Signal::TERM);
    let mut child =
        command.spawn().map_err(|cause| cannot_start(format_args!("{name}: {cause}")))?;
    readiness::first_line(&mut child).map(|_| Pid::from_child(&child)).ok_or_else(|| {
        let said = fs::read_to_string(&log).unwrap_or_default();
        cannot_start(format_args!("{name} did not become ready, and said {:.600?}", said.trim()))
    })
}
