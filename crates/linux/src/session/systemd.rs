//! The user's systemd, which knows the session's variables and starts programs within it.

use std::error::Error;
use std::ffi::OsStr;
use std::io::PipeReader;
use std::process::Command;
use std::time::UNIX_EPOCH;

use zbus::blocking::Connection;
use zbus::zvariant::{Fd, Value};

use super::{Variables, process_file, property, variables};

const SERVICE: &str = "org.freedesktop.systemd1";
const PATH: &str = "/org/freedesktop/systemd1";
const MANAGER: &str = "org.freedesktop.systemd1.Manager";

/// The session's variables as systemd has them. None without systemd, and in a container, whose
/// programs could not check a host outside it.
pub fn variables(bus: &Connection) -> Option<Variables> {
    let own_users = std::fs::read("/proc/self/uid_map").ok();
    process_file(bus, SERVICE, "comm")?;
    (process_file(bus, SERVICE, "uid_map") == own_users).then_some(())?;
    let entries: Vec<String> = property(bus, (SERVICE, PATH), (MANAGER, "Environment"))?;
    Some(variables::parse(entries.iter().map(String::as_bytes)))
}

/// Runs the command as a transient service, and gives its standard output.
pub fn start(
    bus: &Connection,
    name: &str,
    command: &Command,
) -> Result<PipeReader, Box<dyn Error>> {
    let text = |text: &OsStr| text.to_str().map(str::to_owned).ok_or("it is not UTF-8");
    let words = std::iter::once(OsStr::new(name)).chain(command.get_args());
    let words = words.map(text).collect::<Result<Vec<_>, _>>()?;
    let entry = |(name, value): (&OsStr, Option<&OsStr>)| {
        Some(format!("{}={}", name.to_str()?, value?.to_str()?))
    };
    let folder = command.get_current_dir().unwrap_or("/".as_ref());
    let (output, writer) = std::io::pipe()?;
    let properties = vec![
        ("ExecStart", Value::from(vec![(text(command.get_program())?, words, false)])),
        ("Environment", command.get_envs().filter_map(entry).collect::<Vec<_>>().into()),
        ("WorkingDirectory", text(folder.as_os_str())?.into()),
        ("StandardOutputFileDescriptor", Fd::from(&writer).into()),
        ("StandardError", "null".into()),
        // What it starts must outlive it: apps, the clipboard's holder and the watchdog.
        ("KillMode", "process".into()),
        ("CollectMode", "inactive-or-failed".into()),
    ];
    let unit = format!("{name}-{:x}.service", UNIX_EPOCH.elapsed()?.as_nanos());
    let other_units = Vec::<(&str, Vec<(&str, Value)>)>::new();
    let request = (unit, "fail", properties, other_units);
    bus.call_method(Some(SERVICE), PATH, Some(MANAGER), "StartTransientUnit", &request)?;
    Ok(output)
}
