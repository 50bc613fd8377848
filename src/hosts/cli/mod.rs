//! The command line: the only code that prints. Results go to stdout, all else to stderr.

mod arguments;
mod stdio;
mod watch;
mod watches;

use std::{
    ffi::OsString,
    io::{self, Read},
    path::{Path, PathBuf},
};

use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{error_json, hook, mcp, setup, view};
use crate::{
    config::Settings,
    error::{Error, Result},
    impact::Inquiry,
    model::Control,
    project::{Answer, Project, Request},
    text,
};
use arguments::{Command, CommandLine, ModelOptions};
use stdio::{print, warn};

const SUCCESS: u32 = 0;
const FOUND_SOMETHING: u32 = 1;
/// The exit code for a usage, config or I/O error.
pub(super) const FAILURE: u32 = 2;

/// More than any query may hold, so that a longer one is refused rather than cut.
const MAX_STDIN_BYTES: u64 = 2 << 20;

/// Runs the command line `arguments`, without the program's name, and returns the exit code.
pub(super) fn run(arguments: impl Iterator<Item = OsString>) -> u32 {
    stdio::make_blocking();
    let arguments: Vec<_> = arguments.collect();
    // To an agent, a hook that fails is one that refuses the prompt or the tool.
    let is_hook = arguments::is_hook(&arguments);
    let code = parse_and_execute(arguments);
    if is_hook { SUCCESS } else { code }
}

fn parse_and_execute(arguments: Vec<OsString>) -> u32 {
    let line = match CommandLine::try_parse_from(["project-map".into()].into_iter().chain(arguments)) {
        Ok(line) => line,
        Err(message) => {
            let _ = message.print();
            return message.exit_code().cast_unsigned();
        }
    };
    let is_json = line.json;
    execute(line).unwrap_or_else(|error| {
        if is_json {
            let _ = print(&error_json(&error).to_string());
        }
        warn(&format!("error: {error}"));
        FAILURE
    })
}

fn execute(line: CommandLine) -> Result<u32> {
    let root = line.root.as_deref();
    let (request, model) = match line.command {
        Command::Init { dry_run, model } => (Request::Init { dry_run }, Some(model)),
        Command::Patch { files, mode, model } => (Request::Patch { files, mode: mode.into() }, Some(model)),
        Command::Validate { fix, model } => (Request::Validate { fix }, Some(model)),
        Command::Reinit { path, model } => (Request::Reinit { path }, Some(model)),
        Command::Context { query, limit, budget } => {
            (Request::Retrieve { query: read_query(&query)?, limit, budget }, None)
        }
        Command::Inject { context_window } => (Request::InjectionPayload { context_window }, None),
        Command::Outline { file } => (Request::Outline { file }, None),
        Command::Impact { targets, diff, to, limit, depth } => {
            let usual = Inquiry::about(targets);
            let (depth, limit) = (depth.unwrap_or(usual.depth), limit.unwrap_or(usual.limit));
            (Request::Impact(Inquiry { diff, to, depth, limit, ..usual }), None)
        }
        Command::Status => (Request::Status, None),
        Command::Clean => (Request::Clean, None),
        Command::Watch => return watch::watch(root, line.json).map(|()| SUCCESS),
        Command::Mcp => {
            let render: fn(Answer) -> String =
                if line.json { |answer| answer.json.to_string() } else { |answer| answer.text };
            open(root, &Settings::new()).iter().for_each(warn_of_notices);
            return mcp::serve(root, render).map(|()| SUCCESS);
        }
        Command::Hook { agent, defer } => {
            hook::answer(agent, line.root, defer)?.iter().try_for_each(|output| print(output))?;
            return Ok(SUCCESS);
        }
        Command::Refresh => return hook::upkeep::run(root).map(|()| SUCCESS),
        Command::Setup { agent, remove, dry_run } => {
            let plan = if remove { setup::Plan::removal(agent) } else { setup::Plan::addition(agent) }?;
            return set_up(&plan, dry_run, line.json).map(|()| SUCCESS);
        }
        Command::View { out } => return print_answer(&draw(root, out)?, line.json).map(|()| SUCCESS),
        Command::Completions { shell } => return print(&completions(shell)).map(|()| SUCCESS),
    };
    let answer = carry_out(root, &settings(model.unwrap_or_default()), |project| project.run(&request))?;
    print_answer(&answer, line.json)?;
    Ok(if answer.is_success { SUCCESS } else { FOUND_SOMETHING })
}

fn set_up(plan: &setup::Plan, is_dry_run: bool, is_json: bool) -> Result<()> {
    print(&if is_json {
        plan.json(is_dry_run).to_string()
    } else {
        text::printable(&plan.text(is_dry_run)).into_owned()
    })?;
    if !is_dry_run {
        plan.apply()?;
        plan.advice().iter().for_each(|advice| warn(advice));
    }
    Ok(())
}

fn draw(root: Option<&Path>, out: Option<PathBuf>) -> Result<Answer> {
    let out = out.map(std::path::absolute).transpose().map_err(Error::io("--out"))?;
    carry_out(root, &Settings::new(), |project| project.view(out.as_deref(), view::draw))
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "project-map", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Opens the project and runs `operation` on it under a progress bar.
fn carry_out(
    root: Option<&Path>,
    settings: &Settings,
    operation: impl FnOnce(&Project) -> Result<Answer>,
) -> Result<Answer> {
    let bar = progress_bar();
    let project = Project { control: reporting_to(bar.clone()), ..open(root, settings)? };
    warn_of_notices(&project);
    let answer = operation(&project);
    bar.finish_and_clear();
    answer
}

fn warn_of_notices(project: &Project) {
    project.config.notices.iter().for_each(|notice| warn(&format!("notice: {notice}")));
}

/// As with git, `-C` also moves the place where path arguments start, unless the working directory is inside it.
fn open(root: Option<&Path>, settings: &Settings) -> Result<Project> {
    let working_directory = dunce::canonicalize(".").map_err(Error::io("."));
    let Some(root) = root else { return Project::around(&working_directory?, settings) };
    let project = Project::open(Some(root), settings)?;
    let base = working_directory.ok().filter(|directory| directory.starts_with(&project.root));
    Ok(Project { base: base.unwrap_or(project.base), ..project })
}

fn settings(model: ModelOptions) -> Settings {
    Settings::from_iter([
        ("model".to_owned(), json!(model.model)),
        ("llmMaxTokens".to_owned(), json!(model.llm_max_tokens)),
    ])
}

fn read_query(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return Ok(words.join(" "));
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_STDIN_BYTES).read_to_end(&mut bytes).map_err(Error::io("standard input"))?;
    Ok(text::decode(&bytes).into_owned())
}

/// A bar on stderr, which draws nothing unless that is a terminal.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:>11} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::no_length().with_style(style)
}

fn reporting_to(bar: ProgressBar) -> Control {
    Control::default().with_progress(move |progress| {
        bar.update(|state| {
            state.set_len(progress.total as u64);
            state.set_pos(progress.done as u64);
        });
        bar.set_message(progress.phase.label());
    })
}

fn print_answer(answer: &Answer, is_json: bool) -> Result<()> {
    if is_json { print(&answer.json.to_string()) } else { print(&text::printable(&answer.text)) }
}
