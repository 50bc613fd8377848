//! Puts symbols where a reader expects them: out of namespaces, into their types, one for each overload set.

use rustc_hash::FxHashSet;

use super::dialect::Dialect;
use crate::{
    extract::assemble::symbols::{self, BY_CATEGORY, SymbolTable},
    model::{Name, Reference, Symbol, SymbolKind},
};

/// The final top-level symbols. Namespaces that Ruby declares as modules go into `package`, and their references
/// into `references`.
pub(super) fn arrange(
    dialect: &Dialect,
    symbols: Vec<Symbol>,
    package: &mut Name,
    references: &mut Vec<Reference>,
) -> Vec<Symbol> {
    let mut flat = Vec::with_capacity(symbols.len());
    let mut prefixes = Vec::new();
    symbols.into_iter().for_each(|symbol| hoist(dialect, symbol, "", &mut flat, &mut prefixes, references));
    if package.is_empty() {
        // Of a module and the classes inside it, the classes are what other files ask for.
        *package = prefixes
            .into_iter()
            .reduce(|first, next| if next.starts_with(first.as_str()) { next } else { first })
            .unwrap_or_default();
    }
    let mut symbols = match dialect.has_whole_names {
        true => SymbolTable::of(flat, &BY_CATEGORY).into_sorted(),
        false => adopt_members(flat, package),
    };
    for symbol in &mut symbols {
        symbols::merge_all(&mut symbol.members, &BY_CATEGORY);
        settle_names(symbol);
        symbol.namespaces.sort_unstable();
        symbol.namespaces.dedup();
        if symbol.namespaces == std::slice::from_ref(package) {
            symbol.namespaces.clear();
        }
    }
    symbols
}

/// `outer.name`, of which either part may be empty.
pub(super) fn qualified(outer: &str, name: &str) -> Name {
    Name::from_iter([outer, if outer.is_empty() || name.is_empty() { "" } else { "." }, name])
}

/// Whether there is a `main` function, at the top level or as a method that a runtime would start.
pub(super) fn has_main(symbols: &[Symbol]) -> bool {
    let starts_program = |member: &Symbol| {
        member.kind == SymbolKind::Method
            && (member.name == "Main" || member.name == "main" && member.signature.contains("String"))
    };
    symbols.iter().any(|symbol| {
        symbol.kind == SymbolKind::Function && symbol.name == "main"
            || symbol.members.iter().any(starts_program)
    })
}

/// Takes what the file itself declares out of `uses`.
pub(super) fn drop_own_names(uses: &mut FxHashSet<Name>, symbols: &[Symbol]) {
    for symbol in symbols {
        // A property is often named after its type, as in `Logger Logger`, and a constructor always is.
        if !symbol.signature.contains(symbol.name.as_str()) || !symbol.kind.is_value() {
            uses.remove(&symbol.name);
        }
        drop_own_names(uses, &symbol.members);
    }
}

/// Moves `symbol` to `flat`, followed by the types for which it is only a namespace.
fn hoist(
    dialect: &Dialect,
    mut symbol: Symbol,
    outer: &str,
    flat: &mut Vec<Symbol>,
    prefixes: &mut Vec<Name>,
    references: &mut Vec<Reference>,
) {
    if !symbol.kind.is_type() || dialect.has_whole_names {
        return flat.push(symbol);
    }
    let full_name = qualified(outer, &symbol.name);
    let (prefix, name) = full_name.rsplit_once('.').unwrap_or(("", &full_name));
    let is_wrapper = !symbol.members.is_empty() && symbol.members.iter().all(|member| member.kind.is_type());
    let is_namespace = symbol.kind == SymbolKind::Module;
    let inner: Vec<_> = symbol
        .members
        .extract_if(.., |member| is_namespace && member.kind.is_type() && member.kind != SymbolKind::Type)
        .collect();
    if is_namespace && is_wrapper && !dialect.keeps_modules {
        references.append(&mut symbol.references);
    } else {
        // A Swift extension can add a nested type, which stays `Type.Nested`.
        if is_namespace || symbol.kind == SymbolKind::Class || !outer.is_empty() {
            prefixes.push(prefix.into());
            symbol.name = name.into();
            symbol.namespaces = vec![qualified(symbol.namespaces.first().map_or("", Name::as_str), prefix)];
        }
        flat.push(symbol);
    }
    inner.into_iter().for_each(|member| hoist(dialect, member, &full_name, flat, prefixes, references));
}

/// Makes each `Type.member` a member of its type, if that is in the file.
fn adopt_members(symbols: Vec<Symbol>, package: &str) -> Vec<Symbol> {
    let (outsiders, symbols): (Vec<_>, Vec<_>) =
        symbols.into_iter().partition(|symbol| owner_of(&symbol.name).is_some());
    let mut table = SymbolTable::of(symbols, &BY_CATEGORY);
    for mut symbol in outsiders {
        let full_name = std::mem::take(&mut symbol.name);
        let Some((owner, name)) = owner_of(&full_name) else { continue };
        symbol.name = name.into();
        if package.rsplit('.').next() == Some(owner) && table.owner(owner).is_none() {
            table.add(Symbol { namespaces: vec![package.into()], ..symbol });
        } else {
            table.attach(owner, symbol);
        }
    }
    table.into_sorted()
}

/// The last two parts of a qualified name.
fn owner_of(name: &str) -> Option<(&str, &str)> {
    let (owner, member) = name.rsplit_once('.')?;
    let is_qualified = !owner.is_empty() && !member.is_empty() && !owner.contains([' ', '-']);
    is_qualified.then(|| (owner.rsplit('.').next().unwrap_or(owner), member))
}

/// Qualifies the names of destructors, and gives the members of `symbol` the kinds that members have.
fn settle_names(symbol: &mut Symbol) {
    // A `~` cannot open a line of a map, and without it a destructor would pass for a constructor.
    if let Some(owner) = symbol.name.strip_prefix('~') {
        symbol.name = qualified(owner, &symbol.name);
    }
    for member in &mut symbol.members {
        member.kind = member.kind.as_member();
        member.namespaces.clear();
        settle_names(member);
    }
}
