//! `trace`: a recorded run, and what can be made of it.

mod folder;
pub mod page;
mod steps;
pub mod timeline;

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use protocol::Error;

#[cfg(target_os = "linux")]
pub use self::folder::picture_name;
pub use self::folder::{Earlier, TraceWriter};
use self::timeline::Timeline;
use crate::{note, print};

#[derive(clap::Subcommand)]
pub enum TraceCommand {
    /// Make one page of a trace, which needs no other file
    Html {
        folder: PathBuf,
        /// Where to write the page
        #[arg(long, short, value_name = "FILE", default_value = "trace.html")]
        output: PathBuf,
    },
    /// Print a trace as a file for `run`, with names for ids and checks for what changed
    Steps { folder: PathBuf },
}

pub fn run(command: &TraceCommand) -> Result<ExitCode, Error> {
    let (TraceCommand::Html { folder, .. } | TraceCommand::Steps { folder }) = command;
    let mut timeline = Timeline::default();
    folder::read(folder, |event| drop(timeline.add(event)))?;
    match command {
        TraceCommand::Steps { .. } => print(steps::render(&timeline)?),
        TraceCommand::Html { output, .. } => {
            let page = page::of_trace(&timeline, |name| folder::picture(folder, name))?;
            write_private(output, &page).map_err(|cause| {
                Error::invalid(format!("{} cannot be written: {cause}.", output.display()))
            })?;
            note(format_args!("The page is {}", output.display()));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_private(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = folder::private_file().write(true).truncate(true).open(path)?;
    if file.metadata()?.is_file() {
        file.set_permissions(PermissionsExt::from_mode(0o600))?;
    }
    file.write_all(text.as_bytes())
}
