//! A file's outline as a flat list, to be looked up by name and by line.

use std::{
    cmp::{Ordering, Reverse},
    sync::OnceLock,
};

use crate::model::{FileId, Name, Outline, Relation, Symbol, SymbolKind};

/// One symbol of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId {
    /// The file that declares it.
    pub file: FileId,
    /// Its position among that file's [`Symbols`].
    pub index: usize,
}

/// A symbol and where in its file it stands.
pub struct Entry {
    /// Without that of its owner.
    pub name: Name,
    /// The dotted name of what it belongs to. Empty at the top level.
    pub owner: Name,
    /// The position of its owner, if the file declares that.
    pub parent: Option<usize>,
    /// Without its members, and without references other than its bases or a route's handler.
    pub symbol: Symbol,
}

/// Every symbol of a file, parents first.
pub struct Symbols {
    /// In source order.
    pub list: Vec<Entry>,
    /// Their positions, sorted by name and then by the name of the owner. Generated code has thousands of namesakes.
    by_name: Vec<u32>,
    by_start: OnceLock<Vec<(u32, u32)>>,
    by_line: OnceLock<Vec<Option<u32>>>,
}

impl Entry {
    /// `name` or `Type.member`.
    pub fn full_name(&self) -> String {
        dotted(&self.owner, &self.name)
    }

    /// The last part of its owner's name.
    pub fn owner_name(&self) -> &str {
        split_last(&self.owner).1
    }
}

impl Symbols {
    /// Those of `outline`.
    pub fn new(outline: Outline) -> Self {
        let mut list = Vec::<Entry>::new();
        let mut pending: Vec<_> = outline.symbols.into_iter().rev().map(|symbol| (None, symbol)).collect();
        while let Some((parent, mut symbol)) = pending.pop() {
            // An alias shows the members of its original, which are not its own.
            symbol.members.retain(|_| symbol.alias_of.is_none());
            pending.extend(
                std::mem::take(&mut symbol.members).into_iter().rev().map(|it| (Some(list.len()), it)),
            );
            let is_route = symbol.kind == SymbolKind::Route;
            symbol.references.retain(|reference| is_route || reference.relation == Relation::Base);
            symbol.references.shrink_to_fit();
            let outer = parent.map(|parent: usize| list[parent].full_name()).unwrap_or_default();
            let (receiver, name) = split_last(&symbol.name);
            let owner = if receiver.is_empty() { outer } else { dotted(&outer, receiver) };
            list.push(Entry { name: name.into(), owner: owner.into(), parent, symbol });
        }
        list.shrink_to_fit();
        let mut by_name = Vec::from_iter(0..list.len() as u32);
        by_name.sort_by_key(|&at| (list[at as usize].name.as_str(), list[at as usize].owner_name()));
        Self { list, by_name, by_start: OnceLock::new(), by_line: OnceLock::new() }
    }

    /// The positions of those called `name`, by the name of their owner. With an `owner`, only those that have it.
    pub fn named(&self, owner: Option<&str>, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        let compare = |&at: &u32| {
            let entry = &self.list[at as usize];
            let by_owner = || owner.map_or(Ordering::Equal, |owner| entry.owner_name().cmp(owner));
            entry.name.as_str().cmp(name).then_with(by_owner)
        };
        let rest = &self.by_name[self.by_name.partition_point(|at| compare(at).is_lt())..];
        rest[..rest.partition_point(|at| compare(at).is_eq())].iter().map(|&at| at as usize)
    }

    /// The positions of those that start on `line`, or have an overload that does.
    pub fn starting_on(&self, line: u32) -> impl Iterator<Item = usize> {
        let starts = self.by_start.get_or_init(|| {
            let of = |(entry, at): (&Entry, u32)| {
                Vec::from_iter(entry.symbol.ranges().map(|range| (range.line, at)))
            };
            let mut starts: Vec<_> = self.list.iter().zip(0..).flat_map(of).collect();
            starts.sort_unstable();
            starts
        });
        let rest = &starts[starts.partition_point(|&(start, _)| start < line)..];
        rest.iter().take_while(move |&&(start, _)| start == line).map(|&(_, at)| at as usize)
    }

    /// The position of the innermost one around `line`.
    pub fn around(&self, line: u32) -> Option<usize> {
        let by_line = self.by_line.get_or_init(|| {
            let ranges = self
                .list
                .iter()
                .zip(0..)
                .flat_map(|(it, at)| it.symbol.ranges().map(move |range| (range, at)));
            let mut ranges: Vec<_> = ranges.collect();
            ranges.sort_by_key(|(range, _)| Reverse(range.end_line.saturating_sub(range.line)));
            let mut by_line =
                vec![
                    None;
                    ranges.iter().map(|(it, _)| it.end_line.max(it.line) as usize + 1).max().unwrap_or(0)
                ];
            for (range, index) in ranges {
                by_line[range.line as usize..=range.end_line.max(range.line) as usize].fill(Some(index));
            }
            by_line
        });
        Some((*by_line.get(line as usize)?)? as usize)
    }

    /// `index`, and then the positions of the symbols that hold it.
    pub fn outwards(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(index, |&index| self.list[index].parent)
    }
}

/// `a.b.c` as `a.b` and `c`. A name with a blank, such as a route's, has no parts.
pub fn split_last(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|_| !name.contains(' ')).unwrap_or(("", name))
}

/// `owner.name`, or `name` where there is no owner.
pub fn dotted(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}
