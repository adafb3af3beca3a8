//! Answers MCP requests from the tool table and the host.

use std::sync::Arc;

use protocol::{Code, Error, INSTRUCTIONS, Rendering, Reply, Tool};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::task::{JoinError, spawn_blocking};

use super::ToolList;
use crate::lazy_client::LazyClient;

pub struct McpServer {
    connection: Arc<LazyClient>,
    rendering: Rendering,
    tool_list: ToolList,
    /// Held by an action until its reply. Waiters get it in the order in which they asked.
    turn: Mutex<()>,
}

impl McpServer {
    pub fn new(connection: Arc<LazyClient>, rendering: Rendering, tool_list: ToolList) -> Self {
        Self { connection, rendering, tool_list, turn: Mutex::default() }
    }

    async fn call(
        &self,
        tool: &'static Tool,
        arguments: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<Reply, JoinError> {
        let effect = tool.effect(&arguments);
        let _turn = if effect.only_reads() { None } else { Some(self.turn.lock().await) };
        let (connection, rendering, cancelled) =
            (self.connection.clone(), self.rendering, context.ct.clone());
        let label = context.client_info().map(|info| info.title.unwrap_or(info.name));
        let sent = spawn_blocking(move || {
            let client = connection.client(label)?;
            if cancelled.is_cancelled() {
                return Err(Error::from(Code::Cancelled));
            }
            Ok(client.send(tool, arguments, rendering))
        });
        let call = match sent.await? {
            Ok(call) => call,
            Err(error) => return Ok(effect.rejection(error)),
        };
        let canceller = call.canceller();
        let mut reply = spawn_blocking(move || call.wait());
        if let Some(reply) = context.ct.run_until_cancelled(&mut reply).await {
            return reply;
        }
        spawn_blocking(move || canceller.cancel());
        reply.await
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("desktop-tools", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tool_list.tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = Tool::find(&request.name)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), Some(json!(error))))?;
        let arguments = request.arguments.map_or(Value::Null, Value::Object);
        let reply = self.call(tool, arguments, &context).await;
        let reply = reply.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        Ok(result(reply).into())
    }
}

/// A reply as an MCP result. It has no `structuredContent`, which makes several clients hide the
/// text or the picture.
pub fn result(reply: Reply) -> CallToolResult {
    let is_error = reply.is_error();
    let texts = reply.text_blocks().into_iter().map(ContentBlock::text);
    let picture = reply.image.map(|image| ContentBlock::image(image.data, image.mime_type));
    let content = texts.chain(picture).collect();
    if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}
