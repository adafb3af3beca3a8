//! `mcp`: the tools over MCP on standard input and output. Only this module knows the MCP SDK.

mod server;
mod stdio;
mod tool_list;

use std::process::ExitCode;
use std::sync::Arc;

use protocol::timing::MCP_LAST_REPLIES_LIMIT;
use protocol::{Code, Error, INSTRUCTIONS, Rendering};
use rmcp::ServiceExt;
use rustix::process::getppid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tokio::sync::Notify;
use tokio::time::timeout;

use server::McpServer;
use stdio::StdioTransport;

pub use self::server::result;
pub use self::tool_list::ToolList;
use crate::lazy_client::LazyClient;

pub fn print_contract(tool_list: ToolList) -> ExitCode {
    crate::print(serde_json::json!({ "tools": tool_list.tools(), "instructions": INSTRUCTIONS }));
    ExitCode::SUCCESS
}

pub fn run(
    rendering: Rendering,
    tool_list: ToolList,
    connection: LazyClient,
) -> Result<ExitCode, Error> {
    // SAFETY: no thread has been started yet.
    #[allow(unsafe_code)]
    unsafe {
        crate::setup::variables::forget_unset();
    }
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(Code::MalformedRequest, format!("The MCP session failed: {cause}."))
    };
    // With one thread, handlers start in the order in which their requests came.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|cause| failed(&cause))?;
    let connection = Arc::new(connection);
    let exit = Arc::new(Notify::new());
    exit_when_orphaned(exit.clone());
    exit_on_signal(exit.clone());
    let (stdio, input_ended) = StdioTransport::open();
    let session = async {
        match McpServer::new(connection.clone(), rendering, tool_list).serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    };
    let ended = runtime.block_on(async {
        tokio::pin!(session);
        tokio::select! {
            ended = &mut session => ended,
            _ = input_ended => timeout(MCP_LAST_REPLIES_LIMIT, session).await.unwrap_or(Ok(())),
            () = exit.notified() => Ok(()),
        }
    });
    runtime.shutdown_background();
    connection.close();
    ended.map(|()| ExitCode::SUCCESS)
}

/// Notifies `exit` when the parent process ends. Our input stays open after the agent's death if
/// another of its children inherited the pipe. A parent-death signal would not do: it also comes
/// when only the thread that started us ends.
fn exit_when_orphaned(exit: Arc<Notify>) {
    let Some(parent) = getppid() else { return };
    std::thread::spawn(move || {
        if host::process::wait_for_any(&[parent], None).is_ok() || getppid() != Some(parent) {
            exit.notify_one();
        }
    });
}

fn exit_on_signal(exit: Arc<Notify>) {
    let Ok(mut signals) = Signals::new([SIGTERM, SIGINT, SIGHUP]) else { return };
    std::thread::spawn(move || {
        signals.forever().next();
        exit.notify_one();
    });
}
