//! Makes one symbol of what is declared in several places, and attaches methods to their types.

use rustc_hash::FxHashMap;

use crate::model::{LineRange, Name, Outline, Symbol, SymbolKind};

/// How a language treats declarations that share a name.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Whether namesakes of these kinds are one symbol.
    are_one: fn(SymbolKind, SymbolKind) -> bool,
    /// Whether the first declaration gives way to the later one, whose kind and signature are then shown.
    gives_way: fn(&Symbol, &Symbol) -> bool,
    /// Whether exporting any declaration exports them all.
    shares_visibility: bool,
    /// Whether a symbol of this kind takes the methods that are declared outside it.
    takes_methods: fn(SymbolKind) -> bool,
    /// Whether the latest of several such namesakes takes them, rather than the first.
    later_shadows: bool,
    /// Whether such a method may name a nested type by its last name.
    finds_nested_types: bool,
}

/// TypeScript and JavaScript, where a type and a value may share a name, and anything may be given methods.
pub static BY_KIND: Rules = Rules {
    are_one: |first, later| first == later,
    gives_way: |_, _| false,
    shares_visibility: true,
    takes_methods: |_| true,
    later_shadows: true,
    finds_nested_types: false,
};

/// Python and Go, where `name = None` in one branch stands in for the real definition in another.
pub static BY_NAME: Rules = Rules {
    are_one: |first, later| first == later || first.is_value() || later.is_value(),
    gives_way: |first, later| first.kind.is_value() && !later.kind.is_value(),
    shares_visibility: true,
    takes_methods: SymbolKind::is_type,
    later_shadows: false,
    finds_nested_types: false,
};

/// Rust, where a field and a method may share a name.
pub static BY_NAME_BUT_FIELDS: Rules = Rules {
    are_one: |first, later| {
        first == later
            || (BY_NAME.are_one)(first, later) && first != SymbolKind::Field && later != SymbolKind::Field
    },
    ..BY_NAME
};

/// Languages with overloading, which keep types, functions and values apart. A typedef or a macro stands in for
/// its namesake, and a private overload for a public one.
pub static BY_CATEGORY: Rules = Rules {
    are_one: |first, later| first.is_type() == later.is_type() && first.is_value() == later.is_value(),
    gives_way: |first, later| {
        let stands_in = |symbol: &Symbol| matches!(symbol.kind, SymbolKind::Type | SymbolKind::Macro);
        later.exported && !first.exported || stands_in(first) && !stands_in(later)
    },
    shares_visibility: false,
    takes_methods: |kind| kind.is_type() && kind != SymbolKind::Type,
    later_shadows: false,
    finds_nested_types: true,
};

/// The symbols of one scope. Namesakes are joined as they are added.
pub struct SymbolTable {
    /// In the order of their first declarations.
    pub list: Vec<Symbol>,
    rules: &'static Rules,
    /// The latest position of each name.
    latest: FxHashMap<Name, usize>,
    /// For each position, the one before it with the same name.
    earlier: Vec<Option<usize>>,
    /// The position of each nested type's parent, and its own among the members. Filled when first needed.
    nested_types: Option<FxHashMap<Name, (usize, usize)>>,
}

impl SymbolTable {
    pub fn new(rules: &'static Rules) -> Self {
        Self {
            list: Vec::new(),
            rules,
            latest: FxHashMap::default(),
            earlier: Vec::new(),
            nested_types: None,
        }
    }

    /// A table of `symbols`.
    pub fn of(symbols: Vec<Symbol>, rules: &'static Rules) -> Self {
        let mut table = Self::new(rules);
        table.list.reserve(symbols.len());
        table.latest.reserve(symbols.len());
        symbols.into_iter().for_each(|symbol| table.add(symbol));
        table
    }

    pub fn add(&mut self, symbol: Symbol) {
        let are_one = |&at: &usize| (self.rules.are_one)(self.list[at].kind, symbol.kind);
        match self.named(&symbol.name).filter(are_one).last() {
            Some(at) => absorb(&mut self.list[at], symbol, self.rules),
            None => {
                self.earlier.push(self.latest.insert(symbol.name.clone(), self.list.len()));
                self.list.push(symbol);
            }
        }
    }

    /// The positions of the symbols called `name`, the latest first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::successors(self.latest.get(name).copied(), |&at| self.earlier[at])
    }

    /// The symbol that takes the methods declared for `name`.
    pub fn owner(&mut self, name: &str) -> Option<&mut Symbol> {
        let takes_methods = self.rules.takes_methods;
        let owners = self.named(name).filter(|&at| takes_methods(self.list[at].kind));
        let position = if self.rules.later_shadows { owners.max() } else { owners.min() };
        if position.is_some() || !self.rules.finds_nested_types {
            return self.list.get_mut(position?);
        }
        let nested = self.nested_types.get_or_insert_with(|| {
            let parents = self.list.iter().enumerate().rev().filter(|(_, it)| takes_methods(it.kind));
            let types = parents.flat_map(|(at, parent)| {
                let members = parent.members.iter().enumerate().rev().filter(|(_, it)| it.kind.is_type());
                members.map(move |(inner, member)| (member.name.clone(), (at, inner)))
            });
            types.collect()
        });
        let &(at, inner) = nested.get(name)?;
        self.list[at].members.get_mut(inner)
    }

    /// Makes `member` one of `owner`'s, or else the symbol `Owner.member` if its owner is declared elsewhere.
    pub fn attach(&mut self, owner: &str, mut member: Symbol) {
        member.kind = member.kind.as_member();
        match self.owner(owner) {
            Some(owner) => owner.members.push(member),
            None => self.add(Symbol { name: Name::from_iter([owner, ".", &member.name]), ..member }),
        }
    }

    /// The symbols in source order.
    pub fn into_sorted(mut self) -> Vec<Symbol> {
        self.list.sort_by_key(|symbol| symbol.line);
        self.list
    }
}

/// Attaches each of `methods` to the one of `symbols` that it names.
pub fn attach_all(symbols: &mut Vec<Symbol>, methods: Vec<(Name, Symbol)>, rules: &'static Rules) {
    if !methods.is_empty() {
        let mut table = SymbolTable::of(std::mem::take(symbols), rules);
        methods.into_iter().for_each(|(owner, method)| table.attach(&owner, method));
        *symbols = table.into_sorted();
    }
}

/// Joins namesakes at every level. The depth is bounded by the readers.
pub fn merge_all(symbols: &mut Vec<Symbol>, rules: &'static Rules) {
    if symbols.len() > 1 {
        *symbols = SymbolTable::of(std::mem::take(symbols), rules).list;
    }
    symbols.iter_mut().for_each(|symbol| merge_all(&mut symbol.members, rules));
}

/// Lets each function's range run on over the overloads that follow it with no other symbol between.
pub fn join_overload_ranges(outline: &mut Outline) {
    if outline.definitions().all(|(_, symbol)| symbol.other_ranges.is_empty()) {
        return;
    }
    let ranges = outline.definitions().flat_map(|(_, symbol)| symbol.ranges());
    let mut starts: Vec<_> = ranges.map(|range| range.line).collect();
    starts.sort_unstable();
    let next_start = |line| starts.get(starts.partition_point(|&start| start <= line)).copied();
    outline.for_each_symbol(|symbol| {
        let Symbol { kind, is_prototype, line, ref mut end_line, ref mut other_ranges, .. } = *symbol;
        let runs_on = !kind.is_value() && !kind.is_type() && !is_prototype;
        other_ranges.sort_unstable();
        other_ranges.retain(|range| {
            let is_joined = runs_on
                && ((line..=*end_line).contains(&range.line) || next_start(*end_line) == Some(range.line));
            if is_joined {
                *end_line = range.end_line.max(*end_line);
            }
            !is_joined
        });
    });
}

fn absorb(first: &mut Symbol, mut later: Symbol, rules: &Rules) {
    if first.is_prototype && !later.is_prototype {
        // The prototype gives the visibility, and the definition the place.
        std::mem::swap(&mut first.line, &mut later.line);
        std::mem::swap(&mut first.end_line, &mut later.end_line);
        first.is_prototype = false;
    } else if (rules.gives_way)(first, &later) {
        std::mem::swap(first, &mut later);
    }
    if first.doc.is_empty() {
        first.doc = later.doc;
    }
    if rules.shares_visibility {
        first.exported |= later.exported;
        first.is_default |= later.is_default;
    }
    first.other_ranges.push(LineRange { line: later.line, end_line: later.end_line });
    first.other_ranges.append(&mut later.other_ranges);
    first.namespaces.append(&mut later.namespaces);
    first.members.append(&mut later.members);
    first.references.append(&mut later.references);
}
