//! `mcp`: the operations as tools of an MCP server on stdio.

mod schema;
mod tools;
mod transport;

use crate::model::error::{Code, Result};
use crate::text::{clean, secrets};
use crate::workspace::{Context, Workspace};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

const INSTRUCTIONS: &str = "This project's memory between sessions. Call resume first, recall before a task, and note for what the user lays down. Call new when a handoff is due and before you stop.";

struct Server(Context);

/// The argument that names the caller's project, where the server cannot know it.
const PROJECT: &str = "project";

impl Server {
    /// Cline keeps one server for all projects, and says nothing of which one is calling.
    fn is_shared(&self, request: &RequestContext<RoleServer>) -> bool {
        let client = request.peer.peer_info().map(|info| info.client_info.name.to_lowercase());
        client.is_some_and(|name| name.contains("cline"))
            && !self.0.origin.dir.as_ref().is_some_and(|dir| dir.is_absolute())
    }

    /// Opened for each call, so that a change of the settings or a new store is seen.
    fn open(&self, is_shared: bool, arguments: &mut JsonObject) -> Result<Workspace> {
        let mut context = self.0.clone();
        if is_shared {
            let named = arguments
                .remove(PROJECT)
                .and_then(|path| path.as_str().map(std::path::PathBuf::from));
            context.origin.cwd = named.filter(|path| path.is_absolute() && crate::io::store::files::is_folder(path)).ok_or_else(|| {
                Code::Usage.error(format!("this server is shared by all projects, so give `{PROJECT}`, the absolute path of your workspace"))
            })?;
        }
        Workspace::open(context)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new("handoff", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity)
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let described = |tool: schema::Tool| match self.is_shared(&context) {
            true => tool.requiring(PROJECT, "The absolute path of your workspace"),
            false => tool.described,
        };
        Ok(ListToolsResult::with_all_items(tools::all().into_iter().map(described).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = tools::all().into_iter().find(|tool| tool.described.name == request.name)
        else {
            return Err(ErrorData::invalid_params(
                format!("there is no tool `{}`", request.name),
                None,
            ));
        };
        let mut arguments = request.arguments.unwrap_or_default();
        let outcome = self.open(self.is_shared(&context), &mut arguments).and_then(|ws| {
            let text = tool.call(&ws, arguments)?;
            Ok(ws
                .take_warnings()
                .iter()
                .fold(text, |text, warning| format!("{text}warning: {warning}\n")))
        });
        let content = |text: &str| vec![ContentBlock::text(secrets::mask(&clean::defused(text)))];
        Ok(outcome
            .map_or_else(
                |error| CallToolResult::error(content(&error.to_string())),
                |text| CallToolResult::success(content(&text)),
            )
            .into())
    }
}

/// Serves until stdin closes.
pub fn serve(context: Context) -> Result<()> {
    let fail =
        |error: &dyn std::fmt::Display| Code::Io.error(format!("the MCP server stopped: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|error| fail(&error))?;
    runtime.block_on(async {
        match Server(context).serve(transport::Stdio::start()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| fail(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(fail(&error)),
        }
    })
}
