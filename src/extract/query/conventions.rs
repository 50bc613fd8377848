//! What languages mean by convention, which no pattern of nodes shows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Import, Name, Symbol, SymbolKind};

/// What was gathered of a file, before its symbols are arranged.
pub(super) struct Gathered<'a> {
    pub symbols: &'a mut Vec<Symbol>,
    pub imports: &'a mut Vec<Import>,
    pub uses: &'a mut FxHashSet<Name>,
}

/// The table that a Lua file returns is its module, unless it has methods. Any other with functions is a class.
pub(super) fn lua_tables(Gathered { symbols, .. }: Gathered) {
    let mut has_methods = FxHashMap::<Name, bool>::default();
    for symbol in symbols.iter().filter(|symbol| !symbol.kind.is_value()) {
        if let Some((owner, _)) = symbol.name.split_once('.') {
            *has_methods.entry(owner.into()).or_default() |= symbol.kind == SymbolKind::Method;
        }
    }
    let is_module = |symbol: &Symbol| {
        symbol.is_default
            && symbol.kind != SymbolKind::Function
            && has_methods.get(&symbol.name) != Some(&true)
    };
    let mut prefix = None;
    for symbol in std::mem::take(symbols) {
        if is_module(&symbol)
            && (!symbol.members.is_empty()
                || symbol.references.is_empty()
                || has_methods.contains_key(&symbol.name))
        {
            prefix = Some(symbol.name + ".");
            symbols.extend(symbol.members);
        } else {
            symbols.push(symbol);
        }
    }
    let mut published = FxHashSet::default();
    for symbol in symbols.iter_mut() {
        symbol.exported |= symbol.is_default;
        if let Some(name) = prefix.as_ref().and_then(|prefix| symbol.name.strip_prefix(prefix.as_str())) {
            symbol.name = name.into();
            published.insert(symbol.name.clone());
        } else if symbol.kind.is_value() && has_methods.contains_key(&symbol.name) {
            symbol.kind = SymbolKind::Class;
        }
    }
    // `M.open = open` publishes a local function.
    let functions: FxHashSet<_> =
        symbols.iter().filter(|it| !it.kind.is_value()).map(|it| it.name.clone()).collect();
    symbols.retain(|symbol| !symbol.kind.is_value() || !functions.contains(&symbol.name));
    symbols.iter_mut().for_each(|symbol| symbol.exported |= published.contains(&symbol.name));
}

/// An Elixir alias, and `__MODULE__`, stand for the start of a longer name too.
pub(super) fn elixir_aliases(Gathered { symbols, imports, uses }: Gathered) {
    let mut aliases = FxHashMap::<Name, Name>::default();
    aliases.extend(symbols.first().map(|module| ("__MODULE__".into(), module.name.clone())));
    let expanded = |aliases: &FxHashMap<Name, Name>, name: &str| {
        let (first, rest) = name.split_once('.')?;
        Some(aliases.get(first)?.clone() + "." + rest)
    };
    for import in imports {
        let whole = || aliases.get(&import.source).filter(|_| import.is_glob).cloned();
        if let Some(source) = expanded(&aliases, &import.source).or_else(whole) {
            import.source = source;
        }
        aliases.extend(import.names.iter().map(|name| (name.local().into(), import.source.clone())));
    }
    *uses = uses.drain().map(|name| expanded(&aliases, &name).unwrap_or(name)).collect();
}
