//! The command line of `check-apps`.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::ValueEnum;
use client::Client;
use protocol::timing::MACOS_APP_CHECK_WAIT;
use protocol::{Code, Error, Rendering, Reply, Tool};
use serde_json::{Value, json};

use super::report::{self, Row};
use super::trial::{Machine, Trial, list};
use super::{browser, finder, textedit};
use crate::{note, print, system};

#[derive(clap::Args)]
pub struct CheckOptions {
    /// The apps to try; without any, all that are installed
    #[arg(value_name = "APP", ignore_case = true)]
    apps: Vec<AppName>,
    /// Where the report goes
    #[arg(long, value_name = "FILE", default_value = "desktop-tools-report.md")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum AppName {
    Textedit,
    Finder,
    Safari,
    Chrome,
}

struct ThisMac(Client);

impl Machine for ThisMac {
    fn call(&self, tool: &str, arguments: Value) -> Reply {
        Tool::find(tool)
            .map_or_else(Reply::failed, |tool| self.0.call(tool, arguments, Rendering::Json))
    }

    fn run(&self, command: &mut Command) -> bool {
        command.status().is_ok_and(|status| status.success())
    }

    fn is_running(&self, pid: u32) -> bool {
        macos::process::identity(pid).is_some()
    }

    fn show(&self, row: &Row) {
        print(row.line());
    }
}

/// Succeeds if no check found a fault.
pub fn run(CheckOptions { apps, output }: &CheckOptions) -> Result<ExitCode, Error> {
    let write = |text: &str| {
        std::fs::write(output, text).map_err(|cause| {
            Error::invalid(format!("{} cannot be written: {cause}.", output.display()))
        })
    };
    let mac = ThisMac(system::connect_for_call()?);
    // The host may first have to ask the person about this terminal.
    let listed = mac.call("apps", json!({ "installed": true }));
    listed.error().map_or(Ok(()), Err)?;
    write("")?;
    let has_chrome =
        list(&listed.data["installed"]).iter().any(|it| it["bundle_id"] == browser::CHROME);
    let is_wanted = |app: &&AppName| match apps.is_empty() {
        true => **app != AppName::Chrome || has_chrome,
        false => apps.contains(app),
    };
    note(
        "Leave the keyboard and the pointer alone for a few minutes, unless macOS asks something.",
    );
    let mut rows = Vec::new();
    for app in AppName::value_variants().iter().filter(is_wanted) {
        rows.extend(try_app(&mac, *app)?);
    }
    write(&report::render(&rows, &doctors_report()))?;
    note(format_args!(
        "The report is in {}. Read it, and attach it to an issue.",
        output.display()
    ));
    Ok(u8::from(rows.iter().any(Row::is_fault)).into())
}

fn try_app(machine: &dyn Machine, name: AppName) -> Result<Vec<Row>, Error> {
    let (app, checks): (_, fn(&Trial) -> _) = match name {
        AppName::Textedit => ("TextEdit", textedit::run),
        AppName::Finder => ("Finder", finder::run),
        AppName::Safari => ("Safari", browser::run_safari),
        AppName::Chrome => ("Chrome", browser::run_chrome),
    };
    let folder = tempfile::Builder::new().prefix("check-").rand_bytes(10).tempdir();
    let folder = folder
        .map_err(|cause| Error::new(Code::HostFault, format!("No folder can be made: {cause}.")))?;
    let trial = Trial {
        machine,
        app,
        word: folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        folder: folder.path().to_owned(),
        patience: MACOS_APP_CHECK_WAIT,
        rows: Default::default(),
    };
    if let Err(cause) = checks(&trial) {
        trial.give_up(&format!("{cause}."));
    }
    Ok(trial.rows.into_inner())
}

fn doctors_report() -> String {
    let ran = std::env::current_exe()
        .and_then(|it| Command::new(it).args(["doctor", "--report"]).output());
    ran.map_or_else(
        |cause| format!("doctor did not run: {cause}."),
        |it| String::from_utf8_lossy(&it.stdout).into_owned(),
    )
}
