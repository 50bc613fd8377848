//! Resolves the languages that find code by package or namespace (`scopes`), by path (`includes`, `modules`), or both.

mod includes;
mod modules;
mod scopes;

use std::sync::OnceLock;

use includes::Includes;
use modules::Modules;
use scopes::Scopes;
pub(super) use scopes::facade_of;

use super::{Link, Resolver, Tree};
use crate::{
    language,
    model::{FileId, Language},
    text::path,
};

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    Box::new(Packages {
        tree,
        includes: OnceLock::new(),
        modules: Modules::new(tree),
        scopes: std::array::from_fn(|_| OnceLock::new()),
    })
}

/// Languages whose files can use each other's names, known by the first of them.
type Family = Language;

fn family_of(tree: &Tree, file: FileId) -> Option<Family> {
    tree.files[file].facts.language.map(Language::family)
}

/// Whether a glob import names a file rather than a namespace.
fn has_includes(family: Family) -> bool {
    matches!(family.row().resolver, language::Resolver::Includes | language::Resolver::IncludesAndScopes)
}

fn has_scopes(family: Family) -> bool {
    matches!(family.row().resolver, language::Resolver::Scopes | language::Resolver::IncludesAndScopes)
}

struct Packages<'a> {
    tree: &'a Tree<'a>,
    includes: OnceLock<Includes<'a>>,
    modules: Modules<'a>,
    /// By [`Family`].
    scopes: [OnceLock<Scopes<'a>>; Language::ALL.len()],
}

impl Resolver for Packages<'_> {
    fn links(&self, file: FileId) -> Vec<Link> {
        let Some(family) = family_of(self.tree, file) else { return Vec::new() };
        let mut links = Vec::new();
        if has_includes(family) {
            self.includes.get_or_init(|| Includes::new(self.tree)).add_links(family, file, &mut links);
            self.modules.add_links(file, &mut links);
        }
        if has_scopes(family) {
            self.scopes[family as usize]
                .get_or_init(|| Scopes::new(self.tree, family))
                .add_links(file, &mut links);
        }
        links.retain(|link| link.file != file);
        links
    }
}

/// Those of `candidates`, which are sorted, that share the longest folder with `file`.
fn nearest<'c>(tree: &Tree, candidates: &'c [FileId], file: FileId) -> &'c [FileId] {
    if candidates.len() < 2 {
        return candidates;
    }
    let own = &*tree.files[file].path;
    let below = |directory: &str| {
        let prefix = &own[..directory.len() + usize::from(!directory.is_empty())];
        let rest = &candidates[candidates.partition_point(|&id| *tree.files[id].path < *prefix)..];
        &rest[..rest.partition_point(|&id| tree.files[id].path.starts_with(prefix))]
    };
    path::ancestors(own).map(below).find(|found| !found.is_empty()).unwrap_or(candidates)
}
