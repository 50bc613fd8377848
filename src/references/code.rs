//! A project's code for the length of one question. Each file is read, scanned and outlined when first needed.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use dashmap::DashMap;
use rayon::prelude::*;

use super::{
    dialect::{self, Dialect, Feature},
    symbols::{Entry, SymbolId, Symbols},
    syntax::Syntax,
    types::Declaration,
};
use crate::{
    extract::{keys::Space, notebook},
    graph::{Link, Lists, Names},
    lexer,
    model::{File, FileId, Language, Name, SymbolKind},
    snapshot::Snapshot,
    store::Postings,
};

/// Past this much text, a file that is only searched is not kept.
const MAX_KEPT_BYTES: usize = 1 << 20;

/// Gives the text of a file, if it can be read.
pub type Read<'a> = &'a (dyn Fn(&File) -> Option<String> + Sync);

self_cell::self_cell!(
    /// A file's text with its syntax.
    pub(super) struct Source {
        owner: String,
        #[covariant]
        dependent: Syntax,
    }
);

/// The files of a project, with what has been read of them.
pub struct Code<'a> {
    /// By [`FileId`].
    pub files: &'a [File],
    /// Follows imports.
    pub names: Names<'a>,
    pub(super) links: &'a Lists<Link>,
    pub(super) postings: &'a Postings,
    read: Read<'a>,
    /// The files that define more than `postings` know of.
    unindexed: Vec<FileId>,
    symbols: Vec<OnceLock<Box<Symbols>>>,
    sources: Vec<OnceLock<Source>>,
    kept_bytes: AtomicUsize,
    definitions: DashMap<(Name, Name), Arc<[SymbolId]>>,
}

impl<'a> Code<'a> {
    /// That of `snapshot`.
    pub fn new(snapshot: &'a Snapshot, read: Read<'a>) -> Self {
        Self::with(&snapshot.files, &snapshot.graph.edges.links, &snapshot.postings, Vec::new(), read)
    }

    /// That of `files`, which are those that `postings` index. The `unindexed` ones may define more than it lists.
    pub fn with(
        files: &'a [File],
        links: &'a Lists<Link>,
        postings: &'a Postings,
        unindexed: Vec<FileId>,
        read: Read<'a>,
    ) -> Self {
        Self {
            files,
            names: Names::new(files, links),
            links,
            postings,
            read,
            unindexed,
            symbols: files.iter().map(|_| OnceLock::new()).collect(),
            sources: files.iter().map(|_| OnceLock::new()).collect(),
            kept_bytes: AtomicUsize::new(0),
            definitions: DashMap::new(),
        }
    }

    /// The symbols of `file`.
    pub fn symbols(&self, file: FileId) -> &Symbols {
        self.symbols[file].get_or_init(|| Box::new(Symbols::new(self.files[file].facts.outline.unpack())))
    }

    /// The symbol `id`.
    pub fn entry(&self, id: SymbolId) -> &Entry {
        &self.symbols(id.file).list[id.index]
    }

    /// What the symbol `id` is.
    pub fn kind(&self, id: SymbolId) -> SymbolKind {
        self.entry(id).symbol.kind
    }

    /// Whether an outline has `declaration` as a type.
    pub(super) fn is_type(&self, declaration: Declaration) -> bool {
        declaration.symbol().is_some_and(|id| self.kind(id).is_type())
    }

    /// Every symbol of `file`, parents first.
    pub fn entries(&self, file: FileId) -> impl Iterator<Item = (SymbolId, &Entry)> {
        self.symbols(file)
            .list
            .iter()
            .enumerate()
            .map(move |(index, entry)| (SymbolId { file, index }, entry))
    }

    /// The symbols of `file` that are called `name`, those of the top level first.
    pub fn named_in(&self, file: FileId, name: &str) -> impl Iterator<Item = (SymbolId, &Entry)> + use<'_> {
        let symbols = self.symbols(file);
        symbols.named(None, name).map(move |index| (SymbolId { file, index }, &symbols.list[index]))
    }

    /// Those of them whose owner is called `owner`.
    pub fn members_in(
        &self,
        file: FileId,
        owner: &str,
        name: &str,
    ) -> impl Iterator<Item = SymbolId> + use<'_> {
        self.symbols(file).named(Some(owner), name).map(move |index| SymbolId { file, index })
    }

    /// Every symbol called `name`. Unless `owner` is empty, only those of an owner with that name.
    pub fn definitions(&self, owner: &str, name: &str) -> Arc<[SymbolId]> {
        let key = (Name::from(owner), Name::from(name));
        if let Some(known) = self.definitions.get(&key) {
            return known.clone();
        }
        let having = |word| self.postings.files_with([word], &[Space::Definition]);
        let mut files = having(name);
        if !owner.is_empty() {
            let owners = having(owner);
            files.retain(|file| owners.binary_search(file).is_ok());
        }
        files.extend(&self.unindexed);
        files.sort_unstable();
        files.dedup();
        let in_file = |file| {
            let named = self.symbols(file).named(Some(owner).filter(|owner| !owner.is_empty()), name);
            named.map(move |index| SymbolId { file, index })
        };
        let mut found: Vec<_> = files.into_par_iter().flat_map_iter(in_file).collect();
        found.sort_unstable();
        let found = Arc::<[_]>::from(found);
        self.definitions.insert(key, found.clone());
        found
    }

    /// The language of the code in `file`, be it a page's.
    pub fn language(&self, file: FileId) -> Option<Language> {
        self.files[file].facts.language.or_else(|| lexer::code_in(&self.files[file].path))
    }

    /// The same value for files whose code can use each other's by name.
    pub fn family(&self, file: FileId) -> Option<Language> {
        self.language(file).map(Language::family)
    }

    /// Whether the code of two files can use each other's by name.
    pub fn same_family(&self, first: FileId, second: FileId) -> bool {
        self.family(first) == self.family(second)
    }

    /// Whether other files can use the names of `file` without importing them.
    pub fn shares_names(&self, file: FileId) -> bool {
        self.language(file).is_some() && self.dialect(file).sharing != dialect::Sharing::None
    }

    /// Whether the fields of `file` have accessors that its text does not show.
    pub(super) fn implies_accessors(&self, file: FileId) -> bool {
        let has_lombok = || self.syntax(file).source.contains("lombok");
        self.dialect(file).has(Feature::Accessors)
            && (self.language(file) != Some(Language::Java) || has_lombok())
    }

    pub(super) fn has_language(&self, language: Language) -> bool {
        self.files.iter().any(|file| file.facts.language == Some(language))
    }

    pub(super) fn dialect(&self, file: FileId) -> &'static Dialect {
        dialect::of(self.language(file).unwrap_or(Language::Text))
    }

    pub(super) fn syntax(&self, file: FileId) -> &Syntax<'_> {
        let read = || self.scan(file, self.read_code(file).unwrap_or_default());
        self.sources[file].get_or_init(read).borrow_dependent()
    }

    /// The text of `file` if it is kept, or else as it is read now.
    pub fn text(&self, file: FileId) -> Option<std::borrow::Cow<'_, str>> {
        match self.sources[file].get() {
            Some(source) => Some(source.borrow_owner().into()),
            None => Some(self.read_code(file)?.into()),
        }
    }

    /// Hands `work` the syntax of `file`, whose `text` has been read.
    pub(super) fn with_syntax<T>(
        &self,
        file: FileId,
        text: std::borrow::Cow<str>,
        work: impl FnOnce(&Syntax) -> T,
    ) -> T {
        let is_kept = self.sources[file].get().is_some()
            || self.kept_bytes.fetch_add(text.len(), Ordering::Relaxed) < MAX_KEPT_BYTES;
        let scan = || self.scan(file, text.into_owned());
        if is_kept {
            work(self.sources[file].get_or_init(scan).borrow_dependent())
        } else {
            work(scan().borrow_dependent())
        }
    }

    fn read_code(&self, file: FileId) -> Option<String> {
        let text = (self.read)(&self.files[file])?;
        Some(if self.language(file) == Some(Language::Notebook) { notebook::as_python(&text) } else { text })
    }

    fn scan(&self, file: FileId, text: String) -> Source {
        let language = self.language(file).unwrap_or(Language::Text);
        Source::new(text, |text| Syntax::new(language, &self.files[file].path, text))
    }
}
