//! One use of a name.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Name;

/// One use of a name. The [`Symbol`](super::Symbol) that holds it is the definition that encloses it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    /// With `.` between its parts in every language: `compare`, `hmac.new`, `self.check`.
    /// A member of anything that is not a plain name is `.member`.
    pub name: Name,
    /// How it is used.
    pub role: Role,
    /// What it tells of the enclosing definition.
    pub relation: Relation,
    /// The line of the name's last part, from 1.
    pub line: u32,
    /// The bytes before that part on its line.
    pub column: u32,
}

/// How a name is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It is called or constructed.
    Call,
    /// It names a type.
    Type,
    /// It is read, written or passed on.
    Value,
    /// It is imported.
    Import,
    /// It is overridden or implemented.
    Override,
}

/// What a referenced name is to the definition that holds the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Relation {
    /// Something that it uses.
    Used,
    /// An error that it raises.
    Raised,
    /// A type that it extends, implements or embeds.
    Base,
}

impl Reference {
    /// The bytes of its line that the name's last part takes.
    pub fn columns(&self) -> Range<u32> {
        self.column..self.column + self.name.rsplit('.').next().map_or(0, str::len) as u32
    }
}
