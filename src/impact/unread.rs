//! Names the files that were not read in full, and so may hold what an answer lacks.

use rayon::prelude::*;

use crate::{
    language,
    model::{File, FileKind, Flaw},
    text::{count, quote, shorten},
};

const MAX_NAMED: usize = 5;
const MAX_PATH_CHARS: usize = 120;

/// A sentence that names the partly read `files` that `is_suspect` accepts, the project's own code first.
pub fn unread_note(files: &[File], is_suspect: impl Fn(&File) -> bool + Sync) -> Option<String> {
    let mut unread: Vec<_> =
        files.par_iter().filter(|file| has_unread_code(file) && is_suspect(file)).collect();
    unread.sort_by_key(|file| file.kind);
    let named =
        unread.iter().take(MAX_NAMED).map(|file| shorten(&quote(&file.path), MAX_PATH_CHARS).to_string());
    let named = named.collect::<Vec<_>>().join(", ");
    let rest = match unread.len() {
        0 => return None,
        1..=MAX_NAMED => String::new(),
        total => format!(" and {} more, which `status` lists", total - MAX_NAMED),
    };
    Some(format!("{} not parsed in full may hold more: {named}{rest}.", count(unread.len(), "file")))
}

fn has_unread_code(file: &File) -> bool {
    let is_code = || file.facts.language.is_some() || language::is_code(&file.path);
    match file.facts.flaw {
        Some(Flaw::Minified | Flaw::Binary | Flaw::PartlySearched) => false,
        Some(_) => is_code(),
        // It has bytes but no lines, so it could not be opened.
        None => file.facts.lines == 0 && file.bytes > 0 && file.kind < FileKind::Asset && is_code(),
    }
}
