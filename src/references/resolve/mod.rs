//! Finds what a word means where it stands: through scopes, imports and the types that the code spells out.

mod annotations;
mod calls;
mod context;
mod declared;
mod documented;
mod expressions;
mod hierarchy;
mod imports;
mod library_calls;
mod members;
mod names;
mod signatures;

pub use hierarchy::declared_in;
pub use members::accessor_counterparts;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use super::{
    code::Code,
    dialect::{Annotation, Feature},
    symbols::{Entry, SymbolId},
    syntax::{Binding, Key, Syntax},
    types::{Declaration, Meaning, Site, Type},
};
use crate::{
    lexer::{ARROW, PATH, WORD},
    model::{FileId, Language, Name, SymbolKind},
};

/// Bound the stack, and the work on one word.
const MAX_DEPTH: usize = 120;
const MAX_STEPS: usize = 4000;

type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// Answers questions on one thread, and remembers what it has worked out.
pub struct Resolver<'r, 'a> {
    pub code: &'r Code<'a>,
    /// A file that `code` need not keep.
    own: Option<(FileId, &'r Syntax<'r>)>,
    meanings: Memo<Site, Meaning>,
    types: Memo<Declaration, Type>,
    bases: Memo<Declaration, Rc<[Type]>>,
    bindings: Memo<(FileId, Name), Rc<[Binding]>>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// What sort of thing a word must be where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Type,
    Callable,
    Any,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(code: &'r Code<'a>, own: Option<(FileId, &'r Syntax<'r>)>) -> Self {
        let (meanings, types, bases, bindings, depth, steps) = Default::default();
        Self { code, own, meanings, types, bases, bindings, depth, steps }
    }

    pub fn syntax(&self, file: FileId) -> &'r Syntax<'r> {
        match self.own {
            Some((own, syntax)) if own == file => syntax,
            _ => self.code.syntax(file),
        }
    }

    /// What the word at `site` means. A shorthand key means its variable: see [`Self::key_meaning`].
    pub fn meaning(&self, site: Site) -> Meaning {
        self.remembered(&self.meanings, site, Meaning::Unknown, || {
            let (syntax, at) = (self.syntax(site.file), site.token);
            if let Some(meaning) = self.imported_at(site) {
                return meaning;
            }
            // A field that Go embeds has no name but its type's.
            let is_embedded =
                |symbol: &SymbolId| self.code.kind(*symbol) == SymbolKind::Field && syntax.is_embedded(at);
            if let Some(symbol) = self.symbol_at(site).filter(|symbol| !is_embedded(symbol)) {
                return Meaning::of(Declaration::Symbol(symbol));
            }
            if syntax.is_member(at) {
                return self.member_at(site);
            }
            match syntax.key(at) {
                Some(Key::Shorthand(_)) | None => {}
                Some(key) => return self.key_meaning(site, key),
            }
            let is_own =
                || self.bindings(site.file, syntax.text(at)).binary_search_by_key(&at, |it| it.token).is_ok();
            match syntax.binding(at).filter(|_| is_own()) {
                Some(binding) => {
                    self.fixture(site, &binding).unwrap_or(Meaning::of(Declaration::Local(site)))
                }
                None => self.bare(site, self.want(site)),
            }
        })
    }

    /// What `name` means where it stands, as code, in the string at `site`: a quoted type or key, or a field.
    pub fn quoted(&self, site: Site, name: &str, offset: usize) -> Option<Meaning> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let (before, after) = (&syntax.source[..offset], &syntax.source[offset + name.len()..]);
        let is_key = syntax.unquoted(at) == name && syntax.kind_before(at) == b'[' && syntax.is_call(at - 1);
        let is_field = match syntax.dialect.plain_field {
            '{' => before.ends_with('{') && !before.ends_with("{{") && after.starts_with(['}', ':']),
            sign => before.ends_with(sign),
        };
        let is_type = syntax.is(Language::Python)
            && !syntax.starts_statement(at)
            && syntax.unquoted(at).split([',', '|']).all(|part| !part.trim().contains(' '))
            && (syntax.parent_kind(at) == b'[' && syntax.parent(at).is_some_and(|list| syntax.is_call(list))
                || matches!(syntax.kind_before(at), b':' | ARROW) && syntax.parent_kind(at) != b'{'
                || syntax.follows(at.wrapping_sub(1), &["bound", "cast"]));
        let found = |meaning: Meaning| Some(meaning).filter(Meaning::is_found);
        let as_key = || found(self.any_member(&self.type_ending_at(site.at(at - 2)), name, Want::Any));
        let as_type = || found(self.in_scope(site, name, Want::Type));
        let as_field = || found(self.in_scope(site, name, Want::Any));
        (is_key.then(as_key).flatten())
            .or_else(|| (is_type && name.starts_with(char::is_uppercase)).then(as_type)?)
            .or_else(|| is_field.then(as_field)?)
    }

    /// The symbol that the word at `site` declares.
    pub fn symbol_at(&self, site: Site) -> Option<SymbolId> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let line = syntax.line(at);
        let symbols = self.code.symbols(site.file);
        let near = symbols.starting_on(line).chain(symbols.outwards(symbols.around(line)));
        let near = near.map(|index| (SymbolId { file: site.file, index }, &symbols.list[index]));
        let mut named = near.filter(|(_, entry)| entry.name == syntax.name_at(at));
        let declares = |&(id, entry): &(SymbolId, &Entry)| {
            let is_overload = || {
                let main =
                    self.site_of(id).map(|main| syntax.blocks(main.token).next().map(|block| block.body));
                syntax.is_definition(at) && main == Some(syntax.blocks(at).next().map(|block| block.body))
            };
            entry.symbol.ranges().any(|range| range.line == line) && self.declarer_on(id, line) == Some(at)
                || !entry.symbol.kind.is_type() && entry.symbol.covers(line) && is_overload()
        };
        named.find(declares).map(|(id, _)| id)
    }

    /// What the word at `site` declares.
    fn declaration_by(&self, site: Site) -> Declaration {
        self.symbol_at(site).map_or(Declaration::Local(site), Declaration::Symbol)
    }

    /// The word that declares `symbol`.
    pub fn site_of(&self, symbol: SymbolId) -> Option<Site> {
        let token = self.declarer_on(symbol, self.code.entry(symbol).symbol.line)?;
        Some(Site { file: symbol.file, token })
    }

    /// The word that makes `declaration`.
    pub fn declarer(&self, declaration: Declaration) -> Option<Site> {
        match declaration {
            Declaration::Symbol(symbol) => self.site_of(symbol),
            Declaration::Local(site) => Some(site),
        }
    }

    /// The name that `declaration` declares.
    pub fn name_of(&self, declaration: Declaration) -> &'r str {
        match declaration {
            Declaration::Symbol(symbol) => &self.code.entry(symbol).name,
            Declaration::Local(site) => self.syntax(site.file).name_at(site.token),
        }
    }

    /// The token on `line` that declares `symbol`. The line may use the name too, as `Color Color;` does.
    fn declarer_on(&self, symbol: SymbolId, line: u32) -> Option<usize> {
        let (syntax, entry) = (self.syntax(symbol.file), self.code.entry(symbol));
        let words = syntax.words_named(&entry.name, syntax.on_lines(line, line));
        let kind = entry.symbol.kind;
        let is_likely = |&at: &usize| match () {
            () if kind.is_type() => syntax.follows(at, syntax.dialect.types),
            () if !kind.is_value() && syntax.parameters_of(at).is_some() => true,
            () => syntax.is_typed_declaration(at) || syntax.follows(at, syntax.dialect.declarers),
        };
        words.iter().copied().find(|at| words.len() > 1 && is_likely(at)).or(words.first().copied())
    }

    fn want(&self, site: Site) -> Want {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let next = syntax.after_generics(at + 1);
        let is_type = syntax.follows(at, &["new", "struct", "enum", "instanceof", "implements"])
            || syntax.kind(at + 1) == PATH && syntax.language != Language::Java
            || syntax.parent_kind(at) == b'<'
            || syntax.dialect.annotation == Annotation::Before
                && syntax.kind(next) == WORD
                && syntax.is_typed_declaration(next);
        match syntax.arguments_of(at) {
            _ if is_type => Want::Type,
            Some(_)
                if syntax.kind(at + 1) == b'!'
                    || syntax.has(Feature::SeparateCalls)
                    || syntax.is_member(at) =>
            {
                Want::Callable
            }
            _ => Want::Any,
        }
    }

    /// What `work` gives, or `otherwise` if the question leads back to itself or takes too long.
    fn remembered<K: Copy + Eq + std::hash::Hash, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        otherwise: V,
        work: impl FnOnce() -> V,
    ) -> V {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        memo.borrow_mut().insert(key, otherwise.clone());
        let value = self.deeper(work);
        match &value {
            Some(value) => memo.borrow_mut().insert(key, value.clone()),
            None => memo.borrow_mut().remove(&key),
        };
        value.unwrap_or(otherwise)
    }

    /// What `work` gives, unless the limits are reached.
    fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth >= MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return None;
        }
        self.depth.set(depth + 1);
        let value = work();
        self.depth.set(depth);
        Some(value)
    }
}
