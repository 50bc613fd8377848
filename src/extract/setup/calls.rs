//! Turns commands into [`Call`]s. Only known tools, the names of tasks, paths and a few flags survive, so no value does.

use super::shell::UNKNOWN;
use crate::{
    language::fits,
    model::{Call, Name, Scope, Target},
    stack::{Platform, Runner, ToolId},
    text::{self, path},
};

pub(super) const MAX_CALLS: usize = 200;
const MAX_DIRECTORY_BYTES: usize = 200;
const MAX_WORDS: usize = 60;
const MAX_WORD_BYTES: usize = 80;

/// Programs that run the command that follows them.
const LAUNCHERS: &str = "uv uvx poetry pipenv pdm hatch rye pixi bundle npx bunx pnpx yarn pnpm python* py php node coverage \
    env cross-env dotenv time timeout exec xvfb-run dbus-run-session nyc c8 fvm sh bash source . if then else do ! concurrently $";
/// After one of these, a tool's name is only mentioned.
const MENTIONS: &str = "install add remove show i update sync -c -e";
/// With one of these, a tool does not do what its name says, or does it elsewhere.
const SPOILERS: &str = "-DskipTests* -Dmaven.test.skip* --no-run -pl --projects -f --file --manifest-path --target --target=* \
    --help --version --list --collect-only --doc --pyargs -bench* -fuzz* --update* --bless --init install";
/// Flags that take no value, so that the word after one stands alone.
const SWITCHES: &str = "-v -vv* -q -s -B -r -ra -race -cover -short -g --verbose --quiet --silent --no-* --batch-mode --parallel \
    --stacktrace --info --continue --scan --locked --release --if-present --recursive --stream --workspaces -ws --coverage -j* --run";
const DIRECTORY_FLAGS: &str = "-C --directory --prefix --cwd --dir --working-dir";
/// These name one member of a workspace.
const MEMBER_FLAGS: &str = "-p --package --filter -F -w --workspace workspace --scope";
/// With one of these, a task runs in every member of a workspace.
const FANNING_WORDS: &str = "turbo lerna nx -r --recursive --workspaces -ws workspaces";
/// What stands between a runner and the name of its task.
const RUN_WORDS: &str = "run run-script run-many task foreach -t --target";

/// The calls among `commands`, which start in `directory` and follow each `cd`.
pub(super) fn calls(commands: &[Vec<String>], directory: &str) -> Vec<Call> {
    let start = Some(directory.to_owned()).filter(|directory| !directory.contains(UNKNOWN));
    let (mut directory, mut outer) = (start, None);
    let mut calls = Vec::new();
    for command in commands {
        let mut words: Vec<_> = command.iter().take(MAX_WORDS).map(String::as_str).collect();
        if words[0].starts_with('(') || words[0] == "pushd" {
            outer = Some(directory.clone());
        }
        let closes =
            words[0] == "popd" || words.last().is_some_and(|last| last.ends_with(')') && !last.contains('('));
        words.iter_mut().for_each(|word| *word = word.trim_matches(['(', ')']));
        words[0] = words[0].trim_start_matches(['@', '-', '+']);
        words.retain(|word| !word.is_empty());
        match words[..] {
            ["cd" | "pushd", to, ..] => {
                directory = directory
                    .filter(|from| is_path(to) && from.len() < MAX_DIRECTORY_BYTES)
                    .map(|from| path::join(&from, to))
            }
            _ => calls.extend(parse(&words).into_iter().map(|call| match &directory {
                Some(directory) => Call { directory: path::join(directory, &call.directory), ..call },
                None => Call { scope: Scope::Any, ..call },
            })),
        }
        if let Some(outer) = outer.take_if(|_| closes) {
            directory = outer;
        }
    }
    calls.dedup();
    calls.truncate(MAX_CALLS);
    calls
}

/// Whether `word` needs no quoting, and holds no secret.
pub(super) fn is_plain(word: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_./:@,=+-".contains(&byte);
    (1..=MAX_WORD_BYTES).contains(&word.len())
        && word.bytes().all(is_plain)
        && !word.contains("://")
        && text::safe_line(word, MAX_WORD_BYTES) == word
}

fn is_path(word: &str) -> bool {
    is_plain(word) && !word.starts_with(['/', '-']) && !word.contains(['=', ':'])
}

/// The calls of one command: that of its program, or of those that the program launches.
fn parse(words: &[&str]) -> Vec<Call> {
    let mut calls = Vec::new();
    for (at, &word) in words.iter().enumerate() {
        let (program, arguments) = (path::name(word).trim_end_matches(".bat"), &words[at + 1..]);
        // `concurrently` and `sh -c` take whole commands as words.
        if word.contains(' ') {
            calls.extend(
                word.split("&&")
                    .flat_map(|inner| parse(&inner.split_whitespace().take(MAX_WORDS).collect::<Vec<_>>())),
            );
        } else if let Some(("npm" | "yarn" | "pnpm" | "bun", name)) = word.split_once(':') {
            calls.push(here(Target::Task(Runner::Npm, name.into())));
        } else if let Some(call) = ToolId::all().find_map(|tool| tool_call(tool, word, program, arguments)) {
            calls.push(call);
            break;
        } else if let Some((runner, ..)) =
            Runner::ALL.into_iter().find(|(_, programs, _)| fits(program, programs))
        {
            calls.extend(task_calls(runner, &words[at..]));
        } else if word.ends_with(".sh") || word.contains('/') && path::extension(word).is_empty() {
            let script = word
                .rsplit_once(UNKNOWN)
                .map_or(word, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
            let is_whole = arguments.is_empty() && script == word;
            let scope = if is_whole { Scope::Here } else { Scope::Any };
            calls.extend(is_path(script).then(|| Call { scope, ..here(Target::Script(script.to_owned())) }));
        }
        let is_launched = words[..=at].iter().any(|word| fits(path::name(word), LAUNCHERS));
        let is_setting = word.contains('=') && !word.starts_with('-');
        if !is_launched && !is_setting
            || fits(word, MENTIONS) && !fits(words[0], "sh bash dotenv concurrently")
        {
            break;
        }
    }
    calls
}

/// A call of `target` in the directory of its file.
pub(super) fn here(target: Target) -> Call {
    Call { directory: String::new(), scope: Scope::Here, target }
}

/// The parts of `--flag=value`.
fn split_flag(word: &str) -> (&str, Option<&str>) {
    word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)))
}

/// The call of `tool`, if `program`, which is `written` with its folder, runs that tool with these `arguments`.
fn tool_call(tool: ToolId, written: &str, program: &str, arguments: &[&str]) -> Option<Call> {
    let row = tool.row();
    if !fits(program, row.programs) || arguments.iter().any(|word| fits(word, SPOILERS)) {
        return None;
    }
    // These take any number of tasks, in any order.
    let takes_tasks = matches!(row.platform, Platform::Jvm) || program == "xcodebuild";
    let mut directory =
        if program.ends_with(".py") { path::parent(written).to_owned() } else { String::new() };
    let (mut scope, mut has_verb) = (Scope::Here, row.verbs.is_empty());
    let (mut options, mut paths) = (Vec::<Name>::new(), Vec::new());
    let mut words =
        arguments.iter().copied().take_while(|word| *word != "--" && !word.contains(['>', '<'])).peekable();
    while let Some(word) = words.next() {
        let (flag, attached) = split_flag(word);
        let is_kept = |suffix: &str| row.keeps.split(' ').any(|kept| kept.strip_suffix(suffix) == Some(flag));
        let (module, task) = word.rsplit_once(':').filter(|_| takes_tasks).unwrap_or(("", word));
        if is_kept("=") {
            options.extend(
                [flag, attached.or_else(|| words.next()).filter(|name| is_plain(name))?].map(Name::from),
            );
        } else if is_kept("") {
            options.push(flag.into());
        } else if row.platform == Platform::Rust && fits(flag, "-p --package") {
            scope = Scope::Member(attached.or_else(|| words.next()).filter(|name| is_plain(name))?.into());
        } else if word.starts_with(['-', '+']) {
            let is_value = |next: &&str| !next.starts_with('-') && !next.ends_with("...");
            let is_verb = |next: &&str| flag != "-x" && fits(next, row.verbs);
            words.next_if(|next| {
                attached.is_none() && !fits(flag, SWITCHES) && is_value(next) && !is_verb(next)
            });
        } else if !has_verb && fits(task, row.verbs) && is_plain(word) {
            has_verb = true;
            directory = path::join(&directory, &module.trim_start_matches(':').replace(':', "/"));
            options.extend(row.verbs.contains('*').then(|| task.into()));
        } else if !has_verb && !takes_tasks {
            return None;
        } else if !takes_tasks && is_path(word) && !fits(word, "run discover") && row.narrowed != "NAME" {
            paths.push(word.into());
        }
    }
    let is_whole = has_verb && (program != "xcodebuild" || options.iter().any(|option| option == "-scheme"));
    (is_whole && !directory.contains(UNKNOWN)).then_some(Call {
        directory,
        scope,
        target: Target::Tool { tool, options, paths },
    })
}

/// The tasks that `words`, which start with a program of `runner`, run.
fn task_calls(runner: Runner, words: &[&str]) -> Vec<Call> {
    let takes_many =
        matches!(runner, Runner::Make | Runner::Just | Runner::Task) || words[0].contains("run-");
    let is_fanned = runner == Runner::Npm && words.iter().any(|word| fits(word, FANNING_WORDS));
    let (mut directory, mut scope) = ("", if is_fanned { Scope::Any } else { Scope::Here });
    let mut names = Vec::new();
    let mut rest = words[1..].iter().copied().take_while(|word| *word != "--");
    while let Some(word) = rest.next() {
        let (flag, attached) = split_flag(word);
        if fits(flag, DIRECTORY_FLAGS) {
            match attached.or_else(|| rest.next()).filter(|to| is_path(to)) {
                Some(to) => directory = to,
                None => scope = Scope::Any,
            }
        } else if runner == Runner::Npm && !takes_many && fits(flag, MEMBER_FLAGS) {
            let member =
                attached.or_else(|| rest.next()).filter(|name| is_plain(name) && scope == Scope::Here);
            scope = member.map_or(Scope::Any, |name| Scope::Member(name.into()));
        } else if runner == Runner::Make && fits(flag, "-f --file") {
            scope = Scope::Any;
        } else if !fits(word, RUN_WORDS) && !word.starts_with('-') && attached.is_none() {
            let name = word.replace("**", "*").replace(UNKNOWN, "*");
            names.extend(is_plain(&name.replace('*', "x")).then_some(name));
            if !takes_many && !is_fanned {
                break;
            }
        }
    }
    let call = |name: String| Call {
        directory: directory.to_owned(),
        scope: scope.clone(),
        target: Target::Task(runner, name.into()),
    };
    names.into_iter().map(call).collect()
}
