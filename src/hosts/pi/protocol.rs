//! What Pi's wiring tells the session, and what it is told to do. `lib/pi-session.js` has the same types.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    config::Settings,
    inject::{Block, Versions},
};

/// Something that happened, and the state of Pi at that moment.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// Pi's working directory.
    pub cwd: PathBuf,
    /// Whether the user can be asked.
    pub has_ui: bool,
    /// The model that the agent runs on.
    pub model: Option<Model>,
    /// The answers to the [`Question`]s that earlier tries of this event came back with.
    #[serde(default)]
    pub answers: Answers,
    /// What happened.
    pub what: EventKind,
}

/// One of Pi's models.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    /// As provider/name.
    pub name: String,
    /// Its context window; 0 if unknown.
    pub window: usize,
    /// Dollars for a million tokens sent, and for a million received.
    pub prices: [f64; 2],
    /// Whether it runs on the user's own hardware.
    pub is_local: bool,
}

/// What happened in Pi.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EventKind {
    /// The session began, or was resumed or reloaded.
    Start { saved: Option<Saved>, history: History },
    /// A run is about to begin. `conversation` is the text that the model still sees.
    Prompt { text: String, history: History, conversation: String },
    /// The user or the agent said this.
    Said { text: String },
    /// Messages with these roles are about to go to the model.
    Request { roles: Vec<String>, history: History },
    /// This JSON is the body of that request.
    Sent { body: String },
    /// A tool is about to run.
    ToolCall { tool: String, path: Option<String> },
    /// A tool has run.
    ToolResult { tool: String, path: Option<String> },
    /// A reply and its tools are done.
    TurnEnd { goes_on: bool, history: History },
    /// The user runs a shell command.
    UserShell,
    /// The agent calls one of our tools.
    Tool { operation: String, arguments: Map<String, Value> },
    /// The user gives `/project-map` this line.
    Command { line: String },
    /// The user has typed this much of such a line.
    Complete { line: String },
    /// The wiring wants to hear when the refresh has ended.
    AwaitRefresh,
    /// The session ends.
    Shutdown,
}

/// Our traces on the current branch of the conversation. Pi's record is the only one, so resuming, forking,
/// compacting and moving in the tree need no handling of their own.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// The last block since the last compaction.
    pub block: Option<Block>,
    /// What each note since that block covered.
    pub noted: Vec<Versions>,
    /// Whether the model has replied since the last compaction.
    pub has_reply: bool,
    /// The topics of our messages that the model still sees.
    pub told: Vec<String>,
}

/// What outlasts a resume or a reload.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// The mode and budget that the user set for this session.
    pub settings: Settings,
    /// The tokens spent on summaries.
    pub spent: usize,
}

/// What must be known before an event can be handled. The wiring sends the event again, with the answer.
#[derive(Serialize)]
#[serde(tag = "id", rename_all = "camelCase")]
pub enum Question {
    /// May the project be mapped?
    Consent { title: String, options: [&'static str; 3] },
    /// May a model write summaries?
    Summaries { title: String, options: [&'static str; 2] },
    /// What does Pi know of this model? It is the one that `llm` events then go to.
    Writer { name: String },
}

/// The answers so far.
#[derive(Default, Deserialize)]
pub struct Answers {
    /// The chosen option; empty if the dialog was dismissed.
    pub consent: Option<String>,
    /// Likewise.
    pub summaries: Option<String>,
    /// The models of that name: one, or none.
    pub writer: Option<Vec<Model>>,
}

/// What the wiring is to do.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Actions {
    /// Append these to the conversation.
    pub messages: Vec<Message>,
    /// Save this block in Pi's session.
    pub block: Option<Block>,
    /// Save this there too.
    pub saved: Option<Saved>,
    /// Put the saved block into the request at this index.
    pub position: Option<usize>,
    /// Send the request's body as [`EventKind::Sent`].
    pub wants_body: bool,
    /// Block the tool call with these words.
    pub guard: Option<String>,
    /// Ask this.
    pub question: Option<Question>,
    /// The outcome of a tool or command.
    pub reply: Option<Reply>,
    /// The ways to go on with a command line, each with what it does.
    pub completions: Vec<[&'static str; 2]>,
    /// Show this in the status line; nothing if it is empty.
    pub status: Option<String>,
    /// Warn the user of these.
    pub notices: Vec<String>,
    /// Send [`EventKind::AwaitRefresh`], without waiting for it.
    pub is_refreshing: bool,
}

/// A custom message in Pi's own shape.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    /// Its type.
    pub custom_type: &'static str,
    /// What the model reads.
    pub content: String,
    /// Whether the user sees it too.
    pub display: bool,
    /// Comes back in [`History`]: its `topic`, or the `versions` that it covers.
    pub details: Value,
}

/// What a tool or command answers.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// Bounded text.
    pub text: String,
    /// Whether it failed.
    pub is_error: bool,
    /// What a collapsed result shows in place of its first lines.
    pub summary: Option<String>,
}
