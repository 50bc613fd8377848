//! What a function calls, and the chains of calls from one to another.

use std::{collections::hash_map::Entry, ops::Range};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    code::Code,
    dialect::Feature,
    library,
    resolve::Resolver,
    symbols::SymbolId,
    syntax::Arity,
    types::{Declaration, Meaning, Site},
};
use crate::{
    lexer::WORD,
    model::{FileId, FileKind, Language, Relation, Role, SymbolKind},
};

/// A search for paths gives up after so many functions, or hops.
const MAX_VISITED: usize = 20_000;
const MAX_HOPS: usize = 12;
const MAX_PATHS: usize = 5;
/// A call on something unknown is followed to its namesakes if there are no more than this.
const MAX_NAMESAKES: usize = 2;

/// The first place where one function calls another, or passes it on.
#[derive(Clone, Copy)]
pub struct Call {
    /// What is called.
    pub callee: SymbolId,
    /// In the caller's file, from 1.
    pub line: u32,
    /// Whether the code leaves no doubt of it.
    pub is_certain: bool,
}

/// A call with its caller.
pub type Hop = (Declaration, Call);

impl Code<'_> {
    /// The project's functions and types that `caller` calls, in the order of their first calls.
    pub fn callees(&self, caller: Declaration) -> Vec<Call> {
        let (resolver, file) = (Resolver::new(self, None), caller.file());
        let (syntax, mut calls) = (self.syntax(file), Vec::new());
        let bodies = match caller {
            Declaration::Symbol(id) if self.kind(id).is_type() => Vec::new(),
            Declaration::Symbol(id) => {
                let symbol = &self.entry(id).symbol;
                for handler in symbol.references.iter().filter(|it| it.relation == Relation::Used) {
                    calls.extend(resolver.handler(file, &handler.name).symbols().map(|callee| Call {
                        callee,
                        line: handler.line,
                        is_certain: true,
                    }));
                }
                symbol.ranges().map(|range| syntax.on_lines(range.line, range.end_line)).collect()
            }
            Declaration::Local(site) => {
                let block_end = syntax.block_after(site.token).map_or(0, |it| it.body.end);
                std::iter::once(site.token + 1..syntax.expression(site.token).end.max(block_end)).collect()
            }
        };
        self.with_calls_among(file, bodies, calls)
    }

    /// What `lines` of `file` call, in their order.
    pub fn calls_on(&self, file: FileId, lines: impl Iterator<Item = u32>) -> Vec<Call> {
        self.with_calls_among(
            file,
            lines.map(|line| self.syntax(file).on_lines(line, line)).collect(),
            Vec::new(),
        )
    }

    /// `calls`, and then those in `bodies`, with each callee once.
    fn with_calls_among(&self, file: FileId, bodies: Vec<Range<usize>>, mut calls: Vec<Call>) -> Vec<Call> {
        let (resolver, syntax) = (Resolver::new(self, None), self.syntax(file));
        let words = bodies.into_iter().flatten().filter(|&at| syntax.kind(at) == WORD);
        calls.extend(words.flat_map(|token| self.calls_at(&resolver, Site { file, token })));
        let mut seen = FxHashSet::default();
        calls.retain(|call| seen.insert(call.callee));
        calls
    }

    /// What the word at `site` calls or passes on.
    fn calls_at(&self, resolver: &Resolver, site: Site) -> Vec<Call> {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let is_called = resolver.role(site) == Role::Call;
        // A function that is passed on stands alone among the arguments. In Ruby, a call needs no brackets.
        let may_be_function = is_called
            || matches!(syntax.kind(at + 1), b',' | b')' | b'}')
            || syntax.language == Language::Ruby;
        if !may_be_function || resolver.symbol_at(site).is_some() {
            return Vec::new();
        }
        let (meaning, name, line) = (resolver.meaning(site), syntax.name_at(at), syntax.line(at));
        let is_unsure = match meaning {
            Meaning::Unknown | Meaning::Absent => !library::is_common(name),
            Meaning::Doubtful => library::is_distinctive(name),
            _ => false,
        };
        if is_called && is_unsure && syntax.is_member(at) {
            let is_method =
                |id: &SymbolId| self.kind(*id) == SymbolKind::Method && self.may_reach(site.file, id.file);
            let namesakes: Vec<_> = self
                .definitions("", name)
                .iter()
                .copied()
                .filter(is_method)
                .map(|callee| Call { callee, line, is_certain: false })
                .collect();
            return if namesakes.len() <= MAX_NAMESAKES { namesakes } else { Vec::new() };
        }
        let is_callable =
            |&id: &SymbolId| is_called || matches!(self.kind(id), SymbolKind::Function | SymbolKind::Method);
        meaning.symbols().filter(is_callable).map(|callee| Call { callee, line, is_certain: true }).collect()
    }

    /// The shortest chains of calls from any of `starts` to any of `ends`, and whether the search was whole.
    pub fn paths(&self, starts: &[Declaration], ends: &[Declaration]) -> (Vec<Vec<Hop>>, bool) {
        let mut arrivals: FxHashMap<Declaration, Option<Hop>> =
            starts.iter().map(|&start| (start, None)).collect();
        let (mut frontier, mut last_hops) = (starts.to_vec(), Vec::new());
        for _ in 0..MAX_HOPS {
            let onward =
                |&caller: &Declaration| self.onward(caller).into_iter().map(move |call| (caller, call));
            let mut hops: Vec<Hop> = frontier.par_iter().flat_map_iter(onward).collect();
            hops.sort_by_key(|(_, call)| !call.is_certain);
            // The search goes one level past the first arrival, which may show another way in.
            let had_arrived = !last_hops.is_empty();
            frontier.clear();
            for hop in hops {
                let callee = Declaration::Symbol(hop.1.callee);
                if ends.contains(&callee) {
                    last_hops.push(hop);
                } else if let Entry::Vacant(arrival) = arrivals.entry(callee) {
                    arrival.insert(Some(hop));
                    frontier.push(callee);
                }
            }
            if had_arrived || frontier.is_empty() || arrivals.len() > MAX_VISITED {
                break;
            }
        }
        let path = |last: Hop| {
            let mut path: Vec<_> =
                std::iter::successors(Some(last), |(caller, _)| arrivals[caller]).collect();
            path.reverse();
            path
        };
        let is_whole = frontier.is_empty() || !last_hops.is_empty();
        (last_hops.into_iter().take(MAX_PATHS).map(path).collect(), is_whole)
    }

    /// What each overload of `function` may be called with.
    pub fn arities(&self, function: SymbolId) -> Vec<Arity> {
        Resolver::new(self, None).arities(Declaration::Symbol(function))
    }

    /// The same for the functions that `function` overrides, or whose name it inherits.
    pub fn inherited_arities(&self, function: SymbolId) -> Vec<Arity> {
        let resolver = Resolver::new(self, None);
        let inherited = resolver.site_of(function).map(|site| resolver.overridden(site)).unwrap_or_default();
        inherited
            .into_iter()
            .filter(|_| !self.dialect(function.file).has(Feature::Dynamic))
            .flat_map(|it| resolver.arities(it))
            .collect()
    }

    /// Whether the call at `site` fits any of `arities`. `None` if it is no call, or its arguments cannot be counted.
    pub fn fits(&self, site: Site, arities: &[Arity]) -> Option<bool> {
        let syntax = self.syntax(site.file);
        let bracket = (syntax.kind(site.token) == WORD).then(|| syntax.arguments_of(site.token))??;
        arities.iter().try_fold(false, |fits, arity| Some(fits | syntax.fits(bracket, arity)?))
    }

    /// Where control can go from `caller`: to its callees, to what overrides it, and from a type to its constructor.
    fn onward(&self, caller: Declaration) -> Vec<Call> {
        let mut calls = self.callees(caller);
        let (Declaration::Symbol(own), resolver) = (caller, Resolver::new(self, None)) else { return calls };
        let (entry, dialect) = (self.entry(own), self.dialect(own.file));
        let call = |callee, is_certain| Call { callee, line: entry.symbol.line, is_certain };
        if entry.symbol.kind.is_type() {
            let named =
                [dialect.constructor, &entry.name].into_iter().flat_map(|name| self.named_in(own.file, name));
            calls.extend(named.filter(|(_, it)| it.parent == Some(own.index)).map(|(id, _)| call(id, true)));
        }
        if let Some(original) = &entry.symbol.alias_of {
            calls.extend(resolver.handler(own.file, original).symbols().map(|id| call(id, true)));
        }
        if entry.symbol.kind == SymbolKind::Method || entry.symbol.is_prototype {
            let overrides = |&other: &SymbolId| {
                resolver.is_one(own, other)
                    || resolver.owner_of(other).is_some_and(|owner| {
                        self.entry(owner).symbol.bases().next().is_some()
                            || self.language(own.file) == Some(Language::Rust)
                    }) && resolver
                        .site_of(other)
                        .is_some_and(|site| resolver.overridden(site).contains(&caller))
                    || !resolver.implicitly_overridden(Declaration::Symbol(other), &[caller]).is_empty()
            };
            let namesakes = self.definitions("", &entry.name);
            let others = namesakes
                .iter()
                .copied()
                .filter(|&other| other != own && self.may_reach(own.file, other.file));
            calls.extend(others.filter(overrides).map(|id| call(id, entry.symbol.is_prototype)));
        }
        calls
    }

    /// Whether code in `user` could run code in `home`. The product never runs its tests.
    fn may_reach(&self, user: FileId, home: FileId) -> bool {
        self.same_family(user, home)
            && (self.files[home].kind != FileKind::Test || self.files[user].kind == FileKind::Test)
    }
}
