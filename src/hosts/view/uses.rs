//! Where each top-level symbol is used: every file with its count, and the first few places.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::wording::plain;
use crate::{
    language::Class,
    model::{FileId, FileKind, Name},
    references::{Code, split_last},
    text,
};

/// So much code is searched, which bounds the time and the memory.
const MAX_SEARCHED_BYTES: u64 = 32 << 20;
const PLACES_PER_SYMBOL: usize = 24;
/// A file may list more only where few files use the symbol.
const PLACES_PER_FILE: usize = 2;
const MAX_HOLDER_CHARS: usize = 120;

/// A file that uses a symbol, how often, and the first places: each a line, and the definition that holds it.
#[derive(Serialize)]
pub(super) struct User(FileId, usize, #[serde(skip_serializing_if = "Vec::is_empty")] Vec<(u32, String)>);

/// The uses of every top-level symbol, by the file that defines it and its name.
pub(super) struct Uses<'a> {
    code: &'a Code<'a>,
    places: Vec<FxHashMap<Name, Vec<Place>>>,
    /// How many files of code lie past the limit.
    pub unsearched: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    file: FileId,
    line: u32,
}

impl<'a> Uses<'a> {
    /// Finds the uses in each file that `is_shown`. A line counts once.
    pub fn find(code: &'a Code<'a>, is_shown: &[bool]) -> Self {
        let is_code = |file: FileId| code.language(file).is_some_and(|it| it.row().class <= Class::Template);
        let mut files: Vec<_> = (0..is_shown.len()).filter(|&file| is_shown[file] && is_code(file)).collect();
        files.sort_by_key(|&file| (code.files[file].kind, code.files[file].bytes));
        let totals = files.iter().scan(0, |total, &file| {
            *total += code.files[file].bytes;
            Some(*total)
        });
        let (searched, rest) =
            files.split_at(totals.take_while(|&total| total <= MAX_SEARCHED_BYTES).count());

        let definitions = files.par_iter().flat_map_iter(|&file| &code.files[file].facts.definitions);
        let defined: FxHashSet<_> = definitions.map(|definition| split_last(&definition.name).1).collect();
        let used_in = |&file: &FileId| {
            let imported: FxHashSet<_> = code.names.mentioned_by(file).collect();
            let mut found = code.used_in(file, |word| defined.contains(word) || imported.contains(word));
            found.retain(|&(symbol, _)| code.entry(symbol).parent.is_none());
            (file, found)
        };
        let mut places: Vec<FxHashMap<_, Vec<_>>> = is_shown.iter().map(|_| FxHashMap::default()).collect();
        for (file, found) in searched.par_iter().map(used_in).collect::<Vec<_>>() {
            for (symbol, line) in found {
                let known = places[symbol.file].entry(code.entry(symbol).symbol.name.clone()).or_default();
                let place = Place { file, line };
                known.extend((known.last() != Some(&place)).then_some(place));
            }
        }
        Self { code, places, unsearched: rest.len() }
    }

    /// The files that use what `file` defines as `name`: source first, and then those that use it most.
    pub fn of(&self, file: FileId, name: &str) -> Vec<User> {
        let places = self.places[file].get(name).map_or(&[][..], Vec::as_slice);
        let mut by_file: Vec<_> = places.chunk_by(|a, b| a.file == b.file).collect();
        by_file.sort_by_key(|places| {
            (
                self.code.files[places[0].file].kind != FileKind::Source,
                std::cmp::Reverse(places.len()),
                places[0].file,
            )
        });
        let share = (PLACES_PER_SYMBOL / by_file.len().max(1)).max(PLACES_PER_FILE);
        let mut room = PLACES_PER_SYMBOL;
        let user = |places: &[Place]| {
            let listed = &places[..places.len().min(share).min(room)];
            room -= listed.len();
            User(
                places[0].file,
                places.len(),
                listed.iter().map(|&place| (place.line, self.holder(place))).collect(),
            )
        };
        by_file.into_iter().map(user).collect()
    }

    /// The name of the definition around `place`. Empty at the top level.
    fn holder(&self, place: Place) -> String {
        let symbols = self.code.symbols(place.file);
        let name = symbols.around(place.line).map(|index| symbols.list[index].full_name());
        plain(&text::safe_line(&name.unwrap_or_default(), MAX_HOLDER_CHARS))
    }
}
