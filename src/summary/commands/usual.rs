//! The command that a platform's projects use unless they say otherwise.

use super::Offer;
use crate::{
    graph::FolderId,
    language::{Language, fits},
    model::{File, FileId, FileKind, Name, Target},
    snapshot::Snapshot,
    stack::{Goal, Platform, ToolId},
    summary::parts::{frameworks, manifests, platforms, setup, upwards},
    text::{self, path},
};

const DOTNET_FILES: &str = "*.sln *.slnx *.slnf *.csproj *.fsproj *.vbproj";

/// That of `part` for `goal`, if its files back one. `files` are all that have a setup.
pub(super) fn offer(
    snapshot: &Snapshot,
    files: &[FileId],
    part: FolderId,
    platform: Platform,
    goal: Goal,
) -> Option<Offer> {
    // Rust and Zig keep tests in their source files, and .NET in projects of their own.
    let is_its_test = |file: &File| {
        file.kind == FileKind::Test
            && (platform == Platform::Native
                || Language::of(&file.path).is_some_and(|it| platform.speaks(it.label())))
    };
    let may_have_tests = snapshot.subtree_files(part).iter().any(is_its_test)
        || matches!(platform, Platform::Rust | Platform::Dotnet)
        || holds(snapshot, part, "build.zig");
    // A project inside a CMake or Meson build seldom builds alone.
    let is_inner = platform == Platform::Native
        && upwards(snapshot, part).skip(1).any(|it| platforms(snapshot, it).contains(&platform));
    if goal == Goal::Test && !may_have_tests || is_inner {
        return None;
    }
    let labels: Vec<_> = frameworks(snapshot, part).iter().map(|it| it.row().label).collect();
    let with_folder = |tool: ToolId| {
        let row = tool.row();
        // Such a script often lies a level below the manifest.
        let below = snapshot.folders[part].children.iter().filter(|_| row.programs.ends_with(".py"));
        let is_own = |&folder: &FolderId| snapshot.folders[folder].kind() != FileKind::Example;
        let folder = [part]
            .into_iter()
            .chain(below.copied().filter(is_own))
            .find(|&it| holds(snapshot, it, row.needs))?;
        let is_usual =
            labels.iter().any(|label| fits(label, row.usual_with)) || holds(snapshot, part, row.usual_with);
        is_usual.then_some((tool, folder))
    };
    let tools = ToolId::all().filter(|tool| tool.row().platform == platform && tool.row().goal == goal);
    let (tool, folder) = tools.filter_map(with_folder).next()?;
    with_arguments(snapshot, files, part, tool, folder)
}

/// `tool` with the options and paths that it needs for `part`. It runs in `folder`, unless it must run elsewhere.
fn with_arguments(
    snapshot: &Snapshot,
    files: &[FileId],
    part: FolderId,
    tool: ToolId,
    mut folder: FolderId,
) -> Option<Offer> {
    let goal = tool.row().goal;
    let (mut options, mut paths) =
        (Vec::new(), tool.row().usual_paths.split_terminator(' ').map(Name::from).collect::<Vec<_>>());
    match tool.row().spelled.split(' ').next() {
        // Without this, Cargo takes the default members only.
        Some("cargo") if manifests(snapshot, part).any(|it| !it.members.is_empty()) => {
            options.push("--workspace".into())
        }
        Some("cmake") => {
            let switch = snapshot.files_in(part).filter_map(setup).find_map(|it| it.test_switch.as_ref());
            options.extend(switch.map(|name| format!("-D{name}=ON").into()));
        }
        // Any other platform needs a destination, which only its user knows.
        Some("xcodebuild") => {
            let is_scheme = |file: &&File| {
                file.path.ends_with(".xcscheme")
                    && file.path.contains(&format!("{}.xcodeproj/", path::stem(&file.path)))
            };
            let scheme = snapshot.subtree_files(part).iter().find(is_scheme);
            let is_for = |label| frameworks(snapshot, part).iter().any(|it| it.row().label == label);
            let scheme = scheme.filter(|_| is_for("macOS") && !is_for("iOS"))?;
            options.extend(["-scheme", path::stem(&scheme.path)].map(Name::from));
        }
        // A module needs those that it depends on built with it.
        Some("mvn") => {
            folder = reactor(snapshot, part);
            let module = path::strip(&snapshot.folders[part].path, &snapshot.folders[folder].path)?;
            options.extend(["-pl", module, "-am"].into_iter().filter(|_| folder != part).map(Name::from));
        }
        Some("dotnet") => {
            let project = dotnet_project(snapshot, files, part, goal)?;
            folder = snapshot.folder(path::parent(project))?;
            let is_ambiguous =
                snapshot.files_in(folder).filter(|file| fits(&file.path, DOTNET_FILES)).count() > 1;
            // With this runner, a path is an option's value.
            let mut runners = upwards(snapshot, part).flat_map(|above| frameworks(snapshot, above));
            let takes_option = is_ambiguous
                && goal == Goal::Test
                && runners.any(|it| it.row().label == "Microsoft.Testing.Platform");
            options.extend(
                takes_option
                    .then(|| if project.ends_with("proj") { "--project" } else { "--solution" }.into()),
            );
            paths.extend(is_ambiguous.then(|| path::name(project).into()));
        }
        _ => {}
    }
    Some(Offer { folder, target: Target::Tool { tool, options, paths } })
}

/// Whether `folder` holds something that fits `patterns`: a name, a path, or with a final `/` a folder's name.
pub(super) fn holds(snapshot: &Snapshot, folder: FolderId, patterns: &str) -> bool {
    let own = &snapshot.folders[folder];
    patterns.split_ascii_whitespace().any(|pattern| match pattern.strip_suffix('/') {
        Some(name) => own.children.iter().any(|&child| fits(path::name(&snapshot.folders[child].path), name)),
        None if pattern.contains('/') => snapshot.find(&path::join(&own.path, pattern)).is_some(),
        None => own.files.iter().any(|&file| fits(snapshot.name(file), pattern)),
    })
}

/// The outermost Maven project that builds `part` as a module.
fn reactor(snapshot: &Snapshot, part: FolderId) -> FolderId {
    upwards(snapshot, part).skip(1).fold(part, |inner, above| {
        let mut modules = snapshot
            .files_in(above)
            .filter(|file| file.path.ends_with("pom.xml"))
            .filter_map(setup)
            .flat_map(|it| &it.modules);
        let is_inner = |module: &String| {
            path::resolve(&snapshot.folders[above].path, module).as_ref()
                == Some(&snapshot.folders[inner].path)
        };
        if modules.any(is_inner) { above } else { inner }
    })
}

/// The solution or project to give `dotnet` for `part`. A project's tests are the most like-named that refer to it.
fn dotnet_project<'a>(
    snapshot: &'a Snapshot,
    files: &[FileId],
    part: FolderId,
    goal: Goal,
) -> Option<&'a str> {
    let named = |patterns| {
        snapshot
            .files_in(part)
            .filter(move |file| fits(&file.path, patterns))
            .min_by_key(|file| file.path.len())
    };
    if let Some(solution) = named("*.sln *.slnx") {
        return (goal == Goal::Build || snapshot.folders[part].count(FileKind::Test) > 0)
            .then_some(&solution.path);
    }
    let project = named("*.csproj *.fsproj")?;
    let name = |file: &File| text::split_words(path::name(&file.path).rsplit_once('.').unwrap_or_default().0);
    let is_tests = |file: &&File| fits(&file.path, "*tests.csproj *test.csproj *tests.fsproj");
    if goal == Goal::Build || is_tests(&project) {
        return Some(&project.path);
    }
    let refers_to_it = |file: &&File| {
        let mut projects = setup(file).into_iter().flat_map(|setup| &setup.modules);
        projects.any(|it| path::resolve(path::parent(&file.path), it).as_deref() == Some(&project.path))
    };
    // The words that set the two names apart.
    let distance = |file: &&File| {
        let (own, other) = (name(project), name(file));
        own.iter().filter(|word| !other.contains(word)).count()
            + other.iter().filter(|word| !own.contains(word)).count()
    };
    let tests = files
        .iter()
        .map(|&file| &snapshot.files[file])
        .filter(is_tests)
        .filter(|file| name(file).iter().any(|word| name(project).contains(word)))
        .filter(refers_to_it);
    tests.min_by_key(distance).map(|file| &*file.path)
}
