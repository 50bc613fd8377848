//! Where requests, commands and jobs enter a project, and where its data is defined.

use std::{cmp::Reverse, ops::Range};

use super::{
    entry_points,
    evidence::Evidence,
    is_vague, join_words, main_definitions,
    parts::{is_aside, is_package, languages},
    share::Share,
    top_files,
};
use crate::{
    graph::{FolderId, step},
    language::{self, Language, fits, fitting},
    model::{Definition, FileId, FileKind, Finding, Statement, SymbolKind},
    snapshot::Snapshot,
    stack::Duty,
    text::{self, path},
};

/// Each line, with its duties and how many places of each it names.
const LINES: [(&str, &[(Duty, usize)]); 5] = [
    ("requests enter at", &[(Duty::Route, 4), (Duty::Handler, 2)]),
    ("pages", &[(Duty::Page, 2)]),
    ("commands", &[(Duty::Command, 2)]),
    ("jobs", &[(Duty::Job, 2)]),
    (DATA, &[(Duty::Model, 4), (Duty::Migration, 1), (Duty::Schema, 2)]),
];
const DATA: &str = "data is defined in";

/// A folder with this many of its source files on one duty is the place for it; twice as many, if its name says nothing.
const DENSE: Share = Share(1, 4);
/// A child with this much of a folder's evidence is the better place.
const MOST: Share = Share(3, 4);
/// A place with less of all the evidence is a stray.
const STRAY: Share = Share(1, 30);
/// A file with this many of all routes is the main one, whatever it is called.
const MAIN_FILE: Share = Share(1, 2);
const ROUTERS: &str = "*router* *routes.* *routing* *urls.py routes/* */conf/routes";
/// A folder this deep, with less of the source files than [`FEATURE`], is one feature among many.
const FEATURE_DEPTH: usize = 3;
const FEATURE: Share = Share(1, 10);
/// Up to this many files are named one by one.
const FEW_FILES: usize = 2;
/// With fewer stored models than this, plain types say what the data is.
const FEW_MODELS: usize = 3;
/// Beside stored models, fewer schemas are not worth naming.
const MANY_SCHEMAS: usize = 10;
const DATA_NAMES: &str = "model models entity entities domain schema schemas datamodel dto dtos";
const DATA_PLACES: usize = 3;
const CORE_TYPES: usize = 5;
const FILES_READ: usize = 12;

/// A folder or a file, and the evidence in it.
struct Place {
    path: String,
    evidence: Evidence,
}

/// The lines of `## arch` that name such places in the subtree of `id`.
pub(super) fn statements(snapshot: &Snapshot, id: FolderId) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut has_models = false;
    for (label, duties) in LINES {
        let (mut items, mut named) = (Vec::new(), Vec::<String>::new());
        for &(duty, limit) in duties {
            let mut places = places(snapshot, id, duty);
            has_models |= duty == Duty::Model
                && places.iter().map(|it| it.evidence.count()).sum::<usize>() >= FEW_MODELS;
            places.retain(|place| named.iter().all(|known| !lies_in(&place.path, known)));
            if duty == Duty::Schema && has_models {
                places.retain(|place| place.evidence.count() >= MANY_SCHEMAS);
                places.truncate(1);
            }
            let rest = places.split_off(limit.min(places.len()));
            for (position, place) in places.into_iter().enumerate() {
                let is_first = position == 0 && duty == duties[0].0;
                let about = if is_first { place.evidence.phrase(snapshot) } else { place.evidence.amount() };
                items.push(format!("{} ({about})", text::quote(&place.path)));
                let classes = (is_first && duty == Duty::Model)
                    .then(|| classes_of(snapshot, &place.evidence))
                    .flatten();
                items.extend(classes.iter().map(|folder| format!("{} (their classes)", text::quote(folder))));
                named.extend([place.path].into_iter().chain(classes));
            }
            items.extend(others(&rest).filter(|_| duty == duties[0].0));
        }
        if label == DATA {
            let plain = plain_data_places(snapshot, id, &named, has_models);
            items.extend(plain.iter().map(|place| text::quote(place).into_owned()));
        }
        statements.extend(Statement::list(label, items));
    }
    if !has_models {
        statements.extend(Statement::list("core types", core_types(snapshot, id)));
    }
    statements
}

/// The places that only their names show to define data, besides those already `named`.
fn plain_data_places(snapshot: &Snapshot, id: FolderId, named: &[String], has_models: bool) -> Vec<String> {
    let unnamed = named_for_data(snapshot, id)
        .into_iter()
        .filter(|place| named.iter().all(|known| !lies_in(place, known)));
    if !has_models {
        return unnamed.take(DATA_PLACES).collect();
    }
    // Beside stored models, only another folder of them adds something.
    let is_other_folder =
        |place: &String| place.ends_with('/') && named.iter().all(|known| !lies_in(known, place));
    unnamed.filter(is_other_folder).take(1).collect()
}

/// Whether `place` is `other`, or lies in it. A folder's path ends in `/`.
fn lies_in(place: &str, other: &str) -> bool {
    place == other || other.ends_with('/') && place.starts_with(other)
}

/// Where the `rest` of the places lie, if there are any.
fn others(rest: &[Place]) -> Option<String> {
    let holds_all = |folder: &&str| rest.iter().all(|place| path::strip(&place.path, folder).is_some());
    Some(match path::ancestors(&rest.first()?.path).find(holds_all)? {
        "" => "more elsewhere".to_owned(),
        folder => format!("more in {}", text::quote(&format!("{folder}/"))),
    })
}

/// The weightiest file of `duty` below `id`. One controller among many is not where routing is done.
pub fn leading_file(snapshot: &Snapshot, id: FolderId, duty: Duty) -> Option<FileId> {
    let places = places(snapshot, id, duty);
    let evidence = &places.first()?.evidence;
    let file = *evidence.ranked(snapshot).first()?;
    let own = evidence.0.iter().find(|it| it.0 == file)?.1.count;
    let stands_out = duty != Duty::Route
        || fits(&snapshot.files[file].path, ROUTERS)
        || MAIN_FILE.is_reached(own.into(), places.iter().map(|it| it.evidence.count()).sum());
    stands_out.then_some(file)
}

/// The places of `duty` below `top`, weightiest first.
fn places(snapshot: &Snapshot, top: FolderId, duty: Duty) -> Vec<Place> {
    let all = telling_findings(snapshot, top, duty);
    let within = |id: FolderId| {
        let files = &snapshot.folders[id].subtree_files;
        &all[all.partition_point(|it| it.0 < files.start)..all.partition_point(|it| it.0 < files.end)]
    };
    let (mut places, mut pending) = (Vec::new(), vec![top]);
    while let Some(id) = pending.pop() {
        let (folder, found) = (&snapshot.folders[id], within(id));
        if is_aside(snapshot, id, top) {
            continue;
        }
        let weight = if is_vague(path::name(&folder.path)) { 2 } else { 1 };
        let is_place = id != top
            && found.len() > if fits(path::name(&folder.path), "*migrat*") { 0 } else { FEW_FILES }
            && DENSE.is_reached(found.len(), folder.count(FileKind::Source) * weight)
            && (folder.children.iter()).all(|&child| !MOST.is_reached(within(child).len(), found.len()))
            && !is_package(snapshot, id);
        if is_place {
            places.push(Place { path: format!("{}/", folder.path), evidence: Evidence(found.to_vec()) });
            continue;
        }
        pending.extend(folder.children.iter().filter(|&&child| !within(child).is_empty()));
        let own: Vec<_> =
            found.iter().copied().filter(|it| folder.files.binary_search(&it.0).is_ok()).collect();
        if own.len() > FEW_FILES * 2 && !folder.path.is_empty() {
            places.push(Place { path: format!("{}/", folder.path), evidence: Evidence(own) });
        } else {
            places.extend(own.into_iter().map(|it| Place {
                path: snapshot.files[it.0].path.to_string(),
                evidence: Evidence(vec![it]),
            }));
        }
    }
    let largest = places.iter().map(|place| place.evidence.count()).max().unwrap_or_default();
    places.retain(|place| STRAY.is_reached(place.evidence.count(), largest));
    places.sort_by_cached_key(|place| (Reverse(step(place.evidence.count())), place.path.clone()));
    places
}

/// The findings of `duty` below `top`, by file, without those that say nothing of the project.
fn telling_findings(snapshot: &Snapshot, top: FolderId, duty: Duty) -> Vec<(FileId, Finding)> {
    let Evidence(mut all) = Evidence::of(snapshot, top, duty);
    // Any helper script has arguments, and SQL may be a query's or a sample's where models say what is stored.
    let is_sql = |found: &Finding| found.sign.row().noun == "SQL table";
    let has_models = all.iter().filter(|(_, found)| !is_sql(found)).count() >= FEW_MODELS;
    let entries = if duty == Duty::Command { entry_points(snapshot, top) } else { Vec::new() };
    all.retain(|&(file, found)| {
        let is_helper = found.sign.row().noun == "argument parser"
            && !entries.contains(&file)
            && snapshot.graph.importance[file] == 0;
        !(is_helper || has_models && is_sql(&found))
    });
    all
}

/// The folder with the models that one file only lists, as the context of Entity Framework does.
fn classes_of(snapshot: &Snapshot, Evidence(found): &Evidence) -> Option<String> {
    let &[(file, _)] = &found[..] else { return None };
    let listed = &snapshot.files[file].facts.models;
    let imported = snapshot.graph.dependencies[file].iter().map(|&it| &*snapshot.files[it].path);
    let mut folders: Vec<_> =
        imported.filter(|it| listed.iter().any(|name| name == path::stem(it))).map(path::parent).collect();
    folders.sort_unstable();
    let commonest =
        folders.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).filter(|run| run.len() >= FEW_MODELS)?;
    Some(format!("{}/", path::display(commonest[0])))
}

/// The outermost folders and files whose names say that they define data, the most used first.
fn named_for_data(snapshot: &Snapshot, top: FolderId) -> Vec<String> {
    let is_data_name = fitting(DATA_NAMES);
    let mut found = Vec::new();
    let mut pending = vec![top];
    while let Some(id) = pending.pop() {
        let folder = &snapshot.folders[id];
        if folder.kind() != FileKind::Source
            || fits(path::name(&folder.path), "views templates")
            || is_aside(snapshot, id, top)
        {
            continue;
        }
        if id != top && is_data_name(path::name(&folder.path).rsplit('.').next().unwrap_or_default()) {
            if folder.parent.is_some_and(|it| is_private(snapshot, folder.subtree_files.clone(), it, top)) {
                continue;
            }
            found.push((
                Reverse(step(folder.users) + step(folder.lines(FileKind::Source))),
                format!("{}/", folder.path),
            ));
            continue;
        }
        pending.extend(&folder.children);
        let owner = id;
        for &id in &folder.files {
            let file = &snapshot.files[id];
            if file.kind == FileKind::Source
                && file.facts.has_definitions
                && is_data_name(path::stem(&file.path))
                && !is_private(snapshot, id..id + 1, owner, top)
            {
                found.push((
                    Reverse(snapshot.graph.importance[id] + step(file.facts.lines as usize)),
                    file.path.to_string(),
                ));
            }
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, place)| place).collect()
}

/// Whether `files` serve only `owner`, a small feature deep below `top`, as the types of one client's replies do.
fn is_private(snapshot: &Snapshot, files: Range<FileId>, owner: FolderId, top: FolderId) -> bool {
    let (owner, top) = (&snapshot.folders[owner], &snapshot.folders[top]);
    // An index file may hand them on.
    let is_outside = |&user: &FileId| {
        let file = &snapshot.files[user];
        file.kind == FileKind::Source
            && (!owner.subtree_files.contains(&user) || language::is_named_for_directory(&file.path))
    };
    path::strip(&owner.path, &top.path).is_some_and(|it| it.split('/').count() >= FEATURE_DEPTH)
        && !FEATURE.is_reached(owner.count(FileKind::Source), top.count(FileKind::Source))
        && !files.flat_map(|file| &snapshot.graph.dependents[file]).any(is_outside)
}

/// The most used types, each with its file.
fn core_types(snapshot: &Snapshot, id: FolderId) -> Vec<String> {
    let languages = languages(snapshot, id);
    let is_used = |&file: &FileId| {
        let (importance, file) = (snapshot.graph.importance[file], &snapshot.files[file]);
        file.kind == FileKind::Source
            && importance > 0
            && file.facts.has_definitions
            && file.facts.language.is_some_and(|it| {
                languages.contains(&it.label())
                    || languages.contains(&it.family().label())
                    || it == Language::C && languages.contains(&"C++")
            })
    };
    let files =
        top_files(snapshot, id, snapshot.folders[id].subtree_files.clone().filter(is_used), FILES_READ);
    let mut types = main_definitions(snapshot, files, FILES_READ * 3);
    types.retain(|(_, it)| {
        it.kind.is_type()
            && it.kind != SymbolKind::Module
            && !fits(&it.name, "*Error *Exception *Util *Utils *Utility *Helper *Logger")
    });
    types.truncate(CORE_TYPES);
    types.sort_unstable_by_key(|&(file, it)| (file, &it.name));
    let item = |run: &[(FileId, &Definition)]| {
        let names: Vec<_> = run.iter().map(|(_, it)| it.name.as_str()).collect();
        format!("{} ({})", join_words(&names), text::quote(&snapshot.files[run[0].0].path))
    };
    types.chunk_by(|a, b| a.0 == b.0).map(item).collect()
}
