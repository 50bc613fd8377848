//! The commands that CI runs and the guides give, as far as the tree bears them out.

use rustc_hash::FxHashMap;

use super::{Offer, part_of, reach::tasks, usual::holds};
use crate::{
    graph::FolderId,
    language::fits,
    model::{Call, File, FileId, FileKind, Scope, Target},
    snapshot::Snapshot,
    stack::{FrameworkId, Platform},
    summary::{
        parts::{frameworks, is_package, setup, upwards},
        rank::is_shell_script,
    },
    text::path,
};

/// A command that the project is seen to use.
pub(super) struct Seen {
    pub part: FolderId,
    pub offer: Offer,
    /// Whether CI runs it, and so proves that it works.
    pub is_in_ci: bool,
}

/// Those of `files`, which are all that have a setup.
pub(super) fn gather(snapshot: &Snapshot, files: &[FileId]) -> Vec<Seen> {
    let (mut all, mut positions) = (Vec::<Seen>::new(), FxHashMap::<Offer, usize>::default());
    for file in files.iter().map(|&file| &snapshot.files[file]).filter(has_steps) {
        let is_guide = file.kind == FileKind::Docs;
        for call in setup(file).iter().flat_map(|setup| &setup.steps) {
            let Some(folder) = place(snapshot, files, file, call) else { continue };
            let offer = Offer { folder, target: call.target.clone() };
            match positions.get(&offer).map(|&at| &mut all[at]) {
                Some(seen) => seen.is_in_ci |= !is_guide && is_backed(snapshot, &offer, is_guide),
                None if is_backed(snapshot, &offer, is_guide) => {
                    positions.insert(offer.clone(), all.len());
                    all.push(Seen { part: part_of(snapshot, folder), offer, is_in_ci: !is_guide });
                }
                None => {}
            }
        }
    }
    all
}

/// The commands that the guides among `files` say not to run.
pub(super) fn refusals(snapshot: &Snapshot, files: &[FileId]) -> Vec<Offer> {
    // The guide of any other folder speaks only of what lies there.
    let speaks_for_part = |file: &&File| {
        let own = path::parent(&file.path);
        matches!(own, "" | ".github" | "doc" | "docs")
            || snapshot.folder(own).is_some_and(|it| is_package(snapshot, it))
    };
    let mut all = Vec::new();
    for file in files.iter().map(|&file| &snapshot.files[file]).filter(has_steps).filter(speaks_for_part) {
        for call in setup(file).iter().flat_map(|setup| &setup.refusals) {
            all.extend(
                place(snapshot, files, file, call)
                    .map(|folder| Offer { folder, target: call.target.clone() }),
            );
        }
    }
    all
}

/// Whether `refusal` is of `offer`. It holds for the parts below too, unless it names a task or path of its own folder.
pub(super) fn rules_out(snapshot: &Snapshot, refusal: &Offer, offer: &Offer) -> bool {
    let is_below = snapshot.folders[refusal.folder].subtree.contains(&offer.folder);
    match (&refusal.target, &offer.target) {
        (Target::Tool { tool, options, paths }, Target::Tool { tool: offered, .. })
            if options.is_empty() && paths.is_empty() =>
        {
            is_below && tool.row().spelled == offered.row().spelled
        }
        (Target::Task(..), _) if refusal.target == offer.target => {
            refusal == offer || is_below && !is_backed(snapshot, refusal, true)
        }
        _ => refusal == offer,
    }
}

fn has_steps(file: &&File) -> bool {
    matches!(file.kind, FileKind::Config | FileKind::Docs)
        && file.facts.setup_brief.is_some_and(|it| it.has_steps)
}

/// The folder that `call`, a step of `file`, runs in.
fn place(snapshot: &Snapshot, files: &[FileId], file: &File, call: &Call) -> Option<FolderId> {
    if let Scope::Member(name) = &call.scope {
        let is_named = |file: &&File| {
            let is_by_path = path::parent(&file.path) == name.trim_start_matches("./");
            file.facts.manifest.as_ref().is_some_and(|manifest| is_by_path || manifest.name == *name)
        };
        return snapshot
            .folder(path::parent(&files.iter().map(|&file| &snapshot.files[file]).find(is_named)?.path));
    }
    let own = path::parent(&file.path);
    let is_local = is_package(snapshot, snapshot.folder(own)?) && path::strip(&call.directory, own).is_none();
    let directory = path::resolve(if is_local { own } else { "" }, &call.directory)?;
    // A guide may begin with a `cd` into the clone.
    let (first, rest) = directory.split_once('/').unwrap_or((&directory, ""));
    let is_clone = file.kind == FileKind::Docs && !own.contains('/') && snapshot.folder(first).is_none();
    snapshot.folder(if is_clone { rest } else { &directory })
}

fn is_backed(snapshot: &Snapshot, Offer { folder, target }: &Offer, is_guide: bool) -> bool {
    let inside = |relative: &str| {
        path::resolve(&snapshot.folders[*folder].path, relative).filter(|_| !relative.contains("../"))
    };
    match target {
        Target::Task(runner, name) => {
            tasks(snapshot, *folder).any(|task| task.runner == *runner && task.name == name)
        }
        // A script for CI expects what CI has set up.
        Target::Script(script) => {
            is_guide
                && inside(script)
                    .and_then(|it| snapshot.find(&it))
                    .is_some_and(|it| is_shell_script(&snapshot.files[it]))
        }
        Target::Tool { tool, options, paths } => {
            let tool = tool.row();
            let exists = |it: String| snapshot.find(&it).is_some() || snapshot.folder(&it).is_some();
            // A guide for users may name tools that the project itself does not use.
            let program = tool.programs.split(' ').next().unwrap_or_default();
            let package = FrameworkId::all()
                .find(|it| it.row().platform == tool.platform && fits(program, it.row().packages));
            let is_installed = |package| {
                upwards(snapshot, *folder).any(|above| frameworks(snapshot, above).contains(&package))
            };
            // Such a tool must be told what to work on. If none of that was kept, we cannot repeat the command.
            let is_dotnet = tool.platform == Platform::Dotnet;
            let needs_subject = is_dotnet || !tool.usual_paths.is_empty();
            holds(snapshot, *folder, tool.needs)
                && (!needs_subject || !paths.is_empty() || is_dotnet && !options.is_empty())
                && paths.iter().all(|path| inside(path.trim_end_matches("...")).is_some_and(exists))
                && (!is_guide || package.is_none_or(is_installed))
        }
    }
}
