//! The uses of what a change removed.
//!
//! What was removed is put back, as symbols without text, into a copy of the project. Whatever uses it there, and means
//! nothing in the project itself, is broken.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::ghosts::{Ghost, with_ghosts};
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

/// The broken uses, and the lines that still have a removed name as text.
pub(in crate::impact) type Breakage = (Vec<BrokenUse>, Vec<(FileId, u32)>);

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
    let (broken, mentions): (Vec<_>, Vec<_>) =
        ghosts.par_iter().map(search).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let mut broken = broken.concat();
    for &file in renewed.iter().filter(|&&file| file < known) {
        add_dead_imports(snapshot, &files, &links, file, &mut broken);
    }
    Ok((broken, mentions.concat()))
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
    let is_broken = |it: &&Use| {
        let is_its_own = it.definition.is_some_and(|at| asked.contains(&uses.definitions[at].0));
        is_its_own
            && it.role != Role::Override
            && if ghost.is_withdrawn { it.site.file != home } else { code.is_dangling(it.site) }
    };
    let broken = |it: &Use| BrokenUse {
        name: dotted(&ghost.owner, name),
        change: ghost.change,
        new_name: ghost.new_name.clone(),
        path: restored.files[it.site.file].path.to_string(),
        line: it.line,
    };
    let is_extinct = code.definitions("", name).is_empty();
    let unsure =
        uses.references.iter().filter(|it| it.definition.is_none()).map(|it| (it.site.file, it.line));
    let mentions = uses.mentions.iter().copied().chain(unsure).filter(|_| is_extinct && is_distinctive(name));

    (uses.references.iter().filter(is_broken).map(broken).collect(), mentions.collect())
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
