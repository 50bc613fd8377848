//! Tasks that are functions of a program: Mage's targets, Nox's sessions and Invoke's tasks.
//!
//! The strings of each statement are taken for the words of a command. A function that cannot be run by its name is
//! kept as an idle task, so that what it does counts for its callers.

use rustc_hash::FxHashSet;

use crate::{language::fits, stack::Runner, text::path};

const MAX_FUNCTIONS: usize = 500;

/// What one function runs.
pub(super) struct Routine {
    pub runner: Runner,
    pub name: String,
    /// Whether its runner takes its name, without arguments.
    pub is_runnable: bool,
    /// As shell text.
    pub commands: String,
    pub callees: Vec<String>,
}

struct Function<'a> {
    name: String,
    is_runnable: bool,
    body: &'a str,
}

/// The functions of the file at `file`, if it is such a program.
pub(super) fn read(file: &str, source: &str) -> Option<Vec<Routine>> {
    let name = path::name(file);
    let is_for_mage = || {
        fits(name, "mage*.go") && (source.contains("//go:build mage") || source.contains("// +build mage"))
            || name.ends_with(".go") && path::name(path::parent(file)) == "magefiles"
    };
    let (runner, functions) = match name {
        "noxfile.py" => (Runner::Nox, python(Runner::Nox, source)),
        // A collection gives its tasks other names.
        "tasks.py" if source.contains("from invoke import") && !source.contains("Collection") => {
            (Runner::Invoke, python(Runner::Invoke, source))
        }
        _ if is_for_mage() => (Runner::Mage, mage(source)),
        _ => return None,
    };
    let known: FxHashSet<_> = functions.iter().map(|it| it.name.as_str()).collect();
    let routine = |function: &Function| Routine {
        runner,
        name: function.name.clone(),
        is_runnable: function.is_runnable,
        commands: commands(function.body),
        callees: callees(runner, function.body, &known),
    };
    Some(functions.iter().map(routine).collect())
}

/// The functions of a magefile, after its aliases.
fn mage(source: &str) -> Vec<Function<'_>> {
    pattern!(
        HEAD = r"(?m)^func (?:\((?:[A-Za-z_]+ )?([A-Za-z0-9_]+)\) )?([A-Za-z0-9_]+)\(([^)]*)\)([^{\n]*)\{"
    );
    pattern!(ALIAS = r#""([A-Za-z0-9:_-]+)": +([A-Za-z0-9_.]+)"#);
    let function = |found: regex::Captures| {
        let rest = &source[found.get_match().end()..];
        let end = ["\nfunc ", "\n}"].iter().fold(rest.len(), |end, it| rest[..end].find(it).unwrap_or(end));
        let (space, own, parameters) = (found.get(1).map(|it| it.as_str()), &found[2], found[3].trim());
        let is_target = own.starts_with(char::is_uppercase)
            && space.is_none_or(|it| source.contains(&format!("{it} mg.Namespace")))
            && matches!(found[4].trim(), "" | "error");
        let needs_arguments =
            parameters.contains(',') || !parameters.is_empty() && !parameters.ends_with("context.Context");
        let name = space.map_or(own.to_owned(), |space| format!("{space}.{own}"));
        let name = spelled(Runner::Mage, &name);
        Function { name, is_runnable: is_target && !needs_arguments, body: &rest[..end] }
    };
    let functions: Vec<_> = HEAD.captures_iter(source).take(MAX_FUNCTIONS).map(function).collect();
    let table = source.split_once("Aliases = map[").unwrap_or_default().1;
    let table = table.split_once("{\n").unwrap_or_default().1.split('}').next().unwrap_or_default();
    let aliases = ALIAS.captures_iter(table).take(MAX_FUNCTIONS).filter_map(|found| {
        let (_, [name, body]) = found.extract();
        let meant = spelled(Runner::Mage, body);
        let is_runnable = functions.iter().find(|it| it.name == meant)?.is_runnable;
        Some(Function { name: name.to_ascii_lowercase(), is_runnable, body })
    });
    aliases.collect::<Vec<_>>().into_iter().chain(functions).collect()
}

/// The functions at the top level of a Python file. Each body has its decorators, which may name other tasks.
fn python(runner: Runner, source: &str) -> Vec<Function<'_>> {
    pattern!(HEAD = r"(?m)^((?:@.*\n(?:[ )].*\n)*)*)def ([A-Za-z0-9_]+)\(([^)]*)\)");
    pattern!(NEXT = r"\n[A-Za-z_@]");
    let function = |found: regex::Captures| {
        let (head, decorators) = (found.get_match(), &found[1]);
        let end = NEXT.find_at(source, head.end()).map_or(source.len(), |it| it.start());
        let is_task = decorators.lines().any(|line| fits(line, "@task @task(* @nox.session* @session*"));
        let needs_arguments = runner == Runner::Invoke
            && found[3].split(',').skip(1).any(|it| !it.trim().is_empty() && !it.contains('='));
        let is_runnable = is_task && !needs_arguments && !decorators.contains("name=");
        Function { name: spelled(runner, &found[2]), is_runnable, body: &source[head.start()..end] }
    };
    HEAD.captures_iter(source).take(MAX_FUNCTIONS).map(function).collect()
}

/// A function's name as its runner takes it.
fn spelled(runner: Runner, name: &str) -> String {
    match runner {
        Runner::Mage => name.to_ascii_lowercase().replace('.', ":"),
        Runner::Invoke => name.replace('_', "-"),
        _ => name.to_owned(),
    }
}

/// The `known` functions that `body` names, and what it gives to Mage's `Deps`, which may be in another file.
fn callees(runner: Runner, body: &str, known: &FxHashSet<&str>) -> Vec<String> {
    pattern!(NAME = r#""[^"\n]*"|'[^'\n]*'|(?://|#).*|([A-Za-z_][A-Za-z0-9_.]*)"#);
    let names = |code| {
        NAME.captures_iter(code).filter_map(move |found| Some(spelled(runner, found.get(1)?.as_str())))
    };
    let needed = body.split("Deps(").skip(1).filter_map(|rest| rest.split(')').next()).flat_map(names);
    let mut all: Vec<_> = names(body).filter(|name| known.contains(name.as_str())).chain(needed).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The strings of each statement of `body`, on a line. Comments and messages are left out.
fn commands(body: &str) -> String {
    pattern!(STRING = r#"(?s:""".*?""")|"([^"\n]*)"|'([^'\n]*)'|(?://|#).*|(?:[,(\[][ \t]*)?\n"#);
    let is_message = |line: &&str| {
        fits(line.trim_start().trim_start_matches("return "), "fmt.* log.* errors.* print* session.log*")
    };
    let code = body.lines().filter(|line| !is_message(line)).collect::<Vec<_>>().join("\n");
    let mut text = String::new();
    for found in STRING.captures_iter(&code) {
        match found.get(1).or(found.get(2)) {
            Some(string) => text.extend([string.as_str(), " "]),
            None if &found[0] == "\n" => text.push('\n'),
            None => {}
        }
    }
    text
}
