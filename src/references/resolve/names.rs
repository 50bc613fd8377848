//! Names that stand alone: locals, members of the type around them, imports, and what other files share.

use std::{cmp::Reverse, rc::Rc};

use super::{Resolver, Want};
use crate::{
    graph::{Target, Via},
    language,
    lexer::{PATH, TAG},
    model::{FileId, FileKind, Import, Language, SymbolKind},
    references::{
        dialect::{Feature, Sharing},
        symbols::{Entry, SymbolId, split_last},
        syntax::{Binding, Origin},
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
    text::path,
};

/// Of the bindings of one name before a use, only the nearest are looked at.
const MAX_BINDINGS: usize = 200;
const IMPORT_WORDS: [&str; 7] = ["import", "from", "use", "using", "export", "alias", "package"];

impl Resolver<'_, '_> {
    /// What the word at `site` means in its scope.
    pub(super) fn bare(&self, site: Site, want: Want) -> Meaning {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let name = syntax.text(at);
        // A tag in lower case is the platform's, and so is what Rust derives.
        if syntax.kind_before(at) == TAG
            && !name.starts_with(char::is_uppercase)
            && syntax.kind(at + 1) != b'.'
        {
            let declared = self.code.definitions("IntrinsicElements", name);
            return Meaning::among(declared.iter().copied(), &Arguments::default())
                .unwrap_or(Meaning::Foreign);
        }
        if syntax.parent(at).is_some_and(|list| syntax.follows(list, &["derive"])) {
            return Meaning::Foreign;
        }
        let in_subject =
            || Some(self.member(&self.type_of(site.file, syntax.switch_subject(at)?), name, Want::Any));
        match self.in_scope(site, name, want) {
            found if found.is_found() => found,
            // The label of a `case` may be a constant of the subject's type.
            _ if let Some(found) = in_subject().filter(|_| syntax.has(Feature::ImplicitSelf)) => found,
            other => other,
        }
    }

    /// What `name` means in the scope that holds `site`.
    pub(super) fn in_scope(&self, site: Site, name: &str, want: Want) -> Meaning {
        let syntax = self.syntax(site.file);
        if let Some(local) = self.local_named(site, name, want) {
            return Meaning::of(Declaration::Local(local));
        }
        if name.starts_with('$') && syntax.language == Language::Php {
            return Meaning::Foreign;
        }
        let inner = self.in_types_around(site, name.trim_start_matches('@'), want);
        if inner.is_found() || name.starts_with('@') {
            return inner;
        }
        let with_suffix = || {
            let is_attribute = syntax.has(Feature::AttributeSuffix) && syntax.parent_kind(site.token) == b'[';
            is_attribute.then(|| self.in_file(site.file, &format!("{name}Attribute"), Want::Type))?
        };
        let found = with_suffix().or_else(|| self.in_file(site.file, name, want));
        found.unwrap_or_else(|| self.unresolved(site.file, name, inner))
    }

    /// The nearest binding of the name at `site` whose scope holds it, unless that is a symbol or an import.
    pub(super) fn local(&self, site: Site, want: Want) -> Option<Site> {
        self.local_named(site, self.syntax(site.file).text(site.token), want)
    }

    fn local_named(&self, site: Site, name: &str, want: Want) -> Option<Site> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let bindings = self.bindings(site.file, name);
        let split = bindings.partition_point(|binding| binding.token <= at);
        let near = &bindings[split.saturating_sub(MAX_BINDINGS)..bindings.len().min(split + MAX_BINDINGS)];
        let fits = |binding: &&Binding| {
            let is_definition = matches!(binding.origin, Origin::Definition | Origin::TypeParameter);
            let is_hidden_from_methods = || {
                let owner = syntax.blocks(binding.token).next().filter(|block| block.body == binding.scope);
                !syntax.has(Feature::ImplicitSelf)
                    && owner.is_some_and(|block| syntax.type_declared_by(&block).is_some())
                    && (!syntax.has(Feature::Layout) || syntax.function_scope(at) != binding.scope)
            };
            let is_variable_wanted = want == Want::Any
                || want == Want::Callable
                    && syntax.kind(at + 1) != b'!'
                    && (syntax.has(Feature::Pipes) || syntax.has(Feature::Extensions));
            binding.scope.contains(&at) && (is_definition || is_variable_wanted) && !is_hidden_from_methods()
        };
        // Of those in one scope, the last that is complete before the use.
        let rank = |binding: &&Binding| {
            let is_ahead =
                matches!(&binding.origin, Origin::Value(Some(value)) if at < value.end) || at < binding.token;
            (
                Reverse(binding.scope.end),
                binding.scope.start,
                !is_ahead,
                if is_ahead { 0 } else { binding.token },
            )
        };
        near.iter().rev().filter(fits).max_by_key(rank).map(|binding| site.at(binding.token))
    }

    /// What `dotted` means at the top level of `file`, by what the file defines, imports or shares.
    pub(super) fn in_file(&self, file: FileId, dotted: &str, want: Want) -> Option<Meaning> {
        // `export { other as name }` binds no `name` in its own file.
        let is_export =
            |target: &Target| target.file == file && self.code.dialect(file).has(Feature::Hoisting);
        let imported = || {
            let imports =
                self.code.files[file].facts.imports.iter().enumerate().filter(|(_, it)| !it.is_reexport);
            imports
                .flat_map(|(at, it)| it.names.iter().map(move |name| (at, name)))
                .find(|(_, name)| name.local() == dotted)
        };
        match self.code.names.resolve(file, dotted) {
            Some((target, ""))
                if is_export(&target)
                    && let Some((at, name)) = imported() =>
            {
                self.through_import(file, at, &name.name)
            }
            Some((target, "")) => self.of_target(target, want),
            _ if dotted.contains('.') => None,
            _ => self.imported_member(file, dotted, want).or_else(|| self.shared(file, dotted, want)),
        }
    }

    /// What a route or an alias in `file` means by `dotted`, which need not be in scope there.
    pub fn handler(&self, file: FileId, dotted: &str) -> Meaning {
        let (owner, name) = split_last(dotted);
        let anywhere = |name| {
            Meaning::among(
                self.code.definitions("", name).iter().copied().filter(|id| {
                    self.code.entry(*id).owner.is_empty()
                        && self.code.family(id.file) == self.code.family(file)
                }),
                &Arguments::default(),
            )
        };
        let as_member = || {
            let holder = self
                .in_file(file, owner, Want::Any)
                .or_else(|| self.qualified(file, split_last(owner).0, split_last(owner).1))
                .or_else(|| anywhere(split_last(owner).1))?;
            Some(self.member(&self.value_of(&holder), name, Want::Callable))
        };
        self.in_file(file, dotted, Want::Callable).or_else(as_member).unwrap_or(Meaning::Unknown)
    }

    /// The meaning of the word at `site`, if it stands in an import.
    pub fn imported_at(&self, site: Site) -> Option<Meaning> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let (word, line) = (syntax.text(at), syntax.line(at));
        let is_statement =
            || syntax.on_lines(line, line).take(3).any(|at| IMPORT_WORDS.contains(&syntax.text(at)));
        let imports = self.code.files[site.file].facts.imports.iter().enumerate();
        for (position, import) in imports.filter(|(_, import)| import.line <= line) {
            let mut names = import.names.iter().filter(|name| name.line == line);
            let is_first = || syntax.words_named(word, syntax.on_lines(line, line)).first() == Some(&at);
            if let Some(name) = names
                .find(|name| name.name == word || name.local() == word)
                .filter(|_| is_first() || is_statement())
            {
                let found = self.through_import(site.file, position, &name.name);
                let found = found.or_else(|| self.in_file(site.file, name.local(), Want::Any));
                return Some(
                    found.unwrap_or_else(|| self.unresolved(site.file, name.local(), Meaning::Absent)),
                );
            }
            if import.line == line
                && import.alias.as_deref() == Some(word)
                && is_first()
                && syntax.kind(at + 1) != PATH
            {
                return Some(self.in_file(site.file, word, Want::Any).unwrap_or(Meaning::Foreign));
            }
            if import.line == line
                && parts(import).any(|part| part == word)
                && is_statement()
                && syntax.kind(at + 1) != b'('
            {
                let is_type = word.starts_with(char::is_uppercase);
                let found = is_type.then(|| {
                    self.through_import(site.file, position, word)
                        .or_else(|| self.in_file(site.file, word, Want::Type))
                });
                return Some(found.flatten().unwrap_or(Meaning::Foreign));
            }
        }
        None
    }

    /// The top-level symbols called `name` in the namespace or the module whose name ends in `qualifier`.
    pub(super) fn qualified(&self, file: FileId, qualifier: &str, name: &str) -> Option<Meaning> {
        let is_inside = |id: &SymbolId| {
            let ends = |namespace: &str| {
                namespace.strip_suffix(qualifier).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            };
            self.code.entry(*id).owner.is_empty()
                && self.code.family(id.file) == self.code.family(file)
                && (self.namespaces(*id).any(ends)
                    || language::module_name(&self.code.files[id.file].path) == split_last(qualifier).1
                        && self.code.dialect(file).has(Feature::Pipes))
        };
        Meaning::among(
            self.code.definitions("", name).iter().copied().filter(is_inside),
            &Arguments::default(),
        )
    }

    /// The fixture that the parameter at `site` asks for by its name.
    pub(super) fn fixture(&self, site: Site, binding: &Binding) -> Option<Meaning> {
        let (syntax, own) = (self.syntax(site.file), &self.code.files[site.file]);
        if !syntax.has(Feature::Fixtures)
            || own.kind != FileKind::Test
            || !matches!(binding.origin, Origin::Parameter { .. })
        {
            return None;
        }
        let is_offered = |id: &SymbolId| {
            let home = &self.code.files[id.file].path;
            let is_near = id.file == site.file
                || path::name(home) == "conftest.py" && own.path.starts_with(path::parent(home));
            is_near && self.site_of(*id).is_some_and(|declarer| self.is_decorated(declarer, "fixture"))
        };
        let definitions = self.code.definitions("", syntax.text(site.token));
        let nearest = definitions
            .iter()
            .copied()
            .filter(is_offered)
            .max_by_key(|id| (id.file == site.file, self.code.files[id.file].path.len()));
        Meaning::among(nearest, &Arguments::default())
    }

    /// The namespaces that declare the top-level symbol `id`.
    pub(super) fn namespaces(&self, id: SymbolId) -> impl Iterator<Item = &str> {
        let declared = &self.code.entry(id).symbol.namespaces;
        let package = declared.is_empty().then(|| &self.code.files[id.file].facts.package);
        declared.iter().chain(package).map(|name| name.as_str())
    }

    /// Those of `symbols` that suit `want`, or all if none does.
    pub(super) fn suited(&self, symbols: impl Iterator<Item = SymbolId>, want: Want) -> Vec<SymbolId> {
        let mut symbols: Vec<_> = symbols.collect();
        let suits = |id: &SymbolId| {
            let kind = self.code.entry(*id).symbol.kind;
            match want {
                Want::Type => kind.is_type(),
                Want::Callable => !kind.is_value(),
                Want::Any => kind.is_value() || kind.is_type(),
            }
        };
        if symbols.iter().any(suits) {
            symbols.retain(suits);
        }
        symbols
    }

    pub(super) fn of_target(&self, target: Target, want: Want) -> Option<Meaning> {
        if target.name.is_empty() {
            return Some(Meaning::Module(vec![target.file]));
        }
        let named = self
            .code
            .named_in(target.file, split_last(target.name).1)
            .filter(|(_, entry)| entry.parent.is_none() && entry.symbol.name == target.name);
        // A type and a value of one name are one thing to those who use them.
        let want = if want == Want::Type { want } else { Want::Callable };
        let ids: Vec<_> = named.map(|(id, _)| id).collect();
        let ids = if self.code.dialect(target.file).has(Feature::Hoisting) {
            ids
        } else {
            self.suited(ids.into_iter(), want)
        };
        Meaning::among(ids, &Arguments::default())
    }

    pub(super) fn bindings(&self, file: FileId, name: &str) -> Rc<[Binding]> {
        let key = (file, name.into());
        if let Some(known) = self.bindings.borrow().get(&key) {
            return known.clone();
        }
        let syntax = self.syntax(file);
        let words = syntax.words_named(name, syntax.all()).into_iter().filter(|&at| syntax.text(at) == name);
        let words: Vec<_> = words.collect();
        let shared: Vec<_> = words
            .iter()
            .filter(|&&at| {
                matches!(syntax.text(syntax.statement_start(at)), "global" | "nonlocal")
                    && syntax.has(Feature::AssignmentDeclares)
            })
            .collect();
        let is_own = |binding: &Binding| {
            let site = Site { file, token: binding.token };
            !shared.iter().any(|at| binding.scope.contains(*at) && binding.scope != syntax.all())
                && self.symbol_at(site).is_none()
                && self.imported_at(site).is_none()
        };
        let bindings: Rc<[_]> = words.iter().filter_map(|&at| syntax.binding(at)).filter(is_own).collect();
        self.bindings.borrow_mut().insert(key, bindings.clone());
        bindings
    }

    /// The word at `site` as a member of the types and modules around it.
    fn in_types_around(&self, site: Site, name: &str, want: Want) -> Meaning {
        let (syntax, symbols) = (self.syntax(site.file), self.code.symbols(site.file));
        let around = symbols.around(syntax.line(site.token));
        let mut outcome = Meaning::Absent;
        if syntax.has(Feature::ImplicitSelf) {
            for owner in self.types_around(site) {
                match self.member(&owner, name, want) {
                    // No accessor stands for a bare name of its field.
                    found if found.declarations().any(|it| self.name_of(it).len() > name.len()) => {}
                    found if found.is_found() => return found,
                    Meaning::Absent => {}
                    _ => outcome = Meaning::Doubtful,
                }
            }
        }
        // A module's members are in scope in it, and a class's in its own body.
        let is_in_scope = |&holder: &usize| match symbols.list[holder].symbol.kind {
            SymbolKind::Module | SymbolKind::Enum
                if !syntax.has(Feature::Layout)
                    && (symbols.list[holder].symbol.kind == SymbolKind::Module
                        || syntax.has(Feature::Hoisting)) =>
            {
                true
            }
            _ => {
                syntax.has(Feature::Layout)
                    && syntax.blocks(site.token).next().is_some_and(|block| {
                        let declared = syntax.type_declared_by(&block);
                        declared.is_some_and(|at| syntax.text(at) == symbols.list[holder].name)
                    })
            }
        };
        let members = |holder| {
            let named =
                self.code.named_in(site.file, name).filter(move |(_, entry)| entry.parent == Some(holder));
            let is_declared_earlier =
                |entry: &Entry| !syntax.has(Feature::Layout) || entry.symbol.line < syntax.line(site.token);
            Meaning::among(
                named.filter(|(_, entry)| is_declared_earlier(entry)).map(|(id, _)| id),
                &Arguments::default(),
            )
        };
        symbols.outwards(around).filter(is_in_scope).find_map(members).unwrap_or(outcome)
    }

    /// What `name` means in the files that the import at `position` leads to.
    fn through_import(&self, file: FileId, position: usize, name: &str) -> Option<Meaning> {
        let mut linked = self.code.links[file].iter().filter(|link| link.via == Via::Import(position));
        linked.find_map(|link| match self.code.names.resolve(link.file, name)? {
            (target, "") => self.of_target(target, Want::Any),
            _ => None,
        })
    }

    /// The member that `file` imports from a type or an inline module, as with `import static`.
    fn imported_member(&self, file: FileId, local: &str, want: Want) -> Option<Meaning> {
        let facts = &self.code.files[file].facts;
        let by_name = facts.imports.iter().enumerate().flat_map(|(position, import)| {
            let names =
                import.names.iter().filter(|name| name.local() == local).map(|name| name.name.as_str());
            names.chain(import.is_glob.then_some(local)).map(move |name| (position, import, name))
        });
        let mut imports: Vec<_> = by_name.collect();
        imports.sort_by_key(|(_, import, _)| import.is_glob);
        imports.into_iter().find_map(|(position, import, name)| {
            let owner = parts(import).rev().find(|&part| part != name)?;
            let linked = self.code.links[file]
                .iter()
                .filter(|link| link.via == Via::Import(position))
                .map(|link| link.file);
            let holders = linked.chain([file]).filter_map(|home| {
                let nested = self
                    .code
                    .named_in(home, owner)
                    .next()
                    .map(|(id, _)| Meaning::of(Declaration::Symbol(id)));
                nested.or_else(|| self.of_target(self.code.names.resolve(home, owner)?.0, Want::Type))
            });
            let holders = holders.flat_map(|holder| holder.declarations().collect::<Vec<_>>());
            let mut found = holders
                .map(|holder| self.any_member(&Type::Declared(holder, Arguments::default()), name, want));
            // A path through another crate's re-exports may have no link.
            let by_names = || {
                let is_path = import.source.contains("::") && !import.source.starts_with("std");
                Meaning::among(
                    self.code.definitions(owner, name).iter().copied().filter(|_| is_path),
                    &Arguments::default(),
                )
            };
            found.find(Meaning::is_found).or_else(by_names)
        })
    }

    /// The top-level symbols called `name` that `file` sees without importing them, the nearest ones.
    fn shared(&self, file: FileId, name: &str, want: Want) -> Option<Meaning> {
        let (own, sharing) = (&self.code.files[file], self.code.dialect(file).sharing);
        let is_imported = own.facts.imports.iter().any(|import| import.binds(name));
        let may_be_macro = want == Want::Callable && own.facts.language == Some(Language::Rust);
        if is_imported && !may_be_macro || sharing == Sharing::None && !may_be_macro {
            return None;
        }
        let is_seen = |&id: &SymbolId| {
            let (entry, other) = (self.code.entry(id), &self.code.files[id.file]);
            let is_opened = |namespace: &str| {
                let is_around = |it: &crate::model::Name| {
                    it.strip_prefix(namespace).is_some_and(|rest| {
                        rest.is_empty() || rest.starts_with('.') && own.facts.language != Some(Language::Java)
                    })
                };
                own.facts.language.is_none()
                    || namespace.is_empty()
                    || own.facts.namespaces().any(is_around)
                    || own.facts.imports.iter().any(|import| import.source == namespace)
            };
            entry.owner.is_empty()
                && self.code.family(id.file) == self.code.family(file)
                && match sharing {
                    Sharing::None => entry.symbol.kind == SymbolKind::Macro,
                    Sharing::Directory => {
                        path::parent(&other.path) == path::parent(&own.path)
                            && other.facts.package == own.facts.package
                    }
                    Sharing::Namespace => self.namespaces(id).any(is_opened),
                    Sharing::Everything => entry.symbol.exported,
                }
        };
        let seen = self.suited(self.code.definitions("", name).iter().copied().filter(is_seen), want);
        let closeness = |id: &SymbolId| {
            self.code.files[id.file]
                .path
                .split('/')
                .zip(own.path.split('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let best = seen.iter().map(closeness).max()?;
        Meaning::among(seen.into_iter().filter(|id| closeness(id) == best), &Arguments::default())
    }

    /// What `name` is where nothing that `file` sees declares it. `inner` is what the types around it gave.
    fn unresolved(&self, file: FileId, name: &str, inner: Meaning) -> Meaning {
        let (own, dialect) = (&self.code.files[file], self.code.dialect(file));
        match own.facts.imports.iter().position(|import| import.binds(name)) {
            Some(position) => {
                let is_linked = self.code.links[file].iter().any(|link| link.via == Via::Import(position));
                let source = &own.facts.imports[position].source;
                let is_inner = source.starts_with(['.', '~', '#', '$'])
                    || ["@/", "crate", "super", "self"].iter().any(|start| source.starts_with(start));
                if is_linked || is_inner { Meaning::Unknown } else { Meaning::Foreign }
            }
            // A page, a script among globals, or a name that a framework or a glob may bring in.
            None if dialect.sharing == Sharing::None
                && (own.facts.language.is_none()
                    || dialect.has(Feature::Hoisting)
                    || own.facts.imports.iter().any(|it| it.is_glob)) =>
            {
                Meaning::Doubtful
            }
            None if dialect.has(Feature::ImplicitSelf)
                && (dialect.has(Feature::Dynamic)
                    || dialect.has(Feature::Extensions)
                    || dialect.has(Feature::Pointers)) =>
            {
                Meaning::Doubtful
            }
            None if matches!(inner, Meaning::Doubtful) => inner,
            None => Meaning::Foreign,
        }
    }
}

/// The parts of what `import` names.
fn parts(import: &Import) -> impl DoubleEndedIterator<Item = &str> {
    import.source.split(['.', ':', '/']).filter(|part| !part.is_empty())
}
