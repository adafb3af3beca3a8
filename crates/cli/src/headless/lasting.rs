//! `headless start`, `list` and `stop`, and running a command inside a named desktop.

use std::io::IsTerminal;
use std::os::unix::process::CommandExt;
use std::process::{ExitCode, Stdio};

use protocol::{Code, Error};
use serde_json::json;

use super::named::{self, Name, Record};
use super::owner::{self, StartOptions};
use crate::{note, print, readiness};

#[derive(clap::Subcommand)]
pub enum HeadlessCommand {
    /// Start a private desktop that lasts until it is stopped
    Start {
        #[command(flatten)]
        options: StartOptions,
        /// Print the desktop as JSON, and keep it only until standard input closes
        #[arg(long)]
        attached: bool,
        /// Be the desktop's owner, and print whether it started
        #[arg(long, hide = true)]
        owner: bool,
    },
    /// List the private desktops that have a name
    List {
        /// Print JSON lines on a terminal too
        #[arg(long)]
        json: bool,
    },
    /// End a private desktop with all that runs on it, and keep its logs
    Stop { name: Name },
}

pub fn run(command: HeadlessCommand) -> Result<ExitCode, Error> {
    match command {
        HeadlessCommand::Start { options, owner: true, .. } => {
            let _ = rustix::process::setsid();
            let _ = std::env::set_current_dir("/");
            let owned = owner::own(&options, false, |record| readiness::report(Ok(record)));
            owned.inspect_err(|error| readiness::report::<()>(Err(error)))?;
        }
        HeadlessCommand::Start { options, attached: true, .. } => {
            owner::own(&options, true, |record| print(json!(record)))?;
        }
        HeadlessCommand::Start { options, .. } => start(&options)?,
        HeadlessCommand::List { json } => {
            for record in named::running()? {
                let Record { name, size, logs, .. } = &record;
                match json || !std::io::stdout().is_terminal() {
                    true => print(json!(record)),
                    false => print(format_args!("{name:<20} {size:<10} {}", logs.display())),
                }
            }
        }
        HeadlessCommand::Stop { name } => {
            name.stop()?;
            note(format_args!(
                "The desktop {name} has stopped. Its logs are in {}.",
                name.logs()?.display()
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn start(StartOptions { name, size, trace }: &StartOptions) -> Result<(), Error> {
    let words = ["headless", "start", "--owner", &name.to_string(), "--size", &size.to_string()];
    let mut command = readiness::this_program(&words);
    if let Some(folder) = trace {
        command.arg("--trace").arg(std::path::absolute(folder).map_err(super::cannot_start)?);
    }
    #[cfg(target_os = "linux")]
    crate::system::close_inherited_files(&mut command);
    readiness::start::<Record>(&mut command, Code::HeadlessFailed)?;
    note(format_args!(
        "The desktop {name} is ready. Pass `--desktop {name}`, or set DESKTOP_TOOLS_DESKTOP={name}."
    ));
    Ok(())
}

/// Runs this command anew with the desktop's environment, unless it has that already.
pub fn enter(name: &Name) -> Result<(), Error> {
    let address = name.find()?.address;
    let is_set = |(name, value): &(&str, String)| std::env::var(name).as_ref() == Ok(value);
    if address.variables().iter().all(is_set) {
        return Ok(());
    }
    let mut command = readiness::this_program(&[]);
    command.args(crate::command_line().into_iter().skip(1));
    command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).stderr(Stdio::inherit());
    let cause = address.enter(&mut command).exec();
    Err(Error::new(Code::HeadlessFailed, format!("This program cannot be run anew: {cause}.")))
}
