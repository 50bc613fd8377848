//! Where each top-level symbol is used: every file with its count, and the first few places.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::wording::plain;
use crate::{
    graph::{Names, Target},
    model::{FileId, FileKind, Name},
    snapshot::Snapshot,
    text,
};

const PLACES_PER_SYMBOL: usize = 24;
/// A file may list more only where few files use the symbol.
const PLACES_PER_FILE: usize = 2;
const MAX_HOLDER_CHARS: usize = 120;

/// A file that uses a symbol, how often, and the first places: each a line, and the definition that holds it.
#[derive(Serialize)]
pub(super) struct User(FileId, usize, #[serde(skip_serializing_if = "Vec::is_empty")] Vec<(u32, String)>);

/// The uses of every symbol, by the file that defines it and its name.
pub(super) struct Uses<'a> {
    snapshot: &'a Snapshot,
    places: Vec<FxHashMap<Name, Vec<Place>>>,
}

struct Place {
    file: FileId,
    line: u32,
    holder: Name,
}

impl<'a> Uses<'a> {
    /// Finds the uses in each file that `is_shown`.
    pub fn find(snapshot: &'a Snapshot, is_shown: &[bool]) -> Self {
        let names = Names::new(&snapshot.files, &snapshot.graph.edges.links);
        let files = (0..is_shown.len()).into_par_iter().filter(|&file| is_shown[file]);
        let found: Vec<_> = files.map(|file| uses_in(snapshot, &names, file)).collect();
        let mut places: Vec<FxHashMap<_, Vec<_>>> = is_shown.iter().map(|_| FxHashMap::default()).collect();
        for (target, place) in found.into_iter().flatten() {
            places[target.file].entry(target.name.into()).or_default().push(place);
        }
        Self { snapshot, places }
    }

    /// The files that use `target`: source first, and then those that use it most.
    pub fn of(&self, target: Target) -> Vec<User> {
        let places = self.places[target.file].get(target.name).map_or(&[][..], Vec::as_slice);
        let mut by_file: Vec<_> = places.chunk_by(|a, b| a.file == b.file).collect();
        by_file.sort_by_key(|places| {
            (self.snapshot.files[places[0].file].kind != FileKind::Source, std::cmp::Reverse(places.len()))
        });
        let share = (PLACES_PER_SYMBOL / by_file.len().max(1)).max(PLACES_PER_FILE);
        let mut room = PLACES_PER_SYMBOL;
        let user = |places: &[Place]| {
            let listed = &places[..places.len().min(share).min(room)];
            room -= listed.len();
            let spell =
                |place: &Place| (place.line, plain(&text::safe_line(&place.holder, MAX_HOLDER_CHARS)));
            User(places[0].file, places.len(), listed.iter().map(spell).collect())
        };
        by_file.into_iter().map(user).collect()
    }
}

fn uses_in<'a>(snapshot: &Snapshot, names: &Names<'a>, file: FileId) -> Vec<(Target<'a>, Place)> {
    let outline = snapshot.files[file].facts.outline.unpack();
    let enclosed = outline.definitions().map(|(parent, symbol)| {
        let holder =
            parent.map_or_else(|| symbol.name.clone(), |it| format!("{}.{}", it.name, symbol.name).into());
        (holder, &symbol.references)
    });
    let mut found = Vec::new();
    for (holder, references) in enclosed.chain([(Name::default(), &outline.references)]) {
        found.extend(references.iter().filter_map(|reference| {
            let (target, _) = names.resolve(file, &reference.name)?;
            Some((target, Place { file, line: reference.line, holder: holder.clone() }))
        }));
    }
    found.sort_by_key(|(target, place)| (place.line, *target));
    found.dedup_by_key(|(target, place)| (place.line, *target));
    found
}
