//! Task → route hints. A hint is given only where names or imports back it.

use crate::{
    graph::FolderId,
    language,
    model::{FileId, FileKind, Workflow},
    snapshot::Snapshot,
    stack::Duty,
    summary::{
        Area, build_files, entry_points, homes, is_collection, is_package, is_vague, leading_file,
        stated_role, top_files,
    },
    text::{self, path},
};

/// What common directory and file names stand for, where the name alone would read badly as a task.
const TOPICS: [(&[&str], &str); 17] = [
    (&["cli", "cmd"], "the command line"),
    (&["urls", "routes", "router", "routing"], "routing"),
    (&["auth", "authn"], "authentication"),
    (&["db", "database"], "database access"),
    (&["model", "models", "entities"], "data models"),
    (&["api"], "the API"),
    (&["css", "scss", "sass", "styles", "stylesheets"], "styling"),
    (&["viewmodels"], "view models"),
    (&["di"], "dependency injection"),
    (&["ui", "components"], "UI components"),
    (&["conf", "config", "settings"], "settings"),
    (&["http"], "HTTP handling"),
    (&["net"], "networking"),
    (&["fs"], "file access"),
    (&["io"], "I/O"),
    (&["i18n", "locale"], "translations"),
    (&["errors", "error", "exceptions"], "error handling"),
];

/// What each entry of a directory with one of these names is.
const MEMBERS: [(&[&str], &str); 8] = [
    (&["cmd", "commands"], "command"),
    (&["routes"], "route"),
    (&["pages"], "page"),
    (&["views", "screens"], "view"),
    (&["components"], "component"),
    (&["packages"], "package"),
    (&["plugins"], "plugin"),
    (&["modules"], "module"),
];

/// The tasks that start at the weightiest file of a duty.
const DUTIES: [(Duty, &str); 2] = [(Duty::Route, "change routing"), (Duty::Model, "change data models")];

/// Changing the code is the commonest task, so it keeps most of the room.
const MAX_CHORE_PERCENT: usize = 40;
const MAX_FILE_HINTS: usize = 3;
/// Many files yield no hint, so more are tried than are wanted.
const FILES_TRIED: usize = MAX_FILE_HINTS * 4;
const MAX_ENTRY_STEPS: usize = 2;
const MAX_BUILD_STEPS: usize = 3;
const GLOSS_CHARS: usize = 70;
/// A name this short is likely an abbreviation.
const TERSE_CHARS: usize = 4;

/// At most `cap` hints for `id`, a model's first. `index_of` says where a folder's index is.
pub fn workflows(
    snapshot: &Snapshot,
    id: FolderId,
    areas: &[Area],
    ranked: &[FileId],
    from_model: Vec<Workflow>,
    index_of: impl Fn(FolderId) -> String,
    cap: usize,
) -> Vec<Workflow> {
    let chores: Vec<_> = [start_up(snapshot, id), tests(snapshot, id, &index_of), build(snapshot, id)]
        .into_iter()
        .flatten()
        .collect();
    let room = cap.saturating_sub(chores.len().min(cap * MAX_CHORE_PERCENT / 100));
    let is_source = snapshot.folders[id].kind() == FileKind::Source;
    let for_areas = areas
        .iter()
        .filter(|area| is_source && !area.is_minor)
        .filter_map(|area| change_area(snapshot, id, *area, &index_of));
    let for_files = super::leading_files(snapshot, id, areas, ranked, FILES_TRIED)
        .into_iter()
        .filter_map(|file| change_file(snapshot, file))
        .take(MAX_FILE_HINTS);
    let is_part = is_source && (id == 0 || is_package(snapshot, id));
    let for_duties = DUTIES.iter().filter(|_| is_part).filter_map(|&(duty, task)| {
        let file = &snapshot.files[leading_file(snapshot, id, duty)?];
        Some(Workflow { task: task.to_owned(), route: vec![file.path.to_string()] })
    });
    let mut changes: Vec<_> = for_duties.chain(for_areas).chain(for_files).take(room).collect();
    changes.sort_by(|a, b| a.task.cmp(&b.task));

    let mut hints = Vec::<Workflow>::new();
    for hint in from_model.into_iter().chain(changes).chain(chores.into_iter().rev()) {
        if hints.iter().all(|known| known.task != hint.task && known.route != hint.route) {
            hints.push(hint);
        }
    }
    hints.truncate(cap);
    hints
}

fn change_area(
    snapshot: &Snapshot,
    id: FolderId,
    area: Area,
    index_of: impl Fn(FolderId) -> String,
) -> Option<Workflow> {
    let folder = &snapshot.folders[area.folder];
    let topic = area_topic(snapshot, id, area.folder)?;
    let files: Vec<_> =
        if area.is_split { folder.files.clone() } else { folder.subtree_files.clone().collect() };
    let code = files.into_iter().filter(|&file| {
        snapshot.files[file].kind == FileKind::Source && snapshot.files[file].facts.has_definitions
    });
    let entries =
        || if is_package(snapshot, area.folder) { entry_points(snapshot, area.folder) } else { Vec::new() };
    let first = if is_collection(path::name(&folder.path)) {
        None
    } else {
        entries().first().copied().or_else(|| top_files(snapshot, area.folder, code, 1).pop())
    };
    let first = first.map(|file| snapshot.files[file].path.to_string());
    Some(Workflow {
        task: format!("change {topic}"),
        route: [index_of(area.folder)].into_iter().chain(first).collect(),
    })
}

/// An area as the subject of a task. Where its name says little, its authors' words or its parent's name help out.
fn area_topic(snapshot: &Snapshot, id: FolderId, area: FolderId) -> Option<String> {
    // `packages/parser/src` is about the parser, and `article/[slug]` about articles.
    let name = path::name(&snapshot.folders[area].path);
    let stands_for_parent = matches!(name, "src" | "lib") || name.starts_with('[');
    let named =
        if stands_for_parent { snapshot.folders[area].parent.filter(|&parent| parent != id)? } else { area };
    let directory = &snapshot.folders[named].path;
    let (name, parent) = (path::name(directory), path::name(path::parent(directory)));
    let member = MEMBERS.iter().find(|(names, _)| names.contains(&parent)).map(|(_, noun)| noun);
    if let Some(known) = known_topic(name).filter(|_| member.is_none()) {
        return Some(known);
    }
    let spoken = spoken(name)?;
    let is_terse = spoken.len() <= TERSE_CHARS;
    let gloss = is_terse.then(|| stated_role(snapshot, named)).flatten().filter(|role| !role.contains("->"));
    // A parent that holds most of the code sets nothing apart.
    let sources = |folder: FolderId| snapshot.folders[folder].count(FileKind::Source);
    let is_a_part = snapshot.folders[named].parent.is_some_and(|parent| sources(parent) * 2 < sources(id));
    let context = self::spoken(parent).filter(|_| is_terse && is_a_part);
    Some(match (gloss, member, context) {
        (Some(role), ..) => format!("{spoken} ({})", text::shorten(role.trim_end_matches('.'), GLOSS_CHARS)),
        (_, Some(noun), _) if !spoken.contains(noun) => format!("the {spoken} {noun}"),
        (.., Some(parent)) => format!("{spoken} in {parent}"),
        _ => spoken,
    })
}

/// A source file and the test that is named after it and imports it.
fn change_file(snapshot: &Snapshot, id: FileId) -> Option<Workflow> {
    let file = &snapshot.files[id];
    let stem = path::stem(&file.path);
    let topic =
        topic(stem).filter(|_| file.kind == FileKind::Source && !file.facts.definitions.is_empty())?;
    let is_its_test = |test: &&FileId| {
        let test = &snapshot.files[**test];
        test.kind == FileKind::Test
            && (path::stem(&test.path).contains(stem)
                || path::name(path::parent(&test.path)).starts_with(stem))
    };
    let test = snapshot.graph.dependents[id].iter().filter(is_its_test).min_by_key(|&&test| {
        let directory = |file: FileId| path::name(path::parent(&snapshot.files[file].path));
        (
            !language::is_test_name(snapshot.name(test)),
            directory(test) != directory(id),
            snapshot.name(test).len(),
        )
    });
    let is_header = matches!(path::extension(&file.path), "h" | "hh" | "hpp");
    let beside = |extension: &&str| {
        snapshot.find(&path::join(path::parent(&file.path), &format!("{stem}.{extension}")))
    };
    let body = ["c", "cc", "cpp"].iter().filter(|_| is_header).find_map(beside);
    let route =
        [id].into_iter().chain(body).chain(test.copied()).map(|file| snapshot.files[file].path.to_string());
    // A hint that only spells out its file's name tells nothing.
    (test.is_some() || body.is_some())
        .then(|| Workflow { task: format!("change {topic}"), route: route.collect() })
}

fn start_up(snapshot: &Snapshot, id: FolderId) -> Option<Workflow> {
    let is_part = id == 0 || is_package(snapshot, id);
    let entries = is_part.then(|| entry_points(snapshot, id)).filter(|entries| !entries.is_empty())?;
    let route =
        entries.iter().take(MAX_ENTRY_STEPS).map(|&file| snapshot.files[file].path.to_string()).collect();
    Some(Workflow { task: "follow the code from its entry point".to_owned(), route })
}

fn tests(snapshot: &Snapshot, id: FolderId, index_of: impl Fn(FolderId) -> String) -> Option<Workflow> {
    let folder = &snapshot.folders[id];
    if folder.kind() != FileKind::Source || folder.count(FileKind::Test) == 0 {
        return None;
    }
    let data = folder
        .children
        .iter()
        .map(|&child| &snapshot.folders[child])
        .filter(|child| path::name(&child.path) == "fixtures");
    let total = folder.count(FileKind::Test) - data.map(|child| child.count(FileKind::Test)).sum::<usize>();
    let home = homes(snapshot, id, FileKind::Test)
        .find(|&home| snapshot.folders[home].count(FileKind::Test) * 2 > total)?;
    Some(Workflow { task: "add or fix a test".to_owned(), route: vec![index_of(home)] })
}

fn build(snapshot: &Snapshot, id: FolderId) -> Option<Workflow> {
    let route: Vec<_> =
        build_files(snapshot, id).take(MAX_BUILD_STEPS).map(|file| file.path.to_string()).collect();
    (!route.is_empty()).then(|| Workflow { task: "change dependencies or the build".to_owned(), route })
}

/// A name as the subject of a task, unless it says too little.
fn topic(name: &str) -> Option<String> {
    known_topic(name).or_else(|| spoken(name))
}

fn known_topic(name: &str) -> Option<String> {
    let is_meant =
        |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name.trim_start_matches('_')));
    TOPICS.iter().find(|(names, _)| is_meant(names)).map(|(_, topic)| topic.to_string())
}

fn spoken(name: &str) -> Option<String> {
    Some(text::split_words(&text::redact(name)).join(" ")).filter(|words| words.len() > 1 && !is_vague(words))
}
