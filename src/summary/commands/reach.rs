//! Looks through a command to all that it runs.

use rustc_hash::FxHashSet;

use crate::{
    graph::FolderId,
    language::Pattern,
    model::{Effect, FileId, Scope, Target, Task},
    snapshot::Snapshot,
    stack::{Goal, Platform, Runner},
    summary::{parts::setup, rank::is_shell_script},
    text::path,
};

/// What a command comes to.
#[derive(Default)]
pub(super) struct Reach {
    /// The worst of it.
    pub effect: Effect,
    /// Whether a known test tool is among it.
    pub runs_tests: bool,
}

/// The tasks that can be run in `folder`.
pub(super) fn tasks(snapshot: &Snapshot, folder: FolderId) -> impl Iterator<Item = &Task> {
    let aliases = snapshot.find(&path::join(&snapshot.folders[folder].path, ".cargo/config.toml"));
    let magefiles = snapshot.folder(&path::join(&snapshot.folders[folder].path, "magefiles"));
    let magefiles = magefiles.into_iter().flat_map(|it| snapshot.files_in(it));
    let files = snapshot.files_in(folder).chain(aliases.map(|file| &snapshot.files[file]));
    let files = files.chain(magefiles.filter(|file| file.path.ends_with(".go")));
    let setups = files.filter(|file| !is_shell_script(file) && !file.path.ends_with(".mk")).filter_map(setup);
    setups.flat_map(|setup| &setup.tasks).filter(|task| !task.is_idle)
}

/// That of `target` when it is run in `folder`. `files` are all that have a setup.
pub(super) fn of(snapshot: &Snapshot, files: &[FileId], folder: FolderId, target: &Target) -> Reach {
    let mut reach = Reach::default();
    let mut visited = FxHashSet::default();
    // Without a directory, every task of the name may be meant.
    let mut pending = vec![(Some(snapshot.folders[folder].path.clone()), target)];
    while let Some((directory, target)) = pending.pop() {
        if !visited.insert((directory.clone(), target)) {
            continue;
        }
        let (runner, name) = match target {
            Target::Tool { tool, .. } => {
                reach.runs_tests |= tool.row().goal == Goal::Test;
                if tool.row().platform != Platform::Elixir {
                    continue;
                }
                (Runner::Mix, tool.row().spelled.trim_start_matches("mix "))
            }
            Target::Task(runner, name) => (*runner, name.as_str()),
            Target::Script(_) => (Runner::Shell, "*"),
        };
        let holds_it = |file: &str| match (target, &directory) {
            (Target::Script(script), _) => path::name(file) == path::name(script),
            (_, None) => true,
            // A makefile may include any of these.
            _ if file.ends_with(".mk") => runner == Runner::Make,
            (_, Some(directory)) => home(file, runner) == directory,
        };
        for file in files.iter().map(|&file| &snapshot.files[file]).filter(|file| holds_it(&file.path)) {
            let is_meant =
                |task: &&Task| task.runner == runner && Pattern::each(name).any(|it| it.fits(&task.name));
            for task in setup(file).iter().flat_map(|setup| &setup.tasks).filter(is_meant) {
                reach.effect = reach.effect.max(task.effect);
                let start = directory.as_deref().unwrap_or(path::parent(&file.path));
                pending.extend(task.calls.iter().map(|call| {
                    (
                        path::resolve(start, &call.directory)
                            .filter(|it| call.scope == Scope::Here && snapshot.folder(it).is_some()),
                        &call.target,
                    )
                }));
            }
        }
    }
    reach
}

/// The directory in which `runner` runs the tasks of `file`.
fn home(file: &str, runner: Runner) -> &str {
    let parent = path::parent(file);
    match (runner, path::name(parent)) {
        (Runner::Cargo, ".cargo") | (Runner::Mage, "magefiles") => path::parent(parent),
        _ => parent,
    }
}
