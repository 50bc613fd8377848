//! The files and directories that a model can be asked about, with their keys, most important first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    details::Details,
    key::{self, Subject},
    outline::{self, Description, Form},
};
use crate::{
    graph::{self, Graph},
    language::{StandardDocument, standard_document},
    model::{File, FileId, FileKind, files_under},
    text::{self, path},
};

const LISTING_CHARS: usize = 280;
const HINT_CHARS: usize = 120;

/// One thing to summarize.
#[derive(Clone, Debug)]
pub struct Item {
    /// From the root. A directory ends in `/`, and the root is `./`.
    pub path: String,
    /// The exact one of its two keys, which a change to a parser can move.
    pub prompt_hash: String,
    /// The key that no parser has a part in.
    pub source_hash: Option<String>,
    /// The path as the prompt and the reply spell it.
    pub(super) id: String,
    /// Its outline. A run adds details to what it sends.
    pub text: String,
    /// The file's own text that is sent, if any is.
    pub(super) head: String,
    pub(super) form: Form,
    /// Its kind. That of a directory is the foremost below it.
    pub(super) kind: FileKind,
    pub(super) file: Option<File>,
    /// The paths of a directory's own files and folders that are items, most important first.
    pub(super) parts: Vec<String>,
    /// Set by a run: the hash of the details that `text` draws on, and the bytes kept for what is known of `parts`.
    pub(super) details_hash: Option<String>,
    pub(super) notes_room: usize,
}

impl Item {
    /// The item for `file`, unless it is one that is never sent.
    pub(super) fn of_file(file: &File) -> Option<Self> {
        let description = outline::describe(file)?;
        let prompt_hash = key::sha256(&description.text);
        let item = Self::new(file.path.to_string(), file.kind, prompt_hash, Subject::File(file), description);
        Some(Self { file: Some(file.clone()), ..item })
    }

    /// What its outline leaves out.
    pub(super) fn details(&self) -> Details {
        let code = self.file.as_ref().filter(|_| self.form == Form::Symbols);
        let (_heading, shown) = self.text.split_once('\n').unwrap_or_default();
        code.map(|file| Details::of(file, shown)).unwrap_or_default()
    }

    /// This item with at most `max_chars` of the file's own text.
    pub(super) fn with_head_of(&self, max_chars: usize) -> Self {
        let head = text::shorten(&self.head, max_chars).into_owned();
        let before = self.text.strip_suffix(&format!("{}\n", self.head)).filter(|_| self.form == Form::Head);
        Self {
            text: before.map_or_else(|| self.text.clone(), |before| format!("{before}{head}\n")),
            head,
            ..self.clone()
        }
    }

    /// The directory that the names and paths in its summary start from: itself, or the one that holds it.
    pub(super) fn home(&self) -> &str {
        self.directory().unwrap_or(path::parent(&self.path))
    }

    /// The path of the directory that it is a part of. The root's is its own.
    pub(super) fn parent(&self) -> String {
        key::directory_path(path::parent(self.directory().unwrap_or(&self.path)))
    }

    /// The directory that this is, if it is one.
    pub fn directory(&self) -> Option<&str> {
        key::directory_of(&self.path)
    }

    /// Whether an unrelated project could well have an item with the same key.
    pub(super) fn is_generic(&self) -> bool {
        matches!(self.form, Form::Keys | Form::Listing)
    }

    fn new(
        path: String,
        kind: FileKind,
        prompt_hash: String,
        subject: Subject,
        Description { form, text, head }: Description,
    ) -> Self {
        let id = text::quote(&path).into_owned();
        Self {
            path,
            prompt_hash,
            source_hash: subject.source_hash(),
            id,
            text,
            head,
            form,
            kind,
            file: None,
            parts: Vec::new(),
            details_hash: None,
            notes_room: 0,
        }
    }
}

/// Every item of a project. A directory's files stay together, so that they explain each other.
pub fn items(files: &[File], graph: &Graph) -> Vec<Item> {
    let file_items: Vec<_> = files.par_iter().map(Item::of_file).collect();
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
    let mut parts: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut by_weight: Vec<_> =
        ranked.iter().map(|(_, item)| item).filter(|item| item.path != "./").collect();
    // Beside source, a folder of tests says more of a directory than a dotfile does.
    by_weight.sort_by_key(|item| (item.kind != FileKind::Source).then_some(item.file.is_some()));
    for item in by_weight {
        parts.entry(item.parent()).or_default().push(item.path.clone());
    }
    let with_parts = |item: Item| Item { parts: parts.remove(&item.path).unwrap_or_default(), ..item };
    ranked.into_iter().map(|(_, item)| item).map(with_parts).collect()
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

        // The README and the symbols are in neither hash, so a change to them buys no new summary.
        let is_readme = |file: &&File| {
            file.kind == FileKind::Docs
                && outline::is_sendable(file)
                && standard_document(&file.path) == Some(StandardDocument::Readme)
        };
        let readme = self.files.iter().map(|&id| &files[id]).find(is_readme).map(|file| &file.facts.doc);
        let sources = ranked
            .iter()
            .filter(|&&id| files[id].kind == FileKind::Source && outline::is_sendable(&files[id]));
        let mut symbols: Vec<_> = sources
            .flat_map(|&id| {
                let users = move |name| graph::step(graph.name_users(id).of(name));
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
        let path = key::directory_path(directory);
        let description = Description::new(&path, Form::Listing, &lines)?;
        let subject = Subject::Directory(directory, &files[files_under(files, directory)]);
        Some(Item::new(path, self.rank?.0, subject.prompt_hash()?, subject, description))
    }
}
