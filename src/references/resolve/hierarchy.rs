//! Which type a member belongs to, and which types extend or implement which.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Resolver, Want};
use crate::{
    lexer::WORD,
    model::{Language, Reference, SymbolKind},
    references::{
        dialect::{Feature, Sharing},
        symbols::SymbolId,
        syntax::Block,
        types::{Arguments, Declaration, Site, Type},
    },
    text::path,
};

/// No more of a type's ancestors than this are looked at.
const MAX_ANCESTORS: usize = 200;
/// Bases that give a type no members worth doubting.
const EMPTY_BASES: [&str; 9] =
    ["ABC", "Generic", "NamedTuple", "Protocol", "Serializable", "TypedDict", "Cloneable", "Send", "Sync"];

impl<'r> Resolver<'r, '_> {
    /// The types that `declaration` extends, implements, embeds or merely renames.
    pub(super) fn bases(&self, declaration: Declaration) -> Rc<[Type]> {
        self.remembered(&self.bases, declaration, Rc::default(), || {
            let Some(site) = self.declarer(declaration) else { return Rc::default() };
            let syntax = self.syntax(site.file);
            let sites = self.base_sites(declaration, site);
            let header = site.token..sites.iter().copied().max().unwrap_or(0);
            let implements = header.into_iter().find(|&at| syntax.text(at) == "implements");
            let read = |at: usize| {
                let base = self.read_type(site.at(at));
                // In a script, a library's interface adds no member. Its arguments may say what the class holds.
                let is_empty = syntax.has(Feature::EcmaScript)
                    && implements.is_some_and(|keyword| keyword < at)
                    && !matches!(base, Type::Declared(..))
                    && base.container().is_none_or(|(_, arguments)| arguments.is_empty());
                (!is_empty).then_some(base)
            };
            let mut bases: Vec<_> = sites.into_iter().filter_map(read).collect();
            bases.extend(self.aliased(declaration, site));
            bases.retain(|base| match base {
                Type::Library(name, _) => !EMPTY_BASES.contains(&name.as_str()),
                // An outline joins `List<T> : List` with its base.
                Type::Declared(other, _) => *other != declaration,
                _ => true,
            });
            bases.into()
        })
    }

    /// Where the name of each base of `declaration` starts.
    pub fn base_sites(&self, declaration: Declaration, site: Site) -> Vec<usize> {
        let syntax = self.syntax(site.file);
        let block = syntax.block_after(site.token);
        let mut sites = Vec::new();
        if let Declaration::Symbol(symbol) = declaration {
            let word =
                |base: &Reference| syntax.word_at(syntax.lines.start(base.line)? + base.column as usize);
            sites.extend(
                self.code
                    .entry(symbol)
                    .symbol
                    .references
                    .iter()
                    .filter_map(word)
                    .map(|at| syntax.name_start(at)),
            );
        } else if let Some(block) = &block {
            let is_base = |&at: &usize| {
                syntax.kind(at) == WORD
                    && syntax.kind(at + 1) != b'='
                    && syntax.parent_kind(at) != b'<'
                    && syntax.parent_kind(at) != b'['
                    && (syntax.follows(at, &["extends", "implements"])
                        || matches!(syntax.kind_before(at), b'(' | b',' | b':' | b'<'))
            };
            sites.extend((site.token + 1..block.header.end).filter(is_base));
        }
        // Mixins are taken in by statements of the body.
        if let Some(block) =
            block.filter(|_| matches!(syntax.language, Language::Ruby | Language::Php | Language::Elixir))
        {
            let is_mixin = |&at: &usize| {
                syntax.follows(at, &["include", "extend", "prepend", "use", "import"])
                    && syntax.kind(at) == WORD
                    && syntax.block_scope(at) == block.body
            };
            sites.extend(syntax.outermost(block.body.clone()).filter(is_mixin));
        }
        sites
    }

    /// The types whose bodies hold `site`, the innermost first.
    pub fn types_around(&self, site: Site) -> Vec<Type> {
        let syntax = self.syntax(site.file);
        let mut types: Vec<_> =
            syntax.blocks(site.token).filter_map(|block| self.type_with_body(site, &block)).collect();
        // A method may stand outside its type, as `Type::method` and `fun Type.method` do.
        let symbols = self.code.symbols(site.file);
        let method = symbols.around(syntax.line(site.token)).map(|index| SymbolId { file: site.file, index });
        let is_method =
            |id: &SymbolId| !self.code.kind(*id).is_type() && !self.code.entry(*id).owner.is_empty();
        if let Some(method) = method.filter(is_method).filter(|_| types.is_empty()) {
            types.push(
                self.owner_of(method)
                    .map_or(Type::Opaque, |owner| self.type_of_declaration(Declaration::Symbol(owner))),
            );
        }
        types
    }

    /// The type that the member `symbol` belongs to.
    pub fn owner_of(&self, symbol: SymbolId) -> Option<SymbolId> {
        let entry = self.code.entry(symbol);
        if let Some(index) = entry
            .parent
            .filter(|&parent| self.code.symbols(symbol.file).list[parent].name == entry.owner_name())
        {
            return Some(SymbolId { index, ..symbol });
        }
        let name = Some(entry.owner_name()).filter(|name| !name.is_empty())?;
        self.in_file(symbol.file, name, Want::Type)?.symbols().next()
    }

    /// Whether two symbols are parts of one: a prototype and its body, a reopened type, or one for each platform.
    pub fn is_one(&self, first: SymbolId, second: SymbolId) -> bool {
        let (a, b, dialect) =
            (self.code.entry(first), self.code.entry(second), self.code.dialect(first.file));
        let is_alike = a.symbol.kind.is_type() == b.symbol.kind.is_type()
            && a.symbol.kind.is_value() == b.symbol.kind.is_value();
        if first == second || a.name != b.name || a.owner_name() != b.owner_name() {
            return first == second;
        }
        if first.file == second.file {
            return a.owner == b.owner && (is_alike || dialect.has(Feature::EcmaScript));
        }
        let [one, other] = [first, second].map(|id| &self.code.files[id.file]);
        let top = |id: SymbolId| SymbolId {
            index: self.code.symbols(id.file).outwards(Some(id.index)).last().unwrap_or(id.index),
            ..id
        };
        let shares_namespace =
            || self.namespaces(top(first)).any(|it| self.namespaces(top(second)).any(|other| other == it));
        is_alike
            && self.code.same_family(first.file, second.file)
            && match dialect.sharing {
                _ if !dialect.has(Feature::DetachedMembers) => false,
                Sharing::None => false,
                Sharing::Directory => {
                    path::parent(&one.path) == path::parent(&other.path)
                        && one.facts.package == other.facts.package
                }
                _ if dialect.has(Feature::Pointers) => {
                    let is_linked = a.symbol.exported && b.symbol.exported || !a.owner.is_empty();
                    is_linked && (a.symbol.is_prototype || b.symbol.is_prototype)
                }
                _ => (a.symbol.kind.is_type() || !a.owner.is_empty()) && shares_namespace(),
            }
    }

    /// The project's types that `declaration` extends, directly or not, the nearest first.
    pub fn ancestors(&self, declaration: Declaration) -> Vec<Declaration> {
        let (mut found, mut seen, mut next) = (vec![declaration], FxHashSet::from_iter([declaration]), 0);
        while let Some(&current) = found.get(next).filter(|_| found.len() < MAX_ANCESTORS) {
            let bases = self.bases(current);
            found.extend(bases.iter().flat_map(declared_in).filter(|base| seen.insert(*base)));
            next += 1;
        }
        found.split_off(1)
    }

    /// Whether the member at `site` is surely reached on a type that `method` is neither above nor below.
    pub fn is_out_of_reach(&self, site: Site, method: SymbolId) -> bool {
        let syntax = self.syntax(site.file);
        let Some(owner) = self.owner_of(method).map(Declaration::Symbol) else { return false };
        let is_unrelated = |other: Declaration| {
            other != owner
                && !self.ancestors(owner).contains(&other)
                && !self.ancestors(other).contains(&owner)
        };
        // Only a language with single inheritance rules out a type that has both.
        let is_nominal = !syntax.has(Feature::ImplicitInterfaces)
            && !syntax.has(Feature::Layout)
            && !syntax.has(Feature::Pipes);
        is_nominal
            && syntax.is_member(site.token)
            && matches!(self.type_ending_at(site.at(site.token.wrapping_sub(2))), Type::Declared(other, _)
                if other.symbol().is_some_and(|id| self.code.kind(id) == SymbolKind::Class) && is_unrelated(other))
    }

    /// The members that the one declared at `site` overrides or implements by what the code says.
    pub fn overridden(&self, site: Site) -> Vec<Declaration> {
        let (syntax, name) = (self.syntax(site.file), self.syntax(site.file).name_at(site.token));
        let Some(block) = syntax.blocks(site.token).next() else { return Vec::new() };
        let mut owners = match (self.implemented_by(site, &block), self.type_with_body(site, &block)) {
            (Some(implemented), _) => declared_in(&implemented),
            (None, Some(owner))
                if syntax.type_declared_by(&block).is_none() && !syntax.is(Language::Rust) =>
            {
                declared_in(&owner)
            }
            (None, Some(owner)) => declared_in(&owner)
                .into_iter()
                .flat_map(|it| self.bases(it).iter().flat_map(declared_in).collect::<Vec<_>>())
                .collect(),
            (None, None) => Vec::new(),
        };
        owners.extend(owners.clone().into_iter().flat_map(|owner| self.ancestors(owner)));
        // In such a language, a field hides its namesake and overrides nothing.
        let hides_only = syntax.has(Feature::SeparateCalls) && !syntax.has(Feature::Extensions);
        let members = owners
            .into_iter()
            .filter_map(Declaration::symbol)
            .flat_map(|owner| self.own_members(owner, name));
        members
            .filter(|&id| !hides_only || !self.code.kind(id).is_value() && syntax.is_definition(site.token))
            .filter(|_| name != syntax.dialect.constructor)
            .map(Declaration::Symbol)
            .collect()
    }

    /// Whether the type `candidate` has each method of `interface`, with as many parameters.
    pub fn satisfies(&self, candidate: SymbolId, interface: SymbolId) -> bool {
        let (own, methods) = (
            Type::Declared(Declaration::Symbol(candidate), Arguments::default()),
            self.required_methods(interface),
        );
        let count = |method: Declaration| self.arities(method).first().map(|arity| arity.least);
        let has = |&method: &SymbolId| {
            let found = self.member(&own, &self.code.entry(method).name, Want::Callable);
            found.declarations().any(|it| count(it) == count(Declaration::Symbol(method)))
        };
        candidate != interface && !methods.is_empty() && methods.iter().all(has)
    }

    /// The methods of `interface` and of those that it embeds.
    pub fn required_methods(&self, interface: SymbolId) -> Vec<SymbolId> {
        let owners = self
            .ancestors(Declaration::Symbol(interface))
            .into_iter()
            .chain([Declaration::Symbol(interface)]);
        let methods = owners.filter_map(Declaration::symbol).flat_map(|owner| {
            let entries = self.code.entries(owner.file).skip(owner.index);
            entries
                .filter(move |(_, it)| it.parent == Some(owner.index) && it.symbol.kind == SymbolKind::Method)
        });
        methods.map(|(id, _)| id).collect()
    }

    /// The trait that `block` implements, as in `impl Trait for Type`.
    pub fn implemented_by(&self, site: Site, block: &Block) -> Option<Type> {
        let (name, _) = self.syntax(site.file).implementation(&block.header)?;
        Some(self.read_type(site.at(name?)))
    }

    /// The type whose members `block` lists.
    pub fn type_with_body(&self, site: Site, block: &Block) -> Option<Type> {
        let syntax = self.syntax(site.file);
        if let Some((_, own)) = syntax.implementation(&block.header) {
            return Some(self.read_type(site.at(own)));
        }
        if let Some(name) = syntax.type_declared_by(block) {
            let named = site.at(name);
            let declaration = self.declaration_by(named);
            let is_addition = self.symbol_at(named).is_none()
                && (syntax.has(Feature::Layout) && syntax.has(Feature::ImplicitSelf)
                    || syntax.follows(name, &["extension"]));
            return Some(match is_addition {
                true => self
                    .in_file(site.file, syntax.text(name), Want::Type)
                    .map_or(Type::Opaque, |found| self.value_of(&found)),
                false => Type::Declared(declaration, self.own_parameters(named)),
            });
        }
        syntax.anonymous_base(block).map(|base| self.read_type(site.at(base)))
    }

    /// The type that the alias `declaration` stands for.
    fn aliased(&self, declaration: Declaration, site: Site) -> Option<Type> {
        let syntax = self.syntax(site.file);
        if let Declaration::Symbol(symbol) = declaration
            && let Some(original) =
                self.code.entry(symbol).symbol.alias_of.as_ref().filter(|_| syntax.has(Feature::EcmaScript))
        {
            return Some(self.value_of(&self.in_file(site.file, original, Want::Type)?));
        }
        let is_alias = match declaration {
            Declaration::Symbol(symbol) => self.code.kind(symbol) == SymbolKind::Type,
            Declaration::Local(_) => syntax.follows(site.token, &["type"]),
        };
        let mut next = syntax.after_generics(site.token + 1);
        let is_generic = syntax.kind(next) == b'[' && syntax.inside(next).len() > 1;
        next = if is_generic { syntax.after(next) } else { next };
        let start = match syntax.value(&(site.token..site.token + 1)) {
            _ if !is_alias => return None,
            Some(value) => value.start,
            None if syntax.has(Feature::Pointers) => syntax.type_before(site.token)?,
            None => next,
        };
        Some(self.read_type(site.at(start)))
    }
}

/// The project's types that `value` is, or may be.
pub fn declared_in(value: &Type) -> Vec<Declaration> {
    match value {
        Type::Declared(declaration, _) => vec![*declaration],
        Type::Either(types) => types.iter().flat_map(declared_in).collect(),
        _ => Vec::new(),
    }
}
