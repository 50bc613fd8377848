//! The agents that run hooks, and how each one's events differ.

use serde_json::{Value, json};

/// A coding agent other than Pi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
    /// Cursor
    Cursor,
    /// OpenCode, through our plug-in
    Opencode,
}

/// What an event means to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// A context begins: the session's first, a resumed one, or one after a compaction.
    Start,
    /// The user has sent a prompt.
    Prompt,
    /// The agent has replied.
    Reply,
    /// A tool that may write is about to run.
    BeforeWrite,
    /// One or more have run.
    AfterWrite,
    /// The conversation is summarised, and the block stays.
    Summary,
}

/// One agent's way of running hooks.
pub(super) struct Dialect {
    /// Its names for the moments that it has.
    pub events: &'static [(&'static str, Moment)],
    /// Its tools that may write.
    pub writers: &'static [&'static str],
    /// The most text that reaches the model whole from one hook.
    pub max_bytes: usize,
    /// The output that adds this text to the context at an event of this name.
    pub output: fn(&str, &str) -> Value,
    /// Whether the block becomes part of the saved session. If not, a plug-in holds it, and asks for it at each start.
    pub saves_block: bool,
    pub transcript: Option<Transcript>,
}

/// The agent's record of a session, which has a JSON value on each line. Places in a line are JSON pointers.
pub(super) struct Transcript {
    /// A line with these bytes marks a compaction. Within a string, their quotes would be escaped.
    pub compaction: &'static str,
    /// Whether a compaction shows only here, with no event.
    pub is_sole_sign: bool,
    /// Each is `(key, value, text)`: in a line that has `value` at `key`, `text` is what the agent said or read.
    pub texts: &'static [(&'static str, &'static str, &'static str)],
}

/// Claude Code and Cursor move text past 10,000 characters to a file, and Codex past 2,500 tokens of four bytes.
const INLINE_BYTES: usize = 9500;
/// Room for the block, a bundle and a note together, in any script.
const AMPLE_BYTES: usize = 32_000;

const CLAUDE: Dialect = Dialect {
    events: &[
        ("SessionStart", Moment::Start),
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::BeforeWrite),
        // It comes after all the tools of a reply, so breakage that a later one mends is never reported.
        ("PostToolBatch", Moment::AfterWrite),
        ("PostToolUse", Moment::AfterWrite),
    ],
    writers: &["Edit", "MultiEdit", "Write", "NotebookEdit", "Bash", "PowerShell"],
    max_bytes: INLINE_BYTES,
    output: |event, text| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } }),
    saves_block: true,
    transcript: Some(Transcript {
        compaction: r#""subtype":"compact_boundary""#,
        is_sole_sign: false,
        texts: &[
            ("/type", "assistant", "/message/content"),
            ("/message/content/0/type", "tool_result", "/message/content"),
        ],
    }),
};

const CODEX: Dialect = Dialect {
    events: &[
        ("SessionStart", Moment::Start),
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::BeforeWrite),
        ("PostToolUse", Moment::AfterWrite),
    ],
    writers: &["apply_patch", "Bash"],
    transcript: Some(Transcript {
        compaction: r#""type":"compacted""#,
        is_sole_sign: false,
        texts: &[
            ("/payload/role", "assistant", "/payload/content"),
            ("/payload/type", "custom_tool_call", "/payload/input"),
            ("/payload/type", "custom_tool_call_output", "/payload/output"),
            ("/payload/type", "function_call_output", "/payload/output"),
        ],
    }),
    ..CLAUDE
};

const GEMINI: Dialect = Dialect {
    // `PreCompress` comes before every request, whether or not anything is then compressed.
    events: &[
        ("SessionStart", Moment::Start),
        ("BeforeAgent", Moment::Prompt),
        ("BeforeTool", Moment::BeforeWrite),
        ("AfterTool", Moment::AfterWrite),
    ],
    writers: &["replace", "write_file", "run_shell_command"],
    max_bytes: AMPLE_BYTES,
    transcript: Some(Transcript {
        compaction: r#""removeIds":["#,
        is_sole_sign: true,
        texts: &[("/type", "gemini", "/content"), ("/type", "gemini", "/toolCalls")],
    }),
    ..CLAUDE
};

const CURSOR: Dialect = Dialect {
    // Its `preToolUse` must grant or refuse the tool, which is not ours to do.
    events: &[
        ("sessionStart", Moment::Start),
        ("beforeSubmitPrompt", Moment::Prompt),
        ("afterAgentResponse", Moment::Reply),
        ("postToolUse", Moment::AfterWrite),
        ("preCompact", Moment::Summary),
    ],
    writers: &["Write", "Delete", "Shell"],
    max_bytes: INLINE_BYTES,
    output: |event, text| match event {
        "beforeSubmitPrompt" => json!({ "continue": true, "additional_context": text }),
        _ => json!({ "additional_context": text }),
    },
    saves_block: true,
    transcript: None,
};

/// `lib/opencode-plugin.mjs` sends these.
const OPENCODE: Dialect = Dialect {
    writers: &["edit", "write", "apply_patch", "bash"],
    max_bytes: AMPLE_BYTES,
    saves_block: false,
    transcript: None,
    ..CODEX
};

impl Agent {
    /// Its name on the command line.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn dialect(self) -> &'static Dialect {
        match self {
            Self::Claude => &CLAUDE,
            Self::Codex => &CODEX,
            Self::Gemini => &GEMINI,
            Self::Cursor => &CURSOR,
            Self::Opencode => &OPENCODE,
        }
    }
}

impl Dialect {
    /// The event that set-up asks for at `moment`: the first, if several have that meaning.
    pub fn event_at(&self, moment: Moment) -> Option<&'static str> {
        self.events.iter().find(|(_, meaning)| *meaning == moment).map(|(name, _)| *name)
    }
}
