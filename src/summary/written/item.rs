//! The files and directories that a model can be asked about, with their keys, most important first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    path::Path,
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::outline::{self, Description, Form};
use crate::{
    disk,
    graph::{self, Graph},
    model::{File, FileId, FileKind},
    text::{self, path},
};

const LISTING_CHARS: usize = 280;
const HINT_CHARS: usize = 120;

/// One thing to summarize.
#[derive(Clone, Debug)]
pub struct Item {
    /// From the root. A directory ends in `/`, and the root is `./`.
    pub path: String,
    /// The SHA-256 of what is told of a file, or of all the names in a directory.
    pub key: String,
    /// The path as the prompt and the reply spell it.
    pub(super) id: String,
    /// What is sent.
    pub text: String,
    pub(super) form: Form,
}

impl Item {
    /// The item for `file`, unless it is one that is never sent.
    pub(super) fn of_file(root: &Path, file: &File) -> Option<Self> {
        let Description { form, lines, keyed } =
            outline::describe(file, || disk::read(root, &file.path, outline::MAX_FILE_BYTES).ok()?)?;
        let item = Self::new(file.path.to_string(), form, &lines)?;
        let Some(keyed) = keyed else { return Some(item) };
        Some(Self { key: sha256(format!("## {}\n{keyed}\n", item.id)), ..item })
    }

    /// The directory that this is, if it is one.
    pub fn directory(&self) -> Option<&str> {
        self.path.strip_suffix('/').map(|directory| if directory == "." { "" } else { directory })
    }

    /// Whether an unrelated project could well have an item with the same key.
    pub(super) fn is_generic(&self) -> bool {
        matches!(self.form, Form::Keys | Form::Listing)
    }

    fn new(path: String, form: Form, lines: &[String]) -> Option<Self> {
        // A path that looks like a credential would be redacted, and its answer could not be matched.
        if text::redact(&path) != path {
            return None;
        }
        let id = text::quote(&path).into_owned();
        let lines = lines.iter().filter(|line| !line.is_empty());
        let text = lines.fold(format!("## {id}\n"), |text, line| text + line + "\n");
        Some(Self { path, key: sha256(&text), id, text, form })
    }
}

/// Every item of a project. A directory's files stay together, so that they explain each other.
pub fn items(root: &Path, files: &[File], graph: &Graph) -> Vec<Item> {
    let file_items: Vec<_> = files.par_iter().map(|file| Item::of_file(root, file)).collect();
    let mut directories: BTreeMap<&str, Listing> = BTreeMap::new();
    let mut groups: BTreeMap<(&str, FileKind), u8> = BTreeMap::new();
    for (id, file) in files.iter().enumerate().filter(|(_, file)| outline::is_listed(file)) {
        let rank = file_items[id].as_ref().map(|_| (file.kind, Reverse(graph.importance[id])));
        let best = groups.entry((path::parent(&file.path), file.kind)).or_default();
        *best = graph.importance[id].max(*best);
        directories.entry(path::parent(&file.path)).or_default().files.push(id);
        let mut child = None;
        for directory in path::ancestors(&file.path) {
            let listing = directories.entry(directory).or_default();
            listing.children.extend(child.replace(path::name(directory)));
            listing.rank = listing.rank.into_iter().chain(rank).min();
        }
    }
    let of_files = file_items.into_iter().enumerate().filter_map(|(id, item)| {
        let (item, file) = (item?, &files[id]);
        let directory = path::parent(&file.path);
        let rank = (file.kind, Reverse(groups[&(directory, file.kind)]));
        Some(((rank, directory, Reverse(Some(graph.importance[id]))), item))
    });
    let of_directories = directories.iter().filter_map(|(&directory, listing)| {
        Some(((listing.rank?, directory, Reverse(None)), listing.item(directory, files, graph)?))
    });
    let mut ranked: Vec<_> = of_files.chain(of_directories).collect();
    ranked.sort_by_key(|(order, _)| *order);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// The path under which the text of `directory` is kept.
pub(super) fn directory_path(directory: &str) -> String {
    format!("{}/", path::display(directory))
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub(super) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

#[derive(Default)]
struct Listing<'a> {
    files: Vec<FileId>,
    children: BTreeSet<&'a str>,
    /// That of the most important item at or below it; `None` if nothing there is sent.
    rank: Option<(FileKind, Reverse<u8>)>,
}

impl Listing<'_> {
    fn item(&self, directory: &str, files: &[File], graph: &Graph) -> Option<Item> {
        let name = |&id: &FileId| text::quote(path::name(&files[id].path));
        let children = || self.children.iter().map(|child| text::quote(child));
        let mut ranked = self.files.clone();
        ranked.sort_by_key(|&id| (files[id].kind, Reverse(graph.importance[id])));

        // The README and the symbols help when the directory is asked about without its files. They are not keyed.
        let is_readme = |file: &&File| {
            file.kind == FileKind::Docs
                && outline::is_sendable(file)
                && path::stem(&file.path).eq_ignore_ascii_case("readme")
        };
        let readme = self.files.iter().map(|&id| &files[id]).find(is_readme).map(|file| &file.facts.doc);
        let sources = ranked
            .iter()
            .filter(|&&id| files[id].kind == FileKind::Source && outline::is_sendable(&files[id]));
        let mut symbols: Vec<_> = sources
            .flat_map(|&id| {
                let users = move |name| {
                    graph.name_users[id].get(name).map_or(0, |&users| graph::step(users as usize))
                };
                let exports = files[id].facts.definitions.iter().filter(|definition| definition.exported);
                exports.map(move |definition| (Reverse(users(&definition.name)), &definition.name))
            })
            .collect();
        symbols.sort_by_key(|&(users, _)| users);
        let mut seen = FxHashSet::default();
        symbols.retain(|&(_, name)| seen.insert(name));
        let lines = [
            outline::list("files", ranked.iter().map(name), LISTING_CHARS),
            outline::list("folders", children(), LISTING_CHARS),
            outline::list("readme", readme.into_iter(), HINT_CHARS),
            outline::list("symbols", symbols.iter().map(|(_, name)| name), HINT_CHARS),
        ];
        let item = Item::new(directory_path(directory), Form::Listing, &lines)?;
        let all_files = outline::list("files", self.files.iter().map(name), usize::MAX);
        let all_children = outline::list("folders", children(), usize::MAX);
        Some(Item { key: sha256(format!("## {}\n{all_files}\n{all_children}\n", item.id)), ..item })
    }
}
