//! The uses of what a change removed.
//!
//! What was removed is put back, as symbols without text, into a copy of the project. Whatever uses it there, and means
//! nothing in the project itself, is broken.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::{
    Breakage,
    ghosts::{Ghost, with_ghosts},
};
use crate::{
    error::Result,
    extract::keys::Space,
    graph::{Link, Lists, Via},
    impact::{
        changes::Revised,
        result::{BrokenUse, Change},
    },
    language,
    model::{Control, Facts, File, FileFacts, FileId, FileKind, Role},
    references::{Code, Declaration, Entry, Read, Search, SymbolId, Use, dotted, is_distinctive},
    snapshot::Snapshot,
    text::path,
};

pub(super) fn of_removals(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    ghosts: &[Ghost],
    control: &Control,
) -> Result<Breakage> {
    let is_deleted = |it: &Revised| it.before.is_some() && snapshot.find(&it.path).is_none();
    if snapshot.files.is_empty() || ghosts.is_empty() && !revised.iter().any(is_deleted) {
        return Ok(Breakage::default());
    }
    let (files, homes) = restored_files(snapshot, revised, ghosts);
    let (known, postings) = (snapshot.files.len(), &snapshot.postings);
    let stems = files[known..].iter().map(|it| language::module_name(&it.path));
    let mut renewed =
        postings.files_with(ghosts.iter().map(|it| it.symbol.name.as_str()).chain(stems), &[Space::Link]);
    renewed.extend(homes.values());
    renewed.sort_unstable();
    let links = snapshot.graph.edges.links_among(&files, &renewed);
    let read = |file: &File| snapshot.find(&file.path).and_then(|_| read(file));
    let restored = Code::with(&files, &links, postings, homes.values().copied().collect(), &read);

    let search =
        |ghost: &Ghost| control.check().map(|()| uses_of(ghost, homes[&ghost.revised], &restored, code));
    let mut all = Breakage::default();
    for found in ghosts.par_iter().map(search).collect::<Result<Vec<_>>>()? {
        all.broken.extend(found.broken);
        all.maybe_broken.extend(found.maybe_broken);
        all.mentions.extend(found.mentions);
    }
    for &file in renewed.iter().filter(|&&file| file < known) {
        add_dead_imports(snapshot, &files, &links, file, &mut all.broken);
    }
    Ok(all)
}

/// The project's files with `ghosts` put back, and then the deleted ones.
/// The map leads from the position of a revised file to its id among these.
fn restored_files(
    snapshot: &Snapshot,
    revised: &[Revised],
    ghosts: &[Ghost],
) -> (Vec<File>, BTreeMap<usize, FileId>) {
    let (mut files, mut homes) = (snapshot.files.clone(), BTreeMap::new());
    for (position, Revised { path, before }) in revised.iter().enumerate() {
        let own = &ghosts[ghosts.partition_point(|it| it.revised < position)
            ..ghosts.partition_point(|it| it.revised <= position)];
        let (file, facts) = match (snapshot.find(path), before) {
            (Some(file), _) if !own.is_empty() => (file, FileFacts::clone(&files[file].facts)),
            (None, Some((_, facts))) => {
                files.push(File {
                    path: path.as_str().into(),
                    kind: FileKind::Source,
                    ..snapshot.files[0].clone()
                });
                (
                    files.len() - 1,
                    FileFacts { imports: Vec::new(), outline: Default::default(), ..facts.clone() },
                )
            }
            _ => continue,
        };
        files[file].facts = Arc::new(Facts::held(files[file].facts.record.clone(), with_ghosts(facts, own)));
        homes.insert(position, file);
    }
    (files, homes)
}

/// What uses `ghost`, whose file is `home`, in the `restored` project, and is left dangling in `code`.
fn uses_of(ghost: &Ghost, home: FileId, restored: &Code, code: &Code) -> Breakage {
    let name = &ghost.symbol.name;
    let is_it = |(_, entry): &(SymbolId, &Entry)| {
        entry.owner == ghost.owner && (entry.symbol.line == 0 || ghost.is_withdrawn)
    };
    let asked: Vec<_> =
        restored.named_in(home, name).filter(is_it).map(|(id, _)| Declaration::Symbol(id)).collect();
    let uses = restored.uses(Search { asked: &asked, narrow: None });
    let broken = |it: &Use| BrokenUse {
        name: dotted(&ghost.owner, name),
        change: ghost.change,
        new_name: ghost.new_name.clone(),
        path: restored.files[it.site.file].path.to_string(),
        line: it.line,
    };
    let mut left = Breakage::default();
    for it in uses.references.iter().filter(|it| it.role != Role::Override && it.through.is_none()) {
        let is_dangling =
            || if ghost.is_withdrawn { it.site.file != home } else { code.is_dangling(it.site) };
        let is_unsure = ghost.was_override || ghost.is_unread;
        match it.definition.map(|at| asked.contains(&uses.definitions[at].0)) {
            Some(true) if is_dangling() => {
                if is_unsure { &mut left.maybe_broken } else { &mut left.broken }.push(broken(it))
            }
            Some(true) if ghost.change == Change::Renamed => left.maybe_broken.push(broken(it)),
            None if !ghost.is_withdrawn && !is_unsure && !code.is_resolved(it.site) => {
                left.maybe_broken.push(broken(it))
            }
            _ => {}
        }
    }
    let is_extinct = code.definitions("", name).is_empty();
    if is_distinctive(name) && (is_extinct || ghost.change == Change::Renamed) {
        left.mentions = uses.mentions;
    }
    left
}

/// Adds the imports of `file` that lead to a deleted one of the restored `files`, unless a name in them is listed.
fn add_dead_imports(
    snapshot: &Snapshot,
    files: &[File],
    links: &Lists<Link>,
    file: FileId,
    broken: &mut Vec<BrokenUse>,
) {
    for link in links[file].iter().filter(|link| link.file >= snapshot.files.len()) {
        let Via::Import(position) = link.via else { continue };
        let (import, user) = (&files[file].facts.imports[position], files[file].path.to_string());
        let is_listed = || {
            broken.iter().any(|it| it.path == user && import.names.iter().any(|name| name.line == it.line))
        };
        let is_by_path =
            import.source.contains(path::stem(&files[link.file].path)) || import.source.starts_with('.');
        if snapshot.graph.imported(file, position).next().is_none() && is_by_path && !is_listed() {
            broken.push(BrokenUse {
                name: files[link.file].path.to_string(),
                change: Change::Removed,
                new_name: None,
                path: user,
                line: import.line,
            });
        }
    }
}
