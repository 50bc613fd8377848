//! The tools of `tools.json` as a Model Context Protocol server on standard input and output.

mod client;
mod place;
mod tool;

use std::{path::Path, time::Duration};

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProgressToken,
        ServerCapabilities, ServerConfig,
    },
    service::{Peer, RequestContext, ServerInitializeError},
};
use tokio::sync::watch;

use crate::{
    artifact::TRUST_BOUNDARY,
    error::{Error, Result, catch_panic},
    model::{Control, Progress},
    project::{Answer, Project, Request, STACK_BYTES},
    text,
};
use place::Place;
use tool::ToolEntry;

/// Sent in place of the root pair's protocol. These tools print source, so the agent need not read a map first.
const INTRODUCTION: &str = "\
For a task whose files you do not know yet, call project_map_context before searching or listing directories: it prints the likeliest source lines. \
project_map_pair returns any directory's index and map. Answers reflect the files as they are now, and need no init.";

/// How long an operation that was cut off by the client's leaving gets to finish the file that it is writing.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// Serves `root`, or else the project around the working directory, until the client closes standard input.
/// Every call opens its project anew, so a config edit counts at once and a bad one fails only the calls that meet it.
/// `render` turns an answer into a tool's text.
pub(super) fn serve(root: Option<&Path>, render: fn(Answer) -> String) -> Result<()> {
    let home = Place::at_start(root);
    let server = Server { tools: ToolEntry::all(home.is_some())?, home, render };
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

struct Server {
    tools: Vec<ToolEntry>,
    /// The project that the server was started for, if any.
    home: Option<Place>,
    render: fn(Answer) -> String,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        if self.home.is_none() {
            capabilities.experimental = Some([(client::CODEX_STATE.to_owned(), JsonObject::new())].into());
        }
        ServerConfig::new(capabilities)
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
        let result = match self.answer(tool, call.arguments.unwrap_or_default(), context).await {
            Ok(answer) => CallToolResult::success(content(&(self.render)(answer))),
            Err(error) => CallToolResult::error(content(&format!("{}: {error}", error.code()))),
        };
        Ok(result.into())
    }
}

impl Server {
    /// The answer names its root, so that an agent that has changed work trees can see which one it is about.
    async fn answer(
        &self,
        tool: &ToolEntry,
        arguments: JsonObject,
        context: RequestContext<RoleServer>,
    ) -> Result<Answer> {
        let (request, cwd) = tool.request(arguments)?;
        let homes: Vec<_> = match &self.home {
            Some(home) => vec![home.clone()],
            None => {
                client::folders(&context).await.iter().filter_map(|folder| Place::around(folder)).collect()
            }
        };
        let place = Place::of_call(&homes, cwd.as_deref(), &request)?;
        let note = place.note(cwd.is_none() && homes.first() == Some(&place));
        let is_named = place.is_named_by_answers();
        match run(place, request, context).await {
            Ok(answer) if is_named => Ok(answer),
            Ok(answer) => Ok(Answer { text: format!("{}\n{note}", answer.text), ..answer }),
            Err(Error::NotFound(message)) => Err(Error::NotFound(format!("{message}\n{note}"))),
            failure => failure,
        }
    }
}

/// Carries `request` out on another thread, with progress, until it is done or cancelled.
async fn run(place: Place, request: Request, context: RequestContext<RoleServer>) -> Result<Answer> {
    let (sender, receiver) = watch::channel(None);
    let control = Control::default()
        .with_progress(move |progress| sender.send_modify(|latest| *latest = Some(progress)));
    let worker_control = control.clone();
    let mut job = tokio::task::spawn_blocking(move || {
        catch_panic(|| Project { control: worker_control, ..place.open()? }.run(&request))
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
