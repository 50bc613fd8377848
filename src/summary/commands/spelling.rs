//! Writes a command as it is typed.

use super::{Offer, reach::tasks};
use crate::{
    graph::FolderId,
    language::fits,
    model::{Name, Target},
    snapshot::Snapshot,
    stack::{Goal, Platform, Runner, Tool},
    summary::parts::{frameworks, platforms, upwards},
    text::{self, path},
};

/// Each lock file, its package manager, and how that runs an installed program.
const NODE_LOCKS: [(&str, &str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm", "pnpm exec"),
    ("pnpm-workspace.yaml", "pnpm", "pnpm exec"),
    ("yarn.lock", "yarn", "yarn"),
    ("bun.lock", "bun", "bunx"),
    ("bun.lockb", "bun", "bunx"),
    ("package-lock.json", "npm", "npx"),
];
const PYTHON_LOCKS: [(&str, &str); 4] = [
    ("uv.lock", "uv run"),
    ("poetry.lock", "poetry run"),
    ("pdm.lock", "pdm run"),
    ("Pipfile", "pipenv run"),
];

/// The command, to be run in its own folder. `None` if a word of it would need quoting.
pub(super) fn whole(snapshot: &Snapshot, Offer { folder, target }: &Offer) -> Option<String> {
    match target {
        Target::Tool { tool, options, paths } => {
            with_words(program(snapshot, *folder, tool.row()), options.iter().chain(paths))
        }
        Target::Script(script) => Some(format!("./{}", script.trim_start_matches("./"))),
        Target::Task(Runner::Npm, name) => Some(format!("{} run {name}", node_manager(snapshot, *folder).0)),
        Target::Task(runner, name) => {
            let (.., words) = Runner::ALL.iter().find(|(known, ..)| known == runner)?;
            let launcher =
                python_launcher(snapshot, *folder).filter(|_| matches!(runner, Runner::Poe | Runner::Invoke));
            Some(format!("{}{words} {name}", launcher.unwrap_or_default()))
        }
    }
}

/// The command for only some of its tests, if it has a way.
pub(super) fn narrowed(snapshot: &Snapshot, offer: &Offer) -> Option<String> {
    match &offer.target {
        Target::Tool { tool, options, paths } if !tool.row().narrowed.is_empty() => {
            let (tool, folder) = (tool.row(), offer.folder);
            if tool.narrowed.starts_with(&format!("{} ", tool.programs)) {
                return Some(tool.narrowed.to_owned());
            }
            // A module that lacks the class would fail the build, and Android's `test` takes no filter.
            let has_modules = || {
                snapshot.folders[folder]
                    .subtree
                    .clone()
                    .skip(1)
                    .any(|it| platforms(snapshot, it).contains(&Platform::Jvm))
            };
            let is_android = || frameworks(snapshot, folder).iter().any(|it| it.row().label == "Android");
            if tool.platform == Platform::Jvm && (has_modules() || is_android()) {
                return None;
            }
            if options.iter().any(|option| fits(option, "--workspace --all")) {
                return Some(format!("{} -p CRATE NAME", tool.spelled));
            }
            let project = paths.iter().filter(|_| tool.platform == Platform::Dotnet);
            Some(format!(
                "{} {}",
                with_words(program(snapshot, folder, tool), options.iter().chain(project))?,
                tool.narrowed
            ))
        }
        Target::Task(Runner::Npm, name) => {
            tasks(snapshot, offer.folder)
                .find(|task| task.runner == Runner::Npm && task.name == name && task.takes_file)?;
            let gap = if node_manager(snapshot, offer.folder).0 == "npm" { " --" } else { "" };
            Some(format!("{}{gap} FILE", whole(snapshot, offer)?))
        }
        _ => None,
    }
}

/// `command`, which runs in `folder`, for one who stands in `from`.
pub(super) fn placed(
    snapshot: &Snapshot,
    folder: FolderId,
    from: FolderId,
    command: String,
) -> Option<String> {
    if folder == from {
        return Some(command);
    }
    let mut above = upwards(snapshot, from).enumerate();
    let (ups, down) = above.find_map(|(ups, it)| {
        Some((ups, path::strip(&snapshot.folders[folder].path, &snapshot.folders[it].path)?))
    })?;
    let way = path::join(&vec![".."; ups].join("/"), down);
    (is_plain(&way) && !way.starts_with('-')).then(|| format!("cd {way} && {command}"))
}

/// `program` followed by `words`, unless one would need quoting.
fn with_words<'a>(program: String, mut words: impl Iterator<Item = &'a Name>) -> Option<String> {
    // Of several steps, the first takes the options.
    let (first, rest) = program.split_at(program.find(" && ").unwrap_or(program.len()));
    Some(
        words.try_fold(first.to_owned(), |line, word| is_plain(word).then(|| format!("{line} {word}")))?
            + rest,
    )
}

fn is_plain(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || "_./:@,=+-".contains(c))
        && text::safe_line(word, word.len()) == word
}

/// The words of `tool`, through the project's wrapper or package manager if it has one.
fn program(snapshot: &Snapshot, folder: FolderId, tool: &Tool) -> String {
    if let Some((ups, _)) = nearest(snapshot, folder, [tool.wrapper].into_iter().filter(|it| !it.is_empty()))
    {
        let verb = tool.spelled.rsplit_once(' ').map(|(_, verb)| format!(" {verb}")).unwrap_or_default();
        match (ups, tool.wrapper.contains('/')) {
            (0, true) => return format!("{}{verb}", tool.wrapper),
            (0, false) => return format!("./{}{verb}", tool.wrapper),
            (_, false) => return format!("{}{}{verb}", "../".repeat(ups), tool.wrapper),
            (_, true) => {}
        }
    }
    let launcher = match tool.platform {
        Platform::Node if !matches!(tool.programs, "bun" | "deno") => {
            Some(format!("{} ", node_manager(snapshot, folder).1))
        }
        Platform::Python if tool.goal == Goal::Test => python_launcher(snapshot, folder),
        _ => None,
    };
    launcher.unwrap_or_default() + tool.spelled
}

fn node_manager(snapshot: &Snapshot, folder: FolderId) -> (&'static str, &'static str) {
    let lock = nearest(snapshot, folder, NODE_LOCKS.iter().map(|(lock, ..)| *lock));
    lock.map_or(("npm", "npx"), |(_, at)| (NODE_LOCKS[at].1, NODE_LOCKS[at].2))
}

fn python_launcher(snapshot: &Snapshot, folder: FolderId) -> Option<String> {
    let (_, at) = nearest(snapshot, folder, PYTHON_LOCKS.iter().map(|(lock, _)| *lock))?;
    Some(format!("{} ", PYTHON_LOCKS[at].1))
}

/// How many levels above `folder` the nearest of `names` lies, and which it is.
fn nearest<'a>(
    snapshot: &Snapshot,
    folder: FolderId,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<(usize, usize)> {
    upwards(snapshot, folder).enumerate().find_map(|(ups, above)| {
        let is_there = |name| snapshot.find(&path::join(&snapshot.folders[above].path, name)).is_some();
        Some((ups, names.clone().position(is_there)?))
    })
}
