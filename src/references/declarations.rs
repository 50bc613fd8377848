//! What other modules ask about declarations: those that no outline has, and how each is shown.

use std::collections::BTreeSet;

use super::{
    code::Code,
    dialect::Feature,
    library,
    occurrences::{Position, Reading, Target},
    resolve::{Resolver, declared_in},
    symbols::{Entry, SymbolId, dotted},
    syntax::{Key, Syntax},
    types::{Declaration, Meaning, Site},
};
use crate::model::{File, FileId, Import, SymbolKind};

/// A declaration as people see it.
pub struct Description {
    /// `name`, or `Owner.name`.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// What follows the name, where an outline has it.
    pub signature: String,
    /// From 1.
    pub line: u32,
}

impl Code<'_> {
    /// How `declaration` is shown.
    pub fn describe(&self, declaration: Declaration) -> Description {
        let site = match declaration {
            Declaration::Local(site) => site,
            Declaration::Symbol(id) => {
                let (entry, symbol) = (self.entry(id), &self.entry(id).symbol);
                return Description {
                    name: entry.full_name(),
                    kind: symbol.kind,
                    signature: symbol.signature.clone(),
                    line: symbol.line,
                };
            }
        };
        let (resolver, syntax) = (Resolver::new(self, None), self.syntax(site.file));
        let (line, is_member) = (syntax.line(site.token), resolver.is_member(declaration));
        let own_type =
            resolver.types_around(site).first().map(declared_in).and_then(|types| types.first().copied());
        let owner =
            own_type.filter(|_| syntax.assigns_member(site.token)).map(|it| resolver.name_of(it).to_owned());
        let kind = match () {
            () if syntax.follows(site.token, syntax.dialect.types) => SymbolKind::Class,
            () if resolver.is_function(declaration) => SymbolKind::Function,
            () => SymbolKind::Variable,
        };
        Description {
            name: dotted(
                &owner.or_else(|| self.name_around(site.file, line)).unwrap_or_default(),
                syntax.name_at(site.token),
            ),
            kind: if is_member { kind.as_member() } else { kind },
            signature: String::new(),
            line,
        }
    }

    /// Whether two declarations are parts of one symbol.
    pub fn are_one(&self, first: Declaration, second: Declaration) -> bool {
        matches!((first, second), (Declaration::Symbol(a), Declaration::Symbol(b)) if Resolver::new(self, None).is_one(a, b))
    }

    /// The full name of the innermost symbol around `line`. A route's also has the function that registers it.
    pub fn name_around(&self, file: FileId, line: u32) -> Option<String> {
        let symbols = self.symbols(file);
        let inner = &symbols.list[symbols.around(line)?];
        let registers = |it: &&Entry| {
            matches!(it.symbol.kind, SymbolKind::Function | SymbolKind::Method) && it.symbol.covers(line)
        };
        let outer = (inner.symbol.kind == SymbolKind::Route).then(|| symbols.list.iter().rfind(registers));
        Some(match outer.flatten() {
            Some(function) => format!("{} in {}", inner.name, function.full_name()),
            None => inner.full_name(),
        })
    }

    /// The declarations of `name` that no outline has, in `file` or anywhere: nested functions and types, the members
    /// of values, and attributes that are only assigned.
    pub fn local_declarations(&self, name: &str, file: Option<FileId>) -> Vec<Declaration> {
        let mut files = file.map_or_else(|| self.files_saying(name), |file| vec![file]);
        files.retain(|&file| self.files[file].facts.language.is_some());
        let families = Vec::from_iter(files.iter().map(|&file| self.family(file)).collect::<BTreeSet<_>>());
        let resolver = Resolver::new(self, None);
        let declared =
            self.occurrences(name, files, &families).into_iter().filter_map(|it| match it.reading {
                Reading::Declared { declaration: local @ Declaration::Local(_), is_member, .. } => {
                    (is_member || resolver.is_function(local)).then_some(local)
                }
                Reading::Used { token, target: Target::Doubtful | Target::Unknown, .. } => {
                    let (syntax, local) =
                        (self.syntax(it.file), Declaration::Local(Site { file: it.file, token }));
                    // What a call in a literal makes, such as a procedure or an action, is as good as a function.
                    let is_made = || {
                        syntax.kind(syntax.expression(token).end - 1) == b')'
                            && syntax.function_around(token).is_none()
                    };
                    (matches!(syntax.key(token), Some(Key::Field(_)))
                        && (resolver.is_function(local) || is_made()))
                    .then_some(local)
                }
                _ => None,
            });
        declared.collect()
    }

    /// What `owner.name` means where the type `owner` inherits it, is assigned it, or has it by an accessor's rule.
    pub fn members(&self, owner: SymbolId, name: &str) -> Vec<Declaration> {
        Resolver::new(self, None).member_named(owner, name).declarations().collect()
    }

    /// Whether other files can use `symbol` without naming anything that leads to its file.
    pub fn is_reached_unnamed(&self, symbol: SymbolId) -> bool {
        let (entry, dialect, resolver) =
            (self.entry(symbol), self.dialect(symbol.file), Resolver::new(self, None));
        let has_parts = |id: SymbolId| {
            let parts = self.definitions(self.entry(id).owner_name(), &self.entry(id).name);
            parts.iter().any(|&part| part.file != id.file && resolver.is_one(id, part))
        };
        dialect.has(Feature::DetachedMembers)
            && match entry.parent {
                None if dialect.has(Feature::Pointers) => {
                    entry.symbol.exported && !entry.symbol.is_prototype && has_parts(symbol)
                }
                None => !entry.owner.is_empty(),
                Some(index) => {
                    entry.symbol.signature.contains("(this ")
                        || dialect.has(Feature::Extensions) && has_parts(SymbolId { index, ..symbol })
                }
            }
    }

    /// Whether `file` has a top-level meaning for `name`, be it a library's.
    pub fn declares_or_imports(&self, file: FileId, name: &str) -> bool {
        self.names.resolve(file, name).is_some() || self.import_of(file, name).is_some()
    }

    /// The names of the functions and attributes that `file` made when its text was `earlier`, and makes no more.
    /// Only a language whose objects get members as it runs has any that its outline lacks.
    pub fn lost_members<'t>(&self, file: FileId, earlier: &'t str) -> BTreeSet<&'t str> {
        let Some(language) = self.language(file).filter(|_| self.dialect(file).has(Feature::Dynamic)) else {
            return BTreeSet::new();
        };
        let (path, now) = (&self.files[file].path, self.text(file).unwrap_or_default());
        let mut lost = Syntax::new(language, path, earlier).possible_members();
        let kept = Syntax::new(language, path, &now).possible_members();
        lost.retain(|name| !kept.contains(name));
        lost
    }

    /// The lines of `files` that reach a member called `name` which cannot be found.
    pub fn unresolved_members(&self, name: &str, files: Vec<FileId>) -> Vec<(FileId, u32)> {
        let families = [self.family(files[0])];
        let is_unresolved = |reading: &Reading| {
            matches!(reading, Reading::Used { position: Position::Member, target, .. } if match target {
                Target::Unknown => true,
                Target::Doubtful => library::is_distinctive(name),
                _ => false,
            })
        };
        let found = self.occurrences(name, files, &families).into_iter();
        found.filter(|it| is_unresolved(&it.reading)).map(|it| (it.file, it.line)).collect()
    }

    /// Whether the word at `site` names something of the project's.
    pub fn is_resolved(&self, site: Site) -> bool {
        Resolver::new(self, None).meaning(site).is_found()
    }

    /// Whether the word at `site` names nothing.
    pub fn is_dangling(&self, site: Site) -> bool {
        let (resolver, syntax) = (Resolver::new(self, None), self.syntax(site.file));
        let is_member = syntax.is_member(site.token);
        let as_key = syntax.key(site.token).filter(|key| matches!(key, Key::Shorthand(_)) && !is_member);
        let import = self
            .import_of(site.file, syntax.name_at(site.token))
            .filter(|_| !is_member || resolver.imported_at(site).is_some());
        let is_missing = match resolver.meaning(site) {
            // An import that leads nowhere is a library's, unless its package is the project's.
            Meaning::Foreign if let Some(import) = import => {
                is_in_own_package(&self.files[site.file], &import.source)
            }
            // Where no compiler would have said so, a library's base may have a member with a plain name.
            Meaning::Foreign | Meaning::Doubtful
                if syntax.has(Feature::Dynamic) && (is_member || syntax.has(Feature::ImplicitSelf)) =>
            {
                library::is_distinctive(syntax.name_at(site.token))
            }
            meaning if syntax.has(Feature::StrictMembers) && syntax.kind_before(site.token) == b'.' => {
                let misfit = match syntax.arguments_of(site.token) {
                    Some(_) => SymbolKind::Field,
                    None => SymbolKind::Method,
                };
                meaning.declarations().all(|it| it.symbol().is_some_and(|id| self.kind(id) == misfit))
            }
            meaning => !meaning.is_found(),
        };
        is_missing || as_key.is_some_and(|key| matches!(resolver.key_meaning(site, key), Meaning::Absent))
    }

    fn import_of(&self, file: FileId, name: &str) -> Option<&Import> {
        self.files[file].facts.imports.iter().find(|import| import.binds(name))
    }
}

/// Whether the module `source` starts like the package of `file`, or where that has none, with one of its folders.
fn is_in_own_package(File { path, facts, .. }: &File, source: &str) -> bool {
    // A long name starts with a domain such as `com`, which libraries share.
    let has_domain = facts.package.starts_with(char::is_lowercase) && facts.package.matches('.').count() > 1;
    let needed = if has_domain { 2 } else { 1 };
    let shared = source.split('.').zip(facts.package.split('.')).take_while(|(a, b)| a == b).count();
    let is_folder = |root: &str| facts.package.is_empty() && path.split('/').any(|part| part == root);
    shared >= needed || source.split(['.', ':']).next().is_some_and(is_folder)
}
