//! A directory's routing metadata: its tags, ranked symbols and workflow hints.

mod tags;
mod workflows;

pub use tags::tags;
pub use workflows::workflows;

use crate::{
    graph::FolderId,
    model::{FileId, FileKind, RankedSymbol},
    snapshot::Snapshot,
    summary::{Area, is_vague, main_definitions, own_code, top_files},
    text::path,
};

const MAX_SYMBOLS: usize = 10;

/// The most used symbols of the files directly in `id`, after those of `preferred` that really are defined there.
pub fn symbols(snapshot: &Snapshot, id: FolderId, preferred: &[String]) -> Vec<RankedSymbol> {
    let folder = &snapshot.folders[id];
    let is_own_code = own_code(snapshot, id);
    let is_typical = |&file: &usize| {
        [FileKind::Source, folder.kind()].contains(&snapshot.files[file].kind) && is_own_code(file)
    };
    let defined_here = |name: &String| {
        folder.files.iter().find_map(|&file| {
            Some((
                file,
                snapshot.files[file].facts.definitions.iter().find(|definition| definition.name == name)?,
            ))
        })
    };
    let derived = main_definitions(snapshot, folder.files.iter().copied().filter(is_typical), MAX_SYMBOLS);
    let mut symbols = Vec::<RankedSymbol>::new();
    for (file, definition) in preferred.iter().filter_map(defined_here).chain(derived) {
        if symbols.iter().all(|symbol| symbol.name != definition.name) {
            symbols.push(RankedSymbol {
                name: definition.name.to_string(),
                file: snapshot.name(file).to_owned(),
            });
        }
    }
    symbols.truncate(MAX_SYMBOLS);
    symbols
}

/// The best `count` files of `id` and of those of its areas whose names say nothing, such as a flat `src`.
fn leading_files(
    snapshot: &Snapshot,
    id: FolderId,
    areas: &[Area],
    ranked: &[FileId],
    count: usize,
) -> Vec<FileId> {
    let is_own_code = own_code(snapshot, id);
    let is_flat = |area: &&Area| {
        !area.is_minor
            && snapshot.folders[area.folder].parent == Some(id)
            && is_vague(path::name(&snapshot.folders[area.folder].path))
    };
    let below = areas.iter().filter(is_flat).flat_map(|area| &snapshot.folders[area.folder].files);
    let files = ranked.iter().chain(below).copied();
    top_files(
        snapshot,
        id,
        files.filter(|&file| snapshot.files[file].kind == snapshot.folders[id].kind() && is_own_code(file)),
        count,
    )
}
