//! `status` and `stop`: the person's controls, which need no approval.

use std::process::ExitCode;

use client::Client;
use protocol::{Code, Error, Reply, wire};
use serde_json::json;

use crate::{note, print};

pub fn connect() -> Result<Client, Error> {
    Client::connect(&wire::state_folder()?)
}

pub fn status() -> ExitCode {
    let (report, code) = match connect().and_then(|client| client.status()) {
        Ok(status) => (json!(status), ExitCode::SUCCESS),
        Err(error) => (Reply::failed(error).data, ExitCode::FAILURE),
    };
    print(format_args!("{report:#}"));
    code
}

pub fn stop() -> Result<ExitCode, Error> {
    match connect().and_then(|client| client.stop()) {
        Ok(()) => note("The host has stopped."),
        Err(error) if error.code == Code::HostNotRunning => note(error.message),
        Err(error) => return Err(error),
    }
    Ok(ExitCode::SUCCESS)
}
