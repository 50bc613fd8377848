//! Names from the top level of a file: its own, those that it imports, and those that other files share with it.

use super::{Resolver, Want};
use crate::{
    graph::{Target, Via},
    language,
    lexer::PATH,
    model::{FileId, Import, ImportedName, Language, Name, SymbolKind},
    references::{
        dialect::{Feature, Sharing},
        symbols::{SymbolId, split_last},
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
    text::path,
};

const IMPORT_WORDS: [&str; 7] = ["import", "from", "use", "using", "export", "alias", "package"];

/// The parts of what `import` names.
fn parts(import: &Import) -> impl DoubleEndedIterator<Item = &str> {
    import.source.split(['.', ':', '/']).filter(|part| !part.is_empty())
}

impl Resolver<'_, '_> {
    /// What `dotted` means at the top level of `file`, by what the file defines, imports or shares.
    pub(super) fn in_file(&self, file: FileId, dotted: &str, want: Want) -> Option<Meaning> {
        // `export { other as name }` binds no `name` in its own file.
        let is_export =
            |target: &Target| target.file == file && self.code.dialect(file).has(Feature::EcmaScript);
        match self.code.names.resolve(file, dotted) {
            Some((target, ""))
                if is_export(&target)
                    && let Some((at, _, name)) = self.imports_as(file, dotted).next() =>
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
                    self.code.entry(*id).owner.is_empty() && self.code.same_family(id.file, file)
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
                && self.code.same_family(id.file, file)
                && (self.namespaces(*id).any(ends)
                    || language::module_name(&self.code.files[id.file].path) == split_last(qualifier).1
                        && self.code.dialect(file).has(Feature::Pipes))
        };
        Meaning::among(
            self.code.definitions("", name).iter().copied().filter(is_inside),
            &Arguments::default(),
        )
    }

    /// The namespaces that declare the top-level symbol `id`.
    pub(super) fn namespaces(&self, id: SymbolId) -> impl Iterator<Item = &str> {
        let declared = &self.code.entry(id).symbol.namespaces;
        let package = declared.is_empty().then(|| &self.code.files[id.file].facts.package);
        declared.iter().chain(package).map(|name| name.as_str())
    }

    fn of_target(&self, target: Target, want: Want) -> Option<Meaning> {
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
        let ids = if self.code.dialect(target.file).has(Feature::EcmaScript) {
            ids
        } else {
            self.suited(ids.into_iter(), want)
        };
        Meaning::among(ids, &Arguments::default())
    }

    /// The files that the import at `position` of `file` leads to.
    fn linked(&self, file: FileId, position: usize) -> impl Iterator<Item = FileId> {
        self.code.links[file]
            .iter()
            .filter(move |link| link.via == Via::Import(position))
            .map(|link| link.file)
    }

    /// What `name` means in the files that the import at `position` leads to.
    fn through_import(&self, file: FileId, position: usize, name: &str) -> Option<Meaning> {
        self.linked(file, position).find_map(|home| match self.code.names.resolve(home, name)? {
            (target, "") => self.of_target(target, Want::Any),
            _ => None,
        })
    }

    /// The member that `file` imports from a type or an inline module, as with `import static`.
    fn imported_member(&self, file: FileId, local: &str, want: Want) -> Option<Meaning> {
        self.member_among_imports(file, local, want, |_| true)
    }

    /// What a function or a block around `site` imports as `local`. It hides the file's own names.
    pub(super) fn imported_nearby(&self, site: Site, local: &str, want: Want) -> Option<Meaning> {
        let syntax = self.syntax(site.file);
        let is_nearby = |line: u32| {
            let at = syntax.on_lines(line, line).start;
            let scope = if syntax.has(Feature::AssignmentDeclares) {
                syntax.function_scope(at)
            } else {
                syntax.block_scope(at)
            };
            scope != syntax.all() && scope.contains(&site.token)
        };
        let nearby = || self.imports_as(site.file, local).filter(|(.., name)| is_nearby(name.line));
        // Elsewhere, an import without a link may lead within the file.
        let imports_files = syntax.is(Language::Python) || syntax.has(Feature::EcmaScript);
        let is_unlinked = |position| imports_files && self.linked(site.file, position).next().is_none();
        let may_be_variant = want != Want::Type && syntax.has(Feature::ConstructorPatterns);
        let variant =
            || self.member_among_imports(site.file, local, want, |it| it.is_glob && is_nearby(it.line));
        nearby()
            .find_map(|(position, _, name)| self.through_import(site.file, position, &name.name))
            .or_else(|| {
                Some(self.unfollowed(site.file, nearby().find(|(position, ..)| is_unlinked(*position))?.0))
            })
            .or_else(|| may_be_variant.then(variant)?)
    }

    /// What a name means that the import at `position` binds, and that no linked file defines.
    fn unfollowed(&self, file: FileId, position: usize) -> Meaning {
        let source = &self.code.files[file].facts.imports[position].source;
        let is_inner = source.starts_with(['.', '~', '#', '$'])
            || source.starts_with("@/")
            || matches!(source.split("::").next(), Some("crate" | "super" | "self"));
        if is_inner || self.linked(file, position).next().is_some() {
            Meaning::Unknown
        } else {
            Meaning::Foreign
        }
    }

    /// The imports of `file` that bind `local`, each with its position and the name that it takes.
    fn imports_as(&self, file: FileId, local: &str) -> impl Iterator<Item = (usize, &Import, &ImportedName)> {
        let imports =
            self.code.files[file].facts.imports.iter().enumerate().filter(|(_, it)| !it.is_reexport);
        imports
            .filter_map(move |(at, it)| Some((at, it, it.names.iter().find(|name| name.local() == local)?)))
    }

    fn member_among_imports(
        &self,
        file: FileId,
        local: &str,
        want: Want,
        is_wanted: impl Fn(&Import) -> bool,
    ) -> Option<Meaning> {
        let imports = self.code.files[file].facts.imports.iter().enumerate();
        let by_name = imports.filter(|(_, import)| is_wanted(import)).flat_map(|(position, import)| {
            let names =
                import.names.iter().filter(|name| name.local() == local).map(|name| name.name.as_str());
            names.chain(import.is_glob.then_some(local)).map(move |name| (position, import, name))
        });
        let mut imports: Vec<_> = by_name.collect();
        imports.sort_by_key(|(_, import, _)| import.is_glob);
        imports.into_iter().find_map(|(position, import, name)| {
            let owner = parts(import).rev().find(|&part| part != name)?;
            let holders = self.linked(file, position).chain([file]).filter_map(|home| {
                let nested = self
                    .code
                    .named_in(home, owner)
                    .find(|(_, it)| it.symbol.kind.is_type())
                    .map(|(id, _)| Meaning::of(Declaration::Symbol(id)));
                nested.or_else(|| self.of_target(self.code.names.resolve(home, owner)?.0, Want::Type))
            });
            let holders = holders.flat_map(|holder| holder.declarations().collect::<Vec<_>>());
            let mut found = holders
                .map(|holder| self.any_member(&Type::Declared(holder, Arguments::default()), name, want));
            // A path through another crate's re-exports may have no link.
            let by_names = || {
                let is_path = import.source.contains("::") && !import.source.starts_with("std::");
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
        if (is_imported || sharing == Sharing::None) && !may_be_macro {
            return None;
        }
        let is_seen = |&id: &SymbolId| {
            let (entry, other) = (self.code.entry(id), &self.code.files[id.file]);
            let is_opened = |namespace: &str| {
                let is_around = |it: &Name| {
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
                && self.code.same_family(id.file, file)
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
        let closeness = |id: &SymbolId| path::shared_depth(&self.code.files[id.file].path, &own.path);
        let best = seen.iter().map(closeness).max()?;
        Meaning::among(seen.into_iter().filter(|id| closeness(id) == best), &Arguments::default())
    }

    /// What `name` is where nothing that `file` sees declares it. `inner` is what the types around it gave.
    pub(super) fn unresolved(&self, file: FileId, name: &str, inner: Meaning) -> Meaning {
        let (own, dialect) = (&self.code.files[file], self.code.dialect(file));
        match own.facts.imports.iter().position(|import| import.binds(name)) {
            Some(position) => self.unfollowed(file, position),
            None if name == "std" => Meaning::Foreign,
            // A page, a script among globals, or a name that a framework or a glob may bring in.
            None if dialect.sharing == Sharing::None
                && (own.facts.language.is_none()
                    || dialect.has(Feature::EcmaScript)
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
