//! The stored form of an [`Outline`].
//!
//! A file uses few names many times. So each is written once, and a reference is three small numbers.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Loss, Name, Outline, Reference, Relation, Role, Symbol};

/// A reference's position in the table of names, its lines past the reference before it, and its column.
type Occurrence = (usize, i32, u32);

/// The symbols, the table of names, the references of the file and then of each symbol, and the losses.
type Stored = (Vec<Symbol>, Vec<(Name, Role, Relation)>, Vec<Vec<Occurrence>>, Vec<Loss>);

impl Serialize for Outline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut names, mut positions, mut line) = (Vec::new(), FxHashMap::default(), 0u32);
        let mut lists = Vec::new();
        let enclosed = self.definitions().map(|(_, symbol)| &symbol.references);
        for references in std::iter::once(&self.references).chain(enclosed) {
            let mut list = Vec::<Occurrence>::with_capacity(references.len());
            for reference in references {
                let name = (&reference.name, reference.role, reference.relation);
                let position = *positions.entry(name).or_insert_with(|| {
                    names.push(name);
                    names.len() - 1
                });
                list.push((position, reference.line.wrapping_sub(line).cast_signed(), reference.column));
                line = reference.line;
            }
            lists.push(list);
        }
        (&self.symbols, names, lists, &self.losses).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (symbols, names, lists, losses) = Stored::deserialize(deserializer)?;
        if lists.iter().flatten().any(|&(position, ..)| position >= names.len()) {
            return Err(D::Error::custom("a reference has no name"));
        }
        let mut line = 0u32;
        let mut reference = |(position, step, column): Occurrence| {
            let (name, role, relation) = names[position].clone();
            line = line.wrapping_add_signed(step);
            Reference { name, role, relation, line, column }
        };
        let mut lists = lists.into_iter().map(|list| list.into_iter().map(&mut reference).collect());
        let mut outline = Self { symbols, references: lists.next().unwrap_or_default(), losses };
        outline.for_each_symbol(|symbol| symbol.references = lists.next().unwrap_or_default());
        Ok(outline)
    }
}
