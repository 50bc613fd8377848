//! Names that stand alone: locals, and members of the types around them.

use std::{cmp::Reverse, rc::Rc};

use super::{Resolver, Want};
use crate::{
    lexer::TAG,
    model::{FileId, FileKind, Language, SymbolKind},
    references::{
        dialect::Feature,
        symbols::{Entry, SymbolId},
        syntax::{Binding, Origin},
        types::{Arguments, Declaration, Meaning, Site},
    },
    text::path,
};

/// Of the bindings of one name before a use, only the nearest are looked at.
const MAX_BINDINGS: usize = 200;
/// Rust's attributes whose arguments name nothing in scope.
const DIRECTIVES: [&str; 3] = ["derive", "cfg", "cfg_attr"];

impl Resolver<'_, '_> {
    /// What the word at `site` means in its scope.
    pub(super) fn bare(&self, site: Site, want: Want) -> Meaning {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let name = syntax.text(at);
        // A tag in lower case is the platform's.
        if syntax.kind_before(at) == TAG
            && !name.starts_with(char::is_uppercase)
            && syntax.kind(at + 1) != b'.'
        {
            let declared = self.code.definitions("IntrinsicElements", name);
            return Meaning::among(declared.iter().copied(), &Arguments::default())
                .unwrap_or(Meaning::Foreign);
        }
        let is_directive = syntax.parent(at).is_some_and(|list| syntax.follows(list, &DIRECTIVES));
        let is_own_package = syntax.follows(at, &["package"]) && syntax.starts_line(at - 1);
        if is_directive || is_own_package {
            return Meaning::Foreign;
        }
        if let Some(attribute) = self.attribute_set_by(site) {
            return self.member(&self.value_of(&self.meaning(attribute)), name, Want::Any);
        }
        let is_attribute = syntax.kind_before(at) == b'[' && syntax.kind_before(at - 1) == b'#';
        let in_subject =
            || Some(self.member(&self.type_of(site.file, syntax.switch_subject(at)?), name, Want::Any));
        match self.in_scope(site, name, want) {
            // A function may have the name of its module.
            Meaning::Module(files) if want == Want::Callable => files
                .iter()
                .find_map(|&file| self.in_file(file, name, want))
                .unwrap_or(Meaning::Module(files)),
            found if is_attribute && found.symbols().any(|it| self.code.kind(it) == SymbolKind::Module) => {
                Meaning::Foreign
            }
            found if found.is_found() => found,
            // The label of a `case` may be a constant of the subject's type.
            _ if let Some(found) = in_subject().filter(|_| syntax.has(Feature::ImplicitSelf)) => found,
            other => other,
        }
    }

    /// The name of the attribute whose property the word at `site` sets, as in C#'s `[Column(Order = 1)]`.
    fn attribute_set_by(&self, site: Site) -> Option<Site> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let is_set = syntax.has(Feature::AttributeSuffix) && syntax.kind(at + 1) == b'=';
        let list = syntax.parent(at).filter(|&list| is_set && syntax.kind(list) == b'(')?;
        (syntax.parent_kind(list) == b'[').then(|| site.at(list - 1))
    }

    /// What `name` means in the scope that holds `site`.
    pub(super) fn in_scope(&self, site: Site, name: &str, want: Want) -> Meaning {
        let syntax = self.syntax(site.file);
        if let Some(local) = self.local_named(site, name, want) {
            return Meaning::of(Declaration::Local(local));
        }
        // C#'s indexers are called `this`.
        if name.starts_with('$') && syntax.is(Language::Php) || name == "this" && syntax.is(Language::CSharp)
        {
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
        let found = with_suffix()
            .or_else(|| self.imported_nearby(site, name, want))
            .or_else(|| self.in_file(site.file, name, want));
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
                || path::name(home) == "conftest.py" && path::strip(&own.path, path::parent(home)).is_some();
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

    /// Those of `symbols` that suit `want`, or all if none does.
    pub(super) fn suited(&self, symbols: impl Iterator<Item = SymbolId>, want: Want) -> Vec<SymbolId> {
        let mut symbols: Vec<_> = symbols.collect();
        let suits = |id: &SymbolId| {
            let kind = self.code.kind(*id);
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

    /// The local bindings of `name` in `file`, in source order.
    pub(super) fn bindings(&self, file: FileId, name: &str) -> Rc<[Binding]> {
        let key = (file, name.into());
        if let Some(known) = self.bindings.borrow().get(&key) {
            return known.clone();
        }
        let syntax = self.syntax(file);
        let words = syntax.words_named(name, syntax.all()).into_iter().filter(|&at| syntax.text(at) == name);
        let words: Vec<_> = words.collect();
        let is_global = |&&at: &&usize| {
            syntax.has(Feature::AssignmentDeclares)
                && matches!(syntax.text(syntax.statement_start(at)), "global" | "nonlocal")
        };
        let shared: Vec<_> = words.iter().filter(is_global).collect();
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
                    // A property may have the name of its type.
                    found
                        if want == Want::Type && found.symbols().any(|it| self.code.kind(it).is_value()) => {}
                    found if found.is_found() => return found,
                    Meaning::Absent => {}
                    _ => outcome = Meaning::Doubtful,
                }
            }
        }
        // A module's members are in scope in it, and a class's in its own body.
        let is_in_scope = |&holder: &usize| {
            let Entry { name, symbol, .. } = &symbols.list[holder];
            if syntax.has(Feature::Layout) {
                let declared =
                    syntax.blocks(site.token).next().and_then(|block| syntax.type_declared_by(&block));
                return declared.is_some_and(|at| syntax.text(at) == *name);
            }
            symbol.kind == SymbolKind::Module
                || symbol.kind == SymbolKind::Enum && syntax.has(Feature::EcmaScript)
        };
        let members = |holder: usize| {
            let is_visible = |id: &SymbolId| {
                let entry = self.code.entry(*id);
                entry.parent == Some(holder)
                    && (!syntax.has(Feature::Layout) || entry.symbol.line < syntax.line(site.token))
            };
            let named = self.code.members_in(site.file, &symbols.list[holder].name, name);
            Meaning::among(named.filter(is_visible), &Arguments::default())
        };
        symbols.outwards(around).filter(is_in_scope).find_map(members).unwrap_or(outcome)
    }
}
