//! Where a subtree's programs and libraries start.

use std::cmp::Reverse;

use super::{
    is_tooling, own_code,
    parts::{is_aside, is_package, main_parts, manifests, setup},
};
use crate::{
    graph::{FolderId, step},
    language::{fits, fitting},
    model::{Ecosystem, File, FileId, FileKind, Manifest, distinct, first_distinct},
    snapshot::Snapshot,
    text::path,
};

/// A main program imports much, but where it lies and what it is called say more than that.
const IMPORT_STEPS_PER_POINT: u8 = 2;
const COMMAND_FOLDER_BONUS: u8 = 3;
const START_NAME_BONUS: u8 = 2;

const MAX_ENTRY_POINTS: usize = 4;
/// Among more scripts than this, none is the way in.
const MAX_LOOSE_SCRIPTS: usize = 2;

/// Folders and files of programs that only serve the main ones.
const SIDE_PROGRAMS: &str = "*helper *helpers *install *installer *.update *updater *.test.* testapp.*";

/// Where a package starts by custom, programs first. `NAME` stands for the package's own name.
const USUAL_ENTRY_POINTS: &str = "\
    src/main.rs main.go cmd/NAME/main.go manage.py src/manage.py app/manage.py backend/manage.py main.py app.py app/main.py NAME/__main__.py \
    src/NAME/__main__.py lib/main.dart Program.cs App.xaml.cs App.axaml.cs config/application.rb config.ru \
    public/index.php artisan lib/NAME/application.ex src/main.c src/main.cpp src/main.zig app/Main.hs main.tf \
    source/main.ts source/index.ts src/main.ts src/main.tsx src/main.js src/main.jsx main.ts main.js \
    src/hooks.server.ts src/routes/+layout.svelte app/layout.tsx \
    src/app/layout.tsx pages/_app.tsx src/pages/_app.tsx app/root.tsx app.vue server.js server.ts src/server.ts app.js \
    index.js index.ts index.tsx src/index.ts src/index.tsx src/index.js src/index.jsx index.php \
    src/lib.rs NAME.go NAME/__init__.py src/NAME/__init__.py lib/NAME.rb lib/NAME.dart lib/NAME.ex src/NAME.jl \
    src/NAME.ts src/NAME.js NAME.ts NAME.js \
    include/NAME/NAME.h include/NAME/NAME.hpp include/NAME.h include/NAME.hpp";

/// The files where the subtree's programs and libraries start: those that its own manifests name, or else
/// the weightiest of its programs and of its packages' entries.
pub fn entry_points(snapshot: &Snapshot, id: FolderId) -> Vec<FileId> {
    let mut found = declared(snapshot, id);
    // A root's manifest often speaks for one part only, or for its tooling.
    if id == 0 {
        let starts_program = |&file: &FileId| {
            is_named_as_start(&snapshot.files[file].path) || snapshot.files[file].path.starts_with("apps/")
        };
        let of_parts =
            main_parts(snapshot).into_iter().filter_map(|part| entry_points(snapshot, part).first().copied());
        let (programs, libraries): (Vec<_>, Vec<_>) = of_parts.partition(starts_program);
        found.extend(programs);
        if !found.iter().any(starts_program) {
            let programs =
                discovered(snapshot, id).into_iter().filter(|&file| !is_script(&snapshot.files[file]));
            found.extend(programs.take(MAX_ENTRY_POINTS - 1));
        }
        if found.is_empty() {
            found.extend(libraries.into_iter().take(MAX_ENTRY_POINTS));
        }
    }
    if found.is_empty() && snapshot.folders[id].kind() == FileKind::Source {
        found = discovered(snapshot, id);
    }
    first_distinct(found, MAX_ENTRY_POINTS)
}

/// The entry points that the manifests of `id` name, and those that its package has by custom.
fn declared(snapshot: &Snapshot, id: FolderId) -> Vec<FileId> {
    if id > 0 && !is_package(snapshot, id) {
        return Vec::new();
    }
    let packages = manifests(snapshot, id).filter(|manifest| manifest.ecosystem != Ecosystem::Make);
    let packages: Vec<_> = packages.collect();
    let names = package_names(snapshot, id, &packages);
    let directory = &snapshot.folders[id].path;
    let spellings = |entry: &'static str| {
        let names = names.iter().take(if entry.contains("NAME") { usize::MAX } else { 1 });
        names.map(move |name| path::join(directory, &entry.replace("NAME", name)))
    };
    let usual =
        USUAL_ENTRY_POINTS.split_ascii_whitespace().flat_map(spellings).filter_map(|it| snapshot.find(&it));
    let starts = snapshot
        .files_in(id)
        .filter(|file| fits(&file.path, "*package.json *index.html"))
        .filter_map(setup)
        .flat_map(|setup| &setup.starts);
    // Of many programs, the first few leave room for the library.
    let of_manifests = packages
        .iter()
        .flat_map(|manifest| &manifest.entry_points)
        .filter(|entry| !fits(entry, "*.d.ts *.d.mts *.d.cts"));
    let is_product = |file: &FileId| !is_tooling(&snapshot.files[*file].path, directory);
    let entries = starts
        .chain(of_manifests)
        .filter_map(|entry| locate(snapshot, directory, entry))
        .filter(is_product)
        .take(MAX_ENTRY_POINTS - 1)
        .chain(usual.filter(is_product));
    distinct(entries.filter(|&file| snapshot.files[file].kind == FileKind::Source))
}

/// What `NAME` may stand for in the usual entry points of `id`, whose manifests are `packages`.
fn package_names(snapshot: &Snapshot, id: FolderId, packages: &[&Manifest]) -> Vec<String> {
    let name_of = |folder: FolderId| path::name(&snapshot.folders[folder].path);
    // Where no manifest gives a name, the largest folder in `lib` does.
    let libs = snapshot.folders[id].children.iter().filter(|&&child| name_of(child) == "lib");
    let in_lib = libs.flat_map(|&lib| &snapshot.folders[lib].children).copied();
    let largest = in_lib.max_by_key(|&it| (step(snapshot.folders[it].lines(FileKind::Source)), Reverse(it)));
    let declared = packages.iter().map(|manifest| path::name(&manifest.name));
    let names = declared.chain([name_of(id)]).chain(largest.map(name_of));
    names.map(|name| name.replace('-', "_").to_lowercase()).collect()
}

/// The programs and packages' entries below `id`, the weightiest first.
fn discovered(snapshot: &Snapshot, id: FolderId) -> Vec<FileId> {
    let folder = &snapshot.folders[id];
    let is_own_code = own_code(snapshot, id);
    let is_fit = |&file: &FileId| {
        let path = &snapshot.files[file].path;
        let is_helper =
            |part: &str| fits(part, "gen gen-* gen_* *gen *generator* generate* tools *example* *_test");
        let inside = path::strip(path, &folder.path).unwrap_or(path);
        // In a path of packages, `example` is part of a domain.
        !inside.split('/').filter(|part| *part != "example").any(is_helper)
            && snapshot.folder(path::parent(path)).is_some_and(|it| !is_aside(snapshot, it, id))
            && is_own_code(file)
    };
    let has_program_path = fitting("*/MainActivity.kt */MainActivity.java */src/main/*Application.kt");
    let has_program_name = fitting("Program.cs *AppDelegate.swift Main.hs");
    let is_program = |&file: &FileId| {
        let file = &snapshot.files[file];
        file.kind == FileKind::Source
            && (file.facts.is_entry_point
                || has_program_path(&file.path)
                || has_program_name(path::name(&file.path)))
            && path::name(&file.path) != "build.rs"
    };
    let packages = folder.subtree.clone().filter(|_| id == 0 || is_package(snapshot, id));
    let of_packages: Vec<_> =
        packages.filter_map(|below| declared(snapshot, below).first().copied()).filter(is_fit).collect();
    let (mut scripts, mut found): (Vec<_>, Vec<_>) =
        (folder.subtree_files.clone().filter(is_program).filter(is_fit)).partition(|&file| {
            is_script(&snapshot.files[file]) && !is_named_as_start(&snapshot.files[file].path)
        });
    found.extend(&of_packages);
    // One at the top stands out from those below.
    if scripts.len() > MAX_LOOSE_SCRIPTS && id == 0 {
        scripts.retain(|file| folder.files.binary_search(file).is_ok());
    }
    if found.is_empty() && scripts.len() <= MAX_LOOSE_SCRIPTS {
        found = scripts;
    }
    let is_side = |&file: &FileId| {
        let path = &snapshot.files[file].path;
        path::strip(path, &folder.path).unwrap_or(path).split('/').any(|part| fits(part, SIDE_PROGRAMS))
    };
    if !found.iter().all(is_side) {
        found.retain(|file| !is_side(file));
    }
    found.sort_by_cached_key(|&file| {
        let (path, reach) = (&snapshot.files[file].path, step(snapshot.graph.dependencies[file].len()));
        let is_for_users = path.split('/').any(|part| matches!(part, "cli" | "cmd"));
        let score = reach / IMPORT_STEPS_PER_POINT
            + u8::from(is_named_as_start(path)) * START_NAME_BONUS
            + u8::from(is_for_users) * COMMAND_FOLDER_BONUS
            + u8::from(of_packages.contains(&file));
        (Reverse(score), path::depth(path), path.len(), file)
    });
    found.dedup();
    found
}

/// In these languages any file may be made runnable, so being so says little.
fn is_script(file: &File) -> bool {
    file.facts.language.is_none_or(|language| !language.row().interpreters.is_empty())
}

fn is_named_as_start(file: &str) -> bool {
    let stem = path::stem(file).trim_matches('_');
    fits(stem, "app cli manage program run main* *_main *application *server")
        && !fits(stem, "maintain* maintenance* *observer")
}

/// The source file behind a manifest's entry, which may name build output or a Python module.
fn locate(snapshot: &Snapshot, directory: &str, entry: &str) -> Option<FileId> {
    let find = |relative: &str| {
        snapshot
            .find(&path::resolve(directory, relative).filter(|file| path::strip(file, directory).is_some())?)
    };
    let from_output = || {
        let (output, rest) = entry.trim_start_matches("./").split_once('/')?;
        let rest = ["esm/", "cjs/", "dts/", "types/"]
            .iter()
            .fold(rest, |rest, format| rest.trim_start_matches(format));
        let base = path::join(path::parent(rest), path::stem(rest));
        let in_root = |root: &str| ["ts", "tsx", "js"].map(|extension| format!("{root}{base}.{extension}"));
        let mut sources = ["src/", ""].into_iter().flat_map(in_root);
        ["dist", "lib", "build", "out"].contains(&output).then(|| sources.find_map(|source| find(&source)))?
    };
    let from_module = || {
        let module = entry.replace('.', "/");
        let files =
            ["", "src/"].map(|root| [format!("{root}{module}.py"), format!("{root}{module}/__init__.py")]);
        files.as_flattened().iter().find_map(|file| find(file))
    };
    find(entry).or_else(from_output).or_else(from_module)
}
