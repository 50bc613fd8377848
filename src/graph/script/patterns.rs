//! The files that a pattern such as `./locales/*.js` loads.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{
    graph::Tree,
    model::{FileId, files_under},
    text::path,
};

/// A pattern that takes in more files than this says nothing about any of them.
const MAX_MATCHES: usize = 1000;

/// The files that `pattern`, seen from `directory`, fits. `None` if there are none.
pub(super) fn matches(tree: &Tree, directory: &str, pattern: &str) -> Option<Vec<FileId>> {
    let fixed = &pattern[..pattern.find(['*', '{']).unwrap_or(pattern.len())];
    let (folder, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
    let folder = path::resolve(directory, folder)?;
    let candidates = files_under(tree.files, &folder);
    let glob = compile(&["/", rest].concat()).filter(|_| !candidates.is_empty())?;
    let fits = |inside: &str| glob.matched(inside, false).is_ignore();
    let is_match = |&id: &FileId| {
        let file = &tree.files[id];
        let inside = path::strip(&file.path, &folder).unwrap_or_default();
        // As in any import, the extension and the index file may be left out.
        let module = path::without_extension(inside);
        let is_module = file.facts.language.is_some() || inside.ends_with(".json");
        match path::extension(rest).is_empty() {
            true => is_module && (fits(module) || module.strip_suffix("/index").is_some_and(fits)),
            false => fits(inside),
        }
    };
    let found: Vec<_> = candidates.filter(is_match).take(MAX_MATCHES + 1).collect();
    (1..=MAX_MATCHES).contains(&found.len()).then_some(found)
}

fn compile(pattern: &str) -> Option<Gitignore> {
    GitignoreBuilder::new("").add_line(None, pattern).ok()?.build().ok()
}
