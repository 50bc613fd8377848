//! The tools of `tools.json` as a Model Context Protocol server on standard input and output.

use std::{sync::Arc, time::Duration};

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProgressToken,
        ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::{Peer, RequestContext, ServerInitializeError},
};
use serde::Deserialize;
use tokio::sync::watch;

use crate::{
    artifact::TRUST_BOUNDARY,
    error::{Error, Result, catch_panic},
    model::{Control, Progress},
    project::{Answer, Arguments, Project, Request, STACK_BYTES},
    text,
};

const TOOLS: &str = include_str!("../../tools.json");

/// Stands in for the protocol: an agent with these tools needs no map before the source that they print.
const INTRODUCTION: &str = "\
For a task whose files you do not know yet, call project_map_context before searching or listing directories: it prints the likeliest source lines. \
project_map_pair returns any directory's index and map. Answers reflect the files as they are now, and need no init.";

/// How long an operation that was cut off by the client's leaving gets to finish the file that it is writing.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// Serves until the client closes standard input. `open` runs for every call, so a config edit counts at once
/// and a bad one fails only the calls that meet it. `render` turns an answer into a tool's text.
pub(super) fn serve(
    open: impl Fn() -> Result<Project> + Send + Sync + 'static,
    render: fn(Answer) -> String,
) -> Result<()> {
    let mut tools: Vec<ToolEntry> =
        serde_json::from_str(TOOLS).map_err(|error| Error::Internal(format!("tools.json: {error}")))?;
    tools.retain(|tool| tool.hosts.iter().any(|host| host == "mcp"));
    let server = Server { tools, open: Arc::new(open), render };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()
        .map_err(Error::io("the MCP server"))?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(service) => {
                service.waiting().await.map(drop).map_err(|error| Error::Internal(error.to_string()))
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::Usage(format!("the MCP handshake failed: {error}"))),
        }
    });
    runtime.shutdown_timeout(SHUTDOWN_GRACE);
    outcome
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolEntry {
    name: String,
    label: String,
    operation: String,
    description: String,
    parameters: Arc<JsonObject>,
    read_only: bool,
    hosts: Vec<String>,
}

struct Server {
    tools: Vec<ToolEntry>,
    open: Arc<dyn Fn() -> Result<Project> + Send + Sync>,
    render: fn(Answer) -> String,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("project-map", env!("CARGO_PKG_VERSION")))
            .with_instructions([INTRODUCTION, TRUST_BOUNDARY].join("\n"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(ToolEntry::describe).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == call.name) else {
            let message = format!("there is no tool named {}", text::safe_line(&call.name, 60));
            return Err(ErrorData::invalid_params(message, None));
        };
        // A failure goes back as the tool's result, where the agent can read it and try again.
        let content = |text: &str| vec![ContentBlock::text(text::printable(text))];
        let result = match self.run(tool, call.arguments.unwrap_or_default(), context).await {
            Ok(answer) => CallToolResult::success(content(&(self.render)(answer))),
            Err(error) => CallToolResult::error(content(&format!("{}: {error}", error.code()))),
        };
        Ok(result.into())
    }
}

impl Server {
    async fn run(
        &self,
        tool: &ToolEntry,
        arguments: JsonObject,
        context: RequestContext<RoleServer>,
    ) -> Result<Answer> {
        let request = tool.request(arguments)?;
        let (sender, receiver) = watch::channel(None);
        let control = Control::default()
            .with_progress(move |progress| sender.send_modify(|latest| *latest = Some(progress)));
        let (open, worker_control) = (self.open.clone(), control.clone());
        let mut job = tokio::task::spawn_blocking(move || {
            catch_panic(|| Project { control: worker_control, ..open()? }.run(&request))
        });
        let token = context.meta.get_progress_token();
        let interruption = async {
            tokio::select! {
                () = context.ct.cancelled() => {}
                () = relay_progress(receiver, &context.peer, token) => context.ct.cancelled().await,
            }
            control.abort();
        };
        let finished = tokio::select! {
            finished = &mut job => finished,
            () = interruption => job.await,
        };
        finished.map_err(|error| Error::Internal(error.to_string()))?
    }
}

impl ToolEntry {
    fn describe(&self) -> Tool {
        // The writers touch only our own files, but reach out to a model if the user has chosen one.
        let annotations = ToolAnnotations::with_title(&self.label)
            .read_only(self.read_only)
            .destructive(false)
            .idempotent(true)
            .open_world(!self.read_only);
        Tool::new(self.name.clone(), self.description.clone(), self.parameters.clone())
            .with_title(&self.label)
            .with_annotations(annotations)
    }

    /// What the JS API would take for config is refused here: an agent chooses neither root nor model.
    fn request(&self, arguments: JsonObject) -> Result<Request> {
        let properties = self.parameters.get("properties").and_then(|properties| properties.as_object());
        let known: Vec<_> = properties.into_iter().flat_map(|map| map.keys().map(String::as_str)).collect();
        if let Some(unknown) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
            let (tool, unknown, known) = (&self.name, text::safe_line(unknown, 60), known.join(", "));
            return Err(Error::Usage(format!("{tool} has no argument `{unknown}`; it takes: {known}")));
        }
        Request::parse(&self.operation, &mut Arguments(arguments))
    }
}

/// Sends the latest progress whenever the client has taken the last. The protocol wants a number that only
/// grows, so each phase counts on from the end of the one before.
async fn relay_progress(
    mut receiver: watch::Receiver<Option<Progress>>,
    peer: &Peer<RoleServer>,
    token: Option<ProgressToken>,
) {
    let Some(token) = token else { return };
    let (mut last, mut start) = (None::<Progress>, 0);
    while receiver.changed().await.is_ok() {
        let Some(progress @ Progress { phase, done, total }) = *receiver.borrow_and_update() else {
            continue;
        };
        match last {
            Some(last) if last.phase != phase || last.total != total => start += last.total + 1,
            Some(last) if last.done >= done => continue,
            _ => {}
        }
        last = Some(progress);
        let notification = ProgressNotificationParam::new(token.clone(), (start + done) as f64)
            .with_total((start + total) as f64)
            .with_message(format!("{} {done}/{total}", phase.label()));
        if peer.notify_progress(notification).await.is_err() {
            return;
        }
    }
}
