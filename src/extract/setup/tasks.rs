//! A project's scripts, targets and recipes, and what each runs.

use regex::Captures;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    calls::{MAX_CALLS, calls, here, is_plain},
    functions::{self, Routine},
    shell,
};
use crate::{
    extract::values::{self, fields, select, strings},
    language::fits,
    model::{Call, Effect, Target, Task},
    stack::Runner,
    text::path,
};

const MAX_TASKS: usize = 500;
/// A variable that is longer is a list of files, and no command.
const MAX_VARIABLE_BYTES: usize = 300;

/// The files that keep tasks in a table, and where.
const TABLES: [(&str, &str, Runner); 10] = [
    ("package.json", "scripts", Runner::Npm),
    ("composer.json", "scripts", Runner::Composer),
    ("deno.json", "tasks", Runner::Deno),
    ("Taskfile.yml", "tasks", Runner::Task),
    ("Taskfile.yaml", "tasks", Runner::Task),
    ("pixi.toml", "tasks", Runner::Pixi),
    ("mise.toml", "tasks", Runner::Mise),
    ("pyproject.toml", "tool/poe/tasks", Runner::Poe),
    ("pyproject.toml", "tool/pdm/scripts", Runner::Pdm),
    ("config.toml", "alias", Runner::Cargo),
];

/// The tasks of the file at `file`.
pub(super) fn read(file: &str, source: &str) -> Vec<Task> {
    let mut tasks = match path::name(file) {
        "Makefile" | "makefile" | "GNUmakefile" | "Makefile.am" => {
            recipes(Runner::Make, &with_variables(source))
        }
        name if name.ends_with(".mk") => recipes(Runner::Make, &with_variables(source)),
        "justfile" | "Justfile" | ".justfile" => recipes(Runner::Just, source),
        "mix.exs" => mix_aliases(source),
        "config.toml" if path::name(path::parent(file)) != ".cargo" => Vec::new(),
        name => functions::read(file, source).map(of_routines).unwrap_or_else(|| {
            let tables = TABLES.iter().filter(|(known, ..)| *known == name);
            tables
                .flat_map(|&(_, pointer, runner)| tabled(runner, &values::parse(file, source), pointer))
                .collect()
        }),
    };
    tasks.retain(|task| is_plain(&task.name));
    tasks.truncate(MAX_TASKS);
    tasks
}

/// A shell script as a task.
pub(super) fn script(source: &str) -> Task {
    task(Runner::Shell, "", source, [])
}

/// The files that a package's `start` script runs, or that a page loads as its module.
pub(super) fn starts(file: &str, source: &str) -> Vec<String> {
    let words = match path::name(file) {
        "package.json" => {
            let scripts = &values::parse(file, source)["scripts"];
            let words = |name: &str| scripts[name].as_str().into_iter().flat_map(shell::commands).flatten();
            // `start` often only runs another script.
            let through = |word: String| words(&word).collect::<Vec<_>>().into_iter().chain([word]);
            ["start", "serve", "dev"].into_iter().flat_map(words).flat_map(through).collect()
        }
        "index.html" => {
            let tags = source.split("<script").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
            tags.filter(|tag| tag.contains("module"))
                .flat_map(|tag| tag.split('"'))
                .map(String::from)
                .collect()
        }
        _ => Vec::new(),
    };
    let is_code = |word: &String| {
        is_plain(word) && fits(word, "*.js *.mjs *.cjs *.jsx *.ts *.tsx") && !word.contains('=')
    };
    words.into_iter().filter(is_code).collect()
}

/// The task that runs `body`, and the `others` of its file before or after.
fn task<'a>(runner: Runner, name: &str, body: &str, others: impl IntoIterator<Item = &'a str>) -> Task {
    let commands = shell::commands(body);
    let mut all = match runner {
        // Each line of a recipe has a shell of its own.
        Runner::Make | Runner::Just => {
            body.lines().flat_map(|line| calls(&shell::commands(line), "")).collect()
        }
        _ => calls(&commands, ""),
    };
    let takes_file = match calls(&commands[commands.len().saturating_sub(1)..], "").last() {
        Some(Call { target: Target::Tool { tool, paths, .. }, .. }) => {
            tool.row().narrowed == "FILE" && paths.is_empty()
        }
        _ => false,
    };

    let others: Vec<_> = others.into_iter().filter(|name| is_plain(name)).collect();
    // A rule that we cannot find, such as one with a pattern, is judged by its name.
    let named = others.iter().map(|name| shell::effect(&[name.to_string()]));
    let effect = commands.iter().map(|words| shell::effect(words)).chain(named).max().unwrap_or_default();
    // A list of calls that was cut short may hide a harmful one.
    let effect = if all.len() < MAX_CALLS { effect } else { Effect::Harmful };
    let is_idle = commands.iter().all(|words| fits(&words[0], "exit true false :"))
        && (others.is_empty() || runner == Runner::Npm);
    all.extend(others.into_iter().map(|name| here(Target::Task(runner, name.into()))));
    Task { runner, name: name.into(), effect, is_idle, takes_file, calls: all }
}

fn of_routines(routines: Vec<Routine>) -> Vec<Task> {
    let one = |it: &Routine| Task {
        is_idle: !it.is_runnable,
        ..task(it.runner, &it.name, &it.commands, it.callees.iter().map(String::as_str))
    };
    routines.iter().map(one).collect()
}

/// The tasks in the table at `pointer` of `file`.
fn tabled(runner: Runner, file: &Value, pointer: &str) -> Vec<Task> {
    let Some(table) = select(file, pointer).pop() else { return Vec::new() };
    let one = |(name, value): (&String, &Value)| {
        let texts = match value {
            Value::Object(fields) => {
                let telling =
                    fields.iter().filter(|(key, _)| !fits(key, "desc* summary help sources generates env"));
                telling.flat_map(|(_, value)| strings(value)).collect()
            }
            _ => strings(value),
        };
        let hooks = ["pre", "post", "pre_", "post_"].map(|when| [when, name].concat());
        // Outside npm, a bare name or `@name` may stand for another task.
        let named = texts.iter().filter(|_| runner != Runner::Npm).filter_map(|text| text.split(' ').next());
        let others = named.map(|name| name.trim_start_matches('@')).chain(hooks.iter().map(String::as_str));
        let body = match value["dir"].as_str() {
            _ if runner == Runner::Cargo => format!("cargo {}", texts.join(" ")),
            Some(directory) => format!("cd {directory}\n{}", texts.join("\n")),
            None => texts.join("\n"),
        };
        task(runner, name, &body, others.filter(|other| table.get(other).is_some()))
    };
    fields(table).take(MAX_TASKS).map(one).collect()
}

/// The rules of a makefile or a justfile.
fn recipes(runner: Runner, source: &str) -> Vec<Task> {
    let source = source.replace("\\\n", " ");
    let mut lines = source.lines().peekable();
    let mut tasks = Vec::new();
    while let Some(line) = lines.next().filter(|_| tasks.len() < MAX_TASKS) {
        let Some((head, rest)) = line.split('#').next().and_then(|line| line.split_once(':')) else {
            continue;
        };
        if line.starts_with([' ', '\t', '.'])
            || rest.trim_start_matches(':').starts_with('=')
            || runner == Runner::Make && head.contains('=')
        {
            continue;
        }
        let rest = rest.trim_start_matches(':');
        let (needs, first) = rest.split_once(';').unwrap_or((rest, ""));
        let is_body = |line: &&str| {
            line.is_empty()
                || line.starts_with([' ', '\t', '#'])
                || fits(line, "ifeq* ifneq* ifdef* ifndef* else* endif*")
        };
        let body: Vec<_> =
            std::iter::once(first).chain(std::iter::from_fn(|| lines.next_if(is_body))).collect();
        let mut names: Vec<_> = head.trim_start_matches('@').split_whitespace().collect();
        let parameters =
            if runner == Runner::Just && !names.is_empty() { names.split_off(1) } else { Vec::new() };
        let needs_arguments = parameters
            .iter()
            .any(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '+') && !it.contains('='));
        let rule = task(runner, "", &body.join("\n"), needs.split([' ', '\t', '(', ')']));
        let is_idle = rule.is_idle || needs_arguments;
        tasks.extend(names.into_iter().take(MAX_TASKS).map(|name| Task {
            name: name.into(),
            is_idle,
            ..rule.clone()
        }));
    }
    tasks
}

/// A makefile with its short variables filled in, two deep.
fn with_variables(source: &str) -> String {
    pattern!(DEFINITION = r"(?m)^(?:export )?([A-Za-z0-9_]+)[ \t]*[:?]*=[ \t]*(.*)$");
    pattern!(USAGE = r"\$[({]([A-Za-z0-9_]+)[)}]");
    let defined =
        DEFINITION.captures_iter(source).map(|found| found.extract()).map(|(_, [name, value])| (name, value));
    let mut variables: FxHashMap<_, _> = defined.filter(|(_, value)| !value.ends_with('\\')).collect();
    variables.extend([("MAKE", "make"), ("RM", "rm -f")]);
    let fill = |text: &str, values: &dyn Fn(&str) -> Option<String>| {
        let value = |found: &Captures| values(&found[1]).filter(|value| value.len() <= MAX_VARIABLE_BYTES);
        USAGE
            .replace_all(text, |found: &Captures| value(found).unwrap_or_else(|| shell::UNKNOWN.into()))
            .into_owned()
    };
    let plain = |name: &str| {
        variables.get(name).filter(|value| value.len() <= MAX_VARIABLE_BYTES).map(|value| value.to_string())
    };
    fill(source, &|name| plain(name).map(|value| fill(&value, &plain)))
}

/// Mix lets an alias take the place of `test`.
fn mix_aliases(source: &str) -> Vec<Task> {
    pattern!(ALIAS = r#"(?m)^ +"?([a-z_.]+)"?: \[\s*("[^\]]*)\]"#);
    let alias = |found: Captures| {
        let steps = found[2].split('"').skip(1).step_by(2).map(|step| format!("mix {step}\n"));
        task(Runner::Mix, &found[1], &steps.collect::<String>(), [])
    };
    ALIAS.captures_iter(source.split_once("defp aliases").unwrap_or_default().1).map(alias).collect()
}
