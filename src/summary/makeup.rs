//! What a project is made of: its frameworks, its ways in, its commands, and its parts with theirs.

use super::{
    Prose,
    commands::Offers,
    entry_points, join_words,
    parts::{is_package, languages, main_parts, manifests, outward_imports, platforms, stack, upwards},
    places,
    rank::strongest_folders,
    stated,
};
use crate::{
    graph::FolderId,
    language::fits,
    model::{FileKind, Statement, distinct},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_PARTS: usize = 10;
const MAX_FRAMEWORKS: usize = 12;
const MAX_COMMANDS: usize = 4;
const PART_FRAMEWORKS: usize = 5;
const PART_COMMANDS: usize = 2;
const PART_NEIGHBOURS: usize = 3;
const PART_ROLE_CHARS: usize = 100;

type List = (&'static str, Vec<String>);

/// The lines on `id` itself.
pub(super) fn own(snapshot: &Snapshot, prose: &Prose, id: FolderId) -> Vec<Statement> {
    let statements =
        |lists: Vec<List>| lists.into_iter().filter_map(|(label, items)| Statement::list(label, items));
    let entries = ("entry points", entries(snapshot, id));
    if id > 0 && !is_package(snapshot, id) {
        return statements(vec![entries]).collect();
    }
    let members = if id == 0 { workspace_members(snapshot) } else { Vec::new() };
    let stack = stack(snapshot, id, &members);
    let offers = offers(snapshot, prose, id);
    let about = (id == 0).then(|| stated::second_opinion(snapshot, prose.role(0))).flatten();
    let nature = vec![
        ("about", about.into_iter().collect()),
        identity(snapshot, id),
        ("built with", first(stack.built_with, MAX_FRAMEWORKS)),
        ("tested with", first(stack.tested_with, MAX_COMMANDS)),
        entries,
    ];
    let commands = vec![
        ("build", first(offers.build, PART_COMMANDS)),
        ("test", first(offers.test, MAX_COMMANDS)),
        ("test a part", first(offers.narrowed, PART_COMMANDS)),
        ("scripts", first(offers.everyday, MAX_COMMANDS)),
    ];
    let is_source = snapshot.folders[id].kind() == FileKind::Source;
    let places = if is_source { places::statements(snapshot, id) } else { Vec::new() };
    statements(nature).chain(places).chain(statements(commands)).collect()
}

/// A line for each of the root's main parts, the weightiest first.
pub(super) fn parts(snapshot: &Snapshot, prose: &Prose) -> Vec<Statement> {
    let all = main_parts(snapshot);
    // The first part of each platform has commands that no other shows.
    let is_like_earlier =
        |at: usize| all[..at].iter().any(|&it| platforms(snapshot, it) == platforms(snapshot, all[at]));
    let mut shown: Vec<_> = (0..all.len()).collect();
    shown.sort_by_cached_key(|&at| is_like_earlier(at));
    let line = |at: usize| {
        let part = all[at];
        let offers = prose.commands.of(snapshot, part, 0);
        let languages = languages(snapshot, part).into_iter().map(String::from);
        let is_member = platforms(snapshot, part).iter().all(|it| platforms(snapshot, 0).contains(it));
        let mut lists = vec![
            (
                "built with",
                distinct(languages.chain(first(stack(snapshot, part, &[]).built_with, PART_FRAMEWORKS))),
            ),
            ("starts at", first(entries(snapshot, part), 1)),
            ("leans on", neighbours(snapshot, part, &all)),
            ("build", first(offers.build, usize::from(!is_member || !is_like_earlier(at)))),
            ("test", first(offers.test, PART_COMMANDS)),
        ];
        lists.retain(|(_, items)| !items.is_empty());
        let role = text::shorten(prose.role(part), PART_ROLE_CHARS).into_owned();
        Statement::Part {
            path: text::quote(&format!("{}/", snapshot.folders[part].path)).into_owned(),
            role,
            lists,
        }
    };
    first(shown, MAX_PARTS).into_iter().map(line).collect()
}

/// The main parts whose frameworks count as the root's: those on its platforms, but for a web site or docs.
fn workspace_members(snapshot: &Snapshot) -> Vec<FolderId> {
    let of_root = platforms(snapshot, 0);
    let mut members = main_parts(snapshot);
    members.retain(|&part| {
        (of_root.is_empty() || platforms(snapshot, part).iter().any(|it| of_root.contains(it)))
            && !fits(path::name(&snapshot.folders[part].path), "site website www doc*")
    });
    members
}

/// The commands of `id`. Where the root's own serve only a lesser part, those of the leading part go first.
fn offers(snapshot: &Snapshot, prose: &Prose, id: FolderId) -> Offers {
    let mut offers = prose.commands.of(snapshot, id, id);
    if id == 0
        && !offers.covers_main_language
        && let Some(part) = leading_part(snapshot)
    {
        let leading = prose.commands.of(snapshot, part, id);
        put_first(&mut offers.build, &leading.build);
        put_first(&mut offers.test, &leading.test);
        put_first(&mut offers.narrowed, &leading.narrowed);
    }
    offers
}

/// Puts the best of `leading` before `commands`.
fn put_first(commands: &mut Vec<String>, leading: &[String]) {
    let Some(best) = leading.first() else { return };
    // In brackets, its `cd` cannot be taken to hold for the commands after it.
    let best =
        if best.starts_with("cd ") && !commands.is_empty() { format!("({best})") } else { best.clone() };
    commands.retain(|command| *command != best);
    commands.insert(0, best);
}

/// The weightiest part in the project's main language.
fn leading_part(snapshot: &Snapshot) -> Option<FolderId> {
    let parts = Some(main_parts(snapshot)).filter(|parts| !parts.is_empty())?;
    let language = *languages(snapshot, 0).first()?;
    parts.into_iter().find(|&part| platforms(snapshot, part).iter().any(|it| it.speaks(language)))
}

fn first<T>(mut items: Vec<T>, count: usize) -> Vec<T> {
    items.truncate(count);
    items
}

fn entries(snapshot: &Snapshot, id: FolderId) -> Vec<String> {
    entry_points(snapshot, id)
        .into_iter()
        .map(|file| text::quote(&snapshot.files[file].path).into_owned())
        .collect()
}

/// The package's name and its main languages.
fn identity(snapshot: &Snapshot, id: FolderId) -> List {
    let names = manifests(snapshot, id).filter(|manifest| !manifest.name.is_empty());
    let name = names.min_by_key(|manifest| (manifest.is_private, manifest.description.is_empty()));
    let languages = Some(join_words(&languages(snapshot, id))).filter(|words| !words.is_empty());
    match name {
        Some(manifest) => (
            "package",
            [manifest.name.clone()].into_iter().chain(languages.map(|it| format!("in {it}"))).collect(),
        ),
        None => ("written in", languages.into_iter().collect()),
    }
}

/// The others of `parts` that `part` imports most from.
fn neighbours(snapshot: &Snapshot, part: FolderId, parts: &[FolderId]) -> Vec<String> {
    let to_parts = outward_imports(snapshot, part).filter_map(|(target, count)| {
        Some((upwards(snapshot, target).find(|it| parts.contains(it))?, count))
    });
    strongest_folders(to_parts, PART_NEIGHBOURS, |_, sum| sum)
        .into_iter()
        .map(|other| text::quote(path::name(&snapshot.folders[other].path)).into_owned())
        .collect()
}
