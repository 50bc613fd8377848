//! Finds the file that an `#include`, a `require` or a `source` means, without knowing the search path.

use rustc_hash::FxHashMap;

use super::{Family, nearest};
use crate::{
    graph::{Link, Tree, Via},
    model::FileId,
    text::path,
};

/// Where a project or one of its parts usually points its search path.
const SEARCH_FOLDERS: [&str; 5] = ["include", "", "inc", "src", "lib"];
/// The folders that Ruby's tools put on the load path.
const LOAD_FOLDERS: [&str; 5] = ["lib", "test", "spec", "src", ""];
/// Headers that mean the system's, unless the project has its own on an evident search path.
#[rustfmt::skip]
const SYSTEM_HEADERS: [&str; 28] = [
    "assert.h", "ctype.h", "dirent.h", "endian.h", "errno.h", "fcntl.h", "float.h", "getopt.h", "inttypes.h", "io.h",
    "limits.h", "locale.h", "malloc.h", "math.h", "memory.h", "poll.h", "pthread.h", "sched.h", "signal.h", "stdarg.h",
    "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "time.h", "unistd.h",
];

/// The project's files by the paths that could be used to ask for them.
pub(super) struct Includes<'a> {
    tree: &'a Tree<'a>,
    /// By their names, without the extension that Ruby lets one leave out.
    by_name: FxHashMap<&'a str, Vec<FileId>>,
}

impl<'a> Includes<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (id, file) in tree.files.iter().enumerate() {
            by_name.entry(suffix_of(path::name(&file.path))).or_default().push(id);
        }
        Self { tree, by_name }
    }

    pub fn add_links(&self, family: Family, file: FileId, links: &mut Vec<Link>) {
        let imports = self.tree.files[file].facts.imports.iter().enumerate();
        for (at, import) in imports.filter(|(_, import)| import.is_glob && !import.source.starts_with('/')) {
            let found = match family {
                Family::Ruby => self.required(file, &import.source),
                _ => {
                    self.beside(file, &import.source).or_else(|| self.searched(family, file, &import.source))
                }
            };
            links.extend(found.map(|file| Link { via: Via::Import(at), file }));
        }
    }

    /// The files whose paths end in the components of `suffix`, sorted.
    fn ending_in(&self, suffix: &str) -> Vec<FileId> {
        let has_suffix = |&id: &FileId| {
            let before = suffix_of(&self.tree.files[id].path).strip_suffix(suffix);
            before.is_some_and(|before| before.is_empty() || before.ends_with('/'))
        };
        self.by_name.get(path::name(suffix)).into_iter().flatten().copied().filter(has_suffix).collect()
    }

    fn beside(&self, file: FileId, written: &str) -> Option<FileId> {
        let joined = path::resolve(path::parent(&self.tree.files[file].path), written)?;
        self.tree.find(&joined).filter(|&found| found != file)
    }

    fn required(&self, file: FileId, written: &str) -> Option<FileId> {
        let feature = written.strip_suffix(".rb").unwrap_or(written);
        if written.starts_with('.') {
            return self.beside(file, &format!("{feature}.rb"));
        }
        let is_on_load_path = |&id: &FileId| {
            let root =
                self.tree.files[id].path.strip_suffix(".rb").and_then(|stem| stem.strip_suffix(feature));
            root.is_some_and(|root| {
                let root = root.trim_end_matches('/');
                LOAD_FOLDERS.contains(&path::name(root)) || path::name(path::parent(root)) == "app"
            })
        };
        let candidates = &self.ending_in(feature);
        let loadable = |files: &[FileId]| only(files.iter().copied().filter(is_on_load_path));
        loadable(nearest(self.tree, candidates, file)).or_else(|| loadable(candidates))
    }

    /// The file on a likely search path, else the one nearest file whose path ends in `written`.
    fn searched(&self, family: Family, file: FileId, written: &str) -> Option<FileId> {
        let suffix = suffix_of(written);
        let candidates = &Some(self.ending_in(suffix)).filter(|candidates| !candidates.is_empty())?;
        let is_system = family == Family::C
            && (SYSTEM_HEADERS.contains(&written)
                || written.starts_with("sys/")
                || !written.contains(['.', '/']));
        if candidates.len() > 1 || is_system {
            let folders = if is_system { &SEARCH_FOLDERS[..1] } else { &SEARCH_FOLDERS[..] };
            let mut joined = String::new();
            for directory in path::ancestors(&self.tree.files[file].path) {
                for folder in folders {
                    joined.clear();
                    [directory, folder]
                        .iter()
                        .filter(|part| !part.is_empty())
                        .for_each(|part| joined.extend([part, "/"]));
                    joined.push_str(suffix);
                    if let Some(found) = self.tree.find(&joined).filter(|&found| found != file) {
                        return Some(found);
                    }
                }
            }
        }
        let near = if is_system { &[] } else { nearest(self.tree, candidates, file) };
        only(near.iter().copied()).filter(|&found| self.tree.files[found].path.ends_with(suffix))
    }
}

/// `written` without leading `./` and `../`, and without the extension that Ruby lets one leave out.
fn suffix_of(written: &str) -> &str {
    let mut suffix = written;
    while let Some(rest) = suffix.strip_prefix("./").or_else(|| suffix.strip_prefix("../")) {
        suffix = rest;
    }
    suffix.strip_suffix(".rb").unwrap_or(suffix)
}

fn only(mut files: impl Iterator<Item = FileId>) -> Option<FileId> {
    files.next().filter(|_| files.next().is_none())
}
