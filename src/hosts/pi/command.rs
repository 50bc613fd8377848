//! The `/project-map` command.

use serde_json::{Value, json};

use super::{
    Step,
    consent::{self, Choices, Summaries},
    preloads,
    tools::{Caller, Halt},
};
use crate::{
    config::{self, Settings},
    error::{Error, Result},
    hosts::unasked::allows_bundles,
    impact::Inquiry,
    inject::BudgetSource,
    project::{PatchMode, Project, Request},
    text,
};

/// Each way to go on from `/project-map`, and what it does.
const FORMS: [[&str; 2]; 18] = [
    ["status", "Freshness, mode and the injected size"],
    ["init", "Map the project; --dry-run only says what that would write"],
    ["context", "<task>: show the files and lines that it touches"],
    ["outline", "<file>: list its symbols"],
    [
        "impact",
        "<file or symbol> [--to symbol] [--limit n]: show its uses; --diff [rev] shows what a change broke",
    ],
    ["patch", "[file...]: update the maps"],
    ["validate", "Check the maps; --fix repairs them"],
    ["reinit", "[path]: parse it anew"],
    ["clean", "Remove every map"],
    ["mode off", "Add nothing to the context; --user keeps a mode for all sessions"],
    ["mode advisory", "Hints only"],
    ["mode strong", "Preload the maps"],
    ["mode strict", "Preload the maps, and block edits without them"],
    ["budget", "<10%> of the window, or <20000> tokens at most; --user keeps it"],
    ["bundles on", "Give each new task its source unasked; --user keeps a choice"],
    ["bundles off", "Give source only when asked"],
    ["summaries on", "Have the current model write this project's summaries"],
    ["summaries off", "Use no model for this project"],
];

/// The forms that begin with `line`. A whole one is left out, or Enter would only complete it again.
pub(super) fn completions(line: &str) -> Vec<[&'static str; 2]> {
    FORMS.into_iter().filter(|[form, _]| form.starts_with(line) && *form != line).collect()
}

impl Step<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<String, Halt> {
        let words: Vec<_> = line.split_whitespace().collect();
        let rest = || line.trim().split_once(char::is_whitespace).map(|(_, rest)| rest.trim().to_owned());
        let request = match words[..] {
            [] | ["status"] => return self.status(),
            [name @ ("mode" | "budget" | "bundles"), value] => {
                return Ok(self.set(setting(name, value), Scope::Session)?);
            }
            [name @ ("mode" | "budget" | "bundles"), value, "--user"] => {
                return Ok(self.set(setting(name, value), Scope::User)?);
            }
            ["summaries", "on"] => return Ok(self.turn_summaries_on()?),
            ["summaries", "off"] => {
                return Ok(self.choose_summaries(Summaries::Off, "Summaries are off here.")?);
            }
            ["help"] => return Ok(help()),
            ["init"] => Request::Init { dry_run: false },
            ["init", "--dry-run"] => Request::Init { dry_run: true },
            ["validate"] => Request::Validate { fix: false },
            ["validate", "--fix"] => Request::Validate { fix: true },
            ["reinit", ..] => Request::Reinit { path: rest() },
            ["clean"] => Request::Clean,
            ["patch", ref files @ ..] => Request::Patch {
                files: files.iter().map(|file| file.to_string()).collect(),
                mode: PatchMode::Auto,
            },
            ["context", _, ..] => {
                Request::Retrieve { query: rest().unwrap_or_default(), limit: None, budget: None }
            }
            ["outline", _, ..] => Request::Outline { file: rest().unwrap_or_default() },
            ["impact", ref words @ ..] if !words.is_empty() => Request::Impact(inquiry(words)?),
            _ => Err(Error::Usage(format!(
                "\"{}\" is not understood.\n{}",
                text::safe_line(line, 60),
                help()
            )))?,
        };
        self.operate(request, Caller::User)
    }

    fn status(&mut self) -> Result<String, Halt> {
        let maps = self.operate(Request::Status, Caller::User)?;
        let (project, cap) = (self.project()?, self.cap());
        let state = self.state();
        let block = state.block.as_ref().filter(|_| preloads(project.config.prompt_injection_mode));
        let block = block.map_or("No block is in this conversation.".to_owned(), |block| {
            let source = match block.budget.source {
                BudgetSource::Window => "a share of the context window",
                BudgetSource::Cap => "the cap",
                BudgetSource::Fallback => "the cap, since the context window is unknown",
            };
            format!(
                "This conversation's block takes {} tokens of {} ({source}).",
                block.tokens, block.budget.tokens
            )
        });
        let summaries = match (state.configured_model(), Choices::of(&project.root).summaries) {
            (Some(model), _) | (None, Summaries::By(model)) => {
                format!(
                    "Summaries: by {model}; {} of this session's {cap} tokens are spent.",
                    state.saved.spent
                )
            }
            _ => "Summaries: off.".to_owned(),
        };
        let bundles = match allows_bundles(&project.config) {
            true => "Each new task gets its bundle unasked; /project-map bundles off ends that.",
            false => "No task gets a bundle unasked.",
        };
        Ok(format!("{maps}\n{block}\n{bundles}\n{summaries}\nFor what else it can do: /project-map help"))
    }

    fn set(&mut self, (key, value): (&str, Value), scope: Scope) -> Result<String> {
        let change = Settings::from_iter([(key.to_owned(), value.clone())]);
        let mut settings = self.state().saved.settings.clone();
        settings.extend(change.clone());
        // Fails if the value is not valid.
        Project::around(&self.cwd, &settings)?;
        let mut reach = "this session".to_owned();
        if let (Scope::User, Some(file)) = (scope, config::user_file()) {
            let mut users = config::read_user_settings(&file)?;
            users.extend(change);
            reach += &format!(" and in {}", file.display());
            consent::write_json(Some(file), &users)?;
        }
        let mut state = self.state();
        state.saved.settings = settings;
        self.actions.saved = Some(state.saved.clone());
        let delay = match state.block.is_some() && key.starts_with("contextBudget") {
            true => {
                " To spare the prompt cache, the block is kept until a compaction or a change of mode or model."
            }
            false => "",
        };
        Ok(format!("{key} is {value} for {reach}.{delay}"))
    }

    fn turn_summaries_on(&self) -> Result<String> {
        let model =
            self.model.as_ref().ok_or_else(|| Error::Usage("Choose a model first: /model".to_owned()))?;
        let done = format!(
            "{} writes this project's summaries. /project-map init --dry-run gives the estimate, and /project-map init starts.",
            model.name
        );
        self.choose_summaries(Summaries::By(model.name.clone()), &done)
    }

    fn choose_summaries(&self, summaries: Summaries, done: &str) -> Result<String> {
        Choices::change(&self.project()?.root, |choices| choices.summaries = summaries)?;
        Ok(match self.state().configured_model() {
            Some(model) => format!("Noted, but PI_MAP_MODEL or your config names {model}, and that holds."),
            None => done.to_owned(),
        })
    }
}

/// For how long a setting holds.
enum Scope {
    Session,
    User,
}

/// The config key and unchecked value that `/project-map <name> <typed>` stands for.
fn setting(name: &str, typed: &str) -> (&'static str, Value) {
    let number = |typed: &str| serde_json::from_str(typed).map_or(json!(typed), Value::Number);
    match (name, typed, typed.strip_suffix('%')) {
        ("mode", ..) => ("promptInjectionMode", json!(typed)),
        ("bundles", "on" | "off", _) => ("promptContext", json!(typed == "on")),
        ("bundles", ..) => ("promptContext", json!(typed)),
        (.., Some(percent)) => ("contextBudgetPercent", number(percent)),
        (.., None) => ("contextBudgetMaxTokens", number(typed)),
    }
}

fn help() -> String {
    FORMS.map(|[form, effect]| format!("/project-map {form:<14} {effect}")).join("\n")
}

/// The inquiry that `words` ask: one target, which may have blanks in it, and then options.
fn inquiry(words: &[&str]) -> Result<Inquiry> {
    let mut parts = words.chunk_by(|_, next| !next.starts_with("--")).peekable();
    let target = parts.next_if(|part| !part[0].starts_with("--")).map(|part| part.join(" "));
    let mut inquiry = Inquiry::about(Vec::from_iter(target));
    for option in parts {
        let value = option[1..].join(" ");
        let number =
            || value.parse().map_err(|_| Error::Usage(format!("{} takes a whole number", option[0])));
        match option[0] {
            "--diff" => inquiry.diff = Some(if value.is_empty() { "HEAD".to_owned() } else { value }),
            "--to" => inquiry.to = Some(value),
            "--limit" => inquiry.limit = number()?,
            "--depth" => inquiry.depth = number()?,
            other => {
                return Err(Error::Usage(format!("impact has no option {}", text::safe_line(other, 60))));
            }
        }
    }
    Ok(inquiry)
}
