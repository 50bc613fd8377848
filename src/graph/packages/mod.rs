//! Resolves the languages that find code by package or namespace (`scopes`), by path (`includes`), or both.

mod includes;
mod scopes;

use std::sync::OnceLock;

use includes::Includes;
use scopes::Scopes;

use super::{Link, Resolver, Tree};
use crate::{
    model::{FileId, Language},
    text::path,
};

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    Box::new(Packages { tree, includes: OnceLock::new(), scopes: Default::default() })
}

/// Languages whose files can use each other's names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Jvm,
    CSharp,
    Swift,
    Php,
    Ruby,
    C,
    Bash,
}

impl Family {
    fn of(tree: &Tree, file: FileId) -> Option<Self> {
        Some(match tree.files[file].facts.language? {
            Language::Java | Language::Kotlin => Self::Jvm,
            Language::CSharp => Self::CSharp,
            Language::Swift => Self::Swift,
            Language::Php => Self::Php,
            Language::Ruby => Self::Ruby,
            Language::C | Language::Cpp => Self::C,
            Language::Bash => Self::Bash,
            _ => return None,
        })
    }

    /// Whether a glob import names a file rather than a namespace.
    fn has_includes(self) -> bool {
        matches!(self, Self::Php | Self::Ruby | Self::C | Self::Bash)
    }

    fn has_scopes(self) -> bool {
        !matches!(self, Self::C | Self::Bash)
    }
}

struct Packages<'a> {
    tree: &'a Tree<'a>,
    includes: OnceLock<Includes<'a>>,
    /// By [`Family`].
    scopes: [OnceLock<Scopes<'a>>; Family::Bash as usize + 1],
}

impl Resolver for Packages<'_> {
    fn links(&self, file: FileId) -> Option<Vec<Link>> {
        let family = Family::of(self.tree, file)?;
        let mut links = Vec::new();
        if family.has_includes() {
            self.includes.get_or_init(|| Includes::new(self.tree)).add_links(family, file, &mut links);
        }
        if family.has_scopes() {
            self.scopes[family as usize]
                .get_or_init(|| Scopes::new(self.tree, family))
                .add_links(family, file, &mut links);
        }
        links.retain(|link| link.file != file);
        Some(links)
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
