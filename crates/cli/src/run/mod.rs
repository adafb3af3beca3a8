//! `run`: a file of steps, shown as it goes.

pub mod file;
mod junit;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use protocol::{Code, Error, Tool};

use self::file::{Fault, StepsFile};
use self::junit::{Case, Verdict};
use self::report::Report;
use crate::headless::Name;
use crate::lazy_client::{HostLocation, LazyClient};
use crate::trace::{Earlier, TraceWriter};
use crate::{exit_code, note, system};

#[derive(clap::Args)]
#[command(after_help = exit_code::HELP)]
pub struct RunOptions {
    /// The arguments of `steps` as JSON, which may have comments; `-` is standard input
    file: PathBuf,
    /// Run it on a private desktop of its own
    #[arg(long)]
    pub headless: bool,
    /// Record the run in this folder
    #[arg(long, value_name = "FOLDER")]
    trace: Option<PathBuf>,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(options: &RunOptions, desktop: Option<Name>) -> Result<ExitCode, Error> {
    let (code, cases) = match StepsFile::read(&options.file) {
        Err(fault) => file_fault(options, fault),
        Ok(file) => run_file(options, desktop, &file).unwrap_or_else(|error| {
            note(&error);
            (1, vec![failed_start(error.code, error.to_string())])
        }),
    };
    if let Some(path) = &options.junit {
        let xml = junit::render(&options.file.to_string_lossy(), &cases);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.and_then(|()| std::fs::write(path, xml)).map_err(|cause| {
            Error::invalid(format!("{} cannot be written: {cause}.", path.display()))
        })?;
    }
    Ok(code.into())
}

fn run_file(
    options: &RunOptions,
    desktop: Option<Name>,
    file: &StepsFile,
) -> Result<(u8, Vec<Case>), Error> {
    let location = match options.headless {
        true => system::offers_private_desktops().map(|()| HostLocation::Private),
        false => HostLocation::of(desktop),
    }?;
    let trace = options.trace.as_deref().map(|it| TraceWriter::open(it, Earlier::Replace));
    let connection = LazyClient::new(location, None).traced(trace.transpose()?);
    let call = connection.client(None)?.send_stepwise(Tool::find("steps")?, file.arguments.clone());
    let mut report = Report::new(file);
    let reply = call.follow(|step| report.step(step));
    match reply.error().filter(|_| report.is_empty()) {
        Some(error)
            if error.code == Code::InvalidArguments || file.line_in(&error.message).is_some() =>
        {
            Ok(file_fault(options, (file.line_in(&error.message), error.to_string())))
        }
        _ => Ok(report.finish(&reply)),
    }
}

fn file_fault(options: &RunOptions, (line, message): Fault) -> (u8, Vec<Case>) {
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    let message = format!("{}{line}: {message}", options.file.display());
    note(&message);
    (exit_code::USAGE, vec![failed_start(Code::InvalidArguments, message)])
}

fn failed_start(code: Code, message: String) -> Case {
    let verdict = Verdict::Failed { code: code.to_string(), details: message.clone(), message };
    Case { name: "The run starts".into(), duration_ms: 0, verdict }
}
