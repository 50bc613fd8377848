//! Reads what an agent writes to a hook.

use std::{
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    hosts::agents::{Agent, Moment},
    text::path,
};

/// An event may hold whole files and a command's output.
const MAX_BYTES: u64 = 64 << 20;
/// More than one edit touches, and few enough to read in time.
const MAX_FILES: usize = 100;
/// The arguments of a tool that name a file, and those that may hold a patch, whose lines then do.
const FILE_ARGUMENTS: [&str; 4] = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_ARGUMENTS: [&str; 2] = ["command", "patchText"];
const PATCH_HEADINGS: [&str; 2] = ["*** Update File: ", "*** Delete File: "];
/// Claude Code sends its own notices as prompts.
const MACHINE_SOURCES: [&str; 2] = ["system", "poll_event"];
/// Without a terminal, Gemini CLI puts what hooks added at the start before the first prompt.
const END_OF_HOOKS: &str = "</hook_context>";

/// An event that calls for something.
#[derive(Debug, PartialEq, Eq)]
pub struct HookEvent {
    /// The agent's name for it.
    pub name: &'static str,
    /// What it means.
    pub moment: Moment,
    /// Tells this context from any other, a subagent's too.
    pub session: String,
    /// The absolute folders that the agent works in, the likeliest first.
    pub folders: Vec<PathBuf>,
    /// Whether a start goes on with an earlier context.
    pub is_resumed: bool,
    /// The prompt or the reply.
    pub text: String,
    /// The files that the tools name.
    pub files: Vec<String>,
    /// The agent's record of the session.
    pub transcript: Option<PathBuf>,
    /// What the agent has said and read, where a plug-in can tell.
    pub conversation: String,
}

/// The fields of all agents. The rest, such as a tool's output, is passed over unread.
#[derive(Deserialize)]
struct Fields {
    hook_event_name: String,
    session_id: Option<String>,
    conversation_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<String>,
    workspace_roots: Option<Vec<String>>,
    transcript_path: Option<PathBuf>,
    source: Option<String>,
    prompt: Option<Lossy>,
    text: Option<Lossy>,
    conversation: Option<Lossy>,
    tool_name: Option<String>,
    tool_input: Option<Box<RawValue>>,
    tool_calls: Option<Vec<Call>>,
}

#[derive(Deserialize)]
struct Call {
    tool_name: Option<String>,
    tool_input: Option<Box<RawValue>>,
}

/// A JavaScript string. It may hold a lone surrogate, which a `String` refuses.
type Lossy = serde_bytes::ByteBuf;

impl HookEvent {
    /// The first JSON value of `input`, without waiting for its end. `None` if it is malformed or calls for nothing.
    pub fn read(agent: Agent, input: impl Read) -> Option<Self> {
        let mut input = BufReader::new(input.take(MAX_BYTES));
        // PowerShell writes byte order marks into a pipe.
        while input.fill_buf().ok()?.first().is_some_and(|byte| "\u{feff}".as_bytes().contains(byte)) {
            input.consume(1);
        }
        let fields = Fields::deserialize(&mut serde_json::Deserializer::from_reader(input)).ok()?;
        let dialect = agent.dialect();
        let &(name, moment) = dialect.events.iter().find(|(name, _)| *name == fields.hook_event_name)?;

        let single = Call { tool_name: fields.tool_name, tool_input: fields.tool_input };
        let mut writes = fields.tool_calls.unwrap_or_else(|| vec![single]);
        writes.retain(|call| call.tool_name.as_deref().is_some_and(|tool| dialect.writers.contains(&tool)));
        let source = fields.source.unwrap_or_default();
        let is_wanted = match moment {
            Moment::BeforeWrite | Moment::AfterWrite => !writes.is_empty(),
            _ => !MACHINE_SOURCES.contains(&source.as_str()),
        };
        let text = lossy(fields.prompt.or(fields.text).unwrap_or_default());
        let folders = fields.cwd.into_iter().chain(fields.workspace_roots.unwrap_or_default());
        let ids = [Some(agent.name()), fields.conversation_id.or(fields.session_id), fields.agent_id];
        is_wanted.then(|| Self {
            name,
            moment,
            session: ids.map(Option::unwrap_or_default).join("\n"),
            folders: folders
                .map(|folder| PathBuf::from(native(&folder)))
                .filter(|it| it.is_absolute())
                .collect(),
            is_resumed: ["resume", "fork"].contains(&source.as_str()),
            text: text.rsplit(END_OF_HOOKS).next().unwrap_or_default().trim().to_owned(),
            files: writes.iter().flat_map(Call::files).take(MAX_FILES).collect(),
            transcript: fields.transcript_path,
            conversation: lossy(fields.conversation.unwrap_or_default()),
        })
    }
}

impl Call {
    /// The files that its arguments name. The other arguments, such as an edit's text, stay unparsed.
    fn files(&self) -> Vec<String> {
        let arguments: Option<FxHashMap<String, &RawValue>> =
            self.tool_input.as_ref().and_then(|input| serde_json::from_str(input.get()).ok());
        let argument =
            |name: &str| serde_json::from_str(arguments.as_ref()?.get(name)?.get()).ok().map(lossy);
        let patches: Vec<_> = PATCH_ARGUMENTS.into_iter().filter_map(argument).collect();
        let patched = patches
            .iter()
            .flat_map(|patch| patch.lines())
            .filter_map(|line| PATCH_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)));
        let named = FILE_ARGUMENTS.into_iter().filter_map(argument).map(|file| native(&file));
        named.chain(patched.map(|file| native(file.trim()))).collect()
    }
}

fn lossy(text: Lossy) -> String {
    String::from_utf8_lossy(&text).into_owned()
}

fn native(typed: &str) -> String {
    path::with_drive(typed).filter(|_| cfg!(windows)).unwrap_or_else(|| typed.to_owned())
}
