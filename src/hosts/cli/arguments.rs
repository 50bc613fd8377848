//! The command line's grammar and help.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::{
    hosts::{agents::Agent, hook::upkeep},
    project::PatchMode,
};

const AFTER_HELP: &str = "\
Examples:
  project-map init                           Map the project around the working directory
  project-map context \"reset token expiry\"   Which files does this task touch?
  project-map impact src/auth/tokens.ts      Who depends on this file?
  project-map impact --diff                  What did my change break, and which tests cover it?
  project-map validate                       Are the maps true?
  project-map setup claude                   Have Claude Code get the maps unasked

Exit codes: 0 done; 1 validate found something, or summaries are left undone; 2 usage, config or I/O error.";

/// Gives every directory a routing index and a map for coding agents, and keeps them true.
#[derive(Parser)]
#[command(name = "project-map", version, after_help = AFTER_HELP)]
pub(super) struct CommandLine {
    /// Use exactly this directory as the root [default: the nearest one with maps or .git]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Print the whole result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

/// Whether these `arguments`, which may not parse, are meant for `hook`.
pub(super) fn is_hook(arguments: &[OsString]) -> bool {
    let is_command = |&(at, word): &(usize, &OsString)| {
        !word.as_encoded_bytes().starts_with(b"-") && arguments[..at].last().is_none_or(|flag| flag != "-C")
    };
    arguments.iter().enumerate().find(is_command).is_some_and(|(_, word)| word == "hook")
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Map the project, writing only the pairs that differ
    Init {
        /// Say what would be written and spent, without doing it
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        model: ModelOptions,
    },
    /// Update the maps after files were edited, added, moved or deleted
    Patch {
        /// The files or directories that changed
        #[arg(required = true, value_name = "FILE")]
        files: Vec<String>,
        /// How much to write
        #[arg(long, value_enum, default_value = "auto")]
        mode: Mode,
        #[command(flatten)]
        model: ModelOptions,
    },
    /// Check that the maps are true; exits 1 if they are not
    Validate {
        /// Repair what is wrong
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        model: ModelOptions,
    },
    /// Parse a subtree anew, and regenerate its pairs
    Reinit {
        /// The subtree [default: the whole project]
        path: Option<String>,
        #[command(flatten)]
        model: ModelOptions,
    },
    /// Show the files and the source lines that a task touches
    Context {
        /// A task, an identifier, a path or a stack trace; `-` reads it from standard input
        #[arg(required = true)]
        query: Vec<String>,
        /// The most files to list [default: 8]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// The most tokens to print [default: 1500]
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
    /// Print the block of maps that Pi puts in the agent's context
    Inject {
        /// The model's context window in tokens, of which the block takes a share [default: unknown, so the cap]
        #[arg(long, value_name = "N")]
        context_window: Option<usize>,
    },
    /// List a file's symbols and imports
    Outline {
        /// The file
        file: String,
    },
    /// Show every use of a symbol, what depends on a file, or what a change broke
    Impact {
        /// Files, routes, or symbols such as `parse`, `Store.get` or `src/a.ts:parse`. With --diff, the paths to hold it to
        #[arg(required_unless_present = "diff", value_name = "TARGET")]
        targets: Vec<String>,
        /// Take what differs between this revision and the work tree [default: HEAD]
        #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = "HEAD")]
        diff: Option<String>,
        /// Show the chains of calls from the target to this symbol
        #[arg(long, value_name = "SYMBOL")]
        to: Option<String>,
        /// How many places the text lists [default: 50]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// How many steps of dependents to follow [default: 1]
        #[arg(long, value_name = "N")]
        depth: Option<usize>,
    },
    /// Show whether the maps are fresh, and what is left out
    Status,
    /// Remove every map, and undo all that init did
    Clean,
    /// Keep the maps up to date as files change, until interrupted
    Watch,
    /// Serve the tools to an agent, by the Model Context Protocol on standard input and output
    Mcp,
    /// Give an agent the hooks and the MCP server, in all your projects
    Setup {
        /// The agent
        agent: Agent,
        /// Undo that
        #[arg(long)]
        remove: bool,
        /// Show each change in full, without making it
        #[arg(long)]
        dry_run: bool,
    },
    /// Answer one event of an agent, as JSON on standard input, with context for its model; always exits 0
    Hook {
        /// The agent
        agent: Agent,
        /// Keep the block for the next event
        #[arg(long)]
        defer: bool,
    },
    /// What a hook leaves running in the background
    #[command(name = upkeep::COMMAND, hide = true)]
    Refresh,
    /// Draw the project as a treemap, in one offline HTML page
    View {
        /// Where to write the page [default: .pi-map/view.html in the root]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Default)]
pub(super) struct ModelOptions {
    /// Have this model write summaries [env: PI_MAP_MODEL]
    #[arg(long, value_name = "PROVIDER/NAME")]
    pub model: Option<String>,
    /// The most tokens to spend on the model [default: 500000] [env: PI_MAP_LLM_MAX_TOKENS]
    #[arg(long, value_name = "N")]
    pub llm_max_tokens: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Mode {
    /// Every pair that differs; says afterwards whether that was small or structural
    Auto,
    /// Only the files' own pairs and their ancestors' indexes
    Small,
    /// Every pair that differs
    Structural,
}

impl From<Mode> for PatchMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Auto => Self::Auto,
            Mode::Small => Self::Small,
            Mode::Structural => Self::Structural,
        }
    }
}
