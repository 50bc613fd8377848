//! A directory's `## arch`: what a newcomer needs to name its main parts.
//!
//! Weights choose what is named, and paths set the order, so an ordinary commit leaves the text alone.

use rustc_hash::FxHashMap;

use super::{
    Area, Prose, is_vague, makeup,
    parts::{outward_imports, upwards},
    rank::strongest_folders,
    share::Share,
    top_files,
};
use crate::{
    graph::FolderId,
    model::{FileId, FileKind, Statement},
    snapshot::Snapshot,
    text::{self, path},
};

/// A folder with fewer of the tests, docs or examples is no place to look for them.
const MAIN_HOME: Share = Share(1, 50);
/// With more of the tests beside their code, that is the project's habit.
const HABITUAL: Share = Share(1, 10);
/// "Central" means nothing if it is said of more than one file in this many.
const FILES_PER_CENTRAL_FILE: usize = 3;
/// Keeps small ratios apart in whole numbers.
const RATIO_SCALE: usize = 16;

const ROOT_AREAS: usize = 15;
const OTHER_AREAS: usize = 6;
const AREAS_NAMED_ONLY: usize = 20;
const AREA_ROLE_CHARS: usize = 125;
const NEIGHBOURS: usize = 4;
const CENTRAL_FILES: usize = 6;

/// The lines of the `## arch` of `id`, whose areas are `areas`. Paths in them start at the root.
pub fn arch(snapshot: &Snapshot, prose: &Prose, id: FolderId, areas: &[Area]) -> Vec<Statement> {
    let folder = &snapshot.folders[id];
    let file_paths = |files: Vec<FileId>| {
        files.into_iter().map(|file| text::quote(&snapshot.files[file].path).into_owned()).collect()
    };
    let mut lines = makeup::own(snapshot, prose, id);
    let parts = if id == 0 { makeup::parts(snapshot, prose) } else { Vec::new() };
    let is_part = |line: &Statement| {
        let Statement::Area { path: area, .. } = line else { return false };
        parts.iter().any(|part| matches!(part, Statement::Part { path, .. } if path == area || format!("{path}src/") == *area))
    };
    let mut area_lines = area_lines(snapshot, prose, id, areas);
    area_lines.retain(|line| !is_part(line));
    lines.extend(parts.into_iter().chain(area_lines));
    lines.extend(spare_list("central files", file_paths(central_files(snapshot, id, areas))));
    lines.extend(Statement::list("leans on", strongest(snapshot, outside_leans(snapshot, id), NEIGHBOURS)));
    if folder.kind() == FileKind::Source {
        lines.extend(background(snapshot, id));
    }
    lines
}

/// The outermost folders below `id` that are given over to `kind`, test data and stray texts aside.
pub fn homes(snapshot: &Snapshot, id: FolderId, kind: FileKind) -> impl Iterator<Item = FolderId> {
    const MIN_DOCUMENTS: usize = 3;
    snapshot.folders[id].subtree.clone().skip(1).filter(move |&below| {
        let below = &snapshot.folders[below];
        let name = path::name(&below.path);
        let is_documentation = || {
            let documents = snapshot.files[below.subtree_files.clone()]
                .iter()
                .filter(|file| !file.facts.title.is_empty());
            let is_hidden = below.path.split('/').any(|part| part.starts_with('.'));
            !is_hidden
                && (name.to_ascii_lowercase().starts_with("doc")
                    || documents.take(MIN_DOCUMENTS).count() == MIN_DOCUMENTS)
        };
        below.kind() == kind
            && below.parent.is_some_and(|parent| snapshot.folders[parent].kind() == FileKind::Source)
            && !matches!(name.trim_matches('_'), "testdata" | "fixtures" | "mocks" | "snapshots")
            && (kind != FileKind::Docs || is_documentation())
    })
}

fn major_count(areas: &[Area]) -> usize {
    areas.partition_point(|area| !area.is_minor)
}

fn spare_list(label: &'static str, items: Vec<String>) -> Option<Statement> {
    (!items.is_empty()).then_some(Statement::List { label, items, is_spare: true })
}

fn directory_path(snapshot: &Snapshot, id: FolderId) -> String {
    text::quote(&format!("{}/", path::display(&snapshot.folders[id].path))).into_owned()
}

fn area_lines(snapshot: &Snapshot, prose: &Prose, id: FolderId, areas: &[Area]) -> Vec<Statement> {
    let folder = &snapshot.folders[id];
    if folder.kind() != FileKind::Source {
        return Vec::new();
    }
    let described = major_count(areas).min(if folder.parent.is_none() { ROOT_AREAS } else { OTHER_AREAS });
    let (mut main, mut others) = (areas[..described].to_vec(), areas[described..].to_vec());
    others.truncate(AREAS_NAMED_ONLY);
    main.sort_unstable_by_key(|area| area.folder);
    others.sort_unstable_by_key(|area| area.folder);

    let area_of: FxHashMap<_, _> = areas.iter().map(|area| (area.folder, area.is_split)).collect();
    let area_holding = |target: FolderId| {
        upwards(snapshot, target)
            .find(|above| area_of.get(above).is_some_and(|&is_split| !is_split || *above == target))
    };
    // Nearly everything leans on the utilities, so an area's share of another's users tells more than the bare count.
    let distinctive =
        |target: FolderId, sum: usize| sum * sum * RATIO_SCALE / snapshot.folders[target].users.max(sum);
    let describe = |area: &Area| {
        let own = if area.is_split {
            area.folder..area.folder + 1
        } else {
            snapshot.folders[area.folder].subtree.clone()
        };
        let leans = snapshot.folders[own.clone()].iter().flat_map(|folder| &folder.leans_on);
        let leans = leans.filter(|(target, _)| !own.contains(target));
        let leans = leans.filter_map(|&(target, count)| Some((area_holding(target)?, count)));
        let mut role = text::shorten(prose.role(area.folder), AREA_ROLE_CHARS).into_owned();
        if !role.is_empty() && !role.ends_with(['.', '…', '!', '?', '。']) {
            role.push('.');
        }
        let leans = strongest_folders(leans, NEIGHBOURS - 1, distinctive).into_iter();
        let leans_on = leans.map(|target| short_name(snapshot, target, areas)).collect();
        Statement::Area { path: directory_path(snapshot, area.folder), role, leans_on }
    };
    let others = others.iter().map(|area| directory_path(snapshot, area.folder)).collect();
    main.iter().map(describe).chain(spare_list("also", others)).collect()
}

/// An area by its last name, or its last two where that says little or another area shares it.
fn short_name(snapshot: &Snapshot, id: FolderId, areas: &[Area]) -> String {
    let full = &snapshot.folders[id].path;
    let name = path::name(full);
    let is_shared =
        areas.iter().any(|area| area.folder != id && path::name(&snapshot.folders[area.folder].path) == name);
    let name = if is_shared || is_vague(name) {
        path::join(path::name(path::parent(full)), name)
    } else {
        name.to_owned()
    };
    text::quote(&name).into_owned()
}

/// The subtree's most depended-on source files. Where the root has few areas, files are its main parts.
fn central_files(snapshot: &Snapshot, id: FolderId, areas: &[Area]) -> Vec<FileId> {
    let folder = &snapshot.folders[id];
    let is_used = |&file: &FileId| {
        let (importance, file) = (snapshot.graph.importance[file], &snapshot.files[file]);
        file.kind == FileKind::Source && importance > 1 && file.facts.has_definitions
    };
    let spare = if folder.parent.is_none() { ROOT_AREAS.saturating_sub(major_count(areas)) } else { 0 };
    let count = (CENTRAL_FILES + spare).min(folder.count(FileKind::Source) / FILES_PER_CENTRAL_FILE);
    let mut files = top_files(snapshot, id, folder.subtree_files.clone().filter(is_used), count);
    files.sort_unstable();
    files
}

/// The imports that leave the subtree, each credited to the widest directory that does not hold it.
fn outside_leans(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = (FolderId, usize)> {
    outward_imports(snapshot, id).map(move |(target, count)| {
        let apart =
            upwards(snapshot, target).take_while(|&above| !snapshot.folders[above].subtree.contains(&id));
        (apart.filter(|&above| !snapshot.folders[above].files.is_empty()).last().unwrap_or(target), count)
    })
}

fn strongest(
    snapshot: &Snapshot,
    leans: impl Iterator<Item = (FolderId, usize)>,
    count: usize,
) -> Vec<String> {
    strongest_folders(leans, count, |_, sum| sum)
        .into_iter()
        .map(|target| directory_path(snapshot, target))
        .collect()
}

/// Where the subtree keeps what is not its own source.
fn background(snapshot: &Snapshot, id: FolderId) -> Vec<Statement> {
    const KINDS: [(FileKind, &str); 5] = [
        (FileKind::Test, "tests in"),
        (FileKind::Docs, "docs in"),
        (FileKind::Example, "examples in"),
        (FileKind::Generated, "generated code in"),
        (FileKind::Vendored, "vendored code in"),
    ];
    let folder = &snapshot.folders[id];
    let tests_beside_code = || {
        let code = folder.subtree.clone().filter(|&below| snapshot.folders[below].kind() == FileKind::Source);
        code.flat_map(|below| snapshot.files_in(below)).filter(|file| file.kind == FileKind::Test).count()
    };
    let line = |(kind, label): (FileKind, &'static str)| {
        let homes: Vec<_> =
            homes(snapshot, id, kind).map(|home| (home, snapshot.folders[home].count(kind))).collect();
        // A stray folder among many is no guide to where these are kept.
        let main_homes =
            homes.into_iter().filter(|&(_, count)| MAIN_HOME.is_reached(count, folder.count(kind)));
        let mut places = strongest(snapshot, main_homes, NEIGHBOURS - 1);
        if kind == FileKind::Test && HABITUAL.is_exceeded(tests_beside_code(), folder.count(kind)) {
            places.push("files beside the code".to_owned());
        }
        Statement::list(label, places)
    };
    KINDS.into_iter().filter(|&(kind, _)| folder.count(kind) > 0).filter_map(line).collect()
}
